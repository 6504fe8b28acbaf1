//! The things that a name can mean.

use std::ffi::OsStr;

use shc_sema::catalog;

use crate::document::Module;
use crate::index::{Declared, DeclaredId};
use crate::{Kind, Place};

/// A group of declarations in a module.
#[derive(Clone)]
pub(crate) struct Definition {
    pub module: Module,
    pub id: DeclaredId,
}

impl Definition {
    pub fn group(module: &Module, id: DeclaredId) -> Self {
        Self { module: module.clone(), id: module.file.index().declared[id].group }
    }

    pub fn declared(&self) -> &Declared {
        &self.module.file.index().declared[self.id]
    }

    pub fn name(&self) -> &str {
        self.module.file.slice(self.declared().name)
    }

    pub fn place(&self) -> Place {
        self.module.place(self.declared().name)
    }

    /// Each declaration of the group by itself.
    pub fn variants(&self) -> impl Iterator<Item = Self> {
        self.module.file.index().variants(self.id).iter().map(|&id| Self { module: self.module.clone(), id })
    }

    /// Whether only its own function can name it.
    pub fn is_local(&self) -> bool {
        self.declared().parent.is_some() && self.declared().kind != Kind::Member
    }
}

#[derive(Clone)]
pub(crate) enum Meaning {
    /// The name after an import's `as` is a declaration too.
    Declaration(Definition),
    Module(Module),
    Predeclared(catalog::Name),
    /// An item of the package `constants`.
    Constant,
    /// It cannot be told, for want of a module or because of an error.
    Unknown,
}

/// Tells meanings apart, even between two versions of a file that differ only in spellings.
#[derive(PartialEq, Eq)]
pub(crate) enum Identity<'a> {
    Declaration(DeclaredId, &'a OsStr),
    Module(&'a OsStr),
    Predeclared(&'static str),
    Constant,
    Unknown,
}

impl Meaning {
    pub fn identity(&self) -> Identity<'_> {
        match self {
            Self::Declaration(it) => Identity::Declaration(it.id, it.module.file.real_path().as_os_str()),
            Self::Module(module) => Identity::Module(module.file.real_path().as_os_str()),
            Self::Predeclared(name) => Identity::Predeclared(name.text),
            Self::Constant => Identity::Constant,
            Self::Unknown => Identity::Unknown,
        }
    }

    pub fn definition(self) -> Option<Definition> {
        if let Self::Declaration(definition) = self { Some(definition) } else { None }
    }
}
