//! Edits that put a problem right.

use shc::internal::lints;
use shc_base::{Code, Span};
use shc_frontend::tokens::Kind as Token;
use shc_sema::codes::{MISSING_ENABLE, UNKNOWN_NAME};

use super::Problem;
use crate::index::Visibility;
use crate::{Document, Edit, Kind};

#[derive(Debug)]
pub struct Fix {
    pub title: String,
    pub edit: Edit,
}

/// The likeliest first.
pub fn fixes(document: &Document<'_>, problem: &Problem) -> Vec<Fix> {
    if problem.elsewhere.is_some() {
        return Vec::new();
    }
    let is = |code: Code| problem.diagnostic.code() == code.0;
    let mut fixes = if is(UNKNOWN_NAME) { imports(document, problem.span) } else { Vec::new() };
    fixes.extend(spelling(document, problem));
    fixes.extend(is(MISSING_ENABLE).then(|| directive(document, problem)).flatten());
    fixes.extend(is(lints::UNUSED_IMPORT).then(|| remove_import(document, problem.span)).flatten());
    fixes.extend(is(lints::VAR_COULD_BE_LET).then(|| var_to_let(document, problem.span)).flatten());
    fixes
}

/// The code in backquotes that follows `lead` in the diagnostic's help.
fn advised<'a>(problem: &'a Problem, lead: &str) -> Option<&'a str> {
    problem.diagnostic.help()?.split_once(lead)?.1.strip_prefix('`')?.split('`').next()
}

fn spelling(document: &Document<'_>, problem: &Problem) -> Option<Fix> {
    let (tokens, text) = (document.file().tokens(), advised(problem, "did you mean ")?);
    // The span may be a whole path or attribute, of which one word is misspelled.
    let word = text.trim_start_matches('@');
    let names = tokens.within(problem.span).filter(|&at| tokens[at].kind == Token::Name);
    let at = names.min_by_key(|&at| strsim::osa_distance(tokens.text(at), word))?;
    let edit = Edit { span: tokens[at].span, text: word.to_owned() };
    (!word.contains(|c: char| c.is_ascii_punctuation() && c != '_'))
        .then(|| Fix { title: format!("Change to `{text}`"), edit })
}

fn directive(document: &Document<'_>, problem: &Problem) -> Option<Fix> {
    let text = advised(problem, "add ")?;
    Some(Fix { title: format!("Add `{text}`"), edit: line_after_imports(document, text) })
}

/// One for each module of the project that declares the name.
fn imports(document: &Document<'_>, span: Span) -> Vec<Fix> {
    let (file, name) = (document.file(), document.file().slice(span).split('<').next().unwrap_or_default().trim());
    let declarers = document.context.is_wesl().then(|| document.search(|text| text.contains(name))).flatten();
    let import = |other: &Document<'_>| {
        let index = other.file().index();
        let declared = index.declared[index.module_scope.get(name)?.group?];
        let is_offered = declared.kind != Kind::Module && declared.visibility != Visibility::Private;
        let module = document.context.path_to(other.file().path())?;
        let text = format!("import {module}::{name};");
        (is_offered && other.file().real_path() != file.real_path())
            .then(|| Fix { title: format!("Add `{text}`"), edit: line_after_imports(document, &text) })
    };
    declarers.iter().flatten().filter_map(import).collect()
}

/// Adds a line after the last import, or else at the top of the file.
fn line_after_imports(document: &Document<'_>, line: &str) -> Edit {
    let file = document.file();
    let line_break = if file.text().contains("\r\n") { "\r\n" } else { "\n" };
    match file.index().imports.last().map(|import| import.statement.end) {
        Some(end) => {
            let rest = file.slice(file.tokens().gap_before(file.tokens().from(end)));
            // A line comment after the import stays beside it.
            let kept = rest.lines().next().filter(|rest| rest.trim_start().starts_with("//")).map_or(0, str::len);
            Edit { span: Span::new(end, end).moved(kept as u32), text: format!("{line_break}{line}") }
        }
        None => {
            let start = if file.text().starts_with('\u{200E}') { '\u{200E}'.len_utf8() as u32 } else { 0 };
            Edit { span: Span::new(start, start), text: format!("{line}{line_break}") }
        }
    }
}

fn remove_import(document: &Document<'_>, span: Span) -> Option<Fix> {
    let (file, tokens, index) = (document.file(), document.file().tokens(), document.file().index());
    // Removing a branch could change which of its neighbours holds.
    let import = index.imports.iter().find(|import| import.span == span && !index.is_under_condition(span.start))?;
    let after = tokens.from(span.end);
    let span = if index.imports.iter().filter(|other| other.statement == import.statement).count() == 1 {
        let rest = file.slice(tokens.gap_before(tokens.from(import.statement.end)));
        let line = rest.split_inclusive('\n').next().filter(|line| line.trim().is_empty()).unwrap_or_default();
        Span::new(import.statement.start, import.statement.end + line.len() as u32)
    } else if tokens.kind(after) == Some(Token::Comma) && tokens.kind(after + 1) != Some(Token::CloseBrace) {
        Span::new(span.start, tokens.gap_before(after + 1).end)
    } else {
        let comma = tokens.from(span.start).checked_sub(1).filter(|&at| tokens[at].kind == Token::Comma)?;
        tokens[comma].span.to(span)
    };
    let has_comment = shc_frontend::tokens::comments(file.slice(span)).next().is_some();
    (!has_comment).then(|| Fix { title: "Remove the import".into(), edit: Edit { span, text: String::new() } })
}

fn var_to_let(document: &Document<'_>, name: Span) -> Option<Fix> {
    let tokens = document.file().tokens();
    let keyword = tokens.from(name.start).checked_sub(1).filter(|&at| tokens.text(at) == "var")?;
    Some(Fix { title: "Change `var` to `let`".into(), edit: Edit { span: tokens[keyword].span, text: "let".into() } })
}
