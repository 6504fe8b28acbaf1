//! Dead zeroing at its boundaries: it goes where every read follows a write, and stays one step further on.

use shc::Options;
use shc_tests::{Result, assert_each, ensure};

/// Statements with a `$`, what `$` is for the zeroing to go, and what it is for the zeroing to stay. The workgroup is
/// 4 by 2, `i` is the place in it, and `u` is unknown. `sync` is a barrier, and `READ` reads any element of `w`.
#[rustfmt::skip]
const WORKGROUP: &[(&str, &str, &str)] = &[
    ("w[i] = u; w[i + $] = u; sync; READ", "8", "7"),
    ("w[id.y * $ + id.x] = u; w[i + 8] = u; sync; READ", "4", "3"),
    ("w[i * 2] = u; w[i * 2 + 1] = u; $ READ", "sync;", "storageBarrier();"),
    ("w[i * 2] = u; $ w[i * 2 + 1] = u; sync; READ", "sync;", "sync; READ"),
    ("for (var k = i; k < $; k += 8) { w[k] = u; } sync; READ", "16", "15"),
    ("for (var k = i; k < $; k += 8) { w[k] = u; } sync; READ", "16", "u"),
    ("for (var k = i; k < 16; k += 8) { $ w[k] = u; } sync; READ", "if k > 15 { break; }", "if k > u { break; }"),
    ("for (var k = i; k < 16; k += 8) { if k > u { w[k] = 1; $ } else { w[k] = o[k]; } } sync; READ", "", "break;"),
    ("for (var k = i; k < 16; k += 8) { if k > u { o[1] = 1; $ } w[k] = u; } sync; READ", "", "continue;"),
    ("var k = i; loop { w[k] = u; continuing { k += 8; break if k > $; } } sync; READ", "15", "14"),
    ("if i == $ { for (var k = 0; k < 16; k++) { w[k] = u; } } sync; READ", "7", "u"),
    ("if i < $ { w[i] = u; } w[i + 8] = u; sync; READ", "8", "7"),
    ("w[i + 8] = u; if u > i { w[i] = o[1]; } else { w[$] = o[2]; } sync; READ", "i", "7 - i"),
    ("w[i + 8] = u; if u > i { w[i] = 1; } else if u > 1 { w[i] = o[1]; } else { $ } sync; READ", "w[i] = 3;", ""),
    ("w[i + 8] = u; switch u { case 1 { w[i] = 1; } default { $ } } sync; o[0] = w[8];", "", "o[1] = w[i];"),
    ("for (var t = 0u; t < n; t++) { w[i] = t; w[i + 8] = u; sync; READ sync; } $", "", "READ"),
    ("if n > 0 { w[i] = 1; w[i + 8] = u; sync; READ } $", "", "sync; READ"),
    ("w[i] = u; if u > 3 { w[$] += 1; } w[i + 8] = u; sync; READ", "i", "7 - i"),
    ("w[i] = u; sync; o[0] = w[i $ 1];", "^", "+"),
    ("w[i] = u; w[i + 8] = u; $ o[0] = sum() + sum();", "sync;", ""),
    ("if i < $ { atomicStore(&count, 1); } sync; o[0] = atomicAdd(&count, 1);", "1", "u"),
    ("if i == 0 { pair.first = u; $ } o[0] = workgroupUniformLoad(&pair).first;", "pair.second = vec2(u);", "pair.second.x = u;"),
];

/// The same for the local array `a`, of 4.
#[rustfmt::skip]
const LOCAL: &[(&str, &str, &str)] = &[
    ("for (var k = 0; k < $; k++) { a[k] = u; } o[0] = a[u];", "4", "3"),
    ("a[0] = u; for (var k = 1; k < 4; k++) { a[k] = a[k - $] + u; } o[0] = a[u];", "1", "0"),
    ("for (var k = 0u; k < 4; k++) { a[k $ i] = u; } o[0] = a[u];", "+ 0 *", "^"),
    ("if u > 3 { a = array(u, 1, 2, 3); o[0] = a[u]; } $", "", "o[1] = a[n];"),
    ("loop { if u > 3 { continue; } a = array(u, 1, 2, 3); continuing { $ o[0] += a[u]; break if o[1] > 0; } }", "a = array(u, 2, 3, 4);", ""),
    ("a[u] = 1; $ first(&a); first(&a);", "a = array(u, 1, 2, 3);", ""),
];

fn ir_of(statements: &str) -> Result<String> {
    let statements = statements.replace("sync", "workgroupBarrier()").replace("READ", "o[i] = w[u];");
    let source = format!(
        "struct Pair {{ first: u32, second: vec2u }}
        @group(0) @binding(0) var<storage, read_write> o: array<u32, 16>;
        @group(0) @binding(1) var<uniform> n: u32;
        var<workgroup> w: array<u32, 16>; var<workgroup> count: atomic<u32>; var<workgroup> pair: Pair;
        fn sum() -> u32 {{ var s = 0u; for (var k = 0; k < 16; k++) {{ s += w[k]; }} return s; }}
        fn first(a: ptr<function, array<u32, 4>>) {{ while o[0] > 0 {{ o[0] -= a[0]; }} }}
        @compute @workgroup_size(4, 2)
        fn main(@builtin(local_invocation_index) i: u32, @builtin(local_invocation_id) id: vec3u) {{
            let u = o[15]; var a: array<u32, 4>; {statements}
        }}"
    );
    Ok(shc::check(&source, &Options::default())?.ir(&Options::default())?)
}

/// No case stores a zero of its own.
fn zeroes_memory(ir: &str) -> bool {
    let is_zero = |line: &str| line.ends_with(" 0u") || line.ends_with("(0u)") || line.ends_with("(0u))");
    ir.lines().any(|line| (line.contains("store ") || line.contains("= var ")) && is_zero(line))
}

#[test]
fn zeroing_goes_only_where_no_read_can_see_it() {
    assert_each(
        &[WORKGROUP, LOCAL].concat(),
        |case| case.0.to_owned(),
        |&(statements, goes, stays)| {
            for (text, wanted) in [(goes, false), (stays, true)] {
                let ir = ir_of(&statements.replace('$', text))?;
                ensure!(
                    zeroes_memory(&ir) == wanted,
                    "with `{text}`, it {}:\n{ir}",
                    if wanted { "goes" } else { "stays" }
                );
            }
            Ok(())
        },
    );
}

/// Each of these functions is within a function's budget, but a module has one too.
#[test]
fn many_costly_functions_use_up_the_modules_budget() -> Result {
    let zeroed_among = |count: usize| -> Result<usize> {
        let function = |n| {
            format!(
                "@compute @workgroup_size(1) fn f{n}() {{
                    var a: array<u32, 4000>; for (var i = 0u; i < 4000; i++) {{ a[i] = i; }} o = a[o]; }}"
            )
        };
        let functions = String::from_iter((0..count).map(function));
        let source = format!("@group(0) @binding(0) var<storage, read_write> o: u32; {functions}");
        let options = Options::default();
        Ok(shc::check(&source, &options)?.ir(&options)?.matches("= var array<u32, 4000>(").count())
    };
    assert_eq!(zeroed_among(2)?, 0);
    let zeroed = zeroed_among(40)?;
    assert!((20..38).contains(&zeroed), "{zeroed} of 40 are zeroed");
    Ok(())
}
