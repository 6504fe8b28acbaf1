//! Each cut-off of lowering and the passes, one below, at and one above. No result may depend on it.

use shc::{OptLevel, Options};
use shc_ir::Cutoffs;
use shc_tests::gpu::{Gpu, Job, Resource, Shader};
use shc_tests::{Result, assert_each, ensure};

/// Shaders that grow with `n` and cross a cut-off before `n` is `most`.
struct Case {
    cutoff: &'static str,
    most: u32,
    /// Declarations, and statements that work on the buffer `o` and on `x`, which starts as `o[0]` and ends there.
    shader: fn(n: u32) -> [String; 2],
}

/// No shader nests rules or crowds a bucket at will, devices bind few buffers, and lavapipe takes minutes over a
/// 64 KiB local array. So these are tested where ordinary code reaches them.
const WITHIN_REACH: &[(&str, u32)] =
    &[("rule_depth", 2), ("bucket_search", 1), ("hoisted_lengths", 1), ("replayed_bytes", 256)];

/// The text for each number from 1 to `n`, with `$` for the number and `#` for the one before it.
fn repeat(n: u32, text: &str) -> String {
    (1..=n).map(|number| text.replace('$', &number.to_string()).replace('#', &(number - 1).to_string())).collect()
}

fn statements(text: String) -> [String; 2] {
    [String::new(), text]
}

/// `n` inserts lie between the reads of two lanes and the constant that those came from.
fn lanes_after_inserts(n: u32) -> [String; 2] {
    statements(format!(
        "let k = vec2u(1, 2); var v = vec4u(k, vec2u(x, o[1]) * 3u); {}
        let r = vec4u(v.x, v.y, 30, 40); o[1] = r.y; o[2] = r.z; o[3] = r[x & 3]; x = v.w;",
        repeat(n, "v.w += o[$ % 8];")
    ))
}

