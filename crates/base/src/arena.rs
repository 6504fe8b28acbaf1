//! Flat storage: one vector owns all records of a kind, and small typed indices name them.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Deref, DerefMut, Index, IndexMut, Range};

pub use crate::side_table::{Key, SideTable};

/// Names one record of an [`Arena`]. An `Option<Id<T>>` takes four bytes too.
pub struct Id<T>(NonZeroU32, PhantomData<fn() -> T>);

impl<T> Id<T> {
    #[inline]
    pub const fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32), PhantomData)
    }

    #[inline]
    pub const fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// Names consecutive records of an [`Arena`].
pub struct List<T>(u32, u32, PhantomData<fn() -> T>);

impl<T> List<T> {
    pub const EMPTY: Self = Self::new(0..0);

    #[inline]
    pub const fn new(range: Range<usize>) -> Self {
        Self(range.start as u32, range.end as u32, PhantomData)
    }

    #[inline]
    pub const fn range(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }

    #[inline]
    pub const fn len(self) -> usize {
        (self.1 - self.0) as usize
    }

    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == self.1
    }

    /// The id of the record at `position` in this list.
    #[inline]
    pub const fn at(self, position: usize) -> Id<T> {
        Id::new(self.0 as usize + position)
    }

    #[inline]
    pub fn ids(self) -> impl DoubleEndedIterator<Item = Id<T>> + ExactSizeIterator + use<T> {
        self.range().map(Id::new)
    }
}

// Deriving these would demand the same traits of `T`.
macro_rules! handle_traits {
    ($handle:ident, $key:ident) => {
        impl<T> Copy for $handle<T> {}
        impl<T> Clone for $handle<T> {
            fn clone(&self) -> Self {
                *self
            }
        }
        impl<T> Eq for $handle<T> {}
        impl<T> PartialEq for $handle<T> {
            fn eq(&self, other: &Self) -> bool {
                self.$key() == other.$key()
            }
        }
        impl<T> Hash for $handle<T> {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.$key().hash(state);
            }
        }
        impl<T> fmt::Debug for $handle<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "#{:?}", self.$key())
            }
        }
    };
}
handle_traits!(Id, index);
handle_traits!(List, range);

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// A vector indexed by [`Id`] and [`List`].
#[derive(Clone, Debug)]
pub struct Arena<T>(Vec<T>);

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Arena<T> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self(Vec::with_capacity(capacity))
    }

    /// The id that the next record will get.
    #[inline]
    pub fn next_id(&self) -> Id<T> {
        Id::new(self.0.len())
    }

    #[inline]
    pub fn add(&mut self, record: T) -> Id<T> {
        let id = self.next_id();
        if self.0.len() == self.0.capacity() {
            self.make_room();
        }
        self.0.push(record);
        id
    }

    /// A vector would start with four records, and most arenas would then soon be moved twice.
    #[cold]
    fn make_room(&mut self) {
        self.0.reserve(if size_of::<T>() <= 32 { 16 } else { 1 });
    }

    /// Adds a few records. For so few, this loop is quicker than the call that copies a slice.
    #[inline]
    pub fn add_few(&mut self, records: impl IntoIterator<Item = T>) -> List<T> {
        let first = self.next_id();
        records.into_iter().for_each(|record| self.0.push(record));
        self.since(first)
    }

    #[inline]
    pub fn add_all(&mut self, records: impl IntoIterator<Item = T>) -> List<T> {
        let first = self.next_id();
        self.0.extend(records);
        self.since(first)
    }

    /// The records added since `first` was the next id.
    #[inline]
    pub fn since(&self, first: Id<T>) -> List<T> {
        List::new(first.index()..self.0.len())
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = Id<T>> + ExactSizeIterator + use<T> {
        List::new(0..self.0.len()).ids()
    }
}

impl<T> Deref for Arena<T> {
    type Target = Vec<T>;
    #[inline]
    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T> DerefMut for Arena<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<T> Index<Id<T>> for Arena<T> {
    type Output = T;
    #[inline]
    fn index(&self, id: Id<T>) -> &T {
        &self.0[id.index()]
    }
}

impl<T> IndexMut<Id<T>> for Arena<T> {
    #[inline]
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        &mut self.0[id.index()]
    }
}

impl<T> Index<List<T>> for Arena<T> {
    type Output = [T];
    #[inline]
    fn index(&self, list: List<T>) -> &[T] {
        &self.0[list.range()]
    }
}
