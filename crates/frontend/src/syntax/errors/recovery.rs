//! Going on after a syntax error, to find others that do not follow from it.
//!
//! The parser always starts at a declaration. So a bad statement is cut out and its function is read again, and
//! any other bad declaration is skipped.

use std::ops::Range;

use shc_base::Diagnostic;

use super::{Failure, is_boundary};
use crate::codes;
use crate::tokens::{Kind, Token};

/// How many tokens may be read again. After that, the rest of a bad function is skipped.
const REREAD_BUDGET: usize = 1 << 20;

pub(crate) struct Recovery {
    budget: usize,
    /// Without balanced braces, nothing tells where a declaration ends.
    balanced: bool,
}

/// Drops the tokens before `start`, and those in `cut`.
pub(crate) struct Repair {
    start: usize,
    cut: Range<usize>,
}

impl Repair {
    pub fn apply(self, tokens: &mut [Token]) -> &mut [Token] {
        let start = self.start + self.cut.len();
        tokens.copy_within(self.start..self.cut.start, start);
        &mut tokens[start..]
    }
}

impl Recovery {
    pub fn new(tokens: &[Token]) -> Self {
        let count = |kind| tokens.iter().filter(|token| token.kind == kind).count();
        Self { budget: REREAD_BUDGET, balanced: count(Kind::OpenBrace) == count(Kind::CloseBrace) }
    }

    /// Whether an error that an action reported on the way to `failure` is only a sign of it.
    pub fn is_symptom(&self, earlier: &Diagnostic, failure: &Failure) -> bool {
        let is_from = |token: usize| earlier.span.is_some_and(|span| span.start >= failure.span(token).start);
        match earlier.code {
            codes::SYNTAX | codes::MIXED_OPERATORS => failure.statement < failure.at && is_from(failure.statement),
            // After a missing `}`, declarations are read as statements.
            codes::MISPLACED => !self.balanced && is_from(failure.declaration),
            _ => false,
        }
    }

    /// Absent when later errors could not be trusted.
    pub fn plan(&mut self, failure: &Failure, error: &Diagnostic) -> Option<Repair> {
        if !self.balanced || failure.found().is_none() || [codes::PREPROCESSOR, codes::NEEDS_WESL].contains(&error.code)
        {
            return None;
        }
        let in_body = failure.statement > failure.declaration && failure.declaration_kind() == Some(Kind::Fn);
        let reread = failure.at - failure.declaration;
        if in_body && reread <= self.budget {
            let end = if failure.lacks_semicolon() { failure.at } else { end_of_statement(failure) };
            if end > failure.statement {
                self.budget -= reread;
                return Some(Repair { start: failure.declaration, cut: failure.statement..end });
            }
        }
        let start = next_declaration(failure)?;
        Some(Repair { start, cut: start..start })
    }
}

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

fn end_of_statement(failure: &Failure) -> usize {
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

fn next_declaration(failure: &Failure) -> Option<usize> {
    let mut depth = 0usize;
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
            Kind::Semicolon => false,
            _ => follows_end && failure.starts_line(at),
        };
        if depth == 0 && at >= failure.at && starts {
            return Some(at);
        }
    }
    None
}
