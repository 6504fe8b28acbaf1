//! Gives each override its value: the one asked for, its initializer's, or none until the driver specializes it.

use rustc_hash::FxHashMap;
use shc_base::arena::SideTable;
use shc_base::{Diagnostic, Remedy, Sort, abridge, quote};
use shc_consteval::{Store, ValueId};
use shc_types::Scalar;

use super::evaluate::Evaluator;
use super::{OverrideState, OverrideValue};
use crate::codes;
use crate::program::{Override, OverrideId, Program};

type Given = SideTable<OverrideId, Option<ValueId>>;

/// By override, the value that the request gives it. Of two values for one override, the later counts.
pub(super) fn given_values(
    program: &Program,
    store: &mut Store,
    given: &[(String, OverrideValue)],
) -> Result<Given, Vec<Diagnostic>> {
    let mut values = SideTable::filled(program.overrides.len(), None);
    if given.is_empty() {
        return Ok(values);
    }
    let name = |id: OverrideId| program.names.text(program.overrides[id].name.symbol);
    let by_name: FxHashMap<_, _> = program.overrides.ids().map(|id| (name(id), id)).collect();
    let by_number: FxHashMap<_, _> =
        program.overrides.ids().filter_map(|id| Some((program.overrides[id].id?, id))).collect();
    let mut errors = Vec::new();
    for (key, number) in given {
        let spelled = program.names.by_synonym(key).map_or(key.as_str(), |symbol| program.names.text(symbol));
        let Some(&id) = by_name.get(spelled).or_else(|| by_number.get(&key.parse().ok()?)) else {
            let error = Diagnostic::error(
                codes::INVALID_OVERRIDE,
                None,
                format!("there is no override with the name or id {}", quote(key)),
            );
            let paths = program.overrides.ids().map(name).filter(|name| name.rsplit("::").next() == Some(key));
            errors.push(match &Vec::from_iter(paths.map(quote))[..] {
                [] => error.suggest(key, program.overrides.ids().map(name)),
                [path] => error.help(format!(
                    "this one is called by its path, {path}; `public import` it in the main file to keep its name and id"
                )),
                paths => error.help(format!(
                    "several modules have one of this name, so each is called by its path: {}",
                    abridge(paths.iter().cloned(), 8)
                )),
            });
            continue;
        };
        let declared = &program.overrides[id];
        values[id] = declared.ty.component().and_then(|scalar| convert(store, scalar, *number));
        if values[id].is_none() {
            let number = match number {
                OverrideValue::Float(number) => format!("{number:?}"),
                OverrideValue::Integer(number) => number.to_string(),
            };
            let message = format!(
                "the value {number} does not fit {}, which is `{}`",
                quote(name(id)),
                store.display(declared.ty)
            );
            errors.push(Diagnostic::error(codes::INVALID_OVERRIDE, declared.name.span, message));
        }
    }
    if errors.is_empty() { Ok(values) } else { Err(errors) }
}

/// Converts as WebGPU does: an integer drops its fraction, and what is not finite or not in range is refused.
fn convert(store: &mut Store, scalar: Scalar, value: OverrideValue) -> Option<ValueId> {
    let number = match value {
        OverrideValue::Integer(number) if scalar.is_int() => return store.int(scalar, number).ok(),
        OverrideValue::Integer(number) => number as f64,
        OverrideValue::Float(number) => number,
    };
    match scalar {
        _ if !number.is_finite() => None,
        Scalar::Bool => Some(store.bool(number != 0.0)),
        _ if scalar.is_int() => store.int(scalar, number as i128).ok(),
        _ => store.float(scalar, number).ok(),
    }
}

/// Sets the state of each override that is `needed`.
pub(super) fn settle(
    evaluator: &mut Evaluator<'_>,
    needed: &SideTable<OverrideId, bool>,
    given: &Given,
    keep_symbolic: bool,
) {
    let program = evaluator.program;
    let needed = || program.overrides.ids().filter(|&id| needed[id]);
    for id in needed() {
        let declared = &program.overrides[id];
        let value = given[id].or_else(|| evaluator.early(&declared.init?));
        if given[id].is_none() && declared.init.is_none() && !keep_symbolic {
            evaluator.report(missing(program, evaluator.store, declared));
        }
        // An override without a value stays unused, so what depends on it is not evaluated and adds no error.
        let value = value.or_else(|| keep_symbolic.then(|| evaluator.store.zero(declared.ty)));
        evaluator.pipeline.overrides[id] = value.map_or(OverrideState::Unused, OverrideState::Known);
    }
    if !keep_symbolic {
        return;
    }
    // The values above were only defaults, so their errors do not count. What does not depend on a symbolic
    // override is evaluated again, and its errors come back.
    evaluator.errors.clear();
    let spec_ids = spec_ids(program);
    for id in needed().filter(|&id| given[id].is_none()) {
        if let OverrideState::Known(default) = evaluator.pipeline.overrides[id] {
            evaluator.pipeline.overrides[id] = OverrideState::Symbolic { spec_id: spec_ids[id], default };
        }
        if let Some(init) = &program.overrides[id].init {
            evaluator.early(init);
        }
    }
}

/// An override without an `@id` takes the lowest free number, in source order, whatever the entry point and values.
fn spec_ids(program: &Program) -> SideTable<OverrideId, u32> {
    let mut taken: Vec<u32> = program.overrides.iter().filter_map(|declared| declared.id.map(u32::from)).collect();
    taken.order();
    let mut free = (0..).filter(|number| taken.binary_search(number).is_err());
    let mut in_source_order: Vec<_> = program.overrides.ids().collect();
    in_source_order.order_by(|&id| program.overrides[id].name.span.start);
    let mut ids = SideTable::filled(program.overrides.len(), 0);
    for id in in_source_order {
        ids[id] = program.overrides[id].id.map(u32::from).or_else(|| free.next()).unwrap_or_default();
    }
    ids
}

#[cold]
fn missing(program: &Program, store: &Store, declared: &Override) -> Diagnostic {
    let name = program.names.text(declared.name.symbol);
    let message = format!("override {} has no default, and was given no value", quote(name));
    let remedy = Remedy::SupplyOverride { name: name.into(), ty: store.display(declared.ty).to_string() };
    Diagnostic::error(codes::MISSING_OVERRIDE, declared.name.span, message).remedy(remedy)
}
