//! Cooperative matrices. Dawn's spelling and wgpu's give one type, and their loads and stores one list of operands.

use shc_base::arena::List;
use shc_base::{Diagnostic, Span};
use shc_frontend::ast::{ExprId, ExprKind};
use shc_types::{CooperativeMatrix, MatrixRole, Op, Scalar, Type, TypeId, TypeTable};

use super::Typer;
use super::types::Named;
use crate::check::hints::wrong_parts;
use crate::check::report::Checked;
use crate::check::scope::Entity;
use crate::check::type_rules::spell;
use crate::check::typed::Typed;
use crate::program::{NodeKind, Phase};
use crate::{builtins, codes};

/// The most rows, and the most columns.
const LARGEST_SIDE: u16 = u16::MAX;

impl Typer<'_> {
    /// `coop_mat8x8<f32, A>`.
    pub fn wgpu_matrix(&mut self, size: u8, scalar: ExprId, role: ExprId) -> Checked<Type> {
        self.store.spells_wgpu_matrices = true;
        let scalar = self.scalar_argument(scalar, &[Scalar::F32, Scalar::F16])?;
        let role = self.word(role, "role", MatrixRole::ALL, MatrixRole::letter)?;
        Ok(Type::CooperativeMatrix(CooperativeMatrix { role, scalar, rows: size.into(), columns: size.into() }))
    }

    /// `subgroup_matrix_left<f32, 8, 8>`.
    pub fn subgroup_matrix(&mut self, role: MatrixRole, [scalar, columns, rows]: [ExprId; 3]) -> Checked<Type> {
        let scalar = self.matrix_component(scalar)?;
        let (columns, rows) = (self.matrix_side(columns)?, self.matrix_side(rows)?);
        Ok(Type::CooperativeMatrix(CooperativeMatrix { role, scalar, rows, columns }))
    }

    /// The 8-bit integers have names only here.
    fn narrow_component(&self, id: ExprId) -> Option<Scalar> {
        let ExprKind::Name(symbol) = self.ast.exprs[id].kind else { return None };
        let is_undeclared = matches!(self.scopes.meanings[symbol], Entity::Unknown | Entity::Poisoned);
        Scalar::from_name(self.text(symbol)).filter(|scalar| scalar.bits() == 8 && is_undeclared)
    }

    fn matrix_component(&mut self, id: ExprId) -> Checked<Scalar> {
        use Scalar::{F16, F32, I8, I32, U8, U32};
        self.narrow_component(id).map_or_else(|| self.scalar_argument(id, &[F32, F16, U32, I32, U8, I8]), Ok)
    }

    fn matrix_side(&mut self, id: ExprId) -> Checked<u16> {
        let side = self.integer(id)?;
        let value = self.require_const(side, "a matrix's size")?;
        match self.store.integer(value).map(u16::try_from) {
            Some(Ok(side @ 1..)) => Ok(side),
            _ => bail!(self, OUT_OF_RANGE, side.span, "a matrix has from 1 to {LARGEST_SIDE} rows and columns"),
        }
    }

    /// The constructor of a matrix, or the zero value of what holds one. Neither is a const-expression.
    #[cold]
    pub fn construct_matrices(&mut self, ty: TypeId, args: &mut [Typed], span: Span) -> Checked<Typed> {
        self.restrict(builtins::MATRIX_STAGES);
        let Type::CooperativeMatrix(matrix) = self.store.ty(ty) else {
            let zero = NodeKind::Op { op: Op::Construct, args: List::EMPTY };
            return if args.is_empty() {
                Ok(self.emit(zero, ty, Phase::Runtime, span))
            } else {
                self.aggregate(ty, args, span)
            };
        };
        let scalar = TypeId::scalar(matrix.shader_scalar());
        let fill = match *args {
            [] => Typed::constant(self.store.zero(scalar), scalar, span),
            [value] => self.convert(value, scalar)?,
            _ => return Err(self.report.add(wrong_parts(&self.store, ty, args, "one scalar", span))),
        };
        self.facts.needs_uniformity = true;
        self.operate(Op::MatrixFill, &[fill], ty, span)
    }

    #[inline(never)]
    pub fn matrix_call(&mut self, op: Op, callee: Named<'_>, args: &mut [Typed], span: Span) -> Checked<Typed> {
        let signature = self.bind(op, args, span)?;
        let ty = signature.result_type(&mut self.store, args[0].ty, TypeId::VOID);
        let row_major = matches!(op, Op::CoopLoadT | Op::CoopStoreT);
        match (op, callee.args, &*args) {
            (Op::SubgroupMatrixLoad, &[matrix, order], &[array, offset, stride]) => {
                let (ty, row_major) = (self.matrix_argument(matrix)?, self.majorness(order)?);
                self.check_elements(array, ty)?;
                self.operate(op, &[array, offset, stride, row_major], ty, span)
            }
            (Op::SubgroupMatrixStore, &[order], &[array, offset, value, stride]) => {
                let row_major = self.majorness(order)?;
                self.check_elements(array, value.ty)?;
                self.operate(op, &[array, offset, value, stride, row_major], TypeId::VOID, span)
            }
            (Op::CoopLoad | Op::CoopLoadT, &[matrix], &[pointer, ref stride @ ..]) => {
                let ty = self.matrix_argument(matrix)?;
                let operands = self.wgpu_operands(pointer, ty, stride.first(), row_major)?;
                self.operate(op, &operands, ty, span)
            }
            (Op::CoopStore | Op::CoopStoreT, [], &[value, pointer, ref stride @ ..]) => {
                let [array, offset, stride, row_major] =
                    self.wgpu_operands(pointer, value.ty, stride.first(), row_major)?;
                self.operate(op, &[array, offset, value, stride, row_major], TypeId::VOID, span)
            }
            (Op::SubgroupMatrixMultiply, &[result], &[left, right]) => {
                let ty = self.product_type(result, left.ty, right.ty)?;
                self.report.check(check_product(&self.store, [left.ty, right.ty, ty], span))?;
                self.operate(op, args, ty, span)
            }
            (Op::SubgroupMatrixMultiplyAccumulate, template @ ([] | [_]), &[left, right, sum])
            | (Op::CoopMultiplyAdd, template @ [], &[left, right, sum]) => {
                if let [result] = *template {
                    let result = self.matrix_argument(result)?;
                    self.convert(sum, result)?;
                }
                self.report.check(check_product(&self.store, [left.ty, right.ty, ty], span))?;
                self.operate(op, args, ty, span)
            }
            _ => match template_example(op) {
                Some(example) => {
                    bail!(self, INVALID_CALL, callee.span, "`{op}` needs a template list, as in `{op}<{example}>(..)`")
                }
                None => self.no_template(callee).and_then(|()| self.operate(op, args, ty, span)),
            },
        }
    }

    fn matrix_argument(&mut self, id: ExprId) -> Checked<TypeId> {
        let ty = self.type_expression(id)?;
        if !matches!(self.store.ty(ty), Type::CooperativeMatrix(_)) {
            bail!(
                self,
                INVALID_TYPE,
                self.span(id),
                "expected a cooperative matrix type, but found {}",
                self.spell(ty)
            );
        }
        Ok(ty)
    }

    /// `row_major` as true, and `col_major` as false.
    fn majorness(&mut self, id: ExprId) -> Checked<Typed> {
        let (_, row_major) = self.word(id, "order", &[("row_major", true), ("col_major", false)], |(name, _)| name)?;
        Ok(Typed::constant(self.store.bool(row_major), TypeId::BOOL, self.span(id)))
    }

    /// The proposal names the product's whole type, and Dawn only its component.
    fn product_type(&mut self, id: ExprId, left: TypeId, right: TypeId) -> Checked<TypeId> {
        let named =
            self.narrow_component(id).map_or_else(|| self.type_expression(id), |scalar| Ok(TypeId::scalar(scalar)))?;
        match self.store.ty(named) {
            Type::CooperativeMatrix(CooperativeMatrix { role: MatrixRole::Result, .. }) => Ok(named),
            Type::Scalar(scalar) => {
                let (rows, columns) = (matrix(&self.store, left).rows, matrix(&self.store, right).columns);
                Ok(self.store.intern(Type::CooperativeMatrix(CooperativeMatrix {
                    role: MatrixRole::Result,
                    scalar,
                    rows,
                    columns,
                })))
            }
            _ => bail!(
                self,
                INVALID_TYPE,
                self.span(id),
                "expected a result matrix or its component type, but found {}",
                self.spell(named)
            ),
        }
    }

    /// An array's elements are read as bits, so they need only be wide enough to hold a component.
    fn check_elements(&mut self, array: Typed, of: TypeId) -> Checked<()> {
        let element = self.store.pointee(array.ty).and_then(|ty| self.store.part_type(ty, 0)).unwrap_or(array.ty);
        let scalar = matrix(&self.store, of).scalar;
        if self.store.info(element).stride() < scalar.bytes().into() {
            bail!(
                self,
                TYPE_MISMATCH,
                array.span,
                "an array of {} cannot hold a matrix of the wider `{scalar}`",
                self.spell(element)
            );
        }
        Ok(())
    }

    /// Turns wgpu's `&array[offset]` and optional stride into the operands of a load.
    fn wgpu_operands(
        &mut self,
        pointer: Typed,
        of: TypeId,
        stride: Option<&Typed>,
        row_major: bool,
    ) -> Checked<[Typed; 4]> {
        let (span, matrix) = (pointer.span, matrix(&self.store, of));
        let origin = self.origins.of(&self.program, pointer.node());
        let is_array = |base| {
            let indexed = self.store.pointee(self.program.type_of(&self.store, base));
            indexed.is_some_and(|ty| matches!(self.store.ty(ty), Type::Array { .. }))
        };
        let (array, offset) = match origin {
            NodeKind::Index { base, index } if is_array(base) => (base, index),
            _ => bail!(
                self,
                INVALID_ACCESS,
                span,
                "a matrix starts at an element of an array, so this must be `&array[index]`"
            ),
        };
        if self.store.pointee(pointer.ty).and_then(TypeId::component) != Some(matrix.scalar) {
            bail!(
                self,
                TYPE_MISMATCH,
                span,
                "{} is kept in an array of `{}` or of its vectors",
                self.spell(of),
                matrix.scalar
            );
        }
        let packed = self.store.u32(if row_major { matrix.columns } else { matrix.rows }.into());
        let stride = stride.copied().unwrap_or(Typed::constant(packed, TypeId::U32, span));
        let row_major = Typed::constant(self.store.bool(row_major), TypeId::BOOL, span);
        let [array, offset] =
            [array, offset].map(|operand| Typed { operand, ty: self.program.type_of(&self.store, operand), ..pointer });
        Ok([array, offset, stride, row_major])
    }
}

