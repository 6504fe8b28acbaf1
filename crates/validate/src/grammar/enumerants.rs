//! What each value of an enumerated operand needs, and which operands it brings along.

use std::borrow::Cow;
use std::sync::OnceLock;

use rspirv::dr::Operand;
use rspirv::grammar::{LogicalOperand, OperandKind as Kind};
use rspirv::spirv::{self, Capability};

use super::versions;

#[derive(Clone)]
pub struct Enumerant {
    /// One of these must be declared. A capability's own list is what it implies.
    pub capabilities: Vec<Capability>,
    /// Before minor version `since`, one of these must be declared.
    pub extensions: Vec<&'static str>,
    pub since: u8,
    pub parameters: Vec<LogicalOperand>,
}

macro_rules! operand_kinds {
    (masks: $($mask:ident)+; values: $($value:ident)+;) => {
        #[inline(always)]
        pub fn is_mask(kind: Kind) -> bool {
            matches!(kind, $(Kind::$mask)|+)
        }

        /// `word` as rspirv's typed operand, if `kind` is enumerated and has that value.
        pub fn operand(kind: Kind, word: u32) -> Option<Operand> {
            match kind {
                $(Kind::$mask => spirv::$mask::from_bits(word).map(Operand::$mask),)+
                $(Kind::$value => spirv::$value::from_u32(word).map(Operand::$value),)+
                _ => None,
            }
        }
    };
}

operand_kinds! {
    masks: ImageOperands FPFastMathMode SelectionControl LoopControl FunctionControl MemorySemantics MemoryAccess
        KernelProfilingInfo RayFlags FragmentShadingRate RawAccessChainOperands CooperativeMatrixOperands
        TensorAddressingOperands MatrixMultiplyAccumulateOperands TensorOperands CooperativeMatrixReduce;
    values: SourceLanguage ExecutionModel AddressingModel MemoryModel ExecutionMode StorageClass Dim
        SamplerAddressingMode SamplerFilterMode ImageFormat ImageChannelOrder ImageChannelDataType FPRoundingMode
        FPDenormMode QuantizationModes FPOperationMode OverflowModes LinkageType AccessQualifier HostAccessQualifier
        FunctionParameterAttribute Decoration BuiltIn Scope GroupOperation KernelEnqueueFlags Capability
        PackedVectorFormat CooperativeMatrixLayout CooperativeMatrixUse TensorClampMode InitializationModeQualifier
        LoadCacheControl StoreCacheControl NamedMaximumNumberOfRegisters FPEncoding;
}

/// The enumerants in `word`, in the order of their parameters: itself, or each bit of a mask.
#[inline(always)]
pub fn parts(kind: Kind, word: u32) -> impl Iterator<Item = u32> {
    let mask = is_mask(kind);
    let mut rest = (!mask || word != 0).then_some(word);
    std::iter::from_fn(move || {
        let word = rest?;
        let part = if mask { word & word.wrapping_neg() } else { word };
        rest = (part != word).then_some(word ^ part);
        Some(part)
    })
}

/// The kinds that most modules use, whose small values are remembered.
#[inline(always)]
fn cache_row(kind: Kind) -> Option<usize> {
    Some(match kind {
        Kind::StorageClass => 0,
        Kind::Decoration => 1,
        Kind::BuiltIn => 2,
        Kind::Capability => 3,
        Kind::ExecutionModel => 4,
        Kind::ExecutionMode => 5,
        Kind::AddressingModel => 6,
        Kind::MemoryModel => 7,
        Kind::Dim => 8,
        Kind::ImageFormat => 9,
        Kind::ImageOperands => 10,
        Kind::MemoryAccess => 11,
        Kind::GroupOperation => 12,
        _ => return None,
    })
}

#[inline(always)]
pub fn enumerant(kind: Kind, value: u32) -> Option<Cow<'static, Enumerant>> {
    static CACHE: [[OnceLock<Option<Box<Enumerant>>>; 64]; 13] = [const { [const { OnceLock::new() }; 64] }; 13];
    match cache_row(kind).and_then(|row| CACHE[row].get(value as usize)) {
        Some(slot) => slot.get_or_init(|| describe(kind, value).map(Box::new)).as_deref().map(Cow::Borrowed),
        None => describe(kind, value).map(Cow::Owned),
    }
}

#[inline(never)]
fn describe(kind: Kind, value: u32) -> Option<Enumerant> {
    let operand = operand(kind, value)?;
    let extensions = operand.required_extensions();
    Some(Enumerant {
        capabilities: operand.required_capabilities(),
        since: versions::of_enumerant(kind, value, &extensions),
        extensions,
        parameters: operand.additional_operands(),
    })
}
