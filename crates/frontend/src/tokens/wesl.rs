//! WESL's tokens, made from WGSL's in a pass that plain WGSL never pays for.

use rustc_hash::FxHashSet;
use shc_base::{Diagnostic, Names};

use super::{Kind, Scanned, Token, words};
use crate::ast::UnaryOp;
use crate::{codes, limits};

/// Marks WESL's keywords and joins each path into one token.
pub(crate) fn extend(wgsl: &Scanned, names: &mut Names) -> Result<Scanned, Box<Diagnostic>> {
    let mut rest = &wgsl.tokens[..];
    let mut scanned = Scanned { tokens: Vec::with_capacity(rest.len()), forbidden: Vec::new(), is_deep: wgsl.is_deep };
    let (mut checked, mut in_import) = (FxHashSet::default(), false);
    while let [first, ..] = *rest {
        let kind_at = |at: usize| rest.get(at).map(|token| token.kind);
        let (mut token, mut length) = (first, 1);
        match first.kind {
            Kind::Name => match names.text(first.symbol) {
                "import" => (token.kind, in_import) = (Kind::Import, true),
                "as" => token.kind = Kind::As,
                "public" => token.kind = Kind::Visibility,
                "private" if matches!(kind_at(1), Some(Kind::Variable(_) | Kind::Fn | Kind::Struct | Kind::Alias)) => {
                    token.kind = Kind::Visibility;
                }
                _ if in_import || kind_at(1) == Some(Kind::PathSeparator) => {
                    while kind_at(length) == Some(Kind::PathSeparator) && kind_at(length + 1) == Some(Kind::Name) {
                        length += 2;
                    }
                    token = path(&rest[..length], kind_at(length) == Some(Kind::PathSeparator), names)?;
                }
                word if checked.insert(first.symbol) && words::is_forbidden(word) => scanned.forbidden.push(first.span),
                _ => {}
            },
            Kind::At if kind_at(1) == Some(Kind::Prefix(UnaryOp::Not)) && kind_at(2) == Some(Kind::Name) => {
                token =
                    Token { kind: Kind::ModuleAttribute, symbol: rest[2].symbol, span: first.span.to(rest[2].span) };
                length = 3;
            }
            Kind::Semicolon => in_import = false,
            _ => {}
        }
        scanned.tokens.push(token);
        rest = &rest[length..];
    }
    mark_sections(&mut scanned.tokens);
    Ok(scanned)
}

/// Finds the braces at module scope that follow an attribute and belong to no declaration.
fn mark_sections(tokens: &mut [Token]) {
    let (mut depth, mut sections, mut in_item) = (0usize, Vec::new(), false);
    for at in 1..tokens.len() {
        let previous = tokens[at - 1].kind;
        in_item |= matches!(previous, Kind::Fn | Kind::Struct | Kind::Import | Kind::Variable(_));
        match tokens[at].kind {
            Kind::OpenBrace if depth == 0 && !in_item && matches!(previous, Kind::Attribute | Kind::CloseParen) => {
                sections.push(at);
            }
            Kind::OpenBrace => depth += 1,
            Kind::CloseBrace if depth > 0 => (depth, in_item) = (depth - 1, false),
            Kind::CloseBrace => {
                if let Some(open) = sections.pop() {
                    (tokens[open].kind, tokens[at].kind) = (Kind::OpenSection, Kind::CloseSection);
                }
            }
            Kind::Semicolon => in_item = false,
            _ => {}
        }
    }
}

/// Joins names and the separators between them. WGSL's reserved words may be among the names.
fn path(parts: &[Token], continues: bool, names: &mut Names) -> Result<Token, Box<Diagnostic>> {
    let (mut segments, mut only_super) = (Vec::new(), true);
    for (at, part) in parts.iter().enumerate().step_by(2) {
        let (word, is_last) = (names.text(part.symbol), at + 1 == parts.len() && !continues);
        let fault = match word {
            "package" if at > 0 => Some("can only start a path"),
            "super" if !only_super => Some("can only start a path or follow another `super`"),
            "package" | "super" if is_last => Some("must be followed by `::` and a name"),
            "as" | "import" | "public" | "self" => Some("is a keyword in WESL, so it cannot be part of a path"),
            _ => None,
        };
        if let Some(fault) = fault {
            return Err(Diagnostic::error(codes::SYNTAX, part.span, format!("`{word}` {fault}")).into());
        }
        only_super &= word == "super";
        segments.push(word);
    }
    let (text, span) = (segments.join("::"), parts[0].span.to(parts[parts.len() - 1].span));
    if text.len() > limits::PATH_BYTES {
        return Err(limits::exceeded(span, "the length of this path in bytes", limits::PATH_BYTES).into());
    }
    Ok(Token { kind: if parts.len() == 1 { Kind::Name } else { Kind::Path }, symbol: names.intern(&text), span })
}
