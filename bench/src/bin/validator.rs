//! Times shc's validator beside spirv-val, on the modules that shc builds.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Instant;

use clap::Parser;
use shc_bench::{Inputs, NAME_WIDTH, Result, geometric_mean, shc_default};

/// spirv-val's time on this is what it costs to start the program.
const EMPTY_SHADER: &str = "@compute @workgroup_size(1) fn main() {}";

/// Times `shc::spirv::validate` beside spirv-val, less the time that spirv-val takes to start.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// How many modules to time, from the largest down. On small ones, spirv-val's start hides its work
    #[arg(long, default_value_t = 6, value_parser = clap::value_parser!(u32).range(1..))]
    largest: u32,
    /// How many turns each takes. The quickest counts
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    turns: u32,
    /// The `spirv-val` command
    #[arg(long, default_value = "spirv-val")]
    spirv_val: PathBuf,
}

fn main() -> ExitCode {
    shc_bench::exit_code(run(&Args::parse()))
}

fn run(args: &Args) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (empty, file) = (folder.path().join("empty.spv"), folder.path().join("module.spv"));
    shc_bench::save(&empty, &shc_default(EMPTY_SHADER)?)?;
    let shaders = args.inputs.load()?;
    let mut modules =
        shaders.iter().map(|shader| Ok((shader, shc_default(&shader.text)?))).collect::<Result<Vec<_>>>()?;
    modules.sort_by_key(|(_, words)| std::cmp::Reverse(words.len()));

    println!("{:NAME_WIDTH$}       KB   shc µs  spirv-val µs    ratio", "");
    let mut ratios = Vec::new();
    for (shader, words) in modules.iter().take(args.largest as usize) {
        shc_bench::save(&file, words)?;
        let [mut ours, mut theirs, mut start] = [f64::MAX; 3];
        for _ in 0..args.turns {
            ours = ours.min(time(|| Ok(shc::spirv::validate(black_box(words), shc::Target::Vulkan1_1)?))?);
            theirs = theirs.min(time(|| spirv_val(args, &file))?);
            start = start.min(time(|| spirv_val(args, &empty))?);
        }
        let (size, theirs) = (words.len() as f64 * 4e-3, (theirs - start).max(0.0));
        println!("{}{size:9.1}{ours:9.1}{theirs:14.0}{:9.0}", shader.label(), theirs / ours);
        ratios.push(theirs / ours);
    }
    let least = ratios.iter().copied().fold(f64::MAX, f64::min);
    println!(
        "\nshc is {:.0}x spirv-val (geometric mean), {least:.0}x at the least",
        geometric_mean(ratios.into_iter())
    );
    Ok(())
}

/// In microseconds.
fn time(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work().map(|()| start.elapsed().as_secs_f64() * 1e6)
}

fn spirv_val(args: &Args, file: &Path) -> Result<()> {
    shc_bench::finish(Command::new(&args.spirv_val).args(["--target-env", "vulkan1.1"]).arg(file))
}
