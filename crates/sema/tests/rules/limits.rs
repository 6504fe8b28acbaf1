//! Shapes whose cost is a product of two lengths are refused at a stated limit, and accepted well below it.

use shc_sema::CheckOptions;

/// `template` for each number below `count`, with `$` standing for the number.
fn repeat(count: usize, template: &str) -> String {
    (0..count).map(|number| template.replace('$', &number.to_string())).collect()
}

fn errors(source: &str) -> Vec<String> {
    let errors = crate::diagnose(source, &CheckOptions::default()).err().unwrap_or_default();
    errors.into_iter().map(|error| format!("{}: {}", error.code.0, error.message)).collect()
}

#[track_caller]
fn assert_limit(shader: impl Fn(usize) -> String, [accepted, refused]: [usize; 2], message: &str) {
    assert_eq!(errors(&shader(accepted)), [""; 0]);
    let errors = errors(&shader(refused));
    assert!(matches!(&errors[..], [only] if only.starts_with("size-limit") && only.contains(message)), "{errors:?}");
}

#[test]
fn entry_points_that_share_a_large_structure() {
    let shader = |entries| {
        format!(
            "struct S {{ {} }} {}",
            repeat(1024, "@location($) m$: f32,"),
            repeat(entries, "@fragment fn e$(s: S) {}")
        )
    };
    assert_limit(shader, [1024, 1100], "inputs and outputs");
}

#[test]
fn entry_points_that_share_many_functions() {
    let shader = |entries| {
        let shared = format!("{} fn all_of() {{ {} }}", repeat(4000, "fn h$() {}"), repeat(4000, "h$();"));
        shared + &repeat(entries, "@fragment fn e$() { all_of(); }")
    };
    assert_limit(shader, [100, 4400], "summed over entry points");
}

#[test]
fn many_variables_assigned_in_deeply_nested_loops() {
    let shader = |variables| {
        let (declared, assigned) = (repeat(variables, "var v$ = 0u;"), repeat(variables, "v$ = c;"));
        let (open, close) = ("loop { if c == 1 { break; }".repeat(250), "}".repeat(250));
        format!("fn f(c: u32) {{ {declared} {open} {assigned} {close} if v0 == 1 {{ workgroupBarrier(); }} }}")
    };
    assert_limit(shader, [500, 20_000], "uniformity analysis");
}
