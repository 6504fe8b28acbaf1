//! `f64`, on values that `f32` cannot hold.

use std::env;
use std::process::{Command, Stdio};

use shc_tests::gpu::Resource;
use shc_tests::{Result, ensure};

use crate::each_build;

const EDGES: [f64; 8] = [0.1, -2.5, 3.5, 1.0 + f64::EPSILON, 16_777_217.0, -4_294_967_296.5, 1e100, -3e-100];

/// An expression in `a` and `b`, and its value. Each is exact, or a few roundings from it.
type Operation = (&'static str, fn(f64, f64) -> f64);

const OPERATIONS: &[Operation] = &[
    ("a + b", |a, b| a + b),
    ("a - b", |a, b| a - b),
    ("a * b", |a, b| a * b),
    ("a / b", |a, b| a / b),
    ("(a - floor(a) + 16777217.0) % 0.25lf", |a, _| (a - a.floor() + 16_777_217.0) % 0.25),
    ("-a * 0.1", |a, _| -a * 0.1),
    ("f64(a < b) + 2 * f64(a == b)", |a, b| if a == b { 2.0 } else { f64::from(a < b) }),
    ("min(a, b)", f64::min),
    ("max(a, b)", f64::max),
    ("clamp(a, -1e50, 16777217.0)", |a, _| a.clamp(-1e50, 16_777_217.0)),
    ("saturate(a)", |a, _| a.clamp(0.0, 1.0)),
    ("sign(a) * sqrt(abs(b))", |a, b| a.signum() * b.abs().sqrt()),
    ("inverseSqrt(abs(a))", |a, _| a.abs().sqrt().recip()),
    ("floor(a)", |a, _| a.floor()),
    ("ceil(a)", |a, _| a.ceil()),
    ("trunc(a)", |a, _| a.trunc()),
    ("round(a)", |a, _| a.round_ties_even()),
    ("step(a, b)", |a, b| f64::from(a <= b)),
    ("fma(a, a, abs(b))", |a, b| a.mul_add(a, b.abs())),
    ("mix(abs(a), abs(b), 0.25)", |a, b| a.abs() * 0.75 + b.abs() * 0.25),
    ("ldexp(a, 200)", |a, _| a * 2f64.powi(200)),
    ("f64(frexp(a).exp)", |a, _| a.abs().log2().floor() + 1.0),
    ("modf(a).fract", |a, _| a.fract()),
    ("length(vec2(a, b))", f64::hypot),
    ("dot(vec2(a, b), vec2(a, b))", |a, b| a * a + b * b),
    ("(mat2x2(a, b, 0, b) * vec2(b, b)).y", |_, b| 2.0 * b * b),
    ("determinant(mat2x2(a, 0, 7, b))", |a, b| a * b),
    ("f64(bitcast<u32>(f32(clamp(a, 0.1, 3.5))))", |a, _| (a.clamp(0.1, 3.5) as f32).to_bits().into()),
    ("f64(i64(clamp(a, -1e15, 1e15)))", |a, _| a.clamp(-1e15, 1e15).trunc()),
    ("bitcast<f64>(bitcast<u64>(a) ^ (1lu << 63))", |a, _| -a),
];

/// Where eight `f64` lanes fit no register, lavapipe rounds and truncates them as if they were `f32`. It reads this
/// variable once, so the test starts again in a process that has it.
const VECTOR_WIDTH: &str = "LP_NATIVE_VECTOR_WIDTH";

#[test]
fn operations_keep_double_precision() -> Result {
    if env::var_os(VECTOR_WIDTH).is_none() {
        let name = ["--exact", "floats::operations_keep_double_precision", "--nocapture"];
        let child =
            Command::new(env::current_exe()?).args(name).env(VECTOR_WIDTH, "128").stderr(Stdio::inherit()).output()?;
        let report = String::from_utf8_lossy(&child.stdout);
        ensure!(report.contains("test result: ok. 1 passed"), "{report}");
        return Ok(());
    }
    let (count, width) = (EDGES.len(), OPERATIONS.len());
    let row = Vec::from_iter(OPERATIONS.iter().map(|(code, _)| *code)).join(", ");
    let source = format!(
        "@group(0) @binding(0) var<storage> edges: array<f64>;
        @group(0) @binding(1) var<storage, read_write> out: array<array<f64, {width}>>;
        @compute @workgroup_size({count}, {count})
        fn main(@builtin(local_invocation_id) id: vec3u, @builtin(local_invocation_index) i: u32) {{
            let a = edges[id.x];
            let b = edges[id.y];
            out[i] = array({row});
        }}"
    );
    each_build(&source, |build| {
        let out = Resource::storage(&vec![f64::NAN; count * count * width]);
        let found = build.run(&build.main().bind(0, 0, Resource::storage(&EDGES)).bind(0, 1, out))?.read::<f64>(0, 1);
        let mut wrong = Vec::new();
        for (index, row) in found.chunks(width).enumerate() {
            let (a, b) = (EDGES[index % count], EDGES[index / count]);
            for ((code, model), found) in OPERATIONS.iter().zip(row) {
                let expected = model(a, b);
                let is_near = (found - expected).abs() <= 4.0 * f64::EPSILON * expected.abs();
                if !is_near {
                    wrong.push(format!("with a = {a:e} and b = {b:e}, `{code}` is {found:e}, not {expected:e}"));
                }
            }
        }
        ensure!(wrong.is_empty(), "{}", wrong.join("\n"));
        Ok(())
    })
}
