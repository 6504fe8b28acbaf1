//! Reads a valid module, and gives each value and variable its place.
//!
//! SPIR-V has no recursion, so each result has one fixed place in an invocation's cells. So does each function,
//! private and input variable.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use rspirv::grammar::{INSTRUCTION_TABLE, OperandKind};
use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, Op, StorageClass};

use super::memory::Pointer;
use super::{Buffers, Cell, Trap, Undefined, unsupported};

pub type Id = u32;

#[derive(Clone, Copy, Debug, Default)]
pub enum Shape<'a> {
    /// Void, a function or a handle.
    #[default]
    Opaque,
    Scalar,
    Vector(Id, usize),
    Matrix(Id, usize),
    Array(Id, usize),
    RuntimeArray(Id),
    Struct(&'a [Id]),
    Pointer(StorageClass, Id),
}

/// What is known of an id. A value has its type's shape, width and size.
#[derive(Clone, Copy, Default)]
pub struct Info<'a> {
    pub shape: Shape<'a>,
    /// The bits in a scalar, or in each scalar of a vector or matrix.
    pub width: u32,
    /// In cells.
    pub size: usize,
    /// The first cell of a value, or the position in the code of a label or function.
    pub place: usize,
}

#[derive(Clone, Copy)]
pub struct Inst<'a> {
    pub op: Op,
    pub ty: Id,
    pub result: Id,
    pub args: &'a [u32],
}

#[derive(Default)]
pub struct Module<'a> {
    ids: Vec<Info<'a>>,
    decorations: HashMap<(Id, Option<u32>, u32), u32>,
    pub code: Vec<Inst<'a>>,
    /// The cells that an invocation starts with.
    pub cells: Vec<Cell>,
    /// The cells that a workgroup starts with.
    pub workgroup: Vec<Cell>,
    /// The first cell of each built-in input.
    pub inputs: Vec<(BuiltIn, usize)>,
    pub entry: Id,
    pub workgroup_size: [u32; 3],
    pub glsl: Id,
    pub has_subgroup_operations: bool,
}

/// For each opcode, whether it has a result type and a result.
static HEADS: LazyLock<HashMap<u32, (Op, bool, bool)>> = LazyLock::new(|| {
    let heads = INSTRUCTION_TABLE.iter().map(|row| {
        let has = |kind| row.operands.iter().any(|operand| operand.kind == kind);
        (row.opcode as u32, (row.opcode, has(OperandKind::IdResultType), has(OperandKind::IdResult)))
    });
    heads.collect()
});

const HEADER_WORDS: usize = 5;

/// The instructions of a module.
fn instructions(words: &[u32]) -> impl Iterator<Item = Inst<'_>> {
    let mut rest = &words[HEADER_WORDS..];
    std::iter::from_fn(move || {
        let (op, has_type, has_result) = HEADS[&(rest.first()? & 0xffff)];
        let (whole, after) = rest.split_at((rest[0] >> 16) as usize);
        rest = after;
        let first = 1 + usize::from(has_type) + usize::from(has_result);
        let (ty, result) = (if has_type { whole[1] } else { 0 }, if has_result { whole[first - 1] } else { 0 });
        Some(Inst { op, ty, result, args: &whole[first..] })
    })
}

fn is_string(words: &[u32], text: &str) -> bool {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).eq(text.bytes())
}

impl<'a> Module<'a> {
    pub fn read(words: &'a [u32], entry: &str, buffers: &Buffers) -> Result<Self, Trap> {
        let mut module = Self { ids: vec![Info::default(); words[3] as usize], ..Self::default() };
        let mut size_ids = None;
        for inst in instructions(words) {
            match (inst.op, inst.args) {
                (Op::EntryPoint, [_, function, name @ ..]) if is_string(name, entry) => module.entry = *function,
                (Op::ExtInstImport, name) if is_string(name, "GLSL.std.450") => module.glsl = inst.result,
                (Op::ExecutionMode | Op::ExecutionModeId, &[function, mode, x, y, z]) if function == module.entry => {
                    match ExecutionMode::from_u32(mode) {
                        Some(ExecutionMode::LocalSize) => module.workgroup_size = [x, y, z],
                        Some(ExecutionMode::LocalSizeId) => size_ids = Some([x, y, z]),
                        other => return Err(unsupported(other)),
                    }
                }
                (Op::Decorate, [id, decoration, value, ..]) => {
                    module.decorations.insert((*id, None, *decoration), *value);
                }
                (Op::MemberDecorate, [id, member, decoration, value, ..]) => {
                    module.decorations.insert((*id, Some(*member), *decoration), *value);
                }
                _ => module.define(inst, buffers)?,
            }
        }
        if let Some(ids) = size_ids {
            module.workgroup_size = ids.map(|id| module.constant(id) as u32);
        }
        if module.entry == 0 { Err(unsupported(("a missing entry point", entry))) } else { Ok(module) }
    }

