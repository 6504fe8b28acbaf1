//! The rows of the table.

/// Calls the macro `$with` on all the rows, each of this form:
///
/// ```text
/// Variant "name" (operands) -> result [flags] the evaluator's operation, and how it reads integers;
/// ```
///
/// `Slot` explains the classes of operands, and `Flags` the flags. A variant without LOWERED is exactly the SPIR-V or
/// GLSL.std.450 instruction of that name, undefined cases and all.
#[macro_export]
#[rustfmt::skip]
macro_rules! with_operations { ($with:ident) => { $with! {
    IAdd "iadd" (Int Int) -> Int [COMMUTES] Add Unsigned;
    ISub "isub" (Int Int) -> Int [] Sub Unsigned;
    IMul "imul" (Int Int) -> Int [COMMUTES] Mul Unsigned;
    SNegate "ineg" (Int) -> Int [] Negate Signed;
    SDiv "sdiv" (Int Int) -> Int [COSTLY] Div Signed;
    UDiv "udiv" (Int Int) -> Int [EXACT UNSIGNED COSTLY] Div Unsigned;
    // Vulkan defines this for operands that are not negative only.
    SRem "srem" (Int Int) -> Int [COSTLY] Rem Signed;
    UMod "umod" (Int Int) -> Int [EXACT UNSIGNED COSTLY] Rem Unsigned;
    SAbs "iabs" (Int) -> Int [EXTENDED] Abs Signed;
    SSign "isign" (Int) -> Int [OPTIONAL EXTENDED] Sign Signed;
    SMin "smin" (Int Int) -> Int [COMMUTES EXTENDED] Min Signed;
    SMax "smax" (Int Int) -> Int [COMMUTES EXTENDED] Max Signed;
    UMin "umin" (Int Int) -> Int [COMMUTES EXTENDED] Min Unsigned;
    UMax "umax" (Int Int) -> Int [COMMUTES EXTENDED] Max Unsigned;
    SClamp "sclamp" (Int Int Int) -> Int [EXTENDED] Clamp Signed;
    UClamp "uclamp" (Int Int Int) -> Int [EXTENDED] Clamp Unsigned;

    BitwiseAnd "iand" (Int Int) -> Int [COMMUTES] And Unsigned;
    BitwiseOr "ior" (Int Int) -> Int [COMMUTES] Or Unsigned;
    BitwiseXor "ixor" (Int Int) -> Int [COMMUTES] Xor Unsigned;
    Not "inot" (Int) -> Int [] Complement Unsigned;
    ShiftLeftLogical "shl" (Int Int) -> Int [] Shl Unsigned;
    ShiftRightLogical "ushr" (Int Int) -> Int [] Shr Unsigned;
    ShiftRightArithmetic "sshr" (Int Int) -> Int [] Shr Signed;
    BitCount "popcount" (Int) -> Int [] CountOneBits Unsigned;
    BitReverse "reverse" (Int) -> Int [EXACT] ReverseBits Unsigned;
    FindILsb "find_lsb" (Int) -> Int [EXTENDED] FirstTrailingBit Unsigned;
    FindUMsb "ufind_msb" (Int) -> Int [EXTENDED] FirstLeadingBit Unsigned;
    FindSMsb "sfind_msb" (Int) -> Int [EXTENDED] FirstLeadingBit Signed;
    BitFieldInsert "insert_bits" (Int Int Word Word) -> Int [EXACT OPTIONAL] InsertBits Unsigned;
    BitFieldUExtract "uextract_bits" (Int Word Word) -> Int [EXACT OPTIONAL] ExtractBits Unsigned;
    BitFieldSExtract "sextract_bits" (Int Word Word) -> Int [EXACT OPTIONAL] ExtractBits Signed;

    IAddSatINTEL "iadd_sat" (Int Int) -> Int [COMMUTES EXACT OPTIONAL] AddSat Signed;
    UAddSatINTEL "uadd_sat" (Int Int) -> Int [COMMUTES EXACT UNSIGNED OPTIONAL] AddSat Unsigned;
    ISubSatINTEL "isub_sat" (Int Int) -> Int [EXACT OPTIONAL] SubSat Signed;
    USubSatINTEL "usub_sat" (Int Int) -> Int [EXACT UNSIGNED OPTIONAL] SubSat Unsigned;
    IAverageINTEL "ihadd" (Int Int) -> Int [COMMUTES EXACT OPTIONAL] HalvingAdd Signed;
    UAverageINTEL "uhadd" (Int Int) -> Int [COMMUTES EXACT UNSIGNED OPTIONAL] HalvingAdd Unsigned;
    IAverageRoundedINTEL "irhadd" (Int Int) -> Int [COMMUTES EXACT OPTIONAL] RoundedHalvingAdd Signed;
    UAverageRoundedINTEL "urhadd" (Int Int) -> Int [COMMUTES EXACT UNSIGNED OPTIONAL] RoundedHalvingAdd Unsigned;
    // These two take PackedVectorFormat4x8Bit, and two operands of one type.
    SDot "sdot4x8" (Word Word) -> Word [COMMUTES OPTIONAL] Dot4I8Packed Signed;
    UDot "udot4x8" (Word Word) -> Word [COMMUTES EXACT UNSIGNED OPTIONAL] Dot4U8Packed Unsigned;

    IEqual "ieq" (Int Int) -> Bool [COMMUTES] Eq Unsigned;
    INotEqual "ine" (Int Int) -> Bool [COMMUTES] Ne Unsigned;
    SLessThan "slt" (Int Int) -> Bool [] Lt Signed;
    SLessThanEqual "sle" (Int Int) -> Bool [] Le Signed;
    SGreaterThan "sgt" (Int Int) -> Bool [] Gt Signed;
    SGreaterThanEqual "sge" (Int Int) -> Bool [] Ge Signed;
    ULessThan "ult" (Int Int) -> Bool [] Lt Unsigned;
    ULessThanEqual "ule" (Int Int) -> Bool [] Le Unsigned;
    UGreaterThan "ugt" (Int Int) -> Bool [] Gt Unsigned;
    UGreaterThanEqual "uge" (Int Int) -> Bool [] Ge Unsigned;
    FOrdEqual "feq" (Float Float) -> Bool [COMMUTES] Eq Unsigned;
    FUnordNotEqual "fne" (Float Float) -> Bool [COMMUTES] Ne Unsigned;
    FOrdLessThan "flt" (Float Float) -> Bool [] Lt Unsigned;
    FOrdLessThanEqual "fle" (Float Float) -> Bool [] Le Unsigned;
    FOrdGreaterThan "fgt" (Float Float) -> Bool [] Gt Unsigned;
    FOrdGreaterThanEqual "fge" (Float Float) -> Bool [] Ge Unsigned;

    LogicalAnd "and" (Bool Bool) -> Bool [COMMUTES] And Unsigned;
    LogicalOr "or" (Bool Bool) -> Bool [COMMUTES] Or Unsigned;
    LogicalNot "not" (Bool) -> Bool [] Not Unsigned;
    LogicalEqual "beq" (Bool Bool) -> Bool [COMMUTES] Eq Unsigned;
    LogicalNotEqual "bne" (Bool Bool) -> Bool [COMMUTES] Ne Unsigned;
    All "all" (Bool) -> OneBool [] All Unsigned;
    Any "any" (Bool) -> OneBool [] Any Unsigned;
    // The condition, then the value if true, then the value if false.
    Select "select" (Bool Chosen Chosen) -> Chosen [EXACT] Select Unsigned;

    Bitcast "bitcast" (OtherOperand) -> OtherResult [] Bitcast Unsigned;
    ConvertFToS "ftos" (AnyFloat) -> Int [] Convert Signed;
    ConvertFToU "ftou" (AnyFloat) -> Int [UNSIGNED] Convert Unsigned;
    ConvertSToF "stof" (AnyInt) -> Float [] Convert Signed;
    ConvertUToF "utof" (AnyInt) -> Float [] Convert Unsigned;
    FConvert "fconvert" (AnyFloat) -> Float [] Convert Unsigned;
    SConvert "sconvert" (AnyInt) -> Int [] Convert Signed;
    UConvert "uconvert" (AnyInt) -> Int [UNSIGNED] Convert Unsigned;
    QuantizeToF16 "quantize" (Float) -> Float [] QuantizeToF16 Unsigned;

    FAdd "fadd" (Float Float) -> Float [COMMUTES] Add Unsigned;
    FSub "fsub" (Float Float) -> Float [] Sub Unsigned;
    FMul "fmul" (Float Float) -> Float [COMMUTES] Mul Unsigned;
    FDiv "fdiv" (Float Float) -> Float [] Div Unsigned;
    FRem "frem" (Float Float) -> Float [COSTLY] Rem Unsigned;
    FNegate "fneg" (Float) -> Float [] Negate Unsigned;
    FAbs "fabs" (Float) -> Float [EXTENDED] Abs Unsigned;
    FSign "fsign" (Float) -> Float [EXTENDED] Sign Unsigned;
    NMin "fmin" (Float Float) -> Float [COMMUTES EXTENDED] Min Unsigned;
    NMax "fmax" (Float Float) -> Float [COMMUTES EXTENDED] Max Unsigned;
    NClamp "fclamp" (Float Float Float) -> Float [EXTENDED] Clamp Unsigned;
    FMix "mix" (Float Float Float) -> Float [EXTENDED] Mix Unsigned;
    Fma "fma" (Float Float Float) -> Float [EXTENDED] Fma Unsigned;
    Floor "floor" (Float) -> Float [EXTENDED] Floor Unsigned;
    Ceil "ceil" (Float) -> Float [EXTENDED] Ceil Unsigned;
    Trunc "trunc" (Float) -> Float [EXTENDED] Trunc Unsigned;
    RoundEven "round" (Float) -> Float [EXTENDED] Round Unsigned;
    Fract "fract" (Float) -> Float [EXTENDED] Fract Unsigned;
    Step "step" (Float Float) -> Float [EXTENDED] Step Unsigned;
    SmoothStep "smoothstep" (Float Float Float) -> Float [EXTENDED COSTLY] Smoothstep Unsigned;
    Radians "radians" (Float) -> Float [EXTENDED] Radians Unsigned;
    Degrees "degrees" (Float) -> Float [EXTENDED] Degrees Unsigned;
    Sin "sin" (Float) -> Float [EXTENDED COSTLY] Sin Unsigned;
    Cos "cos" (Float) -> Float [EXTENDED COSTLY] Cos Unsigned;
    Tan "tan" (Float) -> Float [EXTENDED COSTLY] Tan Unsigned;
    Asin "asin" (Float) -> Float [EXTENDED COSTLY] Asin Unsigned;
    Acos "acos" (Float) -> Float [EXTENDED COSTLY] Acos Unsigned;
    Atan "atan" (Float) -> Float [EXTENDED COSTLY] Atan Unsigned;
    Atan2 "atan2" (Float Float) -> Float [EXTENDED COSTLY] Atan2 Unsigned;
    Sinh "sinh" (Float) -> Float [EXTENDED COSTLY] Sinh Unsigned;
    Cosh "cosh" (Float) -> Float [EXTENDED COSTLY] Cosh Unsigned;
    Tanh "tanh" (Float) -> Float [EXTENDED COSTLY] Tanh Unsigned;
    Asinh "asinh" (Float) -> Float [EXTENDED COSTLY] Asinh Unsigned;
    Acosh "acosh" (Float) -> Float [EXTENDED COSTLY] Acosh Unsigned;
    Atanh "atanh" (Float) -> Float [EXTENDED COSTLY] Atanh Unsigned;
    Pow "pow" (Float Float) -> Float [EXTENDED COSTLY] Pow Unsigned;
    Exp "exp" (Float) -> Float [EXTENDED COSTLY] Exp Unsigned;
    Exp2 "exp2" (Float) -> Float [EXTENDED COSTLY] Exp2 Unsigned;
    Log "log" (Float) -> Float [EXTENDED COSTLY] Log Unsigned;
    Log2 "log2" (Float) -> Float [EXTENDED COSTLY] Log2 Unsigned;
    Sqrt "sqrt" (Float) -> Float [EXTENDED COSTLY] Sqrt Unsigned;
    InverseSqrt "rsqrt" (Float) -> Float [EXTENDED COSTLY] InverseSqrt Unsigned;
    Ldexp "ldexp" (Float AnyInt) -> Float [EXTENDED COSTLY] Ldexp Signed;
    // These two give the structures of `Store::result_struct`.
    ModfStruct "modf" (Float) -> OtherResult [EXTENDED COSTLY] Modf Signed;
    FrexpStruct "frexp" (Float) -> OtherResult [EXTENDED COSTLY] Frexp Signed;

    Dot "dot" (Float Float) -> OneFloat [COMMUTES] Dot Unsigned;
    Length "length" (Float) -> OneFloat [EXTENDED COSTLY] Length Unsigned;
    Distance "distance" (Float Float) -> OneFloat [EXTENDED COSTLY] Distance Unsigned;
    Normalize "normalize" (Float) -> Float [EXTENDED COSTLY] Normalize Unsigned;
    Cross "cross" (Float Float) -> Float [EXTENDED COSTLY] Cross Unsigned;
    FaceForward "face_forward" (Float Float Float) -> Float [EXTENDED COSTLY] FaceForward Unsigned;
    Reflect "reflect" (Float Float) -> Float [EXTENDED COSTLY] Reflect Unsigned;
    Refract "refract" (Float Float OneFloat) -> Float [EXTENDED COSTLY] Refract Unsigned;
    VectorTimesScalar "vec_times_scalar" (Float OneFloat) -> Float [] Mul Unsigned;
    MatrixTimesScalar "mat_times_scalar" (Matrix OneFloat) -> Matrix [COSTLY] Mul Unsigned;
    MatrixTimesVector "mat_times_vec" (Matrix OtherOperand) -> Float [COSTLY] Mul Unsigned;
    VectorTimesMatrix "vec_times_mat" (OtherOperand Matrix) -> Float [COSTLY] Mul Unsigned;
    MatrixTimesMatrix "mat_times_mat" (Matrix Matrix) -> Matrix [COSTLY] Mul Unsigned;
    Transpose "transpose" (Matrix) -> Matrix [] Transpose Unsigned;
    Determinant "determinant" (Matrix) -> OneFloat [EXTENDED COSTLY] Determinant Unsigned;

    PackSnorm4x8 "pack_snorm4x8" (OtherOperand) -> Word [EXTENDED COSTLY] Pack4x8snorm Unsigned;
    PackUnorm4x8 "pack_unorm4x8" (OtherOperand) -> Word [EXTENDED COSTLY] Pack4x8unorm Unsigned;
    PackSnorm2x16 "pack_snorm2x16" (OtherOperand) -> Word [EXTENDED COSTLY] Pack2x16snorm Unsigned;
    PackUnorm2x16 "pack_unorm2x16" (OtherOperand) -> Word [EXTENDED COSTLY] Pack2x16unorm Unsigned;
    PackHalf2x16 "pack_half2x16" (OtherOperand) -> Word [EXTENDED COSTLY] Pack2x16float Unsigned;
    UnpackSnorm4x8 "unpack_snorm4x8" (Word) -> Float [EXTENDED COSTLY] Unpack4x8snorm Unsigned;
    UnpackUnorm4x8 "unpack_unorm4x8" (Word) -> Float [EXTENDED COSTLY] Unpack4x8unorm Unsigned;
    UnpackSnorm2x16 "unpack_snorm2x16" (Word) -> Float [EXTENDED COSTLY] Unpack2x16snorm Unsigned;
    UnpackUnorm2x16 "unpack_unorm2x16" (Word) -> Float [EXTENDED COSTLY] Unpack2x16unorm Unsigned;
    UnpackHalf2x16 "unpack_half2x16" (Word) -> Float [EXTENDED COSTLY] Unpack2x16float Unsigned;

    // WGSL's meanings, defined for every operand.
    WgslSDiv "wgsl_sdiv" (Int Int) -> Int [LOWERED] Div Signed;
    WgslUDiv "wgsl_udiv" (Int Int) -> Int [LOWERED] Div Unsigned;
    WgslSRem "wgsl_srem" (Int Int) -> Int [LOWERED] Rem Signed;
    WgslURem "wgsl_urem" (Int Int) -> Int [LOWERED] Rem Unsigned;
    WgslShl "wgsl_shl" (Int Int) -> Int [LOWERED] Shl Unsigned;
    WgslUShr "wgsl_ushr" (Int Int) -> Int [LOWERED] Shr Unsigned;
    WgslSShr "wgsl_sshr" (Int Int) -> Int [LOWERED] Shr Signed;
    WgslInsertBits "wgsl_insert_bits" (Int Int Word Word) -> Int [LOWERED] InsertBits Unsigned;
    WgslUExtractBits "wgsl_uextract_bits" (Int Word Word) -> Int [LOWERED] ExtractBits Unsigned;
    WgslSExtractBits "wgsl_sextract_bits" (Int Word Word) -> Int [LOWERED] ExtractBits Signed;
    WgslLeadingZeros "wgsl_clz" (Int) -> Int [LOWERED] CountLeadingZeros Unsigned;
    WgslTrailingZeros "wgsl_ctz" (Int) -> Int [LOWERED] CountTrailingZeros Unsigned;
    WgslSClamp "wgsl_sclamp" (Int Int Int) -> Int [LOWERED] Clamp Signed;
    WgslUClamp "wgsl_uclamp" (Int Int Int) -> Int [LOWERED] Clamp Unsigned;
    WgslFClamp "wgsl_fclamp" (Float Float Float) -> Float [LOWERED] Clamp Unsigned;
    WgslSaturate "wgsl_saturate" (Float) -> Float [LOWERED] Saturate Unsigned;
    WgslSmoothStep "wgsl_smoothstep" (Float Float Float) -> Float [LOWERED] Smoothstep Unsigned;
    WgslFToS "wgsl_ftos" (AnyFloat) -> Int [LOWERED] Convert Signed;
    WgslFToU "wgsl_ftou" (AnyFloat) -> Int [LOWERED] Convert Unsigned;
    WgslBoolToInt "wgsl_btoi" (Bool) -> Int [LOWERED] Convert Unsigned;
    WgslBoolToFloat "wgsl_btof" (Bool) -> Float [LOWERED] Convert Unsigned;
    WgslIntToBool "wgsl_itob" (Int) -> Bool [LOWERED] Convert Unsigned;
    WgslFloatToBool "wgsl_ftob" (Float) -> Bool [LOWERED] Convert Unsigned;
} } }
