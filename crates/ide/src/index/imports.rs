//! Import statements. They are read from tokens, since the tree does not place each segment of a path.

use shc_base::Span;
use shc_frontend::limits::PATH_BYTES;
use shc_frontend::tokens::Kind as Token;

use super::{Import, Index, Name, Role, Visibility};
use crate::Kind;
use crate::tokens::Tokens;

pub(super) fn read(index: &mut Index, tokens: Tokens<'_>) {
    for keyword in (0..tokens.len()).filter(|&at| tokens.text(at) == "import") {
        let first = index.imports.len();
        let end = read_statement(index, tokens, keyword);
        let statement = tokens[tokens.modifiers_before(keyword)].span.to(tokens[end].span);
        index.imports[first..].iter_mut().for_each(|import| import.statement = statement);
    }
}

/// Reads as far as the tokens make sense, and gives the last of them.
fn read_statement(index: &mut Index, tokens: Tokens<'_>, keyword: usize) -> usize {
    // For each open brace, the length of the path before it.
    let (mut path, mut prefixes) = (String::new(), Vec::new());
    let (mut at, mut item) = (keyword + 1, keyword + 1);
    while path.len() <= PATH_BYTES {
        let is_wildcard = tokens.text(at) == "*";
        match tokens.kind(at) {
            Some(Token::Name) if tokens.text(at) != "import" && tokens.kind(at + 1) == Some(Token::PathSeparator) => {
                add_segment(index, tokens, at, &mut path);
                path.push_str("::");
                at += 2;
                continue;
            }
            Some(Token::OpenBrace) => prefixes.push(path.len()),
            Some(kind) if is_wildcard || (kind == Token::Name && tokens.text(at) != "import") => {
                if is_wildcard {
                    path.truncate(path.trim_end_matches(':').len());
                } else {
                    add_segment(index, tokens, at, &mut path);
                }
                let is_aliased = tokens.text(at + 1) == "as" && tokens.kind(at + 2) == Some(Token::Name);
                at += 2 * usize::from(is_aliased);
                let (name, span) = ((!is_wildcard).then(|| tokens[at].span), tokens[item].span.to(tokens[at].span));
                let is_public = tokens.text_before(keyword) == "public";
                let import = Import { path: path.clone(), name, alias: None, span, statement: span, is_public };
                add_import(index, tokens, import, is_aliased);
                if is_wildcard {
                    path.push_str("::");
                }
                if !matches!(tokens.kind(at + 1), Some(Token::Comma | Token::CloseBrace | Token::Semicolon)) {
                    return at;
                }
            }
            Some(Token::Comma) => path.truncate(prefixes.last().copied().unwrap_or(0)),
            Some(Token::CloseBrace) if prefixes.pop().is_some() => {}
            Some(Token::Semicolon) => return at,
            Some(_) | None => break,
        }
        at += 1;
        item = at;
    }
    at - 1
}

fn add_segment(index: &mut Index, tokens: Tokens<'_>, at: usize, path: &mut String) {
    path.push_str(tokens.text(at));
    let is_last = tokens.kind(at + 1) != Some(Token::PathSeparator);
    index
        .names
        .push(Name { span: tokens[at].span, role: Role::Segment { path: path.clone(), is_last, in_import: true } });
}

fn add_import(index: &mut Index, tokens: Tokens<'_>, mut import: Import, is_aliased: bool) {
    if let Some(name) = import.name.filter(|_| is_aliased) {
        let alias = index.declare(tokens, name, Kind::Module, Span::new(import.span.start, name.end));
        index.declared[alias].visibility = if import.is_public { Visibility::Public } else { Visibility::Private };
        index.bind(crate::tokens::slice(tokens.source, name), alias);
        import.alias = Some(alias);
    }
    index.imports.push(import);
}
