//! Chains of construct, extract, insert and shuffle. These only move parts about, so they are followed to where each
//! part came from, and the result is then made in the fewest words.
//!
//! ```text
//! %0 = construct %a, %b, %c
//! %1 = insert.2 %0, %d
//! %2 = shuffle.20 %1, %1      =>      %2 = construct %d, %a
//! ```

use shc_ir::{Kind, Value};
use shc_types::TypeId;
use smallvec::SmallVec;

use super::Walk;
use crate::analysis::range::{Range, is_word};
use crate::rules::Rewriter;

// What each instruction takes in SPIR-V, apart from a word for each part or component.
const CONSTRUCT_WORDS: usize = 3;
const SHUFFLE_WORDS: usize = 5;
/// One more than it takes, since a constructor is easier to see through.
const INSERT_WORDS: usize = 7;

/// The ways to name one component of a vector without a new instruction.
#[derive(Clone, Copy, Debug, Default)]
struct Lane {
    scalar: Option<Value>,
    place: Option<(Value, u8)>,
}

/// Where a part of a composite is to be had.
enum Origin {
    Whole(Value),
    /// The composite is never a constant, even if the search was cut off.
    PartOf(Value, u32),
}

impl Walk<'_> {
    fn lane_count(&self, value: Value) -> u32 {
        self.type_of(value).lanes().unwrap_or(1).into()
    }

    fn origin(&self, mut whole: Value, mut index: u32) -> Origin {
        for _ in 0..self.cutoffs.part_chain {
            (whole, index) = match self.out.definition(whole) {
                Some((Kind::Insert(at), &[_, part])) if at == index => return Origin::Whole(part),
                Some((Kind::Insert(_), &[base, _])) => (base, index),
                Some((kind @ (Kind::Shuffle(_) | Kind::Construct), parts)) if self.type_of(whole).is_vector() => {
                    let lane =
                        if let Kind::Shuffle(components) = kind { components[index as usize].into() } else { index };
                    match self.out.lane_among(parts, lane).expect("a vector is as long as its parts") {
                        (scalar, _) if self.type_of(scalar).is_scalar() => return Origin::Whole(scalar),
                        place => place,
                    }
                }
                Some((Kind::Construct, parts)) => return Origin::Whole(parts[index as usize]),
                _ => break,
            };
        }
        match whole.as_constant() {
            Some(constant) => Origin::Whole(self.out.module.store.part(constant, index).into()),
            None => Origin::PartOf(whole, index),
        }
    }

    pub(super) fn extract(&mut self, ty: TypeId, whole: Value, index: u32) -> Value {
        match self.origin(whole, index) {
            Origin::Whole(part) => part,
            Origin::PartOf(whole, index) => {
                let is_lane = ty.is_scalar() && is_word(ty) && self.type_of(whole).is_vector();
                let range = if is_lane { self.ranges.of_lane(&self.out, whole, index) } else { Range::ANY };
                self.number_or_constant(Kind::Extract(index), ty, &[whole], range)
            }
        }
    }

    pub(super) fn extract_dynamic(&mut self, ty: TypeId, vector: Value, index: Value) -> Value {
        match self.out.index_of(index) {
            Some(index) if index < self.lane_count(vector) => self.extract(ty, vector, index),
            _ => self.number_parts(Kind::ExtractDynamic, ty, &[vector, self.out.without_sign_change(index)], 1),
        }
    }

    pub(super) fn construct(&mut self, ty: TypeId, parts: &[Value]) -> Value {
        let better = if !ty.is_vector() {
            self.constant_of(ty, parts).or_else(|| self.reassembled(ty, parts))
        } else if parts.iter().all(|&part| part == parts[0]) && self.type_of(parts[0]).is_scalar() {
            // A splat keeps this form, which the rules know.
            parts[0].as_constant().map(|part| self.out.module.store.splat(ty, part).into())
        } else {
            let (mut lanes, mut count) = ([Lane::default(); 4], 0);
            for &part in parts {
                let width = self.lane_count(part);
                for index in 0..width {
                    lanes[count] = if width == 1 { self.scalar_lane(part) } else { self.lane(part, index) };
                    count += 1;
                }
            }
            self.assemble(ty, &lanes[..count], CONSTRUCT_WORDS + parts.len())
        };
        better.unwrap_or_else(|| self.number_parts(Kind::Construct, ty, parts, parts.len()))
    }

    pub(super) fn shuffle(&mut self, ty: TypeId, sources: [Value; 2], components: [u8; 4]) -> Value {
        let (split, count) = (self.lane_count(sources[0]), ty.lanes().unwrap_or(0).into());
        let mut lanes = [Lane::default(); 4];
        for (lane, component) in lanes.iter_mut().zip(components.map(u32::from)).take(count) {
            *lane = if component < split {
                self.lane(sources[0], component)
            } else {
                self.lane(sources[1], component - split)
            };
        }
        self.assemble(ty, &lanes[..count], SHUFFLE_WORDS + count)
            .unwrap_or_else(|| self.number_parts(Kind::Shuffle(components), ty, &sources, 2))
    }

    pub(super) fn insert(&mut self, ty: TypeId, whole: Value, index: u32, part: Value) -> Value {
        let better = match ty.lanes().map(usize::from) {
            Some(count) => {
                let mut lanes = [Lane::default(); 4];
                for (lane, at) in lanes.iter_mut().zip(0..).take(count) {
                    *lane = if at == index { self.scalar_lane(part) } else { self.lane(whole, at) };
                }
                self.assemble(ty, &lanes[..count], INSERT_WORDS)
            }
            None => self.rebuilt_with(ty, whole, index, part),
        };
        better.unwrap_or_else(|| self.number_parts(Kind::Insert(index), ty, &[whole, part], 2))
    }

    /// One `Construct` in place of a chain of inserts that has set most parts of an aggregate.
    fn rebuilt_with(&mut self, ty: TypeId, whole: Value, index: u32, part: Value) -> Option<Value> {
        let count = self.out.module.store.part_count(ty).filter(|&count| count <= self.cutoffs.constructed_parts)?;
        let mut parts: SmallVec<[Value; 16]> = SmallVec::new();
        for at in 0..count {
            let Origin::Whole(old) = (if at == index { Origin::Whole(part) } else { self.origin(whole, at) }) else {
                return None;
            };
            parts.push(old);
        }
        Some(self.construct(ty, &parts))
    }

    fn constant_of(&mut self, ty: TypeId, parts: &[Value]) -> Option<Value> {
        let parts: Option<SmallVec<[_; 8]>> = parts.iter().map(|part| part.as_constant()).collect();
        Some(self.out.module.store.composite(ty, &parts?).into())
    }

    /// The aggregate that `parts` were extracted from, in order.
    fn reassembled(&self, ty: TypeId, parts: &[Value]) -> Option<Value> {
        let whole = self.args_of(*parts.first()?, Kind::Extract(0))?[0];
        let is_next = |(&part, index)| self.args_of(part, Kind::Extract(index)) == Some(&[whole]);
        (self.type_of(whole) == ty && parts.iter().zip(0..).all(is_next)).then_some(whole)
    }

    fn scalar_lane(&self, scalar: Value) -> Lane {
        let place = match self.out.definition(scalar) {
            Some((Kind::Extract(index), &[vector])) if self.type_of(vector).is_vector() => Some((vector, index as u8)),
            _ => None,
        };
        Lane { scalar: Some(scalar), place }
    }

    fn lane(&self, vector: Value, index: u32) -> Lane {
        match self.origin(vector, index) {
            Origin::Whole(scalar) => self.scalar_lane(scalar),
            Origin::PartOf(source, index) => Lane { scalar: None, place: Some((source, index as u8)) },
        }
    }

    /// A vector of these lanes, if there is a way to make it in no more than `words` from values that exist.
    fn assemble(&mut self, ty: TypeId, lanes: &[Lane], words: usize) -> Option<Value> {
        // A run of lanes that is a whole vector is one operand of a `Construct`.
        let (mut parts, mut count, mut extracts, mut rest) = ([super::UNUSED; 4], 0, 0, lanes);
        while let [first, ..] = rest {
            let run = first.place.filter(|&(_, index)| index == 0).and_then(|(vector, _)| {
                let run = rest.get(..self.lane_count(vector) as usize)?;
                run.iter()
                    .zip(0..)
                    .all(|(lane, index)| lane.place == Some((vector, index)))
                    .then_some((vector, run.len()))
            });
            let Some((part, width)) = run.or(first.scalar.map(|scalar| (scalar, 1))) else {
                return self.as_shuffle(ty, lanes);
            };
            extracts += usize::from(width == 1 && first.place.is_some());
            (parts[count], count, rest) = (part, count + 1, &rest[width..]);
        }
        let parts = &parts[..count];
        if let [whole] = parts {
            return Some(*whole);
        }
        if count == lanes.len()
            && parts[0].as_constant().is_some()
            && let Some(constant) = self.constant_of(ty, parts)
        {
            return Some(constant);
        }
        if extracts > 0
            && let Some(shuffle) = self.as_shuffle(ty, lanes)
        {
            return Some(shuffle);
        }
        (CONSTRUCT_WORDS + count <= words).then(|| self.number_parts(Kind::Construct, ty, parts, parts.len()))
    }

    fn as_shuffle(&mut self, ty: TypeId, lanes: &[Lane]) -> Option<Value> {
        let (first, _) = lanes[0].place?;
        let (mut second, mut components) = (None, [0; 4]);
        for (component, lane) in components.iter_mut().zip(lanes) {
            let (source, index) = lane.place?;
            if source != first && *second.get_or_insert(source) != source {
                return None;
            }
            *component = if source == first { index } else { index + self.lane_count(first) as u8 };
        }
        let sources = [first, second.unwrap_or(first)];
        Some(self.number_parts(Kind::Shuffle(components), ty, &sources, 2))
    }
}
