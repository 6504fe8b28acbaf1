//! Drivers, and devices that have only what one module asks for.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CStr, CString};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::{env, fmt};

use ash::vk;

use super::Gpu;
use super::features::Chain;
use super::layer::{self, Layer};
use crate::{Result, ensure, tools};

/// A driver, and what stands between it and the tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Setup {
    /// SwiftShader, from the library that `SHC_SWIFTSHADER` names.
    SwiftShader,
    /// The usual driver, under Khronos's validation layer.
    Validated,
    /// The usual driver, with the checks that the layer adds to shaders, and `debugPrintf`. These turn on features of their own, so
    /// only [`Self::Validated`] shows that a module asks for all that it uses.
    Instrumented,
}

/// What a device must have, by Vulkan's names.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Needs {
    /// The minor version of Vulkan.
    pub version: u32,
    /// Members of the feature structures.
    pub features: Vec<String>,
    /// Device extensions.
    pub extensions: Vec<String>,
    /// Bits of `subgroupSupportedOperations`.
    pub subgroup_operations: Vec<String>,
}

impl Needs {
    /// What reflection asks for. The module must have been built for `target`, with reflection.
    pub fn of(output: &shc::Output, target: shc::Target) -> Self {
        let reflected = &output.reflection().expect("the module was built with reflection").requirements;
        Self {
            version: tools::environment(target).strip_prefix("vulkan1.").and_then(|minor| minor.parse().ok()).unwrap(),
            features: reflected.features.clone(),
            extensions: reflected.extensions.clone(),
            subgroup_operations: reflected.subgroup_operations.clone(),
        }
    }
}

/// The failure for a need that a driver cannot meet.
#[derive(Debug)]
pub struct Lacks(pub String);

impl fmt::Display for Lacks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the driver lacks {}", self.0)
    }
}

impl std::error::Error for Lacks {}

/// The extensions that the harness itself draws with, each with the minor version that has it already. None allows a
/// shader anything.
const OWN_EXTENSIONS: &[(&str, u32)] =
    &[("VK_KHR_dynamic_rendering", u32::MAX), ("VK_KHR_depth_stencil_resolve", 2), ("VK_KHR_create_renderpass2", 2)];

/// The devices that running tests share. The last [`Driver`] to go destroys them all, since the layer reads freed
/// memory if one is left when the process exits, or if one is destroyed while another is in use.
static SHARED: Mutex<Shared> = Mutex::new(Shared { drivers: 0, devices: BTreeMap::new() });

struct Shared {
    drivers: usize,
    devices: BTreeMap<(Setup, Needs), Arc<Gpu>>,
}

fn shared() -> MutexGuard<'static, Shared> {
    SHARED.lock().expect("opening a device does not panic")
}

/// A source of devices, each with the features and extensions of one [`Needs`] and no others.
pub struct Driver {
    setup: Setup,
    /// An instance without the layer, for asking what the driver has.
    adapter: &'static Adapter,
}

impl Drop for Driver {
    fn drop(&mut self) {
        let mut shared = shared();
        shared.drivers -= 1;
        if shared.drivers == 0 {
            shared.devices.clear();
        }
    }
}

impl Driver {
    /// The driver, or a report through [`tools::missing_tool`].
    pub fn find(setup: Setup) -> Option<Self> {
        static ADAPTERS: [OnceLock<Result<Adapter>>; 3] = [const { OnceLock::new() }; 3];
        let opened = ADAPTERS[setup as usize].get_or_init(|| Self::open(setup)).as_ref();
        let adapter =
            opened.inspect_err(|error| tools::missing_tool(&format!("the {setup:?} driver ({error})"))).ok()?;
        shared().drivers += 1;
        Some(Self { setup, adapter })
    }

    fn open(setup: Setup) -> Result<Adapter> {
        let entry = if setup == Setup::SwiftShader {
            // It exports all that a loader would, so it can stand beside the loader's driver in one process.
            unsafe { ash::Entry::load_from(env::var_os("SHC_SWIFTSHADER").ok_or("SHC_SWIFTSHADER is not set")?) }?
        } else {
            let entry = unsafe { ash::Entry::load() }?;
            let layers = unsafe { entry.enumerate_instance_layer_properties() }?;
            ensure!(layers.iter().any(|found| found.layer_name_as_c_str() == Ok(layer::NAME)), "no validation layer");
            entry
        };
        Adapter::open(&entry, 3, None)
    }

    /// A device with just `needs`. The failure is a [`Lacks`] if the driver does not have them all.
    pub fn device(&self, needs: &Needs) -> Result<Arc<Gpu>> {
        let (mut shared, key) = (shared(), (self.setup, needs.clone()));
        if let Some(gpu) = shared.devices.get(&key) {
            return Ok(gpu.clone());
        }
        let mut features = Vec::from_iter(needs.features.iter().map(String::as_str));
        features.push("dynamicRendering");
        if features.contains(&"accelerationStructure") {
            // The harness builds them from addresses.
            features.push("bufferDeviceAddress");
        }
        let mut extensions = BTreeSet::from_iter(needs.extensions.iter().map(String::as_str));
        extensions.extend(OWN_EXTENSIONS.iter().filter(|(_, since)| needs.version < *since).map(|(name, _)| name));
        let extensions = extensions.into_iter().map(CString::new).collect::<std::result::Result<Vec<_>, _>>()?;
        if let Some(lacking) = self.adapter.lacking(&features, &extensions, &needs.subgroup_operations)? {
            return Err(Lacks(lacking).into());
        }

        // The version is the instance's, and so are the layer's messages, so each device has an instance to itself.
        let layered = (self.setup != Setup::SwiftShader).then_some(self.setup == Setup::Instrumented);
        let adapter = Adapter::open(&self.adapter.entry, needs.version, layered)?;
        let gpu = adapter.create_device(Chain::new(&features)?.head(), &extensions)?;
        Ok(shared.devices.entry(key).or_insert(Arc::new(gpu)).clone())
    }
}

