//! One invocation: control flow, and sending each other instruction to its family.

use std::mem;

use rspirv::spirv::{GlslStd450Op, Op, Scope};

use super::memory::Shared;
use super::module::{Id, Inst, Module, Shape};
use super::{Cell, Trap, Undefined, float, integer, subgroup, unsupported};

/// Why an invocation is not running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// It is before a subgroup operation or a loop's next turn, and waits for its subgroup.
    Subgroup,
    /// It is before a barrier of the workgroup.
    Barrier,
    Finished,
}

/// A core opcode, or one of GLSL.std.450.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Core(Op),
    Glsl(GlslStd450Op),
}

pub struct Invocation<'a> {
    pub module: &'a Module<'a>,
    pub cells: Vec<Cell>,
    /// The position in the code of the next instruction.
    pub next: usize,
    /// The position of each call that has not returned, and the block that holds it.
    pub calls: Vec<(usize, Id)>,
    block: Id,
}

impl<'a> Invocation<'a> {
    pub fn new(module: &'a Module<'a>) -> Self {
        Self { module, cells: module.cells.clone(), next: module.info(module.entry).place, calls: Vec::new(), block: 0 }
    }

    pub fn value(&self, id: Id) -> &[Cell] {
        &self.cells[self.module.range(id)]
    }

    pub fn set(&mut self, id: Id, value: &[Cell]) {
        self.cells[self.module.range(id)].copy_from_slice(value);
    }

    pub fn run(&mut self, shared: &mut Shared<'_>) -> Result<Pause, Trap> {
        let mut out = Vec::new();
        loop {
            shared.steps = shared.steps.checked_sub(1).ok_or(Trap::TooLong)?;
            let inst = self.module.code[self.next];
            out.clear();
            match inst.op {
                Op::ControlBarrier if self.value(inst.args[0])[0] == Ok(Scope::Subgroup as u64) => {
                    return Ok(Pause::Subgroup);
                }
                Op::ControlBarrier => return Ok(Pause::Barrier),
                op if subgroup::is_operation(op) => return Ok(Pause::Subgroup),
                Op::Branch | Op::BranchConditional | Op::Switch => {
                    let target = self.target(inst)?;
                    if self.module.has_subgroup_operations && self.module.info(target).place < self.next {
                        return Ok(Pause::Subgroup);
                    }
                    self.jump(target, &mut out);
                }
                Op::FunctionCall => self.call(inst.args),
                Op::Return | Op::ReturnValue => {
                    let Some((call, block)) = self.calls.pop() else { return Ok(Pause::Finished) };
                    if let Some(&value) = inst.args.first() {
                        self.copy(value, self.module.code[call].result);
                    }
                    (self.next, self.block) = (call + 1, block);
                }
                Op::Unreachable => return Err(Undefined::Unreachable.into()),
                _ => {
                    self.compute(shared, inst, &mut out)?;
                    if inst.result != 0 && !out.is_empty() {
                        self.set(inst.result, &out);
                    }
                    self.next += 1;
                }
            }
        }
    }

    fn copy(&mut self, from: Id, to: Id) {
        self.cells.copy_within(self.module.range(from), self.module.info(to).place);
    }

    /// The label that a branch goes to.
    pub fn target(&self, inst: Inst<'_>) -> Result<Id, Undefined> {
        if inst.op == Op::Branch {
            return Ok(inst.args[0]);
        }
        let selector = self.value(inst.args[0])[0]?;
        Ok(if inst.op == Op::BranchConditional {
            inst.args[if selector != 0 { 1 } else { 2 }]
        } else {
            let mut cases = inst.args[2..].chunks(2);
            cases.find(|case| u64::from(case[0]) == selector).map_or(inst.args[1], |case| case[1])
        })
    }

    /// Enters a block. Its phis all read their operands before any of them changes.
    pub fn jump(&mut self, label: Id, incoming: &mut Vec<Cell>) {
        let (module, from) = (self.module, mem::replace(&mut self.block, label));
        self.next = module.info(label).place + 1;
        let phis = module.code[self.next..].iter().take_while(|inst| inst.op == Op::Phi);
        for phi in phis.clone() {
            let pair = phi.args.chunks(2).find(|pair| pair[1] == from).expect("a phi names every predecessor");
            incoming.extend_from_slice(self.value(pair[0]));
        }
        let mut rest = &incoming[..];
        for phi in phis {
            let value = rest.split_off(..module.info(phi.result).size).expect("the cells that were read");
            self.set(phi.result, value);
            self.next += 1;
        }
    }

    fn call(&mut self, args: &[Id]) {
        self.calls.push((self.next, self.block));
        self.next = self.module.info(args[0]).place + 1;
        for &argument in &args[1..] {
            self.copy(argument, self.module.code[self.next].result);
            self.next += 1;
        }
    }

