//! The tokens and comments of a file that parses.

use shc_base::is_line_break;
use shc_frontend::tokens::{self, Kind};

pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Its offset in the file.
    pub start: usize,
    /// The line breaks between it and the previous token or comment.
    pub breaks_before: usize,
    /// For an opening bracket, the position of its closing one. For any other token, its own position.
    pub last: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Comment<'a> {
    pub text: &'a str,
    /// The position of the token that it is written before.
    pub before: usize,
    pub breaks_before: usize,
    pub ends_line: bool,
    /// Whether only comments on its own line lie between it and the next token.
    pub is_beside_token: bool,
}

/// Trailing commas and empty statements are left out: the layout decides on the first, and drops the second.
pub(super) struct Input<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token<'a>>,
    pub comments: Vec<Comment<'a>>,
}

pub(super) fn is_opener(kind: Kind) -> bool {
    matches!(kind, Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace | Kind::OpenTemplate)
}

pub(super) fn is_closer(kind: Kind) -> bool {
    matches!(kind, Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace | Kind::CloseTemplate)
}

pub(super) fn count_breaks(text: &str) -> usize {
    text.matches(is_line_break).count() - text.matches("\r\n").count()
}

impl<'a> Input<'a> {
    pub fn new(text: &'a str) -> Option<Self> {
        let scanned = tokens::tokenize(text)?;
        let mut input = Self { text, tokens: Vec::with_capacity(scanned.len()), comments: Vec::new() };
        let (mut open, mut in_import, mut read_to) = (Vec::<usize>::new(), false, 0);
        for (position, token) in scanned.iter().enumerate() {
            let (start, end) = (token.span.start as usize, token.span.end as usize);
            let (previous, next) =
                (input.tokens.last().map(|token| token.kind), scanned.get(position + 1).map(|token| token.kind));
            let in_header = open.last().is_some_and(|&opener| input.tokens[opener].kind == Kind::OpenParen);
            let is_optional = match token.kind {
                Kind::Comma => {
                    next.is_some_and(|next| is_closer(next) || matches!(next, Kind::Semicolon | Kind::Colon))
                        || (next == Some(Kind::OpenBrace) && !in_import)
                }
                Kind::Semicolon => {
                    let follows_statement =
                        matches!(previous, None | Some(Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace));
                    !std::mem::take(&mut in_import) && !in_header && follows_statement
                }
                _ => false,
            };
            if is_optional {
                continue;
            }
            in_import |= token.kind == Kind::Name && &text[start..end] == "import";
            let (here, breaks_before) = (input.tokens.len(), input.read_gap(read_to, start));
            input.tokens.push(Token { kind: token.kind, text: &text[start..end], start, breaks_before, last: here });
            if is_opener(token.kind) {
                open.push(here);
            } else if is_closer(token.kind) {
                input.tokens[open.pop()?].last = here;
            }
            read_to = end;
        }
        input.read_gap(read_to, text.len());
        Some(input)
    }

    /// Notes the comments between two tokens, and gives the line breaks after the last of them.
    fn read_gap(&mut self, start: usize, end: usize) -> usize {
        let (gap, first, mut read_to) = (&self.text[start..end], self.comments.len(), 0);
        for range in tokens::comments(gap) {
            let (text, breaks_before) = (gap[range.clone()].trim_end(), count_breaks(&gap[read_to..range.start]));
            self.comments.push(Comment {
                text,
                before: self.tokens.len(),
                breaks_before,
                ends_line: false,
                is_beside_token: false,
            });
            read_to = range.end;
        }
        let breaks = count_breaks(&gap[read_to..]);
        let mut ends_line = breaks > 0 || end == self.text.len();
        let mut is_beside_token = true;
        for comment in self.comments[first..].iter_mut().rev() {
            is_beside_token &= !ends_line;
            (comment.ends_line, comment.is_beside_token) = (ends_line, is_beside_token);
            ends_line = comment.breaks_before > 0;
        }
        breaks
    }

    pub fn kind(&self, at: usize) -> Option<Kind> {
        self.tokens.get(at).map(|token| token.kind)
    }

    /// The positions from `start` to `end` that no bracket within that range encloses.
    pub fn outermost(&self, start: usize, end: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(start), |&at| Some(self.tokens.get(at)?.last + 1)).take_while(move |&at| at < end)
    }

    /// Whether the operator at `at` has a left operand. It must not be the first token of an expression.
    pub fn is_binary(&self, at: usize) -> bool {
        matches!(self.tokens[at].kind, Kind::Infix(_) | Kind::InfixOrPrefix(_))
            && self.tokens[at - 1].kind.ends_operand()
    }

    pub fn says_the_same_as(&self, other: &Self) -> bool {
        let tokens =
            |input: &Self| Vec::from_iter(input.tokens.iter().map(|token| (token.kind, token.spelling().into_owned())));
        let comments = |input: &Self| Vec::from_iter(input.comments.iter().map(|comment| comment.text.to_owned()));
        tokens(self) == tokens(other) && comments(self) == comments(other)
    }
}

impl<'a> Token<'a> {
    /// Without the blanks that may follow an attribute's `@`.
    pub fn spelling(&self) -> std::borrow::Cow<'a, str> {
        match self.text.strip_prefix('@') {
            Some(name) if name.starts_with(char::is_whitespace) && !name.contains('/') => {
                format!("@{}", name.trim_start()).into()
            }
            Some(_) | None => self.text.into(),
        }
    }

    pub fn is_condition(&self) -> bool {
        matches!(&*self.spelling(), "@if" | "@elif" | "@else")
    }
}
