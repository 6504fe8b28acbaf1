//! Intervals of 32-bit integers, and how operations and comparisons change them.
//!
//! A range is an arc of the circle of 2^32 bit patterns. It has no signedness: an operation asks for its *bounds*
//! under a signed or an unsigned *reading*, and gets the widest bounds if the arc crosses that reading's seam.
//!
//! ```text
//! x & 7                 0 to 7
//! (x & 7) - 2           0xfffffffe to 5: as signed -2 to 5, as unsigned anything
//! given that it is < 4 unsigned, 0 to 3
//! ```

use shc_consteval::{Store, Value, ValueId};
use shc_ir::alu::{Alu, Reading};
use shc_types::{Scalar, TypeId};

/// The bit patterns from `first` up to `last`, wrapping past the top if need be, so that one form serves signed and
/// unsigned readings. For a vector it holds every lane, and a boolean is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    first: u32,
    last: u32,
}

/// The least and the greatest number of a range under one reading.
pub type Bounds = (i64, i64);

/// Whether ranges describe values of this type: 32-bit integers, and vectors of them.
#[inline]
pub fn is_word(ty: TypeId) -> bool {
    matches!(ty.component(), Some(Scalar::I32 | Scalar::U32))
}

impl Range {
    pub const ANY: Self = Self { first: 0, last: u32::MAX };

    #[inline]
    pub const fn exactly(bits: u32) -> Self {
        Self { first: bits, last: bits }
    }

    /// Any value, unless the constant is made of 32-bit integers or is a boolean.
    #[inline]
    pub fn of_constant(store: &Store, id: ValueId) -> Self {
        let of_scalar = |id| match (store.value(id), store.type_of(id).component()) {
            (Value::Scalar(bits), Some(Scalar::I32 | Scalar::U32 | Scalar::Bool)) => Self::exactly(bits as u32),
            _ => Self::ANY,
        };
        match store.value(id) {
            Value::Scalar(_) => of_scalar(id),
            _ if !store.type_of(id).is_vector() => Self::ANY,
            Value::Splat(part) => of_scalar(part),
            Value::Composite(parts) => {
                parts.iter().map(|&part| of_scalar(part)).reduce(Self::union).unwrap_or(Self::ANY)
            }
        }
    }

    /// The low 32 bits of the numbers from `least` to `greatest`.
    #[inline]
    pub fn between(least: i64, greatest: i64) -> Self {
        match greatest.checked_sub(least) {
            Some(0..0xffff_ffff) => Self { first: least as u32, last: greatest as u32 },
            _ => Self::ANY,
        }
    }

    #[inline]
    pub fn single(self) -> Option<u32> {
        (self.first == self.last).then_some(self.first)
    }

    #[inline]
    fn span(self) -> i64 {
        self.last.wrapping_sub(self.first).into()
    }

    #[inline]
    pub fn bounds(self, reading: Reading) -> Bounds {
        match reading {
            Reading::Unsigned if self.first <= self.last => (self.first.into(), self.last.into()),
            Reading::Unsigned => (0, u32::MAX.into()),
            Reading::Signed if self.first as i32 <= self.last as i32 => {
                ((self.first as i32).into(), (self.last as i32).into())
            }
            Reading::Signed => (i32::MIN.into(), i32::MAX.into()),
        }
    }

    /// How many bit patterns it leaves out. They are consecutive.
    pub fn gap(self) -> i64 {
        i64::from(u32::MAX) - self.span()
    }

    pub fn contains(self, bits: u32) -> bool {
        i64::from(bits.wrapping_sub(self.first)) <= self.span()
    }

    /// Whichever holds fewer values.
    pub fn narrower(self, other: Self) -> Self {
        if self.span() <= other.span() { self } else { other }
    }

