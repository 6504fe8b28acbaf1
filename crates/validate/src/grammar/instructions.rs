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
    pub form: Form,
    /// Whether it needs a capability, an extension or a version above 1.0.
    pub gated: bool,
    pub since: u8,
}

#[derive(PartialEq)]
pub struct Form {
    pub op: Op,
    pub section: Section,
    pub has_type: bool,
    pub has_id: bool,
    /// The operands after the result start with `min_ids..=max_ids` ids, and go on with `rest`.
    pub min_ids: u16,
    pub max_ids: u16,
    pub rest: &'static [LogicalOperand],
    /// What its id operands may name.
    pub accepts: Class,
}

impl Form {
    /// `results` is 1 for a result id alone, and 2 for one with a type.
    pub const fn new(op: Op, results: usize, min_ids: u16, max_ids: u16, rest: &'static [LogicalOperand]) -> Self {
        let (has_type, has_id) = (results == 2, results != 0);
        Self { op, section: section(op), has_type, has_id, min_ids, max_ids, rest, accepts: accepts(op) }
    }
}

/// Core opcodes lie below this; extensions number theirs sparsely from 4096.
const CORE_OPCODES: usize = 416;

/// No grammar so far has more instructions than this.
const MOST_INSTRUCTIONS: usize = 1024;

#[inline]
pub fn shape(opcode: u16) -> Option<&'static Shape> {
    static CORE: [OnceLock<Option<Shape>>; CORE_OPCODES] = [const { OnceLock::new() }; CORE_OPCODES];
    match CORE.get(usize::from(opcode)) {
        Some(slot) => slot.get_or_init(|| find(opcode).map(|(_, grammar)| Shape::new(grammar))).as_ref(),
        None => extension_shape(opcode),
    }
}

#[inline(never)]
fn extension_shape(opcode: u16) -> Option<&'static Shape> {
    static SHAPES: [OnceLock<Shape>; MOST_INSTRUCTIONS] = [const { OnceLock::new() }; MOST_INSTRUCTIONS];
    let (position, grammar) = find(opcode)?;
    Some(SHAPES[position].get_or_init(|| Shape::new(grammar)))
}

/// An opcode's entry in rspirv's table, and its position. The table is sorted, but rspirv's own lookup reads all of it.
fn find(opcode: u16) -> Option<(usize, &'static Instruction<'static>)> {
    let entry = |position| INSTRUCTION_TABLE.iter().nth(position);
    let is_reached = |position| entry(position).is_some_and(|grammar| grammar.opcode as u32 <= opcode.into());
    let steps = (0..MOST_INSTRUCTIONS.ilog2()).rev().map(|bit| 1 << bit);
    let position = steps.fold(0, |position, step| if is_reached(position + step) { position + step } else { position });
    entry(position).filter(|grammar| grammar.opcode as u32 == opcode.into()).map(|grammar| (position, grammar))
}

#[test]
fn every_opcode_of_the_grammar_is_found_and_no_other() {
    let found = (0..=u16::MAX).filter_map(|opcode| Some((opcode.into(), shape(opcode)?.form.op)));
    assert!(found.eq(INSTRUCTION_TABLE.iter().map(|grammar| (grammar.opcode as u32, grammar.opcode))));
}

impl Shape {
    fn new(grammar: &'static Instruction<'static>) -> Self {
        let op = grammar.opcode;
        let is_result = |operand: &&LogicalOperand| matches!(operand.kind, Kind::IdResultType | Kind::IdResult);
        let results = grammar.operands.iter().take_while(is_result).count();
        let operands = &grammar.operands[results..];

        let is_id =
            |operand: &LogicalOperand| matches!(operand.kind, Kind::IdRef | Kind::IdScope | Kind::IdMemorySemantics);
        let (ids, rest) = operands.split_at(operands.iter().take_while(|operand| is_id(operand)).count());
        let count = |quantifier| ids.iter().filter(|id| id.quantifier == quantifier).count() as u16;
        // Declaring a capability already calls for its extension or version.
        let by_capability = !grammar.capabilities.is_empty() && op != Op::TerminateInvocation;
        let since = if by_capability { 0 } else { versions::of_opcode(op, grammar.extensions) };
        let max_ids = if count(OperandQuantifier::ZeroOrMore) > 0 { u16::MAX } else { ids.len() as u16 };
        let form = Form::new(op, results, count(OperandQuantifier::One), max_ids, rest);
        Self { grammar, form, gated: since != 0 || !grammar.capabilities.is_empty(), since }
    }
}

