//! Makes a loop such as `for (; i <= n; i++)` end, for one instruction in place of a count of its turns.
//!
//! Every `i` passes that test if `n` is the greatest integer. If `n` never changes and the loop has no other exit, it
//! then runs for ever, which WGSL calls a dynamic error and lets end at any time. So the test may as well be
//! `i <= min(n, greatest - 1)`, which is the same for any other `n`, and which `counters` can see must fail.

use shc_ir::alu::{Alu, Reading};
use shc_ir::{InstId, Kind, Region, Value};
use shc_types::TypeId;

use super::Walk;
use crate::analysis::range::{Range, Relation};

impl Walk<'_> {
    /// The condition for the input's `If` at `test`, which stands directly in the loop that is now at `start`.
    pub(super) fn with_finite_limit(&mut self, test: InstId, start: InstId, condition: Value) -> Option<Value> {
        let Some((Kind::Alu(comparison), &[first, second])) = self.out.definition(condition) else { return None };
        let mut args = [first, second];
        let counter = args.iter().position(|&arg| self.counters.meets_every_value(&self.out, self.ranges, arg))?;
        let (tree, limit) = (self.input.tree, args[1 - counter]);
        let (own, relation) = (tree.own_region(test), Relation::of(comparison)?);
        let around = &tree.regions[own.parent?];

        let mut exits = tree.exits_to(around.end);
        let exit = exits.next().filter(|exit| (own.start.index()..own.end.index()).contains(&exit.index()))?;
        let passes = if exit.index() > tree.next_marker(test).index() { relation } else { relation.negated() };
        let reading = comparison.signature().reading;
        let (least, greatest) = Range::ANY.bounds(reading);
        let (op, endless, finite) = match (if counter == 0 { passes } else { passes.mirrored() }, reading) {
            (Relation::AtMost, Reading::Unsigned) => (Alu::UMin, greatest, greatest - 1),
            (Relation::AtMost, Reading::Signed) => (Alu::SMin, greatest, greatest - 1),
            (Relation::AtLeast, Reading::Unsigned) => (Alu::UMax, least, least + 1),
            (Relation::AtLeast, Reading::Signed) => (Alu::SMax, least, least + 1),
            (Relation::Less | Relation::Greater | Relation::Equal | Relation::Unequal, _) => return None,
        };
        let may_be_endless = limit.as_constant().is_none() && self.range(limit).contains(endless as u32);
        if !may_be_endless || exits.next().is_some() || self.may_leave_function(around) {
            return None;
        }
        self.is_fixed(limit, start, self.cutoffs.range_depth).then_some(())?;

        let ty = self.out.type_of(limit);
        let finite = self.out.module.store.scalar(ty.component()?, (finite as u32).into());
        args[1 - counter] = self.alu(op, ty, &mut [limit, finite.into()]);
        Some(self.alu(comparison, TypeId::BOOL, &mut args))
    }

    /// A callee with effects may end the invocation.
    fn may_leave_function(&self, region: &Region) -> bool {
        let inside = &self.input.body.insts.as_slice()[region.start.index()..region.end.index()];
        inside.iter().any(|inst| match inst.kind {
            Kind::Call(callee) => self.input.facts.calls[callee].has_effects,
            kind => matches!(kind, Kind::Return | Kind::Kill),
        })
    }

    /// Whether a value is the same on every turn of the loop at `start`.
    fn is_fixed(&self, value: Value, start: InstId, depth: u32) -> bool {
        let Some(id) = value.as_inst().filter(|id| id.index() > start.index()) else { return true };
        let (kind, args) = (self.out.body.insts[id].kind, self.out.args(id));
        let reads_constant_memory = || self.out.module.is_read_only(self.out.body.split_pointer(args[0]).0);
        let is_repeatable = kind.is_pure() || matches!(kind, Kind::Load) && reads_constant_memory();
        // A long list of operands would make the search slow.
        is_repeatable && depth > 0 && args.len() <= 4 && args.iter().all(|&arg| self.is_fixed(arg, start, depth - 1))
    }
}
