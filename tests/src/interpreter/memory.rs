//! Pointers, loads, stores and atomics.
//!
//! A buffer is bytes, laid out by the module's decorations. Any other variable is cells, like a value.

use rspirv::spirv::{Decoration, Op, StorageClass};

use super::integer::{cut, signed};
use super::invocation::Invocation;
use super::module::{Id, Inst, Module, Shape};
use super::{Cell, Trap, Undefined, float, unsupported};

/// What invocations have in common.
pub struct Shared<'a> {
    pub buffers: Vec<&'a mut [u8]>,
    pub workgroup: Vec<Cell>,
    /// How many more instructions may run.
    pub steps: u64,
}

/// The storage class, which the pointer's type gives, says what `offset` counts.
#[derive(Clone, Copy, Default)]
pub struct Pointer {
    pub buffer: usize,
    pub offset: usize,
    /// That of the last structure member on the way, which is where SPIR-V puts it.
    pub matrix_stride: usize,
}

impl Pointer {
    pub const CELLS: usize = 3;

    pub fn cells(self) -> [Cell; Self::CELLS] {
        [self.buffer, self.offset, self.matrix_stride].map(|field| Ok(field as u64))
    }

    /// The type of a part of the `whole` that this points to in a buffer, and the pointer to that part.
    fn step(self, module: &Module<'_>, whole: Id, index: usize) -> (Id, Self) {
        let shape = module.info(whole).shape;
        let (part, _) = module.part(shape, index);
        let of_member = |decoration| module.decoration(whole, Some(index), decoration).unwrap_or(0);
        let (distance, matrix_stride) = match shape {
            Shape::Struct(_) => (of_member(Decoration::Offset), of_member(Decoration::MatrixStride)),
            Shape::Vector(..) => (index * module.info(part).width as usize / 8, 0),
            Shape::Matrix(..) => (index * self.matrix_stride, 0),
            _ => (index * array_stride(module, whole), self.matrix_stride),
        };
        (part, Self { offset: self.offset + distance, matrix_stride, ..self })
    }

    /// Visits the bytes of each scalar of the `ty` that this points to in a buffer.
    fn each_scalar(
        self,
        module: &Module<'_>,
        bytes: &mut [u8],
        ty: Id,
        visit: &mut impl FnMut(&mut [u8]) -> Result<(), Undefined>,
    ) -> Result<(), Undefined> {
        let info = module.info(ty);
        let Some(count) = fixed_count(info.shape) else {
            return visit(
                bytes.get_mut(self.offset..self.offset + info.width as usize / 8).ok_or(Undefined::OutOfRange)?,
            );
        };
        let mut parts = (0..count).map(|index| self.step(module, ty, index));
        parts.try_for_each(|(part, pointer)| pointer.each_scalar(module, bytes, part, visit))
    }
}

fn array_stride(module: &Module<'_>, array: Id) -> usize {
    module.decoration(array, None, Decoration::ArrayStride).expect("an array in a buffer has a stride")
}

