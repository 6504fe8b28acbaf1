//! What to run and what came of it, as plain data.

use std::collections::BTreeMap;
use std::time::Duration;

use ash::vk;

use super::rays::{Instance, RayShaders};
use crate::{Scalar, from_bytes, to_bytes};

/// An entry point of a SPIR-V module.
#[derive(Clone)]
pub struct Shader {
    pub(super) words: Vec<u32>,
    pub(super) entry: String,
    pub(super) subgroup_size: Option<u32>,
    pub(super) flags: vk::PipelineShaderStageCreateFlags,
}

impl Shader {
    /// The entry point called `entry`.
    pub fn new(words: &[u32], entry: &str) -> Self {
        Self { words: words.to_vec(), entry: entry.to_owned(), subgroup_size: None, flags: Default::default() }
    }

    /// Asks the pipeline for the flags and the subgroup size that `output` reflects, if it has reflection.
    pub fn as_reflected(self, output: &shc::Output) -> Self {
        let Some(entry) = output.reflection().and_then(|all| all.entry_point(&self.entry)) else { return self };
        let flags = vk::PipelineShaderStageCreateFlags::from_raw(entry.stage_flags_to_vulkan());
        Self { flags, subgroup_size: entry.required_subgroup_size, ..self }
    }

    /// Requires a subgroup size of the pipeline.
    pub fn subgroup_size(self, size: u32) -> Self {
        Self { subgroup_size: Some(size), ..self }
    }
}

/// One dispatch or draw, with all that it reads and writes.
#[derive(Clone)]
pub struct Job {
    pub(super) work: Work,
    pub(super) bindings: BTreeMap<(u32, u32), Vec<Resource>>,
    pub(super) push_constants: Vec<u8>,
    pub(super) specialization: Vec<(u32, Vec<u8>)>,
    pub(super) runs: u32,
}

#[derive(Clone)]
pub(super) enum Work {
    Compute { shader: Shader, workgroups: [u32; 3] },
    Render { vertex: Shader, fragment: Shader, draw: Box<Draw> },
    Mesh { task: Option<Shader>, mesh: Shader, fragment: Shader, workgroups: [u32; 3], draw: Box<Draw> },
    Trace { shaders: Box<RayShaders>, size: [u32; 3] },
}

impl Work {
    pub fn stages(&self) -> Vec<(vk::ShaderStageFlags, &Shader)> {
        use vk::ShaderStageFlags as Stage;
        match self {
            Self::Compute { shader, .. } => vec![(Stage::COMPUTE, shader)],
            Self::Render { vertex, fragment, .. } => vec![(Stage::VERTEX, vertex), (Stage::FRAGMENT, fragment)],
            Self::Mesh { task, mesh, fragment, .. } => {
                let task = task.iter().map(|task| (Stage::TASK_EXT, task));
                task.chain([(Stage::MESH_EXT, mesh), (Stage::FRAGMENT, fragment)]).collect()
            }
            Self::Trace { shaders, .. } => shaders.stages(),
        }
    }
}

impl Job {
    fn new(work: Work) -> Self {
        Self { work, bindings: BTreeMap::new(), push_constants: Vec::new(), specialization: Vec::new(), runs: 1 }
    }

    /// A dispatch.
    pub fn compute(shader: Shader, workgroups: [u32; 3]) -> Self {
        Self::new(Work::Compute { shader, workgroups })
    }

    /// A draw.
    pub fn render(vertex: Shader, fragment: Shader, draw: Draw) -> Self {
        Self::new(Work::Render { vertex, fragment, draw: Box::new(draw) })
    }

    /// A draw of mesh shaders. `workgroups` are the task shader's, if there is one.
    pub fn mesh(task: Option<Shader>, mesh: Shader, fragment: Shader, workgroups: [u32; 3], draw: Draw) -> Self {
        Self::new(Work::Mesh { task, mesh, fragment, workgroups, draw: Box::new(draw) })
    }

