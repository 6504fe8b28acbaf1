//! The size of shc's output, beside naga's as it is and after spirv-opt.

use std::process::{Command, ExitCode};

use clap::Parser;
use shc::{OptLevel, Options};
use shc_bench::{Inputs, NAGA, NAME_WIDTH, Result, geometric_mean};

/// Measures the output in bytes, beside naga's and spirv-opt's if built with `--features naga`. None bounds its loops.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    inputs: Inputs,
}

fn main() -> ExitCode {
    shc_bench::exit_code(run(&Args::parse()))
}

fn run(args: &Args) -> Result<()> {
    let shaders = args.inputs.load()?;
    let peer_columns = if NAGA.is_some() { "     naga     + -O    + -Os  shc/least" } else { "" };
    println!("{:NAME_WIDTH$}      shc  shc -O0{peer_columns}", "bytes");
    let (mut of_raw, mut of_naga, mut of_least) = (Vec::new(), Vec::new(), Vec::new());
    for shader in &shaders {
        let (ours, raw) = (shc_bytes(&shader.text, OptLevel::Default)?, shc_bytes(&shader.text, OptLevel::None)?);
        print!("{}{ours:9}{raw:9}", shader.label());
        of_raw.push(ours / raw);
        if let Some(naga) = NAGA {
            let words = naga(&shader.text)?;
            let (fast, small) = (optimised_bytes(&words, "-O")?, optimised_bytes(&words, "-Os")?);
            let (plain, least) = (bytes(&words), bytes(&words).min(fast).min(small));
            print!("{plain:9}{fast:9}{small:9}{:11.2}", ours / least);
            of_naga.push(ours / plain);
            of_least.push(ours / least);
        }
        println!();
    }
    println!("\nThe output of {} files, as a share of:", shaders.len());
    for (name, ratios) in [("shc -O0", of_raw), ("naga", of_naga), ("the least of naga's three", of_least)] {
        let Some(most) = ratios.iter().copied().reduce(f64::max) else { continue };
        let larger = ratios.iter().filter(|&&ratio| ratio > 1.0).count();
        let mean = geometric_mean(ratios.into_iter());
        println!("  {name}: {mean:.3} (geometric mean), {most:.3} at the most, larger for {larger} files");
    }
    Ok(())
}

fn shc_bytes(source: &str, level: OptLevel) -> Result<f64> {
    Ok(bytes(shc::compile(source, &Options::default().opt_level(level).loop_bounding(false))?.words()))
}

/// The size after spirv-opt, or NaN if it refuses the module, which `f64::min` then passes over.
fn optimised_bytes(words: &[u32], passes: &str) -> Result<f64> {
    let file = tempfile::NamedTempFile::new()?;
    shc_bench::save(file.path(), words)?;
    let done = Command::new("spirv-opt").arg(file.path()).args([passes, "-o", "-"]).output();
    let done = done.map_err(|error| format!("spirv-opt: {error}"))?;
    Ok(if done.status.success() { done.stdout.len() as f64 } else { f64::NAN })
}

fn bytes(words: &[u32]) -> f64 {
    size_of_val(words) as f64
}
