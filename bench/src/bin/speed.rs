//! Times shc and naga side by side in one process, on the system allocator.
//!
//! An engine meets each shader once, with branch predictors and caches that other shaders have trained. So in a round
//! each compiler builds every file once, and a file keeps its best round. Looping over one file would flatter shc.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;
use shc_bench::{Compiler, Inputs, NAGA, NAME_WIDTH, Result, Shader, geometric_mean, shc_default, shc_raw};

const STAGES: [&str; 6] = ["parse", "check", "lower", "optimise", "emit", "validate"];

/// Times shc by stage and as a whole, beside naga if built with `--features naga`.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// How many times each compiler goes through all the files
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// For a profiler: only run this many rounds of shc, and time nothing
    #[arg(long, value_name = "ROUNDS")]
    profile: Option<u32>,
    /// With --profile: use -O0 and no validator
    #[arg(long, requires = "profile")]
    raw: bool,
    /// Draw the ratios into this SVG file
    #[cfg(feature = "naga")]
    #[arg(long, value_name = "FILE")]
    chart: Option<std::path::PathBuf>,
}

/// The best times for one file, in microseconds.
struct Row {
    stages: [f64; STAGES.len()],
    default: f64,
    raw: f64,
    naga: Option<f64>,
}

type Time = fn(&Row) -> f64;

const MODES: [(&str, Time); 2] = [("default", |row| row.default), ("-O0, validator off", |row| row.raw)];

fn main() -> ExitCode {
    shc_bench::exit_code(run(&Args::parse()))
}

fn run(args: &Args) -> Result<()> {
    let shaders = args.inputs.load()?;
    if let Some(rounds) = args.profile {
        return profiled(&shaders, if args.raw { shc_raw } else { shc_default }, rounds);
    }
    if cfg!(debug_assertions) {
        println!("This is not a release build, so its figures mean little.");
    }
    let stages: String = STAGES.iter().map(|stage| format!("{stage:>9}")).collect();
    let peer = if NAGA.is_some() { "     naga  default    raw" } else { "" };
    println!("{:NAME_WIDTH$}     KB{stages}  default      raw{peer}", "microseconds");
    let rows = measure(&shaders, args.rounds)?;
    for (shader, row) in shaders.iter().zip(&rows) {
        let times: String =
            row.stages.iter().chain([&row.default, &row.raw]).map(|time| format!("{time:9.1}")).collect();
        let peer = row.naga.map(|naga| format!("{naga:9.1}{:8.2}x{:6.2}x", naga / row.default, naga / row.raw));
        println!("{}{:7.1}{times}{}", shader.label(), shader.text.len() as f64 / 1e3, peer.unwrap_or_default());
    }
    summarize(&rows);
    #[cfg(feature = "naga")]
    if let Some(path) = &args.chart {
        let sized = || shaders.iter().map(|shader| shader.text.len() as f64 / 1e3).zip(&rows);
        let points = |time: Time| sized().filter_map(|(size, row)| Some((size, row.naga? / time(row)))).collect();
        shc_bench::chart::draw(path, MODES.map(|(name, time)| (name, points(time))))?;
    }
    Ok(())
}

/// Kept out of line, for `valgrind --tool=callgrind --toggle-collect='*profiled*'`.
#[inline(never)]
fn profiled(shaders: &[Shader], compile: Compiler, rounds: u32) -> Result<()> {
    (0..rounds).try_for_each(|_| shaders.iter().try_for_each(|shader| black_box(compile(&shader.text)).map(drop)))
}

fn measure(shaders: &[Shader], rounds: u32) -> Result<Vec<Row>> {
    let unmeasured = vec![f64::MAX; shaders.len()];
    let (mut default, mut raw, mut naga) = (unmeasured.clone(), unmeasured.clone(), unmeasured);
    for _ in 0..rounds {
        build_each_once(shaders, shc_default, &mut default)?;
        if let Some(peer) = NAGA {
            build_each_once(shaders, peer, &mut naga)?;
        }
        build_each_once(shaders, shc_raw, &mut raw)?;
    }
    let row = |file: usize| Row {
        stages: [f64::MAX; STAGES.len()],
        default: default[file],
        raw: raw[file],
        naga: NAGA.map(|_| naga[file]),
    };
    let mut rows: Vec<_> = (0..shaders.len()).map(row).collect();
    // The stages have rounds of their own, so that they give shc no practice which naga lacks.
    for _ in 0..rounds {
        for (shader, row) in shaders.iter().zip(&mut rows) {
            for (best, time) in row.stages.iter_mut().zip(by_stage(&shader.text)?) {
                *best = best.min(microseconds(time));
            }
        }
    }
    Ok(rows)
}

/// One compiler's round, which lowers each file's time in `best`.
fn build_each_once(shaders: &[Shader], compile: Compiler, best: &mut [f64]) -> Result<()> {
    for (shader, best) in shaders.iter().zip(best) {
        let start = Instant::now();
        black_box(compile(black_box(&shader.text)))?;
        *best = best.min(microseconds(start.elapsed()));
    }
    Ok(())
}

fn microseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e6
}

/// Does what `shc::compile` does by default, and gives each stage's time. Freeing the results is in none.
fn by_stage(source: &str) -> Result<[Duration; STAGES.len()]> {
    let mut times = [Duration::ZERO; STAGES.len()];
    let (mut last, mut stages) = (Instant::now(), times.iter_mut());
    let mut lap = || {
        let now = Instant::now();
        *stages.next().expect("one time for each stage") = now - std::mem::replace(&mut last, now);
    };
    let ast = shc_frontend::parse(source).map_err(|_| "parsing failed")?;
    lap();
    let (program, mut store) = shc_sema::check(ast, &Default::default()).map_err(|_| "checking failed")?;
    let pipeline =
        shc_sema::specialize(&program, &mut store, &Default::default()).map_err(|_| "specializing failed")?;
    lap();
    let mut module =
        shc_lower::lower(&program, &pipeline, store, &Default::default()).map_err(|error| error.message)?;
    lap();
    shc_opt::optimize(&mut module);
    lap();
    let output = shc_spirv_out::emit(&module, &[])?;
    lap();
    shc::spirv::validate(&output.words, shc::Target::default())?;
    lap();
    Ok(times)
}

fn summarize(rows: &[Row]) {
    let whose = if NAGA.is_some() { "naga's" } else { "the default build's" };
    println!("\nShares of {whose} time, geometric mean of {} files:", rows.len());
    for (index, stage) in STAGES.iter().enumerate() {
        let share = geometric_mean(rows.iter().map(|row| row.stages[index] / row.naga.unwrap_or(row.default)));
        println!("  {stage:9}{:5.1}%", 100.0 * share);
    }
    for (name, time) in MODES {
        let mean_time = geometric_mean(rows.iter().map(time));
        match rows.iter().map(|row| Some(row.naga? / time(row))).collect::<Option<Vec<_>>>() {
            Some(ratios) => {
                let (mean, least) =
                    (geometric_mean(ratios.iter().copied()), ratios.iter().copied().fold(f64::MAX, f64::min));
                println!(
                    "{name}: {mean:.2}x naga (geometric mean; {mean_time:.1} microseconds), {least:.2}x at the least"
                );
            }
            None => println!("{name}: {mean_time:.1} microseconds (geometric mean); `--features naga` adds the peer"),
        }
    }
}
