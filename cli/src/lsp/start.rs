//! What the editor and the server tell each other of themselves.

use lsp_types::*;
use serde_json::{Value, json};

use super::{Failure, Phase, Server, semantic_tokens, uri};

/// The parts of the protocol that not every editor has.
#[derive(Default)]
pub struct Client {
    pub can_watch_files: bool,
    pub can_refresh_tokens: bool,
    pub can_refresh_hints: bool,
}

impl Server {
    /// The parameters are picked from the JSON, so that a capability of an unforeseen shape does no harm.
    pub(super) fn initialize(&mut self, params: Value) -> Result<Value, Failure> {
        let has = |feature: &str, key: &str| params["capabilities"]["workspace"][feature][key] == true;
        self.client = Client {
            can_watch_files: has("didChangeWatchedFiles", "dynamicRegistration"),
            can_refresh_tokens: has("semanticTokens", "refreshSupport"),
            can_refresh_hints: has("inlayHint", "refreshSupport"),
        };
        let folders = params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
        let uris = folders.chain([&params["rootUri"]]).filter_map(|uri| uri.as_str()?.parse().ok());
        self.workspace.folders_mut().extend(uris.map(|folder| uri::to_path(&folder)));
        self.configure(&params["initializationOptions"]);
        self.phase = Phase::Running;
        Ok(
            json!({ "capabilities": capabilities(), "serverInfo": { "name": "shc", "version": env!("CARGO_PKG_VERSION") } }),
        )
    }

    pub(super) fn watch_files(&mut self) {
        let watch = Registration {
            id: "shaders".into(),
            method: "workspace/didChangeWatchedFiles".into(),
            register_options: Some(
                json!({ "watchers": [{ "globPattern": "**/*.{wgsl,wesl}" }, { "globPattern": "**/wesl.toml" }] }),
            ),
        };
        if self.client.can_watch_files {
            self.ask::<request::RegisterCapability>(RegistrationParams { registrations: vec![watch] });
        }
    }
}

fn capabilities() -> Value {
    json!({
        "textDocumentSync": { "openClose": true, "change": TextDocumentSyncKind::INCREMENTAL, "save": true },
        "codeActionProvider": { "codeActionKinds": [CodeActionKind::QUICKFIX] },
        "completionProvider": { "triggerCharacters": [".", "@", ":"] },
        "definitionProvider": true,
        "documentFormattingProvider": true,
        "documentHighlightProvider": true,
        "documentSymbolProvider": true,
        "hoverProvider": true,
        "inlayHintProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "semanticTokensProvider": { "legend": semantic_tokens::legend(), "full": true },
        "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
        "workspaceSymbolProvider": true,
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    })
}
