//! Going on after a syntax error, to find the errors that do not follow from it and to give a whole tree.
//!
//! The parser always starts at a declaration. So the smallest broken part, be it a statement, its header, a member
//! or the declaration itself, is replaced with tokens that do parse, and the declaration is read again.

use std::ops::Range;

use shc_base::{Diagnostic, MAX_DIAGNOSTICS, Span};

use super::{Failure, extents};
use crate::codes;
use crate::syntax::builder::File;
use crate::tokens::{Kind, Token};

/// How many tokens may be read again. After that, the rest of a broken declaration is skipped.
const REREAD_BUDGET: usize = 1 << 20;

/// A repair may move all later tokens, so their number is limited too.
const MOST_REPAIRS: usize = 2 * MAX_DIAGNOSTICS;

pub(crate) struct Recovery {
    budget: usize,
    repairs: usize,
    /// Without balanced braces, nothing tells where a declaration ends.
    balanced: bool,
    /// Where the previous failure was. Failing there again means that its repair did not help.
    previous: Option<Span>,
}

/// Puts `with` in place of the tokens in `cut`, and reads on from `start`.
pub(crate) struct Repair {
    start: usize,
    cut: Range<usize>,
    with: Vec<Token>,
}

impl Repair {
    /// The failure's positions count from `offset`. Gives the position to read on from.
    pub fn apply(self, tokens: &mut Vec<Token>, offset: usize) -> usize {
        tokens.splice(offset + self.cut.start..offset + self.cut.end, self.with);
        offset + self.start
    }
}

impl Recovery {
    pub fn new(tokens: &[Token]) -> Self {
        let count = |kind| tokens.iter().filter(|token| token.kind == kind).count();
        let balanced = count(Kind::OpenBrace) == count(Kind::CloseBrace);
        Self { budget: REREAD_BUDGET, repairs: 0, balanced, previous: None }
    }

    /// Reports the failure, and withdraws the errors and `forbidden` words that are only signs of it. Gives nothing
    /// if the rest of the file is to be left unread.
    pub fn recover(&mut self, failure: &Failure, file: &mut File, forbidden: &mut Vec<Span>) -> Option<Repair> {
        let (error, suspect) = (failure.explain(), failure.statement_span());
        let is_another_language = [codes::PREPROCESSOR, codes::NEEDS_WESL].contains(&error.code);
        let mutes = !self.balanced || failure.found().is_none() || is_another_language;
        // A failure at a stand-in is not reported, so the error that led to it must stay.
        if !file.is_muted && !failure.is_at_stand_in() {
            file.errors.retain(|earlier| !self.is_symptom(earlier, failure));
            forbidden.retain(|&word| word.end <= suspect.start || (!mutes && word.start >= suspect.end));
        }
        let is_repeat = self.previous.replace(failure.span(failure.at)) == Some(failure.span(failure.at));
        // A stand-in that does not fit is no fault of the source.
        if !failure.is_at_stand_in() {
            file.report(error);
        }
        self.repairs += 1;
        let gives_up = self.repairs > MOST_REPAIRS || file.errors.len() >= MAX_DIAGNOSTICS;
        file.is_muted |= mutes || gives_up;
        file.recovering = true;
        if gives_up {
            return None;
        }
        if let Some(repair) = self.repair_inside(failure).filter(|_| !is_repeat) {
            return Some(repair);
        }

        let end = extents::next_declaration(failure).unwrap_or(failure.tokens.len());
        let with = failure.declaration_stand_in(end).filter(|_| !failure.is_at_stand_in());
        match &mut file.wesl {
            Some(wesl) if failure.declaration_kind() == Some(Kind::Import) => wesl.header.has_lost_imports = true,
            _ => file.is_garbled |= with.is_none(),
        }
        Some(Repair { start: failure.declaration, cut: failure.declaration..end, with: with.unwrap_or_default() })
    }

    /// Whether an error that an action reported on the way to `failure` is only a sign of it.
    fn is_symptom(&self, earlier: &Diagnostic, failure: &Failure) -> bool {
        let is_from = |token: usize| earlier.span.is_some_and(|span| span.start >= failure.span(token).start);
        match earlier.code {
            codes::SYNTAX | codes::MIXED_OPERATORS => failure.statement < failure.at && is_from(failure.statement),
            // After a missing `}`, declarations are read as statements.
            codes::MISPLACED => !self.balanced && is_from(failure.declaration),
            _ => false,
        }
    }

    /// A repair that saves the rest of the declaration.
    fn repair_inside(&mut self, failure: &Failure) -> Option<Repair> {
        self.budget = self.budget.checked_sub(failure.at - failure.declaration)?;
        let insert = |at: usize, kinds: &[Kind]| (at..at, failure.spell(at..at, None, kinds));
        let open_braces = failure.open.iter().filter(|&&at| failure.tokens[at].kind == Kind::OpenBrace).count();
        let in_body = failure.statement > failure.declaration && failure.declaration_kind() == Some(Kind::Fn);
        let (cut, with) = match extents::unclosed_end(failure).filter(|_| !self.balanced && open_braces > 0) {
            Some(end) if end == failure.statement => insert(end, &vec![Kind::CloseBrace; open_braces]),
            Some(end) if in_body => {
                let mut with = failure.statement_stand_in(failure.statement..end);
                with.extend(insert(end, &vec![Kind::CloseBrace; open_braces]).1);
                (failure.statement..end, with)
            }
            Some(end) if failure.in_struct() => insert(end, &[Kind::CloseBrace]),
            _ if failure.lacks_semicolon() && failure.may_be_cut_short() => {
                let range = failure.statement..failure.at;
                let with = if in_body {
                    failure.statement_stand_in(range.clone())
                } else {
                    failure.declaration_stand_in(failure.at)?
                };
                (range, with)
            }
            _ if failure.lacks_semicolon() => insert(failure.at, &[Kind::Semicolon]),
            _ if in_body => {
                let half_typed = extents::end_of_half_typed(failure);
                let header = extents::end_of_header(failure).filter(|_| half_typed.is_none());
                header.and_then(|end| failure.header_stand_in(end)).or_else(|| {
                    let range = failure.statement..half_typed.unwrap_or_else(|| extents::end_of_statement(failure));
                    (!range.is_empty()).then(|| (range.clone(), failure.statement_stand_in(range)))
                })?
            }
            _ if failure.in_struct() && failure.found() == Some(Kind::Semicolon) && failure.expects(",") => {
                // One error speaks for all the semicolons of a structure.
                let members = failure.tokens[failure.at..].iter().take_while(|token| token.kind != Kind::CloseBrace);
                let comma = |&token: &Token| {
                    if token.kind == Kind::Semicolon { Token { kind: Kind::Comma, ..token } } else { token }
                };
                let with = Vec::from_iter(members.map(comma));
                (failure.at..failure.at + with.len(), with)
            }
            _ if failure.in_struct() => {
                extents::member(failure).map(|range| (range.clone(), failure.member_stand_in(range)))?
            }
            _ => return None,
        };
        Some(Repair { start: failure.declaration, cut, with })
    }
}
