//! Shaders built by shc and run on Vulkan, under the validation layer and with only the features that reflection
//! lists. Expected values come from the WGSL specification or from the CPU.

mod compute;
mod lowering;
mod reflection;
mod render;
mod safe_defaults;
mod sampled_textures;
mod storage_textures;

use shc::Target::{Vulkan1_1, Vulkan1_3};
use shc_tests::builds::Bench;
use shc_tests::builds::Variant::{self, Optimised, Unoptimised};
use shc_tests::gpu::Setup;
use shc_tests::{Result, ensure};

/// The builds that each shader is run in. Later targets lower `discard` and copies in other ways.
const BUILDS: &[Variant] = &[Optimised(Vulkan1_1), Unoptimised(Vulkan1_1), Optimised(Vulkan1_3)];

/// The corners of a triangle that covers the viewport, counter-clockwise. `uv` is 0 at its bottom left and 1 at its top right.
const COVER: &str = "
    fn cover_uv(vertex: u32) -> vec2f { return vec2f(f32(vertex & 1) * 2, f32(vertex & 2)); }
    fn cover(vertex: u32) -> vec4f { return vec4f(cover_uv(vertex) * 2 - 1, 0.5, 1); }
    @vertex fn plain(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f { return cover(vertex); }
";

fn bench() -> Option<Bench> {
    Bench::find(Setup::Validated, BUILDS)
}

/// Whether two lists of floats agree, but for the rounding of interpolation, filtering and normalised formats.
fn close(found: &[f32], expected: &[f32]) -> bool {
    let near = |(found, expected): (&f32, &f32)| (found - expected).abs() <= 2e-5 * expected.abs().max(1.0);
    found.len() == expected.len() && found.iter().zip(expected).all(near)
}

fn ensure_close(what: &str, found: &[f32], expected: &[f32]) -> Result {
    ensure!(close(found, expected), "{what} is {found:?}, not {expected:?}");
    Ok(())
}
