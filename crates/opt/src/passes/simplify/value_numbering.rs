//! Value numbering: finds an earlier pure instruction that computes the same as a new one.
//!
//! An instruction is *available* from where it is written to the end of its block. In the second `if` below, `%0` is
//! available and `%1` is not.
//!
//! ```text
//! %0 = iadd %x, 1u
//! if %c   %1 = imul %x, %x   ... end
//! if %d   ...
//! ```
//!
//! So entries leave the table in the reverse of the order in which they came, and each hash bucket is a stack.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use shc_base::arena::{Arena, Id};
use shc_ir::{Body, Cutoffs, InstId, Kind, Value};
use shc_types::TypeId;

/// What an instruction computes.
pub struct Key<'a> {
    hash: u32,
    kind: Kind,
    ty: TypeId,
    args: &'a [Value],
}

impl<'a> Key<'a> {
    #[inline]
    pub fn new(kind: Kind, ty: TypeId, args: &'a [Value]) -> Self {
        let mut hasher = FxHasher::default();
        // Other kinds are rare, or told apart well enough by their types and operands.
        let detail = match kind {
            Kind::Alu(op) => op as u32,
            Kind::Extract(index) | Kind::Insert(index) => !index,
            Kind::Shuffle(components) => u32::from_le_bytes(components),
            Kind::Input(io) => io.index() as u32,
            _ => 0,
        };
        (u64::from(detail) << 32 | ty.index() as u64).hash(&mut hasher);
        args.iter().for_each(|arg| arg.hash(&mut hasher));
        Self { hash: hasher.finish() as u32, kind, ty, args }
    }
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    hash: u32,
    inst: InstId,
    below: Option<Id<Entry>>,
}

#[derive(Debug, Default)]
pub struct ValueNumbering {
    /// The top of each. Their number is a power of two.
    buckets: Vec<Option<Id<Entry>>>,
    entries: Arena<Entry>,
    cutoffs: Cutoffs,
}

impl ValueNumbering {
    pub fn reset(&mut self, instructions: usize) {
        self.buckets.clear();
        self.buckets.resize(2 * instructions.next_power_of_two(), None);
        self.entries.clear();
        self.entries.reserve(instructions);
    }

    #[inline]
    fn bucket(&self, hash: u32) -> usize {
        hash as usize & (self.buckets.len() - 1)
    }

    #[inline]
    pub fn find(&self, body: &Body, key: &Key<'_>) -> Option<Value> {
        let mut next = self.buckets[self.bucket(key.hash)];
        for _ in 0..self.cutoffs.bucket_search {
            let entry = &self.entries[next?];
            if entry.hash == key.hash {
                let inst = &body.insts[entry.inst];
                if inst.kind == key.kind && inst.ty == key.ty && body.args(inst) == key.args {
                    return Some(Value::inst(entry.inst));
                }
            }
            next = entry.below;
        }
        None
    }

    #[inline]
    pub fn add(&mut self, key: &Key<'_>, inst: InstId) {
        let bucket = self.bucket(key.hash);
        self.buckets[bucket] = Some(self.entries.add(Entry { hash: key.hash, inst, below: self.buckets[bucket] }));
    }

    /// A point that [`Self::rewind`] can return to.
    pub fn checkpoint(&self) -> usize {
        self.entries.len()
    }

    pub fn rewind(&mut self, checkpoint: usize) {
        let mask = self.buckets.len() - 1;
        for entry in self.entries.drain(checkpoint..).rev() {
            self.buckets[entry.hash as usize & mask] = entry.below;
        }
    }
}
