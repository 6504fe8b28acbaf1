use shc_base::{Position, SourceMap};
use shc_frontend::ast::ExprKind;
use shc_frontend::parse;

use crate::print::Printer;
use crate::{assert_errors, in_function};

#[track_caller]
fn printed(source: &str) -> String {
    Printer(&parse(source).unwrap_or_else(|errors| panic!("{source}: {errors:?}"))).module()
}

#[test]
fn expressions_group_as_the_specification_says() {
    for (source, tree) in [
        ("a + b * c - d", "((a Add (b Mul c)) Sub d)"),
        ("a + (b + c) * d", "(a Add ((b Add c) Mul d))"),
        ("a || b < c + d * e || f", "((a LogicalOr (b Lt (c Add (d Mul e)))) LogicalOr f)"),
        ("a << b >= c >> d", "((a Shl b) Ge (c Shr d))"),
        ("-*a.b[c]", "(Negate (Deref a.b[c]))"),
        ("a--b", "(a Sub (Negate b))"),
        ("--a", "(Negate (Negate a))"),
        ("&&a", "(AddressOf (AddressOf a))"),
        ("a&&&b", "(a LogicalAnd (AddressOf b))"),
        ("a<b<c>>()", "a<b<c>>()"),
        ("a<b>==c", "(a<b> Eq c)"),
        ("a<b<<c>", "a<(b Shl c)>"),
        ("a<(b>=c)>", "a<(b Ge c)>"),
        ("a<b || c>d", "((a Lt b) LogicalOr (c Gt d))"),
        ("a[b<c]>d", "(a[(b Lt c)] Gt d)"),
        ("f(a<b, c>(d))", "f(a<b, c>(d))"),
        ("v /* > */ < // >\n 2,>(1, 2,)", "v<2>(1, 2)"),
    ] {
        assert_eq!(printed(&format!("const x = {source};")), format!("const x = {tree}"));
    }
    assert_eq!(printed("const x: a<b<c>>= 1;"), "const x: a<b<c>> = 1");
}

/// The specification's expression grammar, for operators between unary expressions.
fn in_grammar(operators: &[&str]) -> bool {
    let all = |operators: &[&str], allowed: &[&str]| operators.iter().all(|op| allowed.contains(op));
    let shift = |operators: &[&str]| matches!(operators, ["<<"]) || all(operators, &["+", "*"]);
    let relational = |operators: &[&str]| {
        let sides: Vec<_> = operators.split(|op| ["==", "<="].contains(op)).collect();
        sides.len() <= 2 && sides.into_iter().all(shift)
    };
    ["&", "|", "^"].iter().any(|&op| all(operators, &[op]))
        || ["&&", "||"].iter().any(|logical| operators.split(|op| op == logical).all(relational))
}

#[test]
fn operators_mix_only_where_the_grammar_allows() {
    const OPERATORS: [&str; 10] = ["*", "+", "<<", "<=", "==", "&", "|", "^", "&&", "||"];
    for number in 0..10_000 {
        let operators = [1, 10, 100, 1000].map(|place| OPERATORS[number / place % 10]);
        let source = format!("const x = a {} a;", operators.join(" a "));
        assert_eq!(parse(&source).is_ok(), in_grammar(&operators), "{source}");
    }
}

#[test]
fn every_operation_spans_its_own_text() {
    let source = "const x = a || (b.c) + (d) * -(e + 1) < f;";
    let ast = parse(source).unwrap();
    let operations = ast.exprs.iter().filter(|expr| matches!(expr.kind, ExprKind::Binary { .. }));
    let mut texts: Vec<_> = operations.map(|expr| &source[expr.span.start as usize..expr.span.end as usize]).collect();
    texts.sort_by_key(|text| text.len());
    let whole = "a || (b.c) + (d) * -(e + 1) < f";
    assert_eq!(texts, ["(e + 1)", "(d) * -(e + 1)", "(b.c) + (d) * -(e + 1)", &whole[5..], whole]);
}

