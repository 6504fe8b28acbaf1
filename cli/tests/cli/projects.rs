//! The `[shc]` table of `wesl.toml`, and inputs that stand for others: folders, `@file` and `--stdin-filename`.

use crate::{COMPUTE, Project};

const MANIFEST: &str = "
[shc]
flags = { BIG = true, WIDTH = 0x10, SCALE = 0.5 }
packages.engine = 'vendor/engine'
diagnostics.derivative_uniformity = 'warning'
";
const MAIN: &str = "const_assert constants::SCALE == 0.5;
@if(BIG) const N = constants::WIDTH; @else const N = engine::N; @compute @workgroup_size(N) fn main() {}";
const DIVERGENT: &str = "@fragment fn main(@location(0) x: f32) { if x > 0 { _ = dpdx(x); } }";

fn project() -> Project {
    Project::with(&[
        ("game/wesl.toml", MANIFEST),
        ("game/shaders/a.wesl", MAIN),
        ("game/shaders/b.wgsl", DIVERGENT),
        ("game/vendor/engine/package.wesl", "const N = 3;"),
        ("patched/package.wesl", "const N = 5;"),
    ])
}

#[test]
fn the_table_supplies_what_flags_do_not() {
    let project = project();
    for (flags, width) in
        [("", 16), ("-D WIDTH=7", 7), ("-D BIG=false", 3), ("-D BIG=false --package engine=patched", 5)]
    {
        assert!(
            project.assembly(&format!("game/shaders/a.wesl {flags}")).contains(&format!("LocalSize {width} 1 1")),
            "{flags}"
        );
    }
    project.shc("build game/shaders/b.wgsl --depfile b.d").says(0, &["warning[derivative-uniformity]"]);
    assert!(project.text("b.d").ends_with(" game/wesl.toml\n"));
    project.shc("check game/shaders/b.wgsl --diagnostic off,derivative_uniformity").quiet();
}

#[test]
fn a_mistake_in_the_table_is_shown_at_its_place() {
    for (line, expected) in [
        ("flag.A = true", "did you mean `flags`"),
        ("flags = ['A']", "must be a table"),
        ("flags.A = '3'", "no quotes"),
        ("flags.A = inf", "finite"),
        ("flags.a-b = true", "identifier"),
        ("packages.noise = 'absent'", "no folder `absent`"),
        ("diagnostics.derivatives = 'off'", "`derivative_uniformity`"),
        ("diagnostics.derivative_uniformity = 'quiet'", "`off`"),
    ] {
        let project = Project::with(&[("a.wgsl", ""), ("wesl.toml", &format!("[shc]\n{line}"))]);
        project.shc("check a.wgsl").says(1, &["invalid-manifest", "wesl.toml:2:", expected]);
    }
}

#[test]
fn standard_input_can_stand_for_a_file_of_a_project() {
    let project = project();
    for name in ["a.wesl", "new.wesl"] {
        let flags = format!("- --stdin-filename game/shaders/{name}");
        project.pipe(&format!("check {flags}"), b"const_assert engine::N + constants::WIDTH == 19;").quiet();
        project.pipe(&format!("check {flags}"), b"\nconst a = b;").says(1, &[&format!("game/shaders/{name}:2:11")]);
    }
}

#[test]
fn denied_warnings_fail_a_build_before_it_writes() {
    let project = project();
    for command in ["check", "build", "reflect"] {
        project
            .shc(&format!("{command} game/shaders/b.wgsl --deny-warnings"))
            .says(1, &["warning[", "error[denied-warnings]"]);
    }
    assert!(!project.path("game/shaders/b.spv").exists());
    project
        .shc("build game/shaders/b.wgsl --deny-warnings --diagnostic info,derivative_uniformity")
        .says(0, &["info["]);
}

