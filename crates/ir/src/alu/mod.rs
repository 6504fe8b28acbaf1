//! The pure operations on scalars, vectors and matrices, which the IR, the rules and the proofs share.

mod fold;

pub use fold::{reinterpret, with_sign};
pub use shc_alu::{Flags, Reading, Signature, Slot};
use shc_types::{Op, Scalar, TypeId};

macro_rules! operations {
    ($($variant:ident $name:literal ($($operand:ident)*) -> $result:ident [$($flag:ident)*] $op:ident $reading:ident;)*) => {
        /// An operation whose result depends on its operands alone. It has at most four.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Alu { $($variant,)* }

        impl Alu {
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }

        static EVALUATED_BY: [Op; Alu::ALL.len()] = [$(Op::$op),*];
    };
}
shc_alu::with_operations!(operations);

static SIGNATURES: [Signature; Alu::ALL.len()] = *shc_alu::SIGNATURES.first_chunk().expect("one for each row");

impl Alu {
    #[inline]
    pub const fn signature(self) -> &'static Signature {
        &SIGNATURES[self as usize]
    }

    #[inline]
    pub fn name(self) -> &'static str {
        self.signature().name
    }

    /// Whether the operation has any of `flags`.
    #[inline]
    pub fn is(self, flags: Flags) -> bool {
        self.signature().flags.has(flags)
    }

    /// Whether its first operand is an integer, and no operand's signedness matters to it.
    #[inline]
    pub fn takes_either_sign(self) -> bool {
        static ANSWERS: [bool; Alu::ALL.len()] = {
            let (mut answers, mut row) = ([false; Alu::ALL.len()], 0);
            while row < answers.len() {
                let Signature { operands, flags, .. } = SIGNATURES[row];
                answers[row] = matches!(operands[0], Slot::Int | Slot::AnyInt) && !flags.has(Flags::EXACT);
                row += 1;
            }
            answers
        };
        ANSWERS[self as usize]
    }

    /// Whether it reads or makes floats, and does more than move their bits, given its result and first operand.
    #[inline]
    pub fn is_float_arithmetic(self, result: TypeId, first: TypeId) -> bool {
        let is_float = |ty: TypeId| ty.component().is_some_and(Scalar::is_float);
        !matches!(self, Self::Select | Self::Bitcast) && (is_float(result) || is_float(first))
    }

    /// The evaluator's operation, which gives this one's result wherever that is defined.
    #[inline]
    pub fn evaluated_by(self) -> Op {
        EVALUATED_BY[self as usize]
    }

    /// The operation that `spelling` starts with, and the dotted suffixes that follow it.
    pub fn resolve(spelling: &str) -> Option<(Self, &str)> {
        shc_alu::resolve(spelling).map(|(row, suffixes)| (Self::ALL[row], suffixes))
    }

    /// Whether the types fit the operation's row of the table.
    pub fn accepts(self, result: TypeId, operands: &[TypeId]) -> bool {
        let row = self.signature();
        let slots = || row.operands.iter().copied().zip(operands.iter().copied()).chain([(row.result, result)]);
        let first = |wanted: &[Slot]| slots().find(|(slot, _)| wanted.contains(slot)).map(|(_, ty)| ty);
        let lanes = first(&[Slot::Int, Slot::Float, Slot::Bool, Slot::Chosen]).and_then(TypeId::lanes);
        let width = first(&[Slot::Int, Slot::Float, Slot::OneFloat, Slot::Matrix])
            .and_then(TypeId::component)
            .map(Scalar::bits);
        let fits = |(slot, ty): (Slot, TypeId)| {
            let Some(scalar) = ty.component() else { return slot == Slot::OtherResult };
            let (shaped, sized) = (lanes.is_some() && ty.lanes() == lanes, Some(scalar.bits()) == width);
            let exact = slot != row.result || !self.is(Flags::EXACT) || ty == result;
            exact
                && match slot {
                    Slot::Int => scalar.is_int() && shaped && sized,
                    Slot::Float => scalar.is_float() && shaped && sized,
                    Slot::Bool => scalar == Scalar::Bool && shaped,
                    Slot::Chosen => shaped,
                    Slot::AnyInt => scalar.is_int() && shaped,
                    Slot::AnyFloat => scalar.is_float() && shaped,
                    Slot::OneFloat => scalar.is_float() && ty.is_scalar() && sized,
                    Slot::OneBool => ty == TypeId::BOOL,
                    Slot::Word => ty == TypeId::U32 || ty == TypeId::I32,
                    Slot::Matrix => ty.is_matrix() && sized,
                    Slot::OtherOperand | Slot::OtherResult => true,
                }
        };
        operands.len() == row.operands.len()
            && slots().all(fits)
            && (!self.is(Flags::UNSIGNED) || result.component().is_some_and(Scalar::is_unsigned_int))
    }
}
