use std::sync::Arc;

use shc_base::Diagnostic;
use shc_frontend::wesl::{Linked, Options, ParsedModule, Resolver, Value, link};

use crate::assert_starts;
use crate::errors::{SAMPLE, mangle};
use crate::print::Printer;

/// Module paths and their text.
pub type Modules<'a> = &'a [(&'a str, &'a str)];

pub struct InMemory<'a>(pub Modules<'a>);

impl Resolver for InMemory<'_> {
    fn resolve(&self, path: &[&str]) -> Result<Arc<ParsedModule>, String> {
        let (name, text) = self.0.iter().find(|(name, _)| *name == path.join("::")).ok_or("no such file")?;
        Ok(module(name, text))
    }
}

pub fn module(name: &str, text: &str) -> Arc<ParsedModule> {
    Arc::new(ParsedModule::new(name.into(), text.into(), Default::default()))
}

pub fn link_with(root: &str, modules: Modules, strict_features: bool) -> Linked {
    let defines =
        [("ON", Value::Bool(true)), ("OFF", Value::Bool(false)), ("N", Value::Int(3)), ("ZERO", Value::Int(0))];
    let defines = defines.map(|(name, value)| (name.to_owned(), value));
    let options = Options {
        root_path: &["app", "main"],
        defines: &defines,
        strict_features,
        is_builtin: |name| name == "clamp",
        is_rule: |name| name == "r" || name == "v.r",
        ..Options::default()
    };
    link(module("app::main", root), &InMemory(modules), &options)
}

/// Each as `code in module at text: message`.
fn describe(linked: &Linked, diagnostics: &[Diagnostic]) -> Vec<String> {
    let one = |diagnostic: &Diagnostic| {
        let span = diagnostic.span.unwrap();
        let file = linked.sources.file(span.start);
        format!("{} in {} at {}: {}", diagnostic.code.0, file.name, &file.text[file.range(span)], diagnostic.message)
    };
    diagnostics.iter().map(one).collect()
}

#[track_caller]
fn assert_links(root: &str, modules: Modules, expected: &str) {
    let linked = link_with(root, modules, false);
    assert_starts(&describe(&linked, &linked.warnings), &[]);
    assert_eq!(linked.parsed.into_result().map(|ast| Printer(&ast).module()), Ok(expected.to_owned()));
}

#[track_caller]
fn assert_fails(root: &str, modules: Modules, expected: &[&str]) {
    let linked = link_with(root, modules, false);
    assert_starts(&describe(&linked, &linked.parsed.errors), expected);
}

#[test]
fn only_what_is_reached_is_linked() {
    let modules = [
        ("app::a", "import super::b::B; import gone::x; enable f16; const_assert 1; const A = B; const U = x;"),
        ("app::b", "const B = package::a::A + lib::L;"),
        ("app::unused", "not even WGSL"),
        ("lib", "const L = 1;"),
    ];
    let root = "import package::{a::A as Z, unused::y, b}; const r = Z + b::B;";
    assert_links(
        root,
        &modules,
        "enable f16; const r = (A Add B); const_assert 1; const A = B; const B = (A Add L); const L = 1",
    );
}

#[test]
fn no_name_is_captured() {
    let modules = [("app::a", "fn f() { step(); g(); } fn g() {} const c = 1; const position = 1;")];
    assert_links(
        "import package::a; fn step() { let c = 2; _ = a::c + c; a::f(); } fn g(@builtin(position) p: t) {}",
        &modules,
        "fn step() {let c' = 2; _ = (c Add c'); f()}; fn g(@builtin(position) p: t) {}; \
         fn f() {step'(); app::a::g()}; fn app::a::g() {}; const c = 1",
    );
}

#[test]
fn locals_hide_imports_only_within_their_scope() {
    assert_links(
        "import lib::x; fn f(p: x) { { let x = x; } for (var x = 0; x; x++) {} loop { let x = 1; continuing { _ = x; } } _ = x; }",
        &[("lib", "const x = 1;")],
        "fn f(p: x) {{let x' = x}; for (var x' = 0; x'; x' Add one) {}; loop {let x' = 1} continuing {_ = x'}; _ = x}; const x = 1",
    );
}

