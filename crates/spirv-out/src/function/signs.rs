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
use shc_ir::alu::{Alu, Reading, Signature, Slot, with_sign};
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

/// What an operation asks of its result, and of each operand.
#[derive(Clone, Copy)]
struct Demands {
    result: Demand,
    operands: [Demand; 4],
    /// Whether any types in the IR will do.
    is_indifferent: bool,
}

impl Demands {
    #[inline]
    fn of(op: Alu) -> &'static Self {
        static TABLE: [Demands; Alu::ALL.len()] = {
            let (mut table, mut row) = ([Demands::new(Alu::Select); Alu::ALL.len()], 0);
            while row < table.len() {
                table[row] = Demands::new(Alu::ALL[row]);
                row += 1;
            }
            table
        };
        &TABLE[op as usize]
    }

    const fn new(op: Alu) -> Self {
        use Alu::*;
        use Demand::*;
        let fixed =
            Fixed(if matches!(op.signature().reading, Reading::Signed) { Sign::Signed } else { Sign::Unsigned });
        // Every reader takes a shift's count, and a bit field's offset and width, as unsigned.
        let (result, operands) = match op {
            _ if !may_have_integers(op.signature()) => (AsTyped, [AsTyped; 4]),
            Select | Bitcast => (AsTyped, [AsTyped; 4]),
            IAdd | ISub | IMul | BitwiseAnd | BitwiseOr | BitwiseXor | Not | IEqual | INotEqual => {
                (Either, [Either; 4])
            }
            ShiftLeftLogical | BitCount | BitReverse | FindILsb => (Either, [AsResult, Either, Either, Either]),
            BitFieldInsert => (Either, [AsResult, AsResult, Either, Either]),
            ShiftRightLogical | ShiftRightArithmetic | BitFieldUExtract | BitFieldSExtract => {
                (fixed, [fixed, Either, Either, Either])
            }
            // Its operands are bytes packed in a word.
            SDot => (fixed, [Fixed(Sign::Unsigned); 4]),
            _ => (fixed, [fixed; 4]),
        };
        Self { result, operands, is_indifferent: matches!(operands[0], AsTyped | Either) }
    }
}

const fn may_have_integers(signature: &Signature) -> bool {
    const fn may_be_integer(slot: Slot) -> bool {
        !matches!(slot, Slot::Float | Slot::AnyFloat | Slot::OneFloat | Slot::Matrix | Slot::Bool | Slot::OneBool)
    }
    let (mut found, mut operands) = (may_be_integer(signature.result), signature.operands);
    while let [first, rest @ ..] = operands {
        (found, operands) = (found || may_be_integer(*first), rest);
    }
    found
}

#[inline]
fn on_result(kind: Kind) -> Demand {
    if let Kind::Alu(op) = kind { Demands::of(op).result } else { Demand::AsTyped }
}

#[inline]
fn on_operand(kind: Kind, position: usize) -> Demand {
    match kind {
        Kind::Alu(op) => Demands::of(op).operands[position],
        Kind::Access | Kind::ExtractDynamic if position > 0 => Demand::Either,
        _ => Demand::AsTyped,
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
            self.forms[id].given = Sign::of(inst.ty).map(|typed| match on_result(inst.kind) {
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
    #[inline]
    pub(crate) fn operand_sign(&self, id: InstId, inst: &Inst, position: usize, ty: TypeId) -> Option<Sign> {
        let typed = Sign::of(ty)?;
        match on_operand(inst.kind, position) {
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
#[inline]
pub(crate) fn renamed(body: &Body, inst: &Inst) -> Option<InstId> {
    let source =
        if matches!(inst.kind, Kind::Alu(Alu::Bitcast)) { body.args(inst)[0].as_inst()? } else { return None };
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
    let Kind::Alu(op) = inst.kind else { return true };
    let demands = Demands::of(op);
    let operand_fits = |(&demand, &arg): (&Demand, &Value)| fits(demand, module.type_of(body, arg));
    demands.is_indifferent
        || fits(demands.result, inst.ty) && demands.operands.iter().zip(body.args(inst)).all(operand_fits)
}
