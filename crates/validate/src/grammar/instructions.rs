//! Each opcode's operands and place in a module, boiled down to what the main pass asks.

use std::sync::OnceLock;

use rspirv::grammar::{INSTRUCTION_TABLE, Instruction, LogicalOperand, OperandKind as Kind, OperandQuantifier};
use rspirv::spirv::Op;

use super::versions;
use crate::module::Class;

/// Where an instruction belongs. The module-level sections are in their required order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    EntryPoints,
    ExecutionModes,
    Sources,
    Names,
    Processes,
    Annotations,
    Globals,
    /// An instruction that shapes a function, or that may stand in more than one place.
    Functions,
    /// An ordinary instruction of a block.
    Block,
}

pub struct Shape {
    pub grammar: &'static Instruction<'static>,
    pub op: Op,
    pub section: Section,
    pub has_type: bool,
    pub has_id: bool,
    /// Whether it needs a capability, an extension or a version above 1.0.
    pub gated: bool,
    pub since: u8,
    /// The operands after the result start with `min_ids..=max_ids` ids, and go on with `rest`.
    pub min_ids: u16,
    pub max_ids: u16,
    pub rest: &'static [LogicalOperand],
    /// Whether `rest` may be left out.
    pub rest_optional: bool,
    /// What its id operands may name.
    pub accepts: Class,
}

/// Core opcodes lie below this; extensions number theirs sparsely from 4096.
const CORE_OPCODES: usize = 416;

#[inline]
pub fn shape(opcode: u16) -> Option<&'static Shape> {
    static CORE: [OnceLock<Option<Shape>>; CORE_OPCODES] = [const { OnceLock::new() }; CORE_OPCODES];
    match CORE.get(usize::from(opcode)) {
        Some(slot) => slot.get_or_init(|| INSTRUCTION_TABLE.lookup_opcode(opcode.into()).map(Shape::new)).as_ref(),
        None => extension_shape(opcode),
    }
}

#[inline(never)]
fn extension_shape(opcode: u16) -> Option<&'static Shape> {
    static SHAPES: OnceLock<Vec<Shape>> = OnceLock::new();
    let shapes = SHAPES.get_or_init(|| {
        let extended = INSTRUCTION_TABLE.iter().filter(|grammar| grammar.opcode as usize >= CORE_OPCODES);
        let mut shapes: Vec<_> = extended.map(Shape::new).collect();
        shapes.sort_by_key(|shape| shape.op);
        shapes
    });
    shapes.binary_search_by_key(&u32::from(opcode), |shape| shape.op as u32).ok().map(|index| &shapes[index])
}

impl Shape {
    fn new(grammar: &'static Instruction<'static>) -> Self {
        let op = grammar.opcode;
        let has = |kind| grammar.operands.iter().any(|operand| operand.kind == kind);
        let (has_type, has_id) = (has(Kind::IdResultType), has(Kind::IdResult));
        let operands = &grammar.operands[usize::from(has_type) + usize::from(has_id)..];

        let is_id =
            |operand: &LogicalOperand| matches!(operand.kind, Kind::IdRef | Kind::IdScope | Kind::IdMemorySemantics);
        let (ids, rest) = operands.split_at(operands.iter().take_while(|operand| is_id(operand)).count());
        let count = |quantifier| ids.iter().filter(|id| id.quantifier == quantifier).count() as u16;
        // Declaring a capability already calls for its extension or version.
        let by_capability = !grammar.capabilities.is_empty() && op != Op::TerminateInvocation;
        let since = if by_capability { 0 } else { versions::of_opcode(op, grammar.extensions) };
        Self {
            grammar,
            op,
            section: section(op),
            has_type,
            has_id,
            gated: since != 0 || !grammar.capabilities.is_empty(),
            since,
            min_ids: count(OperandQuantifier::One),
            max_ids: if count(OperandQuantifier::ZeroOrMore) > 0 { u16::MAX } else { ids.len() as u16 },
            rest,
            rest_optional: rest.iter().all(|operand| operand.quantifier != OperandQuantifier::One),
            accepts: accepts(op),
        }
    }
}

fn section(op: Op) -> Section {
    use Op::*;
    match op {
        Capability => Section::Capabilities,
        Extension => Section::Extensions,
        ExtInstImport => Section::Imports,
        MemoryModel => Section::MemoryModel,
        EntryPoint => Section::EntryPoints,
        ExecutionMode | ExecutionModeId => Section::ExecutionModes,
        Source | SourceContinued | SourceExtension | String => Section::Sources,
        Name | MemberName => Section::Names,
        ModuleProcessed => Section::Processes,
        Function | FunctionParameter | FunctionEnd | Label | Phi => Section::Functions,
        Variable | Undef | Line | NoLine | ExtInst | ExtInstWithForwardRefsKHR => Section::Functions,
        TypeForwardPointer => Section::Globals,
        _ if op.is_annotation() => Section::Annotations,
        _ if op.is_type() || op.is_constant() => Section::Globals,
        _ => Section::Block,
    }
}

fn accepts(op: Op) -> Class {
    use Op::*;
    let value = Class::VALUE;
    match op {
        Source | Line => Class::STRING,
        ExtInst | ExtInstWithForwardRefsKHR => Class::IMPORT,
        Function => Class::FUNCTION_TYPE,
        FunctionCall => value | Class::POINTER | Class::FUNCTION | Class::UNDEFINED,
        Branch | SelectionMerge | LoopMerge => Class::LABEL | Class::UNDEFINED,
        BranchConditional | Switch => value | Class::LABEL | Class::UNDEFINED,
        Store | CopyObject => value | Class::POINTER | Class::NARROW,
        FConvert | SConvert | UConvert => value | Class::NARROW,
        Load | AccessChain | InBoundsAccessChain | CopyMemory | ArrayLength | ImageTexelPointer => {
            value | Class::POINTER
        }
        _ if (AtomicLoad..=AtomicXor).contains(&op) => value | Class::POINTER,
        AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => value | Class::POINTER,
        TypeArray => Class::TYPE | value,
        TypeForwardPointer => Class::UNDEFINED,
        _ if op.is_type() => Class::TYPE,
        // These come before what they name, and are checked at the end of the module.
        _ if section(op) < Section::Globals => Class::all(),
        _ => value,
    }
}
