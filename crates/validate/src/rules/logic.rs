//! Comparisons and selection.

use spirv::Op;

use super::arithmetic::{result_is, wrong_kind};
use crate::binary::Inst;
use crate::error::Check;
use crate::module::{BOOL, Module, Scalar};

pub fn reduce(m: &Module, i: &Inst) -> Check {
    require!(m.num(i.ty).is_scalar(BOOL), "the result type must be bool");
    require!(m.num(i.arg(0)).is_vector(BOOL), "the operand must be a vector of bools");
    Ok(())
}

/// A comparison of two numbers, or a test of one.
#[inline]
pub fn compare(m: &Module, i: &Inst, kinds: Scalar) -> Check {
    result_is(m, i, BOOL)?;
    let left = m.num(i.arg(0));
    if !left.is(kinds) {
        return wrong_kind("each operand", kinds);
    }
    require!(left.count() == m.num(i.ty).count(), "the operands must have the result's component count");
    require!(
        i.args.get(1).is_none_or(|&right| m.num(right).is_sized_like(kinds, left)),
        "the operands must be of one kind, width and component count"
    );
    Ok(())
}

pub fn select(m: &Module, i: &Inst) -> Check {
    let (result, condition) = (m.def(i.ty), m.num(i.arg(0)));
    match result.op {
        Op::TypeBool | Op::TypeInt | Op::TypeFloat | Op::TypeVector | Op::TypePointer => {}
        Op::TypeMatrix | Op::TypeArray | Op::TypeStruct => {
            require!(m.version >= 4, "selecting a matrix, array or structure needs SPIR-V 1.4")
        }
        _ => fail!("the result type must be a scalar, a composite or a pointer"),
    }
    require!(condition.is(BOOL), "the condition must be a bool or a vector of bools");
    require!(
        condition.count() == result.num.count().max(1) || m.version >= 4 && condition.count() == 1,
        "the condition must have the result's component count, or from SPIR-V 1.4 be a scalar"
    );
    require!(m.type_of(i.arg(1)) == i.ty && m.type_of(i.arg(2)) == i.ty, "both objects must be of the result type");
    Ok(())
}
