//! How each operator and builtin is lowered. The table is one `match`, so a new [`Op`] does not compile without a row.

use shc_ir::alu::Alu;
use shc_ir::{Atomic, Derivative, MatrixOp, Memory, Ray, Reduction, Scan, Subgroup};
use shc_types::{Op, Scalar, ScalarKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Recipe {
    /// One operation, once its operands have one shape.
    Alu(ByScalar),
    /// Arithmetic that has no operation of its own.
    Composed(Composed),
    Derivative(Derivative),
    Texture(TextureBuiltin),
    Atomic(Atomic),
    /// On an `atomic<vec2u>`.
    AtomicPair(Atomic),
    Barrier(Memory),
    SubgroupBarrier,
    UniformLoad,
    Subgroup(Subgroup),
    /// Takes the direction as SPIR-V numbers it.
    QuadSwap(u32),
    ArrayLength,
    BufferLength,
    /// `bufferView`, or `bufferArrayView`, which takes a size too.
    View,
    Query(QueryBuiltin),
    Pipeline(PipelineBuiltin),
    Matrix(MatrixBuiltin),
    /// The checked program has a node of its own for it.
    NotAnOperation,
}

/// The operation for each kind of first operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ByScalar {
    float: Option<Alu>,
    signed: Option<Alu>,
    unsigned: Option<Alu>,
    bool: Option<Alu>,
}

