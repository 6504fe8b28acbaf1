//! Calls, and the queue of functions to lower.
//!
//! SPIR-V passes only pointers to whole variables, and none to buffers. So a function is lowered once for each shape
//! of its pointer arguments: the variable, or just its type where that can be passed, and the members on the path.
//! Indices travel as extra parameters. Textures and samplers are passed the same way, since several drivers crash on a
//! function that takes one.

use rustc_hash::FxHashMap;
use shc_base::arena::Id;
use shc_base::{Diagnostic, Span};
use shc_ir::{Body, Function, FunctionId, GlobalId, Kind, Value};
use shc_sema::interface::EntryPoint;
use shc_sema::program::{self, Operand, Program};
use shc_types::{AddressSpace, Text, Type, TypeId};
use smallvec::SmallVec;

use crate::bytes::Bytes;
use crate::place::{Place, PlaceId, Step};
use crate::values::Values;
use crate::{Lowering, MAX_INSTRUCTIONS, Slot, codes};

/// What a function of the IR does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Task {
    Source(program::FunctionId),
    /// An entry point, with its position in the module.
    Entry(Id<EntryPoint>, usize),
    /// Loads from a pointer piece by piece.
    Load,
    /// Stores through a pointer piece by piece.
    Store,
    /// Finds the length of an array in a buffer that a varying index chose.
    Length,
    /// Computes what depends on specialization constants.
    Initialize,
}

/// One step of a pointer argument's shape. Each argument is a run of steps from its variable to a `Stop`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Piece {
    /// A variable that is passed, with its pointer type.
    Passed(TypeId),
    Global(GlobalId),
    /// A member, or a descriptor at a constant index.
    Part(u32),
    Element,
    Bytes {
        ty: TypeId,
        is_view: bool,
    },
    Stop,
}

type Shape = SmallVec<[Piece; 6]>;

#[derive(Debug)]
pub(super) struct Instances {
    /// Indexed like the module's functions.
    tasks: Vec<(Task, Shape)>,
    /// Those without pointer parameters, indexed like the program's functions.
    plain: Vec<Option<FunctionId>>,
    shaped: FxHashMap<(Task, Shape), FunctionId>,
}

impl Instances {
    pub(super) fn new(program: &Program) -> Self {
        Self { tasks: Vec::new(), plain: vec![None; program.functions.len()], shaped: FxHashMap::default() }
    }
}

