//! Diagnostics and exit codes.

use serde_json::{Value, json};

use crate::{COMPUTE, INVALID, Project};

#[test]
fn an_error_shows_its_place_in_each_format() {
    let project = Project::with(&[("a.wgsl", INVALID)]);
    let human = project.shc("check a.wgsl").says(1, &["error[unknown-name]", "a.wgsl:2:11", "2 │ const b = missing;"]);
    assert!(!human.stderr.contains('\x1b') && human.stdout.is_empty());
    project.shc("check a.wgsl --color always").says(1, &["\x1b[1;31merror"]);
    project.pipe("check -", INVALID.as_bytes()).says(1, &["<stdin>:2:11"]);

    let short = project.shc("--message-format short check a.wgsl").stderr;
    assert!(short.starts_with("a.wgsl:2:11: error[unknown-name]: ") && short.lines().count() == 1, "{short}");

    let lines = project.shc("check a.wgsl absent.wgsl --message-format json").says(2, &[]).stderr;
    let records: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let place = json!({"file": "a.wgsl", "line": 2, "column": 11, "end_line": 2, "end_column": 18, "byte_start": 23, "byte_end": 30});
    assert_eq!(
        [&records[0]["version"], &records[0]["severity"], &records[0]["location"]],
        [&json!(1), &json!("error"), &place]
    );
    assert_eq!([&records[0]["code"], &records[1]["code"]], ["unknown-name", "io"]);
}

#[test]
fn a_request_that_cannot_be_met_says_what_would_do() {
    let two = "override GAIN: f32; @fragment fn lit() { _ = GAIN; } @compute @workgroup_size(1) fn cull() {}";
    let project = Project::with(&[("two.wgsl", two), ("none.wgsl", "fn helper() {}")]);
    project.shc("check two.wgsl none.wgsl").quiet();
    project.shc("build two.wgsl --entry main").says(1, &["two.wgsl", "`lit`", "`cull`"]);
    project.shc("build two.wgsl").says(1, &["two.wgsl:1:10", "--override GAIN="]);
    project.shc("build two.wgsl --override GIAN=1").says(1, &["GIAN"]);
    project.shc("build two.wgsl --entry cull").quiet();
    project.shc("build none.wgsl").says(1, &["no entry point"]);
}

#[test]
fn malformed_flags_are_usage_errors() {
    let project = Project::with(&[("a.wgsl", COMPUTE)]);
    let flags = [
        "-O2",
        "--override X",
        "--override X=high",
        "--override X=nan",
        "--target universal",
        "--remap 0:0",
        "--binding-count 0",
        "--binding-count 1=4",
        "-D A,B",
        "-D 2D=1",
        "-D A~B",
        "-D N=x",
        "-D N=18446744073709551616",
        "--package a=absent",
        "--diagnostic loud,derivative_uniformity",
        "--feature magic",
        "-j0",
    ];
    for flag in flags {
        project.shc(&format!("build a.wgsl {flag}")).says(2, &["invalid value"]);
    }
}

#[test]
fn a_filter_turns_an_error_into_a_warning_or_into_nothing() {
    let project = Project::with(&[("a.wgsl", "@fragment fn main(@location(0) x: f32) { if x > 0 { _ = dpdx(x); } }")]);
    project.shc("build a.wgsl").says(1, &["error[derivative-uniformity]"]);
    for command in ["build", "check"] {
        project
            .shc(&format!("{command} a.wgsl --diagnostic warning,derivative_uniformity"))
            .says(0, &["warning[derivative-uniformity]"]);
        project.shc(&format!("{command} a.wgsl --diagnostic off,derivative_uniformity")).quiet();
    }
    project.shc("check a.wgsl --diagnostic off,derivatives").says(2, &["invalid value", "`derivative_uniformity`"]);
}

#[test]
fn a_report_is_bounded_and_safe_to_print() {
    let line =
        |index| format!("const c{index} = /* \x1b[2J\u{202e} */ {}{}{index};", "1 + ".repeat(300), "n".repeat(20_000));
    let project = Project::with(&[("a.wgsl", &Vec::from_iter((0..150).map(line)).join("\n"))]);
    for format in ["human", "short", "json"] {
        let report = project.shc(&format!("check a.wgsl --message-format {format}")).says(1, &["unknown-name"]).stderr;
        assert!(report.len() <= 64 << 10 && report.lines().all(|line| line.chars().count() < 600), "{report}");
        assert!(report.matches("unknown-name").count() <= 100);
    }
    project.shc("check a.wgsl").says(1, &["a.wgsl:1:1224", "more not shown"]);

    project.write("b.wgsl", "const a = b; // \x1b[2J\u{202e}\x07");
    let report = project.shc("check b.wgsl").says(1, &["␛[2J"]).stderr;
    assert!(!report.contains(['\x1b', '\u{202e}', '\x07']));
}

#[test]
fn exceeding_a_limit_of_spirv_is_a_rejection() {
    let chain = |inner: &str| {
        format!(
            "if data[0] == 0 {{ data[1] = 0; }} {} else {{ {inner} }}",
            "else if data[2] == 1 { data[3] = 1; }".repeat(600)
        )
    };
    let project = Project::with(&[("a.wgsl", &COMPUTE.replace("data[i] += 1;", &chain(&chain(""))))]);
    project.shc("check a.wgsl").quiet();
    project.shc("build a.wgsl -O0").says(1, &["limit"]);
}

#[test]
fn bad_spirv_is_rejected() {
    let project = Project::with(&[("a.wgsl", COMPUTE)]);
    let module = project.module("a.wgsl --target 1.3");
    project.pipe("validate - --target vulkan1.3", &module).quiet();
    project.pipe("validate - --target universal", &module).quiet();
    project.pipe("validate -", &module).says(1, &["invalid-spirv"]);
    project.pipe("validate - --target 1.3", &module[..module.len() - 4]).says(1, &["invalid-spirv"]);
    project.shc("dis a.wgsl").says(1, &["magic number"]);
}