    /// A launch of ray generation shaders.
    pub fn trace(shaders: RayShaders, size: [u32; 3]) -> Self {
        Self::new(Work::Trace { shaders: Box::new(shaders), size })
    }

    /// Binds one resource, visible to every stage.
    pub fn bind(self, group: u32, binding: u32, resource: Resource) -> Self {
        self.bind_array(group, binding, vec![resource])
    }

    /// Binds an array of resources of one kind.
    pub fn bind_array(mut self, group: u32, binding: u32, resources: Vec<Resource>) -> Self {
        assert!(!resources.is_empty(), "a binding needs a resource");
        self.bindings.insert((group, binding), resources);
        self
    }

    /// Sets the push constants, from offset 0.
    pub fn push_constants<T: Scalar>(self, values: &[T]) -> Self {
        Self { push_constants: to_bytes(values), ..self }
    }

    /// Sets a specialization constant in every stage. A `bool` is a `u32`.
    pub fn specialize(mut self, id: u32, value: impl Scalar) -> Self {
        self.specialization.push((id, to_bytes(&[value])));
        self
    }

    /// Submits the commands this many times with one pipeline, for timing.
    pub fn repeat(self, runs: u32) -> Self {
        Self { runs, ..self }
    }
}

/// What a descriptor refers to.
#[derive(Clone)]
pub enum Resource {
    /// A uniform buffer with these bytes.
    Uniform(Vec<u8>),
    /// A storage buffer with these bytes.
    Storage(Vec<u8>),
    /// A sampled image.
    Texture(Texture),
    /// A storage image.
    StorageTexture(Texture),
    /// A sampler.
    Sampler(Sampler),
    /// A storage texel buffer of this format, with these bytes.
    TexelBuffer(vk::Format, Vec<u8>),
    /// A top-level acceleration structure.
    Scene(Vec<Instance>),
}

impl Resource {
    /// A uniform buffer that holds `values`.
    pub fn uniform<T: Scalar>(values: &[T]) -> Self {
        Self::Uniform(to_bytes(values))
    }

    /// A storage buffer that holds `values`.
    pub fn storage<T: Scalar>(values: &[T]) -> Self {
        Self::Storage(to_bytes(values))
    }
}

/// An image, and a view of all of it.
#[derive(Clone)]
pub struct Texture {
    /// 1D, 2D, 3D or cube, arrayed or not.
    pub view: vk::ImageViewType,
    /// An uncompressed colour format, or `D32_SFLOAT`.
    pub format: vk::Format,
    /// Width, height and depth of level 0.
    pub size: [u32; 3],
    /// Array layers. A cube takes six.
    pub layers: u32,
    /// Mip levels.
    pub levels: u32,
    /// Samples in each texel.
    pub samples: u32,
    /// What it holds at first.
    pub contents: Contents,
}

/// What a [`Texture`] holds at first.
#[derive(Clone)]
pub enum Contents {
    /// Tightly packed texels: by level, then layer, z, y and x. Any that are missing are zero.
    Texels(Vec<u8>),
    /// The first attachment of a draw, or its depth attachment if it has no other. Only so can samples differ.
    Drawn(Box<Job>),
}

impl Texture {
    /// A 2D texture with one level.
    pub fn new<T: Scalar>(format: vk::Format, [width, height]: [u32; 2], texels: &[T]) -> Self {
        let (view, contents) = (vk::ImageViewType::TYPE_2D, Contents::Texels(to_bytes(texels)));
        Self { view, format, size: [width, height, 1], layers: 1, levels: 1, samples: 1, contents }
    }

    /// Width, height and depth of a mip level.
    pub fn size_of_level(&self, level: u32) -> [u32; 3] {
        self.size.map(|extent| (extent >> level).max(1))
    }
}

/// A sampler. The default is nearest, clamped to the edge, with no comparison.
#[derive(Clone, Copy)]
pub struct Sampler {
    /// The filter within a level and between levels.
    pub filter: vk::Filter,
    /// The address mode of every axis.
    pub address: vk::SamplerAddressMode,
    /// Makes it a comparison sampler.
    pub compare: Option<vk::CompareOp>,
}

