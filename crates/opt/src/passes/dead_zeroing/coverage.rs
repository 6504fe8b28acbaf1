//! Which scalars of each variable have surely been written.
//!
//! A variable's scalars are numbered in order, so that any part of it is a *span* of numbers. A write is *pending*,
//! and of use only to the invocation that made it, until a barrier *publishes* it to all.

use shc_base::arena::SideTable;
use shc_consteval::Store;
use shc_ir::Value;
use shc_types::{Type, TypeId};

use super::Scene;
use super::lanes::{Lanes, Pool};

/// Stands in a span's starts for an invocation that takes no part.
pub const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub root: Value,
    pub ty: TypeId,
    pub scalars: u32,
}

impl Variable {
    /// Nothing if it is too large to follow, or if its size is not known.
    pub fn new(Scene { module, body, cutoffs, .. }: Scene<'_>, counts: &mut ScalarCounts, root: Value) -> Option<Self> {
        let ty = module.store.pointee(module.type_of(body, root))?;
        let is_small = module.store.info(ty).size <= cutoffs.replayed_bytes.into();
        Some(Self { root, ty, scalars: is_small.then(|| counts.of(&module.store, ty))?? })
    }
}

/// How many scalars each type holds. They are remembered, since a short declaration can nest very many members.
#[derive(Default)]
pub struct ScalarCounts(SideTable<TypeId, Option<u32>>);

impl ScalarCounts {
    pub fn of(&mut self, store: &Store, ty: TypeId) -> Option<u32> {
        self.0.find(ty).or_else(|| {
            let count = match store.ty(ty) {
                Type::Scalar(_) | Type::Atomic(_) => Some(1),
                Type::Struct(id) => store.members(id).iter().map(|member| self.of(store, member.ty)).sum(),
                _ => store.part_count(ty)?.checked_mul(self.of(store, store.part_type(ty, 0)?)?),
            };
            self.0.set(ty, count);
            count
        })
    }
}

/// The scalars of one variable that each invocation reads or writes.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    /// Its position among the variables.
    pub variable: usize,
    pub starts: Lanes,
    pub length: u32,
}

impl Span {
    fn is_within(&self, other: &Self, pool: &Pool) -> bool {
        let (own, others) = (pool.numbers(&self.starts), pool.numbers(&other.starts));
        let mut pairs = own.iter().cycle().zip(others.iter().cycle()).take(own.len().max(others.len()));
        self.variable == other.variable
            && pairs.all(|(&own, &start)| own == ABSENT || start <= own && own + self.length <= start + other.length)
    }

    fn scalars<'a>(&'a self, pool: &'a Pool) -> impl Iterator<Item = usize> + 'a {
        let starts = pool.numbers(&self.starts).iter().filter(|&&start| start != ABSENT);
        starts.flat_map(|&start| start as usize..(start + self.length) as usize)
    }
}

/// How much had been written at some point.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint {
    writes: usize,
    published_writes: usize,
    published_scalars: usize,
}

pub struct Coverage {
    /// For each variable, whether each scalar is published, and how many are not.
    published: Vec<(Vec<bool>, u32)>,
    /// The variable and the number of each published scalar that may have to be taken back, in order.
    history: Vec<(u32, u32)>,
    writes: Vec<Span>,
    /// How many of them are no longer pending.
    published_writes: usize,
    /// How many scalars and lanes have been looked at.
    pub work: usize,
    /// Past this the replay is given up, so no more need be done.
    most_work: usize,
}

impl Coverage {
    pub fn new(variables: &[Variable], most_work: usize) -> Self {
        let published = variables.iter().map(|it| (vec![false; it.scalars as usize], it.scalars)).collect();
        let work = variables.iter().map(|variable| variable.scalars as usize).sum();
        Self { published, history: Vec::new(), writes: Vec::new(), published_writes: 0, work, most_work }
    }

    pub fn is_complete(&self, variable: usize) -> bool {
        self.published[variable].1 == 0
    }

    /// Counts the work of publishing it too, so that the replay stops before doing too much of that.
    pub fn write(&mut self, span: Span, pool: &Pool) {
        self.work += pool.numbers(&span.starts).len() * span.length as usize;
        self.writes.push(span);
    }

    pub fn publish(&mut self, pool: &Pool, may_be_rewound: bool) {
        for span in &self.writes[self.published_writes..] {
            let (published, missing) = &mut self.published[span.variable];
            for scalar in span.scalars(pool) {
                self.work += 1;
                if !std::mem::replace(&mut published[scalar], true) {
                    *missing -= 1;
                    self.history.extend(may_be_rewound.then_some((span.variable as u32, scalar as u32)));
                }
            }
        }
        self.published_writes = self.writes.len();
    }

    /// Whether each invocation reads only what is published, or else only what it has written itself.
    pub fn allows_read(&mut self, span: &Span, pool: &Pool) -> bool {
        let (published, pending) = (&self.published[span.variable].0, &self.writes[self.published_writes..]);
        self.work += pool.numbers(&span.starts).len() * (span.length as usize + pending.len());
        self.work <= self.most_work
            && (pending.iter().rev().any(|write| span.is_within(write, pool))
                || span.scalars(pool).all(|it| published[it]))
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            writes: self.writes.len(),
            published_writes: self.published_writes,
            published_scalars: self.history.len(),
        }
    }

    /// Takes back what has been written and published since, and gives those writes.
    pub fn rewind(&mut self, to: Checkpoint) -> Vec<Span> {
        for (variable, scalar) in self.history.drain(to.published_scalars..) {
            let (published, missing) = &mut self.published[variable as usize];
            (published[scalar as usize], *missing) = (false, *missing + 1);
        }
        self.published_writes = to.published_writes;
        self.writes.split_off(to.writes)
    }

    /// After an `If` whose outcome is not known: each invocation has written what it writes in both blocks.
    pub fn write_common(&mut self, first: &[Span], second: &[Span], pool: &Pool) {
        for (own, others) in [(first, second), (second, first)] {
            self.work += own.iter().map(|span| pool.numbers(&span.starts).len() * others.len()).sum::<usize>();
            if self.work <= self.most_work {
                self.writes.extend(own.iter().filter(|span| others.iter().any(|other| span.is_within(other, pool))));
            }
        }
    }
}
