//! Bounds on `f32` values that cannot be NaN. They remove the clamp before a conversion to an integer.
//!
//! ```text
//! %0 = fclamp %x, 0.0f, 1.0f               0 to 1, even if %x is NaN
//! %1 = fmul %0, 255.0f                     0 to a little over 255
//! %2 = fclamp %1, 0.0f, 4294967040.0f      so this is just %1
//! ```
//!
//! Few floats are asked about, so their bounds are worked out on demand, a few instructions deep.

use shc_consteval::{Store, ValueId};
use shc_ir::alu::Alu;
use shc_ir::{Kind, Port, Value};
use shc_types::{BuiltinValue, Scalar};

use super::output::Output;
use super::ranges::Ranges;
use crate::analysis::range::is_word;

/// Far more than any framebuffer's extent.
const LARGEST_COORDINATE: f64 = 16_777_216.0;
/// Far more than the relative error that Vulkan allows in the operations here.
const ROUNDING: f64 = 1.0 / 1024.0;

/// They hold for every lane. Both are finite.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub least: f64,
    pub greatest: f64,
}

impl Bounds {
    fn around(numbers: impl IntoIterator<Item = f64>) -> Option<Self> {
        numbers.into_iter().map(|number| Self { least: number, greatest: number }).reduce(Self::union)
    }

    fn union(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), greatest: self.greatest.max(other.greatest) }
    }

    /// Widened to hold a device's result, which may be rounded either way, or flushed to zero if it is subnormal.
    fn rounded(self) -> Self {
        let tiny = 2.0 * f64::from(f32::MIN_POSITIVE);
        // Neither error changes a sign.
        let outwards = |bound: f64| {
            if bound > 0.0 { bound * (1.0 + ROUNDING) + tiny } else { (bound * (1.0 - ROUNDING) + tiny).min(0.0) }
        };
        Self { least: -outwards(-self.least), greatest: outwards(self.greatest) }
    }

    fn is_finite(&self) -> bool {
        self.least >= f32::MIN.into() && self.greatest <= f32::MAX.into()
    }

    /// The results of an operation that has its extremes where its operands do.
    fn combine(self, other: Self, operation: fn(f64, f64) -> f64) -> Option<Self> {
        let corners = [self.least, self.greatest].map(|a| [other.least, other.greatest].map(|b| operation(a, b)));
        let exact = Self::around(corners.into_iter().flatten())?;
        Some(exact.rounded()).filter(Self::is_finite)
    }
}

/// Nothing if the value may be NaN, or is not made of `f32`.
pub fn of(out: &Output<'_>, ranges: &Ranges, value: Value, depth: u32) -> Option<Bounds> {
    if out.type_of(value).component() != Some(Scalar::F32) {
        return None;
    }
    if let Some(constant) = value.as_constant() {
        return of_constant(&out.module.store, constant);
    }
    let (depth, (kind, args)) = (depth.checked_sub(1)?, out.definition(value)?);
    let operand = |place: usize| of(out, ranges, args[place], depth);
    let union = || (1..args.len()).try_fold(operand(0)?, |all, place| Some(all.union(operand(place)?)));
    let coordinates = Bounds { least: 0.0, greatest: LARGEST_COORDINATE };
    let op = match kind {
        Kind::Alu(op) => op,
        Kind::Extract(0 | 1) if is_position(out, args[0]) => return Some(coordinates),
        Kind::Shuffle(lanes) if lanes.iter().all(|&lane| lane < 2) && is_position(out, args[0]) => {
            return Some(coordinates);
        }
        Kind::Extract(_) | Kind::Shuffle(_) | Kind::Construct => return union(),
        _ => return None,
    };
    match op {
        Alu::FAdd => operand(0)?.combine(operand(1)?, |a, b| a + b),
        Alu::FSub => operand(0)?.combine(operand(1)?, |a, b| a - b),
        Alu::FMul | Alu::VectorTimesScalar => operand(0)?.combine(operand(1)?, |a, b| a * b),
        Alu::FDiv => operand(0)?
            .combine(operand(1).filter(|it| it.least >= 1.0 && it.greatest <= LARGEST_COORDINATE)?, |a, b| a / b),
        Alu::Floor | Alu::Ceil | Alu::Trunc | Alu::RoundEven => {
            operand(0).map(|it| Bounds { least: it.least.floor(), greatest: it.greatest.ceil() })
        }
        Alu::NClamp => Some(operand(1)?.union(operand(2)?).rounded()).filter(Bounds::is_finite),
        Alu::ConvertUToF | Alu::ConvertSToF if is_word(out.type_of(args[0])) => {
            let (least, greatest) = ranges.of(out, args[0]).bounds(op.signature().reading);
            Some(Bounds { least: least as f64, greatest: greatest as f64 }.rounded())
        }
        _ => None,
    }
}

fn of_constant(store: &Store, constant: ValueId) -> Option<Bounds> {
    match store.value(constant) {
        shc_consteval::Value::Scalar(bits) => {
            Bounds::around([f32::from_bits(bits as u32).into()]).filter(Bounds::is_finite)
        }
        shc_consteval::Value::Splat(part) => of_constant(store, part),
        shc_consteval::Value::Composite(parts) => parts
            .iter()
            .try_fold(of_constant(store, parts[0])?, |all, &part| Some(all.union(of_constant(store, part)?))),
    }
}

/// Whether it is a fragment's position, whose x and y lie in the framebuffer.
fn is_position(out: &Output<'_>, value: Value) -> bool {
    let Some((Kind::Input(io), _)) = out.definition(value) else { return false };
    matches!(out.module.io[io].port, Port::Builtin { value: BuiltinValue::Position, .. })
}
