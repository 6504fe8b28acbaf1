//! Which words are keywords, and which may be names.

use logos::Logos;
use shc_base::{Diagnostic, Span, quote};

use super::{Extensions, Kind, Literal};
use crate::ast::VariableKind;
use crate::codes;

/// Whether a shader can spell `word` as an identifier. A word that is merely reserved counts, since a WESL path such
/// as `constants::filter` may hold one.
pub fn is_name(word: &str) -> bool {
    is_word(word) && !matches!(word, "as" | "import" | "package" | "public" | "self" | "super")
}

/// Whether plain WGSL can declare `word`.
pub fn is_identifier(word: &str) -> bool {
    is_word(word) && !is_forbidden(word)
}

/// Whether `word` is one token, and no keyword.
fn is_word(word: &str) -> bool {
    let mut lexer = Kind::lexer(word);
    matches!(lexer.next(), Some(Ok(Kind::Name | Kind::UnicodeWord)))
        && lexer.span() == (0..word.len())
        && stray_character(word).is_none()
}

pub(crate) fn continues_name(c: char) -> bool {
    // WGSL is fixed to Unicode 14. These joiners and dots became name characters later.
    unicode_ident::is_xid_continue(c) && !matches!(c, '\u{200C}' | '\u{200D}' | '\u{30FB}' | '\u{FF65}')
}

/// The first character that keeps `word` from being a name, with its offset.
pub(crate) fn stray_character(word: &str) -> Option<(usize, char)> {
    let allowed = |at, c| if at == 0 { c == '_' || unicode_ident::is_xid_start(c) } else { continues_name(c) };
    word.char_indices().find(|&(at, c)| !allowed(at, c))
}

#[inline]
pub(crate) fn is_forbidden(word: &str) -> bool {
    word.starts_with("__") || is_reserved(word)
}

#[cold]
pub(crate) fn forbidden(word: &str, span: Span) -> Diagnostic {
    let reason = if is_reserved(word) { "is a reserved word in WGSL" } else { "starts with two underscores" };
    let error =
        Diagnostic::error(codes::RESERVED_NAME, span, format!("{} {reason}, so it cannot be a name", quote(word)));
    match word {
        "mod" => {
            error.help("GLSL's `mod(a, b)` is `a - b * floor(a / b)`; `a % b` differs from it when one is negative")
        }
        "set" => error.help("a descriptor set is `@group`; anything else needs another name"),
        _ => error,
    }
}

/// The token that an ASCII word is: a keyword, or else a name.
#[inline]
pub(super) fn kind(word: &str) -> Kind {
    special(word).unwrap_or(Kind::Name)
}

/// A keyword's token, or [`Kind::Name`] for a reserved word. The word is not empty.
#[inline]
pub(super) fn special(word: &str) -> Option<Kind> {
    let mut slot = first_slot(word.as_bytes());
    loop {
        let (spelling, kind) = entry(usize::from(INDEX[slot]).checked_sub(1)?);
        if spelling.len() == word.len() && spelling.bytes().zip(word.bytes()).all(|(a, b)| a == b) {
            return Some(kind);
        }
        slot = (slot + 1) % SLOTS;
    }
}

fn is_reserved(word: &str) -> bool {
    special(word) == Some(Kind::Name)
}

/// So many that nearly every name finds its first slot empty.
const SLOTS: usize = 2048;

const fn first_slot(word: &[u8]) -> usize {
    let key = u32::from_le_bytes([word.len() as u8, word[0], word[word.len() / 2], word[word.len() - 1]]);
    (key.wrapping_mul(0x9E37_79B1) >> (32 - SLOTS.ilog2())) as usize
}

#[inline]
const fn entry(position: usize) -> (&'static str, Kind) {
    if position < KEYWORDS.len() { KEYWORDS[position] } else { (RESERVED[position - KEYWORDS.len()], Kind::Name) }
}

/// A hash table of the positions that [`entry`] takes, counted from 1.
static INDEX: [u8; SLOTS] = {
    let (mut index, mut position) = ([0; SLOTS], 0u8);
    while (position as usize) < KEYWORDS.len() + RESERVED.len() {
        let mut slot = first_slot(entry(position as usize).0.as_bytes());
        while index[slot] != 0 {
            slot = (slot + 1) % SLOTS;
        }
        position += 1;
        index[slot] = position;
    }
    index
};

const KEYWORDS: &[(&str, Kind)] = &[
    ("let", Kind::Variable(VariableKind::Let)),
    ("var", Kind::Variable(VariableKind::Var)),
    ("const", Kind::Variable(VariableKind::Const)),
    ("override", Kind::Variable(VariableKind::Override)),
    ("false", Kind::Literal(Literal::False)),
    ("true", Kind::Literal(Literal::True)),
    ("enable", Kind::Extensions(Extensions::Enable)),
    ("requires", Kind::Extensions(Extensions::Requires)),
    ("alias", Kind::Alias),
    ("break", Kind::Break),
    ("case", Kind::Case),
    ("const_assert", Kind::ConstAssert),
    ("continue", Kind::Continue),
    ("continuing", Kind::Continuing),
    ("default", Kind::Default),
    ("diagnostic", Kind::Diagnostic),
    ("discard", Kind::Discard),
    ("else", Kind::Else),
    ("fn", Kind::Fn),
    ("for", Kind::For),
    ("if", Kind::If),
    ("loop", Kind::Loop),
    ("return", Kind::Return),
    ("struct", Kind::Struct),
    ("switch", Kind::Switch),
    ("while", Kind::While),
];

#[rustfmt::skip]
const RESERVED: &[&str] = &[
    "NULL", "Self", "abstract", "active", "alignas", "alignof", "as", "asm", "asm_fragment", "async", "attribute",
    "auto", "await", "become", "cast", "catch", "class", "co_await", "co_return", "co_yield", "coherent",
    "column_major", "common", "compile", "compile_fragment", "concept", "const_cast", "consteval", "constexpr",
    "constinit", "crate", "debugger", "decltype", "delete", "demote", "demote_to_helper", "do", "dynamic_cast", "enum",
    "explicit", "export", "extends", "extern", "external", "fallthrough", "filter", "final", "finally", "friend",
    "from", "fxgroup", "get", "goto", "groupshared", "highp", "impl", "implements", "import", "inline", "instanceof",
    "interface", "layout", "lowp", "macro", "macro_rules", "match", "mediump", "meta", "mod", "module", "move", "mut",
    "mutable", "namespace", "new", "nil", "noexcept", "noinline", "nointerpolation", "non_coherent", "noncoherent",
    "noperspective", "null", "nullptr", "of", "operator", "package", "packoffset", "partition", "pass", "patch",
    "pixelfragment", "precise", "precision", "premerge", "priv", "protected", "pub", "public", "readonly", "ref",
    "regardless", "register", "reinterpret_cast", "require", "resource", "restrict", "self", "set", "shared", "sizeof",
    "smooth", "snorm", "static", "static_assert", "static_cast", "std", "subroutine", "super", "target", "template",
    "this", "thread_local", "throw", "trait", "try", "type", "typedef", "typeid", "typename", "typeof", "union",
    "unless", "unorm", "unsafe", "unsized", "use", "using", "varying", "virtual", "volatile", "wgsl", "where", "with",
    "writeonly", "yield",
];
