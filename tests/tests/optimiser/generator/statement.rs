//! Statements.

use super::expression::{OPERATORS, lanewise};
use super::{BOOL, CHECKSUM, Code, Flow, Generator, Home, I32, Lanes, Memory, Place, Scalar, Shape, Type, U32, code};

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

fn is_writable(place: &Place) -> bool {
    place.home != Home::ReadOnly
}

impl Generator {
    pub(super) fn statement(&mut self, depth: u32) -> Code<Flow> {
        self.fuel = self.fuel.saturating_sub(1);
        let made = match self.rng.u8(..if depth == 0 { 12 } else { 19 }) {
            0..3 => None,
            3..9 => self.assignment(),
            9 => self.copy(),
            10 => self.alias(),
            11 => self.observations(self.scope.len() - 1).pop(),
            12..16 => Some(self.if_statement(depth - 1)),
            16 => Some(self.switch(depth - 1)),
            _ => Some(self.loop_statement(depth - 1)),
        };
        made.unwrap_or_else(|| self.declaration())
    }

    /// Adds to the checksum most of the names declared since the scope had `outer`.
    pub(super) fn observations(&mut self, outer: usize) -> Vec<Code<Flow>> {
        let (places, checksum) = (self.scope[outer..].to_vec(), format!("checksum{}", self.suffix));
        let observe = |Place { address, shape, .. }: Place| {
            let word = self.rng.usize(..shape.words());
            let path = match shape {
                Shape::Value(Type(_, 1)) => String::new(),
                Shape::Record => {
                    [".a", ".b.x", ".b.y", ".b.z", ".c[0]", ".c[1]", ".c[2]", ".c[3]", ".d"][word].to_owned()
                }
                _ => format!("[{word}]"),
            };
            let text = format!("{checksum} = {checksum} * 31 + u32({}{path})", address.text);
            let run = move |memory: &mut Memory| {
                let value = memory[(address.run)(memory) + word];
                memory[CHECKSUM] = memory[CHECKSUM].wrapping_mul(31).wrapping_add(value);
            };
            (!self.one_in(4)).then(|| simple(text, run))
        };
        places.into_iter().filter_map(observe).collect()
    }

    fn declaration(&mut self) -> Code<Flow> {
        let shape = self.shape();
        let (Shape::Value(ty), false) = (shape, self.one_in(6)) else {
            let (name, address) = self.declare(shape, Home::Function);
            return simple(format!("var {name}: {}", shape.name()), move |memory| {
                memory[address..][..shape.words()].fill(0)
            });
        };
        let (value, (keyword, home)) = (
            self.expression(ty, 2),
            self.pick(&[("var", Home::Function), ("var", Home::Function), ("let", Home::ReadOnly)]),
        );
        let (name, address) = self.declare(shape, home);
        simple(format!("{keyword} {name} = {}", value.text), move |memory| {
            let lanes = (value.run)(memory);
            memory[address..][..ty.1].copy_from_slice(&lanes[..ty.1]);
        })
    }

    fn assignment(&mut self) -> Option<Code<Flow>> {
        let ty = if self.one_in(10) { BOOL } else { self.integer_type() };
        let Place { address, .. } = self.place(is_writable, Shape::Value(ty), true)?;
        let depth = self.rng.u32(1..4);
        let (value, operator) =
            (self.expression(ty, depth), (ty != BOOL && self.rng.bool()).then(|| self.pick(OPERATORS)));
        let text = format!("{} {}= {}", address.text, operator.map_or("", |operator| operator.0), value.text);
        Some(simple(text, move |memory| {
            let target = (address.run)(memory);
            let old: Lanes = std::array::from_fn(|lane| memory[target + lane.min(ty.1 - 1)]);
            let new = (value.run)(memory);
            let new = operator.map_or(new, |(_, operation)| lanewise(operation, &[(ty, old), (ty, new)]));
            memory[target..][..ty.1].copy_from_slice(&new[..ty.1]);
        }))
    }

