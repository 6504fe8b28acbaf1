//! Swizzles, of values and of vectors in memory.
//!
//! A swizzle of writable memory is a view: it reads nothing until its value is needed, and it can be assigned. Either
//! way the whole vector is accessed, so `v.zx = e` becomes `v = vec3(e.y, v.y, e.x)`, with `v` read after `e` is evaluated.

use shc_base::{Diagnostic, Span};
use shc_types::{Op, Scalar, TypeId};
use smallvec::SmallVec;

use super::Typer;
use crate::check::report::Checked;
use crate::check::typed::{Part, Reference, Typed};
use crate::codes;
use crate::program::{NodeKind, Phase};

/// The components that a swizzle names, and how many, if it is one for a vector of `size`.
#[inline]
pub fn parse_swizzle(name: &str, size: u8) -> Option<([u8; 4], u8)> {
    let letters = name.as_bytes();
    let set = if letters[0] >= b'w' { b"xyzw" } else { b"rgba" };
    let mut components = [0; 4];
    for (position, letter) in letters.iter().enumerate() {
        *components.get_mut(position)? = set[..size.into()].iter().position(|known| known == letter)? as u8;
    }
    Some((components, letters.len() as u8))
}

impl Typer<'_> {
    /// `ty` says how many of `components` there are. It is a scalar only if `base` is a view.
    pub fn swizzle(&mut self, base: Typed, components: [u8; 4], ty: TypeId, span: Span) -> Checked<Typed> {
        if let Some(memory) = base.reference.filter(|memory| memory.is_writable()) {
            let components =
                base.swizzled().map_or(components, |inner| components.map(|outer| inner[usize::from(outer)]));
            return Ok(if ty.is_scalar() {
                self.emit_part(NodeKind::Member { base: base.node(), index: components[0].into() }, base, ty, span)
            } else {
                Typed { ty, reference: Some(Reference { part: Part::Swizzle(components), ..memory }), span, ..base }
            });
        }
        let base = self.load(base)?;
        let Some(vector) = base.operand.as_constant() else {
            return Ok(self.emit(NodeKind::Swizzle { base: base.node(), components }, ty, base.phase, span));
        };
        let parts = components.map(|component| self.store.part(vector, component.into()));
        Ok(Typed::constant(self.store.composite(ty, &parts[..ty.lanes().unwrap_or(0).into()]), ty, span))
    }

    /// The vector that a view is of.
    fn viewed(&self, view: Typed) -> Typed {
        let pointer = &self.program.nodes[view.node()];
        self.dereference(Typed { ty: pointer.ty, span: pointer.span, ..view }).unwrap_or(view)
    }

    fn load_viewed(&mut self, view: Typed) -> Typed {
        let vector = self.viewed(view);
        self.emit(NodeKind::Load { pointer: vector.node() }, vector.ty, Phase::Runtime, vector.span)
    }

    #[inline(never)]
    pub fn load_swizzle(&mut self, view: Typed, components: [u8; 4]) -> Typed {
        let base = self.load_viewed(view).node();
        self.emit(NodeKind::Swizzle { base, components }, view.ty, Phase::Runtime, view.span)
    }

    /// `v.zy[i]` is `v[vec2(2, 1)[i]]`, which also holds `i` to the length of the view.
    pub fn index_swizzle(&mut self, view: Typed, components: [u8; 4], index: Typed, span: Span) -> Checked<Typed> {
        let ty = view.ty.with_component(Scalar::U32);
        let parts = components.map(|component| self.store.u32(component.into()));
        let table = Typed::constant(self.store.composite(ty, &parts[..view.lanes()]), ty, view.span);
        let component = self.element(table, index, span)?;
        self.element(self.viewed(view), component, span)
    }

    /// The whole vector that assigning `update` to a view leaves in memory. It reads the old one only for components
    /// that the view omits, so uniformity analysis sees a view of all of them as a full assignment.
    pub fn scatter(&mut self, view: Typed, components: [u8; 4], update: Typed) -> Checked<Typed> {
        let named = &components[..view.lanes()];
        if let Some(position) = (1..named.len()).find(|&position| named[..position].contains(&named[position])) {
            let letter = char::from(b"xyzw"[usize::from(named[position])]);
            let message = format!("cannot assign to a swizzle that names the component `{letter}` twice");
            return Err(self.report.add(Diagnostic::error(codes::INVALID_ACCESS, view.span, message)));
        }
        let vector = self.viewed(view);
        let old = if named.len() < vector.lanes() { self.load_viewed(view) } else { update };
        let parts: SmallVec<[Typed; 4]> = (0..vector.lanes())
            .map(|lane| match named.iter().position(|&component| usize::from(component) == lane) {
                Some(position) => self.component(update, position as u32),
                None => self.component(old, lane as u32),
            })
            .collect();
        self.operate(Op::Construct, &parts, vector.ty, view.span)
    }

    pub fn component(&mut self, vector: Typed, index: u32) -> Typed {
        let ty = self.store.part_type(vector.ty, index).unwrap_or(vector.ty);
        match vector.operand.as_constant() {
            Some(value) => Typed::constant(self.store.part(value, index), ty, vector.span),
            None => self.emit(NodeKind::Member { base: vector.node(), index }, ty, vector.phase, vector.span),
        }
    }

    /// The read-only memory that a value was swizzled from, if it was.
    #[cold]
    pub fn swizzled_memory(&self, value: Typed) -> Option<Reference> {
        let mut node = value.operand.as_node()?;
        loop {
            node = match self.program.nodes[node].kind {
                NodeKind::Swizzle { base, .. } | NodeKind::Member { base, .. } => base,
                NodeKind::Index { base, .. } => base.as_node()?,
                NodeKind::Load { pointer } => {
                    return self.dereference(Typed { ty: self.program.nodes[pointer].ty, ..value })?.reference;
                }
                _ => return None,
            };
        }
    }
}
