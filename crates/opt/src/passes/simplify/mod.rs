//! Simplification: one forward walk that reads a body and writes a new one. Each instruction is simplified before it
//! is written, so whatever comes later sees only simplified operands.
//!
//! Several classic passes share the walk, since each feeds the others. Each has its own state, in its own file:
//!
//! | File | Keeps |
//! |---|---|
//! | `ssa` | the current value of each promoted variable |
//! | `value_numbering` | the pure instructions that are available |
//! | `memory` | what each pointer was last seen to hold |
//! | `ranges` | the range of each integer, and what the branches that lead here have tested |
//! | `counters` | the counters of the loops around this point |
//! | `float_bounds` | nothing: it works out the bounds of a float on demand |
//! | `if_conversion` | nothing: it decides whether an `If` can become selects |
//!
//! The [`Walk`] consults them: `algebra` for operations, `composites` for their parts, `accesses` for variables,
//! `calls` for arguments and parameters, `control` for regions, and `inclusive_limits` for a loop's test.

mod accesses;
mod algebra;
mod calls;
mod composites;
mod control;
mod counters;
mod float_bounds;
mod if_conversion;
mod inclusive_limits;
mod memory;
mod output;
mod ranges;
mod ssa;
mod value_numbering;

use shc_base::arena::SideTable;
use shc_ir::{Body, Cutoffs, Effects, FunctionId, Inst, InstId, Kind, Loops, Module, RegionTree, Value};
use shc_types::TypeId;

use crate::analysis::ModuleFacts;
use crate::analysis::arguments::Arguments;
use crate::analysis::promotion::Promotion;
use crate::analysis::range::Range;
use control::Frames;
use counters::Counters;
use memory::Memory;
use output::Output;
use ranges::Ranges;
use ssa::Ssa;
use value_numbering::ValueNumbering;

/// Stands where a table needs a value that nothing will read.
const UNUSED: Value = Value::inst(InstId::new(0));

/// The tables of a walk, whose memory is reused from one function to the next.
#[derive(Default)]
pub struct Simplifier {
    /// What the calls so far pass to deferred functions.
    pub arguments: Arguments,
    /// The last body's new `Var`s that hold an array, stay in memory and start as a constant.
    pub zeroed_arrays: Vec<InstId>,
    promotion: Promotion,
    loops: Loops,
    values: SideTable<InstId, Value>,
    ssa: Ssa,
    numbering: ValueNumbering,
    memory: Memory,
    ranges: Ranges,
    counters: Counters,
    frames: Frames,
    operands: Vec<Value>,
}

impl Simplifier {
    /// Gives the new body, and the starts of its loops that are not known to end.
    pub fn run(
        &mut self,
        module: &mut Module,
        facts: &ModuleFacts,
        function: FunctionId,
        body: &Body,
        tree: &RegionTree,
    ) -> (Body, Vec<InstId>) {
        let Self {
            arguments,
            zeroed_arrays,
            promotion,
            loops,
            values,
            ssa,
            numbering,
            memory,
            ranges,
            counters,
            frames,
            operands,
        } = self;
        let size = body.insts.len();
        promotion.compute(&module.store, body, tree);
        loops.compute(body, tree);
        values.reset(size, UNUSED);
        ssa.reset(promotion.variable_count());
        numbering.reset(size);
        memory.reset(size, module.globals.len());
        ranges.reset(module, function, size);
        zeroed_arrays.clear();
        let mut walk = Walk {
            input: Input { function, body, tree, promotion, loops, facts },
            out: Output::new(module, body),
            cutoffs: Cutoffs::current(),
            keeps_floats: facts.calls[function].feeds_invariant,
            rule_depth: 0,
            tables: Vec::new(),
            arguments,
            zeroed_arrays,
            values,
            ssa,
            numbering,
            memory,
            ranges,
            counters,
            frames,
        };
        walk.run(operands);
        (walk.out.body, walk.counters.take_unproved_loops())
    }
}

/// The body being read, and what is known of it beforehand.
#[derive(Clone, Copy)]
struct Input<'a> {
    function: FunctionId,
    body: &'a Body,
    tree: &'a RegionTree,
    promotion: &'a Promotion,
    loops: &'a Loops,
    facts: &'a ModuleFacts,
}