    pub fn info(&self, id: Id) -> &Info<'a> {
        &self.ids[id as usize]
    }

    /// The cells of a value.
    pub fn range(&self, id: Id) -> Range<usize> {
        let info = self.info(id);
        info.place..info.place + info.size
    }

    pub fn decoration(&self, id: Id, member: Option<usize>, decoration: Decoration) -> Option<usize> {
        let key = (id, member.map(|member| member as u32), decoration as u32);
        self.decorations.get(&key).map(|&value| value as usize)
    }

    /// The type of a composite's part, and how many cells come before it.
    pub fn part(&self, whole: Shape<'_>, index: usize) -> (Id, usize) {
        match whole {
            Shape::Vector(part, _) | Shape::Matrix(part, _) | Shape::Array(part, _) | Shape::RuntimeArray(part) => {
                (part, index * self.info(part).size)
            }
            Shape::Struct(members) => (members[index], members[..index].iter().map(|&id| self.info(id).size).sum()),
            Shape::Opaque | Shape::Scalar | Shape::Pointer(..) => unreachable!("a valid module indexes composites"),
        }
    }

    fn constant(&self, id: Id) -> u64 {
        self.cells[self.info(id).place].expect("a constant has a value")
    }

    fn define(&mut self, inst: Inst<'a>, buffers: &Buffers) -> Result<(), Trap> {
        let info = match self.type_info(inst) {
            Some(info) => info,
            None if matches!(inst.op, Op::Function | Op::Label) => Info { place: self.code.len(), ..Info::default() },
            None => Info { place: self.cells.len(), ..*self.info(inst.ty) },
        };
        if inst.result != 0 {
            self.ids[inst.result as usize] = info;
        }
        if inst.ty != 0 {
            self.cells.resize(self.cells.len() + info.size, Err(Undefined::Undef));
            self.initialize(inst, buffers)?;
        }
        if inst.op == Op::Function || !self.code.is_empty() {
            self.has_subgroup_operations |= super::subgroup::is_operation(inst.op);
            self.code.push(inst);
        }
        Ok(())
    }

    fn type_info(&self, inst: Inst<'a>) -> Option<Info<'a>> {
        let repeated = |shape: fn(Id, usize) -> Shape<'a>, count: usize| {
            let part = self.info(inst.args[0]);
            (shape(inst.args[0], count), part.width, part.size * count)
        };
        let (shape, width, size) = match inst.op {
            Op::TypeBool => (Shape::Scalar, 1, 1),
            Op::TypeInt | Op::TypeFloat => (Shape::Scalar, inst.args[0], 1),
            Op::TypeVector => repeated(Shape::Vector, inst.args[1] as usize),
            Op::TypeMatrix => repeated(Shape::Matrix, inst.args[1] as usize),
            Op::TypeArray => repeated(Shape::Array, self.constant(inst.args[1]) as usize),
            Op::TypeRuntimeArray => (Shape::RuntimeArray(inst.args[0]), 0, 0),
            Op::TypeStruct => (Shape::Struct(inst.args), 0, inst.args.iter().map(|&id| self.info(id).size).sum()),
            Op::TypePointer => (Shape::Pointer(StorageClass::from_u32(inst.args[0])?, inst.args[1]), 0, Pointer::CELLS),
            _ => return None,
        };
        Some(Info { shape, width, size, place: 0 })
    }

    /// Fills the cells of a constant, or of the pointer to a variable.
    fn initialize(&mut self, inst: Inst<'a>, buffers: &Buffers) -> Result<(), Trap> {
        let range = self.range(inst.result);
        let cells = match inst.op {
            Op::ConstantTrue | Op::SpecConstantTrue => vec![Ok(1)],
            Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull => vec![Ok(0); range.len()],
            Op::Constant | Op::SpecConstant => {
                let bits = inst.args.iter().rev().fold(0, |bits, &word| bits << 32 | u64::from(word));
                vec![Ok(super::integer::cut(bits.into(), self.info(inst.ty).width))]
            }
            Op::ConstantComposite | Op::SpecConstantComposite => {
                if self.decoration(inst.result, None, Decoration::BuiltIn) == Some(BuiltIn::WorkgroupSize as usize) {
                    self.workgroup_size = [0, 1, 2].map(|axis| self.constant(inst.args[axis]) as u32);
                }
                inst.args.iter().flat_map(|&part| &self.cells[self.range(part)]).copied().collect()
            }
            Op::SpecConstantOp => return Err(unsupported(inst.op)),
            Op::Variable => match self.allocate(inst, buffers) {
                Some(pointer) => pointer.cells().to_vec(),
                // Another entry point's variable stays undefined.
                None => return Ok(()),
            },
            _ => return Ok(()),
        };
        self.cells[range].copy_from_slice(&cells);
        Ok(())
    }

    /// The pointer to a variable, unless it is a resource that was not bound.
    fn allocate(&mut self, inst: Inst<'a>, buffers: &Buffers) -> Option<Pointer> {
        let Shape::Pointer(class, pointee) = self.info(inst.ty).shape else { unreachable!("a variable is a pointer") };
        let decorated = |decoration| self.decoration(inst.result, None, decoration).map(|value| value as u32);
        if matches!(class, StorageClass::Uniform | StorageClass::StorageBuffer) {
            let binding = (decorated(Decoration::DescriptorSet)?, decorated(Decoration::Binding)?);
            return Some(Pointer { buffer: buffers.keys().position(|&key| key == binding)?, ..Pointer::default() });
        }
        if let Some(built_in) = decorated(Decoration::BuiltIn).and_then(BuiltIn::from_u32) {
            self.inputs.push((built_in, self.cells.len()));
        }
        // A function's variable gets its initializer each time the function is called.
        let initial = match inst.args.get(1).filter(|_| class != StorageClass::Function) {
            Some(&initializer) => self.cells[self.range(initializer)].to_vec(),
            None => vec![Err(Undefined::NeverWritten); self.info(pointee).size],
        };
        let home = if class == StorageClass::Workgroup { &mut self.workgroup } else { &mut self.cells };
        let offset = home.len();
        home.extend(initial);
        Some(Pointer { offset, ..Pointer::default() })
    }
}
