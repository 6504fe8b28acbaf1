//! Encoding instructions.

use std::num::NonZeroU32;

use smallvec::SmallVec;
use spirv::Op;

pub(crate) type Id = u32;
pub(crate) type Ids = SmallVec<[Id; 8]>;

/// The id of something that is declared when it is first needed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LazyId(Option<NonZeroU32>);

impl LazyId {
    #[inline]
    pub(crate) fn get(self) -> Option<Id> {
        self.0.map(NonZeroU32::get)
    }

    /// Gives `id` back.
    #[inline]
    pub(crate) fn set(&mut self, id: Id) -> Id {
        self.0 = NonZeroU32::new(id);
        id
    }
}

/// A run of instructions.
#[derive(Debug, Default)]
pub(crate) struct Section {
    pub(crate) words: Vec<u32>,
    /// Whether an instruction was too long to encode.
    pub(crate) overflowed: bool,
}

impl Section {
    pub(crate) fn with_capacity(words: usize) -> Self {
        Self { words: Vec::with_capacity(words), overflowed: false }
    }

    #[inline]
    pub(crate) fn op<const N: usize>(&mut self, op: Op, operands: [u32; N]) {
        self.words.reserve(N + 1);
        self.words.push((N as u32 + 1) << 16 | op as u32);
        self.words.extend_from_slice(&operands);
    }

    /// Starts an instruction whose further operands are pushed, up to the [`Self::end`] that gets the result.
    #[inline]
    pub(crate) fn begin<const N: usize>(&mut self, op: Op, operands: [u32; N]) -> usize {
        let start = self.words.len();
        self.words.push(op as u32);
        self.words.extend_from_slice(&operands);
        start
    }

    #[inline]
    pub(crate) fn end(&mut self, start: usize) {
        let count = self.words.len() - start;
        self.overflowed |= count > usize::from(u16::MAX);
        self.words[start] |= (count as u32) << 16;
    }

    #[inline]
    pub(crate) fn list<const N: usize>(&mut self, op: Op, first: [u32; N], rest: &[u32]) {
        let start = self.begin(op, first);
        // Most lists are too short to repay the call that copies a slice.
        rest.iter().for_each(|&word| self.words.push(word));
        self.end(start);
    }

    /// Adds a few operands to the last instruction, which is at `start`.
    pub(crate) fn extend_instruction(&mut self, start: usize, operands: &[u32]) {
        self.words.extend_from_slice(operands);
        self.words[start] += (operands.len() as u32) << 16;
    }

    pub(crate) fn with_text(&mut self, op: Op, before: &[u32], text: &str, after: &[u32]) {
        let start = self.begin(op, []);
        self.words.extend_from_slice(before);
        let (whole, rest) = text.as_bytes().as_chunks::<4>();
        self.words.extend(whole.iter().map(|&bytes| u32::from_le_bytes(bytes)));
        self.words.push(rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)));
        self.words.extend_from_slice(after);
        self.end(start);
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(self.words.as_slice())
    }

    pub(crate) fn append(&mut self, other: &Self) {
        self.words.extend_from_slice(&other.words);
        self.overflowed |= other.overflowed;
    }
}
