//! Transformations of data flow.

use std::ops::RangeInclusive;

use fastrand::Rng;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Op, StorageClass};
use serde::{Deserialize, Serialize};

use super::Rule;
use crate::Id;
use crate::editor::Editor;
use crate::facts::Definition;
use crate::module::{InstructionExt, Module, statement, value};
use crate::place::{Place, Position, pick};

/// Runs of opcodes for which no operand has to be a constant.
const TAKE_ANY_VALUE: &[RangeInclusive<u32>] = &[
    Op::FunctionCall as u32..=Op::FunctionCall as u32,
    Op::Store as u32..=Op::Store as u32,
    Op::VectorExtractDynamic as u32..=Op::Transpose as u32,
    Op::ConvertFToU as u32..=Op::QuantizeToF16 as u32,
    Op::Bitcast as u32..=Op::SMulExtended as u32,
    Op::Any as u32..=Op::FwidthCoarse as u32,
    Op::BranchConditional as u32..=Op::Switch as u32,
    Op::ReturnValue as u32..=Op::ReturnValue as u32,
];

/// An operand that any equal value can replace.
pub(super) struct Replaceable {
    position: Position,
    operand: usize,
    value: Id,
    ty: Id,
}

impl Replaceable {
    fn choose(module: &Module, random: &mut Rng) -> Option<(Place, usize)> {
        let position = module.choose(random, |position| !module.at(position).operands.is_empty())?;
        Some((module.place_of(position), random.u32(..module.at(position).operands.len() as u32) as usize))
    }

    fn find(module: &Module, place: Place, operand: usize) -> Option<Self> {
        let position = module.find(place)?;
        let user = module.at(position);
        // Scopes and memory semantics are other kinds of operand.
        let &Operand::IdRef(value) = user.operands.get(operand)? else { return None };
        let allowed = match user.op() {
            Op::ExtInst => module
                .preamble_of(Op::ExtInstImport)
                .any(|set| set.result_id == user.id_at(0) && set.operands.first() == Some(&"GLSL.std.450".into())),
            // A constant index may choose a member, or a descriptor on a device without dynamic indexing.
            Op::AccessChain | Op::InBoundsAccessChain => !matches!(module.definition(value)?, Definition::Global(_)),
            op => TAKE_ANY_VALUE.iter().any(|run| run.contains(&(op as u32))),
        };
        allowed.then_some(Self { position, operand, value, ty: module.copyable_type(value)? })
    }

    fn replace(&self, editor: &mut Editor, replacement: Id, code: impl IntoIterator<Item = Instruction>) {
        editor.at(self.position).operands[self.operand] = Operand::IdRef(replacement);
        editor.insert_before(self.position, code);
    }
}

/// A way to compute a value again. None does float arithmetic, which could change a zero's sign or a denormal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Form {
    Copy,
    AddZero,
    NotNot,
    /// A vector shuffled back into its own order.
    Shuffle,
    /// `flag ? value : 0`
    OpaqueSelect,
}

/// Computes an operand's value in another way, and uses that instead.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UseSynonym {
    at: Place,
    operand: usize,
    form: Form,
}

pub(super) enum Synonym {
    Copy,
    AddZero,
    Twice(Op),
    Shuffle { components: u32 },
    Select { flag: Id },
}

impl Rule for UseSynonym {
    type Plan = (Replaceable, Synonym);

    fn propose(module: &Module, random: &mut Rng) -> Option<Self> {
        let (at, operand) = Replaceable::choose(module, random)?;
        let form = pick(random, &[Form::Copy, Form::AddZero, Form::NotNot, Form::Shuffle, Form::OpaqueSelect])?;
        Some(Self { at, operand, form })
    }

    fn check(&self, module: &Module) -> Option<Self::Plan> {
        let target = Replaceable::find(module, self.at, self.operand)?;
        let ty = module.instruction(target.ty)?;
        let (scalar, components) = match (ty.op(), ty.operands.as_slice()) {
            (Op::TypeVector, &[Operand::IdRef(scalar), Operand::LiteralBit32(count)]) => {
                (module.instruction(scalar)?.op(), Some(count))
            }
            (op, _) => (op, None),
        };
        let synonym = match (self.form, scalar, components) {
            (Form::Copy, ..) => Synonym::Copy,
            (Form::AddZero, Op::TypeInt, _) => Synonym::AddZero,
            (Form::NotNot, Op::TypeInt, _) => Synonym::Twice(Op::Not),
            (Form::NotNot, Op::TypeBool, _) => Synonym::Twice(Op::LogicalNot),
            (Form::Shuffle, _, Some(components)) => Synonym::Shuffle { components },
            (Form::OpaqueSelect, Op::TypeBool | Op::TypeInt | Op::TypeFloat, None) => {
                Synonym::Select { flag: module.always_true? }
            }
            _ => return None,
        };
        Some((target, synonym))
    }

