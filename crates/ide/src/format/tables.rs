//! Tables that the author laid out by hand keep their rows and the blanks within them. Only their indentation changes.

use shc_base::is_line_break;
use shc_frontend::ast::BinaryOp;
use shc_frontend::tokens::Kind;

use super::input::Input;
use super::layout::Layout;
use super::page::Piece;

pub(super) fn is_in_number_list(kind: Kind) -> bool {
    matches!(kind, Kind::Literal(_) | Kind::Comma | Kind::InfixOrPrefix(BinaryOp::Sub))
}

/// Whether the arguments that open at `open` are in several rows, and either all numbers, in any constructors, with
/// several in some row, or those of a matrix or an array, with several in some row.
fn is_table(input: &Input, open: usize) -> bool {
    let close = input.tokens[open].last;
    let inside = &input.tokens[open + 1..close];
    let starts_row = |at: usize| input.text[input.tokens[at - 1].start..input.tokens[at].start].contains('\n');
    if input.tokens[open].kind != Kind::OpenParen || !(open + 2..close).any(starts_row) {
        return false;
    }

    let (mut in_row, mut has_full_row, mut is_numeric, mut type_end) = (0, false, true, open);
    for (at, token) in (open + 1..).zip(inside) {
        in_row = if starts_row(at) { 0 } else { in_row } + usize::from(matches!(token.kind, Kind::Literal(_)));
        has_full_row |= in_row > 1;
        match token.kind {
            Kind::OpenTemplate => type_end = type_end.max(token.last),
            Kind::Name => {
                is_numeric &= at < type_end || matches!(input.kind(at + 1), Some(Kind::OpenParen | Kind::OpenTemplate))
            }
            _ => {}
        }
    }
    let callee = match input.tokens[open - 1].kind {
        Kind::CloseTemplate => {
            input.tokens[..open].iter().rposition(|token| token.last == open - 1 && token.kind == Kind::OpenTemplate)
        }
        _ => Some(open),
    };
    let name = callee.map_or("", |after| input.tokens[after - 1].text);
    let is_grid = name == "array" || matches!(name.as_bytes(), [b'm', b'a', b't', b'2'..=b'4', b'x', ..]);
    let shares_row = |at: usize| input.tokens[at].kind == Kind::Comma && !starts_row(at + 1);
    (is_numeric && has_full_row) || (is_grid && input.outermost(open + 1, close).any(shares_row))
}

impl Layout<'_> {
    /// Writes the list that opens at the next token if it is a table, and says whether it is.
    pub fn table(&mut self) -> bool {
        /// A first row further than this from the others was not meant to line up with them.
        const MOST_OVERHANG: usize = 4;
        let (input, open) = (self.input, self.at);
        let close = input.tokens[open].last;
        if !is_table(input, open) {
            return false;
        }
        let (start, end) = (input.tokens[open].start + 1, input.tokens[close].start);
        let comments = self.comments.iter().take_while(|comment| comment.before <= close).map(|comment| comment.text);
        let mut atoms = comments.chain(input.tokens[open..close].iter().map(|token| token.text));
        // Moving the rows must change no comment or string, and must find the end of each row.
        let has_odd_break = input.text[start..end].lines().any(|line| line.contains(is_line_break));
        if has_odd_break || atoms.any(|text| text.contains(is_line_break)) {
            return false;
        }

        let columns = |text: &str| text.chars().map(|c| if c == '\t' { self.style.indent } else { 1 }).sum::<usize>();
        let mut rows = Vec::from_iter(
            input.text[start..end]
                .lines()
                .map(|line| (columns(&line[..line.len() - line.trim_start().len()]), line.trim())),
        );
        let margin = rows[1..].iter().filter(|row| !row.1.is_empty()).map(|row| row.0).min().unwrap_or_default();
        let first_is_row = !input.text[start..input.tokens[open + 1].start].contains('\n');
        let remark = if first_is_row {
            let column = rows[0].0 + columns(input.text[..start].rsplit('\n').next().unwrap_or_default());
            rows[0].0 = if column.abs_diff(margin) <= MOST_OVERHANG { column } else { margin };
            ""
        } else {
            rows.remove(0).1
        };
        let margin = rows.first().filter(|_| first_is_row).map_or(margin, |first| first.0.min(margin));

        self.token();
        if !remark.is_empty() {
            self.push(Piece::Space);
            self.push(Piece::Remark { text: remark, ends_line: true });
        }
        self.push(Piece::Indent);
        let (mut follows_blank, mut is_first) = (false, remark.is_empty());
        for (column, row) in rows {
            if !row.is_empty() {
                self.push(if follows_blank && !is_first { Piece::BlankLine } else { Piece::NewLine });
                self.text(format!("{}{row}", " ".repeat(column - margin)));
                is_first = false;
            }
            follows_blank = row.is_empty();
        }
        self.push(Piece::Dedent);
        self.push(Piece::NewLine);
        self.comments = &self.comments[self.comments.partition_point(|comment| comment.before <= close)..];
        self.at = close;
        self.token();
        true
    }
}
