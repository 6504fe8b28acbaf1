//! Variables, pointers, loads and stores. Those of a promoted variable become values, by way of `Ssa`. The rest stay,
//! unless `Memory` knows what a load would give.

use crate::rules::{Literal, Rewriter};
use shc_consteval::{Store, ValueId};
use shc_ir::alu::Alu;
use shc_ir::{Inst, InstId, Kind, Source, Value};
use shc_types::{Access, AddressSpace, Traits, Type, TypeId};
use smallvec::SmallVec;

use super::{Input, UNUSED, Walk};
use crate::analysis::promotion::VariableId;
use crate::analysis::range::Range;
use crate::passes::limit_constant_indices;

impl<'a> Walk<'a> {
    pub(super) fn declare(&mut self, id: InstId, pointer: TypeId, initial: &[Value]) -> Value {
        if let Some(variable) = self.input.promotion.promoted(Value::inst(id)) {
            let store = &mut self.out.module.store;
            let zero = || store.pointee(pointer).map_or(UNUSED, |ty| store.zero(ty).into());
            self.ssa[variable] = initial.first().copied().unwrap_or_else(zero);
            return UNUSED;
        }
        // A copy of read-only data that is never changed may as well be the data.
        if let Some(source) = initial.first().and_then(|&value| self.out.indexable_source(value))
            && self.input.promotion.is_unchanged(id)
        {
            return source;
        }
        let holds_array = |store: &Store| store.pointee(pointer).is_some_and(|ty| store.is(ty, Traits::HAS_ARRAY));
        if initial.iter().any(|value| value.as_constant().is_some()) && holds_array(&self.out.module.store) {
            let list = if self.input.promotion.is_unchanged(id) { &mut self.tables } else { &mut *self.zeroed_arrays };
            list.push(self.out.body.insts.next_id());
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
        let is_copy = self.input.body.args(inst)[0].as_inst().is_some();
        let (root, outer) = self.out.body.split_pointer(args[0]);
        match root.as_global().filter(|_| is_copy) {
            Some(global) => {
                let path: SmallVec<[Value; 8]> = [root].iter().chain(outer).chain(&args[1..]).copied().collect();
                let store = &mut self.out.module.store;
                let (space, pointee) =
                    (self.out.module.globals[global].space, store.pointee(inst.ty).unwrap_or(inst.ty));
                let ty = store.intern(Type::Pointer { space, access: Access::Read, pointee });
                self.pointer_to(ty, &path)
            }
            None => self.pointer_to(inst.ty, args),
        }
    }

    /// `path` is a variable and any indices.
    pub(super) fn pointer_to(&mut self, ty: TypeId, path: &[Value]) -> Value {
        if let [variable] = *path { variable } else { self.number(Kind::Access, ty, path, Range::ANY) }
    }

    /// Finds each buffer's length once, and its last index too, in place of once in each block that needs them.
    pub(super) fn hoist_array_lengths(&mut self) {
        let Input { body, tree, .. } = self.input;
        let mut seen = SmallVec::<[Value; 8]>::new();
        for (id, inst) in body.insts.ids().zip(body.insts.iter()) {
            let Kind::ArrayLength(_) = inst.kind else { continue };
            let &[buffer] = body.args(inst) else { continue };
            debug_assert!(buffer.as_global().is_some());
            let is_in_loop = tree.region_of(id).is_some_and(|region| tree.regions[region].innermost_loop.is_some());
            if is_in_loop || seen.contains(&buffer) {
                self.out.at = inst.at;
                let mut args =
                    [self.number(inst.kind, inst.ty, &[buffer], Range::ANY), self.out.module.store.u32(1).into()];
                self.alu(Alu::ISub, inst.ty, &mut args);
            } else if seen.len() < self.cutoffs.hoisted_lengths as usize {
                seen.push(buffer);
            }
        }
    }

    /// The promoted variable that an instruction of the input loads or stores, and the constant indices of the part.
    #[inline(always)]
    fn promoted_place(&self, inst: &Inst) -> Option<(VariableId, &'a [Value])> {
        let Input { body, promotion, .. } = self.input;
        let (root, indices) = body.split_pointer(body.args(inst)[0]);
        Some((promotion.promoted(root)?, indices))
    }

    pub(super) fn load(&mut self, inst: &Inst, pointer: Value) -> Value {
        if let Some((variable, path)) = self.promoted_place(inst) {
            return path.iter().fold(self.ssa[variable], |whole, &index| self.part(whole, index));
        }
        if let Some(constant) = self.initial_contents(pointer) {
            return constant;
        }
        if let Some(chosen) = self.choose_from_table(inst.ty, pointer) {
            return chosen;
        }
        let Some((vector, ty, index)) = self.split_component(inst.ty, pointer) else {
            return self.load_from_memory(inst.ty, pointer);
        };
        let vector = self.load_from_memory(ty, vector);
        self.extract_dynamic(inst.ty, vector, index)
    }

    pub(super) fn load_from_memory(&mut self, ty: TypeId, pointer: Value) -> Value {
        self.memory.contents(&self.out, pointer).unwrap_or_else(|| {
            let value = self.push(Kind::Load, ty, &[pointer], Range::ANY);
            self.memory.note_contents(pointer, value);
            value
        })
    }

    /// What a variable always holds, if it is never written.
    #[inline]
    fn constant_contents(&self, root: Value) -> Option<ValueId> {
        match root.source() {
            Source::Global(id) => {
                self.out.module.globals[id].initial.filter(|_| self.input.facts.privates[id].never_written)
            }
            Source::Inst(id) => {
                let is_table = self.tables.binary_search_by_key(&id.index(), |table| table.index()).is_ok();
                is_table.then(|| self.out.args(id)[0].as_constant())?
            }
            Source::Const(_) | Source::Spec(_) => None,
        }
    }

    /// What such a variable holds at constant indices.
    fn initial_contents(&self, pointer: Value) -> Option<Value> {
        let (root, indices) = self.out.body.split_pointer(pointer);
        let store = &self.out.module.store;
        let step = |whole, &index: &Value| {
            let count = store.part_count(store.type_of(whole))?;
            self.out.index_of(index).filter(|&index| index < count).map(|index| store.part(whole, index))
        };
        indices.iter().try_fold(self.constant_contents(root)?, step).map(Value::constant)
    }

    /// An element of a tiny constant array, such as the corners of a triangle, by selects in place of a load.
    fn choose_from_table(&mut self, ty: TypeId, pointer: Value) -> Option<Value> {
        let (root, &[index]) = self.out.body.split_pointer(pointer) else { return None };
        let table = self.constant_contents(root)?;
        let last = self.out.module.store.part_count(self.out.module.store.type_of(table))? - 1;
        if last.saturating_mul(ty.lanes()?.into()) > self.cutoffs.table_selects {
            return None;
        }
        // Any other index chooses the last element, as its clamp would have.
        let unclamped = self.operands_of(index, Alu::UMin).filter(|&[_, limit]| self.out.index_of(limit) == Some(last));
        let index = unclamped.map_or(index, |[index, _]| index);
        let element = |this: &Self, place| Value::from(this.out.module.store.part(table, place));
        Some((0..last).rev().fold(element(self, last), |otherwise, place| {
            let mut args = [index, self.literal(self.out.type_of(index), Literal::Int(place.into()))];
            let condition = self.alu(Alu::IEqual, TypeId::BOOL, &mut args);
            self.select(condition, element(self, place), otherwise)
        }))
    }

    /// For a pointer to a component of a read-only vector: a pointer to the vector, its type and the index. Loading the
    /// vector serves its other components too, and `narrow_loads` undoes this where no other is used. In a uniform
    /// buffer the vector must be loaded whole, whatever the index.
    fn split_component(&mut self, ty: TypeId, pointer: Value) -> Option<(Value, TypeId, Value)> {
        let (root, indices) = self.out.body.split_pointer(pointer);
        let (&last, outer) = indices.split_last().filter(|_| ty.is_scalar() && self.out.module.is_read_only(root))?;
        let (global, store) = (&self.out.module.globals[root.as_global()?], &self.out.module.store);
        let step = |ty, &index: &Value| store.part_type(ty, self.out.index_of(index).unwrap_or(0));
        let (space, vector) = (global.space, outer.iter().try_fold(global.ty, step).filter(|ty| ty.is_vector())?);
        if last.as_constant().is_none() && space != AddressSpace::Uniform {
            return None;
        }
        let path: SmallVec<[Value; 8]> = [root].iter().chain(outer).copied().collect();
        let pointer = self.out.module.store.intern(Type::Pointer { space, access: Access::Read, pointee: vector });
        Some((self.pointer_to(pointer, &path), vector, last))
    }

    pub(super) fn store_to(&mut self, inst: &Inst, pointer: Value, value: Value) -> Value {
        if let Some((variable, path)) = self.promoted_place(inst) {
            self.ssa[variable] = self.with_part(self.ssa[variable], path, value);
            return UNUSED;
        }
        let root = self.out.body.split_pointer(pointer).0;
        if root.as_global().is_some_and(|id| self.input.facts.privates[id].never_read) {
            return UNUSED;
        }
        self.memory.note_store(&self.out, pointer, value);
        self.push(Kind::Store, TypeId::VOID, &[pointer, value], Range::ANY)
    }

    fn constant_index(&self, index: Value) -> u32 {
        self.out.index_of(index).expect("a promoted variable has only constant indices")
    }

    fn part(&mut self, whole: Value, index: Value) -> Value {
        let index = self.constant_index(index);
        let ty = self.out.module.store.part_type(self.out.type_of(whole), index).unwrap_or(TypeId::VOID);
        self.extract(ty, whole, index)
    }

    /// `whole` with the part at `path` replaced.
    fn with_part(&mut self, whole: Value, path: &[Value], part: Value) -> Value {
        let Some((_, outer)) = path.split_last() else { return part };
        let mut levels: SmallVec<[Value; 4]> = smallvec::smallvec![whole];
        for (level, &index) in outer.iter().enumerate() {
            levels.push(self.part(levels[level], index));
        }
        levels.iter().zip(path).rev().fold(part, |part, (&level, &index)| {
            self.insert(self.out.type_of(level), level, self.constant_index(index), part)
        })
    }
}
