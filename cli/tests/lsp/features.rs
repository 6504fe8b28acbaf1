//! Each request, in the protocol's own terms. `shc-ide` tests what the answers say.

use serde_json::{Value, json};

use crate::editor::{Editor, each, span};

const LIB: &str = "// A lamp.\r\nstruct Light { color: vec3f, range: f32 }\r\nfn shade(é: Light, gain: f32) -> f32 { return é.range * gain; }\r\n";
const MAIN: &str = "import package::lib::{Light, shade};
fn f(light: Light) -> f32 {
    let glow = shade(light, 2.0);
    @if(FAR) {
        return light.range;
    }
    return glow;
}
";

fn project(capabilities: Value) -> Editor {
    let mut editor = Editor::start_with(&[("lib.wesl", LIB), ("main.wesl", "")], capabilities, Value::Null);
    editor.open("main.wesl", MAIN);
    editor
}

#[test]
fn hover_definition_and_references_cross_files() {
    let mut editor = project(json!({}));
    let hover = editor.ask("hover", "main.wesl", "light: $Light");
    let text = hover["contents"]["value"].as_str().unwrap();
    assert!(text.contains("A lamp.") && text.contains("Size 16"), "{text}");
    assert_eq!(&MAIN[span(MAIN, &hover["range"])], "Light");
    assert_eq!(editor.ask("hover", "main.wesl", "  $  let"), Value::Null);

    let found = editor.ask("definition", "main.wesl", "light.ra$nge");
    assert_eq!(editor.show(&found[0]), "lib.wesl:1:range");
    for (with_declaration, skipped) in [(true, 0), (false, 1)] {
        let params = json!({ "context": { "includeDeclaration": with_declaration } });
        let found = editor.try_ask("references", "main.wesl", "range", params).unwrap();
        let found = Vec::from_iter(found.as_array().unwrap().iter().map(|location| editor.show(location)));
        assert_eq!(found, ["lib.wesl:1:range", "lib.wesl:2:range", "main.wesl:4:range"][skipped..]);
    }
    assert_eq!(editor.ask("documentHighlight", "main.wesl", "glow").as_array().unwrap().len(), 2);
}

#[test]
fn a_rename_reaches_closed_files_and_removed_code_or_says_why_not() {
    let mut editor = project(json!({}));
    assert_eq!(&LIB[span(LIB, &editor.ask("prepareRename", "lib.wesl", "ra$nge"))], "range");
    // The editor has not told of this change.
    editor.save("lib.wesl", &format!("\r\n{LIB}"));
    let renamed = editor.try_ask("rename", "lib.wesl", "range", json!({ "newName": "reach" })).unwrap();
    for name in ["lib.wesl", "main.wesl"] {
        let wanted = editor.text(name).replace("range", "reach");
        assert_eq!(editor.edited(name, &renamed["changes"][editor.uri(name)]), wanted);
    }
    let refusal = editor.try_ask("rename", "main.wesl", "glow", json!({ "newName": "light" })).unwrap_err();
    assert_eq!(refusal["code"], -32803);
    assert!(refusal["message"].as_str().unwrap().contains("declared twice"), "{refusal}");
    assert!(editor.try_ask("prepareRename", "main.wesl", "f32", json!({})).is_err());
}

#[test]
fn completion_and_signatures_work_in_a_half_typed_statement() {
    let offsets = json!({ "signatureInformation": { "parameterInformation": { "labelOffsetSupport": true } } });
    for (capabilities, label) in
        [(json!({ "textDocument": { "signatureHelp": offsets } }), json!([19, 28])), (json!({}), json!("gain: f32"))]
    {
        let mut editor = project(capabilities);
        editor.edit("main.wesl", &[("2.0);", "light.")]);
        assert_eq!(each(&editor.ask("completion", "main.wesl", ", light.$"), "label"), ["color", "range"]);
        let help = editor.ask("signatureHelp", "main.wesl", ", light.$");
        assert_eq!((&help["activeParameter"], &help["signatures"][0]["parameters"][1]["label"]), (&json!(1), &label));
    }
}

#[test]
fn a_colon_asks_for_completions_only_in_a_path() {
    let (mut editor, colon) = (project(json!({})), json!({ "context": { "triggerKind": 2, "triggerCharacter": ":" } }));
    assert_eq!(editor.try_ask("completion", "main.wesl", "light:$", colon.clone()), Ok(json!([])));
    assert_eq!(each(&editor.try_ask("completion", "main.wesl", "lib::$", colon).unwrap(), "label"), ["Light", "shade"]);
}

