//! An expression has one value, whether the checker evaluates it, the optimiser folds it or the device runs it.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::Mutex;

use fastrand::Rng;
use shc::{OptLevel, Options};
use shc_tests::gpu::{Gpu, Job, Resource, Shader};
use shc_tests::{Result, assert_each, ensure};

const SEEDS: u64 = 24;
const EXPRESSIONS_PER_SEED: usize = 60;

/// Every value is a `vec4`. In a form, `$I`, `$U`, `$F` and `$B` are expressions over i32, u32, f32 and bool, and `$T`
/// is one of the form's own type. A lower-case letter is a leaf: `$i`, `$u`, `$f` and `$b` as before, `$s` a u32 below
/// 18, `$p` an f32 from 1 up, `$n` an f32 above -1 and below 1, and `$w` an f32 of any size.
const INTEGER: &str = "
    ($T + $T); ($T - $T); ($T * $T); ($T / $T); ($T % $T); ($T & $T); ($T | $T); ($T ^ $T); (~$T); ($T.y - $T)
    ($T << $s); ($T >> $s); ($T << $U); ($T >> $U); abs($T); min($T, $T); max($T, $T); clamp($T, $T, $T)
    countLeadingZeros($T); countTrailingZeros($T); countOneBits($T); firstLeadingBit($T); firstTrailingBit($T)
    reverseBits($T); extractBits($T, $s.x, $s.y); insertBits($T, $T, $s.x, $s.y); extractBits($T, $U.x, $s.y)
    select($T, $T, $B); select($T, $T, $B.z); vec4(dot($T, $T)); vec4($T.wy, $T.x, $T.z)
    addSat($T, $T); subSat($T, $T); halvingAdd($T, $T); roundedHalvingAdd($T, $T)";
const SIGNED: &str = "
    (-$I); sign($I); vec4i($U); vec4i($B); vec4i($F); vec4i($w); bitcast<vec4i>($U); unpack4xI8($U.x)
    vec4(dot4I8Packed($U.x, $U.y)); frexp($p).exp";
const UNSIGNED: &str = "
    vec4u($I); vec4u($B); vec4u($F); vec4u($w); bitcast<vec4u>($w); unpack4xU8($U.x); vec4(dot4U8Packed($U.x, $U.y))
    vec4(pack4xI8($I)); vec4(pack4xU8($U)); vec4(pack4xI8Clamp($I)); vec4(pack4xU8Clamp($U))
    vec4(pack2x16float($f.xy)); vec4(bitcast<vec2u>(vec4h($p)), 0, 1); vec4(pack4x8unorm($p / 32))
    vec4(pack4x8snorm($p / -32)); vec4(pack2x16unorm($p.xy / 32)); vec4(pack2x16snorm($p.xy / -32))";
const BOOLEAN: &str = "
    (!$B); ($B & $B); ($B | $B); ($B != $B); vec4(all($B)); vec4(any($B)); vec4($B.x && $B.y); vec4($B.x || $B.y)
    ($I < $I); ($U < $U); ($I >= $I); ($U > $U); ($F <= $F); ($F == $F); vec4<bool>($I); vec4<bool>($F)";
/// Leaves are small multiples of an eighth, so none of these rounds.
const EXACT_FLOAT: &str = "
    ($F + $F); ($F - $F); ($f * $f); (-$F); abs($F); min($F, $F); max($F, $F); floor($F); ceil($F); round($F); trunc($F)
    fract($F); sign($F); saturate($F); step($F, $F); clamp($F, -$p, $p); select($F, $F, $B); fma($f, $f, $f)
    vec4f($I >> vec4(24)); vec4f($B); modf($F).whole; modf($F).fract; frexp($p).fract; ldexp($f, vec4i($s % 4))
    vec4(dot($f, $f)); vec4(cross($f.xyz, $f.xyz), 1); faceForward($f, $f, $f); quantizeToF16($f)
    vec4f(vec4h($f) + vec4h($f)); (mat2x4($f, $f) * $f.xy); vec4($f * mat3x4($f, $f, $f), 0)
    (mat2x4($f, $f) * transpose(mat2x2($f.xy, $f.xy)))[1]; (mat2x4($f, $f) - 2 * mat2x4($f, $f))[0]";
