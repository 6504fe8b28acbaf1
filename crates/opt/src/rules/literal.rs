//! The constants that rules spell out. The rule compiler includes this file too.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    Bool(bool),
    Int(i64),
    Float(f64),
    /// `BITS`: the width.
    Bits,
    /// `LAST_BIT`: the width less one.
    LastBit,
    /// `SMIN`: the least signed integer.
    SignedMin,
    /// `SMAX`: the greatest signed integer.
    SignedMax,
}

impl Literal {
    /// The representation in `width` bits. The rule compiler refuses a float that the width cannot hold exactly.
    #[inline]
    pub const fn bits(self, width: u32) -> u64 {
        let mask = u64::MAX >> (64 - width);
        match self {
            Self::Bool(value) => value as u64,
            Self::Int(value) => value as u64 & mask,
            Self::Float(value) if width == 64 => value.to_bits(),
            Self::Float(value) if width == 32 => (value as f32).to_bits() as u64,
            Self::Float(value) => {
                let value = value as f32;
                let (sign, magnitude) = (value.to_bits() >> 31, value.abs().to_bits());
                // Rebiasing the exponent and dropping 13 zero bits is exact for zero and the normal numbers.
                (sign << 15 | magnitude.saturating_sub((127 - 15) << 23) >> 13) as u64
            }
            Self::Bits => width as u64,
            Self::LastBit => width as u64 - 1,
            Self::SignedMin => mask / 2 + 1,
            Self::SignedMax => mask / 2,
        }
    }
}
