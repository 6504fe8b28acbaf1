//! What lasts for the whole module. Most of it is declared before any function is lowered; tables, ports and
//! instances of functions are added as function bodies ask for them.

mod buffers;
mod declarations;
mod discards;
mod entry_points;
mod globals;
mod instances;
mod overrides;
mod survey;

use rustc_hash::FxHashMap;
use shc_base::arena::{Arena, SideTable};
use shc_base::{Diagnostic, Symbol};
use shc_consteval::{Store, ValueId};
use shc_ir::{Cutoffs, GlobalId, IoId, Module, Options, Port, Spec, Tally, Value};
use shc_sema::Pipeline;
use shc_sema::program::{self, OverrideId, Program};
use shc_types::{Stage, Text, TypeId};

pub(crate) use self::discards::DiscardFlag;
pub(crate) use self::entry_points::Entry;
pub(crate) use self::instances::{Instance, Instances, MAX_INSTRUCTIONS, Piece, Shape, Task};
use self::survey::Survey;
use crate::code::Code;

/// Copying a name up to this long is cheaper than looking for an earlier copy.
const LONGEST_COPIED_NAME: usize = 64;

pub(crate) struct ModuleLowering<'a> {
    pub program: &'a Program,
    pub pipeline: &'a Pipeline,
    pub options: &'a Options,
    pub cutoffs: Cutoffs,
    pub survey: Survey,
    /// The result, but for its store and its specialization constants, which the [`Code`] has until the end.
    pub ir: Module,
    pub instances: Instances,
    /// The variable for each of the program's that the pipeline uses.
    pub globals: SideTable<program::GlobalId, Option<GlobalId>>,
    /// The declaration of each binding array.
    pub binding_arrays: FxHashMap<GlobalId, &'a program::Global>,
    /// A constant, a specialization constant or a private variable for each override that the pipeline uses.
    pub overrides: SideTable<OverrideId, Option<Value>>,
    /// The function that computes what specialization constants cannot.
    pub initializer: Option<shc_ir::FunctionId>,
    pub discard_flag: Option<DiscardFlag>,
    /// The private variable that holds the subgroup size less one, for shuffles.
    last_lane: Option<GlobalId>,
    /// The variable that holds each constant which is indexed at run time.
    tables: FxHashMap<ValueId, GlobalId>,
    /// By port, type, stage and whether it is an output.
    ports: FxHashMap<(Port, TypeId, Stage, bool), IoId>,
    /// Stored once, however many copies of a function have them.
    long_names: FxHashMap<Symbol, Text>,
}

impl<'a> ModuleLowering<'a> {
    /// Declares the overrides, variables and entry points, and queues the entry points' functions.
    pub fn declare(
        program: &'a Program,
        pipeline: &'a Pipeline,
        options: &'a Options,
        code: &mut Code<'_>,
    ) -> Result<Self, Diagnostic> {
        let mut module = Self {
            program,
            pipeline,
            options,
            cutoffs: Cutoffs::current(),
            survey: Survey::new(program, pipeline, options, code.store()),
            ir: Module {
                options: options.clone(),
                has_divergent_barrier: program.has_divergent_barrier,
                ..Module::default()
            },
            instances: Instances::new(program),
            globals: SideTable::filled(program.globals.len(), None),
            binding_arrays: FxHashMap::default(),
            overrides: SideTable::default(),
            initializer: None,
            discard_flag: None,
            last_lane: None,
            tables: FxHashMap::default(),
            ports: FxHashMap::default(),
            long_names: FxHashMap::default(),
        };
        module.declare_overrides(code);
        module.declare_globals(code)?;
        module.declare_discard_flag(code);
        module.declare_entry_points(code)?;
        Ok(module)
    }

    pub fn finish(self, store: Store, specs: Arena<Spec>, tally: Tally) -> Module {
        let Self { program, pipeline, .. } = self;
        let callees_first = self.instances.callees_first(program, pipeline);
        let has_cooperative_matrices = self.survey.has_cooperative_matrices;
        let mut module = Module { store, specs, tally, callees_first, has_cooperative_matrices, ..self.ir };
        if self.options.debug_info {
            let scopes = |&id: &program::FunctionId| &program.scopes[program.functions[id].scopes];
            module.debug.scopes = pipeline.functions.iter().flat_map(scopes).map(|scope| scope.span).collect();
            declarations::describe(program, self.overrides.values(), &mut module);
        }
        module
    }

    pub fn name(&mut self, store: &mut Store, symbol: Symbol) -> Text {
        let text = self.program.names.text(symbol);
        if text.len() <= LONGEST_COPIED_NAME {
            return store.add_text(text);
        }
        *self.long_names.entry(symbol).or_insert_with(|| store.add_text(text))
    }
}