    /// Runs an instruction that goes on to the next, and leaves its result in `out`.
    fn compute(&mut self, shared: &mut Shared<'_>, inst: Inst<'_>, out: &mut Vec<Cell>) -> Result<(), Trap> {
        let args = inst.args;
        match inst.op {
            Op::Function | Op::SelectionMerge | Op::LoopMerge | Op::MemoryBarrier | Op::Undef => {}
            Op::Line | Op::NoLine | Op::Nop => {}
            Op::Label => self.block = inst.result,
            Op::Variable => {
                let Shape::Pointer(_, pointee) = self.module.info(inst.ty).shape else { unreachable!("it is valid") };
                let fresh = match args.get(1) {
                    Some(&initializer) => self.value(initializer).to_vec(),
                    None => vec![Err(Undefined::NeverWritten); self.module.info(pointee).size],
                };
                self.store(shared, inst.result, &fresh)?;
            }
            Op::AccessChain | Op::InBoundsAccessChain => out.extend(self.access_chain(shared, args)?),
            Op::ArrayLength => out.push(Ok(self.array_length(shared, args)?)),
            Op::Load | Op::AtomicLoad => self.load(shared, args[0], out)?,
            Op::Store | Op::AtomicStore => {
                out.extend_from_slice(self.value(args[if inst.op == Op::Store { 1 } else { 3 }]));
                self.store(shared, args[0], out)?;
            }
            op if op == Op::AtomicFAddEXT
                || (Op::AtomicExchange as u32..=Op::AtomicXor as u32).contains(&(op as u32)) =>
            {
                self.atomic(shared, inst, out)?;
            }
            Op::ExtInst if args[0] == self.module.glsl => {
                let op = GlslStd450Op::from_u32(args[1]).ok_or_else(|| unsupported(args[1]))?;
                self.arithmetic(Operation::Glsl(op), inst.ty, &args[2..], out)?;
            }
            // The other sets are non-semantic.
            Op::ExtInst => {}
            _ if self.rearrange(inst, out) => {}
            op => self.arithmetic(Operation::Core(op), inst.ty, args, out)?,
        }
        Ok(())
    }

    fn arithmetic(&self, operation: Operation, ty: Id, args: &[Id], out: &mut Vec<Cell>) -> Result<(), Trap> {
        let result = self.module.info(ty);
        let widths = Widths { operand: args.first().map_or(0, |&id| self.module.info(id).width), result: result.width };
        let Some(function) = integer::function(operation).or_else(|| float::function(operation)) else {
            return self.linear(operation, ty, args, out);
        };
        for lane in 0..result.size {
            // A scalar operand serves every lane.
            let cell = |position: usize| args.get(position).map_or(Ok(0), |&id| self.lane(id, lane));
            let mut cells = [0, 1, 2, 3].map(cell);
            if operation == Operation::Glsl(GlslStd450Op::Ldexp) {
                cells[1] = cells[1].map(|bits| integer::signed(bits, self.module.info(args[1]).width) as u64);
            }
            out.push(apply(operation, function, cells, widths)?);
        }
        Ok(())
    }

    pub fn lane(&self, id: Id, lane: usize) -> Cell {
        let cells = self.value(id);
        cells[lane.min(cells.len() - 1)]
    }
}

/// The bits in a scalar of the first operand, and in one of the result.
#[derive(Clone, Copy)]
pub struct Widths {
    pub operand: u32,
    pub result: u32,
}

/// What an operation does in one lane.
#[derive(Clone, Copy)]
pub enum Function {
    /// On integers or bools read as unsigned. The result is cut to its width.
    Unsigned(fn([i128; 4], u32) -> Result<i128, Undefined>),
    Signed(fn([i128; 4], u32) -> Result<i128, Undefined>),
    /// On floats. The result is rounded to its width.
    Float(fn([f64; 4]) -> f64),
    /// On the bits as they are, where operands and result differ in kind.
    Bits(fn([u64; 4], Widths) -> Cell),
}

impl Function {
    pub fn call(self, bits: [u64; 4], widths: Widths) -> Cell {
        let cut = |number| integer::cut(number, widths.result);
        match self {
            Self::Unsigned(function) => function(bits.map(i128::from), widths.operand).map(cut),
            Self::Signed(function) => {
                function(bits.map(|bits| integer::signed(bits, widths.operand)), widths.operand).map(cut)
            }
            Self::Float(function) => {
                Ok(float::encode(function(bits.map(|bits| float::decode(bits, widths.operand))), widths.result))
            }
            Self::Bits(function) => function(bits, widths),
        }
    }
}

/// One lane's result. The outer error is undefined behaviour, and the inner one only an undefined value.
fn apply(operation: Operation, function: Function, cells: [Cell; 4], widths: Widths) -> Result<Cell, Undefined> {
    let result = (|| function.call([cells[0]?, cells[1]?, cells[2]?, cells[3]?], widths))();
    let Operation::Core(op) = operation else { return Ok(result) };
    match (op, result) {
        // Whatever the other operand is, these have one result.
        (Op::LogicalAnd, _) if cells[..2].contains(&Ok(0)) => Ok(Ok(0)),
        (Op::LogicalOr, _) if cells[..2].contains(&Ok(1)) => Ok(Ok(1)),
        (_, Err(cause @ (Undefined::Division | Undefined::Conversion))) => Err(cause),
        (Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod, Err(_)) => match cells[1]? {
            0 => Err(Undefined::Division),
            _ => Ok(result),
        },
        _ => Ok(result),
    }
}
