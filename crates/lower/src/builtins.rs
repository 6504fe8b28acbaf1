//! The builtins that reach beyond their operands: memory, barriers, derivatives and subgroups.

use shc_ir::alu::Alu;
use shc_ir::{Atomic, Derivative, Kind, Memory, Reduction, Scan, Subgroup, Value};
use shc_sema::program::Operand;
use shc_types::{Access, AddressSpace, Op, Type, TypeId};

use crate::place::PlaceId;
use crate::{Lowering, math, survey};

/// The instruction of a builtin that is just one.
fn instruction(op: Op) -> Option<Kind> {
    let reduce = |reduction, scan| Kind::Subgroup(Subgroup::Reduce(reduction, scan));
    Some(match op {
        Op::Dpdx => Kind::Derivative(Derivative::X),
        Op::DpdxCoarse => Kind::Derivative(Derivative::CoarseX),
        Op::DpdxFine => Kind::Derivative(Derivative::FineX),
        Op::Dpdy => Kind::Derivative(Derivative::Y),
        Op::DpdyCoarse => Kind::Derivative(Derivative::CoarseY),
        Op::DpdyFine => Kind::Derivative(Derivative::FineY),
        Op::Fwidth => Kind::Derivative(Derivative::Width),
        Op::FwidthCoarse => Kind::Derivative(Derivative::CoarseWidth),
        Op::FwidthFine => Kind::Derivative(Derivative::FineWidth),
        Op::AtomicLoad => Kind::Atomic(Atomic::Load),
        Op::AtomicStore => Kind::Atomic(Atomic::Store),
        Op::AtomicAdd => Kind::Atomic(Atomic::Add),
        Op::AtomicSub => Kind::Atomic(Atomic::Sub),
        Op::AtomicMax => Kind::Atomic(Atomic::Max),
        Op::AtomicMin => Kind::Atomic(Atomic::Min),
        Op::AtomicAnd => Kind::Atomic(Atomic::And),
        Op::AtomicOr => Kind::Atomic(Atomic::Or),
        Op::AtomicXor => Kind::Atomic(Atomic::Xor),
        Op::AtomicExchange => Kind::Atomic(Atomic::Exchange),
        Op::StorageBarrier => Kind::Barrier(Memory::Storage),
        Op::TextureBarrier => Kind::Barrier(Memory::Texture),
        Op::WorkgroupBarrier => Kind::Barrier(Memory::Workgroup),
        Op::SubgroupAdd => reduce(Reduction::Add, Scan::All),
        Op::SubgroupInclusiveAdd => reduce(Reduction::Add, Scan::Inclusive),
        Op::SubgroupExclusiveAdd => reduce(Reduction::Add, Scan::Exclusive),
        Op::SubgroupMul => reduce(Reduction::Mul, Scan::All),
        Op::SubgroupInclusiveMul => reduce(Reduction::Mul, Scan::Inclusive),
        Op::SubgroupExclusiveMul => reduce(Reduction::Mul, Scan::Exclusive),
        Op::SubgroupMin => reduce(Reduction::Min, Scan::All),
        Op::SubgroupMax => reduce(Reduction::Max, Scan::All),
        Op::SubgroupAnd => reduce(Reduction::And, Scan::All),
        Op::SubgroupOr => reduce(Reduction::Or, Scan::All),
        Op::SubgroupXor => reduce(Reduction::Xor, Scan::All),
        Op::SubgroupAll => Kind::Subgroup(Subgroup::All),
        Op::SubgroupAny => Kind::Subgroup(Subgroup::Any),
        Op::SubgroupBallot => Kind::Subgroup(Subgroup::Ballot),
        Op::SubgroupElect => Kind::Subgroup(Subgroup::Elect),
        Op::SubgroupBroadcast => Kind::Subgroup(Subgroup::Broadcast),
        Op::SubgroupBroadcastFirst => Kind::Subgroup(Subgroup::BroadcastFirst),
        Op::SubgroupShuffle => Kind::Subgroup(Subgroup::Shuffle),
        Op::SubgroupShuffleDown => Kind::Subgroup(Subgroup::ShuffleDown),
        Op::SubgroupShuffleUp => Kind::Subgroup(Subgroup::ShuffleUp),
        Op::SubgroupShuffleXor => Kind::Subgroup(Subgroup::ShuffleXor),
        Op::QuadBroadcast => Kind::Subgroup(Subgroup::QuadBroadcast),
        Op::QuadSwapX | Op::QuadSwapY | Op::QuadSwapDiagonal => Kind::Subgroup(Subgroup::QuadSwap),
        _ => return None,
    })
}

/// Whether the builtin reads values of other invocations, helpers included.
pub(super) fn sees_helpers(op: Op) -> bool {
    matches!(op, Op::TextureSample | Op::TextureSampleBias | Op::TextureSampleCompare)
        || matches!(instruction(op), Some(Kind::Derivative(_) | Kind::Subgroup(_)))
}

