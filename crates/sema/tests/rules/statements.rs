//! Assignments and control flow.

use crate::verdicts;

#[test]
fn assignments() {
    verdicts(
        "var<workgroup> counter: atomic<u32>; @group(0) @binding(0) var<storage> list: array<u32>;
        fn f(a: i32) { var v = 1; let p = &v; $ }",
        "
        v = a; *p += 1; v--; => ok
        v = 1u; => type-mismatch
        a = 1; => invalid-access: a parameter
        p = &v; => invalid-access: a pointer
        list[0] = 1; => invalid-access: read-only
        counter = 1; => invalid-access
        _ = counter; => invalid-access
        _ = list; => invalid-access
        ",
    );
}

#[test]
fn control_flow() {
    verdicts(
        "fn f(a: i32) -> i32 { $ }",
        "
        if a > 0 { return 1; } else { return 2; } => ok
        loop { if a > 0 { return 1; } } => ok
        switch a { case 1, default { return 1; } case 2 { return 2; } } => ok
        if a > 0 { return 1; } => control-flow: without returning
        while true { return 1; } => control-flow: without returning
        discard; => control-flow: without returning
        loop {} => control-flow: never end
        break; return 1; => control-flow
        loop { continuing { continue; break if true; } } return 1; => control-flow
        loop { continuing { return 1; } } => control-flow
        loop { if a > 0 { continue; } let b = 1; continuing { break if b > 0; } } return 1; => control-flow: skips
        switch a { case 1 {} } return 1; => invalid-switch: `default`
        switch a { case 1, 1, default {} } return 1; => invalid-switch: twice
        switch a { case a, default {} } return 1; => not-constant
        switch a { case 1u, default {} } return 1; => type-mismatch
        if a { } return 1; => type-mismatch
        return; => type-mismatch
        ",
    );
}
