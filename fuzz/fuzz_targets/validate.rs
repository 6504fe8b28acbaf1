//! Any bytes get a verdict, and whatever is accepted can be disassembled.
#![no_main]

use shc_validate::{Options, Target, disassemble, validate_with, words_from_bytes};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(words) = words_from_bytes(bytes) else { return };
    // The generator word means nothing to the validator, so it picks the settings and any `.spv` file is a seed.
    let choice = words.get(2).copied().unwrap_or(0);
    let target = [Target::Vulkan1_1, Target::Vulkan1_2, Target::Vulkan1_4, Target::Universal][choice as usize % 4];
    let options = Options { uniform_buffer_standard_layout: choice & 4 != 0, scalar_block_layout: choice & 16 != 0 };
    let verdict = validate_with(&words, target, options).map_err(|error| error.to_string());
    let text = disassemble(&words);
    assert!(verdict.is_err() || text.is_ok(), "a valid module has no disassembly: {text:?}");
});
