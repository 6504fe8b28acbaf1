//! Module-scope declarations: types, variables, and functions' signatures and interfaces.

pub mod builtin_values;
pub mod directives;
mod entry_points;
mod io;
mod mesh;
mod order;
mod ports;
mod signatures;
mod structs;
mod variables;
mod wgpu_structs;

use rustc_hash::FxHashMap;
use shc_base::Span;
use shc_base::arena::Id;
use shc_frontend::ast::{Declaration, DeclarationKind};
use shc_types::{StructId, TypeId};

use self::io::Declared;
use super::report::Checked;
use super::scope::Entity;
use super::typer::Typer;
use crate::CheckOptions;

/// What lasts while the declarations are checked. The bodies of functions need none of it.
pub struct ModuleChecker<'t, 'a> {
    typer: &'t mut Typer<'a>,
    /// The structures' members that can be inputs or outputs.
    member_io: FxHashMap<(StructId, u32), Declared>,
    override_ids: FxHashMap<u16, Span>,
    /// The structures that wgpu aligns less than WGSL does, since it ignores their members' `@align`.
    wgpu_alignments: FxHashMap<TypeId, u32>,
}

/// Checks everything but the bodies of functions.
pub fn check_declarations(typer: &mut Typer<'_>, options: &CheckOptions) {
    let mut checker = ModuleChecker {
        typer,
        member_io: FxHashMap::default(),
        override_ids: FxHashMap::default(),
        wgpu_alignments: FxHashMap::default(),
    };
    checker.directives(options);
    checker.declarations();
}

impl ModuleChecker<'_, '_> {
    /// Checks one module-scope declaration, and says what its name now means.
    pub fn declaration(&mut self, id: Id<Declaration>) -> Checked<Entity> {
        let declaration = &self.typer.ast.declarations[id];
        self.typer.scopes.begin_declaration();
        match declaration.kind {
            DeclarationKind::Variable(variable) => self.module_variable(declaration.attributes, variable),
            DeclarationKind::Function(function) => self.function_signature(declaration, function),
            DeclarationKind::Struct { name, members } => {
                self.typer.attributes(declaration.attributes, &[], "a structure")?;
                self.structure(name, members).map(Entity::Type)
            }
            DeclarationKind::Alias { ty, .. } => {
                self.typer.attributes(declaration.attributes, &[], "an alias")?;
                self.typer.type_expression(ty).map(Entity::Type)
            }
            DeclarationKind::ConstAssert(condition) => {
                self.typer.attributes(declaration.attributes, &[], "an assertion")?;
                self.typer.assertion(condition).map(|()| Entity::Poisoned)
            }
        }
    }
}
