//! The C API as C programs meet it.
#![cfg(target_os = "linux")]

mod adoption;
mod cmake;
mod header;

use std::path::{Path, PathBuf};
use std::process::Command;

use shc_tests::tools;

fn package() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Cargo puts the libraries beside the test's own executable.
fn library(file: &str) -> PathBuf {
    std::env::current_exe().unwrap().with_file_name(file)
}

fn run(command: &mut Command) -> String {
    let done = command.output().unwrap();
    let printed = format!("{}{}", String::from_utf8_lossy(&done.stdout), String::from_utf8_lossy(&done.stderr));
    assert!(done.status.success(), "{command:?} failed:\n{printed}");
    printed
}

fn c_compiler() -> Option<Command> {
    let mut command = Command::new(tools::find("cc")?);
    command.args(["-std=c11", "-pedantic", "-Wall", "-Wextra", "-Werror", "-I"]).arg(package().join("include"));
    Some(command)
}

/// Builds `every_function.c` against a library, and runs it behind `wrapper`.
fn exercise(library_file: &str, wrapper: &[&str]) {
    let Some(mut cc) = c_compiler() else { return };
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("every_function");
    cc.arg(package().join("tests/c/every_function.c")).arg(library(library_file));
    run(cc.args(["-lm", "-lpthread", "-ldl", "-o"]).arg(&program));
    std::fs::write(
        folder.path().join("main.wesl"),
        "import extra::size::WIDTH; @compute @workgroup_size(WIDTH) fn main() {}",
    )
    .unwrap();
    std::fs::create_dir(folder.path().join("extra")).unwrap();
    std::fs::write(folder.path().join("extra/size.wesl"), "const WIDTH = 8;").unwrap();
    let printed = run(Command::new("env").args(wrapper).arg(program).current_dir(&folder));
    assert!(printed.contains(concat!("all passed with shc ", env!("CARGO_PKG_VERSION"))), "{printed}");
}

#[test]
fn the_static_library_works() {
    exercise("libshc_c.a", &[]);
}

#[test]
fn the_shared_library_works_and_leaks_nothing() {
    if tools::find("valgrind").is_some() {
        exercise(
            "libshc_c.so",
            &[
                "valgrind",
                "--error-exitcode=9",
                "--leak-check=full",
                "--errors-for-leak-kinds=definite,indirect,possible",
            ],
        );
    }
}
