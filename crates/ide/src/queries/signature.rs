//! The parameters of the call that is being typed.

use std::ops::Range;

use shc_base::Span;
use shc_frontend::tokens::Kind as Token;
use shc_sema::catalog::{self, NameKind};

use super::describe;
use crate::nesting::Nesting;
use crate::resolve::{Definition, Meaning};
use crate::{Document, Kind};

#[derive(Debug)]
pub struct Call {
    pub signatures: Vec<Signature>,
    /// The first signature that has a parameter for the argument.
    pub best: usize,
    /// Which argument the cursor is in.
    pub argument: usize,
}

#[derive(Debug)]
pub struct Signature {
    pub label: String,
    /// Bytes of the label.
    pub parameters: Vec<Range<usize>>,
    /// Markdown.
    pub comment: Option<String>,
}

/// For a function, a builtin or a structure's constructor.
pub fn signatures(document: &Document<'_>, offset: u32) -> Option<Call> {
    let tokens = document.file().tokens();
    let nesting = Nesting::before(tokens, tokens.from(offset));
    let calls = nesting.open.iter().rev().take_while(|open| open.kind != Token::OpenBrace);
    let mut calls = calls.filter(|open| open.kind == Token::OpenParen && tokens.kind(open.owner) == Some(Token::Name));
    calls.find_map(|call| {
        let first = tokens.path_start(call.owner);
        if matches!(tokens.kind_before(first), Some(Token::Fn | Token::At)) {
            return None;
        }
        let signatures = of_callee(document, &tokens.join(first..call.owner + 1));
        let best = signatures.iter().position(|signature| call.commas < signature.parameters.len()).unwrap_or(0);
        (!signatures.is_empty()).then_some(Call { signatures, best, argument: call.commas })
    })
}

fn of_callee(document: &Document<'_>, path: &str) -> Vec<Signature> {
    let meanings = document.path_meanings(&document.root, path);
    if let [Meaning::Predeclared(catalog::Name { kind: NameKind::Function(op), text, .. })] = meanings[..] {
        let overloads = catalog::overloads(op, document.analysis().program.inspection.enabled).into_iter();
        let spell = |it: catalog::SpelledOverload| {
            signature(format!("fn {text}"), it.params, it.result, it.condition.as_deref().map(describe::escape))
        };
        return overloads.map(spell).collect();
    }
    document.in_force(meanings).iter().filter_map(|definition| of_declaration(document, definition)).collect()
}

fn of_declaration(document: &Document<'_>, definition: &Definition) -> Option<Signature> {
    let (file, declared) = (&definition.module.file, definition.declared());
    let (head, wanted) = match declared.kind {
        Kind::Function => (format!("fn {}", definition.name()), Kind::Parameter),
        Kind::Struct => (definition.name().to_owned(), Kind::Member),
        _ => return None,
    };
    let fields = file.index().children(definition.id).map(|id| file.index().declared[id]);
    let fields = fields.filter(|field| field.kind == wanted && !document.analysis().is_removed(file, field.name));
    let parameters = fields.map(|field| file.tokens().one_line(Span::new(field.name.start, field.head_end))).collect();
    let result = declared.ty.map(|ty| file.tokens().one_line(file.ast().exprs[ty].span));
    Some(signature(head, parameters, result, describe::comment(definition)))
}

fn signature(head: String, texts: Vec<String>, result: Option<String>, comment: Option<String>) -> Signature {
    let (mut label, mut parameters) = (head + "(", Vec::new());
    for text in texts {
        label += if parameters.is_empty() { "" } else { ", " };
        parameters.push(label.len()..label.len() + text.len());
        label += &text;
    }
    label += &result.map_or(")".into(), |result| format!(") -> {result}"));
    Signature { label, parameters, comment }
}
