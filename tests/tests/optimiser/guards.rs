//! Range analysis at its boundaries: each guard goes where it cannot fire, and stays one step further on.

use shc::Options;
use shc_tests::{Result, assert_each, ensure};

/// How the count of a bounded loop starts.
const BOUND: &str = "4294967295u, 4294967295u";

/// Statements with a `$`, the IR of a guard, what `$` is for the guard to go, and what it is for the guard to stay.
#[rustfmt::skip]
const CASES: &[(&str, &str, &str, &str)] = &[
    // Indices into an array of 8.
    ("o.r = o.a[u & $];", "umin", "7", "8"),
    ("o.r = o.a[u % $];", "umin", "7", "9"),
    ("o.r = o.a[u >> $];", "umin", "29", "28"),
    ("o.r = o.a[u / $];", "umin", "536870913", "536870911"),
    ("o.r = o.a[(u & 3) + $];", "umin", "4", "5"),
    ("o.r = o.a[(u & 3) + 2 - $];", "umin", "2", "3"),
    ("o.r = o.a[(u & 1) * $];", "umin", "7", "9"),
    ("o.r = o.a[(u & 3) << $];", "umin", "1", "2"),
    ("o.r = o.a[(u & 3) | (v & $)];", "umin", "4", "8"),
    ("o.r = o.a[(u & 3) ^ $];", "umin", "7", "8"),
    ("o.r = o.a[extractBits(u, 4, $)];", "umin", "3", "4"),
    ("o.r = o.a[select(0, $, u > 9)];", "umin", "7", "8"),
    ("o.r = o.a[clamp(s, $, 7)];", "umin", "0", "-1"),
    ("o.r = o.a[clamp(s, 0, $)];", "umin", "7", "8"),
    ("o.r = o.a[$(u & 7) >> 1];", "umin", "i32", "-i32"),
    ("o.r = o.a[countOneBits(u) / $];", "umin", "5", "4"),
    ("o.r = o.a[(vec2(u, v) & vec2(3, $))[v & 1]];", "umin", "7", "8"),
    ("o.r = o.a[index + $];", "umin", "2", "3"),
    ("var i = 0u; if u > 9 { i = $; o.r = 1; } o.a[i] = 1;", "umin", "7", "8"),
    // A conversion that only its branch keeps in range must stay in it.
    ("var r = 0u; if u < 100 { r = $; } o.r = r;", "phi", "bitcast<u32>(f32(u))", "u32(i32(f32(u)))"),
    // Each lane of a vector has its own range. The workgroup is 2 by 3.
    ("o.r = o.a[id.x * $];", "umin", "7", "9"),
    ("o.r = o.a[id.y + $];", "umin", "5", "6"),
    ("o.r = o.a[(vec2i(id.yx) * 2 + $).y];", "umin", "5", "6"),
    ("o.r = o.a[id.$ * u];", "umin", "z", "x"),
    // What all the calls of a function pass.
    ("o.r = sum_from(u & 3) + sum_from($);", "umin", "4", "5"),
    ("if u < $ { o.r = sum_from(u); } o.r += sum_from(1);", "umin", "5", "6"),
    ("o.r = twice(u & 1) + twice($);", "umin", "3", "4"),
    // What branches have tested.
    ("if u < $ { o.r = o.a[u]; }", "umin", "8", "9"),
    ("if u <= $ { o.r = o.a[u]; }", "umin", "7", "8"),
    ("if $ > u { o.r = o.a[u]; }", "umin", "8", "9"),
    ("if u >= $ { return; } o.r = o.a[u];", "umin", "8", "9"),
    ("if u > $ { o.r = 1; } else { o.r = o.a[u]; }", "umin", "7", "8"),
    ("if u < 8 { $ } else { return; } o.r = o.a[u];", "umin", "o.r = 1;", "u += 1;"),
    ("if u >= 8 { $ } o.r = o.a[u];", "umin", "return;", "o.r = 1;"),
    ("if s >= $ && s < 8 { o.r = o.a[s]; }", "umin", "0", "-1"),
    ("if v > 2 $ u < 8 { o.r = o.a[u]; }", "umin", "&&", "||"),
    ("if v > 2 $ u >= 8 { return; } o.r = o.a[u];", "umin", "||", "&&"),
    ("if u $ arrayLength(&o.rest) { o.r = o.rest[u]; }", "umin", "<", "<="),
    ("if u $ arrayLength(&o.rest) { return; } o.r = o.rest[u];", "umin", ">=", ">"),
    ("let next = u + 1; if u < $ { o.r = o.a[next]; }", "umin", "7", "8"),
    // The clamp before a conversion from a float.
    ("o.r = u32(f32(u & 255) * $);", "fclamp", "16000000.0", "17000000.0"),
    ("o.r = u32(f32(u & 255) - $);", "fclamp", "-0.5", "0.5"),
    ("o.s = i32(floor(f32(s $) / 3));", "fclamp", "% 1000", "% 1000) / f32(v"),
    ("o.r = u32(f32(u >> $));", "fclamp", "1", "0"),
    // Loop counters.
    ("for (var i = 0u; i < $; i++) { o.a[i] = 1; }", "umin", "8", "9"),
    ("for (var i = 0; i <= $; i++) { o.a[i] = 1; }", "umin", "7", "8"),
    ("for (var i = $; i < 8; i++) { o.a[i] = 1; }", "umin", "0", "-1"),
    ("for (var i = $; i >= 0; i--) { o.a[i] = 1; }", "umin", "7", "8"),
    ("for (var i = 7; i >= $; i--) { o.a[i] = 1; }", "umin", "0", "-1"),
    ("for (var i = 0; i < 8; i += $) { o.a[i] = 1; }", "umin", "2147483640", "2147483641"),
    ("for (var i = 0; i < 8; i++) { o.a[i] = 1; $ }", "umin", "", "i -= s;"),
    ("for (var i = 0; i < 8; i = $ + 1) { o.a[i] = 1; }", "umin", "i", "s"),
    ("var i = 0; loop { if i >= 8 { break; } o.a[i] = 1; continuing { i++; $ } }", "umin", "", "i -= 2;"),
    ("var i = 0; loop { $ if i >= 8 { break; } o.a[i] = 1; continuing { i++; } }", "umin", "", "if o.r > 0 { continue; }"),
    ("var i = 0; loop { if i >= 8 { $ } o.a[i] = 1; continuing { i++; break if o.r > 0; } }", "umin", "break;", "continue;"),
    ("for (var i = 0; o.r > 0; i++) { if i >= $ { break; } o.a[i] = 1; }", "umin", "8", "9"),
    ("for (var i = $u; i > 0; i--) { o.a[i] = 1; }", "umin", "7", "8"),
    ("for (var i = $u; i < u; i++) { o.r /= i; }", "umax", "1", "0"),
    ("var i = $; while i < 8 { o.a[i] = 1; i++; }", "umin", "0", "-1"),
    ("var i = 0; while i < 8 { o.a[i] = 1; if o.r > 0 { i $= 1; } }", "umin", "+", "-"),
    ("for (var i = $u; i > 0; i >>= 1) { o.a[i] = 1; }", "umin", "7", "8"),
    ("for (var i = $; o.r > 0; i /= 3) { o.a[i] = 1; }", "umin", "7", "-7"),
    ("for (var i = 1u; i <= $; i *= 2) { o.r /= i; }", "umax", "0x7fffffff", "0x80000000"),
    // The count that bounds a loop, which only a loop that may not end needs.
    ("for (var i = 0u; i $ o.u; i++) { o.r++; }", BOUND, "<", "<="),
    // With one exit and a fixed limit, only a loop that never ends has the greatest limit, so that is lowered by one.
    ("for (var i = 0u; i <= $; i++) { o.r++; }", BOUND, "u", "u + o.r"),
    ("for (var i = 0u; i <= $; i++) { o.r++; }", BOUND, "(u ^ v)", "(u ^ i)"),
    ("for (var i = 0u; i <= u; i += $) { o.r++; }", BOUND, "3", "2"),
    ("for (var i = 9; s <= i; i--) { o.r++; $ }", BOUND, "", "if o.v > 9 { break; }"),
    ("for (var i = 0; i <= s; i++) { o.r++; $ }", BOUND, "", "if o.v > 9 { return; }"),
    ("loop { if u > v { $ } o.r++; u++; }", BOUND, "break;", "if o.r > 9 { break; }"),
    ("for (var i = 0u; i $ u; i++) { o.r++; }", "4294967294u", "<", "<="),
    ("for (var i = 0; i $ s; i--) { o.r++; }", "-2147483647i", ">", ">="),
    ("for (var i = s; i $ 0; i--) { o.r++; }", BOUND, ">=", ">= -2147483647 - 1 +"),
    ("for (var i = u; i $ 0; i--) { o.r++; }", BOUND, ">", ">="),
    ("for (var i = 0u; i < u; i += $) { o.r++; }", BOUND, "3", "2"),
    ("for (var i = u; i < $; i += 4) { o.r++; }", BOUND, "0xfffffffc", "0xfffffffd"),
    ("for (var i = u; i < v / 2; i += (u & 7) + $) { o.r++; }", BOUND, "1", "0"),
    ("for (var i = 0u; i < 8; i++) { o.r++; $ }", BOUND, "", "i -= v;"),
    ("for (var i = u; i $ 0; i >>= 1) { o.r++; }", BOUND, "!=", "!= 1 +"),
    ("for (var i = s; i $ 0; i >>= 1) { o.r++; }", BOUND, ">", "!="),
    ("for (var i = $u; i < 256; i *= 2) { o.r++; }", BOUND, "1", "0"),
    ("while u < v { o.r++; $ u++; }", BOUND, "", "if o.r > 9 { continue; }"),
    ("while u < v { o.r++; $ }", BOUND, "u++;", "if o.r > 9 { u++; }"),
    ("while u < v $ s > 0 { o.r++; u++; }", BOUND, "&&", "||"),
    ("loop { o.r++; continuing { u++; break if u $ v; } }", BOUND, ">=", ">"),
    // Divisors.
    ("o.r = v / ((u & 3) + $);", "umax", "1", "0"),
    ("o.r = v % (u | $);", "umax", "1", "0"),
    ("o.r = v / ((u >> 1) + $);", "umax", "0x80000000", "0x80000001"),
    ("if u > $ { o.r = v / (u - 1); }", "umax", "1", "0"),
    ("if u != $ { o.r = v / u; }", "umax", "0", "1"),
    ("o.r = u32(s / (i32(u & 3) + $));", "select", "1", "0"),
    ("o.r = u32(s / (i32(u & 3) - $));", "select", "5", "4"),
    ("o.r = u32(max(s, -2147483647 - $) / (i32(u & 3) - 4));", "select", "0", "1"),
    ("o.r = u32(max(s, $) % 3);", "sdiv", "0", "-1"),
    // Shift counts and bit fields.
    ("o.r = v << (u % $);", "iand", "31", "33"),
    ("o.r = v >> (u >> $);", "iand", "27", "26"),
    ("o.r = extractBits(v, u & 15, $);", "umin", "17", "18"),
];