fn fixed_count(shape: Shape<'_>) -> Option<usize> {
    match shape {
        Shape::Vector(_, count) | Shape::Matrix(_, count) | Shape::Array(_, count) => Some(count),
        Shape::Struct(members) => Some(members.len()),
        Shape::Opaque | Shape::Scalar | Shape::RuntimeArray(_) | Shape::Pointer(..) => None,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Home {
    Buffer,
    Workgroup,
    Invocation,
}

impl Invocation<'_> {
    /// Where a pointer leads, and the type that is there.
    fn follow(&self, id: Id) -> Result<(Home, Pointer, Id), Trap> {
        let Shape::Pointer(class, pointee) = self.module.info(id).shape else { unreachable!("the module is valid") };
        let home = match class {
            StorageClass::Uniform | StorageClass::StorageBuffer => Home::Buffer,
            StorageClass::Workgroup => Home::Workgroup,
            StorageClass::Function | StorageClass::Private | StorageClass::Input => Home::Invocation,
            other => return Err(unsupported(other)),
        };
        let field = |index: usize| self.value(id)[index].map(|bits| bits as usize);
        Ok((home, Pointer { buffer: field(0)?, offset: field(1)?, matrix_stride: field(2)? }, pointee))
    }

    /// How many parts the `ty` at `pointer` has.
    fn count(&self, shared: &Shared<'_>, pointer: Pointer, ty: Id) -> usize {
        fixed_count(self.module.info(ty).shape).unwrap_or_else(|| {
            shared.buffers[pointer.buffer].len().saturating_sub(pointer.offset) / array_stride(self.module, ty)
        })
    }

    /// A chain that leaves its variable does no harm until it is used.
    pub fn access_chain(&self, shared: &Shared<'_>, args: &[Id]) -> Result<[Cell; Pointer::CELLS], Trap> {
        match self.walk(shared, args) {
            Err(Trap::Undefined(cause)) => Ok([Err(cause); Pointer::CELLS]),
            walked => walked.map(Pointer::cells),
        }
    }

    fn walk(&self, shared: &Shared<'_>, args: &[Id]) -> Result<Pointer, Trap> {
        let (home, mut pointer, mut ty) = self.follow(args[0])?;
        for &id in &args[1..] {
            let index = usize::try_from(signed(self.value(id)[0]?, self.module.info(id).width)).ok();
            let index = index.filter(|&index| index < self.count(shared, pointer, ty)).ok_or(Undefined::OutOfRange)?;
            (ty, pointer) = if home == Home::Buffer {
                pointer.step(self.module, ty, index)
            } else {
                let (part, before) = self.module.part(self.module.info(ty).shape, index);
                (part, Pointer { offset: pointer.offset + before, ..pointer })
            };
        }
        Ok(pointer)
    }

    pub fn array_length(&self, shared: &Shared<'_>, args: &[u32]) -> Result<u64, Trap> {
        let (_, pointer, structure) = self.follow(args[0])?;
        let (array, pointer) = pointer.step(self.module, structure, args[1] as usize);
        Ok(self.count(shared, pointer, array) as u64)
    }

    pub fn load(&self, shared: &mut Shared<'_>, from: Id, out: &mut Vec<Cell>) -> Result<(), Trap> {
        let (home, pointer, ty) = self.follow(from)?;
        let size = self.module.info(ty).size;
        match home {
            Home::Invocation => out.extend_from_slice(&self.cells[pointer.offset..][..size]),
            Home::Workgroup => out.extend_from_slice(&shared.workgroup[pointer.offset..][..size]),
            Home::Buffer => pointer.each_scalar(self.module, shared.buffers[pointer.buffer], ty, &mut |bytes| {
                out.push(Ok(bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))));
                Ok(())
            })?,
        }
        Ok(())
    }

    pub fn store(&mut self, shared: &mut Shared<'_>, to: Id, value: &[Cell]) -> Result<(), Trap> {
        let (home, pointer, ty) = self.follow(to)?;
        let mut cells = value.iter().copied();
        match home {
            Home::Invocation => self.cells[pointer.offset..][..value.len()].copy_from_slice(value),
            Home::Workgroup => shared.workgroup[pointer.offset..][..value.len()].copy_from_slice(value),
            Home::Buffer => pointer.each_scalar(self.module, shared.buffers[pointer.buffer], ty, &mut |bytes| {
                let bits = cells.next().expect("a cell for each scalar")?;
                bytes.copy_from_slice(&bits.to_le_bytes()[..bytes.len()]);
                Ok(())
            })?,
        }
        Ok(())
    }

    /// An atomic that reads and writes. Invocations take turns, so it is a load and a store.
    pub fn atomic(&mut self, shared: &mut Shared<'_>, inst: Inst<'_>, out: &mut Vec<Cell>) -> Result<(), Trap> {
        self.load(shared, inst.args[0], out)?;
        let (width, last) = (self.module.info(inst.ty).width, self.value(inst.args[inst.args.len() - 1])[0]);
        let new = match (inst.op, out[0], last) {
            (Op::AtomicExchange, _, operand) => operand,
            (Op::AtomicCompareExchange, old, expected) if old? == expected? => self.value(inst.args[4])[0],
            (Op::AtomicCompareExchange, old, _) => old,
            (_, Err(cause), _) | (_, _, Err(cause)) => Err(cause),
            (op, Ok(a), Ok(b)) => Ok(match op {
                Op::AtomicIAdd => cut(a.wrapping_add(b).into(), width),
                Op::AtomicISub => cut(a.wrapping_sub(b).into(), width),
                Op::AtomicAnd => a & b,
                Op::AtomicOr => a | b,
                Op::AtomicXor => a ^ b,
                Op::AtomicUMin => a.min(b),
                Op::AtomicUMax => a.max(b),
                Op::AtomicSMin => cut(signed(a, width).min(signed(b, width)), width),
                Op::AtomicSMax => cut(signed(a, width).max(signed(b, width)), width),
                Op::AtomicFAddEXT => float::encode(float::decode(a, width) + float::decode(b, width), width),
                other => return Err(unsupported(other)),
            }),
        };
        self.store(shared, inst.args[0], &[new])
    }
}
