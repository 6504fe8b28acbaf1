//! The queue of functions to lower, and the limit on how far they may grow.
//!
//! SPIR-V passes only pointers to whole variables, and none to buffers. So a function is lowered once for each *shape*
//! of its pointer arguments: the variable, or just its type where that can be passed, and the members on the path.
//! Indices travel as extra parameters. Textures and samplers are passed the same way, since several drivers crash on a
//! function that takes one.
//!
//! ```text
//! f(&lights.list[i].colour)    shape: Global(lights), Part(list), Element, Part(colour), Stop    passes: i
//! ```
//!
//! Both SPIR-V and the optimiser take it that no parameter aliases another or a private variable. Where wgpu's dialect
//! has let that through, a shape names each private variable and passes any other only once, so a function still has
//! one route to each.

use rustc_hash::FxHashMap;
use shc_base::arena::SideTable;
use shc_base::{Sort, Span};
use shc_consteval::Store;
use shc_ir::{Body, Function, FunctionId, GlobalId};
use shc_sema::Pipeline;
use shc_sema::program::{self, Program};
use shc_types::TypeId;
use smallvec::SmallVec;

use super::{Entry, ModuleLowering};

/// The most instructions that a module may grow to, which is about as many as SPIR-V can number.
pub(crate) const MAX_INSTRUCTIONS: usize = 1 << 22;
/// The record of a function takes as much memory as this many instructions.
const FUNCTION_WEIGHT: usize = 16;

/// What a function of the IR does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Task {
    Source(program::FunctionId),
    Entry(Entry),
    /// Loads from a pointer piece by piece.
    Load,
    /// Stores through a pointer piece by piece.
    Store,
    /// Finds the length of an array in a buffer that a varying index chose.
    Length,
    /// Computes what depends on specialization constants.
    Initialize,
}

impl Task {
    pub fn source(self, program: &Program) -> Option<program::FunctionId> {
        match self {
            Self::Source(function) => Some(function),
            Self::Entry(entry) => Some(program.entry_points[entry.source].function),
            Self::Load | Self::Store | Self::Length | Self::Initialize => None,
        }
    }
}

/// One step of a shape. Each argument is a run of steps from its variable to a `Stop`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Piece {
    /// A variable that is passed, with its pointer type.
    Passed(TypeId),
    /// The variable that was already passed at this position.
    Again(u32),
    Global(GlobalId),
    /// A member, or a descriptor at a constant index.
    Part(u32),
    /// An element, whose index is passed.
    Element,
    /// Bytes of an array of words, whose offset is passed, and for a view its end too.
    Bytes {
        ty: TypeId,
        is_view: bool,
    },
    Stop,
}

pub(crate) type Shape = SmallVec<[Piece; 6]>;

/// A function of the IR that has no body yet.
pub(crate) struct Instance {
    pub id: FunctionId,
    pub task: Task,
    pub shape: Shape,
}

#[derive(Debug)]
pub(crate) struct Instances {
    tasks: SideTable<FunctionId, (Task, Shape)>,
    /// How many have been taken from the queue.
    taken: usize,
    /// The one instance of each function that has no shape.
    plain: SideTable<program::FunctionId, Option<FunctionId>>,
    shaped: FxHashMap<(Task, Shape), FunctionId>,
    /// How much of [`MAX_INSTRUCTIONS`] is gone, without the function being lowered.
    pub spent: usize,
}

impl Instances {
    pub(super) fn new(program: &Program) -> Self {
        let plain = SideTable::filled(program.functions.len(), None);
        Self { tasks: SideTable::default(), taken: 0, plain, shaped: FxHashMap::default(), spent: 0 }
    }

    pub fn take_next(&mut self) -> Option<Instance> {
        let id = FunctionId::new(self.taken);
        let (task, shape) = self.tasks.get_mut(id)?;
        self.taken += 1;
        Some(Instance { id, task: *task, shape: std::mem::take(shape) })
    }

    /// The functions that lowering made up call no others, so they come first. The rest follow their sources' order,
    /// with an entry point after any instance of its own source.
    pub(super) fn callees_first(&self, program: &Program, pipeline: &Pipeline) -> Vec<FunctionId> {
        let mut ranks = SideTable::filled(program.functions.len(), 0);
        pipeline.functions.iter().zip(0u32..).for_each(|(&function, rank)| ranks[function] = rank);
        let mut order = Vec::from_iter(self.tasks.iter().map(|(id, _)| id));
        order.order_by(|&id| {
            let task = self.tasks[id].0;
            (task.source(program).map(|source| ranks[source]), matches!(task, Task::Entry(_)))
        });
        order
    }
}

impl ModuleLowering<'_> {
    /// The function that does `task` for this shape, which is queued if it is new.
    pub fn instance(&mut self, store: &mut Store, task: Task, shape: Shape, result: TypeId) -> FunctionId {
        if let (Task::Source(source), true) = (task, shape.is_empty()) {
            let id = self.instances.plain[source].unwrap_or_else(|| self.enqueue(store, task, shape, result));
            return *self.instances.plain[source].insert(id);
        }
        let key = (task, shape);
        self.instances.shaped.get(&key).copied().unwrap_or_else(|| {
            let id = self.enqueue(store, task, key.1.clone(), result);
            self.instances.shaped.insert(key, id);
            id
        })
    }

    pub(super) fn enqueue(&mut self, store: &mut Store, task: Task, shape: Shape, result: TypeId) -> FunctionId {
        let (name, span) = match task.source(self.program).map(|id| &self.program.functions[id]) {
            Some(source) => (self.name(store, source.name.symbol), source.span),
            None => (store.add_text(&format!("shc_{task:?}").to_lowercase()), Span::default()),
        };
        self.instances.spent += FUNCTION_WEIGHT + shape.len();
        self.instances.tasks.push((task, shape));
        self.ir.functions.add(Function { name, result, body: Body::default(), span })
    }
}
