//! Appending instructions, with the small constructions that every part of lowering uses.
//!
//! Nothing here knows the program, and nothing takes a pointer to a module-scope variable.

mod arithmetic;
mod bits;
pub(crate) mod ray;
mod regions;
mod specs;
pub(crate) mod texture;

use rustc_hash::FxHashMap;
use shc_base::arena::Arena;
use shc_consteval::{Store, ValueId};
use shc_ir::alu::Alu;
use shc_ir::{Body, Gates, InstId, Kind, OpenRegions, Source, Spec, Tally, Value};
use shc_opt::Expander;
use shc_types::{Access, AddressSpace, Scalar, Type, TypeId};
use smallvec::SmallVec;

pub(crate) use self::regions::BlockId;

pub(crate) type Values = SmallVec<[Value; 8]>;

/// The u32s below this, which index members and components, are kept at hand.
const SMALL_NUMBERS: usize = 16;
/// The instructions that most functions stay within.
const USUAL_INSTRUCTIONS: usize = 1024;

/// Builds one function's body after another.
pub(crate) struct Code<'s> {
    b: Expander<'s>,
    small_numbers: [Option<ValueId>; SMALL_NUMBERS],
    /// Each specialization constant that is an operation on others, so that it is made once.
    derived: FxHashMap<(Alu, TypeId, [Value; 3]), Value>,
    regions: OpenRegions<regions::Region>,
    block: regions::BlockId,
}

impl<'s> Code<'s> {
    /// Has room for a program with this many nodes.
    pub fn new(store: &'s mut Store, gates: Gates, nodes: usize) -> Self {
        let (mut b, room) = (Expander::new(store, gates), nodes.min(USUAL_INSTRUCTIONS) + 16);
        b.body.insts.reserve(room);
        b.body.operands.reserve(2 * room);
        let (derived, regions, block) = Default::default();
        Self { b, small_numbers: [None; SMALL_NUMBERS], derived, regions, block }
    }

    pub fn into_parts(self) -> (Arena<Spec>, Tally) {
        (self.b.builder.specs, self.b.tally)
    }

    #[inline]
    pub fn store(&self) -> &Store {
        self.b.store
    }

    #[inline]
    pub fn store_mut(&mut self) -> &mut Store {
        self.b.store
    }

    #[inline]
    pub fn body(&self) -> &Body {
        &self.b.body
    }

    /// Hands over the body, and starts an empty one.
    pub fn finish(&mut self) -> Body {
        self.b.finish()
    }

    /// The size of the body so far, in instructions. One with a long list of operands counts as several.
    #[inline]
    pub fn weight(&self) -> usize {
        self.b.body.insts.len().max(self.b.body.operands.len() / 4)
    }

    /// Sets the source offset that new instructions get.
    #[inline]
    pub fn move_to(&mut self, offset: u32) {
        self.b.at = offset;
    }

    #[inline]
    pub fn push(&mut self, kind: Kind, ty: TypeId, args: &[Value]) -> Value {
        self.b.push(kind, ty, args)
    }

    #[inline]
    pub fn effect(&mut self, kind: Kind, args: &[Value]) {
        self.b.effect(kind, args);
    }

    /// Appends an operation, or what the rules make of it.
    #[inline]
    pub fn alu(&mut self, op: Alu, ty: TypeId, args: &[Value]) -> Value {
        self.b.alu(op, ty, args)
    }

    /// Leaves room for an instruction that may turn out to be needed here.
    #[inline]
    pub fn reserve(&mut self) -> InstId {
        let id = self.b.body.insts.next_id();
        self.effect(Kind::Nop, &[]);
        id
    }