#[test]
fn quick_fixes_clear_their_diagnostics() {
    let mut editor = Editor::start(&[("lib/noise.wesl", "const SEED = 1;")]);
    for (name, text, place, wanted) in [
        ("a.wgsl", "/* 😀 */ const a = sqr(4.0);", "sq$r", "/* 😀 */ const a = sqrt(4.0);"),
        ("b.wgsl", "\u{FEFF}alias H = f16;\r\n", "f16", "\u{FEFF}enable f16;\r\nalias H = f16;\r\n"),
        ("c.wesl", "const a = SEED;\n", "SEED$", "import package::lib::noise::SEED;\nconst a = SEED;\n"),
    ] {
        editor.open(name, text);
        let (diagnostics, action) = (editor.diagnostics(name), editor.ask("codeAction", name, place)[0].take());
        assert_eq!((&action["kind"], &action["diagnostics"]), (&json!("quickfix"), &diagnostics));
        assert_eq!(editor.edited(name, &action["edit"]["changes"][editor.uri(name)]), wanted);
        let others = json!({ "context": { "diagnostics": [], "only": ["source.organizeImports"] } });
        assert_eq!(editor.try_ask("codeAction", name, place, others), Ok(json!([])));
        editor.edit(name, &[(text, wanted)]);
        assert_eq!(editor.diagnostics(name), json!([]));
    }
}

#[test]
fn symbols_nest_if_the_editor_can_show_that() {
    let mut editor =
        project(json!({ "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } } }));
    let outline = editor.ask("documentSymbol", "lib.wesl", "");
    assert_eq!(
        [each(&outline, "name"), each(&outline[0]["children"], "name")],
        [["Light", "shade"], ["color", "range"]]
    );
    let mut editor = project(json!({}));
    assert_eq!(each(&editor.ask("documentSymbol", "lib.wesl", ""), "name"), ["Light", "color", "range", "shade"]);
    let found = editor.request("workspace/symbol", json!({ "query": "shd" })).unwrap();
    assert_eq!(editor.show(&found[0]["location"]), "lib.wesl:2:shade");
}

#[test]
fn hints_lie_in_the_range_that_is_asked_for() {
    let mut editor = project(json!({}));
    let mut hints = |line: u32| {
        let range = json!({ "start": { "line": line, "character": 0 }, "end": { "line": 99, "character": 0 } });
        editor.try_ask("inlayHint", "main.wesl", "", json!({ "range": range })).unwrap()
    };
    assert_eq!(hints(0), json!([{ "position": { "line": 2, "character": 12 }, "label": ": f32", "kind": 1 }]));
    assert_eq!(hints(3), json!([]));
}

#[test]
fn removed_code_is_dimmed_line_by_line() {
    let (mut editor, text) = (Editor::spawn(&[]), "fn 𝜋(p: f32) {\r\n  @if(A) {\r\n\r\n  } _ = p;\r\n}");
    let capabilities = editor.request("initialize", json!({ "capabilities": {} })).unwrap()["capabilities"].take();
    let types = &capabilities["semanticTokensProvider"]["legend"]["tokenTypes"];
    editor.open("a.wesl", text);
    let data: Vec<usize> =
        serde_json::from_value(editor.ask("semanticTokens/full", "a.wesl", "")["data"].take()).unwrap();
    let (mut line, mut column, mut found) = (0, 0, Vec::new());
    for token in data.chunks(5) {
        (line, column) = (line + token[0], token[1] + if token[0] == 0 { column } else { 0 });
        let range = json!({ "start": { "line": line, "character": column }, "end": { "line": line, "character": column + token[2] } });
        found.push(format!("{}:{}", types[token[3]].as_str().unwrap(), &text[span(text, &range)]));
    }
    assert_eq!(found, ["function:𝜋", "parameter:p", "type:f32", "comment:@if(A) {", "comment:  }", "parameter:p"]);
}

#[test]
fn formatting_edits_only_the_lines_that_change() {
    let mut editor = Editor::start_with(&[], json!({}), json!({ "format": { "indent": 2 } }));
    editor.open("a.wgsl", "\u{FEFF}const a=1; // 😀\r\nconst b = 2;\r\nfn f(){g();}");
    let edits = editor.ask("formatting", "a.wgsl", "");
    assert_eq!(edits.as_array().unwrap().len(), 2);
    assert_eq!(
        editor.edited("a.wgsl", &edits),
        "\u{FEFF}const a = 1; // 😀\r\nconst b = 2;\r\nfn f() {\r\n  g();\r\n}\r\n"
    );
    editor.edit("a.wgsl", &[("g();", "g(;")]);
    assert_eq!(editor.ask("formatting", "a.wgsl", ""), Value::Null);
}
