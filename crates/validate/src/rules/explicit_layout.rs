//! Vulkan's offset and stride rules for types in memory that the host sees.

use spirv::{Decoration, Op, StorageClass};

use crate::binary::Inst;
use crate::error::Check;
use crate::module::{Layout, LayoutKey, LayoutRules, Module, Traits};

const ANY_START: u16 = u16::MAX;

/// Checks a variable, or a buffer from a descriptor heap, that is a block or an array of them.
pub fn buffer(m: &mut Module, variable: &Inst) -> Check {
    let Some(pointer) = m.pointer(variable.ty) else { return Ok(()) };
    let block = m.element(pointer.pointee);
    let extended = pointer.class == StorageClass::Uniform
        && m.decorations_of(block).has(Decoration::Block)
        && !m.options.uniform_buffer_standard_layout;
    root(m, block, if extended { LayoutRules::Extended } else { LayoutRules::Base })
}

/// Checks what a PhysicalStorageBuffer pointer type points to. Pointers to parts of a structure take their matrix
/// strides from it, so only structures can be checked alone.
pub fn physical_pointer(m: &mut Module, pointer: &Inst) -> Check {
    let pointee = pointer.arg(1);
    if m.vulkan() && m.def(pointee).op == Op::TypeStruct { root(m, pointee, LayoutRules::Base) } else { Ok(()) }
}

fn root(m: &mut Module, ty: u32, rules: LayoutRules) -> Check {
    let rules = if m.options.scalar_block_layout { LayoutRules::Scalar } else { rules };
    let layout = layout(m, LayoutKey { ty, rules, matrix_stride: 0, row_major: false })?;
    require!(layout.starts & 1 == 1, "a vector in this block straddles a 16-byte boundary");
    Ok(())
}

#[inline]
fn layout(m: &mut Module, key: LayoutKey) -> Check<Layout> {
    let def = m.def(key.ty);
    match def.op {
        Op::TypeInt | Op::TypeFloat | Op::TypeVector => Ok(vector(def.num.width() / 8, def.num.count(), key.rules)),
        Op::TypePointer => Ok(vector(8, 1, key.rules)),
        Op::TypeMatrix => matrix(m, key),
        Op::TypeArray | Op::TypeRuntimeArray | Op::TypeStruct => aggregate(m, key),
        _ => fail!("a buffer cannot hold this type, which has no layout"),
    }
}

fn aggregate(m: &mut Module, key: LayoutKey) -> Check<Layout> {
    let def = *m.def(key.ty);
    // A structure's members say how their own matrices are laid out.
    let key = if def.is_array() { key } else { LayoutKey { matrix_stride: 0, row_major: false, ..key } };
    if let Some(&known) = m.layouts.get(&key) {
        return Ok(known);
    }
    require!(m.layouts.len() < m.words.len(), Unsupported: "deeply nested arrays used with this many matrix strides");
    let layout = if def.is_array() { array(m, key) } else { structure(m, key) }.map_err(|error| error.at(def.at))?;
    m.layouts.insert(key, layout);
    Ok(layout)
}

fn extend(alignment: u32, rules: LayoutRules) -> u32 {
    if rules == LayoutRules::Extended { alignment.max(16) } else { alignment }
}

#[inline]
fn vector(scalar_size: u32, count: u32, rules: LayoutRules) -> Layout {
    let size = scalar_size * count;
    let (alignment, starts) = match rules {
        LayoutRules::Scalar => (scalar_size, ANY_START),
        // It may start wherever it ends by the next boundary, or if it is too long for that, only on one.
        _ => (scalar_size * count.next_power_of_two(), ANY_START >> size.clamp(1, 16).saturating_sub(1)),
    };
    Layout { size: size.into(), alignment: alignment.max(1), starts }
}

