//! Interned constants. Each has one form, so equal ids mean equal types and bits.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use shc_base::arena::SideTable;
use shc_types::{Scalar, StructId, Type, TypeId};

use crate::number::Number;
use crate::{EvalError, Store};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ValueId(u32);

impl shc_base::arena::Key for ValueId {
    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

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

#[derive(Clone, Copy, Debug)]
struct Record {
    ty: TypeId,
    is_zero: bool,
    /// What this was last converted to, or itself. Literals repeat, and nearly all of them are converted.
    converted: ValueId,
    form: Form,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Values {
    records: SideTable<ValueId, Record>,
    parts: Vec<ValueId>,
    table: HashTable<ValueId>,
    pub zero_structs: FxHashMap<StructId, ValueId>,
    pub rounded: FxHashMap<(ValueId, TypeId), Option<ValueId>>,
    pub materialized: FxHashMap<(ValueId, TypeId), Result<ValueId, EvalError>>,
}

#[inline]
fn view<'a>(records: &SideTable<ValueId, Record>, parts: &'a [ValueId], id: ValueId) -> (TypeId, Value<'a>) {
    let Record { ty, form, .. } = records[id];
    match form {
        Form::Scalar(bits) => (ty, Value::Scalar(bits)),
        Form::Splat(part) => (ty, Value::Splat(part)),
        Form::Composite(start, end) => (ty, Value::Composite(&parts[start as usize..end as usize])),
    }
}

#[inline]
fn hash(ty: TypeId, value: Value<'_>) -> u64 {
    match value {
        Value::Scalar(bits) => FxBuildHasher.hash_one((ty, bits)),
        Value::Splat(part) => FxBuildHasher.hash_one((ty, part)),
        Value::Composite(parts) => FxBuildHasher.hash_one((ty, parts)),
    }
}

/// Room for the constants of most shaders, so that the table is rarely rebuilt.
const FIRST_CAPACITY: usize = 56;

impl Values {
    /// Literals make this the hottest path, so it has its own comparison.
    pub fn intern_scalar(&mut self, ty: TypeId, bits: u64) -> ValueId {
        let hash = hash(ty, Value::Scalar(bits));
        let is_it = |&id: &ValueId| {
            let record = &self.records[id];
            matches!(record.form, Form::Scalar(other) if other == bits) && record.ty == ty
        };
        match self.table.find(hash, is_it) {
            Some(&id) => id,
            None => self.add(hash, ty, bits == 0, Form::Scalar(bits)),
        }
    }

    fn intern(&mut self, ty: TypeId, value: Value<'_>) -> ValueId {
        let Self { records, parts, table, .. } = self;
        let hash = hash(ty, value);
        if let Some(&id) = table.find(hash, |&id| view(records, parts, id) == (ty, value)) {
            return id;
        }
        let (is_zero, form) = match value {
            Value::Scalar(bits) => (bits == 0, Form::Scalar(bits)),
            Value::Splat(part) => (records[part].is_zero, Form::Splat(part)),
            Value::Composite(new) => {
                parts.extend_from_slice(new);
                let form = Form::Composite((parts.len() - new.len()) as u32, parts.len() as u32);
                (new.iter().all(|&part| records[part].is_zero), form)
            }
        };
        self.add(hash, ty, is_zero, form)
    }

    #[inline]
    pub fn last_conversion(&mut self, id: ValueId) -> &mut ValueId {
        &mut self.records[id].converted
    }

    fn add(&mut self, hashed: u64, ty: TypeId, is_zero: bool, form: Form) -> ValueId {
        let Self { records, parts, table, .. } = self;
        if records.is_empty() {
            records.reserve(FIRST_CAPACITY);
            *table = HashTable::with_capacity(FIRST_CAPACITY);
        }
        let id = ValueId::from_index(records.len());
        records.push(Record { ty, is_zero, converted: id, form });
        table.insert_unique(hashed, id, |&id| {
            let (ty, value) = view(records, parts, id);
            hash(ty, value)
        });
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
        self.values.records[id].ty
    }

    #[inline]
    pub fn value_count(&self) -> usize {
        self.values.records.len()
    }

    /// A scalar from the low bits of `bits`.
    #[inline]
    pub fn scalar(&mut self, scalar: Scalar, bits: u64) -> ValueId {
        self.add_number(Number::wrapping(scalar, bits.into()))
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
        self.number(id).filter(|number| !number.scalar.is_float()).map(Number::int)
    }

    /// Whether every bit of the value is zero. That of -0.0 is not.
    #[inline]
    pub fn is_zero(&self, id: ValueId) -> bool {
        self.values.records[id].is_zero
    }

    #[inline]
    pub(crate) fn number(&self, id: ValueId) -> Option<Number> {
        let Record { ty, form: Form::Scalar(bits), .. } = self.values.records[id] else { return None };
        Some(Number { scalar: ty.component()?, bits })
    }

    #[inline]
    pub(crate) fn add_number(&mut self, number: Number) -> ValueId {
        self.values.intern_scalar(TypeId::scalar(number.scalar), number.bits)
    }
}
