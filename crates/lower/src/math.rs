//! Operators, constructors and the builtins that only compute.

use shc_ir::alu::Alu;
use shc_ir::{Kind, Value};
use shc_types::{Op, Scalar, TypeId};

use crate::Lowering;

pub(super) fn is_operator(op: Op) -> bool {
    (Op::Negate as u8..=Op::Ge as u8).contains(&(op as u8))
}

/// Whether the operation needs nothing but its operands.
#[inline]
pub(super) fn is_arithmetic(op: Op) -> bool {
    (op as u8) < Op::Dpdx as u8
}

macro_rules! by_scalar {
    ($($op:ident: $float:tt $signed:tt $unsigned:tt $bool:tt;)* @floats $($only:ident $(= $alu:ident)?),*) => {{
        let mut table = [[None; 4]; Op::ALL.len()];
        $(table[Op::$op as usize] =
            [by_scalar!($float), by_scalar!($signed), by_scalar!($unsigned), by_scalar!($bool)];)*
        $(table[Op::$only as usize][0] = by_scalar!($only $($alu)?);)*
        table
    }};
    (-) => { None };
    ($alu:ident) => { Some(Alu::$alu) };
    ($op:ident $alu:ident) => { Some(Alu::$alu) };
}

/// The operation for a first operand that is floating-point, signed, unsigned or boolean.
static BY_SCALAR: [[Option<Alu>; 4]; Op::ALL.len()] = by_scalar! {
    Negate: FNegate SNegate - -;
    Not: - - - LogicalNot;
    Complement: - Not Not -;
    Add: FAdd IAdd IAdd -;
    Sub: FSub ISub ISub -;
    Mul: FMul IMul IMul -;
    Div: FDiv WgslSDiv WgslUDiv -;
    Rem: FRem WgslSRem WgslURem -;
    And: - BitwiseAnd BitwiseAnd LogicalAnd;
    Or: - BitwiseOr BitwiseOr LogicalOr;
    Xor: - BitwiseXor BitwiseXor -;
    Shl: - WgslShl WgslShl -;
    Shr: - WgslSShr WgslUShr -;
    Eq: FOrdEqual IEqual IEqual LogicalEqual;
    Ne: FUnordNotEqual INotEqual INotEqual LogicalNotEqual;
    Lt: FOrdLessThan SLessThan ULessThan -;
    Le: FOrdLessThanEqual SLessThanEqual ULessThanEqual -;
    Gt: FOrdGreaterThan SGreaterThan UGreaterThan -;
    Ge: FOrdGreaterThanEqual SGreaterThanEqual UGreaterThanEqual -;
    Bitcast: Bitcast Bitcast Bitcast -;
    All: - - - All;
    Any: - - - Any;
    Abs: FAbs SAbs - -;
    Sign: FSign SSign - -;
    Min: NMin SMin UMin -;
    Max: NMax SMax UMax -;
    Clamp: WgslFClamp WgslSClamp WgslUClamp -;
    CountLeadingZeros: - WgslLeadingZeros WgslLeadingZeros -;
    CountTrailingZeros: - WgslTrailingZeros WgslTrailingZeros -;
    CountOneBits: - BitCount BitCount -;
    ReverseBits: - BitReverse BitReverse -;
    FirstLeadingBit: - FindSMsb FindUMsb -;
    FirstTrailingBit: - FindILsb FindILsb -;
    ExtractBits: - WgslSExtractBits WgslUExtractBits -;
    InsertBits: - WgslInsertBits WgslInsertBits -;
    AddSat: - IAddSatINTEL UAddSatINTEL -;
    SubSat: - ISubSatINTEL USubSatINTEL -;
    HalvingAdd: - IAverageINTEL UAverageINTEL -;
    RoundedHalvingAdd: - IAverageRoundedINTEL UAverageRoundedINTEL -;
    Dot4I8Packed: - - SDot -;
    Dot4U8Packed: - - UDot -;
    Unpack4x8snorm: - - UnpackSnorm4x8 -;
    Unpack4x8unorm: - - UnpackUnorm4x8 -;
    Unpack2x16snorm: - - UnpackSnorm2x16 -;
    Unpack2x16unorm: - - UnpackUnorm2x16 -;
    Unpack2x16float: - - UnpackHalf2x16 -;
    @floats Acos, Acosh, Asin, Asinh, Atan, Atanh, Atan2, Ceil, Cos, Cosh, Cross, Degrees, Determinant, Distance, Dot,
        Exp, Exp2, FaceForward, Floor, Fma, Fract, InverseSqrt, Ldexp, Length, Log, Log2, Normalize, Pow, QuantizeToF16,
        Radians, Reflect, Refract, Sin, Sinh, Sqrt, Step, Tan, Tanh, Transpose, Trunc,
        Frexp = FrexpStruct, Modf = ModfStruct, Mix = FMix, Round = RoundEven, Saturate = WgslSaturate,
        Smoothstep = WgslSmoothStep, Pack4x8snorm = PackSnorm4x8, Pack4x8unorm = PackUnorm4x8,
        Pack2x16snorm = PackSnorm2x16, Pack2x16unorm = PackUnorm2x16, Pack2x16float = PackHalf2x16
};

