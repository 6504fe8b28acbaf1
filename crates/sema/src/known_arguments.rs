//! The checks on an operation of which only some operands are known before run time.
//!
//! They run when the module is checked, on const-expressions, and again when overrides get their values.

use shc_base::{Diagnostic, Span};
use shc_consteval::{Store, ValueId, check_partial};
use shc_types::{Count, Op, SizeId, Type, TypeId};

use crate::codes;

/// What is known of the sizes that overrides decide.
pub type Sizes<'a> = &'a dyn Fn(SizeId) -> Option<u32>;

pub const NO_SIZES: Sizes<'static> = &|_| None;

fn known(count: Count, sizes: Sizes<'_>) -> Option<u32> {
    match count {
        Count::Fixed(count) => Some(count),
        Count::Override(size) => sizes(size),
        Count::Runtime => None,
    }
}

/// Whether [`check_call`] can object to `op`.
#[inline]
pub fn has_check(op: Op) -> bool {
    shc_consteval::has_partial_check(op)
        || matches!(op, Op::BufferView | Op::BufferArrayView | Op::SubgroupMatrixLoad | Op::SubgroupMatrixStore)
}

/// Whether wgpu makes the call whatever its constant arguments are. Each of these has valid code for any argument.
pub fn wgpu_skips_check(op: Op) -> bool {
    matches!(
        op,
        Op::Clamp
            | Op::Smoothstep
            | Op::Ldexp
            | Op::SubgroupShuffle
            | Op::SubgroupShuffleDown
            | Op::SubgroupShuffleUp
            | Op::SubgroupShuffleXor
    )
}

/// As [`wgpu_skips_check`], once overrides have their values.
pub fn wgpu_skips_recheck(op: Op) -> bool {
    wgpu_skips_check(op) || matches!(op, Op::ExtractBits | Op::InsertBits)
}

pub struct Call<'a> {
    pub op: Op,
    /// The types of the first and the third argument.
    pub first: TypeId,
    pub third: Option<TypeId>,
    pub args: &'a [Option<ValueId>],
    pub result: TypeId,
    pub span: Span,
}

pub fn check_call(store: &Store, call: &Call<'_>, sizes: Sizes<'_>) -> Result<(), Box<Diagnostic>> {
    let outcome = match call.op {
        Op::BufferView | Op::BufferArrayView => check_view(store, call, sizes),
        Op::SubgroupMatrixLoad | Op::SubgroupMatrixStore => check_matrix_memory(store, call, sizes),
        op => check_partial(store, op, call.first, call.args).map_err(|error| error.to_string()),
    };
    outcome.map_err(|message| Box::new(Diagnostic::error(codes::OUT_OF_RANGE, call.span, message)))
}

/// Checks a known index into a vector, matrix or array of type `base`.
#[inline]
pub fn check_index(
    store: &Store,
    base: TypeId,
    index: ValueId,
    span: Span,
    sizes: Sizes<'_>,
) -> Result<(), Box<Diagnostic>> {
    let count = match store.ty(base) {
        Type::Array { count, .. } | Type::BindingArray { count, .. } => known(count, sizes),
        _ => store.part_count(base),
    };
    let index = store.integer(index).unwrap_or(0);
    if index >= 0 && count.is_none_or(|count| index < count.into()) {
        return Ok(());
    }
    let message = match count {
        Some(count) => format!("index {index} is out of bounds: it must be from 0 to {}", count.saturating_sub(1)),
        None => format!("index {index} is negative"),
    };
    Err(Box::new(Diagnostic::error(codes::OUT_OF_RANGE, span, message)))
}

/// Checks the value of an expression that sizes an array or a `buffer`.
pub fn check_size(store: &Store, value: ValueId, granule: u32, span: Span) -> Result<u32, Box<Diagnostic>> {
    let size = store.integer(value).unwrap_or(0);
    let message = match u32::try_from(size) {
        Ok(size) if size > 0 && size % granule == 0 => return Ok(size),
        Ok(1..) => format!("a buffer's size must be a multiple of {granule}, but this is {size}"),
        _ => format!("a size must be greater than zero, but this is {size}"),
    };
    Err(Box::new(Diagnostic::error(codes::OUT_OF_RANGE, span, message)))
}