impl Default for Sampler {
    fn default() -> Self {
        Self { filter: vk::Filter::NEAREST, address: vk::SamplerAddressMode::CLAMP_TO_EDGE, compare: None }
    }
}

/// A vertex attribute in a tightly packed buffer of its own.
#[derive(Clone)]
pub struct Attribute {
    /// The shader's `@location`.
    pub location: u32,
    /// The format of each vertex's value.
    pub format: vk::Format,
    /// The values.
    pub data: Vec<u8>,
}

/// The fixed-function state of a draw. The default is three vertices into a 4 by 4 `rgba32float` attachment.
#[derive(Clone)]
pub struct Draw {
    /// The attachments' width and height.
    pub size: [u32; 2],
    /// The vertex indices to draw.
    pub vertices: std::ops::Range<u32>,
    /// The instance indices to draw.
    pub instances: std::ops::Range<u32>,
    /// How vertices form primitives. Counter-clockwise triangles face the front, and none is culled.
    pub topology: vk::PrimitiveTopology,
    /// The vertex inputs.
    pub attributes: Vec<Attribute>,
    /// The colour attachments' formats.
    pub colors: Vec<vk::Format>,
    /// What colour attachments hold at first. An integer attachment takes the bits.
    pub clear: [f32; 4],
    /// Source and destination factors of additive blending.
    pub blend: Option<[vk::BlendFactor; 2]>,
    /// Adds a `D32_SFLOAT` attachment, cleared to this value and tested with this comparison.
    pub depth: Option<(f32, vk::CompareOp)>,
    /// The viewport's least and greatest depth.
    pub depth_range: [f32; 2],
    /// Samples in each pixel. Colour is resolved before it is read back; multisampled depth is not read back.
    pub samples: u32,
    /// Whether the viewport turns clip-space y up, as WGSL has it. Off, it has Vulkan's own direction.
    pub y_up: bool,
    /// How many views are drawn, each into a layer of its own. More than one needs the `multiview` feature.
    pub views: u32,
}

impl Default for Draw {
    fn default() -> Self {
        Self {
            size: [4, 4],
            vertices: 0..3,
            instances: 0..1,
            topology: vk::PrimitiveTopology::TRIANGLE_LIST,
            attributes: Vec::new(),
            colors: vec![vk::Format::R32G32B32A32_SFLOAT],
            clear: [0.0; 4],
            blend: None,
            depth: None,
            depth_range: [0.0, 1.0],
            samples: 1,
            y_up: true,
            views: 1,
        }
    }
}

/// What a job left behind.
#[derive(Default)]
pub struct Results {
    pub(super) contents: BTreeMap<Slot, Vec<u8>>,
    /// How long each run of the commands took, from submission to completion.
    pub run_times: Vec<Duration>,
    /// The text of each `debugPrintf`, on a device of [`Setup::Instrumented`](super::Setup::Instrumented).
    pub printed: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slot {
    Binding { group: u32, binding: u32, element: usize },
    Color(usize),
    Depth,
}

impl Results {
    /// The contents of a buffer, or the texels of a storage texture.
    pub fn read<T: Scalar>(&self, group: u32, binding: u32) -> Vec<T> {
        self.read_element(group, binding, 0)
    }

    /// As [`Self::read`], for one element of an array of resources.
    pub fn read_element<T: Scalar>(&self, group: u32, binding: u32, element: usize) -> Vec<T> {
        self.get(Slot::Binding { group, binding, element })
    }

    /// The pixels of a colour attachment, from the top left, row by row.
    pub fn color<T: Scalar>(&self, attachment: usize) -> Vec<T> {
        self.get(Slot::Color(attachment))
    }

    /// The depth attachment, in the same order.
    pub fn depth(&self) -> Vec<f32> {
        self.get(Slot::Depth)
    }

    fn get<T: Scalar>(&self, slot: Slot) -> Vec<T> {
        from_bytes(self.contents.get(&slot).unwrap_or_else(|| panic!("the job has nothing to read at {slot:?}")))
    }
}
