use shc::{Options, Severity};

use crate::Project;
use crate::problems::problems;

#[track_caller]
fn check(cases: &[(&str, &[&str])]) {
    for (text, expected) in cases {
        let project =
            Project::new(&[("main.wesl", text), ("lib.wesl", "@!wildcardable; const A = 1; @if(X) const B = 2;")]);
        assert_eq!(problems(&project), *expected, "{text}");
    }
}

#[test]
fn unused_declarations() {
    let unused = "@group(0) @binding(0) var t: sampler; var<private> p: f32; const C = 1; fn helper() {}";
    check(&[
        (
            "fn f(a: f32, _b: f32) { let c = 1; const d = 2; }",
            &["unused-parameter:a", "unused-variable:c", "unused-variable:d"],
        ),
        (unused, &[]),
        (
            &format!("{unused} @fragment fn main(@location(0) uv: vec2f) {{}}"),
            &["unused-binding:t", "unused-variable:p", "unused-function:helper"],
        ),
        ("@fragment fn main(@builtin(sample_index) a: u32, @builtin(position) b: vec4f) {}", &["unused-parameter:b"]),
        ("private fn a() {} public fn b() {} @fragment fn main() {}", &["unused-function:a"]),
        ("fn g() {} @fragment fn main() { let a = 1; @if(X) { _ = a; g(); } }", &[]),
        ("fn f() { let a = 1; _ = a + ; }", &["syntax:;"]),
    ]);
}

#[test]
fn what_another_module_uses_is_used() {
    let mut project = Project::new(&[
        ("sky.wesl", "fn named() {} fn wild() {} fn alone() {} @fragment fn draw() {}"),
        ("a.wesl", "import package::sky; @if(X) fn f() { sky::named(); }"),
        ("b.wesl", "// Not the sky.\nfn alone() {} fn g() { alone(); }"),
    ]);
    assert_eq!(problems(&project), ["unused-function:wild", "unused-function:alone"]);
    project.save("c.wesl", "import package::sky::*; fn f() { wild(); }");
    assert_eq!(problems(&project), ["unused-function:alone"]);
}

#[test]
fn imports() {
    check(&[
        ("import package::lib::A;", &["unused-import:package::lib::A"]),
        ("import package::lib::*;", &["unused-import:package::lib::*"]),
        ("import package::lib::*; const c = A;", &[]),
        ("import package::lib; @if(X) const c = lib::B;", &[]),
        ("import package::lib::B; @if(X) const c = B;", &[]),
        ("import package::gone::A;", &["missing-module:package::gone::A"]),
        ("import package::lib::Z;", &["missing-module:package::lib::Z"]),
        ("import package::gone::A; const c = A;", &["unresolved-import:package::gone::A"]),
    ]);
}

#[test]
fn unreachable_code() {
    check(&[
        ("fn f() { return; _ = 1; _ = 2; }", &["unreachable-code:_ = 1; _ = 2"]),
        ("fn f(a: bool) { loop { if a { break; } else { continue; } _ = 1; } }", &["unreachable-code:_ = 1"]),
        ("fn f(a: bool) { loop { if a { return; } } _ = 1; }", &["unreachable-code:_ = 1"]),
        ("fn f(a: i32) { switch a { default { break; } } _ = 1; }", &[]),
        ("fn f(a: bool) -> i32 { if a { return 1; } else { return 2; } return 0; }", &[]),
        ("fn f() { discard; _ = 1; }", &[]),
        ("fn f() { @if(!X) return; _ = 1; }", &[]),
    ]);
}

#[test]
fn variables_and_their_values() {
    let body =
        |text: &str| format!("fn g(p: ptr<function, i32>) {{ *p = 1; }} fn f(n: i32) -> i32 {{ _ = n; {text} }}");
    check(&[
        (&body("var a = n; return a;"), &["var-could-be-let:a"]),
        (&body("var a = n; g(&a); return a;"), &[]),
        (&body("var a = array(1, 2); return a[n];"), &[]),
        (&body("var a = n; @if(X) a++; return a;"), &[]),
        (&body("var a = 0; a += n; return n;"), &["unused-value:a"]),
        (&body("var a = 0; a = n; a = 2; return a;"), &["unused-value:a = n"]),
        (&body("var a = 0; let b = a; a = n; return b;"), &["unused-value:a = n"]),
        (&body("var a = 0; a = n; a = a + 2; return a;"), &[]),
        (&body("var a = 0; a = n; if n > 0 { a = 2; } return a;"), &[]),
        (&body("var a = 0; a = n; @if(X) a = 2; return a;"), &[]),
        (&body("var a = 0; loop { a = n; if n > 0 { break; } a = 2; } return a;"), &[]),
        (&body("var a = 0; loop { if a > 0 { return 1; } a = n; }"), &[]),
        (&body("for (var i = 0; i < n;) { i++; } return 0;"), &[]),
        (&body("var a = vec2i(); a.x = 1; a.y = 2; return a.x;"), &[]),
    ]);
}