/// These appear only at the root, and are compared with a tolerance.
const INEXACT_FLOAT: &str = "
    ($f / $p); (($f + 0.0625) % $p); acos($n); asin($n); atan($f); atan2($p, $n * 2 - 0.0625); acosh($p + 1); asinh($f)
    atanh($n); cos($n * 3); sin($n * 3); tan($n); cosh($n); sinh($n); tanh($n * 3); exp($f); exp2($f); log($p); log2($p)
    pow($p, $n); sqrt($p); inverseSqrt($p); degrees($f); radians($f); mix($f, $f, $n); mix($f, $f, $n.x)
    smoothstep(-$p, $p, $f); smoothstep($p, -$p, $f); vec4(length($p)); vec4(distance($p, -$p)); normalize($p)
    reflect($n, $n); refract($n, $n, $n.x / 2); refract($n / 8, $n / 8, $p.x + 1)
    vec4(determinant(mat4x4($n, $n, $n, $n))); vec4(determinant(mat3x3($n.xyz, $n.xyz, $n.xyz))); vec4f($I); vec4f($U)
    unpack4x8snorm($u.x); unpack4x8unorm($u.x); vec4(unpack2x16snorm($u.x), unpack2x16unorm($u.x))
    vec4(unpack2x16float($u.x & 0xbfffbfff), 0, 0)";

