//! Diagnostics as files change, and their fixes.

use shc_ide::queries;

use crate::{Project, show};

/// As `code:text`.
pub fn problems(project: &Project) -> Vec<String> {
    let document = project.document();
    let show = |it: &queries::Problem| format!("{}:{}", it.diagnostic.code(), document.file().slice(it.span));
    queries::problems(&document).iter().map(show).collect()
}

/// The text after the first fix of the first problem.
fn fixed(project: &Project) -> String {
    let document = project.document();
    let fixes = queries::fixes(&document, &queries::problems(&document)[0]);
    document.file().edited(std::slice::from_ref(&fixes.first().expect("there is a fix").edit))
}

#[test]
fn an_importer_sees_buffers_and_the_disk_as_they_change() {
    let mut project = Project::wesl("import package::lib::N;\nconst a: u32 = N;");
    assert_eq!(problems(&project), ["unresolved-import:package::lib::N"]);
    project.save("lib.wgsl", "const N = 1u;");
    assert_eq!(problems(&project), [""; 0]);
    project.workspace.set_text(&project.path("lib.wesl"), "\u{FEFF}const N = 1f;");
    assert_eq!(problems(&project), ["type-mismatch:N"], "an unsaved `.wesl` comes before the `.wgsl`");
    project.workspace.close(&project.path("lib.wesl"));
    assert_eq!(problems(&project), [""; 0]);
}

#[test]
fn an_error_in_another_file_is_shown_at_the_import() {
    let library = "fn f() {\nlet a: u32 = 1f;\nlet b: u32 = 2f; }";
    let project = Project::new(&[("main.wesl", "import package::lib::f;\nfn g() { f(); }"), ("lib.wesl", library)]);
    assert_eq!(problems(&project), ["type-mismatch:package::lib::f"]);
    assert_eq!(show(&queries::problems(&project.document())[0].related[0].0), "lib.wesl:2:1f");
}

#[test]
fn the_manifest_sets_flags_and_the_dialect() {
    let mut project = Project::new(&[("shaders/main.wesl", "@if(WIDE) alias T = i64;\n@else alias T = nothing;")]);
    assert_eq!(problems(&project), ["unknown-name:nothing"]);
    project.save("wesl.toml", "[shc]\nflags = { WIDE = true }\ndialect = 'wgpu'");
    assert_eq!(problems(&project), [""; 0]);
    project.save("wesl.toml", "[shc]\ndialect = 'glsl'");
    assert_eq!(problems(&project), ["invalid-manifest:@"]);
}

#[test]
fn fixes_spell_enable_and_import() {
    assert_eq!(fixed(&Project::wgsl("const a = normalise(vec2(1.0));")), "const a = normalize(vec2(1.0));");
    assert_eq!(
        fixed(&Project::wgsl("struct S { color: f32 } const a = S().colour;")),
        "struct S { color: f32 } const a = S().color;"
    );
    assert_eq!(fixed(&Project::wgsl("@fragmant fn f() {}")), "@fragment fn f() {}");
    assert_eq!(fixed(&Project::wgsl("alias H = f16;\r\n")), "enable f16;\r\nalias H = f16;\r\n");
    let with =
        |main| fixed(&Project::new(&[("main.wesl", main), ("lib/noise.wesl", "const SEED = 1; const SCALE = 2;")]));
    assert_eq!(with("const a = SCALE;"), "import package::lib::noise::SCALE;\nconst a = SCALE;");
    assert_eq!(with("const a = package::lib::noise::SCALES;"), "const a = package::lib::noise::SCALE;");
    assert_eq!(
        with("import package::lib::noise::SEED; // why\nconst a = SEED * 1h;"),
        "import package::lib::noise::SEED; // why\nenable f16;\nconst a = SEED * 1h;"
    );
}

#[test]
fn fixes_remove_an_import_and_make_a_let() {
    let with = |main| fixed(&Project::new(&[("main.wesl", main), ("lib.wesl", "const A = 1; const B = 2;")]));
    assert_eq!(with("import package::lib::A;\nconst c = 1;"), "const c = 1;");
    assert_eq!(with("import package::lib::{A, B};\nconst c = B;"), "import package::lib::{B};\nconst c = B;");
    assert_eq!(with("import package::lib::{A, B};\nconst c = A;"), "import package::lib::{A};\nconst c = A;");
    assert_eq!(with("fn f() -> i32 { var a = 1; return a; }"), "fn f() -> i32 { let a = 1; return a; }");
}
