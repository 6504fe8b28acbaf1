//! Every operator and builtin function. A row is `names: class { scalars for T (parameters) -> result; .. }`.
//! `#[Extension]` marks an overload that only that extension has.

use shc_types::Scalar::{AbstractFloat, AbstractInt, Bool, F16, F32, F64, I16, I32, I64, U16, U32, U64};
use shc_types::{Extension, MatrixRole, Op, RayStruct, ResultStruct, Scalar, Scalars};

use super::pattern::Pattern::{
    AccelerationStructure, AtomicPairPointer, BufferPointer, ConstBelow, HitObjectPointer, Layer, LineOffset, Loaded,
    Numeric, Offset, PayloadPointer, RuntimeArrayPointer, Struct, Triangle, Unnamed, View, Void, WorkgroupPointer,
};
use super::pattern::Size::{C, N, R};
use super::pattern::{Component, Pattern, Shape, Size, Textures};
use super::{Builtin, Overload, classes};

const CONCRETE_INTEGER: Scalars = Scalars::of(&[I32, U32, I16, U16, I64, U64]);
const CONCRETE_NUMBER: Scalars = CONCRETE_INTEGER.union(Scalars::of(&[F32, F16, F64]));
const INTEGER: Scalars = CONCRETE_INTEGER.with(AbstractInt);
const INTEGER_OR_BOOL: Scalars = INTEGER.with(Bool);
/// Vulkan has no trigonometry, powers or logarithms in double precision.
const TRANSCENDENTAL: Scalars = Scalars::of(&[AbstractFloat, F32, F16]);
const FLOAT: Scalars = TRANSCENDENTAL.with(F64);
const SIGNED: Scalars = FLOAT.union(Scalars::of(&[AbstractInt, I32, I16, I64]));
const NUMBER: Scalars = INTEGER.union(FLOAT);
const ANY: Scalars = NUMBER.with(Bool);
const ATOMIC_INTEGER: Scalars = Scalars::of(&[I32, U32, I64, U64]);
const ATOMIC_NUMBER: Scalars = ATOMIC_INTEGER.with(F32);
/// What stands for a cooperative matrix's component in the shader.
const MATRIX_SCALAR: Scalars = Scalars::of(&[I32, U32, F32, F16]);
const ONLY_BOOL: Scalars = Scalars::of(&[Bool]);
const ONLY_F32: Scalars = Scalars::of(&[F32]);
/// For an overload that does not mention `T`.
const NO_T: Scalars = Scalars::NONE;

const T: Pattern = Numeric(Shape::Lanes(1), Component::T);
/// `T` or `vecN<T>`.
const V: Pattern = Numeric(Shape::Either, Component::T);
const V_BOOL: Pattern = Numeric(Shape::Either, Component::Is(Bool));
const V_U32: Pattern = Numeric(Shape::Either, Component::Is(U32));
const V_EXPONENT: Pattern = Numeric(Shape::Either, Component::Exponent);
const VEC: Pattern = vec(N);
const VEC3: Pattern = Numeric(Shape::Lanes(3), Component::T);
const VEC_BOOL: Pattern = Numeric(Shape::Vector(N), Component::Is(Bool));
const BOOL: Pattern = fixed(1, Bool);
const UINT: Pattern = fixed(1, U32);
const REAL: Pattern = fixed(1, F32);
const INDEX: Pattern = Numeric(Shape::Lanes(1), Component::Index);

const COORDS: Pattern = Numeric(Shape::Coordinates, Component::Is(F32));
const TEXEL_COORDS: Pattern = Numeric(Shape::Coordinates, Component::Index);
const EXTENTS: Pattern = Numeric(Shape::Extents, Component::Is(U32));
const TEXEL: Pattern = Numeric(Shape::Texel, Component::Channel);
const GATHERED: Pattern = Numeric(Shape::Lanes(4), Component::Channel);
const SAMPLER: Pattern = Pattern::Sampler { comparison: false };
const COMPARISON: Pattern = Pattern::Sampler { comparison: true };

