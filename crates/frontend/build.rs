//! Generates two parsers from the one grammar. `src/syntax/parsers.rs` says when each is used.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

const GRAMMAR: &str = "src/syntax/grammar.lalrpop";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed={GRAMMAR}");
    let (grammar, out) = (fs::read_to_string(GRAMMAR)?, PathBuf::from(env::var_os("OUT_DIR").ok_or("no OUT_DIR")?));
    for style in ["recursive_ascent", "table_driven"] {
        let path = out.join(style).with_extension("lalrpop");
        fs::write(&path, grammar.replacen("\ngrammar<", &format!("\n#[{style}] grammar<"), 1))?;
        lalrpop::Configuration::new().set_out_dir(&out).process_file(path)?;
    }
    Ok(empty_expectations(&out.join("recursive_ascent.rs"))?)
}

/// Each state lists the tokens that it expects, one a line, for its error. Only the table-driven parser's errors are
/// shown, and the code that makes these lists would be most of the other's size and build time.
fn empty_expectations(parser: &Path) -> io::Result<()> {
    let code = fs::read_to_string(parser)?;
    let kept = code.split_inclusive('\n').filter(|line| !line.trim_end().ends_with("\"###.to_string(),"));
    fs::write(parser, String::from_iter(kept))
}
