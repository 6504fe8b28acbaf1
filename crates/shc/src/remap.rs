//! Checks a binding remap against the resources that it moves.

use rustc_hash::FxHashMap;
use shc_base::{Diagnostic, quote};
use shc_sema::Pipeline;
use shc_sema::program::{Global, Program};
use shc_types::Binding;

use crate::codes::INVALID_REMAP;

/// Where a resource ends up.
pub(crate) fn apply(remap: &[(Binding, Binding)], declared: Binding) -> Binding {
    remap.iter().find(|&&(from, _)| from == declared).map_or(declared, |&(_, to)| to)
}

pub(crate) fn check(program: &Program, pipeline: &Pipeline, remap: &[(Binding, Binding)]) -> Result<(), Diagnostic> {
    if remap.is_empty() {
        return Ok(());
    }
    let name = |global: &Global| quote(program.names.text(global.name.symbol));
    let spell = |Binding { group, binding }| format!("{group}:{binding}");
    for &(from, to) in remap {
        let Some(global) = program.globals.iter().find(|global| global.binding == Some(from)) else {
            let Binding { group, binding } = from;
            let declared = program
                .globals
                .iter()
                .filter_map(|global| Some(format!("{} at {}", name(global), spell(global.binding?))));
            let declared = declared.collect::<Vec<_>>().join(", ");
            let message =
                format!("a remap moves `@group({group}) @binding({binding})`, but no resource is declared there");
            let note = if declared.is_empty() {
                "the shader has no resources".into()
            } else {
                format!("the resources are {declared}")
            };
            return Err(Diagnostic::error(INVALID_REMAP, None, message).note(note));
        };
        let first = apply(remap, from);
        if first != to {
            let message = format!("{} is remapped to both {} and {}", name(global), spell(first), spell(to));
            return Err(Diagnostic::error(INVALID_REMAP, global.name.span, message));
        }
    }
    for &id in &pipeline.entry_points {
        let entry_point = &program.entry_points[id];
        let mut taken = FxHashMap::default();
        for global in program.global_lists[entry_point.globals].iter().map(|&id| &program.globals[id]) {
            let Some(place) = global.binding.map(|declared| apply(remap, declared)) else { continue };
            let Some(other) = taken.insert(place, global) else { continue };
            let (moved, met) = if global.binding == Some(place) { (other, global) } else { (global, other) };
            let user = quote(program.names.text(program.functions[entry_point.function].name.symbol));
            let message = format!("the remap puts {} at {}, where {} is too", name(moved), spell(place), name(met));
            return Err(Diagnostic::error(INVALID_REMAP, moved.name.span, message)
                .label(met.name.span, format!("also at {}", spell(place)))
                .note(format!("the entry point {user} uses both")));
        }
    }
    Ok(())
}
