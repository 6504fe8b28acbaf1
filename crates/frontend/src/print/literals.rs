//! Spells numbers so that every reader gets back exactly the same value.
//!
//! Only a caller's definition is negative. Its `-` binds more tightly than any binary operator, so it needs no
//! parentheses.

use crate::ast::{FloatSuffix, IntSuffix};

pub(super) fn integer(suffix: IntSuffix, value: i64, in_hex: bool) -> String {
    let letters = match suffix {
        IntSuffix::None => "",
        IntSuffix::I => "i",
        IntSuffix::U => "u",
        IntSuffix::Li => "li",
        IntSuffix::Lu => "lu",
    };
    match value {
        _ if in_hex => format!("{value:#x}{letters}"),
        _ if suffix == IntSuffix::Lu => format!("{}{letters}", value.cast_unsigned()),
        // No literal is large enough to be negated into this.
        i64::MIN => format!("(-{}{letters}-1)", i64::MAX),
        _ => format!("{value}{letters}"),
    }
}

pub(super) fn float(suffix: FloatSuffix, value: f64, minify: bool) -> String {
    let letters = match suffix {
        FloatSuffix::None => "",
        FloatSuffix::F => "f",
        FloatSuffix::H => "h",
        FloatSuffix::Lf => "lf",
    };
    let mut digits = format!("{value:?}");
    if suffix == FloatSuffix::F {
        // Some readers go through `f64`, and so round twice, or refuse what lies above the largest `f32`.
        let shorter = format!("{:?}", value as f32);
        if shorter.parse().is_ok_and(|read: f64| f64::from(read as f32) == value && read.abs() <= f32::MAX.into()) {
            digits = shorter;
        }
    }
    let digits = match (digits.strip_suffix(".0"), digits.strip_prefix("0.")) {
        (Some(whole), _) if minify && letters.is_empty() => format!("{whole}."),
        (Some(whole), _) if minify => whole.into(),
        (None, Some(fraction)) if minify => format!(".{fraction}"),
        _ => digits,
    };
    digits + letters
}
