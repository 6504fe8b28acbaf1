//! Memory that is declared as an array of words and read by byte offset: a `buffer`, and a uniform buffer whose
//! layout Vulkan does not allow.
//!
//! A word is a `vec4<u32>` in a uniform buffer, a u16 where an f16 may be stored, and otherwise a u32. If uniform data
//! ends within a word, the array is in a structure, before a shorter vector that holds the rest.

use shc_ir::alu::Alu;
use shc_ir::{Kind, Value};
use shc_sema::program::Operand;
use shc_types::{Count, Op, Scalar, Type, TypeId};

use crate::Lowering;
use crate::place::{Place, PlaceId, Step};

/// A position in an array of words: the sum of `fixed` and `variable`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bytes {
    pub(super) fixed: u32,
    pub(super) variable: Option<Value>,
    /// A power of two that divides `variable`.
    pub(super) granule: u32,
    /// Where the buffer or view ends. Only a view has this, and only a view can point outside its words.
    pub(super) end: Option<Value>,
}

impl Bytes {
    pub(super) fn plus(self, bytes: u32) -> Self {
        Self { fixed: self.fixed.wrapping_add(bytes), ..self }
    }
}

impl Lowering<'_> {
    /// Where a part starts in a composite.
    pub(super) fn offset_of(&self, whole: TypeId, index: u32) -> u32 {
        match self.b.store.ty(whole) {
            Type::Struct(id) => self.b.store.members(id)[index as usize].offset,
            _ => (self.b.store.info(self.part_type(whole, 0)).stride() as u32).wrapping_mul(index),
        }
    }

    /// An array of words, seen as a `ty`.
    pub(super) fn all_bytes(&mut self, words: PlaceId, ty: TypeId) -> PlaceId {
        let end = match self.b.store.ty(ty) {
            Type::Buffer(Count::Fixed(size)) => Some(self.u32(size)),
            Type::Buffer(Count::Override(size)) => self.module.sizes[size.0 as usize],
            Type::Buffer(Count::Runtime) => {
                let count = self.length(words);
                Some(self.by_number(Alu::IMul, count, self.offset_of(self.places[words].ty, 1)))
            }
            _ => None,
        };
        self.within(words, Step::Bytes(words, Bytes { fixed: 0, variable: None, granule: 1 << 31, end }), ty)
    }

    /// Moves on by `bytes`, which `multiple` divides.
    fn plus_variable(&mut self, at: Bytes, bytes: Value, multiple: u32) -> Bytes {
        let variable = at.variable.map_or(bytes, |old| self.b.alu(Alu::IAdd, TypeId::U32, &[old, bytes]));
        Bytes { variable: Some(variable), granule: at.granule.min(multiple & multiple.wrapping_neg()), ..at }
    }

    pub(super) fn plus_elements(&mut self, at: Bytes, index: Value, stride: u32) -> Bytes {
        let bytes = self.by_number(Alu::IMul, index, stride);
        self.plus_variable(at, bytes, stride)
    }

    /// The position in units of `size` bytes, a power of two.
    pub(super) fn position(&mut self, at: Bytes, size: u32) -> Value {
        let scale = |this: &mut Self, bytes| match size {
            1 => bytes,
            _ => this.by_number(Alu::ShiftRightLogical, bytes, size.trailing_zeros()),
        };
        match at.variable {
            None => self.u32(at.fixed / size),
            Some(variable) if at.fixed == 0 || at.granule >= size && at.fixed < size => scale(self, variable),
            Some(variable) if at.granule >= size => {
                let scaled = scale(self, variable);
                self.by_number(Alu::IAdd, scaled, at.fixed / size)
            }
            Some(variable) => {
                let sum = self.by_number(Alu::IAdd, variable, at.fixed);
                scale(self, sum)
            }
        }
    }

    /// Which of the `lanes` parts of `size` bytes in a word holds the position.
    fn lane(&mut self, at: Bytes, size: u32, lanes: u32) -> Value {
        if at.granule >= size * lanes {
            return self.u32(at.fixed / size % lanes);
        }
        let position = self.position(at, size);
        self.by_number(Alu::BitwiseAnd, position, lanes - 1)
    }

    /// How many elements of a runtime-sized array fit between its start and the view's end.
    pub(super) fn elements_in(&mut self, at: Bytes, stride: u32) -> Value {
        let (start, end) = (self.position(at, 1), at.end.expect("only views hold runtime-sized arrays"));
        let start = self.b.alu(Alu::UMin, TypeId::U32, &[start, end]);
        let size = self.b.alu(Alu::ISub, TypeId::U32, &[end, start]);
        self.by_number(Alu::UDiv, size, stride)
    }

    fn bytes_of(&self, buffer: PlaceId) -> (PlaceId, Bytes, Value) {
        match self.places[buffer].step {
            Step::Bytes(words, bytes @ Bytes { end: Some(end), .. }) => (words, bytes, end),
            _ => unreachable!("a buffer is made of bytes"),
        }
    }

    pub(super) fn buffer_length(&self, buffer: PlaceId) -> Value {
        self.bytes_of(buffer).2
    }

    /// A buffer as a parameter that points to `ty` sees it, which may be less of it.
    pub(super) fn narrow(&mut self, buffer: PlaceId, ty: TypeId) -> PlaceId {
        let (words, bytes, mut end) = self.bytes_of(buffer);
        if let Type::Buffer(Count::Fixed(size)) = self.b.store.ty(ty) {
            end = match self.known(end) {
                Some(known) => self.u32(known.min(size)),
                None => self.by_number(Alu::UMin, end, size),
            };
        }
        self.within(words, Step::Bytes(words, Bytes { end: Some(end), ..bytes }), ty)
    }

    /// `bufferView` or `bufferArrayView`.
    pub(super) fn view(&mut self, op: Op, args: &[Operand], pointer: TypeId) -> PlaceId {
        let ty = self.b.store.pointee(pointer).expect("a view is a pointer");
        let (words, start, end) = self.bytes_of(self.place_of(args[0]));
        let (offset, align) = (self.value(args[1]), self.b.store.info(ty).align);
        let mut bytes = match self.known(offset) {
            Some(offset) => start.plus(offset & !(align - 1)),
            None => {
                let aligned = self.by_number(Alu::BitwiseAnd, offset, !(align - 1));
                self.plus_variable(start, aligned, align)
            }
        };
        if op == Op::BufferArrayView {
            let (offset, size) = (self.position(bytes, 1), self.value(args[2]));
            let asked = self.b.alu(Alu::IAdd, TypeId::U32, &[offset, size]);
            bytes.end = Some(self.b.alu(Alu::UMin, TypeId::U32, &[asked, end]));
        }
        self.within(words, Step::Bytes(words, bytes), ty)
    }

    fn word(&mut self, words: PlaceId, at: Bytes) -> PlaceId {
        let index = self.position(at, self.offset_of(self.places[words].ty, 1));
        if at.end.is_some() { self.checked_element(words, index) } else { self.element(words, index) }
    }

    fn word_type(&self, words: PlaceId) -> TypeId {
        match self.b.store.ty(self.places[words].ty) {
            Type::Array { element, .. } => element,
            _ => TypeId::vector(4, Scalar::U32),
        }
    }

    /// Loads the word that holds `size` bytes.
    fn load_word(&mut self, words: PlaceId, at: Bytes, size: u32) -> Value {
        let Type::Struct(id) = self.b.store.ty(self.places[words].ty) else {
            let word = self.word(words, at);
            return self.load(word);
        };
        let (members, word) = (self.b.store.members(id), self.word_type(words));
        let word_size = self.b.store.info(word).size as u32;
        let (last_member, count) = (members.len() as u32 - 1, members[members.len() - 1].offset / word_size);
        let tail = |this: &mut Self| {
            let tail = this.part(words, last_member);
            let tail = this.load(tail);
            if this.type_of(tail).is_scalar() {
                return this.splat(tail, word);
            }
            let last = this.type_of(tail).lanes().unwrap_or(1) - 1;
            this.b.push(Kind::Shuffle([0, 1, last.min(2), last]), word, &[tail, tail])
        };
        let index = self.position(at, word_size);
        if count == 0 || self.known(index) >= Some(count) {
            return tail(self);
        }
        let (array, may_be_tail) = (self.part(words, 0), self.known(index).is_none() && size < word_size);
        let inside = if may_be_tail { self.by_number(Alu::UMin, index, count - 1) } else { index };
        let whole = self.element(array, inside);
        let whole = self.load(whole);
        if !may_be_tail {
            return whole;
        }
        let is_whole = self.b.alu(Alu::IEqual, TypeId::BOOL, &[inside, index]);
        let args = [self.splat(is_whole, word), whole, tail(self)];
        self.b.alu(Alu::Select, word, &args)
    }

    /// Loads a scalar or a vector.
    pub(super) fn load_bytes(&mut self, words: PlaceId, at: Bytes, ty: TypeId) -> Value {
        let size_of = |ty| self.b.store.info(ty).size as u32;
        let (size, word_size) = (size_of(ty), size_of(self.word_type(words)));
        let bits = if size == word_size {
            self.load_word(words, at, size)
        } else if ty.is_vector() {
            return self.construct(ty, |this, lane| {
                this.load_bytes(words, at.plus(this.offset_of(ty, lane)), this.part_type(ty, lane))
            });
        } else if size > word_size {
            let half = TypeId::scalar(Scalar::U16);
            self.construct(TypeId::vector(2, Scalar::U16), |this, lane| this.load_bytes(words, at.plus(2 * lane), half))
        } else if size == 2 {
            let pair = self.load_bytes(words, at, TypeId::U32);
            let (pair, lane) = (self.b.alu(Alu::Bitcast, TypeId::vector(2, Scalar::F16), &[pair]), self.lane(at, 2, 2));
            self.component(pair, lane)
        } else {
            let (word, lane) = (self.load_word(words, at, size), self.lane(at, 4, 4));
            self.component(word, lane)
        };
        if self.type_of(bits) == ty { bits } else { self.b.alu(Alu::Bitcast, ty, &[bits]) }
    }

    /// Stores a scalar or a vector, whose components are no smaller than a word.
    pub(super) fn store_bytes(&mut self, words: PlaceId, at: Bytes, mut value: Value) {
        let (mut ty, word) = (self.type_of(value), self.word_type(words));
        if ty.is_scalar() && ty != word {
            let lanes = self.b.store.info(ty).size / self.b.store.info(word).size;
            ty = TypeId::vector(lanes as u8, word.component().unwrap_or(Scalar::U32));
            value = self.b.alu(Alu::Bitcast, ty, &[value]);
        }
        if ty == word {
            let word = self.word(words, at);
            return self.store(word, value);
        }
        for lane in 0..u32::from(ty.lanes().unwrap_or(0)) {
            let part = self.extract(value, lane);
            self.store_bytes(words, at.plus(self.offset_of(ty, lane)), part);
        }
    }

    /// Whether the place is a `buffer`.
    pub(super) fn is_buffer(&self, place: &Place) -> bool {
        matches!(self.b.store.ty(place.ty), Type::Buffer(_))
    }
}
