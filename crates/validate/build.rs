//! Turns rspirv's SPIR-V grammar into the tables that `src/grammar/tables.rs` includes.

mod tablegen;

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=tablegen");
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    fs::write(folder.join("tables.rs"), tablegen::tables())
}
