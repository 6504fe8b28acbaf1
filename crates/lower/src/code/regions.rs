//! Structured control flow. A block that is left open gets the exit of falling off its end.

use shc_ir::alu::Alu;
use shc_ir::{Kind, Value};
use shc_types::TypeId;

use super::{Code, Values};

/// An open `If`, `Switch` or `Loop`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Region {
    latest_marker: Kind,
    end_is_reached: bool,
    continuing_is_reached: bool,
}

/// Tells blocks apart. While it stays the same, no value has gone out of scope.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct BlockId(u32);

impl Code<'_> {
    #[inline]
    pub fn block(&self) -> BlockId {
        self.block
    }

    /// Whether the current block has its exit.
    #[inline]
    pub fn is_closed(&self) -> bool {
        self.b.is_closed()
    }

    fn marker(&mut self, kind: Kind, args: &[Value]) {
        self.block.0 += 1;
        self.effect(kind, args);
    }

    fn region(&mut self) -> &mut Region {
        self.regions.innermost_mut().expect("a checked program's markers nest")
    }

    /// Starts an `If`, a `Switch` or a `Loop`.
    pub fn open(&mut self, marker: Kind, args: &[Value]) {
        self.marker(marker, args);
        self.regions
            .open(marker, Region { latest_marker: marker, end_is_reached: false, continuing_is_reached: false });
    }

    /// Ends the current block with an exit that stays in the function.
    pub fn exit(&mut self, kind: Kind, args: &[Value]) {
        if let Some(target) = self.regions.target(kind) {
            self.regions[target].continuing_is_reached |= kind == Kind::Continue;
            self.regions[target].end_is_reached |= matches!(kind, Kind::Yield | Kind::Break | Kind::BreakIf);
        }
        self.effect(kind, args);
    }

    /// Starts the region's next block. One that nothing can reach is closed at once.
    pub fn next_block(&mut self, marker: Kind, args: &[Value]) {
        let falls_off = match self.region().latest_marker {
            Kind::If | Kind::Else => Some(Kind::Yield),
            Kind::Case { .. } => Some(Kind::Break),
            Kind::Loop => Some(Kind::Continue),
            Kind::Continuing => Some(Kind::Repeat),
            // A `Switch` has no block before its first case.
            _ => None,
        };
        if let Some(exit) = falls_off.filter(|_| !self.is_closed()) {
            self.exit(exit, &[]);
        }
        self.marker(marker, args);
        self.region().latest_marker = marker;
        if marker == Kind::Continuing && !self.region().continuing_is_reached {
            self.exit(Kind::Repeat, &[]);
        }
    }

    pub fn close(&mut self) {
        if self.region().latest_marker == Kind::If {
            self.next_block(Kind::Else, &[]);
        }
        self.next_block(Kind::End, &[]);
        if self.regions.close().is_some_and(|region| !region.end_is_reached) {
            self.effect(Kind::Unreachable, &[]);
        }
    }

    pub fn break_unless(&mut self, condition: Value) {
        self.open(Kind::If, &[condition]);
        self.next_block(Kind::Else, &[]);
        self.exit(Kind::Break, &[]);
        self.close();
    }

    /// Ends the first block of an `If` that has a result, and starts the second.
    pub fn yield_and_else(&mut self, value: Value) {
        self.exit(Kind::Yield, &[value]);
        self.next_block(Kind::Else, &[]);
    }

    /// Ends the second block of such an `If`, and gives the result.
    pub fn yield_and_close(&mut self, value: Value) -> Value {
        self.exit(Kind::Yield, &[value]);
        self.close();
        self.push(Kind::Phi(0), self.type_of(value), &[])
    }

    /// The results of `then` if `condition` holds, and otherwise zeros.
    pub fn values_or_zeros(&mut self, condition: Value, then: impl FnOnce(&mut Self) -> Values) -> Values {
        self.open(Kind::If, &[condition]);
        let values = then(self);
        self.exit(Kind::Yield, &values);
        self.next_block(Kind::Else, &[]);
        let zeros: Values = values.iter().map(|&value| self.zero(self.type_of(value))).collect();
        self.exit(Kind::Yield, &zeros);
        self.close();
        values
            .iter()
            .zip(0..)
            .map(|(&value, position)| self.push(Kind::Phi(position), self.type_of(value), &[]))
            .collect()
    }

    pub fn value_or_zero(&mut self, condition: Value, then: impl FnOnce(&mut Self) -> Value) -> Value {
        self.values_or_zeros(condition, |code| Values::from_elem(then(code), 1))[0]
    }

    /// Starts a loop over each u32 from `first` up to, but without, `limit`, and gives its index.
    pub fn open_count(&mut self, first: Value, limit: Value) -> Value {
        self.open(Kind::Loop, &[first]);
        let index = self.push(Kind::Phi(0), TypeId::U32, &[]);
        let more = self.alu(Alu::ULessThan, TypeId::BOOL, &[index, limit]);
        self.break_unless(more);
        index
    }

    pub fn close_count(&mut self, index: Value, step: Value) {
        self.next_block(Kind::Continuing, &[]);
        let next = self.alu(Alu::IAdd, TypeId::U32, &[index, step]);
        self.exit(Kind::Repeat, &[next]);
        self.close();
    }
}
