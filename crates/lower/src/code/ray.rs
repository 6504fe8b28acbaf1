//! `RayDesc` and `RayIntersection`, between their structures and the operands of instructions.

use shc_ir::alu::Alu;
use shc_ir::{HitProperty, Kind, Ray, Value};
use shc_types::{Op, Scalar, TypeId};

use super::{Code, Values};
use crate::recipe::Which;

/// The `kind` of a `RayIntersection`. SPIR-V numbers a committed intersection the same way, and zero is none.
pub(crate) const TRIANGLE: u32 = 1;
const GENERATED: u32 = 2;
pub(crate) const AABB: u32 = 3;
/// SPIR-V's type for a candidate that is a triangle. Any other is a box.
const CANDIDATE_TRIANGLE: u32 = 0;
/// The hit kind of a triangle's front. That of its back follows, and lower ones come from intersection shaders.
const FRONT_FACING: u32 = 0xfe;

/// The flags that have a name in the source.
const NAMED_FLAGS: u32 = 0x3ff;
/// Sets of flags of which Vulkan allows one at most: forcing or culling by opacity; culling a face or skipping
/// triangles; and skipping triangles or boxes.
const EXCLUSIVE_FLAGS: [u32; 3] = [0x0c3, 0x130, 0x300];
/// The bits of an f32 that are all set in an infinity or a NaN.
const EXPONENT: u64 = 0x7f80_0000;

/// The members of a `RayDesc`.
#[derive(Clone, Copy)]
pub(crate) struct RayDesc {
    pub flags: Value,
    pub mask: Value,
    pub tmin: Value,
    pub tmax: Value,
    origin: Value,
    direction: Value,
}

impl RayDesc {
    pub fn new(code: &mut Code<'_>, structure: Value) -> Self {
        let [flags, mask, tmin, tmax, origin, direction] =
            [0, 1, 2, 3, 4, 5].map(|member| code.extract(structure, member));
        Self { flags: code.by_number(Alu::BitwiseAnd, flags, NAMED_FLAGS), mask, tmin, tmax, origin, direction }
    }

    /// The four operands that end each instruction's description of a ray.
    pub fn segment(self) -> [Value; 4] {
        [self.origin, self.tmin, self.direction, self.tmax]
    }

    /// Whether Vulkan defines what tracing it does.
    pub fn is_valid(self, code: &mut Code<'_>) -> Value {
        let (zero, none) = (code.f32(0.0), code.u32(0));
        let mut checks = Values::new();
        for pair in [[zero, self.tmin], [self.tmin, self.tmax]] {
            checks.push(code.alu(Alu::FOrdLessThanEqual, TypeId::BOOL, &pair));
        }
        checks.extend([self.origin, self.direction].map(|vector| is_finite(code, vector)));
        for set in EXCLUSIVE_FLAGS {
            let given = code.by_number(Alu::BitwiseAnd, self.flags, set);
            let below = code.by_number(Alu::ISub, given, 1);
            let others = code.alu(Alu::BitwiseAnd, TypeId::U32, &[given, below]);
            checks.push(code.alu(Alu::IEqual, TypeId::BOOL, &[others, none]));
        }
        code.all(&checks)
    }

    /// Itself if it `is_valid`, and otherwise a valid ray whose empty mask lets it hit nothing.
    pub fn or_harmless(self, code: &mut Code<'_>, is_valid: Value) -> Self {
        let [flags, mask, tmin, tmax, origin] =
            [self.flags, self.mask, self.tmin, self.tmax, self.origin].map(|value| {
                let zero = code.zero(code.type_of(value));
                code.select(is_valid, value, zero)
            });
        let diagonal = code.number(code.type_of(self.direction), 1f32.to_bits().into());
        Self { flags, mask, tmin, tmax, origin, direction: code.select(is_valid, self.direction, diagonal) }
    }
}

