//! Files that bind one name, or import with `*`, far more often than any real one does.

use shc_ide::queries;

use crate::{Project, show};

/// As `docs/editor.md` states it.
const MOST_ALTERNATIVES: usize = 64;

/// Enough that a quadratic query would hold up the suite.
const MANY: usize = 30_000;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}

fn definitions(project: &Project) -> Vec<String> {
    project.ask(queries::definitions).iter().map(show).collect()
}

fn edit_count(project: &Project) -> Result<usize, String> {
    let changes = project.ask(|document, offset| queries::rename(document, offset, "renamed"))?;
    Ok(changes.iter().map(|change| change.edits.len()).sum())
}

#[test]
fn a_repeated_import_counts_once() {
    for (import, mentions) in [("import package::lib::*;", MANY + 2), ("import package::lib::x;", 2 * MANY + 2)] {
        let uses = lines(MANY, |n| format!("const c{n} = x;"));
        let main = lines(MANY, |_| format!("@if(A) {import}")) + &uses + "const last = $x;";
        let project = Project::new(&[("main.wesl", &main), ("lib.wesl", "const x = 1;")]);
        assert_eq!(definitions(&project), ["lib.wesl:1:x"]);
        assert_eq!(project.ask(queries::references).len(), mentions);
        assert_eq!(edit_count(&project), Ok(mentions));
    }
}

#[test]
fn every_variant_of_a_name_is_found() {
    let main = lines(MANY, |n| format!("@if(F{n}) const x = 1; const c{n} = x;")) + "const last = $x;";
    let project = Project::wesl(&main);
    assert_eq!(project.ask(queries::definitions).len(), MANY);
    assert_eq!(project.ask(queries::references).len(), 2 * MANY + 1);
    assert_eq!(edit_count(&project), Ok(2 * MANY + 1));
}

#[test]
fn many_aliases_of_many_variants_complete_to_the_one_in_force() {
    let aliases = lines(MANY, |n| format!("import package::main::x as alias{n};"));
    let variants = lines(MANY, |n| format!("@if(F{n}) const x = 1;"));
    let project = Project::wesl(&format!("{aliases}{variants}@if(true) const x = 2;\nconst last = $x;"));
    let mut found = project.ask(queries::completions);
    found.retain(|it| it.label.starts_with("alias") && it.detail.as_ref().is_some_and(|text| text.ends_with("= 2")));
    assert_eq!(found.len(), MANY);
}

#[test]
fn past_the_limit_on_different_imports_a_name_is_unknown() {
    for (item, name) in [("*", "$x"), ("x", "$x"), ("x as y", "$y")] {
        let project = |count: usize| {
            let others = lines(count - 1, |n| format!("@if(A) import package::missing{n}::{item};"));
            let main = format!("{others}import package::lib::{item};\nconst c = {name};");
            Project::new(&[("main.wesl", &main), ("lib.wesl", "const x = 1;")])
        };
        assert_eq!(definitions(&project(MOST_ALTERNATIVES)), ["lib.wesl:1:x"], "{item}");
        assert_eq!(definitions(&project(MOST_ALTERNATIVES + 1)), [""; 0], "{item}");
    }
}

#[test]
fn a_rename_refuses_to_pass_over_what_a_limit_hides() {
    let wildcards = lines(MOST_ALTERNATIVES, |n| format!("@if(A) import package::missing{n}::*;"));
    for name in ["x", "min"] {
        let main = format!("{wildcards}import package::lib::*;\nconst c = {name};");
        let project = Project::new(&[("lib.wesl", &format!("const ${name} = 1;")), ("main.wesl", &main)]);
        assert!(edit_count(&project).unwrap_err().contains("may mean this too"), "{name}");
    }

    let project = |count| {
        let variants = lines(count, |n| format!("@if(F{n}) const s = S();"));
        Project::wesl(&format!("struct S {{ $m: f32 }}\n{variants}const c = s.m;"))
    };
    assert_eq!(edit_count(&project(MOST_ALTERNATIVES)), Ok(2));
    assert!(edit_count(&project(MOST_ALTERNATIVES + 1)).unwrap_err().contains("may mean this too"));
}
