//! Gives each integer operand and result the signedness of its operation.
//!
//! In the IR, as in SPIR-V, the operation alone says how bits are read, so `UMin` may take an `i32`. Some readers of
//! SPIR-V go by the types instead: naga, which wgpu loads modules with, would compute a signed minimum. So a value may
//! need to exist in both signednesses.
//!
//! A backward walk finds the forms that each value's users want. The value is then written in the form that its own
//! operation gives, and cast once, straight after, if a user wants the other. An operation that can give either form
//! gives the wanted one, and a cast in the IR that changes signedness alone only renames a form.
//!
//! ```text
//! %1: i32 = iadd %i, 1          %1 = OpIAdd %u32 %i %i32_1
//! %2: u32 = umin %1, 7     =>   %2 = UMin %u32 %1 %u32_7
//! %3: f32 = stof %2             %c = OpBitcast %i32 %2
//!                               %3 = OpConvertSToF %f32 %c
//! ```

use shc_base::arena::SideTable;
use shc_ir::alu::{Alu, Reading, with_sign};
use shc_ir::{Body, Inst, InstId, Kind, Module, Value};
use shc_types::TypeId;

use crate::words::Id;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    Unsigned,
    Signed,
}

impl Sign {
    /// `None` unless the type is an integer or a vector of them.
    #[inline]
    pub(crate) fn of(ty: TypeId) -> Option<Self> {
        let scalar = ty.component().filter(|scalar| scalar.is_int())?;
        Some(if scalar.is_signed_int() { Self::Signed } else { Self::Unsigned })
    }

    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Unsigned => Self::Signed,
            Self::Signed => Self::Unsigned,
        }
    }

    /// `ty` with this signedness, if it has any.
    pub(crate) fn apply(self, ty: TypeId) -> TypeId {
        with_sign(ty, self == Self::Signed)
    }
}

/// What an instruction asks of an integer operand, or of its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Demand {
    /// The type that the value has in the IR.
    AsTyped,
    Either,
    Fixed(Sign),
    /// The signedness that the result is written with.
    AsResult,
}

/// The demands on the result and on the operand at `position`.
#[inline]
fn demands(kind: Kind, position: usize) -> (Demand, Demand) {
    use Alu::*;
    use Demand::*;
    let op = match kind {
        Kind::Alu(op) => op,
        Kind::Access | Kind::ExtractDynamic if position > 0 => return (AsTyped, Either),
        _ => return (AsTyped, AsTyped),
    };
    let fixed = Fixed(if op.signature().reading == Reading::Signed { Sign::Signed } else { Sign::Unsigned });
    // Every reader takes a shift's count, and a bit field's offset and width, as unsigned.
    let up_to = |last, demand| if position <= last { demand } else { Either };
    match op {
        Select | Bitcast => (AsTyped, AsTyped),
        IAdd | ISub | IMul | BitwiseAnd | BitwiseOr | BitwiseXor | Not | IEqual | INotEqual => (Either, Either),
        ShiftLeftLogical | BitCount | BitReverse | FindILsb => (Either, up_to(0, AsResult)),
        BitFieldInsert => (Either, up_to(1, AsResult)),
        ShiftRightLogical | ShiftRightArithmetic | BitFieldUExtract | BitFieldSExtract => (fixed, up_to(0, fixed)),
        // Its operands are bytes packed in a word.
        SDot => (fixed, Fixed(Sign::Unsigned)),
        _ => (fixed, fixed),
    }
}

/// The forms of one value, indexed by [`Sign`].
#[derive(Clone, Copy, Debug, Default)]
struct Forms {
    wanted: [bool; 2],
    /// The form that the value's own instruction gives, if it is an integer.
    given: Option<Sign>,
    ids: [Option<Id>; 2],
}

/// The plan for one function. Its memory is reused for the next.
#[derive(Debug, Default)]
pub(crate) struct Signs {
    /// Empty if the function's types already agree with its operations, as most do.
    forms: SideTable<InstId, Forms>,
}

