//! `shc-mutate`, on modules that shc did not write.

mod commands;
mod logs;
mod meaning;
mod preconditions;
mod reduction;

use shc_mutate::Module;
use shc_tests::tools::SpirvTools;

/// `shaders/fixture.spvasm`, whose ids the tests name.
fn fixture(tools: &SpirvTools) -> Module {
    fixture_with(tools, &[])
}

/// The fixture with some of its text replaced. It must still be valid.
fn fixture_with(tools: &SpirvTools, edits: &[(&str, &str)]) -> Module {
    let text = edits.iter().fold(include_str!("shaders/fixture.spvasm").to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "the fixture has no `{old}`");
        text.replace(old, new)
    });
    let words = tools.assemble(&text, "vulkan1.1").unwrap();
    tools.validate(&words, "vulkan1.1").unwrap();
    Module::load(&words).unwrap()
}

/// How many instructions of a module have `opcode`.
fn count(words: &[u32], opcode: u32) -> usize {
    let starts =
        std::iter::successors(Some(5), |&at| Some(at + (words[at] >> 16) as usize).filter(|&next| next < words.len()));
    starts.filter(|&at| words[at] & 0xffff == opcode).count()
}
