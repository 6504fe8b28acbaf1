//! Making values: from numbers, as a type's zero, and by WGSL's automatic conversions.

use shc_types::{Scalar, Type, TypeId};
use smallvec::SmallVec;

use crate::error::Fault;
use crate::number::Number;
use crate::{EvalError, Store, Value, ValueId};

impl Store {
    /// The value of a floating-point type that is nearest to `value`. It is an error if that is not finite.
    #[inline]
    pub fn float(&mut self, scalar: Scalar, value: f64) -> Result<ValueId, EvalError> {
        match Number::rounded(scalar, value) {
            Some(number) => Ok(self.add_number(number)),
            None => Err(EvalError::new(format_args!("{value:?}"), Fault::Unrepresentable(scalar))),
        }
    }

    /// A whole number as a scalar of any type. It is an error if it is outside the type's range.
    #[inline]
    pub fn int(&mut self, scalar: Scalar, value: i128) -> Result<ValueId, EvalError> {
        let number = if scalar.is_float() {
            Number::exact(Scalar::AbstractInt, value).and_then(|number| number.convert(scalar).ok())
        } else {
            Number::exact(scalar, value)
        };
        number
            .map(|number| self.add_number(number))
            .ok_or_else(|| EvalError::new(value, Fault::Unrepresentable(scalar)))
    }

    /// The number that a scalar holds: exact unless it is an integer of more than 53 bits.
    #[inline]
    pub fn as_f64(&self, id: ValueId) -> Option<f64> {
        self.number(id).map(Number::float)
    }

    /// The value of the type whose bits are all zero.
    pub fn zero(&mut self, ty: TypeId) -> ValueId {
        if let Type::Struct(id) = self.ty(ty) {
            if let Some(&known) = self.values.zero_structs.get(&id) {
                return known;
            }
            let parts: SmallVec<[_; 16]> =
                (0..self.members(id).len()).map(|i| self.zero(self.members(id)[i].ty)).collect();
            let zero = self.composite(ty, &parts);
            self.values.zero_structs.insert(id, zero);
            return zero;
        }
        let part = match self.ty(ty) {
            Type::CooperativeMatrix(matrix) => Some(TypeId::scalar(matrix.scalar)),
            _ => self.part_type(ty, 0),
        };
        match part {
            Some(part) => {
                let part = self.zero(part);
                self.splat(ty, part)
            }
            None => self.values.intern_scalar(ty, 0),
        }
    }

    /// Converts an abstract value to `target`, a type of the same shape, as WGSL does without being asked.
    #[inline]
    pub fn materialize(&mut self, value: ValueId, target: TypeId) -> Result<ValueId, EvalError> {
        let last = *self.values.last_conversion(value);
        if self.type_of(last) == target {
            return Ok(last);
        }
        self.materialize_anew(value, target).inspect(|&result| *self.values.last_conversion(value) = result)
    }

    /// As [`Store::materialize`], except that a number just above a floating-point type's largest rounds down to it.
    #[cold]
    pub fn materialize_rounding(&mut self, value: ValueId, target: TypeId) -> Option<ValueId> {
        if let Some(&known) = self.values.rounded.get(&(value, target)) {
            return known;
        }
        let result = match (self.materialize(value, target), self.number(value)) {
            (Ok(exact), _) => Some(exact),
            (Err(_), Some(number)) if number.scalar == Scalar::AbstractFloat => {
                self.float(target.component()?, number.float()).ok()
            }
            (Err(_), Some(_)) => None,
            (Err(_), None) => {
                self.convert_parts(value, target, |store, part, ty| store.materialize_rounding(part, ty).ok_or(())).ok()
            }
        };
        self.values.rounded.insert((value, target), result);
        result
    }

    fn materialize_anew(&mut self, value: ValueId, target: TypeId) -> Result<ValueId, EvalError> {
        if self.type_of(value) == target {
            return Ok(value);
        }
        match (self.number(value), target.component()) {
            (Some(number), Some(scalar)) if target.is_scalar() && number.scalar.converts_to(scalar) => {
                match number.convert(scalar) {
                    Ok(number) => Ok(self.add_number(number)),
                    Err(fault) => Err(EvalError::new(self.display_value(value), fault)),
                }
            }
            _ if target.component().is_some() => self.materialize_parts(value, target),
            _ => self.materialize_aggregate(value, target),
        }
    }

    /// Remembers results, since a large constant may be used often and its parts may be shared.
    fn materialize_aggregate(&mut self, value: ValueId, target: TypeId) -> Result<ValueId, EvalError> {
        if let Some(known) = self.values.materialized.get(&(value, target)) {
            return known.clone();
        }
        let result = self.materialize_parts(value, target);
        self.values.materialized.insert((value, target), result.clone());
        result
    }

    fn materialize_parts(&mut self, value: ValueId, target: TypeId) -> Result<ValueId, EvalError> {
        if self.part_count(target).is_none_or(|count| self.part_count(self.type_of(value)) != Some(count)) {
            let subject = format!("the conversion of {} to {}", self.display_value(value), self.display(target));
            return Err(EvalError::new(subject, Fault::Unsupported));
        }
        self.convert_parts(value, target, Self::materialize)
    }

    /// `value` is a composite with as many parts as `target`.
    fn convert_parts<E>(
        &mut self,
        value: ValueId,
        target: TypeId,
        convert: impl Fn(&mut Self, ValueId, TypeId) -> Result<ValueId, E>,
    ) -> Result<ValueId, E> {
        let count = self.part_count(target).unwrap_or(0);
        let is_splat = matches!(self.value(value), Value::Splat(_)) && !matches!(self.ty(target), Type::Struct(_));
        let mut parts = SmallVec::<[ValueId; 16]>::new();
        for index in 0..if is_splat { 1 } else { count } {
            let ty = self.part_type(target, index).unwrap_or(TypeId::VOID);
            let part = self.part(value, index);
            parts.push(convert(self, part, ty)?);
        }
        Ok(self.composite(target, &parts))
    }
}
