//! The rules, one family to a file, and which family each opcode goes to.

mod arithmetic;
mod atomics;
mod built_ins;
mod call_graph;
pub mod capabilities;
mod composites;
mod constants;
mod control_flow;
mod conversions;
mod cooperative;
mod debug;
mod decorations;
mod dominators;
mod entry_points;
mod expected;
mod explicit_layout;
mod extended;
mod functions;
mod glsl;
mod heaps;
mod hit_objects;
pub mod ids;
mod image_operands;
mod images;
mod interfaces;
pub mod layout;
mod logic;
mod memory;
mod meshes;
pub mod operands;
mod rays;
mod scopes;
mod structure;
mod subgroups;
mod types;
mod variables;

use spirv::Op::{self, *};

pub use control_flow::Scratch;

use crate::binary::Inst;
use crate::error::Check;
use crate::grammar;
use crate::module::{BOOL, FLOAT, INT, Module, UINT};

/// Checks an instruction whose operands fit the grammar and whose result is already defined.
///
/// `op` repeats `i.op` by value: the pass has a copy of this for each common opcode, of which only one arm is left.
#[inline(always)]
pub fn check<'a>(m: &mut Module<'a>, scratch: &mut Scratch, op: Op, i: &Inst<'a>) -> Check {
    match op {
        ExtInst => extended::instruction(m, i),
        Constant | SpecConstant => constants::number(m, i),
        FunctionCall => functions::call(m, i),
        Label => control_flow::label(m, i),
        Phi => control_flow::phi(m, i),
        SelectionMerge | LoopMerge => control_flow::merge(m, i),
        Branch => control_flow::branch(m, i),
        BranchConditional => control_flow::conditional(m, i),
        Variable => variables::declare(m, i),
        Load => memory::load(m, i),
        Store => memory::store(m, i),
        AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain => memory::access_chain(m, i),
        Decorate | DecorateId | DecorateString => decorations::decorate(m, i),
        MemberDecorate | MemberDecorateString => decorations::decorate_member(m, i),
        FAdd | FSub | FMul | FDiv => arithmetic::same_type(m, i, FLOAT),
        IAdd | ISub | IMul | BitwiseAnd => arithmetic::integer(m, i),
        CompositeExtract => composites::extract(m, i),
        CompositeConstruct => composites::construct(m, i),
        _ => less_common(m, scratch, i),
    }
}

