use shc_ide::queries;

use crate::Project;

/// Renames to `NEW`. Each `%old` in the files must change, and nothing else.
#[track_caller]
fn renames(old: &str, files: &[(&str, &str)]) {
    let before = Vec::from_iter(files.iter().map(|(_, text)| text.replace('%', old)));
    let project = Project::new(&Vec::from_iter(files.iter().zip(&before).map(|(file, text)| (file.0, text.as_str()))));
    let changes = queries::rename(&project.document(), project.cursor, "NEW").unwrap();
    for (name, text) in files {
        let after = match changes.iter().find(|change| change.file.path().ends_with(name)) {
            Some(change) => change.file.edited(&change.edits),
            None => text.replace('%', old),
        };
        assert_eq!(after, text.replace('%', "NEW").replace('$', ""));
    }
}

#[track_caller]
fn refuses(new_name: &str, files: &[(&str, &str)], why: &str) {
    let project = Project::new(files);
    let refusal = queries::rename(&project.document(), project.cursor, new_name).err().expect("it is refused");
    assert!(refusal.contains(why), "{refusal}");
}

#[test]
fn only_the_one_declaration_is_renamed() {
    renames("a", &[("m.wgsl", "const a = 1; fn f() { let $% = a; { let a = %; _ = a; } _ = %; } // a")]);
    renames(
        "position",
        &[("m.wgsl", "struct S { @builtin(position) $%: vec4f } fn f(position: S) { _ = position.%; }")],
    );
    renames(
        "x",
        &[("m.wgsl", "struct S { $%: vec2f } fn f(p: ptr<function, array<S, 2>>) { let q = &p[0]; _ = (*q).%.x; }")],
    );
    renames("N", &[("m.wgsl", "const % = 8; @compute @workgroup_size($%) fn f() { var a: array<f32, %>; }")]);
    renames("min", &[("m.wgsl", "fn f() { _ = min(1, 2); let $% = 1; _ = %; }")]);
}

#[test]
fn every_importer_follows() {
    renames(
        "noise",
        &[
            ("a.wesl", "import package::lib::{%, other}; fn f() { $%(); }"),
            ("lib.wesl", "fn %() {} fn other() { %(); }"),
            ("facade.wesl", "public import package::lib::%;"),
            ("b.wesl", "import package::facade::% as n; fn f() { n(); package::lib::%(); }"),
            ("c.wesl", "import package::lib::*; fn f() { %(); }"),
            ("unrelated.wesl", "fn noise() { noise = = ; }"),
        ],
    );
    renames("n", &[("a.wesl", "import package::lib as %; fn f() { $%::n(); }"), ("lib.wesl", "fn n() {}")]);
    renames("f", &[("lib.wgsl", "fn $%() {}"), ("a.wesl", "import package::lib::%;")]);
}

#[test]
fn removed_code_is_renamed_too() {
    renames("f", &[("m.wesl", "@if(A) fn %() {} @else fn $%() {} @if(B) fn g() { %(); }")]);
    renames("n", &[("m.wesl", "fn f() { @if(A) let % = 1; @else let $% = 2; _ = %; }")]);
    renames("n", &[("m.wesl", "fn f() { @if(A) { let % = 1; } @else { let $% = 2; } _ = %; }")]);
    renames("n", &[("m.wesl", "fn f() { @if(A) { let n = 1; _ = n; } @else { let $% = 2; _ = %; } }")]);
    renames(
        "uv",
        &[
            ("io.wesl", "struct Out { @if(UV) $%: vec2f, a: f32 } struct In { uv: vec2f }"),
            ("m.wesl", "import package::io; fn f(i: io::In) { var o = io::Out(); @if(UV) o.% = i.uv; }"),
        ],
    );
}

#[test]
fn a_rename_never_changes_what_a_name_means() {
    let changes = "would change what";
    refuses("b", &[("m.wgsl", "fn f() { let $a = 1; { let b = 2; _ = a; } }")], changes);
    refuses("b", &[("m.wgsl", "const b = 1; fn f() { let $a = 1; _ = b; }")], changes);
    refuses("sin", &[("m.wgsl", "fn $f() {} const a = sin(1.0);")], changes);
    refuses("private", &[("m.wgsl", "const $a = 1; var<private> v: f32;")], changes);
    refuses("b", &[("m.wesl", "const $a = 1; @if(X) fn f() { let b = 2; _ = a; }")], changes);
    refuses("sin", &[("lib.wesl", "fn $f() {}"), ("m.wesl", "import package::lib::*; const a = sin(1.0);")], changes);
    refuses("g", &[("lib.wesl", "fn $f() {}"), ("m.wesl", "import package::lib::f; fn g() {}")], "declared twice");
    refuses("b", &[("m.wgsl", "struct S { $a: f32, b: f32 }")], "declared twice");
    refuses("b", &[("m.wgsl", "fn f($a: f32) { let b = 1; }")], "declared twice");
    refuses("b", &[("m.wgsl", "fn $a() {} fn b() {}")], "declared twice");
}

#[test]
fn a_rename_refuses_what_it_cannot_be_sure_of() {
    refuses("b", &[("m.wesl", "const $a = 1; fn f() { @if(X) let a = 2; _ = a; }")], "under some flags only");
    let either =
        "struct A { $m: f32 } struct B { m: f32 } @if(X) alias T = A; @else alias T = B; fn f(t: T) { _ = t.m; }";
    refuses("b", &[("m.wesl", either)], "under some flags only");
    refuses("b", &[("m.wesl", "struct A { $m: f32 } @if(X) fn f() { _ = gone::make().m; }")], "may mean this too");
    refuses("b", &[("m.wgsl", "fn f() { let $a = 1; _ = a + ; }")], "syntax error");
    refuses("b", &[("m.wgsl", "const a = $sin(1.0);")], "WGSL's own");
    for name in ["", "1a", "a b", "fn", "self", "__a", "_", "a::b"] {
        refuses(name, &[("m.wgsl", "const $a = 1;")], "cannot be a name");
    }
}
