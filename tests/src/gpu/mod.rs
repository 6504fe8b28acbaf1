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
//! Robust buffer and image access are off, since bounds checks are the compiler's job. Each buffer has non-zero bytes
//! on both sides, and a job that changes them fails.

// Every Vulkan call is unsafe. What keeps them sound is the same throughout: each object belongs to one `Recorder`,
// which waits for the device before it reads or destroys anything.
#![allow(unsafe_code)]

mod descriptors;
mod job;
mod memory;
mod pipeline;
mod recorder;

use std::sync::{Mutex, OnceLock};

pub use ash::vk;
pub use job::{Attribute, Contents, Draw, Job, Resource, Results, Sampler, Shader, Texture};

use crate::{Result, tools};

/// A Vulkan 1.3 device with all of its features enabled. Tests on several threads share it.
pub struct Gpu {
    device: ash::Device,
    queue: Mutex<vk::Queue>,
    queue_family: u32,
    memory_types: Vec<vk::MemoryPropertyFlags>,
    /// Keeps the Vulkan library loaded.
    _entry: ash::Entry,
}

impl Gpu {
    /// The device, or a report through [`tools::missing_tool`].
    pub fn find() -> Option<&'static Self> {
        static DEVICE: OnceLock<Result<Gpu>> = OnceLock::new();
        let opened = DEVICE.get_or_init(Self::open).as_ref();
        opened.inspect_err(|error| tools::missing_tool(&format!("a Vulkan driver ({error})"))).ok()
    }

    /// Runs a job to its end, and reads back its buffers, textures and attachments.
    pub fn run(&self, job: &Job) -> Result<Results> {
        recorder::Recorder::new(self)?.run(job)
    }

    fn open() -> Result<Self> {
        // lavapipe compiles f16 trigonometry to calls of libm, and finds libm only if this program links it.
        std::hint::black_box(f32::cos(std::hint::black_box(0.5)));

        let entry = unsafe { ash::Entry::load() }?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let instance =
            unsafe { entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None) }?;
        let is_software = |&device: &vk::PhysicalDevice| {
            unsafe { instance.get_physical_device_properties(device) }.device_type == vk::PhysicalDeviceType::CPU
        };
        let physical =
            unsafe { instance.enumerate_physical_devices() }?.into_iter().max_by_key(is_software).ok_or("no device")?;

        let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
        let wanted = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let queue_family =
            families.iter().position(|family| family.queue_flags.contains(wanted)).ok_or("no queue")? as u32;
        let device = create_device(&instance, physical, queue_family)?;
        let memory = unsafe { instance.get_physical_device_memory_properties(physical) };
        Ok(Self {
            queue: Mutex::new(unsafe { device.get_device_queue(queue_family, 0) }),
            queue_family,
            memory_types: memory.memory_types_as_slice().iter().map(|ty| ty.property_flags).collect(),
            device,
            _entry: entry,
        })
    }
}

fn create_device(instance: &ash::Instance, physical: vk::PhysicalDevice, queue_family: u32) -> Result<ash::Device> {
    let mut since_1_1 = vk::PhysicalDeviceVulkan11Features::default();
    let mut since_1_2 = vk::PhysicalDeviceVulkan12Features::default();
    let mut since_1_3 = vk::PhysicalDeviceVulkan13Features::default();
    let mut query = vk::PhysicalDeviceFeatures2::default()
        .push_next(&mut since_1_1)
        .push_next(&mut since_1_2)
        .push_next(&mut since_1_3);
    unsafe { instance.get_physical_device_features2(physical, &mut query) };
    let core = query.features.robust_buffer_access(false);
    since_1_3.robust_image_access = vk::FALSE;
    // The query chained the structures to one another; they are chained afresh below.
    (since_1_1.p_next, since_1_2.p_next, since_1_3.p_next) = Default::default();

    let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
    let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_features(&core);
    let info = info.push_next(&mut since_1_1).push_next(&mut since_1_2).push_next(&mut since_1_3);
    Ok(unsafe { instance.create_device(physical, &info, None) }?)
}
