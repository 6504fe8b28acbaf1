//! Matrices of permutations, and their manifest.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::Project;

/// `WIDE` matters only under `SIZED`, `ALIAS` changes the source but not the module, and `UNUSED` is never consulted.
const MAIN: &str = "
@if(SIZED && WIDE) const N = constants::WIDTH * 2;
@elif(SIZED) const N = constants::WIDTH;
@else const N = 1;
@if(ALIAS) alias T = u32;
@compute @workgroup_size(N) fn main() {}
@if(SIZED) @fragment fn paint() {}
";

fn project() -> Project {
    Project::with(&[("src/a.wesl", MAIN)])
}

fn files(project: &Project, folder: &str) -> Vec<String> {
    let names =
        std::fs::read_dir(project.path(folder)).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    BTreeSet::from_iter(names).into_iter().collect()
}

fn rows(project: &Project, manifest: &str) -> Vec<Value> {
    let manifest: Value = serde_json::from_str(&project.text(manifest)).unwrap();
    assert_eq!(manifest["version"], 1);
    manifest["permutations"].as_array().unwrap().clone()
}

const MATRIX: &str = "--permute SIZED --permute WIDE --permute WIDTH=2,4 --permute ALIAS --permute UNUSED";

#[test]
fn a_manifest_gives_the_modules_of_a_loop_and_stores_each_once() {
    let project = project();
    project
        .shc(&format!("build src/a.wesl {MATRIX} --out-dir out/spv --manifest out/all.json --depfile all.d"))
        .quiet();
    let rows = rows(&project, "out/all.json");
    assert_eq!(rows.len(), 32);
    assert_eq!(
        rows[5]["definitions"],
        json!({"SIZED": false, "WIDE": false, "WIDTH": 4, "ALIAS": false, "UNUSED": true})
    );
    for row in &rows {
        let definitions = row["definitions"].as_object().unwrap().iter();
        let flags = String::from_iter(definitions.map(|(name, value)| format!(" -D{name}={value}")));
        let file = |key: &str| project.read(&format!("out/{}", row[key].as_str().unwrap()));
        assert_eq!(file("input"), MAIN.as_bytes());
        assert!(file("file") == project.module(&format!("src/a.wesl{flags}")), "{flags}");
        assert!(file("reflection") == project.shc(&format!("reflect src/a.wesl{flags}")).stdout, "{flags}");
    }
    // The sizes are 1, 2, 4 and 8.
    assert_eq!(files(&project, "out/spv").iter().filter(|name| name.ends_with(".spv")).count(), 4);
    assert_eq!(project.text("all.d"), "out/all.json: src/a.wesl\n");

    let manifest = project.text("out/all.json");
    project.shc(&format!("build src/a.wesl {MATRIX} --out-dir out/spv --manifest out/all.json -j1")).quiet();
    assert_eq!(project.text("out/all.json"), manifest);
}

#[test]
fn a_failed_permutation_is_named_once_and_leaves_the_old_manifest_whole() {
    let project = project();
    let build = |widths| {
        project.shc(&format!(
            "build src/a.wesl -DSIZED --permute WIDTH={widths} --permute ALIAS --out-dir out --manifest all.json"
        ))
    };
    build("1,2").quiet();
    let stored =
        || Vec::from_iter(rows(&project, "all.json").iter().map(|row| project.read(row["file"].as_str().unwrap())));
    let before = stored();
    project.write("src/a.wesl", MAIN.replace("fn main", "fn other"));
    let report = build("1,0").says(1, &["in the permutation -D WIDTH=0 -D ALIAS=false"]).stderr;
    assert_eq!(report.matches("error[").count(), 1, "{report}");
    assert!(stored() == before);
}

#[test]
fn without_a_manifest_each_permutation_has_a_file_that_names_it() {
    let project = project();
    let flags = "--permute SIZED --permute WIDTH=2,4 --exclude SIZED=false,WIDTH=4 --entry main --entry paint";
    project.shc(&format!("build src/a.wesl {flags} --out-dir out")).quiet();
    let expected =
        ["main.SIZED.WIDTH-2", "main.SIZED.WIDTH-4", "main.WIDTH-2", "paint.SIZED.WIDTH-2", "paint.SIZED.WIDTH-4"];
    assert_eq!(files(&project, "out"), expected.map(|name| format!("a.{name}.spv")));
    assert_eq!(
        project.read("out/a.main.SIZED.WIDTH-4.spv"),
        project.module("src/a.wesl -DSIZED -DWIDTH=4 --entry main")
    );
    project.shc("build src/a.wesl --permute ALIAS --entry paint --out-dir none").says(1, &["no-entry-point"]);
}

#[test]
fn the_reflection_of_wgsl_leaves_overrides_to_the_host() {
    let project = Project::with(&[("a.wesl", "override N: u32; @compute @workgroup_size(N) fn main() {}")]);
    project.shc("build a.wesl --emit wgsl --permute A --out-dir out --manifest all.json").quiet();
    let reflection: Value =
        serde_json::from_str(&project.text(rows(&project, "all.json")[0]["reflection"].as_str().unwrap())).unwrap();
    assert_eq!(
        (&reflection["overrides"][0]["name"], &reflection["overrides"][0]["value"]),
        (&json!("N"), &Value::Null)
    );
    // Its bindings would be renumbered, and those of the text not.
    project.shc("build a.wesl --emit wgsl --wgpu-passthrough 0:1").says(2, &["is for SPIR-V"]);
}

