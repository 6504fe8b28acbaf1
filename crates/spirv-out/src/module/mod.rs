//! What lasts for the whole module.

mod constants;
mod entry_points;
mod image_types;
mod io;
mod types;
mod uses;
mod variables;

pub(crate) use io::is_volatile;
use rustc_hash::FxHashMap;
use shc_base::Sort;
use shc_base::arena::SideTable;
use shc_consteval::{Store, ValueId};
use shc_ir::{FormatId, FunctionId, GlobalId, IoId, Module, SpecId, Target};
use shc_types::{Text, TypeId};
use spirv::{Decoration, MemoryModel, Op, StorageClass};
pub(crate) use types::{scalar_requirement, storage_class};
pub(crate) use uses::Use;

use crate::debug::{self, clipped_name};
use crate::words::{Id, Ids, LazyId, Section};
use crate::{Limit, Output, Requirement, Requirements};

pub(crate) struct ModuleWriter<'a> {
    pub(crate) ir: &'a Module,
    pub(crate) store: &'a Store,
    pub(crate) target: Target,
    memory_model: MemoryModel,
    pub(crate) requirements: Requirements,
    pub(crate) uses: uses::Uses,
    pub(crate) debug: Option<Box<debug::Info<'a>>>,
    next_id: Id,
    /// The first limit that was passed. Writing goes on to the end of the block.
    exceeded: Option<Limit>,
    /// The sets of extended instructions, by name.
    imports: Vec<(&'static str, Id)>,

    // The sections that are filled as things are met, in the module's order.
    strings: Section,
    names: Section,
    decorations: Section,
    pub(crate) declarations: Section,
    pub(crate) functions: Section,

    types: SideTable<TypeId, types::Forms>,
    constants: SideTable<ValueId, LazyId>,
    specs: SideTable<SpecId, LazyId>,
    globals: SideTable<GlobalId, LazyId>,
    io: SideTable<IoId, LazyId>,
    function_ids: SideTable<FunctionId, LazyId>,
    formats: SideTable<FormatId, LazyId>,
    /// The variable through which hit objects pass their barycentric coordinates.
    hit_attributes: LazyId,
    name_uses: FxHashMap<&'a str, u32>,
    /// The `u32` constants.
    numbers: FxHashMap<u32, Id>,
    pointers: FxHashMap<(StorageClass, Id), Id>,
    /// Other declarations that several things in the IR lead to, by their operands and then their opcode.
    shared: FxHashMap<Ids, Id>,

    /// The functions that have an id, in the order in which they are written.
    queue: Vec<FunctionId>,
    written: usize,
}

/// About how many words an instruction of the IR becomes.
pub(crate) const WORDS_PER_INSTRUCTION: usize = 5;

/// How many ids get one `OpName`. SPIRV-Tools takes quadratic time to tell them apart, and debuggers read the names in
/// the debug instructions.
const MOST_NAMESAKES: u32 = 64;

/// Room for a typical shader's numbers and pointer types, so that their tables are rarely rebuilt.
const FIRST_CAPACITY: usize = 28;

