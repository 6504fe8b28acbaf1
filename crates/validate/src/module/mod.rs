//! Everything learnt from the instructions so far, in flat tables, and the questions that rules ask of it.
//!
//! Every query has an answer for any id and any index, so no rule can panic on a malformed module.

mod decorations;
mod def;
mod records;
mod source_text;
mod stages;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{AddressingModel, Capability, MemoryModel, Op, StorageClass};

pub use decorations::*;
pub use def::*;
pub use records::*;
use source_text::SourceTexts;
pub use stages::Stages;

use crate::binary::{Header, Inst};
use crate::error::Rule;
use crate::grammar::Section;
use crate::{Options, Target};

pub struct Module<'a> {
    pub words: &'a [u32],
    pub target: Target,
    pub options: Options,
    /// The minor SPIR-V version.
    pub version: u8,
    pub bound: u32,
    pub capabilities: Capabilities,
    pub extensions: FxHashSet<String>,
    pub addressing: AddressingModel,
    pub memory_model: Option<MemoryModel>,

    pub defs: Vec<Def>,
    pub decorations: DecorationTable,
    pub structs: Vec<Struct>,
    pub variables: Vec<Variable>,
    pub entry_points: Vec<EntryPoint<'a>>,
    pub functions: Vec<Function>,
    /// Pools that each function owns a run of.
    pub calls: Vec<Call<'a>>,
    pub variable_uses: Vec<Use>,
    pub restrictions: Vec<Restriction>,
    /// Instructions that name later ids, to be checked when all are known.
    pub deferred: Vec<Inst<'a>>,
    pub unique_types: FxHashSet<(Op, &'a [u32])>,
    /// Pairs of types already found to match logically.
    pub matching_types: FxHashSet<(u32, u32)>,
    pub layouts: FxHashMap<LayoutKey, Layout>,
    pub source_texts: SourceTexts,

    pub section: Section,
    pub cursor: Cursor,
    /// The word after the last instruction of source text.
    pub source_end: u32,
    pub body: Body<'a>,
}

impl<'a> Module<'a> {
    pub fn new(words: &'a [u32], header: &Header, target: Target, options: Options) -> Self {
        // The bound is only a claim; the tables grow if ids really are that sparse.
        let ids = words.len().min(header.bound as usize);
        Self {
            words,
            target,
            options,
            version: header.version,
            bound: header.bound,
            capabilities: Capabilities::NONE,
            extensions: FxHashSet::default(),
            addressing: AddressingModel::Logical,
            memory_model: None,
            defs: vec![Def::UNDEFINED; ids],
            decorations: DecorationTable::new(ids),
            structs: Vec::new(),
            variables: Vec::with_capacity(16),
            entry_points: Vec::new(),
            functions: Vec::new(),
            calls: Vec::new(),
            variable_uses: Vec::with_capacity(16),
            restrictions: Vec::new(),
            deferred: Vec::with_capacity(32),
            unique_types: FxHashSet::with_capacity_and_hasher(28, <_>::default()),
            matching_types: FxHashSet::default(),
            layouts: FxHashMap::default(),
            source_texts: SourceTexts::default(),
            section: Section::Capabilities,
            cursor: Cursor::Module,
            source_end: 0,
            body: Body { blocks: Vec::with_capacity(32), edges: Vec::with_capacity(64), ..Body::default() },
        }
    }

    pub fn vulkan(&self) -> bool {
        self.target != Target::Universal
    }

