//! Arithmetic, bit and derivative instructions.

use spirv::{Capability, Op};

use super::cooperative;
use crate::binary::Inst;
use crate::error::Check;
use crate::module::{FLOAT, INT, Module, Scalar, Stages, UINT};

/// Requires the result type to be a scalar or vector of one of `kinds`.
#[inline(always)]
pub fn result_is(m: &Module, i: &Inst, kinds: Scalar) -> Check {
    if m.num(i.ty).is(kinds) { Ok(()) } else { wrong_kind("the result type", kinds) }
}

#[cold]
pub fn wrong_kind(what: &str, kinds: Scalar) -> Check {
    let kind = match kinds {
        Scalar::BOOL => "bool",
        FLOAT => "float",
        UINT => "unsigned integer",
        INT => "integer",
        _ => "integer, float or bool",
    };
    fail_with!(Invalid, "{what} must be a scalar or vector of {kind} type")
}

#[inline(always)]
pub fn same_type(m: &Module, i: &Inst, kinds: Scalar) -> Check {
    if !m.num(i.ty).is(kinds) {
        return cooperative::componentwise(m, i, kinds);
    }
    require!(i.args.iter().all(|&operand| m.type_of(operand) == i.ty), "the operands must be of the result type");
    Ok(())
}

#[inline(always)]
pub fn integer(m: &Module, i: &Inst) -> Check {
    let result = m.num(i.ty);
    if !result.is(INT) {
        return cooperative::componentwise(m, i, INT);
    }
    require!(
        i.args.iter().all(|&operand| m.num(operand).is_sized_like(INT, result)),
        "the operands must be integers with the width and component count of the result"
    );
    Ok(())
}

pub fn scale(m: &Module, i: &Inst) -> Check {
    let component = if i.op == Op::VectorTimesScalar {
        require!(m.num(i.ty).is_vector(FLOAT), "the result type must be a float vector");
        m.component(i.ty)
    } else if m.def(i.ty).op == Op::TypeCooperativeMatrixKHR {
        m.def(i.ty).link
    } else {
        let Some(matrix) = m.matrix(i.ty) else { fail!("the result type must be a matrix") };
        matrix.component
    };
    require!(m.type_of(i.arg(0)) == i.ty, "the first operand must be of the result type");
    require!(m.type_of(i.arg(1)) == component, "the scalar must be of the result's component type");
    Ok(())
}

/// A product of vectors and matrices. Each is read as a matrix, so one rule serves all four opcodes.
pub fn product(m: &Module, i: &Inst) -> Check {
    let matrix = |ty| m.matrix(ty).map(|matrix| (matrix.component, matrix.rows, matrix.columns));
    let column = |ty| m.num(ty).is_vector(FLOAT).then(|| (m.component(ty), m.num(ty).count(), 1));
    let row = |ty| column(ty).map(|(component, count, _)| (component, 1, count));
    let (left, right) = (m.type_of(i.arg(0)), m.type_of(i.arg(1)));
    let shapes = match i.op {
        Op::VectorTimesMatrix => (row(left), matrix(right), row(i.ty)),
        Op::MatrixTimesVector => (matrix(left), column(right), column(i.ty)),
        Op::OuterProduct => (column(left), row(right), matrix(i.ty)),
        _ => (matrix(left), matrix(right), matrix(i.ty)),
    };
    let (Some((component, rows, inner)), Some(right), Some(result)) = shapes else {
        fail!("the operands and result must be the float vectors and matrices that the opcode names")
    };
    require!(component == right.0 && component == result.0, "the operands and result must share a component type");
    require!(inner == right.1, "the left operand must have as many columns as the right has rows");
    require!((rows, right.2) == (result.1, result.2), "the result must have the left's rows and the right's columns");
    Ok(())
}

pub fn dot(m: &Module, i: &Inst) -> Check {
    let vector = m.type_of(i.arg(0));
    require!(
        m.num(vector).is_vector(FLOAT) && m.type_of(i.arg(1)) == vector,
        "the operands must be float vectors of one type"
    );
    require!(m.component(vector) == i.ty, "the result type must be the operands' component type");
    Ok(())
}

