//! Colours. Code that a condition removes is given as a comment, which every editor dims.

use lsp_types::{Position, SemanticToken, SemanticTokenModifier, SemanticTokenType, SemanticTokensLegend};
use shc_ide::queries::{Highlight, Highlights};
use shc_ide::{Kind, Span};

use crate::convert::looks;
use crate::lines::Lines;

const TYPES: [SemanticTokenType; 12] = [
    SemanticTokenType::COMMENT,
    SemanticTokenType::DECORATOR,
    SemanticTokenType::ENUM_MEMBER,
    SemanticTokenType::FUNCTION,
    SemanticTokenType::KEYWORD,
    SemanticTokenType::MACRO,
    SemanticTokenType::NAMESPACE,
    SemanticTokenType::PARAMETER,
    SemanticTokenType::PROPERTY,
    SemanticTokenType::STRUCT,
    SemanticTokenType::TYPE,
    SemanticTokenType::VARIABLE,
];

type Test = fn(&Highlight) -> bool;

const MODIFIERS: [(SemanticTokenModifier, Test); 3] = [
    (SemanticTokenModifier::DECLARATION, |name| name.is_declaration),
    (SemanticTokenModifier::READONLY, |name| matches!(name.kind, Kind::Const | Kind::Override)),
    (SemanticTokenModifier::DEFAULT_LIBRARY, |name| name.is_predeclared),
];

pub fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend { token_types: TYPES.into(), token_modifiers: MODIFIERS.map(|(modifier, _)| modifier).into() }
}

pub fn encode(lines: &Lines<'_>, Highlights { names, removed }: Highlights) -> Vec<SemanticToken> {
    let modifiers = |name| MODIFIERS.iter().rev().fold(0, |bits, (_, has)| bits << 1 | u32::from(has(name)));
    let mut pieces = Vec::from_iter(names.iter().map(|name| (name.span, looks(name.kind).2, modifiers(name))));
    // A token may not span lines.
    for span in removed {
        let each = (lines.position(span.start).line..=lines.position(span.end).line).map(|number| lines.line(number));
        let parts = each.map(|line| Span::new(line.start.max(span.start), line.end.min(span.end)));
        pieces.extend(parts.filter(|part| part.start < part.end).map(|part| (part, SemanticTokenType::COMMENT, 0)));
    }
    pieces.sort_by_key(|(span, ..)| span.start);
    let mut previous = Position::default();
    let token = |(span, kind, token_modifiers_bitset)| {
        let lsp_types::Range { start, end } = lines.range(span);
        let previous = std::mem::replace(&mut previous, start);
        SemanticToken {
            delta_line: start.line - previous.line,
            delta_start: start.character - if start.line == previous.line { previous.character } else { 0 },
            length: end.character.saturating_sub(start.character),
            token_type: TYPES.iter().position(|known| *known == kind).expect("the legend has every kind") as u32,
            token_modifiers_bitset,
        }
    };
    pieces.into_iter().map(token).collect()
}
