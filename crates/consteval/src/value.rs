//! Interned constants. Each has one form, so equal ids mean equal types and bits.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::{Scalar, Store, Type, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ValueId(u32);

impl ValueId {
    #[inline]
    pub const fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    /// Dense, for side tables of [`Store::value_count`] entries.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value<'a> {
    /// The bits of the type's own representation, zero-extended.
    Scalar(u64),
    /// A vector, matrix or array whose parts are all this one, so that a huge zeroed array stays tiny.
    Splat(ValueId),
    /// A structure, or any other composite whose parts differ.
    Composite(&'a [ValueId]),
}

#[derive(Clone, Copy, Debug)]
enum Form {
    Scalar(u64),
    Splat(ValueId),
    Composite(u32, u32),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Values {
    records: Vec<(TypeId, Form)>,
    parts: Vec<ValueId>,
    table: HashTable<ValueId>,
}

#[inline]
fn view<'a>(records: &[(TypeId, Form)], parts: &'a [ValueId], id: ValueId) -> (TypeId, Value<'a>) {
    let (ty, form) = records[id.index()];
    match form {
        Form::Scalar(bits) => (ty, Value::Scalar(bits)),
        Form::Splat(part) => (ty, Value::Splat(part)),
        Form::Composite(start, end) => (ty, Value::Composite(&parts[start as usize..end as usize])),
    }
}

impl Values {
    #[inline]
    fn intern(&mut self, ty: TypeId, value: Value<'_>) -> ValueId {
        let Self { records, parts, table } = self;
        let hash = FxBuildHasher.hash_one((ty, value));
        if let Some(&id) = table.find(hash, |&id| view(records, parts, id) == (ty, value)) {
            return id;
        }
        let id = ValueId::from_index(records.len());
        let form = match value {
            Value::Scalar(bits) => Form::Scalar(bits),
            Value::Splat(part) => Form::Splat(part),
            Value::Composite(new) => {
                parts.extend_from_slice(new);
                Form::Composite((parts.len() - new.len()) as u32, parts.len() as u32)
            }
        };
        records.push((ty, form));
        table.insert_unique(hash, id, |&id| FxBuildHasher.hash_one(view(records, parts, id)));
        id
    }
}

impl Store {
    #[inline]
    pub fn value(&self, id: ValueId) -> Value<'_> {
        view(&self.values.records, &self.values.parts, id).1
    }

    #[inline]
    pub fn type_of(&self, id: ValueId) -> TypeId {
        self.values.records[id.index()].0
    }

    #[inline]
    pub fn value_count(&self) -> usize {
        self.values.records.len()
    }

    /// A scalar from the low bits of `bits`.
    pub fn scalar(&mut self, scalar: Scalar, bits: u64) -> ValueId {
        self.values.intern(TypeId::scalar(scalar), Value::Scalar(bits & (u64::MAX >> (64 - scalar.bits()))))
    }

    pub fn bool(&mut self, value: bool) -> ValueId {
        self.scalar(Scalar::Bool, value.into())
    }

    pub fn u32(&mut self, value: u32) -> ValueId {
        self.scalar(Scalar::U32, value.into())
    }

    /// A vector, matrix or array with `part` throughout.
    pub fn splat(&mut self, ty: TypeId, part: ValueId) -> ValueId {
        self.values.intern(ty, Value::Splat(part))
    }

    /// A composite from all its parts.
    pub fn composite(&mut self, ty: TypeId, parts: &[ValueId]) -> ValueId {
        match parts {
            [first, rest @ ..] if rest.iter().all(|part| part == first) && !matches!(self.ty(ty), Type::Struct(_)) => {
                self.splat(ty, *first)
            }
            _ => self.values.intern(ty, Value::Composite(parts)),
        }
    }

    /// A part of a composite. `index` must be in range.
    #[inline]
    pub fn part(&self, id: ValueId, index: u32) -> ValueId {
        match self.value(id) {
            Value::Scalar(_) => id,
            Value::Splat(part) => part,
            Value::Composite(parts) => parts[index as usize],
        }
    }

    /// The number that an integer scalar holds, or 0 or 1 for a bool.
    #[inline]
    pub fn integer(&self, id: ValueId) -> Option<i128> {
        let (Value::Scalar(bits), Some(scalar)) = (self.value(id), self.type_of(id).component()) else { return None };
        let unused = 64 - scalar.bits();
        match scalar {
            _ if scalar.is_float() => None,
            _ if scalar.is_signed_int() => Some((((bits << unused) as i64) >> unused).into()),
            _ => Some(bits.into()),
        }
    }
}