impl Signs {
    pub(crate) fn plan(&mut self, module: &Module, body: &Body) {
        self.forms.clear();
        if body.insts.iter().all(|inst| agrees(module, body, inst)) {
            return;
        }
        self.forms.reset(body.insts.len(), Forms::default());
        for id in body.insts.ids().rev() {
            let (inst, wanted) = (&body.insts[id], self.forms[id].wanted);
            if let Some(source) = renamed(body, inst) {
                let also = &mut self.forms[source].wanted;
                *also = [also[0] | wanted[0], also[1] | wanted[1]];
                continue;
            }
            self.forms[id].given = Sign::of(inst.ty).map(|typed| match demands(inst.kind, 0).0 {
                Demand::Fixed(sign) => sign,
                Demand::Either if wanted[typed.opposite() as usize] && !wanted[typed as usize] => typed.opposite(),
                Demand::Either | Demand::AsTyped | Demand::AsResult => typed,
            });
            for (position, arg) in body.args(inst).iter().enumerate() {
                if let Some(arg) = arg.as_inst()
                    && let Some(sign) = self.operand_sign(id, inst, position, body.insts[arg].ty)
                {
                    self.forms[arg].wanted[sign as usize] = true;
                }
            }
        }
    }

    /// Whether the function needs the rest of these methods.
    #[inline]
    pub(crate) fn is_active(&self) -> bool {
        !self.forms.is_empty()
    }

    /// The type that an instruction's result is written with.
    pub(crate) fn result_type(&self, id: InstId, inst: &Inst) -> TypeId {
        self.forms[id].given.map_or(inst.ty, |sign| sign.apply(inst.ty))
    }

    /// The signedness that an operand of type `ty` must have, if any.
    pub(crate) fn operand_sign(&self, id: InstId, inst: &Inst, position: usize, ty: TypeId) -> Option<Sign> {
        let typed = Sign::of(ty)?;
        match demands(inst.kind, position).1 {
            Demand::AsTyped => Some(typed),
            Demand::Either => None,
            Demand::Fixed(sign) => Some(sign),
            Demand::AsResult => self.forms[id].given,
        }
    }

    /// Records the id that an instruction was written with. Gives the form to cast it to, if a user wants one.
    pub(crate) fn define(&mut self, id: InstId, written: Id) -> Option<Sign> {
        let forms = &mut self.forms[id];
        let given = forms.given?;
        forms.ids[given as usize] = Some(written);
        forms.wanted[given.opposite() as usize].then_some(given.opposite())
    }

    pub(crate) fn define_cast(&mut self, id: InstId, sign: Sign, cast: Id) {
        self.forms[id].ids[sign as usize] = Some(cast);
    }

    /// Gives `id` the forms of `source`.
    pub(crate) fn rename(&mut self, id: InstId, source: InstId) {
        self.forms[id].ids = self.forms[source].ids;
    }

    /// The value with this signedness if any user wants it so, and otherwise with the one that it has.
    pub(crate) fn form(&self, id: InstId, sign: Sign) -> Option<Id> {
        let ids = self.forms[id].ids;
        ids[sign as usize].or(ids[sign.opposite() as usize])
    }
}

/// The operand of a cast that changes signedness alone.
pub(crate) fn renamed(body: &Body, inst: &Inst) -> Option<InstId> {
    let source = if inst.kind == Kind::Alu(Alu::Bitcast) { body.args(inst)[0].as_inst()? } else { return None };
    (Sign::of(inst.ty)?.apply(body.insts[source].ty) == inst.ty).then_some(source)
}

/// Whether the instruction can be written with the types that it has in the IR.
#[inline]
fn agrees(module: &Module, body: &Body, inst: &Inst) -> bool {
    let fits = |demand, ty| match (demand, Sign::of(ty)) {
        (_, None) | (Demand::AsTyped | Demand::Either, _) => true,
        (Demand::Fixed(sign), Some(typed)) => sign == typed,
        (Demand::AsResult, typed) => Sign::of(inst.ty) == typed,
    };
    let operand_fits =
        |(position, &arg): (usize, &Value)| fits(demands(inst.kind, position).1, module.type_of(body, arg));
    !matches!(inst.kind, Kind::Alu(_))
        || fits(demands(inst.kind, 0).0, inst.ty) && body.args(inst).iter().enumerate().all(operand_fits)
}