#[rustfmt::skip]
const CASES: &[Case] = &[
    Case { cutoff: "eager_operand", most: 40, shader: |n| statements(format!(
        "let y = o[1]; o[2] = u32(x > 9 && y{0} > 30); o[3] = u32(x > 9 || y{0} > 30);", repeat(n, " + $"))) },
    Case { cutoff: "zeroed_piece", most: 30, shader: |n| [
        format!("var<workgroup> w: array<array<u32, {n}>, 2>;"),
        format!("w[1][x % {n}] += 5; for (var i = 0u; i < {n}; i++) {{ x += w[0][i] + w[1][i]; }}")] },
    Case { cutoff: "unrolled_elements", most: 8, shader: |n| padded_copy(format!("array<vec3u, {n}>"), n, "") },
    Case { cutoff: "unrolled_bytes", most: 40, shader: |n| padded_copy(format!("array<array<vec3u, {n}>, 2>"), n, "[1]") },
    Case { cutoff: "inline_transfer", most: 8, shader: |n| padded_copy(format!("array<vec3u, {n}>"), n, "") },
    Case { cutoff: "uniform_search", most: 40, shader: |n| [
        "struct Given { i: u32, table: mat2x2f } var<immediate> given: Given;".into(),
        format!("x += u32(given.table[given.i{}].y);", repeat(n, " * given.i"))] },
    Case { cutoff: "inlined_depth", most: 140, shader: |n| [
        "fn f0(a: u32) -> u32 { return a * 3; }".to_owned()
            + &repeat(n, "fn f$(a: u32) -> u32 { var b = a; if o[7] > 0 { b = f#(a + $); } return b; }"),
        format!("x = f{n}(x);")] },
    Case { cutoff: "copied_words", most: 7, shader: |n| [
        format!("fn f(a: u32) -> u32 {{ let b0 = a; {} return b{n}; }}", repeat(n, "let b$ = b# * a;")),
        "x = f(x) + f(o[1]);".into()] },
    Case { cutoff: "promoted_bytes", most: 300, shader: |n| statements(format!(
        "var a: array<u32, {n}>; a[0] = x; if o[1] > 2 {{ a[{n} - 1] += 7; }} x = a[0] + a[{n} - 1];")) },
    Case { cutoff: "promoted_path", most: 14, shader: |n| statements(format!(
        "var a: {}u32{}; let p = &a{}; *p = x; if o[1] > 2 {{ *p += 7; }} x = *p;",
        repeat(n, "array<"), repeat(n, ", 1>"), repeat(n, "[0]"))) },
    Case { cutoff: "phi_operands", most: 30, shader: many_exits },
    Case { cutoff: "phi_operands_per_access", most: 30, shader: many_exits },
    Case { cutoff: "rule_depth", most: 3, shader: |n| statements(
        ["x = x * 8;", "x = (x << 2) * 8;", "x = (x << 2) * 3 * 0x55555558;"][n.min(3) as usize - 1].into()) },
    Case { cutoff: "part_chain", most: 50, shader: lanes_after_inserts },
    Case { cutoff: "constructed_parts", most: 40, shader: |n| statements(format!(
        "var a: array<u32, {n}>; a[0] = x; let b = a; x = b[o[1] % {n}] + b[o[1] / 9];")) },
    Case { cutoff: "condition_depth", most: 7, shader: |n| statements(format!(
        "let y = o[1]; if x < 8{} {{ o[x] = 99; }}", repeat(n - 1, " && y != 1$"))) },
    Case { cutoff: "bucket_search", most: 200, shader: |n| statements(format!(
        "var y = 0u; {0} {0} x = y;", repeat(n, "y += (x ^ 10$1) * 7$3;"))) },
    Case { cutoff: "select_region", most: 50, shader: |n| statements(format!(
        "var v = vec4u(x); let y = vec4u(o[1]) * 3; if x > 2 {{ {} }} x = v.x + v.y;",
        repeat(n, "v = vec4u(y[$ % 4], $, v.zw);"))) },
    Case { cutoff: "copy_candidate", most: 40, shader: |n| [
        format!("fn f(i: u32) -> u32 {{ var b = o[i]; {} return b; }}", repeat(n, "b = b * b + $;")),
        "x = f(x & 7) + f(o[1] & 3);".into()] },
    Case { cutoff: "hoisted_lengths", most: 3, shader: |n| [
        repeat(3, "@group(0) @binding(1$) var<storage> b$: array<u32>;"),
        repeat(n, "if x > $ { o[$] = b$[x]; } else { o[$] = b$[x + 1] * 2; }")] },
    Case { cutoff: "range_depth", most: 9, shader: |n| statements(format!(
        "var v = vec2(x, o[1]) & vec2(1, 255); let w = vec2(o[2], o[3]) & vec2(0, 255); {} o[v.x] = v.y;",
        repeat(n, "v += w;"))) },
    Case { cutoff: "replayed_bytes", most: 100, shader: |n| statements(format!(
        "var a: array<u32, {n}>; a[0] = x; a[o[1] % {n}] = 4; x = a[0];")) },
    Case { cutoff: "replay_work", most: 200, shader: |n| statements(format!(
        "var a: array<u32, 4>; for (var i = 0u; i < {n} * 100; i++) {{ a[i & 3] = x + i; }} x = a[o[1] & 3];")) },
    Case { cutoff: "replay_depth", most: 40, shader: |n| statements(format!(
        "var a: array<u32, 2>; {} a[0] = x; a[1] = 7; x = a[o[1] & 1]; {}", repeat(n, "if o[7] != 1$ {"), repeat(n, "}"))) },
    Case { cutoff: "table_selects", most: 12, shader: |n| statements(format!(
        "var table = array({}); x = table[x] + 100 * table[o[1]];", repeat(n + 1, "$u * $, "))) },
    Case { cutoff: "select_work", most: 20, shader: |n| statements(format!(
        "let y = o[1]; if y > 2 {{ {} }}", repeat(n, "x *= y;"))) },
];

/// Stores a value with padding to a buffer twice, where the array at `path` has `n` elements.
fn padded_copy(ty: String, n: u32, path: &str) -> [String; 2] {
    [
        format!("@group(0) @binding(1) var<storage, read_write> padded: {ty};"),
        format!(
            "var a: {ty}; padded = a; a{path}[0].y = x; a{path}[{n} - 1].z = o[1]; padded = a;
            x = padded{path}[0].y + 100 * padded{path}[{n} - 1].z + padded{path}[o[2] % {n}].x;"
        ),
    ]
}

/// A variable with few accesses, which each of `n` exits would have to carry.
fn many_exits(n: u32) -> [String; 2] {
    statements(format!(
        "var v = 5u; switch x {{ {} default {{ v = o[1]; }} }} x = v;",
        repeat(n, "case $ { o[2] = $; }")
    ))
}

