use shc_base::Dialect;
use shc_frontend::{Parsed, parse};

use crate::print::Printer;
use crate::{assert_errors, assert_starts, describe};

#[test]
fn mixed_operators_have_the_precedence_of_c_and_one_warning() {
    for (expression, tree, operator) in [
        ("a * b ^ c", "((a Mul b) Xor c)", "^"),
        ("a || b && c", "(a LogicalOr (b LogicalAnd c))", "&&"),
        ("a << b + c", "(a Shl (b Add c))", "+"),
        ("a | b ^ c & d == e", "(a Or (b Xor (c And (d Eq e))))", "^"),
        ("a == b <= c", "(a Eq (b Le c))", "<="),
        ("a << b << c", "((a Shl b) Shl c)", "<<"),
        ("a + b * c & d | e", "(((a Add (b Mul c)) And d) Or e)", "&"),
    ] {
        let source = format!("const x = {expression};");
        let ast = Parsed::new(&source, Dialect::Wgpu).into_result().unwrap();
        assert_eq!(Printer(&ast).module(), format!("const x = {tree}"));
        assert_starts(&describe(&source, &ast.leniencies), &[&format!("c-precedence at {operator}:")]);
        assert_errors(&source, &[&format!("mixed-operators at {operator}:")]);
    }
}

#[test]
fn a_string_ends_at_its_first_plain_quote() {
    let source = r#"fn f() {p("a \" // \\", "é")}"#;
    assert_eq!(Printer(&parse(&source.replace(")}", ");}")).unwrap()).module(), source);
    assert_errors("const a = \"b\\\";", &["invalid-character at \": this string is never closed"]);
}

#[test]
fn a_reserved_word_may_be_one_of_wgpus_attributes_but_not_a_name() {
    assert!(parse("@coherent @volatile var a: b;").is_ok());
    assert_errors("@coherent var coherent: b;", &["reserved-name at coherent"]);
}
