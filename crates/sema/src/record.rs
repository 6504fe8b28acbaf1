//! What checking learns about the source, kept on request for an editor. It is filled in as far as errors allow.

use rustc_hash::FxHashMap;
use shc_base::Symbol;
use shc_base::arena::{Id, List, SideTable};
use shc_consteval::ValueId;
use shc_frontend::ast::{Ast, Declaration, ExprId, Field, Ident};
use shc_types::{Access, AddressSpace, StructId, TypeId};

#[derive(Clone, Debug)]
pub struct Record {
    pub expressions: SideTable<ExprId, Expression>,
    /// Every declaration and parameter whose type is known, in the order in which they were checked.
    pub declarations: Vec<Declared>,
    /// The declaration that each name means outside any function.
    pub module_scope: SideTable<Symbol, Option<Id<Declaration>>>,
    /// The members of each structure that the source declares.
    pub fields: FxHashMap<StructId, List<Field>>,
}

/// Each part is absent where an error hid it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Expression {
    /// For a name, with or without a template list, and for a member of a declared structure.
    pub target: Option<Target>,
    /// Before any automatic conversion. It is the store type of a reference, and for a type it is that type.
    pub ty: Option<TypeId>,
    pub value: Option<ValueId>,
    /// Where a reference points.
    pub memory: Option<(AddressSpace, Access)>,
}

/// What a name refers to.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    Declaration(Id<Declaration>),
    /// A parameter, or a declaration inside a function, as it is named there.
    Local(Ident),
    Member(Id<Field>),
    Predeclared,
}

#[derive(Clone, Copy, Debug)]
pub struct Declared {
    pub name: Ident,
    /// The store type of a variable, the result of a function, or the type that the name stands for.
    pub ty: TypeId,
    pub value: Option<ValueId>,
}

impl Record {
    pub(crate) fn new(ast: &Ast) -> Self {
        let mut module_scope = SideTable::filled(ast.names.symbols().len(), None);
        // Of two declarations of one name, the first counts.
        for id in ast.declarations.ids().rev() {
            if let Some(name) = ast.declared_name(&ast.declarations[id]) {
                module_scope[name.symbol] = Some(id);
            }
        }
        let expressions = SideTable::filled(ast.exprs.len(), Expression::default());
        Self { expressions, declarations: Vec::new(), module_scope, fields: FxHashMap::default() }
    }
}
