//! Loops of a few turns, whose counters step, double, halve and wrap.

use super::operations::{COMPARISONS, Operation};
use super::statement::sequence;
use super::types::{Shape, Type};
use super::{Code, Flow, Generator, Home, code};

const MOST_TURNS: usize = 9;

const ADVANCES: [(&str, Operation); 12] = [
    ("++", |[a, ..], _| a + 1),
    (" += 1", |[a, ..], _| a + 1),
    (" += 1", |[a, ..], _| a + 1),
    (" += 2", |[a, ..], _| a + 2),
    (" += 3", |[a, ..], _| a + 3),
    ("--", |[a, ..], _| a - 1),
    (" -= 2", |[a, ..], _| a - 2),
    (" *= 2", |[a, ..], _| a * 2),
    (" <<= 1", |[a, ..], _| a << 1),
    (" <<= 2", |[a, ..], _| a << 2),
    (" /= 2", |[a, ..], _| a / 2),
    (" >>= 1", |[a, ..], _| a >> 1),
];

#[derive(Clone, Copy)]
struct Counter {
    ty: Type,
    first: i128,
    limit: i128,
    test: (&'static str, Operation),
    advance: (&'static str, Operation),
    /// The test is a `break if`, so the first turn always runs.
    tests_last: bool,
}

impl Counter {
    fn next(&self, value: i128) -> i128 {
        self.ty.0.fit(self.advance.1([value, 0, 0, 0], self.ty.0))
    }

    /// Its value in each turn, perhaps without end.
    fn values(self) -> impl Iterator<Item = i128> {
        let runs = move |turn: usize, value| {
            turn == 0 && self.tests_last || self.test.1([value, self.limit, 0, 0], self.ty.0) != 0
        };
        let values = std::iter::successors(Some(self.first), move |&value| Some(self.next(value)));
        values.enumerate().map_while(move |(turn, value)| runs(turn, value).then_some(value))
    }
}

impl Generator {
    /// Any counter that soon stops, even if only by wrapping.
    fn counter(&mut self) -> Counter {
        loop {
            let ty = Type(self.integer(), 1);
            let (least, greatest) = ty.0.limits();
            let first = ty.0.fit(self.pick(&[0, 0, 0, 1, 1, 3, 4, 8, -2, greatest - 1, greatest / 2, least + 1]));
            let (test, advance, tests_last) = (self.pick(COMPARISONS), self.pick(&ADVANCES), self.one_in(4));
            let mut counter = Counter { ty, first, limit: first, test, advance, tests_last };
            let reached = (0..self.rng.u8(..6)).fold(first, |value, _| counter.next(value));
            counter.limit = ty.0.fit(reached + self.pick(&[0, 0, 0, 1, -1]));
            let turns = counter.values().take(MOST_TURNS + 1).count();
            if turns <= MOST_TURNS && (turns > 1 || self.one_in(8)) {
                return counter;
            }
        }
    }

    pub(super) fn loop_statement(&mut self, depth: u32) -> Code<Flow> {
        let counter = self.counter();
        let [start, end] = [counter.first, counter.limit].map(|value| self.constant(counter.ty, [value; 4]).text);
        let outer = self.scope.len();
        let (name, address) = self.declare(Shape::Value(counter.ty), Home::ReadOnly);
        let is_while = !counter.tests_last && self.one_in(5);

        let jumps = (self.can_break, self.can_continue, self.can_return);
        // In a `while`, a `continue` would skip the advance.
        (self.can_break, self.can_continue) = (true, !is_while);
        let body = sequence(vec![self.block(depth, false), self.block(depth, true)]);
        (self.can_break, self.can_continue, self.can_return) = (false, false, false);
        let continuing = if self.one_in(3) { self.block(depth, false) } else { sequence(Vec::new()) };
        (self.can_break, self.can_continue, self.can_return) = jumps;
        self.scope.truncate(outer);

        let (test, advance) = (format!("{name} {} {end}", counter.test.0), format!("{name}{}", counter.advance.0));
        let (first, turn, last) = (format!("var {name} = {start};"), &body.text, &continuing.text);
        let text = if is_while {
            format!("{first}\nwhile {test} {{\n{turn}{last}{advance};\n}}\n")
        } else if counter.tests_last {
            format!("{first}\nloop {{\n{turn}continuing {{\n{last}{advance};\nbreak if !({test});\n}}\n}}\n")
        } else if last.is_empty() {
            format!("for ({first} {test}; {advance}) {{\n{turn}}}\n")
        } else {
            format!("{first}\nloop {{\nif !({test}) {{ break; }}\n{turn}continuing {{\n{last}{advance};\n}}\n}}\n")
        };
        code(text, move |memory| {
            for value in counter.values() {
                memory[address] = value;
                match (body.run)(memory) {
                    Flow::Break => break,
                    Flow::Return(value) => return Flow::Return(value),
                    Flow::Next | Flow::Continue => (continuing.run)(memory),
                };
            }
            Flow::Next
        })
    }
}
