//! One version of one file, and all that can be known of it alone.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use shc_base::{Dialect, Span};
use shc_frontend::ast::Ast;
use shc_frontend::wesl::ParsedModule;

use crate::index::Index;
use crate::tokens::{self, Token, Tokens};

/// A file's text, from a buffer or from the disk.
pub struct File {
    path: PathBuf,
    real_path: PathBuf,
    dialect: Dialect,
    /// WESL is a superset of WGSL, so this serves for both.
    pub(crate) parsed: Arc<ParsedModule>,
    tokens: OnceCell<Vec<Token>>,
    index: OnceCell<Index>,
}

/// A range of one file.
#[derive(Clone)]
pub struct Place {
    pub file: Rc<File>,
    pub span: Span,
}

/// Puts `text` in the place of `span`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl File {
    pub(crate) fn new(path: PathBuf, real_path: PathBuf, text: String, dialect: Dialect) -> Self {
        let parsed = Arc::new(ParsedModule::new(path.to_string_lossy().into_owned(), text, dialect));
        Self { path, real_path, dialect, parsed, tokens: OnceCell::new(), index: OnceCell::new() }
    }

    /// The file as it would be after edits, which are in order and do not overlap.
    pub(crate) fn draft(&self, edits: &[Edit]) -> Rc<Self> {
        Rc::new(Self::new(self.path.clone(), self.real_path.clone(), self.edited(edits), self.dialect))
    }

    /// The text after edits, which are in order and do not overlap.
    pub fn edited(&self, edits: &[Edit]) -> String {
        let (mut text, mut copied) = (String::with_capacity(self.text().len()), 0);
        for edit in edits {
            text.extend([self.slice(Span::new(copied, edit.span.start)), &edit.text]);
            copied = edit.span.end;
        }
        text + self.slice(Span::new(copied, self.whole().end))
    }

    /// As it was first asked for.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// With links resolved, so that it tells files apart.
    pub fn real_path(&self) -> &Path {
        &self.real_path
    }

    pub fn text(&self) -> &str {
        self.parsed.text()
    }

    pub fn slice(&self, span: Span) -> &str {
        tokens::slice(self.text(), span)
    }

    pub(crate) fn whole(&self) -> Span {
        Span::new(0, self.text().len() as u32)
    }

    /// The file's own name, for a message.
    pub(crate) fn short_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Holds every branch of its conditions.
    pub(crate) fn ast(&self) -> &Ast {
        self.parsed.ast()
    }

    pub(crate) fn tokens(&self) -> Tokens<'_> {
        Tokens { source: self.text(), list: self.tokens.get_or_init(|| tokens::scan(self.text())) }
    }

    pub(crate) fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(&self.parsed, self.tokens()))
    }
}
