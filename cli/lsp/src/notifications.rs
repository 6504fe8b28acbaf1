//! What the editor tells the server: buffers, files and settings that have changed.

use std::path::PathBuf;

use lsp_types::*;
use serde_json::Value;

use crate::lines::Lines;
use crate::{Buffer, Failure, Server, document_uri, parse, settings, uri};

pub fn apply(server: &mut Server, method: &str, params: Value) -> Result<(), Failure> {
    match method {
        "initialized" => {
            server.watch_files();
            if server.settings.is_null() {
                server.ask_for_settings();
            }
        }
        "textDocument/didOpen" => server.open(params)?,
        "textDocument/didChange" => server.change(params)?,
        "textDocument/didClose" => server.close(document_uri(&params)?),
        "textDocument/didSave" | "workspace/didChangeWatchedFiles" => server.look_again(),
        "workspace/didChangeConfiguration" => match settings::ours(&params["settings"]) {
            Some(_) => server.change_settings(&params["settings"]),
            None => server.ask_for_settings(),
        },
        "workspace/didChangeWorkspaceFolders" => {
            let (folders, removed) = (server.workspace.folders_mut(), uri::folders(&params["event"]["removed"]));
            folders.retain(|folder| !removed.contains(folder));
            folders.extend(uri::folders(&params["event"]["added"]));
        }
        _ => {}
    }
    Ok(())
}

/// Nothing depends on it but the editor's own check that diagnostics are current.
fn version(params: &Value) -> i32 {
    params["textDocument"]["version"].as_i64().unwrap_or_default() as i32
}

impl Server {
    /// The path that a document was opened under.
    pub(super) fn path(&self, uri: &Uri) -> PathBuf {
        uri::of_buffer(uri, |as_wesl| self.open.contains_key(as_wesl))
    }

    fn open(&mut self, params: Value) -> Result<(), Failure> {
        let (uri, version) = (document_uri(&params)?, version(&params));
        let text = parse::<String>(params["textDocument"]["text"].clone())?;
        let path = uri::of_buffer(&uri, |_| params["textDocument"]["languageId"] == "wesl");
        self.workspace.set_text(&path, &text);
        let buffer = Buffer { uri, real_path: shc_ide::real_path(&path), text, version, published: None };
        self.open.insert(path.clone(), buffer);
        self.mark_stale(Some(&path));
        Ok(())
    }

    fn change(&mut self, params: Value) -> Result<(), Failure> {
        let path = self.path(&document_uri(&params)?);
        let buffer = self.open.get_mut(&path).ok_or("the document is not open".to_owned())?;
        for TextDocumentContentChangeEvent { range, text, .. } in parse::<Vec<_>>(params["contentChanges"].clone())? {
            match range.map(|range| Lines::new(&buffer.text).span(range)) {
                Some(span) => buffer.text.replace_range(span.start as usize..span.end as usize, &text),
                None => buffer.text = text,
            }
        }
        buffer.version = version(&params);
        self.workspace.set_text(&path, &buffer.text);
        self.mark_stale(Some(&path));
        Ok(())
    }

    fn close(&mut self, uri: Uri) {
        let path = self.path(&uri);
        self.open.remove(&path);
        self.workspace.close(&path);
        self.notify::<notification::PublishDiagnostics>(PublishDiagnosticsParams::new(uri, Vec::new(), None));
        self.mark_stale(None);
    }

    /// After a change that can alter what is shown in a buffer that has not been edited.
    pub(super) fn look_again(&mut self) {
        self.workspace.refresh();
        self.mark_stale(None);
        if self.client.can_refresh_tokens {
            self.ask::<request::SemanticTokensRefresh>(());
        }
        if self.client.can_refresh_hints {
            self.ask::<request::InlayHintRefreshRequest>(());
        }
    }
}
