//! Generates two parsers from the one grammar. `src/syntax/parsers.rs` says when each is used.

use std::path::PathBuf;
use std::{env, fs};

const GRAMMAR: &str = "src/syntax/grammar.lalrpop";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed={GRAMMAR}");
    let (grammar, out) = (fs::read_to_string(GRAMMAR)?, PathBuf::from(env::var_os("OUT_DIR").ok_or("no OUT_DIR")?));
    for style in ["recursive_ascent", "table_driven"] {
        let path = out.join(style).with_extension("lalrpop");
        fs::write(&path, grammar.replacen("\ngrammar<", &format!("\n#[{style}] grammar<"), 1))?;
        lalrpop::Configuration::new().set_out_dir(&out).process_file(path)?;
    }
    Ok(())
}
