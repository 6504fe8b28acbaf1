//! The types of each instruction's operands and result.

use shc_types::{Access, AddressSpace, Count, Dimension, MatrixRole, Scalar, Texture, TextureClass, Type, TypeId};

use crate::alu::Flags;
use crate::{Atomic, Body, HitProperty, Inst, Kind, Level, MatrixOp, Module, Ray, Reduction, Subgroup, Value};

/// Whether an instruction fits operands of these `types`.
pub fn fit(module: &Module, body: &Body, inst: &Inst, types: &[TypeId]) -> bool {
    let (store, args, result) = (&module.store, body.args(inst), inst.ty);
    let part =
        |ty, index| store.part_type(ty, index).filter(|_| store.part_count(ty).is_none_or(|count| index < count));
    match inst.kind {
        Kind::Nop | Kind::Param | Kind::Phi(_) => types.is_empty(),
        Kind::Alu(op) => !op.is(Flags::LOWERED) && op.accepts(result, types),
        Kind::Construct if result.is_vector() => {
            let lanes = |ty: &TypeId| ty.lanes().filter(|_| ty.component() == result.component());
            types.len() > 1 && types.iter().map(lanes).sum::<Option<u8>>() == result.lanes()
        }
        Kind::Construct => {
            store.part_count(result) == Some(types.len() as u32)
                && types.iter().zip(0..).all(|(&ty, index)| part(result, index) == Some(ty))
        }
        Kind::Extract(index) => matches!(*types, [whole] if part(whole, index) == Some(result)),
        Kind::Insert(index) => matches!(*types, [whole, new] if whole == result && part(whole, index) == Some(new)),
        Kind::ExtractDynamic => {
            matches!(*types, [vector, index] if vector.is_vector() && part(vector, 0) == Some(result) && is_int(index, 1))
        }
        Kind::Shuffle(_) => {
            let is_alike = |ty: &TypeId| ty.is_vector() && ty.component() == result.component();
            types.len() == 2 && types.iter().chain([&result]).all(is_alike)
        }
        Kind::Var => store.pointee(result).is_some_and(|ty| types.is_empty() || types == [ty]),
        Kind::Access => !args.is_empty() && access(module, body, result, args),
        Kind::Load | Kind::LoadVolatile => matches!(*types, [pointer] if store.pointee(pointer) == Some(result)),
        Kind::Store => matches!(*types, [pointer, value] if writable(module, pointer) == Some(value)),
        Kind::ArrayLength(member) => result == TypeId::U32 && array_length(module, member, types),
        Kind::Input(io) => types.is_empty() && module.io[io].ty == result,
        Kind::Output(io) => match *types {
            [element, index] => store.part_type(module.io[io].ty, 0) == Some(element) && is_int(index, 1),
            _ => types == [module.io[io].ty],
        },
        Kind::SetMeshOutputs => types == [TypeId::U32; 2],
        Kind::EmitMeshTasks => match types.strip_prefix(&[TypeId::U32; 3]) {
            Some(&[payload]) => matches!(module.target_of(payload), Some((AddressSpace::TaskPayload, _))),
            rest => rest == Some(&[]),
        },
        Kind::Atomic(op) => atomic(module, op, result, types),
        Kind::Barrier(_) | Kind::SubgroupBarrier | Kind::Demote => types.is_empty() && result == TypeId::VOID,
        Kind::Sample { level, compare } => sample(module, Some(level), compare, result, args, types),
        Kind::Gather { compare } => sample(module, None, compare, result, args, types),
        Kind::TexelLoad => on_texture(module, types, |texture, rest| texel_load(texture, result, rest)),
        Kind::TexelStore => on_texture(module, types, |texture, rest| {
            matches!(texture.class, TextureClass::Storage(_, access) if access != Access::Read)
                && matches!(*rest, [at, value] if is_int(at, coordinates(texture)) && value == texel(texture))
        }),
        Kind::TexelAtomic(_) => match *types {
            [pointer, at, value] => {
                matches!(store.pointee(pointer).map(|ty| store.ty(ty)), Some(Type::Texture(texture))
                if is_int(at, coordinates(texture)) && value == TypeId::scalar(texture.channel()))
            }
            _ => false,
        },
        Kind::TextureSize => on_texture(module, types, |texture, rest| {
            is_int(result, texture.dimension.extents() + u8::from(texture.arrayed))
                && are_scalar_ints(rest, has_levels(texture).into())
        }),
        Kind::TextureLevels => {
            result == TypeId::U32 && on_texture(module, types, |it, rest| has_levels(it) && rest.is_empty())
        }
        Kind::TextureSamples => {
            result == TypeId::U32 && on_texture(module, types, |it, rest| it.multisampled && rest.is_empty())
        }
        Kind::Derivative(_) => types == [result] && result.lanes().is_some() && result.component() == Some(Scalar::F32),
        Kind::Subgroup(op) => subgroup(op, result, args, types),
        Kind::Matrix(op) => matrix(module, op, result, types),
        Kind::Ray(op) => ray(module, op, result, types),
        Kind::Print(_) => types.iter().all(|ty| ty.is_scalar()),
        Kind::Call(callee) => {
            let callee = &module.functions[callee];
            callee.result == result && callee.body.params().iter().map(|param| &param.ty).eq(types)
        }
        Kind::Declare(_) => types.len() == 1,
        // The caller checks these against their regions.
        Kind::If | Kind::Else | Kind::Switch | Kind::Case { .. } | Kind::Loop | Kind::Continuing | Kind::End => true,
        Kind::Yield | Kind::Break | Kind::Continue | Kind::Repeat | Kind::BreakIf => true,
        Kind::Return | Kind::Kill | Kind::Unreachable => true,
    }
}

