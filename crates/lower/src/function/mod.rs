//! Lowering one function. Each node of the program becomes a [`Slot`], which later nodes read as their operand.
//!
//! A pointer becomes no instruction until memory is used: it is a [`Place`], a variable and a path into it.
//!
//! ```text
//! let p = &list[i];    Place: list, then element min(i, last)
//! *p += 1;             one access chain, a load and a store
//! ```

mod builtins;
mod bytes;
mod calls;
mod descriptors;
mod discard;
mod entry;
mod indexing;
mod matrix;
mod mesh;
mod nodes;
mod place;
mod ray_pipeline;
mod ray_query;
mod short_circuit;
mod transfer;
mod workgroup;

use shc_base::Diagnostic;
use shc_base::arena::{Arena, SideTable};
use shc_ir::{GlobalId, InstId, Kind, Options, Value};
use shc_sema::program::{self, NodeId, Operand, Program};
use shc_types::{Stage, TypeId};

use self::place::{Place, PlaceId};
use self::ray_query::Queries;
use crate::code::{Code, Values};
use crate::codes;
use crate::module::{Entry, Instance, MAX_INSTRUCTIONS, ModuleLowering, Task};

/// What a node of the program has become.
#[derive(Clone, Copy, Debug)]
enum Slot {
    Unset,
    Value(Value),
    /// A pointer.
    Place(PlaceId),
    /// A value or a handle that sits in memory which never changes, to be loaded where it is used.
    Held(PlaceId),
    /// A value with an array in it, and room for a variable that holds it if it is ever indexed at run time.
    Spillable(Value, InstId),
}

/// The memory that one function after another works in.
pub(crate) struct Scratch {
    slots: SideTable<NodeId, Slot>,
    places: Arena<Place>,
}

impl Scratch {
    pub fn new(program: &Program) -> Self {
        Self { slots: SideTable::filled(program.nodes.len(), Slot::Unset), places: Arena::with_capacity(64) }
    }
}

struct FunctionLowering<'f, 'a, 's> {
    program: &'a Program,
    options: &'a Options,
    module: &'f mut ModuleLowering<'a>,
    code: &'f mut Code<'s>,
    slots: &'f mut SideTable<NodeId, Slot>,
    places: &'f mut Arena<Place>,
    /// Which entry point it is.
    entry: Option<Entry>,
    /// The flag that `discard` sets, if this function may run afterwards.
    discard_flag: Option<GlobalId>,
    queries: Queries,
    /// The first error in its code.
    refusal: Option<Diagnostic>,
}

/// Gives an instance its body.
pub(crate) fn lower(
    instance: &Instance,
    module: &mut ModuleLowering<'_>,
    code: &mut Code<'_>,
    Scratch { slots, places }: &mut Scratch,
) -> Result<(), Diagnostic> {
    let (program, options, source) = (module.program, module.options, instance.task.source(module.program));
    let flag = module.discard_flag.as_ref().filter(|flag| source.is_some_and(|source| flag.guards[source]));
    let discard_flag = flag.map(|flag| flag.variable);
    let entry = if let Task::Entry(entry) = instance.task { Some(entry) } else { None };
    code.move_to(module.ir.functions[instance.id].span.start);
    places.clear();

    let mut function = FunctionLowering {
        program,
        options,
        module,
        code,
        slots,
        places,
        entry,
        discard_flag,
        queries: Queries::default(),
        refusal: None,
    };
    function.run(instance);
    if let Some(refusal) = function.refusal {
        return Err(refusal);
    } else if function.is_over_budget() {
        return Err(too_large(source.map(|source| &program.functions[source])));
    }
    // A copy takes time for each of its nodes, whether or not they make code.
    let visited = source.filter(|_| !instance.shape.is_empty()).map_or(0, |id| program.functions[id].body.len());
    module.instances.spent += code.weight().max(places.len()).max(visited);
    module.ir.functions[instance.id].body = code.finish();
    Ok(())
}

#[cold]
fn too_large(function: Option<&program::Function>) -> Diagnostic {
    let message = format!("the generated code exceeds the limit of {MAX_INSTRUCTIONS} instructions");
    Diagnostic::error(codes::CODE_SIZE, function.map(|function| function.name.span), message).note(
        "a function is copied for each variable and member that its pointer arguments name, \
         and a padded structure is stored member by member",
    )
}