    /// Puts an instruction in reserved room, unless it is there already.
    pub fn fill(&mut self, reserved: InstId, kind: Kind, ty: TypeId, args: &[Value]) -> Value {
        let inst = &mut self.b.body.insts[reserved];
        if inst.kind == Kind::Nop {
            (inst.kind, inst.ty) = (kind, ty);
            self.b.set_args(reserved, args);
        }
        Value::inst(reserved)
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> TypeId {
        match value.source() {
            Source::Const(id) => self.store().type_of(id),
            Source::Inst(id) => self.b.body.insts[id].ty,
            Source::Spec(id) => self.b.specs[id].ty,
            Source::Global(_) => unreachable!("only the module knows the types of its variables"),
        }
    }

    #[inline]
    pub fn pointer_type(&mut self, space: AddressSpace, access: Access, pointee: TypeId) -> TypeId {
        self.store_mut().intern(Type::Pointer { space, access, pointee })
    }

    /// The type of a part of a composite type.
    #[inline]
    pub fn part_type(&self, whole: TypeId, index: u32) -> TypeId {
        self.store().part_type(whole, index).expect("only composites are taken apart")
    }

    #[inline]
    pub fn u32(&mut self, number: u32) -> Value {
        match self.small_numbers.get_mut(number as usize) {
            Some(known) => *known.get_or_insert_with(|| self.b.store.u32(number)),
            None => self.b.store.u32(number),
        }
        .into()
    }

    pub fn f32(&mut self, number: f32) -> Value {
        self.scalar(Scalar::F32, number.to_bits().into())
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.scalar(Scalar::Bool, value.into())
    }

    /// A constant from the low bits of `bits`.
    pub fn scalar(&mut self, scalar: Scalar, bits: u64) -> Value {
        self.store_mut().scalar(scalar, bits).into()
    }

    pub fn zero(&mut self, ty: TypeId) -> Value {
        self.store_mut().zero(ty).into()
    }

    /// The low bits of a constant integer.
    #[inline]
    pub fn known(&self, value: Value) -> Option<u32> {
        self.store().integer(value.as_constant()?).map(|number| number as u32)
    }

    /// An operation on u32s, whose right operand is a number.
    pub fn by_number(&mut self, op: Alu, left: Value, right: u32) -> Value {
        let right = self.u32(right);
        self.alu(op, TypeId::U32, &[left, right])
    }

    /// A comparison of a u32 with a number.
    pub fn compare(&mut self, op: Alu, left: Value, right: u32) -> Value {
        let right = self.u32(right);
        self.alu(op, TypeId::BOOL, &[left, right])
    }

    /// An integer or a vector of them, with the signedness of `ty`.
    pub fn reinterpret(&mut self, value: Value, ty: TypeId) -> Value {
        let number = value.as_constant().and_then(|constant| self.store().integer(constant));
        match (number, ty.component()) {
            _ if self.type_of(value) == ty => value,
            (Some(number), Some(scalar)) if ty.is_scalar() => self.scalar(scalar, number as u64),
            _ => self.alu(Alu::Bitcast, ty, &[value]),
        }
    }

    /// A scalar repeated to the size of `shape`, if that is a vector. Anything else stays as it is.
    #[inline]
    pub fn splat(&mut self, value: Value, shape: TypeId) -> Value {
        let ty = self.type_of(value);
        let (true, Some(lanes @ 2..), Some(scalar)) = (ty.is_scalar(), shape.lanes(), ty.component()) else {
            return value;
        };
        let vector = TypeId::vector(lanes, scalar);
        match value.as_constant() {
            Some(constant) => self.store_mut().splat(vector, constant).into(),
            None => self.push(Kind::Construct, vector, &[value; 4][..lanes.into()]),
        }
    }

    #[inline]
    pub fn extract(&mut self, whole: Value, index: u32) -> Value {
        match whole.as_constant() {
            Some(constant) => self.store().part(constant, index).into(),
            None => self.push(Kind::Extract(index), self.part_type(self.type_of(whole), index), &[whole]),
        }
    }

    /// The component of a vector at an index that is in range.
    pub fn component(&mut self, vector: Value, index: Value) -> Value {
        match self.known(index) {
            Some(index) => self.extract(vector, index),
            None => self.push(Kind::ExtractDynamic, self.part_type(self.type_of(vector), 0), &[vector, index]),
        }
    }

    /// A composite whose parts `make` gives, by position.
    pub fn construct(&mut self, ty: TypeId, mut make: impl FnMut(&mut Self, u32) -> Value) -> Value {
        let parts: Values = (0..self.store().part_count(ty).unwrap_or(0)).map(|index| make(self, index)).collect();
        self.push(Kind::Construct, ty, &parts)
    }

    /// The number that the low bits of `bits` make, in each component of `ty`.
    pub fn number(&mut self, ty: TypeId, bits: u64) -> Value {
        let scalar = self.scalar(ty.component().expect("a number is a scalar or a vector"), bits);
        self.splat(scalar, ty)
    }

    /// Whether all of these hold. There is at least one.
    pub fn all(&mut self, conditions: &[Value]) -> Value {
        conditions[1..].iter().fold(conditions[0], |all, &next| self.alu(Alu::LogicalAnd, TypeId::BOOL, &[all, next]))
    }

    /// Joins the components of a vector with `op`.
    pub fn reduce(&mut self, op: Alu, ty: TypeId, vector: Value) -> Value {
        let first = self.extract(vector, 0);
        (1..self.type_of(vector).lanes().unwrap_or(1)).fold(first, |total, lane| {
            let next = self.extract(vector, lane.into());
            self.alu(op, ty, &[total, next])
        })
    }
}
