//! A condition that is always true, and that a driver cannot fold.
//!
//! Each entry point starts by computing `(x * x) & 7 != 5` from a built-in input `x`, and stores it in a private
//! variable. No square is 5 modulo 8, and neither range nor known-bits analysis can tell. Built-ins need no binding,
//! so the mutant runs with the original's pipeline layout. Every invocation gets the same answer, so a branch on it
//! never diverges, and barriers, derivatives and subgroup operations see the invocations they saw before.

use fastrand::Rng;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{BuiltIn, Decoration, ExecutionModel, Op, StorageClass};
use serde::{Deserialize, Serialize};

use super::{IDS_PER_STEP, Rule};
use crate::Id;
use crate::editor::Editor;
use crate::facts::Definition;
use crate::module::{InstructionExt, Module, statement, value};
use crate::place::Position;

/// A built-in input, and the type to declare it with.
#[derive(Clone, Copy)]
struct Input {
    built_in: BuiltIn,
    float: bool,
    components: u32,
}

/// Any other stage keeps the variable's initial value, true, which a driver may well fold.
fn input_of(stage: ExecutionModel) -> Option<Input> {
    use ExecutionModel::*;
    let (built_in, float, components) = match stage {
        Vertex => (BuiltIn::InstanceIndex, false, 1),
        Fragment => (BuiltIn::FragCoord, true, 4),
        GLCompute | MeshEXT | TaskEXT => (BuiltIn::NumWorkgroups, false, 3),
        Geometry | TessellationControl => (BuiltIn::InvocationId, false, 1),
        TessellationEvaluation => (BuiltIn::TessCoord, true, 3),
        RayGenerationKHR | IntersectionKHR | AnyHitKHR | ClosestHitKHR | MissKHR | CallableKHR => {
            (BuiltIn::LaunchSizeKHR, false, 3)
        }
        _ => return None,
    };
    Some(Input { built_in, float, components })
}

/// Adds the variable that the other transformations read their never-failing conditions from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AddOpaqueCondition {}

/// An entry point that will compute the condition.
pub(super) struct Entry {
    /// The index of its `OpEntryPoint` in the preamble.
    declaration: usize,
    start: Position,
    input: Input,
    /// The built-in's variable, if the entry point has one already. It may not have two.
    existing: Option<Variable>,
}

#[derive(Clone, Copy)]
struct Variable {
    id: Id,
    ty: Id,
    scalar: Id,
}

impl Rule for AddOpaqueCondition {
    type Plan = Vec<Entry>;

    fn propose(module: &Module, _: &mut Rng) -> Option<Self> {
        Self {}.check(module).map(|_| Self {})
    }

    fn check(&self, module: &Module) -> Option<Vec<Entry>> {
        // An instruction holds at most 65,535 words, and each interface may grow by two.
        let has_room = |entry: &Instruction| rspirv::binary::Assemble::assemble(entry).len() < 65_534;
        let mut entry_points = module.preamble_of(Op::EntryPoint).peekable();
        (module.always_true.is_none() && entry_points.peek().is_some() && entry_points.all(has_room))
            .then(|| (0..module.preamble.len()).filter_map(|declaration| plan_entry(module, declaration)).collect())
    }

    fn apply(&self, entries: Vec<Entry>, editor: &mut Editor) {
        let flag = editor.fresh();
        let bool_type = editor.bool_type();
        let pointer = editor.pointer_type(StorageClass::Private, bool_type);
        let initial = editor.declare(Op::ConstantTrue, Some(bool_type), Vec::new());
        let operands = vec![StorageClass::Private.into(), Operand::IdRef(initial)];
        editor.module.globals.push(Instruction::new(Op::Variable, Some(pointer), Some(flag), operands));
        editor.module.always_true = Some(flag);
        // From SPIR-V 1.4 an entry point lists every global variable that it uses; before, only inputs and outputs.
        if editor.module.header.version() >= (1, 4) {
            let entry_points = editor.module.preamble.iter_mut().filter(|entry| entry.op() == Op::EntryPoint);
            entry_points.for_each(|entry| entry.operands.push(Operand::IdRef(flag)));
        }
        for entry in entries {
            compute_flag(editor, &entry, flag);
        }
    }