fn has_guard(statements: &str, guard: &str) -> Result<(bool, String)> {
    let source = format!(
        "struct Data {{ r: u32, u: u32, v: u32, s: i32, a: array<u32, 8>, rest: array<u32> }}
        @group(0) @binding(0) var<storage, read_write> o: Data;
        fn sum_from(first: u32) -> u32 {{ var sum = 0u; for (var i = 0u; i < 4; i++) {{ sum += o.a[first + i]; }} return sum; }}
        fn twice(first: u32) -> u32 {{ while o.r > 0 {{ o.r >>= sum_from(first) * sum_from(first + 1); }} return 1; }}
        @compute @workgroup_size(2, 3)
        fn main(@builtin(local_invocation_index) index: u32, @builtin(local_invocation_id) id: vec3u) {{
            var u = o.u; let v = o.v; let s = o.s;
            {statements}
        }}"
    );
    let options = Options::default().loop_bounding(true);
    let ir = shc::check(&source, &options)?.ir(&options)?;
    Ok((ir.contains(&format!(" {guard}")), ir))
}

#[test]
fn a_guard_goes_only_where_it_cannot_fire() {
    assert_each(
        CASES,
        |case| case.0.to_owned(),
        |&(statements, guard, goes, stays)| {
            for (text, wanted) in [(goes, false), (stays, true)] {
                let (found, ir) = has_guard(&statements.replace('$', text), guard)?;
                ensure!(found == wanted, "with `{text}`, {guard} {}:\n{ir}", if found { "stays" } else { "is gone" });
            }
            Ok(())
        },
    );
}
