//! Each opcode's operands and place in a module, boiled down to what the main pass asks.

use spirv::Op;

use super::tables::Operands;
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

#[derive(Clone, Copy)]
pub struct Form {
    pub op: Op,
    pub section: Section,
    pub has_type: bool,
    pub has_id: bool,
    /// The operands after the result start with `min_ids..=max_ids` ids, and go on with `rest`.
    pub min_ids: u16,
    pub max_ids: u16,
    pub rest: Operands,
    /// What its id operands may name.
    pub accepts: Class,
}

impl Form {
    /// `results` is 1 for a result id alone, and 2 for one with a type.
    pub const fn new(op: Op, results: usize, min_ids: u16, max_ids: u16, rest: Operands) -> Self {
        let (has_type, has_id) = (results == 2, results != 0);
        Self { op, section: section(op), has_type, has_id, min_ids, max_ids, rest, accepts: accepts(op) }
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
