//! wgpu's dialect and WebGPU's draft extensions, run on Vulkan under the validation layer.
//!
//! Expected values are computed on the CPU. Each device has only the features that reflection lists.

mod atomics;
mod floats;
mod integers;
mod leniencies;
mod matrices;
mod meshes;
mod printf;
mod queries;
mod ray_pipeline;
mod render;
mod scene;
mod texel_buffers;

use std::fmt::Debug;

use shc::Target::{Vulkan1_1, Vulkan1_2, Vulkan1_3};
use shc::{Dialect, Options};
use shc_tests::builds::Variant::{self, Mutated, Optimised, Unoptimised};
use shc_tests::builds::{Bench, Build};
use shc_tests::gpu::Setup;
use shc_tests::{Result, ensure};

const FROM_1_1: &[Variant] = &[Optimised(Vulkan1_1), Unoptimised(Vulkan1_2), Optimised(Vulkan1_3), Mutated(Vulkan1_2)];
/// For the stages that need SPIR-V 1.4.
const FROM_1_2: &[Variant] = &[Optimised(Vulkan1_2), Unoptimised(Vulkan1_2), Optimised(Vulkan1_3), Mutated(Vulkan1_2)];
/// For runs that are slow.
const TWO_LEVELS: &[Variant] = &[Optimised(Vulkan1_2), Unoptimised(Vulkan1_2)];

fn each_build_on(setup: Setup, variants: &[Variant], source: &str, test: impl Fn(&Build) -> Result) -> Result {
    let options = Options::default().dialect(Dialect::Wgpu);
    Bench::find(setup, variants).map_or(Ok(()), |bench| bench.each_build_with(&options, source, test))
}

fn each_build(source: &str, test: impl Fn(&Build) -> Result) -> Result {
    each_build_on(Setup::Validated, FROM_1_1, source, test)
}

/// As [`each_build`], and then with the layer checking each access and operand as the shader runs.
fn each_build_watched(variants: &[Variant], source: &str, test: impl Fn(&Build) -> Result) -> Result {
    each_build_on(Setup::Validated, variants, source, &test)?;
    each_build_on(Setup::Instrumented, TWO_LEVELS, source, &test)
}

fn ensure_equal<T: PartialEq + Debug>(what: &str, found: &[T], expected: &[T]) -> Result {
    ensure!(found == expected, "{what} is {found:?}, not {expected:?}");
    Ok(())
}

fn ensure_near(what: &str, found: &[f32], expected: &[f32]) -> Result {
    let near = |(found, expected): (&f32, &f32)| (found - expected).abs() <= 1e-4;
    let agree = found.len() == expected.len() && found.iter().zip(expected).all(near);
    ensure!(agree, "{what} is {found:?}, not {expected:?}");
    Ok(())
}
