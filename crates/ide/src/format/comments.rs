//! Places comments. Each keeps its place among the tokens, and stays at the end of a line or on one of its own.

use shc_frontend::tokens::Kind;

use super::input::{Comment, is_closer, is_opener};
use super::layout::Layout;
use super::page::Piece;

impl<'a> Layout<'a> {
    fn next_comment(&self) -> Option<Comment<'a>> {
        self.comments.first().copied().filter(|comment| comment.before <= self.at)
    }

    fn take_comment(&mut self, wanted: impl Fn(&Self, Comment) -> bool) -> Option<Comment<'a>> {
        let comment = self.next_comment().filter(|&comment| wanted(self, comment))?;
        self.comments = &self.comments[1..];
        Some(comment)
    }

    /// Whether any wait before the next token.
    pub fn has_comments(&self) -> bool {
        self.next_comment().is_some()
    }

    /// Whether one of those ends its line.
    pub fn comment_ends_line(&self) -> bool {
        self.next_comment().is_some_and(|comment| !comment.is_beside_token)
    }

    /// Whether there are some, all on the line of the last token and the next, as in `{ /* nothing */ }`.
    pub fn comments_stay_on_line(&self) -> bool {
        self.next_comment().is_some_and(|comment| comment.breaks_before == 0 && comment.is_beside_token)
    }

    /// Whether a comment describes the next token, as in `f(/* scale */ 2.0)`, and so moves with it.
    fn leads_token(&self, comment: Comment) -> bool {
        let ends_something = |kind| is_closer(kind) || matches!(kind, Kind::Comma | Kind::Semicolon | Kind::Colon);
        comment.is_beside_token && !self.kind().is_none_or(ends_something)
    }

    /// Places the comments that follow the last token on its line.
    pub fn remarks(&mut self) {
        let is_remark = |layout: &Self, comment: Comment| {
            comment.breaks_before == 0 && layout.at > 0 && !layout.leads_token(comment)
        };
        while let Some(Comment { text, ends_line, .. }) = self.take_comment(is_remark) {
            self.push(Piece::Space);
            self.push(Piece::Remark { text, ends_line });
        }
    }

    /// Whether the author left a blank line before the next comment or token, other than at the start of a bracket.
    pub fn follows_blank_line(&self) -> bool {
        let breaks =
            self.next_comment().map_or_else(|| self.input.tokens[self.at].breaks_before, |next| next.breaks_before);
        let placed = self.input.comments.len() - self.comments.len();
        let follows_comment = self.input.comments[..placed].last().is_some_and(|last| last.before == self.at);
        breaks > 1
            && (follows_comment || self.at.checked_sub(1).is_some_and(|last| !is_opener(self.input.tokens[last].kind)))
    }

    pub fn comments_on_own_lines(&mut self) {
        while self.next_comment().is_some_and(|comment| !self.leads_token(comment)) {
            let line = if self.follows_blank_line() { Piece::BlankLine } else { Piece::NewLine };
            let Some(comment) = self.take_comment(|_, _| true) else { break };
            self.push(if comment.breaks_before > 0 { line } else { Piece::Space });
            self.text(comment.text);
            if comment.ends_line {
                self.push(Piece::NewLine);
            }
        }
    }

    /// Places those that end a block, a list or the file.
    pub fn last_comments(&mut self) {
        self.remarks();
        self.comments_on_own_lines();
    }

    pub fn comments_before_token(&mut self) {
        self.last_comments();
        while let Some(comment) = self.take_comment(|_, _| true) {
            self.text(comment.text);
            self.push(Piece::Space);
        }
    }

    /// A line starts with its operator, so a comment that ended a line after one moves before it.
    pub fn comments_after_operator(&mut self) {
        if !self.has_comments() {
            self.at += 1;
            if self.comment_ends_line() {
                self.last_comments();
            }
            self.at -= 1;
        }
    }
}
