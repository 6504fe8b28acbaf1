//! Tokens to a syntax tree: a generated LALR(1) parser, its actions, and what follows a syntax error.

mod builder;
pub(crate) mod conditions;
mod declarations;
mod errors;
mod expressions;
pub(crate) mod header;
mod literal;
mod parsers;
mod precedence;
mod statements;

use builder::{Builder, File};
use conditions::Features;
use errors::{Failure, Recovery};
use header::{Header, Wesl};
use parsers::Parser;
use shc_base::arena::Arena;
use shc_base::{Diagnostic, Dialect, MAX_DIAGNOSTICS, Names};

use crate::ast::Ast;
use crate::limits;
use crate::tokens::{self, Scanned, Source, words};

/// Parses a WGSL module. The errors are in source order.
pub fn parse(text: &str) -> Result<Ast, Vec<Diagnostic>> {
    parse_dialect(text, Dialect::Wgsl)
}

pub fn parse_dialect(text: &str, dialect: Dialect) -> Result<Ast, Vec<Diagnostic>> {
    if text.len() > limits::SOURCE_BYTES {
        return Err(vec![limits::source_too_large(None)]);
    }
    let source = Source { text, start: 0 };
    let mut names = Names::with_capacity(48 + text.len() / 96);
    let scanned = tokens::scan(source, &mut names).map_err(|error| vec![*error])?;
    let mut ast = sized_for(scanned.tokens.len(), names);
    parse_tokens(&mut ast, source, scanned, File { dialect, ..File::default() })?;
    Ok(ast)
}

/// Adds a WESL module to `ast`, without the parts whose conditions are false.
pub(crate) fn parse_wesl(
    ast: &mut Ast,
    source: Source,
    features: &Features,
    dialect: Dialect,
) -> Result<Header, Vec<Diagnostic>> {
    let scanned = tokens::scan(source, &mut ast.names).map_err(|error| vec![*error])?;
    let scanned = tokens::wesl::extend(&scanned, &mut ast.names).map_err(|error| vec![*error])?;
    let file =
        parse_tokens(ast, source, scanned, File { dialect, wesl: Some(Wesl::new(features)), ..File::default() })?;
    Ok(file.wesl.map(|wesl| wesl.header).unwrap_or_default())
}

fn parse_tokens<'w>(
    ast: &mut Ast,
    source: Source,
    Scanned { mut tokens, mut forbidden, is_deep }: Scanned,
    mut file: File<'w>,
) -> Result<File<'w>, Vec<Diagnostic>> {
    let (mut rest, mut recovery) = (&mut tokens[..], None);
    let mut parser = if is_deep { Parser::TableDriven } else { Parser::RecursiveAscent };
    while let Err((at, expected)) = parser.run(Builder::new(ast, source, rest, &mut file)) {
        file.wesl.iter_mut().for_each(Wesl::restart);
        let failure = Failure::new(source, rest, at, expected);
        if parser == Parser::RecursiveAscent {
            let declaration = failure.declaration;
            (rest, parser) = (&mut rest[declaration..], Parser::TableDriven);
            continue;
        }
        let (error, suspect) = (failure.explain(), failure.statement_span());
        let recovery = recovery.get_or_insert_with(|| Recovery::new(rest));
        file.errors.retain(|earlier| !recovery.is_symptom(earlier, &failure));
        let repair = recovery.plan(&failure, &error);
        forbidden.retain(|&word| word.end <= suspect.start || (repair.is_some() && word.start >= suspect.end));
        file.report(error);
        let Some(repair) = repair.filter(|_| file.errors.len() < MAX_DIAGNOSTICS) else { break };
        (rest, file.recovering) = (repair.apply(rest), true);
    }
    for &word in forbidden.iter().take(MAX_DIAGNOSTICS) {
        file.report(words::forbidden(source.slice(word), word));
    }
    if file.errors.is_empty() {
        return Ok(file);
    }
    file.errors.sort_by_key(|error| error.span.map(|span| span.start));
    Err(file.errors)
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
