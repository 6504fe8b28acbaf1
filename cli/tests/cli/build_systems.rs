//! Depfiles, C headers, completions and reproducible bytes.

use crate::{COMPUTE, Project};

const MAIN: &str =
    "import package::size::width; @compute @workgroup_size(1) fn main() { _ = width() + lib::deep::one(); }";

fn project() -> Project {
    Project::with(&[
        ("my #1 $haders/main.wesl", MAIN),
        ("my #1 $haders/size.wesl", "fn width() -> u32 { return 2; }"),
        ("lib/deep.wgsl", "fn one() -> u32 { return 1; }"),
        ("lib/plain.wgsl", COMPUTE),
    ])
}

#[test]
fn a_depfile_lists_every_import_escaped() {
    let project = project();
    project.shc("build my~#1~$haders/main.wesl --package lib=./lib -o a~b.spv --depfile out.d").quiet();
    let folder = r"my\ \#1\ $$haders";
    assert_eq!(project.text("out.d"), format!("a\\ b.spv: {folder}/main.wesl {folder}/size.wesl lib/deep.wgsl\n"));
    project.shc("build lib/plain.wgsl -o - --depfile out.d").says(2, &["needs an output file"]);
    // Make would take the rest of the line for a recipe.
    project.shc("build lib/plain.wgsl -o a;b.spv --depfile out.d").says(2, &["a depfile cannot hold"]);
}

#[test]
fn bytes_do_not_depend_on_where_the_build_runs() {
    let (here, there) = (project(), project());
    for (file, relative) in
        [("my #1 $haders/main.wesl", "../my~#1~$haders/main.wesl"), ("lib/plain.wgsl", "plain.wgsl")]
    {
        let absolute = here.command("build -g -o - --package lib=lib").arg(here.path(file)).output().unwrap();
        let mut elsewhere = there.command(&format!("build -g -o - --package lib=../lib {relative}"));
        assert!(absolute.status.success());
        assert!(absolute.stdout == elsewhere.current_dir(there.path("lib")).output().unwrap().stdout);
    }
    let assembly = here.assembly("-g my~#1~$haders/main.wesl --package lib=lib");
    assert!(
        ["\"main.wesl\"", "\"size.wesl\"", "\"lib/deep.wgsl\""].iter().all(|name| assembly.contains(name)),
        "{assembly}"
    );
}

#[test]
fn a_c_header_holds_the_module_under_a_legal_name() {
    let project = Project::with(&[("3d-blur.wgsl", COMPUTE)]);
    project.shc("build 3d-blur.wgsl --emit c-header").quiet();
    let header = project.text("3d-blur.h");
    assert!(header.contains("static const uint32_t spv_3d_blur_spv["), "{header}");
    let words = header.split("0x").skip(1).map(|rest| u32::from_str_radix(&rest[..8], 16).unwrap());
    assert_eq!(Vec::from_iter(words.flat_map(u32::to_le_bytes)), project.module("3d-blur.wgsl"));
    assert!(project.shc("build 3d-blur.wgsl --emit c-header --symbol kBlur -o -").quiet().text().contains(" kBlur["));
    project.shc("build 3d-blur.wgsl --symbol kBlur -o blur.h").says(2, &["needs `--emit c-header`"]);
}

#[test]
fn the_headers_of_a_batch_define_different_names() {
    let project = Project::with(&[("s/a/x.wgsl", COMPUTE), ("s/b/x.wgsl", COMPUTE), ("s/свет.wgsl", COMPUTE)]);
    project.shc("build s/a/x.wgsl s/b/x.wgsl s/свет.wgsl --emit c-header --out-dir o --relative-to s").quiet();
    for (header, name) in [("a/x", " a_x_spv["), ("b/x", " b_x_spv["), ("свет", " u0441u0432u0435u0442_spv[")] {
        assert!(project.text(&format!("o/{header}.h")).contains(name), "{header}");
    }
    project.write("s/a-x.wgsl", COMPUTE);
    for inputs in [
        "s/a/x.wgsl s/b/x.wgsl",
        "s/a/x.wgsl s/свет.wgsl --symbol k",
        "s/a/x.wgsl s/a-x.wgsl --out-dir p --relative-to s",
    ] {
        project.shc(&format!("build --emit c-header {inputs}")).says(2, &["would define the same symbol"]);
    }
    project.shc("build s/a/x.wgsl --emit c-header --symbol a-b").says(2, &["a C name"]);
}

#[test]
fn each_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(Project::with(&[]).shc(&format!("completions {shell}")).quiet().text().contains("spec-constants"));
    }
}

#[test]
fn the_commands_of_the_migration_page_work() {
    let read = |path: &str| std::fs::read_to_string(format!("{}/../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let project = Project::with(&[]);
    for file in ["mesh.wgsl", "prefix_sum.wgsl", "cmake/shaders/blur.wesl", "cmake/shaders/frame.wesl"] {
        project.write(file, read(&format!("examples/{file}")));
    }
    let page = read("docs/migrating.md");
    let commands = page.lines().filter_map(|line| line.strip_prefix("shc ")).filter(|line| line.contains(" -"));
    assert_eq!(commands.clone().count(), 4);
    for command in commands {
        project.shc(command).quiet();
    }
}
