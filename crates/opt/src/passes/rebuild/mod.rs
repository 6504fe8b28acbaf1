//! The forward pass. It reads a body in order and writes a new one, simplifying each instruction before it is written,
//! so that whatever comes later sees only simplified operands.

mod arithmetic;
mod composites;
mod control;
mod facts;
mod memory;
mod numbering;
mod select;

use std::mem;

pub use arithmetic::is_word;
use control::Regions;
use memory::Clocks;
pub use memory::is_read_only;
use numbering::Numbering;
use shc_ir::Cutoffs;
use shc_ir::{Body, Effect, FunctionId, Inst, InstId, Kind, Loops, Module, RegionTree, Value};
use shc_types::TypeId;

use super::plan::Plan;
use super::range::Range;
use super::reset;
use super::survey::Survey;

/// What is known of a new instruction.
#[derive(Clone, Copy, Debug)]
struct Note {
    /// Where the rebuilding has got to, which a branch may narrow for a time.
    range: Range,
    /// For a variable in memory, when it was last written.
    written: u32,
}

pub struct Rebuilder<'m> {
    pub module: &'m mut Module,
    pub survey: Survey,
    cutoffs: Cutoffs,
    /// Whether float arithmetic must stay as it was written, because it may feed an invariant position.
    keeps_floats: bool,
    plan: Plan,
    tree: RegionTree,
    loops: Loops,
    /// The new loops that are not known to end.
    pub unproved_loops: Vec<InstId>,
    input: Body,
    /// The new value of each instruction of `input`.
    values: Vec<Value>,
    /// The current value of each promoted variable.
    variables: Vec<Value>,
    out: Body,
    /// Indexed like `out`.
    notes: Vec<Note>,
    /// The ranges that branches have narrowed, as they were before.
    narrowed: Vec<(InstId, Range)>,
    numbering: Numbering,
    clocks: Clocks,
    regions: Regions,
    /// Each function's workgroup size, for the compute entry points.
    workgroup_sizes: Vec<Option<[Value; 3]>>,
    workgroup_size: Option<[Value; 3]>,
    /// How many rules are building their replacements, one inside another.
    rule_depth: u32,
    at: u32,
    scratch: Vec<Value>,
}

/// Stands where a table needs a value that nothing will read.
const UNUSED: Value = Value::inst(InstId::new(0));

impl<'m> Rebuilder<'m> {
    pub fn new(module: &'m mut Module, survey: Survey) -> Self {
        let mut workgroup_sizes = vec![None; module.functions.len()];
        for entry in &module.entry_points {
            workgroup_sizes[entry.function.index()] = Some(entry.workgroup_size);
        }
        Self {
            clocks: Clocks::new(module.globals.len()),
            module,
            survey,
            cutoffs: Cutoffs::current(),
            keeps_floats: false,
            plan: Plan::default(),
            tree: RegionTree::default(),
            loops: Loops::default(),
            unproved_loops: Vec::new(),
            input: Body::default(),
            values: Vec::new(),
            variables: Vec::new(),
            out: Body::default(),
            notes: Vec::new(),
            narrowed: Vec::new(),
            numbering: Numbering::default(),
            regions: Regions::default(),
            workgroup_sizes,
            workgroup_size: None,
            rule_depth: 0,
            at: 0,
            scratch: Vec::new(),
        }
    }

    pub fn run(&mut self, function: FunctionId, body: Body) -> Body {
        let len = body.insts.len();
        self.plan.compute(&self.module.store, &body);
        self.tree.compute(&body);
        self.loops.compute(&body, &self.tree);
        self.unproved_loops.clear();
        reset(&mut self.values, len, UNUSED);
        reset(&mut self.variables, self.plan.variable_count(), UNUSED);
        self.numbering.reset(len);
        self.notes.clear();
        self.notes.reserve(len);
        self.narrowed.clear();
        self.out.insts.reserve(len);
        self.out.operands.reserve(body.operands.len());
        self.workgroup_size = self.workgroup_sizes[function.index()];
        self.keeps_floats = self.survey.function(function).feeds_invariant;
        self.input = body;

        let (mut next, mut args) = (0, mem::take(&mut self.scratch));
        while next < len {
            let id = InstId::new(next);
            let inst = self.input.insts[id];
            self.at = inst.at;
            args.clear();
            args.extend(
                self.input.args(&inst).iter().map(|&arg| arg.as_inst().map_or(arg, |id| self.values[id.index()])),
            );
            if inst.kind.effect() == Effect::Control {
                next = self.control(id, inst.kind, &mut args);
            } else {
                self.values[next] = self.instruction(id, &inst, &mut args);
                next += 1;
            }
        }
        self.scratch = args;
        mem::take(&mut self.out)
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
            Kind::Input(io) => self.input(io, inst.ty),
            Kind::Phi(position) => self.regions.result(position),
            Kind::Nop => UNUSED,
            kind if kind.effect() == Effect::Pure => self.number(kind, inst.ty, args, Range::ANY),
            kind => {
                self.note_effects(kind, args);
                self.push(kind, inst.ty, args, Range::ANY)
            }
        }
    }

    /// Appends an instruction as it is.
    #[inline]
    fn push(&mut self, kind: Kind, ty: TypeId, args: &[Value], range: Range) -> Value {
        let args = self.out.operands.add_all(args.iter().copied());
        self.notes.push(Note { range, written: 0 });
        Value::inst(self.out.insts.add(Inst { kind, ty, args, at: self.at }))
    }

    /// Appends a pure instruction, unless an equal one is in scope.
    #[inline]
    fn number(&mut self, kind: Kind, ty: TypeId, args: &[Value], range: Range) -> Value {
        let hash = numbering::hash(kind, ty, args);
        if let Some(found) = self.numbering.find(&self.out, hash, kind, ty, args) {
            return found;
        }
        let value = self.push(kind, ty, args, range);
        self.numbering.add(hash, value);
        value
    }

    /// The new instruction that defines `value`.
    #[inline]
    fn definition(&self, value: Value) -> Option<(Kind, &[Value])> {
        let inst = &self.out.insts[value.as_inst()?];
        Some((inst.kind, self.out.args(inst)))
    }

    #[inline]
    fn index_of(&self, constant: Value) -> Option<u32> {
        self.module.store.integer(constant.as_constant()?).map(|index| index as u32)
    }
}
