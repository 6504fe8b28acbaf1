//! Statements.

use super::operations::{OPERATORS, Operation, lanewise};
use super::types::{BOOL, Scalar, Shape, Type, U32};
use super::{CHECKSUM, Code, Flow, Generator, Home, Lanes, Memory, Place, code};

pub fn sequence(statements: Vec<Code<Flow>>) -> Code<Flow> {
    code(statements.iter().map(|statement| statement.text.as_str()).collect(), move |memory| {
        let mut flows = statements.iter().map(|statement| (statement.run)(memory));
        flows.find(|&flow| flow != Flow::Next).unwrap_or(Flow::Next)
    })
}

fn simple(text: String, run: impl Fn(&mut Memory) + 'static) -> Code<Flow> {
    code(text + ";\n", move |memory| {
        run(memory);
        Flow::Next
    })
}

pub fn branch(condition: Code<Lanes>, accept: Code<Flow>, reject: Code<Flow>) -> Code<Flow> {
    code(format!("if {} {{\n{}}} else {{\n{}}}\n", condition.text, accept.text, reject.text), move |memory| {
        (if (condition.run)(memory)[0] != 0 { &accept.run } else { &reject.run })(memory)
    })
}

pub fn assign(address: Code<usize>, ty: Type, operator: Option<(&str, Operation)>, value: Code<Lanes>) -> Code<Flow> {
    let text = format!("{} {}= {}", address.text, operator.map_or("", |operator| operator.0), value.text);
    let operation = operator.map(|operator| operator.1);
    simple(text, move |memory| {
        let target = (address.run)(memory);
        let old: Lanes = std::array::from_fn(|lane| memory[target + lane.min(ty.1 - 1)]);
        let new = (value.run)(memory);
        let new = operation.map_or(new, |operation| lanewise(operation, ty.0, &[(ty, old), (ty, new)]));
        memory[target..][..ty.1].copy_from_slice(&new[..ty.1]);
    })
}

impl Generator {
    pub(super) fn statement(&mut self, depth: u32) -> Code<Flow> {
        self.fuel = self.fuel.saturating_sub(1);
        let made = match self.rng.u8(..if depth == 0 { 13 } else { 21 }) {
            0..3 => None,
            3..9 => self.assignment(),
            9 => self.copy(),
            10 => self.alias(),
            11 => self.observations(self.scope.len() - 1).pop(),
            12 if depth == 3 && self.one_in(3) => self.chain(),
            12 => self.swizzle_assignment(),
            13..17 => Some(self.if_statement(depth - 1)),
            17 => Some(self.switch(depth - 1)),
            _ => Some(self.loop_statement(depth - 1)),
        };
        made.unwrap_or_else(|| self.declaration())
    }

    /// Adds to the checksum most of the names declared since the scope had `outer`.
    pub(super) fn observations(&mut self, outer: usize) -> Vec<Code<Flow>> {
        let (places, checksum) = (self.scope[outer..].to_vec(), format!("checksum{}", self.suffix));
        let observe = |Place { address, shape, .. }: Place| {
            let offset = self.rng.usize(..shape.size());
            let (path, scalar) = shape.path(offset);
            let value = format!("{}{path}", address.text);
            let (word, shift) = match scalar {
                Scalar::Float => (format!("i32({value})"), 0),
                Scalar::Integer { bits: 64, .. } if self.rng.bool() => (format!("{value} >> 32"), 32),
                Scalar::Bool | Scalar::Integer { .. } => (value, 0),
            };
            let run = move |memory: &mut Memory| {
                let value = memory[(address.run)(memory) + offset];
                memory[CHECKSUM] = Scalar::U32.fit(memory[CHECKSUM] * 31 + (value >> shift));
            };
            (!self.one_in(4)).then(|| simple(format!("{checksum} = {checksum} * 31 + u32({word})"), run))
        };
        places.into_iter().filter_map(observe).collect()
    }

    fn declaration(&mut self) -> Code<Flow> {
        let shape = self.shape();
        let Some(value) = (!self.one_in(5)).then(|| self.value(shape, 2)).flatten() else {
            let (name, address) = self.declare(shape, Home::Function);
            return simple(format!("var {name}: {shape}"), move |memory| memory[address..][..shape.size()].fill(0));
        };
        let (keyword, home) = self.pick(&[("var", Home::Function), ("var", Home::Function), ("let", Home::ReadOnly)]);
        let (name, address) = self.declare(shape, home);
        simple(format!("{keyword} {name} = {}", value.text), move |memory| {
            let scalars = (value.run)(memory);
            memory[address..][..scalars.len()].copy_from_slice(&scalars);
        })
    }

