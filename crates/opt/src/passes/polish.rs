//! Merges an instruction with its only user, which takes the use counts that sweeping leaves.

use shc_ir::{Body, Inst, InstId, Kind, Module};
use shc_types::{AddressSpace, Type};

use super::rebuild::is_read_only;
use super::split_pointer;
use super::sweep::Sweeper;

#[inline]
pub fn may_improve(kind: Kind) -> bool {
    matches!(kind, Kind::Extract(_))
}

pub fn run(module: &mut Module, body: &mut Body, sweeper: &mut Sweeper) {
    for index in 0..sweeper.candidates.len() {
        let user = sweeper.candidates[index];
        let Some(source) = body.args(&body.insts[user])[0].as_inst().filter(|&id| *sweeper.uses(id) == 1) else {
            continue;
        };
        if let (Kind::Extract(index), Kind::Load) = (body.insts[user].kind, body.insts[source].kind) {
            load_part(module, body, sweeper, [source, user], index);
        }
    }
}

/// Loads just the part of read-only memory that is used: the load becomes the part's pointer, and the extract its load.
fn load_part(module: &mut Module, body: &mut Body, sweeper: &mut Sweeper, [load, extract]: [InstId; 2], index: u32) {
    let pointer = body.args(&body.insts[load])[0];
    let (root, indices) = split_pointer(body, pointer);
    let Type::Pointer { space, access, .. } = module.store.ty(module.type_of(body, pointer)) else { return };
    // Qualcomm's driver mishandles a load of one component of a vector in a uniform buffer.
    let is_uniform_vector = space == AddressSpace::Uniform && body.insts[load].ty.is_vector();
    if is_uniform_vector || !is_read_only(module, root) || !sweeper.share_region(load, extract) {
        return;
    }
    let mut args = smallvec::SmallVec::<[_; 8]>::from_slice(&[root]);
    args.extend_from_slice(indices);
    if let Some(old) = pointer.as_inst() {
        *sweeper.uses(old) -= 1;
        if *sweeper.uses(old) == 0 {
            body.insts[old].erase();
        } else {
            args.iter().filter_map(|arg| arg.as_inst()).for_each(|id| *sweeper.uses(id) += 1);
        }
    }
    args.push(module.store.u32(index).into());
    let ty = module.store.intern(Type::Pointer { space, access, pointee: body.insts[extract].ty });
    body.insts[load] = Inst { kind: Kind::Access, ty, args: body.operands.add_all(args), ..body.insts[load] };
    body.insts[extract].kind = Kind::Load;
}
