//! The three ways to give wgpu a shader that shc has built. `docs/wgpu.md` compares them.

pub mod gpu;
pub mod scene;

use std::borrow::Cow;

use shc::WgpuEntry;
use wgpu::{BindGroupLayoutEntry, BindingType, ShaderSource};

/// What goes wrong is only shown.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// How a shader reaches wgpu.
#[derive(Clone, Copy, Debug)]
pub enum Route {
    /// As one linked file of WGSL, which every back end and every browser takes.
    Wgsl,
    /// As SPIR-V, which naga reads and writes again for any native back end.
    SpirV,
    /// As SPIR-V that goes straight to Vulkan.
    Passthrough,
}

impl Route {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Wgsl, Self::SpirV, Self::Passthrough];
}

/// A module, and the overrides that a pipeline must still be given.
pub struct Loaded<'a> {
    /// It has all of the shader's entry points.
    pub module: wgpu::ShaderModule,
    /// For `PipelineCompilationOptions::constants`.
    pub constants: &'a [(&'a str, f64)],
}

/// Loads `shader` for a pipeline with these bind group layouts and overrides.
pub fn load<'a>(
    device: &wgpu::Device,
    shader: &shc::Shader,
    route: Route,
    groups: &[&[BindGroupLayoutEntry]],
    overrides: &'a [(&'a str, f64)],
) -> Result<Loaded<'a>> {
    let create = |source| device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let baked =
        overrides.iter().fold(shc::Options::default(), |options, &(name, value)| options.override_value(name, value));
    Ok(match route {
        Route::Wgsl => {
            let text = shader.wgsl(&shc::Options::default())?;
            Loaded { module: create(ShaderSource::Wgsl(text.into())), constants: overrides }
        }
        Route::SpirV => {
            let output = shader.compile(&baked)?;
            Loaded { module: create(ShaderSource::SpirV(output.words().to_vec().into())), constants: &[] }
        }
        Route::Passthrough => {
            let output = shader.compile(&baked.wgpu_passthrough(describe(groups)))?;
            Loaded { module: pass_through(device, shader, output.words()), constants: &[] }
        }
    })
}

/// Every entry of the layouts, used or not, since each moves the numbers of those after it.
fn describe(groups: &[&[BindGroupLayoutEntry]]) -> impl Iterator<Item = ((u32, u32), WgpuEntry)> {
    groups.iter().zip(0..).flat_map(|(entries, group)| {
        entries.iter().map(move |entry| {
            let holds = match (entry.ty, entry.count) {
                (BindingType::ExternalTexture, _) => WgpuEntry::ExternalTexture,
                (_, Some(count)) => WgpuEntry::Array(count),
                (_, None) => WgpuEntry::Single,
            };
            ((group, entry.binding), holds)
        })
    })
}

#[expect(unsafe_code, reason = "wgpu cannot check a module that it passes through")]
fn pass_through(device: &wgpu::Device, shader: &shc::Shader, words: &[u32]) -> wgpu::ShaderModule {
    // Only Metal reads the workgroup size.
    let entry_point =
        |(name, _)| wgpu::PassthroughShaderEntryPoint { name: Cow::Borrowed(name), workgroup_size: (0, 0, 0) };
    let descriptor = wgpu::ShaderModuleDescriptorPassthrough {
        entry_points: shader.entry_points().map(entry_point).collect(),
        spirv: Some(words.into()),
        ..Default::default()
    };
    // SAFETY: shc has validated the module and kept its bounds checks, and has built it for the layouts that the
    // caller's pipeline uses, whose entries have the types that the shader declares.
    unsafe { device.create_shader_module_passthrough(descriptor) }
}
