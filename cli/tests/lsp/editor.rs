//! A client with a scratch project. It counts positions by itself, so that it checks the server's.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

/// Only a server that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Editor {
    folder: tempfile::TempDir,
    server: Child,
    inbox: Receiver<Value>,
    /// What the server sent of its own accord, and no test has yet asked for.
    unread: Vec<Value>,
    buffers: HashMap<String, String>,
    /// The latest id of a request, and version of a buffer.
    count: i32,
}

impl Editor {
    /// Before `initialize`.
    pub fn spawn(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::Builder::new().prefix("shc é ").tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_shc"));
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, inbox)) = (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || while read(&mut output).is_some_and(|message| sender.send(message).is_ok()) {});
        let editor = Self { folder, server, inbox, unread: Vec::new(), buffers: HashMap::new(), count: 0 };
        files.iter().for_each(|(name, text)| editor.save(name, text));
        editor
    }

    pub fn start(files: &[(&str, &str)]) -> Self {
        Self::start_with(files, json!({}), Value::Null)
    }

    pub fn start_with(files: &[(&str, &str)], capabilities: Value, settings: Value) -> Self {
        let mut editor = Self::spawn(files);
        let params =
            json!({ "capabilities": capabilities, "rootUri": editor.uri(""), "initializationOptions": settings });
        editor.request("initialize", params).unwrap();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    /// A name that has a scheme is a URI already.
    pub fn uri(&self, name: &str) -> String {
        let of_file = || format!("file://{}", self.path(name).display()).replace(' ', "%20").replace('é', "%C3%A9");
        if name.contains(':') { name.into() } else { of_file() }
    }

    pub fn save(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// The buffer, or else the file.
    pub fn text(&self, name: &str) -> String {
        self.buffers.get(name).cloned().unwrap_or_else(|| fs::read_to_string(self.path(name)).unwrap())
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, body: impl ToString) {
        let body = body.to_string();
        self.send_bytes(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    /// The earliest message that passes the test and has not been taken.
    #[track_caller]
    pub fn take(&mut self, test: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(at) = self.unread.iter().position(&test) {
                return self.unread.remove(at);
            }
            match self.inbox.recv_timeout(PATIENCE) {
                Ok(message) => self.unread.push(message),
                Err(error) => panic!("{error}, after {:#?}", self.unread),
            }
        }
    }

    #[track_caller]
    pub fn response(&mut self) -> Value {
        self.take(|message| message.get("method").is_none())
    }

    /// The result, or the error.
    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.count += 1;
        self.send(json!({ "jsonrpc": "2.0", "id": self.count, "method": method, "params": params }));
        let response = self.response();
        assert_eq!(response["id"], self.count);
        assert!(response.get("result").is_some() != response.get("error").is_some(), "{response}");
        response.get("result").cloned().ok_or_else(|| response["error"].clone())
    }

    /// Asks about the first place where the file has `place`, in which `$` marks the cursor.
    #[track_caller]
    pub fn try_ask(&mut self, method: &str, name: &str, place: &str, mut params: Value) -> Result<Value, Value> {
        let (text, (before, after)) = (self.text(name), place.split_once('$').unwrap_or(("", place)));
        let at = position(&text, text.find(&format!("{before}{after}")).expect("the place exists") + before.len());
        params["textDocument"] = json!({ "uri": self.uri(name) });
        params["range"] = params.get("range").cloned().unwrap_or(json!({ "start": at, "end": at }));
        params["position"] = at;
        self.request(&format!("textDocument/{method}"), params)
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, name: &str, place: &str) -> Value {
        self.try_ask(method, name, place, json!({})).unwrap()
    }

    pub fn open(&mut self, name: &str, text: &str) {
        self.count += 1;
        self.buffers.insert(name.into(), text.into());
        let document = json!({ "uri": self.uri(name), "languageId": "wesl", "version": self.count, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn close(&mut self, name: &str) {
        self.buffers.remove(name);
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    /// Replaces the first of each text in turn, all in one notification.
    pub fn edit(&mut self, name: &str, replacements: &[(&str, &str)]) {
        let (text, mut changes) = (self.buffers.get_mut(name).unwrap(), Vec::new());
        for (old, new) in replacements {
            let start = text.find(old).unwrap();
            let range = json!({ "start": position(text, start), "end": position(text, start + old.len()) });
            changes.push(json!({ "range": range, "text": new }));
            text.replace_range(start..start + old.len(), new);
        }
        self.count += 1;
        let document = json!({ "uri": self.uri(name), "version": self.count });
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
    }

    /// The next that are published for the file.
    #[track_caller]
    pub fn diagnostics(&mut self, name: &str) -> Value {
        let uri = self.uri(name);
        let is_wanted = |it: &Value| it["method"] == "textDocument/publishDiagnostics" && it["params"]["uri"] == uri;
        self.take(is_wanted)["params"]["diagnostics"].take()
    }

    /// Those diagnostics, each as `code:text`.
    #[track_caller]
    pub fn problems(&mut self, name: &str) -> Vec<String> {
        let (diagnostics, text) = (self.diagnostics(name), self.text(name));
        let show = |it: &Value| format!("{}:{}", it["code"].as_str().unwrap(), &text[span(&text, &it["range"])]);
        diagnostics.as_array().unwrap().iter().map(show).collect()
    }

    /// A location as `file:line:text`, with lines counted from 0.
    pub fn show(&self, location: &Value) -> String {
        let name = location["uri"].as_str().unwrap().strip_prefix(&self.uri("")).unwrap();
        let (text, range) = (self.text(name), &location["range"]);
        format!("{name}:{}:{}", range["start"]["line"], &text[span(&text, range)])
    }

    /// The file's text after a list of edits.
    pub fn edited(&self, name: &str, edits: &Value) -> String {
        let mut text = self.text(name);
        let edits =
            edits.as_array().unwrap().iter().map(|it| (span(&text, &it["range"]), it["newText"].as_str().unwrap()));
        Vec::from_iter(edits).into_iter().rev().for_each(|(span, new)| text.replace_range(span, new));
        text
    }

    /// Closes the server's input, and gives its exit code.
    pub fn end(mut self) -> i32 {
        self.server.wait().unwrap().code().unwrap()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

fn read(output: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        output.read_line(&mut header).ok().filter(|&bytes| bytes > 0)?;
    }
    let (length, mut body) = (header.strip_prefix("Content-Length:").unwrap().trim().parse().unwrap(), String::new());
    output.take(length).read_to_string(&mut body).unwrap();
    let message: Value = serde_json::from_str(&body).unwrap();
    assert_eq!(message["jsonrpc"], "2.0");
    Some(message)
}

fn position(text: &str, offset: usize) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap();
    json!({ "line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count() })
}

pub fn span(text: &str, range: &Value) -> std::ops::Range<usize> {
    let offset = |wanted: &Value| {
        let mut offsets = (0..=text.len()).filter(|&at| text.is_char_boundary(at));
        offsets.find(|&at| position(text, at) == *wanted).unwrap_or_else(|| panic!("{wanted} is not in {text:?}"))
    };
    offset(&range["start"])..offset(&range["end"])
}

/// One field of each element of a list.
pub fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|element| element[field].as_str().unwrap()).collect()
}