/// Whether the builtin changes an atomic and yields its old value.
pub(super) fn modifies_atomic(op: Op) -> bool {
    op == Op::AtomicCompareExchangeWeak
        || matches!(instruction(op), Some(Kind::Atomic(atomic)) if !matches!(atomic, Atomic::Load | Atomic::Store))
}

impl Lowering<'_> {
    /// Lowers any operation but a view, and gives its result if it has one.
    #[inline]
    pub(super) fn operation(&mut self, op: Op, ty: TypeId, operands: &[Operand]) -> Option<Value> {
        if math::is_arithmetic(op) && op != Op::ArrayLength {
            let mut args = self.values(operands);
            return Some(self.arithmetic(op, ty, &mut args));
        }
        self.builtin(op, ty, operands)
    }

    fn builtin(&mut self, op: Op, ty: TypeId, operands: &[Operand]) -> Option<Value> {
        match (op, instruction(op)) {
            (Op::ArrayLength, _) => Some(self.length(self.place_of(operands[0]))),
            (Op::BufferLength, _) => Some(self.buffer_length(self.place_of(operands[0]))),
            (Op::WorkgroupUniformLoad, _) => {
                let place = self.place_of(operands[0]);
                self.b.effect(Kind::Barrier(Memory::Workgroup), &[]);
                let value = match self.b.store.ty(self.places[place].ty) {
                    Type::Atomic(_) => self.atomic(Atomic::Load, ty, place, &[]),
                    _ => self.load(place),
                };
                self.b.effect(Kind::Barrier(Memory::Workgroup), &[]);
                Some(value)
            }
            (Op::AtomicCompareExchangeWeak, _) => {
                let (place, expected) = (self.place_of(operands[0]), self.value(operands[1]));
                let args = [self.value(operands[2]), expected];
                let old = self.atomic(Atomic::CompareExchange, self.type_of(expected), place, &args);
                let exchanged = self.b.alu(Alu::IEqual, TypeId::BOOL, &[old, expected]);
                Some(self.b.push(Kind::Construct, ty, &[old, exchanged]))
            }
            (_, Some(Kind::Atomic(atomic))) => {
                let args = self.values(&operands[1..]);
                Some(self.atomic(atomic, ty, self.place_of(operands[0]), &args))
            }
            (_, Some(kind)) => {
                let mut args = self.values(operands);
                if let Some(id) = args.get_mut(1) {
                    *id = self.reinterpret(*id, TypeId::U32);
                    // Some devices read other registers for a lane that the subgroup lacks.
                    if survey::is_shuffle(op) {
                        let variable = self.last_lane();
                        let mask = self.b.push(Kind::Load, TypeId::U32, &[variable]);
                        *id = self.b.alu(Alu::BitwiseAnd, TypeId::U32, &[*id, mask]);
                    }
                }
                let direction =
                    [Op::QuadSwapX, Op::QuadSwapY, Op::QuadSwapDiagonal].iter().position(|&swap| swap == op);
                args.extend(direction.map(|direction| self.u32(direction as u32)));
                Some(self.b.push(kind, ty, &args))
            }
            (_, None) => {
                let args = self.values(operands);
                self.texture_builtin(op, ty, &args)
            }
        }
    }

    pub(super) fn atomic(&mut self, op: Atomic, ty: TypeId, place: PlaceId, args: &[Value]) -> Value {
        let mut operands = [self.pointer(place); 3];
        operands[1..=args.len()].copy_from_slice(args);
        let run = |this: &mut Self| this.b.push(Kind::Atomic(op), ty, &operands[..=args.len()]);
        match args.last() {
            Some(&operand) if self.guards_writes && self.places[place].space == AddressSpace::Storage => {
                let skipped = self.skipped_result(op, operand);
                self.unless_discarded_or(ty, skipped, run)
            }
            _ => run(self),
        }
    }

    /// What an atomic yields to a discarded invocation, which does not run it. WGSL allows any value. This one shows
    /// a free lock, so that a loop which tries to take the lock ends.
    fn skipped_result(&mut self, op: Atomic, operand: Value) -> Value {
        let ty = self.type_of(operand);
        let zero = self.zero(ty);
        match op {
            // The last operand is the expected value.
            Atomic::CompareExchange => operand,
            // The operand means "taken". If it is zero, one means "free".
            Atomic::Exchange | Atomic::Min | Atomic::Max => {
                let is_zero = self.b.alu(Alu::IEqual, TypeId::BOOL, &[operand, zero]);
                self.convert(is_zero, ty)
            }
            // The bits that it clears were set.
            Atomic::And => self.b.alu(Alu::Not, ty, &[operand]),
            Atomic::Add | Atomic::Sub | Atomic::Or | Atomic::Xor | Atomic::Load | Atomic::Store => zero,
        }
    }

    /// The variable that holds the subgroup size less one.
    pub(super) fn last_lane(&mut self) -> Value {
        let variable =
            self.last_lane.unwrap_or_else(|| self.private("shc_last_lane", TypeId::U32, Access::ReadWrite, None));
        Value::global(*self.last_lane.insert(variable))
    }
}
