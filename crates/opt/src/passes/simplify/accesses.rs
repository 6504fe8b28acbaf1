//! Variables, pointers, loads and stores. Those of a promoted variable become values, by way of `Ssa`. The rest stay,
//! unless `Memory` knows what a load would give.

use shc_ir::{Inst, InstId, Kind, Value};
use shc_types::{Access, Type, TypeId};
use smallvec::SmallVec;

use super::{UNUSED, Walk};
use crate::analysis::promotion::VariableId;
use crate::analysis::range::Range;
use crate::passes::limit_constant_indices;

impl Walk<'_> {
    pub(super) fn declare(&mut self, id: InstId, pointer: TypeId, initial: &[Value]) -> Value {
        if let Some(variable) = self.input.promotion.promoted(Value::inst(id)) {
            let store = &mut self.out.module.store;
            let zero = || store.pointee(pointer).map_or(UNUSED, |ty| store.zero(ty).into());
            self.ssa[variable] = initial.first().copied().unwrap_or_else(zero);
            return UNUSED;
        }
        let variable = self.push(Kind::Var, pointer, initial, Range::ANY);
        initial.iter().for_each(|&value| self.memory.note_contents(variable, value));
        variable
    }

    pub(super) fn access(&mut self, inst: &Inst, args: &mut [Value]) -> Value {
        if self.input.promotion.promoted(self.input.body.args(inst)[0]).is_some() {
            return UNUSED;
        }
        // Even with bounds checks, an index into a binding array of unchecked length has none.
        let mut is_unchecked = !self.out.module.options.bounds_checks;
        for index in &mut args[1..] {
            *index = self.out.without_sign_change(*index);
            is_unchecked |= self.out.index_of(*index) > Some(i32::MAX as u32);
        }
        if is_unchecked {
            let variable = self.out.type_of(args[0]);
            limit_constant_indices(&mut self.out.module.store, variable, &mut args[1..]);
        }
        self.number(Kind::Access, inst.ty, args, Range::ANY)
    }

    /// The promoted variable that an instruction of the input loads or stores, and the path to the part.
    #[inline]
    fn promoted_place(&self, inst: &Inst) -> Option<(VariableId, SmallVec<[u32; 4]>)> {
        let (root, indices) = self.input.body.split_pointer(self.input.body.args(inst)[0]);
        let variable = self.input.promotion.promoted(root)?;
        Some((variable, indices.iter().filter_map(|&index| self.out.index_of(index)).collect()))
    }

    pub(super) fn load(&mut self, inst: &Inst, pointer: Value) -> Value {
        if let Some((variable, path)) = self.promoted_place(inst) {
            return path.iter().fold(self.ssa[variable], |whole, &index| self.part(whole, index));
        }
        if let Some(constant) = self.initial_contents(pointer) {
            return constant;
        }
        match self.split_component(inst.ty, pointer) {
            Some((vector, ty, index)) => {
                let vector = self.load_from_memory(ty, vector);
                self.extract(inst.ty, vector, index)
            }
            None => self.load_from_memory(inst.ty, pointer),
        }
    }

    fn load_from_memory(&mut self, ty: TypeId, pointer: Value) -> Value {
        self.memory.contents(&self.out, pointer).unwrap_or_else(|| {
            let value = self.push(Kind::Load, ty, &[pointer], Range::ANY);
            self.memory.note_contents(pointer, value);
            value
        })
    }

    /// What a private variable that is never written holds at constant indices.
    fn initial_contents(&self, pointer: Value) -> Option<Value> {
        let (root, indices) = self.out.body.split_pointer(pointer);
        let id = root.as_global().filter(|&id| self.input.facts.privates[id].never_written)?;
        let store = &self.out.module.store;
        let step = |whole, &index: &Value| {
            let count = store.part_count(store.type_of(whole))?;
            self.out.index_of(index).filter(|&index| index < count).map(|index| store.part(whole, index))
        };
        indices.iter().try_fold(self.out.module.globals[id].initial?, step).map(Value::constant)
    }

    /// For a pointer to a fixed component of a read-only vector: a pointer to the vector, its type and the component.
    /// Loading the vector serves its other components too, and `narrow_loads` undoes this where no other is used.
    fn split_component(&mut self, ty: TypeId, pointer: Value) -> Option<(Value, TypeId, u32)> {
        let (root, indices) = self.out.body.split_pointer(pointer);
        let (&last, outer) = indices.split_last().filter(|_| ty.is_scalar() && self.out.module.is_read_only(root))?;
        let (component, store) = (self.out.index_of(last)?, &self.out.module.store);
        let global = &self.out.module.globals[root.as_global().filter(|_| !outer.is_empty())?];
        let step = |ty, &index: &Value| store.part_type(ty, self.out.index_of(index).unwrap_or(0));
        let vector = outer.iter().try_fold(global.ty, step)?;
        vector.lanes().filter(|&lanes| component < lanes.into())?;
        let args: SmallVec<[Value; 8]> = [root].iter().chain(outer).copied().collect();
        let pointer = Type::Pointer { space: global.space, access: Access::Read, pointee: vector };
        let pointer = self.out.module.store.intern(pointer);
        Some((self.number(Kind::Access, pointer, &args, Range::ANY), vector, component))
    }

    pub(super) fn store_to(&mut self, inst: &Inst, pointer: Value, value: Value) -> Value {
        if let Some((variable, path)) = self.promoted_place(inst) {
            self.ssa[variable] = self.with_part(self.ssa[variable], &path, value);
            return UNUSED;
        }
        let root = self.out.body.split_pointer(pointer).0;
        if root.as_global().is_some_and(|id| self.input.facts.privates[id].never_read) {
            return UNUSED;
        }
        self.memory.note_store(&self.out, pointer, value);
        self.push(Kind::Store, TypeId::VOID, &[pointer, value], Range::ANY)
    }

    fn part(&mut self, whole: Value, index: u32) -> Value {
        let ty = self.out.module.store.part_type(self.out.type_of(whole), index).unwrap_or(TypeId::VOID);
        self.extract(ty, whole, index)
    }

    /// `whole` with the part at `path` replaced.
    fn with_part(&mut self, whole: Value, path: &[u32], part: Value) -> Value {
        let Some((_, outer)) = path.split_last() else { return part };
        let mut levels: SmallVec<[Value; 4]> = smallvec::smallvec![whole];
        for (level, &index) in outer.iter().enumerate() {
            levels.push(self.part(levels[level], index));
        }
        levels
            .iter()
            .zip(path)
            .rev()
            .fold(part, |part, (&level, &index)| self.insert(self.out.type_of(level), level, index, part))
    }
}
