//! The ids of WGSL's operators and builtin functions.

use crate::spelled;

macro_rules! operations {
    ($($(#[$about:meta])* $family:ident { $($(#[$doc:meta])* $op:ident = $name:literal,)* })*) => {
        spelled! {
            /// An operation on values, with WGSL's operand order and meaning.
            pub enum Op { $($($(#[$doc])* $op = $name,)*)* }
        }

        /// The operations that are lowered alike.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Family { $($(#[$about])* $family,)* }

        impl Op {
            #[inline]
            pub const fn family(self) -> Family {
                match self { $($(Self::$op)|* => Family::$family,)* }
            }
        }
    };
}

operations! {
    Construct {
        /// A vector from one scalar (a splat) or from scalars and vectors; a matrix from columns or from scalars;
        /// an array or a structure from its parts. The arguments already have the result's component types.
        /// With none it is the zero value.
        Construct = "construct",
        /// A scalar, vector or matrix to the same shape over another scalar, as `u32(x)` does.
        Convert = "convert",
    }

    /// Not `&&` and `||`, which are control flow.
    Operator {
        Negate = "-x",
        Not = "!",
        Complement = "~",
        Add = "+",
        Sub = "-",
        Mul = "*",
        Div = "/",
        Rem = "%",
        And = "&",
        Or = "|",
        Xor = "^",
        Shl = "<<",
        Shr = ">>",
        Eq = "==",
        Ne = "!=",
        Lt = "<",
        Le = "<=",
        Gt = ">",
        Ge = ">=",
    }

    /// Builtins that need nothing but their operands.
    Math {
        Bitcast = "bitcast",
        All = "all",
        Any = "any",
        Select = "select",
        Abs = "abs",
        Acos = "acos",
        Acosh = "acosh",
        Asin = "asin",
        Asinh = "asinh",
        Atan = "atan",
        Atanh = "atanh",
        Atan2 = "atan2",
        Ceil = "ceil",
        Clamp = "clamp",
        Cos = "cos",
        Cosh = "cosh",
        CountLeadingZeros = "countLeadingZeros",
        CountOneBits = "countOneBits",
        CountTrailingZeros = "countTrailingZeros",
        Cross = "cross",
        Degrees = "degrees",
        Determinant = "determinant",
        Distance = "distance",
        Dot = "dot",
        Dot4U8Packed = "dot4U8Packed",
        Dot4I8Packed = "dot4I8Packed",
        Exp = "exp",
        Exp2 = "exp2",
        ExtractBits = "extractBits",
        FaceForward = "faceForward",
        FirstLeadingBit = "firstLeadingBit",
        FirstTrailingBit = "firstTrailingBit",
        Floor = "floor",
        Fma = "fma",
        Fract = "fract",
        Frexp = "frexp",
        InsertBits = "insertBits",
        InverseSqrt = "inverseSqrt",
        Ldexp = "ldexp",
        Length = "length",
        Log = "log",
        Log2 = "log2",
        Max = "max",
        Min = "min",
        Mix = "mix",
        Modf = "modf",
        Normalize = "normalize",
        Pow = "pow",
        QuantizeToF16 = "quantizeToF16",
        Radians = "radians",
        Reflect = "reflect",
        Refract = "refract",
        ReverseBits = "reverseBits",
        Round = "round",
        Saturate = "saturate",
        Sign = "sign",
        Sin = "sin",
        Sinh = "sinh",
        Smoothstep = "smoothstep",
        Sqrt = "sqrt",
        Step = "step",
        Tan = "tan",
        Tanh = "tanh",
        Transpose = "transpose",
        Trunc = "trunc",

        Pack4x8snorm = "pack4x8snorm",
        Pack4x8unorm = "pack4x8unorm",
        Pack4xI8 = "pack4xI8",
        Pack4xU8 = "pack4xU8",
        Pack4xI8Clamp = "pack4xI8Clamp",
        Pack4xU8Clamp = "pack4xU8Clamp",
        Pack2x16snorm = "pack2x16snorm",
        Pack2x16unorm = "pack2x16unorm",
        Pack2x16float = "pack2x16float",
        Unpack4x8snorm = "unpack4x8snorm",
        Unpack4x8unorm = "unpack4x8unorm",
        Unpack4xI8 = "unpack4xI8",
        Unpack4xU8 = "unpack4xU8",
        Unpack2x16snorm = "unpack2x16snorm",
        Unpack2x16unorm = "unpack2x16unorm",
        Unpack2x16float = "unpack2x16float",

        AddSat = "addSat",
        SubSat = "subSat",
        HalvingAdd = "halvingAdd",
        RoundedHalvingAdd = "roundedHalvingAdd",
    }

    Derivative {
        Dpdx = "dpdx",
        DpdxCoarse = "dpdxCoarse",
        DpdxFine = "dpdxFine",
        Dpdy = "dpdy",
        DpdyCoarse = "dpdyCoarse",
        DpdyFine = "dpdyFine",
        Fwidth = "fwidth",
        FwidthCoarse = "fwidthCoarse",
        FwidthFine = "fwidthFine",
    }

    Texture {
        TextureDimensions = "textureDimensions",
        TextureGather = "textureGather",
        TextureGatherCompare = "textureGatherCompare",
        TextureLoad = "textureLoad",
        TextureNumLayers = "textureNumLayers",
        TextureNumLevels = "textureNumLevels",
        TextureNumSamples = "textureNumSamples",
        TextureSample = "textureSample",
        TextureSampleBias = "textureSampleBias",
        TextureSampleCompare = "textureSampleCompare",
        TextureSampleCompareLevel = "textureSampleCompareLevel",
        TextureSampleGrad = "textureSampleGrad",
        TextureSampleLevel = "textureSampleLevel",
        TextureSampleBaseClampToEdge = "textureSampleBaseClampToEdge",
        TextureStore = "textureStore",
        TextureAtomicAdd = "textureAtomicAdd",
        TextureAtomicMax = "textureAtomicMax",
        TextureAtomicMin = "textureAtomicMin",
        TextureAtomicAnd = "textureAtomicAnd",
        TextureAtomicOr = "textureAtomicOr",
        TextureAtomicXor = "textureAtomicXor",
    }

    Atomic {
        AtomicLoad = "atomicLoad",
        AtomicStore = "atomicStore",
        AtomicAdd = "atomicAdd",
        AtomicSub = "atomicSub",
        AtomicMax = "atomicMax",
        AtomicMin = "atomicMin",
        AtomicAnd = "atomicAnd",
        AtomicOr = "atomicOr",
        AtomicXor = "atomicXor",
        AtomicExchange = "atomicExchange",
        AtomicCompareExchangeWeak = "atomicCompareExchangeWeak",
        AtomicStoreMax = "atomicStoreMax",
        AtomicStoreMin = "atomicStoreMin",
    }

    Barrier {
        StorageBarrier = "storageBarrier",
        TextureBarrier = "textureBarrier",
        WorkgroupBarrier = "workgroupBarrier",
        SubgroupBarrier = "subgroupBarrier",
        WorkgroupUniformLoad = "workgroupUniformLoad",
    }

    /// Quad operations too.
    Subgroup {
        SubgroupAdd = "subgroupAdd",
        SubgroupExclusiveAdd = "subgroupExclusiveAdd",
        SubgroupInclusiveAdd = "subgroupInclusiveAdd",
        SubgroupAll = "subgroupAll",
        SubgroupAnd = "subgroupAnd",
        SubgroupAny = "subgroupAny",
        SubgroupBallot = "subgroupBallot",
        SubgroupBroadcast = "subgroupBroadcast",
        SubgroupBroadcastFirst = "subgroupBroadcastFirst",
        SubgroupElect = "subgroupElect",
        SubgroupMax = "subgroupMax",
        SubgroupMin = "subgroupMin",
        SubgroupMul = "subgroupMul",
        SubgroupExclusiveMul = "subgroupExclusiveMul",
        SubgroupInclusiveMul = "subgroupInclusiveMul",
        SubgroupOr = "subgroupOr",
        SubgroupShuffle = "subgroupShuffle",
        SubgroupShuffleDown = "subgroupShuffleDown",
        SubgroupShuffleUp = "subgroupShuffleUp",
        SubgroupShuffleXor = "subgroupShuffleXor",
        SubgroupXor = "subgroupXor",
        QuadBroadcast = "quadBroadcast",
        QuadSwapDiagonal = "quadSwapDiagonal",
        QuadSwapX = "quadSwapX",
        QuadSwapY = "quadSwapY",
    }

    /// The lengths and views of bound memory.
    Buffer {
        ArrayLength = "arrayLength",
        BufferView = "bufferView",
        BufferArrayView = "bufferArrayView",
        BufferLength = "bufferLength",
    }

    /// The first argument is a variable of the calling function, or a `let` that points to one.
    RayQuery {
        RayQueryInitialize = "rayQueryInitialize",
        RayQueryProceed = "rayQueryProceed",
        RayQueryGenerateIntersection = "rayQueryGenerateIntersection",
        RayQueryConfirmIntersection = "rayQueryConfirmIntersection",
        RayQueryTerminate = "rayQueryTerminate",
        RayQueryGetCommittedIntersection = "rayQueryGetCommittedIntersection",
        RayQueryGetCandidateIntersection = "rayQueryGetCandidateIntersection",
        GetCommittedHitVertexPositions = "getCommittedHitVertexPositions",
        GetCandidateHitVertexPositions = "getCandidateHitVertexPositions",
    }

    /// A payload or a hit object is a whole variable, or a `let` that points to one.
    RayPipeline {
        TraceRay = "traceRay",
        HitObjectTraceRay = "hitObjectTraceRay",
        HitObjectRecordMiss = "hitObjectRecordMiss",
        HitObjectRecordFromQuery = "hitObjectRecordFromQuery",
        HitObjectRecordEmpty = "hitObjectRecordEmpty",
        HitObjectExecuteShader = "hitObjectExecuteShader",
        HitObjectIsEmpty = "hitObjectIsEmpty",
        HitObjectIsHit = "hitObjectIsHit",
        HitObjectIsMiss = "hitObjectIsMiss",
        HitObjectGetIntersection = "hitObjectGetIntersection",
        ReorderThread = "reorderThread",
    }

    /// Cooperative matrices, in Dawn's spelling and in wgpu's.
    ///
    /// However it is spelled, a load has the operands `(array, offset, stride, row_major)` and a store
    /// `(array, offset, matrix, stride, row_major)`. The array is a pointer, the offset and stride count its elements,
    /// and `row_major` is a constant.
    Matrix {
        /// The value constructor: a matrix with one scalar throughout.
        MatrixFill = "subgroup_matrix",
        SubgroupMatrixLoad = "subgroupMatrixLoad",
        SubgroupMatrixStore = "subgroupMatrixStore",
        SubgroupMatrixMultiply = "subgroupMatrixMultiply",
        SubgroupMatrixMultiplyAccumulate = "subgroupMatrixMultiplyAccumulate",
        SubgroupMatrixScalarAdd = "subgroupMatrixScalarAdd",
        SubgroupMatrixScalarSubtract = "subgroupMatrixScalarSubtract",
        SubgroupMatrixScalarMultiply = "subgroupMatrixScalarMultiply",
        CoopLoad = "coopLoad",
        CoopLoadT = "coopLoadT",
        CoopStore = "coopStore",
        CoopStoreT = "coopStoreT",
        CoopMultiplyAdd = "coopMultiplyAdd",
    }

    /// Its format is no value, so a checked program has a node of its own for it.
    Print {
        DebugPrintf = "debugPrintf",
    }
}
