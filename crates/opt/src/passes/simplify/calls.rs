//! Calls and parameters: what a caller knows of its arguments goes to `Arguments`, and from there to the callee.

use shc_ir::{FunctionId, InstId, Kind, Value};
use shc_types::{Traits, TypeId};

use super::Walk;
use super::output::Output;
use crate::analysis::arguments::{Argument, Origin};
use crate::analysis::range::{Range, is_word};

impl Walk<'_> {
    /// Writes the parameters, and returns how many there are.
    pub(super) fn parameters(&mut self) -> usize {
        let params = self.input.body.params();
        for (position, param) in params.iter().enumerate() {
            let range = self.arguments.of(self.input.function).map_or(Range::ANY, |known| known[position].range);
            self.out.at = param.at;
            self.values[InstId::new(position)] = self.push(Kind::Param, param.ty, &[], range);
        }
        for (position, param) in params.iter().enumerate() {
            let Some(known) = self.arguments.of(self.input.function) else { break };
            self.values[InstId::new(position)] = match known[position].origin.clone() {
                Origin::Constant(constant) => constant,
                Origin::Memory(ty, path) => {
                    let pointer = self.pointer_to(ty, &path);
                    self.load_from_memory(param.ty, pointer)
                }
                Origin::Unknown => continue,
            };
        }
        params.len()
    }

    pub(super) fn call(&mut self, callee: FunctionId, ty: TypeId, args: &[Value]) -> Value {
        let (kind, facts) = (Kind::Call(callee), &self.input.facts.calls[callee]);
        if facts.is_deferred {
            let range = |arg| if is_word(self.out.type_of(arg)) { self.ranges.of(&self.out, arg) } else { Range::ANY };
            let passed = args.iter().map(|&arg| Argument { range: range(arg), origin: origin(&self.out, arg) });
            self.arguments.note_call(callee, passed);
        }
        if facts.has_effects {
            self.memory.note_effects(&self.out, kind.effects(), args);
        }
        self.push(kind, ty, args, Range::ANY)
    }
}

fn origin(out: &Output<'_>, value: Value) -> Origin {
    if value.as_constant().is_some() {
        return Origin::Constant(value);
    }
    let holds_array = out.module.store.is(out.type_of(value), Traits::HAS_ARRAY);
    let Some(pointer) = out.indexable_source(value).filter(|_| holds_array) else { return Origin::Unknown };
    let (root, indices) = out.body.split_pointer(pointer);
    match indices.iter().all(|index| index.as_constant().is_some()) {
        true => Origin::Memory(out.type_of(pointer), [root].iter().chain(indices).copied().collect()),
        false => Origin::Unknown,
    }
}
