//! Memory that is declared as an array of words and read by byte offset: a `buffer`, and a uniform buffer whose
//! layout Vulkan does not allow.
//!
//! A word is a `vec4<u32>` in a uniform buffer, a u16 where 16 bits may be stored, and otherwise a u32. If uniform data
//! ends within a word, the array is in a structure, before a shorter vector that holds the rest.

use shc_ir::alu::Alu;
use shc_ir::{Kind, Value};
use shc_sema::program::Operand;
use shc_types::{Count, Scalar, StructId, Type, TypeId};

use super::FunctionLowering;
use super::place::{PlaceId, Step};
use crate::code::Code;

/// A position in an array of words: the sum of `fixed` and `variable`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bytes {
    pub fixed: u32,
    pub variable: Option<Value>,
    /// A power of two that divides `variable`.
    pub granule: u32,
    /// Where the buffer or view ends. Only a view has this, and only a view can point outside its words.
    pub end: Option<Value>,
}

impl Bytes {
    pub fn start(end: Option<Value>) -> Self {
        Self { fixed: 0, variable: None, granule: 1 << 31, end }
    }

    pub fn plus(self, bytes: u32) -> Self {
        Self { fixed: self.fixed.wrapping_add(bytes), ..self }
    }

    /// Moves on by `bytes`, which `multiple` divides.
    fn plus_variable(self, code: &mut Code<'_>, bytes: Value, multiple: u32) -> Self {
        let variable = self.variable.map_or(bytes, |old| code.alu(Alu::IAdd, TypeId::U32, &[old, bytes]));
        Self { variable: Some(variable), granule: self.granule.min(multiple & multiple.wrapping_neg()), ..self }
    }

    pub fn plus_elements(self, code: &mut Code<'_>, index: Value, stride: u32) -> Self {
        let bytes = code.by_number(Alu::IMul, index, stride);
        self.plus_variable(code, bytes, stride)
    }

    /// The position in units of `size` bytes, a power of two.
    pub fn position(self, code: &mut Code<'_>, size: u32) -> Value {
        let scale = |code: &mut Code<'_>, bytes| match size {
            1 => bytes,
            _ => code.by_number(Alu::ShiftRightLogical, bytes, size.trailing_zeros()),
        };
        match self.variable {
            None => code.u32(self.fixed / size),
            Some(variable) if self.fixed == 0 || self.granule >= size && self.fixed < size => scale(code, variable),
            Some(variable) if self.granule >= size => {
                let scaled = scale(code, variable);
                code.by_number(Alu::IAdd, scaled, self.fixed / size)
            }
            Some(variable) => {
                let sum = code.by_number(Alu::IAdd, variable, self.fixed);
                scale(code, sum)
            }
        }
    }

    /// Which of the `lanes` parts of `size` bytes in a word holds the position.
    fn lane(self, code: &mut Code<'_>, size: u32, lanes: u32) -> Value {
        if self.granule >= size * lanes {
            return code.u32(self.fixed / size % lanes);
        }
        let position = self.position(code, size);
        code.by_number(Alu::BitwiseAnd, position, lanes - 1)
    }

    /// How many elements of a runtime-sized array fit between here and the view's end.
    pub fn elements_to_end(self, code: &mut Code<'_>, stride: u32) -> Value {
        let (start, end) = (self.position(code, 1), self.end.expect("only views hold runtime-sized arrays"));
        let start = code.alu(Alu::UMin, TypeId::U32, &[start, end]);
        let size = code.alu(Alu::ISub, TypeId::U32, &[end, start]);
        code.by_number(Alu::UDiv, size, stride)
    }
}

/// Where a part starts in a composite.
pub(super) fn offset_of(code: &Code<'_>, whole: TypeId, index: u32) -> u32 {
    match code.store().ty(whole) {
        Type::Struct(id) => code.store().members(id)[index as usize].offset,
        _ => (code.store().info(code.part_type(whole, 0)).stride() as u32).wrapping_mul(index),
    }
}

pub(super) fn size_of(code: &Code<'_>, ty: TypeId) -> u32 {
    code.store().info(ty).size as u32
}

