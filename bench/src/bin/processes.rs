//! Times the `shc` command beside naga's: start-up, files and threads included.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use clap::Parser;
use shc_bench::{Inputs, Result};

/// Times one process on the smallest shader, and one batch build beside a loop over naga's command.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// The `shc` command
    #[arg(long, default_value = "target/release/shc")]
    shc: PathBuf,
    /// The `naga` command
    #[arg(long, default_value = "naga")]
    naga: PathBuf,
    /// How many turns each takes at the batch; the single shader gets fifty times as many
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    turns: u32,
}

fn main() -> ExitCode {
    shc_bench::exit_code(run(&Args::parse()))
}

fn run(args: &Args) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let naga = |file: &Path| quietly(Command::new(&args.naga).arg(file).arg(file.with_extension("naga.spv")));
    let shc = |files: &[PathBuf]| quietly(Command::new(&args.shc).arg("build").args(files));

    let mut shaders = args.inputs.load()?;
    shaders.sort_by_key(|shader| shader.text.len());
    let mut files = Vec::new();
    for (index, shader) in shaders.iter().enumerate() {
        let file = folder.path().join(format!("{index}.wgsl"));
        std::fs::write(&file, &shader.text)?;
        match naga(&file) {
            Ok(()) => files.push(file),
            Err(error) => println!("skipped {}: {error}", shader.path.display()),
        }
    }
    let smallest = files.first().ok_or("naga's command builds none of the shaders")?;

    let title = format!("one shader of {} bytes", smallest.metadata()?.len());
    race(&title, 50 * args.turns, || shc(&files[..1]), || naga(smallest))?;
    let title = format!("{} shaders", files.len());
    race(&title, args.turns, || shc(&files), || files.iter().try_for_each(|file| naga(file)))
}

fn quietly(command: &mut Command) -> Result<()> {
    shc_bench::finish(command.stdout(Stdio::null()).stderr(Stdio::null()))
}

/// The two take turns, so that a busy machine slows them alike, and each reports its median.
fn race(title: &str, turns: u32, shc: impl Fn() -> Result<()>, naga: impl Fn() -> Result<()>) -> Result<()> {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..turns {
        for (times, work) in times.iter_mut().zip([&shc as &dyn Fn() -> Result<()>, &naga]) {
            let start = Instant::now();
            work()?;
            times.push(start.elapsed());
        }
    }
    let [ours, theirs] = times.map(|mut times| {
        times.sort();
        times[times.len() / 2].as_secs_f64() * 1e3
    });
    println!("{title}: shc {ours:.2} ms, naga {theirs:.2} ms, {:.1}x", theirs / ours);
    Ok(())
}