#[test]
fn stages_and_workgroups() {
    let vertex = "struct V { @builtin(position) p: vec4f, @location(0) uv: vec2f } @vertex fn v() -> V { return V(); }";
    let fragment = |input: &str| format!("{vertex} @fragment fn f({input}) {{}}");
    let memory = |count: u32| {
        format!("var<workgroup> a: array<vec4f, {count}>; @compute @workgroup_size(1) fn m() {{ _ = a[0]; }}")
    };
    check(&[
        (&fragment("@location(0) uv: vec2f"), &[]),
        (&fragment("@location(1) color: vec2f"), &["unsupplied-input:color"]),
        (&fragment("@location(0) uv: vec3f"), &["unsupplied-input:uv"]),
        ("@fragment fn f(@location(1) color: vec2f) {}", &[]),
        ("@compute @workgroup_size(16, 8) fn m() {}", &[]),
        ("@compute @workgroup_size(256) fn m() {}", &[]),
        ("diagnostic(info, shc.workgroup_limit); @compute @workgroup_size(129) fn m() {}", &["workgroup-limit:129"]),
        ("diagnostic(info, shc.workgroup_limit); @compute @workgroup_size(128) fn m() {}", &[]),
        ("@compute @workgroup_size(32, 32) fn m() {}", &["workgroup-limit:32, 32"]),
        ("override Z = 65; @compute @workgroup_size(1, 1, Z) fn m() {}", &["workgroup-limit:1, 1, Z"]),
        (&memory(1024), &[]),
        (&memory(1025), &["workgroup-limit:m"]),
    ]);
}

#[test]
fn padding() {
    let buffer = |members: &str| format!("struct S {{ {members} }} @group(0) @binding(0) var<storage> s: array<S>;");
    check(&[
        (&buffer("a: f32, b: vec3f, c: f32, d: vec3f, e: f32, f: vec3f"), &["struct-padding:S"]),
        (&buffer("b: vec3f, a: f32, d: vec3f, c: f32"), &[]),
        (&buffer("@size(16) a: f32, b: vec4f, c: f32"), &[]),
        ("struct S { a: f32, b: vec4f, c: f32 }", &[]),
        (&buffer("a: f32, _pad0: f32, b: vec4f, c: f32, _pad1: f32"), &[]),
    ]);
    let project = Project::wgsl(&buffer("count: u32, pad: vec3u"));
    let found = shc_ide::lint(&project.document(), Vec::new()).unwrap();
    assert!(found[0].help().unwrap().starts_with("`pad` does not fill the gap at offset 4"), "{found:?}");
}

#[test]
fn filters_and_options_set_the_severity() {
    check(&[
        ("diagnostic(off, shc.unused_variable); fn f() { let a = 1; }", &[]),
        ("@diagnostic(off, shc.unused_parameter) fn f(a: f32) {} fn g(b: f32) {}", &["unused-parameter:b"]),
        ("fn f() { @diagnostic(off, shc.unused_variable) { let a = 1; } let b = 1; }", &["unused-variable:b"]),
        (
            "diagnostic(off, shc.unused_variable); @diagnostic(warning, shc.unused_variable) fn f() { let a = 1; }",
            &["unused-variable:a"],
        ),
        ("diagnostic(off, shc.unused_varaible);", &["unknown-rule:shc.unused_varaible"]),
    ]);
    let mut project = Project::wgsl("diagnostic(off, shc.unused_variable); fn f() { let a = 1; }");
    project.workspace.set_options(Options::default().diagnostic("unused-variable", Some(Severity::Error)));
    assert_eq!(shc_ide::lint(&project.document(), Vec::new()).unwrap_err().diagnostics()[0].code(), "unused-variable");
}

/// Each lint has a heading there, and under it an example that gives that lint and nothing else.
#[test]
fn the_manual_shows_every_lint() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/lints.md")).unwrap();
    for (code, _) in shc::internal::lints::ALL {
        let section = page.split_once(&format!("### `{}`", code.0)).unwrap_or_else(|| panic!("{}", code.0)).1;
        let example = section.split("```").nth(1).unwrap().strip_prefix("wgsl").unwrap();
        let project = Project::new(&[("main.wesl", example), ("noise.wesl", "fn simplex() {}")]);
        let found = problems(&project);
        assert!(!found.is_empty() && found.iter().all(|it| it.starts_with(code.0)), "{}: {found:?}", code.0);
    }
}