/// It looks at the bits, since a driver may assume that no float is a NaN.
fn is_finite(code: &mut Code<'_>, vector: Value) -> Value {
    let ty = code.type_of(vector).with_component(Scalar::U32);
    let (bits, all_set) = (code.alu(Alu::Bitcast, ty, &[vector]), code.number(ty, EXPONENT));
    let exponents = code.alu(Alu::BitwiseAnd, ty, &[bits, all_set]);
    let finite = code.alu(Alu::INotEqual, ty.with_component(Scalar::Bool), &[exponents, all_set]);
    code.arithmetic(Op::All, TypeId::BOOL, &mut [finite])
}

/// Something that may hold an intersection.
#[derive(Clone, Copy)]
pub(crate) enum Hit {
    Query(Value, Which),
    Object(Value),
}

impl Hit {
    pub fn get(self, code: &mut Code<'_>, property: HitProperty, ty: TypeId) -> Value {
        match self {
            Self::Query(query, which) => {
                let which = code.u32(which as u32);
                code.push(Kind::Ray(Ray::QueryGet(property)), ty, &[query, which])
            }
            Self::Object(_) if property == HitProperty::FrontFace => {
                let kind = self.get(code, HitProperty::Kind, TypeId::U32);
                code.compare(Alu::IEqual, kind, FRONT_FACING)
            }
            Self::Object(hit) => code.push(Kind::Ray(Ray::HitGet(property)), ty, &[hit]),
        }
    }

    /// The `kind` of a `RayIntersection`, which is zero unless it `is_readable`.
    pub fn kind(self, code: &mut Code<'_>, is_readable: Value) -> Value {
        code.value_or_zero(is_readable, |code| {
            let kind = self.get(code, HitProperty::Kind, TypeId::U32);
            let (is_triangle, otherwise) = match self {
                Self::Query(_, Which::Committed) => return kind,
                Self::Query(_, Which::Candidate) => (code.compare(Alu::IEqual, kind, CANDIDATE_TRIANGLE), AABB),
                Self::Object(_) => (code.compare(Alu::UGreaterThanEqual, kind, FRONT_FACING), GENERATED),
            };
            let [triangle, otherwise] = [TRIANGLE, otherwise].map(|kind| code.u32(kind));
            code.select(is_triangle, triangle, otherwise)
        })
    }

    /// A `RayIntersection`, with zeros for what the kind of hit lacks. Each member leaves its branch by a phi of its
    /// own, so that the optimiser drops those that are not used.
    pub fn intersection(self, code: &mut Code<'_>, ty: TypeId, is_readable: Value) -> Value {
        use HitProperty::*;
        const MEMBERS: [HitProperty; 11] = [
            Kind,
            T,
            InstanceCustomData,
            InstanceIndex,
            RecordOffset,
            GeometryIndex,
            PrimitiveIndex,
            Barycentrics,
            FrontFace,
            ObjectToWorld,
            WorldToObject,
        ];
        // A box has no distance until the shader gives it one.
        let is_candidate = matches!(self, Self::Query(_, Which::Candidate));
        let needs_triangle = |property| matches!(property, Barycentrics | FrontFace) || property == T && is_candidate;
        let kind = self.kind(code, is_readable);
        let mut members = [kind; MEMBERS.len()];
        for (of_triangles, test, operand) in [(false, Alu::INotEqual, 0), (true, Alu::IEqual, TRIANGLE)] {
            let chosen = || (1..MEMBERS.len()).filter(|&member| needs_triangle(MEMBERS[member]) == of_triangles);
            let applies = code.compare(test, kind, operand);
            let values = code.values_or_zeros(applies, |code| {
                chosen().map(|member| self.get(code, MEMBERS[member], MEMBERS[member].ty())).collect()
            });
            chosen().zip(values).for_each(|(member, value)| members[member] = value);
        }
        code.push(shc_ir::Kind::Construct, ty, &members)
    }
}
