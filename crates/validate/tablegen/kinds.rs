//! The kinds of operand that core instructions have. rspirv cannot list them, or their values.

use rspirv::dr::Operand;
use rspirv::grammar::OperandKind as Kind;
use rspirv::spirv;

macro_rules! kinds {
    (masks: $($mask:ident)+; values: $($value:ident)+; others: $($other:ident)+;) => {
        pub const MASKS: &[Kind] = &[$(Kind::$mask),+];
        pub const VALUES: &[Kind] = &[$(Kind::$value),+];
        /// Those that are not enumerated.
        pub const OTHERS: &[Kind] = &[$(Kind::$other),+];

        fn operand(kind: Kind, word: u32) -> Option<Operand> {
            match kind {
                $(Kind::$mask => spirv::$mask::from_bits(word).map(Operand::$mask),)+
                $(Kind::$value => spirv::$value::from_u32(word).map(Operand::$value),)+
                _ => None,
            }
        }
    };
}

kinds! {
    masks: ImageOperands FPFastMathMode SelectionControl LoopControl FunctionControl MemoryAccess RawAccessChainOperands
        CooperativeMatrixOperands TensorAddressingOperands MatrixMultiplyAccumulateOperands TensorOperands
        CooperativeMatrixReduce;
    values: SourceLanguage ExecutionModel AddressingModel MemoryModel ExecutionMode StorageClass Dim
        SamplerAddressingMode SamplerFilterMode ImageFormat FPRoundingMode FPDenormMode FPOperationMode LinkageType
        AccessQualifier HostAccessQualifier FunctionParameterAttribute Decoration BuiltIn GroupOperation Capability
        PackedVectorFormat InitializationModeQualifier LoadCacheControl StoreCacheControl NamedMaximumNumberOfRegisters
        FPEncoding;
    others: IdResultType IdResult IdMemorySemantics IdScope IdRef LiteralInteger LiteralString LiteralFloat
        LiteralContextDependentNumber LiteralExtInstInteger LiteralSpecConstantOpInteger PairLiteralIntegerIdRef
        PairIdRefLiteralInteger PairIdRefIdRef;
}

/// A kind's values in rising order. Those of a mask are zero and each single bit.
pub fn enumerants(kind: Kind) -> Vec<(u32, Operand)> {
    let known = |word| Some((word, operand(kind, word)?));
    match MASKS.contains(&kind) {
        true => (0..=u32::BITS).map(|bit| (1u64 << bit >> 1) as u32).filter_map(known).collect(),
        false => (0..=u16::MAX.into()).filter_map(known).collect(),
    }
}
