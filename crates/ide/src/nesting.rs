//! What is open at a token: brackets, a statement and a declaration. It is read from the tokens before that one, so
//! it does not matter whether the rest has been typed.

use shc_frontend::tokens::Kind;
use shc_sema::catalog::{self, NameKind};
use shc_types::Extensions;

use crate::tokens::Tokens;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Region {
    Module,
    Import,
    /// A function, up to its body.
    Signature,
    Body,
    Structure,
}

/// A `(`, `[`, `{` or template list that has not been closed.
#[derive(Clone, Copy)]
pub(crate) struct Open {
    pub at: usize,
    pub kind: Kind,
    pub commas: usize,
    /// The token before it, or for the `(` of `array<f32, 2>(` the name.
    pub owner: usize,
}

impl Open {
    pub fn is_for_header(&self, tokens: Tokens<'_>) -> bool {
        self.kind == Kind::OpenParen && tokens.kind(self.owner) == Some(Kind::For)
    }
}

pub(crate) struct Nesting {
    /// The outermost first. The braces of an `@if` around declarations are left out.
    pub open: Vec<Open>,
    /// The first token of the innermost statement or declaration.
    pub statement: usize,
    pub region: Region,
}

impl Nesting {
    pub fn before(tokens: Tokens<'_>, end: usize) -> Self {
        // No declaration holds another, so what precedes the last `fn` or `struct` does not matter.
        let start = (0..end).rfind(|&at| matches!(tokens.kind(at), Some(Kind::Fn | Kind::Struct))).unwrap_or(0);
        let generators = catalog::names(Extensions::ALL).filter(|name| matches!(name.kind, NameKind::Generator { .. }));
        let templated = Vec::from_iter(generators.map(|name| name.text).chain(["var", "bitcast"]));

        let mut nesting = Self { open: Vec::new(), statement: start, region: Region::Module };
        let mut template_owner = None;
        for at in start..end.min(tokens.len()) {
            let (kind, owner) = (tokens[at].kind, template_owner.take().unwrap_or(at.saturating_sub(1)));
            let open = Open { at, kind, commas: 0, owner };
            match kind {
                Kind::Fn => nesting.region = Region::Signature,
                Kind::Struct => nesting.region = Region::Structure,
                Kind::Name if tokens.text(at) == "import" => nesting.region = Region::Import,
                Kind::OpenParen | Kind::OpenBracket => nesting.open.push(open),
                Kind::Less if templated.contains(&tokens.text_before(at)) => nesting.open.push(open),
                Kind::Greater => {
                    template_owner = nesting.open.pop_if(|open| open.kind == Kind::Less).map(|it| it.owner)
                }
                Kind::CloseParen | Kind::CloseBracket => {
                    nesting.close_while(|open| open.kind == Kind::Less);
                    nesting.open.pop_if(|open| open.kind != Kind::OpenBrace);
                }
                Kind::Comma => nesting.open.last_mut().into_iter().for_each(|open| open.commas += 1),
                Kind::OpenBrace | Kind::CloseBrace | Kind::Semicolon => nesting.end_statement(tokens, open),
                _ if nesting.region == Region::Body && starts_statement(tokens, at) => {
                    // The one before it may be half typed.
                    nesting.close_while(|open| open.kind != Kind::OpenBrace);
                    nesting.statement = nesting.statement.max(tokens.modifiers_before(at));
                }
                _ => {}
            }
        }
        nesting
    }

    fn close_while(&mut self, closes: impl Fn(&Open) -> bool) {
        while self.open.pop_if(|open| closes(open)).is_some() {}
    }

    fn end_statement(&mut self, tokens: Tokens<'_>, token: Open) {
        let is_for_header = |open: &Open| open.is_for_header(tokens);
        self.close_while(|open| {
            open.kind != Kind::OpenBrace && !(token.kind == Kind::Semicolon && is_for_header(open))
        });
        match (token.kind, self.region) {
            (Kind::Semicolon, _) if self.open.last().is_some_and(is_for_header) => return,
            (Kind::Semicolon, Region::Import) => self.open.clear(),
            (Kind::OpenBrace, Region::Module) | (Kind::Semicolon, _) => {}
            (Kind::OpenBrace, _) => self.open.push(token),
            _ => drop(self.open.pop()),
        }
        self.statement = token.at + 1;
        self.region = match self.region {
            _ if self.open.is_empty() => Region::Module,
            Region::Signature => Region::Body,
            region => region,
        };
    }
}

/// Whether the token is a keyword that can only start a statement, where it stands.
fn starts_statement(tokens: Tokens<'_>, at: usize) -> bool {
    match tokens[at].kind {
        Kind::If => !matches!(tokens.kind_before(at), Some(Kind::At | Kind::Else | Kind::Break)),
        Kind::Variable(_) => tokens.text_before(at) != "(" || tokens.text_before(at - 1) != "for",
        kind => matches!(kind, Kind::For | Kind::While | Kind::Loop | Kind::Switch | Kind::Return | Kind::Break),
    }
}
