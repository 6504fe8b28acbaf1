use shc_base::MAX_DIAGNOSTICS;
use shc_frontend::{Parsed, parse};

use crate::{assert_errors, describe, errors, in_function};

#[test]
fn one_fault_in_a_function_gives_one_error() {
    for (body, error) in [
        ("x = ;", "syntax at ;: expected an expression, found `;`"),
        ("x = (1 + 2;", "syntax at ;: expected `)`, found `;`"),
        ("let a = 1\n let b = 2;", "syntax at 1: expected `;` after `1`"),
        ("var a: array<f32, 3 = b;", "syntax at <: this `<` has no matching `>`"),
        ("x = a & b | c & d;", "mixed-operators at |: `|` cannot follow `&` without parentheses"),
        ("x = a ? b : c;", "foreign-syntax at ?: WGSL has no `?:` operator"),
        ("float x = 1.0;", "foreign-syntax at float x: this is a C-style declaration"),
        ("for (int i = 0; i < 3; i++) { x = 1; }", "foreign-syntax at int i"),
        ("do { x++; } while (x < 1);", "foreign-syntax at do"),
        ("if a {} elif b {} else {}", "foreign-syntax at elif"),
        ("var a[3]: f32;", "foreign-syntax at [: an array's length"),
        ("var a = {1, 2};", "foreign-syntax at {: WGSL has no initializer lists"),
        ("if x = 1 {}", "foreign-syntax at =: an assignment cannot be a condition"),
        ("if (a) x = 1; else x = 2;", "syntax at x: expected `{`"),
        ("switch x { case 1: x = 2; break; }", "syntax at x: expected `{`"),
        ("switch x {}", "syntax at }: expected `case` or `default`"),
        ("let default = 1;", "reserved-name at default: `default` is a keyword"),
        ("let a;", "syntax at a: `let` `a` needs an initializer"),
        ("(f());", "syntax at (f()): expected a statement"),
        ("-a = 1;", "syntax at -a: this expression cannot be assigned to"),
        ("(a + b).c++;", "syntax at (a + b).c"),
        ("override a = 1;", "misplaced at override"),
        ("@a return;", "misplaced at @a"),
        ("loop { continuing {} x = 1; }", "misplaced at continuing"),
        ("loop { continuing {}; }", "misplaced at continuing"),
        ("while a { continuing {} }", "misplaced at continuing"),
        ("loop { break if a; }", "misplaced at break"),
        ("loop { continuing { { break if a; } } }", "misplaced at break"),
        ("for (;; var a = 1) {}", "misplaced at var a = 1"),
        ("x = t.Sample(s, uv);", "foreign-syntax at Sample: WGSL has no methods"),
        ("list.push(1);", "foreign-syntax at push: WGSL has no methods"),
        ("x = (float)i;", "foreign-syntax at float: WGSL has no C-style casts"),
        ("x = (a) b;", "syntax at b: expected `;`"),
        ("x = 1.0f32;", "invalid-literal at 1.0f32"),
        ("x = L { a: 1 };", "foreign-syntax at {: a structure is not built with braces"),
        ("if a and b {}", "foreign-syntax at and"),
        ("if not a {}", "foreign-syntax at not"),
        ("if a === b {}", "foreign-syntax at ===: WGSL has no `===` operator"),
        ("for i in 0..4 {}", "foreign-syntax at i: a `for` loop has three parts"),
        ("var a = 1, b = 2;", "foreign-syntax at ,: a declaration names one variable"),
        ("var a = 1,\n x = 2;", "syntax at ,: expected `;`"),
        ("var a: [f32; 3];", "foreign-syntax at [: an array's type"),
        ("switch x { default { fallthrough; } }", "foreign-syntax at fallthrough"),
        ("x = ${width};", "preprocessor at $"),
        ("x = max(a; b) + 1;", "syntax at ;: expected `)` or `,`"),
        ("fro (var i = 0; i < 3; i++) { x = 1; }", "syntax at var"),
        ("x = (a >> b & 1;", "syntax at ;: expected `)`"),
        ("a[i]) = 1;", "syntax at ): expected"),
        ("x = a::b;", "needs-wesl at ::"),
        ("@if(A) x = 1; @else x = 2;", "needs-wesl at @if"),
    ] {
        assert_errors(&in_function(body), &[error]);
    }
}

