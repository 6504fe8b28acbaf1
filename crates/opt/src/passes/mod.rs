//! The passes. Each takes one function's body, and keeps its tables from one function to the next.

pub mod bound_loops;
pub mod dead_code;
pub mod dead_zeroing;
pub mod inline;
pub mod narrow_loads;
pub mod simplify;

use shc_consteval::Store;
use shc_ir::Value;
use shc_types::TypeId;

/// Brings the constant indices into a `pointer`'s target within range. SPIR-V refuses others even in code that never
/// runs, and an index that had no bounds check can turn out to be any constant.
fn limit_constant_indices(store: &mut Store, pointer: TypeId, indices: &mut [Value]) {
    let mut whole = store.pointee(pointer);
    for index in indices {
        let Some(ty) = whole else { return };
        let last = store.part_count(ty).map_or(i32::MAX as u32, |count| count - 1);
        let number = index.as_constant().and_then(|constant| store.integer(constant)).map_or(0, |number| number as u32);
        if number > last {
            *index = store.u32(last).into();
        }
        whole = store.part_type(ty, number.min(last));
    }
}
