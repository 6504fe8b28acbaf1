//! WGSL's tokens. Those that play one role in the grammar share a kind, which keeps the parser small.

use logos::{Filter, Lexer, Logos, Skip};
use shc_base::is_line_break;

use crate::ast::{BinaryOp, UnaryOp, VariableKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Literal {
    False,
    True,
    Int,
    HexInt,
    Float,
    HexFloat,
    String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extensions {
    Enable,
    Requires,
}

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\n\x0B\x0C\r]+")]
#[logos(skip r"[\u{85}\u{200E}\u{200F}\u{2028}\u{2029}]")]
#[logos(skip(r"//[\t -~]*", rest_of_line))]
pub enum Kind {
    #[regex("[a-zA-Z][a-zA-Z0-9_]*|_[a-zA-Z0-9_]+", |lexer| super::words::kind(lexer.slice()))]
    Name,
    /// A word with a character beyond ASCII, not yet known to be a name.
    #[regex(r"([a-zA-Z_][a-zA-Z0-9_]*)?[^\x00-\x7F\u{85}\u{200E}\u{200F}\u{2028}\u{2029}]", rest_of_word)]
    UnicodeWord,

    #[regex("[0-9]+(l?[iu])?", |_| Literal::Int)]
    #[regex("0[xX][0-9a-fA-F]+(l?[iu])?", |_| Literal::HexInt)]
    #[regex(r"(0|[1-9][0-9]*)([fh]|lf)", |_| Literal::Float)]
    #[regex(r"((\.[0-9]+|[0-9]+\.[0-9]*)([eE][+-]?[0-9]+)?|[0-9]+[eE][+-]?[0-9]+)([fh]|lf)?", |_| Literal::Float)]
    #[regex(r"0[xX](\.[0-9a-fA-F]+|[0-9a-fA-F]+\.[0-9a-fA-F]*)([pP][+-]?[0-9]+([fh]|lf)?)?", |_| Literal::HexFloat)]
    #[regex(r"0[xX][0-9a-fA-F]+[pP][+-]?[0-9]+([fh]|lf)?", |_| Literal::HexFloat)]
    #[token("\"", rest_of_string)]
    Literal(Literal),

    // `words` has the spellings of the keywords.
    Variable(VariableKind),
    Extensions(Extensions),
    Alias,
    Break,
    Case,
    ConstAssert,
    Continue,
    Continuing,
    Default,
    Diagnostic,
    Discard,
    Else,
    Fn,
    For,
    If,
    Loop,
    Return,
    Struct,
    Switch,
    While,

    #[token("+", |_| BinaryOp::Add)]
    #[token("/", |_| BinaryOp::Div)]
    #[token("%", |_| BinaryOp::Rem)]
    #[token("|", |_| BinaryOp::Or)]
    #[token("^", |_| BinaryOp::Xor)]
    #[token("<<", |_| BinaryOp::Shl)]
    #[token("==", |_| BinaryOp::Eq)]
    #[token("!=", |_| BinaryOp::Ne)]
    #[token("<=", |_| BinaryOp::Le)]
    Infix(BinaryOp),
    #[token("-", |_| BinaryOp::Sub)]
    #[token("*", |_| BinaryOp::Mul)]
    #[token("&", |_| BinaryOp::And)]
    InfixOrPrefix(BinaryOp),
    #[token("!", |_| UnaryOp::Not)]
    #[token("~", |_| UnaryOp::Complement)]
    Prefix(UnaryOp),
    #[token("+=", |_| BinaryOp::Add)]
    #[token("-=", |_| BinaryOp::Sub)]
    #[token("*=", |_| BinaryOp::Mul)]
    #[token("/=", |_| BinaryOp::Div)]
    #[token("%=", |_| BinaryOp::Rem)]
    #[token("&=", |_| BinaryOp::And)]
    #[token("|=", |_| BinaryOp::Or)]
    #[token("^=", |_| BinaryOp::Xor)]
    #[token("<<=", |_| BinaryOp::Shl)]
    CompoundAssign(BinaryOp),
    #[token("++", |_| BinaryOp::Add)]
    #[token("--", |_| BinaryOp::Sub)]
    Increment(BinaryOp),

    #[token("=")]
    Assign,
    #[token("->")]
    Arrow,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token(",")]
    Comma,
    #[token(".")]
    Dot,
    #[token(":")]
    Colon,
    #[token("::")]
    PathSeparator,
    #[token(";")]
    Semicolon,
    #[token("_")]
    Underscore,

    // What these mean depends on their neighbours, so the scanner replaces them.
    #[token("<")]
    Less,
    #[token(">")]
    Greater,
    #[token("&&")]
    AndAnd,
    #[token("||")]
    OrOr,
    #[token("@")]
    At,
    /// A block comment that holds a NUL or has no end. Others are skipped.
    #[token("/*", block_comment)]
    BadComment,

    OpenTemplate,
    CloseTemplate,
    /// `@name` with no arguments.
    Attribute,
    /// `@name` before its arguments.
    AttributeCall,
    Invalid,
    /// What recovery puts in place of an expression or a type that it could not read.
    Error,

    // Only in WESL.
    /// Names joined by `::`. The symbol is the whole path.
    Path,
    Import,
    As,
    Visibility,
    /// `@!name`.
    ModuleAttribute,
    /// The braces around declarations that share a condition.
    OpenSection,
    CloseSection,
}