impl ByScalar {
    #[inline]
    pub fn get(self, scalar: Scalar) -> Option<Alu> {
        match scalar.kind() {
            ScalarKind::Float => self.float,
            ScalarKind::Signed => self.signed,
            ScalarKind::Unsigned => self.unsigned,
            ScalarKind::Bool => self.bool,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Composed {
    Construct,
    Convert,
    Select,
    /// Four integers to a byte each, from their low bits or clamped.
    PackBytes,
    PackSignedBytesClamped,
    PackUnsignedBytesClamped,
    UnpackBytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextureBuiltin {
    Dimensions,
    Layers,
    Levels,
    Samples,
    Load,
    Store,
    Atomic(Atomic),
    Sample(Sampling),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum QueryBuiltin {
    Initialize,
    Proceed,
    Generate,
    Confirm,
    Terminate,
    Intersection(Which),
    VertexPositions(Which),
}

/// One of a query's two intersections, numbered as in SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Which {
    Candidate = 0,
    Committed = 1,
}

/// The builtins of ray tracing pipelines and their hit objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PipelineBuiltin {
    /// It takes the same arguments as this instruction.
    Direct(Ray),
    Trace,
    TraceIntoHit,
    RecordMiss,
    RecordFromQuery,
    Intersection,
    Reorder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MatrixBuiltin {
    Load,
    Store,
    Fill,
    /// With or without an addend.
    Multiply,
    WithScalar(MatrixOp),
}

/// The builtins that take a sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sampling {
    Implicit,
    Bias,
    Level,
    Gradient,
    Compare,
    CompareLevel,
    ClampToEdge,
    Gather,
    GatherCompare,
}

impl Recipe {
    /// Whether it needs nothing but its operands.
    #[inline]
    pub fn is_arithmetic(self) -> bool {
        matches!(self, Self::Alu(_) | Self::Composed(_))
    }

    /// Whether it reads values of other invocations, helpers included.
    pub fn sees_helpers(self) -> bool {
        use Sampling::{Bias, Compare, Implicit};
        matches!(self, Self::Derivative(_) | Self::Subgroup(_) | Self::QuadSwap(_))
            || matches!(self, Self::Texture(TextureBuiltin::Sample(Implicit | Bias | Compare)))
    }

    /// Whether it yields the value of an atomic.
    pub fn reads_atomic(self) -> bool {
        matches!(self, Self::Atomic(atomic) if atomic != Atomic::Store)
    }

    /// Whether it reads a lane of the subgroup that a run-time operand chooses.
    #[inline]
    pub fn shuffles(self) -> bool {
        use Subgroup::{Shuffle, ShuffleDown, ShuffleUp, ShuffleXor};
        matches!(self, Self::Subgroup(Shuffle | ShuffleXor | ShuffleUp | ShuffleDown))
    }
}

macro_rules! recipes {
    (
        by_scalar { $($op:ident: $float:tt $signed:tt $unsigned:tt $bool:tt;)* }
        floats { $($only:ident $(= $alu:ident)?),* }
        others { $($($other:ident)|+ => $recipe:expr,)* }
    ) => {
        const fn row(op: Op) -> Recipe {
            match op {
                $(Op::$op => recipes!(@row $float $signed $unsigned $bool),)*
                $(Op::$only => recipes!(@float $only $($alu)?),)*
                $($(Op::$other)|+ => $recipe,)*
            }
        }
    };
    (@float $alu:ident) => { recipes!(@row $alu - - -) };
    (@float $op:ident $alu:ident) => { recipes!(@row $alu - - -) };
    (@row $float:tt $signed:tt $unsigned:tt $bool:tt) => {
        Recipe::Alu(ByScalar {
            float: recipes!(@cell $float),
            signed: recipes!(@cell $signed),
            unsigned: recipes!(@cell $unsigned),
            bool: recipes!(@cell $bool),
        })
    };
    (@cell -) => { None };
    (@cell $alu:ident) => { Some(Alu::$alu) };
}

#[inline]
pub(crate) fn recipe(op: Op) -> Recipe {
    static ROWS: [Recipe; Op::ALL.len()] = {
        let (mut rows, mut index) = ([Recipe::NotAnOperation; Op::ALL.len()], 0);
        while index < rows.len() {
            rows[index] = row(Op::ALL[index]);
            index += 1;
        }
        rows
    };
    ROWS[op as usize]
}

const fn sample(sampling: Sampling) -> Recipe {
    Recipe::Texture(TextureBuiltin::Sample(sampling))
}

const fn reduce(reduction: Reduction, scan: Scan) -> Recipe {
    Recipe::Subgroup(Subgroup::Reduce(reduction, scan))
}

recipes! {
    // For a first operand that is floating-point, signed, unsigned or boolean.
    by_scalar {
        Negate: FNegate SNegate - -;
        Not: - - - LogicalNot;
        Complement: - Not Not -;
        Add: FAdd IAdd IAdd -;
        Sub: FSub ISub ISub -;
        Mul: FMul IMul IMul -;
        Div: FDiv WgslSDiv WgslUDiv -;
        Rem: FRem WgslSRem WgslURem -;
        And: - BitwiseAnd BitwiseAnd LogicalAnd;
        Or: - BitwiseOr BitwiseOr LogicalOr;
        Xor: - BitwiseXor BitwiseXor -;
        Shl: - WgslShl WgslShl -;
        Shr: - WgslSShr WgslUShr -;
        Eq: FOrdEqual IEqual IEqual LogicalEqual;
        Ne: FUnordNotEqual INotEqual INotEqual LogicalNotEqual;
        Lt: FOrdLessThan SLessThan ULessThan -;
        Le: FOrdLessThanEqual SLessThanEqual ULessThanEqual -;
        Gt: FOrdGreaterThan SGreaterThan UGreaterThan -;
        Ge: FOrdGreaterThanEqual SGreaterThanEqual UGreaterThanEqual -;
        Bitcast: Bitcast Bitcast Bitcast -;
        All: - - - All;
        Any: - - - Any;
        Abs: FAbs SAbs - -;
        Sign: FSign SSign - -;
        Min: NMin SMin UMin -;
        Max: NMax SMax UMax -;
        Clamp: WgslFClamp WgslSClamp WgslUClamp -;
        CountLeadingZeros: - WgslLeadingZeros WgslLeadingZeros -;
        CountTrailingZeros: - WgslTrailingZeros WgslTrailingZeros -;
        CountOneBits: - BitCount BitCount -;
        ReverseBits: - BitReverse BitReverse -;
        FirstLeadingBit: - FindSMsb FindUMsb -;
        FirstTrailingBit: - FindILsb FindILsb -;
        ExtractBits: - WgslSExtractBits WgslUExtractBits -;
        InsertBits: - WgslInsertBits WgslInsertBits -;
        AddSat: - IAddSatINTEL UAddSatINTEL -;
        SubSat: - ISubSatINTEL USubSatINTEL -;
        HalvingAdd: - IAverageINTEL UAverageINTEL -;
        RoundedHalvingAdd: - IAverageRoundedINTEL UAverageRoundedINTEL -;
        Dot4I8Packed: - - SDot -;
        Dot4U8Packed: - - UDot -;
        Unpack4x8snorm: - - UnpackSnorm4x8 -;
        Unpack4x8unorm: - - UnpackUnorm4x8 -;
        Unpack2x16snorm: - - UnpackSnorm2x16 -;
        Unpack2x16unorm: - - UnpackUnorm2x16 -;
        Unpack2x16float: - - UnpackHalf2x16 -;
    }
    floats {
        Acos, Acosh, Asin, Asinh, Atan, Atanh, Atan2, Ceil, Cos, Cosh, Cross, Degrees, Determinant, Distance, Dot,
        Exp, Exp2, FaceForward, Floor, Fma, Fract, InverseSqrt, Ldexp, Length, Log, Log2, Normalize, Pow, QuantizeToF16,
        Radians, Reflect, Refract, Sin, Sinh, Sqrt, Step, Tan, Tanh, Transpose, Trunc,
        Frexp = FrexpStruct, Modf = ModfStruct, Mix = FMix, Round = RoundEven, Saturate = WgslSaturate,
        Smoothstep = WgslSmoothStep, Pack4x8snorm = PackSnorm4x8, Pack4x8unorm = PackUnorm4x8,
        Pack2x16snorm = PackSnorm2x16, Pack2x16unorm = PackUnorm2x16, Pack2x16float = PackHalf2x16
    }
    others {
        Construct => Recipe::Composed(Composed::Construct),
        Convert => Recipe::Composed(Composed::Convert),
        Select => Recipe::Composed(Composed::Select),
        Pack4xI8 | Pack4xU8 => Recipe::Composed(Composed::PackBytes),
        Pack4xI8Clamp => Recipe::Composed(Composed::PackSignedBytesClamped),
        Pack4xU8Clamp => Recipe::Composed(Composed::PackUnsignedBytesClamped),
        Unpack4xI8 | Unpack4xU8 => Recipe::Composed(Composed::UnpackBytes),

        Dpdx => Recipe::Derivative(Derivative::X),
        DpdxCoarse => Recipe::Derivative(Derivative::CoarseX),
        DpdxFine => Recipe::Derivative(Derivative::FineX),
        Dpdy => Recipe::Derivative(Derivative::Y),
        DpdyCoarse => Recipe::Derivative(Derivative::CoarseY),
        DpdyFine => Recipe::Derivative(Derivative::FineY),
        Fwidth => Recipe::Derivative(Derivative::Width),
        FwidthCoarse => Recipe::Derivative(Derivative::CoarseWidth),
        FwidthFine => Recipe::Derivative(Derivative::FineWidth),

        TextureDimensions => Recipe::Texture(TextureBuiltin::Dimensions),
        TextureNumLayers => Recipe::Texture(TextureBuiltin::Layers),
        TextureNumLevels => Recipe::Texture(TextureBuiltin::Levels),
        TextureNumSamples => Recipe::Texture(TextureBuiltin::Samples),
        TextureLoad => Recipe::Texture(TextureBuiltin::Load),
        TextureStore => Recipe::Texture(TextureBuiltin::Store),
        TextureAtomicAdd => Recipe::Texture(TextureBuiltin::Atomic(Atomic::Add)),
        TextureAtomicMax => Recipe::Texture(TextureBuiltin::Atomic(Atomic::Max)),
        TextureAtomicMin => Recipe::Texture(TextureBuiltin::Atomic(Atomic::Min)),
        TextureAtomicAnd => Recipe::Texture(TextureBuiltin::Atomic(Atomic::And)),
        TextureAtomicOr => Recipe::Texture(TextureBuiltin::Atomic(Atomic::Or)),
        TextureAtomicXor => Recipe::Texture(TextureBuiltin::Atomic(Atomic::Xor)),
        TextureSample => sample(Sampling::Implicit),
        TextureSampleBias => sample(Sampling::Bias),
        TextureSampleLevel => sample(Sampling::Level),
        TextureSampleGrad => sample(Sampling::Gradient),
        TextureSampleCompare => sample(Sampling::Compare),
        TextureSampleCompareLevel => sample(Sampling::CompareLevel),
        TextureSampleBaseClampToEdge => sample(Sampling::ClampToEdge),
        TextureGather => sample(Sampling::Gather),
        TextureGatherCompare => sample(Sampling::GatherCompare),

        AtomicLoad => Recipe::Atomic(Atomic::Load),
        AtomicStore => Recipe::Atomic(Atomic::Store),
        AtomicAdd => Recipe::Atomic(Atomic::Add),
        AtomicSub => Recipe::Atomic(Atomic::Sub),
        AtomicMax => Recipe::Atomic(Atomic::Max),
        AtomicMin => Recipe::Atomic(Atomic::Min),
        AtomicAnd => Recipe::Atomic(Atomic::And),
        AtomicOr => Recipe::Atomic(Atomic::Or),
        AtomicXor => Recipe::Atomic(Atomic::Xor),
        AtomicExchange => Recipe::Atomic(Atomic::Exchange),
        AtomicCompareExchangeWeak => Recipe::Atomic(Atomic::CompareExchange),
        AtomicStoreMax => Recipe::AtomicPair(Atomic::Max),
        AtomicStoreMin => Recipe::AtomicPair(Atomic::Min),

        StorageBarrier => Recipe::Barrier(Memory::Storage),
        TextureBarrier => Recipe::Barrier(Memory::Texture),
        WorkgroupBarrier => Recipe::Barrier(Memory::Workgroup),
        SubgroupBarrier => Recipe::SubgroupBarrier,
        WorkgroupUniformLoad => Recipe::UniformLoad,

        SubgroupAdd => reduce(Reduction::Add, Scan::All),
        SubgroupInclusiveAdd => reduce(Reduction::Add, Scan::Inclusive),
        SubgroupExclusiveAdd => reduce(Reduction::Add, Scan::Exclusive),
        SubgroupMul => reduce(Reduction::Mul, Scan::All),
        SubgroupInclusiveMul => reduce(Reduction::Mul, Scan::Inclusive),
        SubgroupExclusiveMul => reduce(Reduction::Mul, Scan::Exclusive),
        SubgroupMin => reduce(Reduction::Min, Scan::All),
        SubgroupMax => reduce(Reduction::Max, Scan::All),
        SubgroupAnd => reduce(Reduction::And, Scan::All),
        SubgroupOr => reduce(Reduction::Or, Scan::All),
        SubgroupXor => reduce(Reduction::Xor, Scan::All),
        SubgroupAll => Recipe::Subgroup(Subgroup::All),
        SubgroupAny => Recipe::Subgroup(Subgroup::Any),
        SubgroupBallot => Recipe::Subgroup(Subgroup::Ballot),
        SubgroupElect => Recipe::Subgroup(Subgroup::Elect),
        SubgroupBroadcast => Recipe::Subgroup(Subgroup::Broadcast),
        SubgroupBroadcastFirst => Recipe::Subgroup(Subgroup::BroadcastFirst),
        SubgroupShuffle => Recipe::Subgroup(Subgroup::Shuffle),
        SubgroupShuffleDown => Recipe::Subgroup(Subgroup::ShuffleDown),
        SubgroupShuffleUp => Recipe::Subgroup(Subgroup::ShuffleUp),
        SubgroupShuffleXor => Recipe::Subgroup(Subgroup::ShuffleXor),
        QuadBroadcast => Recipe::Subgroup(Subgroup::QuadBroadcast),
        QuadSwapX => Recipe::QuadSwap(0),
        QuadSwapY => Recipe::QuadSwap(1),
        QuadSwapDiagonal => Recipe::QuadSwap(2),

        ArrayLength => Recipe::ArrayLength,
        BufferLength => Recipe::BufferLength,
        BufferView | BufferArrayView => Recipe::View,

        RayQueryInitialize => Recipe::Query(QueryBuiltin::Initialize),
        RayQueryProceed => Recipe::Query(QueryBuiltin::Proceed),
        RayQueryGenerateIntersection => Recipe::Query(QueryBuiltin::Generate),
        RayQueryConfirmIntersection => Recipe::Query(QueryBuiltin::Confirm),
        RayQueryTerminate => Recipe::Query(QueryBuiltin::Terminate),
        RayQueryGetCommittedIntersection => Recipe::Query(QueryBuiltin::Intersection(Which::Committed)),
        RayQueryGetCandidateIntersection => Recipe::Query(QueryBuiltin::Intersection(Which::Candidate)),
        GetCommittedHitVertexPositions => Recipe::Query(QueryBuiltin::VertexPositions(Which::Committed)),
        GetCandidateHitVertexPositions => Recipe::Query(QueryBuiltin::VertexPositions(Which::Candidate)),

        TraceRay => Recipe::Pipeline(PipelineBuiltin::Trace),
        HitObjectTraceRay => Recipe::Pipeline(PipelineBuiltin::TraceIntoHit),
        HitObjectRecordMiss => Recipe::Pipeline(PipelineBuiltin::RecordMiss),
        HitObjectRecordFromQuery => Recipe::Pipeline(PipelineBuiltin::RecordFromQuery),
        HitObjectRecordEmpty => Recipe::Pipeline(PipelineBuiltin::Direct(Ray::HitRecordEmpty)),
        HitObjectExecuteShader => Recipe::Pipeline(PipelineBuiltin::Direct(Ray::HitExecute)),
        HitObjectIsEmpty => Recipe::Pipeline(PipelineBuiltin::Direct(Ray::HitIsEmpty)),
        HitObjectIsHit => Recipe::Pipeline(PipelineBuiltin::Direct(Ray::HitIsHit)),
        HitObjectIsMiss => Recipe::Pipeline(PipelineBuiltin::Direct(Ray::HitIsMiss)),
        HitObjectGetIntersection => Recipe::Pipeline(PipelineBuiltin::Intersection),
        ReorderThread => Recipe::Pipeline(PipelineBuiltin::Reorder),

        SubgroupMatrixLoad | CoopLoad | CoopLoadT => Recipe::Matrix(MatrixBuiltin::Load),
        SubgroupMatrixStore | CoopStore | CoopStoreT => Recipe::Matrix(MatrixBuiltin::Store),
        MatrixFill => Recipe::Matrix(MatrixBuiltin::Fill),
        SubgroupMatrixMultiply | SubgroupMatrixMultiplyAccumulate | CoopMultiplyAdd => Recipe::Matrix(MatrixBuiltin::Multiply),
        SubgroupMatrixScalarAdd => Recipe::Matrix(MatrixBuiltin::WithScalar(MatrixOp::Add)),
        SubgroupMatrixScalarSubtract => Recipe::Matrix(MatrixBuiltin::WithScalar(MatrixOp::Subtract)),
        SubgroupMatrixScalarMultiply => Recipe::Matrix(MatrixBuiltin::WithScalar(MatrixOp::Scale)),

        DebugPrintf => Recipe::NotAnOperation,
    }
}
