//! Cooperative matrices, whose components are spread over the invocations of a scope.
//!
//! Core arithmetic and conversions take them too. Those rules come here when a result is not a scalar or a vector.

use spirv::{
    CooperativeMatrixLayout as Layout, CooperativeMatrixOperands as Operands, CooperativeMatrixUse as Use,
    MemoryAccess, Op, Scope, StorageClass,
};

use super::arithmetic::wrong_kind;
use super::memory;
use crate::binary::Inst;
use crate::error::Check;
use crate::module::{Def, INT, Module, NUMBER, Num, Scalar, Traits, UINT};

/// A cooperative matrix type. A specialisation constant is `None`, and may turn out to match anything.
#[derive(Clone, Copy)]
pub struct Matrix {
    pub component: Num,
    scope: Option<i64>,
    rows: Option<i64>,
    columns: Option<i64>,
    role: Option<i64>,
}

impl Matrix {
    pub fn of(m: &Module, ty: u32) -> Option<Self> {
        let (Op::TypeCooperativeMatrixKHR, &[component, scope, rows, columns, role]) = (m.def(ty).op, m.operands(ty))
        else {
            return None;
        };
        let [scope, rows, columns, role] = [scope, rows, columns, role].map(|id| m.constant(id));
        Some(Self { component: m.num(component), scope, rows, columns, role })
    }

    /// The type of `operand`, which must differ from this one in nothing but its components.
    pub fn alike(&self, m: &Module, operand: u32) -> Check<Self> {
        let Some(other) = Self::of(m, m.type_of(operand)) else { fail!("the operand must be a cooperative matrix") };
        let pairs = [
            [self.scope, other.scope],
            [self.rows, other.rows],
            [self.columns, other.columns],
            [self.role, other.role],
        ];
        require!(pairs.iter().all(|pair| agree(pair)), "the operand must have the result's scope, size and use");
        Ok(other)
    }
}

fn agree(values: &[Option<i64>]) -> bool {
    values.iter().flatten().min() == values.iter().flatten().max()
}

pub fn declare_type(m: &Module, i: &Inst, def: &mut Def) -> Check {
    let component = m.def(i.arg(0));
    require!(
        matches!(component.op, Op::TypeInt | Op::TypeFloat),
        "a cooperative matrix's components must be of an integer or float scalar type"
    );
    require!(
        i.args_from(1).iter().all(|&id| m.def(id).is_constant() && m.num(id).is_32(INT, 1)),
        "a cooperative matrix's scope, rows, columns and use must be 32-bit integer constants"
    );
    let [scope, rows, columns, role] = [1, 2, 3, 4].map(|index| m.constant(i.arg(index)));
    require!(
        scope.is_none_or(|scope| scope == Scope::Subgroup as i64 || scope == Scope::Workgroup as i64),
        "a cooperative matrix's scope must be Workgroup or Subgroup",
        "Scope-12243"
    );
    require!([rows, columns].iter().flatten().all(|&count| count > 0), "a cooperative matrix cannot be empty");
    require!(
        role.is_none_or(|role| Use::from_u32(role as u32).is_some()),
        "a cooperative matrix's use must be MatrixA, MatrixB or MatrixAccumulator"
    );
    (def.link, def.traits) = (i.arg(0), component.traits | Traits::COOPERATIVE_MATRIX);
    Ok(())
}

/// Arithmetic on each component, where the result type is not a scalar or vector of one of `kinds`.
#[cold]
pub fn componentwise(m: &Module, i: &Inst, kinds: Scalar) -> Check {
    use Op::*;
    let takes_matrices =
        matches!(i.op, FNegate | FAdd | FSub | FMul | FDiv | SNegate | IAdd | ISub | IMul | SDiv | UDiv);
    let Some(result) = Matrix::of(m, i.ty).filter(|result| takes_matrices && result.component.is(kinds)) else {
        return wrong_kind("the result type", kinds);
    };
    for &operand in i.args {
        let component = result.alike(m, operand)?.component;
        require!(component.is_sized_like(kinds, result.component), "the operands must have the result's components");
    }
    Ok(())
}

/// Whether `op` is one of those that [`instruction`] checks.
pub fn is_instruction(op: Op) -> bool {
    (Op::CooperativeMatrixLoadKHR..=Op::CooperativeMatrixLengthKHR).contains(&op)
}

