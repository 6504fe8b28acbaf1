//! The GLSL.std.450 instructions.

use spirv::GlslStd450Op::{self, *};
use spirv::StorageClass;

use super::arithmetic::{integer, result_is, same_type};
use super::capabilities;
use crate::binary::Inst;
use crate::error::Check;
use crate::grammar::InstructionSet;
use crate::module::{FLOAT, INT, Module, Num, Scalar, Stages};

/// `i` holds only the operands after the instruction's number.
pub fn check(m: &mut Module, i: &Inst, number: u32) -> Check {
    let (Some(op), Some(grammar)) = (GlslStd450Op::from_u32(number), InstructionSet::GLSL.instruction(number)) else {
        fail!("GLSL.std.450 has no instruction with this number")
    };
    require!(i.args.len() == grammar.required.into(), "the instruction has the wrong number of operands");
    capabilities::enabled(m, grammar.capabilities.get(), || grammar.name.get().into())?;
    let (result, x) = (m.num(i.ty), m.type_of(i.arg(0)));
    match op {
        Round | RoundEven | Trunc | FAbs | FSign | Floor | Ceil | Fract | Sqrt | InverseSqrt | FMin | FMax | FClamp
        | FMix | Step | SmoothStep | Fma | Normalize | FaceForward | Reflect | NMin | NMax | NClamp => {
            same_type(m, i, FLOAT)?
        }
        Radians | Degrees | Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh
        | Atan2 | Pow | Exp | Log | Exp2 | Log2 => {
            same_type(m, i, FLOAT)?;
            require!(result.width() <= 32, "this instruction is only for 16- and 32-bit floats");
        }
        SAbs | SSign | UMin | SMin | UMax | SMax | UClamp | SClamp | FindILsb => integer(m, i)?,
        FindSMsb | FindUMsb => {
            integer(m, i)?;
            require!(result.width() == 32, "this instruction is only for 32-bit integers");
        }
        Cross => {
            same_type(m, i, FLOAT)?;
            require!(result.count() == 3, "a cross product is of three-component vectors");
        }
        Length | Distance => {
            require!(m.num(x).is(FLOAT) && m.component(x) == i.ty, "the operand must be floats of the result type");
            require!(i.args.iter().all(|&point| m.type_of(point) == x), "both points must be of one type");
        }
        Refract => {
            same_type(m, &Inst { args: &i.args[..2], ..*i }, FLOAT)?;
            require!(m.num(i.arg(2)).is_scalar(FLOAT), "the ratio of refraction must be a float scalar");
        }
        Determinant | MatrixInverse => {
            let Some(matrix) = m.matrix(x).filter(|matrix| matrix.rows == matrix.columns) else {
                fail!("the operand must be a square matrix")
            };
            require!(
                op != Determinant || i.ty == matrix.component,
                "the result must be of the matrix's component type"
            );
            require!(op != MatrixInverse || i.ty == x, "the operand must be of the result type");
        }
        Modf | ModfStruct | Frexp | FrexpStruct | Ldexp => split(m, i, op)?,
        PackSnorm4x8 | PackUnorm4x8 => pack(result, m.num(x), (INT, 32), (FLOAT, 4))?,
        PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16 => pack(result, m.num(x), (INT, 32), (FLOAT, 2))?,
        PackDouble2x32 => pack(result, m.num(x), (FLOAT, 64), (INT, 2))?,
        UnpackSnorm4x8 | UnpackUnorm4x8 => pack(m.num(x), result, (INT, 32), (FLOAT, 4))?,
        UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackHalf2x16 => pack(m.num(x), result, (INT, 32), (FLOAT, 2))?,
        UnpackDouble2x32 => pack(m.num(x), result, (FLOAT, 64), (INT, 2))?,
        InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset => interpolate(m, i, op)?,
        IMix => fail!("IMix is reserved"),
    }
    Ok(())
}

fn pack(packed: Num, unpacked: Num, (scalar, width): (Scalar, u32), (components, count): (Scalar, u32)) -> Check {
    let noun = |kinds| if kinds == FLOAT { "float" } else { "integer" };
    if !packed.is_scalar(scalar) || packed.width() != width {
        fail_with!(Invalid, "the packed value must be a {width}-bit {}", noun(scalar));
    }
    if !unpacked.is_32(components, count) {
        fail_with!(Invalid, "the unpacked value must be a vector of {count} 32-bit {}s", noun(components));
    }
    Ok(())
}

/// The instructions that relate a float to two parts: a fraction, and a whole part or an exponent.
fn split(m: &Module, i: &Inst, op: GlslStd450Op) -> Check {
    let (x, second) = (m.type_of(i.arg(0)), m.type_of(i.arg(1)));
    let (fraction, other) = match (op, m.members(i.ty), m.pointer(second)) {
        (ModfStruct | FrexpStruct, &[fraction, other], _) => (fraction, other),
        (ModfStruct | FrexpStruct, ..) => fail!("the result type must be a structure of two members"),
        (Ldexp, ..) => (i.ty, second),
        (_, _, Some(pointer)) => (i.ty, pointer.pointee),
        _ => fail!("the second operand must be a pointer"),
    };
    require!(m.num(x).is(FLOAT) && fraction == x, "the operand and the fraction must be floats of one type");
    if matches!(op, Modf | ModfStruct) {
        require!(other == x, "the whole part must be of the operand's type");
    } else {
        let exponent = m.num(other);
        require!(
            exponent.is(INT) && exponent.count() == m.num(x).count(),
            "the exponent must be integers, one for each of the operand's components"
        );
        require!(op == Ldexp || exponent.width() == 32, "the exponent must be 32 bits wide");
    }
    Ok(())
}

fn interpolate(m: &mut Module, i: &Inst, op: GlslStd450Op) -> Check {
    result_is(m, i, FLOAT)?;
    require!(m.num(i.ty).width() == 32, "only 32-bit floats can be interpolated");
    require!(
        m.pointer(m.type_of(i.arg(0))).is_some_and(|input| input.class == StorageClass::Input && input.pointee == i.ty),
        "the interpolant must point to an input of the result type"
    );
    require!(op != InterpolateAtSample || m.num(i.arg(1)).is_32(INT, 1), "the sample must be a 32-bit integer");
    require!(op != InterpolateAtOffset || m.num(i.arg(1)).is_32(FLOAT, 2), "the offset must be two 32-bit floats");
    m.restrict(i.at, Stages::FRAGMENT, rule!("only fragment shaders can interpolate"));
    Ok(())
}