/// Checks the value of a `@workgroup_size` argument.
pub fn check_workgroup_size(store: &Store, value: ValueId, span: Span) -> Result<(), Box<Diagnostic>> {
    check_size(store, value, 1, span).map(drop)
}

/// Checks the value of a `@subgroup_size` argument.
pub fn check_subgroup_size(store: &Store, value: ValueId, span: Span) -> Result<(), Box<Diagnostic>> {
    match check_size(store, value, 1, span)? {
        size if size.is_power_of_two() => Ok(()),
        size => {
            let message = format!("a subgroup size must be a power of two, but this is {size}");
            Err(Box::new(Diagnostic::error(codes::OUT_OF_RANGE, span, message)))
        }
    }
}

fn check_view(store: &Store, call: &Call<'_>, sizes: Sizes<'_>) -> Result<(), String> {
    let (Some(buffer), Some(viewed)) = (store.pointee(call.first), store.pointee(call.result)) else { return Ok(()) };
    let argument = |position: usize| call.args.get(position).copied().flatten().and_then(|value| store.integer(value));
    let (offset, size) = (argument(1), argument(2));
    let name = store.display(viewed);

    // The runtime-sized array that the type is or ends in, if any, and where it starts.
    let (start, tail) = match store.ty(viewed) {
        Type::Struct(id) => store.members(id).last().map_or((0, viewed), |last| (last.offset.into(), last.ty)),
        _ => (0, viewed),
    };
    let is_open = matches!(store.ty(tail), Type::Array { count: Count::Runtime, .. });
    let stride = i128::from(store.info(tail).size);
    let least = if is_open { start + stride } else { store.info(viewed).size.into() };
    let align = i128::from(store.info(viewed).align);

    if let Some(offset) = offset.filter(|offset| *offset < 0 || offset % align != 0) {
        return Err(format!(
            "the offset of a `{name}` must be a non-negative multiple of {align}, but this is {offset}"
        ));
    }
    if let Some(size) = size.filter(|&size| size < least || (size - start) % stride != 0) {
        return Err(format!("the size of a `{name}` must be {least} plus a multiple of {stride}, but this is {size}"));
    }
    let end = match call.op {
        Op::BufferView => offset.unwrap_or(0) + least,
        _ => least.max(offset.unwrap_or(0) + size.unwrap_or(0)),
    };
    let Type::Buffer(count) = store.ty(buffer) else { return Ok(()) };
    match known(count, sizes) {
        Some(bytes) if end > bytes.into() => Err(format!("this view needs {end} bytes, but the buffer has {bytes}")),
        _ => Ok(()),
    }
}

/// The rows or columns of a matrix may not overlap in its array, and must end inside it.
fn check_matrix_memory(store: &Store, call: &Call<'_>, sizes: Sizes<'_>) -> Result<(), String> {
    let matrix = if call.op == Op::SubgroupMatrixLoad { Some(call.result) } else { call.third };
    let (
        Some(Type::CooperativeMatrix(matrix)),
        Some(Type::Array { element, count }),
        &[_, offset, .., stride, row_major],
    ) = (matrix.map(|ty| store.ty(ty)), store.pointee(call.first).map(|ty| store.ty(ty)), call.args)
    else {
        return Ok(());
    };
    let [offset, stride, row_major] = [offset, stride, row_major].map(|value| store.integer(value?));
    let (line, lines, length) = if row_major == Some(1) {
        ("row", matrix.rows, matrix.columns)
    } else {
        ("column", matrix.columns, matrix.rows)
    };
    let least =
        i128::from((u64::from(length) * u64::from(matrix.scalar.bytes())).div_ceil(store.info(element).stride()));
    if let Some(offset) = offset.filter(|offset| *offset < 0) {
        return Err(format!("the offset must not be negative, but this is {offset}"));
    }
    if let Some(stride) = stride.filter(|stride| *stride < least) {
        return Err(format!(
            "a {line} of this matrix takes {least} of the array's elements, but the stride is {stride}"
        ));
    }
    let end = offset.unwrap_or(0) + stride.unwrap_or(least) * i128::from(lines - 1) + least;
    match known(count, sizes) {
        Some(count) if end > count.into() => {
            Err(format!("this matrix needs {end} elements, but the array has {count}"))
        }
        _ => Ok(()),
    }
}
