//! The server's life, and messages that are wrong.

use serde_json::{Value, json};

use crate::editor::{Editor, each};

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const SERVER_NOT_INITIALIZED: i32 = -32002;
const REQUEST_FAILED: i32 = -32803;

fn with_shader() -> Editor {
    let mut editor = Editor::start(&[]);
    editor.open("a.wgsl", "const a = 1;");
    editor
}

#[track_caller]
fn assert_still_serves(editor: &mut Editor) {
    assert_eq!(each(&editor.ask("documentSymbol", "a.wgsl", ""), "name"), ["a"]);
}

#[test]
fn requests_are_served_only_between_initialize_and_shutdown() {
    let (mut editor, query) = (Editor::spawn(&[]), json!({ "query": "" }));
    editor.open("early.wgsl", "const early = 1;");
    assert_eq!(editor.request("workspace/symbol", query.clone()).unwrap_err()["code"], SERVER_NOT_INITIALIZED);
    assert_eq!(editor.request("initialize", json!({ "capabilities": {} })).unwrap()["serverInfo"]["name"], "shc");
    assert_eq!(editor.request("workspace/symbol", query.clone()), Ok(json!([])));
    assert_eq!(editor.request("initialize", json!({})).unwrap_err()["code"], INVALID_REQUEST);
    assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(editor.request("workspace/symbol", query).unwrap_err()["code"], INVALID_REQUEST);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.end(), 0);
}

#[test]
fn an_end_without_shutdown_is_a_failure() {
    let mut editor = with_shader();
    editor.notify("exit", Value::Null);
    assert_eq!(editor.end(), 1);
    let mut editor = with_shader();
    editor.send_bytes(b"Content-Length: 100\r\n\r\n{\"cut short");
    assert_eq!(editor.end(), 1);
}

#[test]
fn what_is_no_message_gets_an_error() {
    let (mut editor, deep) = (with_shader(), "[".repeat(100_000));
    for (body, id, code) in [
        ("", Value::Null, PARSE_ERROR),
        ("{\"id\": 1, ", Value::Null, PARSE_ERROR),
        (&deep, Value::Null, PARSE_ERROR),
        ("[]", Value::Null, INVALID_REQUEST),
        ("{}", Value::Null, INVALID_REQUEST),
        (r#"{"id": "x", "method": 3}"#, json!("x"), INVALID_REQUEST),
        (r#"{"id": 1.5, "method": "shutdown"}"#, json!(1.5), INVALID_REQUEST),
        (r#"{"id": {}, "method": "shutdown"}"#, Value::Null, INVALID_REQUEST),
        (r#"{"id": "y", "method": "$/nothing"}"#, json!("y"), METHOD_NOT_FOUND),
    ] {
        editor.send(body);
        let response = editor.response();
        assert_eq!((response.get("id"), &response["error"]["code"]), (Some(&id), &json!(code)), "{body:.40}");
        assert_still_serves(&mut editor);
    }
}

#[test]
fn the_next_header_is_found_after_bytes_that_make_no_sense() {
    let mut editor = with_shader();
    for junk in [&b"\xff\xfe\r\n\r\n"[..], b"Content-Length: many\r\n\r\n{}", b"Content-Type: text/plain\r\n"] {
        editor.send_bytes(junk);
        assert_still_serves(&mut editor);
    }
    for junk in [&b"Content-Length: 99999999999\r\n\r\n"[..], b"content-length: 2\r\n\r\n{\xff left over"] {
        editor.send_bytes(junk);
        assert!(editor.response()["error"].is_object());
        assert_still_serves(&mut editor);
    }
}

#[test]
fn wrong_parameters_fail_only_their_request() {
    let mut editor = with_shader();
    let (document, far) = (json!({ "uri": editor.uri("a.wgsl") }), json!({ "line": u32::MAX, "character": u32::MAX }));
    let at = |uri: String| json!({ "textDocument": { "uri": uri }, "position": { "line": 0, "character": 0 } });
    for (params, code) in [
        (Value::Null, INVALID_PARAMS),
        (json!([1]), INVALID_PARAMS),
        (json!({ "textDocument": { "uri": 5 } }), INVALID_PARAMS),
        (json!({ "textDocument": document }), INVALID_PARAMS),
        (json!({ "textDocument": document, "position": { "line": -1, "character": "" }, "range": 0 }), INVALID_PARAMS),
        (at(editor.uri("absent.wgsl")), REQUEST_FAILED),
        (at(editor.uri("")), REQUEST_FAILED),
    ] {
        for method in ["hover", "completion", "definition", "references", "rename", "codeAction", "inlayHint"] {
            let error = editor.request(&format!("textDocument/{method}"), params.clone()).unwrap_err();
            assert_eq!(error["code"], code, "{method} {params}");
        }
    }
    let beyond = json!({ "textDocument": document, "position": far, "range": { "start": far, "end": far } });
    for method in ["hover", "completion", "definition", "signatureHelp", "codeAction", "inlayHint"] {
        editor.request(&format!("textDocument/{method}"), beyond.clone()).unwrap();
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_is_not_waited_for() {
    let mut editor = with_shader();
    assert!(std::process::Command::new("mkfifo").arg(editor.path("pipe.wgsl")).status().unwrap().success());
    let params = json!({ "textDocument": { "uri": editor.uri("pipe.wgsl") } });
    assert_eq!(editor.request("textDocument/documentSymbol", params).unwrap_err()["code"], REQUEST_FAILED);
    assert_eq!(each(&editor.request("workspace/symbol", json!({ "query": "" })).unwrap(), "name"), ["a"]);
}

#[test]
fn wrong_notifications_and_stray_responses_get_no_answer() {
    let mut editor = with_shader();
    let closed = json!({ "textDocument": { "uri": editor.uri("closed.wgsl") }, "contentChanges": [{ "text": "" }] });
    let no_text = json!({ "textDocument": { "uri": editor.uri("a.wgsl") }, "contentChanges": [{}] });
    for (method, params) in
        [("didOpen", json!(1)), ("didChange", closed), ("didChange", no_text), ("didClose", json!([]))]
    {
        editor.notify(&format!("textDocument/{method}"), params);
        editor.take(|message| message["method"] == "window/logMessage");
    }
    for method in
        ["$/cancelRequest", "nothing", "workspace/didChangeConfiguration", "workspace/didChangeWorkspaceFolders"]
    {
        editor.notify(method, json!("?"));
    }
    editor.send(json!({ "id": 500, "result": 1 }));
    editor.send(json!({ "id": null, "error": "?" }));
    assert_still_serves(&mut editor);
}

#[test]
fn half_a_surrogate_pair_takes_one_column() {
    let mut editor = Editor::start(&[]);
    let document = json!({ "uri": editor.uri("a.wgsl"), "version": 1, "text": "/* HALF \\ud83d */ const a = b;" });
    let open = json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } });
    editor.send(open.to_string().replace("HALF", r"\ud83d\ud83d\ude00"));
    assert_eq!(editor.diagnostics("a.wgsl")[0]["range"]["start"]["character"], 27);
}

#[test]
fn a_uri_may_be_escaped_in_any_way() {
    let mut editor = Editor::start(&[("[x]/lib.wesl", "const N = 1f;")]);
    let lenient = editor.uri("[x]/lib.wesl").replace("%C3%A9", "é");
    editor.open(&lenient, "const N = 1u;");
    let main = editor.uri("%5bx%5D/m%61in.wesl");
    editor.open(&main, "const a: u32 = package::lib::N;");
    assert_eq!(editor.diagnostics(&main), json!([]));
}
