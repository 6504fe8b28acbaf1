use crate::{Module, check};

/// The rule that a function breaks, if any. Its instructions are separated by semicolons.
fn broken_rule(instructions: &str) -> Option<&'static str> {
    let text = format!(
        "global @count.0: ptr<workgroup, atomic<u32>>
        global @colours.1: ptr<handle, texture_2d_array<f32>>
        global @image.2: ptr<handle, texture_storage_2d<r32uint, write>>
        global @plain.3: ptr<handle, sampler>
        fn f.0 -> u32
          %flag: bool = param
          %n: u32 = param
          %uv: vec2<f32> = param
          %uvw: vec3<f32> = param
          %xy: vec2<i32> = param
          %colours: texture_2d_array<f32> = load @colours.1
          %image: texture_storage_2d<r32uint, write> = load @image.2
          %plain: sampler = load @plain.3
          {}",
        instructions.replace(';', "\n")
    );
    check(&text.parse::<Module>().unwrap()).err().map(|fault| fault.rule)
}

#[test]
fn regions_exits_and_scopes() {
    let branch = |otherwise, rest| {
        format!("if %flag; %twice: u32 = iadd %n, %n; yield %twice; else; yield {otherwise}; end; {rest}")
    };
    assert_eq!(broken_rule(&branch("%n", "%either: u32 = phi.0; return %either")), None);
    let cases = [
        (&*branch("%n", "return %twice"), "an operand is out of scope"),
        (&*branch("%flag", ""), "exits to one place carry different types"),
        ("return %flag", "the result has the wrong type"),
        ("", "the body is not closed"),
        ("break", "an exit has no region to leave"),
        ("return %n; return %n", "a block must end in exactly one exit"),
        ("loop; continue; continuing; return %n", "a continuing block is left"),
        ("loop; continue; continuing; break", "an exit does not fit its region"),
    ];
    for (instructions, rule) in cases {
        assert_eq!(broken_rule(instructions), Some(rule), "{instructions}");
    }
}

#[test]
fn operands_must_have_their_instructions_types() {
    // An instruction, what `$` is for it to fit, and what it is for it not to.
    let cases = [
        ("%r: u32 = iadd $, %n", "%n", "%flag"),
        ("%r: u32 = atomic.add @count.0, $", "%n", "1i"),
        ("%r: $ = atomic.load @count.0", "u32", "i32"),
        ("%r: u32 = atomic.compare_exchange @count.0, $", "%n, %n", "%n"),
        ("%r: vec4<f32> = sample.implicit %colours, %plain, $", "%uvw", "%uv"),
        ("%r: vec4<f32> = sample.implicit %colours, %plain, %uvw, $", "vec2<i32>(1i)", "%xy"),
        ("%r: vec4<f32> = sample.gradient %colours, %plain, %uvw, %uv, $", "%uv", "%uvw"),
        ("%r: vec4<f32> = sample.level %colours, %plain, %uvw, $", "1.0f", "1u"),
        ("%r: vec4<f32> = gather$", " %colours, %plain, %uvw, 2u", ".compare %colours, %plain, %uvw, 0.5f"),
        ("%r: vec4<f32> = texel_load %colours, vec3<u32>(0u)$", ", %n", ""),
        ("texel_store %image, %xy, $", "vec4<u32>(1u)", "vec4<f32>(1.0f)"),
        ("%r: $ = texture_size %colours, 0u", "vec3<u32>", "vec2<u32>"),
        ("%r: u32 = texture_levels $", "%colours", "%image"),
        ("%r: $", "vec2<f32> = derivative.x %uv", "u32 = derivative.x %n"),
        ("%r: $", "u32 = subgroup.xor.all %n", "vec2<f32> = subgroup.xor.all %uv"),
        ("%r: u32 = subgroup.broadcast %n, $", "3u", "%n"),
        ("%r: vec4<u32> = subgroup.ballot $", "%flag", "%n"),
    ];
    for (instruction, fits, does_not) in cases {
        let verdict = |filler| broken_rule(&format!("{}; return %n", instruction.replace('$', filler)));
        assert_eq!([verdict(fits), verdict(does_not)], [None, Some("the types do not fit")], "{instruction}");
    }
}
