//! `shc_result`, which owns every string and array that its accessors hand out.

use std::ffi::{CString, c_char};
use std::path::PathBuf;
use std::ptr;
use std::sync::OnceLock;

use shc::{Diagnostic, Error, ErrorKind, Format, Output};

use crate::diagnostic::{Storage, c_string, shc_diagnostic};
use crate::options::{Numbered, numbered};

pub const SHC_OK: u32 = 0;
pub const SHC_REJECTED: u32 = 1;
pub const SHC_UNUSABLE: u32 = 2;
pub const SHC_INTERNAL: u32 = 3;

const FORMATS: Numbered<Format> = &[
    ("SHC_FORMAT_HUMAN", Format::Human),
    ("SHC_FORMAT_COLOR", Format::Color),
    ("SHC_FORMAT_SHORT", Format::Short),
    ("SHC_FORMAT_JSON", Format::Json),
];

pub struct shc_result {
    status: u32,
    words: Vec<u32>,
    reflection: Option<CString>,
    dependencies: Vec<CString>,
    diagnostics: Vec<Diagnostic>,
    messages: [OnceLock<CString>; FORMATS.len()],
    records: Vec<shc_diagnostic>,
    /// What `records` point into.
    _storage: Storage,
}

impl shc_result {
    pub fn new(status: u32, diagnostics: &[Diagnostic], dependencies: &[PathBuf]) -> Self {
        let mut storage = Storage::default();
        Self {
            status,
            words: Vec::new(),
            reflection: None,
            dependencies: dependencies.iter().map(|path| c_string(&path.to_string_lossy())).collect(),
            diagnostics: diagnostics.to_vec(),
            messages: Default::default(),
            records: diagnostics.iter().map(|diagnostic| storage.diagnostic(diagnostic)).collect(),
            _storage: storage,
        }
    }
}

impl From<Output> for shc_result {
    fn from(output: Output) -> Self {
        let result = Self::new(SHC_OK, output.warnings(), output.dependencies());
        let reflection = output.reflection().map(|reflection| c_string(&reflection.to_json()));
        Self { words: output.into_words(), reflection, ..result }
    }
}

impl From<Error> for shc_result {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Rejected => SHC_REJECTED,
            ErrorKind::Io => SHC_UNUSABLE,
            _ => SHC_INTERNAL,
        };
        Self::new(status, error.diagnostics(), error.dependencies())
    }
}

/// Gives null where there is no result or no such part of it.
unsafe fn part<T>(result: *const shc_result, get: impl FnOnce(&shc_result) -> Option<*const T>) -> *const T {
    unsafe { result.as_ref() }.and_then(get).unwrap_or(ptr::null())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_result_status(result: *const shc_result) -> u32 {
    unsafe { result.as_ref() }.map_or(SHC_UNUSABLE, |result| result.status)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_result_words(result: *const shc_result) -> *const u32 {
    unsafe { part(result, |result| (!result.words.is_empty()).then_some(result.words.as_ptr())) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_result_word_count(result: *const shc_result) -> usize {
    unsafe { result.as_ref() }.map_or(0, |result| result.words.len())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_result_messages(result: *const shc_result, format: u32) -> *const c_char {
    let messages = |result: &shc_result| {
        let form = numbered(FORMATS, format)?;
        let render =
            || std::panic::catch_unwind(|| c_string(&shc::render(&result.diagnostics, form))).unwrap_or_default();
        Some(result.messages[format as usize].get_or_init(render).as_ptr())
    };
    unsafe { part(result, messages) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_result_diagnostic_count(result: *const shc_result) -> usize {
    unsafe { result.as_ref() }.map_or(0, |result| result.records.len())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_result_diagnostic(result: *const shc_result, index: usize) -> *const shc_diagnostic {
    unsafe { part(result, |result| result.records.get(index).map(ptr::from_ref)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_result_dependency_count(result: *const shc_result) -> usize {
    unsafe { result.as_ref() }.map_or(0, |result| result.dependencies.len())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_result_dependency(result: *const shc_result, index: usize) -> *const c_char {
    unsafe { part(result, |result| Some(result.dependencies.get(index)?.as_ptr())) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_result_reflection_json(result: *const shc_result) -> *const c_char {
    unsafe { part(result, |result| Some(result.reflection.as_ref()?.as_ptr())) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_result_free(result: *mut shc_result) {
    unsafe { crate::free(result) }
}
