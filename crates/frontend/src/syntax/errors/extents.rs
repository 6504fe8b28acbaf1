//! Where the statement, member or declaration that holds a syntax error seems to end.

use std::ops::Range;

use super::{Failure, is_boundary};
use crate::tokens::Kind;

/// The position after the `)` or `]` that closes what the failure is in or starts, unless a brace comes first. A `;`
/// before there, as in `f(a; b)` or `fro (var i = 0; i < n; i++)`, ends nothing.
fn after_open_brackets(failure: &Failure) -> Option<usize> {
    let mut depth = 0usize;
    for at in failure.statement..failure.tokens.len() {
        match failure.tokens[at].kind {
            Kind::OpenParen | Kind::OpenBracket => depth += 1,
            Kind::CloseParen | Kind::CloseBracket if depth == 1 && at >= failure.at => return Some(at + 1),
            Kind::CloseParen | Kind::CloseBracket => depth = depth.saturating_sub(1),
            Kind::OpenBrace | Kind::CloseBrace => break,
            Kind::Semicolon if depth == 0 => break,
            _ => {}
        }
    }
    None
}

/// Where the next statement starts, if the broken one is half typed and ends with its line, as `light.` or `for (` does.
pub(super) fn end_of_half_typed(failure: &Failure) -> Option<usize> {
    let head = failure.kind(failure.head);
    let (mut depth, mut within_brackets) = (0usize, None);
    for at in failure.head..failure.tokens.len() {
        if at > failure.head && starts_statement(failure, at) {
            match (depth, head) {
                // That is its body, without braces.
                (0, Some(Kind::For | Kind::Case | Kind::Default)) if failure.kind(at - 1) != head => return None,
                (0, _) => return Some(at),
                _ => within_brackets = within_brackets.or(Some(at)),
            }
        }
        match failure.tokens[at].kind {
            Kind::OpenParen | Kind::OpenBracket => depth += 1,
            // Brackets that close hold no statement after all.
            Kind::CloseParen | Kind::CloseBracket if depth == 1 => (depth, within_brackets) = (0, None),
            Kind::CloseParen | Kind::CloseBracket => depth = depth.saturating_sub(1),
            Kind::OpenBrace | Kind::CloseBrace => break,
            Kind::Semicolon if depth == 0 => break,
            _ => {}
        }
    }
    within_brackets
}

/// Whether a line starts here with a statement's keyword, or with an assignment or a call that is not indented as a
/// part of the broken statement would be.
fn starts_statement(failure: &Failure, at: usize) -> bool {
    use Kind::*;
    let is_outdented =
        || failure.indentation(at).zip(failure.indentation(failure.statement)).is_some_and(|(own, its)| own <= its);
    let assigns = || {
        let line = (at + 1..failure.tokens.len()).take_while(|&next| !failure.starts_line(next));
        line.map(|next| failure.tokens[next].kind).any(|kind| matches!(kind, Assign | CompoundAssign(_) | Increment(_)))
    };
    let calls = || failure.kind(at + 1) == Some(OpenParen) && line_ends_a_call(failure, at);
    failure.starts_line(at)
        && match failure.tokens[at].kind {
            If => !matches!(failure.kind(at - 1), Some(Else | Break)),
            Variable(_) | For | While | Loop | Switch | Return | Break | Continue | Discard | ConstAssert => true,
            Attribute | AttributeCall => is_outdented(),
            Name | Path | Underscore | OpenParen | InfixOrPrefix(_) => is_outdented() && (assigns() || calls()),
            _ => false,
        }
}

/// Whether the line from `start` ends with `);`.
fn line_ends_a_call(failure: &Failure, start: usize) -> bool {
    let end = (start + 1..).find(|&next| failure.starts_line(next)).unwrap_or(start);
    failure.kind(end - 1) == Some(Kind::Semicolon) && failure.kind(end - 2) == Some(Kind::CloseParen)
}

pub(super) fn end_of_statement(failure: &Failure) -> usize {
    let head = failure.kind(failure.head);
    // The semicolons in the header of a `for` end nothing, nor do those in a clause that lacks its braces.
    let resume = after_open_brackets(failure);
    let mut in_header = head == Some(Kind::For) && resume.is_none();
    let in_clause = matches!(head, Some(Kind::Case | Kind::Default));
    let mut depth = 0;
    for at in resume.unwrap_or(failure.statement)..failure.tokens.len() {
        let next = failure.kind(at + 1);
        match failure.tokens[at].kind {
            Kind::OpenBrace => (depth, in_header) = (depth + 1, false),
            Kind::CloseBrace if depth == 0 => return at,
            Kind::CloseBrace => depth -= 1,
            Kind::Semicolon if in_header => {
                in_header = !failure.starts_line(at + 1) || at < failure.at;
                if in_header {
                    continue;
                }
            }
            Kind::Semicolon if in_clause && !matches!(next, Some(Kind::Case | Kind::Default)) => continue,
            Kind::Semicolon => {}
            _ => continue,
        }
        let continues = matches!(next, Some(Kind::Else | Kind::Semicolon | Kind::Comma | Kind::CloseParen))
            || matches!(failure.text(at + 1), "elif" | "elseif")
            || (next == Some(Kind::While)
                && failure.text(failure.head) == "do"
                && failure.kind(at) == Some(Kind::CloseBrace));
        if depth == 0 && at >= failure.at && !continues {
            return at + 1;
        }
    }
    failure.tokens.len()
}

