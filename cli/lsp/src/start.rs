//! What the editor and the server tell each other of themselves.

use lsp_types::*;
use serde_json::{Value, json};

use crate::{Failure, Phase, Server, semantic_tokens, uri};

/// The parts of the protocol that not every editor has.
#[derive(Default)]
pub struct Client {
    pub can_give_settings: bool,
    pub can_watch_files: bool,
    pub can_refresh_tokens: bool,
    pub can_refresh_hints: bool,
    pub can_nest_symbols: bool,
    /// Whether a parameter can be given as a range of its signature, and not only as text to look for.
    pub can_place_parameters: bool,
}

impl Server {
    /// The parameters are picked from the JSON, so that a capability of an unforeseen shape does no harm.
    pub(super) fn initialize(&mut self, params: Value) -> Result<Value, Failure> {
        let has = |feature: &str, key: &str| params["capabilities"]["workspace"][feature][key] == true;
        let document = &params["capabilities"]["textDocument"];
        self.client = Client {
            can_give_settings: params["capabilities"]["workspace"]["configuration"] == true,
            can_watch_files: has("didChangeWatchedFiles", "dynamicRegistration"),
            can_refresh_tokens: has("semanticTokens", "refreshSupport"),
            can_refresh_hints: has("inlayHint", "refreshSupport"),
            can_nest_symbols: document["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true,
            can_place_parameters: document["signatureHelp"]["signatureInformation"]["parameterInformation"]["labelOffsetSupport"]
                == true,
        };
        *self.workspace.folders_mut() = match uri::folders(&params["workspaceFolders"]) {
            none if none.is_empty() => uri::from_json(&params["rootUri"]).iter().map(uri::to_path).collect(),
            folders => folders,
        };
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
