//! The generated host code: that it compiles, and that a device reads what the host wrote through it.

use std::path::Path;
use std::process::Command;
use std::{array, env, fs};

use shc::Options;
use shc::bindgen::{Generator, Language};
use shc_tests::gpu::{Gpu, Job, Resource, Shader};
use shc_tests::{corpus, switch, tools};

/// The code for `scene.wgsl`, which `SHC_BLESS=1` refreshes.
mod scene {
    include!("scene.rs.txt");
}

const SCENE: &str = include_str!("scene.wgsl");

/// How many numbers its shader reads.
const NUMBERS: usize = 46;

fn generate(generator: &Generator, source: &str, options: &Options) -> String {
    generator.generate(&shc::check(source, options).unwrap(), options).unwrap()
}

fn run(command: &mut Command) -> Vec<u8> {
    let done = command.output().unwrap();
    assert!(done.status.success(), "{command:?}: {}", String::from_utf8_lossy(&done.stderr));
    done.stdout
}

fn assert_rust_compiles(code: &str) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("lib.rs"), code).unwrap();
    for edition in ["2021", "2024"] {
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
        run(rustc.current_dir(&folder).args([
            "lib.rs",
            "--crate-type=lib",
            "--emit=metadata",
            "-Dwarnings",
            "--edition",
            edition,
        ]));
    }
}

/// A command for C and one for C++, with every warning an error.
fn c_compilers(folder: &Path) -> Vec<Command> {
    let command = |(program, flags): (&str, [&str; 2])| {
        let mut command = Command::new(tools::find(program)?);
        command.current_dir(folder).args(flags).args(["-Wall", "-Wextra", "-Wpedantic", "-Werror"]);
        Some(command)
    };
    [("cc", ["-xc", "-std=c11"]), ("c++", ["-xc++", "-std=c++11"])].into_iter().filter_map(command).collect()
}

fn assert_c_compiles(code: &str) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("all.h"), code).unwrap();
    for mut compiler in c_compilers(folder.path()) {
        run(compiler.args(["-fsyntax-only", "all.h"]));
    }
}

fn assert_device_counts_up(bytes: Vec<u8>) {
    use crate::scene::bindings::{scene, seen};
    let Some(gpu) = Gpu::find() else { return };
    let output = shc::compile(SCENE, &Options::default()).unwrap();
    let job = Job::compute(Shader::new(output.words(), crate::scene::entry_points::read_back::NAME), [1, 1, 1])
        .bind(scene::SET, scene::BINDING, Resource::Storage(bytes))
        .bind(seen::SET, seen::BINDING, Resource::storage(&[0f32; NUMBERS]));
    let expected = Vec::from_iter((1..=NUMBERS).map(|number| number as f32));
    assert_eq!(gpu.run(&job).unwrap().read::<f32>(seen::SET, seen::BINDING), expected);
}

#[test]
fn the_rust_in_this_folder_is_current() {
    let generator = Generator::new(Language::Rust).bytemuck(true).host_type("vec3f", "glam::Vec3");
    let code = generate(
        &generator.host_type("vec4<f32>", "glam::Vec4").host_type("mat4x4f", "glam::Mat4"),
        SCENE,
        &Options::default(),
    );
    let path = shc_tests::workspace().join("tests/tests/bindgen/scene.rs.txt");
    if switch("SHC_BLESS") {
        fs::write(&path, &code).unwrap();
    }
    assert_eq!(code, fs::read_to_string(path).unwrap());
}

#[test]
fn the_device_reads_what_rust_wrote() {
    let counter = std::cell::Cell::new(1.0);
    let next = || counter.replace(counter.get() + 1.0);
    let vec3 = || glam::Vec3::new(next(), next(), next());
    let light = || scene::Light {
        position: vec3(),
        range: next(),
        tint: array::from_fn(|_| half::f16::from_f32(next()).to_bits()),
        r#in: next() as i32,
        ..Default::default()
    };
    let header = scene::Scene {
        count: next() as u32,
        normal: array::from_fn(|_| vec3().extend(0.0)),
        turn: array::from_fn(|_| [next(), next()]),
        corners: array::from_fn(|_| vec3().extend(0.0)),
        sun: light(),
        float: array::from_fn(|_| next() as u32),
        ..Default::default()
    };
    let lights: [_; scene::constants::MAX_LIGHTS as usize] = array::from_fn(|_| light());
    assert_device_counts_up([bytemuck::bytes_of(&header), bytemuck::cast_slice(&lights)].concat());
}