pub fn instruction(m: &mut Module, i: &Inst) -> Check {
    match i.op {
        Op::CooperativeMatrixLoadKHR => transfer(m, i, i.ty, i.args_from(1), MemoryAccess::MAKE_POINTER_AVAILABLE),
        Op::CooperativeMatrixStoreKHR => {
            transfer(m, i, m.type_of(i.arg(1)), i.args_from(2), MemoryAccess::MAKE_POINTER_VISIBLE)
        }
        Op::CooperativeMatrixMulAddKHR => multiply_add(m, i),
        _ => {
            require!(m.num(i.ty).is_32(UINT, 1), "the result type must be a 32-bit unsigned integer");
            require!(Matrix::of(m, i.arg(0)).is_some(), "the operand must be a cooperative matrix type");
            Ok(())
        }
    }
}

/// A load or store of a matrix of type `ty`. `rest` is the layout, the stride and the memory operands.
fn transfer(m: &mut Module, i: &Inst, ty: u32, rest: &[u32], banned: MemoryAccess) -> Check {
    use StorageClass::{PhysicalStorageBuffer, StorageBuffer, Workgroup};
    require!(Matrix::of(m, ty).is_some(), "what is loaded or stored must be a cooperative matrix");
    let pointer = memory::dereference(m, i.arg(0))?;
    require!(
        !m.vulkan() || matches!(pointer.class, Workgroup | StorageBuffer | PhysicalStorageBuffer),
        "a cooperative matrix can be loaded from and stored to only workgroup memory and storage buffers",
        "Pointer-08973"
    );
    require!(m.num(pointer.pointee).is(NUMBER), "the pointer must be to a numeric scalar or vector");
    let layout = rest.first().copied().unwrap_or(0);
    require!(
        m.def(layout).is_constant() && m.num(layout).is_32(INT, 1),
        "the memory layout must be a 32-bit integer constant"
    );
    if let Some(layout) = m.constant(layout) {
        match Layout::from_u32(layout as u32) {
            Some(Layout::RowMajorKHR | Layout::ColumnMajorKHR) => {}
            Some(layout) => fail_with!(Unsupported, "the {layout:?} layout"),
            None => fail!("the operand's value is not a memory layout"),
        }
        require!(rest.len() > 1, "this memory layout needs a stride");
    }
    require!(rest.get(1).is_none_or(|&stride| m.num(stride).is_scalar(INT)), "the stride must be an integer scalar");
    memory::access(m, i, pointer, rest.get(2..).unwrap_or_default(), banned).map(drop)
}

fn multiply_add(m: &Module, i: &Inst) -> Check {
    let types = [m.type_of(i.arg(0)), m.type_of(i.arg(1)), m.type_of(i.arg(2)), i.ty];
    let [Some(a), Some(b), Some(c), Some(result)] = types.map(|ty| Matrix::of(m, ty)) else {
        fail!("the operands and the result must be cooperative matrices")
    };
    let roles = [Use::MatrixAKHR, Use::MatrixBKHR, Use::MatrixAccumulatorKHR, Use::MatrixAccumulatorKHR];
    require!(
        [a, b, c, result].iter().zip(roles).all(|(matrix, role)| agree(&[matrix.role, Some(role as i64)])),
        "the operands' uses must be MatrixA, MatrixB and MatrixAccumulator, and the result's MatrixAccumulator"
    );
    require!(agree(&[a.scope, b.scope, c.scope, result.scope]), "the operands and the result must have one scope");
    require!(
        agree(&[a.rows, c.rows, result.rows])
            && agree(&[b.columns, c.columns, result.columns])
            && agree(&[a.columns, b.rows]),
        "the operands must be M by K, K by N and M by N, and the result M by N"
    );
    let for_integers = [
        (Operands::MATRIX_A_SIGNED_COMPONENTS_KHR, a),
        (Operands::MATRIX_B_SIGNED_COMPONENTS_KHR, b),
        (Operands::MATRIX_C_SIGNED_COMPONENTS_KHR, c),
        (Operands::MATRIX_RESULT_SIGNED_COMPONENTS_KHR | Operands::SATURATING_ACCUMULATION_KHR, result),
    ];
    let given = Operands::from_bits_truncate(i.arg(3));
    require!(
        for_integers.iter().all(|(flags, matrix)| !given.intersects(*flags) || matrix.component.is(INT)),
        "only a matrix of integers can be signed or saturate"
    );
    Ok(())
}
