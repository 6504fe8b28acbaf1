//! `shc lint`.

use crate::{COMPUTE, INVALID, Project};

const UNUSED: &str = "fn f() { let a = 1; }";

#[test]
fn a_lint_is_a_warning_that_check_does_not_give() {
    let project = Project::with(&[("a.wgsl", UNUSED), ("clean.wgsl", COMPUTE), ("invalid.wgsl", INVALID)]);
    project.shc("lint clean.wgsl").quiet();
    project.shc("check a.wgsl --deny-warnings").quiet();
    project.shc("lint a.wgsl").says(0, &["warning[unused-variable]", "a.wgsl:1:14"]);
    project.shc("lint a.wgsl --deny-warnings").says(1, &["unused-variable"]);
    project.shc("lint a.wgsl --diagnostic error,unused-variable").says(1, &["error[unused-variable]"]);
    project.shc("lint a.wgsl --diagnostic off,shc.unused_variable").quiet();
    project.shc("lint .").says(1, &["unused-variable", "error[unknown-name]"]);
    project.shc("lint absent.wgsl").says(2, &["absent.wgsl"]);
    project.write("wesl.toml", "[shc.diagnostics]\n'shc.unused_variable' = 'off'");
    project.shc("lint a.wgsl").quiet();
}

#[test]
fn standard_input_can_stand_for_a_file() {
    let project = Project::with(&[("my shaders/lib.wesl", "const A = 1;")]);
    project.pipe("lint -", UNUSED.as_bytes()).says(0, &["<stdin>:1:14"]);
    let run = project.pipe("lint - --stdin-filename my~shaders/new.wesl", b"import package::lib::A;");
    run.says(0, &["unused-import", "new.wesl:1:8"]);
}

#[test]
fn many_remarks_do_not_hide_a_warning() {
    let remarks = String::from_iter((0..150).map(|at| format!("fn f{at}(p: f32) {{}}\n")));
    let project = Project::with(&[("a.wgsl", &format!("{remarks}{UNUSED}"))]);
    project.shc("lint a.wgsl --deny-warnings --message-format short").says(1, &["warning[unused-variable]"]);
}

#[test]
fn a_misspelled_definition_is_reported_as_by_check() {
    let project = Project::with(&[("a.wesl", "@if(SHADOWS) const a = 1;"), ("b.wesl", "")]);
    project.shc("lint a.wesl -D SHADOW --deny-warnings").says(1, &["unused-definition", "`SHADOWS`"]);
    project.shc("lint a.wesl b.wesl -D SHADOW").says(0, &["unused-definition"]);
    project.shc("lint a.wesl b.wesl -D SHADOWS").quiet();
}
