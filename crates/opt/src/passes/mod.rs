//! The passes of `-O1`. After one look at the whole module, each function goes through them once, callees first:
//!
//! ```text
//! survey -> inline -> plan -> rebuild -> sweep -> polish
//! ```
//!
//! None recurses or repeats, and each keeps its tables from one function to the next.

mod bound_loops;
mod induction;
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
use shc_ir::{Function, Loops, RegionId, RegionTree};
use shc_types::TypeId;
use survey::{Fate, Survey};
use sweep::Sweeper;

/// Makes the module smaller without changing what it does.
pub fn optimize(module: &mut Module) {
    let survey = Survey::of(module);
    let order = module.callees_first.clone();
    let (mut inliner, mut sweeper) = (Inliner::default(), Sweeper::default());
    let mut tree = RegionTree::default();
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
        let loops = &mut rebuilder.unproved_loops;
        loops.retain(|&start| body.insts[start].kind == Kind::Loop);
        if rebuilder.module.options.loop_bounding && !loops.is_empty() {
            loops.sort_unstable_by_key(|start| start.index());
            tree.compute(&body);
            let result = rebuilder.module.functions[id].result;
            body = bound_loops::run(&mut rebuilder.module.store, &body, &tree, result, loops);
            debug_check(rebuilder.module, id, &body, "bounding loops");
        }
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

/// Does only what a module needs even when it is not to be optimised: bounding its loops.
pub fn legalize(module: &mut Module) {
    if !module.options.loop_bounding {
        return;
    }
    let (mut tree, mut loops) = (RegionTree::default(), Loops::default());
    for id in module.functions.ids() {
        let Function { body, result, .. } = &module.functions[id];
        tree.compute(body);
        loops.compute(body, &tree);
        let may_go_on = |&region: &RegionId| {
            let start = &body.insts[tree.regions[region].start];
            start.kind == Kind::Loop
                && start.args.is_empty()
                && tree.regions[region].first_continue.is_some()
                && !loops.counters(region).any(|counter| induction::plainly_ends_loop(&module.store, body, &counter))
        };
        let unproved: Vec<_> = tree.regions.ids().filter(may_go_on).map(|region| tree.regions[region].start).collect();
        if !unproved.is_empty() {
            let body = bound_loops::run(&mut module.store, body, &tree, *result, &unproved);
            debug_check(module, id, &body, "bounding loops");
            module.functions[id].body = body;
        }
    }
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
