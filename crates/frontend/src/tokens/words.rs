//! Which words may be names.

use logos::Logos;
use shc_base::{Diagnostic, Span, quote};

use super::Kind;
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

#[rustfmt::skip]
fn is_reserved(word: &str) -> bool {
    matches!(
        word,
        "NULL" | "Self" | "abstract" | "active" | "alignas" | "alignof" | "as" | "asm" | "asm_fragment" | "async"
        | "attribute" | "auto" | "await" | "become" | "cast" | "catch" | "class" | "co_await" | "co_return"
        | "co_yield" | "coherent" | "column_major" | "common" | "compile" | "compile_fragment" | "concept"
        | "const_cast" | "consteval" | "constexpr" | "constinit" | "crate" | "debugger" | "decltype" | "delete"
        | "demote" | "demote_to_helper" | "do" | "dynamic_cast" | "enum" | "explicit" | "export" | "extends"
        | "extern" | "external" | "fallthrough" | "filter" | "final" | "finally" | "friend" | "from" | "fxgroup"
        | "get" | "goto" | "groupshared" | "highp" | "impl" | "implements" | "import" | "inline" | "instanceof"
        | "interface" | "layout" | "lowp" | "macro" | "macro_rules" | "match" | "mediump" | "meta" | "mod" | "module"
        | "move" | "mut" | "mutable" | "namespace" | "new" | "nil" | "noexcept" | "noinline" | "nointerpolation"
        | "non_coherent" | "noncoherent" | "noperspective" | "null" | "nullptr" | "of" | "operator" | "package"
        | "packoffset" | "partition" | "pass" | "patch" | "pixelfragment" | "precise" | "precision" | "premerge"
        | "priv" | "protected" | "pub" | "public" | "readonly" | "ref" | "regardless" | "register"
        | "reinterpret_cast" | "require" | "resource" | "restrict" | "self" | "set" | "shared" | "sizeof" | "smooth"
        | "snorm" | "static" | "static_assert" | "static_cast" | "std" | "subroutine" | "super" | "target"
        | "template" | "this" | "thread_local" | "throw" | "trait" | "try" | "type" | "typedef" | "typeid"
        | "typename" | "typeof" | "union" | "unless" | "unorm" | "unsafe" | "unsized" | "use" | "using" | "varying"
        | "virtual" | "volatile" | "wgsl" | "where" | "with" | "writeonly" | "yield"
    )
}
