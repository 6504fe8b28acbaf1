//! The syntax tree: `Copy` records in flat arenas.
//!
//! Types are expressions here, as they are in WGSL's grammar. Nesting is bounded, so a consumer may recurse,
//! except down the left operand of [`ExprKind::Binary`] and the base of [`ExprKind::Index`] and
//! [`ExprKind::Member`]: those chains can be thousands long.

use shc_base::arena::{Arena, Id, List};
use shc_base::{Diagnostic, Names, Span, Symbol};

pub type ExprId = Id<Expr>;
pub type BlockId = Id<Block>;
pub type StmtId = Id<Stmt>;

/// A file, or a program linked from several, in which module-scope names are unique. After a syntax error, the arenas
/// also hold records that no declaration leads to.
#[derive(Clone, Debug, Default)]
pub struct Ast {
    pub names: Names,
    pub directives: Vec<Directive>,
    /// In source order.
    pub declarations: Arena<Declaration>,
    pub exprs: Arena<Expr>,
    pub expr_lists: Arena<ExprId>,
    pub stmts: Arena<Stmt>,
    pub stmt_lists: Arena<StmtId>,
    pub blocks: Arena<Block>,
    pub attributes: Arena<Attribute>,
    pub variables: Arena<Variable>,
    pub fields: Arena<Field>,
    pub if_arms: Arena<IfArm>,
    pub clauses: Arena<Clause>,
    /// Warnings about syntax that only wgpu's dialect allows. The checker applies `diagnostic` filters to them.
    pub leniencies: Vec<Diagnostic>,
}

impl Ast {
    /// Absent for a `const_assert`.
    pub fn declared_name(&self, declaration: &Declaration) -> Option<Ident> {
        match declaration.kind {
            DeclarationKind::Variable(variable) => Some(self.variables[variable].name),
            DeclarationKind::Alias { name, .. } | DeclarationKind::Struct { name, .. } => Some(name),
            DeclarationKind::Function(function) => Some(function.name),
            DeclarationKind::ConstAssert(_) => None,
        }
    }

    /// Whether this is an override or a resource, which the host supplies and may look up by name.
    pub fn is_supplied_by_host(&self, declaration: &Declaration) -> bool {
        let DeclarationKind::Variable(variable) = declaration.kind else { return false };
        let Variable { kind, template, .. } = self.variables[variable];
        let is_own_memory = |&space: &ExprId| matches!(self.exprs[space].kind, ExprKind::Name(name) if matches!(self.names.text(name), "private" | "workgroup"));
        match kind {
            VariableKind::Override => true,
            VariableKind::Var => !self.expr_lists[template].first().is_some_and(is_own_memory),
            VariableKind::Const | VariableKind::Let => false,
        }
    }
}

/// The attributes that make a function an entry point.
pub const STAGES: &[&str] =
    &["vertex", "fragment", "compute", "task", "mesh", "ray_generation", "any_hit", "closest_hit", "miss"];

/// Whether an attribute's arguments are context-dependent names, which refer to no declaration.
pub fn takes_enumerants(attribute: &str) -> bool {
    matches!(attribute, "builtin" | "diagnostic" | "early_depth_test" | "interpolate")
}