#[test]
fn combinations_can_be_listed() {
    let project = project();
    project.write("list", "--permutation ''\n--permutation SIZED,WIDTH=3 # the usual one\n");
    project.shc("build src/a.wesl @list --permute ALIAS --emit c-header --out-dir out").quiet();
    assert_eq!(files(&project, "out"), ["a.ALIAS.h", "a.SIZED.WIDTH-3.ALIAS.h", "a.SIZED.WIDTH-3.h", "a.h"]);
    assert!(project.text("out/a.SIZED.WIDTH-3.h").contains(" a_SIZED_WIDTH_3_spv["));
}

#[test]
fn a_matrix_that_makes_no_sense_is_refused_at_once() {
    let huge = String::from_iter((0..70).map(|index| format!(" --permute F{index}")));
    for (flags, reason) in [
        (&*huge, "more than 65536"),
        ("--permute A --permute A=1,2", "permuted twice"),
        ("--permute A --exclude B", "`B=true`"),
        ("--permute N=1,2 --exclude N=3", "`N=3`"),
        ("--permute A --exclude A --exclude A=false", "no permutation left"),
        ("--permute N=1,1 --manifest all.json", "one value twice"),
        ("--permutation A,B --permutation B,A --manifest all.json", "listed twice"),
        ("--permutation A=false --permutation B=false", "both write"),
        ("--permute A,B", "invalid value"),
        ("--permute A -o a.spv", "--out-dir"),
        ("--permute A --manifest src/a.wesl", "it is an input"),
    ] {
        let project = project();
        project.shc(&format!("build src/a.wesl {flags}")).says(2, &[reason]);
        assert_eq!(files(&project, "src"), ["a.wesl"]);
    }
}

#[test]
fn a_near_miss_of_a_flag_is_reported_once_unless_some_file_mentions_it() {
    let main = |condition| format!("@fragment fn main() {{ @if({condition}) discard; @if(FAR) package::far::f(); }}");
    let project = Project::with(&[
        ("a.wesl", &main("SHADOWS")),
        ("b.wesl", &main("SHADOWS && SHADOW")),
        ("c.wesl", &main("SHADOWS")),
        ("far.wesl", "fn f() { @if(SHADOWZ) return; }"),
    ]);
    for arguments in
        ["build a.wesl -D SHADOW", "check a.wesl c.wesl -D shadows", "build a.wesl c.wesl --permute SHADWOS"]
    {
        let report = project.shc(arguments).says(0, &["did you mean `SHADOWS`"]).stderr;
        assert_eq!(report.matches("warning[unused-definition]").count(), 1, "{report}");
        project.shc(&format!("{arguments} --deny-warnings")).says(1, &["denied-warnings"]);
    }
    for arguments in ["a.wesl b.wesl -D SHADOW", "a.wesl -D SHADOWZ", "a.wesl c.wesl -D SHADOWZ", "a.wesl -D BLOOM"] {
        project.shc(&format!("build {arguments}")).quiet();
    }
    project.write("wesl.toml", "shc.flags.SHADOW = true");
    project.shc("build a.wesl").quiet();
}

#[test]
fn options_may_name_what_a_condition_removed_but_not_what_is_nowhere() {
    let main = "@if(TINT) @id(3) override tint = 1.0;
        @fragment fn main() { @if(TINT) _ = tint; @if(FOG) _ = package::fog::amount(); }";
    let fog = "@id(7) override density = 1.0; @group(2) @binding(0) var<uniform> depth: f32;
        fn amount() -> f32 { return density * depth; }";
    let project = Project::with(&[("a.wesl", main), ("fog.wesl", fog)]);
    let flags = "--override tint=2 --override 3=2 --override package::fog::density=2 --override 7=2 --remap 2:0=0:5";
    assert_eq!(project.module(&format!("a.wesl {flags}")), project.module("a.wesl"));
    project.shc(&format!("build a.wesl {flags} --permute TINT --permute FOG --emit wgsl --out-dir out")).quiet();
    assert!(project.shc(&format!("reflect a.wesl {flags} -D FOG")).quiet().text().contains("\"binding\": 5"));
    for flag in ["--override tnit=2", "--override 4=2", "--remap 2:1=0:5", "--binding-count 2:1=8"] {
        project.shc(&format!("build a.wesl {flag}")).says(1, &["error[invalid-"]);
    }
    // With a visibility keyword in the package, the override is linked but has neither its id nor its bare name.
    project.write("fog.wesl", "@id(7) override density = 1.0; public fn amount() -> f32 { return density; }");
    for key in ["7", "density"] {
        project.shc(&format!("build a.wesl -D FOG --override {key}=2")).says(1, &["invalid-override"]);
    }
}
