//! The language server, used from Neovim. The cases are in `cases.lua`.

use std::env;
use std::path::Path;
use std::process::Command;

#[test]
fn neovim_edits_a_project() {
    let Some(neovim) = shc_tests::tools::find("nvim") else { return };
    // The manual's lines for Neovim look for `shc` on `PATH`.
    let binaries = Path::new(env!("CARGO_BIN_EXE_shc")).parent().unwrap().to_owned();
    let path = env::join_paths([binaries].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap()))).unwrap();
    let mut command = Command::new(neovim);
    command.current_dir(shc_tests::workspace()).env("PATH", path);
    let run = command.args(["--clean", "-l", "cli/tests/neovim/cases.lua"]).output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
}
