//! Khronos's validation layer: its settings, and what it says.

use std::ffi::{CStr, c_void};
use std::sync::Mutex;

use ash::vk;

pub(super) const NAME: &CStr = c"VK_LAYER_KHRONOS_validation";

/// A verdict must not depend on what was said or cached before.
const ALWAYS: &[(&CStr, bool)] = &[(c"enable_message_limit", false), (c"check_shaders_caching", false)];

/// Shaders check their own accesses and can print. The device's robustness would hide what those checks look for.
const INSTRUMENTED: &[(&CStr, bool)] = &[
    (c"validate_core", false),
    (c"gpuav_enable", true),
    (c"gpuav_force_on_robustness", false),
    (c"gpuav_safe_mode", true),
    (c"gpuav_buffers_validation", false),
    (c"printf_enable", true),
    (c"printf_to_stdout", false),
];

/// What the layer has said of one instance.
#[derive(Default)]
pub(super) struct Messages {
    pub errors: Vec<String>,
    /// The text of each `debugPrintf`.
    pub printed: Vec<String>,
}

/// The layer of one instance.
#[derive(Default)]
pub(super) struct Layer {
    messages: Mutex<Messages>,
    /// Messages do not say which job they are about, so jobs take turns.
    turn: Mutex<()>,
}

impl Layer {
    pub fn settings(instrumented: bool) -> Vec<vk::LayerSettingEXT<'static>> {
        let setting = |&(name, on): &(&'static CStr, bool)| {
            let value: &'static vk::Bool32 = if on { &vk::TRUE } else { &vk::FALSE };
            let setting = vk::LayerSettingEXT::default().layer_name(NAME).setting_name(name);
            let setting = setting.ty(vk::LayerSettingTypeEXT::BOOL32);
            vk::LayerSettingEXT { value_count: 1, p_values: std::ptr::from_ref(value).cast(), ..setting }
        };
        ALWAYS.iter().chain(if instrumented { INSTRUMENTED } else { &[] }).map(setting).collect()
    }

    /// A messenger that collects messages here.
    pub fn messenger(&'static self) -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
        use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
        vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::ERROR | Severity::INFO)
            .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
            .pfn_user_callback(Some(hear))
            .user_data(std::ptr::from_ref(self).cast_mut().cast())
    }

    /// Does `work`, and gives its result with what it printed. It fails if the layer objects.
    pub fn watch<T>(&self, work: impl FnOnce() -> crate::Result<T>) -> crate::Result<(T, Vec<String>)> {
        let _turn = self.turn.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let outcome = work();
        let Messages { errors, printed } = std::mem::take(&mut *self.messages.lock().expect("hearing does not panic"));
        crate::ensure!(errors.is_empty(), "the validation layer objects: {}", errors.join("\n"));
        Ok((outcome?, printed))
    }
}

unsafe extern "system" fn hear(
    severity: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    layer: *mut c_void,
) -> vk::Bool32 {
    let (data, layer) = unsafe { (&*data, &*layer.cast::<Layer>()) };
    let text = |text: Option<&CStr>| text.unwrap_or_default().to_string_lossy().into_owned();
    let (id, message) = unsafe { (text(data.message_id_name_as_c_str()), text(data.message_as_c_str())) };
    let mut messages = layer.messages.lock().expect("hearing does not panic");
    if severity == vk::DebugUtilsMessageSeverityFlagsEXT::ERROR {
        messages.errors.push(format!("[{id}] {message}"));
    } else if id.contains("DEBUG-PRINTF") {
        // The layer puts a line of its own first.
        messages.printed.push(message.split_once('\n').map_or(&*message, |(_, printed)| printed).to_owned());
    }
    vk::FALSE
}
