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
        ("--permute N=1,1", "both write"),
        ("--permute A,B", "invalid value"),
        ("--permute A -o a.spv", "--out-dir"),
        ("--permute A --manifest src/a.wesl", "it is an input"),
    ] {
        let project = project();
        project.shc(&format!("build src/a.wesl {flags}")).says(2, &[reason]);
        assert_eq!(files(&project, "src"), ["a.wesl"]);
    }
}