#[test]
fn the_device_reads_what_c_and_cpp_wrote() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("scene.h"), generate(&Generator::new(Language::C), SCENE, &Options::default()))
        .unwrap();
    fs::write(folder.path().join("fill.c"), include_str!("fill.c")).unwrap();
    for mut compiler in c_compilers(folder.path()) {
        run(compiler.args(["fill.c", "-o", "fill"]));
        assert_device_counts_up(run(&mut Command::new(folder.path().join("fill"))));
    }
}

#[test]
fn constants_describe_the_interface() {
    use scene::{Vertex, bindings, constants, entry_points, overrides, place_input};
    use shc_tests::gpu::vk::Format;
    assert_eq!((constants::other, constants::HUGE), ([0.5, -1.0], i64::MIN));
    assert_eq!((bindings::unused::SET, bindings::unused::BINDING, bindings::unused::MIN_SIZE), (3, 1, 80));
    assert_eq!((entry_points::read_back::WORKGROUP_SIZE, overrides::WIDTH::ID), ([1, 1, 1], 4));
    assert_eq!(overrides::WIDTH::KEY, "4");
    assert_eq!((Vertex::COLOR_LOCATION, Vertex::COLOR_OFFSET, place_input::CELL_LOCATION), (3, 16, 5));
    let formats = [Vertex::POSITION_FORMAT, Vertex::COLOR_FORMAT, place_input::CELL_FORMAT].map(Format::from_raw);
    assert_eq!(formats, [Format::R32G32B32_SFLOAT, Format::R32G32B32A32_SFLOAT, Format::R32G32_SINT]);
}

#[test]
fn options_move_bindings_and_set_sizes() {
    let options = Options::default().remap_binding((1, 2), (0, 7)).override_value("4", 32);
    let header = generate(&Generator::new(Language::C).prefix("sky_"), SCENE, &options);
    for line in ["#define SKY_SCENE_BINDING 7u", "#define SKY_READ_BACK_WORKGROUP_SIZE_X 32u", "} sky_Light;"] {
        assert!(header.contains(line), "{line} is not in:\n{header}");
    }
    // Without a host type that is aligned to 16, attributes are packed.
    assert!(header.contains("#define SKY_VERTEX_COLOR_OFFSET 12ull"));
    let unknown = Generator::new(Language::C).host_type("vec5f", "Five");
    let error = unknown.generate(&shc::check(SCENE, &options).unwrap(), &options).unwrap_err();
    assert_eq!(error.diagnostics()[0].code(), "invalid-option");
}

#[test]
fn any_name_compiles_in_a_shader_with_no_entry_point() {
    let source = "
        struct u8 { int: f32, int_: f32, _pad0: vec3f, gen: u32, linux: i32, uint32_t: u32, INT32_MAX: f32, SIZE: f32 }
        struct bindings { u8: u8, größe: vec3u, 光: f32 }
        struct Default { bindings: bindings, and: array<u32> }
        struct Only { all: array<vec3f> }
        const f = 1; const other = 1e300; const size = true; const box = array(vec2(1u, 2u)); const SIZE = -2147483648;
        const whole = u8();
        override dyn: f32;
        @group(0) @binding(0) var<storage> in: Default;
        @group(0) @binding(1) var<storage> In: Only;
        var<immediate> try_: vec3f;";
    let rust = generate(&Generator::new(Language::Rust), source, &Options::default());
    assert!(rust.contains("pub r#gen: u32") && rust.contains("pub _pad0: [f32; 3]") && rust.contains("pub 光: f32"));
    assert_rust_compiles(&rust);
    let c = generate(&Generator::new(Language::C), source, &Options::default());
    assert!(c.contains("float int_;") && c.contains("float SIZE;"));
    assert_c_compiles(&c);
}

#[test]
fn the_code_for_real_shaders_compiles() {
    let Some(cases) = corpus::load_all(&["real", "wgpu"]) else { return };
    let (mut rust, mut c) = (String::new(), String::new());
    for (index, case) in cases.iter().filter(|case| case.expect != corpus::Verdict::Error).enumerate() {
        let options = Options::default().dialect(shc::Dialect::Wgpu);
        let shader = shc::check(&case.wgsl, &options).unwrap();
        let code = |generator: Generator| generator.generate(&shader, &options).unwrap();
        rust += &format!("pub mod case{index} {{\n{}}}\n", code(Generator::new(Language::Rust)));
        c += &code(Generator::new(Language::C).prefix(format!("case{index}_")));
    }
    assert_rust_compiles(&rust);
    assert_c_compiles(&c);
}
