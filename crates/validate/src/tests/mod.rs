//! Each line of a file in `cases` is `WORDING :: INSTRUCTIONS`, where `[kept/broken]` marks what differs between a
//! module that keeps the rule and one that breaks it. The broken one must draw an error with that wording, which starts
//! with `!` where spirv-val does not check the rule. A line `with ...` holds instructions for the lines after it.

mod assemble;
mod scale;

use std::io::Write;
use std::process::{Command, Stdio};

use assemble::assemble;

use crate::{ErrorKind, Options, Target, disassemble, validate, validate_with, words_from_bytes};

const FILES: &[&str] = &[
    include_str!("cases/conversions.txt"),
    include_str!("cases/module.txt"),
    include_str!("cases/control_flow.txt"),
    include_str!("cases/operations.txt"),
    include_str!("cases/memory.txt"),
    include_str!("cases/rays.txt"),
    include_str!("cases/meshes.txt"),
    include_str!("cases/cooperative.txt"),
    include_str!("cases/heaps.txt"),
];

struct Case {
    line: &'static str,
    wording: &'static str,
    kept: String,
    broken: String,
}

fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for file in FILES {
        let mut shared = "";
        for line in file.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let Some((wording, text)) = line.split_once(" :: ") else {
                shared = line.strip_prefix("with").expect(line);
                continue;
            };
            let choose = |side: usize| {
                let parts = text.split(['[', ']']).enumerate();
                let parts = parts
                    .map(|(index, part)| if index % 2 == 0 { part } else { part.split('/').nth(side).expect(line) });
                format!("{shared}; {}", parts.collect::<String>())
            };
            cases.push(Case { line, wording, kept: choose(0), broken: choose(1) });
        }
    }
    cases
}

fn verdict(source: &str) -> Result<(), crate::Error> {
    let (words, target) = assemble(source);
    validate(&words, target)
}

