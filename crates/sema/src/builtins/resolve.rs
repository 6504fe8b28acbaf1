//! Overload resolution.
//!
//! An overload has at most one type parameter and no two overloads share a shape, so ranking conversions comes
//! down to narrowing the set that `T` may be, argument by argument, and taking its first member. In
//! `clamp(1, 2.0, x)` with `x` an f16, `T` starts as any concrete number, `1` leaves that alone, `2.0` leaves the floats,
//! and `x` leaves f16.

use shc_consteval::Store;
use shc_types::{Access, AddressSpace, Count, Extension, Op, Scalar, Scalars, Texture, Traits, Type, TypeId};

use super::pattern::{Component, Pattern, Shape, Size};
use super::{BUILTINS, Overload};

/// What resolution needs to know of an argument.
pub trait Argument {
    fn ty(&self) -> TypeId;
    fn is_const(&self) -> bool;
}

/// A type, and whether the argument is a const-expression.
impl Argument for (TypeId, bool) {
    fn ty(&self) -> TypeId {
        self.0
    }

    fn is_const(&self) -> bool {
        self.1
    }
}

/// An overload, and what the arguments seen so far make of its parameters.
#[derive(Clone, Copy, Debug)]
pub struct Signature {
    pub(super) overload: &'static Overload,
    pub(super) scalars: Scalars,
    /// Indexed by [`Size`]; 0 until an argument decides.
    pub(super) sizes: [u8; 3],
    pub(super) texture: Option<Texture>,
    /// The last cooperative matrix among the arguments.
    pub(super) matrix: Option<TypeId>,
}

/// Why an overload does not apply.
#[derive(Clone, Copy, Debug)]
pub(super) enum Mismatch {
    /// The argument at this position does not fit the named parameter.
    Argument(usize, &'static (&'static str, Pattern)),
    Missing(&'static (&'static str, Pattern)),
    /// The argument at this position is one too many.
    Surplus(usize),
}

/// The overload of `op` that takes `args`.
#[inline]
pub fn resolve(store: &Store, op: Op, args: &[impl Argument]) -> Option<Signature> {
    let all_const = args.iter().all(Argument::is_const);
    BUILTINS[op as usize].overloads.iter().find_map(|overload| {
        let mut signature = Signature::new(overload, all_const);
        signature.bind_all(store, args).is_ok().then_some(signature)
    })
}

impl Signature {
    /// Abstract numbers exist only in const-expressions, so `T` may be one only if `all_const`.
    #[inline]
    pub(super) fn new(overload: &'static Overload, all_const: bool) -> Self {
        let scalars = if all_const { overload.scalars } else { overload.scalars.concrete() };
        Self { overload, scalars, sizes: [0; 3], texture: None, matrix: None }
    }

    #[inline]
    pub(super) fn bind_all(&mut self, store: &Store, args: &[impl Argument]) -> Result<(), Mismatch> {
        let mut position = 0;
        for param in self.overload.params {
            if !param.1.applies_to(self.texture) {
                continue;
            }
            match args.get(position) {
                Some(arg) if self.bind(store, param.1, arg.ty()) => position += 1,
                Some(_) => return Err(Mismatch::Argument(position, param)),
                None if param.1.is_optional() => {}
                None => return Err(Mismatch::Missing(param)),
            }
        }
        if position == args.len() { Ok(()) } else { Err(Mismatch::Surplus(position)) }
    }

    #[inline]
    fn bind(&mut self, store: &Store, pattern: Pattern, ty: TypeId) -> bool {
        match pattern.as_numeric() {
            Some((shape, component)) => ty
                .component()
                .is_some_and(|scalar| self.bind_shape(store, shape, ty) && self.bind_scalar(component, scalar)),
            None => self.bind_opaque(store, pattern, ty),
        }
    }