const ATOMIC_IN: Pattern = Pattern::AtomicPointer { writes: false };
const ATOMIC_OUT: Pattern = Pattern::AtomicPointer { writes: true };
const CHANNEL: Pattern = Numeric(Shape::Lanes(1), Component::Channel);

const QUERY: Pattern = Pattern::RayQueryPointer { vertex_return: false };
const RAY: Pattern = Pattern::Ray(RayStruct::Desc);
const INTERSECTION: Pattern = Pattern::Ray(RayStruct::Intersection);

/// A cooperative matrix of any role, whose components are `T`.
const M: Pattern = Pattern::Matrix(None);
const LEFT: Pattern = Pattern::Matrix(Some(MatrixRole::Left));
const RIGHT: Pattern = Pattern::Matrix(Some(MatrixRole::Right));
const SUM: Pattern = Pattern::Matrix(Some(MatrixRole::Result));
const ARRAY_IN: Pattern = Pattern::ArrayPointer { writes: false };
const ARRAY_OUT: Pattern = Pattern::ArrayPointer { writes: true };
const ELEMENT_IN: Pattern = Pattern::ElementPointer { writes: false };
const ELEMENT_OUT: Pattern = Pattern::ElementPointer { writes: true };

const fn fixed(lanes: u8, scalar: Scalar) -> Pattern {
    Numeric(Shape::Lanes(lanes), Component::Is(scalar))
}

const fn vec(size: Size) -> Pattern {
    Numeric(Shape::Vector(size), Component::T)
}

const fn mat(columns: Size, rows: Size) -> Pattern {
    Numeric(Shape::Matrix(columns, rows), Component::T)
}

/// `textures!(classes in layouts)`, where `LAYOUTS - A - B` leaves some out.
macro_rules! textures {
    ($($class:ident)|+ in $($layout:ident)|+ $(- $except:ident)*) => {
        Pattern::Texture(
            Textures::empty()$(.union(Textures::$class))+$(.union(Textures::$layout))+$(.difference(Textures::$except))*
        )
    };
}

