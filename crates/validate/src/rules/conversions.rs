//! Conversions between numbers, pointers and addresses.

use spirv::{AddressingModel, Op, StorageClass};

use super::arithmetic::{result_is, wrong_kind};
use super::cooperative::Matrix;
use crate::binary::Inst;
use crate::error::Check;
use crate::module::{FLOAT, INT, Module, NUMBER, Num, Traits, UINT};

pub fn numeric(m: &Module, i: &Inst) -> Check {
    let (from, to) = match i.op {
        Op::ConvertFToU => (FLOAT, UINT),
        Op::ConvertFToS => (FLOAT, INT),
        Op::ConvertSToF | Op::ConvertUToF => (INT, FLOAT),
        Op::UConvert => (INT, UINT),
        Op::FConvert => (FLOAT, FLOAT),
        _ => (INT, INT),
    };
    let (result, operand) = numbers(m, i)?;
    if !result.is(to) {
        return wrong_kind("the result type", to);
    }
    if !operand.is(from) {
        return wrong_kind("the operand", from);
    }
    require!(operand.count() == result.count(), "the operand must have the result's component count");
    if matches!(i.op, Op::UConvert | Op::SConvert | Op::FConvert) {
        require!(operand.width() != result.width(), "the operand's width must differ from the result's");
        return Ok(());
    }
    not_narrow(m, i)
}

/// Describes the result and the operand, or their components if they are cooperative matrices.
fn numbers(m: &Module, i: &Inst) -> Check<(Num, Num)> {
    Ok(match Matrix::of(m, i.ty) {
        Some(result) => (result.component, result.alike(m, i.arg(0))?.component),
        None => (m.num(i.ty), m.num(i.arg(0))),
    })
}

/// The operand was checked along with its other uses, in `ids`.
fn not_narrow(m: &Module, i: &Inst) -> Check {
    require!(
        !m.def(i.ty).traits.intersects(Traits::NARROW),
        "without Int8, Int16 or Float16, an 8- or 16-bit result can only come from a change of width"
    );
    Ok(())
}

pub fn quantize(m: &Module, i: &Inst) -> Check {
    result_is(m, i, FLOAT)?;
    require!(m.num(i.ty).width() == 32, "the result's components must be 32 bits wide");
    require!(m.type_of(i.arg(0)) == i.ty, "the operand must be of the result type");
    Ok(())
}

/// A pointer to an integer, or back.
pub fn address(m: &Module, i: &Inst) -> Check {
    let operand = m.type_of(i.arg(0));
    let (pointer, integer) = if i.op == Op::ConvertPtrToU {
        require!(m.num(i.ty).is_scalar(UINT), "the result type must be an unsigned integer scalar");
        let Some(pointer) = m.pointer(operand) else { fail!("the operand must be a pointer") };
        (pointer, m.num(i.ty))
    } else {
        let Some(pointer) = m.pointer(i.ty) else { fail!("the result type must be a pointer") };
        require!(m.num(operand).is_scalar(INT), "the operand must be an integer scalar");
        (pointer, m.num(operand))
    };
    require!(m.addressing != AddressingModel::Logical, "under logical addressing, a pointer has no address");
    require!(
        !m.vulkan() || integer.width() == 64,
        "a PhysicalStorageBuffer address must be 64 bits wide",
        "PhysicalStorageBuffer64-04710"
    );
    require!(!m.is_logical(pointer.class), "only a PhysicalStorageBuffer pointer has an address");
    Ok(())
}

/// A cast to or from the Generic storage class.
pub fn generic(m: &Module, i: &Inst) -> Check {
    use StorageClass::{CrossWorkgroup, Function, Generic, Workgroup};
    let Some(result) = m.pointer(i.ty) else { fail!("the result type must be a pointer") };
    let Some(operand) = m.pointer(m.type_of(i.arg(0))) else { fail!("the operand must be a pointer") };
    let is_specific = |class| matches!(class, Workgroup | CrossWorkgroup | Function);
    if i.op == Op::PtrCastToGeneric {
        require!(result.class == Generic, "the result must point into the Generic storage class");
        require!(is_specific(operand.class), "the operand must point into Workgroup, CrossWorkgroup or Function");
    } else {
        require!(is_specific(result.class), "the result must point into Workgroup, CrossWorkgroup or Function");
        require!(operand.class == Generic, "the operand must point into the Generic storage class");
    }
    require!(
        i.args.get(1).is_none_or(|&named| named == result.class as u32),
        "the result must point into the storage class that the instruction names"
    );
    require!(result.pointee == operand.pointee, "the operand and the result must point to the same type");
    Ok(())
}

pub fn bitcast(m: &Module, i: &Inst) -> Check {
    let operand = m.type_of(i.arg(0));
    let (to, from) = numbers(m, i)?;
    let pointers = (m.pointer(operand), m.pointer(i.ty));
    require!(pointers.1.is_some() || to.is(NUMBER), "the result type must be a pointer, or integers or floats");
    require!(pointers.0.is_some() || from.is(NUMBER), "the operand must be a pointer, or integers or floats");
    match pointers {
        (None, None) => require!(
            from.width() * from.count() == to.width() * to.count(),
            "the operand and the result must have the same number of bits"
        ),
        (Some(from), Some(to)) => {
            require!(from.class == to.class, "the operand and the result must point into the same storage class")
        }
        (Some(_), None) => holds_address(m, to)?,
        (None, Some(_)) => holds_address(m, from)?,
    }
    not_narrow(m, i)
}

fn holds_address(m: &Module, num: Num) -> Check {
    let vectors = m.version >= 5 || m.extensions.contains("SPV_KHR_physical_storage_buffer");
    require!(
        num.is_scalar(INT) || vectors && num.is(INT) && num.width() == 32,
        "a pointer casts only to and from an integer scalar or, from SPIR-V 1.5, a vector of 32-bit integers"
    );
    Ok(())
}
