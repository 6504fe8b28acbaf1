//! What `debug_info` tells a debugger, read back from the disassembly.

use std::collections::HashMap;

use shc::{MemoryResolver, Options};

/// `name file:line` for each debug instruction of this kind. Those asked for have a name, then one operand, then a place.
fn places(source: &str, options: Options, instruction: &str) -> Vec<String> {
    let output = shc::compile(source, &options.debug_info(true).source_name("main")).unwrap();
    let text = shc::spirv::disassemble(output.words()).unwrap();
    let lines: Vec<Vec<_>> = text.lines().map(|line| line.split_whitespace().collect()).collect();
    let defined: HashMap<_, _> = lines.iter().filter_map(|words| Some((*words.first()?, words))).collect();
    let string = |id| defined[id][3].trim_matches('"');
    let place =
        |words: &Vec<_>| format!("{} {}:{}", string(words[6]), string(defined[words[8]][6]), defined[words[9]][4]);
    lines.iter().filter(|words| words.get(5) == Some(&instruction)).map(place).collect()
}

#[test]
fn declarations_are_at_their_own_files_and_lines() {
    let shapes = "// Shapes.\nstruct Disc {\n  centre: vec2f,\n  radius: f32,\n}\nconst UNIT = 1.0;";
    let source = "import package::shapes::{Disc, UNIT};
        @group(0) @binding(0) var<storage, read_write> disc: Disc;
        override SCALE = 2.0;
        @compute @workgroup_size(1) fn main() { disc.radius = UNIT * SCALE; }";
    let options = || Options::default().wesl(true).resolver(MemoryResolver::new().module("package::shapes", shapes));
    assert_eq!(places(source, options(), "DebugTypeComposite"), ["Disc package::shapes:2"]);
    assert_eq!(places(source, options(), "DebugTypeMember"), ["centre package::shapes:3", "radius package::shapes:4"]);
    let variables = places(source, options(), "DebugGlobalVariable");
    assert_eq!(variables, ["disc main:2", "SCALE main:3", "UNIT package::shapes:6"]);
}

#[test]
fn a_source_that_repeats_itself_is_embedded_whole() {
    let source = "// The same line, again and again.\n".repeat(60_000) + "@fragment fn main() {}";
    let output = shc::compile(&source, &Options::default().debug_info(true)).unwrap();
    assert!(size_of_val(output.words()) > source.len());
}

#[test]
fn copies_and_namesakes_are_described_up_to_their_limits() {
    for (copies, described, named) in [(63, 63, 63), (64, 64, 64), (65, 65, 64), (256, 256, 64), (257, 256, 64)] {
        let members = String::from_iter((0..copies).map(|index| format!("m{index}: u32,")));
        let calls = String::from_iter((0..copies).map(|index| format!("bump(&s.m{index});")));
        let source = format!(
            "struct S {{ {members} }} var<private> s: S; fn bump(p: ptr<private, u32>) {{ *p += 1; }}
            @compute @workgroup_size(1) fn main() {{ {calls} }}"
        );
        let options = Options::default().opt_level(shc::OptLevel::None);
        let functions = places(&source, options.clone(), "DebugFunction");
        assert_eq!(functions.iter().filter(|place| place.starts_with("bump ")).count(), described);
        let text = shc::spirv::disassemble(shc::compile(&source, &options.debug_info(true)).unwrap().words()).unwrap();
        assert_eq!(text.lines().filter(|line| line.starts_with("OpName") && line.ends_with("\"bump\"")).count(), named);
    }
}
