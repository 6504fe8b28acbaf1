//! The tree that comes with syntax errors. The printer shows an error node as `?`.

use shc_base::Dialect;
use shc_frontend::Parsed;

use crate::in_function;
use crate::print::Printer;
use crate::wesl::link_with;

/// The source has one error, and checking its tree finds no other.
#[track_caller]
fn assert_recovers(Parsed { ast, errors, is_garbled }: Parsed, tree: &str) {
    assert_eq!(Printer(&ast).module(), tree);
    assert!(errors.len() == 1 && !is_garbled, "{tree}: {errors:?}");
    assert_eq!(shc_sema::check(ast, &Default::default()).err().unwrap_or_default(), [], "{tree}");
}

#[test]
fn a_broken_statement_leaves_the_rest_of_its_function() {
    for (body, tree) in [
        ("let a = ; _ = a;", "let a = ?; _ = a"),
        ("let a = 1\n _ = a;", "let a = 1; _ = a"),
        ("let a = vec3\n _ = a;", "let a = ?; _ = a"),
        ("let b = 1; var a b; _ = a;", "let b = 1; let a = ?; _ = a"),
        ("const float a = 1.0; _ = a;", "let a = ?; _ = a"),
        ("let a; _ = a;", "let a = ?; _ = a"),
        ("let a = 09; _ = a;", "let a = ?; _ = a"),
        ("float a = 1.0; _ = a;", "let a = ?; _ = a"),
        ("let a = 1; a.\n let b = a;", "let a = 1; _ = ?; let b = a"),
        ("let a = 1; a\n let b = a;", "let a = 1; _ = ?; let b = a"),
        ("let a = 1; a. ", "let a = 1; _ = ?"),
        ("let a = max(1,\n let b = a;", "let a = ?; let b = a"),
        ("var a: array<u32, 4\n let b = a;", "let a = ?; let b = a"),
        ("for (\n var a = (1);\n _ = a;", "_ = ?; var a = 1; _ = a"),
        ("for (var i = 0; i < 4;\n let a = 1;", "_ = ?; let a = 1"),
        ("for (\n var i = 0;\n i < ;\n) { _ = i; }", "for (var i = ?; ; ) {_ = i}"),
        ("while (a\n if true { let b = 1; }", "_ = ?; if true {let b = 1}"),
        ("var a = 1;\n let b = a +\n a = b;", "var a = 1; let b = ?; a = b"),
        ("\n let a = max(1,\n workgroupBarrier();\n", "let a = ?; workgroupBarrier()"),
        ("\n let a = 1 + +\n     abs(2);", "let a = ?"),
        ("if 1 + { let a = 1; }", "if ? {let a = 1}"),
        ("if true {} else if 1 + { let a = 1; } else {}", "if true {} else if ? {let a = 1} else {}"),
        ("for (int i = 0; i < 3; i++) { _ = i; }", "for (var i = ?; ; ) {_ = i}"),
        ("for i in 0..4 { _ = i; }", "for (var i = ?; ; ) {_ = i}"),
        ("while { let a = 1; }", "while ? {let a = 1}"),
        ("switch 1 { case 1 {} default: return; }", "switch 1 {case 1 {} case ? {}}"),
        ("loop { break 1; }", "loop {_ = ?}"),
        ("1 + 1;", "_ = ?"),
    ] {
        assert_recovers(Parsed::new(&in_function(body), Dialect::Wgsl), &format!("fn f() {{{tree}}}"));
    }
}

#[test]
fn a_broken_member_or_declaration_keeps_its_name() {
    for (source, tree) in [
        ("struct S { a: , b: u32 }", "struct S {a: ?, b: u32}"),
        ("struct S { a: u32; b: u32; }", "struct S {a: u32, b: u32}"),
        ("struct S { a: u32\n b: u32 }", "struct S {a: ?, b: u32}"),
        ("struct S { a:\n b: u32 }", "struct S {a: ?, b: u32}"),
        ("struct S { a: u32,\n b\n }", "struct S {a: u32, b: ?}"),
        ("struct S { a: array<u32, 3, b: u32 }", "struct S {a: ?, b: u32}"),
        ("fn g(a: ) {}\nfn f() { g(1); }", "const g = ?; fn f() {g(1)}"),
        ("fn f() { g(); }\nvoid g() {}", "fn f() {g()}; const g = ?"),
        ("fn f() -> u32 { return 1 +; }", "fn f() -> u32 {_ = ?}"),
        ("var<uniform> a\nconst b = 1;", "const a = ?; const b = 1"),
        ("var<private> a: array<u32\n@id(0) override b = 1;", "const a = ?; @id(0) override b = 1"),
        ("const a = 1\nconst b = a;", "const a = 1; const b = a"),
        ("@group(0) @binding(0) var<uniform> a: ;\nfn f() { _ = a; }", "const a = ?; fn f() {_ = a}"),
    ] {
        assert_recovers(Parsed::new(source, Dialect::Wgsl), tree);
    }
}

#[test]
fn a_tree_that_lost_more_than_the_error_says_so() {
    for (source, tree) in [
        ("fn f() { if a { let b = 1;\n}\n@c fn g() {}", "fn f() {if a {let b = 1}}; @c fn g() {}"),
        ("fn f() { let a = 1; a.", "fn f() {let a = 1; _ = ?}"),
        ("struct S { a: b,\nfn g() {}", "struct S {a: b}; fn g() {}"),
        ("const a = 1;\n#import b\nconst c = b;", "const a = 1; const c = b"),
        ("fn f() {} /*", ""),
    ] {
        let Parsed { ast, errors, is_garbled } = Parsed::new(source, Dialect::Wgsl);
        assert_eq!((Printer(&ast).module().as_str(), errors.len(), is_garbled), (tree, 1, true), "{source}");
    }
}

#[test]
fn a_link_goes_on_past_errors() {
    let modules = [("lib", "const x = ; const y = 1;")];
    for (root, tree) in [
        ("const a = lib::x + lib::y;", "const a = (x Add y); const x = ?; const y = 1"),
        ("import gone::g; fn f() { g(1); let a = g; }", "fn f() {_ = ?; let a = ?}"),
        ("import gone::{a b};\nconst c = a + clamp(1, 2, 3) + b::d;", "const c = ((? Add clamp(1, 2, 3)) Add ?)"),
        ("fn f() { @if(ON) let a = ; @else let a = 1; }", "fn f() {let a = ?}"),
        ("@if(OFF) fn g(a: ) {}\n@else fn g() {}", "fn g() {}"),
    ] {
        assert_recovers(link_with(root, &modules, false).parsed, tree);
    }
}
