use shc_frontend::{limits, parse};

use crate::{errors, in_function};

fn nest(before: &str, core: &str, after: &str, depth: usize) -> String {
    before.repeat(depth) + core + &after.repeat(depth)
}

fn value(expression: String) -> String {
    format!("const x = {expression};")
}

/// Each makes a source of the given size, with the largest size that is allowed and the limit that then applies.
type Shape = (fn(usize) -> String, usize, usize);

const NESTED: [Shape; 9] = [
    (|n| value(nest("(", "1", ")", n)), limits::NESTING, limits::NESTING),
    (|n| value(nest("f(1, ", "1", ")", n)), limits::NESTING, limits::NESTING),
    (|n| value(nest("a[", "1", "]", n)), limits::NESTING, limits::NESTING),
    (|n| value(nest("a<", "b", ">", n)), limits::NESTING, limits::NESTING),
    (|n| value(nest("~", "1", "", n)), limits::NESTING, limits::NESTING),
    (|n| value(nest("-", "1", "", n)), limits::NESTING, limits::NESTING),
    (|n| value(nest("1 + -~f(", "1", ")", n)), limits::NESTING / 4, limits::NESTING),
    (|n| in_function(&nest("if a {} else if b @c {", "", "}", n)), limits::NESTING - 1, limits::NESTING),
    (|n| in_function(&nest("@a switch b { case 1 {", "", "}}", n)), limits::NESTING / 2, limits::NESTING),
];

const LONG: [Shape; 5] = [
    (|n| value(nest("", "a.b", " + a.b", n)), limits::OPERATOR_CHAIN, limits::OPERATOR_CHAIN),
    (|n| value(nest("", "a", ".b", n)), limits::OPERATOR_CHAIN, limits::OPERATOR_CHAIN),
    (|n| in_function(&nest("", "if a {}", " else if a {}", n)), limits::ELSE_IF_ARMS, limits::ELSE_IF_ARMS),
    (|n| format!("struct S {{ {} }}", "a: b,".repeat(n)), limits::MEMBERS, limits::MEMBERS),
    (|n| in_function(&format!("switch a {{ {} }}", "case 1 {}".repeat(n))), limits::CASES, limits::CASES),
];

fn on_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn each_limit_is_exact_and_named() {
    on_small_stack(|| {
        for (shape, largest, limit) in NESTED.into_iter().chain(LONG) {
            assert!(parse(&shape(largest)).is_ok(), "{}", shape(2));
            for size in [largest + 1, 100_000] {
                let errors = errors(&shape(size));
                let is_named = |error: &str| error.starts_with("syntax-limit") && error.ends_with(&format!(" {limit}"));
                assert!(matches!(&errors[..], [error] if is_named(error)), "{}: {errors:?}", shape(2));
            }
        }
    });
}

/// The deepest sources that the recursive parser reads are among these.
#[test]
fn moderate_nesting_fits_a_small_stack() {
    on_small_stack(|| {
        for (shape, ..) in NESTED {
            assert!((1..40).all(|depth| parse(&shape(depth)).is_ok()), "{}", shape(2));
        }
    });
}

#[test]
fn the_source_size_is_limited() {
    let mut source = " ".repeat(limits::SOURCE_BYTES);
    assert!(parse(&source).is_ok());
    source.push(' ');
    assert_eq!(errors(&source), ["syntax-limit at : the source size exceeds the limit of 16 MiB"]);
}
