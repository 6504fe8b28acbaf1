//! Data flows one way through the crates, as `docs/architecture.md` draws it.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use shc_tests::workspace;

/// For each crate, by its folder, all those of the workspace that it may depend on, directly or through another.
const MAY_REACH: &[(&str, &[&str])] = &[
    ("base", &[]),
    ("types", &["base"]),
    ("consteval", &["base", "types"]),
    ("frontend", &["base"]),
    ("sema", &["base", "types", "consteval", "frontend"]),
    ("alu", &[]),
    ("ir", &["base", "types", "consteval", "alu"]),
    ("opt", &["base", "types", "consteval", "alu", "ir"]),
    ("lower", &["base", "types", "consteval", "frontend", "sema", "alu", "ir", "opt"]),
    ("spirv-out", &["base", "types", "consteval", "alu", "ir"]),
    ("validate", &[]),
    ("mutate", &[]),
    ("ide", LIBRARY),
    ("shc", LIBRARY),
];

/// The library and the editor's queries, with all that lies under them.
const LIBRARY: &[&str] = &[
    "base",
    "types",
    "consteval",
    "frontend",
    "sema",
    "alu",
    "ir",
    "opt",
    "lower",
    "spirv-out",
    "validate",
    "shc",
    "ide",
];

/// The programs and the C API see no compiler internals: these are all that they may name themselves.
const MAY_NAME: &[(&str, &[&str])] =
    &[("capi", &["shc"]), ("lsp", &["shc", "ide"]), ("cli", &["shc", "mutate", "ide", "lsp"])];

/// Outside packages that a crate must not reach: SPIR-V, the terminal, and the language server's protocol.
const NEVER_REACHES: &[(&str, &[&str])] = &[
    ("sema", &["rspirv", "spirv"]),
    ("lower", &["rspirv", "spirv"]),
    ("opt", &["rspirv", "spirv"]),
    ("shc", &["clap", "anstream", "terminal_size"]),
    ("ide", &["lsp-types", "lsp-server"]),
];

/// The direct dependencies of each crate under `crates/`, and of those in `cli/`. Tests' own are left out, and optional ones are not.
fn dependencies() -> BTreeMap<String, Vec<String>> {
    let mut cargo = Command::new(env!("CARGO"));
    let done = cargo.current_dir(workspace()).args(["metadata", "--no-deps", "--format-version=1"]).output().unwrap();
    let metadata: serde_json::Value = serde_json::from_slice(&done.stdout).expect("cargo describes the workspace");
    let name = |package: &serde_json::Value| package["name"].as_str().unwrap().trim_start_matches("shc-").to_owned();
    // The others are tests, benchmarks and examples.
    let published = metadata["packages"].as_array().unwrap().iter().filter(|package| package["publish"].is_null());
    let describe = |package: &serde_json::Value| {
        let built = package["dependencies"].as_array().unwrap().iter().filter(|needed| needed["kind"] != "dev");
        (name(package), built.map(name).collect())
    };
    published.map(describe).collect()
}

fn reached<'a>(graph: &'a BTreeMap<String, Vec<String>>, start: &str) -> BTreeSet<&'a str> {
    let direct = graph.get(start).into_iter().flatten();
    direct.flat_map(|next| reached(graph, next).into_iter().chain([next.as_str()])).collect()
}

#[test]
fn each_crate_depends_only_on_what_lies_under_it() {
    let graph = dependencies();
    assert!(reached(&graph, "cli").contains("base"), "the graph is not the workspace's: {graph:?}");
    let row = |table: &[(&str, &'static [&'static str])], name| table.iter().find(|row| row.0 == name).map(|row| row.1);
    let mut faults = Vec::new();
    for (name, direct) in &graph {
        let reached = reached(&graph, name);
        let (used, allowed) = match (row(MAY_REACH, name), row(MAY_NAME, name)) {
            (Some(allowed), _) => (reached.clone(), allowed),
            (None, Some(allowed)) => (direct.iter().map(String::as_str).collect(), allowed),
            (None, None) => panic!("`{name}` is new: give it a place in this test and in docs/architecture.md"),
        };
        let inside = used.into_iter().filter(|used| graph.contains_key(*used) && !allowed.contains(used));
        let outside =
            row(NEVER_REACHES, name).unwrap_or_default().iter().copied().filter(|used| reached.contains(used));
        faults.extend(inside.chain(outside).map(|used| format!("`{name}` must not depend on `{used}`")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// `cargo package` takes only a crate's own folder, so a file from another would be missing.
#[test]
fn no_crate_is_built_from_a_file_outside_its_folder() {
    let mut included = 0;
    for entry in walkdir::WalkDir::new(workspace().join("crates")) {
        let path = entry.unwrap().into_path();
        let inside = path.strip_prefix(workspace().join("crates")).unwrap();
        if path.extension() != Some("rs".as_ref()) || inside.iter().any(|part| part == "tests") {
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        for line in
            text.lines().filter(|line| ["#[path", "include!(", "include_str!("].iter().any(|it| line.contains(it)))
        {
            // The crate's folder and the file's name are two of the components.
            assert!(line.matches("../").count() + 2 <= inside.components().count(), "{}: {line}", path.display());
            included += 1;
        }
    }
    assert!(included > 0, "the search finds nothing");
}
