//! Each flag reaches the option that it names.

use std::collections::HashSet;

use shc::{Feature, Lowering, OptLevel, Options, Target};

use crate::Project;

/// Something for every option to change.
const SOURCE: &str = "
enable shc_integer_ops;
@id(3) override SCALE = 1.5;
override FLAG = false;
@group(0) @binding(0) var<storage, read_write> data: array<i32>;
@group(0) @binding(1) var<uniform> skew: mat2x2f;
var<workgroup> tile: array<i32, 8>;

@vertex fn place(@location(0) at: vec2f) -> @builtin(position) vec4f { return vec4f(skew * at * SCALE, f32(FLAG), 1); }

@compute @workgroup_size(8) fn work(@builtin(local_invocation_index) i: u32) {
    var x = tile[data[i]];
    while x != data[0] { x = x / data[1] + sign(data[2]); }
    data[i] = addSat(extractBits(x, i, i), dot4I8Packed(i, u32(x)));
}";

#[test]
fn the_command_line_and_the_library_agree() {
    let project = Project::with(&[("a.wgsl", SOURCE)]);
    let base = || Options::default().source_name("a.wgsl");
    let cases = [
        ("", base()),
        ("-O0", base().opt_level(OptLevel::None)),
        ("--entry work", base().entry("work")),
        ("--override 3=-0.0", base().override_value("3", -0.0)),
        ("--override 3=1e+30", base().override_value("3", 1e30)),
        ("--override FLAG=true", base().override_value("FLAG", true)),
        ("--spec-constants", base().spec_constants(true)),
        ("--target vulkan1.2", base().target(Target::Vulkan1_2)),
        ("--target 1.3", base().target(Target::Vulkan1_3)),
        ("--feature uniform-buffer-standard-layout", base().feature(Feature::UniformBufferStandardLayout)),
        ("--feature integer-dot-product", base().feature(Feature::IntegerDotProduct)),
        ("--feature integer-functions2", base().feature(Feature::IntegerFunctions2)),
        ("--lower sign", base().lower(Lowering::Sign)),
        ("--lower bitfield,sign", base().lower(Lowering::Bitfield).lower(Lowering::Sign)),
        ("--remap 0:1=2:5", base().remap_binding((0, 1), (2, 5))),
        ("--flip-y", base().flip_y(true)),
        ("-g", base().debug_info(true)),
        ("--no-bounds-checks", base().bounds_checks(false)),
        ("--no-workgroup-zeroing", base().workgroup_zeroing(false)),
        ("--no-division-guards", base().division_guards(false)),
        ("--loop-bounding --no-loop-bounding", base().loop_bounding(false)),
        ("--no-point-size", base().point_size(false)),
        ("--feature zero-initialize-workgroup-memory", base().feature(Feature::ZeroInitializeWorkgroupMemory)),
        ("--feature robust-buffer-access2", base().feature(Feature::RobustBufferAccess2)),
    ];
    let mut modules = HashSet::new();
    for (flags, options) in cases {
        let module = project.module(&format!("a.wgsl {flags}"));
        assert!(module == shc::compile(SOURCE, &options).unwrap().to_bytes(), "{flags} differs from the library");
        assert!(modules.insert(module), "{flags} changes nothing");
    }
    assert_eq!(
        project.module("a.wgsl -O0 -O1 --no-validate --no-loop-bounding --loop-bounding --binding-count 4"),
        project.module("a.wgsl")
    );
}

#[test]
fn the_inside_can_be_looked_at() {
    let project = Project::with(&[("a.wgsl", SOURCE)]);
    let ir = |level| project.shc(&format!("build a.wgsl --emit ir -O{level}")).quiet().text();
    assert!(ir(0).contains("work") && ir(1).len() < ir(0).len());
    let explained = project.shc("build a.wgsl --explain -o -").says(0, &["div"]);
    assert_eq!(explained.stdout, project.module("a.wgsl"));
}

#[test]
fn reflection_comes_alone_or_with_a_build() {
    let project = Project::with(&[("a.wgsl", SOURCE)]);
    let json = project.shc("reflect a.wgsl --entry place --remap 0:1=2:5").quiet().text();
    let binding = &shc::reflection::Reflection::from_json(&json).unwrap().entry_points[0].bindings[0];
    assert_eq!((binding.name.as_str(), binding.set, binding.binding), ("skew", 2, 5));
    project.shc("build a.wgsl --entry place --remap 0:1=2:5 --reflect a.json").quiet();
    assert_eq!(project.text("a.json"), json);
    assert_eq!(project.read("a.spv"), project.module("a.wgsl --entry place --remap 0:1=2:5"));
}

