// The one table of pure operations. `alu/mod.rs` and the rule compiler each include it.
//
//   Variant "name" (operands) -> result [flags] the evaluator's operation, and how it reads integers;
//
// `Slot` explains the letters, and `Flags` the flags. A variant without LOWERED is exactly the SPIR-V or GLSL.std.450
// instruction of that name, undefined cases and all.
operations! {
    IAdd "iadd" (I I) -> I [COMMUTES] Add Unsigned;
    ISub "isub" (I I) -> I [] Sub Unsigned;
    IMul "imul" (I I) -> I [COMMUTES] Mul Unsigned;
    SNegate "ineg" (I) -> I [] Negate Signed;
    SDiv "sdiv" (I I) -> I [COSTLY] Div Signed;
    UDiv "udiv" (I I) -> I [EXACT UNSIGNED COSTLY] Div Unsigned;
    // Vulkan defines this for operands that are not negative only.
    SRem "srem" (I I) -> I [COSTLY] Rem Signed;
    UMod "umod" (I I) -> I [EXACT UNSIGNED COSTLY] Rem Unsigned;
    SAbs "iabs" (I) -> I [EXTENDED] Abs Signed;
    SSign "isign" (I) -> I [OPTIONAL EXTENDED] Sign Signed;
    SMin "smin" (I I) -> I [COMMUTES EXTENDED] Min Signed;
    SMax "smax" (I I) -> I [COMMUTES EXTENDED] Max Signed;
    UMin "umin" (I I) -> I [COMMUTES EXTENDED] Min Unsigned;
    UMax "umax" (I I) -> I [COMMUTES EXTENDED] Max Unsigned;
    SClamp "sclamp" (I I I) -> I [EXTENDED] Clamp Signed;
    UClamp "uclamp" (I I I) -> I [EXTENDED] Clamp Unsigned;

    BitwiseAnd "iand" (I I) -> I [COMMUTES] And Unsigned;
    BitwiseOr "ior" (I I) -> I [COMMUTES] Or Unsigned;
    BitwiseXor "ixor" (I I) -> I [COMMUTES] Xor Unsigned;
    Not "inot" (I) -> I [] Complement Unsigned;
    ShiftLeftLogical "shl" (I I) -> I [] Shl Unsigned;
    ShiftRightLogical "ushr" (I I) -> I [] Shr Unsigned;
    ShiftRightArithmetic "sshr" (I I) -> I [] Shr Signed;
    BitCount "popcount" (I) -> I [] CountOneBits Unsigned;
    BitReverse "reverse" (I) -> I [EXACT] ReverseBits Unsigned;
    FindILsb "find_lsb" (I) -> I [EXTENDED] FirstTrailingBit Unsigned;
    FindUMsb "ufind_msb" (I) -> I [EXTENDED] FirstLeadingBit Unsigned;
    FindSMsb "sfind_msb" (I) -> I [EXTENDED] FirstLeadingBit Signed;
    BitFieldInsert "insert_bits" (I I U U) -> I [EXACT OPTIONAL] InsertBits Unsigned;
    BitFieldUExtract "uextract_bits" (I U U) -> I [EXACT OPTIONAL] ExtractBits Unsigned;
    BitFieldSExtract "sextract_bits" (I U U) -> I [EXACT OPTIONAL] ExtractBits Signed;

    IAddSatINTEL "iadd_sat" (I I) -> I [COMMUTES EXACT OPTIONAL] AddSat Signed;
    UAddSatINTEL "uadd_sat" (I I) -> I [COMMUTES EXACT UNSIGNED OPTIONAL] AddSat Unsigned;
    ISubSatINTEL "isub_sat" (I I) -> I [EXACT OPTIONAL] SubSat Signed;
    USubSatINTEL "usub_sat" (I I) -> I [EXACT UNSIGNED OPTIONAL] SubSat Unsigned;
    IAverageINTEL "ihadd" (I I) -> I [COMMUTES EXACT OPTIONAL] HalvingAdd Signed;
    UAverageINTEL "uhadd" (I I) -> I [COMMUTES EXACT UNSIGNED OPTIONAL] HalvingAdd Unsigned;
    IAverageRoundedINTEL "irhadd" (I I) -> I [COMMUTES EXACT OPTIONAL] RoundedHalvingAdd Signed;
    UAverageRoundedINTEL "urhadd" (I I) -> I [COMMUTES EXACT UNSIGNED OPTIONAL] RoundedHalvingAdd Unsigned;
    // These two take PackedVectorFormat4x8Bit, and two operands of one type.
    SDot "sdot4x8" (U U) -> U [COMMUTES OPTIONAL] Dot4I8Packed Signed;
    UDot "udot4x8" (U U) -> U [COMMUTES EXACT UNSIGNED OPTIONAL] Dot4U8Packed Unsigned;

    IEqual "ieq" (I I) -> B [COMMUTES] Eq Unsigned;
    INotEqual "ine" (I I) -> B [COMMUTES] Ne Unsigned;
    SLessThan "slt" (I I) -> B [] Lt Signed;
    SLessThanEqual "sle" (I I) -> B [] Le Signed;
    SGreaterThan "sgt" (I I) -> B [] Gt Signed;
    SGreaterThanEqual "sge" (I I) -> B [] Ge Signed;
    ULessThan "ult" (I I) -> B [] Lt Unsigned;
    ULessThanEqual "ule" (I I) -> B [] Le Unsigned;
    UGreaterThan "ugt" (I I) -> B [] Gt Unsigned;
    UGreaterThanEqual "uge" (I I) -> B [] Ge Unsigned;
    FOrdEqual "feq" (F F) -> B [COMMUTES] Eq Unsigned;
    FUnordNotEqual "fne" (F F) -> B [COMMUTES] Ne Unsigned;
    FOrdLessThan "flt" (F F) -> B [] Lt Unsigned;
    FOrdLessThanEqual "fle" (F F) -> B [] Le Unsigned;
    FOrdGreaterThan "fgt" (F F) -> B [] Gt Unsigned;
    FOrdGreaterThanEqual "fge" (F F) -> B [] Ge Unsigned;

    LogicalAnd "and" (B B) -> B [COMMUTES] And Unsigned;
    LogicalOr "or" (B B) -> B [COMMUTES] Or Unsigned;
    LogicalNot "not" (B) -> B [] Not Unsigned;
    LogicalEqual "beq" (B B) -> B [COMMUTES] Eq Unsigned;
    LogicalNotEqual "bne" (B B) -> B [COMMUTES] Ne Unsigned;
    All "all" (B) -> C [] All Unsigned;
    Any "any" (B) -> C [] Any Unsigned;
    // The condition, then the value if true, then the value if false.
    Select "select" (B T T) -> T [EXACT] Select Unsigned;

    Bitcast "bitcast" (X) -> Y [] Bitcast Unsigned;
    ConvertFToS "ftos" (G) -> I [] Convert Signed;
    ConvertFToU "ftou" (G) -> I [UNSIGNED] Convert Unsigned;
    ConvertSToF "stof" (J) -> F [] Convert Signed;
    ConvertUToF "utof" (J) -> F [] Convert Unsigned;
    FConvert "fconvert" (G) -> F [] Convert Unsigned;
    SConvert "sconvert" (J) -> I [] Convert Signed;
    UConvert "uconvert" (J) -> I [UNSIGNED] Convert Unsigned;
    QuantizeToF16 "quantize" (F) -> F [] QuantizeToF16 Unsigned;

    FAdd "fadd" (F F) -> F [COMMUTES] Add Unsigned;
    FSub "fsub" (F F) -> F [] Sub Unsigned;
    FMul "fmul" (F F) -> F [COMMUTES] Mul Unsigned;
    FDiv "fdiv" (F F) -> F [] Div Unsigned;
    FRem "frem" (F F) -> F [COSTLY] Rem Unsigned;
    FNegate "fneg" (F) -> F [] Negate Unsigned;
    FAbs "fabs" (F) -> F [EXTENDED] Abs Unsigned;
    FSign "fsign" (F) -> F [EXTENDED] Sign Unsigned;
    NMin "fmin" (F F) -> F [COMMUTES EXTENDED] Min Unsigned;
    NMax "fmax" (F F) -> F [COMMUTES EXTENDED] Max Unsigned;
    NClamp "fclamp" (F F F) -> F [EXTENDED] Clamp Unsigned;
    FMix "mix" (F F F) -> F [EXTENDED] Mix Unsigned;
    Fma "fma" (F F F) -> F [EXTENDED] Fma Unsigned;
    Floor "floor" (F) -> F [EXTENDED] Floor Unsigned;
    Ceil "ceil" (F) -> F [EXTENDED] Ceil Unsigned;
    Trunc "trunc" (F) -> F [EXTENDED] Trunc Unsigned;
    RoundEven "round" (F) -> F [EXTENDED] Round Unsigned;
    Fract "fract" (F) -> F [EXTENDED] Fract Unsigned;
    Step "step" (F F) -> F [EXTENDED] Step Unsigned;
    SmoothStep "smoothstep" (F F F) -> F [EXTENDED COSTLY] Smoothstep Unsigned;
    Radians "radians" (F) -> F [EXTENDED] Radians Unsigned;
    Degrees "degrees" (F) -> F [EXTENDED] Degrees Unsigned;
    Sin "sin" (F) -> F [EXTENDED COSTLY] Sin Unsigned;
    Cos "cos" (F) -> F [EXTENDED COSTLY] Cos Unsigned;
    Tan "tan" (F) -> F [EXTENDED COSTLY] Tan Unsigned;
    Asin "asin" (F) -> F [EXTENDED COSTLY] Asin Unsigned;
    Acos "acos" (F) -> F [EXTENDED COSTLY] Acos Unsigned;
    Atan "atan" (F) -> F [EXTENDED COSTLY] Atan Unsigned;
    Atan2 "atan2" (F F) -> F [EXTENDED COSTLY] Atan2 Unsigned;
    Sinh "sinh" (F) -> F [EXTENDED COSTLY] Sinh Unsigned;
    Cosh "cosh" (F) -> F [EXTENDED COSTLY] Cosh Unsigned;
    Tanh "tanh" (F) -> F [EXTENDED COSTLY] Tanh Unsigned;
    Asinh "asinh" (F) -> F [EXTENDED COSTLY] Asinh Unsigned;
    Acosh "acosh" (F) -> F [EXTENDED COSTLY] Acosh Unsigned;
    Atanh "atanh" (F) -> F [EXTENDED COSTLY] Atanh Unsigned;
    Pow "pow" (F F) -> F [EXTENDED COSTLY] Pow Unsigned;
    Exp "exp" (F) -> F [EXTENDED COSTLY] Exp Unsigned;
    Exp2 "exp2" (F) -> F [EXTENDED COSTLY] Exp2 Unsigned;
    Log "log" (F) -> F [EXTENDED COSTLY] Log Unsigned;
    Log2 "log2" (F) -> F [EXTENDED COSTLY] Log2 Unsigned;
    Sqrt "sqrt" (F) -> F [EXTENDED COSTLY] Sqrt Unsigned;
    InverseSqrt "rsqrt" (F) -> F [EXTENDED COSTLY] InverseSqrt Unsigned;
    Ldexp "ldexp" (F J) -> F [EXTENDED COSTLY] Ldexp Signed;
    // These two give the structures of `Store::result_struct`.
    ModfStruct "modf" (F) -> Y [EXTENDED COSTLY] Modf Signed;
    FrexpStruct "frexp" (F) -> Y [EXTENDED COSTLY] Frexp Signed;

    Dot "dot" (F F) -> S [COMMUTES] Dot Unsigned;
    Length "length" (F) -> S [EXTENDED COSTLY] Length Unsigned;
    Distance "distance" (F F) -> S [EXTENDED COSTLY] Distance Unsigned;
    Normalize "normalize" (F) -> F [EXTENDED COSTLY] Normalize Unsigned;
    Cross "cross" (F F) -> F [EXTENDED COSTLY] Cross Unsigned;
    FaceForward "face_forward" (F F F) -> F [EXTENDED COSTLY] FaceForward Unsigned;
    Reflect "reflect" (F F) -> F [EXTENDED COSTLY] Reflect Unsigned;
    Refract "refract" (F F S) -> F [EXTENDED COSTLY] Refract Unsigned;
    VectorTimesScalar "vec_times_scalar" (F S) -> F [] Mul Unsigned;
    MatrixTimesScalar "mat_times_scalar" (M S) -> M [COSTLY] Mul Unsigned;
    MatrixTimesVector "mat_times_vec" (M X) -> F [COSTLY] Mul Unsigned;
    VectorTimesMatrix "vec_times_mat" (X M) -> F [COSTLY] Mul Unsigned;
    MatrixTimesMatrix "mat_times_mat" (M M) -> M [COSTLY] Mul Unsigned;
    Transpose "transpose" (M) -> M [] Transpose Unsigned;
    Determinant "determinant" (M) -> S [EXTENDED COSTLY] Determinant Unsigned;

    PackSnorm4x8 "pack_snorm4x8" (X) -> U [EXTENDED COSTLY] Pack4x8snorm Unsigned;
    PackUnorm4x8 "pack_unorm4x8" (X) -> U [EXTENDED COSTLY] Pack4x8unorm Unsigned;
    PackSnorm2x16 "pack_snorm2x16" (X) -> U [EXTENDED COSTLY] Pack2x16snorm Unsigned;
    PackUnorm2x16 "pack_unorm2x16" (X) -> U [EXTENDED COSTLY] Pack2x16unorm Unsigned;
    PackHalf2x16 "pack_half2x16" (X) -> U [EXTENDED COSTLY] Pack2x16float Unsigned;
    UnpackSnorm4x8 "unpack_snorm4x8" (U) -> F [EXTENDED COSTLY] Unpack4x8snorm Unsigned;
    UnpackUnorm4x8 "unpack_unorm4x8" (U) -> F [EXTENDED COSTLY] Unpack4x8unorm Unsigned;
    UnpackSnorm2x16 "unpack_snorm2x16" (U) -> F [EXTENDED COSTLY] Unpack2x16snorm Unsigned;
    UnpackUnorm2x16 "unpack_unorm2x16" (U) -> F [EXTENDED COSTLY] Unpack2x16unorm Unsigned;
    UnpackHalf2x16 "unpack_half2x16" (U) -> F [EXTENDED COSTLY] Unpack2x16float Unsigned;

    // WGSL's meanings, defined for every operand.
    WgslSDiv "wgsl_sdiv" (I I) -> I [LOWERED] Div Signed;
    WgslUDiv "wgsl_udiv" (I I) -> I [LOWERED] Div Unsigned;
    WgslSRem "wgsl_srem" (I I) -> I [LOWERED] Rem Signed;
    WgslURem "wgsl_urem" (I I) -> I [LOWERED] Rem Unsigned;
    WgslShl "wgsl_shl" (I I) -> I [LOWERED] Shl Unsigned;
    WgslUShr "wgsl_ushr" (I I) -> I [LOWERED] Shr Unsigned;
    WgslSShr "wgsl_sshr" (I I) -> I [LOWERED] Shr Signed;
    WgslInsertBits "wgsl_insert_bits" (I I U U) -> I [LOWERED] InsertBits Unsigned;
    WgslUExtractBits "wgsl_uextract_bits" (I U U) -> I [LOWERED] ExtractBits Unsigned;
    WgslSExtractBits "wgsl_sextract_bits" (I U U) -> I [LOWERED] ExtractBits Signed;
    WgslLeadingZeros "wgsl_clz" (I) -> I [LOWERED] CountLeadingZeros Unsigned;
    WgslTrailingZeros "wgsl_ctz" (I) -> I [LOWERED] CountTrailingZeros Unsigned;
    WgslSClamp "wgsl_sclamp" (I I I) -> I [LOWERED] Clamp Signed;
    WgslUClamp "wgsl_uclamp" (I I I) -> I [LOWERED] Clamp Unsigned;
    WgslFClamp "wgsl_fclamp" (F F F) -> F [LOWERED] Clamp Unsigned;
    WgslSaturate "wgsl_saturate" (F) -> F [LOWERED] Saturate Unsigned;
    WgslSmoothStep "wgsl_smoothstep" (F F F) -> F [LOWERED] Smoothstep Unsigned;
    WgslFToS "wgsl_ftos" (G) -> I [LOWERED] Convert Signed;
    WgslFToU "wgsl_ftou" (G) -> I [LOWERED] Convert Unsigned;
    WgslBoolToInt "wgsl_btoi" (B) -> I [LOWERED] Convert Unsigned;
    WgslBoolToFloat "wgsl_btof" (B) -> F [LOWERED] Convert Unsigned;
    WgslIntToBool "wgsl_itob" (I) -> B [LOWERED] Convert Unsigned;
    WgslFloatToBool "wgsl_ftob" (F) -> B [LOWERED] Convert Unsigned;
}
