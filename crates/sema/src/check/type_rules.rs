//! What follows from types alone: which convert to which, and where each may be used.

use shc_base::{Diagnostic, Span, quote};
use shc_types::{
    Access, AddressSpace, Count, Dimension, Scalar, SizeId, TexelFormat, Texture, TextureClass, Traits, Type, TypeId,
    TypeTable,
};

use super::typed::Typed;
use crate::codes;

#[inline]
pub fn converts(store: &TypeTable, from: TypeId, to: TypeId) -> bool {
    match (from.component(), to.component()) {
        (Some(source), Some(target)) => from.with_component(target) == to && source.converts_to(target),
        _ => aggregate_converts(store, from, to),
    }
}

fn aggregate_converts(store: &TypeTable, from: TypeId, to: TypeId) -> bool {
    match (store.ty(from), store.ty(to)) {
        _ if from == to => true,
        (Type::Array { element: a, count: m }, Type::Array { element: b, count: n }) => m == n && converts(store, a, b),
        (Type::Struct(a), Type::Struct(b)) => {
            let [kind_a, kind_b] = [a, b].map(|id| store.structure(id).result);
            kind_a.is_some() && kind_a == kind_b && converts(store, store.members(a)[0].ty, store.members(b)[0].ty)
        }
        _ => false,
    }
}

/// A pointer to a `buffer` may be passed where a smaller or unsized one is wanted.
pub fn narrows_buffer(store: &TypeTable, from: TypeId, to: TypeId) -> bool {
    let buffer = |ty| -> Option<(_, Access, Count)> {
        let Type::Pointer { space, access, pointee } = store.ty(ty) else { return None };
        if let Type::Buffer(size) = store.ty(pointee) { Some((space, access, size)) } else { None }
    };
    buffer(from).zip(buffer(to)).is_some_and(|(from, to)| {
        let shrinks = matches!((from.2, to.2), (Count::Fixed(had), Count::Fixed(wanted)) if wanted < had);
        (from.0, from.1) == (to.0, to.1) && (shrinks || to.2 == Count::Runtime)
    })
}

/// The type that all of `values` convert to. If there is none, converting to this one fails at the odd value.
pub fn common_type(store: &TypeTable, first: TypeId, values: &[Typed]) -> TypeId {
    values.iter().fold(first, |common, value| if converts(store, common, value.ty) { value.ty } else { common })
}

pub fn concrete_type(store: &mut TypeTable, ty: TypeId) -> TypeId {
    match (ty.component(), store.ty(ty)) {
        (Some(scalar), _) => ty.with_component(scalar.concrete()),
        _ if !store.is(ty, Traits::ABSTRACT) => ty,
        (_, Type::Array { element, count }) => {
            let element = concrete_type(store, element);
            store.intern(Type::Array { element, count })
        }
        (_, Type::Struct(id)) => {
            let of = concrete_type(store, store.members(id)[0].ty);
            store.structure(id).result.map_or(ty, |kind| store.result_struct(kind, of))
        }
        _ => ty,
    }
}

/// The type with `scalar` in place of its abstract integers, if it is made of them.
pub fn with_integers(store: &mut TypeTable, ty: TypeId, scalar: Scalar) -> Option<TypeId> {
    if let Type::Array { element, count } = store.ty(ty) {
        let element = with_integers(store, element, scalar)?;
        return Some(store.intern(Type::Array { element, count }));
    }
    (ty.component() == Some(Scalar::AbstractInt)).then(|| ty.with_component(scalar))
}

/// Whether a `let` or a parameter may have this type.
#[inline]
pub fn is_passable(store: &TypeTable, ty: TypeId) -> bool {
    let info = store.info(ty);
    info.traits.contains(Traits::CONSTRUCTIBLE) || matches!(info.ty, Type::Pointer { .. }) || info.ty.is_handle()
}

/// Whether a `buffer` may be viewed as this type.
pub fn is_viewable(store: &TypeTable, ty: TypeId) -> bool {
    let info = store.info(ty);
    info.traits & (Traits::HOST_SHAREABLE | Traits::HAS_ATOMIC) == Traits::HOST_SHAREABLE
        && !matches!(info.ty, Type::Buffer(_))
}

/// Whether an array or a structure may hold this type anywhere.
pub fn is_nestable(store: &TypeTable, ty: TypeId) -> bool {
    store.is(ty, Traits::CREATION_FIXED) && !matches!(store.ty(ty), Type::Buffer(_))
}