#[test]
fn a_bad_remap_is_shown_at_the_resource() {
    let source = "@group(0) @binding(0) var<uniform> a: f32;\n@group(0) @binding(1) var<uniform> b: f32;\n@fragment fn main() { _ = a + b; }";
    let project = Project::with(&[("a.wgsl", source), ("apart.wgsl", SOURCE)]);
    project.shc("build a.wgsl --remap 0:0=0:1").says(1, &["invalid-remap", "a.wgsl:1:36", "`b`"]);
    project.shc("build a.wgsl --remap 0:1=1:0 --remap 0:1=2:0").says(1, &["a.wgsl:2:36", "both 1:0 and 2:0"]);
    project.shc("build a.wgsl --remap 4:0=0:2").says(1, &["@group(4) @binding(0)", "`a` at 0:0, `b` at 0:1"]);
    project.shc("build a.wgsl --remap 0:0=0:1 --remap 0:1=0:0").quiet();
    project.shc("build apart.wgsl --remap 0:0=0:1").quiet();
}

/// The name and the summary of each command that `shc --help` lists.
fn commands(project: &Project) -> Vec<(String, String)> {
    let help = project.shc("--help").quiet().text();
    let rows = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let rows = rows.map(|row| row.trim().split_once(' ').unwrap()).filter(|(name, _)| *name != "help");
    let commands = Vec::from_iter(rows.map(|(name, summary)| (name.to_owned(), summary.trim().to_owned())));
    assert!(commands.iter().any(|(name, _)| name == "build"), "{help}");
    commands
}

#[test]
fn the_help_of_a_command_starts_with_its_summary() {
    let project = Project::with(&[]);
    for (command, summary) in commands(&project) {
        assert_eq!(project.shc(&format!("{command} -h")).quiet().text().lines().next(), Some(&*summary));
    }
}

#[test]
fn the_manual_names_every_command_and_flag() {
    let (project, manual) =
        (Project::with(&[]), std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/cli.md")).unwrap());
    for (command, _) in commands(&project) {
        assert!(manual.contains(&format!("`shc {command}")), "{command}");
        let help = project.shc(&format!("{command} --help")).quiet().text();
        let flags = help.split(|c: char| c != '-' && !c.is_alphanumeric()).filter(|word| word.starts_with("--"));
        assert_eq!(Vec::from_iter(flags.filter(|flag| !manual.contains(flag))), [""; 0]);
    }
}

#[test]
fn each_entry_point_that_is_named_gets_a_module() {
    let project = Project::with(&[("two.wgsl", "@fragment fn a() {} @fragment fn b() {}")]);
    project.shc("build two.wgsl --entry a --entry b").quiet();
    assert_eq!(project.read("two.b.spv"), project.module("two.wgsl --entry b"));
    project.shc("reflect two.wgsl --entry a --entry b").says(2, &["takes one entry point"]);
    assert_eq!(project.module("two.wgsl --entry a --entry a"), project.module("two.wgsl --entry a"));
}

#[test]
fn an_override_may_be_hexadecimal() {
    let project = Project::with(&[("n.wgsl", "override N: u32; @compute @workgroup_size(N) fn main() {}")]);
    assert!(project.assembly("n.wgsl --override N=0x10").contains("LocalSize 16 1 1"));
}

#[test]
fn the_dialect_brings_exact_wide_overrides_and_warnings_that_can_be_silenced() {
    let wide = "override N: u64; @group(0) @binding(0) var<storage, read_write> o: u64;
        @compute @workgroup_size(1) fn main() { o = N; }";
    let project = Project::with(&[("wide.wgsl", wide), ("loose.wgsl", "const a = 1 * 2 ^ 3;")]);
    project.shc("check wide.wgsl").says(1, &["--dialect wgpu"]);
    for value in ["18446744073709551613", "0xfffffffffffffffd"] {
        assert!(
            project
                .assembly(&format!("wide.wgsl --dialect wgpu --override N={value}"))
                .contains(" 18446744073709551613")
        );
    }
    project.shc("build wide.wgsl --dialect wgpu --override N=18446744073709551616").says(1, &["does not fit"]);

    project.write("wesl.toml", "shc.dialect = 'wgpu'");
    project.shc("check loose.wgsl --dialect wgsl").says(1, &[]);
    project.shc("check loose.wgsl").says(0, &["warning[c-precedence]"]);
    for rule in ["c-precedence", "c_precedence", "shc.c_precedence"] {
        project.shc(&format!("check loose.wgsl --deny-warnings --diagnostic off,{rule}")).quiet();
    }
}
