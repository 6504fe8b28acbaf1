//! Indexing, members and swizzles, on values and on references alike.

use shc_base::{Diagnostic, Span, Symbol, abridge, quote};
use shc_frontend::ast::ExprId;
use shc_types::{StructId, Type, TypeId};

use super::Typer;
use super::swizzles::parse_swizzle;
use crate::check::report::{Checked, Reported};
use crate::check::typed::{Part, Reference, Typed};
use crate::codes;
use crate::known_arguments::{NO_SIZES, check_index};
use crate::program::{NodeKind, Phase};

impl Typer<'_> {
    #[inline(never)]
    pub fn index(&mut self, base: Typed, index: ExprId, span: Span) -> Checked<Typed> {
        let index = self.index_value(index)?;
        match base.swizzled() {
            Some(components) => self.index_swizzle(base, components, index, span),
            None => self.element(base, index, span),
        }
    }

    pub fn element(&mut self, base: Typed, index: Typed, span: Span) -> Checked<Typed> {
        let mut base = self.dereference(base).unwrap_or(base);
        if index.phase != Phase::Const {
            base = self.concretize(base)?;
        }
        let part = self.store.part_type(base.ty, 0).filter(|_| !matches!(self.store.ty(base.ty), Type::Struct(_)));
        let Some(ty) = part else {
            bail!(self, INVALID_ACCESS, base.span, "{} cannot be indexed", self.spell(base.ty))
        };
        if let Some(known) = index.operand.as_constant() {
            let position = match check_index(&self.store, base.ty, known, index.span, NO_SIZES) {
                Ok(()) => self.store.integer(known).unwrap_or(0) as u32,
                Err(_) if self.unevaluated => 0,
                Err(error) => return Err(self.report.add(*error)),
            };
            if let Some(composite) = base.operand.as_constant() {
                return Ok(Typed::constant(self.store.part(composite, position), ty, span));
            }
        }
        let kind = NodeKind::Index { base: base.operand, index: index.operand };
        Ok(self.emit_part(kind, Typed { phase: base.phase.max(index.phase), ..base }, ty, span))
    }

    pub fn member_access(&mut self, base: Typed, name: Symbol, span: Span) -> Checked<Typed> {
        let base = self.dereference(base).unwrap_or(base);
        let (index, ty) = match self.store.ty(base.ty) {
            Type::Struct(id) => match self.member_index(id, name) {
                Some(index) => (index, self.store.members(id)[index as usize].ty),
                None => return Err(self.unknown_member(base.ty, name, span)),
            },
            Type::Vector { size, scalar } => match parse_swizzle(self.text(name), size) {
                Some(([index, ..], 1)) if base.swizzled().is_none() => (index.into(), TypeId::scalar(scalar)),
                Some((components, count)) => {
                    return self.swizzle(base, components, TypeId::vector(count, scalar), span);
                }
                None => return Err(self.unknown_member(base.ty, name, span)),
            },
            _ => return Err(self.unknown_member(base.ty, name, span)),
        };
        Ok(match base.operand.as_constant() {
            Some(composite) => Typed::constant(self.store.part(composite, index), ty, span),
            None => self.emit_part(NodeKind::Member { base: base.node(), index }, base, ty, span),
        })
    }

    /// A part of a reference is a reference, and a part of a value is a value.
    #[inline]
    pub fn emit_part(&mut self, kind: NodeKind, base: Typed, ty: TypeId, span: Span) -> Typed {
        match base.reference {
            Some(whole) => {
                let part = if base.ty.is_vector() { Part::Component } else { Part::Whole };
                self.emit_reference(kind, ty, Reference { part, ..whole }, span)
            }
            None => self.emit(kind, ty, base.phase, span),
        }
    }

    #[cold]
    fn unknown_member(&mut self, ty: TypeId, name: Symbol, access: Span) -> Reported {
        let text = self.text(name);
        let span = Span::new(access.end.saturating_sub(text.len() as u32).max(access.start), access.end);
        let error = Diagnostic::error(
            codes::UNKNOWN_MEMBER,
            span,
            format!("{} has no member {}", self.spell(ty), self.name(name)),
        );
        self.report.add(match self.store.ty(ty) {
            Type::Struct(_) if self.report.is_repeat(&error) => return Reported,
            Type::Struct(id) => {
                const LISTED: usize = 12;
                let names = self.store.members(id).iter().map(|member| self.store.text(member.name));
                let listed = abridge(names.clone().map(quote), LISTED);
                let error = error.suggest(text, names);
                if error.help.is_some() { error } else { error.note(format!("it has {listed}")) }
            }
            Type::Vector { size, .. } => {
                let [xyzw, rgba] = ["xyzw", "rgba"].map(|set| &set[..size.into()]);
                error.note(format!("a swizzle is one to four letters, all from `{xyzw}` or all from `{rgba}`"))
            }
            Type::Scalar(_) if parse_swizzle(text, 1).is_some() => {
                error.help("a scalar cannot be swizzled; repeat it with `vec2(..)`, `vec3(..)` or `vec4(..)`")
            }
            Type::Array { .. } if matches!(text, "length" | "len" | "size") => {
                error.help("for a runtime-sized array, use `arrayLength(&..)`")
            }
            _ => error,
        })
    }

    #[inline]
    pub fn member_index(&self, id: StructId, name: Symbol) -> Option<u32> {
        if !self.store.structure(id).is_predeclared {
            return self.member_indices.get(&(id, name)).copied();
        }
        // These members' names are in no source, so they have no symbols.
        let position = self.store.members(id).iter().position(|member| self.store.text(member.name) == self.text(name));
        position.map(|position| position as u32)
    }
}
