//! Hovers, signatures, hints, symbols and colours.

use shc::Options;
use shc_ide::{Kind, Span, queries};

use crate::Project;

#[track_caller]
fn hover_has(project: Project, phrases: &[&str]) {
    let text = project.ask(queries::hover).expect("there is a hover").markdown;
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in:\n{text}");
    }
}

#[test]
fn a_hover_gives_types_and_values() {
    hover_has(Project::wgsl("fn f(v: vec3f) { let n = normalize(v); _ = $n; }"), &["let n: vec3<f32>"]);
    hover_has(Project::wgsl("const A = 6u; const $B = A * 7;"), &["const B: u32 = 42"]);
    hover_has(Project::wgsl("@id(3) override $gain = 1.5 * 2;"), &["@id(3) override gain: f32 = 1.5 * 2"]);
    hover_has(Project::wgsl("fn f(v: vec4u) { _ = v.$xy; }"), &["vec2<u32>"]);
    hover_has(Project::wgsl("const a = 2u $+ 3u;"), &["u32 = 5"]);
    hover_has(
        Project::wgsl("fn $f(\n  a: f32, // first\n  b: f32,\n) -> f32 { return a; }"),
        &["fn f(a: f32, b: f32) -> f32\n"],
    );
    hover_has(Project::wgsl("@vertex fn v(@builtin($vertex_index) i: u32) {}"), &["`u32`"]);
    assert!(Project::wgsl("const a = 1;  $  // nothing").ask(queries::hover).is_none());
}

#[test]
fn a_hover_gives_the_comment_as_text() {
    let text = "const a = 1; // not this\n\n// Nor this.\n\n/// Takes a vec3<f32>, or `a<b>`.\r\n// ![x](y)\n@must_use fn $f() -> f32 { return 1; }";
    let hover = Project::wgsl(text).ask(queries::hover).unwrap().markdown;
    assert!(hover.ends_with("```\n\nTakes a vec3\\<f32\\>, or `a<b>`.\n!\\[x\\](y)"), "{hover}");
    hover_has(Project::wgsl("struct S { $a: f32, // metres\n b: f32 }"), &["metres"]);
}

#[test]
fn a_hover_gives_overloads_and_layouts() {
    hover_has(Project::wgsl("fn f(v: vec2f) { _ = $mix(v, v, 0.5); }"), &["fn mix(", "\nfn mix(", "gives `vec2<f32>`"]);
    let text = "struct $S { a: f32, b: vec3f, c: vec2f }";
    let rows = [
        "| 0 | 4 | `a: f32` |\n| 4 | 12 | *padding* |\n| 16 | 12 |",
        "| 32 | 8 | `c: vec2<f32>` |\n| 40 | 8 | *padding* |",
    ];
    hover_has(Project::wgsl(text), &["Size 48, alignment 16, padding 24.", rows[0], rows[1]]);
    hover_has(
        Project::wgsl("struct S { a: f32, b: vec3f } fn f(s: S) { _ = s.$b; }"),
        &["Offset 16, size 12, then 4 bytes"],
    );
}

#[test]
fn a_hover_crosses_files_and_follows_the_flags() {
    let library = "// How far.\n@if(FAR) const RANGE = 100;\n@else const RANGE = 10;";
    let project =
        || Project::new(&[("main.wesl", "import package::lib::RANGE as R; const a = $R;"), ("lib.wesl", library)]);
    hover_has(project(), &["// package::lib\n", "= 10\n"]);
    let mut far = project();
    far.workspace.set_options(Options::default().define("FAR", true));
    hover_has(far, &["= 100\n", "How far."]);
    hover_has(Project::wesl("@if($FAR) const a = 1;"), &["`FAR` is not set"]);
}

#[test]
fn a_broken_statement_spares_the_rest_of_its_function() {
    for broken in ["let b = a +;", "let b = max(a, ;", "b = = 3;", "if a > { }", "a.", "let b = 1"] {
        let text = format!("fn f(v: vec3f) {{\n let a = v.x;\n {broken}\n let c = v.yz;\n _ = $c;\n}}");
        hover_has(Project::wgsl(&text), &["let c: vec2<f32>"]);
    }
}

