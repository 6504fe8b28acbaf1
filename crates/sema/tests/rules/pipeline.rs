//! Pipeline creation: the errors that wait for the overrides' values.

use shc_sema::{CheckOptions, OverrideValue, Request, check, specialize};

/// The code of the first error when `n` has this value, or `ok`.
fn verdict(declarations: &str, body: &str, n: Option<f64>) -> &'static str {
    let source = format!("override n: i32; {declarations} @compute @workgroup_size(1) fn main() {{ {body} }}");
    let (program, mut store) = check(crate::parse(&source), &CheckOptions::default()).expect("the module is valid");
    let overrides = Vec::from_iter(n.map(|n| ("n".to_owned(), OverrideValue::Float(n))));
    specialize(&program, &mut store, &Request { overrides: &overrides, ..Request::default() })
        .map_or_else(|errors| errors[0].code.0, |_| "ok")
}

#[test]
fn known_arguments_are_checked_again() {
    for (declarations, body, valid, invalid, code) in [
        ("", "var a: array<u32, 4>; a[n] = 1;", 3.0, 4.0, "out-of-range"),
        ("", "var v: vec4u; v.wz[n] = 1;", 1.0, 2.0, "out-of-range"),
        ("", "var a = 1; a /= n;", 1.0, 0.0, "out-of-range"),
        ("override m = 8 / n;", "_ = m;", 1.0, 0.0, "evaluation"),
        ("var<workgroup> a: array<u32, n>;", "a[0] = 1;", 1.0, 0.0, "out-of-range"),
        ("", "_ = n != 0 && 1 / (n * (n - 1)) > 0;", 0.0, 1.0, "evaluation"),
        ("@compute @workgroup_size(65537, n) fn wide() {}", "", 65535.0, 65536.0, "size-limit"),
        ("", "_ = n;", 2147483647.9, 2147483648.0, "invalid-override"),
    ] {
        assert_eq!([valid, invalid].map(|n| verdict(declarations, body, Some(n))), ["ok", code], "{body}");
    }
}

#[test]
fn only_an_override_that_is_reached_needs_a_value() {
    assert_eq!(verdict("fn unused() { _ = n; }", "", None), "ok");
    assert_eq!(verdict("fn used() { _ = n; }", "used();", None), "missing-override");
}