impl FunctionLowering<'_, '_, '_> {
    /// An array of words, seen as a `ty`.
    pub(super) fn all_bytes(&mut self, words: PlaceId, ty: TypeId) -> PlaceId {
        let end = match self.code.store().ty(ty) {
            Type::Buffer(Count::Fixed(size)) => Some(self.code.u32(size)),
            Type::Buffer(Count::Override(size)) => Some(self.module.declared_size(size)),
            Type::Buffer(Count::Runtime) => {
                let count = self.length(words);
                Some(self.code.by_number(Alu::IMul, count, size_of(self.code, self.word_type(words))))
            }
            _ => None,
        };
        self.within(words, Step::Bytes(words, Bytes::start(end)), ty)
    }

    /// The words of a `buffer`, and where it starts and ends.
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
        if let Type::Buffer(Count::Fixed(size)) = self.code.store().ty(ty) {
            end = match self.code.known(end) {
                Some(known) => self.code.u32(known.min(size)),
                None => self.code.by_number(Alu::UMin, end, size),
            };
        }
        self.within(words, Step::Bytes(words, Bytes { end: Some(end), ..bytes }), ty)
    }

    /// A view, from a buffer, an offset and perhaps a size.
    pub(super) fn view(&mut self, args: &[Operand], pointer: TypeId) -> PlaceId {
        let ty = self.code.store().pointee(pointer).expect("a view is a pointer");
        let (words, start, end) = self.bytes_of(self.place_of(args[0]));
        let (offset, align) = (self.value(args[1]), self.code.store().info(ty).align);
        let mut bytes = match self.code.known(offset) {
            Some(offset) => start.plus(offset & !(align - 1)),
            None => {
                let aligned = self.code.by_number(Alu::BitwiseAnd, offset, !(align - 1));
                start.plus_variable(self.code, aligned, align)
            }
        };
        if let Some(&size) = args.get(2) {
            let (offset, size) = (bytes.position(self.code, 1), self.value(size));
            let asked = self.code.alu(Alu::IAdd, TypeId::U32, &[offset, size]);
            bytes.end = Some(self.code.alu(Alu::UMin, TypeId::U32, &[asked, end]));
        }
        self.within(words, Step::Bytes(words, bytes), ty)
    }

    pub(super) fn word_type(&self, words: PlaceId) -> TypeId {
        match self.code.store().ty(self.places[words].ty) {
            Type::Array { element, .. } => element,
            _ => TypeId::vector(4, Scalar::U32),
        }
    }

    fn word(&mut self, words: PlaceId, at: Bytes) -> PlaceId {
        let size = size_of(self.code, self.word_type(words));
        let index = at.position(self.code, size);
        if at.end.is_some() { self.checked_element(words, index) } else { self.element(words, index) }
    }

    /// Loads the word that holds `size` bytes.
    fn load_word(&mut self, words: PlaceId, at: Bytes, size: u32) -> Value {
        if let Type::Struct(id) = self.code.store().ty(self.places[words].ty) {
            return self.load_word_or_tail(words, id, at, size);
        }
        let word = self.word(words, at);
        self.load(word)
    }

    fn load_word_or_tail(&mut self, words: PlaceId, structure: StructId, at: Bytes, size: u32) -> Value {
        let (members, word) = (self.code.store().members(structure), self.word_type(words));
        let (last_member, word_size) = (members.len() - 1, size_of(self.code, word));
        let count = members[last_member].offset / word_size;
        let tail = |this: &mut Self| {
            let tail = this.part(words, last_member as u32);
            let tail = this.load(tail);
            match this.code.type_of(tail).lanes().unwrap_or(1) - 1 {
                0 => this.code.splat(tail, word),
                last => this.code.push(Kind::Shuffle([0, 1, last.min(2), last]), word, &[tail, tail]),
            }
        };
        let index = at.position(self.code, word_size);
        if count == 0 || self.code.known(index) >= Some(count) {
            return tail(self);
        }
        let (array, may_be_tail) = (self.part(words, 0), self.code.known(index).is_none() && size < word_size);
        let inside = if may_be_tail { self.code.by_number(Alu::UMin, index, count - 1) } else { index };
        let whole = self.element(array, inside);
        let whole = self.load(whole);
        if !may_be_tail {
            return whole;
        }
        let is_whole = self.code.alu(Alu::IEqual, TypeId::BOOL, &[inside, index]);
        let args = [self.code.splat(is_whole, word), whole, tail(self)];
        self.code.alu(Alu::Select, word, &args)
    }

    /// Loads a scalar or a vector.
    pub(super) fn load_bytes(&mut self, words: PlaceId, at: Bytes, ty: TypeId) -> Value {
        let (size, word_size) = (size_of(self.code, ty), size_of(self.code, self.word_type(words)));
        let bits = if size == word_size {
            self.load_word(words, at, size)
        } else if ty.is_vector() {
            return self.assemble(ty, |this, lane| {
                this.load_bytes(words, at.plus(offset_of(this.code, ty, lane)), this.code.part_type(ty, lane))
            });
        } else if size > word_size.min(4) {
            let (piece, step) = if word_size == 2 { (Scalar::U16, 2) } else { (Scalar::U32, 4) };
            self.assemble(TypeId::vector((size / step) as u8, piece), |this, lane| {
                this.load_bytes(words, at.plus(step * lane), TypeId::scalar(piece))
            })
        } else if let (2, Some(scalar)) = (size, ty.component()) {
            let pair = self.load_bytes(words, at, TypeId::U32);
            let pair = self.code.alu(Alu::Bitcast, TypeId::vector(2, scalar), &[pair]);
            let lane = at.lane(self.code, 2, 2);
            self.code.component(pair, lane)
        } else {
            let (word, lane) = (self.load_word(words, at, size), at.lane(self.code, 4, 4));
            self.code.component(word, lane)
        };
        if self.code.type_of(bits) == ty { bits } else { self.code.alu(Alu::Bitcast, ty, &[bits]) }
    }

    /// Stores a scalar or a vector, whose components are no smaller than a word.
    pub(super) fn store_bytes(&mut self, words: PlaceId, at: Bytes, mut value: Value) {
        let (mut ty, word) = (self.code.type_of(value), self.word_type(words));
        if ty.is_scalar() && ty != word {
            let lanes = size_of(self.code, ty) / size_of(self.code, word);
            ty = TypeId::vector(lanes as u8, word.component().unwrap_or(Scalar::U32));
            value = self.code.alu(Alu::Bitcast, ty, &[value]);
        }
        if ty == word {
            let word = self.word(words, at);
            return self.store(word, value);
        }
        for lane in 0..u32::from(ty.lanes().unwrap_or(0)) {
            let part = self.code.extract(value, lane);
            self.store_bytes(words, at.plus(offset_of(self.code, ty, lane)), part);
        }
    }
}