/// Whether it has this many integers, of either signedness.
fn is_int(ty: TypeId, lanes: u8) -> bool {
    ty.lanes() == Some(lanes) && ty.component().is_some_and(Scalar::is_int)
}

fn are_scalar_ints(types: &[TypeId], count: usize) -> bool {
    types.len() == count && types.iter().all(|&ty| is_int(ty, 1))
}

fn writable(module: &Module, pointer: TypeId) -> Option<TypeId> {
    match module.store.ty(pointer) {
        Type::Pointer { access: Access::ReadWrite, pointee, .. } => Some(pointee),
        _ => None,
    }
}

fn access(module: &Module, body: &Body, result: TypeId, args: &[Value]) -> bool {
    let store = &module.store;
    let step = |ty, &index: &Value| match index.as_constant() {
        Some(index) => store.part_type(ty, store.integer(index)? as u32),
        // No structure has such a member.
        None => store.part_type(ty, u32::MAX).filter(|_| is_int(module.type_of(body, index), 1)),
    };
    let target = module.target_of(module.type_of(body, args[0]));
    let reached = target.and_then(|(space, ty)| Some((space, args[1..].iter().try_fold(ty, step)?)));
    body.split_pointer(args[0]).0 == args[0] && reached.is_some() && reached == module.target_of(result)
}

fn array_length(module: &Module, member: u32, types: &[TypeId]) -> bool {
    let store = &module.store;
    let Some(variable) = types.first().and_then(|&pointer| store.pointee(pointer)) else { return false };
    let (block, descriptors) = match store.ty(variable) {
        Type::BindingArray { element, .. } => (element, 1),
        _ => (variable, 0),
    };
    let last = store.part_type(block, member).map(|ty| store.ty(ty));
    matches!(last, Some(Type::Array { count: Count::Runtime, .. })) && are_scalar_ints(&types[1..], descriptors)
}

fn atomic(module: &Module, op: Atomic, result: TypeId, types: &[TypeId]) -> bool {
    use Atomic::*;
    let Some((&pointer, values)) = types.split_first() else { return false };
    let pointee = if op == Load { module.store.pointee(pointer) } else { writable(module, pointer) };
    let scalar = match pointee.map(|ty| module.store.ty(ty)) {
        Some(Type::Atomic(scalar)) => scalar,
        Some(Type::AtomicVec2u) => Scalar::U64,
        _ => return false,
    };
    let own = TypeId::scalar(scalar);
    match op {
        Load => values.is_empty() && result == own,
        Store => values == [own] && result == TypeId::VOID,
        Add | Exchange => values == [own] && result == own,
        Sub | Max | Min | And | Or | Xor => scalar.is_int() && values == [own] && result == own,
        CompareExchange => scalar.is_int() && values == [own, own] && result == own,
    }
}

