use shc_frontend::ast::{ExprKind, FloatSuffix, IntSuffix};
use shc_frontend::parse;

use crate::assert_errors;

#[track_caller]
fn value(literal: &str) -> ExprKind {
    parse(&format!("const x = {literal};")).unwrap_or_else(|errors| panic!("{errors:?}")).exprs.first().unwrap().kind
}

#[test]
fn integers() {
    for (literal, suffix, expected) in [
        ("0", IntSuffix::None, 0),
        ("0X1f", IntSuffix::None, 31),
        ("9223372036854775807", IntSuffix::None, i64::MAX),
        ("0x7fffffffffffffffli", IntSuffix::Li, i64::MAX),
        ("18446744073709551615lu", IntSuffix::Lu, -1),
        ("2147483647i", IntSuffix::I, i32::MAX.into()),
        ("0x00000000000000000ffffffffu", IntSuffix::U, u32::MAX.into()),
    ] {
        assert!(matches!(value(literal), ExprKind::Int(s, v) if (s, v) == (suffix, expected)), "{literal}");
    }
}

#[test]
fn floats() {
    use FloatSuffix::{F, H, Lf, None};
    for (literal, suffix, expected) in [
        ("01.", None, 1.0),
        (".5e+1", None, 5.0),
        ("1e-999", None, 0.0),
        ("10lf", Lf, 10.0),
        ("0.1lf", Lf, 0.1),
        ("0x1.2p4lf", Lf, 18.0),
        ("0h", H, 0.0),
        ("65504h", H, 65504.0),
        ("0.1f", F, f64::from(0.1f32)),
        ("3.40282347e38f", F, f64::from(f32::MAX)),
        // Rounding to `f64` first would land on a tie, and then on 1.
        ("1.00000005960464477550f", F, f64::from(1.0 + f32::EPSILON)),
        ("0x1.f", None, 1.9375),
        ("0x.8p2f", F, 2.0),
        ("0x0p99999999999999999999", None, 0.0),
        ("0x1p-99999999999999999999", None, 0.0),
        ("0x1p-1074", None, f64::from_bits(1)),
        ("0x1.8p-1074", None, f64::from_bits(2)),
        ("0x1p-1075", None, 0.0),
        ("0x1.fffffffffffffp1023", None, f64::MAX),
        ("0x1.00000000000008", None, 1.0),
        ("0x1.0000000000000800000000000000000000001", None, 1.0 + f64::EPSILON),
        ("0x1p-149f", F, f64::from(f32::from_bits(1))),
        ("0x1.ffcp15h", H, 65504.0),
        ("0x1p-24h", H, 1.0 / 16_777_216.0),
    ] {
        assert!(matches!(value(literal), ExprKind::Float(s, v) if (s, v) == (suffix, expected)), "{literal}");
    }
}

#[test]
fn literals_that_are_malformed_or_do_not_fit() {
    let literals = "012 00u 1U 1.0l 1l 01li 9223372036854775808li 18446744073709551616lu 1e309lf 0x1p-1075lf 01f 0x 1e 1_000 2147483648i 0x80000000i 4294967296u 9223372036854775808 1e309 \
                    0x1p1024 0x1p99999999999999999999 3.5e38f 65505h 0x1p128f 0x1.000001p0f 0x1p-150f 0x1.002p0h 0x1p-25h";
    for literal in literals.split(' ') {
        assert_errors(&format!("const x = {literal};"), &[&format!("invalid-literal at {literal}:")]);
    }
}
