//! Diagnostics follow the buffers and the disk.

use serde_json::json;

use crate::editor::{Editor, each};

const NONE: [&str; 0] = [];
const MAIN: &str = "import package::lib::N;\nconst a: u32 = N;";

#[test]
fn a_buffer_takes_the_place_of_its_file_until_it_is_closed() {
    let mut editor = Editor::start(&[("a.wgsl", "const saved = 1;")]);
    editor.open("a.wgsl", "const a = missing;");
    assert_eq!(editor.problems("a.wgsl"), ["unknown-name:missing"]);
    editor.edit("a.wgsl", &[("missing", "1")]);
    assert_eq!(editor.problems("a.wgsl"), NONE);
    let change =
        json!({ "textDocument": { "uri": editor.uri("a.wgsl"), "version": 77 }, "contentChanges": [{ "text": "x" }] });
    editor.notify("textDocument/didChange", change);
    let published = editor.take(|message| message["params"]["version"] == 77);
    assert_eq!(each(&published["params"]["diagnostics"], "code"), ["syntax"]);
    editor.close("a.wgsl");
    assert_eq!(editor.problems("a.wgsl"), NONE);
    assert_eq!(each(&editor.ask("documentSymbol", "a.wgsl", ""), "name"), ["saved"]);
}

#[test]
fn a_buffer_needs_no_file() {
    let mut editor = Editor::start(&[]);
    for name in ["untitled:Untitled-1", "no folder/new.wesl"] {
        editor.open(name, "@if(!OFF) const a = 1; const b = a + c;");
        assert_eq!(editor.problems(name), ["unknown-name:c"]);
        assert_eq!(editor.ask("definition", name, "$a + c")[0]["uri"], editor.uri(name));
        let renamed = editor.try_ask("rename", name, "$a + c", json!({ "newName": "z" })).unwrap();
        assert_eq!(
            editor.edited(name, &renamed["changes"][editor.uri(name)]),
            "@if(!OFF) const z = 1; const b = z + c;"
        );
    }
}

#[test]
fn importers_are_checked_again_when_a_module_changes() {
    let mut editor =
        Editor::start(&[("lib.wesl", "import package::deep::M;\nconst N = M;"), ("deep.wesl", "const M = 1u;")]);
    editor.open("main.wesl", MAIN);
    assert_eq!(editor.problems("main.wesl"), NONE);
    editor.open("deep.wesl", "const M = 1f;");
    assert_eq!(editor.problems("main.wesl"), ["type-mismatch:N"]);
    editor.edit("deep.wesl", &[("1f", "nothing")]);
    let elsewhere = &editor.diagnostics("main.wesl")[0];
    assert_eq!(editor.show(&elsewhere["relatedInformation"][0]["location"]), "deep.wesl:0:nothing");
    editor.close("deep.wesl");
    assert_eq!(editor.problems("main.wesl"), NONE);

    editor.save("deep.wesl", "const M = true;");
    editor.notify(
        "workspace/didChangeWatchedFiles",
        json!({ "changes": [{ "uri": editor.uri("deep.wesl"), "type": 2 }] }),
    );
    assert_eq!(editor.problems("main.wesl"), ["type-mismatch:N"]);
    std::fs::remove_file(editor.path("lib.wesl")).unwrap();
    editor.notify("textDocument/didSave", json!({ "textDocument": { "uri": editor.uri("main.wesl") } }));
    assert_eq!(editor.problems("main.wesl"), ["unresolved-import:package::lib::N"]);
}

#[test]
fn all_of_an_open_library_is_checked_and_it_owes_the_host_nothing() {
    let mut editor = Editor::start(&[("data.wesl", "@group(0) @binding(0) public var<uniform> time: f32;")]);
    editor.open(
        "lib.wesl",
        "public fn now() -> f32 { return package::data::time; }\nfn uncalled() -> u32 { return 1f; }",
    );
    assert_eq!(editor.problems("lib.wesl"), ["type-mismatch:1f"]);
    editor.edit("lib.wesl", &[("fn uncalled() -> u32 { return 1f; }", "@fragment fn main() { _ = now(); }")]);
    assert_eq!(editor.problems("lib.wesl"), ["visibility:package::data::time"]);
}

#[test]
fn positions_count_utf16_units_with_crlf_and_a_byte_order_mark() {
    let mut editor = Editor::start(&[("lib.wesl", "\u{FEFF}/* 😀 */ const 𝜋 = 3;\r\n")]);
    editor.open("a.wesl", "\u{FEFF}import package::lib::𝜋;\r\n\r\n/* é😀 */ const 長さ = 𝜋 + wrong;\r\n");
    let range = json!({ "start": { "line": 2, "character": 26 }, "end": { "line": 2, "character": 31 } });
    assert_eq!(editor.diagnostics("a.wesl")[0]["range"], range);
    // An editor does not show the mark of a file that it opens.
    let range = json!({ "start": { "line": 0, "character": 15 }, "end": { "line": 0, "character": 17 } });
    assert_eq!(editor.ask("definition", "a.wesl", "$𝜋 +")[0]["range"], range);
    editor.edit("a.wesl", &[("\r\n\r\n/* é", " /* 😀"), ("wrong", "1;\r\nconst b = 長さ + 誤り")]);
    assert_eq!(editor.problems("a.wesl"), ["unknown-name:誤り"]);
    let found = editor.ask("references", "a.wesl", "長さ +");
    assert_eq!([editor.show(&found[0]), editor.show(&found[1])], ["a.wesl:0:長さ", "a.wesl:1:長さ"]);
}

#[test]
fn a_diagnostic_has_its_labels_its_help_and_its_tag() {
    let mut editor = Editor::start(&[]);
    editor.open("a.wgsl", "const a = 1;\nconst a = 2;\nfn f() { let unused = normalise(vec2f(1)); }");
    let found = editor.diagnostics("a.wgsl");
    assert_eq!(editor.show(&found[0]["relatedInformation"][0]["location"]), "a.wgsl:0:a");
    assert_eq!([&found[0]["severity"], &found[1]["severity"], &found[1]["tags"]], [&json!(1), &json!(2), &json!([1])]);
    assert!(found[2]["message"].as_str().unwrap().contains("did you mean `normalize`"), "{found:#}");
}

#[test]
fn every_key_of_a_shader_is_answered() {
    let shader = "import package::lib::{S};\r\n@if(!A) fn f(s: S) -> f32 {\r\n /* 😀 */ for (var i = 0; i < 2; i++) {} \
        return max(s.m.x, array<f32, 1>()[0]);\r\n}";
    let mut editor = Editor::start(&[("lib.wesl", "struct S { m: vec2f }")]);
    editor.open("a.wesl", "\n\n\n");
    editor.diagnostics("a.wesl");
    for key in shader.replace('\r', "").chars() {
        editor.edit("a.wesl", &[("\n\n\n", &format!("{key}\n\n\n").replace("\n\n\n\n", "\r\n \n\n\n"))]);
        for method in ["completion", "signatureHelp", "hover", "semanticTokens/full", "codeAction", "formatting"] {
            editor.ask(method, "a.wesl", "\n\n\n");
        }
        // The next key comes only once this one has been checked.
        let problems = editor.problems("a.wesl");
        assert!(problems.iter().all(|problem| !problem.starts_with("internal")), "{problems:?}");
    }
    editor.edit("a.wesl", &[("\n\n\n", "")]);
    assert_eq!(editor.problems("a.wesl"), NONE);
}