impl Kind {
    #[inline]
    pub(super) const fn may_be_prefix(self) -> bool {
        matches!(self, Self::Prefix(_) | Self::InfixOrPrefix(_))
    }

    pub fn ends_operand(self) -> bool {
        use Kind::{CloseBracket, CloseParen, CloseTemplate, Name, Path};
        matches!(self, Name | Path | Self::Literal(_) | CloseParen | CloseBracket | CloseTemplate)
    }
}

/// Finishes a line comment that the automaton left at a character outside printable ASCII.
fn rest_of_line(lexer: &mut Lexer<Kind>) -> Skip {
    let rest = lexer.remainder();
    if !rest.starts_with('\n') {
        lexer.bump(rest.find(|c| is_line_break(c) || c == '\0').unwrap_or(rest.len()));
    }
    Skip
}

fn rest_of_word(lexer: &mut Lexer<Kind>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find(|c| !super::words::continues_name(c)).unwrap_or(rest.len()));
}

/// As in wgpu, a string may span lines, and a backslash keeps the next character from ending it.
fn rest_of_string(lexer: &mut Lexer<Kind>) -> Option<Literal> {
    let mut is_escaped = false;
    let ends = |&byte: &u8| {
        let ends = byte == 0 || (byte == b'"' && !is_escaped);
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    };
    let rest = lexer.remainder().as_bytes();
    let length = rest.iter().position(ends).filter(|&at| rest[at] == b'"')?;
    lexer.bump(length + 1);
    Some(Literal::String)
}

fn block_comment(lexer: &mut Lexer<Kind>) -> Filter<()> {
    let length = block_comment_length(lexer.remainder().as_bytes());
    let (Ok(read) | Err(read)) = length;
    lexer.bump(read);
    if length.is_ok() { Filter::Skip } else { Filter::Emit(()) }
}

/// How far a block comment goes on after its `/*`. The error is the length through a NUL, or zero if it has no end.
pub(super) fn block_comment_length(rest: &[u8]) -> Result<usize, usize> {
    let (mut at, mut depth) = (0, 1usize);
    while depth > 0 {
        match rest[at..] {
            [] => return Err(0),
            [0, ..] => return Err(at + 1),
            [b'/', b'*', ..] => (at, depth) = (at + 2, depth + 1),
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            _ => at += 1,
        }
    }
    Ok(at)
}
