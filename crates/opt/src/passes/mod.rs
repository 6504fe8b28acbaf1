//! The passes of `-O1`. After one look at the whole module, each function goes through them once, callees first:
//!
//! ```text
//! survey -> inline -> plan -> rebuild -> sweep -> polish
//! ```
//!
//! None recurses or repeats, and each keeps its tables from one function to the next.

mod inline;
mod plan;
mod polish;
mod range;
mod rebuild;
mod survey;
mod sweep;

use std::mem;

use inline::Inliner;
use rebuild::Rebuilder;
use shc_consteval::Store;
use shc_ir as ir;
use shc_ir::{Body, FunctionId, Kind, Module, Value};
use shc_types::TypeId;
use survey::{Fate, Survey};
use sweep::Sweeper;

/// Makes the module smaller without changing what it does.
pub fn optimize(module: &mut Module) {
    let survey = Survey::of(module);
    let order = module.callees_first.clone();
    let (mut inliner, mut sweeper) = (Inliner::default(), Sweeper::default());
    let mut rebuilder = Rebuilder::new(module, survey);
    for &id in &order {
        if rebuilder.survey.function(id).fate == Fate::Moved {
            continue;
        }
        let body = inliner.run(rebuilder.module, &rebuilder.survey, id);
        debug_check(rebuilder.module, id, &body, "inlining");
        let mut body = rebuilder.run(id, body);
        debug_check(rebuilder.module, id, &body, "rebuilding");
        let has_effects = sweeper.run(&mut body, &rebuilder.survey);
        polish::run(rebuilder.module, &mut body, &mut sweeper);
        debug_check(rebuilder.module, id, &body, "sweeping");
        rebuilder.survey.finish(id, &body, has_effects, &sweeper.callees);
        rebuilder.module.functions[id].body = body;
        if rebuilder.survey.function(id).fate == Fate::Copied {
            // Otherwise each copy would take time for the instructions that sweeping erased.
            rebuilder.module.functions[id].body = inliner.copy(rebuilder.module, &rebuilder.survey, id);
        }
    }
    let mut survey = mem::take(&mut rebuilder.survey);
    survey.remove_unreached(module);
}

#[inline]
fn debug_check(module: &Module, function: FunctionId, body: &Body, pass: &str) {
    if cfg!(debug_assertions)
        && let Err(fault) = ir::check_body(module, &module.functions[function], body)
    {
        panic!("after {pass}: {fault}");
    }
}

/// The variable that a pointer points into, and the indices that lead from it.
#[inline]
fn split_pointer(body: &Body, pointer: Value) -> (Value, &[Value]) {
    match pointer.as_inst().map(|id| &body.insts[id]) {
        Some(inst) if matches!(inst.kind, Kind::Access) => (body.args(inst)[0], &body.args(inst)[1..]),
        _ => (pointer, &[]),
    }
}

/// Brings the constant indices into a `pointer`'s target within range. SPIR-V refuses others even in code that never
/// runs, and an index that had no bounds check can turn out to be any constant.
fn limit_constant_indices(store: &mut Store, pointer: TypeId, indices: &mut [Value]) {
    let mut whole = store.pointee(pointer);
    for index in indices {
        let Some(ty) = whole else { return };
        let last = store.part_count(ty).map_or(i32::MAX as u32, |count| count - 1);
        let number = index.as_constant().and_then(|constant| store.integer(constant)).map_or(0, |number| number as u32);
        if number > last {
            *index = store.u32(last).into();
        }
        whole = store.part_type(ty, number.min(last));
    }
}

/// Makes `table` hold `len` copies of `value`.
#[inline]
fn reset<T: Clone>(table: &mut Vec<T>, len: usize, value: T) {
    table.clear();
    table.resize(len, value);
}