#[derive(Clone, Copy, Debug)]
pub struct Ident {
    pub symbol: Symbol,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum Directive {
    /// One name of an `enable` list.
    Enable(Ident),
    /// One name of a `requires` list.
    Requires(Ident),
    /// The arguments are unchecked expressions, as in the attribute form.
    Diagnostic { args: List<ExprId>, span: Span },
}

impl Directive {
    pub fn span(self) -> Span {
        match self {
            Self::Enable(name) | Self::Requires(name) => name.span,
            Self::Diagnostic { span, .. } => span,
        }
    }
}

/// `@name` or `@name(args)`, in its generic form.
#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub name: Symbol,
    /// Absent without parentheses.
    pub args: Option<List<ExprId>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    pub attributes: List<Attribute>,
    pub kind: DeclarationKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum DeclarationKind {
    Variable(Id<Variable>),
    Alias { name: Ident, ty: ExprId },
    Struct { name: Ident, members: List<Field> },
    Function(Function),
    ConstAssert(ExprId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableKind {
    Const,
    Override,
    Let,
    Var,
}

/// A `const`, `override`, `let` or `var`. The grammar gives `const` and `let` an initializer, keeps `let` in
/// functions and keeps `override` out of them.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub kind: VariableKind,
    pub name: Ident,
    /// The address space and access mode of a `var`.
    pub template: List<ExprId>,
    pub ty: Option<ExprId>,
    pub init: Option<ExprId>,
}

/// A structure member or a function parameter.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub attributes: List<Attribute>,
    pub name: Ident,
    pub ty: ExprId,
}

#[derive(Clone, Copy, Debug)]
pub struct Function {
    pub name: Ident,
    pub params: List<Field>,
    pub result_attributes: List<Attribute>,
    pub result: Option<ExprId>,
    pub body: BlockId,
}

#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub attributes: List<Attribute>,
    pub stmts: List<StmtId>,
    /// From brace to brace.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    /// Those of a compound statement are on its [`Block`].
    pub attributes: List<Attribute>,
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    Block(BlockId),
    Variable(Id<Variable>),
    /// `target = value`, or `target op= value`.
    Assign {
        target: ExprId,
        op: Option<BinaryOp>,
        value: ExprId,
    },
    /// `_ = value`.
    Phony(ExprId),
    /// `target++` with [`BinaryOp::Add`], `target--` with [`BinaryOp::Sub`].
    Increment {
        target: ExprId,
        op: BinaryOp,
    },
    /// Holds an [`ExprKind::Call`].
    Call(ExprId),
    /// The `if` and each `else if`, then the `else`.
    If {
        arms: List<IfArm>,
        otherwise: Option<BlockId>,
    },
    Switch {
        selector: ExprId,
        body_attributes: List<Attribute>,
        clauses: List<Clause>,
    },
    /// `continuing` is not among the body's statements, though the body's span covers it.
    Loop {
        body: BlockId,
        continuing: Option<BlockId>,
    },
    For {
        init: Option<StmtId>,
        condition: Option<ExprId>,
        update: Option<StmtId>,
        body: BlockId,
    },
    While {
        condition: ExprId,
        body: BlockId,
    },
    Break,
    /// Only ever the last statement of a `continuing` block.
    BreakIf(ExprId),
    Continue,
    Return(Option<ExprId>),
    Discard,
    ConstAssert(ExprId),
}

#[derive(Clone, Copy, Debug)]
pub struct IfArm {
    pub condition: ExprId,
    pub body: BlockId,
}

/// A `case` or `default` clause.
#[derive(Clone, Copy, Debug)]
pub struct Clause {
    /// A `default` selector is an [`ExprKind::Default`].
    pub selectors: List<ExprId>,
    pub body: BlockId,
}

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    Bool(bool),
    /// Known to fit the suffix's type. With [`IntSuffix::Lu`], these are the bits of a `u64`.
    Int(IntSuffix, i64),
    /// Known to be finite in the suffix's type, and already rounded to it if that is `f32`.
    Float(FloatSuffix, f64),
    /// The text between the quotes, as written. Only wgpu's `debugPrintf` takes one.
    String(Symbol),
    Name(Symbol),
    /// `name<args>`.
    Templated {
        name: Symbol,
        args: List<ExprId>,
    },
    /// The callee is a [`ExprKind::Name`] or [`ExprKind::Templated`].
    Call {
        callee: ExprId,
        args: List<ExprId>,
    },
    Unary {
        op: UnaryOp,
        operand: ExprId,
    },
    Binary {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
    },
    Index {
        base: ExprId,
        index: ExprId,
    },
    Member {
        base: ExprId,
        name: Symbol,
    },
    /// Kept only around a name, a templated name or a member access, where it can change the verdict, as in
    /// `@builtin((position))`. Parentheses around anything else are part of its span.
    Parenthesized(ExprId),
    /// The `default` among a clause's selectors.
    Default,
    /// Stands for a value or a type that could not be read or linked. Its error has been reported.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntSuffix {
    None,
    I,
    U,
    /// wgpu's `i64`.
    Li,
    /// wgpu's `u64`.
    Lu,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatSuffix {
    None,
    F,
    H,
    /// wgpu's `f64`.
    Lf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Not,
    Complement,
    Deref,
    AddressOf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    LogicalAnd,
    LogicalOr,
}