impl<'a> ModuleWriter<'a> {
    pub(crate) fn new(ir: &'a Module) -> Self {
        let instructions: usize = ir.functions.iter().map(|function| function.body.insts.len()).sum();
        let options = &ir.options;
        let mut requirements = Requirements::default();
        requirements.insert(Requirement::Shader);
        let memory_model = if ir.has_cooperative_matrices { MemoryModel::Vulkan } else { MemoryModel::GLSL450 };
        requirements.extend((memory_model == MemoryModel::Vulkan).then_some(Requirement::VulkanMemoryModel));
        // Lowering has left the checks that these features cover to the device.
        if options.bounds_checks {
            requirements.extend(options.robust_buffer_access2.then_some(Requirement::RobustBufferAccess2));
            requirements.extend(options.robust_image_access2.then_some(Requirement::RobustImageAccess2));
        }
        Self {
            ir,
            store: &ir.store,
            target: options.target,
            memory_model,
            requirements,
            uses: uses::Uses::new(ir),
            debug: None,
            next_id: 1,
            exceeded: None,
            imports: Vec::new(),
            strings: Section::default(),
            names: Section::default(),
            decorations: Section::with_capacity(224),
            declarations: Section::with_capacity(256 + instructions.min(512)),
            functions: Section::with_capacity(instructions * WORDS_PER_INSTRUCTION + 16),
            types: SideTable::filled(ir.store.type_count(), Default::default()),
            constants: SideTable::filled(ir.store.value_count(), LazyId::default()),
            specs: SideTable::filled(ir.specs.len(), LazyId::default()),
            globals: SideTable::filled(ir.globals.len(), LazyId::default()),
            io: SideTable::filled(ir.io.len(), LazyId::default()),
            function_ids: SideTable::filled(ir.functions.len(), LazyId::default()),
            formats: SideTable::filled(ir.formats.len(), LazyId::default()),
            hit_attributes: LazyId::default(),
            name_uses: FxHashMap::default(),
            numbers: FxHashMap::with_capacity_and_hasher(FIRST_CAPACITY, Default::default()),
            pointers: FxHashMap::with_capacity_and_hasher(FIRST_CAPACITY, Default::default()),
            shared: FxHashMap::with_capacity_and_hasher(FIRST_CAPACITY / 4, Default::default()),
            queue: Vec::with_capacity(ir.functions.len()),
            written: 0,
        }
    }

    #[inline]
    pub(crate) fn id(&mut self) -> Id {
        self.next_id += 1;
        self.next_id - 1
    }

    #[inline]
    pub(crate) fn require(&mut self, requirement: Requirement) {
        self.requirements.insert(requirement);
    }

    /// Whether each access says how it is ordered, in place of decorations on variables.
    #[inline]
    pub(crate) fn has_vulkan_memory_model(&self) -> bool {
        self.memory_model == MemoryModel::Vulkan
    }

    #[inline]
    pub(crate) fn check(&mut self, limit: Limit, count: usize) {
        if count > limit.most {
            self.exceeded.get_or_insert(limit);
        }
    }

    #[inline]
    pub(crate) fn is_over_a_limit(&self) -> bool {
        self.exceeded.is_some()
    }

    pub(crate) fn check_size(&mut self) {
        let sections = [&self.strings, &self.names, &self.decorations, &self.declarations, &self.functions];
        let bytes = sections.into_iter().map(Section::bytes).sum();
        self.check(Limit::IDS, self.next_id as usize);
        self.check(Limit::BYTES, bytes);
    }

    /// The id of a set of extended instructions.
    #[inline]
    pub(crate) fn import(&mut self, name: &'static str) -> Id {
        self.imports.iter().find(|import| import.0 == name).map(|import| import.1).unwrap_or_else(|| {
            let id = self.id();
            self.imports.push((name, id));
            id
        })
    }

    /// The function is written later, if it has not been yet.
    pub(crate) fn function_id(&mut self, function: FunctionId) -> Id {
        self.function_ids[function].get().unwrap_or_else(|| {
            self.queue.push(function);
            let id = self.id();
            self.function_ids[function].set(id)
        })
    }

    pub(crate) fn next_function(&mut self) -> Result<Option<FunctionId>, Limit> {
        self.exceeded.map_or(Ok(()), Err)?;
        self.written += 1;
        Ok(self.queue.get(self.written - 1).copied())
    }

    fn declare(&mut self, op: Op, operands: &[u32]) -> Id {
        let id = self.id();
        self.declarations.list(op, [id], operands);
        id
    }

    pub(crate) fn declare_typed(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let id = self.id();
        self.declarations.list(op, [ty, id], operands);
        id
    }

