//! The ways in for a project that has no copy of shc: `FetchContent`, an installed package, and pkg-config.

use std::fs;
use std::path::Path;
use std::process::Command;

use shc_tests::{tools, workspace};

use crate::{library, run};

/// One shader in two permutations, and two shaders of one name.
const LISTS: &str = r#"
cmake_minimum_required(VERSION 3.21)
project(game C)
if(FETCH)
    include(FetchContent)
    FetchContent_Declare(shc SOURCE_DIR "${FETCH}")
    FetchContent_MakeAvailable(shc)
else()
    find_package(shc 0.1 REQUIRED)
endif()
add_executable(game main.c)
target_link_libraries(game PRIVATE shc::shc)
shc_add_shaders(game FORMAT c-header RELATIVE_TO gpu SOURCES gpu/sky/pass.wesl gpu/sea/pass.wesl)
shc_add_shaders(game FORMAT c-header RELATIVE_TO gpu SOURCES gpu/sky/pass.wesl SUFFIX "${SUFFIX}" OPTIONS -D FOG)
"#;

const MAIN: &str = r#"
#include <shc.h>
#include "sea/pass.h"
#include "sky/pass.h"
#include "sky/pass_fog.h"
_Static_assert(sizeof sky_pass_spv < sizeof sky_pass_fog_spv && sizeof sky_pass_spv < sizeof sea_pass_spv, "");
int main(void) { return shc_result_status(shc_validate(sky_pass_fog_spv, sizeof sky_pass_fog_spv / 4, NULL)); }
"#;

#[test]
fn a_project_fetches_shc_or_finds_it_installed() {
    let [Some(cmake), Some(_), Some(pkg_config)] = ["cmake", "ninja", "pkg-config"].map(tools::find) else { return };
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for (name, text) in [
        ("game/CMakeLists.txt", LISTS),
        ("game/main.c", MAIN),
        ("game/gpu/sky/pass.wesl", "@fragment fn main() {} @if(FOG) @fragment fn fog() {}"),
        ("game/gpu/sea/pass.wesl", "@fragment fn main() { discard; } @fragment fn foam() {}"),
    ] {
        fs::create_dir_all(path(name).parent().unwrap()).unwrap();
        fs::write(path(name), text).unwrap();
    }
    let define = |name: &str, value: &Path| format!("-D{name}={}", value.display());
    let configure = |build: &str, suffix: &str| {
        let mut command = Command::new(&cmake);
        command.args(["-G", "Ninja", "-S", "game", "-B", build]).arg(format!("-DSUFFIX={suffix}")).current_dir(&folder);
        command
    };
    let build = |build: &str| {
        let log = run(Command::new(&cmake).arg("--build").arg(path(build)));
        run(&mut Command::new(path(build).join("game")));
        log.matches("Compiling shader").count()
    };

    // Sharing the tests' own folder of Cargo spares building the dependencies again.
    let target = library("").ancestors().nth(2).unwrap().to_owned();
    let cargo = [define("SHC_CARGO", env!("CARGO").as_ref()), define("SHC_CARGO_TARGET_DIR", &target)];
    run(configure("fetched", "_fog")
        .arg(define("FETCH", workspace()))
        .args(cargo)
        .args(["-DSHC_CARGO_PROFILE=dev", "-DSHC_INSTALL=ON"]));
    assert_eq!([build("fetched"), build("fetched")], [3, 0]);

    run(Command::new(&cmake).arg("--install").arg(path("fetched")).arg("--prefix").arg(path("staged")));
    fs::rename(path("staged"), path("installed")).unwrap();
    let prefix = define("CMAKE_PREFIX_PATH", &path("installed"));
    run(configure("found", "_fog").arg(&prefix));
    assert_eq!(build("found"), 3);
    let clash = configure("clash", "").arg(&prefix).output().unwrap();
    assert!(!clash.status.success() && String::from_utf8_lossy(&clash.stderr).contains("SUFFIX"));

    let folders =
        std::env::join_paths(["lib", "lib64"].map(|lib| path("installed").join(lib).join("pkgconfig"))).unwrap();
    let flags = run(Command::new(pkg_config).args(["--cflags", "--libs", "shc"]).env("PKG_CONFIG_PATH", folders));
    run(Command::new("cc")
        .args(["game/main.c", "-Ifound/game_shaders", "-o", "plain"])
        .args(flags.split_whitespace())
        .current_dir(&folder));
    run(&mut Command::new(path("plain")));
}
