//! Any text is compiled or rejected with a report: there is no panic, and shc's validator accepts what shc writes.
#![no_main]

use std::ops::Range;

use fastrand::Rng;
use shc::{ErrorKind, Format, Lowering, MemoryResolver, OptLevel, Options, Target};

libfuzzer_sys::fuzz_target!(|source: &str| {
    let options = options_for(source);
    match shc::compile(source, &options) {
        Ok(output) => drop(output.reflection().map(|reflection| reflection.to_json())),
        Err(error) => {
            assert!(error.kind() == ErrorKind::Rejected, "{error}");
            assert!(!shc::render(error.diagnostics(), Format::Human).is_empty());
        }
    }
});

/// The length picks the options, so that any shader is a seed and most edits try other settings too.
fn options_for(source: &str) -> Options {
    let mut random = Rng::with_seed(source.len() as u64);
    let mut sometimes = || random.u8(..4) == 0;
    let mut options = Options::default()
        .target(if sometimes() { Target::Vulkan1_3 } else { Target::Vulkan1_1 })
        .opt_level(if sometimes() { OptLevel::None } else { OptLevel::Default })
        .spec_constants(sometimes())
        .debug_info(sometimes())
        .reflect(sometimes())
        .loop_bounding(sometimes())
        .bounds_checks(!sometimes());
    if sometimes() {
        options = options.lower(Lowering::Bitfield).lower(Lowering::Sign);
    }
    if sometimes() {
        // The text is also a module that it can import.
        options = options.wesl(true).define("A", true).resolver(MemoryResolver::new().module("package::a", source));
    }
    options
}

// An edit of bytes seldom parses, so most edits put one word or line of the text in place of another.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let (mut random, text) = (Rng::with_seed(seed.into()), &data[..size]);
    let pieces = match random.u8(..8) {
        0..2 => Vec::new(),
        2..6 => runs(text, |byte| byte.is_ascii_alphanumeric() || byte == b'_'),
        _ => runs(text, |byte| byte != b'\n'),
    };
    let (Some(old), Some(new)) = (random.choice(&pieces), random.choice(&pieces)) else {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    };
    let edited = [&text[..old.start], &text[new.clone()], &text[old.end..]].concat();
    let size = edited.len().min(max_size);
    data[..size].copy_from_slice(&edited[..size]);
    size
});

/// Where the text has an unbroken run of bytes that are `inside`.
fn runs(text: &[u8], inside: impl Fn(u8) -> bool) -> Vec<Range<usize>> {
    let mut start = 0;
    let pieces = text.split(|&byte| !inside(byte)).map(|piece| {
        let range = start..start + piece.len();
        start = range.end + 1;
        range
    });
    pieces.filter(|range| !range.is_empty()).collect()
}
