//! Operators, constructors and the builtins that only compute.

use shc_ir::alu::Alu;
use shc_ir::{Kind, MatrixOp, Value};
use shc_types::{Op, Scalar, ScalarKind, TypeId};

use super::Code;
use super::bits::unsigned;
use crate::recipe::{ByScalar, Composed, Recipe, recipe};

const UINT4: TypeId = TypeId::vector(4, Scalar::U32);

impl Code<'_> {
    /// An operation whose recipe is arithmetic, on arguments as WGSL has them.
    #[inline]
    pub fn arithmetic(&mut self, op: Op, ty: TypeId, args: &mut [Value]) -> Value {
        match recipe(op) {
            Recipe::Alu(row) => self.by_scalar(op, row, ty, args),
            Recipe::Composed(composed) => self.composed(composed, ty, args),
            _ => unreachable!("{op:?} needs more than its operands"),
        }
    }

    /// Takes care of the shapes that WGSL allows and SPIR-V does not, and leaves the rest to the table.
    #[inline]
    fn by_scalar(&mut self, op: Op, row: ByScalar, ty: TypeId, args: &mut [Value]) -> Value {
        let first = self.type_of(args[0]);
        if ty.component().is_none()
            && let Some(matrix) = self.on_cooperative_matrices(op, ty, args)
        {
            return matrix;
        }
        let scalar = first.component().expect("arithmetic takes scalars, vectors and matrices");
        if scalar.is_int()
            && scalar.bits() != 32
            && let Some(result) = self.at_other_width(op, scalar, ty, args)
        {
            return result;
        }
        match op {
            Op::Bitcast | Op::All | Op::Any if first == ty => return args[0],
            Op::Abs if scalar.is_unsigned_int() => return args[0],
            Op::Mul if scalar.is_float() => return self.multiply(ty, args[0], args[1]),
            Op::Add | Op::Sub if ty.is_matrix() => {
                return self.construct(ty, |code, index| {
                    let mut columns = [code.extract(args[0], index), code.extract(args[1], index)];
                    code.arithmetic(op, code.part_type(ty, index), &mut columns)
                });
            }
            Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Rem | Op::Mix if ty.is_vector() => {
                args.iter_mut().for_each(|arg| *arg = self.splat(*arg, ty));
            }
            Op::Dot if scalar.is_int() => {
                let products = self.alu(Alu::IMul, first, args);
                return self.reduce(Alu::IAdd, ty, products);
            }
            // Some drivers get the vector form wrong.
            Op::QuantizeToF16 if ty.is_vector() => {
                return self.construct(ty, |code, lane| {
                    let component = code.extract(args[0], lane);
                    code.alu(Alu::QuantizeToF16, TypeId::F32, &[component])
                });
            }
            _ => {}
        }
        self.alu(row.get(scalar).expect("the checker allows only overloads that the table has"), ty, args)
    }

    fn on_cooperative_matrices(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Option<Value> {
        let (op, args) = match (op, args) {
            (Op::Add, &[left, right]) => (MatrixOp::Add, [left, right]),
            (Op::Sub, &[left, right]) => (MatrixOp::Subtract, [left, right]),
            (Op::Mul, &[scalar, matrix]) if self.type_of(scalar).is_scalar() => (MatrixOp::Scale, [matrix, scalar]),
            (Op::Mul, &[matrix, scalar]) => (MatrixOp::Scale, [matrix, scalar]),
            _ => return None,
        };
        Some(self.push(Kind::Matrix(op), ty, &args))
    }

    fn composed(&mut self, composed: Composed, ty: TypeId, args: &[Value]) -> Value {
        match composed {
            Composed::Construct if args.is_empty() => self.zero(ty),
            Composed::Construct => self.constructor(ty, args),
            Composed::Convert => self.convert(args[0], ty),
            Composed::Select => self.select(args[2], args[1], args[0]),
            Composed::PackBytes => self.pack(Alu::BitwiseAnd, args[0]),
            Composed::PackUnsignedBytesClamped => self.pack(Alu::UMin, args[0]),
            Composed::PackSignedBytesClamped => {
                let raised = self.by_lanes(Alu::SMax, UINT4, args[0], [i8::MIN as u32; 4]);
                let clamped = self.by_lanes(Alu::SMin, UINT4, raised, [i8::MAX as u32; 4]);
                self.pack(Alu::BitwiseAnd, clamped)
            }
            Composed::UnpackBytes => self.unpack(ty, args[0]),
        }
    }

    /// Chooses between scalars or vectors, by one condition or by one for each component.
    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        let ty = self.type_of(if_true);
        let condition = self.splat(condition, ty);
        self.alu(Alu::Select, ty, &[condition, if_true, if_false])
    }

    fn constructor(&mut self, ty: TypeId, args: &[Value]) -> Value {
        let first = self.type_of(args[0]);
        match *args {
            [only] if first == ty => only,
            [only] if ty.is_vector() => self.splat(only, ty),
            _ if ty.is_matrix() && first.is_scalar() => {
                let column = self.part_type(ty, 0);
                let rows = usize::from(column.lanes().unwrap_or(1));
                self.construct(ty, |code, index| {
                    code.push(Kind::Construct, column, &args[index as usize * rows..][..rows])
                })
            }
            _ => self.push(Kind::Construct, ty, args),
        }
    }

    /// A scalar, vector or matrix over another scalar. A value that has the type already stays as it is.
    pub fn convert(&mut self, value: Value, ty: TypeId) -> Value {
        use ScalarKind::{Bool, Float, Signed, Unsigned};
        let source = self.type_of(value);
        let (Some(from), Some(to), true) = (source.component(), ty.component(), source != ty) else { return value };
        if ty.is_matrix() {
            return self.construct(ty, |code, index| {
                let column = code.extract(value, index);
                code.convert(column, code.part_type(ty, index))
            });
        }
        let op = match (from.kind(), to.kind()) {
            (Float, Float) => Alu::FConvert,
            (Float, Signed) => Alu::WgslFToS,
            (Float, Unsigned) => Alu::WgslFToU,
            (Float, Bool) => Alu::WgslFloatToBool,
            (Signed, Float) => Alu::ConvertSToF,
            (Unsigned, Float) => Alu::ConvertUToF,
            (Signed | Unsigned, Bool) => Alu::WgslIntToBool,
            (Signed | Unsigned, Signed | Unsigned) if from.bits() == to.bits() => Alu::Bitcast,
            (Signed, Signed | Unsigned) => Alu::SConvert,
            (Unsigned, Unsigned) => Alu::UConvert,
            // SPIR-V extends with zeros only into an unsigned type.
            (Unsigned, Signed) => {
                let resized = self.convert(value, ty.with_component(unsigned(to)));
                return self.convert(resized, ty);
            }
            (Bool, Float) => Alu::WgslBoolToFloat,
            (Bool, Signed | Unsigned) => Alu::WgslBoolToInt,
            (Bool, Bool) => return value,
        };
        self.alu(op, ty, &[value])
    }

    fn multiply(&mut self, ty: TypeId, left: Value, right: Value) -> Value {
        enum Shape {
            Scalar,
            Vector,
            Matrix,
        }
        use Shape::{Matrix, Scalar, Vector};
        let shape = |value| match self.type_of(value) {
            ty if ty.is_scalar() => Scalar,
            ty if ty.is_vector() => Vector,
            _ => Matrix,
        };
        let (op, args) = match (shape(left), shape(right)) {
            (Scalar, Scalar) | (Vector, Vector) => (Alu::FMul, [left, right]),
            (Vector, Scalar) => (Alu::VectorTimesScalar, [left, right]),
            (Scalar, Vector) => (Alu::VectorTimesScalar, [right, left]),
            (Matrix, Scalar) => (Alu::MatrixTimesScalar, [left, right]),
            (Scalar, Matrix) => (Alu::MatrixTimesScalar, [right, left]),
            (Matrix, Vector) => (Alu::MatrixTimesVector, [left, right]),
            (Vector, Matrix) => (Alu::VectorTimesMatrix, [left, right]),
            (Matrix, Matrix) => (Alu::MatrixTimesMatrix, [left, right]),
        };
        self.alu(op, ty, &args)
    }

    /// An operation on four integers, whose right operand is constant.
    fn by_lanes(&mut self, op: Alu, ty: TypeId, left: Value, right: [u32; 4]) -> Value {
        let lanes = right.map(|number| self.store_mut().u32(number));
        let right = self.store_mut().composite(UINT4, &lanes).into();
        self.alu(op, ty, &[left, right])
    }

    /// `to_byte` joins each lane with 255.
    fn pack(&mut self, to_byte: Alu, lanes: Value) -> Value {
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
