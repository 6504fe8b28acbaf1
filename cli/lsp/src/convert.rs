//! From the queries' terms to the protocol's.

use std::collections::HashMap;

use lsp_types::*;
use shc_ide::{Edit, File, Kind, Place};

use crate::lines::Lines;
use crate::{Server, uri};

impl Server {
    /// An open file keeps the spelling that the editor gave it.
    pub(super) fn uri_of(&self, file: &File) -> Option<Uri> {
        let open = self.open.values().find(|buffer| buffer.real_path == file.real_path());
        open.map(|buffer| buffer.uri.clone()).or_else(|| uri::from_path(file.path()))
    }

    /// One for each place, unless its file's path cannot be a URI.
    pub(super) fn locations<'a>(&self, places: impl IntoIterator<Item = &'a Place>) -> Vec<Option<Location>> {
        let mut files = HashMap::new();
        let locate = |Place { file, span }: &'a Place| {
            let (uri, lines) =
                files.entry(file.real_path()).or_insert_with(|| (self.uri_of(file), Lines::new(file.text())));
            Some(Location::new(uri.clone()?, lines.range(*span)))
        };
        places.into_iter().map(locate).collect()
    }

    /// Absent if some file's path cannot be a URI, since part of a change is worse than none.
    pub(super) fn workspace_edit<'a>(
        &self,
        files: impl IntoIterator<Item = (&'a File, &'a [Edit])>,
    ) -> Option<WorkspaceEdit> {
        let changes = |(file, edits): (&File, &[Edit])| {
            let lines = Lines::new(file.text());
            let edits = edits.iter().map(|edit| TextEdit::new(lines.range(edit.span), edit.text.clone()));
            Some((self.uri_of(file)?, edits.collect()))
        };
        files.into_iter().map(changes).collect::<Option<_>>().map(WorkspaceEdit::new)
    }
}

pub fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

/// How a kind of name is shown: in a list of completions, in an outline, and in the text.
pub fn looks(kind: Kind) -> (CompletionItemKind, SymbolKind, SemanticTokenType) {
    use {CompletionItemKind as Item, SemanticTokenType as Token, SymbolKind as Symbol};
    match kind {
        Kind::Function => (Item::FUNCTION, Symbol::FUNCTION, Token::FUNCTION),
        Kind::Struct => (Item::STRUCT, Symbol::STRUCT, Token::STRUCT),
        Kind::Alias => (Item::CLASS, Symbol::CLASS, Token::TYPE),
        Kind::Const | Kind::Override => (Item::CONSTANT, Symbol::CONSTANT, Token::VARIABLE),
        Kind::Let | Kind::Var => (Item::VARIABLE, Symbol::VARIABLE, Token::VARIABLE),
        Kind::Parameter => (Item::VARIABLE, Symbol::VARIABLE, Token::PARAMETER),
        Kind::Member => (Item::FIELD, Symbol::FIELD, Token::PROPERTY),
        Kind::Module => (Item::MODULE, Symbol::MODULE, Token::NAMESPACE),
        Kind::Flag => (Item::CONSTANT, Symbol::BOOLEAN, Token::MACRO),
        Kind::Attribute => (Item::PROPERTY, Symbol::PROPERTY, Token::DECORATOR),
        Kind::Word => (Item::ENUM_MEMBER, Symbol::ENUM_MEMBER, Token::ENUM_MEMBER),
        Kind::Keyword => (Item::KEYWORD, Symbol::KEY, Token::KEYWORD),
    }
}