fn less_common<'a>(m: &mut Module<'a>, scratch: &mut Scratch, i: &Inst<'a>) -> Check {
    match i.op {
        Capability => capabilities::declare(m, i),
        Extension => capabilities::extension(m, i),
        MemoryModel => capabilities::memory_model(m, i),
        ExtInstImport => extended::import(m, i),
        EntryPoint | ExecutionMode | ExecutionModeId | Name | MemberName => {
            m.deferred.push(*i);
            Ok(())
        }
        Nop | SourceExtension | String | ModuleProcessed | Line | NoLine => Ok(()),
        Source | SourceContinued => debug::source(m, i),

        TypeVoid | TypeBool | TypeInt | TypeFloat | TypeVector | TypeMatrix | TypeImage | TypeSampler
        | TypeSampledImage | TypeArray | TypeRuntimeArray | TypeStruct | TypePointer | TypeFunction => {
            types::declare(m, i)
        }
        TypeAccelerationStructureKHR | TypeRayQueryKHR | TypeUntypedPointerKHR | TypeBufferEXT => types::declare(m, i),
        TypeCooperativeMatrixKHR | TypeHitObjectEXT => types::declare(m, i),
        TypeForwardPointer => types::forward_pointer(m, i),
        ConstantTrue | ConstantFalse | SpecConstantTrue | SpecConstantFalse => constants::boolean(m, i),
        ConstantComposite | SpecConstantComposite => constants::composite(m, i),
        ConstantNull => constants::null(m, i),
        SpecConstantOp => constants::operation(m, i),
        Undef => constants::undefined(m, i),

        Function => functions::begin(m, i),
        FunctionParameter => functions::parameter(m, i),
        FunctionEnd => functions::end(m, scratch),
        Switch => control_flow::switch(m, i),
        Return | ReturnValue | Kill | TerminateInvocation | Unreachable => control_flow::exit(m, i),
        IgnoreIntersectionKHR | TerminateRayKHR => control_flow::exit(m, i),
        EmitMeshTasksEXT => meshes::instruction(m, i).and_then(|()| control_flow::exit(m, i)),
        SetMeshOutputsEXT => meshes::instruction(m, i),
        DemoteToHelperInvocation
        | IsHelperInvocationEXT
        | EmitVertex
        | EndPrimitive
        | EmitStreamVertex
        | EndStreamPrimitive => entry_points::stage_instruction(m, i),

        CopyMemory => memory::copy(m, i),
        ArrayLength => memory::array_length(m, i),
        CopyObject => memory::copy_object(m, i),
        CopyLogical => composites::copy_logical(m, i),

        ConstantSizeOfEXT => heaps::size_of(m, i),
        UntypedVariableKHR => heaps::variable(m, i),
        UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR => heaps::access_chain(m, i),
        BufferPointerEXT => heaps::buffer_pointer(m, i),

        SampledImage => images::sampled_image(m, i),
        Image => images::image(m, i),
        ImageTexelPointer => images::texel_pointer(m, i),
        ImageSampleImplicitLod
        | ImageSampleExplicitLod
        | ImageSampleDrefImplicitLod
        | ImageSampleDrefExplicitLod
        | ImageSampleProjImplicitLod
        | ImageSampleProjExplicitLod
        | ImageSampleProjDrefImplicitLod
        | ImageSampleProjDrefExplicitLod
        | ImageFetch
        | ImageGather
        | ImageDrefGather
        | ImageRead
        | ImageWrite
        | ImageSparseSampleImplicitLod
        | ImageSparseSampleExplicitLod
        | ImageSparseSampleDrefImplicitLod
        | ImageSparseSampleDrefExplicitLod
        | ImageSparseFetch
        | ImageSparseGather
        | ImageSparseDrefGather
        | ImageSparseRead => images::access(m, i),
        ImageQuerySizeLod | ImageQuerySize | ImageQueryLevels | ImageQuerySamples => images::query(m, i),
        ImageQueryLod => images::query_lod(m, i),
        ImageSparseTexelsResident => images::texels_resident(m, i),
        DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse | FwidthCoarse => {
            arithmetic::derivative(m, i)
        }

        AtomicLoad
        | AtomicStore
        | AtomicExchange
        | AtomicCompareExchange
        | AtomicIIncrement
        | AtomicIDecrement
        | AtomicIAdd
        | AtomicISub
        | AtomicSMin
        | AtomicUMin
        | AtomicSMax
        | AtomicUMax
        | AtomicAnd
        | AtomicOr
        | AtomicXor
        | AtomicFAddEXT
        | AtomicFMinEXT
        | AtomicFMaxEXT => atomics::atomic(m, i),
        ControlBarrier | MemoryBarrier => atomics::barrier(m, i),
        op if (GroupNonUniformElect..=GroupNonUniformQuadSwap).contains(&op) => subgroups::check(m, i),
        GroupNonUniformRotateKHR => subgroups::check(m, i),

        op if op <= CopyLogical => operation(m, i),
        op => extension(m, i, op),
    }
}

/// Checks an instruction of an extension that has a family to itself, or else one that only computes a value.
fn extension(m: &mut Module, i: &Inst, op: Op) -> Check {
    if let Some(signature) = rays::signature(op) {
        rays::check(m, i, signature)
    } else if let Some(signature) = hit_objects::signature(op) {
        hit_objects::check(m, i, signature)
    } else if cooperative::is_instruction(op) {
        cooperative::instruction(m, i)
    } else {
        operation(m, i)
    }
}

