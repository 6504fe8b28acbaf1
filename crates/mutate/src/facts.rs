//! What preconditions ask about a module. It is worked out afresh after each step.

use std::cell::OnceCell;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Capability, Decoration, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Id;
use crate::cfg::Cfg;
use crate::module::{InstructionExt, Module};
use crate::place::Position;

/// The most scalars in a plain type. Copies of larger values only make a driver slow.
const MAX_PLAIN_SCALARS: u32 = 64;

#[derive(Clone, Copy)]
pub(crate) enum Definition {
    Global(usize),
    Function(usize),
    Parameter {
        function: usize,
        index: usize,
    },
    /// The position is the start of the block.
    Label(Position),
    Code(Position),
}

#[derive(Clone, Default)]
pub(crate) struct Facts {
    definitions: FxHashMap<Id, Definition>,
    /// Ids with a decoration that a copy of them would need too.
    decorated: FxHashSet<Id>,
    /// The number of scalars in each plain type.
    plain_types: FxHashMap<Id, u32>,
    graphs: Vec<OnceCell<Cfg>>,
}

impl Facts {
    pub fn new(module: &Module) -> Self {
        let mut facts = Self {
            definitions: definitions(module),
            decorated: decorated(module),
            plain_types: FxHashMap::default(),
            graphs: vec![OnceCell::new(); module.functions.len()],
        };
        for ty in &module.globals {
            if let (Some(id), Some(scalars)) = (ty.result_id, facts.scalars_in(ty, module))
                && scalars <= MAX_PLAIN_SCALARS
                && !facts.decorated.contains(&id)
            {
                facts.plain_types.insert(id, scalars);
            }
        }
        facts
    }

    fn scalars_in(&self, ty: &Instruction, module: &Module) -> Option<u32> {
        let scalars_of = |id| self.plain_types.get(&id).copied();
        // Without its arithmetic capability, a narrow type can only be loaded, converted and stored.
        let one_if = |needed| module.capabilities().any(|capability| capability == needed).then_some(1);
        match (ty.op(), ty.operands.as_slice()) {
            (Op::TypeInt, [Operand::LiteralBit32(8), _]) => one_if(Capability::Int8),
            (Op::TypeInt, [Operand::LiteralBit32(16), _]) => one_if(Capability::Int16),
            (Op::TypeFloat, [Operand::LiteralBit32(16)]) => one_if(Capability::Float16),
            (Op::TypeBool | Op::TypeInt, _) | (Op::TypeFloat, [_]) => Some(1),
            (Op::TypeVector | Op::TypeMatrix, [Operand::IdRef(element), Operand::LiteralBit32(count)]) => {
                scalars_of(*element)?.checked_mul(*count)
            }
            (Op::TypeArray, [Operand::IdRef(element), Operand::IdRef(length)]) => {
                let Definition::Global(length) = self.definitions.get(length)? else { return None };
                match (module.globals[*length].op(), module.globals[*length].operands.as_slice()) {
                    (Op::Constant, [Operand::LiteralBit32(count)]) => scalars_of(*element)?.checked_mul(*count),
                    _ => None,
                }
            }
            (Op::TypeStruct, [_, ..]) => ty.ids().map(scalars_of).sum(),
            _ => None,
        }
    }
}

fn definitions(module: &Module) -> FxHashMap<Id, Definition> {
    let mut all = FxHashMap::with_capacity_and_hasher(module.facts.definitions.len() + 16, Default::default());
    let mut define = |id: Option<Id>, definition| all.extend(id.map(|id| (id, definition)));
    for (index, global) in module.globals.iter().enumerate() {
        define(global.result_id, Definition::Global(index));
    }
    for (function, code) in module.functions.iter().enumerate() {
        define(code.definition.result_id, Definition::Function(function));
        for (index, parameter) in code.parameters.iter().enumerate() {
            define(parameter.result_id, Definition::Parameter { function, index });
        }
        for (block, code) in code.blocks.iter().enumerate() {
            define(Some(code.label), Definition::Label(Position { function, block, index: 0 }));
            for (index, instruction) in code.body.iter().enumerate() {
                define(instruction.result_id, Definition::Code(Position { function, block, index }));
            }
        }
    }
    all
}

fn decorated(module: &Module) -> FxHashSet<Id> {
    let mut ids = FxHashSet::default();
    for annotation in module.preamble.iter().filter(|instruction| instruction.op().is_annotation()) {
        match (annotation.op(), annotation.operands.get(1)) {
            (Op::Decorate, Some(Operand::Decoration(Decoration::RelaxedPrecision | Decoration::NoContraction))) => {}
            (Op::GroupDecorate | Op::GroupMemberDecorate, _) => ids.extend(annotation.ids()),
            _ => ids.extend(annotation.id_at(0)),
        }
    }
    ids
}

impl Module {
    pub(crate) fn definition(&self, id: Id) -> Option<Definition> {
        self.facts.definitions.get(&id).copied()
    }

    /// The instruction that defines a type, constant, variable or value.
    pub(crate) fn instruction(&self, id: Id) -> Option<&Instruction> {
        match self.definition(id)? {
            Definition::Global(index) => Some(&self.globals[index]),
            Definition::Parameter { function, index } => Some(&self.functions[function].parameters[index]),
            Definition::Code(position) => Some(self.at(position)),
            Definition::Function(_) | Definition::Label(_) => None,
        }
    }

    pub(crate) fn type_of(&self, value: Id) -> Option<Id> {
        self.instruction(value)?.result_type
    }

    pub(crate) fn is_decorated(&self, id: Id) -> bool {
        self.facts.decorated.contains(&id)
    }

    /// Whether `ty` is small numeric or boolean data with no layout: it can be null, a phi or a local variable.
    pub(crate) fn is_plain(&self, ty: Id) -> bool {
        self.facts.plain_types.contains_key(&ty)
    }

    /// The type of `value`, if a copy of it can stand in for it.
    pub(crate) fn copyable_type(&self, value: Id) -> Option<Id> {
        self.type_of(value).filter(|&ty| self.is_plain(ty) && !self.is_decorated(value))
    }

    pub(crate) fn cfg(&self, function: usize) -> &Cfg {
        self.facts.graphs[function].get_or_init(|| Cfg::new(&self.functions[function]))
    }
}