impl Lowering<'_> {
    fn source_of(&self, task: Task) -> Option<program::FunctionId> {
        match task {
            Task::Source(function) => Some(function),
            Task::Entry(entry, _) => Some(self.program.entry_points[entry].function),
            _ => None,
        }
    }

    pub(super) fn enqueue(&mut self, task: Task, result: TypeId) -> FunctionId {
        self.enqueue_shaped(task, Shape::new(), result)
    }

    fn enqueue_shaped(&mut self, task: Task, shape: Shape, result: TypeId) -> FunctionId {
        let (name, span): (Text, _) = match self.source_of(task).map(|id| self.program.functions[id]) {
            Some(source) => (self.name(source.name.symbol), source.span),
            None => (self.b.store.add_text(&format!("shc_{task:?}").to_lowercase()), Span::default()),
        };
        // The record of a function weighs as much as some instructions do.
        self.spent += 16 + shape.len();
        self.instances.tasks.push((task, shape));
        self.module.functions.add(Function { name, result, body: Body::default(), span })
    }

    fn instance(&mut self, task: Task, shape: Shape, result: TypeId) -> FunctionId {
        if let (Task::Source(source), true) = (task, shape.is_empty()) {
            let id = self.instances.plain[source.index()].unwrap_or_else(|| self.enqueue(task, result));
            return *self.instances.plain[source.index()].insert(id);
        }
        let key = (task, shape);
        self.instances.shaped.get(&key).copied().unwrap_or_else(|| {
            let id = self.enqueue_shaped(task, key.1.clone(), result);
            self.instances.shaped.insert(key, id);
            id
        })
    }

    pub(super) fn call(&mut self, id: program::FunctionId, operands: &[Operand]) -> Value {
        let function = &self.program.functions[id];
        let (mut shape, mut args) = (Shape::new(), Values::new());
        for (&operand, param) in operands.iter().zip(&self.program.nodes[function.params]) {
            let mut place = match self.slot(operand) {
                Slot::Place(place) => place,
                Slot::Held(handle) if self.places[handle].space == AddressSpace::Handle => handle,
                _ => {
                    args.push(self.value(operand));
                    continue;
                }
            };
            if let Some(seen) = self.b.store.pointee(param.ty).filter(|_| self.is_buffer(&self.places[place])) {
                place = self.narrow(place, seen);
            }
            self.pass(place, &mut shape, &mut args);
            shape.push(Piece::Stop);
        }
        let callee = self.instance(Task::Source(id), shape, function.result);
        self.b.push(Kind::Call(callee), function.result, &args)
    }

    pub(super) fn call_transfer(&mut self, task: Task, place: PlaceId, value: Option<Value>) -> Value {
        let (mut shape, mut args) = (Shape::new(), Values::new());
        self.pass(place, &mut shape, &mut args);
        args.extend(value);
        let result = match task {
            Task::Load => self.places[place].ty,
            Task::Length => TypeId::U32,
            _ => TypeId::VOID,
        };
        let callee = self.instance(task, shape, result);
        self.b.push(Kind::Call(callee), result, &args)
    }

    /// Takes a place apart into its shape and the values that [`Self::receive`] rebuilds it from.
    fn pass(&mut self, place: PlaceId, shape: &mut Shape, args: &mut Values) {
        let Place { step, ty, space, .. } = self.places[place];
        if let Step::Member(outer, _) | Step::Element(outer, _) | Step::Bytes(outer, _) = step {
            self.pass(outer, shape, args);
        }
        shape.push(match step {
            Step::Variable(variable) => match variable.as_global() {
                Some(global) if space != AddressSpace::Private => Piece::Global(global),
                _ => {
                    args.push(variable);
                    Piece::Passed(self.type_of(variable))
                }
            },
            Step::Member(_, index) => Piece::Part(index),
            Step::Element(whole, index) => match (self.b.store.ty(self.places[whole].ty), self.known(index)) {
                // As a parameter, the index would make the module ask for non-uniform indexing.
                (Type::BindingArray { .. }, Some(index)) => Piece::Part(index),
                _ => {
                    args.push(self.reinterpret(index, TypeId::U32));
                    Piece::Element
                }
            },
            Step::Bytes(_, bytes) => {
                args.push(self.position(bytes, 1));
                args.extend(bytes.end);
                Piece::Bytes { ty, is_view: bytes.end.is_some() }
            }
        });
    }

    /// Makes the parameters for the next pointer of a shape.
    fn receive(&mut self, shape: &mut impl Iterator<Item = Piece>) -> PlaceId {
        let number = |this: &mut Self| this.b.push(Kind::Param, TypeId::U32, &[]);
        let variable = match shape.next() {
            Some(Piece::Passed(pointer)) => self.b.push(Kind::Param, pointer, &[]),
            Some(Piece::Global(global)) => Value::global(global),
            _ => unreachable!("a shape starts with a variable"),
        };
        let mut place = self.root(variable);
        for piece in shape {
            place = match piece {
                Piece::Part(index) => self.part(place, index),
                Piece::Element => {
                    let index = number(self);
                    self.element(place, index)
                }
                Piece::Bytes { ty, is_view } => {
                    let (variable, end) = (Some(number(self)), is_view.then(|| number(self)));
                    let granule = self.b.store.info(ty).align;
                    // A buffer's own offset is always zero.
                    let bytes = match self.b.store.ty(ty) {
                        Type::Buffer(_) => Bytes { fixed: 0, variable: None, granule: 1 << 31, end },
                        _ => Bytes { fixed: 0, variable, granule, end },
                    };
                    self.within(place, Step::Bytes(place, bytes), ty)
                }
                _ => break,
            };
        }
        place
    }

    pub(super) fn lower_functions(&mut self) -> Result<(), Diagnostic> {
        let mut done = 0;
        while let Some((task, shape)) = self.instances.tasks.get_mut(done) {
            let (task, shape, id) = (*task, std::mem::take(shape), FunctionId::new(done));
            self.b.at = self.module.functions[id].span.start;
            // A copy takes time for each of its nodes, whether or not they make code.
            let copied = self.source_of(task).filter(|_| !shape.is_empty());
            let visited = copied.map_or(0, |source| self.program.functions[source].body.len());
            self.function(task, &mut shape.into_iter());
            if let Some(refusal) = self.refusal.take() {
                return Err(refusal);
            } else if self.is_over_budget() {
                return Err(self.too_large(task));
            }
            self.spent += self.weight().max(self.places.len()).max(visited);
            self.module.functions[id].body = self.b.finish();
            self.places.clear();
            done += 1;
        }
        let mut ranks = vec![0; self.program.functions.len()];
        self.pipeline.functions.iter().zip(1u32..).for_each(|(function, rank)| ranks[function.index()] = rank);
        let mut order: Vec<_> = self.module.functions.ids().collect();
        order.sort_by_key(|id| self.source_of(self.instances.tasks[id.index()].0).map(|source| ranks[source.index()]));
        self.module.callees_first = order;
        if self.options.debug_info {
            let scopes = |id: &program::FunctionId| &self.program.scopes[self.program.functions[*id].scopes];
            self.module.debug.scopes =
                self.pipeline.functions.iter().flat_map(scopes).map(|scope| scope.span).collect();
        }
        Ok(())
    }

    #[cold]
    fn too_large(&self, task: Task) -> Diagnostic {
        let span = self.source_of(task).map(|id| self.program.functions[id].name.span);
        let message = format!("the generated code exceeds the limit of {MAX_INSTRUCTIONS} instructions");
        Diagnostic::error(codes::CODE_SIZE, span, message).note(
            "a function is copied for each variable and member that its pointer arguments name, \
             and a padded structure is stored member by member",
        )
    }

    fn function(&mut self, task: Task, shape: &mut impl Iterator<Item = Piece>) {
        self.entry = if let Task::Entry(entry, position) = task { Some((entry, position)) } else { None };
        let source = self.source_of(task);
        self.guards_writes = source.is_some_and(|source| self.discards.guards(source));
        let mut result = None;
        match (task, source.map(|source| &self.program.functions[source])) {
            (_, Some(function)) => {
                match self.entry {
                    Some((entry, position)) => self.enter(entry, position),
                    None => self.parameters(function, shape),
                }
                self.nodes(function.body);
                self.b.at = function.span.end.saturating_sub(1);
                // A bounded loop has an exit that the source did not have to expect.
                result = (function.result != TypeId::VOID && !self.b.is_closed()).then(|| self.zero(function.result));
            }
            (Task::Load, _) => {
                let place = self.receive(shape);
                result = Some(self.load_pieces(place));
            }
            (Task::Length, _) => {
                let array = self.receive(shape);
                result = Some(self.search_length(array));
            }
            (Task::Store, _) => {
                let place = self.receive(shape);
                let value = self.b.push(Kind::Param, self.places[place].ty, &[]);
                self.store_pieces(place, value);
            }
            _ => self.initialize(),
        }
        if !self.b.is_closed() {
            self.leave(result);
        }
    }

    fn parameters(&mut self, function: &program::Function, shape: &mut impl Iterator<Item = Piece>) {
        for id in function.params.ids() {
            let ty = self.program.nodes[id].ty;
            self.slots[id.index()] = match self.b.store.ty(ty) {
                Type::Pointer { .. } => Slot::Place(self.receive(shape)),
                Type::Texture(_) | Type::Sampler { .. } | Type::BindingArray { .. } => Slot::Held(self.receive(shape)),
                _ => Slot::Value(self.b.push(Kind::Param, ty, &[])),
            };
        }
        for id in function.params.ids() {
            if let Slot::Value(value) = self.slots[id.index()] {
                self.slots[id.index()] = self.result(value, self.program.nodes[id].ty);
            }
        }
    }
}