    fn ids_needed(module: &Module) -> Id {
        IDS_PER_STEP.saturating_mul(1 + module.preamble_of(Op::EntryPoint).count() as Id)
    }
}

fn plan_entry(module: &Module, declaration: usize) -> Option<Entry> {
    let entry = &module.preamble[declaration];
    let [Operand::ExecutionModel(stage), Operand::IdRef(id), ..] = entry.operands[..] else { return None };
    let (input, Definition::Function(function)) = (input_of(stage)?, module.definition(id)?) else { return None };
    let names_built_in = |annotation: &&Instruction| annotation.operands.last() == Some(&input.built_in.into());
    let shared = module.preamble_of(Op::EntryPoint).filter(|other| other.id_at(1) == Some(id)).count() > 1;
    if shared || module.preamble_of(Op::MemberDecorate).any(|annotation| names_built_in(&annotation)) {
        return None;
    }
    let mut built_ins = module.preamble_of(Op::Decorate).filter(names_built_in).filter_map(|found| found.id_at(0));
    let existing = match built_ins.find(|&variable| entry.ids().any(|listed| listed == variable)) {
        Some(id) => {
            let ty = module.instruction(module.type_of(id)?)?.id_at(1)?;
            Some(Variable { id, ty, scalar: module.instruction(ty)?.id_at(0).unwrap_or(ty) })
        }
        None => None,
    };
    let start = Position { function, block: 0, index: module.functions[function].blocks.first()?.first_free_index() };
    Some(Entry { declaration, start, input, existing })
}

fn compute_flag(editor: &mut Editor, entry: &Entry, flag: Id) {
    let [loaded, component, bits, square, residue, condition] = editor.fresh_ids();
    let uint = editor.declare(Op::TypeInt, None, vec![32u32.into(), 0u32.into()]);
    let variable = entry.existing.unwrap_or_else(|| declare_input(editor, entry, uint));
    let [seven, five] = [7u32, 5].map(|number| editor.declare(Op::Constant, Some(uint), vec![number.into()]));
    let mut first_component = value(Op::CopyObject, variable.scalar, component, [loaded]);
    if variable.scalar != variable.ty {
        let operands = vec![Operand::IdRef(loaded), 0u32.into()];
        first_component = Instruction::new(Op::CompositeExtract, Some(variable.scalar), Some(component), operands);
    }
    let code = [
        value(Op::Load, variable.ty, loaded, [variable.id]),
        first_component,
        value(if variable.scalar == uint { Op::CopyObject } else { Op::Bitcast }, uint, bits, [component]),
        value(Op::IMul, uint, square, [bits, bits]),
        value(Op::BitwiseAnd, uint, residue, [square, seven]),
        value(Op::INotEqual, editor.bool_type(), condition, [residue, five]),
        statement(Op::Store, [flag, condition]),
    ];
    editor.insert_before(entry.start, code);
}

fn declare_input(editor: &mut Editor, entry: &Entry, uint: Id) -> Variable {
    let Input { built_in, float, components } = entry.input;
    let scalar = if float { editor.declare(Op::TypeFloat, None, vec![32u32.into()]) } else { uint };
    let ty = match components {
        1 => scalar,
        _ => editor.declare(Op::TypeVector, None, vec![Operand::IdRef(scalar), components.into()]),
    };
    let (pointer, id) = (editor.pointer_type(StorageClass::Input, ty), editor.fresh());
    let module = &mut *editor.module;
    module.globals.push(Instruction::new(Op::Variable, Some(pointer), Some(id), vec![StorageClass::Input.into()]));
    let decoration = vec![Operand::IdRef(id), Decoration::BuiltIn.into(), built_in.into()];
    module.preamble.push(Instruction::new(Op::Decorate, None, None, decoration));
    module.preamble[entry.declaration].operands.push(Operand::IdRef(id));
    Variable { id, ty, scalar }
}
