//! Generated programs, against the generator's own evaluation: in the interpreter, and on Vulkan.

use std::env;
use std::ops::Range;

use fastrand::Rng;
use shc::{Dialect, Feature, Lowering, OptLevel, Options, Target};
use shc_tests::gpu::{Gpu, Job, Resource, Shader};
use shc_tests::interpreter::{Buffers, Dispatch, Trap};
use shc_tests::{Result, assert_each, from_bytes, to_bytes};

use crate::generator::{Module, Scope, WildIndices};

/// `SHC_SEEDS=1000..21000` runs those programs in place of the `usual` few. Each module gets `batch` of them.
fn batches(usual: u64, batch: u64) -> Vec<Range<u64>> {
    let seeds = env::var("SHC_SEEDS").map_or(0..usual, |text| {
        let (first, end) = text.split_once("..").expect("SHC_SEEDS is FIRST..END");
        first.parse().expect("a first seed")..end.parse().expect("an end")
    });
    seeds.clone().step_by(batch as usize).map(|first| first..(first + batch).min(seeds.end)).collect()
}

/// Any mix of the options that must not change what a well-defined program does, and what is well defined under them.
fn options(seed: u64) -> (Options, Scope) {
    let mut rng = Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let forced = if rng.bool() { &[Lowering::Bitfield, Lowering::Sign][..] } else { &[] };
    let target = [Target::Vulkan1_1, Target::Vulkan1_1, Target::Vulkan1_3][rng.usize(..3)];
    let mut seldom = || rng.u8(..8) == 0;
    let options = Options::default().target(target).loop_bounding(!seldom()).debug_info(seldom() && seldom());
    let options = forced.iter().copied().fold(options, Options::lower);
    let (options, wild_indices) = match (seldom(), seldom()) {
        (true, _) => (options.bounds_checks(false), WildIndices::Nowhere),
        // A robust device guards buffers alone, so every other check must stay.
        (_, true) => (options.feature(Feature::RobustBufferAccess2), WildIndices::OutsideBuffers),
        _ => (options, WildIndices::Anywhere),
    };
    let other_widths = rng.u8(..3) == 0;
    (options.dialect(if other_widths { Dialect::Wgpu } else { Dialect::Wgsl }), Scope { wild_indices, other_widths })
}

/// Binding 0 after `words`, a build of `module`, has run in the interpreter.
pub fn interpret(module: &Module, words: &[u32]) -> std::result::Result<Vec<u32>, Trap> {
    let inputs = (0..).zip([&module.buffer, &module.table, &module.words]);
    let mut buffers: Buffers = inputs.map(|(binding, input)| ((0, binding), to_bytes(input))).collect();
    Dispatch::new(words, "main").run(&mut buffers)?;
    Ok(from_bytes(&buffers[&(0, 0)]))
}

fn dispatch(gpu: &Gpu, module: &Module, words: &[u32]) -> Result<Vec<u32>> {
    let job = Job::compute(Shader::new(words, "main"), [1, 1, 1])
        .bind(0, 0, Resource::storage(&module.buffer))
        .bind(0, 1, Resource::uniform(&module.table))
        .bind(0, 2, Resource::storage(&module.words));
    Ok(gpu.run(&job)?.read(0, 0))
}

fn verify_each(batches: &[Range<u64>], run: impl Fn(&Module, &[u32]) -> Result<Vec<u32>> + Sync) {
    let verify = |seeds: &Range<u64>| {
        let (options, scope) = options(seeds.start);
        let module = Module::new(seeds.clone(), scope);
        let shader = shc::check(&module.source, &options)?;
        [OptLevel::None, OptLevel::Default].into_iter().try_for_each(|level| {
            let outcome = || -> Result {
                let output = shader.compile(&options.clone().opt_level(level))?;
                Ok(module.verify(&run(&module, output.words())?)?)
            };
            let shown = if shc_tests::only().is_some() { &module.source } else { "SHC_ONLY shows the source" };
            outcome().map_err(|failure| format!("at {level:?}, {failure}\n{shown}").into())
        })
    };
    assert_each(batches, |seeds| format!("seeds {seeds:?}"), verify);
}

#[test]
fn the_interpreter_gives_the_generators_results() {
    verify_each(&batches(1500, 1), |module, words| Ok(interpret(module, words)?));
}

/// Several programs share a module, since a pipeline costs more than a program.
#[test]
fn the_driver_gives_the_generators_results() {
    let Some(gpu) = Gpu::find() else { return };
    verify_each(&batches(96, 4), |module, words| dispatch(gpu, module, words));
}
