//! What the editor asks. Each request but one is about a document, and most about a position in it.

use lsp_server::ErrorCode;
use lsp_types::*;
use serde_json::{Value, json};
use shc_ide::{Document, Span, format, queries};

use crate::convert::{looks, markdown};
use crate::lines::Lines;
use crate::{Failure, Server, document_uri, parse, semantic_tokens};

struct Request<'a> {
    server: &'a Server,
    document: &'a Document<'a>,
    lines: Lines<'a>,
    params: Value,
}

type Answer = Result<Value, Failure>;

pub fn answer(server: &mut Server, method: &str, params: Value) -> Answer {
    // These give positions in files that are not open, and not every editor tells when those change.
    if matches!(
        method,
        "textDocument/definition" | "textDocument/references" | "textDocument/rename" | "workspace/symbol"
    ) {
        server.workspace.refresh();
        server.mark_stale(None);
    }
    let handler = match method {
        "textDocument/codeAction" => code_actions,
        "textDocument/completion" => completions,
        "textDocument/definition" => definitions,
        "textDocument/documentHighlight" => occurrences,
        "textDocument/documentSymbol" => symbols,
        "textDocument/formatting" => formatting,
        "textDocument/hover" => hover,
        "textDocument/inlayHint" => hints,
        "textDocument/prepareRename" => prepare_rename,
        "textDocument/references" => references,
        "textDocument/rename" => rename,
        "textDocument/semanticTokens/full" => tokens,
        "textDocument/signatureHelp" => signatures,
        "workspace/symbol" => return workspace_symbols(server, &parse::<String>(params["query"].clone())?),
        _ => return Err(Failure(ErrorCode::MethodNotFound, format!("shc has no method `{method}`"))),
    };
    let path = server.path(&document_uri(&params)?);
    // Reading a pipe or a device might never end.
    if !server.open.contains_key(&path) && !path.is_file() {
        return Err(format!("`{}` is not open, and is no file", path.display()).into());
    }
    let document = server.workspace.document(&path).map_err(|error| error.to_string())?;
    handler(&Request { server, document: &document, lines: Lines::new(document.file().text()), params })
}

impl Request<'_> {
    fn param<T: serde::de::DeserializeOwned>(&self, name: &str) -> Result<T, Failure> {
        parse(self.params[name].clone())
    }

    fn offset(&self) -> Result<u32, Failure> {
        Ok(self.lines.offset(self.param("position")?))
    }

    fn span(&self) -> Result<Span, Failure> {
        Ok(self.lines.span(self.param("range")?))
    }
}

fn hover(request: &Request<'_>) -> Answer {
    Ok(json!(queries::hover(request.document, request.offset()?).map(|hover| Hover {
        contents: HoverContents::Markup(markdown(hover.markdown)),
        range: Some(request.lines.range(hover.span)),
    })))
}

fn definitions(request: &Request<'_>) -> Answer {
    let places = queries::definitions(request.document, request.offset()?);
    Ok(json!(Vec::from_iter(request.server.locations(&places).into_iter().flatten())))
}

fn references(request: &Request<'_>) -> Answer {
    let with_declarations = request.params["context"]["includeDeclaration"] != false;
    let found = queries::references(request.document, request.offset()?);
    let places = found.iter().filter(|it| with_declarations || !it.is_declaration).map(|it| &it.place);
    Ok(json!(Vec::from_iter(request.server.locations(places).into_iter().flatten())))
}

fn occurrences(request: &Request<'_>) -> Answer {
    let highlight = |found: queries::Reference| DocumentHighlight {
        range: request.lines.range(found.place.span),
        kind: Some(if found.is_write { DocumentHighlightKind::WRITE } else { DocumentHighlightKind::READ }),
    };
    Ok(json!(Vec::from_iter(
        queries::references_in_file(request.document, request.offset()?).into_iter().map(highlight)
    )))
}

fn prepare_rename(request: &Request<'_>) -> Answer {
    Ok(json!(request.lines.range(queries::rename_target(request.document, request.offset()?)?)))
}

fn rename(request: &Request<'_>) -> Answer {
    let changes = queries::rename(request.document, request.offset()?, &request.param::<String>("newName")?)?;
    let edit = request.server.workspace_edit(changes.iter().map(|change| (&*change.file, &change.edits[..])));
    Ok(json!(edit.ok_or("the name is used in a file whose path is not Unicode".to_owned())?))
}

fn completions(request: &Request<'_>) -> Answer {
    let offset = request.offset()?;
    // `:` is a trigger for the sake of `::`.
    let is_lone_colon = request.params["context"]["triggerCharacter"] == ":"
        && !request.document.file().slice(Span::new(0, offset)).ends_with("::");
    let found = if is_lone_colon { Vec::new() } else { queries::completions(request.document, offset) };
    let item = |(rank, completion): (usize, queries::Completion)| CompletionItem {
        label: completion.label,
        kind: Some(looks(completion.kind).0),
        detail: completion.detail,
        documentation: completion.comment.map(|comment| Documentation::MarkupContent(markdown(comment))),
        sort_text: Some(format!("{rank:05}")),
        ..CompletionItem::default()
    };
    Ok(json!(Vec::from_iter(found.into_iter().enumerate().map(item))))
}

