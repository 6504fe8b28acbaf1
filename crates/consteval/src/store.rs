//! The owner of a program's constant values, and of the types that they have.

use std::ops::{Deref, DerefMut};

use shc_types::TypeTable;

use crate::value::Values;

/// A [`TypeTable`] with values added. It only ever grows, so ids from a store stay good in its clones.
#[derive(Clone, Debug, Default)]
pub struct Store {
    types: TypeTable,
    pub(crate) values: Values,
}

impl Store {
    /// Has room for the types of a typical module with this many declarations, and members and parameters.
    pub fn with_capacity(declarations: usize, fields: usize) -> Self {
        Self { types: TypeTable::with_capacity(declarations, fields), values: Values::default() }
    }
}

impl Deref for Store {
    type Target = TypeTable;
    #[inline]
    fn deref(&self) -> &TypeTable {
        &self.types
    }
}

impl DerefMut for Store {
    #[inline]
    fn deref_mut(&mut self) -> &mut TypeTable {
        &mut self.types
    }
}
