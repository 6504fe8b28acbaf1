//! The C API of shc, which `include/shc.h` documents. Rust programs use the `shc` crate.
//!
//! Every function has the same contract: each pointer is null, or is valid for what the header says of it. No panic
//! leaves a function; one in the compiler comes back as `SHC_INTERNAL`.

#![allow(unsafe_code, non_camel_case_types, clippy::missing_safety_doc)]

mod diagnostic;
mod options;
mod result;

use std::ffi::{CStr, c_char};
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use shc::{Error, Options, Shader};

use crate::options::shc_options;
use crate::result::{SHC_INTERNAL, SHC_OK, SHC_REJECTED, shc_result};

pub struct shc_shader(Shader);

#[unsafe(no_mangle)]
pub extern "C" fn shc_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_compile(
    text: *const c_char,
    length: usize,
    options: *const shc_options,
) -> *mut shc_result {
    unsafe { guarded(options, |options| Ok(shc::compile(sized_text(text, length)?, &options.options)?.into())) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_compile_file(path: *const c_char, options: *const shc_options) -> *mut shc_result {
    unsafe { guarded(options, |options| Ok(shc::compile_file(string(path)?, &options.options)?.into())) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_check(
    text: *const c_char,
    length: usize,
    options: *const shc_options,
    shader: *mut *mut shc_shader,
) -> *mut shc_result {
    unsafe { checked(options, shader, |options| shc::check(sized_text(text, length)?, options)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_check_file(
    path: *const c_char,
    options: *const shc_options,
    shader: *mut *mut shc_shader,
) -> *mut shc_result {
    unsafe { checked(options, shader, |options| shc::check_file(string(path)?, options)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_check_module(
    module: *const c_char,
    options: *const shc_options,
    shader: *mut *mut shc_shader,
) -> *mut shc_result {
    unsafe { checked(options, shader, |options| shc::check_module(string(module)?, options)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_shader_compile(shader: *const shc_shader, options: *const shc_options) -> *mut shc_result {
    unsafe { guarded(options, |options| Ok(shader.as_ref().ok_or_else(null)?.0.compile(&options.options)?.into())) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_shader_free(shader: *mut shc_shader) {
    unsafe { free(shader) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shc_validate(words: *const u32, count: usize, options: *const shc_options) -> *mut shc_result {
    let validate = |options: &shc_options| {
        Ok(match shc::spirv::validate(unsafe { slice(words, count) }?, options.environment()) {
            Ok(()) => shc_result::new(SHC_OK, &[], &[]),
            Err(error) => shc_result::new(SHC_REJECTED, &[error.to_diagnostic("<module>")], &[]),
        })
    };
    unsafe { guarded(options, validate) }
}

/// Runs `work` with the options or the defaults, and boxes whatever comes of it.
unsafe fn guarded(
    options: *const shc_options,
    work: impl FnOnce(&shc_options) -> Result<shc_result, Error>,
) -> *mut shc_result {
    let defaults = shc_options::default();
    let options = unsafe { options.as_ref() }.unwrap_or(&defaults);
    let result = catch_unwind(AssertUnwindSafe(|| work(options).unwrap_or_else(shc_result::from)));
    let result = result.unwrap_or_else(|_| {
        let error = Error::from(io::Error::other("a fault in shc itself; please report it with the input"));
        shc_result::new(SHC_INTERNAL, error.diagnostics(), &[])
    });
    Box::into_raw(Box::new(result))
}

unsafe fn checked(
    options: *const shc_options,
    out: *mut *mut shc_shader,
    check: impl FnOnce(&Options) -> Result<Shader, Error>,
) -> *mut shc_result {
    if !out.is_null() {
        unsafe { out.write(std::ptr::null_mut()) };
    }
    let work = |options: &shc_options| {
        let shader = check(&options.options)?;
        let result = shc_result::new(SHC_OK, shader.warnings(), shader.dependencies());
        if !out.is_null() {
            unsafe { out.write(Box::into_raw(Box::new(shc_shader(shader)))) };
        }
        Ok(result)
    };
    unsafe { guarded(options, work) }
}

unsafe fn free<T>(pointer: *mut T) {
    if !pointer.is_null() {
        drop(unsafe { Box::from_raw(pointer) });
    }
}

fn null() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, "an argument is NULL")
}

unsafe fn slice<'a, T>(start: *const T, length: usize) -> io::Result<&'a [T]> {
    match (start.is_null(), length) {
        (_, 0) => Ok(&[]),
        (true, _) => Err(null()),
        (false, _) => Ok(unsafe { std::slice::from_raw_parts(start, length) }),
    }
}

unsafe fn sized_text<'a>(start: *const c_char, length: usize) -> io::Result<&'a str> {
    let invalid = |error| io::Error::new(io::ErrorKind::InvalidInput, format!("the text is not UTF-8: {error}"));
    str::from_utf8(unsafe { slice(start.cast(), length) }?).map_err(invalid)
}

unsafe fn string<'a>(start: *const c_char) -> io::Result<&'a str> {
    if start.is_null() { Err(null()) } else { unsafe { sized_text(start, CStr::from_ptr(start).count_bytes()) } }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_comes_back_as_a_status() {
        let result = unsafe { Box::from_raw(guarded(std::ptr::null(), |_| panic!("planted"))) };
        assert_eq!(unsafe { result::shc_result_status(&*result) }, SHC_INTERNAL);
    }
}
