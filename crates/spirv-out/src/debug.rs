//! Names, embedded source and NonSemantic.Shader.DebugInfo.100. Every number in that set is the id of a constant.

use rspirv::spirv::{Capability, NonsemanticShaderDebuginfo100Op as DebugOp, Op, SourceLanguage};
use rustc_hash::FxHashMap;
use shc_base::Span;
use shc_ir::{Effect, FunctionId, Global, Inst, Kind, Local, LocalId, NamedConstant, Target, Value};
use shc_types::{Scalar, StructId, Text, Traits, Type, TypeId};

use crate::words::{Id, Ids};
use crate::{SourceFile, Writer};

pub(crate) const SET: &str = "NonSemantic.Shader.DebugInfo.100";
pub(crate) const EXTENSION: (&str, Option<Target>) = ("SPV_KHR_non_semantic_info", Some(Target::Vulkan1_3));

/// Longer source text is split, in bytes.
const LONGEST_STRING: usize = 65_535;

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
const TAG_STRUCTURE: u32 = 1;

fn encoding(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::Bool => 2,
        _ if scalar.is_float() => 3,
        _ if scalar.is_signed_int() => 4,
        _ => 6,
    }
}

/// The longest start of `text` that fits in `bytes`.
fn clipped(text: &str, bytes: usize) -> &str {
    let end = (0..=text.len().min(bytes)).rfind(|&end| text.is_char_boundary(end));
    &text[..end.unwrap_or(0)]
}

struct File<'a> {
    source: SourceFile<'a>,
    id: Id,
    /// Debuggers know none of WGSL's rarer line breaks.
    line_starts: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Scope {
    start: u32,
    end: u32,
    parent: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Info<'a> {
    pub(crate) set: Id,
    files: Vec<File<'a>>,
    unit: Id,
    empty_expression: Id,
    /// In the order of their starts.
    scopes: Vec<Scope>,
    strings: FxHashMap<Box<str>, Id>,
    types: FxHashMap<TypeId, Id>,
    entry_points: Vec<bool>,
    /// The description of the function being written, or zero if it has no source.
    function: Id,
    blocks: FxHashMap<usize, Id>,
    /// What is in force: the block, then its scope, and its file and line.
    current: (Id, Id, [Id; 2]),
}

