//! Tokens to a syntax tree: a generated LALR(1) parser, its actions, and what follows a syntax error.

mod builder;
pub(crate) mod conditions;
mod declarations;
mod errors;
mod expressions;
pub(crate) mod header;
mod literal;
mod parsers;
pub(crate) mod precedence;
pub(crate) mod rules;
mod statements;
mod wesl_items;

use builder::{Builder, File};
pub(crate) use declarations::late_directive;
use errors::{Failure, Recovery};
use header::Header;
use parsers::Parser;
use shc_base::arena::Arena;
use shc_base::{Diagnostic, Dialect, MAX_DIAGNOSTICS, Names};
pub(crate) use statements::not_last;
use wesl_items::Wesl;

use crate::ast::Ast;
use crate::tokens::{self, Scanned, Source, words};
use crate::{codes, limits};

/// A tree together with the errors found on the way to it.
///
/// [`ExprKind::Error`](crate::ast::ExprKind::Error) stands for what could not be read. A broken statement becomes
/// `_ = error;`, or `let x = error;` if it seems to declare `x`. A broken header keeps its body, as in
/// `if error { .. }`. A broken member becomes `m: error`, and a broken declaration `const name = error;`.
#[derive(Clone, Debug, Default)]
pub struct Parsed {
    pub ast: Ast,
    /// In source order.
    pub errors: Vec<Diagnostic>,
    /// Whether the errors may have cost the tree more than their own places, as an unclosed brace does. Such a tree
    /// is safe to check, but the errors that checking finds are not worth reporting.
    pub is_garbled: bool,
}

impl Parsed {
    /// Parses a WGSL module.
    pub fn new(text: &str, dialect: Dialect) -> Self {
        parse_file(text, File { dialect, ..File::default() }).0
    }

    pub fn into_result(self) -> Result<Ast, Vec<Diagnostic>> {
        if self.errors.is_empty() { Ok(self.ast) } else { Err(self.errors) }
    }

    fn unreadable(errors: Vec<Diagnostic>) -> Self {
        Self { ast: Ast::default(), errors, is_garbled: true }
    }
}

/// Parses standard WGSL, for a caller that has no use for the tree of a broken module.
pub fn parse(text: &str) -> Result<Ast, Vec<Diagnostic>> {
    Parsed::new(text, Dialect::Wgsl).into_result()
}

/// Parses a WESL module, with every branch of its conditions.
pub(crate) fn parse_wesl(text: &str, dialect: Dialect) -> (Parsed, Header) {
    let (parsed, wesl) = parse_file(text, File { dialect, wesl: Some(Wesl::default()), ..File::default() });
    (parsed, wesl.unwrap_or_default().header)
}

fn parse_file(text: &str, mut file: File) -> (Parsed, Option<Wesl>) {
    if text.len() > limits::SOURCE_BYTES {
        return (Parsed::unreadable(vec![limits::source_too_large(None)]), None);
    }
    let mut names = Names::with_capacity(48 + text.len() / 128);
    let scanned = match tokens::scan(Source(text), &mut names) {
        Ok(scanned) if file.wesl.is_some() => tokens::wesl::extend(&scanned, &mut names),
        scanned => scanned,
    };
    let scanned = match scanned {
        Ok(scanned) => scanned,
        Err(error) => return (Parsed::unreadable(vec![*error]), None),
    };
    let mut ast = sized_for(scanned.tokens.len(), names);
    parse_tokens(&mut ast, Source(text), scanned, &mut file);

    let File { mut errors, wesl, is_muted, is_garbled, .. } = file;
    shc_base::sort_by_position(&mut errors);
    let has = |code| errors.iter().any(|error| error.code == code);
    // Later stages recurse as deep as the limits allow.
    if has(codes::SYNTAX_LIMIT) {
        return (Parsed::unreadable(errors), None);
    }
    let is_garbled = is_garbled
        || is_muted
        || [codes::NEEDS_WESL, codes::INVALID_CONDITION, codes::MIXED_OPERATORS].into_iter().any(has);
    (Parsed { ast, errors, is_garbled }, wesl)
}

fn parse_tokens(
    ast: &mut Ast,
    source: Source,
    Scanned { mut tokens, mut forbidden, is_deep }: Scanned,
    file: &mut File,
) {
    let (mut start, mut recovery) = (0, None);
    let mut parser = if is_deep { Parser::TableDriven } else { Parser::RecursiveAscent };
    while let Err((at, expected)) = parser.run(Builder::new(ast, source, &tokens[start..], file)) {
        file.wesl.iter_mut().for_each(|wesl| wesl.restart(&mut ast.directives));
        let failure = Failure::new(source, &tokens[start..], at, expected);
        if let Some(declaration) = failure.unfinished() {
            _ = parser.run(Builder::new(ast, source, declaration, file));
        }
        if parser == Parser::RecursiveAscent {
            (start, parser) = (start + failure.declaration, Parser::TableDriven);
            continue;
        }
        let recovery = recovery.get_or_insert_with(|| Recovery::new(&tokens[start..]));
        let repair = recovery.recover(&failure, file, &mut forbidden);
        let Some(repair) = repair else { break };
        start = repair.apply(&mut tokens, start);
    }
    let was_muted = std::mem::replace(&mut file.is_muted, false);
    for &word in forbidden.iter().take(MAX_DIAGNOSTICS) {
        file.report(words::forbidden(source.slice(word), word));
    }
    file.is_muted = was_muted;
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
        leniencies: Vec::new(),
    }
}
