//! `shc fmt`.

use std::fs;

use crate::Project;

const UNTIDY: &str = "fn f(){g( );}";
const TIDY: &str = "fn f() {\n    g();\n}\n";

#[test]
fn files_and_folders_are_formatted_in_place() {
    let project = Project::with(&[("a.wgsl", UNTIDY), ("my lib/b.wesl", UNTIDY), ("tidy.wgsl", TIDY)]);
    let time = || fs::metadata(project.path("tidy.wgsl")).unwrap().modified().unwrap();
    let before = time();
    project.shc("fmt a.wgsl my~lib tidy.wgsl").quiet();
    assert_eq!([project.text("a.wgsl"), project.text("my lib/b.wesl")], [TIDY, TIDY]);
    assert_eq!(time(), before);
    assert_eq!(project.pipe("fmt - --indent 2", UNTIDY.as_bytes()).quiet().text(), "fn f() {\n  g();\n}\n");
}

#[test]
fn check_prints_a_diff_and_changes_nothing() {
    let project = Project::with(&[("a.wgsl", "const a=1; // \u{1b}[2J\n"), ("tidy.wgsl", TIDY)]);
    assert_eq!(project.shc("fmt --check tidy.wgsl").quiet().text(), "");
    let diff = project.shc("fmt --check a.wgsl tidy.wgsl").says(1, &[]).text();
    assert_eq!(diff, "--- a.wgsl\n+++ a.wgsl\n@@ -1 +1 @@\n-const a=1; // \\u{1b}[2J\n+const a = 1; // \\u{1b}[2J\n");
    assert!(project.text("a.wgsl").starts_with("const a=1;"));
}

#[test]
fn a_file_that_cannot_be_formatted_is_left_alone() {
    let (broken, latin) = ("\u{FEFF}fn f( ) { a = ; }", b"const  a = 1; // caf\xE9\n");
    let project = Project::with(&[("broken.wgsl", broken), ("a.wgsl", UNTIDY)]);
    project.write("latin.wgsl", latin);
    project.shc("fmt broken.wgsl a.wgsl").says(1, &["error[syntax]", "broken.wgsl:1:15"]);
    project.shc("fmt latin.wgsl").says(2, &["latin.wgsl", "UTF-8"]);
    assert_eq!((project.text("broken.wgsl").as_str(), project.text("a.wgsl").as_str()), (broken, TIDY));
    assert_eq!(project.read("latin.wgsl"), latin);
}
