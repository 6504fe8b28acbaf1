//! The checked program, which later stages and analyses read.
//!
//! A function body is a flat list of [`Node`]s **in evaluation order**, with control flow as nested begin and end
//! markers, so no reader recurses. Every const-expression is already a constant of a concrete type, every load is
//! explicit, and references are pointers. A node may use any earlier node that WGSL's scopes put in reach.
//! Override-expressions stay symbolic until a [`crate::Pipeline`] gives them values.

use shc_base::arena::{Arena, Id, List, SideTable};
use shc_base::{Diagnostic, Dialect, Names, Span, Symbol};
use shc_consteval::{Store, ValueId};
use shc_frontend::ast::Ident;
use shc_types::{Access, AddressSpace, Binding, Extensions, Op, SizeId, TypeId};

pub use crate::filters::{Filter, Rule};
use crate::interface::{EntryPoint, Io};

pub type NodeId = Id<Node>;
pub type GlobalId = Id<Global>;
pub type OverrideId = Id<Override>;
pub type FunctionId = Id<Function>;

/// A valid module. Its types and constants are in the [`shc_consteval::Store`] that came with it.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub dialect: Dialect,
    /// Those that something in the module needs, whether a directive or the dialect turned them on.
    pub used_extensions: Extensions,
    /// Whether wgpu's dialect may have let a barrier through that only some of a workgroup reach.
    pub has_divergent_barrier: bool,
    /// Whether it let a call through that reaches one variable by two routes, and writes by one of them.
    pub has_aliasing: bool,
    pub names: Names,
    pub nodes: Arena<Node>,
    pub operands: Arena<Operand>,
    pub globals: Arena<Global>,
    /// Each comes after those that its initializer uses.
    pub overrides: Arena<Override>,
    pub sizes: SideTable<SizeId, Size>,
    /// Each comes after those that it contains.
    pub structs: Vec<Struct>,
    pub member_names: Arena<Ident>,
    /// Their uses are already folded: these are for debuggers and host bindings.
    pub constants: Vec<Constant>,
    pub functions: Arena<Function>,
    /// Every function, each after those that it calls.
    pub callees_first: Vec<FunctionId>,
    /// In source order.
    pub entry_points: Arena<EntryPoint>,
    pub io: Arena<Io>,
    pub uses: Arena<Use>,
    pub global_lists: Arena<GlobalId>,
    /// The blocks that declare something, inner ones first.
    pub scopes: Arena<Scope>,
    pub filters: Vec<Filter>,
    pub warnings: Vec<Diagnostic>,
}

impl Program {
    #[inline]
    pub fn type_of(&self, store: &Store, operand: Operand) -> TypeId {
        match operand.source() {
            Source::Const(value) => store.type_of(value),
            Source::Node(node) => self.nodes[node].ty,
        }
    }

    /// The functions that `function` calls directly.
    pub fn callees(&self, function: FunctionId) -> impl Iterator<Item = FunctionId> {
        self.uses[self.functions[function].uses].iter().filter_map(|used| match *used {
            Use::Function(callee) => Some(callee),
            _ => None,
        })
    }
}

/// A constant or the result of a node, in four bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Const(ValueId),
    Node(NodeId),
}

impl Operand {
    const NODE: u32 = 1 << 31;

    #[inline]
    pub const fn constant(value: ValueId) -> Self {
        Self(value.index() as u32)
    }

    #[inline]
    pub const fn node(node: NodeId) -> Self {
        Self(node.index() as u32 | Self::NODE)
    }

    #[inline]
    pub const fn source(self) -> Source {
        match self.0 & Self::NODE {
            0 => Source::Const(ValueId::from_index(self.0 as usize)),
            _ => Source::Node(Id::new((self.0 ^ Self::NODE) as usize)),
        }
    }

    #[inline]
    pub const fn as_constant(self) -> Option<ValueId> {
        if let Source::Const(value) = self.source() { Some(value) } else { None }
    }

    #[inline]
    pub const fn as_node(self) -> Option<NodeId> {
        if let Source::Node(node) = self.source() { Some(node) } else { None }
    }
}