macro_rules! builtins {
    ($($($op:ident)|+: $class:ident {
        $($(#[$extension:ident])? $scalars:ident ($($name:ident: $param:expr),*) -> $result:expr);* $(;)?
    })*) => {
        pub(super) const fn describe(op: Op) -> Builtin {
            match op {
                $($(Op::$op)|+ => Builtin::new(classes::$class, const {
                    &[$(Overload {
                        extension: builtins!(@needs $($extension)?),
                        scalars: $scalars,
                        params: &[$((stringify!($name), $param)),*],
                        result: $result,
                    }),*]
                }),)*
            }
        }
    };
    (@needs) => { None };
    (@needs $extension:ident) => { Some(Extension::$extension) };
}

builtins! {
    // What these three accept depends on a target type, so `check/typer/construct.rs` decides.
    Construct | Convert: OPERATOR {}
    Bitcast: BITCAST {}

    Negate: OPERATOR { SIGNED (e: V) -> V }
    Not: OPERATOR { ONLY_BOOL (e: V) -> V }
    Complement: OPERATOR { INTEGER (e: V) -> V }
    Add | Sub: OPERATOR {
        NUMBER (a: V, b: V) -> V;
        NUMBER (a: VEC, b: T) -> VEC;
        NUMBER (a: T, b: VEC) -> VEC;
        FLOAT (a: mat(C, R), b: mat(C, R)) -> mat(C, R);
        #[CooperativeMatrix] MATRIX_SCALAR (a: M, b: M) -> M;
    }
    Mul: OPERATOR {
        NUMBER (a: V, b: V) -> V;
        NUMBER (a: VEC, b: T) -> VEC;
        NUMBER (a: T, b: VEC) -> VEC;
        FLOAT (a: mat(C, R), b: vec(C)) -> vec(R);
        FLOAT (a: vec(R), b: mat(C, R)) -> vec(C);
        FLOAT (a: mat(N, R), b: mat(C, N)) -> mat(C, R);
        FLOAT (a: mat(C, R), b: T) -> mat(C, R);
        FLOAT (a: T, b: mat(C, R)) -> mat(C, R);
        #[CooperativeMatrix] MATRIX_SCALAR (a: M, b: T) -> M;
        #[CooperativeMatrix] MATRIX_SCALAR (a: T, b: M) -> M;
    }
    Div | Rem: OPERATOR {
        NUMBER (a: V, b: V) -> V;
        NUMBER (a: VEC, b: T) -> VEC;
        NUMBER (a: T, b: VEC) -> VEC;
    }
    And | Or: OPERATOR { INTEGER_OR_BOOL (a: V, b: V) -> V }
    Xor: OPERATOR { INTEGER (a: V, b: V) -> V }
    Shl | Shr: OPERATOR {
        INTEGER (a: V, b: V_U32) -> V;
        #[Int16] CONCRETE_INTEGER (a: V, b: Numeric(Shape::Either, Component::Is(U16))) -> V;
        #[Wgpu] CONCRETE_INTEGER (a: V, b: Numeric(Shape::Either, Component::Is(U64))) -> V;
    }
    Eq | Ne: OPERATOR { ANY (a: V, b: V) -> V_BOOL }
    Lt | Le | Gt | Ge: OPERATOR { NUMBER (a: V, b: V) -> V_BOOL }

    All | Any: CONST { ONLY_BOOL (e: V) -> T }
    Select: CONST {
        ANY (f: V, t: V, cond: BOOL) -> V;
        ANY (f: VEC, t: VEC, cond: VEC_BOOL) -> VEC;
    }
    ArrayLength: RUNTIME { NO_T (p: RuntimeArrayPointer) -> UINT }

    Acos | Acosh | Asin | Asinh | Atan | Atanh | Cos | Cosh | Degrees | Exp | Exp2 | Log | Log2 | Radians | Sin | Sinh
        | Tan | Tanh: CONST { TRANSCENDENTAL (e: V) -> V }
    Ceil | Floor | Fract | InverseSqrt | Round | Saturate | Sqrt | Trunc: CONST { FLOAT (e: V) -> V }
    Abs: CONST { NUMBER (e: V) -> V }
    Sign: CONST { SIGNED (e: V) -> V }
    Min | Max: CONST { NUMBER (e1: V, e2: V) -> V }
    Clamp: CONST { NUMBER (e: V, low: V, high: V) -> V }
    Atan2: CONST { TRANSCENDENTAL (y: V, x: V) -> V }
    Pow: CONST { TRANSCENDENTAL (base: V, exponent: V) -> V }
    Step: CONST { FLOAT (edge: V, x: V) -> V }
    Smoothstep: CONST { FLOAT (edge0: V, edge1: V, x: V) -> V }
    Fma: CONST { FLOAT (e1: V, e2: V, e3: V) -> V }
    Mix: CONST {
        FLOAT (e1: V, e2: V, e3: V) -> V;
        FLOAT (e1: VEC, e2: VEC, e3: T) -> VEC;
    }
    Frexp: CONST { FLOAT (e: V) -> Struct(ResultStruct::Frexp) }
    Modf: CONST { FLOAT (e: V) -> Struct(ResultStruct::Modf) }
    Ldexp: CONST { FLOAT (e1: V, e2: V_EXPONENT) -> V }
    QuantizeToF16: CONST { ONLY_F32 (e: V) -> V }

    Cross: CONST { FLOAT (a: VEC3, b: VEC3) -> VEC3 }
    Dot: CONST { NUMBER (e1: VEC, e2: VEC) -> T }
    Length: CONST { FLOAT (e: V) -> T }
    Distance: CONST { FLOAT (e1: V, e2: V) -> T }
    Normalize: CONST { FLOAT (e: VEC) -> VEC }
    FaceForward: CONST { FLOAT (e1: VEC, e2: VEC, e3: VEC) -> VEC }
    Reflect: CONST { FLOAT (incident: VEC, normal: VEC) -> VEC }
    Refract: CONST { FLOAT (incident: VEC, normal: VEC, ratio: T) -> VEC }
    Determinant: CONST { FLOAT (e: mat(C, C)) -> T }
    Transpose: CONST { FLOAT (e: mat(C, R)) -> mat(R, C) }

    CountLeadingZeros | CountOneBits | CountTrailingZeros | FirstLeadingBit | FirstTrailingBit | ReverseBits: CONST {
        CONCRETE_INTEGER (e: V) -> V
    }
    ExtractBits: CONST { CONCRETE_INTEGER (e: V, offset: UINT, count: UINT) -> V }
    InsertBits: CONST { CONCRETE_INTEGER (e: V, newbits: V, offset: UINT, count: UINT) -> V }
    AddSat | SubSat | HalvingAdd | RoundedHalvingAdd: INTEGER_OP { CONCRETE_INTEGER (a: V, b: V) -> V }
    Dot4U8Packed: CONST { NO_T (e1: UINT, e2: UINT) -> UINT }
    Dot4I8Packed: CONST { NO_T (e1: UINT, e2: UINT) -> fixed(1, I32) }

    Pack4x8snorm | Pack4x8unorm: CONST { NO_T (e: fixed(4, F32)) -> UINT }
    Pack4xI8 | Pack4xI8Clamp: CONST { NO_T (e: fixed(4, I32)) -> UINT }
    Pack4xU8 | Pack4xU8Clamp: CONST { NO_T (e: fixed(4, U32)) -> UINT }
    Pack2x16snorm | Pack2x16unorm | Pack2x16float: CONST { NO_T (e: fixed(2, F32)) -> UINT }
    Unpack4x8snorm | Unpack4x8unorm: CONST { NO_T (e: UINT) -> fixed(4, F32) }
    Unpack4xI8: CONST { NO_T (e: UINT) -> fixed(4, I32) }
    Unpack4xU8: CONST { NO_T (e: UINT) -> fixed(4, U32) }
    Unpack2x16snorm | Unpack2x16unorm | Unpack2x16float: CONST { NO_T (e: UINT) -> fixed(2, F32) }

    Dpdx | DpdxCoarse | DpdxFine | Dpdy | DpdyCoarse | DpdyFine | Fwidth | FwidthCoarse | FwidthFine: DERIVATIVE {
        ONLY_F32 (e: V) -> V
    }

    TextureDimensions: RUNTIME {
        NO_T (t: textures!(CLASSES in LAYOUTS)) -> EXTENTS;
        NO_T (t: textures!(FLOAT | INTEGER | DEPTH in LAYOUTS - MULTISAMPLED), level: INDEX) -> EXTENTS;
        #[TexelBuffers] NO_T (t: textures!(CLASSES in BUFFER)) -> EXTENTS;
    }
    TextureNumLayers: RUNTIME { NO_T (t: textures!(CLASSES in D2_ARRAY | CUBE_ARRAY)) -> UINT }
    TextureNumLevels: RUNTIME { NO_T (t: textures!(FLOAT | INTEGER | DEPTH in LAYOUTS - MULTISAMPLED)) -> UINT }
    TextureNumSamples: RUNTIME { NO_T (t: textures!(FLOAT | INTEGER | DEPTH in MULTISAMPLED)) -> UINT }
    TextureGather: RUNTIME {
        NO_T (component: ConstBelow(4), t: textures!(FLOAT | INTEGER in D2 | D2_ARRAY | CUBE | CUBE_ARRAY), s: SAMPLER,
            coords: COORDS, array_index: Layer, offset: Offset) -> GATHERED;
        NO_T (t: textures!(DEPTH in D2 | D2_ARRAY | CUBE | CUBE_ARRAY), s: SAMPLER,
            coords: COORDS, array_index: Layer, offset: Offset) -> GATHERED;
        #[Wgpu] NO_T (component: ConstBelow(1), t: textures!(DEPTH in D2 | D2_ARRAY | CUBE | CUBE_ARRAY), s: SAMPLER,
            coords: COORDS, array_index: Layer, offset: Offset) -> GATHERED;
    }
    TextureGatherCompare: RUNTIME {
        NO_T (t: textures!(DEPTH in D2 | D2_ARRAY | CUBE | CUBE_ARRAY), s: COMPARISON,
            coords: COORDS, array_index: Layer, depth_ref: REAL, offset: Offset) -> GATHERED
    }
    TextureLoad: TEXEL_LOAD {
        NO_T (t: textures!(FLOAT | INTEGER | DEPTH in D1 | D2 | D2_ARRAY | D3),
            coords: TEXEL_COORDS, array_index: Layer, level: INDEX) -> TEXEL;
        NO_T (t: textures!(FLOAT | INTEGER | DEPTH in MULTISAMPLED), coords: TEXEL_COORDS, sample_index: INDEX) -> TEXEL;
        NO_T (t: textures!(READABLE_STORAGE | EXTERNAL in D1 | D2 | D2_ARRAY | D3),
            coords: TEXEL_COORDS, array_index: Layer) -> TEXEL;
        #[TexelBuffers] NO_T (t: textures!(CLASSES in BUFFER), coords: TEXEL_COORDS) -> TEXEL;
    }
    TextureStore: EFFECT {
        NO_T (t: textures!(WRITABLE_STORAGE in D1 | D2 | D2_ARRAY | D3),
            coords: TEXEL_COORDS, array_index: Layer, value: TEXEL) -> Void;
        #[TexelBuffers] NO_T (t: textures!(WRITABLE_STORAGE in BUFFER), coords: TEXEL_COORDS, value: TEXEL) -> Void;
    }
    TextureAtomicAdd | TextureAtomicMax | TextureAtomicMin | TextureAtomicAnd | TextureAtomicOr
        | TextureAtomicXor: TEXTURE_ATOMIC {
        NO_T (t: textures!(ATOMIC_STORAGE in D1 | D2 | D2_ARRAY | D3),
            coords: TEXEL_COORDS, array_index: Layer, value: CHANNEL) -> Void
    }
    TextureSample: DERIVATIVE {
        NO_T (t: textures!(FLOAT | DEPTH in LAYOUTS - MULTISAMPLED), s: SAMPLER,
            coords: COORDS, array_index: Layer, offset: Offset) -> TEXEL;
        #[Wgpu] NO_T (t: textures!(FLOAT in D1), s: SAMPLER, coords: COORDS, offset: LineOffset) -> TEXEL;
    }
    TextureSampleBias: DERIVATIVE {
        NO_T (t: textures!(FLOAT in LAYOUTS - MULTISAMPLED - D1), s: SAMPLER,
            coords: COORDS, array_index: Layer, bias: REAL, offset: Offset) -> TEXEL
    }
    TextureSampleCompare: DERIVATIVE {
        NO_T (t: textures!(DEPTH in D2 | D2_ARRAY | CUBE | CUBE_ARRAY), s: COMPARISON,
            coords: COORDS, array_index: Layer, depth_ref: REAL, offset: Offset) -> REAL
    }
    TextureSampleCompareLevel: RUNTIME {
        NO_T (t: textures!(DEPTH in D2 | D2_ARRAY | CUBE | CUBE_ARRAY), s: COMPARISON,
            coords: COORDS, array_index: Layer, depth_ref: REAL, offset: Offset) -> REAL
    }
    TextureSampleGrad: RUNTIME {
        NO_T (t: textures!(FLOAT in LAYOUTS - MULTISAMPLED - D1), s: SAMPLER,
            coords: COORDS, array_index: Layer, ddx: COORDS, ddy: COORDS, offset: Offset) -> TEXEL;
        #[Wgpu] NO_T (t: textures!(FLOAT in D1), s: SAMPLER,
            coords: COORDS, ddx: COORDS, ddy: COORDS, offset: LineOffset) -> TEXEL;
        #[Wgpu] NO_T (t: textures!(DEPTH in D2 | D2_ARRAY | CUBE | CUBE_ARRAY), s: SAMPLER,
            coords: COORDS, array_index: Layer, ddx: COORDS, ddy: COORDS, offset: Offset) -> TEXEL;
    }
    TextureSampleLevel: RUNTIME {
        NO_T (t: textures!(FLOAT in LAYOUTS - MULTISAMPLED), s: SAMPLER,
            coords: COORDS, array_index: Layer, level: REAL, offset: Offset) -> TEXEL;
        NO_T (t: textures!(DEPTH in D2 | D2_ARRAY | CUBE | CUBE_ARRAY), s: SAMPLER,
            coords: COORDS, array_index: Layer, level: INDEX, offset: Offset) -> TEXEL;
        #[Wgpu] NO_T (t: textures!(FLOAT in D1), s: SAMPLER, coords: COORDS, level: REAL, offset: LineOffset) -> TEXEL;
    }
    TextureSampleBaseClampToEdge: RUNTIME {
        NO_T (t: textures!(FLOAT | EXTERNAL in D2), s: SAMPLER, coords: COORDS) -> TEXEL
    }

    AtomicLoad: ATOMIC_LOAD { ATOMIC_NUMBER (p: ATOMIC_IN) -> T }
    AtomicStore: ATOMIC_STORE { ATOMIC_NUMBER (p: ATOMIC_OUT, v: T) -> Void }
    AtomicAdd | AtomicSub | AtomicExchange: ATOMIC { ATOMIC_NUMBER (p: ATOMIC_OUT, v: T) -> T }
    AtomicMax | AtomicMin | AtomicAnd | AtomicOr | AtomicXor: ATOMIC { ATOMIC_INTEGER (p: ATOMIC_OUT, v: T) -> T }
    AtomicCompareExchangeWeak: ATOMIC {
        ATOMIC_INTEGER (p: ATOMIC_OUT, cmp: T, v: T) -> Struct(ResultStruct::CompareExchange)
    }
    AtomicStoreMax | AtomicStoreMin: ATOMIC_PAIR { NO_T (p: AtomicPairPointer, v: fixed(2, U32)) -> Void }

    StorageBarrier | TextureBarrier | WorkgroupBarrier: BARRIER { NO_T () -> Void }
    SubgroupBarrier: SUBGROUP_BARRIER { NO_T () -> Void }
    WorkgroupUniformLoad: BARRIER_LOAD { NO_T (p: WorkgroupPointer) -> Loaded }

    SubgroupAdd | SubgroupMul | SubgroupMax | SubgroupMin | SubgroupBroadcastFirst: SUBGROUP_WIDE {
        CONCRETE_NUMBER (e: V) -> V
    }
    SubgroupExclusiveAdd | SubgroupInclusiveAdd | SubgroupExclusiveMul | SubgroupInclusiveMul | QuadSwapDiagonal
        | QuadSwapX | QuadSwapY: SUBGROUP { CONCRETE_NUMBER (e: V) -> V }
    SubgroupAnd | SubgroupOr | SubgroupXor: SUBGROUP_WIDE { CONCRETE_INTEGER (e: V) -> V }
    SubgroupAll | SubgroupAny: SUBGROUP_WIDE { NO_T (e: BOOL) -> BOOL }
    SubgroupBallot: SUBGROUP_WIDE {
        NO_T (pred: BOOL) -> fixed(4, U32);
        #[Wgpu] NO_T () -> fixed(4, U32);
    }
    SubgroupElect: SUBGROUP { NO_T () -> BOOL }
    SubgroupBroadcast: SUBGROUP_WIDE { CONCRETE_NUMBER (e: V, id: ConstBelow(128)) -> V }
    QuadBroadcast: SUBGROUP { CONCRETE_NUMBER (e: V, id: ConstBelow(4)) -> V }
    SubgroupShuffle: SUBGROUP { CONCRETE_NUMBER (e: V, id: INDEX) -> V }
    SubgroupShuffleDown | SubgroupShuffleUp: SHUFFLE_BY_DELTA { CONCRETE_NUMBER (e: V, delta: UINT) -> V }
    SubgroupShuffleXor: SHUFFLE_BY_MASK { CONCRETE_NUMBER (e: V, mask: UINT) -> V }

    BufferView: BUFFER_VIEW { NO_T (p: BufferPointer, offset: INDEX) -> View }
    BufferArrayView: BUFFER_VIEW { NO_T (p: BufferPointer, offset: INDEX, size: INDEX) -> View }
    BufferLength: RUNTIME { NO_T (p: BufferPointer) -> UINT }

    RayQueryInitialize: RAY_QUERY { NO_T (query: QUERY, scene: AccelerationStructure, ray: RAY) -> Void }
    RayQueryProceed: RAY_QUERY { NO_T (query: QUERY) -> BOOL }
    RayQueryGenerateIntersection: RAY_QUERY { NO_T (query: QUERY, t: REAL) -> Void }
    RayQueryConfirmIntersection | RayQueryTerminate: RAY_QUERY { NO_T (query: QUERY) -> Void }
    RayQueryGetCommittedIntersection | RayQueryGetCandidateIntersection: RAY_QUERY {
        NO_T (query: QUERY) -> INTERSECTION
    }
    GetCommittedHitVertexPositions | GetCandidateHitVertexPositions: HIT_VERTICES {
        NO_T (query: Pattern::RayQueryPointer { vertex_return: true }) -> Triangle
    }

    TraceRay: TRACE { NO_T (scene: AccelerationStructure, ray: RAY, payload: PayloadPointer) -> Void }
    HitObjectTraceRay: HIT_OBJECT {
        NO_T (hit: HitObjectPointer, scene: AccelerationStructure, ray: RAY, payload: PayloadPointer) -> Void
    }
    HitObjectRecordMiss: HIT_OBJECT { NO_T (hit: HitObjectPointer, ray: RAY) -> Void }
    HitObjectRecordFromQuery: HIT_OBJECT { NO_T (hit: HitObjectPointer, query: QUERY) -> Void }
    HitObjectRecordEmpty: HIT_OBJECT { NO_T (hit: HitObjectPointer) -> Void }
    HitObjectExecuteShader: HIT_OBJECT { NO_T (hit: HitObjectPointer, payload: PayloadPointer) -> Void }
    HitObjectIsEmpty | HitObjectIsHit | HitObjectIsMiss: HIT_OBJECT_QUERY { NO_T (hit: HitObjectPointer) -> BOOL }
    HitObjectGetIntersection: HIT_OBJECT_QUERY { NO_T (hit: HitObjectPointer) -> INTERSECTION }
    ReorderThread: REORDER {
        NO_T (hit: HitObjectPointer) -> Void;
        NO_T (hint: UINT, bits: UINT) -> Void;
        NO_T (hit: HitObjectPointer, hint: UINT, bits: UINT) -> Void;
    }

    // `check/typer/matrices.rs` reads the template lists, and gives the results that are `Unnamed` here.
    MatrixFill: MATRIX_FILL {}
    SubgroupMatrixLoad: MATRIX_LOAD { NO_T (p: ARRAY_IN, offset: INDEX, stride: INDEX) -> Unnamed }
    SubgroupMatrixStore: MATRIX_STORE { MATRIX_SCALAR (p: ARRAY_OUT, offset: INDEX, value: M, stride: INDEX) -> Void }
    SubgroupMatrixMultiply: MATRIX { NO_T (left: LEFT, right: RIGHT) -> Unnamed }
    SubgroupMatrixMultiplyAccumulate: MATRIX { NO_T (left: LEFT, right: RIGHT, acc: SUM) -> SUM }
    SubgroupMatrixScalarAdd | SubgroupMatrixScalarSubtract | SubgroupMatrixScalarMultiply: MATRIX {
        MATRIX_SCALAR (matrix: M, value: T) -> M
    }
    CoopLoad | CoopLoadT: COOP_LOAD {
        NO_T (p: ELEMENT_IN) -> Unnamed;
        NO_T (p: ELEMENT_IN, stride: INDEX) -> Unnamed;
    }
    CoopStore | CoopStoreT: COOP_STORE {
        MATRIX_SCALAR (value: M, p: ELEMENT_OUT) -> Void;
        MATRIX_SCALAR (value: M, p: ELEMENT_OUT, stride: INDEX) -> Void;
    }
    CoopMultiplyAdd: COOP { NO_T (a: LEFT, b: RIGHT, c: SUM) -> SUM }

    // Its format says what the arguments are, so `check/typer/print.rs` decides.
    DebugPrintf: PRINT {}
}
