//! What the editor tells the server: buffers, files and settings that have changed.

use lsp_types::*;
use serde_json::Value;

use super::lines::Lines;
use super::{Buffer, Failure, Server, parse, uri};

pub fn apply(server: &mut Server, method: &str, params: Value) -> Result<(), Failure> {
    match method {
        "initialized" => server.watch_files(),
        "textDocument/didOpen" => server.open(parse::<DidOpenTextDocumentParams>(params)?.text_document),
        "textDocument/didChange" => server.change(parse(params)?)?,
        "textDocument/didClose" => server.close(parse::<DidCloseTextDocumentParams>(params)?.text_document.uri),
        "textDocument/didSave" | "workspace/didChangeWatchedFiles" => server.look_again(),
        "workspace/didChangeConfiguration" => {
            server.configure(&params["settings"]);
            server.look_again();
        }
        "workspace/didChangeWorkspaceFolders" => {
            let WorkspaceFoldersChangeEvent { added, removed } =
                parse::<DidChangeWorkspaceFoldersParams>(params)?.event;
            let folders = server.workspace.folders_mut();
            folders.retain(|folder| removed.iter().all(|gone| uri::to_path(&gone.uri) != *folder));
            folders.extend(added.iter().map(|folder| uri::to_path(&folder.uri)));
        }
        _ => {}
    }
    Ok(())
}

impl Server {
    fn open(&mut self, TextDocumentItem { uri, version, text, .. }: TextDocumentItem) {
        let path = uri::to_path(&uri);
        self.workspace.set_text(&path, &text);
        let buffer = Buffer { uri, real_path: shc_ide::real_path(&path), text, version, published: None };
        self.open.insert(path, buffer);
        self.is_stale = true;
    }

    fn change(&mut self, params: DidChangeTextDocumentParams) -> Result<(), Failure> {
        let path = uri::to_path(&params.text_document.uri);
        let buffer = self.open.get_mut(&path).ok_or("the document is not open".to_owned())?;
        for TextDocumentContentChangeEvent { range, text, .. } in params.content_changes {
            match range.map(|range| Lines::new(&buffer.text).span(range)) {
                Some(span) => buffer.text.replace_range(span.start as usize..span.end as usize, &text),
                None => buffer.text = text,
            }
        }
        buffer.version = params.text_document.version;
        self.workspace.set_text(&path, &buffer.text);
        self.is_stale = true;
        Ok(())
    }

    fn close(&mut self, uri: Uri) {
        let path = uri::to_path(&uri);
        self.open.remove(&path);
        self.workspace.close(&path);
        self.notify::<notification::PublishDiagnostics>(PublishDiagnosticsParams::new(uri, Vec::new(), None));
        self.is_stale = true;
    }

    /// After a change that can alter what is shown in a buffer that has not been edited.
    fn look_again(&mut self) {
        self.workspace.refresh();
        self.is_stale = true;
        if self.client.can_refresh_tokens {
            self.ask::<request::SemanticTokensRefresh>(());
        }
        if self.client.can_refresh_hints {
            self.ask::<request::InlayHintRefreshRequest>(());
        }
    }
}