#[test]
fn one_fault_at_module_scope_gives_one_error() {
    for (source, error) in [
        ("#import a::b\nfn f() {}", "preprocessor at #import"),
        ("#include \"a\"", "preprocessor at #include"),
        ("fn f(\n#ifdef A\n a: b\n#else\n a: c\n#endif\n) {}", "preprocessor at #ifdef"),
        ("import a::b;\nimport a::c;", "needs-wesl at import"),
        ("[[stage(vertex)]] fn f([[location(0)]] a: b) {}", "foreign-syntax at [["),
        ("void main() { float x; }", "foreign-syntax at void main"),
        ("fn f(vec3<f32> x) {}", "foreign-syntax at vec3<f32> x"),
        ("struct S { a: b; c: d; };", "foreign-syntax at ;: the members of a structure are separated by `,`"),
        ("fn f(inout a: f32) {}", "foreign-syntax at inout: WGSL has no `inout` parameters"),
        ("fn f<T>(a: T) {}", "foreign-syntax at <: a function cannot have template parameters"),
        ("fn f(a: &f32) {}", "foreign-syntax at &: a pointer's type"),
        ("fn f(a: f32 = 1) {}", "foreign-syntax at =: a parameter cannot have a default"),
        ("fn f(a: f32) -> f32;", "foreign-syntax at ;: a function needs a body"),
        ("fn f(a: b; c: d) {}", "syntax at ;: expected `)` or `,`"),
        ("fn f() {\n@group(0) var a: b;\noverride c = 1;\nfn g() {}", "syntax at fn: expected `}`"),
        ("type A = b;", "foreign-syntax at type"),
        ("let a = 1;", "misplaced at let"),
        ("@a const b = 1;", "misplaced at @a"),
        ("; enable f16;", "misplaced at f16"),
        ("struct S {}", "syntax at }: expected a name"),
        ("var a: ;", "syntax at ;: expected a type"),
        ("fn f() { if a {\n}\nfn g() {}", "syntax at fn: expected `}`"),
        ("fn f() { } } let x = 1; return x; }", "syntax at }: expected a declaration"),
    ] {
        assert_errors(source, &[error]);
    }
}

#[test]
fn independent_faults_are_all_reported_in_order() {
    let source =
        "const a = ;\nfn f() {\n let match = 09;\n if b { c = * ; }\n d(e f);\n}\nstruct G { h }\nfn i() { j = 1 }";
    let places = ["syntax at ;", "reserved-name at match", "invalid-literal at 09", "syntax at ;", "syntax at f"];
    assert_errors(source, &[&places[..], &["syntax at }", "syntax at 1"]].concat());
}

#[test]
fn help_says_what_to_write() {
    for (body, help) in [
        ("float a[3];", "`var a: array<f32, 3>`"),
        ("x = 0 < a <= 1;", "`a < b && b <= c`"),
        ("x = mod(a, b);", "`a - b * floor(a / b)`"),
        ("x = a \u{2212} b;", "write `-`"),
        ("x = a\u{FF1B}", "write `;`"),
    ] {
        let given = format!("{:?}", parse(&in_function(body)).unwrap_err().remove(0).help);
        assert!(given.contains(help), "{body}: {given}");
    }
}

#[test]
fn indentation_finds_the_brace_that_is_not_closed() {
    let opened_at = |source: &str| parse(source).unwrap_err()[0].labels[0].span.start as usize;
    let source = "fn f() {\n  if a &&\n     b {\n  }\n  loop {\n    if c {\n      x = 1;\n  }\n}\nfn g() {}";
    assert_eq!(opened_at(source), source.find("c {").unwrap() + 2);
    let source = "fn f() {\n  if a {\n  }\nfn g() {}";
    assert_eq!(opened_at(source), source.find('{').unwrap());
}

#[test]
fn errors_are_capped() {
    assert_eq!(errors(&in_function(&"x = ;".repeat(1000))).len(), MAX_DIAGNOSTICS);
    assert_eq!(errors(&"let a = 1;".repeat(1000)).len(), MAX_DIAGNOSTICS);
}

pub const SAMPLE: &str = "enable f16 ; struct S { @ a ( 1 ) m : v < f > , } alias A = S ; var < p > g = 1 ; \
    @ v fn f ( a : A ) -> @ l ( 0 ) S { let x = - a . b [ 1 ] * ( 2 + g ( ) ) ; if x < 1 { x ++ ; } else if y { } \
    else { return ; } for ( var i = 0 ; i < 2 ; i -- ) { } loop { continuing { break if a && b ; } } \
    switch x { case 1 , default : { _ = 1 ; } } }";

/// `sample` with a few words deleted, repeated or replaced.
pub fn mangle(sample: &str, random: &mut fastrand::Rng) -> String {
    const STRAY: [&str; 12] = ["#", "?", "\n", "é", "×", "/*", "::", "[[", "do", "0x", "\"", "import"];
    let mut words: Vec<_> = sample.split(' ').collect();
    for _ in 0..random.usize(1..6) {
        let (at, other) = (random.usize(..words.len()), words[random.usize(..words.len())]);
        match random.u8(..16) {
            0 => words.truncate(at + 1),
            1..3 => words.insert(at, STRAY[random.usize(..STRAY.len())]),
            3..7 if words.len() > 1 => drop(words.remove(at)),
            7..11 => words.insert(at, other),
            _ => words[at] = other,
        }
    }
    words.join(" ")
}

#[test]
fn mangled_sources_never_panic_and_errors_point_into_them() {
    assert!(parse(SAMPLE).is_ok());
    let (mut random, mut rejected) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..5_000 {
        let source = mangle(SAMPLE, &mut random);
        let Parsed { ast, errors, .. } = Parsed::new(&source, Default::default());
        rejected += usize::from(!describe(&source, &errors).is_empty());
        _ = shc_sema::check(ast, &Default::default());
    }
    assert!(rejected > 3_750);
}
