//! What must be known of the whole program before any of it is lowered, gathered in one pass over its nodes.

use shc_base::arena::SideTable;
use shc_consteval::Store;
use shc_ir::Options;
use shc_sema::Pipeline;
use shc_sema::program::{FunctionId, NodeKind, Program};
use shc_types::{Access, Traits, Type, TypeId};

use super::buffers::is_buffer;
use crate::recipe::{Recipe, recipe};

/// What a function does, itself or through its callees.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Behavior {
    pub discards: bool,
    pub shuffles: bool,
}

#[derive(Debug)]
pub(crate) struct Survey {
    pub functions: SideTable<FunctionId, Behavior>,
    /// Whether some view of a `buffer` could store a 16-bit number.
    pub stores_16_bit_views: bool,
    /// Whether a cooperative matrix is loaded from or stored to an array of 16-bit elements.
    pub tiles_16_bit_arrays: bool,
    pub has_cooperative_matrices: bool,
    /// The types that occur outside buffers: in values, and in the variables that hold values.
    is_value_type: SideTable<TypeId, bool>,
}

impl Survey {
    pub fn new(program: &Program, pipeline: &Pipeline, options: &Options, store: &Store) -> Self {
        let mut survey = Self {
            functions: SideTable::filled(program.functions.len(), Behavior::default()),
            stores_16_bit_views: false,
            tiles_16_bit_arrays: false,
            has_cooperative_matrices: false,
            is_value_type: SideTable::filled(store.type_count(), false),
        };
        if options.debug_info {
            program.constants.iter().for_each(|constant| survey.note_value_type(store, store.type_of(constant.value)));
        }
        for &id in &pipeline.functions {
            let (function, mut behavior) = (&program.functions[id], Behavior::default());
            survey.note_value_type(store, function.result);
            for node in &program.nodes[function.body] {
                survey.note_value_type(store, node.ty);
                match node.kind {
                    NodeKind::Store { value, .. } => survey.note_value_type(store, program.type_of(store, value)),
                    NodeKind::Discard => behavior.discards = true,
                    NodeKind::Op { op, args } => match recipe(op) {
                        Recipe::View => survey.stores_16_bit_views |= can_store_16_bits(store, node.ty),
                        Recipe::Matrix(_) => {
                            survey.note_matrix(store, program.type_of(store, program.operands[args][0]))
                        }
                        recipe => behavior.shuffles |= recipe.shuffles(),
                    },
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

    /// `first` is the type of the builtin's first argument.
    fn note_matrix(&mut self, store: &Store, first: TypeId) {
        let element = store.pointee(first).and_then(|array| store.part_type(array, 0));
        self.tiles_16_bit_arrays |= element.is_some_and(|element| store.info(element).size == 2);
        self.has_cooperative_matrices = true;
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
            Type::Pointer { space, .. } if is_buffer(space) => {}
            Type::Pointer { pointee: part, .. } | Type::Array { element: part, .. } => {
                self.note_value_type(store, part)
            }
            Type::Struct(id) => store.members(id).iter().for_each(|member| self.note_value_type(store, member.ty)),
            Type::CooperativeMatrix(_) => self.has_cooperative_matrices = true,
            _ => {}
        }
    }
}

fn can_store_16_bits(store: &Store, pointer: TypeId) -> bool {
    matches!(store.ty(pointer), Type::Pointer { access: Access::ReadWrite, pointee, .. } if store.is(pointee, Traits::HAS_16_BITS))
}