    fn assignment(&mut self) -> Option<Code<Flow>> {
        let ty = if self.one_in(10) { BOOL } else { self.number_type() };
        let ty = if ty.0 == Scalar::Float && self.one_in(3) { super::types::COLUMN } else { ty };
        let Place { address, .. } = self.place(Place::is_writable, Shape::Value(ty), true)?;
        let depth = self.rng.u32(1..4);
        let operator = (matches!(ty.0, Scalar::Integer { .. }) && self.rng.bool()).then(|| self.pick(OPERATORS));
        Some(assign(address, ty, operator, self.expression(ty, depth)))
    }

    /// `v.zx = ..`, with a right side that has no effects.
    fn swizzle_assignment(&mut self) -> Option<Code<Flow>> {
        let whole = Type(self.number_type().0, self.rng.usize(3..5));
        let Place { address, .. } = self.place(Place::is_writable, Shape::Value(whole), false)?;
        let mut lanes: Vec<_> = (0..whole.1).collect();
        self.rng.shuffle(&mut lanes);
        lanes.truncate(self.rng.usize(2..=whole.1));
        let (letters, value) =
            (lanes.iter().map(|&lane| ['x', 'y', 'z', 'w'][lane]), self.leaf(Type(whole.0, lanes.len())));
        Some(simple(format!("{}.{} = {}", address.text, String::from_iter(letters), value.text), move |memory| {
            let (target, new) = ((address.run)(memory), (value.run)(memory));
            lanes.iter().zip(new).for_each(|(lane, new)| memory[target + lane] = new);
        }))
    }

    fn copy(&mut self) -> Option<Code<Flow>> {
        let shape = self.aggregate();
        let (to, value) = (self.place(Place::is_writable, shape, false)?.address, self.value(shape, 0)?);
        Some(simple(format!("{} = {}", to.text, value.text), move |memory| {
            let (to, scalars) = ((to.run)(memory), (value.run)(memory));
            memory[to..][..scalars.len()].copy_from_slice(&scalars);
        }))
    }

    /// A second name for part of a variable.
    fn alias(&mut self) -> Option<Code<Flow>> {
        let shape = if self.rng.bool() { Shape::Value(U32) } else { self.shape() };
        let Place { address: target, home, .. } = self.place(Place::is_writable, shape, false)?;
        let (name, address) = self.declare_pointer(shape, home);
        Some(simple(format!("let {name} = &{}", target.text), move |memory| {
            memory[address] = (target.run)(memory) as i128;
        }))
    }

    pub(super) fn return_statement(&mut self) -> Code<Flow> {
        let value = self.expression(U32, 2);
        code(format!("return {};\n", value.text), move |memory| Flow::Return((value.run)(memory)[0]))
    }

    /// Statements in a scope of their own, perhaps ending in a jump.
    pub(super) fn block(&mut self, depth: u32, may_jump: bool) -> Code<Flow> {
        let (outer, count) = (self.scope.len(), self.rng.u32(..4).min(self.fuel + 1));
        let mut statements: Vec<_> = (0..count).map(|_| self.statement(depth)).collect();
        statements.extend(self.observations(outer));
        statements.extend(match self.rng.u8(..if may_jump { 7 } else { 1 }) {
            1 if self.can_break => Some(code("break;\n".to_owned(), |_| Flow::Break)),
            2 if self.can_continue => Some(code("continue;\n".to_owned(), |_| Flow::Continue)),
            3 if self.can_return => Some(self.return_statement()),
            _ => None,
        });
        self.scope.truncate(outer);
        sequence(statements)
    }

    fn if_statement(&mut self, depth: u32) -> Code<Flow> {
        let (condition, accept) = (self.expression(BOOL, 2), self.block(depth, true));
        let reject = if self.rng.bool() { self.block(depth, true) } else { sequence(Vec::new()) };
        branch(condition, accept, reject)
    }

    fn switch(&mut self, depth: u32) -> Code<Flow> {
        let (selector, outer) = (self.expression(U32, 1), std::mem::replace(&mut self.can_break, true));
        let [low, one, rest] = [(); 3].map(|()| self.block(depth, true));
        self.can_break = outer;
        let clauses =
            format!("case 0, 2 {{\n{}}}\ncase 4, default {{\n{}}}\ncase 1 {{\n{}}}\n", low.text, rest.text, one.text);
        code(format!("switch {} % 6 {{\n{clauses}}}\n", selector.text), move |memory| {
            let clause = [&low, &one, &low].get((selector.run)(memory)[0] as usize % 6).map_or(&rest, |clause| clause);
            Some((clause.run)(memory)).filter(|&flow| flow != Flow::Break).unwrap_or(Flow::Next)
        })
    }
}
