//! Loads just the part of read-only memory that is used.
//!
//! A load whose only user is an extract becomes the part's pointer, and the extract becomes its load:
//!
//! ```text
//! %0 = load @view               %0 = access @view, 2u
//! %1 = extract.2 %0      =>     %1 = load %0
//! ```

use shc_base::arena::SideTable;
use shc_ir::{Body, Inst, InstId, Kind, Module, RegionTree};
use shc_types::{AddressSpace, Type};
use smallvec::SmallVec;

/// `extracts` are the body's, in order. `uses` counts the users of each instruction, and is kept up to date.
pub fn run(
    module: &mut Module,
    body: &mut Body,
    tree: &RegionTree,
    extracts: &[InstId],
    uses: &mut SideTable<InstId, u32>,
) {
    for &extract in extracts {
        if let Some(load) = body.args(&body.insts[extract])[0].as_inst()
            && body.insts[load].kind == Kind::Load
            && uses[load] == 1
            && tree.region_of(load) == tree.region_of(extract)
        {
            narrow(module, body, uses, load, extract);
        }
    }
}

fn narrow(module: &mut Module, body: &mut Body, uses: &mut SideTable<InstId, u32>, load: InstId, extract: InstId) {
    let pointer = body.args(&body.insts[load])[0];
    let (root, indices) = body.split_pointer(pointer);
    let Type::Pointer { space, access, .. } = module.store.ty(module.type_of(body, pointer)) else { return };
    let Kind::Extract(index) = body.insts[extract].kind else { return };
    // Qualcomm's driver mishandles a load of one component of a vector in a uniform buffer.
    if !module.is_read_only(root) || space == AddressSpace::Uniform && body.insts[load].ty.is_vector() {
        return;
    }
    let mut args = SmallVec::<[_; 8]>::from_slice(&[root]);
    args.extend_from_slice(indices);
    if let Some(old) = pointer.as_inst() {
        uses[old] -= 1;
        if uses[old] == 0 {
            body.insts[old].erase();
        } else {
            args.iter().filter_map(|arg| arg.as_inst()).for_each(|id| uses[id] += 1);
        }
    }
    args.push(module.store.u32(index).into());
    let ty = module.store.intern(Type::Pointer { space, access, pointee: body.insts[extract].ty });
    body.insts[load] = Inst { kind: Kind::Access, ty, args: body.operands.add_all(args), ..body.insts[load] };
    body.insts[extract].kind = Kind::Load;
}