    fn bind_opaque(&mut self, store: &Store, pattern: Pattern, ty: TypeId) -> bool {
        match (pattern, store.ty(ty)) {
            (Pattern::Texture(set), Type::Texture(texture)) if set.accepts(texture) => {
                self.texture = Some(texture);
                true
            }
            (Pattern::Sampler { comparison: wanted }, Type::Sampler { comparison }) => comparison == wanted,
            (Pattern::AccelerationStructure, Type::AccelerationStructure { .. }) => true,
            (Pattern::Ray(which), _) => store.is_ray_struct(ty, which),
            (Pattern::Matrix(Some(role)), Type::CooperativeMatrix(matrix)) => {
                self.matrix = Some(ty);
                matrix.role == role
            }
            (Pattern::Matrix(None), Type::CooperativeMatrix(matrix)) => {
                *self.matrix.get_or_insert(ty) == ty && self.bind_scalar(Component::T, matrix.shader_scalar())
            }
            (_, Type::Pointer { space, access, pointee }) => match (pattern, store.ty(pointee)) {
                (
                    Pattern::AtomicPointer { writes: true }
                    | Pattern::AtomicPairPointer
                    | Pattern::ArrayPointer { writes: true }
                    | Pattern::ElementPointer { writes: true },
                    _,
                ) if access == Access::Read => false,
                (Pattern::AtomicPointer { .. }, Type::Atomic(scalar)) => self.bind_scalar(Component::T, scalar),
                (Pattern::AtomicPairPointer, Type::AtomicVec2u) | (Pattern::HitObjectPointer, Type::HitObject) => true,
                (Pattern::RayQueryPointer { vertex_return: needed }, Type::RayQuery { vertex_return }) => {
                    vertex_return || !needed
                }
                (Pattern::PayloadPointer, _) => {
                    matches!(space, AddressSpace::RayPayload | AddressSpace::IncomingRayPayload)
                }
                (Pattern::ArrayPointer { .. }, Type::Array { element, .. }) => backs_matrix(space, element),
                (Pattern::ElementPointer { .. }, _) => backs_matrix(space, pointee),
                (Pattern::RuntimeArrayPointer, Type::Array { count: Count::Runtime, .. }) => true,
                (Pattern::BufferPointer, Type::Buffer(_)) => true,
                (Pattern::WorkgroupPointer, loaded) => {
                    space == AddressSpace::Workgroup
                        && (matches!(loaded, Type::Atomic(_)) || store.is(pointee, Traits::CONSTRUCTIBLE))
                }
                _ => false,
            },
            _ => false,
        }
    }

    #[inline]
    fn bind_shape(&mut self, store: &Store, shape: Shape, ty: TypeId) -> bool {
        match (shape, ty.lanes()) {
            (Shape::Either, Some(lanes)) => self.bind_size(Size::N, lanes),
            (Shape::Lanes(wanted), Some(lanes)) => lanes == wanted,
            (Shape::Vector(size), Some(lanes)) => lanes > 1 && self.bind_size(size, lanes),
            (Shape::Matrix(first, second), None) => matches!(store.ty(ty), Type::Matrix { columns, rows, .. }
                if self.bind_size(first, columns) && self.bind_size(second, rows)),
            (_, lanes) => lanes.is_some() && lanes == self.texture.and_then(|texture| shape.lanes_for(texture)),
        }
    }

    #[inline]
    fn bind_size(&mut self, size: Size, value: u8) -> bool {
        let slot = &mut self.sizes[size as usize];
        if *slot == 0 {
            *slot = value;
        }
        *slot == value
    }

    #[inline]
    fn bind_scalar(&mut self, component: Component, scalar: Scalar) -> bool {
        match component {
            Component::T => {
                let narrowed = self.scalars.intersection(Scalars::reachable_from(scalar));
                if !narrowed.is_empty() {
                    self.scalars = narrowed;
                }
                !narrowed.is_empty()
            }
            Component::Is(wanted) => scalar.converts_to(wanted),
            Component::Index => matches!(scalar, Scalar::I32 | Scalar::U32 | Scalar::AbstractInt),
            Component::Exponent => {
                if scalar == Scalar::I32 {
                    self.scalars = self.scalars.concrete();
                }
                scalar.converts_to(Scalar::I32)
            }
            Component::Channel => self.texture.is_some_and(|texture| scalar.converts_to(texture.channel())),
        }
    }

    /// What this overload needs, beyond its builtin's extension.
    #[inline]
    pub fn extension(&self) -> Option<Extension> {
        self.overload.extension
    }