/// An instance, and its physical device: one that runs on the CPU, where there is a choice.
pub(super) struct Adapter {
    pub instance: ash::Instance,
    pub physical: vk::PhysicalDevice,
    pub layer: Option<&'static Layer>,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
    entry: ash::Entry,
}

impl Drop for Adapter {
    fn drop(&mut self) {
        if let Some(messenger) = self.messenger {
            let api = ash::ext::debug_utils::Instance::new(&self.entry, &self.instance);
            unsafe { api.destroy_debug_utils_messenger(messenger, None) };
        }
        unsafe { self.instance.destroy_instance(None) };
    }
}

impl Adapter {
    /// `layered` asks for the validation layer, and says whether it instruments shaders.
    pub fn open(entry: &ash::Entry, minor_version: u32, layered: Option<bool>) -> Result<Self> {
        // lavapipe compiles f16 trigonometry to calls of libm, and finds libm only if this program links it.
        std::hint::black_box(f32::cos(std::hint::black_box(0.5)));

        let application = vk::ApplicationInfo::default().api_version(vk::make_api_version(0, 1, minor_version, 0));
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        let settings = Layer::settings(layered == Some(true));
        let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&settings);
        let (layers, extensions) = ([layer::NAME.as_ptr()], [ash::ext::debug_utils::NAME.as_ptr()]);
        let layer = layered.map(|_| &*Box::leak(Box::<Layer>::default()));
        let mut messenger = layer.map(Layer::messenger);
        if let Some(messenger) = &mut messenger {
            info = info.enabled_layer_names(&layers).enabled_extension_names(&extensions);
            info = info.push_next(&mut settings).push_next(messenger);
        }
        let instance = unsafe { entry.create_instance(&info, None) }?;
        // The messenger in the chain hears only what is said while the instance is made.
        let listen = |layer: &'static Layer| unsafe {
            ash::ext::debug_utils::Instance::new(entry, &instance)
                .create_debug_utils_messenger(&layer.messenger(), None)
        };
        let messenger = layer.map(listen).transpose()?;
        let is_software = |&device: &vk::PhysicalDevice| {
            unsafe { instance.get_physical_device_properties(device) }.device_type == vk::PhysicalDeviceType::CPU
        };
        let physical =
            unsafe { instance.enumerate_physical_devices() }?.into_iter().max_by_key(is_software).ok_or("no device")?;
        Ok(Self { instance, physical, layer, messenger, entry: entry.clone() })
    }

    /// The first of these that the device does not have.
    fn lacking(&self, features: &[&str], extensions: &[CString], operations: &[String]) -> Result<Option<String>> {
        let offered = unsafe { self.instance.enumerate_device_extension_properties(self.physical) }?;
        let is_offered = |name: &CStr| offered.iter().any(|found| found.extension_name_as_c_str() == Ok(name));
        if let Some(name) = extensions.iter().find(|name| !is_offered(name)) {
            return Ok(Some(name.to_string_lossy().into_owned()));
        }
        let mut chain = Chain::new(features)?;
        unsafe { self.instance.get_physical_device_features2(self.physical, chain.head()) };
        let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
        let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut subgroups);
        unsafe { self.instance.get_physical_device_properties2(self.physical, &mut properties) };
        let supported = format!("{:?}", subgroups.supported_operations);
        let is_supported =
            |name: &str| supported.split(" | ").any(|bit| name == format!("VK_SUBGROUP_FEATURE_{bit}_BIT"));
        let feature = features.iter().find(|name| !chain.has(name)).map(|name| name.to_string());
        Ok(feature.or_else(|| operations.iter().find(|name| !is_supported(name)).cloned()))
    }

    pub fn create_device(self, features: &mut vk::PhysicalDeviceFeatures2, extensions: &[CString]) -> Result<Gpu> {
        let families = unsafe { self.instance.get_physical_device_queue_family_properties(self.physical) };
        let wanted = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let queue_family =
            families.iter().position(|family| family.queue_flags.contains(wanted)).ok_or("no queue")? as u32;
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
        let names = Vec::from_iter(extensions.iter().map(|name| name.as_ptr()));
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&names);
        let info = info.push_next(features);
        let (device, _) = self.watch(|| Ok(unsafe { self.instance.create_device(self.physical, &info, None) }?))?;
        let memory = unsafe { self.instance.get_physical_device_memory_properties(self.physical) };
        Ok(Gpu {
            queue: Mutex::new(unsafe { device.get_device_queue(queue_family, 0) }),
            queue_family,
            extensions: extensions.to_vec(),
            memory_types: memory.memory_types_as_slice().iter().map(|ty| ty.property_flags).collect(),
            device,
            adapter: self,
        })
    }

    /// As [`Layer::watch`], if there is a layer.
    pub fn watch<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<(T, Vec<String>)> {
        match self.layer {
            Some(layer) => layer.watch(work),
            None => Ok((work()?, Vec::new())),
        }
    }
}

#[test]
fn devices_are_shared_until_the_last_driver_goes() -> Result {
    let (Some(first), Some(last)) = (Driver::find(Setup::Instrumented), Driver::find(Setup::Validated)) else {
        return Ok(());
    };
    let needs = Needs { version: 1, ..Needs::default() };
    let device = Arc::downgrade(&first.device(&needs)?);
    assert!(device.ptr_eq(&Arc::downgrade(&first.device(&needs)?)));
    drop(first);
    assert_eq!(device.strong_count(), 1);
    drop(last);
    assert_eq!(device.strong_count(), 0);
    Ok(())
}