    /// Declares a type, or with `ty` a constant, once however often it is asked for.
    pub(crate) fn declare_once(&mut self, op: Op, ty: Option<Id>, operands: &[u32]) -> Id {
        let mut key = Ids::from_slice(operands);
        key.extend(ty);
        key.push(op as u32);
        *self.shared.entry(key).or_insert_with(|| {
            match ty {
                Some(ty) => self.declarations.list(op, [ty, self.next_id], operands),
                None => self.declarations.list(op, [self.next_id], operands),
            }
            self.next_id += 1;
            self.next_id - 1
        })
    }

    #[inline]
    pub(crate) fn decorate(&mut self, id: Id, decoration: Decoration) {
        self.decorations.op(Op::Decorate, [id, decoration as u32]);
    }

    #[inline]
    fn decorate_with(&mut self, id: Id, decoration: Decoration, value: u32) {
        self.decorations.op(Op::Decorate, [id, decoration as u32, value]);
    }

    pub(crate) fn string(&mut self, text: &str) -> Id {
        let id = self.id();
        self.strings.with_text(Op::String, &[id], text, &[]);
        id
    }

    /// The format string of a `debugPrintf`.
    pub(crate) fn format(&mut self, format: FormatId) -> Id {
        self.formats[format].get().unwrap_or_else(|| {
            let id = self.string(self.store.text(self.ir.formats[format]));
            self.formats[format].set(id)
        })
    }

    /// Names are part of the debug information.
    #[inline]
    pub(crate) fn name(&mut self, id: Id, name: Text) {
        if self.ir.options.debug_info {
            self.write_name(id, clipped_name(self.store.text(name)));
        }
    }

    fn write_name(&mut self, id: Id, name: &'a str) {
        let uses = self.name_uses.entry(name).or_default();
        *uses += 1;
        if !name.is_empty() && *uses <= MOST_NAMESAKES {
            self.names.with_text(Op::Name, &[id], name, &[]);
        }
    }

    pub(crate) fn finish(mut self) -> Result<Output, Limit> {
        let entry_points = self.entry_points();
        debug::with(&mut self, |describer| describer.module_constants());
        self.check_variable_count();
        // The type of an acceleration structure belongs to either capability.
        if self.requirements.contains(Requirement::AccelerationStructure)
            && !self.requirements.contains(Requirement::RayTracingKHR)
        {
            self.require(Requirement::RayQueryKHR);
        }
        self.check_size();

        self.imports.order();
        let sections =
            [&entry_points, &self.strings, &self.names, &self.decorations, &self.declarations, &self.functions];
        let mut header = self.header(sections.iter().map(|section| section.words.len()).sum());
        sections.iter().for_each(|section| header.append(section));
        let too_large = (header.bytes() > Limit::BYTES.most).then_some(Limit::BYTES);
        let exceeded = self.exceeded.or(too_large).or(header.overflowed.then_some(Limit::WORDS));
        exceeded.map_or(Ok(Output { words: header.words, requirements: self.requirements }), Err)
    }

    /// All that comes before the entry points, with room for this many words more.
    fn header(&self, room: usize) -> Section {
        let minor_version = match self.target {
            Target::Vulkan1_1 => 3,
            Target::Vulkan1_2 => 5,
            Target::Vulkan1_3 | Target::Vulkan1_4 => 6,
        };
        let mut out = Section::with_capacity(64 + room);
        out.words.extend([spirv::MAGIC_NUMBER, 1 << 16 | minor_version << 8, 0, self.next_id, 0]);
        for capability in self.requirements.capabilities() {
            out.op(Op::Capability, [capability as u32]);
        }
        for name in self.requirements.spirv_extensions(self.target) {
            out.with_text(Op::Extension, &[], name, &[]);
        }
        for &(name, id) in &self.imports {
            out.with_text(Op::ExtInstImport, &[id], name, &[]);
        }
        out.op(Op::MemoryModel, [spirv::AddressingModel::Logical as u32, self.memory_model as u32]);
        out
    }
}
