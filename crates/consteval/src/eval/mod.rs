//! The evaluator. This file takes composites apart; its modules say what each operation does to numbers.
//!
//! One operation has two meanings, by when it is evaluated. With `x` an i32, `x / 0` is an error in a const-expression
//! or an override-expression ([`eval`]), and is `x` once the shader runs ([`fold`]). [`check_partial`] gives that error
//! when only the `0` is known.

mod float;
mod geometry;
mod integer;
mod pack;
mod partial;
#[cfg(test)]
mod tests;

pub use partial::{check_partial, has_partial_check};
use shc_types::{Op, Scalar, Type, TypeId};
use smallvec::SmallVec;

use crate::error::Fault;
use crate::number::Number;
use crate::{EvalError, Store, Value, ValueId};

/// The components of a scalar or a vector.
type Lanes<T = Number> = SmallVec<[T; 4]>;

/// When an expression is evaluated. WGSL gives a value at run time to some things that are errors before.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Time {
    Creation,
    Run,
}

/// Evaluates a const-expression or an override-expression. `args` have the parameter types of the overload that
/// returns `result`.
pub fn eval(store: &mut Store, op: Op, result: TypeId, args: &[ValueId]) -> Result<ValueId, EvalError> {
    let known = || args.iter().copied().map(Some).collect::<Lanes<_>>();
    if let (true, Some(&first)) = (has_partial_check(op), args.first()) {
        check_partial(store, op, store.type_of(first), &known())?;
    }
    apply(store, Time::Creation, op, result, args)
        .map_err(|fault| EvalError::of_call(store, op, result, &known(), fault))
}

/// What a run-time expression gives for these arguments, unless that is indeterminate or not finite.
pub fn fold(store: &mut Store, op: Op, result: TypeId, args: &[ValueId]) -> Option<ValueId> {
    apply(store, Time::Run, op, result, args).ok()
}

fn apply(store: &mut Store, time: Time, op: Op, result: TypeId, args: &[ValueId]) -> Result<ValueId, Fault> {
    use Op::*;
    let is_scalar = |arg| store.type_of(arg).is_scalar();
    let is_matrix = |arg| store.type_of(arg).is_matrix();
    let value = match (op, args) {
        (Construct, _) => construct(store, result, args)?,
        (Select, &[no, yes, condition]) if is_scalar(condition) => {
            if store.is_zero(condition) {
                no
            } else {
                yes
            }
        }
        (All | Any, &[value]) => {
            let all = op == All;
            let found = lanes(store, value)?.iter().any(|lane| (lane.bits != 0) != all);
            store.bool(found != all)
        }
        (Frexp | Modf, &[value]) => split(store, op, result, value)?,
        (Mul, &[a, b]) if (is_matrix(a) || is_matrix(b)) && !is_scalar(a) && !is_scalar(b) => {
            geometry::product(store, result, a, b)?
        }
        (Transpose, &[matrix]) => geometry::transpose(store, result, matrix)?,
        (Determinant, &[matrix]) => geometry::determinant(store, matrix)?,
        (Cross | Distance | Dot | FaceForward | Length | Normalize | Reflect | Refract, _) => {
            let numbers = geometry::apply(op, &all_lanes(store, args)?)?;
            gather(store, result, &numbers)?
        }
        _ if pack::handles(op) => {
            let numbers = pack::apply(op, result, &all_lanes(store, args)?)?;
            gather(store, result, &numbers)?
        }
        _ => component_wise(store, time, op, result, args)?,
    };
    if store.type_of(value) == result { Ok(value) } else { Err(Fault::Unsupported) }
}

/// Applies an operation to each component of a scalar, vector or matrix. A scalar argument serves every component.
fn component_wise(store: &mut Store, time: Time, op: Op, result: TypeId, args: &[ValueId]) -> Result<ValueId, Fault> {
    let scalar = result.component().filter(|_| args.len() <= 4).ok_or(Fault::Unsupported)?;
    let (Some(count), Some(part_type)) = (store.part_count(result), store.part_type(result, 0)) else {
        let mut numbers = [Number::FALSE; 4];
        for (number, &arg) in numbers.iter_mut().zip(args) {
            *number = store.number(arg).ok_or(Fault::Unsupported)?;
        }
        let number = on_scalars(time, op, scalar, &numbers[..args.len()])?;
        return Ok(store.add_number(number));
    };
    let mut distinct = 1;
    for &arg in args {
        if let Value::Composite(parts) = store.value(arg) {
            distinct = Some(count).filter(|&count| parts.len() == count as usize).ok_or(Fault::Unsupported)?;
        }
    }
    let mut parts = Lanes::new();
    for index in 0..distinct {
        let args: Lanes<_> = args.iter().map(|&arg| store.part(arg, index)).collect();
        parts.push(component_wise(store, time, op, part_type, &args)?);
    }
    Ok(store.composite(result, &parts))
}