#[test]
fn each_rule_is_kept_and_broken() {
    let mut faults = String::new();
    for case in cases() {
        if let Err(error) = verdict(&case.kept) {
            faults += &format!("{}\n  kept, yet: {error}\n", case.line);
        }
        let message = verdict(&case.broken).err().map_or("accepted".into(), |error| error.to_string());
        if !message.contains(case.wording.trim_start_matches('!')) {
            faults += &format!("{}\n  broken, yet: {message}\n", case.line);
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

/// spirv-val's complaint, if it has one.
fn spirv_val(source: &str) -> std::io::Result<Option<String>> {
    let (words, target) = assemble(source);
    let environment = match target {
        Target::Universal => "spv1.6",
        Target::Vulkan1_1 => "vulkan1.1",
        _ => "vulkan1.3",
    };
    let mut command = Command::new("spirv-val");
    let mut child =
        command.args(["--target-env", environment, "-"]).stdin(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    child.stdin.take().unwrap().write_all(&words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())?;
    let output = child.wait_with_output()?;
    Ok((!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into_owned()))
}

#[test]
fn spirv_val_agrees_with_the_cases() {
    if let Err(error) = spirv_val("") {
        assert!(std::env::var_os("CI").is_none(), "spirv-val is needed: {error}");
        writeln!(std::io::stderr(), "SKIPPED spirv_val_agrees_with_the_cases: spirv-val is not on PATH").unwrap();
        return;
    }
    let mut faults = String::new();
    for case in cases() {
        if let Some(complaint) = spirv_val(&case.kept).unwrap() {
            faults += &format!("{}\n  kept, yet: {complaint}\n", case.line);
        }
        if !case.wording.starts_with('!') && spirv_val(&case.broken).unwrap().is_none() {
            faults += &format!("{}\n  broken, yet accepted\n", case.line);
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn damaged_modules_get_a_verdict() {
    let mut random = fastrand::Rng::with_seed(1);
    for case in cases() {
        let (original, target) = assemble(&case.kept);
        for _ in 0..100 {
            let mut words = original.clone();
            let at = random.usize(5..words.len());
            match random.u8(..4) {
                0 => words.truncate(at),
                1 => words[at] = random.u32(..original[3]),
                2 => words[at] = original[random.usize(..original.len())],
                _ => words[at] ^= 1 << random.u8(..32),
            }
            if validate(&words, target).is_ok() {
                assert!(disassemble(&words).is_ok(), "{words:?}");
            }
        }
    }
}

#[test]
fn an_error_gives_the_instruction_rule_and_vuid() {
    let error = verdict("%x = Variable %ptr_UniformConstant_sampler UniformConstant; Name %x \"linear\"").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Invalid);
    assert_eq!(
        error.to_string(),
        "invalid SPIR-V: a resource variable needs a DescriptorSet and a Binding \
         [VUID-StandaloneSpirv-UniformConstant-06677]\n  \
         at word 36: %linear = OpVariable %ptr_UniformConstant_sampler UniformConstant"
    );
}

#[test]
fn the_header_is_checked() {
    let (valid, target) = assemble("");
    for (index, word, kind, wording) in [
        (0, 0, ErrorKind::Invalid, "magic number"),
        (1, 0x1_0700, ErrorKind::Invalid, "version is not one of"),
        (1, 0x1_0400, ErrorKind::Invalid, "needs the target vulkan1.2; this one stops at SPIR-V 1.3"),
        (3, 0x40_0000, ErrorKind::Limit, "id bound"),
        (3, 2, ErrorKind::Invalid, "below the header's bound"),
        (4, 1, ErrorKind::Invalid, "reserved word"),
        (5, 17, ErrorKind::Invalid, "word count is 0"),
        (5, 0x2_ffff, ErrorKind::Unsupported, "not in the SPIR-V grammar"),
    ] {
        let mut words = valid.clone();
        words[index] = word;
        let error = validate(&words, target).unwrap_err();
        assert!(error.kind() == kind && error.rule().contains(wording), "{error}");
    }
    assert!(validate(&valid[..4], target).unwrap_err().rule().contains("shorter"));
    assert!(validate(&valid[..5], target).unwrap_err().rule().contains("no OpMemoryModel"));
    assert!(validate(&valid[..valid.len() - 1], target).unwrap_err().rule().contains("no OpFunctionEnd"));
}

#[test]
fn files_are_read_in_either_byte_order() {
    let (words, _) = assemble("");
    for encode in [u32::to_le_bytes, u32::to_be_bytes] {
        let bytes: Vec<_> = words.iter().flat_map(|&word| encode(word)).collect();
        assert_eq!(words_from_bytes(&bytes).unwrap(), words);
        assert!(words_from_bytes(&bytes[..21]).unwrap_err().rule().contains("multiple of four"));
    }
    assert!(words_from_bytes(b"fn main() {}").unwrap_err().rule().contains("magic number"));
}

#[test]
fn layout_features_relax_the_rules() {
    let buffer = |element: &str, stride: u32| {
        assemble(&format!(
            "%a = TypeArray {element} %u32_2; %s = TypeStruct %a; %v = Variable %ptr_Uniform_s Uniform;
             Decorate %a ArrayStride {stride}; MemberDecorate %s 0 Offset 0; Decorate %s Block;
             Decorate %v DescriptorSet 0; Decorate %v Binding 0"
        ))
    };
    let standard = Options { uniform_buffer_standard_layout: true, ..Options::default() };
    let scalar = Options { scalar_block_layout: true, ..Options::default() };
    for ((words, target), expected) in
        [(buffer("%f32", 4), [false, true, true]), (buffer("%vec3_f32", 12), [false, false, true])]
    {
        assert_eq!(
            [Options::default(), standard, scalar].map(|options| validate_with(&words, target, options).is_ok()),
            expected
        );
    }
}

#[test]
fn disassembly_names_ids_and_reads_literals_by_type() {
    let (words, _) = assemble(
        "Name %main \"main\"; Name %x \"a\u{1b}\\b\"; Name %y \"main\"; %nan = Constant %f32 -4194304;
         %h = Constant %f16 15872; %x = ExtInst %f32 %glsl FMin %nan %f32_0.5; %y = SNegate %i32 %i32_-1",
    );
    let text = disassemble(&words).unwrap();
    for expected in [
        "; Version: 1.3\n",
        "OpName %a__b \"a\\u{1b}\\\\b\"\n",
        "OpConstant %f32 -0x1.8p+128\n",
        "%f16_1_5 = OpConstant %f16 1.5\n",
        "\n\n%main = OpFunction %void None %",
        " FMin %f32_n0x1_8p_128 %f32_0_5\n  %main_",
        " = OpSNegate %i32 %i32_n1\n  OpReturn\nOpFunctionEnd\n",
    ] {
        assert!(text.contains(expected), "{expected:?} is not in\n{text}");
    }
}