#[test]
fn statements_keep_their_parts() {
    for (source, tree) in [
        ("a--; *p ++; f().x >>= 1; _ = (a);;", "a Sub one; (Deref p) Add one; f().x Shr= 1; _ = (a)"),
        ("for (var i = 0; i < 2; i--) {}", "for (var i = 0; (i Lt 2); i Sub one) {}"),
        ("if a { if b {} } else if c {} else @d {}", "if a {if b {}} else if c {} else @d {}"),
        ("switch a @b { case 1, default,: {} default {} }", "switch a @b {case 1, default {} case default {}}"),
        ("@a loop @b { c(); continuing { break if d; } }", "@a loop @b {c()} continuing {break if d}"),
        ("@diagnostic (off, a.b) { discard; }", "@diagnostic(off, a.b) {discard}"),
    ] {
        assert_eq!(printed(&in_function(source)), format!("fn f() {{{tree}}}"));
    }
}

#[test]
fn declarations_keep_their_parts() {
    let source = "enable a, b,; requires c; diagnostic(off, d);; @id(1) override e; var<f, g> h: i<j>; \
                  struct K { @l m: n, } @ const fn o(@p() q: r,) -> @s t {} alias u = v; const_assert w;";
    let tree = "enable a; enable b; requires c; diagnostic(off, d); @id(1) override e; var<f, g> h: i<j>; \
                struct K {@l m: n}; @const fn o(@p() q: r) -> @s t {}; alias u = v; const_assert w";
    assert_eq!(printed(source), tree);
}

#[test]
fn comments_and_blanks_separate_tokens() {
    assert_eq!(printed("const/* a /* é */ // */x = 1; // /*"), "const x = 1");
    for line_break in ['\n', '\u{B}', '\u{C}', '\r', '\u{85}', '\u{2028}', '\u{2029}'] {
        assert_eq!(
            printed(&format!("// é\t\u{200E}x{line_break}const{line_break}x\u{200E}=\u{200F}1;")),
            "const x = 1"
        );
    }
    assert_errors("/* /* */", &["unterminated-comment at /*"]);
    for source in ["\0", "// a\0 b", "/* \0 */", "// é\0"] {
        assert_errors(source, &["invalid-character at \0"]);
    }
    assert_errors("\u{FEFF}const x = 1;", &["invalid-character at \u{FEFF}"]);
}

#[test]
fn names_follow_unicode() {
    for name in ["Δέλτα", "fné", "朝焼け", "_0", "_é", "𐰓𐰏𐰇", "letter", "sixteen_letters_", "seventeen_letters"]
    {
        assert_eq!(printed(&format!("const {name} = {name};")), format!("const {name} = {name}"));
    }
    assert_errors("const a×b = 1;", &["invalid-character at ×"]);
    assert_errors("const a\u{200D}b = 1;", &["invalid-character at \u{200D}"]);
    assert_errors("const __a = 1; const __é = 1;", &["reserved-name at __a", "reserved-name at __é"]);
    assert_errors("const filter = 1; const b = filter;", &["reserved-name at filter"]);
}

#[test]
fn a_name_has_one_symbol_wherever_it_stands() {
    let ast = parse("const a = a_name_that_is_long + ab; const ab = a_name_that_is_long + a;").unwrap();
    assert_eq!(ast.names.symbols().len(), 3);
}

#[test]
fn positions_count_wgsl_line_breaks_and_code_points() {
    let mut sources = SourceMap::single("first", "a\r\nb\ré\u{2028}éc");
    let second = sources.add("second", "\nd").start;
    let place = |offset| (&*sources.file(offset).name, sources.file(offset).position(offset));
    assert_eq!(place(3), ("first", Position { line: 2, column: 1 }));
    assert_eq!(place(12), ("first", Position { line: 4, column: 2 }));
    assert_eq!(place(13), ("first", Position { line: 4, column: 3 }));
    assert_eq!(place(second + 1), ("second", Position { line: 2, column: 1 }));
}

#[test]
fn a_name_is_what_a_shader_can_spell() {
    for name in ["FOG", "_a", "é1", "filter"] {
        assert!(shc_frontend::is_name(name), "{name}");
    }
    for other in ["", "_", "1a", "a b", " a", "a-b", "a::b", "a×b", "true", "fn", "super", "a//"] {
        assert!(!shc_frontend::is_name(other), "{other}");
    }
}
