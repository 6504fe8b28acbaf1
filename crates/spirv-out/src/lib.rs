//! From the IR to SPIR-V words.
//!
//! Functions are written as calls reach them, and each type, constant, variable and capability when it is first
//! needed, so the module holds nothing unused. This crate is internal to shc: only the `shc` crate has a stable API.

mod alu;
mod control;
mod debug;
mod descriptors;
mod function;
mod image;
mod interface;
mod signs;
mod types;
mod variables;
mod words;

use std::fmt;

use rspirv::spirv::{self, Capability, Op};
use rustc_hash::FxHashMap;
use shc_ir::{FunctionId, Module, Target};

use crate::words::{Id, Ids, Section};

/// A source file, for debug information.
#[derive(Clone, Copy, Debug)]
pub struct SourceFile<'a> {
    pub name: &'a str,
    pub text: &'a str,
    /// The offset of its first byte, as spans count.
    pub start: u32,
}

#[derive(Clone, Debug)]
pub struct Output {
    pub words: Vec<u32>,
    /// What the module declares, in its order.
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<&'static str>,
}

/// A limit on the output, which the module would exceed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    what: &'static str,
    most: usize,
}

impl Limit {
    const IDS: Self = Self { what: "ids in a module", most: 4_194_303 };
    /// shc's own.
    const BYTES: Self = Self { what: "bytes in a module", most: 128 << 20 };
    const WORDS: Self = Self { what: "words in an instruction, such as a constant or a name", most: 65_535 };
    const GLOBALS: Self = Self { what: "module-scope variables", most: 65_535 };
    const LOCALS: Self = Self { what: "variables in a function", most: 524_287 };
    const PARAMETERS: Self = Self { what: "parameters, counting the indices in pointer arguments", most: 255 };
    const INDICES: Self = Self { what: "indices in one access", most: 255 };
    const MEMBERS: Self = Self { what: "members in a structure", most: 16_383 };
    const STRUCT_NESTING: Self = Self { what: "levels of nested structures", most: 255 };
    const CASES: Self = Self { what: "case values in a switch", most: 16_383 };
    const NESTING: Self = Self { what: "levels of nested control flow", most: 1_023 };
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let owner = if *self == Self::BYTES { "shc" } else { "SPIR-V" };
        write!(f, "the output would exceed {owner}'s limit of {} {}", self.most, self.what)
    }
}

impl std::error::Error for Limit {}

/// Writes a module. `files`, in the order of their offsets, are read only for debug information.
pub fn emit(module: &Module, files: &[SourceFile<'_>]) -> Result<Output, Limit> {
    let mut writer = Writer::new(module);
    if module.options.debug_info {
        writer.start_debug_info(files);
    }
    for entry in &module.entry_points {
        writer.function_id(entry.function);
    }
    let mut written = 0;
    while let (Some(&function), None) = (writer.queue.get(written), writer.exceeded) {
        writer.function(function);
        written += 1;
    }
    writer.finish()
}

/// The extension that a capability needs, and the first target on which it needs none.
fn extension_for(capability: Capability) -> Option<(&'static str, Option<Target>)> {
    use Capability::*;
    match capability {
        ShaderNonUniform | RuntimeDescriptorArray => Some(("SPV_EXT_descriptor_indexing", Some(Target::Vulkan1_2))),
        DemoteToHelperInvocation => Some(("SPV_EXT_demote_to_helper_invocation", Some(Target::Vulkan1_3))),
        DotProduct => Some(("SPV_KHR_integer_dot_product", Some(Target::Vulkan1_3))),
        IntegerFunctions2INTEL => Some(("SPV_INTEL_shader_integer_functions2", None)),
        _ => None,
    }
}

struct Writer<'a> {
    module: &'a Module,
    target: Target,
    next_id: Id,
    /// The first limit that was passed. Writing goes on to the end of the block.
    exceeded: Option<Limit>,
    capabilities: Vec<Capability>,
    glsl: Id,

    // The sections that are filled as things are met, in the module's order.
    strings: Section,
    names: Section,
    decorations: Section,
    declarations: Section,
    functions: Section,

    // The ids of what has been declared, indexed like the IR. Zero means not yet.
    /// A type's form as a value, and its other form in memory.
    types: Vec<[Id; 2]>,
    constants: Vec<Id>,
    specs: Vec<Id>,
    function_ids: Vec<Id>,
    variables: variables::Variables,
    numbers: FxHashMap<u32, Id>,
    /// Declarations that several IR types share, by opcode and operands.
    shared: FxHashMap<Ids, Id>,

    /// The functions that have an id, in the order in which they are written.
    queue: Vec<FunctionId>,
    interfaces: interface::Interfaces,
    f: function::State<'a>,
    debug: Option<Box<debug::Info<'a>>>,
}

