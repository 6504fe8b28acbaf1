//! Facts about records, kept beside the arena that owns them.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use crate::arena::{Id, List};

/// An id whose values are dense from zero, so that it can index a [`SideTable`].
pub trait Key: Copy {
    fn index(self) -> usize;
}

impl<T> Key for Id<T> {
    #[inline]
    fn index(self) -> usize {
        Id::index(self)
    }
}

/// One `V` for each key. An absent id is `Option<Id<T>>`, which takes no more room than the id.
pub struct SideTable<K, V>(Vec<V>, PhantomData<fn(K)>);

impl<K: Key, V: Clone> SideTable<K, V> {
    /// A table that holds `value` for each of `len` keys.
    #[inline]
    pub fn filled(len: usize, value: V) -> Self {
        Self(vec![value; len], PhantomData)
    }

    /// Starts again as [`Self::filled`] does, keeping the memory. It takes enough for most later uses at once.
    #[inline]
    pub fn reset(&mut self, len: usize, value: V) {
        self.0.clear();
        self.0.reserve(len.max(128));
        self.0.resize(len, value);
    }

    /// Makes room for at least `len` keys, giving `value` to the new ones.
    #[inline]
    pub fn grow(&mut self, len: usize, value: V) {
        if self.0.len() < len {
            self.0.resize(len, value);
        }
    }
}

impl<K: Key, V> SideTable<K, V> {
    /// An empty table with room for `len` keys.
    #[inline]
    pub fn with_capacity(len: usize) -> Self {
        Self(Vec::with_capacity(len), PhantomData)
    }

    /// `None` if the table has not grown to `key`.
    #[inline]
    pub fn get(&self, key: K) -> Option<&V> {
        self.0.get(key.index())
    }

    #[inline]
    pub fn get_mut(&mut self, key: K) -> Option<&mut V> {
        self.0.get_mut(key.index())
    }

    /// Makes room for this many more keys.
    #[inline]
    pub fn reserve(&mut self, more: usize) {
        self.0.reserve(more);
    }

    /// Adds the value of the first key that has none.
    #[inline]
    pub fn push(&mut self, value: V) {
        self.0.push(value);
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// In the order of their keys.
    #[inline]
    pub fn values(&self) -> &[V] {
        &self.0
    }
}

/// A table of optional facts that is only as long as it needs to be.
impl<K: Key, V: Copy> SideTable<K, Option<V>> {
    /// Grows the table to `key` if it is shorter.
    #[inline]
    pub fn set(&mut self, key: K, value: Option<V>) {
        self.grow(key.index() + 1, None);
        self[key] = value;
    }

    /// `None` also if the table has not grown to `key`.
    #[inline]
    pub fn find(&self, key: K) -> Option<V> {
        *self.get(key)?
    }
}

impl<T, V> SideTable<Id<T>, V> {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Id<T>, &V)> {
        self.0.iter().enumerate().map(|(index, value)| (Id::new(index), value))
    }
}

impl<K: Key, V> Index<K> for SideTable<K, V> {
    type Output = V;
    #[inline]
    fn index(&self, key: K) -> &V {
        &self.0[key.index()]
    }
}

impl<K: Key, V> IndexMut<K> for SideTable<K, V> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut V {
        &mut self.0[key.index()]
    }
}

impl<T, V> Index<List<T>> for SideTable<Id<T>, V> {
    type Output = [V];
    #[inline]
    fn index(&self, list: List<T>) -> &[V] {
        &self.0[list.range()]
    }
}

impl<K, V> FromIterator<V> for SideTable<K, V> {
    fn from_iter<I: IntoIterator<Item = V>>(values: I) -> Self {
        Self(values.into_iter().collect(), PhantomData)
    }
}

// Deriving these would demand the same traits of `K`.
impl<K, V> Default for SideTable<K, V> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<K, V: Clone> Clone for SideTable<K, V> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<K, V: fmt::Debug> fmt::Debug for SideTable<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
