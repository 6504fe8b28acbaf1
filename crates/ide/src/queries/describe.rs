//! Declarations in words, for a hover, a completion or a signature.

use shc_base::Span;
use shc_frontend::tokens::{Kind as Token, comments};
use shc_sema::catalog::{NameKind, SpelledOverload};

use crate::resolve::Definition;
use crate::{Document, Kind};

/// An initializer that is longer says more as a type and a value.
const LONGEST_INITIALIZER: usize = 80;

/// A declaration on one line, without its body, and with the type and the value that checking found.
pub(super) fn headline(document: &Document<'_>, definition: &Definition) -> String {
    let (file, declared) = (&definition.module.file, definition.declared());
    let (tokens, analysis) = (file.tokens(), document.analysis());
    let mut line = tokens.one_line(Span::new(declared.whole.start, declared.head_end));
    if !matches!(declared.kind, Kind::Const | Kind::Override | Kind::Let | Kind::Var) {
        return line;
    }
    let known = analysis.declared(file, declared.name);
    if let Some(known) = known.filter(|_| declared.ty.is_none()) {
        line = format!("{line}: {}", analysis.spell(known.ty));
    }
    let written = declared.init.filter(|_| matches!(declared.kind, Kind::Const | Kind::Override));
    let written = written.map(|init| tokens.one_line(file.ast().exprs[init].span));
    let value =
        known.and_then(|known| known.value).map(|it| analysis.program.inspection.store.display_value(it).to_string());
    match value.or(written.filter(|text| (1..=LONGEST_INITIALIZER).contains(&text.len()))) {
        Some(value) => format!("{line} = {value}"),
        None => line,
    }
}

/// The comments directly above a declaration, or else the one that ends its line, as Markdown.
pub(super) fn comment(definition: &Definition) -> Option<String> {
    let (file, whole) = (&definition.module.file, definition.declared().whole);
    let (tokens, line_breaks) = (file.tokens(), |text: &str| text.matches('\n').count());
    let first = tokens.from(whole.start);
    let (above, mut lines) = (file.slice(tokens.gap_before(first)), Vec::new());
    let mut next = above.len();
    for found in Vec::from_iter(comments(above)).into_iter().rev() {
        let ends_another_line = first > 0 && line_breaks(&above[..found.start]) == 0;
        if line_breaks(&above[found.end..next]) > 1 || ends_another_line {
            break;
        }
        next = found.start;
        lines.extend(above[found].lines().rev());
    }
    lines.reverse();
    if lines.is_empty() {
        let after = tokens.from(whole.end);
        let after = after + usize::from(matches!(tokens.kind(after), Some(Token::Comma | Token::Semicolon)));
        let rest = file.slice(tokens.gap_before(after));
        let trailing = comments(rest).next().filter(|found| line_breaks(&rest[..found.start]) == 0);
        lines.extend(trailing.into_iter().flat_map(|found| rest[found].lines()));
    }
    let bare = |line: &str| line.trim().trim_end_matches("*/").trim_start_matches(['/', '*', '!']).trim().to_owned();
    let text = Vec::from_iter(lines.into_iter().map(bare)).join("\n");
    (!text.trim().is_empty()).then(|| escape(text.trim()))
}

/// Keeps Markdown from reading anything into a user's text but its code spans, its paragraphs and its lists.
pub(super) fn escape(text: &str) -> String {
    let escape_line = |line: &str| {
        let (mut escaped, mut in_code) = (String::new(), false);
        let has_code = line.matches('`').count().is_multiple_of(2) && !line.contains("``");
        for c in line.chars().filter(|&c| c == '\t' || !c.is_control()) {
            in_code ^= has_code && c == '`';
            if !in_code && ("\\<>[]*_#|&~".contains(c) || (c == '`' && !has_code)) {
                escaped.push('\\');
            }
            escaped.push(c);
        }
        escaped
    };
    Vec::from_iter(text.lines().map(escape_line)).join("\n")
}

pub(super) fn overload(name: &str, overload: &SpelledOverload) -> String {
    let result = overload.result.as_ref().map(|result| format!(" -> {result}")).unwrap_or_default();
    format!("fn {name}({}){result}", overload.params.join(", "))
}

pub(super) fn predeclared_kind(kind: NameKind) -> Kind {
    match kind {
        NameKind::Type | NameKind::Generator { .. } => Kind::Alias,
        NameKind::Function(_) => Kind::Function,
        NameKind::Constant(_) => Kind::Const,
        NameKind::AddressSpace | NameKind::Access | NameKind::TexelFormat => Kind::Word,
    }
}
