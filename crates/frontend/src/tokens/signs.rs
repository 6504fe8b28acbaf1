//! The tokens of one character, in a table. With it the scanner takes them without a branch for each kind.

use super::Kind;
use crate::ast::{BinaryOp, UnaryOp};

/// Classes of bytes that can make a longer token, or a comment, of the sign before them.
const EQUALS: u8 = 1;
const OPERATOR: u8 = 2;
const DIGIT: u8 = 4;

#[derive(Clone, Copy)]
pub(super) struct Sign {
    pub kind: Kind,
    /// What it adds to the number of open brackets.
    pub nesting: i8,
    pub may_be_prefix: bool,
    /// Whether it stands as it is, where no template list can be open.
    pub is_plain: bool,
    class: u8,
    joins: u8,
}

/// The token that `byte` is by itself, if it is one before `next`. Where this finds none, the automaton may.
#[inline(always)]
pub(super) fn find(byte: u8, next: u8) -> Option<Sign> {
    let sign = SIGNS[usize::from(byte)];
    (sign.joins & (SIGNS[usize::from(next)].class | ANY) == 0).then_some(sign)
}

/// A byte that is no sign joins with anything.
const ANY: u8 = 8;

static SIGNS: [Sign; 256] = {
    use Kind::*;
    const TABLE: &[(u8, Kind, u8, u8)] = &[
        // The character, its token, its class, and the classes that it joins with.
        (b'(', OpenParen, 0, 0),
        (b')', CloseParen, 0, 0),
        (b'[', OpenBracket, 0, 0),
        (b']', CloseBracket, 0, 0),
        (b'{', OpenBrace, 0, 0),
        (b'}', CloseBrace, 0, 0),
        (b',', Comma, 0, 0),
        (b';', Semicolon, 0, 0),
        (b'@', At, 0, 0),
        (b'.', Dot, 0, DIGIT),
        (b':', Colon, OPERATOR, OPERATOR),
        (b'=', Assign, EQUALS, EQUALS),
        (b'<', Less, OPERATOR, EQUALS | OPERATOR),
        (b'>', Greater, OPERATOR, 0),
        (b'+', Infix(BinaryOp::Add), OPERATOR, EQUALS | OPERATOR),
        (b'/', Infix(BinaryOp::Div), OPERATOR, EQUALS | OPERATOR),
        (b'%', Infix(BinaryOp::Rem), 0, EQUALS),
        (b'|', Infix(BinaryOp::Or), OPERATOR, EQUALS | OPERATOR),
        (b'^', Infix(BinaryOp::Xor), 0, EQUALS),
        (b'-', InfixOrPrefix(BinaryOp::Sub), OPERATOR, EQUALS | OPERATOR),
        (b'*', InfixOrPrefix(BinaryOp::Mul), OPERATOR, EQUALS),
        (b'&', InfixOrPrefix(BinaryOp::And), OPERATOR, EQUALS | OPERATOR),
        (b'!', Prefix(UnaryOp::Not), 0, EQUALS),
    ];
    let none = Sign { kind: Invalid, nesting: 0, may_be_prefix: false, is_plain: false, class: 0, joins: ANY };
    let (mut signs, mut rows, mut digit) = ([none; 256], TABLE, b'0');
    while let [(byte, kind, class, joins), ref rest @ ..] = *rows {
        let nesting = matches!(kind, OpenParen | OpenBracket | OpenBrace) as i8
            - matches!(kind, CloseParen | CloseBracket | CloseBrace) as i8;
        let (may_be_prefix, is_plain) = (kind.may_be_prefix(), !matches!(kind, At | Less | Greater));
        (signs[byte as usize], rows) = (Sign { kind, nesting, may_be_prefix, is_plain, class, joins }, rest);
    }
    while digit <= b'9' {
        (signs[digit as usize].class, digit) = (DIGIT, digit + 1);
    }
    signs
};

#[test]
fn the_automaton_agrees_with_every_sign_before_every_character() {
    use logos::Logos;
    let mut found = 0;
    for (byte, next) in (0..128).flat_map(|byte| (0..128).map(move |next| (byte, next))) {
        let Some(sign) = find(byte, next) else { continue };
        for last in ['=', '0', ' '] {
            let text = String::from_iter([byte.into(), next.into(), last]);
            assert_eq!(Kind::lexer(&text).spanned().next(), Some((Ok(sign.kind), 0..1)), "{text}");
        }
        found += 1;
    }
    assert!(found > 20 * 100);
}
