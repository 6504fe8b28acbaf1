//! A scoped table of the values that are available: pure instructions by what they compute, and the contents of memory
//! by pointer. Entries leave in the reverse of the order in which they came, so each bucket is a stack.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use shc_ir::Cutoffs;
use shc_ir::{Body, Kind, Value};
use shc_types::TypeId;

use crate::passes::reset;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Entry {
    hash: u32,
    below: u32,
    value: Value,
    /// For the contents of memory: the pointer, and when they were seen.
    memory: Option<(Value, u32)>,
}

#[derive(Debug, Default)]
pub struct Numbering {
    buckets: Vec<u32>,
    entries: Vec<Entry>,
    cutoffs: Cutoffs,
}

#[inline]
pub fn hash(kind: Kind, ty: TypeId, args: &[Value]) -> u32 {
    let mut hasher = FxHasher::default();
    match kind {
        Kind::Alu(op) => (op as u32).hash(&mut hasher),
        _ => kind.hash(&mut hasher),
    }
    ty.hash(&mut hasher);
    args.iter().for_each(|arg| arg.hash(&mut hasher));
    hasher.finish() as u32
}

impl Numbering {
    pub fn reset(&mut self, instructions: usize) {
        reset(&mut self.buckets, instructions.next_power_of_two(), NONE);
        self.entries.clear();
        self.entries.reserve(instructions);
    }

    #[inline]
    fn bucket(&self, hash: u32) -> usize {
        hash as usize & (self.buckets.len() - 1)
    }

    #[inline]
    fn search(&self, hash: u32, matches: impl Fn(&Entry) -> bool) -> Option<&Entry> {
        let mut next = self.buckets[self.bucket(hash)];
        for _ in 0..self.cutoffs.bucket_search {
            let entry = self.entries.get(next as usize)?;
            if entry.hash == hash && matches(entry) {
                return Some(entry);
            }
            next = entry.below;
        }
        None
    }

    #[inline]
    fn push(&mut self, hash: u32, value: Value, memory: Option<(Value, u32)>) {
        let bucket = self.bucket(hash);
        let below = std::mem::replace(&mut self.buckets[bucket], self.entries.len() as u32);
        self.entries.push(Entry { hash, below, value, memory });
    }

    #[inline]
    pub fn find(&self, body: &Body, hash: u32, kind: Kind, ty: TypeId, args: &[Value]) -> Option<Value> {
        let computes = |entry: &Entry| {
            let inst = entry.value.as_inst().filter(|_| entry.memory.is_none()).map(|id| &body.insts[id]);
            inst.is_some_and(|inst| inst.kind == kind && inst.ty == ty && body.args(inst) == args)
        };
        self.search(hash, computes).map(|entry| entry.value)
    }

    #[inline]
    pub fn add(&mut self, hash: u32, value: Value) {
        self.push(hash, value, None);
    }

    /// What was last seen at `pointer`, unless that was before `since`.
    #[inline]
    pub fn contents(&self, pointer: Value, since: u32) -> Option<Value> {
        let hash = hash(Kind::Load, TypeId::VOID, &[pointer]);
        let entry = self.search(hash, |entry| entry.memory.is_some_and(|(seen, _)| seen == pointer))?;
        entry.memory.is_some_and(|(_, time)| time >= since).then_some(entry.value)
    }

    #[inline]
    pub fn set_contents(&mut self, pointer: Value, value: Value, now: u32) {
        self.push(hash(Kind::Load, TypeId::VOID, &[pointer]), value, Some((pointer, now)));
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Forgets all but the first `len` entries.
    pub fn truncate(&mut self, len: usize) {
        let mask = self.buckets.len() - 1;
        for entry in self.entries.drain(len..).rev() {
            self.buckets[entry.hash as usize & mask] = entry.below;
        }
    }
}