fn matrix(m: &Module, key: LayoutKey) -> Check<Layout> {
    let Some(matrix) = m.matrix(key.ty).filter(|_| key.matrix_stride != 0) else {
        fail!("a member that holds a matrix needs a MatrixStride, and RowMajor or ColMajor")
    };
    let (lines, length) = if key.row_major { (matrix.rows, matrix.columns) } else { (matrix.columns, matrix.rows) };
    let line = vector(m.num(matrix.component).width() / 8, length, key.rules);
    let (stride, alignment) = (u64::from(key.matrix_stride), extend(line.alignment, key.rules));
    if !key.matrix_stride.is_multiple_of(alignment) || stride < line.size {
        fail_with!(Invalid, "the MatrixStride {stride} must be a multiple of {alignment}, and at least {}", line.size);
    }
    let last = if key.row_major { line.size } else { stride };
    Ok(Layout { size: u64::from(lines - 1) * stride + last, alignment, starts: ANY_START })
}

fn array(m: &mut Module, key: LayoutKey) -> Check<Layout> {
    let stride = m.decorations_of(key.ty).stride;
    require!(stride != 0, "an array in a buffer needs an ArrayStride above 0");
    let element = layout(m, LayoutKey { ty: m.def(key.ty).link, ..key })?;
    let alignment = extend(element.alignment, key.rules);
    if !stride.is_multiple_of(alignment) || u64::from(stride) < element.size {
        fail_with!(
            Invalid,
            "the ArrayStride {stride} must be a multiple of {alignment}, and at least {}",
            element.size
        );
    }
    // An array of unknown length takes up no room that could be checked.
    let length = m.array_length(key.ty).map(|length| length as u64);
    let size = length.map_or(0, |length| (length - 1).saturating_mul(stride.into()).saturating_add(element.size));
    let repeats = if stride.is_multiple_of(16) { 1 } else { length.unwrap_or(16).min(16) as u32 };
    let starts =
        (0..repeats).fold(ANY_START, |starts, index| starts & element.starts.rotate_right(index * (stride % 16)));
    Ok(Layout { size, alignment, starts })
}

fn structure(m: &mut Module, key: LayoutKey) -> Check<Layout> {
    let (types, sets) = (m.members(key.ty), m.member_decorations(key.ty));
    require!(
        sets.len() == types.len() && sets.iter().all(|set| set.has(Decoration::Offset)),
        "each member of a structure in a buffer needs an Offset"
    );
    // Members are nearly always declared in order of offset, and then no list is made.
    let mut reordered = Vec::new();
    if !sets.is_sorted_by_key(|set| set.offset_or_index) {
        reordered.extend(0..types.len());
        reordered.sort_unstable_by_key(|&index| (sets[index].offset_or_index, index));
    }
    let mut whole = Layout { size: 0, alignment: extend(1, key.rules), starts: ANY_START };
    let mut free = 0;
    for position in 0..types.len() {
        let index = reordered.get(position).copied().unwrap_or(position);
        let (set, op) = (m.member_decorations(key.ty)[index], m.def(types[index]).op);
        let has_order = set.has_any([Decoration::RowMajor, Decoration::ColMajor])
            && m.def(types[index]).traits.contains(Traits::MATRIX);
        let (matrix_stride, row_major) =
            if has_order { (set.stride, set.has(Decoration::RowMajor)) } else { (0, false) };
        let member = layout(m, LayoutKey { ty: types[index], rules: key.rules, matrix_stride, row_major })?;

        // Vulkan 1.1's relaxed rule: a vector is aligned like its scalars, as long as it does not straddle.
        let alignment = if op == Op::TypeVector { (m.num(types[index]).width() / 8).max(1) } else { member.alignment };
        let offset = set.offset_or_index;
        if !offset.is_multiple_of(alignment) {
            fail_with!(Invalid, "member {index} has the Offset {offset}, which must be a multiple of {alignment}");
        }
        if u64::from(offset) < free {
            fail_with!(Invalid, "member {index} has the Offset {offset}, but the one before it reaches to {free}");
        }
        require!(
            op != Op::TypeRuntimeArray || position + 1 == types.len(),
            "a runtime array must have the highest Offset in its structure",
            "OpTypeRuntimeArray-04680"
        );
        whole.size = member.size.saturating_add(offset.into());
        whole.alignment = whole.alignment.max(member.alignment);
        whole.starts &= member.starts.rotate_right(offset % 16);
        let padded = key.rules != LayoutRules::Scalar && matches!(op, Op::TypeArray | Op::TypeStruct);
        free = whole.size.checked_next_multiple_of(if padded { alignment.into() } else { 1 }).unwrap_or(u64::MAX);
    }
    Ok(whole)
}
