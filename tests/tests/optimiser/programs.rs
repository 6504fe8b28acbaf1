//! Generated programs on Vulkan, against the generator's own evaluation.

use std::env;
use std::ops::Range;

use fastrand::Rng;
use shc::{Lowering, OptLevel, Options, Target};
use shc_tests::gpu::{Gpu, Job, Resource, Shader};
use shc_tests::{Result, assert_each, ensure};

use crate::generator::{self, Program, WORDS};

/// Several programs share a module, since a pipeline costs more than a program.
const BATCH: u64 = 4;
/// Each has its own inputs.
const INVOCATIONS: usize = 8;

/// `SHC_SEEDS=1000..21000` runs those programs in place of the usual few.
fn seeds() -> Range<u64> {
    let Ok(text) = env::var("SHC_SEEDS") else { return 0..200 };
    let (first, end) = text.split_once("..").expect("SHC_SEEDS is FIRST..END");
    first.parse().expect("a first seed")..end.parse().expect("an end")
}

/// Any mix of the options that must not change what a well-defined program does.
fn options(rng: &mut Rng) -> Options {
    let forced = if rng.bool() { &[Lowering::Bitfield, Lowering::Sign][..] } else { &[] };
    let target = [Target::Vulkan1_1, Target::Vulkan1_1, Target::Vulkan1_3][rng.usize(..3)];
    let mut seldom = || rng.u8(..6) == 0;
    let options = Options::default().target(target).bounds_checks(!seldom()).loop_bounding(seldom());
    forced.iter().copied().fold(options.debug_info(seldom()), Options::lower)
}

fn run(gpu: &Gpu, seeds: Range<u64>) -> Result {
    let programs: Vec<_> = seeds.clone().map(Program::new).collect();
    let (source, mut rng) = (generator::module(&programs, INVOCATIONS), Rng::with_seed(seeds.start));
    let input: Vec<_> = (0..programs.len() * INVOCATIONS * WORDS).map(|_| generator::word(&mut rng)).collect();
    let mut expected = input.clone();
    expected.chunks_mut(WORDS).enumerate().for_each(|(index, own)| programs[index / INVOCATIONS].evaluate(own));

    let options = options(&mut rng);
    for level in [OptLevel::None, OptLevel::Default] {
        let output = shc::compile(&source, &options.clone().opt_level(level))?;
        let job = Job::compute(Shader::new(output.words(), "main"), [1, 1, 1]).bind(0, 0, Resource::storage(&input));
        let found = gpu.run(&job)?.read::<u32>(0, 0);
        let wrong = found.iter().zip(&expected).position(|(found, expected)| found != expected);
        let shown = if shc_tests::only().is_some() { &source } else { "SHC_ONLY shows the source" };
        let at = wrong.unwrap_or_default();
        ensure!(
            wrong.is_none(),
            "at {level:?}, word {} of program {} is {:#x}, not {:#x}\n{shown}",
            at % WORDS,
            programs[at / WORDS / INVOCATIONS].seed,
            found[at],
            expected[at]
        );
    }
    Ok(())
}

#[test]
fn generated_programs_give_the_generators_results() {
    let Some(gpu) = Gpu::find() else { return };
    let batches: Vec<_> =
        seeds().step_by(BATCH as usize).map(|first| first..(first + BATCH).min(seeds().end)).collect();
    assert_each(&batches, |batch| format!("seeds {batch:?}"), |batch| run(gpu, batch.clone()));
}
