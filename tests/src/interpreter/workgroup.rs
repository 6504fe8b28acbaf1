//! One workgroup: its built-in values, and whose turn it is.

use rspirv::spirv::BuiltIn;

use super::invocation::{Invocation, Pause};
use super::memory::Shared;
use super::module::Module;
use super::{Trap, Undefined, subgroup};

/// Every point of a box, with x changing fastest.
pub fn grid([width, height, depth]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..depth).flat_map(move |z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])))
}

pub fn run(module: &Module<'_>, shared: &mut Shared<'_>, id: [u32; 3], workgroups: [u32; 3]) -> Result<(), Trap> {
    shared.workgroup.clone_from(&module.workgroup);
    let mut invocations = start(module, id, workgroups);
    loop {
        let mut pauses = Vec::new();
        for members in invocations.chunks_mut(subgroup::SIZE) {
            pauses.extend(run_subgroup(members, shared)?);
        }
        if pauses.iter().all(|&pause| pause == Pause::Finished) {
            return Ok(());
        }
        let apart = |other: &Invocation<'_>| position(other).ne(position(&invocations[0]));
        if pauses.contains(&Pause::Finished) || invocations.iter().any(apart) {
            return Err(Undefined::DivergentBarrier.into());
        }
        invocations.iter_mut().for_each(|invocation| invocation.next += 1);
    }
}

fn start<'a>(module: &'a Module<'a>, id: [u32; 3], workgroups: [u32; 3]) -> Vec<Invocation<'a>> {
    let (size, lanes) = (module.workgroup_size, subgroup::SIZE as u32);
    let invocation = |(index, local): (u32, [u32; 3])| {
        let mut invocation = Invocation::new(module);
        for &(built_in, place) in &module.inputs {
            let value: &[u32] = match built_in {
                BuiltIn::LocalInvocationId => &local,
                BuiltIn::LocalInvocationIndex => &[index],
                BuiltIn::GlobalInvocationId => &[0, 1, 2].map(|axis| id[axis] * size[axis] + local[axis]),
                BuiltIn::WorkgroupId => &id,
                BuiltIn::NumWorkgroups => &workgroups,
                BuiltIn::SubgroupSize => &[lanes],
                BuiltIn::SubgroupLocalInvocationId => &[index % lanes],
                BuiltIn::SubgroupId => &[index / lanes],
                BuiltIn::NumSubgroups => &[size.iter().product::<u32>().div_ceil(lanes)],
                // Another stage's value stays unwritten.
                _ => &[],
            };
            invocation.cells[place..].iter_mut().zip(value).for_each(|(cell, &part)| *cell = Ok(part.into()));
        }
        invocation
    };
    (0..).zip(grid(size)).map(invocation).collect()
}

/// Where an invocation is: the calls that it is in, then its next instruction.
fn position(invocation: &Invocation<'_>) -> impl Iterator<Item = usize> {
    invocation.calls.iter().map(|&(call, _)| call).chain([invocation.next])
}

/// Runs until each member is at a barrier or has finished.
fn run_subgroup(members: &mut [Invocation<'_>], shared: &mut Shared<'_>) -> Result<Vec<Pause>, Trap> {
    let mut pauses = members.iter_mut().map(|member| member.run(shared)).collect::<Result<Vec<_>, _>>()?;
    loop {
        let waiting = (0..members.len()).filter(|&id| pauses[id] == Pause::Subgroup);
        let order = |a: usize, b: usize| position(&members[a]).cmp(position(&members[b]));
        let Some(earliest) = waiting.clone().min_by(|&a, &b| order(a, b)) else { return Ok(pauses) };
        let active: Vec<_> = waiting.filter(|&id| order(id, earliest).is_eq()).collect();
        subgroup::advance(members, &active)?;
        for id in active {
            pauses[id] = members[id].run(shared)?;
        }
    }
}
