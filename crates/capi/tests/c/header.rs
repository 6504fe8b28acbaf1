//! Restates the Rust side in C, so that the C compiler finds any difference from the header.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::{c_compiler, package, run};

fn read(files: &[&str]) -> String {
    files.iter().map(|file| fs::read_to_string(package().join(file)).unwrap()).collect()
}

fn rust() -> String {
    read(&["src/lib.rs", "src/diagnostic.rs", "src/options.rs", "src/result.rs"])
}

/// What follows each `start`, up to the next `end`.
fn between<'a>(text: &'a str, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(start).skip(1).map(move |rest| rest.split_once(end).unwrap().0)
}

fn c_type(rust: &str) -> String {
    match rust.trim() {
        "" | "c_void" => "void".into(),
        "c_char" => "char".into(),
        "u32" => "uint32_t".into(),
        "u64" => "uint64_t".into(),
        "i64" => "int64_t".into(),
        "f64" => "double".into(),
        "usize" => "size_t".into(),
        "Option<shc_resolver>" => "shc_resolver".into(),
        other => match other.split_once(' ') {
            Some(("*const", pointee)) => format!("{} const *", c_type(pointee)),
            Some(("*mut", pointee)) => format!("{} *", c_type(pointee)),
            _ => other.into(),
        },
    }
}

/// The names and C types in `a: T, b: U`.
fn fields(list: &str) -> Vec<(&str, String)> {
    list.split(',').filter_map(|field| field.split_once(':')).map(|(name, ty)| (name.trim(), c_type(ty))).collect()
}

/// `name(a: T) -> R` in C.
fn prototype(signature: &str) -> String {
    let ((name, params), result) =
        signature.split_once(')').map(|(head, tail)| (head.split_once('(').unwrap(), tail)).unwrap();
    let params = Vec::from_iter(fields(params).into_iter().map(|(_, ty)| ty)).join(", ");
    let name = if name.is_empty() { "(*shc_resolver)" } else { name };
    format!("{} {name}({});\n", c_type(&result.replace("->", "")), if params.is_empty() { "void" } else { &params })
}

#[test]
fn the_header_declares_the_exported_functions_and_the_c_test_calls_them_all() {
    let names = |text: &str| -> BTreeSet<String> {
        let calls =
            text.split('(').filter_map(|before| before.rsplit(|c: char| c != '_' && !c.is_alphanumeric()).next());
        calls.filter(|name| name.starts_with("shc_")).map(str::to_owned).collect()
    };
    let exported: BTreeSet<_> = between(&rust(), "extern \"C\" fn ", "(").map(str::to_owned).collect();
    assert!(exported.contains("shc_compile"));
    assert_eq!(names(&read(&["include/shc.h"])), exported);
    assert_eq!(names(&read(&["tests/c/every_function.c"])), exported);
}

#[test]
fn the_header_has_the_same_numbers() {
    let (rust, header) = (rust(), read(&["include/shc.h"]));
    let statuses = between(&rust, "pub const SHC_", ";").map(|line| line.split_once(": u32 = ").unwrap());
    let mut numbers: BTreeMap<_, usize> = statuses.map(|(name, number)| (name, number.parse().unwrap())).collect();
    for table in between(&rust, "= &[", "];").chain(between(&rust, "=\n    &[", "];")) {
        numbers.extend(between(table, "(\"SHC_", "\"").zip(0..));
    }
    let defines = between(&header, "#define SHC_", "\n").filter_map(|line| line.split_once(' '));
    let defines = defines.map(|(name, rest)| (name, rest.split_once('u').unwrap().0.parse().unwrap()));
    assert_eq!(BTreeMap::from_iter(defines), numbers);
}

#[test]
fn the_header_has_the_same_types() {
    let Some(mut cc) = c_compiler() else { return };
    let rust = rust();
    let mut c = String::from("#include <shc.h>\n");
    c.extend(between(&rust, "extern \"C\" fn ", "{").map(prototype));
    c.extend(
        between(&rust, "shc_resolver = unsafe extern \"C\" fn", ";")
            .map(|signature| format!("typedef {}", prototype(signature))),
    );
    for (name, body) in between(&rust, "#[repr(C)]\npub struct ", "}").map(|item| item.split_once(" {").unwrap()) {
        let members: String = fields(body).iter().map(|(field, ty)| format!("{ty} {field};")).collect();
        c += &format!(
            "struct rust_{name} {{ {members} }};\n_Static_assert(sizeof({name}) == sizeof(struct rust_{name}), \"\");\n"
        );
        for (field, ty) in fields(body) {
            c +=
                &format!("_Static_assert(offsetof({name}, {field}) == offsetof(struct rust_{name}, {field}), \"\");\n");
            c += &format!("_Static_assert(_Generic((({name} *)0)->{field}, {ty}: 1, default: 0), \"\");\n");
        }
    }
    assert!(c.contains("rust_shc_diagnostic") && c.contains("(*shc_resolver)"));
    let file = tempfile::Builder::new().suffix(".c").tempfile().unwrap();
    fs::write(&file, c).unwrap();
    run(cc.arg("-fsyntax-only").arg(file.path()));
}
