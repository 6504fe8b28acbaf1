//! Lays out expressions and lists. A long one breaks before its loosest operators, or after each element.

use shc_frontend::ast::BinaryOp;
use shc_frontend::tokens::Kind;

use super::layout::Layout;
use super::page::Piece;
use super::tables;

impl Layout<'_> {
    pub fn expression(&mut self, end: usize) {
        let (input, start) = (self.input, self.at);
        let precedence = |at: usize| match input.tokens[at].kind {
            Kind::Infix(op) | Kind::InfixOrPrefix(op) if at > start && input.is_binary(at) => {
                Some(op.precedence_in_c())
            }
            _ => None,
        };
        let Some(loosest) = input.outermost(start, end).filter_map(precedence).min() else { return self.operand(end) };
        let mut ends = input.outermost(start, end).filter(|&at| precedence(at) == Some(loosest)).chain([end]);
        self.comments_before_token();
        self.group(|layout| {
            layout.expression(ends.next().unwrap_or(end));
            layout.push(Piece::Indent);
            for end in ends {
                layout.comments_after_operator();
                layout.gap(Piece::Break);
                layout.token();
                layout.gap(Piece::Space);
                layout.expression(end);
            }
            layout.push(Piece::Dedent);
        });
    }

    /// An expression with no binary operator outside brackets.
    fn operand(&mut self, end: usize) {
        use Kind::*;
        let (input, start) = (self.input, self.at);
        while self.at < end {
            let (kind, previous) =
                (input.tokens[self.at].kind, input.tokens[start..self.at].last().map(|token| token.kind));
            // Words stand apart, and so do tokens that would read as one.
            if let (Some(Name | CloseBrace), Name | OpenBrace)
            | (Some(Literal(_)), Dot)
            | (Some(InfixOrPrefix(BinaryOp::Sub)), InfixOrPrefix(BinaryOp::Sub))
            | (Some(InfixOrPrefix(BinaryOp::And)), InfixOrPrefix(BinaryOp::And)) = (previous, kind)
            {
                self.gap(Piece::Space);
            }
            match (previous, kind) {
                (Some(Name | CloseTemplate), OpenParen) | (_, OpenBrace) => self.list(),
                (_, OpenParen | OpenBracket | OpenTemplate) => self.flat_list(),
                _ => self.token(),
            }
        }
    }

    /// A bracket that has no breaks of its own.
    pub fn flat_list(&mut self) {
        let close = self.input.tokens[self.at].last;
        self.token();
        self.phrase(close);
        self.token();
    }

    /// Arguments, parameters or imports.
    fn list(&mut self) {
        let (input, open) = (self.input, self.at);
        let close = input.tokens[open].last;
        if self.table() {
            return;
        }
        if open + 1 == close && self.comments.first().is_none_or(|comment| comment.before > close) {
            return self.flat_list();
        }
        let shares_lines = input.tokens[open + 1..close].iter().all(|token| tables::is_in_number_list(token.kind));
        self.bracketed(|layout| {
            let element = |layout: &mut Self| {
                layout.phrase(layout.element_end(close));
                if layout.at < close { layout.token() } else { layout.push(Piece::CommaIfBroken) }
            };
            if layout.at < close {
                element(layout);
            }
            while layout.at < close {
                if shares_lines && !layout.comment_ends_line() {
                    // In a group of its own, the break is taken only if the next number does not fit.
                    layout.group(|layout| layout.push(Piece::Break));
                } else {
                    layout.gap(Piece::Break);
                }
                element(layout);
            }
        });
    }

    /// The bracket that opens at the next token: on one line, or with its inside on lines of its own.
    pub fn bracketed(&mut self, inside: impl FnOnce(&mut Self)) {
        self.comments_before_token();
        self.group(|layout| {
            layout.token();
            layout.push(Piece::Indent);
            layout.gap(Piece::SoftBreak);
            inside(layout);
            layout.last_comments();
            layout.push(Piece::Dedent);
            layout.push(Piece::SoftBreak);
            layout.token();
        });
    }
}
