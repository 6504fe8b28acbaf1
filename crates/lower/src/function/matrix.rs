//! The builtins of cooperative matrices. No robustness feature is counted on for their loads and stores: one that does
//! not fit its array whole gives zeros, or does nothing.

use shc_ir::alu::Alu;
use shc_ir::{Kind, MatrixOp, Value};
use shc_sema::program::Operand;
use shc_types::{CooperativeMatrix, Op, Type, TypeId};

use super::FunctionLowering;
use super::bytes::offset_of;
use super::place::{PlaceId, Step};
use crate::code::Code;
use crate::recipe::MatrixBuiltin;

/// Where a matrix lies in an array: in `lines` rows or columns, each `line_length` elements long.
#[derive(Clone, Copy)]
struct Tile {
    array: PlaceId,
    offset: Value,
    stride: Value,
    layout: Value,
    lines: u32,
    line_length: u32,
}

impl FunctionLowering<'_, '_, '_> {
    pub(super) fn matrix_builtin(&mut self, builtin: MatrixBuiltin, ty: TypeId, operands: &[Operand]) -> Option<Value> {
        match builtin {
            MatrixBuiltin::Load => {
                let tile = self.tile(ty, [0, 1, 2, 3].map(|position| operands[position]));
                Some(self.load_matrix(ty, tile))
            }
            MatrixBuiltin::Store => {
                let matrix = self.value(operands[2]);
                let tile = self.tile(self.code.type_of(matrix), [0, 1, 3, 4].map(|position| operands[position]));
                self.store_matrix(matrix, tile);
                None
            }
            MatrixBuiltin::Fill => {
                let scalar = self.value(operands[0]);
                let scalar = to_component(self.code, ty, scalar);
                Some(self.code.push(Kind::Matrix(MatrixOp::Fill), ty, &[scalar]))
            }
            MatrixBuiltin::Multiply => {
                let mut args = self.values(operands);
                args.resize_with(3, || self.code.zero(ty));
                Some(self.code.push(Kind::Matrix(MatrixOp::MultiplyAdd), ty, &args))
            }
            MatrixBuiltin::WithScalar(op) => {
                let (matrix, scalar) = (self.value(operands[0]), self.value(operands[1]));
                let mut right = to_component(self.code, ty, scalar);
                if op != MatrixOp::Scale {
                    right = self.code.push(Kind::Matrix(MatrixOp::Fill), ty, &[right]);
                }
                Some(self.code.push(Kind::Matrix(op), ty, &[matrix, right]))
            }
        }
    }

    fn tile(&mut self, ty: TypeId, [array, offset, stride, row_major]: [Operand; 4]) -> Tile {
        let [mut offset, mut stride, row_major] = [offset, stride, row_major].map(|operand| self.value(operand));
        [offset, stride] = [offset, stride].map(|number| self.code.reinterpret(number, TypeId::U32));
        let mut array = self.place_of(array);
        let mut element_size = offset_of(self.code, self.places[array].ty, 1);
        // A view is read from its buffer's words, which are no larger than its elements.
        if let Step::Bytes(words, start) = self.places[array].step {
            let word_size = offset_of(self.code, self.places[words].ty, 1);
            offset = start.plus_elements(self.code, offset, element_size).position(self.code, word_size);
            stride = self.code.by_number(Alu::IMul, stride, element_size / word_size);
            (array, element_size) = (words, word_size);
        }
        let (CooperativeMatrix { scalar, rows, columns, .. }, is_row_major) =
            (shape(self.code, ty), self.code.known(row_major) == Some(1));
        let (lines, components) = if is_row_major { (rows, columns) } else { (columns, rows) };
        let line_length = (u32::from(components) * scalar.bytes()).div_ceil(element_size);
        Tile { array, offset, stride, layout: self.code.u32((!is_row_major).into()), lines: lines.into(), line_length }
    }

    /// Whether `offset + stride * (lines - 1) + line_length <= length`, worked out so that nothing overflows.
    fn fits(&mut self, tile: Tile) -> Value {
        let (length, code) = (self.length(tile.array), &mut *self.code);
        let mut checks = [code.alu(Alu::ULessThan, TypeId::BOOL, &[tile.offset, length]); 3];
        let rest = code.alu(Alu::ISub, TypeId::U32, &[length, tile.offset]);
        checks[1] = code.compare(Alu::UGreaterThanEqual, rest, tile.line_length);
        if tile.lines > 1 {
            let spare = code.by_number(Alu::ISub, rest, tile.line_length);
            let longest = code.by_number(Alu::UDiv, spare, tile.lines - 1);
            checks[2] = code.alu(Alu::ULessThanEqual, TypeId::BOOL, &[tile.stride, longest]);
        }
        code.all(&checks)
    }

    fn first_element(&mut self, tile: Tile) -> Value {
        // SPIR-V refuses a constant index that is out of range, even where it is never used.
        let offset = match (self.code.known(tile.offset), self.code.store().part_count(self.places[tile.array].ty)) {
            (Some(_), Some(count)) => self.clamp(tile.offset, count),
            _ => self.unchecked(tile.offset),
        };
        let element = self.element(tile.array, offset);
        self.pointer(element)
    }

    fn load_matrix(&mut self, ty: TypeId, tile: Tile) -> Value {
        let args = [self.first_element(tile), tile.layout, tile.stride];
        let load = |code: &mut Code<'_>| code.push(Kind::Matrix(MatrixOp::Load), ty, &args);
        if !self.options.bounds_checks {
            return load(self.code);
        }
        let fits = self.fits(tile);
        self.code.value_or_zero(fits, load)
    }

    fn store_matrix(&mut self, matrix: Value, mut tile: Tile) {
        let store = |this: &mut Self, tile| {
            let args = [this.first_element(tile), matrix, tile.layout, tile.stride];
            this.code.effect(Kind::Matrix(MatrixOp::Store), &args);
        };
        if !self.options.bounds_checks {
            return store(self, tile);
        }
        // Lines that overlap would race.
        tile.stride = self.code.by_number(Alu::UMax, tile.stride, tile.line_length);
        let fits = self.fits(tile);
        self.when(fits, |this| store(this, tile));
    }
}

fn shape(code: &Code<'_>, ty: TypeId) -> CooperativeMatrix {
    let Type::CooperativeMatrix(shape) = code.store().ty(ty) else { unreachable!("the checker wants a matrix here") };
    shape
}

/// A scalar of the shader as a component of a `matrix`, clamped if that has only 8 bits.
fn to_component(code: &mut Code<'_>, matrix: TypeId, scalar: Value) -> Value {
    let (component, ty) = (shape(code, matrix).scalar, code.type_of(scalar));
    if ty == TypeId::scalar(component) {
        return scalar;
    }
    let range: [i64; 2] =
        if component.is_signed_int() { [i8::MIN.into(), i8::MAX.into()] } else { [0, u8::MAX.into()] };
    let [low, high] = range.map(|bound| code.number(ty, bound as u64));
    let clamped = code.arithmetic(Op::Clamp, ty, &mut [scalar, low, high]);
    code.convert(clamped, TypeId::scalar(component))
}
