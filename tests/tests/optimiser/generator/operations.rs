//! WGSL's operators and builtins, as text and as arithmetic.

use std::array;

use super::Lanes;
use super::types::{Scalar, Type};

/// Takes one lane of each operand, and the type of the first. The exact result is then fitted to its type.
pub type Operation = fn([i128; 4], Scalar) -> i128;

fn saturated(exact: i128, scalar: Scalar) -> i128 {
    exact.clamp(scalar.limits().0, scalar.limits().1)
}

/// The offset and the mask of a bit field, cut off at the top of the word.
fn field(offset: i128, count: i128) -> (i128, i128) {
    (offset.min(32), (1 << count.min(32 - offset.min(32))) - 1)
}

/// The operators that have a compound assignment. `MIN / -1` is exact here, and wraps to `MIN` as it must.
pub const OPERATORS: &[(&str, Operation)] = &[
    ("+", |[a, b, ..], _| a + b),
    ("-", |[a, b, ..], _| a - b),
    ("*", |[a, b, ..], _| a.wrapping_mul(b)),
    ("/", |[a, b, ..], _| if b == 0 { a } else { a / b }),
    ("%", |[a, b, ..], _| if b == 0 { 0 } else { a % b }),
    ("&", |[a, b, ..], _| a & b),
    ("|", |[a, b, ..], _| a | b),
    ("^", |[a, b, ..], _| a ^ b),
];

pub const COMPARISONS: &[(&str, Operation)] = &[
    ("<", |[a, b, ..], _| (a < b).into()),
    ("<=", |[a, b, ..], _| (a <= b).into()),
    (">", |[a, b, ..], _| (a > b).into()),
    (">=", |[a, b, ..], _| (a >= b).into()),
    ("==", |[a, b, ..], _| (a == b).into()),
    ("!=", |[a, b, ..], _| (a != b).into()),
];

/// For integers of any width. In the text, `1` is an operand of the result's type, `2` has as many lanes of `u32`, and
/// `3` is one `u32`.
pub const INTEGER_FORMS: &[(&str, Operation)] = &[
    ("(1 << 2)", |[a, b, ..], scalar| a << (b % i128::from(scalar.bits()))),
    ("(1 >> 2)", |[a, b, ..], scalar| a >> (b % i128::from(scalar.bits()))),
    ("(~1)", |[a, ..], _| !a),
    ("abs(1)", |[a, ..], _| a.abs()),
    ("min(1, 1)", |[a, b, ..], _| a.min(b)),
    ("max(1, 1)", |[a, b, ..], _| a.max(b)),
    ("clamp(1, 1, 1)", |[a, low, high, _], _| a.max(low).min(high)),
];

/// The bits of a number, at the top of an `u128`.
fn top_aligned(number: i128, scalar: Scalar) -> u128 {
    (number as u128) << (128 - scalar.bits())
}

pub const BIT_FORMS: &[(&str, Operation)] = &[
    ("countOneBits(1)", |[a, ..], scalar| top_aligned(a, scalar).count_ones().into()),
    ("countLeadingZeros(1)", |[a, ..], scalar| top_aligned(a, scalar).leading_zeros().min(scalar.bits()).into()),
    ("countTrailingZeros(1)", |[a, ..], scalar| a.trailing_zeros().min(scalar.bits()).into()),
    ("reverseBits(1)", |[a, ..], scalar| top_aligned(a, scalar).reverse_bits() as i128),
    ("firstLeadingBit(1)", |[a, ..], _| 127 - i128::from(a.max(!a).leading_zeros())),
    ("firstTrailingBit(1)", |[a, ..], _| if a == 0 { -1 } else { a.trailing_zeros().into() }),
];

/// For `i32` and `u32` alone.
pub const WORD_FORMS: &[(&str, Operation)] = &[
    ("addSat(1, 1)", |[a, b, ..], scalar| saturated(a + b, scalar)),
    ("subSat(1, 1)", |[a, b, ..], scalar| saturated(a - b, scalar)),
    ("halvingAdd(1, 1)", |[a, b, ..], _| (a + b) >> 1),
    ("roundedHalvingAdd(1, 1)", |[a, b, ..], _| (a + b + 1) >> 1),
    ("extractBits(1, 3, 3)", |[a, offset, count, _], scalar| {
        let (offset, mask) = field(offset, count);
        let bits = a >> offset & mask;
        if scalar.is_signed() && bits > mask / 2 { bits | !mask } else { bits }
    }),
    ("insertBits(1, 1, 3, 3)", |[a, b, offset, count], _| {
        let (offset, mask) = field(offset, count);
        a & !(mask << offset) | (b & mask) << offset
    }),
];

pub const SIGNED_FORMS: &[(&str, Operation)] = &[("(-1)", |[a, ..], _| -a), ("sign(1)", |[a, ..], _| a.signum())];

/// Each is exact on whole numbers. `#` is a half.
pub const FLOAT_FORMS: &[(&str, Operation)] = &[
    ("(1 + 1)", |[a, b, ..], _| a + b),
    ("(1 - 1)", |[a, b, ..], _| a - b),
    ("(1 * 1)", |[a, b, ..], _| a * b),
    ("(-1)", |[a, ..], _| -a),
    ("fma(1, 1, 1)", |[a, b, c, _], _| a * b + c),
    ("abs(1)", |[a, ..], _| a.abs()),
    ("sign(1)", |[a, ..], _| a.signum()),
    ("min(1, 1)", |[a, b, ..], _| a.min(b)),
    ("max(1, 1)", |[a, b, ..], _| a.max(b)),
    ("saturate(1)", |[a, ..], _| a.clamp(0, 1)),
    ("step(1, 1)", |[edge, a, ..], _| (edge <= a).into()),
    ("mix(1, 1, 1)", |[a, b, t, _], _| a * (1 - t) + b * t),
    ("floor(1 * #)", |[a, ..], _| a >> 1),
    ("ceil(1 * #)", |[a, ..], _| (a + 1) >> 1),
    ("trunc(1 * #)", |[a, ..], _| a / 2),
    ("round(1 * #)", |[a, ..], _| (a + (a >> 1 & 1)) >> 1),
];

/// Applies an operation to each lane. A scalar operand serves every lane.
pub fn lanewise(operation: Operation, result: Scalar, operands: &[(Type, Lanes)]) -> Lanes {
    let number = |place: usize, lane: usize| operands.get(place).map_or(0, |(ty, lanes)| lanes[lane.min(ty.1 - 1)]);
    array::from_fn(|lane| result.fit(operation(array::from_fn(|place| number(place, lane)), operands[0].0.0)))
}