#[test]
fn a_folder_builds_its_programs_and_passes_over_the_rest() {
    let project = Project::with(&[
        ("src/a.wgsl", COMPUTE),
        ("src/post/a.wesl", "public import package::pass::main;"),
        ("src/post/pass.wesl", "@fragment public fn main() {}"),
        ("src/off.wesl", "@if(NEVER) @fragment fn main() {}"),
        ("src/library.wesl", "const N = constants::SUPPLIED_BY_OTHERS;"),
        ("src/.backup/a.wgsl", COMPUTE),
        ("empty/notes.txt", ""),
    ]);
    project.shc("build src --out-dir out --reflect json").quiet();
    for name in ["a", "post/a", "post/pass"] {
        assert!(
            project.path(&format!("out/{name}.spv")).exists() && project.path(&format!("json/{name}.json")).exists()
        );
    }
    assert_eq!(project.read("json/a.json"), project.shc("reflect src/a.wgsl").stdout);
    assert_eq!(std::fs::read_dir(project.path("out")).unwrap().count(), 2);
    project.shc("build src --entry absent").says(1, &["no-entry-point"]);
    project.shc("check src").says(1, &["src/library.wesl:1:"]);
    project.shc("build empty").says(2, &["no shader in `empty`"]);
    project.shc("check empty").says(2, &["`empty` holds no"]);
}

#[test]
fn a_folder_reports_a_file_whose_fault_may_hide_its_entry_point() {
    let helpers = "@must_use @diagnostic(off, derivative_uniformity) @if(A) fn f() -> u32 { return constants::N; }";
    for (text, code) in [
        ("@fragmnt fn main() {}", "attribute"),
        ("@workgroup_size(1) fn main() {}", "attribute"),
        ("fragment fn main() {}", "error["),
        ("[[stage(fragment)]] fn main() {}", "error["),
    ] {
        let project = Project::with(&[("src/a.wgsl", COMPUTE), ("src/bad.wesl", text), ("src/helpers.wesl", helpers)]);
        project.shc("build src --out-dir out").says(1, &["src/bad.wesl:1:", code]);
        project.write("src/bad.wesl", "@ /* spaced */ fragment fn main() {}");
        project.shc("build src --out-dir out").quiet();
        assert!(project.path("out/bad.spv").exists());
    }
}

#[test]
fn a_folder_leaves_out_generated_wgsl() {
    let project = Project::with(&[("src/a.wgsl", COMPUTE)]);
    project.shc("build src/a.wgsl -o src/small.wgsl").says(2, &["add `--emit wgsl`"]);
    project.shc("build src/a.wgsl -o src/small.wgsl --emit wgsl --minify").quiet();
    let minified = project.text("src/small.wgsl");
    project.shc("fmt src").quiet();
    project.shc("build src").quiet();
    assert_eq!(project.text("src/small.wgsl"), minified);
    assert!(project.path("src/a.spv").exists() && !project.path("src/small.spv").exists());
}

#[test]
fn a_lints_rule_needs_no_quotes_and_a_misspelled_one_gets_a_suggestion() {
    let project = Project::with(&[("a.wgsl", "fn f(unread: u32) {}")]);
    project.write("wesl.toml", "[shc.diagnostics]\nshc.unused_parameter = 'error'");
    project.shc("lint a.wgsl").says(1, &["unused-parameter"]);
    project.write("wesl.toml", "[shc.diagnostics]\nshc.unused_paramter = 'error'");
    project.shc("lint a.wgsl").says(1, &["wesl.toml:2:5", "did you mean `shc.unused_parameter`?"]);
}

#[test]
fn arguments_come_from_a_file_however_it_was_saved() {
    let project = Project::with(&[("my shaders/a.wgsl", COMPUTE), ("@scope/a.wgsl", COMPUTE), ("open", "'a.wgsl")]);
    project.write("flags", "\u{feff}\"my shaders/a.wgsl\"\r\n# smaller\r\n-O0 --target\r\nvulkan1.2\r\n");
    assert_eq!(project.module("@flags -g"), project.module("@scope/a.wgsl -O0 --target vulkan1.2 -g"));
    project.shc("build @absent").says(2, &["cannot read `@absent`"]);
    project.shc("build @open").says(2, &["leave a quote open"]);
}
