//! What must be known of the whole program before any of it is lowered, gathered in one pass over its nodes.

use shc_base::arena::SideTable;
use shc_consteval::Store;
use shc_sema::Pipeline;
use shc_sema::program::{FunctionId, NodeKind, Program};
use shc_types::{AddressSpace, Op, Type, TypeId};

/// What a function does, itself or through its callees.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Behavior {
    pub discards: bool,
    pub shuffles: bool,
}

#[derive(Debug)]
pub(crate) struct Survey {
    pub functions: SideTable<FunctionId, Behavior>,
    /// The types that occur outside buffers: in values, and in the variables that hold values.
    is_value_type: SideTable<TypeId, bool>,
}

impl Survey {
    pub fn new(program: &Program, pipeline: &Pipeline, store: &Store) -> Self {
        let mut survey = Self {
            functions: SideTable::filled(program.functions.len(), Behavior::default()),
            is_value_type: SideTable::filled(store.type_count(), false),
        };
        for &id in &pipeline.functions {
            let (function, mut behavior) = (&program.functions[id], Behavior::default());
            survey.note_value_type(store, function.result);
            for node in &program.nodes[function.body] {
                survey.note_value_type(store, node.ty);
                match node.kind {
                    NodeKind::Store { value, .. } => survey.note_value_type(store, program.type_of(store, value)),
                    NodeKind::Discard => behavior.discards = true,
                    NodeKind::Op { op, .. } => behavior.shuffles |= is_shuffle(op),
                    NodeKind::Call { function, .. } => {
                        behavior.discards |= survey.functions[function].discards;
                        behavior.shuffles |= survey.functions[function].shuffles;
                    }
                    _ => {}
                }
            }
            survey.functions[id] = behavior;
        }
        survey
    }

    pub fn is_value_type(&self, ty: TypeId) -> bool {
        self.is_value_type.get(ty) == Some(&true)
    }

    #[inline]
    fn note_value_type(&mut self, store: &Store, ty: TypeId) {
        if !self.is_value_type[ty] {
            self.note_new_value_type(store, ty);
        }
    }

    /// Recurses as deep as the type, which the front end limits.
    fn note_new_value_type(&mut self, store: &Store, ty: TypeId) {
        self.is_value_type[ty] = true;
        match store.ty(ty) {
            Type::Pointer {
                space: AddressSpace::Uniform | AddressSpace::Storage | AddressSpace::Immediate, ..
            } => {}
            Type::Pointer { pointee: part, .. } | Type::Array { element: part, .. } => {
                self.note_value_type(store, part)
            }
            Type::Struct(id) => store.members(id).iter().for_each(|member| self.note_value_type(store, member.ty)),
            _ => {}
        }
    }
}

pub(crate) fn is_shuffle(op: Op) -> bool {
    matches!(op, Op::SubgroupShuffle | Op::SubgroupShuffleXor | Op::SubgroupShuffleUp | Op::SubgroupShuffleDown)
}
