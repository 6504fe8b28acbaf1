//! Shaders built by shc and run on Vulkan. Expected values come from the WGSL specification or from the CPU.

mod compute;
mod lowering;
mod reflection;
mod render;
mod safe_defaults;
mod sampled_textures;
mod storage_textures;

use shc::{OptLevel, Options, Target};
use shc_tests::gpu::Gpu;
use shc_tests::tools::SpirvTools;
use shc_tests::{Result, ensure};

/// The builds that each shader is run in. Later targets lower `discard`, copies and zeroing in other ways.
const BUILDS: &[(Option<OptLevel>, Target, &str)] = &[
    (None, Target::Vulkan1_1, "vulkan1.1"),
    (Some(OptLevel::None), Target::Vulkan1_1, "vulkan1.1"),
    (None, Target::Vulkan1_3, "vulkan1.3"),
];

/// The corners of a triangle that covers the viewport, counter-clockwise. `uv` is 0 at its bottom left and 1 at its top right.
const COVER: &str = "
    fn cover_uv(vertex: u32) -> vec2f { return vec2f(f32(vertex & 1) * 2, f32(vertex & 2)); }
    fn cover(vertex: u32) -> vec4f { return vec4f(cover_uv(vertex) * 2 - 1, 0.5, 1); }
    @vertex fn plain(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f { return cover(vertex); }
";

/// The outside tools that these tests need.
struct Bench {
    gpu: &'static Gpu,
    spirv_tools: SpirvTools,
}

impl Bench {
    fn find() -> Option<Self> {
        Some(Self { gpu: Gpu::find()?, spirv_tools: SpirvTools::find()? })
    }

    /// Builds `source` in each of [`BUILDS`], checks it with spirv-val, and hands it to `test`.
    fn each_build(&self, source: &str, test: impl Fn(&[u32]) -> Result) -> Result {
        self.each_build_with(&Options::default(), source, test)
    }

    fn each_build_with(&self, options: &Options, source: &str, test: impl Fn(&[u32]) -> Result) -> Result {
        BUILDS.iter().try_for_each(|&(level, target, environment)| {
            let options = level.into_iter().fold(options.clone().target(target), Options::opt_level);
            let run = || {
                let output = shc::compile(source, &options)?;
                self.spirv_tools.validate(output.words(), environment)?;
                test(output.words())
            };
            let level = if level.is_some() { " at -O0" } else { "" };
            run().map_err(|failure| format!("for {environment}{level}: {failure}").into())
        })
    }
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