    fn copy(&mut self) -> Option<Code<Flow>> {
        let shape = self.pick(&[Shape::Array, Shape::Record]);
        let (to, from) = (self.place(is_writable, shape, false)?.address, self.place(|_| true, shape, false)?.address);
        Some(simple(format!("{} = {}", to.text, from.text), move |memory| {
            let (to, from) = ((to.run)(memory), (from.run)(memory));
            memory.copy_within(from..from + shape.words(), to);
        }))
    }

    /// A second name for part of a variable.
    fn alias(&mut self) -> Option<Code<Flow>> {
        let shape = if self.rng.bool() { Shape::Value(U32) } else { self.shape() };
        let Place { address: target, home, .. } = self.place(is_writable, shape, false)?;
        let (name, address) = self.declare_pointer(shape, home);
        Some(simple(format!("let {name} = &{}", target.text), move |memory| {
            memory[address] = (target.run)(memory) as u32
        }))
    }

    pub(super) fn return_statement(&mut self) -> Code<Flow> {
        let value = self.expression(U32, 2);
        code(format!("return {};\n", value.text), move |memory| Flow::Return((value.run)(memory)[0]))
    }

    /// Statements in a scope of their own, perhaps ending in a jump.
    fn block(&mut self, depth: u32, may_jump: bool) -> Code<Flow> {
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
        code(format!("if {} {{\n{}}} else {{\n{}}}\n", condition.text, accept.text, reject.text), move |memory| {
            (if (condition.run)(memory)[0] != 0 { &accept.run } else { &reject.run })(memory)
        })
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

    /// A loop of a few turns, whose counter may wrap, tested at the top or in `break if`.
    fn loop_statement(&mut self, depth: u32) -> Code<Flow> {
        let (ty, step) = (self.pick(&[U32, I32, I32]), self.pick(&[1, 1, 1, 2, -1i32]));
        let first = self.pick(&[0, 0, 0, 1, 3, -2, i32::MAX - 1, i32::MIN + 1]) as u32;
        let limit = first.wrapping_add_signed(step * self.rng.i32(0..5));
        let number = move |bits: u32| if ty.0 == Scalar::I32 { i64::from(bits as i32) } else { bits.into() };
        let wraps = (number(limit) - number(first)) * i64::from(step) < 0;
        let test = if wraps || self.one_in(6) {
            "!="
        } else if step > 0 {
            "<"
        } else {
            ">"
        };
        let [start, end] = [first, limit].map(|bits| self.constant(ty, [bits; 4]).text);
        let (outer, tests_last) = (self.scope.len(), first != limit && self.one_in(3));
        let (name, counter) = self.declare(Shape::Value(ty), Home::ReadOnly);

        let jumps = (self.can_break, self.can_continue, self.can_return);
        (self.can_break, self.can_continue) = (true, true);
        let body = sequence(vec![self.block(depth, false), self.block(depth, true)]);
        (self.can_break, self.can_continue, self.can_return) = (false, false, false);
        let continuing = if self.one_in(3) { self.block(depth, false) } else { sequence(Vec::new()) };
        (self.can_break, self.can_continue, self.can_return) = jumps;
        self.scope.truncate(outer);

        let (test, advance) =
            (format!("{name} {test} {end}"), format!("{name} {}= {}", if step > 0 { '+' } else { '-' }, step.abs()));
        let text = if continuing.text.is_empty() && !tests_last {
            format!("for (var {name} = {start}; {test}; {advance}) {{\n{}}}\n", body.text)
        } else {
            let (top, bottom) = match tests_last {
                true => (String::new(), format!("break if !({test});\n")),
                false => (format!("if !({test}) {{ break; }}\n"), String::new()),
            };
            format!(
                "var {name} = {start};\nloop {{\n{top}{}continuing {{\n{}{advance};\n{bottom}}}\n}}\n",
                body.text, continuing.text
            )
        };
        code(text, move |memory| {
            memory[counter] = first;
            while memory[counter] != limit {
                match (body.run)(memory) {
                    Flow::Break => break,
                    Flow::Return(value) => return Flow::Return(value),
                    _ => (continuing.run)(memory),
                };
                memory[counter] = memory[counter].wrapping_add_signed(step);
            }
            Flow::Next
        })
    }
}
