//! Pointers, as a variable and a path into it. Indices are evaluated and clamped where the source has them, and one
//! access chain is made where memory is used.

use shc_base::arena::Id;
use shc_ir::{Kind, Value};
use shc_sema::program;
use shc_types::{Access, AddressSpace, Count, Type, TypeId};

use super::FunctionLowering;
use super::bytes::{Bytes, offset_of};
use crate::code::{BlockId, Values};

pub(super) type PlaceId = Id<Place>;

#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub step: Step,
    /// The type of what is stored there.
    pub ty: TypeId,
    pub space: AddressSpace,
    pub access: Access,
    pub volatile: bool,
    /// Its access chain, and the block that has it.
    chain: Option<(Value, BlockId)>,
}

/// The last step of a path.
#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Variable(Value),
    Member(PlaceId, u32),
    /// The index is in range.
    Element(PlaceId, Value),
    /// Some bytes of an array of words.
    Bytes(PlaceId, Bytes),
}

impl FunctionLowering<'_, '_, '_> {
    #[inline]
    pub(super) fn type_of_variable(&self, variable: Value) -> TypeId {
        variable.as_global().map_or_else(|| self.code.type_of(variable), |id| self.module.ir.globals[id].pointer)
    }

    /// The whole of a variable.
    #[inline]
    pub(super) fn root(&mut self, variable: Value) -> PlaceId {
        let Type::Pointer { space, access, pointee: ty } = self.code.store().ty(self.type_of_variable(variable)) else {
            unreachable!("a variable is a pointer")
        };
        let volatile = variable.as_global().is_some_and(|id| self.module.ir.globals[id].volatile);
        self.places.add(Place { step: Step::Variable(variable), ty, space, access, volatile, chain: None })
    }

    pub(super) fn temporary(&mut self, ty: TypeId, initial: Option<Value>) -> PlaceId {
        let pointer = self.code.pointer_type(AddressSpace::Function, Access::ReadWrite, ty);
        let variable = self.code.push(Kind::Var, pointer, initial.as_slice());
        self.root(variable)
    }

    /// A place in the same memory as `other`.
    #[inline]
    pub(super) fn within(&mut self, other: PlaceId, step: Step, ty: TypeId) -> PlaceId {
        self.places.add(Place { step, ty, chain: None, ..self.places[other] })
    }

    #[inline]
    pub(super) fn global_place(&mut self, id: program::GlobalId) -> PlaceId {
        let global = self.module.globals[id].expect("the pipeline lists the variables that it uses");
        let root = self.root(Value::global(global));
        self.unwrap(root, self.program.globals[id].ty)
    }

    /// Goes from what a variable or descriptor is declared as to the data, which has type `source` in WGSL.
    #[inline]
    pub(super) fn unwrap(&mut self, mut place: PlaceId, source: TypeId) -> PlaceId {
        if self.places[place].ty == source {
            return place;
        }
        if let Type::Struct(_) = self.code.store().ty(self.places[place].ty) {
            place = self.part(place, 0);
        }
        match self.code.store().ty(source) {
            Type::Buffer(_) | Type::Array { count: Count::Fixed(_), .. } | Type::Struct(_) | Type::Matrix { .. }
                if self.places[place].ty != source =>
            {
                self.all_bytes(place, source)
            }
            // The two types differ only in a count that has been evaluated, or in what descriptors are declared as.
            _ => place,
        }
    }

    /// A member, or an element whose index is known to be in range.
    #[inline]
    pub(super) fn part(&mut self, whole: PlaceId, index: u32) -> PlaceId {
        let Place { step, ty, .. } = self.places[whole];
        let part = self.code.part_type(ty, index);
        let step = match (step, self.code.store().ty(ty)) {
            (Step::Bytes(words, bytes), _) => Step::Bytes(words, bytes.plus(offset_of(self.code, ty, index))),
            (_, Type::Struct(_)) => Step::Member(whole, index),
            _ => Step::Element(whole, self.code.u32(index)),
        };
        self.within(whole, step, part)
    }

    /// An element whose index is known to be in range.
    pub(super) fn element(&mut self, whole: PlaceId, index: Value) -> PlaceId {
        if let Some(index) = self.code.known(index) {
            return self.part(whole, index);
        }
        let Place { step, ty, .. } = self.places[whole];
        let step = match step {
            Step::Bytes(words, bytes) => {
                let stride = offset_of(self.code, ty, 1);
                Step::Bytes(words, bytes.plus_elements(self.code, index, stride))
            }
            Step::Variable(_) | Step::Member(..) | Step::Element(..) => Step::Element(whole, index),
        };
        self.within(whole, step, self.code.part_type(ty, 0))
    }

    /// The pointer to a place that is not made of bytes.
    #[inline]
    pub(super) fn pointer(&mut self, id: PlaceId) -> Value {
        match self.places[id] {
            Place { step: Step::Variable(variable), .. } => variable,
            Place { chain: Some((chain, block)), .. } if block == self.code.block() => chain,
            _ => self.access_chain(id),
        }
    }

    fn access_chain(&mut self, id: PlaceId) -> Value {
        let (mut path, mut current) = (Values::new(), id);
        loop {
            let (outer, index) = match self.places[current].step {
                Step::Variable(variable) => break path.push(variable),
                Step::Member(outer, index) => (outer, self.code.u32(index)),
                Step::Element(outer, index) => (outer, index),
                Step::Bytes(..) => unreachable!("bytes are moved word by word"),
            };
            path.push(index);
            current = outer;
        }
        path.reverse();
        let Place { space, access, ty, .. } = self.places[id];
        let pointer = self.code.pointer_type(space, access, ty);
        let chain = self.code.push(Kind::Access, pointer, &path);
        self.places[id].chain = Some((chain, self.code.block()));
        chain
    }
}