#[test]
fn a_signature_marks_the_argument() {
    let active = |text: &str| {
        let text = format!(
            "struct S {{ a: f32, b: u32 }}\nfn g(first: f32, second: vec2f) -> f32 {{ return 1; }}\nfn f() {{ {text}"
        );
        let call = Project::wgsl(&text).ask(queries::signatures)?;
        let signature = &call.signatures[call.best];
        Some(signature.label[signature.parameters[call.argument].clone()].to_owned())
    };
    assert_eq!(active("g($").as_deref(), Some("first: f32"));
    assert_eq!(active("g(max(1, 2), ($").as_deref(), Some("second: vec2f"));
    assert_eq!(active("g(array<f32, 2>(1, 2)[0]$").as_deref(), Some("first: f32"));
    assert_eq!(active("let s = S(1, $").as_deref(), Some("b: u32"));
    assert!(active("_ = g(1, clamp(1, 2, $").unwrap().starts_with("high"));
    assert_eq!(active("g(1, 2); $"), None);
    assert_eq!(active("_ = vec4<u32>(1, 2, $").as_deref(), Some("z: T"));
    assert_eq!(active("_ = mat2x3f(a, $").as_deref(), Some("c1: vec3f"));
    assert_eq!(active("_ = mat2x3f(1, 2, 3, $").as_deref(), Some("c1r0: f32"));
    let ways = Project::wgsl("const a = vec3f($").ask(queries::signatures).unwrap().signatures;
    let wanted = ["x: f32, y: f32, z: f32", "xy: vec2f, z: f32", "x: f32, yz: vec2f", "all: f32", "value: vec3<S>"];
    assert_eq!(Vec::from_iter(ways.into_iter().map(|it| it.label)), wanted.map(|it| format!("vec3f({it})")));
}

#[test]
fn hints_give_the_types_that_are_not_written() {
    let project = Project::wgsl(
        "fn f(v: vec2f) { let a = v.x; let b: f32 = a; var c = vec3f(); var d = vec2(1u); let e = array(v); }",
    );
    let document = project.document();
    let hints = queries::hints(&document, Span::new(0, u32::MAX));
    let named =
        hints.iter().map(|hint| (document.file().slice(Span::new(hint.offset - 1, hint.offset)), hint.ty.as_str()));
    assert_eq!(Vec::from_iter(named), [("a", "f32"), ("d", "vec2u"), ("e", "array<vec2f, 1>")]);
}

#[test]
fn symbols_outline_a_file_and_are_found_by_their_letters() {
    let project = Project::new(&[
        ("a.wesl", "struct Light { range: f32 }\n@if(X) fn shade(a: f32) { let b = 1; }"),
        ("b.wgsl", "const LIMIT = 1;"),
    ]);
    let name = |symbol: &queries::Symbol| symbol.name.file.slice(symbol.name.span).to_owned();
    let outline = queries::symbols(&project.document());
    assert_eq!(
        Vec::from_iter(outline.iter().map(|it| (name(it), it.members.len()))),
        [("Light".into(), 1), ("shade".into(), 0)]
    );
    assert_eq!((outline[1].detail.as_str(), outline[0].members[0].detail.as_str()), ("(a: f32)", "f32"));
    assert_eq!(
        Vec::from_iter(queries::workspace_symbols(&project.workspace, "lit").iter().map(name)),
        ["Light", "LIMIT"]
    );
}

#[test]
fn colours_tell_names_apart_and_mark_removed_code() {
    let main = "import package::lib::S;\nfn f(p: S) {\n @if(A) { _ = p; }\n let l = sin(p.m);\n}";
    let project = Project::new(&[("main.wesl", main), ("lib.wesl", "struct S { m: f32 }")]);
    let document = project.document();
    let (found, file) = (queries::highlights(&document), document.file());
    assert_eq!(Vec::from_iter(found.removed.iter().map(|&span| file.slice(span))), ["@if(A) { _ = p; }"]);
    use Kind::*;
    let kinds = [("lib", Module), ("S", Struct), ("f", Function), ("p", Parameter), ("S", Struct)];
    let rest = [("l", Let), ("sin", Function), ("p", Parameter), ("m", Member)];
    assert_eq!(
        Vec::from_iter(found.names.iter().map(|it| (file.slice(it.span), it.kind))),
        [&kinds[..], &rest].concat()
    );
}
