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
//! the function for every invocation, with the values in `known` and the arithmetic in `lanes`, and `coverage` notes
//! the scalars that it writes. A function's own arrays are handled in the same way, as a workgroup of one.

mod coverage;
mod known;
mod lanes;
mod replay;

use shc_base::Sort;
use shc_ir::{Body, Cutoffs, Effects, FunctionId, InstId, Kind, Memory, Module, RegionTree, Value};
use shc_types::AddressSpace;

use crate::analysis::call_graph::CallGraph;
use coverage::ScalarCounts;

/// The most invocations that any device runs in one workgroup.
const LARGEST_WORKGROUP: u32 = 1024;

/// A module may do the most work of this many replays, and this much more for each instruction that is replayed.
/// Otherwise a large source could make each of its small functions take that long.
const FULL_REPLAYS: usize = 4;
const WORK_PER_INSTRUCTION: usize = 32;

/// A function to replay.
#[derive(Clone, Copy)]
struct Scene<'a> {
    module: &'a Module,
    calls: &'a CallGraph,
    body: &'a Body,
    tree: &'a RegionTree,
    cutoffs: &'a Cutoffs,
    /// The workgroup's size. Without it there is one invocation, whose place is not known.
    workgroup: Option<[u32; 3]>,
    /// Writes before this instruction do not count.
    start: InstId,
}

/// What lasts from one function of a module to the next.
pub struct DeadZeroing {
    counts: ScalarCounts,
    work_left: usize,
}

impl Default for DeadZeroing {
    fn default() -> Self {
        Self { counts: ScalarCounts::default(), work_left: FULL_REPLAYS * Cutoffs::current().replay_work as usize }
    }
}

impl DeadZeroing {
    /// Drops the first value of each of the function's `variables` if no load can see it.
    pub fn of_locals(
        &mut self,
        module: &Module,
        calls: &CallGraph,
        body: &mut Body,
        tree: &RegionTree,
        variables: &[InstId],
    ) {
        let cutoffs = &Cutoffs::current();
        let scene = Scene { module, calls, body, tree, cutoffs, workgroup: None, start: InstId::new(0) };
        let needless = self.written_before_read(scene, variables.iter().copied().map(Value::inst).collect());
        for variable in needless.into_iter().filter_map(Value::as_inst) {
            body.insts[variable].args = Default::default();
        }
    }

    /// Erases an entry point's zeroing of each workgroup variable that needs none, and the barrier if none is left.
    pub fn of_workgroup(
        &mut self,
        module: &Module,
        calls: &CallGraph,
        function: FunctionId,
        body: &mut Body,
        tree: &RegionTree,
    ) {
        let Some(size) = workgroup_size(module, function) else { return };
        let Some(barrier) = end_of_zeroing(module, body, tree) else { return };
        let zeroing = || (0..barrier.index()).map(InstId::new);
        let mut stored: Vec<_> = zeroing().filter_map(|id| stored_variable(module, body, id)).collect();
        stored.order();
        stored.dedup();
        let cutoffs = &Cutoffs::current();
        let scene = Scene { module, calls, body, tree, cutoffs, workgroup: Some(size), start: barrier };
        let needless = self.written_before_read(scene, stored);
        for id in zeroing() {
            if stored_variable(module, body, id).is_some_and(|root| needless.binary_search(&root).is_ok()) {
                body.insts[id].erase();
            }
        }
        if !zeroing().any(|id| body.insts[id].kind.has(Effects::READS | Effects::WRITES)) {
            body.insts[barrier].erase();
        }
    }

    /// Those of the variables `roots`, which are in order, whose first contents no instruction can read.
    fn written_before_read(&mut self, scene: Scene<'_>, roots: Vec<Value>) -> Vec<Value> {
        if roots.is_empty() {
            return roots;
        }
        self.work_left += WORK_PER_INSTRUCTION * scene.body.insts.len();
        let most_work = self.work_left.min(scene.cutoffs.replay_work as usize);
        let (needless, work) = replay::run(scene, &mut self.counts, &roots, most_work);
        self.work_left -= work.min(most_work);
        needless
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
