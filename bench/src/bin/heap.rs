//! The peak heap of shc and naga. It is a program of its own because counting allocations would slow the timings.

use std::process::ExitCode;

use clap::Parser;
use peak_alloc::PeakAlloc;
use shc_bench::{Compiler, Inputs, NAGA, NAME_WIDTH, Result, geometric_mean, shc_default};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// Measures the peak heap of a default build, beside naga's if built with `--features naga`.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    inputs: Inputs,
}

fn main() -> ExitCode {
    shc_bench::exit_code(run(&Args::parse()))
}

fn run(args: &Args) -> Result<()> {
    let (shaders, mut ratios) = (args.inputs.load()?, Vec::new());
    println!("{:NAME_WIDTH$}   source      shc{}", "KB", if NAGA.is_some() { "     naga  shc/naga" } else { "" });
    for shader in &shaders {
        let ours = peak(shc_default, &shader.text)?;
        print!("{}{:9.1}{ours:9.1}", shader.label(), shader.text.len() as f64 / 1e3);
        if let Some(naga) = NAGA {
            let theirs = peak(naga, &shader.text)?;
            print!("{theirs:9.1}{:10.2}", ours / theirs);
            ratios.push(ours / theirs);
        }
        println!();
    }
    if let Some(most) = ratios.iter().copied().reduce(f64::max) {
        println!(
            "\nshc's peak is {:.2} of naga's (geometric mean), {most:.2} at the most",
            geometric_mean(ratios.into_iter())
        );
    }
    Ok(())
}

/// In kilobytes, over what was in use before.
fn peak(compile: Compiler, source: &str) -> Result<f64> {
    HEAP.reset_peak_usage();
    let before = HEAP.current_usage();
    compile(source)?;
    Ok((HEAP.peak_usage() - before) as f64 / 1e3)
}
