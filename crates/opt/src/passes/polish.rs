//! Merges an instruction with its only user, which takes the use counts that sweeping leaves.

use shc_ir::alu::{Alu, Flags, Slot, with_sign};
use shc_ir::{Body, Inst, InstId, Kind, Module};
use shc_types::Type;

use super::rebuild::is_read_only;
use super::split_pointer;
use super::sweep::Sweeper;

#[inline]
pub fn may_improve(kind: Kind) -> bool {
    matches!(kind, Kind::Extract(_) | Kind::Alu(Alu::Bitcast))
}

pub fn run(module: &mut Module, body: &mut Body, sweeper: &mut Sweeper) {
    for index in 0..sweeper.candidates.len() {
        let user = sweeper.candidates[index];
        let Some(source) = body.args(&body.insts[user])[0].as_inst().filter(|&id| *sweeper.uses(id) == 1) else {
            continue;
        };
        match (body.insts[user].kind, body.insts[source].kind) {
            (Kind::Extract(index), Kind::Load) => load_part(module, body, sweeper, [source, user], index),
            (Kind::Alu(Alu::Bitcast), Kind::Alu(op)) if sweeper.share_region(source, user) => {
                retype(body, op, [source, user])
            }
            _ => {}
        }
    }
}

/// Loads just the part of read-only memory that is used: the load becomes the part's pointer, and the extract its load.
fn load_part(module: &mut Module, body: &mut Body, sweeper: &mut Sweeper, [load, extract]: [InstId; 2], index: u32) {
    let pointer = body.args(&body.insts[load])[0];
    let (root, indices) = split_pointer(body, pointer);
    let Type::Pointer { space, access, .. } = module.store.ty(module.type_of(body, pointer)) else { return };
    if !is_read_only(module, root) || !sweeper.share_region(load, extract) {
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

/// An operation that may give either signedness gives the one that its result is cast to.
fn retype(body: &mut Body, op: Alu, [source, cast]: [InstId; 2]) {
    let (old, ty) = (body.insts[source], body.insts[cast].ty);
    let is_free = op.signature().result == Slot::I && !op.is(Flags::EXACT) && !op.is(Flags::UNSIGNED);
    if is_free && with_sign(old.ty, false) == with_sign(ty, false) {
        body.insts[cast] = Inst { ty, ..old };
        body.insts[source].erase();
    }
}
