//! How WESL's modules are found on disk.

use crate::Project;

const MAIN: &str = "import package::util::size::WIDTH;\n@compute @workgroup_size(WIDTH) fn main() {}";

#[track_caller]
fn assert_width(project: &Project, arguments: &str, width: u32) {
    let assembly = project.assembly(arguments);
    assert!(assembly.contains(&format!("LocalSize {width} 1 1")), "{assembly}");
}

#[test]
fn the_root_package_is_the_main_files_folder_unless_named() {
    let project = Project::with(&[
        ("app/main.wesl", MAIN),
        ("app/main.wgsl", MAIN),
        ("app/util/size.wesl", "const WIDTH = 2;"),
        ("app/util/size.wgsl", "const WIDTH = 3;"),
        ("other/util/size.wgsl", "const WIDTH = 4;"),
    ]);
    assert_width(&project, "app/main.wesl", 2);
    assert_width(&project, "app/main.wesl --package package=other", 4);
    assert_width(&project, "app/main.wgsl --wesl", 2);
    project.shc("check app/main.wgsl").says(1, &["app/main.wgsl:1:1"]);
    project.pipe("check - --wesl --package package=app", MAIN.as_bytes()).quiet();
}

#[test]
fn a_file_inside_a_named_package_is_one_of_its_modules() {
    let pass = "const BASE = 5; @compute @workgroup_size(package::top::SUM + super::near::N) fn main() {}";
    let project = Project::with(&[
        ("lib/passes/blur.wesl", pass),
        ("lib/passes/near.wesl", "const N = 1;"),
        ("lib/top.wesl", "const SUM = engine::passes::blur::BASE + engine::EXTRA;"),
        ("lib/package.wesl", "const EXTRA = 10;"),
    ]);
    assert_width(&project, "./lib/passes/blur.wesl --package engine=lib", 16);
}

#[test]
fn definitions_set_flags_and_constants() {
    let source = "@if(BIG) const N = constants::SIZE; @else const N = 1; @compute @workgroup_size(N) fn main() {}";
    let project = Project::with(&[("a.wesl", source)]);
    assert_width(&project, "a.wesl", 1);
    assert_width(&project, "a.wesl -D BIG -DSIZE=64", 64);
    assert_width(&project, "a.wesl -D BIG -D BIG=false --strict-features", 1);
    project.shc("check a.wesl --strict-features").says(1, &["a.wesl:1:5", "BIG"]);
}

#[test]
fn a_manifest_gives_the_root_and_the_dependencies() {
    let project = Project::with(&[
        (
            "game/wesl.toml",
            "edition = '2026_pre'\nroot = './gpu'\n[dependencies]\nnoise = { path = '../noise' }\nfar = {}",
        ),
        ("game/gpu/passes/main.wesl", MAIN),
        ("game/gpu/util/size.wesl", "const WIDTH = noise::grid::CELLS;"),
        ("noise/wesl.toml", "edition = '2026_pre'\ndependencies.math.path = '../math'"),
        ("noise/shaders/grid.wesl", "const CELLS = math::SEVEN * package::TWO;"),
        ("noise/shaders/package.wesl", "const TWO = 2;"),
        ("math/wesl.toml", "edition = '2026_pre'\nroot = '.'\ndependencies.noise.path = '../noise'"),
        ("math/package.wesl", "const SEVEN = 7;"),
        ("patched/grid.wesl", "const CELLS = 9;"),
    ]);
    assert_width(&project, "game/gpu/passes/main.wesl", 14);
    assert_width(&project, "game/gpu/passes/main.wesl --package noise=patched", 9);
    let inside = project.command("build main.wesl -o -").current_dir(project.path("game/gpu/passes")).output().unwrap();
    assert_eq!(inside.stdout, project.module("game/gpu/passes/main.wesl"));
    project.shc("build game/gpu/passes/main.wesl --depfile main.d").quiet();
    let rule = project.text("main.d");
    assert!(
        rule.contains(" math/package.wesl ") && rule.ends_with(" game/wesl.toml noise/wesl.toml math/wesl.toml\n"),
        "{rule}"
    );
}

#[test]
fn a_bad_manifest_is_shown_at_its_place() {
    let cases = [
        ("edition = '2099'", "wesl.toml:1:11"),
        ("\nroot = 3", "wesl.toml:2:8"),
        ("root = 'absent'", "no folder `absent`"),
        ("[dependencies]\nnoise = '1.0'", "wesl.toml:2:9"),
        ("root = = 1", "wesl.toml:1:"),
    ];
    for (manifest, expected) in cases {
        let project = Project::with(&[("a.wesl", ""), ("a.wgsl", ""), ("wesl.toml", manifest)]);
        project.shc("check a.wesl").says(1, &["invalid-manifest", expected]);
        project.shc("check a.wgsl").quiet();
    }
}

#[test]
fn errors_point_into_the_file_that_has_them() {
    let project = Project::with(&[("main.wesl", MAIN), ("far.wesl", "const a = noise::b;")]);
    project.shc("check main.wesl").says(1, &["main.wesl:1:8", "`util/size.wesl`"]);
    project.shc("check far.wesl").says(1, &["far.wesl:1:11", "--package noise=DIR"]);
    project.write("util/size.wesl", "\u{feff}\r\nconst WIDTH = nothing;");
    project.shc("check main.wesl").says(1, &["util/size.wesl:2:15", "const WIDTH = nothing;"]);
}
