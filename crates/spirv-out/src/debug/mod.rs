//! Debug information: NonSemantic.Shader.DebugInfo.100. Every number in that set is the id of a constant.

mod functions;
mod source;
mod types;

pub(crate) use functions::Function;
use rustc_hash::FxHashMap;
use shc_base::arena::SideTable;
use shc_ir::{Body, FunctionId, Global, NamedConstant};
use shc_types::{Text, Type, TypeId};
use spirv::{NonsemanticShaderDebuginfo100Op as DebugOp, Op, SourceLanguage};

use crate::module::{ModuleWriter, scalar_requirement};
use crate::words::{Id, Section};
use crate::{Requirement, SourceFile};

/// A name is written anew for each copy of a function, so it is cut to this many bytes.
const LONGEST_NAME: usize = 255;

/// A larger constant, in bytes, is described without its value.
const LARGEST_SHOWN_CONSTANT: u64 = 4096;

// Numbers that the set's specification gives.
const VERSION: u32 = 100;
const DWARF_VERSION: u32 = 5;
const FLAG_IS_PUBLIC: u32 = 3;
const FLAG_IS_LOCAL: u32 = 4;
const FLAG_IS_DEFINITION: u32 = 8;

/// The longest start of `text` that fits in `bytes`.
fn clipped(text: &str, bytes: usize) -> &str {
    let end = (0..=text.len().min(bytes)).rfind(|&end| text.is_char_boundary(end));
    &text[..end.unwrap_or(0)]
}

pub(crate) fn clipped_name(name: &str) -> &str {
    clipped(name, LONGEST_NAME)
}

/// What has been described so far.
#[derive(Default)]
pub(crate) struct Info<'a> {
    set: Id,
    unit: Id,
    empty_expression: Id,
    files: Vec<source::File<'a>>,
    scopes: source::Scopes,
    names: FxHashMap<Box<str>, Id>,
    types: FxHashMap<TypeId, Id>,
    is_entry_point: SideTable<FunctionId, bool>,
    /// How many copies of each function have been met, by the offset of its source.
    copies: FxHashMap<u32, u32>,
}

/// Adds debug information to a module.
pub(crate) struct Describer<'d, 'a> {
    module: &'d mut ModuleWriter<'a>,
    info: &'d mut Info<'a>,
}

pub(crate) fn start<'a>(module: &mut ModuleWriter<'a>, files: &[SourceFile<'a>]) {
    let ir = module.ir;
    let mut info = Info {
        set: module.import("NonSemantic.Shader.DebugInfo.100"),
        scopes: source::Scopes::nest(&ir.debug.scopes),
        is_entry_point: SideTable::filled(ir.functions.len(), false),
        ..Info::default()
    };
    ir.entry_points.iter().for_each(|entry| info.is_entry_point[entry.function] = true);
    module.require(Requirement::NonSemanticInfo);
    module.debug = Some(Box::new(info));
    with(module, |describer| describer.compilation_unit(files));
}

/// Does nothing in a module without debug information.
#[inline]
pub(crate) fn with<'a, R>(
    module: &mut ModuleWriter<'a>,
    describe: impl FnOnce(&mut Describer<'_, 'a>) -> R,
) -> Option<R> {
    let mut info = module.debug.take()?;
    let result = describe(&mut Describer { module, info: &mut info });
    module.debug = Some(info);
    Some(result)
}

impl<'a> Describer<'_, 'a> {
    fn compilation_unit(&mut self, files: &[SourceFile<'a>]) {
        let unnamed = [SourceFile { name: "", text: "", start: 0 }];
        if files.is_empty() { &unnamed } else { files }.iter().for_each(|&file| self.embed(file));
        let [version, dwarf, language] = self.numbers([VERSION, DWARF_VERSION, SourceLanguage::WGSL as u32]);
        self.info.unit =
            self.describe(DebugOp::DebugCompilationUnit, &[version, dwarf, self.info.files[0].id, language]);
        self.info.empty_expression = self.describe(DebugOp::DebugExpression, &[]);
    }

    fn numbers<const N: usize>(&mut self, numbers: [u32; N]) -> [Id; N] {
        numbers.map(|number| self.module.number(number))
    }

    fn name(&mut self, name: &str) -> Id {
        let name = clipped_name(name);
        self.info.names.get(name).copied().unwrap_or_else(|| {
            let id = self.module.string(name);
            self.info.names.insert(name.into(), id);
            id
        })
    }

    fn text(&mut self, text: Text) -> Id {
        self.name(self.module.store.text(text))
    }

    /// An instruction of the set, outside any function.
    fn describe(&mut self, op: DebugOp, operands: &[Id]) -> Id {
        let (void, id) = (self.module.ty(TypeId::VOID), self.module.id());
        self.module.declarations.list(Op::ExtInst, [void, id, self.info.set, op as u32], operands);
        id
    }

    /// An instruction of the set, in a function.
    fn annotate(&mut self, op: DebugOp, operands: &[Id], code: &mut Section) {
        let (void, id) = (self.module.ty(TypeId::VOID), self.module.id());
        code.list(Op::ExtInst, [void, id, self.info.set, op as u32], operands);
    }

    pub(crate) fn global(&mut self, id: Id, global: &Global) {
        // A variable that the compiler made up has offset 0, where no name can stand.
        self.at_module_scope(global.name, global.ty, Some(global.at).filter(|&at| at > 0), id);
    }

    fn at_module_scope(&mut self, name: Text, ty: TypeId, at: Option<u32>, id: Id) {
        let (name, ty, [file, line, column]) = (self.text(name), self.ty(ty), self.location(at));
        let operands = [name, ty, file, line, column, self.info.unit, name, id, self.module.number(FLAG_IS_DEFINITION)];
        self.describe(DebugOp::DebugGlobalVariable, &operands);
    }

    /// A constant's type, and its value unless that is huge or would ask more of the device than the code does.
    fn shown(&mut self, constant: &NamedConstant) -> (TypeId, Option<Id>) {
        let ty = self.module.ir.type_of(&Body::default(), constant.value);
        let is_shown = self.module.store.info(ty).size <= LARGEST_SHOWN_CONSTANT && self.needs_nothing_new(ty);
        (ty, is_shown.then(|| self.module.operand(constant.value)))
    }

    /// Whether the module can already compute with every scalar in a small type.
    fn needs_nothing_new(&self, ty: TypeId) -> bool {
        let store = self.module.store;
        match (ty.component(), store.ty(ty)) {
            (Some(scalar), _) => {
                scalar_requirement(scalar).is_none_or(|needed| self.module.requirements.contains(needed))
            }
            (_, Type::Array { element, .. }) => self.needs_nothing_new(element),
            (_, Type::Struct(id)) => store.members(id).iter().all(|member| self.needs_nothing_new(member.ty)),
            _ => false,
        }
    }

    /// The `const` and `override` declarations outside functions.
    pub(crate) fn module_constants(&mut self) {
        let mut none = None;
        for constant in self.module.ir.debug.constants.iter().filter(|constant| !constant.is_local) {
            let (ty, value) = self.shown(constant);
            let value =
                value.unwrap_or_else(|| *none.get_or_insert_with(|| self.describe(DebugOp::DebugInfoNone, &[])));
            self.at_module_scope(constant.name, ty, Some(constant.at), value);
        }
    }
}
