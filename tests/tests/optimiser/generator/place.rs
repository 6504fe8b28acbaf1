//! Places in memory, and the indices that lead to them.

use super::expression::{apply, load};
use super::operations::Operation;
use super::types::{I32, Scalar, Shape, Type, U32};
use super::{Code, Generator, Home, Lanes, Place, WildIndices, code};

/// Each takes any `u32` and the last index, and stays in range.
const TAME_INDICES: [(&str, Operation); 3] = [
    ("min(@, @)", |[a, last, ..], _| a.min(last)),
    ("@ & @", |[a, last, ..], _| a & last),
    ("@ % (@ + 1)", |[a, last, ..], _| a % (last + 1)),
];

/// These can be anywhere, or out of range by just one, where a careless range analysis would drop the check.
const WILD_INDICES: [(&str, Operation); 9] = [
    ("@", |[a, ..], _| a),
    ("@ + 1", |[a, ..], _| a + 1),
    ("@ - 1", |[a, ..], _| a - 1),
    ("@ * 2", |[a, ..], _| a * 2),
    ("@ / 2", |[a, ..], _| a / 2),
    ("@ % (@ + 2)", |[a, last, ..], _| a % (last + 2)),
    ("@ & (@ + 1)", |[a, last, ..], _| a & (last + 1)),
    ("min(@, @ + 1)", |[a, last, ..], _| a.min(last + 1)),
    ("min(@, @)", |[a, last, ..], _| a.min(last)),
];

impl Generator {
    /// A place of this shape in a variable that is `allowed`. WGSL has no pointers to `components`.
    pub(super) fn place(&mut self, allowed: fn(&Place) -> bool, wanted: Shape, components: bool) -> Option<Place> {
        let candidates: Vec<_> =
            self.scope.iter().filter(|place| allowed(place) && place.shape.holds(wanted, components)).collect();
        // Later names are likelier, which makes longer chains.
        let choice = self.rng.usize(..candidates.len().max(1)).max(self.rng.usize(..candidates.len().max(1)));
        let whole = (*candidates.get(choice)?).clone();
        Some(self.part(whole, wanted, components))
    }

    /// Some part of `place` that has the shape `wanted`.
    pub(super) fn part(&mut self, place: Place, wanted: Shape, components: bool) -> Place {
        if place.shape == wanted {
            return place;
        }
        let Place { address: whole, shape, home } = place;
        let (address, shape) = if let Some((element, count)) = shape.elements() {
            let index = self.index(count, home);
            let address = code(format!("{}[{}]", whole.text, index.text), move |memory| {
                let (first, index) = ((whole.run)(memory), (index.run)(memory)[0]);
                first + (index as u32 as usize).min(count - 1) * element.size()
            });
            (address, element)
        } else {
            let members: Vec<_> = shape.members().filter(|member| member.1.holds(wanted, components)).collect();
            let (name, member, offset) = self.pick(&members);
            (code(format!("{}.{name}", whole.text), move |memory| (whole.run)(memory) + offset), member)
        };
        self.part(Place { address, shape, home }, wanted, components)
    }

    fn index(&mut self, count: usize, home: Home) -> Code<Lanes> {
        let number = |value: usize| code(value.to_string(), move |_| [value as i128; 4]);
        if !self.one_in(4) {
            return number(self.rng.usize(..count));
        }
        let may_be_wild = match self.allowed.wild_indices {
            WildIndices::Nowhere => false,
            WildIndices::OutsideBuffers => !matches!(home, Home::Buffer | Home::ReadOnlyBuffer),
            WildIndices::Anywhere => true,
        };
        let (ty, (form, operation)) = if may_be_wild && !self.one_in(4) {
            (self.pick(&[U32, U32, I32]), self.pick(&WILD_INDICES))
        } else {
            (U32, self.pick(&TAME_INDICES))
        };
        apply(form, operation, ty.0, vec![(ty, self.index_source(ty)), (ty, number(count - 1))])
    }

    /// Often a loop's counter, a parameter or the invocation's id, whose ranges the optimiser may know.
    fn index_source(&mut self, ty: Type) -> Code<Lanes> {
        let is_ranged = |place: &Place| {
            place.home == Home::ReadOnly && matches!(place.shape, Shape::Value(Type(Scalar::Integer { .. }, _)))
        };
        match self.rng.bool().then(|| self.place(is_ranged, Shape::Value(ty), true)).flatten() {
            Some(place) => load(place.address, ty),
            None => self.leaf(ty),
        }
    }
}
