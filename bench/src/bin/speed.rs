//! Times shc and naga side by side in one process, on the system allocator.
//!
//! The contenders take turns, and each keeps its best batch, so that a busy machine slows them alike.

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
    /// How many batches each contender runs on each file
    #[arg(long, default_value_t = 40, value_parser = clap::value_parser!(u32).range(1..))]
    batches: u32,
    /// The length of a batch in milliseconds
    #[arg(long, default_value_t = 1)]
    batch_ms: u64,
    /// For a profiler: only compile each file this many times with shc, and time nothing
    #[arg(long, value_name = "TIMES")]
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
    if let Some(times) = args.profile {
        return profiled(&shaders, if args.raw { shc_raw } else { shc_default }, times);
    }
    if cfg!(debug_assertions) {
        println!("This is not a release build, so its figures mean little.");
    }
    let stages: String = STAGES.iter().map(|stage| format!("{stage:>9}")).collect();
    let peer = if NAGA.is_some() { "     naga  default    raw" } else { "" };
    println!("{:NAME_WIDTH$}     KB{stages}  default      raw{peer}", "microseconds");
    let mut rows = Vec::new();
    for shader in &shaders {
        let row = measure(&shader.text, args)?;
        let times: String =
            row.stages.iter().chain([&row.default, &row.raw]).map(|time| format!("{time:9.1}")).collect();
        let peer = row.naga.map(|naga| format!("{naga:9.1}{:8.2}x{:6.2}x", naga / row.default, naga / row.raw));
        println!("{}{:7.1}{times}{}", shader.label(), shader.text.len() as f64 / 1e3, peer.unwrap_or_default());
        rows.push(row);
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
fn profiled(shaders: &[Shader], compile: Compiler, times: u32) -> Result<()> {
    shaders.iter().try_for_each(|shader| (0..times).try_for_each(|_| black_box(compile(&shader.text)).map(drop)))
}

fn measure(source: &str, args: &Args) -> Result<Row> {
    let length = Duration::from_millis(args.batch_ms);
    let whole = |compile: Compiler| batch(length, || black_box(compile(black_box(source))).map(drop));
    let mut best =
        Row { stages: [f64::MAX; STAGES.len()], default: f64::MAX, raw: f64::MAX, naga: NAGA.map(|_| f64::MAX) };
    for _ in 0..args.batches {
        best.default = best.default.min(whole(shc_default)?);
        best.raw = best.raw.min(whole(shc_raw)?);
        if let (Some(naga), Some(time)) = (NAGA, &mut best.naga) {
            *time = time.min(whole(naga)?);
        }
        let (mut totals, mut runs) = ([Duration::ZERO; STAGES.len()], 0.0);
        batch(length, || by_stage(source, &mut totals).map(|()| runs += 1.0))?;
        for (time, total) in best.stages.iter_mut().zip(totals) {
            *time = time.min(total.as_secs_f64() * 1e6 / runs);
        }
    }
    Ok(best)
}

/// Repeats `work` for `length`, and gives its mean time in microseconds.
fn batch(length: Duration, mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    let (start, mut runs) = (Instant::now(), 0.0);
    loop {
        work()?;
        runs += 1.0;
        if start.elapsed() >= length {
            return Ok(start.elapsed().as_secs_f64() * 1e6 / runs);
        }
    }
}

/// Does what `shc::compile` does by default, adding each stage's time to `totals`. Freeing the results is in none.
fn by_stage(source: &str, totals: &mut [Duration; STAGES.len()]) -> Result<()> {
    let (mut last, mut totals) = (Instant::now(), totals.iter_mut());
    let mut lap = || {
        let now = Instant::now();
        *totals.next().expect("one total for each stage") += now - std::mem::replace(&mut last, now);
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
    Ok(())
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
