//! The module's own constants, and those that describe its resources, entry points and overrides.

use shc_base::Sort;
use shc_consteval::{Store, ValueId};
use shc_frontend::print::joined_path;
use shc_sema::Pipeline;
use shc_sema::interface::EntryPoint;
use shc_sema::program::{Global, OverrideId, Program};
use shc_types::{AddressSpace, Count, Scalar, ScalarKind, Type};

use super::model::{Constant, Group, Literal};
use crate::reflection::Overrides;
use crate::{Options, remap};

/// A constant is left out if it would take the bytes of those so far past this. A few bytes of source can declare a
/// huge array.
const MOST_CONSTANT_BYTES: u64 = 4 << 20;

/// The `const` declarations outside functions, in source order, except those that hold a structure.
pub(super) fn declared(program: &Program, store: &Store) -> Vec<Constant> {
    let mut declared = Vec::from_iter(program.constants.iter().filter(|constant| !constant.is_local));
    declared.order_by(|constant| constant.name.span.start);
    let mut room = MOST_CONSTANT_BYTES;
    let describe = |constant: &shc_sema::program::Constant| {
        let info = store.info(store.type_of(constant.value));
        room = room.checked_sub(info.size.saturating_mul(info.depth.max(1).into()))?;
        let value = literal(store, constant.value, false).or_else(|| literal(store, constant.value, true))?;
        Some(Constant::new(program.names.text(constant.name.symbol), value))
    };
    declared.into_iter().filter_map(describe).collect()
}

/// Abstract numbers get 64 bits if `is_wide`. Otherwise they get 32, and there is no result if one does not fit.
fn literal(store: &Store, value: ValueId, is_wide: bool) -> Option<Literal> {
    let ty = store.type_of(value);
    let scalar = match store.ty(ty) {
        Type::Scalar(scalar) => scalar,
        Type::Struct(_) => return None,
        _ => {
            let parts = (0..store.part_count(ty)?).map(|index| literal(store, store.part(value, index), is_wide));
            return parts.collect::<Option<_>>().map(Literal::List);
        }
    };
    let is_narrowed = scalar.is_abstract() && !is_wide;
    Some(match scalar.kind() {
        ScalarKind::Bool => Literal::Bool(!store.is_zero(value)),
        ScalarKind::Float if scalar.bits() == 64 && !is_narrowed => Literal::F64(store.as_f64(value)?),
        ScalarKind::Float => Literal::F32(Some(store.as_f64(value)? as f32).filter(|number| number.is_finite())?),
        _ if is_narrowed => Literal::Int(Scalar::I32, i32::try_from(store.integer(value)?).ok()?.into()),
        _ if scalar.is_abstract() => Literal::Int(Scalar::I64, store.integer(value)?),
        ScalarKind::Signed | ScalarKind::Unsigned => Literal::Int(scalar, store.integer(value)?),
    })
}

pub(super) fn of_interface<'a>(
    program: &'a Program,
    pipeline: &Pipeline,
    store: &Store,
    options: &Options,
) -> Vec<Group<'a>> {
    let overrides = Overrides::new(program, pipeline, store, options);
    let mut globals = Vec::from_iter(program.globals.iter());
    globals.order_by(|global| global.name.span.start);
    let name = |global: &Global| program.names.text(global.name.symbol);
    let bindings = globals.iter().filter_map(|global| {
        Some(Group { section: "bindings", name: name(global), constants: binding(global, store, &overrides, options)? })
    });
    let immediates = globals.iter().filter(|global| global.space == AddressSpace::Immediate).map(|global| {
        let size = u32::try_from(store.info(global.ty).size.next_multiple_of(4)).unwrap_or(u32::MAX);
        Group { section: "immediates", name: name(global), constants: vec![Constant::u32("SIZE", size)] }
    });
    let entry_points = program.entry_points.iter().map(|entry| entry_point(program, entry, &overrides));
    let in_order = overrides.in_source_order(program.overrides.ids());
    let declared = in_order.into_iter().map(|id| override_ids(program, id, &overrides));
    bindings.chain(immediates).chain(entry_points).chain(declared).collect()
}

fn binding(global: &Global, store: &Store, overrides: &Overrides<'_>, options: &Options) -> Option<Vec<Constant>> {
    let place = remap::apply(&options.code.remap, global.binding?);
    let mut constants = vec![Constant::u32("SET", place.group), Constant::u32("BINDING", place.binding)];
    let (content, count) = overrides.descriptors(global);
    constants.extend(count.filter(|_| content != global.ty).map(|count| Constant::u32("COUNT", count)));
    let info = store.info(content);
    if global.space != AddressSpace::Handle && info.ty != Type::Buffer(Count::Runtime) {
        constants.push(Constant::bytes("MIN_SIZE", info.size));
    }
    if let Type::Array { element, .. } = info.ty {
        constants.push(Constant::bytes("STRIDE", store.info(element).stride()));
    }
    Some(constants)
}

fn entry_point<'a>(program: &'a Program, entry: &EntryPoint, overrides: &Overrides<'_>) -> Group<'a> {
    let name = program.names.text(program.functions[entry.function].name.symbol);
    let mut constants = vec![Constant::new("NAME", Literal::Text(name.to_owned()))];
    let extents = entry.workgroup_size.map(|extent| extent.map_or(Some(1), |extent| overrides.number(extent)));
    if let ([Some(x), Some(y), Some(z)], true) = (extents, entry.stage.has_workgroups()) {
        let all = [x, y, z].map(|extent| Literal::Int(Scalar::U32, extent.into()));
        constants.push(Constant::new("WORKGROUP_SIZE", Literal::List(all.into())));
        let each = [("X", x), ("Y", y), ("Z", z)];
        constants.extend(each.map(|(axis, extent)| Constant::u32(format!("WORKGROUP_SIZE_{axis}"), extent)));
    }
    Group { section: "entry_points", name, constants }
}

fn override_ids<'a>(program: &'a Program, id: OverrideId, overrides: &Overrides<'_>) -> Group<'a> {
    let declared = &program.overrides[id];
    let name = program.names.text(declared.name.symbol);
    // WebGPU refuses the name of an override that has an id.
    let key = match declared.id {
        Some(id) => id.to_string(),
        None if name.contains(':') => joined_path(name),
        None => name.to_owned(),
    };
    let mut constants =
        vec![Constant::new("NAME", Literal::Text(name.into())), Constant::new("KEY", Literal::Text(key))];
    constants.extend(declared.id.map(|id| Constant::u32("ID", id.into())));
    constants.extend(overrides.spec_id(id).map(|(spec_id, _)| Constant::u32("SPEC_ID", spec_id)));
    Group { section: "overrides", name, constants }
}