const fn within(op: Op, first: Op, last: Op) -> bool {
    first as u32 <= op as u32 && op as u32 <= last as u32
}

const fn section(op: Op) -> Section {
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
        DecorateId | DecorateString | MemberDecorateString => Section::Annotations,
        _ if within(op, Decorate, GroupMemberDecorate) => Section::Annotations,
        TypeAccelerationStructureKHR | TypeRayQueryKHR | TypeHitObjectEXT | TypeCooperativeMatrixKHR => {
            Section::Globals
        }
        TypeUntypedPointerKHR | TypeBufferEXT | ConstantSizeOfEXT | UntypedVariableKHR => Section::Globals,
        _ if within(op, TypeVoid, SpecConstantOp) => Section::Globals,
        Function | FunctionParameter | FunctionEnd | Label | Phi => Section::Functions,
        Variable | Undef | Line | NoLine | ExtInst => Section::Functions,
        _ => Section::Block,
    }
}

const fn accepts(op: Op) -> Class {
    use Op::*;
    const VALUE: Class = Class::VALUE;
    const MEMORY: Class = VALUE.union(Class::POINTER);
    const TARGET: Class = Class::LABEL.union(Class::UNDEFINED);
    match op {
        Source | Line => Class::STRING,
        ExtInst => Class::IMPORT,
        Function => Class::FUNCTION_TYPE,
        FunctionCall => MEMORY.union(Class::FUNCTION).union(Class::UNDEFINED),
        Branch | SelectionMerge | LoopMerge => TARGET,
        BranchConditional | Switch => VALUE.union(TARGET),
        Store | CopyObject => MEMORY.union(Class::NARROW),
        FConvert | SConvert | UConvert => VALUE.union(Class::NARROW),
        Load | AccessChain | InBoundsAccessChain | CopyMemory | ArrayLength | ImageTexelPointer => MEMORY,
        AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => MEMORY,
        _ if within(op, AtomicLoad, AtomicXor) => MEMORY,
        TraceRayKHR | ExecuteCallableKHR | EmitMeshTasksEXT | RayQueryGetIntersectionTriangleVertexPositionsKHR => {
            MEMORY
        }
        _ if within(op, RayQueryInitializeKHR, RayQueryGetIntersectionTypeKHR) => MEMORY,
        _ if within(op, RayQueryGetRayTMinKHR, RayQueryGetIntersectionWorldToObjectKHR) => MEMORY,
        _ if within(op, HitObjectRecordFromQueryEXT, HitObjectGetRayTMaxEXT) => MEMORY,
        _ if within(op, HitObjectGetRayTMinEXT, HitObjectIsMissEXT) => MEMORY,
        BufferPointerEXT | CooperativeMatrixLoadKHR | CooperativeMatrixStoreKHR => MEMORY,
        UntypedVariableKHR | UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR => MEMORY.union(Class::TYPE),
        ConstantSizeOfEXT | CooperativeMatrixLengthKHR => Class::TYPE,
        TypeArray | TypeCooperativeMatrixKHR => VALUE.union(Class::TYPE),
        TypeForwardPointer => Class::UNDEFINED,
        _ if within(op, TypeVoid, TypePipe) => Class::TYPE,
        // These come before what they name, and are checked at the end of the module.
        _ if (section(op) as u8) < Section::Globals as u8 => Class::all(),
        _ => VALUE,
    }
}
