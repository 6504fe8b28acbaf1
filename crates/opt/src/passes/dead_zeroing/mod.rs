//! Removes the zeroing of memory that is surely written before it is read.
//!
//! WGSL starts every variable at zero, and most shaders then overwrite all of it:
//!
//! ```text
//! store tile[local_invocation_index], 0          the zeroing, and its barrier
//! barrier
//! store tile[id.y * 32 + id.x], ...              together, the invocations write every element
//! barrier
//! load tile[anything]
//! ```
//!
//! Such indices depend only on constants and on an invocation's place in its workgroup. So `replay` runs that much of
//! the function for every invocation, with the arithmetic in `lanes`, and `coverage` notes the scalars that it
//! writes. A function's own arrays are handled in the same way, as a workgroup of one.

mod coverage;
mod lanes;
mod replay;

use shc_ir::{Body, Effects, FunctionId, InstId, Kind, Memory, Module, RegionTree, Value};
use shc_types::AddressSpace;

use crate::analysis::call_graph::CallGraph;
use coverage::Variable;
use replay::Scene;

/// The most invocations that any device runs in one workgroup.
const LARGEST_WORKGROUP: u32 = 1024;

/// Drops the first value of each of the function's `variables` if no load can see it.
pub fn of_locals(module: &Module, calls: &CallGraph, body: &mut Body, tree: &RegionTree, variables: &[InstId]) {
    let tracked = variables.iter().filter_map(|&id| Variable::new(module, body, Value::inst(id))).collect();
    let scene = Scene { module, calls, body, tree, workgroup: None, start: InstId::new(0) };
    for variable in replay::written_before_read(scene, tracked).into_iter().filter_map(Value::as_inst) {
        body.insts[variable].args = Default::default();
    }
}

/// Erases an entry point's zeroing of each workgroup variable that needs none, and the barrier if none is left.
pub fn of_workgroup(module: &Module, calls: &CallGraph, function: FunctionId, body: &mut Body, tree: &RegionTree) {
    let (Some(size), Some(barrier)) = (workgroup_size(module, function), end_of_zeroing(module, body, tree)) else {
        return;
    };
    let zeroing = || (0..barrier.index()).map(InstId::new);
    let mut stored: Vec<_> = zeroing().filter_map(|id| stored_variable(module, body, id)).collect();
    stored.sort_unstable();
    stored.dedup();
    let tracked = stored.into_iter().filter_map(|root| Variable::new(module, body, root)).collect();
    let scene = Scene { module, calls, body, tree, workgroup: Some(size), start: barrier };
    let needless = replay::written_before_read(scene, tracked);
    for id in zeroing() {
        if stored_variable(module, body, id).is_some_and(|root| needless.binary_search(&root).is_ok()) {
            body.insts[id].erase();
        }
    }
    if !zeroing().any(|id| body.insts[id].kind.has(Effects::READS | Effects::WRITES)) {
        body.insts[barrier].erase();
    }
}

fn workgroup_size(module: &Module, function: FunctionId) -> Option<[u32; 3]> {
    let extent = |size: Value| u32::try_from(module.store.integer(size.as_constant()?)?).ok();
    let [x, y, z] = module.entry_point_of(function)?.workgroup_size.map(extent);
    (x?.checked_mul(y?)?.checked_mul(z?)? <= LARGEST_WORKGROUP).then_some([x?, y?, z?])
}

/// The barrier that follows lowering's stores of zero. Where the source's own barriers may diverge, an invocation can
/// skip its share of a later store, so the zeroing always stays.
fn end_of_zeroing(module: &Module, body: &Body, tree: &RegionTree) -> Option<InstId> {
    let options = &module.options;
    let is_zeroed = options.zero_workgroup_memory && !options.has_workgroup_initializers();
    if !is_zeroed || module.has_divergent_barrier {
        return None;
    }
    let first = body.insts.ids().find(|&id| matches!(body.insts[id].kind, Kind::Barrier(_)))?;
    (body.insts[first].kind == Kind::Barrier(Memory::Workgroup) && tree.region_of(first).is_none()).then_some(first)
}

/// The workgroup variable that an instruction overwrites a part of.
fn stored_variable(module: &Module, body: &Body, id: InstId) -> Option<Value> {
    let inst = Some(&body.insts[id]).filter(|inst| replay::overwrites(inst.kind))?;
    let root = body.split_pointer(body.args(inst)[0]).0;
    (module.globals[root.as_global()?].space == AddressSpace::Workgroup).then_some(root)
}