    fn apply(&self, (target, synonym): Self::Plan, editor: &mut Editor) {
        let ([result, helper], Replaceable { value: old, ty, .. }) = (editor.fresh_ids(), &target);
        let (old, ty) = (*old, *ty);
        let code = match synonym {
            Synonym::Copy => vec![value(Op::CopyObject, ty, result, [old])],
            Synonym::AddZero => vec![value(Op::IAdd, ty, result, [old, editor.null(ty)])],
            Synonym::Twice(op) => vec![value(op, ty, helper, [old]), value(op, ty, result, [helper])],
            Synonym::Shuffle { components } => {
                let mut shuffle = value(Op::VectorShuffle, ty, result, [old, old]);
                // Odd components come from the second copy.
                shuffle.operands.extend((0..components).map(|index| Operand::from(index + index % 2 * components)));
                vec![shuffle]
            }
            Synonym::Select { flag } => {
                vec![editor.load_flag(flag, helper), value(Op::Select, ty, result, [helper, old, editor.null(ty)])]
            }
        };
        target.replace(editor, result, code);
    }
}

/// Stores an operand's value in a new local variable, and uses what is loaded back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PushThroughVariable {
    at: Place,
    operand: usize,
}

impl Rule for PushThroughVariable {
    type Plan = Replaceable;

    fn propose(module: &Module, random: &mut Rng) -> Option<Self> {
        Replaceable::choose(module, random).map(|(at, operand)| Self { at, operand })
    }

    fn check(&self, module: &Module) -> Option<Replaceable> {
        Replaceable::find(module, self.at, self.operand)
    }

    fn apply(&self, target: Replaceable, editor: &mut Editor) {
        let [variable, loaded] = editor.fresh_ids();
        let code = [statement(Op::Store, [variable, target.value]), value(Op::Load, target.ty, loaded, [variable])];
        target.replace(editor, loaded, code);
        let pointer = editor.pointer_type(StorageClass::Function, target.ty);
        let declaration =
            Instruction::new(Op::Variable, Some(pointer), Some(variable), vec![StorageClass::Function.into()]);
        editor.insert_before(Position { block: 0, index: 0, ..target.position }, [declaration]);
    }
}

const COMMUTATIVE: &[Op] = &[
    Op::IAdd,
    Op::IMul,
    Op::FAdd,
    Op::FMul,
    Op::Dot,
    Op::BitwiseAnd,
    Op::BitwiseOr,
    Op::BitwiseXor,
    Op::LogicalAnd,
    Op::LogicalOr,
    Op::LogicalEqual,
    Op::LogicalNotEqual,
    Op::IEqual,
    Op::INotEqual,
    Op::FOrdEqual,
    Op::FOrdNotEqual,
    Op::FUnordEqual,
    Op::FUnordNotEqual,
];

/// Comparisons that turn into one another when their operands swap.
const MIRRORED: &[[Op; 2]] = &[
    [Op::SLessThan, Op::SGreaterThan],
    [Op::SLessThanEqual, Op::SGreaterThanEqual],
    [Op::ULessThan, Op::UGreaterThan],
    [Op::ULessThanEqual, Op::UGreaterThanEqual],
    [Op::FOrdLessThan, Op::FOrdGreaterThan],
    [Op::FOrdLessThanEqual, Op::FOrdGreaterThanEqual],
    [Op::FUnordLessThan, Op::FUnordGreaterThan],
    [Op::FUnordLessThanEqual, Op::FUnordGreaterThanEqual],
];

/// The opcode that gives the result of `op` from the swapped operands.
fn swapped(op: Op) -> Option<Op> {
    let mirrored = MIRRORED.iter().find(|pair| pair.contains(&op)).map(|pair| pair[usize::from(pair[0] == op)]);
    mirrored.or(COMMUTATIVE.contains(&op).then_some(op))
}

/// Swaps the operands of a commutative instruction, or of a comparison, which it mirrors.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SwapOperands {
    instruction: Id,
}

impl Rule for SwapOperands {
    type Plan = (Position, Op);

    fn propose(module: &Module, random: &mut Rng) -> Option<Self> {
        let position = module.choose(random, |position| swapped(module.at(position).op()).is_some())?;
        Some(Self { instruction: module.at(position).result_id? })
    }

    fn check(&self, module: &Module) -> Option<Self::Plan> {
        let position = module.find_result(self.instruction)?;
        Some((position, swapped(module.at(position).op())?))
    }

    fn apply(&self, (position, op): Self::Plan, editor: &mut Editor) {
        let instruction = editor.at(position);
        instruction.class = rspirv::grammar::INSTRUCTION_TABLE.get(op);
        instruction.operands.reverse();
    }
}