#[test]
fn conditions_remove_each_kind_of_node() {
    for (source, expected) in [
        (
            "@if(OFF) import a::x; @else import b::x; @if(UNSET) enable a; @elif(N) enable b; @else enable c;",
            "enable b",
        ),
        ("@if(ZERO || !(ON && true)) const a = 1; @id(1) @else override a;", "@id(1) override a"),
        ("struct S { @if(OFF) a: b, @else c: d } fn f(@if(OFF) a: b) {}", "struct S {c: d}; fn f() {}"),
        ("fn f() { @if(OFF) (a)++; @else (b)++; @if(ON) *p = 1; }", "fn f() {(b) Add one; (Deref p) = 1}"),
        ("fn f() { switch a { @if(OFF) case 1 {} @else default {} } }", "fn f() {switch a {case default {}}}"),
        (
            "fn f() { loop { @if(ON) continuing { @if(OFF) break if a; } @else continuing {} } }",
            "fn f() {loop {} continuing {}}",
        ),
        ("fn f() { for (@if(OFF) var i = 0;;) {} }", "fn f() {for (; ; ) {}}"),
        (
            "@if(ON) { const a = 1; @if(OFF) { fn b() {} } @else { fn c() {} } } @else { const d = 1; }",
            "const a = 1; fn c() {}",
        ),
        ("fn f() { loop { continuing {} @if(OFF) a(); } }", "fn f() {loop {} continuing {}}"),
        ("@if(OFF) const a = 1; enable b; @if(OFF) import c::d; @if(OFF) @e const f = 1;", "enable b"),
        ("import constants::N; const a = N + constants::N;", "const a = (N Add N); const N = 3"),
    ] {
        assert_links(source, &[], expected);
    }
}

#[test]
fn a_conditional_block_gives_up_its_locals_only_to_names_with_no_other_meaning() {
    assert_links("fn f() { @if(ON) { let min = 1; } min(); }", &[], "fn f() {{let min = 1}; min()}");
    assert_links(
        "fn f() { @if(ON) { @if(ON) { let a = 1; } b(); } { _ = a; } }",
        &[],
        "fn f() {let a = 1; b(); {_ = a}}",
    );
    assert_links("fn f() { { @if(ON) { let a = 1; } } _ = a; }", &[], "fn f() {{{let a = 1}}; _ = a}");

    // Dissolving the block for `a` lets `b` capture nothing.
    let ast = link_with("fn f() { @if(ON) { let a = 1; let b = 1; } let b = a; }", &[], false).parsed.ast;
    assert!(shc_sema::check(ast, &Default::default()).is_ok());

    let linked = link_with("fn f(a: t) { @if(ON) { let a = 1; } _ = a; }", &[], false);
    assert_starts(&describe(&linked, &linked.warnings), &["ambiguous-scope in app::main at a"]);
    assert_eq!(Printer(&linked.parsed.into_result().unwrap()).module(), "fn f(a: t) {{let a = 1}; _ = a}");
}

#[test]
fn strict_features_reports_each_unset_flag_once() {
    let linked = link_with("@if(ON || A) const a = 1; @if(A && OFF) const b = 1;", &[], true);
    assert_starts(&describe(&linked, &linked.parsed.errors), &["unset-feature in app::main at A"]);
}

#[test]
fn faults_in_the_root_are_located() {
    let modules = [("app::a", "import lib::y; const x = 1; @if(OFF) const off = 1;"), ("lib", "const x = 2;")];
    for (source, code, place) in [
        (
            "import package::gone::x; const a = x + x;",
            "unresolved-import",
            "package::gone::x: cannot find the module `app::gone`",
        ),
        ("import package::gone; const a = gone::x + gone::y;", "unresolved-import", "package::gone:"),
        ("import package::a::{x, z}; const a = z;", "unresolved-import", "z: `app::a` has no declaration named `z`"),
        ("const a = package::a::y;", "unresolved-import", "package::a::y"),
        ("const a = package::a::off;", "unresolved-import", "package::a::off"),
        ("const a = super::super::b;", "unresolved-import", "super::super::b: `super` goes above"),
        ("const a = constants::M;", "unresolved-import", "constants::M: `constants::M` is not defined"),
        ("import package::a::x; import lib::x;", "name-clash", "lib::x: `x` is imported twice"),
        ("import package::a; import lib::a;", "name-clash", "lib::a: `a` is imported twice"),
        ("import lib::x; fn x() {}", "name-clash", "x: `x` is both imported and declared"),
        ("fn x() {} const x = 1;", "name-clash", "x: `x` is declared twice"),
        ("const a = 1; import lib::x;", "misplaced", "import"),
        ("@if(ON) const a = 1; enable b;", "misplaced", "b"),
        ("@if(ON) @e const f = 1;", "misplaced", "@e"),
        ("fn f() { loop { continuing {} @if(ON) a(); } }", "misplaced", "continuing"),
        ("fn f() { loop { @if(ON) continuing {} continuing {} } }", "misplaced", "continuing"),
        ("fn f() { loop { @if(ON) break if a; } }", "misplaced", "break"),
        ("@if(ON) const x = 1; @if(N) const x = 2;", "name-clash", "x: `x` is declared twice"),
        ("import *;", "syntax", "*"),
        ("import a::{};", "syntax", "}"),
        ("import a::super::b;", "syntax", "super"),
        ("import a::{package::b};", "syntax", "package::b"),
        ("fn a::b() {}", "syntax", "a::b"),
        ("const filter = 1;", "reserved-name", "filter"),
        ("@else const a = 1;", "invalid-condition", "@else"),
        ("@if(ON) const a = 1; const b = 1; @elif(ON) const c = 1;", "invalid-condition", "@elif(ON)"),
        ("@if(N > 1) const a = 1;", "invalid-condition", "N > 1"),
        ("@if(ON) @if(N) const a = 1;", "invalid-condition", "@if(N)"),
        ("fn f() @if(ON) {}", "invalid-condition", "@if(ON)"),
        ("struct S { @if(OFF) a: b }", "invalid-condition", "S"),
        ("@if(OFF) fn f() { a = ; }", "syntax", ";"),
    ] {
        assert_fails(source, &modules, &[&format!("{code} in app::main at {place}")]);
    }
}

