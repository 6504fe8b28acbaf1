//! Long runs of one small statement, to cross the cut-offs at which the optimiser stops searching.

use super::expression::{apply, load};
use super::operations::OPERATORS;
use super::statement::{assign, branch, sequence};
use super::types::{BOOL, Shape, Type};
use super::{Code, Flow, Generator, Place};

impl Generator {
    pub(super) fn chain(&mut self) -> Option<Code<Flow>> {
        // Cut-offs are powers of two.
        let length = self.pick(&[4, 8, 8, 16, 16, 32, 32, 32, 64, 64, 128, 256]) + self.rng.usize(..5) - 2;
        let writable: Vec<_> = self.scope.iter().filter(|place| place.is_writable()).cloned().collect();
        let whole = writable[self.rng.usize(..writable.len()).max(self.rng.usize(..writable.len()))].clone();
        let ty = Type(whole.shape.path(self.rng.usize(..whole.shape.size())).1, 1);
        // Some chains pass over every other part, so that a later read of one has far to search.
        let (fixed, same_part) = (self.part(whole.clone(), Shape::Value(ty), true), self.rng.bool());
        let link = |generator: &mut Self| {
            let target = if same_part { fixed.clone() } else { generator.part(whole.clone(), Shape::Value(ty), true) };
            generator.link(target, ty)
        };
        let empty = || sequence(Vec::new());
        Some(match self.rng.u8(..8) {
            0 => sequence((0..length).map(|_| branch(self.leaf(BOOL), link(self), empty())).collect()),
            // WGSL limits the nesting of braces to 127.
            1 => (0..length.min(34)).fold(empty(), |rest, _| branch(self.leaf(BOOL), link(self), rest)),
            2 => (0..length.min(34))
                .fold(empty(), |rest, _| branch(self.leaf(BOOL), sequence(vec![link(self), rest]), empty())),
            _ => sequence((0..length).map(|_| link(self)).collect()),
        })
    }

    fn link(&mut self, target: Place, ty: Type) -> Code<Flow> {
        let mut value = self.leaf(ty);
        if ty.0.limits().1 > u8::MAX.into() && self.rng.bool() {
            let (operator, operation) = self.pick(OPERATORS);
            let operands = vec![(ty, load(target.address.clone(), ty)), (ty, value)];
            value = apply(&format!("@ {operator} @"), operation, ty.0, operands);
        }
        assign(target.address, ty, None, value)
    }
}
