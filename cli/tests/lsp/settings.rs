//! Flags, packages and the dialect, from `wesl.toml` and from the editor.

use serde_json::{Value, json};

use crate::editor::Editor;

const NONE: [&str; 0] = [];
const SHADER: &str = "@if(WIDE) alias T = i64;\n@else alias T = narrow;";

#[test]
fn the_manifest_is_read_again_and_the_editor_holds_over_it() {
    let watching = json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } });
    let mut editor = Editor::start_with(&[("shaders/a.wesl", "")], watching, Value::Null);
    let registration = editor.take(|message| message["method"] == "client/registerCapability");
    assert!(registration.to_string().contains("**/wesl.toml"));
    editor.open("shaders/a.wesl", SHADER);
    assert_eq!(editor.problems("shaders/a.wesl"), ["unknown-name:narrow"]);
    editor.save("wesl.toml", "[shc]\ndialect = 'wgpu'\nflags = { WIDE = true }");
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert_eq!(editor.problems("shaders/a.wesl"), NONE);
    editor.notify("workspace/didChangeConfiguration", json!({ "settings": { "shc": { "flags": { "WIDE": false } } } }));
    assert_eq!(editor.problems("shaders/a.wesl"), ["unknown-name:narrow"]);
}

#[test]
fn settings_are_asked_for_when_the_editor_does_not_send_them() {
    let capabilities = json!({ "workspace": { "configuration": true, "semanticTokens": { "refreshSupport": true } } });
    let mut editor = Editor::start_with(&[], capabilities, Value::Null);
    editor.open("a.wesl", SHADER);
    assert_eq!(editor.problems("a.wesl"), ["unknown-name:narrow"]);
    for (is_wide, wanted) in [(true, &NONE[..]), (false, &["unknown-name:narrow"])] {
        let asked = editor.take(|message| message["method"] == "workspace/configuration");
        editor.send(json!({ "id": asked["id"], "result": [{ "dialect": "wgpu", "flags": { "WIDE": is_wide } }] }));
        assert_eq!(editor.problems("a.wesl"), wanted);
        editor.take(|message| message["method"] == "workspace/semanticTokens/refresh");
        editor.notify("workspace/didChangeConfiguration", json!({ "settings": null }));
    }
}

#[test]
fn a_wrong_setting_is_reported_and_the_others_apply() {
    let settings = json!({
        "dialect": "glsl",
        "diagnostics": { "shc.unused_variable": "off" },
        "flags": { "COUNT": 4 },
        "packages": { "noise": "vendor/noise" },
    });
    let mut editor = Editor::start_with(&[("vendor/noise/hash.wesl", "const SEED = 1;")], json!({}), settings);
    let warning = editor.take(|message| message["method"] == "window/showMessage");
    assert!(warning["params"]["message"].as_str().unwrap().contains("`dialect`"), "{warning}");
    // Many editors send this at the start, and it must not undo the rest.
    editor.notify("workspace/didChangeConfiguration", json!({ "settings": {} }));
    editor.open("a.wesl", "const_assert constants::COUNT + noise::hash::SEED == 5; fn f() { let unused = 1; }");
    assert_eq!(editor.problems("a.wesl"), NONE);
}