    /// A range that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        if self == Self::ANY || other == Self::ANY {
            return Self::ANY;
        }
        let under = |reading| {
            let (a, b) = (self.bounds(reading), other.bounds(reading));
            Self::between(a.0.min(b.0), a.1.max(b.1))
        };
        under(Reading::Unsigned).narrower(under(Reading::Signed))
    }

    /// What is left once the value is known to lie within `limits`.
    pub fn within(self, reading: Reading, limits: Bounds) -> Self {
        let (least, greatest) = self.bounds(reading);
        Self::between(least.max(limits.0), greatest.min(limits.1)).narrower(self)
    }

    /// What is left once `relation` is known to hold between this value and `other`.
    pub fn given(self, relation: Relation, reading: Reading, other: Self) -> Self {
        let (least, greatest) = other.bounds(reading);
        match relation {
            Relation::Less => self.within(reading, (i64::MIN, greatest - 1)),
            Relation::AtMost => self.within(reading, (i64::MIN, greatest)),
            Relation::Greater => self.within(reading, (least + 1, i64::MAX)),
            Relation::AtLeast => self.within(reading, (least, i64::MAX)),
            Relation::Equal => self.narrower(other),
            Relation::Unequal => match other.single() {
                Some(gap) if self == Self::ANY => Self { first: gap.wrapping_add(1), last: gap.wrapping_sub(1) },
                Some(_) if self.span() == 0 => self,
                Some(gap) if gap == self.first => Self { first: gap.wrapping_add(1), ..self },
                Some(gap) if gap == self.last => Self { last: gap.wrapping_sub(1), ..self },
                _ => self,
            },
        }
    }

    /// Whether `relation` holds between every value of this range and every value of `other`.
    #[inline]
    pub fn always(self, relation: Relation, reading: Reading, other: Self) -> bool {
        let (a, b) = (self.bounds(reading), other.bounds(reading));
        match relation {
            Relation::Less => a.1 < b.0,
            Relation::AtMost => a.1 <= b.0,
            Relation::Greater => a.0 > b.1,
            Relation::AtLeast => a.0 >= b.1,
            Relation::Equal => self.span() == 0 && self == other,
            Relation::Unequal => !self.contains(other.first) && !other.contains(self.first),
        }
    }

    /// The results of an operation on integers, given those of its first three operands.
    pub fn of(op: Alu, [x, y, z]: [Self; 3]) -> Self {
        let reading = op.signature().reading;
        let (a, b) = (x.bounds(reading), y.bounds(reading));
        let all_ones = |greatest: i64| (greatest as u64 + 1).next_power_of_two() as i64 - 1;
        let (least, greatest) = match op {
            Alu::IAdd => {
                (i64::from(x.first) + i64::from(y.first), i64::from(x.first) + i64::from(y.first) + x.span() + y.span())
            }
            Alu::ISub => {
                (i64::from(x.first) - i64::from(y.last), i64::from(x.first) - i64::from(y.last) + x.span() + y.span())
            }
            Alu::SNegate => (-a.1, -a.0),
            Alu::IMul => return x.times(y),
            Alu::ShiftLeftLogical if b.1 < 32 => return x.times(Self::between(1 << b.0, 1 << b.1)),
            Alu::ShiftRightLogical | Alu::ShiftRightArithmetic if b.0 >= 0 && b.1 < 32 => {
                ((a.0 >> b.0).min(a.0 >> b.1), (a.1 >> b.0).max(a.1 >> b.1))
            }
            Alu::UDiv | Alu::SDiv if b.0 > 0 => ((a.0 / b.0).min(a.0 / b.1), (a.1 / b.0).max(a.1 / b.1)),
            Alu::UMod | Alu::SRem if a.0 >= 0 && b.0 >= 0 && b.1 > 0 => (0, a.1.min(b.1 - 1)),
            Alu::BitwiseAnd => (0, a.1.min(b.1)),
            Alu::BitwiseOr => (a.0.max(b.0), all_ones(a.1.max(b.1))),
            Alu::BitwiseXor => (0, all_ones(a.1.max(b.1))),
            Alu::UMin | Alu::SMin => (a.0.min(b.0), a.1.min(b.1)),
            Alu::UMax | Alu::SMax => (a.0.max(b.0), a.1.max(b.1)),
            Alu::UClamp | Alu::SClamp => (b.0, z.bounds(reading).1),
            Alu::SAbs => (0, a.1.max(-a.0)),
            Alu::BitCount => (0, 32),
            Alu::FindILsb | Alu::FindUMsb | Alu::FindSMsb => (-1, 31),
            Alu::BitFieldUExtract => (0, (1 << z.bounds(reading).1.min(32)) - 1),
            Alu::Select => return y.union(z),
            _ => return Self::ANY,
        };
        Self::between(least, greatest)
    }

    fn times(self, other: Self) -> Self {
        let (a, b) = (self.bounds(Reading::Signed), other.bounds(Reading::Signed));
        let corners = [a.0 * b.0, a.0 * b.1, a.1 * b.0, a.1 * b.1];
        Self::between(corners.into_iter().fold(i64::MAX, i64::min), corners.into_iter().fold(i64::MIN, i64::max))
    }
}