#[test]
fn faults_in_other_modules_are_located() {
    assert_fails("const a = lib::x + lib::y;", &[("lib", "const x = ; const y = 1;")], &["syntax in lib at ;"]);
    let cycle = [("lib::a", "public import super::b::x;"), ("lib::b", "public import super::a::x;")];
    assert_fails("const a = lib::a::x;", &cycle, &["import-cycle in lib::a at super::b::x"]);
}

#[test]
fn visibility_holds_in_a_package_that_uses_it() {
    let modules = [
        ("lib", "public import package::inner::{open, main, data};"),
        (
            "lib::inner",
            "public const open = shut + o; const shut = 1; private const own = 1; @id(1) override o = 1; \
             public override needed: t; @binding(0) public var data: t; @fragment public fn main() { _ = data; } \
             struct S { a: t } public alias Wide = S; public const leak = package::other::leak;",
        ),
        ("lib::other", "const leak = super::inner::own;"),
    ];
    let linked = "const a = open; const open = (shut Add lib::inner::o); const shut = 1; override lib::inner::o = 1";
    assert_links("const a = lib::open;", &modules, linked);
    assert_links(
        "public import lib::{main as m, data};",
        &modules,
        "@binding(0) var data: t; @fragment fn m() {_ = data}",
    );
    for (source, error) in [
        ("const a = lib::inner::shut;", "app::main at lib::inner::shut: `shut` is not `public`"),
        (
            "public import lib::inner::shut;",
            "app::main at lib::inner::shut: `shut` is not `public`, so it cannot be re-",
        ),
        ("const a = lib::inner::leak;", "lib::other at super::inner::own: `own` is `private`"),
        ("public import lib::main;", "lib::inner at data: the host needs the resource"),
        ("override a = lib::inner::needed; @fragment fn f() {}", "lib::inner at needed: the host needs the override"),
        ("alias a = lib::inner::Wide;", "lib::inner at Wide: the alias"),
        ("@vertex private fn v() {}", "app::main at v: the host needs the entry point"),
        ("public import lib::*;", "app::main at lib::*"),
    ] {
        assert_fails(source, &modules, &[&format!("visibility in {error}")]);
    }
}

#[test]
fn wildcards() {
    let modules = [
        ("app::a", "const x = 1; const y = 1; private const z = 1;"),
        ("app::b", "const x = 2; const z = 2;"),
        ("open", "@!wildcardable; const w = 1;"),
        ("shut", "const w = 2;"),
    ];
    assert_links(
        "import package::{a::*, b::*}; const r = y + z;",
        &modules,
        "const r = (y Add z); const y = 1; const z = 2",
    );
    assert_links("import package::a::{x, *}; import open::*; const r = w;", &modules, "const r = w; const w = 1");
    assert_links(
        "@diagnostic(off, unsupported_wildcard) import shut::*; const r = w;",
        &modules,
        "const r = w; const w = 2",
    );
    assert_links("import open::*; diagnostic(off, wildcard_shadow); const w = 3;", &modules, "const w = 3");
    assert_fails("import package::{a::*, b::*}; const r = x;", &modules, &["name-clash in app::main at x"]);
    assert_fails("import shut::*;", &modules, &["wildcard-import in app::main at shut::*"]);
    let linked = link_with("import open::*; const w = 3;", &modules, false);
    assert_starts(&describe(&linked, &linked.warnings), &["wildcard-import in app::main at w"]);
}

