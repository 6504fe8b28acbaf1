//! What each instruction does besides computing its result, which every pass must respect.

use crate::{Kind, Level, MatrixOp, Ray};

bitflags::bitflags! {
    /// An instruction that has none of these but `SPECULATABLE` is *pure*: its result depends on its operands alone.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Effects: u16 {
        /// Its result depends on memory that can change.
        const READS = 1;
        /// It writes memory or can be observed in some other way, so it stays even if its result is unused.
        const WRITES = 1 << 1;
        /// It depends on which invocations run it together, so it is never merged with another or moved.
        const CONVERGENT = 1 << 2;
        /// Its result is distinct from that of every other instruction, whatever the operands.
        const UNIQUE = 1 << 3;
        /// It may run where the source would not have run it, provided that it is defined for its operands.
        const SPECULATABLE = 1 << 4;
        /// After it, storage and workgroup memory may show the writes of other invocations.
        const SYNCHRONIZES = 1 << 5;
        /// It may write any module-scope variable, and through any pointer among its operands.
        const CLOBBERS = 1 << 6;
        /// The passes cannot see what it does with the pointers among its operands, so those stay in memory.
        const ESCAPES = 1 << 7;
        /// It is a marker or an exit.
        const CONTROL = 1 << 8;
    }
}

impl Kind {
    #[inline]
    pub const fn effects(self) -> Effects {
        macro_rules! table {
            ($($pattern:pat => [$($effect:ident)*],)*) => {
                match self { $($pattern => const { Effects::empty()$(.union(Effects::$effect))* },)* }
            };
        }
        use self::Ray::*;
        use Kind::*;
        table! {
            Nop | Alu(_) | Construct | Extract(_) | Insert(_) | Shuffle(_) | Access => [SPECULATABLE],
            // An index may have lost its clamp to a branch, and a descriptor may be unbound.
            ExtractDynamic | ArrayLength(_) | TextureSize | TextureLevels | TextureSamples | Gather { .. } => [],
            Input(_) | Sample { level: Level::Explicit | Level::Gradient, .. } => [],
            Sample { level: Level::Implicit | Level::Bias, .. } | Derivative(_) | Subgroup(_) => [CONVERGENT],
            Param | Phi(_) | Var => [UNIQUE],
            Load => [READS SPECULATABLE],
            TexelLoad => [READS],
            LoadVolatile => [READS WRITES],
            Store | Output(_) | TexelStore | TexelAtomic(_) | Print(_) => [WRITES],
            SetMeshOutputs | EmitMeshTasks => [READS WRITES CONVERGENT ESCAPES],
            Atomic(_) => [READS WRITES SYNCHRONIZES ESCAPES],
            Barrier(_) | SubgroupBarrier => [WRITES CONVERGENT SYNCHRONIZES],
            // A helper's stores are dropped, so it must not take what it stored for the contents of memory.
            Demote => [WRITES SYNCHRONIZES],
            Matrix(MatrixOp::Load) => [READS CONVERGENT ESCAPES],
            Matrix(MatrixOp::Store) => [WRITES CONVERGENT SYNCHRONIZES ESCAPES],
            Matrix(MatrixOp::MultiplyAdd | MatrixOp::Fill | MatrixOp::Add | MatrixOp::Subtract | MatrixOp::Scale) => [CONVERGENT],
            Ray(QueryGet(_) | HitGet(_) | HitIsEmpty | HitIsHit | HitIsMiss) => [READS ESCAPES],
            // No load ever reads what these write.
            Ray(QueryInitialize | QueryProceed | QueryTerminate | QueryGenerate | QueryConfirm) => [READS WRITES ESCAPES],
            Ray(HitRecordMiss | HitRecordFromQuery | HitRecordEmpty) => [READS WRITES ESCAPES],
            // These run other shaders, or move the invocation to another subgroup.
            Ray(Trace | HitTrace | HitExecute | ReorderByHint | ReorderByHit) => [READS WRITES CONVERGENT CLOBBERS ESCAPES],
            Call(_) => [READS WRITES CONVERGENT CLOBBERS ESCAPES],
            Declare(_) => [WRITES ESCAPES],
            If | Else | Switch | Case { .. } | Loop | Continuing | End => [CONTROL],
            Yield | Break | Continue | Repeat | BreakIf | Return | Unreachable => [CONTROL],
            Kill => [CONTROL WRITES],
        }
    }

    /// Whether it has any of `effects`.
    #[inline]
    pub const fn has(self, effects: Effects) -> bool {
        self.effects().intersects(effects)
    }

    #[inline]
    pub const fn is_pure(self) -> bool {
        !self.has(Effects::SPECULATABLE.complement())
    }
}
