//! The instruction for each pure operation, which has the operation's name.

use shc_ir::alu::Alu;
use spirv::{GlslStd450Op, Op};

use crate::Requirement;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Encoding {
    Core(Op),
    Glsl(GlslStd450Op),
    Optional(Op, Requirement),
    /// The rules have replaced it.
    Lowered,
}

impl Encoding {
    /// The opcode, or the number in the extended set.
    pub(crate) fn number(self) -> u32 {
        match self {
            Self::Core(op) | Self::Optional(op, _) => op as u32,
            Self::Glsl(op) => op as u32,
            Self::Lowered => Op::Nop as u32,
        }
    }
}

macro_rules! encodings {
    (core: $($core:ident)*; glsl: $($glsl:ident)*; $(needs $requirement:ident: $($optional:ident)*;)*) => {{
        let mut table = [Encoding::Lowered; Alu::ALL.len()];
        $(table[Alu::$core as usize] = Encoding::Core(Op::$core);)*
        $(table[Alu::$glsl as usize] = Encoding::Glsl(GlslStd450Op::$glsl);)*
        $($(table[Alu::$optional as usize] = Encoding::Optional(Op::$optional, Requirement::$requirement);)*)*
        table
    }};
}

static ENCODINGS: [Encoding; Alu::ALL.len()] = encodings! {
    core: IAdd ISub IMul SNegate SDiv UDiv SRem UMod BitwiseAnd BitwiseOr BitwiseXor Not ShiftLeftLogical
        ShiftRightLogical ShiftRightArithmetic BitCount BitReverse BitFieldInsert BitFieldUExtract BitFieldSExtract
        IEqual INotEqual SLessThan SLessThanEqual SGreaterThan SGreaterThanEqual ULessThan ULessThanEqual UGreaterThan
        UGreaterThanEqual FOrdEqual FUnordNotEqual FOrdLessThan FOrdLessThanEqual FOrdGreaterThan FOrdGreaterThanEqual
        LogicalAnd LogicalOr LogicalNot LogicalEqual LogicalNotEqual All Any Select Bitcast ConvertFToS ConvertFToU
        ConvertSToF ConvertUToF FConvert SConvert UConvert QuantizeToF16 FAdd FSub FMul FDiv FRem FNegate Dot
        VectorTimesScalar MatrixTimesScalar MatrixTimesVector VectorTimesMatrix MatrixTimesMatrix Transpose;
    glsl: SAbs SSign SMin SMax UMin UMax SClamp UClamp FindILsb FindUMsb FindSMsb FAbs FSign NMin NMax NClamp FMix Fma
        Floor Ceil Trunc RoundEven Fract Step SmoothStep Radians Degrees Sin Cos Tan Asin Acos Atan Atan2 Sinh Cosh Tanh
        Asinh Acosh Atanh Pow Exp Exp2 Log Log2 Sqrt InverseSqrt Ldexp ModfStruct FrexpStruct Length Distance Normalize
        Cross FaceForward Reflect Refract Determinant PackSnorm4x8 PackUnorm4x8 PackSnorm2x16 PackUnorm2x16 PackHalf2x16
        UnpackSnorm4x8 UnpackUnorm4x8 UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16;
    needs IntegerFunctions2INTEL: IAddSatINTEL UAddSatINTEL ISubSatINTEL USubSatINTEL IAverageINTEL UAverageINTEL
        IAverageRoundedINTEL UAverageRoundedINTEL;
    needs DotProduct: SDot UDot;
};

#[inline]
pub(crate) fn encoding(op: Alu) -> Encoding {
    ENCODINGS[op as usize]
}

#[cfg(test)]
mod tests {
    use shc_ir::alu::Flags;

    use super::*;

    #[test]
    fn every_operation_that_can_remain_has_an_instruction() {
        for &op in Alu::ALL {
            assert_eq!(matches!(encoding(op), Encoding::Lowered), op.is(Flags::LOWERED), "{op:?}");
        }
    }
}