    /// The name and pattern of each argument in turn.
    #[inline]
    pub fn params(&self) -> impl Iterator<Item = (&'static str, Pattern)> + use<> {
        let texture = self.texture;
        self.overload.params.iter().copied().filter(move |param| param.1.applies_to(texture))
    }

    /// The type that an argument of type `given` is converted to.
    #[inline]
    pub fn param_type(&self, pattern: Pattern, given: TypeId) -> TypeId {
        match (pattern.as_numeric(), given.component()) {
            (Some((_, Component::Index)), Some(scalar)) => given.with_component(scalar.concrete()),
            (Some((_, component)), Some(_)) => given.with_component(self.scalar(component)),
            _ => given,
        }
    }

    /// `first` is the first argument's type, and `template` the type in the template list.
    #[inline]
    pub fn result_type(&self, store: &mut Store, first: TypeId, template: TypeId) -> TypeId {
        match self.overload.result {
            Pattern::Numeric(shape, component) => self.numeric(shape, self.scalar(component)),
            _ => self.derived_result_type(store, first, template),
        }
    }

    fn derived_result_type(&self, store: &mut Store, first: TypeId, template: TypeId) -> TypeId {
        match (self.overload.result, store.ty(first)) {
            (Pattern::Struct(kind), _) => {
                let lanes = self.sizes[Size::N as usize].max(1);
                store.result_struct(kind, TypeId::vector(lanes, self.scalar(Component::T)))
            }
            (Pattern::Loaded, Type::Pointer { pointee, .. }) => match store.ty(pointee) {
                Type::Atomic(scalar) => TypeId::scalar(scalar),
                _ => pointee,
            },
            (Pattern::View, Type::Pointer { space, access, .. }) => {
                store.intern(Type::Pointer { space, access, pointee: template })
            }
            (Pattern::Ray(which), _) => store.ray_struct(which),
            (Pattern::Triangle, _) => {
                store.intern(Type::Array { element: TypeId::vector(3, Scalar::F32), count: Count::Fixed(3) })
            }
            (Pattern::Matrix(_), _) => self.matrix.unwrap_or(TypeId::VOID),
            _ => TypeId::VOID,
        }
    }

    #[inline]
    fn scalar(&self, component: Component) -> Scalar {
        let t = self.scalars.first().unwrap_or(Scalar::I32);
        match component {
            Component::T => t,
            Component::Is(scalar) => scalar,
            Component::Exponent if t.is_abstract() => Scalar::AbstractInt,
            Component::Exponent | Component::Index => Scalar::I32,
            Component::Channel => self.texture.map_or(Scalar::F32, Texture::channel),
        }
    }

    #[inline]
    fn numeric(&self, shape: Shape, scalar: Scalar) -> TypeId {
        let size = |size: Size| self.sizes[size as usize];
        match shape {
            Shape::Lanes(lanes) => TypeId::vector(lanes, scalar),
            Shape::Either => TypeId::vector(size(Size::N), scalar),
            Shape::Vector(lanes) => TypeId::vector(size(lanes), scalar),
            Shape::Matrix(columns, rows) => TypeId::matrix(size(columns), size(rows), scalar),
            _ => TypeId::vector(self.texture.and_then(|texture| shape.lanes_for(texture)).unwrap_or(1), scalar),
        }
    }
}

/// Whether a cooperative matrix can be loaded from an array of `element` in this address space.
fn backs_matrix(space: AddressSpace, element: TypeId) -> bool {
    matches!(space, AddressSpace::Storage | AddressSpace::Workgroup)
        && element.lanes().is_some()
        && element.component() != Some(Scalar::Bool)
}

impl Pattern {
    #[inline]
    pub(super) fn as_numeric(self) -> Option<(Shape, Component)> {
        match self {
            Self::Numeric(shape, component) => Some((shape, component)),
            Self::Layer | Self::ConstBelow(_) => Some((Shape::Lanes(1), Component::Index)),
            Self::Offset | Self::LineOffset => Some((Shape::Coordinates, Component::Is(Scalar::I32))),
            _ => None,
        }
    }
}
