//! Overrides, and the sizes that may depend on them.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;
use shc_base::Sort;
use shc_consteval::{Store, ValueId};
use shc_frontend::ast::Ident;
use shc_ir::BindingCount;
use shc_sema::program::{Early, Function, Global, NodeKind, OverrideId, Program, Use};
use shc_sema::{OverrideState, OverrideValue, Pipeline, Request};
use shc_types::{Count, Type, TypeId};

use super::Override;
use super::types::scalar;
use crate::Options;

pub(crate) struct Overrides<'a> {
    program: &'a Program,
    pipeline: &'a Pipeline,
    store: &'a Store,
    options: &'a Options,
    /// The same pipeline with each specialization constant at its default, if that is valid.
    at_defaults: OnceCell<Option<(Pipeline, Store)>>,
}

impl<'a> Overrides<'a> {
    pub fn new(program: &'a Program, pipeline: &'a Pipeline, store: &'a Store, options: &'a Options) -> Self {
        Self { program, pipeline, store, options, at_defaults: OnceCell::new() }
    }

    fn name(&self, name: Ident) -> String {
        self.program.names.text(name.symbol).to_owned()
    }

    /// A shader with no entry point has an empty pipeline, which uses no override.
    fn state(&self, id: OverrideId) -> OverrideState {
        self.pipeline.overrides.get(id).copied().unwrap_or(OverrideState::Unused)
    }

    /// The type behind one of a resource's descriptors, and how many there are if that is known.
    pub fn descriptors(&self, global: &Global) -> (TypeId, Option<u32>) {
        let Type::BindingArray { element, count } = self.store.ty(global.ty) else { return (global.ty, Some(1)) };
        let given = global.binding.and_then(|binding| self.options.code.binding_count(binding));
        match (count, given) {
            (Count::Runtime, Some(BindingCount::Fixed(count))) => (element, Some(count.get())),
            _ => (element, self.count(count)),
        }
    }

    /// Those that the pipeline uses.
    pub(super) fn describe_all(&self) -> Vec<Override> {
        let used = self.program.overrides.ids().filter(|&id| self.state(id) != OverrideState::Unused);
        self.in_source_order(used).into_iter().map(|id| self.describe(id)).collect()
    }

    pub fn count(&self, count: Count) -> Option<u32> {
        match count {
            Count::Fixed(count) => Some(count),
            Count::Override(id) => self.number(self.program.sizes[id].expression),
            Count::Runtime => None,
        }
    }

    /// The value of a size, with any specialization constants at their defaults.
    pub fn number(&self, size: Early) -> Option<u32> {
        let known = self.pipeline.constant(size.value).or_else(|| Some(self.spec_constant(size)?.1));
        let number = match known {
            Some(value) => self.store.integer(value),
            None => {
                let (pipeline, store) = self.at_defaults.get_or_init(|| self.specialize_at_defaults()).as_ref()?;
                store.integer(pipeline.constant(size.value)?)
            }
        };
        number?.try_into().ok()
    }

    fn specialize_at_defaults(&self) -> Option<(Pipeline, Store)> {
        let (mut store, mut overrides) = (self.store.clone(), self.options.overrides.clone());
        for id in self.program.overrides.ids() {
            let declaration = &self.program.overrides[id];
            if declaration.init.is_none() && self.spec_id(id).is_some() {
                overrides.push((
                    declaration.id.map_or_else(|| self.name(declaration.name), |id| id.to_string()),
                    OverrideValue::Integer(0),
                ));
            }
        }
        let request = Request { entry: self.options.entry.as_deref(), overrides: &overrides, keep_symbolic: false };
        Some((shc_sema::specialize(self.program, &mut store, &request).ok()?, store))
    }

    /// The SpecId and default of an expression that is just a specialization constant.
    pub fn spec_constant(&self, expression: Early) -> Option<(u32, ValueId)> {
        let NodeKind::Override(id) = self.program.nodes[expression.value.as_node()?].kind else { return None };
        self.spec_id(id)
    }

    pub fn spec_id(&self, id: OverrideId) -> Option<(u32, ValueId)> {
        let OverrideState::Symbolic { spec_id, default } = self.state(id) else { return None };
        let independent =
            self.program.overrides[id].init.is_none_or(|init| self.pipeline.constant(init.value).is_some());
        independent.then_some((spec_id, default))
    }

    fn describe(&self, id: OverrideId) -> Override {
        let (declaration, spec) = (&self.program.overrides[id], self.spec_id(id));
        let value = match self.state(id) {
            OverrideState::Known(value) => Some(value),
            _ => declaration.init.and(spec).map(|(_, default)| default),
        };
        Override {
            name: self.name(declaration.name),
            id: declaration.id.map(u32::from),
            ty: scalar(declaration.ty.component().unwrap_or(shc_types::Scalar::U32)),
            exact_value: value
                .and_then(|value| self.store.integer(value))
                .filter(|_| self.store.info(declaration.ty).size == 8)
                .map(|number| number.to_string()),
            spec_id: spec.map(|(spec_id, _)| spec_id),
            value: value
                .and_then(|value| self.store.integer(value).map(|number| number as f64).or(self.store.as_f64(value))),
        }
    }

    /// The names of the overrides that a function needs, through calls, initializers and array lengths.
    pub(super) fn used_by(&self, function: &Function) -> Vec<String> {
        let program = self.program;
        if program.overrides.is_empty() {
            return Vec::new();
        }
        let (mut found, mut visited, mut pending) =
            (Vec::new(), FxHashSet::default(), program.uses[function.uses].to_vec());
        while let Some(used) = pending.pop() {
            match used {
                Use::Function(id) if visited.insert((0, id.index())) => {
                    pending.extend(&program.uses[program.functions[id].uses])
                }
                Use::Global(id) if visited.insert((1, id.index())) => {
                    pending.extend(&program.uses[program.globals[id].uses])
                }
                Use::Override(id) if visited.insert((2, id.index())) => {
                    found.push(id);
                    pending.extend(&program.uses[program.overrides[id].uses]);
                }
                Use::Size(id) if visited.insert((3, id.0 as usize)) => {
                    let nodes = program.nodes[program.sizes[id].expression.nodes].iter();
                    pending.extend(nodes.filter_map(|node| {
                        if let NodeKind::Override(id) = node.kind { Some(Use::Override(id)) } else { None }
                    }));
                }
                _ => {}
            }
        }
        let used = found.into_iter().filter(|&id| self.state(id) != OverrideState::Unused);
        self.in_source_order(used).into_iter().map(|id| self.name(program.overrides[id].name)).collect()
    }

    pub fn in_source_order(&self, overrides: impl Iterator<Item = OverrideId>) -> Vec<OverrideId> {
        let mut overrides: Vec<_> = overrides.collect();
        overrides.order_by(|&id| self.program.overrides[id].name.span.start);
        overrides
    }
}