/// Whether the first operand is a texture, and `check` accepts it with the types of the rest.
fn on_texture(module: &Module, types: &[TypeId], check: impl FnOnce(Texture, &[TypeId]) -> bool) -> bool {
    matches!(types.first().map(|&ty| module.store.ty(ty)), Some(Type::Texture(texture)) if check(texture, &types[1..]))
}

/// The layer is the last of them.
fn coordinates(texture: Texture) -> u8 {
    texture.dimension.coordinates() + u8::from(texture.arrayed)
}

fn texel(texture: Texture) -> TypeId {
    TypeId::vector(4, texture.channel())
}

fn has_levels(texture: Texture) -> bool {
    !texture.multisampled && !matches!(texture.class, TextureClass::Storage(..))
}

fn texel_load(texture: Texture, result: TypeId, types: &[TypeId]) -> bool {
    let (is_readable, indices) = match texture.class {
        TextureClass::Storage(_, access) => (access != Access::Write, 0),
        TextureClass::Sampled(_) | TextureClass::Depth | TextureClass::External => (true, 1),
    };
    let is_placed =
        matches!(types, [at, rest @ ..] if is_int(*at, coordinates(texture)) && are_scalar_ints(rest, indices));
    is_readable && is_placed && result == texel(texture)
}

/// A sample, or without a `level` a gather.
fn sample(
    module: &Module,
    level: Option<Level>,
    compare: bool,
    result: TypeId,
    args: &[Value],
    types: &[TypeId],
) -> bool {
    on_texture(module, types, |texture, rest| {
        let (axes, floats) = (texture.dimension.coordinates(), |lanes| TypeId::vector(lanes, Scalar::F32));
        let mut wanted = vec![floats(coordinates(texture))];
        wanted.extend(compare.then_some(TypeId::F32));
        match level {
            None => wanted.extend((!compare).then_some(TypeId::U32)),
            Some(Level::Implicit) => {}
            Some(Level::Bias | Level::Explicit) => wanted.push(TypeId::F32),
            Some(Level::Gradient) => wanted.extend([floats(axes); 2]),
        }
        let Some((&sampler, operands)) = rest.split_first() else { return false };
        let has_offset = matches!(operands.strip_prefix(&wanted[..]), Some(&[offset]) if is_int(offset, axes))
            && args[args.len() - 1].as_constant().is_some()
            && texture.dimension != Dimension::Cube;
        has_levels(texture)
            && module.store.ty(sampler) == Type::Sampler { comparison: compare }
            && (operands == wanted || has_offset)
            && result == if compare && level.is_some() { TypeId::F32 } else { texel(texture) }
    })
}

fn subgroup(op: Subgroup, result: TypeId, args: &[Value], types: &[TypeId]) -> bool {
    use Subgroup::*;
    let scalar = result.component().filter(|&scalar| result.lanes().is_some() && scalar != Scalar::Bool);
    match op {
        Elect => types.is_empty() && result == TypeId::BOOL,
        All | Any => types == [TypeId::BOOL] && result == TypeId::BOOL,
        Ballot => types == [TypeId::BOOL] && result == TypeId::vector(4, Scalar::U32),
        BroadcastFirst | Reduce(Reduction::Add | Reduction::Mul | Reduction::Min | Reduction::Max, _) => {
            scalar.is_some() && types == [result]
        }
        Reduce(Reduction::And | Reduction::Or | Reduction::Xor, _) => {
            scalar.is_some_and(Scalar::is_int) && types == [result]
        }
        Shuffle | ShuffleXor | ShuffleUp | ShuffleDown => scalar.is_some() && types == [result, TypeId::U32],
        Broadcast | QuadBroadcast | QuadSwap => {
            scalar.is_some() && types == [result, TypeId::U32] && args[1].as_inst().is_none()
        }
    }
}

