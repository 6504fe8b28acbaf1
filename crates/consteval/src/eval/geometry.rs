//! Operations on whole vectors and matrices, by the specification's formulas.

use shc_types::{Op, TypeId};
use smallvec::{SmallVec, smallvec};

use super::{Lanes, Time, gather, integer, lanes};
use crate::error::Fault;
use crate::number::{Number, Real};
use crate::{Store, ValueId};

/// Never empty.
type Vector = Lanes<Real>;

fn vector(lanes: &Lanes) -> Vector {
    lanes.iter().map(|lane| lane.real()).collect()
}

fn dot(a: &[Real], b: &[Real]) -> Real {
    a.iter().zip(b).skip(1).fold(a[0] * b[0], |sum, (&a, &b)| sum + a * b)
}

fn length(v: &[Real]) -> Result<Real, Fault> {
    Ok(if let [x] = v { x.with(x.value()?.abs()) } else { dot(v, v).sqrt() })
}

fn zip(a: &[Real], b: &[Real], f: impl Fn(Real, Real) -> Real) -> Vector {
    a.iter().zip(b).map(|(&a, &b)| f(a, b)).collect()
}

pub(super) fn apply(op: Op, args: &[Lanes]) -> Result<Lanes, Fault> {
    if let (Op::Dot, [a, b]) = (op, args)
        && a[0].scalar.is_int()
    {
        let step = |op, a, b| integer::binary(Time::Creation, op, a, b);
        let zero = Number::wrapping(a[0].scalar, 0);
        return Ok(smallvec![a.iter().zip(b).try_fold(zero, |sum, (&a, &b)| step(
            Op::Add,
            sum,
            step(Op::Mul, a, b)?
        ))?]);
    }
    let args: Lanes<Vector> = args.iter().map(vector).collect();
    let result: Vector = match (op, &args[..]) {
        (Op::Dot, [a, b]) => smallvec![dot(a, b)],
        (Op::Length, [v]) => smallvec![length(v)?],
        (Op::Distance, [a, b]) => smallvec![length(&zip(a, b, |a, b| a - b))?],
        (Op::Normalize, [v]) => {
            let length = length(v)?;
            if length.value()? == 0.0 {
                return Err(Fault::Domain("the vector's length is zero"));
            }
            v.iter().map(|&x| x / length).collect()
        }
        (Op::Cross, [a, b]) if a.len() == 3 && b.len() == 3 => {
            [(1, 2), (2, 0), (0, 1)].into_iter().map(|(i, j)| a[i] * b[j] - a[j] * b[i]).collect()
        }
        (Op::FaceForward, [v, a, b]) if dot(a, b).value()? < 0.0 => v.clone(),
        (Op::FaceForward, [v, _, _]) => v.iter().map(|&x| -x).collect(),
        (Op::Reflect, [incident, normal]) => {
            let scale = normal[0].with(2.0) * dot(normal, incident);
            zip(incident, normal, |i, n| i - scale * n)
        }
        (Op::Refract, [incident, normal, ratio]) => refract(incident, normal, ratio[0])?,
        _ => return Err(Fault::Unsupported),
    };
    result.into_iter().map(Real::number).collect()
}

fn refract(incident: &[Real], normal: &[Real], ratio: Real) -> Result<Vector, Fault> {
    let (one, cosine) = (ratio.with(1.0), dot(normal, incident));
    let k = one - ratio * ratio * (one - cosine * cosine);
    if k.value()? < 0.0 {
        return Ok(smallvec![ratio.with(0.0); incident.len()]);
    }
    let scale = ratio * cosine + k.sqrt();
    Ok(zip(incident, normal, |i, n| ratio * i - scale * n))
}

/// The columns of a matrix, or a vector as one column.
fn columns(store: &Store, value: ValueId) -> Result<Lanes<Vector>, Fault> {
    let ty = store.type_of(value);
    match store.part_count(ty).filter(|_| ty.is_matrix()) {
        Some(count) => (0..count).map(|index| Ok(vector(&lanes(store, store.part(value, index))?))).collect(),
        None => Ok(smallvec![vector(&lanes(store, value)?)]),
    }
}

fn rows(columns: &[Vector]) -> Lanes<Vector> {
    (0..columns[0].len()).map(|row| columns.iter().map(|column| column[row]).collect()).collect()
}

fn finish(store: &mut Store, ty: TypeId, reals: impl Iterator<Item = Real>) -> Result<ValueId, Fault> {
    gather(store, ty, &reals.map(Real::number).collect::<Result<SmallVec<[_; 16]>, _>>()?)
}

/// The product of two matrices, or of a matrix and a vector in either order.
pub(super) fn product(store: &mut Store, result: TypeId, left: ValueId, right: ValueId) -> Result<ValueId, Fault> {
    let (a, b) = (columns(store, left)?, columns(store, right)?);
    let a = if store.type_of(left).is_matrix() { rows(&a) } else { a };
    if a[0].len() != b[0].len() {
        return Err(Fault::Unsupported);
    }
    finish(store, result, b.iter().flat_map(|column| a.iter().map(|row| dot(row, column))))
}

pub(super) fn transpose(store: &mut Store, result: TypeId, matrix: ValueId) -> Result<ValueId, Fault> {
    finish(store, result, rows(&columns(store, matrix)?).into_iter().flatten())
}

pub(super) fn determinant(store: &mut Store, matrix: ValueId) -> Result<ValueId, Fault> {
    let columns = columns(store, matrix)?;
    if columns.len() != columns[0].len() {
        return Err(Fault::Unsupported);
    }
    Ok(store.add_number(minor(&columns, &[0, 1, 2, 3][..columns.len()]).number()?))
}

/// The determinant of the given rows of `columns`, expanded along the first column.
fn minor(columns: &[Vector], rows: &[usize]) -> Real {
    if let [row] = *rows {
        return columns[0][row];
    }
    let term = |index: usize| {
        let others: Lanes<usize> = rows.iter().copied().filter(|&row| row != rows[index]).collect();
        columns[0][rows[index]] * minor(&columns[1..], &others)
    };
    (1..rows.len()).fold(term(0), |sum, index| if index % 2 == 0 { sum + term(index) } else { sum - term(index) })
}