/// When an expression can first be evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// No node has this phase.
    Const,
    Override,
    Runtime,
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub kind: NodeKind,
    pub phase: Phase,
    /// `TypeId::VOID` for a node without a result.
    pub ty: TypeId,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum NodeKind {
    /// A body starts with one of these for each parameter.
    Param {
        index: u32,
        name: Symbol,
    },
    /// A pointer to a module-scope variable. A texture or sampler is then loaded from it.
    Global(GlobalId),
    Override(OverrideId),
    /// A pointer to a new variable, set to `init` or to zero each time this runs.
    Var {
        name: Symbol,
        init: Option<Operand>,
    },
    /// Yields `value`, which may be a pointer or a handle. A constant becomes a run-time value here, so what it
    /// feeds has not been checked as a const-expression would be: it may divide by zero or index out of bounds.
    Let {
        name: Symbol,
        value: Operand,
    },
    Load {
        pointer: NodeId,
    },
    Store {
        pointer: NodeId,
        value: Operand,
    },
    /// A structure's member or a vector's component: a pointer if `base` is one, and otherwise a value.
    Member {
        base: NodeId,
        index: u32,
    },
    /// An element, column or component: a pointer if `base` is one, and otherwise a value. `index` is an i32 or u32.
    Index {
        base: Operand,
        index: Operand,
    },
    /// Two to four components of a vector value; `ty` says how many.
    Swizzle {
        base: NodeId,
        components: [u8; 4],
    },
    /// An operator, constructor or builtin. The arguments are as in the source, so scalars may mix with vectors.
    Op {
        op: Op,
        args: List<Operand>,
    },
    /// `debugPrintf`. The format has been checked against the arguments, which are scalars of 32 or 64 bits.
    Print {
        format: Symbol,
        args: List<Operand>,
    },
    /// A pointer to a `buffer` may be passed for a parameter that points to a smaller or unsized one.
    Call {
        function: FunctionId,
        args: List<Operand>,
    },

    /// Starts `left && ..` or `left || ..`. The nodes up to `end` run only if `left` is `continues_if`.
    ShortCircuit {
        continues_if: bool,
        left: Operand,
        end: NodeId,
    },
    /// Yields the result of the operator that `start` began.
    EndShortCircuit {
        start: NodeId,
        right: Operand,
    },

    /// An `else if` is an `If` nested in the `Else`.
    If {
        condition: Operand,
        behavior: Behavior,
    },
    /// Absent when the source has no `else`.
    Else,
    EndIf,
    Switch {
        selector: Operand,
        behavior: Behavior,
    },
    /// Starts a clause, which runs to the next `Case` or the `EndSwitch`. The values are constants.
    Case {
        values: List<Operand>,
        default: bool,
    },
    EndSwitch,
    /// `for` and `while` are loops too. `body` is the behavior of what comes before the `Continuing`.
    Loop {
        behavior: Behavior,
        body: Behavior,
    },
    /// The condition of a `for` or `while`, which only its own evaluation precedes in the loop.
    BreakUnless {
        condition: Operand,
    },
    /// Every loop has one, even if nothing reaches it.
    Continuing,
    EndLoop {
        break_if: Option<Operand>,
    },
    Break,
    Continue,
    Return {
        value: Option<Operand>,
    },
    Discard,
    /// The nodes from here up to, but without, `until` are whole statements that follow one which never
    /// completes. They count as static uses but never run.
    Unreachable {
        until: NodeId,
    },
}

bitflags::bitflags! {
    /// The ways in which a statement can end, as the specification's behavior analysis finds them.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Behavior: u8 {
        const NEXT = 1;
        const RETURN = 1 << 1;
        const BREAK = 1 << 2;
        const CONTINUE = 1 << 3;
    }
}

/// A const-expression or override-expression outside any function body.
#[derive(Clone, Copy, Debug)]
pub struct Early {
    /// Empty for a constant.
    pub nodes: List<Node>,
    pub value: Operand,
    pub span: Span,
}

/// An override-expression that sizes an array or a `buffer`.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub expression: Early,
    /// What the value must be a multiple of.
    pub granule: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Global {
    pub name: Ident,
    pub space: AddressSpace,
    pub access: Access,
    /// The store type.
    pub ty: TypeId,
    pub binding: Option<Binding>,
    /// `@coherent` and `@volatile`, which only a storage buffer has.
    pub coherent: bool,
    pub volatile: bool,
    pub init: Option<Early>,
    pub uses: List<Use>,
}

#[derive(Clone, Copy, Debug)]
pub struct Struct {
    pub name: Ident,
    pub ty: TypeId,
    pub members: List<Ident>,
}

/// A `const` declaration.
#[derive(Clone, Copy, Debug)]
pub struct Constant {
    pub name: Ident,
    /// It may be abstract.
    pub value: ValueId,
    /// Whether a function declares it.
    pub is_local: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Override {
    pub name: Ident,
    pub ty: TypeId,
    pub id: Option<u16>,
    pub init: Option<Early>,
    pub uses: List<Use>,
}

#[derive(Clone, Copy, Debug)]
pub struct Function {
    pub name: Ident,
    /// The start of `body`.
    pub params: List<Node>,
    pub result: TypeId,
    pub body: List<Node>,
    /// Whether or not the mention can be reached. No variable or function is listed twice.
    pub uses: List<Use>,
    pub scopes: List<Scope>,
    pub span: Span,
}

/// Something that a declaration's own text mentions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Global(GlobalId),
    Override(OverrideId),
    Function(FunctionId),
    Size(SizeId),
}

/// A lexical block, for debug information.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub nodes: List<Node>,
    pub span: Span,
}