pub fn integer_dot(m: &Module, i: &Inst) -> Check {
    let (result, left, right) = (m.num(i.ty), m.num(i.arg(0)), m.num(i.arg(1)));
    let unsigned = matches!(i.op, Op::UDot | Op::UDotAccSat);
    let accumulates = i.op >= Op::SDotAccSat;
    require!(result.is_scalar(INT), "the result type must be an integer scalar");
    require!(!unsigned || result.is(UINT), "the result type must be unsigned");
    require!(!accumulates || m.type_of(i.arg(2)) == i.ty, "the accumulator must be of the result type");
    require!(left.is(INT) && right.is_sized_like(INT, left), "the operands must be integers of one size");
    if left.count() == 1 {
        require!(left.width() == 32, "packed operands must be 32 bits wide");
        require!(i.args.len() == 3 + usize::from(accumulates), "packed operands need a packed vector format");
        require!(m.has(Capability::DotProductInput4x8BitPacked), "packed operands need DotProductInput4x8BitPacked");
        return Ok(());
    }
    require!(result.width() >= left.width(), "the result must be at least as wide as the operands' components");
    let four_bytes = (left.count(), left.width()) == (4, 8) && m.has(Capability::DotProductInput4x8Bit);
    require!(four_bytes || m.has(Capability::DotProductInputAll), "these operands need DotProductInputAll");
    require!(!unsigned || left.is(UINT), "the first operand must be unsigned");
    require!(matches!(i.op, Op::SDot | Op::SDotAccSat) || right.is(UINT), "the second operand must be unsigned");
    Ok(())
}

/// Arithmetic with a carry or a high half.
pub fn extended(m: &Module, i: &Inst) -> Check {
    let &[low, high] = m.members(i.ty) else { fail!("the result type must be a structure of two members") };
    let kinds = if i.op == Op::SMulExtended { INT } else { UINT };
    if !m.num(low).is(kinds) {
        return wrong_kind("each member of the result", kinds);
    }
    require!(
        high == low && i.args.iter().all(|&operand| m.type_of(operand) == low),
        "the operands and both members of the result must be of one type"
    );
    Ok(())
}

#[inline]
pub fn shift(m: &Module, i: &Inst) -> Check {
    result_is(m, i, INT)?;
    let (result, amount) = (m.num(i.ty), m.num(i.arg(1)));
    require!(m.num(i.arg(0)).is_sized_like(INT, result), "the base must be an integer of the result's size");
    require!(
        amount.is(INT) && amount.count() == result.count(),
        "the shift must be an integer with the result's component count"
    );
    Ok(())
}

pub fn bits(m: &Module, i: &Inst) -> Check {
    result_is(m, i, INT)?;
    let base = m.num(i.arg(0));
    if i.op == Op::BitCount {
        require!(
            base.is(INT) && base.count() == m.num(i.ty).count(),
            "the base must be an integer with the result's component count"
        );
    } else {
        let (values, range) = i.args.split_at(if i.op == Op::BitFieldInsert { 2 } else { 1 });
        require!(
            values.iter().all(|&value| m.type_of(value) == i.ty),
            "the base and insert must be of the result type"
        );
        require!(range.iter().all(|&id| m.num(id).is_scalar(INT)), "the offset and count must be integer scalars");
    }
    require!(!m.vulkan() || base.width() == 32, "the base must be 32 bits wide", in "RuntimeSpirv", "None-10824");
    Ok(())
}

pub fn derivative(m: &mut Module, i: &Inst) -> Check {
    same_type(m, i, FLOAT)?;
    require!(m.num(i.ty).width() == 32, "a derivative's components must be 32 bits wide");
    needs_derivatives(m, i);
    Ok(())
}

pub fn needs_derivatives(m: &mut Module, i: &Inst) {
    let rule = rule!("derivatives are only for fragment shaders, and others with a derivative group mode");
    m.restrict(i.at, Stages::WITH_DERIVATIVES, rule);
}
