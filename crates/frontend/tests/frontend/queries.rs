//! What a link tells besides its tree.

use std::collections::BTreeSet;

use shc_base::Span;
use shc_frontend::wesl::{Options, Survey, Target, link};

use crate::wesl::{InMemory, link_with, module};

#[test]
fn a_link_consults_only_the_flags_that_it_depends_on() {
    let library = "@if(A) import gone::x; @if(B) const unused = 1; @else const unused = 2;
        @if(C) const used = 1; @elif(D) const used = 2; @else const used = 3;
        fn idle() { @if(E) return; }
        const one = 1; @if(A && B) const either = 1; @if(!A && B) const either = 2;";
    for (root, consulted) in [
        ("const a = lib::used;", "C D"),
        ("@if(ON || F) const a = constants::N; @elif(G) const a = 1;", "ON N"),
        ("fn f() { @if(OFF) { @if(H) return; } lib::idle(); }", "OFF E"),
        ("const a = constants::M;", "M"),
        ("const a = lib::one;", ""),
    ] {
        assert_eq!(link_with(root, &[("lib", library)], false).consulted.join(" "), consulted, "{root}");
    }
    assert_eq!(link_with("const a = lib::used;", &[("lib", library)], true).consulted.join(" "), "A B C D E");
}

#[test]
fn a_survey_follows_removed_code() {
    let modules = [
        ("app::fog", "import constants::STEPS; @if(DENSE) @id(4) override density = 1; fn f() { noise::f(); }"),
        ("noise", "@group(1) @binding(2) var t: a; @group(constants::GROUP) @binding(7) var s: a; fn f() {}"),
    ];
    let root = "@if(FOG) import package::fog; @if(FOG) @fragment fn main() { fog::f(); gone::g(); } fn helper() {}";
    let survey = Survey::new(module("app::main", root), &["app", "main"], &InMemory(&modules));
    assert_eq!(BTreeSet::from_iter(survey.mentioned()), ["DENSE", "FOG", "GROUP", "STEPS"].map(String::from).into());
    let overrides = ["density", "app::fog::density", "4", "5", "noise::density", "f"];
    assert_eq!(overrides.map(|key| survey.overrides(key).eq(["density"])), [true, true, true, false, false, false]);
    let places = [(1, 2), (3, 7), (0, 2)];
    assert_eq!(places.map(|(group, binding)| survey.has_resource(group, binding)), [true, true, false]);
}

#[test]
fn a_trace_says_what_each_path_means() {
    let modules = [("lib", "public import lib::inner::x;"), ("lib::inner", "public const x = 1;"), ("spare", "")];
    let root =
        "import lib::{x as y, inner}; import gone::z; import spare; @if(OFF) const b = 1; const a = y + inner::x;";
    let options = Options { trace: true, ..Options::default() };
    let linked = link(module("main", root), &InMemory(&modules), &options);
    assert_eq!(linked.parsed.errors, []);
    let (trace, text) = (linked.trace.unwrap(), |span: Span| linked.sources.text(span));
    let describe = |span, target| match target {
        Some(Target::Declaration(name)) => {
            format!("{} is {} in {}", text(span), text(name), linked.sources.file(name.start).name)
        }
        Some(Target::Module(index)) => format!("{} is {}", text(span), trace.modules[index].path),
        Some(Target::Constant) | None => format!("{} is {target:?}", text(span)),
    };
    let references = trace.references.iter().map(|reference| describe(reference.span, Some(reference.target)));
    assert_eq!(Vec::from_iter(references), ["y is x in lib::inner", "inner::x is x in lib::inner"]);
    assert_eq!(
        Vec::from_iter(trace.imports.iter().map(|import| describe(import.path, import.target))),
        [
            "x is x in lib::inner",
            "inner is lib::inner",
            "gone::z is None",
            "spare is spare",
            "lib::inner::x is x in lib::inner"
        ]
    );
    assert_eq!(Vec::from_iter(trace.removed.iter().map(|&span| text(span))), ["@if(OFF) const b = 1"]);
}