    #[inline(always)]
    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(capability)
    }

    #[inline]
    pub fn has_any(&self, capabilities: &[Capability]) -> bool {
        capabilities.iter().any(|&capability| self.has(capability))
    }

    /// Whether pointers in `class` have no address.
    pub fn is_logical(&self, class: StorageClass) -> bool {
        class != StorageClass::PhysicalStorageBuffer
            && matches!(self.addressing, AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64)
    }

    #[inline(always)]
    pub fn def(&self, id: u32) -> &Def {
        self.defs.get(id as usize).unwrap_or(&Def::UNDEFINED)
    }

    /// `id` must be below the module's bound.
    #[inline(always)]
    pub fn def_mut(&mut self, id: u32) -> &mut Def {
        if (id as usize) < self.defs.len() { &mut self.defs[id as usize] } else { self.grow(id) }
    }

    #[cold]
    fn grow(&mut self, id: u32) -> &mut Def {
        self.defs.resize(id as usize + 1, Def::UNDEFINED);
        &mut self.defs[id as usize]
    }

    #[inline(always)]
    pub fn type_of(&self, value: u32) -> u32 {
        self.def(value).ty
    }

    /// Describes a scalar or vector type, or a value of one.
    #[inline(always)]
    pub fn num(&self, id: u32) -> Num {
        self.def(id).num
    }

    /// The words after the result id of the instruction that defines `id`.
    #[inline(always)]
    pub fn operands(&self, id: u32) -> &'a [u32] {
        let def = self.def(id);
        if def.at == 0 {
            return &[];
        }
        let at = def.at as usize;
        let end = at + (self.words[at] >> 16) as usize;
        self.words.get(at + 2 + usize::from(def.ty != 0)..end).unwrap_or_default()
    }

    #[inline]
    pub fn operand(&self, id: u32, index: usize) -> u32 {
        self.operands(id).get(index).copied().unwrap_or(0)
    }

    /// A vector type's component type, or any other type itself.
    #[inline]
    pub fn component(&self, ty: u32) -> u32 {
        let def = self.def(ty);
        if def.op == Op::TypeVector { def.link } else { ty }
    }

    /// An array type's element type, or any other type itself.
    pub fn element(&self, ty: u32) -> u32 {
        let def = self.def(ty);
        if def.is_array() { def.link } else { ty }
    }

    /// A structure's member types, or none for another type.
    pub fn members(&self, ty: u32) -> &'a [u32] {
        if self.def(ty).op == Op::TypeStruct { self.operands(ty) } else { &[] }
    }

    #[inline(always)]
    pub fn pointer(&self, ty: u32) -> Option<Pointer> {
        let def = self.def(ty);
        def.storage.map(|class| Pointer { class, pointee: def.link })
    }

    pub fn matrix(&self, ty: u32) -> Option<Matrix> {
        let def = self.def(ty);
        (def.op == Op::TypeMatrix).then(|| Matrix {
            component: self.component(def.link),
            rows: self.num(def.link).count(),
            columns: self.operand(ty, 1),
        })
    }

    /// The value of an integer scalar constant that cannot be specialised. It saturates at `i64::MAX`.
    #[inline(always)]
    pub fn constant(&self, id: u32) -> Option<i64> {
        let def = self.def(id);
        if !def.num.is_scalar(INT) {
            return None;
        }
        let signed = !def.num.is(UINT);
        match (def.op, self.operands(id)) {
            (Op::Constant, &[value]) => Some(if signed { (value as i32).into() } else { value.into() }),
            (Op::Constant, &[low, high]) => {
                let bits = u64::from(high) << 32 | u64::from(low);
                Some(if signed { bits as i64 } else { bits.try_into().unwrap_or(i64::MAX) })
            }
            (Op::ConstantNull, _) => Some(0),
            _ => None,
        }
    }

    /// An array type's length, if it is fixed.
    pub fn array_length(&self, ty: u32) -> Option<i64> {
        if self.def(ty).op == Op::TypeArray { self.constant(self.operand(ty, 1)) } else { None }
    }

    #[inline]
    pub fn decorations_of(&self, id: u32) -> &Decorations {
        self.decorations.set(self.decorations.index(id))
    }

    /// One set for each member of a structure, or fewer if no member is decorated.
    pub fn member_decorations(&self, ty: u32) -> &[Decorations] {
        let def = self.def(ty);
        match self.structs.get(def.link as usize) {
            Some(record) if def.op == Op::TypeStruct => self.decorations.members(record.members.clone()),
            _ => &[],
        }
    }

    /// Which decorations any member of a structure has.
    #[inline]
    pub fn on_any_member(&self, ty: u32) -> &Decorations {
        let def = self.def(ty);
        match self.structs.get(def.link as usize) {
            Some(record) if def.op == Op::TypeStruct => &record.on_any_member,
            _ => self.decorations.set(0),
        }
    }

    /// Notes that only entry points of `stages` may reach the instruction at word `at`.
    pub fn restrict(&mut self, at: u32, stages: Stages, rule: &'static Rule) {
        // A restriction that the earlier ones imply can never be the first to be broken.
        if !stages.contains(self.body.stages) {
            self.body.stages &= stages;
            self.restrictions.push(Restriction { at, stages, rule });
        }
    }
}

pub struct Capabilities([u64; 128]);

impl Capabilities {
    const NONE: Self = Self([0; 128]);

    #[inline]
    pub fn contains(&self, capability: Capability) -> bool {
        self.0.get(capability as usize / 64).is_some_and(|bits| bits >> (capability as usize % 64) & 1 == 1)
    }

    pub fn insert(&mut self, capability: Capability) {
        if let Some(bits) = self.0.get_mut(capability as usize / 64) {
            *bits |= 1 << (capability as usize % 64);
        }
    }
}
