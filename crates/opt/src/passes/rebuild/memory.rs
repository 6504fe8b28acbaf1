//! Variables that become values, and the reuse of what was loaded from or stored to those that do not.

use shc_ir::alu::Reading;
use shc_ir::{Inst, InstId, Kind, Module, Source, Value};
use shc_types::{Access, AddressSpace, Count, Scalar, Type, TypeId};
use smallvec::SmallVec;

use super::{Rebuilder, UNUSED};
use crate::passes::range::Range;
use crate::passes::{limit_constant_indices, split_pointer};
use crate::rules::Rewriter;

/// When each kind of memory may last have changed. What was seen of it before then is stale.
#[derive(Debug)]
pub struct Clocks {
    now: u32,
    /// The start of a loop, whose later writes come before this point on its next turn.
    everything: u32,
    /// A call, which may write any module-scope variable.
    globals: u32,
    /// Each is one whole, since two variables of these spaces can be views of the same bytes.
    storage: u32,
    workgroup: u32,
    private: Vec<u32>,
}

impl Clocks {
    pub fn new(globals: usize) -> Self {
        Self { now: 0, everything: 0, globals: 0, storage: 0, workgroup: 0, private: vec![0; globals] }
    }

    fn tick(&mut self) -> u32 {
        self.now += 1;
        self.now
    }

    pub fn forget_everything(&mut self) {
        self.everything = self.tick();
    }
}

/// Whether nothing can write through any pointer to this variable.
#[inline]
pub fn is_read_only(module: &Module, root: Value) -> bool {
    let pointer = root.as_global().map(|id| module.store.ty(module.globals[id].pointer));
    matches!(pointer, Some(Type::Pointer { access: Access::Read, .. }))
}

