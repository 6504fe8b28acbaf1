//! The language server: the protocol around the queries of `shc-ide`.
//!
//! One thread reads messages and another answers them, in order. Whenever no message is waiting, one open file gets
//! its diagnostics, the edited one first. So a burst of edits is checked once, and a request waits for one file at most.
//! Nothing takes long enough to be worth cancelling.
//!
//! This crate is internal to shc: `shc lsp` is the stable way in.

mod convert;
mod diagnostics;
mod lines;
mod notifications;
mod requests;
mod semantic_tokens;
mod settings;
mod start;
mod uri;
mod wire;

use std::collections::BTreeMap;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::mpsc::{self, TryRecvError};

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::{MessageType, ShowMessageParams, Uri, notification};
use shc_ide::Workspace;
use shc_ide::format::Style;

use self::start::Client;

#[derive(Default)]
struct Server {
    phase: Phase,
    client: Client,
    workspace: Workspace,
    style: Style,
    /// By the path that the editor gave.
    open: BTreeMap<PathBuf, Buffer>,
    /// The open files whose diagnostics may be out of date. The last is checked first.
    stale: Vec<PathBuf>,
    /// As the editor last gave them.
    settings: serde_json::Value,
    /// The request for settings that awaits its answer.
    settings_request: Option<RequestId>,
    outbox: Vec<Message>,
    requests_sent: i32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Starting,
    Running,
    ShutDown,
}

/// A file that the editor has open.
struct Buffer {
    uri: Uri,
    real_path: PathBuf,
    text: String,
    version: i32,
    /// What was last published, and for which version.
    published: Option<(i32, Vec<lsp_types::Diagnostic>)>,
}

/// Why a request has no answer.
struct Failure(ErrorCode, String);

impl From<String> for Failure {
    fn from(reason: String) -> Self {
        Self(ErrorCode::RequestFailed, reason)
    }
}

/// Serves on standard input and output, until the editor says `exit` or goes away. Gives whether it asked for a
/// shutdown first, as it should.
pub fn serve() -> io::Result<bool> {
    let (sender, inbox) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while wire::read(&mut input).is_some_and(|incoming| sender.send(incoming).is_ok()) {}
    });
    let mut server = Server::default();
    loop {
        let next = match inbox.try_recv() {
            Err(TryRecvError::Empty) if server.stale.is_empty() => inbox.recv().map_err(|_| TryRecvError::Disconnected),
            next => next,
        };
        match next {
            Err(TryRecvError::Empty | TryRecvError::Disconnected) if !server.stale.is_empty() => server.publish_next(),
            Err(_) => break,
            Ok(Err(malformed)) => malformed.answer(&mut io::stdout())?,
            Ok(Ok(Message::Notification(note))) if note.method == "exit" => break,
            Ok(Ok(Message::Notification(note))) => server.on_notification(note),
            Ok(Ok(Message::Request(request))) => server.on_request(request),
            Ok(Ok(Message::Response(response))) => server.on_response(response),
        }
        let mut output = io::BufWriter::new(io::stdout().lock());
        server.outbox.drain(..).try_for_each(|message| message.write(&mut output))?;
    }
    Ok(server.phase == Phase::ShutDown)
}

/// Gives nothing if `work` panics, so that a fault costs one answer and not the server.
fn catching_panics<T>(work: impl FnOnce() -> T) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok()
}

impl Server {
    fn on_request(&mut self, Request { id, method, params }: Request) {
        let answer = catching_panics(|| match (self.phase, method.as_str()) {
            (Phase::Starting, "initialize") => self.initialize(params),
            (Phase::Starting, _) => {
                Err(Failure(ErrorCode::ServerNotInitialized, "`initialize` must come first".into()))
            }
            (Phase::Running, "initialize") | (Phase::ShutDown, _) => {
                Err(Failure(ErrorCode::InvalidRequest, format!("it is too late for `{method}`")))
            }
            (Phase::Running, "shutdown") => {
                self.phase = Phase::ShutDown;
                self.stale.clear();
                Ok(serde_json::Value::Null)
            }
            (Phase::Running, _) => requests::answer(self, &method, params),
        });
        let fault = || Err(Failure(ErrorCode::InternalError, "a fault in shc itself; please report it".into()));
        self.outbox.push(Message::Response(match answer.unwrap_or_else(fault) {
            Ok(result) => Response { id, response_result: Ok(result) },
            Err(Failure(code, reason)) => Response::new_err(id, code as i32, reason),
        }));
    }

    fn on_notification(&mut self, Notification { method, params }: Notification) {
        if self.phase == Phase::Running
            && let Some(Err(Failure(_, reason))) = catching_panics(|| notifications::apply(self, &method, params))
        {
            let message = format!("`{method}` was ignored: {reason}");
            self.notify::<notification::LogMessage>(lsp_types::LogMessageParams { typ: MessageType::WARNING, message });
        }
    }

    /// Settings are the only answer that the server has a use for.
    fn on_response(&mut self, Response { id, response_result }: Response) {
        if self.phase == Phase::Running && self.settings_request.take_if(|asked| *asked == id).is_some() {
            catching_panics(|| self.change_settings(&response_result.unwrap_or_default()[0]));
        }
    }

    fn notify<N: notification::Notification>(&mut self, params: N::Params) {
        self.outbox.push(Notification::new(N::METHOD.into(), params).into());
    }

    fn ask<R: lsp_types::request::Request>(&mut self, params: R::Params) -> RequestId {
        self.requests_sent = self.requests_sent.wrapping_add(1);
        self.outbox.push(Request::new(self.requests_sent.into(), R::METHOD.into(), params).into());
        self.requests_sent.into()
    }

    fn warn(&mut self, message: String) {
        self.notify::<notification::ShowMessage>(ShowMessageParams { typ: MessageType::WARNING, message });
    }
}

/// The document that a message is about.
fn document_uri(params: &serde_json::Value) -> Result<Uri, Failure> {
    let missing = || Failure(ErrorCode::InvalidParams, "`textDocument.uri` must be a URI".into());
    uri::from_json(&params["textDocument"]["uri"]).ok_or_else(missing)
}

fn parse<T: serde::de::DeserializeOwned>(params: serde_json::Value) -> Result<T, Failure> {
    serde_json::from_value(params).map_err(|error| Failure(ErrorCode::InvalidParams, error.to_string()))
}
