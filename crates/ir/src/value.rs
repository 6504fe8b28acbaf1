//! The values that instructions use.

use shc_base::arena::Id;
use shc_consteval::ValueId;

use crate::{GlobalId, InstId, SpecId};

/// An operand, in four bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Inst(InstId),
    Const(ValueId),
    /// A pointer to a module-scope variable.
    Global(GlobalId),
    /// A constant that is known only when the pipeline is created.
    Spec(SpecId),
}

impl Value {
    const SHIFT: u32 = 30;

    #[inline]
    const fn tagged(tag: u32, index: usize) -> Self {
        Self(tag << Self::SHIFT | index as u32)
    }

    #[inline]
    pub const fn inst(id: InstId) -> Self {
        Self::tagged(0, id.index())
    }

    #[inline]
    pub const fn constant(id: ValueId) -> Self {
        Self::tagged(1, id.index())
    }

    #[inline]
    pub const fn global(id: GlobalId) -> Self {
        Self::tagged(2, id.index())
    }

    #[inline]
    pub const fn spec(id: SpecId) -> Self {
        Self::tagged(3, id.index())
    }

    #[inline]
    pub const fn source(self) -> Source {
        let index = (self.0 & ((1 << Self::SHIFT) - 1)) as usize;
        match self.0 >> Self::SHIFT {
            0 => Source::Inst(Id::new(index)),
            1 => Source::Const(ValueId::from_index(index)),
            2 => Source::Global(Id::new(index)),
            _ => Source::Spec(Id::new(index)),
        }
    }

    #[inline]
    pub const fn as_inst(self) -> Option<InstId> {
        if let Source::Inst(id) = self.source() { Some(id) } else { None }
    }

    /// The instruction, found without a branch. `spare` must lie beyond any that the value could be.
    #[inline]
    pub fn inst_or(self, spare: InstId) -> InstId {
        Id::new((self.0 as usize).min(spare.index()))
    }

    #[inline]
    pub const fn as_constant(self) -> Option<ValueId> {
        if let Source::Const(id) = self.source() { Some(id) } else { None }
    }

    #[inline]
    pub const fn as_global(self) -> Option<GlobalId> {
        if let Source::Global(id) = self.source() { Some(id) } else { None }
    }
}

impl From<ValueId> for Value {
    #[inline]
    fn from(id: ValueId) -> Self {
        Self::constant(id)
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.source().fmt(f)
    }
}