fn compile([declarations, statements]: &[String; 2], cutoffs: Cutoffs, level: OptLevel) -> Result<Vec<u32>> {
    let source = format!(
        "@group(0) @binding(0) var<storage, read_write> o: array<u32, 8>; {declarations}
        @compute @workgroup_size(1) fn main() {{ var x = o[0]; {statements} o[0] = x; }}"
    );
    Ok(cutoffs.apply(|| shc::compile(&source, &Options::default().opt_level(level)))?.words().to_vec())
}

fn run(gpu: &Gpu, words: &[u32], input: [u32; 8]) -> Result<Vec<u32>> {
    let job = Job::compute(Shader::new(words, "main"), [1, 1, 1]).bind(0, 0, Resource::storage(&input));
    let job =
        job.bind(0, 1, Resource::storage(&[9u32; 400])).push_constants(&[f32::from_bits(1), 0.0, 2.0, 3.0, 4.0, 5.0]);
    let job = (11..=13).fold(job, |job, binding| job.bind(0, binding, Resource::storage(&[binding, 2, 3, 4, 5])));
    Ok(gpu.run(&job)?.read(0, 0))
}

fn check(gpu: &Gpu, case: &Case) -> Result {
    let changed = |mut cutoffs: Cutoffs, change: &dyn Fn(u32) -> u32| {
        cutoffs.each().filter(|(name, _)| *name == case.cutoff).for_each(|(_, value)| *value = change(*value));
        cutoffs
    };
    let lowered = WITHIN_REACH.iter().find(|(name, _)| *name == case.cutoff);
    let cutoffs = changed(Cutoffs::STANDARD, &|value| lowered.map_or(value, |&(_, lowered)| lowered));
    let raised = changed(cutoffs, &|value| value * 4);
    let is_cut_off = |n| -> Result<bool> {
        let shader = (case.shader)(n);
        Ok(compile(&shader, cutoffs, OptLevel::Default)? != compile(&shader, raised, OptLevel::Default)?)
    };
    let (mut at, mut above) = (1, case.most);
    ensure!(!is_cut_off(at)? && is_cut_off(above)?, "the shaders do not cross the cut-off");
    while at + 1 < above {
        let middle = at.midpoint(above);
        *(if is_cut_off(middle)? { &mut above } else { &mut at }) = middle;
    }
    for n in (at - 1).max(1)..=above + 1 {
        let shader = (case.shader)(n);
        let [plain, optimised] =
            [compile(&shader, raised, OptLevel::None)?, compile(&shader, cutoffs, OptLevel::Default)?];
        for input in [[1, 3, 5, 7, 9, 11, 13, 15], [70, 2, 0, 4, 8, 1, 6, 3]] {
            let (expected, found) = (run(gpu, &plain, input)?, run(gpu, &optimised, input)?);
            ensure!(found == expected, "size {n} turns {input:?} into {found:?}, not {expected:?}");
        }
    }
    Ok(())
}

#[test]
fn no_result_depends_on_a_cutoff() {
    for (name, _) in { Cutoffs::STANDARD }.each() {
        assert!(CASES.iter().any(|case| case.cutoff == name), "the cut-off {name} has no case");
    }
    let Some(gpu) = Gpu::find() else { return };
    assert_each(CASES, |case| case.cutoff.to_owned(), |case| check(gpu, case));
}

#[test]
fn lanes_keep_their_places_however_long_the_chain_of_inserts() {
    let Some(gpu) = Gpu::find() else { return };
    let longest = Cutoffs::STANDARD.part_chain;
    for n in longest - 3..=longest + 1 {
        let words = compile(&lanes_after_inserts(n), Cutoffs::STANDARD, OptLevel::Default).unwrap();
        assert_eq!(run(gpu, &words, [3; 8]).unwrap()[..4], [9 + 3 * n, 2, 30, 40], "after {n} inserts");
    }
}

#[test]
fn inserts_that_differ_only_in_their_index_do_not_crowd_a_bucket() {
    let n = 2 * Cutoffs::STANDARD.bucket_search;
    let source = format!(
        "alias Row = array<u32, {n} + 1>; @group(0) @binding(0) var<storage, read_write> rows: array<Row, 2>;
        @compute @workgroup_size(1) fn main(@builtin(local_invocation_index) x: u32) {{ let row = rows[0]; {0} {0} }}",
        repeat(n, "{ var changed = row; changed[$] = x; rows[x + $] = changed; }")
    );
    let ir = shc::check(&source, &Options::default()).unwrap().ir(&Options::default()).unwrap();
    assert_eq!(ir.matches("= insert").count(), n as usize, "{ir}");
}