/// Checks an instruction that only computes a value from others. `OpSpecConstantOp` comes here too.
fn operation(m: &Module, i: &Inst) -> Check {
    match i.op {
        FNegate | FAdd | FSub | FMul | FDiv | FRem | FMod | FmaKHR => arithmetic::same_type(m, i, FLOAT),
        UDiv | UMod => arithmetic::same_type(m, i, UINT),
        UCountLeadingZerosINTEL | UCountTrailingZerosINTEL => arithmetic::same_type(m, i, INT),
        SNegate | IAdd | ISub | IMul | SDiv | SRem | SMod | BitwiseOr | BitwiseXor | BitwiseAnd | Not => {
            arithmetic::integer(m, i)
        }
        AbsISubINTEL | IAddSatINTEL | IAverageINTEL | IAverageRoundedINTEL | ISubSatINTEL | IMul32x16INTEL => {
            arithmetic::integer(m, i)
        }
        AbsUSubINTEL | UAddSatINTEL | UAverageINTEL | UAverageRoundedINTEL | USubSatINTEL | UMul32x16INTEL => {
            arithmetic::same_type(m, i, UINT)
        }
        VectorTimesScalar | MatrixTimesScalar => arithmetic::scale(m, i),
        VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix | OuterProduct => arithmetic::product(m, i),
        Dot => arithmetic::dot(m, i),
        SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat => arithmetic::integer_dot(m, i),
        IAddCarry | ISubBorrow | UMulExtended | SMulExtended => arithmetic::extended(m, i),
        ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical => arithmetic::shift(m, i),
        BitFieldInsert | BitFieldSExtract | BitFieldUExtract | BitReverse | BitCount => arithmetic::bits(m, i),

        LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd | LogicalNot => arithmetic::same_type(m, i, BOOL),
        Any | All => logic::reduce(m, i),
        Select => logic::select(m, i),
        IEqual | INotEqual | UGreaterThan | SGreaterThan | UGreaterThanEqual | SGreaterThanEqual | ULessThan
        | SLessThan | ULessThanEqual | SLessThanEqual => logic::compare(m, i, INT),
        FOrdEqual
        | FUnordEqual
        | FOrdNotEqual
        | FUnordNotEqual
        | FOrdLessThan
        | FUnordLessThan
        | FOrdGreaterThan
        | FUnordGreaterThan
        | FOrdLessThanEqual
        | FUnordLessThanEqual
        | FOrdGreaterThanEqual
        | FUnordGreaterThanEqual
        | IsNan
        | IsInf
        | IsFinite
        | IsNormal
        | SignBitSet
        | Ordered
        | Unordered => logic::compare(m, i, FLOAT),

        ConvertFToU | ConvertFToS | ConvertSToF | ConvertUToF | UConvert | SConvert | FConvert | SatConvertSToU
        | SatConvertUToS => conversions::numeric(m, i),
        QuantizeToF16 => conversions::quantize(m, i),
        ConvertPtrToU | ConvertUToPtr => conversions::address(m, i),
        PtrCastToGeneric | GenericCastToPtr | GenericCastToPtrExplicit => conversions::generic(m, i),
        Bitcast => conversions::bitcast(m, i),

        VectorExtractDynamic | VectorInsertDynamic => composites::dynamic(m, i),
        VectorShuffle => composites::shuffle(m, i),
        CompositeExtract => composites::extract(m, i),
        CompositeInsert => composites::insert(m, i),
        Transpose => composites::transpose(m, i),

        _ => unsupported(i.op),
    }
}

/// Turns away, before their place and operands are judged, the opcodes beyond core SPIR-V that have no rule here.
pub fn supported(op: Op) -> Check {
    let has_rule = op <= CopyLogical
        || (SDot..=SUDotAccSat).contains(&op)
        || (UCountLeadingZerosINTEL..=UMul32x16INTEL).contains(&op)
        || rays::signature(op).is_some()
        || hit_objects::signature(op).is_some()
        || cooperative::is_instruction(op);
    let is_single = matches!(
        op,
        TerminateInvocation
            | DemoteToHelperInvocation
            | IsHelperInvocationEXT
            | GroupNonUniformRotateKHR
            | FmaKHR
            | AtomicFAddEXT
            | AtomicFMinEXT
            | AtomicFMaxEXT
            | DecorateString
            | MemberDecorateString
            | TypeAccelerationStructureKHR
            | TypeRayQueryKHR
            | TypeHitObjectEXT
            | TypeCooperativeMatrixKHR
            | IgnoreIntersectionKHR
            | TerminateRayKHR
            | EmitMeshTasksEXT
            | SetMeshOutputsEXT
            | TypeUntypedPointerKHR
            | TypeBufferEXT
            | ConstantSizeOfEXT
            | UntypedVariableKHR
            | UntypedAccessChainKHR
            | UntypedInBoundsAccessChainKHR
            | BufferPointerEXT
    );
    if has_rule || is_single { Ok(()) } else { unsupported(op) }
}

#[cold]
fn unsupported(op: Op) -> Check {
    fail_with!(Unsupported, "Op{}", grammar::opcode_name(op))
}

/// Checks what could not be known before the end of the module.
pub fn finish(m: &mut Module) -> Check {
    layout::finish(m)?;
    let mut modes = entry_points::Modes::default();
    for i in std::mem::take(&mut m.deferred) {
        match i.op {
            Capability => capabilities::provided(m, &i),
            EntryPoint => entry_points::declare(m, &i),
            ExecutionMode | ExecutionModeId => entry_points::mode(m, &mut modes, &i),
            Name | MemberName => debug::name(m, &i),
            TypeForwardPointer => types::resolve_forward_pointer(m, &i),
            TypePointer => explicit_layout::physical_pointer(m, &i),
            Variable | BufferPointerEXT => explicit_layout::buffer(m, &i),
            MemberDecorate | MemberDecorateString => decorations::check_structure(m, &i),
            _ => decorations::check_target(m, &i).map(|()| modes.note(&i)),
        }
        .map_err(|error| error.at(i.at))?;
    }
    functions::resolve_calls(m)?;
    entry_points::finish(m, &modes)?;
    interfaces::check(m, &modes)?;
    call_graph::check(m)
}
