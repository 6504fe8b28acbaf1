//! `shc bindgen` in a build. The suite of that name tests the code that it writes.

use crate::Project;

const MAIN: &str = "@if(TINT) override tint = 1.0; @if(TINT) @group(1) @binding(0) var<uniform> color: vec4f;
    @fragment fn main() { _ = package::fog::amount(); }";
const FOG: &str = "override density = 1.0; public fn amount() -> f32 { return density; }";

fn project() -> Project {
    Project::with(&[("a.wesl", MAIN), ("fog.wesl", FOG)])
}

#[test]
fn options_may_name_what_a_condition_removed() {
    let project = project();
    let header = |flags| project.shc(&format!("bindgen a.wesl --lang c {flags}"));
    assert_eq!(header("--override tint=2 --remap 1:0=0:5").quiet().text(), header("").quiet().text());
    assert!(header("--remap 1:0=0:5 -D TINT").quiet().text().contains("#define COLOR_BINDING 5u"));
    header("--remap 2:0=0:5").says(1, &["invalid-remap"]);
}

#[test]
fn the_key_of_an_override_is_its_name_in_the_wgsl() {
    let project = project();
    let code = project.shc("bindgen a.wesl --lang rust").quiet().text();
    assert!(code.contains(r#"KEY: &str = "package_fog_density";"#), "{code}");
    assert!(project.shc("build a.wesl --emit wgsl").quiet().text().contains("override package_fog_density "));
}

#[test]
fn a_depfile_lists_the_imports() {
    let project = project();
    project.shc("bindgen a.wesl --lang c -o a.h --depfile a.d").quiet();
    assert_eq!(project.text("a.d"), "a.h: a.wesl fog.wesl\n");
    for (flags, reason) in [
        ("--depfile a.d", "needs an output file"),
        ("-o a.h --depfile ./a.h", "both write"),
        ("-o a.h --depfile fog.wesl", "it is an input"),
    ] {
        project.shc(&format!("bindgen a.wesl --lang c {flags}")).says(2, &[reason]);
    }
}
