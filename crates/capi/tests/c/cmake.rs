//! The CMake example, built by Ninja.

use std::fs;
use std::path::Path;
use std::process::Command;

use shc_tests::{tools, workspace};

use crate::{library, package, run};

#[test]
fn a_suffix_keeps_symbols_apart_in_any_script_and_wgsl_is_a_format() {
    let (Some(cmake), Some(_)) = (tools::find("cmake"), tools::find("ninja")) else { return };
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let names = ["свет", "тень", "3d é光😀"];
    names.iter().for_each(|name| write(&format!("{name}.wgsl"), "@fragment fn main() {}"));
    write("main.c", "int main(void) { return 0; }");
    write(
        "CMakeLists.txt",
        r#"cmake_minimum_required(VERSION 3.21)
        project(game C)
        include("${MODULE}")
        add_executable(game main.c)
        file(GLOB sources *.wgsl)
        shc_add_shaders(game FORMAT wgsl SOURCES ${sources})
        shc_add_shaders(game FORMAT c-header SUFFIX _fog SOURCES ${sources})"#,
    );
    run(Command::new(&cmake).current_dir(&folder).args(["-G", "Ninja", "-B", "build"]).args([
        format!("-DMODULE={}", workspace().join("cmake/Shc.cmake").display()),
        format!("-DSHC_EXECUTABLE={}", tools::shc().get_program().display()),
    ]));
    run(Command::new(&cmake).current_dir(&folder).args(["--build", "build"]));

    let read = |name: String| fs::read_to_string(folder.path().join("build/game_shaders").join(name)).unwrap();
    let symbols = ["u0441u0432u0435u0442", "u0442u0435u043du044c", "spv_3d_u00e9u5149u1f600"];
    for (name, symbol) in names.into_iter().zip(symbols) {
        assert!(read(format!("{name}_fog.h")).contains(&format!(" {symbol}_fog_spv[")), "{name}");
        assert!(read(format!("{name}.wgsl")).contains("fn main()"), "{name}");
    }
}

#[test]
fn touching_an_import_rebuilds_exactly_its_dependants() {
    let (Some(cmake), Some(ninja)) = (tools::find("cmake"), tools::find("ninja")) else { return };
    let folder = tempfile::Builder::new().prefix("with space").tempdir().unwrap();
    let (source, build) = (folder.path().join("examples/cmake"), folder.path().join("build"));
    fs::create_dir(folder.path().join("examples")).unwrap();
    run(Command::new("cp").arg("-r").arg(workspace().join("examples/cmake")).arg(&source));
    run(Command::new("cp").arg("-r").arg(workspace().join("cmake")).arg(folder.path()));

    let define = |name: &str, path: &Path| format!("-D{name}={}", path.display());
    let mut configure = Command::new(cmake);
    configure.args(["-G", "Ninja", "-S"]).arg(&source).arg("-B").arg(&build);
    run(configure.args([
        define("SHC_EXECUTABLE", tools::shc().get_program().as_ref()),
        define("SHC_LIBRARY", &library("libshc_c.a")),
        define("SHC_INCLUDE_DIR", &package().join("include")),
    ]));
    let rebuilt = || {
        let log = run(Command::new(&ninja).current_dir(&build));
        let mut shaders: Vec<_> =
            log.lines().filter_map(|line| Some(line.split_once("Compiling shader ")?.1.to_owned())).collect();
        shaders.sort();
        shaders
    };
    assert_eq!(rebuilt(), ["shaders/blur.wesl", "shaders/grain.wesl", "shaders/tonemap.wesl"]);
    let printed = run(&mut Command::new(build.join("post_effects")));
    assert_eq!(printed.matches(": valid").count(), 4, "{printed}");
    assert!(rebuilt().is_empty());

    let touch = |file: &str| fs::write(source.join(file), fs::read(source.join(file)).unwrap()).unwrap();
    touch("shaders/color.wesl");
    assert_eq!(rebuilt(), ["shaders/grain.wesl", "shaders/tonemap.wesl"]);
    touch("shaders/frame.wesl");
    assert_eq!(rebuilt().len(), 3);
    touch("shaders/blur.wesl");
    assert_eq!(rebuilt(), ["shaders/blur.wesl"]);
    assert!(rebuilt().is_empty());
}
