//! Where wgpu reads a structure's attributes otherwise than WGSL does.

use shc_base::{Diagnostic, Dialect};
use shc_frontend::ast::Field;
use shc_types::{Traits, Type, TypeId};

use super::ModuleChecker;
use super::structs::Slot;
use crate::check::report::{Checked, Reported};
use crate::codes;
use crate::program::Rule;

impl ModuleChecker<'_, '_> {
    /// When wgpu aligns a structure inside another, it ignores the `@align` on the inner one's members. WGSL's layout
    /// stands, but a host that was written for wgpu would use other bytes.
    pub fn compare_with_wgpu(&mut self, ty: TypeId, fields: &[Field], slots: &[Slot]) {
        let store = &self.typer.store;
        let natural = |slot: &Slot| {
            let mut ty = slot.ty;
            while let Type::Array { element, .. } = store.ty(ty) {
                ty = element;
            }
            self.wgpu_alignments.get(&ty).copied().unwrap_or(store.info(ty).align)
        };
        let in_wgpu = |slot: &Slot| if slot.is_align_given { slot.align } else { natural(slot) };
        let (mut end, mut moved) = (0u64, None);
        for (index, slot) in slots.iter().enumerate() {
            let offset = end.next_multiple_of(slot.align.into());
            let wgpu_offset = end.next_multiple_of(in_wgpu(slot).into());
            moved = moved.or((offset != wgpu_offset).then_some((index, "this member's offset", offset, wgpu_offset)));
            end = offset + slot.size;
        }
        let (info, wgpu_size) =
            (*store.info(ty), end.next_multiple_of(slots.iter().map(in_wgpu).max().unwrap_or(1).into()));
        let widest = slots.iter().position(|slot| slot.align == info.align).filter(|_| info.size != wgpu_size);
        let difference =
            moved.or(widest.map(|index| (index, "the size of this member's structure", info.size, wgpu_size)));
        let own = slots.iter().map(natural).max().unwrap_or(1);
        if own != info.align {
            self.wgpu_alignments.insert(ty, own);
        }
        if let Some((index, what, ours, theirs)) = difference.filter(|_| info.traits.contains(Traits::HOST_SHAREABLE)) {
            let message = format!("{what} is {ours} in WGSL and in shc, but {theirs} in wgpu");
            let warning = Diagnostic::error(codes::NESTED_ALIGNMENT, fields[index].name.span, message)
                .note("wgpu ignores `@align` inside a structure when it aligns that structure")
                .help(format!("add `@align({})` to this member, and the two agree", slots[index].align));
            self.typer.tolerate(Rule::NestedAlignment, |_| warning);
        }
    }

    /// wgpu looks at the members' `@location` and `@builtin` only once an entry point takes the structure. In its dialect,
    /// this turns the error just reported about `field` into a warning.
    #[cold]
    pub fn ignore_io(&mut self, field: &Field) -> Checked<()> {
        let attributes = &self.typer.ast.attributes[field.attributes];
        let is_about_field = |error: &Diagnostic| {
            error.span == Some(field.name.span) || attributes.iter().any(|attribute| error.span == Some(attribute.span))
        };
        let is_wgpu = self.typer.program.dialect == Dialect::Wgpu;
        let error = self
            .typer
            .report
            .withdraw(|error| is_wgpu && error.code != codes::MISSING_ENABLE && is_about_field(error))
            .ok_or(Reported)?;
        let warning = Diagnostic { code: codes::IGNORED_ATTRIBUTE, ..error }
            .help("remove the attribute; as it is, no entry point can take this structure");
        self.typer.tolerate(Rule::IgnoredAttribute, |_| warning);
        Ok(())
    }
}
