//! Tokens to a syntax tree: a generated LALR(1) parser, its actions, and what follows a syntax error.

mod builder;
mod declarations;
mod expressions;
mod literal;
mod statements;

lalrpop_util::lalrpop_mod!(grammar, "/syntax/grammar.rs");

use lalrpop_util::ParseError;

use crate::arena::Arena;
use crate::ast::Ast;
use crate::tokens::{self, Source, words};
use crate::{Diagnostic, Names, codes, limits};
use builder::{At, Builder, Pending};

/// Parses a WGSL module. The errors are in source order.
pub fn parse(text: &str) -> Result<Ast, Vec<Diagnostic>> {
    if text.len() > limits::SOURCE_BYTES {
        return Err(vec![limits::source_too_large(None)]);
    }
    let source = Source { text, start: 0 };
    let mut names = Names::with_capacity(24 + text.len() / 128);
    let scanned = tokens::scan(source, &mut names).map_err(|error| vec![*error])?;
    let mut ast = sized_for(scanned.tokens.len(), names);
    let mut builder = Builder {
        ast: &mut ast,
        source,
        tokens: &scanned.tokens,
        errors: Vec::new(),
        pending: Pending::default(),
        first_declaration: None,
        recovering: false,
    };
    let tokens = scanned.tokens.iter().zip(0..).map(|(token, at): (_, At)| ((), (token.kind, at), ()));
    if let Err(error) = grammar::ModuleParser::new().parse(&mut builder, tokens) {
        let span = match error {
            ParseError::UnrecognizedToken { token: (_, (_, at), _), .. } => Some(builder.span(at)),
            _ => scanned.tokens.last().map(|token| token.span),
        };
        builder.report(Diagnostic::error(codes::SYNTAX, span, "unexpected token"));
    }
    for &span in &scanned.forbidden {
        builder.report(words::forbidden(source.slice(span), span));
    }
    let errors = builder.errors;
    if errors.is_empty() { Ok(ast) } else { Err(errors) }
}

/// A tree with room for what typical code of this many tokens holds.
fn sized_for(tokens: usize, names: Names) -> Ast {
    Ast {
        names,
        directives: Vec::new(),
        declarations: Arena::with_capacity(8 + tokens / 64),
        exprs: Arena::with_capacity(tokens * 5 / 8),
        expr_lists: Arena::with_capacity(tokens / 5),
        stmts: Arena::with_capacity(tokens / 10),
        stmt_lists: Arena::with_capacity(tokens / 10),
        blocks: Arena::with_capacity(4 + tokens / 40),
        attributes: Arena::with_capacity(16 + tokens / 128),
        variables: Arena::with_capacity(tokens / 16),
        fields: Arena::with_capacity(16 + tokens / 48),
        if_arms: Arena::default(),
        clauses: Arena::default(),
    }
}