/// What an integer comparison asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
}

impl Relation {
    #[inline]
    pub fn of(op: Alu) -> Option<Self> {
        Some(match op {
            Alu::ULessThan | Alu::SLessThan => Self::Less,
            Alu::ULessThanEqual | Alu::SLessThanEqual => Self::AtMost,
            Alu::UGreaterThan | Alu::SGreaterThan => Self::Greater,
            Alu::UGreaterThanEqual | Alu::SGreaterThanEqual => Self::AtLeast,
            Alu::IEqual => Self::Equal,
            Alu::INotEqual => Self::Unequal,
            _ => return None,
        })
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
        }
    }

    /// With the operands exchanged.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            Self::Equal | Self::Unequal => self,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use shc_ir::alu::{Flags, Slot};

    const EDGES: [u32; 12] =
        [0, 1, 2, 7, 31, 32, 1 << 16, i32::MAX as u32, 1 << 31, (1 << 31) + 1, u32::MAX - 1, u32::MAX];

    /// Each range between two edges, with its first, last and middle values.
    fn samples() -> Vec<(Range, u32)> {
        let ranges = EDGES.into_iter().flat_map(|first| EDGES.map(|last| Range { first, last }));
        ranges
            .flat_map(|it| [it.first, it.last, it.first.wrapping_add(it.span() as u32 / 2)].map(|at| (it, at)))
            .collect()
    }

    /// Where SPIR-V gives a result that folding does not merely choose.
    fn is_defined(op: Alu, [_, b, c]: [u32; 3]) -> bool {
        match op {
            Alu::UDiv | Alu::UMod => b != 0,
            Alu::UClamp => b <= c,
            Alu::SClamp => b as i32 <= c as i32,
            _ => true,
        }
    }

    fn evaluate(store: &mut Store, op: Alu, ty: TypeId, numbers: &[u32]) -> u32 {
        let operands: Vec<_> = numbers.iter().map(|&number| store.u32(number)).collect();
        let result = op.fold(store, ty, &operands).unwrap();
        store.integer(result).unwrap() as u32
    }

    #[test]
    fn every_result_is_in_its_range() {
        let (samples, mut store) = (samples(), Store::default());
        for &op in Alu::ALL.iter().filter(|op| !op.is(Flags::LOWERED)) {
            let row = op.signature();
            if row.result != Slot::Int || row.operands[0] != Slot::Int || row.operands.len() > 3 {
                continue;
            }
            for index in (0..samples.len().pow(2)).step_by(11) {
                let operands = [index, index / samples.len(), index / 7].map(|at| samples[at % samples.len()]);
                let (range, numbers) = (Range::of(op, operands.map(|it| it.0)), operands.map(|it| it.1));
                if range != Range::ANY && is_defined(op, numbers) {
                    let result = evaluate(&mut store, op, TypeId::U32, &numbers[..row.operands.len()]);
                    assert!(range.contains(result), "{op:?} of {operands:?} is {result}, outside {range:?}");
                }
            }
        }
    }

    #[test]
    fn comparisons_and_unions_lose_no_value() {
        let (samples, mut store) = (samples(), Store::default());
        for (op, relation) in Alu::ALL.iter().filter_map(|&op| Some((op, Relation::of(op)?))) {
            let reading = op.signature().reading;
            for (&(left, a), &(right, b)) in samples.iter().flat_map(|a| samples.iter().map(move |b| (a, b))).step_by(5)
            {
                let holds = evaluate(&mut store, op, TypeId::BOOL, &[a, b]) != 0;
                let found = if holds { relation } else { relation.negated() };
                let case = || format!("{op:?} of {a} in {left:?} and {b} in {right:?}");
                assert!(!left.always(found.negated(), reading, right), "{}", case());
                assert!(left.given(found, reading, right).contains(a), "{}", case());
                assert!(right.given(found.mirrored(), reading, left).contains(b), "{}", case());
                assert!(left.union(right).contains(a) && left.union(right).contains(b), "{}", case());
            }
        }
    }
}