#[test]
fn a_library_is_held_to_the_rules_on_wildcards() {
    let modules = [
        ("shut", "const w = 2;"),
        ("user", "@diagnostic(off, unsupported_wildcard) import shut::*; const u = w;"),
        ("loud", "@!wildcardable; fn clamp() {} const w = 1;"),
        ("meant", "@!wildcardable; @diagnostic(off, builtin_shadow) fn clamp() {}"),
        ("hidden", "@!wildcardable; private fn clamp() {}"),
    ];
    assert_fails("const r = user::u;", &modules, &["wildcard-import in user at shut::*: a library"]);
    let linked = link_with("import loud::*;", &modules, false);
    assert_starts(&describe(&linked, &linked.warnings), &["wildcard-import in loud at clamp"]);
    assert_links("import {meant::*, hidden::*}; fn f() { clamp(); }", &modules, "fn f() {clamp()}; fn clamp() {}");
}

#[test]
fn two_routes_to_one_declaration_do_not_clash() {
    let modules = [
        ("lib::a", "public const x = 1;"),
        ("lib::prelude", "import super::a::x; public import super::a::x; public import super::a::x as y;"),
    ];
    let root = "import lib::{a::x, prelude::x, prelude::y as x}; const r = x;";
    assert_links(root, &modules, "const r = x; const x = 1");
}

#[test]
fn an_imported_filter_covers_only_its_own_module() {
    let modules = [("lib", "diagnostic(off, r); fn a() { b(); } @diagnostic(error, r) fn b() {}")];
    let linked = "fn f() {a()}; @diagnostic(off, r) fn a() {b()}; @diagnostic(error, r) fn b() {}";
    assert_links("fn f() { lib::a(); }", &modules, linked);
    let modules = [("lib", "diagnostic(off, v.r); diagnostic(off, other.r); fn a() {}")];
    assert_links("fn f() { lib::a(); }", &modules, "fn f() {a()}; @diagnostic(off, v.r) fn a() {}");
}

#[test]
fn an_imported_filter_of_an_unknown_rule_is_linked_once() {
    let modules = [("lib", "diagnostic(off, x); diagnostic(off, x); fn a() { b(); } fn b() {}")];
    assert_links("fn f() { lib::a(); }", &modules, "diagnostic(off, x); fn f() {a()}; fn a() {b()}; fn b() {}");
}

#[test]
fn a_flag_cannot_move_a_name_that_the_host_uses() {
    let modules = [
        ("fog", "override gain = 2; var<uniform> u: t; const thick = 1;"),
        ("sun", "override gain = 3; var<uniform> u: t;"),
        ("rain", "@if(OFF) override gain = 4; const wet = 1;"),
        ("wind", "const gain = 5;"),
    ];
    for (body, names) in [
        ("_ = sun::gain; _ = sun::u;", "f gain u"),
        ("_ = fog::gain; _ = sun::gain; _ = sun::u; _ = fog::u;", "f fog::gain fog::u sun::gain sun::u"),
        ("_ = fog::thick; @if(OFF) _ = fog::gain; _ = sun::gain;", "f thick sun::gain"),
        ("_ = rain::wet; _ = sun::gain;", "f wet sun::gain"),
        ("_ = wind::gain; _ = sun::gain;", "f wind::gain gain"),
        ("_ = sun::gain; } @if(OFF) override gain = 1; fn g() {", "f g sun::gain"),
        ("_ = sun::gain; } override gain = 1; fn g() {", "f gain g sun::gain"),
    ] {
        let ast = link_with(&format!("fn f() {{ {body} }}"), &modules, false).parsed.into_result().unwrap();
        let declared = ast.declarations.iter().filter_map(|declaration| ast.declared_name(declaration));
        assert_eq!(Vec::from_iter(declared.map(|name| ast.names.text(name.symbol))).join(" "), names, "{body}");
    }
    let ast = link_with("const a = sun::gain;", &modules, false).parsed.into_result().unwrap();
    assert_eq!(ast.names.by_synonym("sun::gain").map(|symbol| ast.names.text(symbol)), Some("gain"));
}

#[test]
fn mangled_modules_never_panic_and_errors_point_into_them() {
    let sample =
        "@ if ( ON ) public import lib :: { x as y , b :: { z } } ; import super :: c :: * ; @ ! wildcardable ; \
                  @ if ( ! OFF ) { private const k = y + lib :: b :: z ; } @ else { } \
                  fn h ( ) { @ if ( N ) { let q = 1 ; } @ elif ( A || B ) _ = 1 ; _ = q ; } "
            .to_owned()
            + SAMPLE.trim_start_matches("enable f16 ; ");
    let modules = [("lib", "const x = 1;"), ("lib::b", "const z = 1;"), ("app::c", "")];
    assert!(link_with(&sample, &modules, false).parsed.errors.is_empty());
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..4_000 {
        let linked = link_with(&mangle(&sample, &mut random), &modules, false);
        assert_eq!(describe(&linked, &linked.parsed.errors).len(), linked.parsed.errors.len());
        _ = shc_sema::check(linked.parsed.ast, &Default::default());
    }
}
