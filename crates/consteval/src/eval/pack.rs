//! Operations that regroup bits: `bitcast`, packing, unpacking and the packed dot products.

use shc_types::{Op, Scalar, TypeId};
use smallvec::smallvec;

use super::Lanes;
use crate::error::Fault;
use crate::number::{Number, max_int};

/// How a component relates to the narrow field that holds it.
#[derive(Clone, Copy)]
enum Coding {
    /// The field's range stands for -1 or 0 up to 1.
    Normalized,
    /// As by a value constructor.
    Converted,
    Clamped,
}

#[derive(Clone, Copy)]
enum Kind {
    Bitcast,
    Pack(Scalar, Coding),
    Unpack(Scalar, Coding),
    Dot(Scalar),
}

const fn kind(op: Op) -> Option<Kind> {
    use Coding::*;
    use Kind::*;
    use Scalar::*;
    Some(match op {
        Op::Bitcast => Bitcast,
        Op::Pack4x8snorm => Pack(I8, Normalized),
        Op::Pack4x8unorm => Pack(U8, Normalized),
        Op::Pack4xI8 => Pack(I8, Converted),
        Op::Pack4xU8 => Pack(U8, Converted),
        Op::Pack4xI8Clamp => Pack(I8, Clamped),
        Op::Pack4xU8Clamp => Pack(U8, Clamped),
        Op::Pack2x16snorm => Pack(I16, Normalized),
        Op::Pack2x16unorm => Pack(U16, Normalized),
        Op::Pack2x16float => Pack(F16, Converted),
        Op::Unpack4x8snorm => Unpack(I8, Normalized),
        Op::Unpack4x8unorm => Unpack(U8, Normalized),
        Op::Unpack4xI8 => Unpack(I8, Converted),
        Op::Unpack4xU8 => Unpack(U8, Converted),
        Op::Unpack2x16snorm => Unpack(I16, Normalized),
        Op::Unpack2x16unorm => Unpack(U16, Normalized),
        Op::Unpack2x16float => Unpack(F16, Converted),
        Op::Dot4I8Packed => Dot(I8),
        Op::Dot4U8Packed => Dot(U8),
        _ => return None,
    })
}

pub(super) const fn handles(op: Op) -> bool {
    kind(op).is_some()
}

pub(super) fn apply(op: Op, result: TypeId, args: &[Lanes]) -> Result<Lanes, Fault> {
    let scalar = result.component().ok_or(Fault::Unsupported)?;
    match (kind(op), args) {
        (Some(Kind::Bitcast), [x]) if x[0].scalar == Scalar::AbstractInt => {
            x.iter().map(|x| x.convert(scalar)).collect()
        }
        (Some(Kind::Bitcast), [x]) => regroup(x, scalar),
        (Some(Kind::Pack(field, coding)), [x]) => {
            regroup(&x.iter().map(|&x| encode(x, field, coding)).collect::<Result<Lanes, _>>()?, scalar)
        }
        (Some(Kind::Unpack(field, coding)), [x]) => {
            regroup(x, field)?.iter().map(|&x| decode(x, scalar, coding)).collect()
        }
        (Some(Kind::Dot(field)), [a, b]) => {
            let sum = regroup(a, field)?.iter().zip(regroup(b, field)?).map(|(a, b)| a.int() * b.int()).sum();
            Ok(smallvec![Number::wrapping(scalar, sum)])
        }
        _ => Err(Fault::Unsupported),
    }
}

fn encode(x: Number, field: Scalar, coding: Coding) -> Result<Number, Fault> {
    match coding {
        Coding::Normalized if !x.is_finite() => Err(Fault::NotFinite),
        Coding::Normalized => {
            let scaled = max_int(field) as f64 * x.float().clamp(-1.0, 1.0);
            Ok(Number::saturating(field, libm::floor(0.5 + scaled) as i128))
        }
        Coding::Converted => x.convert(field),
        Coding::Clamped => Ok(Number::saturating(field, x.int())),
    }
}

fn decode(field: Number, scalar: Scalar, coding: Coding) -> Result<Number, Fault> {
    match coding {
        Coding::Normalized => {
            Number::rounded(scalar, (field.float() / max_int(field.scalar) as f64).max(-1.0)).ok_or(Fault::Unsupported)
        }
        Coding::Converted | Coding::Clamped => field.convert(scalar),
    }
}

/// The same bits as numbers of another type, with the first component in the low bits.
fn regroup(from: &[Number], scalar: Scalar) -> Result<Lanes, Fault> {
    let (old, new) = (from[0].scalar.bits() as usize, scalar.bits() as usize);
    if old == 1 || new == 1 || !(old * from.len()).is_multiple_of(new) {
        return Err(Fault::Unsupported);
    }
    let number = |index: usize| {
        let bits = if new <= old {
            from[index * new / old].bits >> (index * new % old)
        } else {
            from[index * new / old..][..new / old].iter().rev().fold(0, |high, low| (high << old) | low.bits)
        };
        Some(Number::wrapping(scalar, bits.into())).filter(|number| number.is_finite()).ok_or(Fault::NotFinite)
    };
    (0..old * from.len() / new).map(number).collect()
}
