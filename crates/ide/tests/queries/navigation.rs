use shc_ide::queries;

use crate::{Project, show};

fn definitions(project: &Project) -> Vec<String> {
    project.ask(queries::definitions).iter().map(show).collect()
}

#[test]
fn a_local_hides_what_is_outside_it() {
    assert_eq!(definitions(&Project::wgsl("const a = 1;\nfn f() {\nlet a = $a;\n}")), ["main.wgsl:1:a"]);
    assert_eq!(definitions(&Project::wgsl("fn f(a: f32) {\n{ let a = 1; }\n_ = $a;\n}")), ["main.wgsl:1:a"]);
    assert_eq!(
        definitions(&Project::wgsl("fn f() { loop {\nlet a = true;\ncontinuing { break if $a; } } }")),
        ["main.wgsl:2:a"]
    );
}

#[test]
fn a_definition_is_found_through_every_kind_of_import() {
    let with = |main| {
        let facade = "public import package::lib::noise::simplex as fast;";
        definitions(&Project::new(&[
            ("main.wesl", main),
            ("facade.wesl", facade),
            ("lib/noise.wesl", "\nfn simplex() {}"),
        ]))
    };
    for main in [
        "import package::lib::noise::simplex; fn f() { $simplex(); }",
        "import package::lib::{noise::{$simplex}};",
        "import package::lib::noise as n; fn f() { n::$simplex(); }",
        "import package::lib::noise::*; fn f() { $simplex(); }",
        "fn f() { super::lib::noise::$simplex(); }",
        "import package::facade::fast as g; fn f() { $g(); }",
        "@if(A) import package::lib::noise::simplex; @if(A) fn f() { $simplex(); }",
    ] {
        assert_eq!(with(main), ["noise.wesl:2:simplex"], "{main}");
    }
    assert_eq!(with("import package::lib::$noise::simplex;"), ["noise.wesl:1:"]);
}

#[test]
fn the_branch_in_force_is_the_definition() {
    assert_eq!(
        definitions(&Project::wesl("@if(A) const n = 1;\n@else const n = 2;\nconst m = $n;")),
        ["main.wesl:2:n"]
    );
}

#[test]
fn references_span_files_aliases_and_removed_code() {
    let project = Project::new(&[
        ("lib.wesl", "struct S { $m: f32 }\nstruct Other { m: f32 }\nfn make() -> S { return S(); }"),
        ("a.wesl", "import package::lib::{make, Other};\n@if(A) const x = make().m;\nconst y = Other().m;"),
    ]);
    let found = |project: &Project| Vec::from_iter(project.ask(queries::references).iter().map(|it| show(&it.place)));
    assert_eq!(found(&project), ["a.wesl:2:m", "lib.wesl:1:m"]);

    let user = "import package::lib::f as g;\nfn h() { g(); }";
    let project = Project::new(&[("lib.wesl", "fn $f() {}"), ("a.wesl", user), ("b.wesl", "fn f() {}")]);
    assert_eq!(found(&project), ["a.wesl:1:f", "a.wesl:1:g", "a.wesl:2:g", "lib.wesl:1:f"]);
}
