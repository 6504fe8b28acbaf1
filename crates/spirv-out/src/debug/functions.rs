//! Descriptions of functions: their blocks, lines and variables.

use rustc_hash::FxHashMap;
use shc_base::Span;
use shc_ir::{Effects, FunctionId, Inst, Kind, Local};
use spirv::NonsemanticShaderDebuginfo100Op as DebugOp;

use super::source::{Scope, ScopeId};
use super::{Describer, FLAG_IS_LOCAL, FLAG_IS_PUBLIC};
use crate::words::{Id, Ids, Section};

/// Lowering copies a function for each set of variables that its pointer arguments name. Describing no more copies than
/// this keeps the debug information in proportion to the source.
const MOST_DESCRIBED_COPIES: u32 = 256;

/// What has been described of the function being written.
pub(crate) struct Function {
    id: Id,
    scopes: FxHashMap<ScopeId, Id>,
    current: Position,
}

/// A scope and a line each hold to the end of their block.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Position {
    block: Option<Id>,
    scope: Id,
    file_and_line: Option<(Id, u32)>,
}

impl Describer<'_, '_> {
    /// `None` for a function that is not described.
    pub(crate) fn function(&mut self, which: FunctionId, id: Id, block: Id, code: &mut Section) -> Option<Function> {
        let function = &self.module.ir.functions[which];
        let copies = self.info.copies.entry(function.span.start).or_default();
        *copies += u32::from(function.span.start < function.span.end);
        if function.span.start == function.span.end || *copies > MOST_DESCRIBED_COPIES {
            return None;
        }
        let flags = self.module.number(FLAG_IS_PUBLIC);
        let mut signature = Ids::from_slice(&[flags, self.ty(function.result)]);
        signature.extend(function.body.params().iter().map(|param| self.ty(param.ty)));
        let (name, ty) = (self.text(function.name), self.describe(DebugOp::DebugTypeFunction, &signature));
        let ([file, line, column], unit) = (self.location(Some(function.span.start)), self.info.unit);
        let described = self.describe(DebugOp::DebugFunction, &[name, ty, file, line, column, unit, name, flags, line]);
        if self.info.is_entry_point[which] {
            let operands = [described, unit, self.name("shc"), self.name("")];
            self.describe(DebugOp::DebugEntryPoint, &operands);
        }
        self.annotate(DebugOp::DebugScope, &[described], code);
        self.annotate(DebugOp::DebugFunctionDefinition, &[described, id], code);
        let current = Position { block: Some(block), scope: described, file_and_line: None };
        let mut state = Function { id: described, scopes: FxHashMap::default(), current };
        self.local_constants(&mut state, function.span, code);
        Some(state)
    }

    /// The `const` declarations in a function, each of which has its value from the start.
    fn local_constants(&mut self, function: &mut Function, span: Span, code: &mut Section) {
        let constants = &self.module.ir.debug.constants;
        let first = constants.partition_point(|constant| constant.at < span.start);
        for constant in constants[first..].iter().take_while(|constant| constant.at < span.end) {
            let (ty, value) = self.shown(constant);
            let variable = self.local(function, Local { name: constant.name, ty, param: None }, constant.at);
            if let Some(value) = value {
                self.bind(variable, value, false, code);
            }
        }
    }

    /// A lexical block, or the function itself. Recurses as deep as braces nest.
    fn scope(&mut self, function: &mut Function, scope: Option<ScopeId>) -> Id {
        let Some(scope) = scope else { return function.id };
        function.scopes.get(&scope).copied().unwrap_or_else(|| {
            let Scope { span, parent } = self.info.scopes.0[scope];
            let (parent, [file, line, column]) = (self.scope(function, parent), self.location(Some(span.start)));
            let id = self.describe(DebugOp::DebugLexicalBlock, &[file, line, column, parent]);
            function.scopes.insert(scope, id);
            id
        })
    }

    /// Gives the scope and line of the instruction that is written next, if they have changed.
    pub(crate) fn position(&mut self, function: &mut Function, inst: &Inst, block: Option<Id>, code: &mut Section) {
        let is_silent = match inst.kind {
            Kind::If | Kind::Switch | Kind::Break | Kind::BreakIf | Kind::Return | Kind::Kill => false,
            kind => matches!(kind, Kind::Nop | Kind::Phi(_)) || kind.has(Effects::CONTROL),
        };
        if is_silent {
            return;
        }
        let scope = self.scope(function, self.info.scopes.around(inst.at));
        let (file, line, column) = self.line_and_column(inst.at);
        let position = Position { block, scope, file_and_line: Some((file, line)) };
        let before = std::mem::replace(&mut function.current, position);
        if (before.block, before.scope) != (block, scope) {
            self.annotate(DebugOp::DebugScope, &[scope], code);
        }
        if before != position {
            let [line, column] = self.numbers([line, column]);
            self.annotate(DebugOp::DebugLine, &[file, line, line, column, column], code);
        }
    }

    pub(crate) fn local(&mut self, function: &mut Function, local: Local, at: u32) -> Id {
        let (name, ty, [file, line, column]) = (self.text(local.name), self.ty(local.ty), self.location(Some(at)));
        let (scope, flags) = (self.scope(function, self.info.scopes.around(at)), self.module.number(FLAG_IS_LOCAL));
        let mut operands = Ids::from_slice(&[name, ty, file, line, column, scope, flags]);
        operands.extend(local.param.map(|index| self.module.number(index + 1)));
        self.describe(DebugOp::DebugLocalVariable, &operands)
    }

    /// Says that a local variable has this value from here on, or lives behind this pointer.
    pub(crate) fn bind(&mut self, variable: Id, value: Id, is_pointer: bool, code: &mut Section) {
        let op = if is_pointer { DebugOp::DebugDeclare } else { DebugOp::DebugValue };
        self.annotate(op, &[variable, value, self.info.empty_expression], code);
    }
}