fn forms(tables: &[&'static str]) -> Vec<&'static str> {
    tables.iter().flat_map(|table| table.split([';', '\n'])).map(str::trim).filter(|form| !form.is_empty()).collect()
}

/// A leaf's type suffix and the bits of its components.
type Leaf = (char, [u32; 4]);

/// An expression, with `#` in place of each leaf.
#[derive(Default)]
struct Case {
    text: String,
    leaves: Vec<Leaf>,
    forms: Vec<&'static str>,
    kind: char,
}

impl Case {
    /// `kind` is a form's upper-case letter, or `R` for an inexact f32.
    fn grow(&mut self, random: &mut Rng, kind: char, depth: u32) {
        if depth == 0 || kind.is_lowercase() {
            return self.leaf(random, kind.to_ascii_lowercase());
        }
        let choices = match kind {
            'I' => forms(&[INTEGER, SIGNED]),
            'U' => forms(&[INTEGER, UNSIGNED]),
            'B' => forms(&[BOOLEAN]),
            'F' => forms(&[EXACT_FLOAT]),
            _ => forms(&[INEXACT_FLOAT]),
        };
        let form = choices[random.usize(..choices.len())];
        self.forms.push(form);
        let mut letters = form.chars();
        while let Some(letter) = letters.next() {
            if letter == '$' {
                let hole = letters.next().filter(|&hole| hole != 'T').unwrap_or(kind);
                let below = random.u32(..depth);
                self.grow(random, hole, below);
            } else {
                self.text.push(letter);
            }
        }
    }

    fn leaf(&mut self, random: &mut Rng, kind: char) {
        const EDGES: [i32; 8] = [0, 1, -1, i32::MIN, i32::MAX, 31, 32, 255];
        let mut component = || match kind {
            'b' => random.u32(0..2),
            's' => random.u32(0..18),
            'f' => (random.i32(-64..=64) as f32 / 8.0).to_bits(),
            // An odd number of eighths keeps the packing functions clear of ties, which a device may break either way.
            'p' => ((2 * random.i32(4..64) + 1) as f32 / 8.0).to_bits(),
            'n' => (random.i32(-7..=7) as f32 / 8.0).to_bits(),
            'w' => random.u32(..) & 0x807f_ffff | (random.u32(120..170) << 23),
            _ if random.u8(..4) == 0 => EDGES[random.usize(..EDGES.len())] as u32,
            _ => (random.i32(..) >> random.u32(..30)) as u32,
        };
        let bits = [component(), component(), component(), component()];
        self.leaves.push((
            if "iu".contains(kind) {
                kind
            } else if "bs".contains(kind) {
                'u'
            } else {
                'f'
            },
            bits,
        ));
        self.text.push_str(if kind == 'b' { "vec4<bool>(#)" } else { "#" });
    }

    /// A statement that stores the value as bits in `results[index]`.
    fn statement(&self, index: usize, mut spell: impl FnMut(&Leaf) -> String) -> String {
        let mut leaves = self.leaves.iter().map(&mut spell);
        let value: String =
            self.text.split('#').map(|piece| piece.to_owned() + &leaves.next().unwrap_or_default()).collect();
        format!("results[{index}] = {}({value});\n", if self.kind == 'B' { "vec4u" } else { "bitcast<vec4u>" })
    }

    fn agrees(&self, actual: u32, expected: u32) -> bool {
        let (x, y) = (f32::from_bits(actual), f32::from_bits(expected));
        match self.kind {
            'F' => x == y,
            'R' => (x - y).abs() <= 1e-3 * y.abs().max(1.0),
            _ => actual == expected,
        }
    }
}

fn literal(&(suffix, bits): &Leaf) -> String {
    let components = bits.map(|bits| match suffix {
        'f' => format!("{:?}", f64::from(f32::from_bits(bits))),
        'i' => (bits as i32).to_string(),
        _ => bits.to_string(),
    });
    format!("vec4{suffix}({})", components.join(", "))
}

fn shader(body: &str) -> String {
    format!(
        "enable f16, shc_integer_ops;
        @group(0) @binding(0) var<storage> inputs: array<vec4u>;
        @group(0) @binding(1) var<storage, read_write> results: array<vec4u>;
        @compute @workgroup_size(1) fn main() {{\n_ = &inputs;\n{body}}}"
    )
}

fn run(gpu: &Gpu, body: &str, level: OptLevel, inputs: &[u32]) -> Result<Vec<u32>> {
    let output = shc::compile(&shader(body), &Options::default().opt_level(level))?;
    let job = Job::compute(Shader::new(output.words(), "main"), [1, 1, 1]).bind(0, 0, Resource::storage(inputs));
    Ok(gpu.run(&job.bind(0, 1, Resource::storage(&[0u32; 4 * EXPRESSIONS_PER_SEED])))?.read(0, 1))
}

/// Gives the forms that were evaluated as const-expressions.
fn compare(gpu: &Gpu, seed: u64) -> Result<Vec<&'static str>> {
    let mut random = Rng::with_seed(seed);
    let generate = |kind| {
        let mut case = Case { kind, ..Case::default() };
        case.grow(&mut random, kind, 2);
        case
    };
    let cases: Vec<_> = "IUFRBR".chars().cycle().take(EXPRESSIONS_PER_SEED).map(generate).collect();
    let (mut loaded, mut folded, mut constant) = (String::new(), String::new(), String::new());
    let (mut inputs, mut is_const) = (Vec::new(), Vec::new());
    for (index, case) in cases.iter().enumerate() {
        loaded += &case.statement(index, |&(suffix, bits)| {
            inputs.extend(bits);
            format!("bitcast<vec4{suffix}>(inputs[{}])", inputs.len() / 4 - 1)
        });
        let mut count = 0;
        let statement = case.statement(index, |leaf| {
            count += 1;
            writeln!(folded, "let leaf_{index}_{count} = {};", literal(leaf)).expect("a string takes any text");
            format!("leaf_{index}_{count}")
        });
        folded += &statement;
        // Some, such as a division by zero, have a value only at run time.
        let statement = case.statement(index, literal);
        is_const.push(shc::check(&shader(&statement), &Options::default()).is_ok());
        constant += if is_const[index] { &statement } else { "" };
    }
    let expected = run(gpu, &loaded, OptLevel::None, &inputs)?;
    for (way, body, level) in [("folded", &folded, OptLevel::Default), ("const", &constant, OptLevel::None)] {
        let actual = run(gpu, body, level, &inputs)?;
        for (index, case) in cases.iter().enumerate().filter(|&(index, _)| way == "folded" || is_const[index]) {
            let [actual, expected] = [&actual, &expected].map(|words| &words[4 * index..][..4]);
            let agree = actual.iter().zip(expected).all(|(&actual, &expected)| case.agrees(actual, expected));
            ensure!(agree, "{}{way}: {actual:x?}\ndevice: {expected:x?}", case.statement(index, literal));
        }
    }
    Ok(cases.iter().zip(is_const).filter(|&(_, is_const)| is_const).flat_map(|(case, _)| case.forms.clone()).collect())
}

#[test]
fn constant_evaluation_and_folding_match_the_device() {
    let Some(gpu) = Gpu::find() else { return };
    let evaluated = Mutex::new(BTreeSet::new());
    assert_each(
        &Vec::from_iter(0..SEEDS),
        |seed| format!("seed {seed}"),
        |&seed| {
            let forms = compare(gpu, seed)?;
            evaluated.lock().expect("no test panics with the lock").extend(forms);
            Ok(())
        },
    );
    // Otherwise rejecting const-expressions would pass. Three forms are there for their run-time meaning.
    let evaluated = evaluated.into_inner().expect("no test panics with the lock");
    let mut missed = forms(&[INTEGER, SIGNED, UNSIGNED, BOOLEAN, EXACT_FLOAT, INEXACT_FLOAT]);
    missed.retain(|form| !evaluated.contains(form));
    missed.retain(|form| !["($T << $U)", "($T >> $U)", "extractBits($T, $U.x, $s.y)"].contains(form));
    assert!(missed.is_empty() || shc_tests::only().is_some(), "never a valid const-expression: {missed:#?}");
}