fn matrix(module: &Module, op: MatrixOp, result: TypeId, types: &[TypeId]) -> bool {
    let shape = |ty| if let Type::CooperativeMatrix(matrix) = module.store.ty(ty) { Some(matrix) } else { None };
    let component = shape(result).map(|matrix| TypeId::scalar(matrix.scalar));
    let is_numeric = |pointee: Option<TypeId>| pointee.is_some_and(|ty| ty.lanes().is_some());
    match op {
        MatrixOp::Load => {
            component.is_some()
                && matches!(*types, [from, TypeId::U32, TypeId::U32] if is_numeric(module.store.pointee(from)))
        }
        MatrixOp::Store => {
            matches!(*types, [to, matrix, TypeId::U32, TypeId::U32] if is_numeric(writable(module, to)) && shape(matrix).is_some())
        }
        MatrixOp::MultiplyAdd => match *Vec::from_iter(types.iter().map_while(|&ty| shape(ty))) {
            [left, right, sum] => {
                types[2..] == [result]
                    && [left.role, right.role, sum.role] == [MatrixRole::Left, MatrixRole::Right, MatrixRole::Result]
                    && [left.rows, left.columns, right.columns] == [sum.rows, right.rows, sum.columns]
            }
            _ => false,
        },
        MatrixOp::Fill => component.is_some_and(|scalar| types == [scalar]),
        MatrixOp::Add | MatrixOp::Subtract => component.is_some() && types == [result; 2],
        MatrixOp::Scale => component.is_some_and(|scalar| types == [result, scalar]),
    }
}

fn ray(module: &Module, op: Ray, result: TypeId, types: &[TypeId]) -> bool {
    #[derive(Clone, Copy, PartialEq)]
    enum Operand {
        Query,
        Hit,
        Scene,
        Payload,
        Plain(TypeId),
    }
    use Operand::{Hit, Payload, Plain, Query, Scene};
    const U32: Operand = Plain(TypeId::U32);
    const F32: Operand = Plain(TypeId::F32);
    const VEC3: Operand = Plain(TypeId::vector(3, Scalar::F32));
    let store = &module.store;
    let operand = |&ty: &TypeId| match (store.ty(ty), store.pointee(ty).map(|ty| store.ty(ty))) {
        (_, Some(Type::RayQuery { .. })) => Query,
        (_, Some(Type::HitObject)) => Hit,
        (Type::AccelerationStructure { .. }, _) => Scene,
        (Type::Pointer { space: AddressSpace::RayPayload | AddressSpace::IncomingRayPayload, .. }, _) => Payload,
        _ => Plain(ty),
    };
    let typed = |property: HitProperty| match store.part_count(result) {
        Some(3) if property == HitProperty::VertexPositions && store.part_type(result, 0) == Some(property.ty()) => {
            result
        }
        _ => property.ty(),
    };
    let (operands, gives): (&[Operand], _) = match op {
        Ray::QueryInitialize => (&[Query, Scene, U32, U32, VEC3, F32, VEC3, F32], TypeId::VOID),
        Ray::QueryProceed => (&[Query], TypeId::BOOL),
        Ray::QueryTerminate | Ray::QueryConfirm => (&[Query], TypeId::VOID),
        Ray::QueryGenerate => (&[Query, F32], TypeId::VOID),
        Ray::QueryGet(property) => (&[Query, U32], typed(property)),
        Ray::Trace => (&[Scene, U32, U32, U32, U32, U32, VEC3, F32, VEC3, F32, Payload], TypeId::VOID),
        Ray::HitTrace => (&[Hit, Scene, U32, U32, U32, U32, U32, VEC3, F32, VEC3, F32, Payload], TypeId::VOID),
        Ray::HitRecordMiss => (&[Hit, U32, U32, VEC3, F32, VEC3, F32], TypeId::VOID),
        Ray::HitRecordFromQuery => (&[Hit, Query, U32], TypeId::VOID),
        Ray::HitExecute => (&[Hit, Payload], TypeId::VOID),
        Ray::HitIsEmpty | Ray::HitIsHit | Ray::HitIsMiss => (&[Hit], TypeId::BOOL),
        Ray::HitGet(property) => (&[Hit], property.ty()),
        Ray::ReorderByHint => (&[U32, U32], TypeId::VOID),
        Ray::ReorderByHit if types.len() > 1 => (&[Hit, U32, U32], TypeId::VOID),
        Ray::HitRecordEmpty | Ray::ReorderByHit => (&[Hit], TypeId::VOID),
    };
    result == gives && types.iter().map(operand).eq(operands.iter().copied())
}
