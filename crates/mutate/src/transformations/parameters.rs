//! Permuting a function's parameters.

use fastrand::Rng;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::Op;
use serde::{Deserialize, Serialize};

use super::Rule;
use crate::Id;
use crate::editor::Editor;
use crate::facts::Definition;
use crate::module::{InstructionExt, Module};
use crate::place::pick;

/// Reorders a function's parameters, and the arguments of every call to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PermuteParameters {
    function: Id,
    /// For each new position, the old position of the parameter that goes there.
    permutation: Vec<usize>,
}

impl Rule for PermuteParameters {
    /// The function's index.
    type Plan = usize;

    fn propose(module: &Module, random: &mut Rng) -> Option<Self> {
        let candidates: Vec<_> = module.functions.iter().filter(|function| function.parameters.len() > 1).collect();
        let function = pick(random, &candidates)?;
        let mut permutation: Vec<_> = (0..function.parameters.len()).collect();
        for last in 1..permutation.len() {
            permutation.swap(last, random.u32(..=last as u32) as usize);
        }
        (!permutation.is_sorted()).then_some(Self { function: function.definition.result_id?, permutation })
    }

    fn check(&self, module: &Module) -> Option<usize> {
        let Definition::Function(index) = module.definition(self.function)? else { return None };
        let mut sorted = self.permutation.clone();
        sorted.sort_unstable();
        let is_permutation = sorted.into_iter().eq(0..module.functions[index].parameters.len());
        // An entry point, a linkage decoration or a use as an operand fixes the signature for someone else.
        let fixes_signature = |user: &Instruction| {
            !matches!(user.op(), Op::FunctionCall | Op::Name | Op::ExtInst) && user.ids().any(|id| id == self.function)
        };
        let fixed = module.preamble.iter().chain(&module.globals).chain(module.code()).any(fixes_signature);
        (is_permutation && !fixed).then_some(index)
    }

    fn apply(&self, index: usize, editor: &mut Editor) {
        let function = &mut editor.module.functions[index];
        self.permute(&mut function.parameters);
        let signature = [&function.definition].into_iter().chain(&function.parameters);
        let types = signature.filter_map(|part| part.result_type).map(Operand::IdRef).collect();
        let ty = editor.declare(Op::TypeFunction, None, types);
        editor.module.functions[index].definition.operands[1] = Operand::IdRef(ty);

        let blocks = editor.module.functions.iter_mut().flat_map(|function| &mut function.blocks);
        for call in blocks.flat_map(|block| &mut block.body) {
            if call.op() == Op::FunctionCall && call.id_at(0) == Some(self.function) {
                self.permute(&mut call.operands[1..]);
            }
        }
    }
}

impl PermuteParameters {
    fn permute<T: Clone>(&self, items: &mut [T]) {
        let permuted: Vec<_> = self.permutation.iter().map(|&old| items[old].clone()).collect();
        items.clone_from_slice(&permuted);
    }
}
