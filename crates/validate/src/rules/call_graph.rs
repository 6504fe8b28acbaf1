//! What each entry point reaches through calls: no cycle, nothing from another stage, and no unlisted variable.
//!
//! Entry points go 64 at a time, one to a bit, so a function that many share is visited once for each 64.

use spirv::{Capability, StorageClass};

use super::variables;
use crate::Error;
use crate::error::Check;
use crate::module::{EntryPoint, Function, Module, Stages};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Visit {
    #[default]
    New,
    Open,
    Closed,
}

/// Which of the current entry points reach a function.
#[derive(Clone, Copy, Default)]
struct Reach {
    entry_points: u64,
    stages: Stages,
    visit: Visit,
}

struct Walk<'m, 'a> {
    m: &'m Module<'a>,
    reach: Vec<Reach>,
    /// For each variable, the current entry points that list it.
    listed: Vec<u64>,
    /// For each current entry point, the push constant block that it uses.
    push_constants: [Option<u32>; 64],
    /// The functions reached, each after all that it calls.
    postorder: Vec<usize>,
    /// A function, and its next call.
    stack: Vec<(usize, usize)>,
}

pub fn check(m: &Module) -> Check {
    let mut walk = Walk {
        m,
        reach: vec![Reach::default(); m.functions.len()],
        listed: vec![0; m.variables.len()],
        push_constants: [None; 64],
        postorder: Vec::new(),
        stack: Vec::new(),
    };
    m.entry_points.chunks(64).try_for_each(|batch| walk.batch(batch))
}

impl Walk<'_, '_> {
    fn batch(&mut self, batch: &[EntryPoint]) -> Check {
        let m = self.m;
        for (bit, entry) in batch.iter().enumerate() {
            let root = m.def(entry.function).link as usize;
            self.search(root)?;
            self.reach[root].entry_points |= 1 << bit;
            self.reach[root].stages |= entry.stage;
            self.push_constants[bit] = None;
            for &id in entry.interface {
                self.listed[m.def(id).link as usize] |= 1 << bit;
            }
        }
        while let Some(index) = self.postorder.pop() {
            let (function, reach) = (&m.functions[index], std::mem::take(&mut self.reach[index]));
            for call in &m.calls[function.calls.clone()] {
                let callee = &mut self.reach[call.callee as usize];
                callee.entry_points |= reach.entry_points;
                callee.stages |= reach.stages;
            }
            self.function(function, reach)?;
        }
        for &id in batch.iter().flat_map(|entry| entry.interface) {
            self.listed[m.def(id).link as usize] = 0;
        }
        Ok(())
    }

    fn search(&mut self, root: usize) -> Check {
        let m = self.m;
        if self.reach[root].visit != Visit::New {
            return Ok(());
        }
        let mut current = Some((root, m.functions[root].calls.start));
        while let Some((function, next)) = current {
            if next == m.functions[function].calls.end {
                self.reach[function].visit = Visit::Closed;
                self.postorder.push(function);
                current = self.stack.pop();
                continue;
            }
            self.reach[function].visit = Visit::Open;
            let call = &m.calls[next];
            let callee = call.callee as usize;
            current = Some(match self.reach[callee].visit {
                Visit::Closed => (function, next + 1),
                Visit::New => {
                    self.stack.push((function, next + 1));
                    (callee, m.functions[callee].calls.start)
                }
                Visit::Open => {
                    let recursion = rule!("a shader's functions cannot call themselves, even indirectly", "None-04634");
                    let rule =
                        if m.has(Capability::Shader) { recursion } else { rule!(Unsupported: "recursive kernels") };
                    return Err(Error::of(rule).at(call.inst.at));
                }
            });
        }
        Ok(())
    }

    fn function(&mut self, function: &Function, reach: Reach) -> Check {
        let m = self.m;
        if !function.stages.contains(reach.stages) {
            let restrictions = &m.restrictions[function.restrictions.clone()];
            if let Some(broken) = restrictions.iter().find(|restriction| !restriction.stages.contains(reach.stages)) {
                return Err(Error::of(broken.rule).at(broken.at));
            }
        }
        for used in &m.variable_uses[function.variable_uses.clone()] {
            self.variable(used.variable, reach).map_err(|error| error.at(used.at))?;
        }
        Ok(())
    }

    #[inline]
    fn variable(&mut self, index: u32, reach: Reach) -> Check {
        let m = self.m;
        let variable = &m.variables[index as usize];
        if let Some(stage) = reach.stages.difference(variable.stages).iter().next() {
            return variables::explain_stage(m, variable, stage);
        }
        let must_be_listed = m.version >= 4 || matches!(variable.class, StorageClass::Input | StorageClass::Output);
        require!(
            !must_be_listed || reach.entry_points & !self.listed[index as usize] == 0,
            "an entry point uses this variable, but does not list it in its interface"
        );
        if variable.class == StorageClass::PushConstant && m.vulkan() {
            let mut users = reach.entry_points;
            while users != 0 {
                let block = self.push_constants[users.trailing_zeros() as usize].get_or_insert(index);
                require!(*block == index, "an entry point can use only one push constant block", "OpEntryPoint-06674");
                users &= users - 1;
            }
        }
        Ok(())
    }
}
