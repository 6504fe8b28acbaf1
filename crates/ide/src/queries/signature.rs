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

/// For a function, a builtin, or the constructor of a structure, a vector or a matrix.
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
    if let [Meaning::Predeclared(name)] = meanings[..] {
        return constructors(name.text)
            .into_iter()
            .map(|texts| signature(name.text.into(), texts, None, None))
            .collect();
    }
    document.in_force(meanings).iter().filter_map(|definition| of_declaration(document, definition)).collect()
}

/// The parameters of each way to build a vector or a matrix, the commonest first.
fn constructors(name: &str) -> Vec<Vec<String>> {
    let (shape, suffix) = name.split_at(name.rfind(|c: char| c.is_ascii_digit()).map_or(0, |at| at + 1));
    let scalar = [("f", "f32"), ("h", "f16"), ("i", "i32"), ("u", "u32")].iter().find(|(letter, _)| *letter == suffix);
    let scalar = scalar.map_or("T", |(_, scalar)| scalar);
    let of_size = |kind: &str| if suffix.is_empty() { format!("{kind}<T>") } else { format!("{kind}{suffix}") };
    let vector = |size: usize| if size == 1 { scalar.to_owned() } else { of_size(&format!("vec{size}")) };
    let (mut ways, conversion) = (Vec::new(), vec![format!("value: {shape}<S>")]);
    match *shape.as_bytes() {
        [b'v', b'e', b'c', size @ b'2'..=b'4'] => {
            let size = usize::from(size - b'0');
            // Each bit says whether a parameter ends after that component.
            for cuts in (1..1 << (size - 1)).rev() {
                let ends = Vec::from_iter((0..=size).filter(|&at| at == 0 || at == size || cuts >> (at - 1) & 1 == 1));
                let part = |ends: &[usize]| format!("{}: {}", &"xyzw"[ends[0]..ends[1]], vector(ends[1] - ends[0]));
                ways.push(ends.windows(2).map(part).collect());
            }
            ways.extend([vec![format!("all: {scalar}")], conversion]);
        }
        [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4'] => {
            let (columns, rows) = (0..columns - b'0', rows - b'0');
            let cells = |column| (0..rows).map(move |row| format!("c{column}r{row}: {scalar}"));
            ways.push(columns.clone().map(|column| format!("c{column}: {}", vector(rows.into()))).collect());
            ways.extend([columns.flat_map(cells).collect(), conversion]);
        }
        _ => {}
    }
    ways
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
