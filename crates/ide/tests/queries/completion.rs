use shc_ide::queries::completions;

use crate::Project;

fn labels(project: &Project) -> Vec<String> {
    project.ask(completions).into_iter().map(|completion| completion.label).collect()
}

#[track_caller]
fn offers(project: &Project, present: &str, absent: &str) {
    let (found, text) = (labels(project), project.document().file().text().to_owned());
    for word in present.split_whitespace() {
        assert!(found.iter().any(|label| label == word), "no `{word}` in {found:?} for:\n{text}");
    }
    for word in absent.split_whitespace() {
        assert!(found.iter().all(|label| label != word), "`{word}` is offered for:\n{text}");
    }
}

const LIGHTS: &str = "struct Light { color: vec3f, range: f32 }
    struct Scene { sun: Light, lights: array<Light, 4> }
    @group(0) @binding(0) var<storage> scene: Scene;
    fn brightest() -> Light { return scene.sun; }\n";

#[test]
fn members_follow_a_dot_however_little_of_the_statement_is_there() {
    for statement in [
        "scene.sun.$",
        "scene.sun.ra$",
        "let a = scene.sun.$;",
        "let a = max(1.0, scene.lights[i + 1].$",
        "let a = 2 * brightest().$\n let b = 1;",
        "let p = &scene.sun; let a = p.$",
        "let p = &scene.sun; let a = (*p).$",
        "let a = array<Light, 1>(scene.sun)[0].$",
        "if scene.sun.$",
        "if i > 0 { } else if scene.sun.$ { }",
        "for (var k = 0.0; k < scene.sun.$; k += 1) { }",
        "for (var light = scene.sun; light.$",
        "for (var k = 0; \n var b: array<\n if scene.sun.$",
        "loop { if i > 1 { return scene.sun.$ } }",
        "let broken = 1 +; let a = scene.sun.$",
    ] {
        for end in ["\n}\nfn after() {}", ""] {
            let project = Project::wgsl(&format!("{LIGHTS}fn f(i: i32) {{\n{statement}{end}"));
            assert_eq!(labels(&project), ["color", "range"], "{statement}{end}");
        }
    }
}

#[test]
fn swizzles_fit_the_vector() {
    offers(&Project::wgsl("fn f(v: vec3f) { let a = normalize(v).$ }"), "x y z xy yz xyz r rgb", "w a xyzw");
    offers(&Project::wgsl("const v = vec2(1, 2); const a = v.$"), "x y xy", "z");
    assert_eq!(labels(&Project::wgsl("fn f(v: f32) { let a = modf(v).$ }")), ["fract", "whole"]);
    let found = Project::wgsl("fn f(v: vec3u) { _ = v.$ }").ask(completions);
    assert_eq!(found.iter().find(|it| it.label == "xy").unwrap().detail.as_deref(), Some("vec2<u32>"));
}

#[test]
fn members_are_known_in_removed_code() {
    let project = Project::wesl(&format!("{LIGHTS}@if(NEVER) fn f() {{ let l = scene.lights[0]; _ = l.$ }}"));
    assert_eq!(labels(&project), ["color", "range"]);
}

#[test]
fn names_are_those_in_scope_with_locals_first() {
    let text = "const top = 1; fn f(p: f32) { let a = 1; { let gone = 2; } let b = $; let later = 3; } fn g(q: f32) {}";
    offers(&Project::wgsl(text), "a p top g sin vec3f true", "gone b later q return uniform f16");
    assert_eq!(labels(&Project::wgsl(text))[..2], ["a", "p"]);
    offers(&Project::wgsl("fn f() { let a = 1; let b = 2 +; let c = 3; $ }"), "a b c return let", "vec3f");
    offers(&Project::wgsl("enable f16; fn f() { let a = $ }"), "f16 vec2h", "");
    offers(&Project::wgsl("$"), "fn struct enable", "sin import");
}

#[test]
fn types_and_enumerants_are_offered_where_they_belong() {
    offers(&Project::wgsl("struct S { a: f32 } fn f(p: $"), "S f32 array", "sin f true");
    offers(&Project::wgsl("const N = 2; alias A = array<f32, $"), "N", "sin");
    offers(&Project::wgsl("var<$"), "uniform storage workgroup", "f32 read");
    offers(&Project::wgsl("var<storage, $"), "read read_write", "uniform");
    offers(&Project::wgsl("var t: texture_storage_2d<$"), "rgba8unorm r32float", "f32");
    offers(&Project::wgsl("fn f(p: ptr<function, $"), "f32", "function");
}

#[test]
fn attributes_and_directives_offer_their_words() {
    offers(&Project::wgsl("@$"), "vertex workgroup_size", "if sin");
    assert_eq!(labels(&Project::wesl("fn f() { @$ }")), ["diagnostic", "if", "elif", "else"]);
    offers(&Project::wgsl("fn f(@builtin($"), "position global_invocation_id", "sin");
    offers(&Project::wgsl("struct S { @interpolate(flat, $"), "either first", "flat");
    offers(&Project::wgsl("const N = 8; @compute @workgroup_size($"), "N", "position");
    offers(&Project::wgsl("enable $"), "f16 subgroups", "sin");
    offers(&Project::wgsl("diagnostic(off, $"), "derivative_uniformity shc.unused_variable", "off");
    offers(&Project::wgsl("diagnostic(off, shc.$"), "unused_variable", "derivative_uniformity");
    offers(&Project::wesl("@if(NIGHT) const a = 1; @if(!N$) const b = 1;"), "NIGHT", "N a");
}

#[test]
fn nothing_is_offered_in_comments_numbers_and_new_names() {
    for text in
        ["// a.$", "/* $ */", "/* $", "const a = 1.$", "fn f() { let $", "fn f() { var x$", "fn $", "struct S { $"]
    {
        assert_eq!(labels(&Project::wgsl(text)), [""; 0], "{text}");
    }
}

#[test]
fn paths_offer_modules_and_what_they_export() {
    let with = |text| {
        let noise = "fn simplex() {} private fn hash() {} const SCALE = 1;";
        Project::new(&[("main.wesl", text), ("lib/noise.wesl", noise), ("lib/color.wgsl", ""), ("lib/notes.txt", "")])
    };
    offers(&with("import $"), "package super", "sin");
    offers(&with("import package::$"), "lib", "noise main");
    assert_eq!(labels(&with("import package::lib::$")), ["color", "noise"]);
    assert_eq!(labels(&with("import package::{lib::{color, noise::{SCALE, $")), ["SCALE", "simplex"]);
    assert_eq!(labels(&with("import package::lib::noise as n; fn f() { n::$ }")), ["SCALE", "simplex"]);
    offers(&with("import package::lib::noise::*; fn f() { $ }"), "simplex", "hash");
}
