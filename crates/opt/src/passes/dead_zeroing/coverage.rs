//! Which scalars of each variable have surely been written.
//!
//! A variable's scalars are numbered in order, so that any part of it is a *span* of numbers. A write is *pending*,
//! and of use only to the invocation that made it, until a barrier *publishes* it to all.

use shc_consteval::Store;
use shc_ir::{Body, Cutoffs, Module, Value};
use shc_types::{Type, TypeId};

use super::lanes::{Lanes, Pool};

/// Stands in a span's starts for an invocation that takes no part.
pub const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub root: Value,
    pub ty: TypeId,
    scalars: u32,
}

impl Variable {
    /// Nothing if it is too large to follow, or if its size is not known.
    pub fn new(module: &Module, body: &Body, root: Value) -> Option<Self> {
        let ty = module.store.pointee(module.type_of(body, root))?;
        let is_small = module.store.info(ty).size <= Cutoffs::current().replayed_bytes.into();
        Some(Self { root, ty, scalars: is_small.then(|| scalar_count(&module.store, ty))?? })
    }
}

pub fn scalar_count(store: &Store, ty: TypeId) -> Option<u32> {
    match store.ty(ty) {
        Type::Scalar(_) | Type::Atomic(_) => Some(1),
        Type::Struct(id) => store.members(id).iter().map(|member| scalar_count(store, member.ty)).sum(),
        _ => store.part_count(ty)?.checked_mul(scalar_count(store, store.part_type(ty, 0)?)?),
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
    /// The variable and the number of each published scalar, in order.
    history: Vec<(u32, u32)>,
    writes: Vec<Span>,
    /// How many of them are no longer pending.
    published_writes: usize,
    /// How many scalars and lanes have been looked at.
    pub work: usize,
}

impl Coverage {
    pub fn new(variables: &[Variable]) -> Self {
        let published = variables.iter().map(|it| (vec![false; it.scalars as usize], it.scalars)).collect();
        let work = variables.iter().map(|variable| variable.scalars as usize).sum();
        Self { published, history: Vec::new(), writes: Vec::new(), published_writes: 0, work }
    }

    pub fn is_complete(&self, variable: usize) -> bool {
        self.published[variable].1 == 0
    }

    pub fn write(&mut self, span: Span) {
        self.writes.push(span);
    }

    pub fn publish(&mut self, pool: &Pool) {
        for span in &self.writes[self.published_writes..] {
            let (published, missing) = &mut self.published[span.variable];
            for scalar in span.scalars(pool) {
                self.work += 1;
                if !std::mem::replace(&mut published[scalar], true) {
                    *missing -= 1;
                    self.history.push((span.variable as u32, scalar as u32));
                }
            }
        }
        self.published_writes = self.writes.len();
    }

    /// Whether each invocation reads only what is published, or else only what it has written itself.
    pub fn allows_read(&mut self, span: &Span, pool: &Pool) -> bool {
        let (published, pending) = (&self.published[span.variable].0, &self.writes[self.published_writes..]);
        self.work += pool.numbers(&span.starts).len() * (span.length as usize + pending.len());
        pending.iter().rev().any(|write| span.is_within(write, pool)) || span.scalars(pool).all(|it| published[it])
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
            self.writes.extend(own.iter().filter(|span| others.iter().any(|other| span.is_within(other, pool))));
        }
    }
}
