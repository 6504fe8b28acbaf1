//! Places in source text.

/// A range of bytes. The files of one program share an offset space, so a span also names its file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    #[inline]
    pub const fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    /// The same text, in a file that starts at `offset`.
    #[inline]
    pub const fn moved(self, offset: u32) -> Self {
        Self::new(self.start + offset, self.end + offset)
    }

    /// From the start of `self` to the end of `last`.
    #[inline]
    pub const fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    #[inline]
    pub const fn contains(self, inner: Self) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }
}
