//! Structure declarations and their memory layout.

use shc_base::Symbol;
use shc_base::arena::List;
use shc_frontend::ast::{Field, Ident};
use shc_types::{Count, Member, StructId, Type, TypeId};
use smallvec::SmallVec;

use super::attributes::{Attributes, Kind};
use super::io::Declared;
use super::{Checked, Checker, Reported};
use crate::program::Struct;

const MEMBER_ATTRIBUTES: &[Kind] =
    &[Kind::Align, Kind::Size, Kind::Location, Kind::Builtin, Kind::Interpolate, Kind::Invariant, Kind::BlendSrc];

struct Slot {
    ty: TypeId,
    align: u32,
    size: u64,
    io: Option<Declared>,
}

impl Checker<'_> {
    pub(super) fn structure(&mut self, name: Ident, fields: List<Field>) -> Checked<TypeId> {
        let fields = &self.ast.fields[fields];
        let mut members = SmallVec::<[Member; 16]>::with_capacity(fields.len());
        let mut io = SmallVec::<[(u32, Declared); 8]>::new();
        let (mut end, mut align) = (0u64, 1);
        for (index, field) in fields.iter().enumerate() {
            let Ok(slot) = self.member(field, index + 1 == fields.len()) else { continue };
            let offset = end.next_multiple_of(slot.align.into());
            (end, align) = (offset + slot.size, align.max(slot.align));
            // An offset that does not fit makes the size too large as well, which is refused below.
            members.push(Member {
                name: self.store.add_text(self.ast.names.text(field.name.symbol)),
                ty: slot.ty,
                offset: offset as u32,
            });
            io.extend(slot.io.map(|declared| (index as u32, declared)));
        }
        if members.len() < fields.len() {
            return Err(Reported);
        }
        let text = self.store.add_text(self.ast.names.text(name.symbol));
        let ty = self.store.add_struct(text, &members, align, end.next_multiple_of(align.into()));
        let Type::Struct(id) = self.store.ty(ty) else { unreachable!("`add_struct` makes a structure") };
        for (index, field) in fields.iter().enumerate() {
            if let Some(first) = self.member_indices.insert((id, field.name.symbol), index as u32) {
                return Err(self.redeclared(field.name, fields[first as usize].name.span));
            }
        }
        self.check_locations(io.iter().map(|(_, declared)| declared))?;
        self.member_io.extend(io.into_iter().map(|(index, declared)| ((id, index), declared)));
        let members = self.program.member_names.add_all(fields.iter().map(|field| field.name));
        self.program.structs.push(Struct { name, ty, members });
        self.within_limits(ty, name.span)
    }

    fn member(&mut self, field: &Field, is_last: bool) -> Checked<Slot> {
        let (ty, span) = (self.type_expression(field.ty)?, self.span(field.ty));
        let info = *self.store.info(ty);
        match info.ty {
            Type::Array { count: Count::Runtime, .. } if is_last => {}
            Type::Array { count: Count::Runtime, .. } => {
                bail!(self, INVALID_TYPE, span, "a runtime-sized array must be the last member of its structure")
            }
            _ if self.is_nestable(ty) => {}
            _ => bail!(self, INVALID_TYPE, span, "a member must be plain data of a fixed size, not {}", self.spell(ty)),
        }
        let mut slot = Slot { ty, align: info.align, size: info.size, io: None };
        if !field.attributes.is_empty() {
            let attributes = self.attributes(field.attributes, MEMBER_ATTRIBUTES, "a structure member")?;
            self.layout_attributes(&attributes, &mut slot)?;
            slot.io = self.declared_io(&attributes, ty, field.name.span)?;
        }
        Ok(slot)
    }

    fn layout_attributes(&mut self, attributes: &Attributes, slot: &mut Slot) -> Checked<()> {
        if let Some((align, span)) = self.number(attributes, Kind::Align)? {
            if !align.is_power_of_two() {
                bail!(self, INVALID_ATTRIBUTE, span, "an alignment must be a power of two, but this is {align}");
            }
            if align < slot.align {
                bail!(
                    self,
                    INVALID_ATTRIBUTE,
                    span,
                    "{} needs an alignment of at least {}",
                    self.spell(slot.ty),
                    slot.align
                );
            }
            slot.align = align;
        }
        if let Some((size, span)) = self.number(attributes, Kind::Size)? {
            if !self.is_nestable(slot.ty) {
                bail!(self, INVALID_ATTRIBUTE, span, "`@size` cannot be applied to a runtime-sized array");
            }
            if u64::from(size) < slot.size {
                bail!(self, INVALID_ATTRIBUTE, span, "{} needs a size of at least {}", self.spell(slot.ty), slot.size);
            }
            slot.size = size.into();
        }
        Ok(())
    }

    #[inline]
    pub(super) fn member_index(&self, id: StructId, name: Symbol) -> Option<u32> {
        match self.store.structure(id).result {
            None => self.member_indices.get(&(id, name)).copied(),
            // These members' names are in no source, so they have no symbols.
            Some(_) => (0..)
                .zip(self.store.members(id))
                .find(|(_, member)| self.store.text(member.name) == self.text(name))
                .map(|found| found.0),
        }
    }
}
