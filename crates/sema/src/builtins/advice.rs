//! The usual repairs for a call or an operator that no overload takes.

use shc_consteval::Store;
use shc_types::{Op, Scalar, Type, TypeId};

use super::pattern::Component;
use super::resolve::Mismatch;
use super::{Argument, Signature, resolve};

/// `mismatch` is why `closest` does not apply.
pub(super) fn advice(
    store: &Store,
    op: Op,
    closest: &Signature,
    mismatch: Mismatch,
    args: &[impl Argument],
) -> Option<String> {
    let types: Vec<_> = args.iter().map(Argument::ty).collect();
    let would_resolve = |repair: &dyn Fn(TypeId) -> TypeId| {
        let repaired: Vec<_> = args.iter().map(|arg| (repair(arg.ty()), arg.is_const())).collect();
        resolve(store, op, &repaired).is_some()
    };
    if let Some(help) = habit(store, op, &types) {
        return Some(help.into());
    }
    if would_resolve(&|ty| store.pointee(ty).unwrap_or(ty)) {
        return Some("read through the pointer with `*`".into());
    }
    let lanes = types.iter().filter_map(|ty| ty.lanes()).max()?;
    if would_resolve(&|ty| ty.component().filter(|_| ty.is_scalar()).map_or(ty, |it| TypeId::vector(lanes, it))) {
        return Some(format!(
            "`{op}` cannot take this mix of scalars and vectors; repeat a scalar with `vec{lanes}(..)`"
        ));
    }
    conversion(store, closest, mismatch, &types)
}

/// What works in another language, and is written otherwise in WGSL.
fn habit(store: &Store, op: Op, types: &[TypeId]) -> Option<&'static str> {
    let is_bool = |ty: TypeId| ty.component() == Some(Scalar::Bool);
    Some(match (op, types) {
        (Op::Atan, [_, _]) => "the form with two arguments is `atan2(y, x)`",
        (Op::Select, &[first, _, last]) if is_bool(first) && !is_bool(last) => {
            "the condition comes last: `select(if_false, if_true, condition)`"
        }
        (Op::Xor, &[a, b]) if is_bool(a) && is_bool(b) => "on `bool`, write `!=`",
        (Op::Not, &[ty]) if ty.component()?.is_int() => "compare it with `== 0`, or flip its bits with `~`",
        (Op::Negate, &[ty]) if ty.is_matrix() => "multiply the matrix by `-1`",
        (Op::Mul, &[a, b]) if matches!(store.ty(a), Type::Matrix { columns: 4, .. }) && b.lanes() == Some(3) => {
            "the matrix has 4 columns; write `vec4(v, 1)` for a point, or `vec4(v, 0)` for a direction"
        }
        _ => return None,
    })
}

/// The conversion that the argument at fault lacks.
fn conversion(store: &Store, closest: &Signature, mismatch: Mismatch, types: &[TypeId]) -> Option<String> {
    let Mismatch::Argument(position, &(_, pattern)) = mismatch else { return None };
    let (given, component) = (types[position], pattern.as_numeric()?.1);
    let scalar = given.component()?;
    let wanted = match component {
        Component::T => closest.scalars.concrete().first()?,
        Component::Is(wanted) => wanted,
        Component::Index | Component::Exponent if scalar.is_float() => Scalar::I32,
        _ => return None,
    };
    let fits = match component {
        Component::T => closest.scalars.iter().any(|allowed| scalar.converts_to(allowed)),
        _ => scalar.converts_to(wanted),
    };
    if fits || scalar == Scalar::Bool || wanted == Scalar::Bool {
        return None;
    }
    let target = store.display(given.with_component(wanted));
    // In `count * 0.5`, converting the float would quietly give zero.
    let integer = types[..position].iter().find(|ty| ty.component() == Some(wanted) && wanted.is_int());
    Some(match integer.filter(|_| scalar.is_float() && matches!(component, Component::T)) {
        Some(integer) => {
            let widened = store.display(integer.with_component(scalar.concrete()));
            format!("WGSL does not mix integers with floats; convert the `{wanted}` with `{widened}(..)`")
        }
        None => format!("WGSL does not convert {scalar} to {wanted} by itself; write `{target}(..)`"),
    })
}