#[inline]
pub(super) fn alu_for(op: Op, scalar: Scalar) -> Option<Alu> {
    let column = match scalar {
        Scalar::Bool => 3,
        _ if scalar.is_float() => 0,
        _ => 2 - usize::from(scalar.is_signed_int()),
    };
    BY_SCALAR[op as usize][column]
}

const UINT4: TypeId = TypeId::vector(4, Scalar::U32);

impl Lowering<'_> {
    #[inline]
    pub(super) fn arithmetic(&mut self, op: Op, ty: TypeId, args: &mut [Value]) -> Value {
        let first = self.type_of(args[0]);
        let scalar = first.component().unwrap_or(Scalar::Bool);
        match op {
            Op::Construct => return self.constructor(ty, args),
            Op::Convert => return self.convert(args[0], ty),
            Op::Bitcast | Op::All | Op::Any if first == ty => return args[0],
            Op::Abs if scalar.is_unsigned_int() => return args[0],
            Op::Select => {
                let condition = self.splat(args[2], ty);
                return self.b.alu(Alu::Select, ty, &[condition, args[1], args[0]]);
            }
            Op::Mul if scalar.is_float() => return self.multiply(ty, args[0], args[1]),
            Op::Add | Op::Sub if ty.is_matrix() => {
                return self.construct(ty, |this, index| {
                    let mut columns = [this.extract(args[0], index), this.extract(args[1], index)];
                    this.arithmetic(op, this.part_type(ty, index), &mut columns)
                });
            }
            Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Rem | Op::Mix if ty.is_vector() => {
                args.iter_mut().for_each(|arg| *arg = self.splat(*arg, ty));
            }
            Op::Dot if scalar.is_int() => {
                let products = self.b.alu(Alu::IMul, first, args);
                return self.reduce(Alu::IAdd, ty, products);
            }
            // Some drivers get the vector form wrong.
            Op::QuantizeToF16 if ty.is_vector() => {
                return self.construct(ty, |this, lane| {
                    let component = this.extract(args[0], lane);
                    this.b.alu(Alu::QuantizeToF16, TypeId::F32, &[component])
                });
            }
            Op::Pack4xI8 | Op::Pack4xU8 | Op::Pack4xI8Clamp | Op::Pack4xU8Clamp => return self.pack(op, args[0]),
            Op::Unpack4xI8 | Op::Unpack4xU8 => return self.unpack(ty, args[0]),
            _ => {}
        }
        self.b.alu(alu_for(op, scalar).expect("the checker allows only overloads that the table has"), ty, args)
    }

    fn constructor(&mut self, ty: TypeId, args: &[Value]) -> Value {
        let first = self.type_of(args[0]);
        match *args {
            [only] if first == ty => only,
            [only] if ty.is_vector() => self.splat(only, ty),
            _ if ty.is_matrix() && first.is_scalar() => {
                let column = self.part_type(ty, 0);
                let rows = usize::from(column.lanes().unwrap_or(1));
                self.construct(ty, |this, index| {
                    this.b.push(Kind::Construct, column, &args[index as usize * rows..][..rows])
                })
            }
            _ => self.b.push(Kind::Construct, ty, args),
        }
    }

    pub(super) fn convert(&mut self, value: Value, ty: TypeId) -> Value {
        let source = self.type_of(value);
        let (Some(from), Some(to), true) = (source.component(), ty.component(), source != ty) else { return value };
        if ty.is_matrix() {
            return self.construct(ty, |this, index| {
                let column = this.extract(value, index);
                this.convert(column, this.part_type(ty, index))
            });
        }
        let op = match (from.is_float(), to.is_float()) {
            (true, true) => Alu::FConvert,
            (true, _) if to == Scalar::Bool => Alu::WgslFloatToBool,
            (true, _) if to.is_signed_int() => Alu::WgslFToS,
            (true, _) => Alu::WgslFToU,
            (_, true) if from == Scalar::Bool => Alu::WgslBoolToFloat,
            (_, true) if from.is_signed_int() => Alu::ConvertSToF,
            (_, true) => Alu::ConvertUToF,
            _ if from == Scalar::Bool => Alu::WgslBoolToInt,
            _ if to == Scalar::Bool => Alu::WgslIntToBool,
            _ => Alu::Bitcast,
        };
        self.b.alu(op, ty, &[value])
    }

    fn multiply(&mut self, ty: TypeId, left: Value, right: Value) -> Value {
        let rank = |ty: TypeId| u8::from(!ty.is_scalar()) + u8::from(ty.is_matrix());
        let (op, args) = match (rank(self.type_of(left)), rank(self.type_of(right))) {
            (1, 0) => (Alu::VectorTimesScalar, [left, right]),
            (0, 1) => (Alu::VectorTimesScalar, [right, left]),
            (2, 0) => (Alu::MatrixTimesScalar, [left, right]),
            (0, 2) => (Alu::MatrixTimesScalar, [right, left]),
            (2, 1) => (Alu::MatrixTimesVector, [left, right]),
            (1, 2) => (Alu::VectorTimesMatrix, [left, right]),
            (2, 2) => (Alu::MatrixTimesMatrix, [left, right]),
            _ => (Alu::FMul, [left, right]),
        };
        self.b.alu(op, ty, &args)
    }

    /// An operation on four integers, whose right operand is constant.
    fn by_lanes(&mut self, op: Alu, ty: TypeId, left: Value, right: [u32; 4]) -> Value {
        let lanes = right.map(|number| self.b.store.u32(number));
        let right = self.b.store.composite(UINT4, &lanes).into();
        self.b.alu(op, ty, &[left, right])
    }

    fn pack(&mut self, op: Op, mut lanes: Value) -> Value {
        if op == Op::Pack4xI8Clamp {
            lanes = self.by_lanes(Alu::SMax, UINT4, lanes, [i8::MIN as u32; 4]);
            lanes = self.by_lanes(Alu::SMin, UINT4, lanes, [i8::MAX as u32; 4]);
        }
        let to_byte = if op == Op::Pack4xU8Clamp { Alu::UMin } else { Alu::BitwiseAnd };
        let bytes = self.by_lanes(to_byte, UINT4, lanes, [0xff; 4]);
        let placed = self.by_lanes(Alu::ShiftLeftLogical, UINT4, bytes, [0, 8, 16, 24]);
        self.reduce(Alu::BitwiseOr, TypeId::U32, placed)
    }

    fn unpack(&mut self, ty: TypeId, word: Value) -> Value {
        let words = self.splat(word, ty);
        let raised = self.by_lanes(Alu::ShiftLeftLogical, UINT4, words, [24, 16, 8, 0]);
        let lower = if ty == UINT4 { Alu::ShiftRightLogical } else { Alu::ShiftRightArithmetic };
        self.by_lanes(lower, ty, raised, [24; 4])
    }
}
