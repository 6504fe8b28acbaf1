//! The bit builtins on 16-bit and 64-bit integers. Vulkan has their instructions only for 32 bits.
//!
//! A 16-bit number is widened and a 64-bit one is cut in two. Counts are worked out as u32s, lane by lane.

use shc_ir::Value;
use shc_ir::alu::Alu;
use shc_types::{Op, Scalar, ScalarKind, TypeId};

use super::Code;

/// The unsigned integer that is as wide as `scalar`.
pub(super) fn unsigned(scalar: Scalar) -> Scalar {
    Scalar::of(ScalarKind::Unsigned, scalar.bits()).expect("each width has an unsigned integer")
}

/// The bits of a scalar or vector, as u32s.
#[derive(Clone, Copy)]
enum Words {
    /// Extended with zeros.
    Half(Value),
    Two {
        low: Value,
        high: Value,
    },
}

impl Code<'_> {
    /// An operation on integers that are not 32 bits wide, unless the usual instruction serves once `args` are ready.
    #[cold]
    pub(super) fn at_other_width(&mut self, op: Op, scalar: Scalar, ty: TypeId, args: &mut [Value]) -> Option<Value> {
        let (x, bits) = (args[0], scalar.bits());
        let count = match op {
            Op::Shl | Op::Shr => {
                args[1] = self.convert(args[1], ty.with_component(unsigned(scalar)));
                return None;
            }
            Op::ReverseBits => return Some(self.reverse(x, scalar)),
            Op::ExtractBits => return Some(self.extract_bits(x, bits, args[1], args[2])),
            Op::InsertBits => return Some(self.insert_bits(x, args[1], scalar, args[2], args[3])),
            Op::CountOneBits => match self.words(x, scalar) {
                Words::Half(word) => self.unary(Op::CountOneBits, word),
                Words::Two { low, high } => {
                    let [low, high] = [low, high].map(|word| self.unary(Op::CountOneBits, word));
                    self.binary(Op::Add, low, high)
                }
            },
            Op::CountLeadingZeros => self.leading_zeros(x, scalar),
            Op::CountTrailingZeros => self.trailing_zeros(x, scalar),
            Op::FirstLeadingBit => {
                // A negative number's first leading bit is its highest zero.
                let sign = scalar.is_signed_int().then(|| self.shift_by(Op::Shr, x, bits - 1));
                let magnitude = sign.map_or(x, |sign| self.binary(Op::Xor, x, sign));
                let zeros = self.leading_zeros(magnitude, scalar);
                let last = self.like(zeros, bits - 1);
                self.binary(Op::Sub, last, zeros)
            }
            Op::FirstTrailingBit => {
                let zeros = self.trailing_zeros(x, scalar);
                let (is_zero, none) = (self.equals(zeros, bits), self.like(zeros, u32::MAX));
                self.select(is_zero, none, zeros)
            }
            _ => return None,
        };
        // Through a signed type, so that -1 stays all ones.
        let count = self.convert(count, ty.with_component(Scalar::I32));
        Some(self.convert(count, ty))
    }

    fn unary(&mut self, op: Op, x: Value) -> Value {
        self.arithmetic(op, self.type_of(x), &mut [x])
    }

    fn binary(&mut self, op: Op, left: Value, right: Value) -> Value {
        self.arithmetic(op, self.type_of(left), &mut [left, right])
    }

    /// A constant of the type that `other` has.
    fn like(&mut self, other: Value, number: u32) -> Value {
        self.number(self.type_of(other), number.into())
    }

    fn equals(&mut self, x: Value, number: u32) -> Value {
        let number = self.like(x, number);
        self.alu(Alu::IEqual, self.type_of(x).with_component(Scalar::Bool), &[x, number])
    }

    /// Shifts every lane by one u32.
    fn shift(&mut self, op: Op, x: Value, count: Value) -> Value {
        let counts = self.splat(count, self.type_of(x));
        self.binary(op, x, counts)
    }

    fn shift_by(&mut self, op: Op, x: Value, count: u32) -> Value {
        let count = self.u32(count);
        self.shift(op, x, count)
    }

    fn words(&mut self, x: Value, scalar: Scalar) -> Words {
        let ty = self.type_of(x);
        let x = self.convert(x, ty.with_component(unsigned(scalar)));
        let low = self.convert(x, ty.with_component(Scalar::U32));
        if scalar.bits() < 32 {
            return Words::Half(low);
        }
        let high = self.shift_by(Op::Shr, x, 32);
        Words::Two { low, high: self.convert(high, ty.with_component(Scalar::U32)) }
    }

    /// The zeros that `op` counts in `first`, and if that is all of it then in `second` too.
    fn zeros_across(&mut self, op: Op, first: Value, second: Value) -> Value {
        let [near, far] = [first, second].map(|word| self.unary(op, word));
        let (is_empty, both) = (self.equals(first, 0), self.binary(Op::Add, near, far));
        self.select(is_empty, both, near)
    }

    fn leading_zeros(&mut self, x: Value, scalar: Scalar) -> Value {
        match self.words(x, scalar) {
            Words::Half(word) => {
                let (zeros, added) = (self.unary(Op::CountLeadingZeros, word), self.like(word, 16));
                self.binary(Op::Sub, zeros, added)
            }
            Words::Two { low, high } => self.zeros_across(Op::CountLeadingZeros, high, low),
        }
    }

    fn trailing_zeros(&mut self, x: Value, scalar: Scalar) -> Value {
        match self.words(x, scalar) {
            Words::Half(word) => {
                let (zeros, all) = (self.unary(Op::CountTrailingZeros, word), self.like(word, 16));
                self.binary(Op::Min, zeros, all)
            }
            Words::Two { low, high } => self.zeros_across(Op::CountTrailingZeros, low, high),
        }
    }

    fn reverse(&mut self, x: Value, scalar: Scalar) -> Value {
        let ty = self.type_of(x);
        let reversed = match self.words(x, scalar) {
            Words::Half(word) => {
                let reversed = self.unary(Op::ReverseBits, word);
                self.shift_by(Op::Shr, reversed, 16)
            }
            Words::Two { low, high } => {
                let [high, low] = [low, high].map(|word| {
                    let reversed = self.unary(Op::ReverseBits, word);
                    self.convert(reversed, ty.with_component(Scalar::U64))
                });
                let high = self.shift_by(Op::Shl, high, 32);
                self.binary(Op::Or, high, low)
            }
        };
        self.convert(reversed, ty)
    }

    /// A field cut off at the top of a word of `bits`: its offset, the bits outside it, and whether it is empty.
    fn field(&mut self, bits: u32, offset: Value, count: Value) -> [Value; 3] {
        let (offset, width) = (self.by_number(Alu::UMin, offset, bits), self.u32(bits));
        let room = self.binary(Op::Sub, width, offset);
        let count = self.binary(Op::Min, count, room);
        [offset, self.binary(Op::Sub, width, count), self.equals(count, 0)]
    }

    /// Moves the field to the top of the word and back down, which extends its sign if `x` has one.
    fn extract_bits(&mut self, x: Value, bits: u32, offset: Value, count: Value) -> Value {
        let [offset, outside, is_empty] = self.field(bits, offset, count);
        let above = self.binary(Op::Sub, outside, offset);
        let raised = self.shift(Op::Shl, x, above);
        let (field, zero) = (self.shift(Op::Shr, raised, outside), self.like(x, 0));
        self.select(is_empty, zero, field)
    }

    fn insert_bits(&mut self, x: Value, new: Value, scalar: Scalar, offset: Value, count: Value) -> Value {
        let [offset, outside, is_empty] = self.field(scalar.bits(), offset, count);
        let ty = self.type_of(x);
        let ones = self.number(ty.with_component(unsigned(scalar)), u64::MAX);
        let mask = self.shift(Op::Shr, ones, outside);
        let mask = self.convert(mask, ty);
        let (mask, placed) = (self.shift(Op::Shl, mask, offset), self.shift(Op::Shl, new, offset));
        let differences = self.binary(Op::Xor, x, placed);
        let flips = self.binary(Op::And, differences, mask);
        let inserted = self.binary(Op::Xor, x, flips);
        self.select(is_empty, x, inserted)
    }
}
