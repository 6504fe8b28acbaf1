//! What the output costs a Vulkan driver: the time to create a pipeline and to run it, for the shaders in `kernels/`.
//!
//! Creation is this process's CPU time, and a run is the wall time of a dispatch with a pipeline that has run before.
//! The contenders take turns, and each keeps its best.

use std::process::ExitCode;
use std::{env, iter};

use clap::Parser;
use cpu_time::ProcessTime;
use shc::{OptLevel, Options};
use shc_bench::{NAGA, Result, geometric_mean};
use shc_tests::gpu::{Gpu, Job, Resource, Shader};

const KERNELS: &[(&str, &str)] = &[
    ("blur", include_str!("../kernels/blur.wgsl")),
    ("bodies", include_str!("../kernels/bodies.wgsl")),
    ("divisors", include_str!("../kernels/divisors.wgsl")),
    ("histogram", include_str!("../kernels/histogram.wgsl")),
    ("limbs", include_str!("../kernels/limbs.wgsl")),
    ("matrix", include_str!("../kernels/matrix.wgsl")),
];
/// Every kernel reads this many words at binding 0, and writes as many at binding 1 with one invocation each.
const WORDS: u32 = 1 << 16;
const WORKGROUP_SIZE: u32 = 64;
/// For each pipeline. The first generates the machine code, and is not counted.
const RUNS: u32 = 4;

/// Times kernels on lavapipe: with each safety switch, and beside naga's output if built with `--features naga`.
#[derive(Parser)]
struct Args {
    /// How many times each contender runs each kernel
    #[arg(long, default_value_t = 15, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// `cargo bench` passes this
    #[arg(long = "bench", hide = true)]
    _bench: bool,
}

/// One compiler's output for one kernel, and its best times in milliseconds.
struct Contender {
    name: &'static str,
    words: Vec<u32>,
    /// lavapipe generates machine code at the first dispatch, so this includes running one workgroup.
    create: f64,
    run: f64,
}

fn main() -> ExitCode {
    shc_bench::exit_code(run(&Args::parse()))
}

fn run(args: &Args) -> Result<()> {
    if env::var("MESA_SHADER_CACHE_DISABLE").as_deref() != Ok("true") {
        return Err("set MESA_SHADER_CACHE_DISABLE=true, or the driver compiles each kernel only once".into());
    }
    let gpu = Gpu::find().ok_or("no Vulkan driver")?;
    let mut kernels = Vec::new();
    for (name, source) in KERNELS {
        let mut contenders = contenders(source)?;
        measure(gpu, &mut contenders, args.rounds).map_err(|error| format!("{name}: {error}"))?;
        println!("{name:24}    bytes  create ms     run ms");
        for contender in &contenders {
            let [bytes, create, run] = contender.costs();
            println!("  {:22}{bytes:9}{create:11.1}{run:11.1}", contender.name);
        }
        kernels.push(contenders);
    }
    println!("\nAs a share of shc's default, geometric mean of {} kernels:", kernels.len());
    for (index, Contender { name, .. }) in kernels[0].iter().enumerate().skip(1) {
        let share =
            |cost: usize| geometric_mean(kernels.iter().map(|all| all[index].costs()[cost] / all[0].costs()[cost]));
        println!("  {name:22}{:9.2}{:11.2}{:11.2}", share(0), share(1), share(2));
    }
    Ok(())
}

/// The default build comes first.
fn contenders(source: &str) -> Result<Vec<Contender>> {
    let switches = [
        ("shc", Options::default()),
        ("-O0", Options::default().opt_level(OptLevel::None)),
        ("--no-bounds-checks", Options::default().bounds_checks(false)),
        ("--no-workgroup-zeroing", Options::default().workgroup_zeroing(false)),
        ("--no-division-guards", Options::default().division_guards(false)),
        ("--loop-bounding", Options::default().loop_bounding(true)),
    ];
    let ours = switches.into_iter().map(|(name, options)| Ok((name, shc::compile(source, &options)?.into_words())));
    let outputs = ours.chain(NAGA.map(|naga| naga(source).map(|words| ("naga", words))));
    let contender = |(name, words)| Contender { name, words, create: f64::MAX, run: f64::MAX };
    outputs.map(|output| output.map(contender)).collect()
}

fn measure(gpu: &Gpu, contenders: &mut [Contender], rounds: u32) -> Result<()> {
    let scrambled = |word: &u32| Some(word.wrapping_mul(0x2c92_77b5).wrapping_add(1).rotate_left(13));
    let input: Vec<_> = iter::successors(Some(1), scrambled).take(WORDS as usize).collect();
    let mut expected = None;
    for _ in 0..rounds {
        for contender in &mut *contenders {
            let (first, whole) = (job(contender, &input, 1), job(contender, &input, WORDS / WORKGROUP_SIZE));
            let start = ProcessTime::try_now()?;
            gpu.run(&first).map_err(|error| error.to_string())?;
            contender.create = contender.create.min(start.try_elapsed()?.as_secs_f64() * 1e3);

            let results = gpu.run(&whole.repeat(RUNS)).map_err(|error| error.to_string())?;
            let warm = results.run_times[1..].iter().map(|time| time.as_secs_f64() * 1e3);
            contender.run = warm.fold(contender.run, f64::min);
            let output: Vec<u32> = results.read(0, 1);
            // A float that was rounded another way may become the next integer.
            let expected = expected.get_or_insert_with(|| output.clone());
            if iter::zip(&output, expected).any(|(found, expected)| found.abs_diff(*expected) > 1) {
                return Err(format!("{} gives other results than the default build", contender.name).into());
            }
        }
    }
    Ok(())
}

fn job(contender: &Contender, input: &[u32], workgroups: u32) -> Job {
    let job = Job::compute(Shader::new(&contender.words[..], "main"), [workgroups, 1, 1]);
    job.bind(0, 0, Resource::storage(input)).bind(0, 1, Resource::storage(&vec![0u32; input.len()]))
}

impl Contender {
    /// Its size in bytes, and the times to create and to run it.
    fn costs(&self) -> [f64; 3] {
        [size_of_val(&self.words[..]) as f64, self.create, self.run]
    }
}
