//! Identifiers, interned once so that later stages compare and index by number.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::Span;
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

/// A name made ready for looking up.
pub struct Spelling<'a>(Form<'a>);

enum Form<'a> {
    Short(Packed),
    Long(&'a [u8]),
}

impl<'a> Spelling<'a> {
    fn of(name: &'a [u8]) -> Self {
        let mut window = [0; PACKED_BYTES];
        let Some(start) = window.get_mut(..name.len()) else { return Self(Form::Long(name)) };
        start.copy_from_slice(name);
        Self(Form::Short(pack(&window, name.len())))
    }

    /// The name at `span`. This is quick, since it may read past the name's end.
    #[inline(always)]
    pub fn within(source: &'a str, span: Span) -> Self {
        let (rest, length) = (&source.as_bytes()[span.start as usize..], (span.end - span.start) as usize);
        match rest.first_chunk() {
            Some(window) if length <= PACKED_BYTES => Self(Form::Short(pack(window, length))),
            _ => Self::of(&rest[..length]),
        }
    }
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
        let spelling = Spelling::of(name.as_bytes());
        self.find_spelling(&spelling).unwrap_or_else(|| self.add_new(name, &spelling))
    }

    /// The symbol that [`Self::intern`] gave `name`, if it has been given one.
    pub fn find(&self, name: &str) -> Option<Symbol> {
        self.find_spelling(&Spelling::of(name.as_bytes()))
    }

    #[inline(always)]
    pub fn find_spelling(&self, spelling: &Spelling<'_>) -> Option<Symbol> {
        match spelling.0 {
            Form::Short(packed) => self.short.find(hash_packed(packed), |entry| entry.0 == packed).map(|entry| entry.1),
            Form::Long(name) => self.find_long(name),
        }
    }

    fn find_long(&self, name: &[u8]) -> Option<Symbol> {
        self.long.find(FxBuildHasher.hash_one(name), |&symbol| self.text(symbol).as_bytes() == name).copied()
    }

    /// Interns a name whose spelling was not found.
    #[inline]
    pub fn add_new(&mut self, name: &str, spelling: &Spelling<'_>) -> Symbol {
        let symbol = self.fresh(name);
        match spelling.0 {
            Form::Short(packed) => {
                self.short.insert_unique(hash_packed(packed), (packed, symbol), |entry| hash_packed(entry.0));
            }
            Form::Long(_) => self.add_long(symbol),
        }
        symbol
    }

    fn add_long(&mut self, symbol: Symbol) {
        let mut long = std::mem::take(&mut self.long);
        let hash = |&symbol: &Symbol| FxBuildHasher.hash_one(self.text(symbol).as_bytes());
        long.insert_unique(hash(&symbol), symbol, hash);
        self.long = long;
    }

    /// A new symbol that differs from every other, even one with this spelling. No name in the source refers to it.
    #[inline]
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
