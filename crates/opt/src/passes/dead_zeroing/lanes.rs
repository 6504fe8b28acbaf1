//! A 32-bit integer or a boolean for each invocation of a workgroup, and the arithmetic that indices are made of.

use shc_ir::alu::Alu;

/// A boolean is 0 or 1.
#[derive(Clone, Copy, Debug)]
pub enum Lanes {
    Same(u32),
    /// Where they start in the [`Pool`].
    Each(u32),
}

/// Holds numbers until the end of the replay, so that `Lanes` can be copied freely.
pub struct Pool {
    invocations: usize,
    numbers: Vec<u32>,
    /// How many numbers have been worked out.
    pub work: usize,
}

impl Pool {
    pub fn new(invocations: u32) -> Self {
        Self { invocations: invocations as usize, numbers: Vec::new(), work: 0 }
    }

    pub fn each(&mut self, of_invocation: impl Fn(u32) -> u32) -> Lanes {
        let start = self.numbers.len() as u32;
        self.work += self.invocations;
        self.numbers.extend((0..self.invocations as u32).map(of_invocation));
        Lanes::Each(start)
    }

    /// One number if they are all the same.
    pub fn numbers<'a>(&'a self, lanes: &'a Lanes) -> &'a [u32] {
        match lanes {
            Lanes::Same(number) => std::slice::from_ref(number),
            Lanes::Each(start) => &self.numbers[*start as usize..][..self.invocations],
        }
    }

    pub fn any(&self, lanes: Lanes) -> bool {
        self.numbers(&lanes).iter().any(|&number| number != 0)
    }

    #[inline]
    pub fn zip(&mut self, a: Lanes, b: Lanes, combine: impl Fn(u32, u32) -> u32) -> Lanes {
        let start = self.numbers.len();
        let (copied, other) = match (a, b) {
            (Lanes::Same(a), Lanes::Same(b)) => return Lanes::Same(combine(a, b)),
            (Lanes::Each(copied), other) | (other, Lanes::Each(copied)) => (copied as usize, other),
        };
        self.numbers.extend_from_within(copied..copied + self.invocations);
        let (old, new) = self.numbers.split_at_mut(start);
        match (a, other) {
            (Lanes::Same(a), _) => new.iter_mut().for_each(|b| *b = combine(a, *b)),
            (_, Lanes::Same(b)) => new.iter_mut().for_each(|a| *a = combine(*a, b)),
            (_, Lanes::Each(b)) => new.iter_mut().zip(&old[b as usize..]).for_each(|(a, &b)| *a = combine(*a, b)),
        }
        self.keep(start, copied)
    }

    /// Takes back the newest lanes, at `start`, if they are all the same or repeat those at `operand`. Masks mostly do.
    fn keep(&mut self, start: usize, operand: usize) -> Lanes {
        self.work += self.invocations;
        let new = &self.numbers[start..];
        let shared = if new[1..] == new[..new.len() - 1] {
            Lanes::Same(new[0])
        } else if *new == self.numbers[operand..][..new.len()] {
            Lanes::Each(operand as u32)
        } else {
            return Lanes::Each(start as u32);
        };
        self.numbers.truncate(start);
        shared
    }

    /// A point that [`Self::forget_since`] can return to.
    pub fn checkpoint(&self) -> usize {
        self.numbers.len()
    }

    /// Takes back the lanes made since, except for `kept`, and gives that anew.
    pub fn forget_since(&mut self, checkpoint: usize, kept: Lanes) -> Lanes {
        match kept {
            Lanes::Each(start) if start as usize >= checkpoint => {
                self.numbers.copy_within(start as usize..start as usize + self.invocations, checkpoint);
                self.numbers.truncate(checkpoint + self.invocations);
                Lanes::Each(checkpoint as u32)
            }
            Lanes::Each(_) | Lanes::Same(_) => {
                self.numbers.truncate(checkpoint);
                kept
            }
        }
    }

