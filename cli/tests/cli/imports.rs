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
    assert_width(&project, "a.wesl -D BIG=0.5 -DSIZE=0x1e", 30);
    assert_width(&project, "a.wesl -D BIG -D BIG=false --strict-features", 1);
    project.shc("check a.wesl --strict-features").says(1, &["a.wesl:1:5", "BIG"]);
}

#[test]
fn a_forgotten_flag_is_blamed_for_what_it_removes() {
    let io = "struct In { a: f32,\n@if(UV) uv: f32 }\nstruct Other { a: f32 }\n@if(FOG) const fog = 1;";
    let project = Project::with(&[("io.wesl", io)]);
    for (source, removed_at) in [
        ("fn f(v: package::io::In) { _ = v.uv; }", Some("uv: f32")),
        ("const a = package::io::fog;", Some("const fog")),
        ("@if(FOG) import package::io::fog;\nconst a = fog;", Some("@if(FOG) import")),
        ("@if(A) const b = 1;\nconst a = b;", Some("const b")),
        ("fn f(v: package::io::Other, w: package::io::In) { _ = v.uv; }", None),
        ("fn f(v: package::io::In) { _ = fog; }", None),
    ] {
        project.write("a.wesl", source);
        let report = project.shc("check a.wesl").says(1, removed_at.as_slice()).stderr;
        assert_eq!(report.contains("its condition is false"), removed_at.is_some(), "{report}");
    }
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
fn each_manifest_has_its_own_names_for_its_dependencies() {
    let main =
        "@compute @workgroup_size(math::V * 100 + noise::V * 10 + old::V) fn main() { _ = noise::same(old::S()); }";
    let project = Project::with(&[
        ("game/wesl.toml", "[dependencies]\nmath.path = '../v2'\nnoise.path = '../noise'\nold.path = '../v1'"),
        ("game/main.wesl", main),
        ("noise/wesl.toml", "root = '.'\n[dependencies]\nmath.path = '../v1'\nold.path = '../v0'"),
        ("noise/package.wesl", "const V = math::V + old::V; fn same(s: math::S) -> i32 { return s.a; }"),
        ("v0/wesl.toml", "root = '.'"),
        ("v0/package.wesl", "const V = 4;"),
        ("v1/wesl.toml", "[package]\nedition = 'unstable_2025'\nroot = 'src'"),
        ("v1/src/package.wesl", "const V = 1; struct S { a: i32 }"),
        ("v2/wesl.toml", "root = '.'"),
        ("v2/package.wesl", "const V = 2;"),
    ]);
    assert_width(&project, "game/main.wesl", 251);
    std::fs::rename(project.path("v2"), project.path("moved")).unwrap();
    project.shc("check game/main.wesl").says(1, &["game/wesl.toml:2:13", "no folder `../v2`"]);
    project.write("noise/package.wesl", "const V = 3; fn same(s: v1::S) -> i32 { return s.a; }");
    assert_width(&project, "game/main.wesl --package math=moved --package v1=v1/src", 231);
}

#[test]
fn a_filter_on_the_command_line_reaches_the_wildcards_of_a_library() {
    let project = Project::with(&[
        ("main.wesl", "const a = lib::b;"),
        ("lib/package.wesl", "import math::*; const b = sin;"),
        ("math/package.wesl", "@!wildcardable; const sin = 1;"),
    ]);
    let check = |flags| project.shc(&format!("check main.wesl --package lib=lib --package math=math {flags}"));
    check("").says(1, &["error[wildcard-import]", "lib/package.wesl:1:8", "`sin` hides a builtin"]);
    check("--diagnostic off,cross_package_wildcard --diagnostic off,builtin_shadow").quiet();
}

#[test]
fn a_bad_manifest_is_shown_at_its_place() {
    let cases = [
        ("edition = '2099'", "wesl.toml:1:11"),
        ("\nroot = 3", "wesl.toml:2:8"),
        ("root = 'absent'", "no folder `absent`"),
        ("[dependencies]\nnoise = '1.0'", "wesl.toml:2:9"),
        ("[package]\nedition = '2099'", "wesl.toml:2:11"),
        ("dependencies.noise.path = 'bare'", "`bare` has no `wesl.toml`"),
        ("root = = 1", "wesl.toml:1:"),
    ];
    for (manifest, expected) in cases {
        let project = Project::with(&[("a.wesl", ""), ("a.wgsl", ""), ("bare/b.wesl", ""), ("wesl.toml", manifest)]);
        project.shc("check a.wesl").says(1, &["invalid-manifest", expected]);
        project.shc("check a.wgsl").quiet();
    }
}

#[test]
fn errors_point_into_the_file_that_has_them() {
    let project = Project::with(&[("main.wesl", MAIN), ("far.wesl", "const a = noise::b;")]);
    project.shc("check main.wesl").says(1, &["main.wesl:1:8", "`util/size.wesl`"]);
    project.shc("check far.wesl").says(1, &["far.wesl:1:11", "--package noise=DIR"]);
    project.write("near.wesl", "const a = far::a;");
    project.shc("check near.wesl").says(1, &["near.wesl:1:11", "is written `package::far`"]);
    project.write("clash.wesl", "import package::util::size::WIDTH;\nconst WIDTH = 1;");
    project.shc("check clash.wesl").says(1, &["error[name-clash]", "clash.wesl:2:7", "first imported here"]);
    project.write("util/size.wesl", "import package::other::N;\nconst WIDTH = N;");
    project.write("other.wesl", "const N = package::util::size::WIDTH;");
    project.shc("check main.wesl").says(1, &["util/size.wesl:2:", "other.wesl:1:"]);
    project.write("util/size.wesl", "public import package::other::WIDTH;");
    project.write("other.wesl", "\npublic import package::util::size::WIDTH;");
    project.shc("check main.wesl").says(1, &["error[import-cycle]", "util/size.wesl:1:15", "other.wesl:2:15"]);
    project.write("util/size.wesl", "\u{feff}\r\nconst WIDTH = nothing;");
    project.shc("check main.wesl").says(1, &["util/size.wesl:2:15", "const WIDTH = nothing;"]);
}

#[test]
fn first_mistakes_with_wesl_name_their_fix() {
    let library = "@id(7) public override SIZE = 3u; @fragment public fn paint() {}";
    for (main, flags, fix) in [
        ("@compute @workgroup_size(N) fn main() {}", "-D N=2", "`constants::N`"),
        ("public @fragment fn main() {}", "", "`public` goes after the attributes"),
        ("import package::lib::paint;", "", "`public import`"),
        ("import package::lib; fn f() { let x = lib.g(); }", "", "`module::f()`"),
        ("@compute @workgroup_size(package::lib::SIZE) fn main() {}", "--override SIZE=2", "`package::lib::SIZE`"),
    ] {
        let project = Project::with(&[("main.wesl", main), ("lib.wesl", library)]);
        project.shc(&format!("build main.wesl {flags}")).says(1, &[fix]);
    }
}

#[test]
fn a_flag_does_not_change_which_override_a_name_sets() {
    let main = "@group(0) @binding(0) var<storage, read_write> o: u32;
        @compute @workgroup_size(1) fn main() { @if(FOG) o = package::fog::gain; o += package::sun::gain; }";
    let project =
        Project::with(&[("main.wesl", main), ("fog.wesl", "override gain = 2u;"), ("sun.wesl", "override gain = 3u;")]);
    project.shc("build main.wesl --override gain=7 -D FOG").says(1, &["`package::fog::gain`, `package::sun::gain`"]);
    for flags in ["", "-D FOG"] {
        let command = format!("build main.wesl --override package::sun::gain=0.5e10 {flags}");
        project.shc(&command).says(1, &["does not fit", "sun.wesl:1:10"]);
    }
}

#[test]
fn plain_wgsl_replaces_only_earlier_output() {
    let main = "@compute @workgroup_size(package::size::WIDTH) fn main() {}";
    let project = Project::with(&[("main.wesl", main), ("size.wgsl", "const WIDTH = 8;"), ("own.wgsl", "// mine")]);
    for flags in ["", "--minify"] {
        project.shc(&format!("build main.wesl --emit wgsl -o linked.wgsl {flags}")).quiet();
        assert_eq!(project.module("linked.wgsl"), project.module("main.wesl"));
    }
    assert_eq!(project.text("linked.wgsl"), "// Generated by shc.\n@compute@workgroup_size(a)fn main(){}const a=8;\n");
    project.shc("build main.wesl --emit wgsl -o own.wgsl").says(2, &["a shader's source"]);
    project.shc("build linked.wgsl --emit wgsl -o linked.wgsl").says(2, &["it is an input"]);
    project.shc("build main.wesl --minify").says(2, &["`--minify` needs `--emit wgsl`"]);
}