impl FunctionLowering<'_, '_, '_> {
    fn run(&mut self, instance: &Instance) {
        let (program, shape) = (self.program, &mut instance.shape.iter().copied());
        let result = match instance.task {
            Task::Source(id) => {
                self.parameters(&program.functions[id], shape);
                self.body(&program.functions[id])
            }
            Task::Entry(entry) => {
                self.enter(entry);
                let source = &program.entry_points[entry.source];
                match source.stage {
                    Stage::Task | Stage::Mesh => {
                        self.run_mesh_stage(entry);
                        None
                    }
                    Stage::Vertex
                    | Stage::Fragment
                    | Stage::Compute
                    | Stage::RayGeneration
                    | Stage::AnyHit
                    | Stage::ClosestHit
                    | Stage::Miss => self.body(&program.functions[source.function]),
                }
            }
            Task::Load => {
                let place = self.receive(shape);
                Some(self.load_pieces(place))
            }
            Task::Store => {
                let place = self.receive(shape);
                let value = self.code.push(Kind::Param, self.places[place].ty, &[]);
                self.store_pieces(place, value);
                None
            }
            Task::Length => {
                let array = self.receive(shape);
                Some(self.search_length(array))
            }
            Task::Initialize => {
                self.initialize();
                None
            }
        };
        if !self.code.is_closed() {
            self.leave(result);
        }
    }

    /// Gives the result of falling off the end, where the IR cannot see that nothing does.
    fn body(&mut self, function: &program::Function) -> Option<Value> {
        self.nodes(function.body);
        self.code.move_to(function.span.end.saturating_sub(1));
        (function.result != TypeId::VOID && !self.code.is_closed()).then(|| self.code.zero(function.result))
    }

    fn initialize(&mut self) {
        for (variable, init) in self.module.computed_at_start() {
            self.nodes(init.nodes);
            if self.is_over_budget() {
                return;
            }
            let value = self.value(init.value);
            self.code.effect(Kind::Store, &[variable, value]);
        }
    }

    fn leave(&mut self, result: Option<Value>) {
        match self.entry {
            Some(entry) => self.leave_entry(entry, result),
            None => self.code.effect(Kind::Return, result.as_slice()),
        }
    }

    /// Whether to give up on code that can grow faster than its source. The end of the function reports it.
    #[inline]
    fn is_over_budget(&self) -> bool {
        self.module.instances.spent + self.code.weight() > MAX_INSTRUCTIONS
    }

    #[inline]
    fn slot(&self, operand: Operand) -> Slot {
        match operand.source() {
            program::Source::Const(value) => Slot::Value(value.into()),
            program::Source::Node(node) => self.slots[node],
        }
    }

    #[inline]
    fn value(&mut self, operand: Operand) -> Value {
        match self.slot(operand) {
            Slot::Value(value) | Slot::Spillable(value, _) => value,
            Slot::Held(place) => self.load(place),
            Slot::Place(_) | Slot::Unset => unreachable!("a checked program uses only values here"),
        }
    }

    #[inline(always)]
    fn values(&mut self, operands: &[Operand]) -> Values {
        let mut values = Values::new();
        for &operand in operands {
            values.push(self.value(operand));
        }
        values
    }

    #[inline]
    fn place_of(&self, pointer: Operand) -> PlaceId {
        match self.slot(pointer) {
            Slot::Place(place) => place,
            _ => unreachable!("a checked program uses only pointers here"),
        }
    }

    /// Runs `then` only if `condition` holds.
    fn when(&mut self, condition: Value, then: impl FnOnce(&mut Self)) {
        self.code.open(Kind::If, &[condition]);
        then(self);
        self.code.close();
    }

    /// Runs `body` for each u32 from `first` up to, but without, `limit`.
    fn count(&mut self, [first, limit, step]: [Value; 3], body: impl FnOnce(&mut Self, Value)) {
        let index = self.code.open_count(first, limit);
        body(self, index);
        self.code.close_count(index, step);
    }

    /// A composite whose parts `make` gives, by position.
    fn assemble(&mut self, ty: TypeId, mut make: impl FnMut(&mut Self, u32) -> Value) -> Value {
        let parts: Values = (0..self.code.store().part_count(ty).unwrap_or(0)).map(|index| make(self, index)).collect();
        self.code.push(Kind::Construct, ty, &parts)
    }
}
