//! Constants, specialisation constants and undefined values.

use spirv::{Capability, Decoration, Op};

use super::{composites, memory, operands};
use crate::binary::Inst;
use crate::error::Check;
use crate::grammar;
use crate::module::{BOOL, Class, Module, NUMBER, Num, Scalar, Traits};

pub fn boolean(m: &Module, i: &Inst) -> Check {
    require!(m.num(i.ty).is_scalar(BOOL), "the result type must be bool");
    Ok(())
}

#[inline(always)]
pub fn number(m: &Module, i: &Inst) -> Check {
    let num = m.num(i.ty);
    require!(num.is_scalar(NUMBER), "the result type must be an integer or float scalar");
    literal(num, i.args)?;
    computable(m, i)
}

/// Checks the words of a literal of type `num`.
#[inline(always)]
pub fn literal(num: Num, words: &[u32]) -> Check {
    require!(words.len() == num.width().div_ceil(32) as usize, "a literal must have as many words as its type needs");
    if let (&[word], unused @ 1..32) = (words, 32u32.saturating_sub(num.width())) {
        let extended =
            if num.is(Scalar::SINT) { ((word << unused) as i32 >> unused) as u32 } else { word << unused >> unused };
        require!(word == extended, "a narrow literal's high bits must be 0, or copies of the sign bit if it is signed");
    }
    Ok(())
}

#[inline(always)]
fn computable(m: &Module, i: &Inst) -> Check {
    require!(
        !m.def(i.ty).traits.intersects(Traits::NARROW),
        "an 8- or 16-bit constant needs the Int8, Int16 or Float16 capability"
    );
    Ok(())
}

pub fn composite(m: &mut Module, i: &Inst) -> Check {
    for &constituent in i.args {
        let def = m.def(constituent);
        require!(def.is_constant() || def.op == Op::Undef, "a constant's constituents must be constants");
        require!(
            i.op == Op::SpecConstantComposite || !def.is_specialisable(),
            "only OpSpecConstantComposite may have specialisation constants as constituents"
        );
    }
    composites::constituents(m, i)?;
    if m.decorations_of(i.id).has(Decoration::BuiltIn) {
        m.def_mut(i.id).class = Class::WORKGROUP_SIZE;
    }
    computable(m, i)
}

pub fn null(m: &Module, i: &Inst) -> Check {
    require!(!m.def(i.ty).traits.contains(Traits::NO_NULL), "the result type has no null value");
    computable(m, i)
}

pub fn undefined(m: &Module, i: &Inst) -> Check {
    require!(m.def(i.ty).op != Op::TypeVoid, "an undefined value cannot be void");
    computable(m, i)
}

/// Whether `OpSpecConstantOp` may hold `op`.
fn is_foldable(m: &Module, op: Op) -> bool {
    use Op::*;
    match op {
        SConvert | FConvert | SNegate | Not | IAdd | ISub | IMul | UDiv | SDiv | UMod | SRem | SMod => true,
        VectorShuffle | CompositeExtract | CompositeInsert => true,
        _ if (LogicalEqual..=SLessThanEqual).contains(&op) || (ShiftRightLogical..=BitwiseAnd).contains(&op) => true,
        UConvert => m.version >= 4 || m.has(self::Capability::Kernel),
        QuantizeToF16 => m.has(self::Capability::Shader),
        ConvertFToS
        | ConvertSToF
        | ConvertFToU
        | ConvertUToF
        | ConvertPtrToU
        | ConvertUToPtr
        | GenericCastToPtr
        | PtrCastToGeneric
        | Bitcast
        | FNegate
        | FAdd
        | FSub
        | FMul
        | FDiv
        | FRem
        | FMod
        | AccessChain
        | InBoundsAccessChain
        | PtrAccessChain
        | InBoundsPtrAccessChain => m.has(self::Capability::Kernel),
        _ => false,
    }
}

pub fn operation(m: &mut Module, i: &Inst) -> Check {
    let shape = u16::try_from(i.arg(0)).ok().and_then(grammar::shape).filter(|shape| is_foldable(m, shape.form.op));
    let Some(shape) = shape else { fail!("a specialisation constant cannot be made with this operation") };
    let inner = Inst { op: shape.form.op, args: i.args_from(1), ..*i };
    operands::check(m, &inner, &shape.form)?;
    for &operand in inner.args.iter().take(shape.form.max_ids.into()) {
        let def = m.def(operand);
        let is_address = def.op == Op::Variable && m.has(Capability::Kernel);
        require!(
            operand != i.id && (def.is_constant() || def.op == Op::Undef || is_address),
            "a specialisation constant's operands must be earlier constants"
        );
    }
    computable(m, i)?;
    match inner.op {
        Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain | Op::InBoundsPtrAccessChain => {
            memory::access_chain(m, &inner)
        }
        _ => super::operation(m, &inner),
    }
}