    /// `chosen` where `condition` holds, and `otherwise` elsewhere.
    pub fn select(&mut self, condition: Lanes, chosen: Lanes, otherwise: Lanes) -> Lanes {
        let difference = self.zip(chosen, otherwise, |a, b| a ^ b);
        let difference = self.zip(difference, condition, |difference, holds| difference * holds);
        self.zip(difference, otherwise, |difference, b| difference ^ b)
    }

    /// The result of an operation, unless it is one that indices seldom use. Where SPIR-V leaves it undefined, that
    /// invocation cannot be running, so any number will do.
    pub fn apply(&mut self, op: Alu, operands: &[Lanes]) -> Option<Lanes> {
        macro_rules! table {
            ($a:ident $b:ident $x:ident $y:ident: $($op:pat => $result:expr,)*) => {
                match op {
                    $($op => self.zip(operands[0], operands[operands.len() - 1], |$a, $b| {
                        #[allow(unused_variables)]
                        let ($x, $y) = ($a as i32, $b as i32);
                        $result as u32
                    }),)*
                    Select => self.select(operands[0], operands[1], operands[2]),
                    Bitcast => operands[0],
                    _ => return None,
                }
            };
        }
        use Alu::*;
        // The operands are `a` and `b` as unsigned, and `x` and `y` as signed.
        Some(table! { a b x y:
            IAdd => a.wrapping_add(b),
            ISub => a.wrapping_sub(b),
            IMul => a.wrapping_mul(b),
            UDiv => a.checked_div(b).unwrap_or(0),
            UMod => a.checked_rem(b).unwrap_or(0),
            SDiv => x.checked_div(y).unwrap_or(0),
            SRem => x.checked_rem(y).unwrap_or(0),
            UMin => a.min(b),
            UMax => a.max(b),
            SMin => x.min(y),
            SMax => x.max(y),
            ShiftLeftLogical => a.wrapping_shl(b),
            ShiftRightLogical => a.wrapping_shr(b),
            ShiftRightArithmetic => x.wrapping_shr(b),
            BitwiseAnd | LogicalAnd => a & b,
            BitwiseOr | LogicalOr => a | b,
            BitwiseXor => a ^ b,
            LogicalNot => a == 0,
            IEqual => a == b,
            INotEqual => a != b,
            ULessThan => a < b,
            ULessThanEqual => a <= b,
            UGreaterThan => a > b,
            UGreaterThanEqual => a >= b,
            SLessThan => x < y,
            SLessThanEqual => x <= y,
            SGreaterThan => x > y,
            SGreaterThanEqual => x >= y,
        })
    }
}

#[cfg(test)]
mod tests {
    use shc_consteval::Store;
    use shc_ir::alu::Slot;
    use shc_types::TypeId;

    use super::*;

    #[test]
    fn each_operation_gives_the_evaluators_results() {
        const NUMBERS: [u32; 8] = [1, 2, 5, 31, 100, i32::MAX as u32, 1 << 31, u32::MAX - 2];
        let (mut store, mut checked) = (Store::default(), 0);
        for &op in Alu::ALL.iter().filter(|op| op.signature().operands == [Slot::Int, Slot::Int]) {
            let mut pool = Pool::new(64);
            let [a, b] = [8, 1].map(|period| pool.each(|lane| NUMBERS[(lane / period % 8) as usize]));
            let ty = if op.signature().result == Slot::Bool { TypeId::BOOL } else { TypeId::U32 };
            for operands in [[a, b], [Lanes::Same(100), b], [a, Lanes::Same(5)], [Lanes::Same(100), Lanes::Same(5)]] {
                let Some(result) = pool.apply(op, &operands) else { continue };
                for (lane, &found) in pool.numbers(&result).iter().enumerate() {
                    let numbers =
                        operands.each_ref().map(|lanes| *pool.numbers(lanes).iter().cycle().nth(lane).unwrap());
                    let constants = numbers.map(|number| store.u32(number));
                    let expected = op.fold(&mut store, ty, &constants).unwrap();
                    let found = if ty == TypeId::BOOL { store.bool(found != 0) } else { store.u32(found) };
                    assert_eq!(found, expected, "{op:?} of {numbers:?}");
                    checked += 1;
                }
            }
        }
        assert!(checked > 4000, "only {checked} results were compared");
    }
}
