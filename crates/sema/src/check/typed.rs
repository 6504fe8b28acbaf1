//! What checking an expression gives.

use shc_base::Span;
use shc_consteval::ValueId;
use shc_types::{Access, AddressSpace, TypeId};

use crate::builtins::Argument;
use crate::program::{NodeId, Operand, Phase};

/// An expression that has been checked.
#[derive(Clone, Copy, Debug)]
pub struct Typed {
    pub operand: Operand,
    /// For a reference, the store type.
    pub ty: TypeId,
    pub phase: Phase,
    pub reference: Option<Reference>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Reference {
    pub space: AddressSpace,
    pub access: Access,
    pub part: Part,
}

/// How much a reference names of the memory that its node points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Whole,
    /// All of it, but it is a vector's component, which has no address in WGSL.
    Component,
    /// These components of a vector: the specification's swizzle view. The reference's type says how many there are.
    Swizzle([u8; 4]),
}

impl Typed {
    #[inline]
    pub fn constant(value: ValueId, ty: TypeId, span: Span) -> Self {
        Self { operand: Operand::constant(value), ty, phase: Phase::Const, reference: None, span }
    }

    /// The node of a reference, a pointer or anything else that is not a constant.
    #[inline]
    pub fn node(self) -> NodeId {
        self.operand.as_node().expect("only a const-expression has no node")
    }

    /// The components that it names, if it is a swizzle view.
    #[inline]
    pub fn swizzled(&self) -> Option<[u8; 4]> {
        if let Part::Swizzle(components) = self.reference?.part { Some(components) } else { None }
    }

    /// 0 for what is neither a scalar nor a vector.
    pub fn lanes(&self) -> usize {
        self.ty.lanes().map_or(0, usize::from)
    }
}

impl Reference {
    pub fn is_writable(self) -> bool {
        self.access != Access::Read
    }
}

impl Argument for Typed {
    #[inline]
    fn ty(&self) -> TypeId {
        self.ty
    }

    #[inline]
    fn is_const(&self) -> bool {
        self.phase == Phase::Const
    }
}