fn on_scalars(time: Time, op: Op, result: Scalar, args: &[Number]) -> Result<Number, Fault> {
    let number = match (op, args) {
        (Op::Convert, &[x]) if x.is_finite() => x.convert(result)?,
        (Op::Select, &[no, yes, condition]) => {
            if condition.bits == 0 {
                no
            } else {
                yes
            }
        }
        (_, [first, ..]) if first.scalar.is_float() => float::apply(op, first.scalar, args)?,
        (_, [first, ..]) => integer::apply(time, op, first.scalar, args)?,
        (_, []) => return Err(Fault::Unsupported),
    };
    if number.scalar == result { Ok(number) } else { Err(Fault::Unsupported) }
}

fn construct(store: &mut Store, result: TypeId, args: &[ValueId]) -> Result<ValueId, Fault> {
    let are_parts = store.part_count(result) == Some(args.len() as u32)
        && (0..).zip(args).all(|(index, &arg)| store.part_type(result, index) == Some(store.type_of(arg)));
    match (store.ty(result), args) {
        (_, []) => Ok(store.zero(result)),
        _ if are_parts => Ok(store.composite(result, args)),
        (_, &[same]) if store.type_of(same) == result => Ok(same),
        (Type::Vector { scalar, .. }, &[part]) if store.type_of(part) == TypeId::scalar(scalar) => {
            Ok(store.splat(result, part))
        }
        _ => {
            let numbers: SmallVec<[_; 16]> = all_lanes(store, args)?.into_iter().flatten().collect();
            gather(store, result, &numbers)
        }
    }
}

/// `frexp` or `modf`.
fn split(store: &mut Store, op: Op, result: TypeId, value: ValueId) -> Result<ValueId, Fault> {
    let (Some(2), Some(first), Some(second)) =
        (store.part_count(result), store.part_type(result, 0), store.part_type(result, 1))
    else {
        return Err(Fault::Unsupported);
    };
    let (mut fractions, mut rests) = (Lanes::new(), Lanes::new());
    for lane in lanes(store, value)? {
        let (fraction, rest) = float::split(op, lane)?;
        fractions.push(fraction);
        rests.push(rest);
    }
    let parts = [gather(store, first, &fractions)?, gather(store, second, &rests)?];
    Ok(store.composite(result, &parts))
}

fn lanes(store: &Store, value: ValueId) -> Result<Lanes, Fault> {
    let count = store.type_of(value).lanes().ok_or(Fault::Unsupported)?;
    (0..count).map(|index| store.number(store.part(value, index.into())).ok_or(Fault::Unsupported)).collect()
}

fn all_lanes(store: &Store, values: &[ValueId]) -> Result<Lanes<Lanes>, Fault> {
    values.iter().map(|&value| lanes(store, value)).collect()
}

/// Makes a scalar, vector or matrix from all its components, column by column.
fn gather(store: &mut Store, ty: TypeId, numbers: &[Number]) -> Result<ValueId, Fault> {
    if let [number] = *numbers
        && ty == TypeId::scalar(number.scalar)
    {
        return Ok(store.add_number(number));
    }
    let (count, each, part_type) = match store.ty(ty) {
        Type::Vector { size, scalar } => (size, 1, TypeId::scalar(scalar)),
        Type::Matrix { columns, rows, scalar } => (columns, rows, TypeId::vector(rows, scalar)),
        _ => return Err(Fault::Unsupported),
    };
    if numbers.len() != usize::from(count * each) {
        return Err(Fault::Unsupported);
    }
    let parts =
        numbers.chunks(each.into()).map(|part| gather(store, part_type, part)).collect::<Result<Lanes<_>, _>>()?;
    Ok(store.composite(ty, &parts))
}