impl<'a> Writer<'a> {
    fn new(module: &'a Module) -> Self {
        let size: usize = module.functions.iter().map(|function| function.body.insts.len()).sum();
        Self {
            module,
            target: module.options.target,
            next_id: 1,
            exceeded: None,
            capabilities: vec![Capability::Shader],
            glsl: 0,
            strings: Section::default(),
            names: Section::default(),
            decorations: Section::with_capacity(256),
            declarations: Section::with_capacity(512),
            functions: Section::with_capacity(size * 5 + 16),
            types: vec![[0; 2]; module.store.type_count()],
            constants: vec![0; module.store.value_count()],
            specs: vec![0; module.specs.len()],
            function_ids: vec![0; module.functions.len()],
            variables: variables::Variables::new(module),
            numbers: FxHashMap::with_capacity_and_hasher(28, Default::default()),
            shared: FxHashMap::with_capacity_and_hasher(28, Default::default()),
            queue: Vec::with_capacity(module.functions.len()),
            interfaces: interface::Interfaces::new(module),
            f: function::State::default(),
            debug: None,
        }
    }

    #[inline]
    fn id(&mut self) -> Id {
        self.next_id += 1;
        self.next_id - 1
    }

    #[inline]
    fn require(&mut self, capability: Capability) {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
        }
    }

    #[inline]
    fn check(&mut self, limit: Limit, count: usize) {
        if count > limit.most {
            self.exceeded.get_or_insert(limit);
        }
    }

    fn check_size(&mut self) {
        let sections = [&self.strings, &self.names, &self.decorations, &self.declarations, &self.functions];
        self.check(Limit::BYTES, sections.iter().map(|section| size_of_val(section.words.as_slice())).sum());
    }

    fn finish(mut self) -> Result<Output, Limit> {
        self.exceeded.map_or(Ok(()), Err)?;
        self.declare_interfaces();
        let entry_points = self.entry_points();
        if self.debug.is_some() {
            self.describe_module_constants();
        }
        self.finish_variables();
        self.check(Limit::IDS, self.next_id as usize);
        self.capabilities.sort_unstable();

        let needed = self.capabilities.iter().filter_map(|&capability| extension_for(capability));
        let needed = needed.chain(self.debug.as_ref().map(|_| debug::EXTENSION));
        let mut extensions: Vec<_> =
            needed.filter(|(_, core)| core.is_none_or(|core| self.target < core)).map(|(name, _)| name).collect();
        extensions.dedup();

        let sections = [entry_points, self.strings, self.names, self.decorations, self.declarations, self.functions];
        let mut out = Section::with_capacity(sections.iter().map(|section| section.words.len()).sum::<usize>() + 128);
        let minor = match self.target {
            Target::Vulkan1_1 => 3,
            Target::Vulkan1_2 => 5,
            Target::Vulkan1_3 | Target::Vulkan1_4 => 6,
        };
        out.words.extend([spirv::MAGIC_NUMBER, 1 << 16 | minor << 8, 0, self.next_id, 0]);
        self.capabilities.iter().for_each(|&capability| out.op(Op::Capability, [capability as u32]));
        extensions.iter().for_each(|name| out.with_text(Op::Extension, &[], name, &[]));
        let imports = [(self.glsl, "GLSL.std.450"), (self.debug.map_or(0, |debug| debug.set), debug::SET)];
        for (id, name) in imports.into_iter().filter(|&(id, _)| id != 0) {
            out.with_text(Op::ExtInstImport, &[id], name, &[]);
        }
        out.op(Op::MemoryModel, [spirv::AddressingModel::Logical as u32, spirv::MemoryModel::GLSL450 as u32]);
        sections.iter().for_each(|section| out.append(section));
        let exceeded =
            self.exceeded.or((size_of_val(out.words.as_slice()) > Limit::BYTES.most).then_some(Limit::BYTES));
        exceeded.or(out.overflowed.then_some(Limit::WORDS)).map_or(Ok(()), Err)?;
        Ok(Output { words: out.words, capabilities: self.capabilities, extensions })
    }
}
