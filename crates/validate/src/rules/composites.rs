//! Building composites and taking them apart.

use spirv::Op;

use crate::binary::Inst;
use crate::error::Check;
use crate::module::{ANY_SCALAR, INT, Module};

pub fn dynamic(m: &Module, i: &Inst) -> Check {
    let vector = m.type_of(i.arg(0));
    require!(m.num(vector).is_vector(ANY_SCALAR), "the first operand must be a vector");
    let (component, index) = if i.op == Op::VectorInsertDynamic {
        require!(vector == i.ty, "the vector must be of the result type");
        (m.type_of(i.arg(1)), i.arg(2))
    } else {
        (i.ty, i.arg(1))
    };
    require!(component == m.component(vector), "the component must be of the vector's component type");
    require!(m.num(index).is_scalar(INT), "the index must be an integer scalar");
    Ok(())
}

pub fn shuffle(m: &Module, i: &Inst) -> Check {
    const UNDEFINED_COMPONENT: u32 = u32::MAX;
    let (result, first, second, picks) = (m.num(i.ty), m.num(i.arg(0)), m.num(i.arg(1)), i.args_from(2));
    require!(result.is_vector(ANY_SCALAR), "the result type must be a vector");
    require!(
        [first, second].iter().all(|vector| vector.count() > 1 && vector.component() == result.component()),
        "both operands must be vectors of the result's component type"
    );
    require!(picks.len() == result.count() as usize, "there must be one index for each component of the result");
    require!(
        picks.iter().all(|&pick| pick < first.count() + second.count() || pick == UNDEFINED_COMPONENT),
        "an index is past the components of both vectors"
    );
    Ok(())
}

#[inline(always)]
pub fn construct(m: &Module, i: &Inst) -> Check {
    let result = m.num(i.ty);
    if result.count() < 2 {
        return constituents(m, i);
    }
    require!(i.args.len() >= 2, "a vector is made from at least two constituents");
    let mut count = 0;
    for &constituent in i.args {
        let num = m.num(constituent);
        require!(num.component() == result.component(), "each constituent must be of the result's component type");
        count += num.count();
    }
    require!(count == result.count(), "the constituents must add up to the result's component count");
    Ok(())
}

/// Requires one operand for each of the result type's immediate parts.
pub fn constituents(m: &Module, i: &Inst) -> Check {
    let ty = m.def(i.ty);
    let mut types = i.args.iter().map(|&constituent| m.type_of(constituent));
    let (count, types_match) = match ty.op {
        Op::TypeVector | Op::TypeMatrix => (Some(m.operand(i.ty, 1).into()), types.all(|part| part == ty.link)),
        Op::TypeArray => (m.array_length(i.ty), types.all(|part| part == ty.link)),
        // One value fills every component.
        Op::TypeCooperativeMatrixKHR => (Some(1), types.all(|part| part == ty.link)),
        Op::TypeStruct => {
            let members = m.members(i.ty);
            (Some(members.len() as i64), types.zip(members).all(|(part, &member)| part == member))
        }
        _ => fail!("the result type must be a vector, matrix, array or structure"),
    };
    require!(count.is_none_or(|count| count == i.args.len() as i64), "there must be one constituent for each part");
    require!(types_match, "each constituent must have the type of the part that it fills");
    Ok(())
}

/// The type reached from `ty` by literal indices.
#[inline(always)]
fn part(m: &Module, mut ty: u32, indices: &[u32]) -> Check<u32> {
    require!(!indices.is_empty(), "there must be at least one index");
    require!(indices.len() <= 255, Limit: "an instruction may have at most 255 indices");
    for &index in indices {
        let def = m.def(ty);
        let (inner, in_range) = match def.op {
            Op::TypeVector => (def.link, index < def.num.count()),
            Op::TypeMatrix => (def.link, index < m.operand(ty, 1)),
            Op::TypeArray | Op::TypeRuntimeArray => (def.link, m.array_length(ty).is_none_or(|n| i64::from(index) < n)),
            // How many components an invocation holds is the device's choice.
            Op::TypeCooperativeMatrixKHR => (def.link, true),
            Op::TypeStruct => m.operands(ty).get(index as usize).map_or((0, false), |&member| (member, true)),
            _ => fail!("an index is applied to something that is not a composite"),
        };
        require!(in_range, "an index is out of range");
        ty = inner;
    }
    Ok(ty)
}

#[inline(always)]
pub fn extract(m: &Module, i: &Inst) -> Check {
    require!(part(m, m.type_of(i.arg(0)), i.args_from(1))? == i.ty, "the result type must be that of the part indexed");
    Ok(())
}

pub fn insert(m: &Module, i: &Inst) -> Check {
    require!(m.type_of(i.arg(1)) == i.ty, "the composite must be of the result type");
    require!(
        part(m, i.ty, i.args_from(2))? == m.type_of(i.arg(0)),
        "the object must have the type of the part indexed"
    );
    Ok(())
}

pub fn transpose(m: &Module, i: &Inst) -> Check {
    let (Some(result), Some(operand)) = (m.matrix(i.ty), m.matrix(m.type_of(i.arg(0)))) else {
        fail!("the operand and the result must be matrices")
    };
    require!(
        (result.component, result.rows, result.columns) == (operand.component, operand.columns, operand.rows),
        "the result must have the operand's component type, with rows and columns exchanged"
    );
    Ok(())
}

pub fn copy_logical(m: &mut Module, i: &Inst) -> Check {
    let operand = m.type_of(i.arg(0));
    require!(operand != i.ty, "the result type must differ from the operand's");
    require!(match_logically(m, i.ty, operand), "the two types must be the same apart from their decorations");
    Ok(())
}

fn match_logically(m: &mut Module, a: u32, b: u32) -> bool {
    // A mismatch ends validation, so a pair can be recorded before it is known to match.
    if a == b || !m.matching_types.insert((a, b)) {
        return true;
    }
    match (m.def(a).op, m.def(b).op, m.operands(a), m.operands(b)) {
        (Op::TypeArray, Op::TypeArray, &[a, a_length], &[b, b_length]) => {
            a_length == b_length && match_logically(m, a, b)
        }
        (Op::TypeStruct, Op::TypeStruct, a, b) => {
            a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| match_logically(m, a, b))
        }
        _ => false,
    }
}
