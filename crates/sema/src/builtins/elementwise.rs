//! A shortcut through overload resolution for the commonest calls: arithmetic, lane by lane, on run-time values.

use shc_types::{Op, Scalar, Scalars, TypeId};

use super::pattern::{Component, Pattern, Shape};
use super::{Argument, BUILTINS, Overload};

/// What the table says of an operation whose first overload is `(V, ..) -> V`, or gives as many bools.
#[derive(Clone, Copy, Debug)]
pub(super) struct Elementwise {
    /// Empty if the operation has no such overload.
    scalars: Scalars,
    arity: usize,
    gives_bools: bool,
    /// Either of two operands may be a scalar beside a vector.
    mixes: bool,
}

impl Elementwise {
    pub const fn of(overloads: &[Overload]) -> Self {
        const NONE: Elementwise = Elementwise { scalars: Scalars::NONE, arity: 0, gives_bools: false, mixes: false };
        const fn all_either(params: &[(&str, Pattern)]) -> bool {
            match params {
                [] => true,
                [(_, first), rest @ ..] => {
                    matches!(first, Pattern::Numeric(Shape::Either, Component::T)) && all_either(rest)
                }
            }
        }
        let [first @ Overload { result: Pattern::Numeric(Shape::Either, component), .. }, others @ ..] = overloads
        else {
            return NONE;
        };
        let mixes = matches!(others, [Overload { params: [_, (_, Pattern::Numeric(Shape::Lanes(1), _))], .. }, ..]);
        let gives_bools = matches!(component, Component::Is(Scalar::Bool));
        if all_either(first.params) {
            Self { scalars: first.scalars, arity: first.params.len(), gives_bools, mixes }
        } else {
            NONE
        }
    }
}

/// The scalar that each argument converts to, and the result's type. `None` leaves the verdict to the full search.
#[inline(always)]
pub fn resolve_elementwise(op: Op, args: &[impl Argument]) -> Option<(Scalar, TypeId)> {
    let form = &BUILTINS[op as usize].elementwise;
    let scalar = args.iter().find(|arg| !arg.is_const())?.ty().component()?;
    if args.len() != form.arity || !form.scalars.contains(scalar) {
        return None;
    }
    let mut lanes = args[0].ty().lanes()?;
    for arg in args {
        let own = arg.ty().lanes()?;
        if !(arg.ty().component()?.converts_to(scalar) && (own == lanes || form.mixes && own.min(lanes) == 1)) {
            return None;
        }
        lanes = lanes.max(own);
    }
    Some((scalar, TypeId::vector(lanes, if form.gives_bools { Scalar::Bool } else { scalar })))
}

#[cfg(test)]
mod tests {
    use shc_consteval::Store;

    use super::*;

    #[test]
    fn agrees_with_the_full_search() {
        let types = Scalar::ALL.iter().flat_map(|&scalar| {
            [TypeId::scalar(scalar), TypeId::vector(2, scalar), TypeId::vector(3, scalar), TypeId::matrix(2, 2, scalar)]
        });
        let choices: Vec<_> = types.map(|ty| (ty, ty.component().is_some_and(Scalar::is_abstract))).collect();
        let (mut store, mut taken) = (Store::default(), 0);
        for &op in Op::ALL {
            for (&a, &b) in choices.iter().flat_map(|a| choices.iter().map(move |b| (a, b))) {
                for args in [&[a][..], &[a, b], &[a, a, b], &[a, b, b]] {
                    let Some((scalar, result)) = resolve_elementwise(op, args) else { continue };
                    let signature =
                        crate::builtins::resolve(&store, op, args).unwrap_or_else(|| panic!("{op} {args:?}"));
                    assert_eq!(signature.result_type(&mut store, args[0].0, TypeId::VOID), result, "{op} {args:?}");
                    for (arg, (_, pattern)) in args.iter().zip(signature.params()) {
                        assert_eq!(signature.param_type(pattern, arg.0), arg.0.with_component(scalar), "{op} {args:?}");
                    }
                    taken += 1;
                }
            }
        }
        assert!(taken > 1000, "the shortcut was taken only {taken} times");
    }
}
