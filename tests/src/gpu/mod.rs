//! Runs shaders on a real Vulkan driver: lavapipe, where there is one.
//!
//! ```no_run
//! use shc_tests::gpu::{Gpu, Job, Resource, Shader};
//!
//! # fn test(words: &[u32]) {
//! let Some(gpu) = Gpu::find() else { return };
//! let job = Job::compute(Shader::new(words, "main"), [1, 1, 1]).bind(0, 0, Resource::storage(&[1u32, 2]));
//! assert_eq!(gpu.run(&job).unwrap().read::<u32>(0, 0), [2, 4]);
//! # }
//! ```
//!
//! [`Gpu::find`] gives a device with every feature. A [`Driver`] gives stricter ones: with only the features that a
//! module's reflection lists, and under the validation layer or on SwiftShader.
//!
//! Robust buffer and image access are off, since bounds checks are the compiler's job. Each buffer has non-zero bytes
//! on both sides, and a job that changes them fails.

// Every Vulkan call is unsafe. What keeps them sound is the same throughout: each object belongs to one `Recorder`,
// which waits for the device before it reads or destroys anything.
#![allow(unsafe_code)]

mod descriptors;
mod driver;
mod features;
mod job;
mod layer;
mod memory;
mod pipeline;
mod rays;
mod recorder;

use std::ffi::{CStr, CString};
use std::sync::{Mutex, OnceLock};

pub use ash::vk;
use driver::Adapter;
pub use driver::{Driver, Lacks, Needs, Setup};
pub use job::{Attribute, Contents, Draw, Job, Resource, Results, Sampler, Shader, Texture};
pub use rays::{Geometry, Instance, Point, RayShaders};

use crate::{Result, tools};

/// A Vulkan device. Tests on several threads share it.
pub struct Gpu {
    adapter: Adapter,
    device: ash::Device,
    queue: Mutex<vk::Queue>,
    queue_family: u32,
    extensions: Vec<CString>,
    memory_types: Vec<vk::MemoryPropertyFlags>,
}

impl Drop for Gpu {
    fn drop(&mut self) {
        unsafe { self.device.destroy_device(None) };
    }
}

impl Gpu {
    /// A device with all the features of Vulkan 1.3, or a report through [`tools::missing_tool`].
    pub fn find() -> Option<&'static Self> {
        static DEVICE: OnceLock<Result<Gpu>> = OnceLock::new();
        let opened = DEVICE.get_or_init(Self::open).as_ref();
        opened.inspect_err(|error| tools::missing_tool(&format!("a Vulkan driver ({error})"))).ok()
    }

    /// Runs a job to its end, and reads back its buffers, textures and attachments.
    pub fn run(&self, job: &Job) -> Result<Results> {
        let (mut results, printed) = self.adapter.watch(|| recorder::Recorder::new(self)?.run(job))?;
        results.printed = printed;
        Ok(results)
    }

    /// Creates a shader module and no more, which is when the layer compares a module with the device's features.
    pub fn load(&self, words: &[u32]) -> Result {
        self.adapter.watch(|| recorder::Recorder::new(self)?.create_module(words)).map(drop)
    }

    fn has_extension(&self, name: &CStr) -> bool {
        self.extensions.iter().any(|enabled| **enabled == *name)
    }

    fn open() -> Result<Self> {
        let adapter = Adapter::open(&unsafe { ash::Entry::load() }?, 3, None)?;
        let mut since_1_1 = vk::PhysicalDeviceVulkan11Features::default();
        let mut since_1_2 = vk::PhysicalDeviceVulkan12Features::default();
        let mut since_1_3 = vk::PhysicalDeviceVulkan13Features::default();
        let mut query = vk::PhysicalDeviceFeatures2::default()
            .push_next(&mut since_1_1)
            .push_next(&mut since_1_2)
            .push_next(&mut since_1_3);
        unsafe { adapter.instance.get_physical_device_features2(adapter.physical, &mut query) };
        let core = query.features.robust_buffer_access(false);
        since_1_3.robust_image_access = vk::FALSE;
        // The query chained the structures to one another; they are chained afresh below.
        (since_1_1.p_next, since_1_2.p_next, since_1_3.p_next) = Default::default();

        let features = vk::PhysicalDeviceFeatures2::default().features(core);
        let mut features = features.push_next(&mut since_1_1).push_next(&mut since_1_2).push_next(&mut since_1_3);
        adapter.create_device(&mut features, &[ash::khr::dynamic_rendering::NAME.to_owned()])
    }
}
