//! Structure declarations and their memory layout.

use shc_base::Dialect;
use shc_base::arena::List;
use shc_frontend::ast::{Field, Ident};
use shc_types::{Count, Member, Type, TypeId};
use smallvec::SmallVec;

use super::ModuleChecker;
use super::io::{Declared, check_locations};
use crate::check::report::{Checked, Reported};
use crate::check::scope::redeclared;
use crate::check::type_rules::is_nestable;
use crate::check::typer::attributes::{Attributes, Kind};
use crate::program::Struct;

const MEMBER_ATTRIBUTES: &[Kind] = &[
    Kind::Align,
    Kind::Size,
    Kind::Location,
    Kind::Builtin,
    Kind::Interpolate,
    Kind::Invariant,
    Kind::BlendSrc,
    Kind::PerPrimitive,
];

/// A member before it has an offset.
pub struct Slot {
    pub ty: TypeId,
    pub align: u32,
    /// Whether `@align` gave it.
    pub is_align_given: bool,
    pub size: u64,
    io: Option<Declared>,
}

impl ModuleChecker<'_, '_> {
    pub fn structure(&mut self, name: Ident, list: List<Field>) -> Checked<TypeId> {
        let fields = &self.typer.ast.fields[list];
        let mut members = SmallVec::<[Member; 16]>::with_capacity(fields.len());
        let mut io = SmallVec::<[(u32, Declared); 8]>::new();
        let mut slots = Vec::new();
        let (mut end, mut align) = (0u64, 1);
        for (index, field) in fields.iter().enumerate() {
            let Ok(slot) = self.member(field, index + 1 == fields.len()) else { continue };
            let offset = end.next_multiple_of(slot.align.into());
            (end, align) = (offset + slot.size, align.max(slot.align));
            // An offset that does not fit makes the size too large as well, which is refused below.
            members.push(Member {
                name: self.typer.store.add_text(self.typer.ast.names.text(field.name.symbol)),
                ty: slot.ty,
                offset: offset as u32,
            });
            io.extend(slot.io.map(|declared| (index as u32, declared)));
            if self.typer.program.dialect == Dialect::Wgpu {
                slots.push(slot);
            }
        }
        if members.len() < fields.len() {
            return Err(Reported);
        }
        let text = self.typer.store.add_text(self.typer.ast.names.text(name.symbol));
        let ty = self.typer.store.add_struct(text, &members, align, end.next_multiple_of(align.into()));
        let Type::Struct(id) = self.typer.store.ty(ty) else { unreachable!("`add_struct` makes a structure") };
        for (index, field) in fields.iter().enumerate() {
            if let Some(first) = self.typer.member_indices.insert((id, field.name.symbol), index as u32) {
                return Err(self.typer.report.add(redeclared(
                    self.typer.ast,
                    field.name,
                    fields[first as usize].name.span,
                )));
            }
        }
        if let Some(record) = &mut self.typer.record {
            record.fields.insert(id, list);
        }
        if let Err(error) = check_locations(&self.typer.store, io.iter().map(|(_, declared)| declared)) {
            let field = fields.iter().find(|field| Some(field.name.span) == error.span);
            self.typer.report.add(*error);
            self.ignore_io(field.ok_or(Reported)?)?;
            io.clear();
        }
        self.member_io.extend(io.into_iter().map(|(index, declared)| ((id, index), declared)));
        if self.typer.program.dialect == Dialect::Wgpu {
            self.compare_with_wgpu(ty, fields, &slots);
        }
        let members = self.typer.program.member_names.add_all(fields.iter().map(|field| field.name));
        self.typer.program.structs.push(Struct { name, ty, members });
        self.typer.within_limits(ty, name.span)
    }

    fn member(&mut self, field: &Field, is_last: bool) -> Checked<Slot> {
        let (ty, span) = (self.typer.type_expression(field.ty)?, self.typer.span(field.ty));
        let info = *self.typer.store.info(ty);
        match info.ty {
            Type::Array { count: Count::Runtime, .. } if is_last => {}
            Type::Array { count: Count::Runtime, .. } => {
                bail!(self.typer, INVALID_TYPE, span, "a runtime-sized array must be the last member of its structure")
            }
            _ if is_nestable(&self.typer.store, ty) => {}
            _ => bail!(
                self.typer,
                INVALID_TYPE,
                span,
                "a member must be plain data of a fixed size, not {}",
                self.typer.spell(ty)
            ),
        }
        let mut slot = Slot { ty, align: info.align, is_align_given: false, size: info.size, io: None };
        if !field.attributes.is_empty() {
            let attributes = self.typer.attributes(field.attributes, MEMBER_ATTRIBUTES, "a structure member")?;
            self.layout_attributes(&attributes, &mut slot)?;
            slot.io =
                self.declared_io(&attributes, ty, field.name.span).or_else(|_| self.ignore_io(field).map(|()| None))?;
        }
        Ok(slot)
    }

    fn layout_attributes(&mut self, attributes: &Attributes<'_>, slot: &mut Slot) -> Checked<()> {
        if let Some((align, span)) = self.typer.number(attributes, Kind::Align)? {
            if !align.is_power_of_two() {
                bail!(self.typer, INVALID_ATTRIBUTE, span, "an alignment must be a power of two, but this is {align}");
            }
            if align < slot.align {
                bail!(
                    self.typer,
                    INVALID_ATTRIBUTE,
                    span,
                    "{} needs an alignment of at least {}",
                    self.typer.spell(slot.ty),
                    slot.align
                );
            }
            (slot.align, slot.is_align_given) = (align, true);
        }
        if let Some((size, span)) = self.typer.number(attributes, Kind::Size)? {
            if !is_nestable(&self.typer.store, slot.ty) {
                bail!(self.typer, INVALID_ATTRIBUTE, span, "`@size` cannot be applied to a runtime-sized array");
            }
            if u64::from(size) < slot.size {
                bail!(
                    self.typer,
                    INVALID_ATTRIBUTE,
                    span,
                    "{} needs a size of at least {}",
                    self.typer.spell(slot.ty),
                    slot.size
                );
            }
            slot.size = size.into();
        }
        Ok(())
    }
}