fn signatures(request: &Request<'_>) -> Answer {
    let information = |queries::Signature { label, parameters, comment }| {
        let lines = Lines::new(&label);
        let parameter = |bytes: &std::ops::Range<usize>| ParameterInformation {
            label: if request.server.client.can_place_parameters {
                ParameterLabel::LabelOffsets([bytes.start, bytes.end].map(|at| lines.position(at as u32).character))
            } else {
                ParameterLabel::Simple(label[bytes.clone()].into())
            },
            documentation: None,
        };
        let parameters = Some(parameters.iter().map(parameter).collect());
        let documentation = comment.map(|comment| Documentation::MarkupContent(markdown(comment)));
        SignatureInformation { label, documentation, parameters, active_parameter: None }
    };
    Ok(json!(queries::signatures(request.document, request.offset()?).map(|call| SignatureHelp {
        signatures: call.signatures.into_iter().map(information).collect(),
        active_signature: Some(call.best as u32),
        active_parameter: Some(call.argument as u32),
    })))
}

fn symbols(request: &Request<'_>) -> Answer {
    fn outline(lines: &Lines<'_>, symbols: &[queries::Symbol]) -> Value {
        let entry = |it: &queries::Symbol| {
            json!({
                "name": it.name.file.slice(it.name.span),
                "detail": it.detail,
                "kind": looks(it.kind).1,
                "range": lines.range(it.whole),
                "selectionRange": lines.range(it.name.span),
                "children": outline(lines, &it.members),
            })
        };
        symbols.iter().map(entry).collect()
    }
    let symbols = queries::symbols(request.document);
    if request.server.client.can_nest_symbols {
        return Ok(outline(&request.lines, &symbols));
    }
    let with_members = symbols.iter().flat_map(|symbol| [symbol].into_iter().chain(&symbol.members));
    Ok(flat_symbols(request.server, &Vec::from_iter(with_members.cloned())))
}

fn workspace_symbols(server: &Server, query: &str) -> Answer {
    Ok(flat_symbols(server, &queries::workspace_symbols(&server.workspace, query)))
}

fn flat_symbols(server: &Server, symbols: &[queries::Symbol]) -> Value {
    let entry = |(it, location): (&queries::Symbol, Option<Location>)| {
        Some(json!({ "name": it.name.file.slice(it.name.span), "kind": looks(it.kind).1, "location": location? }))
    };
    symbols.iter().zip(server.locations(symbols.iter().map(|symbol| &symbol.name))).filter_map(entry).collect()
}

fn hints(request: &Request<'_>) -> Answer {
    let hint = |queries::Hint { offset, ty }| json!({ "position": request.lines.position(offset), "label": format!(": {ty}"), "kind": InlayHintKind::TYPE });
    Ok(queries::hints(request.document, request.span()?).into_iter().map(hint).collect())
}

fn tokens(request: &Request<'_>) -> Answer {
    let data = semantic_tokens::encode(&request.lines, queries::highlights(request.document));
    Ok(json!(SemanticTokens { result_id: None, data }))
}

fn code_actions(request: &Request<'_>) -> Answer {
    let (Request { server, document, lines, .. }, span) = (request, request.span()?);
    let mut actions = Vec::new();
    let is_quick_fix = |kind: &Value| kind == CodeActionKind::QUICKFIX.as_str() || kind == "";
    if request.params["context"]["only"].as_array().is_some_and(|only| !only.iter().any(is_quick_fix)) {
        return Ok(json!([]));
    }
    for problem in
        queries::problems(document).iter().filter(|it| it.span.start <= span.end && span.start <= it.span.end)
    {
        let fixes = queries::fixes(document, problem);
        actions.extend(fixes.iter().map(|fix| CodeAction {
            title: fix.title.clone(),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![server.diagnostic(lines, problem)]),
            edit: server.workspace_edit([(&**document.file(), std::slice::from_ref(&fix.edit))]),
            is_preferred: Some(fixes.len() == 1),
            ..CodeAction::default()
        }));
    }
    Ok(json!(actions))
}

/// A file with a syntax error is left as it is; its diagnostics say why.
fn formatting(request: &Request<'_>) -> Answer {
    let file = request.document.file();
    // The buffer's own text has its byte order mark.
    let buffer = request.server.open.values().find(|buffer| buffer.real_path == file.real_path());
    let text = buffer.map_or(file.text(), |buffer| &buffer.text);
    let Ok(formatted) = format::format(text, request.server.style) else { return Ok(Value::Null) };
    // Only the lines that differ are replaced, so the editor keeps its cursor and its marks.
    let (old, new) = (Vec::from_iter(text.split_inclusive('\n')), Vec::from_iter(formatted.split_inclusive('\n')));
    let ends = old.iter().scan(0, |end, line| Some(*end + line.len() as u32).inspect(|&next| *end = next));
    let starts = Vec::from_iter([0].into_iter().chain(ends));
    let deadline = std::time::Instant::now() + std::time::Duration::from_millis(200);
    let steps = similar::capture_diff_slices_deadline(similar::Algorithm::Myers, &old, &new, Some(deadline));
    let edit = |step: &similar::DiffOp| {
        let span = Span::new(starts[step.old_range().start], starts[step.old_range().end]);
        TextEdit::new(request.lines.range(span), new[step.new_range()].concat())
    };
    Ok(json!(Vec::from_iter(steps.iter().filter(|step| step.tag() != similar::DiffTag::Equal).map(edit))))
}
