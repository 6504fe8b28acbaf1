//! Compiles `rules/*.rules` to the matchers that `src/rules/mod.rs` includes, and refuses ill-typed rules.

#[path = "rulegen/emit.rs"]
mod emit;
mod rulegen;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=rules");
    match rulegen::load(Path::new("rules")) {
        Ok(rules) => {
            let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
            fs::write(folder.join("rules.rs"), emit::matchers(&rules))?;
        }
        Err(message) => println!("cargo::error={message}"),
    }
    Ok(())
}