/// The override-expression that sizes a type, or what it points to.
#[inline]
pub fn override_size(store: &TypeTable, ty: TypeId) -> Option<SizeId> {
    match store.ty(store.pointee(ty).unwrap_or(ty)) {
        Type::Array { count: Count::Override(size), .. }
        | Type::BindingArray { count: Count::Override(size), .. }
        | Type::Buffer(Count::Override(size)) => Some(size),
        _ => None,
    }
}

/// Checks that a variable in `space` may have type `ty`.
pub fn check_store_type(
    store: &TypeTable,
    space: AddressSpace,
    access: Access,
    ty: TypeId,
    span: Span,
) -> Result<(), Box<Diagnostic>> {
    use AddressSpace::{
        Function, Handle, Immediate, IncomingRayPayload, Private, RayPayload, Storage, TaskPayload, Uniform, Workgroup,
    };
    let info = store.info(ty);
    let has = |traits| info.traits.contains(traits);
    let is_handle = info.ty.is_handle();
    let is_shared = matches!(space, Uniform | Storage | Immediate);
    let reason = match space {
        _ if matches!(info.ty, Type::RayQuery { .. } | Type::HitObject) => {
            if space == Function {
                return Ok(());
            }
            "it can only be a `var` inside a function"
        }
        Handle if is_handle => return Ok(()),
        Handle => {
            let error = Diagnostic::error(
                codes::INVALID_DECLARATION,
                span,
                "a module-scope `var` of this type needs an address space",
            );
            return Err(Box::new(
                error.help("write `var<private>`, `var<workgroup>`, `var<uniform>` or `var<storage>`"),
            ));
        }
        _ if matches!(info.ty, Type::AccelerationStructure { .. }) => "it is declared at module scope as a plain `var`",
        _ if is_handle => "a texture or sampler is declared at module scope as a plain `var`, with no address space",
        _ if matches!(info.ty, Type::Pointer { .. }) => "a pointer cannot be stored; name it with `let`",
        _ if matches!(info.ty, Type::BindingArray { .. }) => "only a bound variable can be a binding array",
        _ if has(Traits::HAS_COOPERATIVE_MATRIX) && !matches!(space, Function | Private) => {
            "a cooperative matrix has no layout; keep its components in an array, and load it from there"
        }
        _ if has(Traits::HAS_STORAGE_ATOMIC) && space != Storage => "this kind of atomic lives only in `storage`",
        _ if has(Traits::HAS_ATOMIC)
            && !(matches!(space, Workgroup | TaskPayload) || space == Storage && access == Access::ReadWrite) =>
        {
            "atomics live only in `workgroup` and in `storage, read_write`"
        }
        _ if space != Workgroup && has(Traits::FIXED_FOOTPRINT) && !has(Traits::CREATION_FIXED) => {
            "only a `workgroup` variable can be sized by an override"
        }
        _ if space != Storage && !has(Traits::FIXED_FOOTPRINT) => "only a `storage` variable can be runtime-sized",
        _ if is_shared && !has(Traits::HOST_SHAREABLE) => "`bool` has no layout that the host can share; use `u32`",
        Function | Private | Immediate | TaskPayload | RayPayload | IncomingRayPayload
            if matches!(info.ty, Type::Buffer(Count::Fixed(_))) =>
        {
            "a `buffer` lives in `storage`, `uniform` or `workgroup`"
        }
        Immediate if has(Traits::HAS_ARRAY) => "immediate data cannot hold arrays",
        _ => return Ok(()),
    };
    let message = format!("{} cannot be in the `{space}` address space: {reason}", spell(store, ty));
    Err(Box::new(Diagnostic::error(codes::INVALID_TYPE, span, message)))
}

/// Checks the access mode of a storage texture or a texel buffer.
pub fn check_texture_access(texture: Texture, span: Span) -> Result<(), Box<Diagnostic>> {
    use TexelFormat::{R32Sint, R32Uint, R64Uint};
    let message = match (texture.dimension, texture.class) {
        (Dimension::Buffer, TextureClass::Storage(_, Access::Write | Access::Atomic)) => {
            "a `texel_buffer` is either `read` or `read_write`"
        }
        (_, TextureClass::Storage(format, Access::Atomic)) if !matches!(format, R32Uint | R32Sint | R64Uint) => {
            "an `atomic` texture has the format `r32uint`, `r32sint` or `r64uint`"
        }
        _ => return Ok(()),
    };
    Err(Box::new(Diagnostic::error(codes::INVALID_TYPE, span, message)))
}

/// A type, quoted for a message.
#[cold]
pub fn spell(store: &TypeTable, ty: TypeId) -> String {
    quote(&store.display(ty).to_string())
}