impl Rebuilder<'_> {
    pub(super) fn declare(&mut self, id: InstId, pointer: TypeId, initial: &[Value]) -> Value {
        if let Some(variable) = self.plan.promoted(Value::inst(id)) {
            let store = &mut self.module.store;
            let mut zero = || store.pointee(pointer).map_or(UNUSED, |ty| store.zero(ty).into());
            self.variables[variable] = initial.first().copied().unwrap_or_else(&mut zero);
            return UNUSED;
        }
        let variable = self.push(Kind::Var, pointer, initial, Range::ANY);
        if let Some(&value) = initial.first() {
            self.numbering.set_contents(variable, value, self.clocks.now);
        }
        variable
    }

    pub(super) fn access(&mut self, inst: &Inst, args: &mut [Value]) -> Value {
        if self.plan.promoted(self.input.args(inst)[0]).is_some() {
            return UNUSED;
        }
        // Even with bounds checks, an index into a runtime-sized binding array has none.
        let mut is_unchecked = !self.module.options.bounds_checks;
        for index in &mut args[1..] {
            *index = self.without_sign_change(*index);
            is_unchecked |= self.index_of(*index) > Some(i32::MAX as u32);
        }
        if is_unchecked {
            let variable = self.type_of(args[0]);
            limit_constant_indices(&mut self.module.store, variable, &mut args[1..]);
        }
        self.number(Kind::Access, inst.ty, args, Range::ANY)
    }

    /// The promoted variable that an instruction of the input loads or stores, and the path to the part.
    #[inline]
    fn promoted_place(&self, inst: &Inst) -> Option<(usize, SmallVec<[u32; 4]>)> {
        let (root, indices) = split_pointer(&self.input, self.input.args(inst)[0]);
        let variable = self.plan.promoted(root)?;
        Some((variable, indices.iter().filter_map(|&index| self.index_of(index)).collect()))
    }

    pub(super) fn part(&mut self, whole: Value, index: u32) -> Value {
        let ty = self.module.store.part_type(self.type_of(whole), index).unwrap_or(TypeId::VOID);
        self.extract(ty, whole, index)
    }

    pub(super) fn load(&mut self, inst: &Inst, pointer: Value) -> Value {
        if let Some((variable, path)) = self.promoted_place(inst) {
            return path.iter().fold(self.variables[variable], |whole, &index| self.part(whole, index));
        }
        let root = split_pointer(&self.out, pointer).0;
        if let Some(constant) = self.initial_contents(pointer) {
            return constant;
        }
        if !is_read_only(self.module, root) {
            let since = self.last_write(root);
            return self.load_since(inst.ty, pointer, since);
        }
        match self.split_component(inst.ty, pointer) {
            Some((vector, ty, index)) => {
                let vector = self.load_since(ty, vector, 0);
                self.extract(inst.ty, vector, index)
            }
            None => self.load_since(inst.ty, pointer, 0),
        }
    }

    fn load_since(&mut self, ty: TypeId, pointer: Value, since: u32) -> Value {
        self.numbering.contents(pointer, since).unwrap_or_else(|| {
            let value = self.push(Kind::Load, ty, &[pointer], Range::ANY);
            self.numbering.set_contents(pointer, value, self.clocks.now);
            value
        })
    }

    /// What a private variable that is never written holds at constant indices.
    fn initial_contents(&self, pointer: Value) -> Option<Value> {
        let (root, indices) = split_pointer(&self.out, pointer);
        let id = root.as_global().filter(|&id| self.survey.global(id).never_written)?;
        let store = &self.module.store;
        let step = |whole, &index: &Value| {
            let count = store.part_count(store.type_of(whole))?;
            self.index_of(index).filter(|&index| index < count).map(|index| store.part(whole, index))
        };
        indices.iter().try_fold(self.module.globals[id].initial?, step).map(Value::constant)
    }

    /// For a pointer to a fixed component: a pointer to its vector, the vector's type and the component. Loading the
    /// vector serves its other components too, and polishing undoes this where no other is used.
    fn split_component(&mut self, ty: TypeId, pointer: Value) -> Option<(Value, TypeId, u32)> {
        let (root, indices) = split_pointer(&self.out, pointer);
        let (&last, outer) = indices.split_last().filter(|_| ty.is_scalar())?;
        let (component, store) = (self.index_of(last)?, &self.module.store);
        let global = &self.module.globals[root.as_global()?];
        let step = |ty, &index: &Value| store.part_type(ty, self.index_of(index).unwrap_or(0));
        let (place, path) = outer.split_last()?;
        let holder = path.iter().try_fold(global.ty, step)?;
        let vector = step(holder, place)?;
        if vector.lanes().is_none_or(|lanes| component >= lanes.into()) {
            return None;
        }
        // A uniform buffer that is declared as an array of words may end before its last word does.
        if let (AddressSpace::Uniform, Type::Array { count: Count::Fixed(count), .. }) =
            (global.space, store.ty(holder))
            && vector == TypeId::vector(4, Scalar::U32)
            && self.range(*place).bounds(Reading::Unsigned).1 + 1 >= count.into()
        {
            return None;
        }
        let args: SmallVec<[Value; 8]> = [root].iter().chain(outer).copied().collect();
        let pointer = Type::Pointer { space: global.space, access: Access::Read, pointee: vector };
        let pointer = self.module.store.intern(pointer);
        Some((self.number(Kind::Access, pointer, &args, Range::ANY), vector, component))
    }

    pub(super) fn store_to(&mut self, inst: &Inst, pointer: Value, value: Value) -> Value {
        if let Some((variable, path)) = self.promoted_place(inst) {
            self.variables[variable] = self.with_part(self.variables[variable], &path, value);
            return UNUSED;
        }
        let root = split_pointer(&self.out, pointer).0;
        if root.as_global().is_some_and(|id| self.survey.global(id).never_read) {
            return UNUSED;
        }
        let now = self.note_write(root);
        self.numbering.set_contents(pointer, value, now);
        self.push(Kind::Store, TypeId::VOID, &[pointer, value], Range::ANY)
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
            .fold(part, |part, (&level, &index)| self.insert(self.type_of(level), level, index, part))
    }

    /// WGSL lets no two pointers that a function has reach one variable if either is written through.
    fn clock_of(&mut self, root: Value) -> &mut u32 {
        match root.source() {
            Source::Inst(id) => &mut self.notes[id.index()].written,
            Source::Global(id) => match self.module.globals[id].space {
                AddressSpace::Private => &mut self.clocks.private[id.index()],
                AddressSpace::Workgroup => &mut self.clocks.workgroup,
                _ => &mut self.clocks.storage,
            },
            _ => &mut self.clocks.everything,
        }
    }

    fn last_write(&mut self, root: Value) -> u32 {
        let calls = if root.as_global().is_some() { self.clocks.globals } else { 0 };
        calls.max(self.clocks.everything).max(*self.clock_of(root))
    }

    fn note_write(&mut self, root: Value) -> u32 {
        let now = self.clocks.tick();
        *self.clock_of(root) = now;
        now
    }

    /// Notes what an instruction other than a store may write.
    pub(super) fn note_effects(&mut self, kind: Kind, args: &[Value]) {
        match kind {
            Kind::Call(callee) if self.survey.function(callee).has_effects => {
                let now = self.clocks.tick();
                self.clocks.globals = now;
                args.iter().filter_map(|arg| arg.as_inst()).for_each(|id| self.notes[id.index()].written = now);
            }
            Kind::Atomic(_) | Kind::Barrier(_) | Kind::Demote => {
                let now = self.clocks.tick();
                (self.clocks.storage, self.clocks.workgroup) = (now, now);
            }
            _ => {}
        }
    }
}
