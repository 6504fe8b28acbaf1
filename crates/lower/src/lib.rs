//! From the checked program to the IR, with WGSL's exact meaning. `docs/vulkan.md` describes the result.
//!
//! Variables and overrides come first. Then functions are lowered from a queue that starts with the entry points and
//! grows as calls are met, each in one pass over its nodes.

mod body;
mod builtins;
mod bytes;
mod calls;
mod declarations;
mod descriptors;
mod discard;
mod entry;
mod globals;
mod math;
mod overrides;
mod place;
mod short_circuit;
mod survey;
mod texture;
mod transfer;
mod values;
mod workgroup;

use rustc_hash::FxHashMap;
use shc_base::arena::{Arena, Id};
use shc_base::{Diagnostic, Span, Symbol};
use shc_consteval::{Store, ValueId};
use shc_ir::{Cutoffs, GlobalId, InstId, IoId, Module, Options, Port, Value};
use shc_opt::Expander;
use shc_sema::Pipeline;
use shc_sema::interface::EntryPoint;
use shc_sema::program::Program;
use shc_types::{Binding, Stage, Text, TypeId};

/// The codes of the errors that lowering reports.
pub mod codes {
    shc_base::codes! {
        BINDING_COUNT = "binding-count": "A runtime-sized binding array is indexed at run time, and its length was not given.",
        CODE_SIZE = "code-size": "The generated code would be larger than the limit.",
        SPECIALIZATION = "specialization": "Vulkan cannot express a size that depends on specialization constants.",
    }
}

/// The most instructions that a module may grow to, which is about as many as SPIR-V can number.
const MAX_INSTRUCTIONS: usize = 1 << 22;

/// Lowers the entry points of `pipeline`.
pub fn lower(
    program: &Program,
    pipeline: &Pipeline,
    mut store: Store,
    options: &Options,
) -> Result<Module, Diagnostic> {
    let mut lowering = Lowering {
        program,
        pipeline,
        options,
        cutoffs: Cutoffs::current(),
        survey: survey::Survey::new(program, pipeline, &store),
        b: Expander::new(&mut store, options.gates),
        module: Module { options: options.clone(), ..Module::default() },
        globals: vec![None; program.globals.len()],
        overrides: overrides::Overrides::default(),
        instances: calls::Instances::new(program),
        discards: discard::Discards::default(),
        tables: FxHashMap::default(),
        ports: FxHashMap::default(),
        small_numbers: [None; 16],
        long_names: FxHashMap::default(),
        binding_arrays: FxHashMap::default(),
        last_lane: None,
        refusal: None,
        spent: 0,
        slots: vec![Slot::Unset; program.nodes.len()],
        places: Arena::with_capacity(64),
        regions: Vec::new(),
        block: 0,
        entry: None,
        guards_writes: false,
    };
    lowering.b.body.insts.reserve(program.nodes.len().min(1024) + 16);
    lowering.b.body.operands.reserve(program.nodes.len().min(1024) * 2 + 16);
    lowering.declare_overrides();
    lowering.declare_globals()?;
    lowering.plan_discards();
    lowering.declare_entry_points()?;
    lowering.lower_functions()?;
    let Lowering { module, overrides, b: Expander { builder, tally, .. }, .. } = lowering;
    let specs = builder.specs;
    let mut module = Module { store, specs, tally, ..module };
    if options.debug_info {
        declarations::describe(program, &overrides.values, &mut module);
    }
    debug_assert_eq!(shc_ir::check(&module), Ok(()));
    Ok(module)
}

/// What a node of the program has become.
#[derive(Clone, Copy, Debug)]
enum Slot {
    Unset,
    Value(Value),
    /// A pointer.
    Place(place::PlaceId),
    /// A value or a handle that sits in memory which never changes, to be loaded where it is used.
    Held(place::PlaceId),
    /// A value with an array in it. The `Nop` becomes a variable that holds it if it is ever indexed at run time.
    Spillable(Value, InstId),
}

struct Lowering<'a> {
    program: &'a Program,
    pipeline: &'a Pipeline,
    options: &'a Options,
    cutoffs: Cutoffs,
    survey: survey::Survey,
    b: Expander<'a>,
    /// All but its store, which the builder has.
    module: Module,
    /// Indexed like the program's.
    globals: Vec<Option<GlobalId>>,
    overrides: overrides::Overrides,
    instances: calls::Instances,
    discards: discard::Discards,
    /// The variable that holds each constant which is indexed at run time.
    tables: FxHashMap<ValueId, GlobalId>,
    ports: FxHashMap<(Port, TypeId, Stage, bool), IoId>,
    small_numbers: [Option<ValueId>; 16],
    /// Stored once, however many copies of a function have them.
    long_names: FxHashMap<Symbol, Text>,
    /// The binding that each has in the source, and where it is declared.
    binding_arrays: FxHashMap<GlobalId, (Binding, Span)>,
    /// The private variable that holds the subgroup size less one, for shuffles.
    last_lane: Option<GlobalId>,
    /// The first error in a function's code. The end of the function reports it.
    refusal: Option<Diagnostic>,
    /// How much of [`MAX_INSTRUCTIONS`] the finished functions took.
    spent: usize,

    // The rest is about the function being lowered.
    /// Indexed like the program's nodes.
    slots: Vec<Slot>,
    places: Arena<place::Place>,
    regions: Vec<body::Region>,
    /// Changes whenever a value might go out of scope.
    block: u32,
    /// The entry point that it is, and that entry point's position in the module.
    entry: Option<(Id<EntryPoint>, usize)>,
    guards_writes: bool,
}

impl Lowering<'_> {
    /// The size of the function so far, in instructions. One with a long list of operands counts as several.
    #[inline]
    fn weight(&self) -> usize {
        self.b.body.insts.len().max(self.b.body.operands.len() / 4)
    }

    /// Whether to give up on code that can grow faster than its source. The end of the function reports it.
    #[inline]
    fn is_over_budget(&self) -> bool {
        self.spent + self.weight() > MAX_INSTRUCTIONS
    }
}
