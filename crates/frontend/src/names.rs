//! Identifiers, interned once so that later stages compare and index by number.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// An interned name. The symbols of a program are numbered densely from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(u32);

impl Symbol {
    /// Fills the field of a token that has no name.
    pub(crate) const PLACEHOLDER: Self = Self(0);

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The spelling of every [`Symbol`].
#[derive(Clone, Debug, Default)]
pub struct Names {
    text: String,
    ranges: Vec<(u32, u32)>,
    table: HashTable<Symbol>,
}

impl Names {
    pub(crate) fn with_capacity(names: usize) -> Self {
        let text = String::with_capacity(names * 12);
        Self { text, ranges: Vec::with_capacity(names), table: HashTable::with_capacity(names) }
    }

    pub fn intern(&mut self, name: &str) -> Symbol {
        let Self { text, ranges, table } = self;
        let spelling = |symbol: &Symbol| {
            let (start, end) = ranges[symbol.index()];
            &text[start as usize..end as usize]
        };
        let hash = FxBuildHasher.hash_one(name);
        if let Some(&symbol) = table.find(hash, |symbol| spelling(symbol) == name) {
            return symbol;
        }
        let symbol = Symbol(ranges.len() as u32);
        table.insert_unique(hash, symbol, |symbol| FxBuildHasher.hash_one(spelling(symbol)));
        ranges.push((text.len() as u32, (text.len() + name.len()) as u32));
        text.push_str(name);
        symbol
    }

    /// A new symbol that differs from every other, even one with this spelling. No name in the source refers to it.
    pub(crate) fn fresh(&mut self, spelling: &str) -> Symbol {
        self.ranges.push((self.text.len() as u32, (self.text.len() + spelling.len()) as u32));
        self.text.push_str(spelling);
        Symbol(self.ranges.len() as u32 - 1)
    }

    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        let (start, end) = self.ranges[symbol.index()];
        &self.text[start as usize..end as usize]
    }

    /// Every symbol, in the order of its index.
    pub fn symbols(&self) -> impl ExactSizeIterator<Item = Symbol> + use<> {
        (0..self.ranges.len() as u32).map(Symbol)
    }
}
