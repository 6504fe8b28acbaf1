//! Identifiers, interned once so that later stages compare and index by number.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::arena::SideTable;

/// An interned name. The symbols of a program are numbered densely from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(u32);

impl crate::arena::Key for Symbol {
    #[inline]
    fn index(self) -> usize {
        Symbol::index(self)
    }
}

impl Symbol {
    /// Fills the field of a token that has no name.
    pub const PLACEHOLDER: Self = Self(0);

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The bytes of a short name, padded with zeros. No name holds a zero byte.
type Packed = [u64; 2];
const PACKED_BYTES: usize = 16;

/// The spelling of every [`Symbol`].
#[derive(Clone, Debug, Default)]
pub struct Names {
    text: String,
    /// Where each symbol's spelling lies in `text`.
    ranges: SideTable<Symbol, (u32, u32)>,
    /// Nearly all names are short, and those are hashed and compared as two words.
    short: HashTable<(Packed, Symbol)>,
    long: HashTable<Symbol>,
    /// Pairs a symbol with one whose text is another name for it.
    synonyms: Vec<(Symbol, Symbol)>,
}

/// One wide multiplication, folded. The constants are digits of pi, and only keep a zero word from zeroing the product.
#[inline]
fn hash_packed([low, high]: Packed) -> u64 {
    let product = u128::from(low ^ 0x243F_6A88_85A3_08D3) * u128::from(high ^ 0x9319_8A2E_0370_7344);
    product as u64 ^ (product >> 64) as u64
}

#[inline]
fn pack(window: &[u8; PACKED_BYTES], length: usize) -> Packed {
    const MASKS: [u128; PACKED_BYTES + 1] = {
        let (mut masks, mut length) = ([u128::MAX; PACKED_BYTES + 1], 0);
        while length < PACKED_BYTES {
            masks[length] = (1 << (8 * length)) - 1;
            length += 1;
        }
        masks
    };
    let bytes = u128::from_le_bytes(*window) & MASKS[length];
    [bytes as u64, (bytes >> 64) as u64]
}

fn pack_short(name: &str) -> Option<Packed> {
    let mut window = [0; PACKED_BYTES];
    window.get_mut(..name.len())?.copy_from_slice(name.as_bytes());
    Some(pack(&window, name.len()))
}

impl Names {
    pub fn with_capacity(names: usize) -> Self {
        Self {
            text: String::with_capacity(names * 12),
            ranges: SideTable::with_capacity(names),
            short: HashTable::with_capacity(names),
            long: HashTable::with_capacity(names / 4),
            synonyms: Vec::new(),
        }
    }

    pub fn intern(&mut self, name: &str) -> Symbol {
        match pack_short(name) {
            Some(packed) => self.find_short(packed).unwrap_or_else(|| self.add_short(packed, name)),
            None => self.find_long(name).unwrap_or_else(|| self.add_long(name)),
        }
    }

    /// The symbol that [`Self::intern`] gave `name`, if it has been given one.
    pub fn find(&self, name: &str) -> Option<Symbol> {
        pack_short(name).map_or_else(|| self.find_long(name), |packed| self.find_short(packed))
    }

    /// As [`Self::find`], but faster, since it may read past the name's end.
    #[inline(always)]
    pub fn find_range(&self, source: &str, range: Range<usize>) -> Option<Symbol> {
        let length = range.end - range.start;
        match source.as_bytes()[range.start..].first_chunk() {
            Some(window) if length <= PACKED_BYTES => self.find_short(pack(window, length)),
            _ => self.find(&source[range]),
        }
    }

    #[inline(always)]
    fn find_short(&self, packed: Packed) -> Option<Symbol> {
        self.short.find(hash_packed(packed), |entry| entry.0 == packed).map(|entry| entry.1)
    }

    #[inline(never)]
    fn add_short(&mut self, packed: Packed, name: &str) -> Symbol {
        let symbol = self.fresh(name);
        self.short.insert_unique(hash_packed(packed), (packed, symbol), |entry| hash_packed(entry.0));
        symbol
    }

    fn find_long(&self, name: &str) -> Option<Symbol> {
        self.long.find(FxBuildHasher.hash_one(name), |&symbol| self.text(symbol) == name).copied()
    }

    fn add_long(&mut self, name: &str) -> Symbol {
        let hash = FxBuildHasher.hash_one(name);
        let (symbol, mut long) = (self.fresh(name), std::mem::take(&mut self.long));
        long.insert_unique(hash, symbol, |&symbol| FxBuildHasher.hash_one(self.text(symbol)));
        self.long = long;
        symbol
    }

    /// A new symbol that differs from every other, even one with this spelling. No name in the source refers to it.
    pub fn fresh(&mut self, spelling: &str) -> Symbol {
        self.ranges.push((self.text.len() as u32, (self.text.len() + spelling.len()) as u32));
        self.text.push_str(spelling);
        Symbol(self.ranges.len() as u32 - 1)
    }

    /// Changes the text of a symbol that came from [`Self::fresh`].
    pub fn respell(&mut self, symbol: Symbol, spelling: &str) {
        self.ranges[symbol] = (self.text.len() as u32, (self.text.len() + spelling.len()) as u32);
        self.text.push_str(spelling);
    }

    /// Lets the host also call `symbol` by `name`, such as its whole WESL path.
    pub fn add_synonym(&mut self, symbol: Symbol, name: &str) {
        let synonym = self.fresh(name);
        self.synonyms.push((symbol, synonym));
    }

    /// The symbol that was given the synonym `name`.
    pub fn by_synonym(&self, name: &str) -> Option<Symbol> {
        self.synonyms.iter().find(|&&(_, synonym)| self.text(synonym) == name).map(|&(symbol, _)| symbol)
    }

    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        let (start, end) = self.ranges[symbol];
        &self.text[start as usize..end as usize]
    }

    /// Every symbol, in the order of its index.
    pub fn symbols(&self) -> impl ExactSizeIterator<Item = Symbol> + use<> {
        (0..self.ranges.len() as u32).map(Symbol)
    }
}