impl<'a> Writer<'a> {
    fn info(&mut self) -> &mut Info<'a> {
        self.debug.get_or_insert_default()
    }

    pub(crate) fn start_debug_info(&mut self, files: &[SourceFile<'a>]) {
        self.info().set = self.id();
        let unnamed = [SourceFile { name: "", text: "", start: 0 }];
        for &source in if files.is_empty() { &unnamed } else { files } {
            // Bytes must not depend on how a checkout ends its lines.
            let unified = source.text.replace("\r\n", "\n").replace('\r', "\n");
            let mut rest = unified.as_str();
            let mut next_piece = |this: &mut Self| {
                let piece = clipped(rest, LONGEST_STRING);
                let whole_lines = piece.rfind('\n').filter(|_| piece.len() < rest.len());
                let piece = whole_lines.map_or(piece, |end| &piece[..=end]);
                rest = &rest[piece.len()..];
                (this.new_string(piece), rest.is_empty())
            };
            let (name, (text, mut is_done)) = (self.new_string(clipped(source.name, LONGEST_STRING)), next_piece(self));
            let id = self.describe(DebugOp::DebugSource, &[name, text]);
            while !is_done {
                let (text, is_last) = next_piece(self);
                self.describe(DebugOp::DebugSourceContinued, &[text]);
                is_done = is_last;
            }
            let breaks =
                source.text.match_indices(['\r', '\n']).filter(|&(at, _)| !source.text[at..].starts_with("\r\n"));
            let breaks = breaks.map(|(at, _)| at as u32 + 1);
            self.info().files.push(File { source, id, line_starts: std::iter::once(0).chain(breaks).collect() });
        }
        let [version, dwarf, language] = self.numbers([VERSION, DWARF_VERSION, SourceLanguage::WGSL as u32]);
        let root = self.info().files[0].id;
        self.info().unit = self.describe(DebugOp::DebugCompilationUnit, &[version, dwarf, root, language]);
        self.info().empty_expression = self.describe(DebugOp::DebugExpression, &[]);
        self.info().entry_points = vec![false; self.module.functions.len()];
        for entry in &self.module.entry_points {
            self.info().entry_points[entry.function.index()] = true;
        }
        self.nest_scopes();
    }

    fn nest_scopes(&mut self) {
        let mut spans = self.module.debug.scopes.clone();
        spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
        for span in spans {
            let parent = self.scope_at(span.start);
            self.info().scopes.push(Scope { start: span.start, end: span.end, parent });
        }
    }

    /// The innermost lexical block around an offset.
    fn scope_at(&mut self, at: u32) -> Option<usize> {
        let scopes = &self.info().scopes;
        let latest = scopes.partition_point(|scope| scope.start <= at).checked_sub(1);
        std::iter::successors(latest, |&index| scopes[index].parent).find(|&index| at < scopes[index].end)
    }

    fn numbers<const N: usize>(&mut self, numbers: [u32; N]) -> [Id; N] {
        numbers.map(|number| self.number(number))
    }

    fn string(&mut self, text: &str) -> Id {
        let text = clipped(text, LONGEST_NAME);
        self.info().strings.get(text).copied().unwrap_or_else(|| {
            let id = self.new_string(text);
            self.info().strings.insert(text.into(), id);
            id
        })
    }

    /// Pieces of source are never shared, so that reading them takes time in proportion to the module.
    fn new_string(&mut self, text: &str) -> Id {
        let id = self.id();
        self.strings.with_text(Op::String, &[id], text, &[]);
        id
    }

    fn text(&mut self, text: Text) -> Id {
        self.string(self.module.store.text(text))
    }

    /// An instruction of the set, outside any function.
    fn describe(&mut self, op: DebugOp, operands: &[Id]) -> Id {
        let (void, id, set) = (self.ty(TypeId::VOID), self.id(), self.info().set);
        self.declarations.list(Op::ExtInst, [void, id, set, op as u32], operands);
        id
    }

    /// An instruction of the set, in the current block.
    fn annotate(&mut self, op: DebugOp, operands: &[Id]) {
        let (void, id, set) = (self.ty(TypeId::VOID), self.id(), self.info().set);
        self.f.code.list(Op::ExtInst, [void, id, set, op as u32], operands);
    }

    /// The file's id, and the line and column as numbers.
    fn position(&mut self, at: u32) -> (Id, u32, u32) {
        let files = &self.info().files;
        let file = &files[files.partition_point(|file| file.source.start <= at).saturating_sub(1)];
        let offset = at.saturating_sub(file.source.start).min(file.source.text.len() as u32);
        let line = file.line_starts.partition_point(|&start| start <= offset);
        (file.id, line as u32, offset - file.line_starts[line - 1] + 1)
    }

    fn location(&mut self, at: u32) -> [Id; 3] {
        let (file, line, column) = self.position(at);
        [file, self.number(line), self.number(column)]
    }

    /// Line 0 stands for what no source declares.
    fn location_if_any(&mut self, at: Option<u32>) -> [Id; 3] {
        match at {
            Some(at) => self.location(at),
            None => [self.info().files[0].id, self.number(0), self.number(0)],
        }
    }

    #[inline]
    pub(crate) fn name(&mut self, id: Id, name: Text) {
        if self.debug.is_some() && !self.module.store.text(name).is_empty() {
            self.names.with_text(Op::Name, &[id], clipped(self.module.store.text(name), LONGEST_NAME), &[]);
        }
    }

    pub(crate) fn name_struct(&mut self, id: Id, structure: StructId) {
        let store = &self.module.store;
        self.name(id, store.structure(structure).name);
        for (member, index) in store.members(structure).iter().zip(0..) {
            self.names.with_text(Op::MemberName, &[id, index], clipped(store.text(member.name), LONGEST_NAME), &[]);
        }
    }

    fn describe_type(&mut self, ty: TypeId) -> Id {
        if let Some(&id) = self.info().types.get(&ty) {
            return id;
        }
        let store = &self.module.store;
        let part = store.part_type(ty, 0).map_or(0, |part| self.describe_type(part));
        let id = match store.ty(ty) {
            Type::Void => self.ty(ty),
            Type::Scalar(scalar) | Type::Atomic(scalar) => {
                let bits = if scalar == Scalar::Bool { 32 } else { scalar.bits() };
                let (name, [bits, encoding, flags]) =
                    (self.string(scalar.name()), self.numbers([bits, encoding(scalar), 0]));
                self.describe(DebugOp::DebugTypeBasic, &[name, bits, encoding, flags])
            }
            Type::Vector { size, .. } => {
                let size = self.number(size.into());
                self.describe(DebugOp::DebugTypeVector, &[part, size])
            }
            Type::Matrix { columns, .. } => {
                let (bool, columns) = (self.ty(TypeId::BOOL), self.number(columns.into()));
                let column_major = self.declare_typed(Op::ConstantTrue, bool, &[]);
                self.describe(DebugOp::DebugTypeMatrix, &[part, columns, column_major])
            }
            Type::Array { .. } | Type::BindingArray { .. } => {
                let count = self.number(store.part_count(ty).unwrap_or(0));
                self.describe(DebugOp::DebugTypeArray, &[part, count])
            }
            Type::Pointer { space, pointee, .. } => {
                let [class, flags] = self.numbers([crate::types::storage_class(space) as u32, 0]);
                let pointee = self.describe_type(pointee);
                self.describe(DebugOp::DebugTypePointer, &[pointee, class, flags])
            }
            _ => self.describe_composite(ty),
        };
        self.info().types.insert(ty, id);
        id
    }

    /// A structure, or a handle as one without members.
    fn describe_composite(&mut self, ty: TypeId) -> Id {
        let store = &self.module.store;
        let bits = |bytes: u64| u32::try_from(bytes.saturating_mul(8)).unwrap_or(u32::MAX);
        let structs = &self.module.debug.structs;
        let source = structs.binary_search_by_key(&ty, |source| source.ty).ok().map(|index| &structs[index]);
        let name = self.string(&store.display(ty).to_string());
        let [file, line, column] = self.location_if_any(source.map(|source| source.at));
        let [tag, size, flags] = self.numbers([TAG_STRUCTURE, bits(store.info(ty).size), FLAG_IS_PUBLIC]);
        let mut operands = Ids::from_slice(&[name, tag, file, line, column, self.info().unit, name, size, flags]);
        let members = if let Type::Struct(id) = store.ty(ty) { store.members(id) } else { &[] };
        for (index, member) in members.iter().enumerate() {
            let [file, line, column] = self.location_if_any(source.map(|source| source.members[index]));
            let (name, ty) = (self.text(member.name), self.describe_type(member.ty));
            let [offset, size] = self.numbers([bits(member.offset.into()), bits(store.info(member.ty).size)]);
            operands
                .push(self.describe(DebugOp::DebugTypeMember, &[name, ty, file, line, column, offset, size, flags]));
        }
        self.describe(DebugOp::DebugTypeComposite, &operands)
    }

    pub(crate) fn describe_global(&mut self, id: Id, global: &Global) {
        self.name(id, global.name);
        // A variable that the compiler made up has offset 0, where no name can stand.
        self.describe_at_module_scope(global.name, global.ty, Some(global.at).filter(|&at| at > 0), id);
    }

    fn describe_at_module_scope(&mut self, name: Text, ty: TypeId, at: Option<u32>, id: Id) {
        let (name, ty, [file, line, column]) = (self.text(name), self.describe_type(ty), self.location_if_any(at));
        let operands = [name, ty, file, line, column, self.info().unit, name, id, self.number(FLAG_IS_DEFINITION)];
        self.describe(DebugOp::DebugGlobalVariable, &operands);
    }

    /// A constant's type, and its value unless that is huge or would ask more of the device than the code does.
    fn shown(&mut self, constant: &NamedConstant) -> (TypeId, Option<Id>) {
        let ty = self.module.type_of(self.body(), constant.value);
        let info = self.module.store.info(ty);
        let is_free = !info.traits.contains(Traits::HAS_F16) || self.capabilities.contains(&Capability::Float16);
        (ty, (is_free && info.size <= LARGEST_SHOWN_CONSTANT).then(|| self.operand(constant.value)))
    }

    /// The `const` and `override` declarations outside functions.
    pub(crate) fn describe_module_constants(&mut self) {
        let mut none = None;
        for constant in self.module.debug.constants.iter().filter(|constant| !constant.is_local) {
            let (ty, value) = self.shown(constant);
            let value =
                value.unwrap_or_else(|| *none.get_or_insert_with(|| self.describe(DebugOp::DebugInfoNone, &[])));
            self.describe_at_module_scope(constant.name, ty, Some(constant.at), value);
        }
    }

    /// The `const` declarations in a function, each of which has its value from the start.
    fn describe_local_constants(&mut self, function: Span) {
        let constants = &self.module.debug.constants;
        let first = constants.partition_point(|constant| constant.at < function.start);
        for constant in constants[first..].iter().take_while(|constant| constant.at < function.end) {
            let (ty, value) = self.shown(constant);
            let described = self.describe_variable(Local { name: constant.name, ty, param: None }, constant.at);
            if let Some(value) = value {
                let expression = self.info().empty_expression;
                self.annotate(DebugOp::DebugValue, &[described, value, expression]);
            }
        }
    }

    pub(crate) fn describe_function(&mut self, which: FunctionId, id: Id) {
        let function = &self.module.functions[which];
        self.name(id, function.name);
        self.info().blocks.clear();
        self.info().function = 0;
        if function.span.start == function.span.end {
            return;
        }
        let mut signature = Ids::from_slice(&[self.number(FLAG_IS_PUBLIC), self.describe_type(function.result)]);
        signature.extend(function.body.params().iter().map(|param| self.describe_type(param.ty)));
        let (name, ty) = (self.text(function.name), self.describe(DebugOp::DebugTypeFunction, &signature));
        let ([file, line, column], unit) = (self.location(function.span.start), self.info().unit);
        let described =
            self.describe(DebugOp::DebugFunction, &[name, ty, file, line, column, unit, name, signature[0], line]);
        if self.info().entry_points[which.index()] {
            let operands = [described, unit, self.string("shc"), self.string("")];
            self.describe(DebugOp::DebugEntryPoint, &operands);
        }
        self.annotate(DebugOp::DebugScope, &[described]);
        self.annotate(DebugOp::DebugFunctionDefinition, &[described, id]);
        (self.info().function, self.info().current) = (described, (self.f.flow.block, described, [0; 2]));
        self.describe_local_constants(function.span);
    }

    /// A lexical block of the current function, or the function itself. Recurses as deep as braces nest.
    fn describe_scope(&mut self, scope: Option<usize>) -> Id {
        let Some(index) = scope else { return self.info().function };
        self.info().blocks.get(&index).copied().unwrap_or_else(|| {
            let Scope { start, parent, .. } = self.info().scopes[index];
            let (parent, [file, line, column]) = (self.describe_scope(parent), self.location(start));
            let id = self.describe(DebugOp::DebugLexicalBlock, &[file, line, column, parent]);
            self.info().blocks.insert(index, id);
            id
        })
    }

    /// Gives the scope and line of the instruction that is written next. Each holds to the end of the block.
    pub(crate) fn describe_position(&mut self, inst: &Inst) {
        let is_silent = match inst.kind {
            Kind::If | Kind::Switch | Kind::Break | Kind::BreakIf | Kind::Return | Kind::Kill => false,
            kind => matches!(kind, Kind::Nop | Kind::Phi(_)) || kind.effect() == Effect::Control,
        };
        if is_silent || self.info().function == 0 {
            return;
        }
        let scope = self.scope_at(inst.at);
        let (block, scope, (file, line, column)) =
            (self.f.flow.block, self.describe_scope(scope), self.position(inst.at));
        let before = std::mem::replace(&mut self.info().current, (block, scope, [file, line]));
        if (before.0, before.1) != (block, scope) {
            self.annotate(DebugOp::DebugScope, &[scope]);
        }
        if before != (block, scope, [file, line]) {
            let [line, column] = self.numbers([line, column]);
            self.annotate(DebugOp::DebugLine, &[file, line, line, column, column]);
        }
    }

    fn describe_variable(&mut self, local: Local, at: u32) -> Id {
        let scope = self.scope_at(at);
        let (name, ty, [file, line, column]) = (self.text(local.name), self.describe_type(local.ty), self.location(at));
        let (scope, flags) = (self.describe_scope(scope), self.number(FLAG_IS_LOCAL));
        let mut operands = Ids::from_slice(&[name, ty, file, line, column, scope, flags]);
        operands.extend(local.param.map(|index| self.number(index + 1)));
        self.describe(DebugOp::DebugLocalVariable, &operands)
    }

    pub(crate) fn describe_local(&mut self, local: LocalId, at: u32, value: Value) -> Id {
        let local = self.module.debug.locals[local];
        let described = self.describe_variable(local, at);
        let (id, is_pointer) = (self.operand(value), self.type_of(value) != local.ty);
        if is_pointer || local.param.is_some() && value.as_inst().is_some() {
            self.name(id, local.name);
        }
        let op = if is_pointer { DebugOp::DebugDeclare } else { DebugOp::DebugValue };
        let expression = self.info().empty_expression;
        self.annotate(op, &[described, id, expression]);
        0
    }
}