/// `ty` has matched a matrix in the table.
fn matrix(types: &TypeTable, ty: TypeId) -> CooperativeMatrix {
    let Type::CooperativeMatrix(matrix) = types.ty(ty) else { unreachable!("overload resolution took it as a matrix") };
    matrix
}

fn template_example(op: Op) -> Option<&'static str> {
    match op {
        Op::SubgroupMatrixLoad => Some("subgroup_matrix_left<f32, 8, 8>, row_major"),
        Op::SubgroupMatrixStore => Some("row_major"),
        Op::SubgroupMatrixMultiply => Some("f32"),
        Op::CoopLoad | Op::CoopLoadT => Some("coop_mat8x8<f32, A>"),
        _ => None,
    }
}

/// The sizes must chain, and the result's components be of the factors' kind and at least as wide.
fn check_product(types: &TypeTable, operands: [TypeId; 3], span: Span) -> Result<(), Box<Diagnostic>> {
    let [left, right, result] = operands.map(|ty| matrix(types, ty));
    let widens = |from: Scalar, to: Scalar| {
        from.is_float() == to.is_float() && (from.bits() == to.bits() || from.bits() < 32 && to.bits() == 32)
    };
    let reason = if left.columns != right.rows {
        "the left one needs as many columns as the right one has rows"
    } else if (result.rows, result.columns) != (left.rows, right.columns) {
        "the result needs the left one's rows and the right one's columns"
    } else if left.scalar != right.scalar {
        "the two need one component type"
    } else if !widens(left.scalar, result.scalar) {
        "the result's components must be of the same kind, and as wide or 32 bits wide"
    } else {
        return Ok(());
    };
    let [left, right, result] = operands.map(|ty| spell(types, ty));
    Err(Box::new(Diagnostic::error(
        codes::NO_OVERLOAD,
        span,
        format!("cannot multiply {left} by {right} into {result}: {reason}"),
    )))
}
