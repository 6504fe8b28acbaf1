//! Invocations passing their results through workgroup memory.
//!
//! The stores often fill the array, so that its zeroing can go, and often just miss: one element is left over, or one
//! store is conditional, or a read comes first.

use std::fmt::Write;

use fastrand::Rng;

use super::{Scope, WildIndices};

pub const WIDTH: usize = 4;
pub const HEIGHT: usize = 2;
pub const INVOCATIONS: usize = WIDTH * HEIGHT;

/// An index as text, and as a function of the invocation's index and its result so far.
type Index = (&'static str, fn(usize, u32) -> usize);

/// Ways to fill an array, and the length that each fills. No two invocations share an element.
const FILLS: [(&[Index], usize); 7] = [
    (&[("i", |i, _| i)], 8),
    (&[("7 - i", |i, _| 7 - i)], 8),
    (&[("id.y * 4 + id.x", |i, _| i)], 8),
    (&[("id.x * 2 + id.y", |i, _| i % 4 * 2 + i / 4)], 8),
    (&[("id.y * 5 + id.x", |i, _| i + i / 4)], 9),
    (&[("i", |i, _| i), ("i + 8", |i, _| i + 8)], 16),
    (&[("2 * i", |i, _| 2 * i), ("2 * i + 1", |i, _| 2 * i + 1)], 16),
];

const READS: [Index; 9] = [
    ("i", |i, _| i),
    ("0", |_, _| 0),
    ("i ^ 1", |i, _| i ^ 1),
    ("i + 1", |i, _| i + 1),
    ("i - 1", |i, _| (i as u32).wrapping_sub(1) as usize),
    ("id.x + id.y", |i, _| i % 4 + i / 4),
    ("id.x * 4 + id.y", |i, _| i % 4 * 4 + i / 4),
    ("result % 19", |_, result| result as usize % 19),
    ("result", |_, result| result as usize),
];

/// A condition as text, and as a function of the invocation's index and its result so far.
type Condition = (&'static str, fn(usize, u32) -> bool);

const CONDITIONS: [Condition; 4] = [
    ("i < 7", |i, _| i < 7),
    ("i < 8", |_, _| true),
    ("id.y == 0", |i, _| i < WIDTH),
    ("result % 2 == 0", |_, result| result.is_multiple_of(2)),
];

/// What all the invocations do between two barriers, to the array and their results.
type Step = Box<dyn Fn(&mut [u32], &mut [u32])>;

pub struct Exchange {
    pub declaration: String,
    /// They read and change `result`, and use `i` and `id`.
    pub statements: String,
    name: String,
    length: usize,
    steps: Vec<Step>,
}

impl Exchange {
    pub fn new(seed: u64, allowed: Scope) -> Self {
        let rng = &mut Rng::with_seed(seed.rotate_left(32) ^ 1);
        let (stores, filled) = FILLS[rng.usize(..FILLS.len())];
        let (name, length) = (format!("tile{seed}"), filled + [0, 0, 0, 1, 8][rng.usize(..5)]);
        let declaration = format!("var<workgroup> {name}: array<u32, {length}>;\n");
        let mut exchange = Self { declaration, statements: String::new(), name, length, steps: Vec::new() };
        if rng.u8(..3) == 0 {
            return exchange;
        }
        if rng.u8(..6) == 0 {
            exchange.read(rng, allowed);
            exchange.barrier();
        }
        if rng.u8(..4) == 0 {
            exchange.strided_fill(length - rng.usize(..2));
        } else {
            stores.iter().for_each(|&index| exchange.store(rng, index));
        }
        exchange.barrier();
        if rng.u8(..3) == 0 {
            exchange.reduce();
        }
        (0..rng.u8(1..4)).for_each(|_| exchange.read(rng, allowed));
        exchange
    }

    /// The results after the exchange, from those before it.
    pub fn evaluate(&self, mut results: Vec<u32>) -> Vec<u32> {
        let mut array = vec![0; self.length];
        self.steps.iter().for_each(|step| step(&mut array, &mut results));
        results
    }

    fn add(&mut self, text: String, each: impl Fn(&mut [u32], usize, &mut u32) + 'static) {
        writeln!(self.statements, "{}", text.replace('#', &self.name)).unwrap();
        self.steps.push(Box::new(move |array, results| {
            results.iter_mut().enumerate().for_each(|(i, result)| each(array, i, result));
        }));
    }

    fn barrier(&mut self) {
        self.statements += "workgroupBarrier();\n";
    }

    fn store(&mut self, rng: &mut Rng, (index, position): Index) {
        let condition = (rng.u8(..4) == 0).then(|| CONDITIONS[rng.usize(..CONDITIONS.len())]);
        let store = format!("#[{index}] {}= result;", if rng.u8(..8) == 0 { "+" } else { "" });
        let text = condition.map_or(store.clone(), |(condition, _)| format!("if {condition} {{ {store} }}"));
        self.add(text, move |array, i, result| {
            if condition.is_none_or(|(_, holds)| holds(i, *result)) {
                array[position(i, *result)] = *result;
            }
        });
    }

    fn strided_fill(&mut self, end: usize) {
        let text = format!("for (var k = i; k < {end}; k += {INVOCATIONS}) {{ #[k] = result + k; }}");
        self.add(text, move |array, i, result| {
            (i..end).step_by(INVOCATIONS).for_each(|k| array[k] = result.wrapping_add(k as u32));
        });
    }

    /// Sums the first eight elements as a tree.
    fn reduce(&mut self) {
        let text = "for (var s = 4u; s > 0; s >>= 1) { if i < s { #[i] += #[i + s]; } workgroupBarrier(); }\n";
        self.statements += &text.replace('#', &self.name);
        self.steps.push(Box::new(|array, _| {
            for (i, s) in [4, 2, 1].into_iter().flat_map(|s| (0..s).map(move |i| (i, s))) {
                array[i] = array[i].wrapping_add(array[i + s]);
            }
        }));
    }

    fn read(&mut self, rng: &mut Rng, allowed: Scope) {
        let ((index, position), last) = (READS[rng.usize(..READS.len())], self.length - 1);
        let index = match allowed.wild_indices {
            WildIndices::Nowhere => format!("min({index}, {last})"),
            WildIndices::OutsideBuffers | WildIndices::Anywhere => index.to_owned(),
        };
        self.add(format!("result = result * 31 + #[{index}];"), move |array, i, result| {
            *result = result.wrapping_mul(31).wrapping_add(array[position(i, *result).min(last)]);
        });
    }
}