struct Walk<'a> {
    input: Input<'a>,
    out: Output<'a>,
    cutoffs: Cutoffs,
    /// Whether float arithmetic must stay as it was written, because it may feed an invariant position.
    keeps_floats: bool,
    /// How many rules are building their replacements, one inside another.
    rule_depth: u32,
    /// The new `Var`s that hold a constant array and are never written.
    tables: Vec<InstId>,
    arguments: &'a mut Arguments,
    zeroed_arrays: &'a mut Vec<InstId>,
    /// The new value of each instruction of the input.
    values: &'a mut SideTable<InstId, Value>,
    ssa: &'a mut Ssa,
    numbering: &'a mut ValueNumbering,
    memory: &'a mut Memory,
    ranges: &'a mut Ranges,
    counters: &'a mut Counters,
    frames: &'a mut Frames,
}

impl Walk<'_> {
    fn run(&mut self, args: &mut Vec<Value>) {
        let (body, mut next) = (self.input.body, self.parameters());
        self.hoist_array_lengths();
        while let Some(inst) = body.insts.get(next) {
            let id = InstId::new(next);
            self.out.at = inst.at;
            args.clear();
            args.extend(body.args(inst).iter().map(|&arg| self.new_value(arg)));
            if inst.kind.has(Effects::CONTROL) {
                next = self.control(id, inst.kind, args);
            } else {
                self.values[id] = self.instruction(id, inst, args);
                next += 1;
            }
        }
    }

    /// What a value of the input has become.
    #[inline]
    fn new_value(&self, old: Value) -> Value {
        old.as_inst().map_or(old, |id| self.values[id])
    }

    #[inline]
    fn instruction(&mut self, id: InstId, inst: &Inst, args: &mut [Value]) -> Value {
        match inst.kind {
            Kind::Alu(op) => self.alu(op, inst.ty, args),
            Kind::Construct => self.construct(inst.ty, args),
            Kind::Extract(index) => self.extract(inst.ty, args[0], index),
            Kind::Insert(index) => self.insert(inst.ty, args[0], index, args[1]),
            Kind::ExtractDynamic => self.extract_dynamic(inst.ty, args[0], args[1]),
            Kind::Shuffle(components) => self.shuffle(inst.ty, [args[0], args[1]], components),
            Kind::Var => self.declare(id, inst.ty, args),
            Kind::Access => self.access(inst, args),
            Kind::Load => self.load(inst, args[0]),
            Kind::Store => self.store_to(inst, args[0], args[1]),
            Kind::Input(io) => {
                let range = self.ranges.of_input(self.out.module, io, None);
                self.number(inst.kind, inst.ty, args, range)
            }
            Kind::Phi(position) => self.frames.result(position),
            Kind::Nop => UNUSED,
            Kind::Call(callee) => self.call(callee, inst.ty, args),
            // The table of effects says all that matters of the rest.
            kind if kind.is_pure() => self.number(kind, inst.ty, args, Range::ANY),
            kind => {
                self.memory.note_effects(&self.out, kind.effects(), args);
                self.push(kind, inst.ty, args, Range::ANY)
            }
        }
    }

    /// Appends an instruction as it is.
    #[inline]
    fn push(&mut self, kind: Kind, ty: TypeId, args: &[Value], range: Range) -> Value {
        self.ranges.push(range);
        Value::inst(self.out.push(kind, ty, args))
    }

    /// Appends a pure instruction, unless an equal one is available.
    #[inline]
    fn number(&mut self, kind: Kind, ty: TypeId, args: &[Value], range: Range) -> Value {
        let key = value_numbering::Key::new(kind, ty, args);
        self.numbering.find(&self.out.body, &key).unwrap_or_else(|| {
            self.numbering.add(&key, self.out.body.insts.next_id());
            self.push(kind, ty, args, range)
        })
    }

    /// The same, for a value that is made of, or chosen from, the first `sources` of its operands.
    #[inline]
    fn number_parts(&mut self, kind: Kind, ty: TypeId, args: &[Value], sources: usize) -> Value {
        self.number(kind, ty, args, self.ranges.union(&self.out, ty, args[..sources].iter().copied()))
    }

    #[inline]
    fn range(&self, value: Value) -> Range {
        self.ranges.of(&self.out, value)
    }
}
