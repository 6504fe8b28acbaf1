//! Ids: each is defined once, and used only where its definition is in scope and in a role that suits it.

use spirv::{Capability, Op};

use crate::binary::{Inst, Site};
use crate::error::Check;
use crate::module::{Class, Def, DistantUse, Module, Stages, Traits, Use};

#[inline(always)]
pub fn define_value(m: &mut Module, inst: &Inst) -> Check {
    let &Def { class, num, traits, .. } = m.def(inst.ty);
    require!(class == Class::TYPE, "the result type must be a type declared earlier");
    let class = if traits.intersects(Traits::LOGICAL_POINTER | Traits::NARROW) {
        special_class(m, inst)?
    } else {
        Class::VALUE
    };
    let block = m.body.block;
    let def = claim(m, inst)?;
    (def.class, def.ty, def.num, def.block) = (class, inst.ty, num, block);
    Ok(())
}

#[inline(always)]
fn special_class(m: &Module, inst: &Inst) -> Check<Class> {
    let ty = m.def(inst.ty);
    if !matches!(ty.op, Op::TypePointer | Op::TypeUntypedPointerKHR) {
        return Ok(if ty.traits.intersects(Traits::NARROW) { Class::NARROW } else { Class::VALUE });
    }
    match inst.op {
        Op::Variable | Op::AccessChain | Op::InBoundsAccessChain | Op::FunctionParameter => Ok(Class::POINTER),
        Op::ImageTexelPointer | Op::CopyObject | Op::Undef => Ok(Class::POINTER),
        Op::UntypedVariableKHR | Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => Ok(Class::POINTER),
        Op::BufferPointerEXT => Ok(Class::POINTER),
        _ if m.has(Capability::VariablePointersStorageBuffer) => fail!(Unsupported: "variable pointers"),
        _ => fail!("under logical addressing, this instruction cannot yield a pointer"),
    }
}

/// Defines a type, label, string or import.
#[inline(always)]
pub fn define_other(m: &mut Module, inst: &Inst) -> Check {
    claim(m, inst)?.class = match inst.op {
        Op::Label => Class::LABEL,
        Op::String => Class::STRING,
        Op::ExtInstImport => Class::IMPORT,
        Op::TypeFunction => Class::FUNCTION_TYPE,
        _ => Class::TYPE,
    };
    Ok(())
}

#[inline(always)]
pub fn in_bounds(m: &Module, id: u32) -> Check {
    require!(id != 0 && id < m.bound, "an id must be above 0 and below the header's bound");
    Ok(())
}

#[inline(always)]
fn claim<'m>(m: &'m mut Module, inst: &Inst) -> Check<&'m mut Def> {
    in_bounds(m, inst.id)?;
    let def = m.def_mut(inst.id);
    require!(def.at == 0, "the result id is already defined");
    (def.op, def.at) = (inst.op, inst.at);
    Ok(def)
}

/// Checks that `id` is in scope at `site` and is of a class in `accepts`.
#[inline(always)]
pub fn use_id(m: &mut Module, site: Site, id: u32, accepts: Class) -> Check {
    let def = m.def(id);
    if def.class.intersects(accepts) && (def.block == m.body.block || def.block == 0 || def.block == m.body.entry_block)
    {
        return Ok(());
    }
    use_in_block(m, site, id, accepts, m.body.block)
}

/// Like `use_id`, for a use that counts as being in block number `block`.
#[inline(never)]
pub fn use_in_block(m: &mut Module, site: Site, id: u32, accepts: Class, block: u32) -> Check {
    let &Def { class, block: home, link, .. } = m.def(id);
    if !class.intersects(accepts) {
        match class {
            Class::GLOBAL_VARIABLE => return use_global(m, site, id, link, accepts),
            Class::SAMPLED_IMAGE if accepts.contains(Class::VALUE) => use_sampled_image(site, home == block)?,
            Class::WORKGROUP_SIZE if accepts.contains(Class::VALUE) => {
                let rule = rule!("WorkgroupSize is only for compute, task and mesh shaders", in "WorkgroupSize", "WorkgroupSize-04425");
                m.restrict(site.at, Stages::DISPATCHED | Stages::KERNEL, rule);
            }
            Class::FORWARD_POINTER if site.op.is_type() => {}
            _ => return misuse(m, id, class),
        }
    }
    let entry = m.body.entry_block;
    if home != 0 && home != block && home != entry {
        require!(entry != 0 && home > entry, "an operand is defined in another function");
        m.body.distant_uses.push(DistantUse { at: site.at, value: id, block: block - entry });
    }
    Ok(())
}

#[inline]
fn use_global(m: &mut Module, site: Site, id: u32, index: u32, accepts: Class) -> Check {
    let class = m.variables[index as usize].class;
    let role = if m.is_logical(class) { Class::POINTER } else { Class::VALUE };
    if !accepts.contains(role) {
        return misuse(m, id, role);
    }
    let user = m.body.entry_block;
    if user != 0 && std::mem::replace(&mut m.variables[index as usize].last_user, user) != user {
        m.variable_uses.push(Use { at: site.at, variable: index });
    }
    Ok(())
}

fn use_sampled_image(site: Site, same_block: bool) -> Check {
    require!(same_block, "an OpSampledImage result must be used in the block that makes it");
    let samples = (Op::ImageSampleImplicitLod..=Op::ImageQuerySamples).contains(&site.op)
        || (Op::ImageSparseSampleImplicitLod..=Op::ImageSparseDrefGather).contains(&site.op);
    require!(samples || site.op == Op::CopyObject, "an OpSampledImage result is only for image instructions");
    Ok(())
}

#[cold]
fn misuse(m: &Module, id: u32, class: Class) -> Check {
    let what = match class {
        Class::UNDEFINED | Class::FORWARD_POINTER => fail_with!(Invalid, "id {id} is not defined before this use"),
        Class::POINTER if m.has(Capability::VariablePointersStorageBuffer) => fail!(Unsupported: "variable pointers"),
        Class::POINTER => "a logical pointer",
        Class::NARROW => {
            "an 8- or 16-bit value, and without Int8, Int16 or Float16 can only be stored, copied or resized"
        }
        Class::TYPE => "a type",
        Class::FUNCTION_TYPE => "a function type",
        Class::FUNCTION => "a function",
        Class::LABEL => "a label",
        Class::STRING => "a string",
        Class::IMPORT => "an instruction set",
        Class::NON_SEMANTIC => "the result of a non-semantic instruction",
        _ => "a value",
    };
    fail_with!(Invalid, "id {id} cannot be an operand here: it is {what}")
}

/// Checks, at the end of the module, an id that was named ahead of its definition.
pub fn defined<'m>(m: &'m Module, id: u32) -> Check<&'m Def> {
    let def = m.def(id);
    require!(def.at != 0, "the instruction names an id that is never defined");
    Ok(def)
}