pub(super) fn next_declaration(failure: &Failure) -> Option<usize> {
    let (mut depth, is_variable) = (0usize, matches!(failure.declaration_kind(), Some(Kind::Variable(_))));
    for at in failure.declaration + 1..failure.tokens.len() {
        let previous = failure.tokens[at - 1].kind;
        match previous {
            Kind::OpenBrace => depth += 1,
            Kind::CloseBrace => depth = depth.saturating_sub(1),
            _ => {}
        }
        let follows_end = is_boundary(previous);
        let starts = match failure.tokens[at].kind {
            Kind::Fn | Kind::Struct | Kind::Alias | Kind::Variable(_) | Kind::ConstAssert | Kind::Import => {
                follows_end || failure.starts_line(at)
            }
            // In a function's signature or a structure, an attribute may start a line too.
            Kind::Attribute | Kind::AttributeCall if is_variable && at > failure.head => failure.starts_line(at),
            Kind::CloseSection => true,
            Kind::Semicolon => false,
            _ => follows_end && failure.starts_line(at),
        };
        if depth == 0 && at >= failure.at && starts {
            return Some(at);
        }
    }
    None
}

/// The `{` that ends the header of the broken `if`, `while`, `for` or `switch`, if the error is in that header.
pub(super) fn end_of_header(failure: &Failure) -> Option<usize> {
    let in_for = failure.kind(failure.head) == Some(Kind::For);
    if let Some(end) = after_open_brackets(failure).filter(|&end| in_for && failure.kind(end) == Some(Kind::OpenBrace))
    {
        return Some(end);
    }
    let ends = |&at: &usize| match failure.tokens[at].kind {
        Kind::Semicolon => !in_for || (at >= failure.at && failure.starts_line(at + 1)),
        kind => is_boundary(kind),
    };
    let end = (failure.head..failure.tokens.len()).find(ends)?;
    (failure.kind(end) == Some(Kind::OpenBrace) && end >= failure.at).then_some(end)
}

/// The tokens of the broken member of a structure, from its name to the next member or the closing brace.
pub(super) fn member(failure: &Failure) -> Option<Range<usize>> {
    let is_named = |at: usize| failure.kind(at) == Some(Kind::Name) && failure.kind(at + 1) == Some(Kind::Colon);
    let is_first = |at: usize| {
        failure.starts_line(at) || matches!(failure.kind(at - 1), Some(Kind::Comma | Kind::Semicolon | Kind::OpenBrace))
    };
    let is_attribute = |at: usize| matches!(failure.kind(at), Some(Kind::Attribute | Kind::AttributeCall));
    let is_named_here =
        |&at: &usize| is_named(at) || (failure.kind(at) == Some(Kind::Name) && is_first(at) && at + 1 == failure.at);
    let name = (failure.open[0] + 1..failure.at)
        .filter(|&at| failure.kind(at - 1) != Some(Kind::Colon))
        .rfind(is_named_here)?;
    let ends = |&at: &usize| {
        matches!(failure.kind(at), Some(Kind::CloseBrace | Kind::OpenBrace))
            || (is_first(at) && (is_named(at) || is_attribute(at)))
    };
    // A member that lacks its type takes the next one's name for it.
    let from = if is_named(failure.at - 1) && failure.at - 1 > name { failure.at - 1 } else { failure.at };
    let end = (from..failure.tokens.len()).find(ends)?;
    (failure.kind(end) != Some(Kind::OpenBrace)).then_some(name..end)
}

/// Where the `}` that is missing after the failure's open braces would have to stand: before the next function,
/// structure or alias, with its attributes, or at the end of the file.
pub(super) fn unclosed_end(failure: &Failure) -> Option<usize> {
    if failure.found().is_none() {
        return Some(failure.at);
    }
    let is_declaration = matches!(failure.found(), Some(Kind::Fn | Kind::Struct | Kind::Alias))
        && failure.kind(failure.at + 1) == Some(Kind::Name);
    is_declaration.then_some(if failure.head == failure.at { failure.statement } else { failure.at })
}
