//! Proves every rewrite rule with z3: `cargo test -p shc-tests --test proofs`.

mod claim;
mod evaluator;
mod meaning;
#[path = "../../../crates/opt/rulegen/mod.rs"]
mod rulegen;
mod solver;
mod strategy;

use std::fs;

use claim::{Claim, claims};
use shc_tests::{assert_each, tools, workspace};
use solver::{Verdict, Z3};

fn claims_of(rule: &str) -> Vec<Claim> {
    claims(&rulegen::read("test.rules", rule).unwrap()[0])
}

#[test]
fn every_rule_is_proved_or_listed_and_sampled() {
    let Some(z3) = Z3::find() else { return };
    let folder = workspace().join("crates/opt/rules");
    let rules = rulegen::load(&folder).unwrap();
    let all: Vec<_> = rules.iter().flat_map(claims).collect();
    let list = fs::read_to_string(folder.join("unproved.txt")).unwrap();
    let unproved: Vec<_> =
        list.lines().filter(|line| !line.starts_with("//")).flat_map(str::split_whitespace).collect();
    for name in &unproved {
        assert!(all.iter().any(|claim| claim.name == *name), "unproved.txt lists {name}, which is no claim of a rule");
    }
    let check = |claim: &Claim| {
        if unproved.contains(&claim.name.as_str()) {
            return z3.sample(claim);
        }
        match z3.prove(claim)? {
            Verdict::Proved => Ok(()),
            Verdict::Refuted(values) => Err(format!("wrong for {values}").into()),
            Verdict::Vacuous => Err("it can never apply".into()),
            Verdict::GaveUp => Err("z3 gave up: restate the rule, or list it in unproved.txt".into()),
        }
    };
    assert_each(&all, |claim| claim.name.clone(), check);
    if shc_tests::only().is_none() {
        let (proved, sampled) = (all.len() - unproved.len(), unproved.len());
        tools::announce(&format!("{} rules: {proved} claims proved, {sampled} only sampled", rules.len()));
    }
}

#[test]
fn wrong_rules_are_refuted() {
    let Some(z3) = Z3::find() else { return };
    let wrong = [
        "overflows: (uhadd a b) => (ushr (iadd a b) 1)",
        "rounds_the_wrong_way: (sdiv x 2) => (sshr x 1)",
        "forgets_the_minimum: (wgsl_sdiv x y) => (sdiv x (select (ieq y 0) 1 y))",
        "right_value_but_undefined: (wgsl_udiv x y) => (select (ieq y 0) x (udiv x y))",
        "weak_guard: (shl (shl x #a) #b) => (shl x (iadd a b)) if (ule (iadd a b) BITS)",
        "wrong_in_one_case: (imul x #k) => (shl x (iand (find_lsb k) 3)) if (ieq (popcount k) 1)",
        "not_only_powers: (umod x #k) => (iand x (isub k 1))",
        "loses_the_sign_of_zero: (fadd x 0.0) => x",
        "forgets_nan: (not (flt x y)) => (fle y x)",
        "one_float_too_far: (wgsl_ftos.i32.f32 x) => (ftos (fclamp x -2147483648.0 2147483648.0))",
    ];
    let all: Vec<_> = wrong.into_iter().flat_map(claims_of).collect();
    let check = |claim: &Claim| match z3.prove(claim)? {
        Verdict::Refuted(_) => Ok(()),
        other => Err(format!("{other:?}").into()),
    };
    assert_each(&all, |claim| claim.name.clone(), check);
    assert!(z3.sample(&all[0]).is_err_and(|error| error.to_string().starts_with("wrong for")));
    assert_eq!(z3.prove(&claims_of("never: (iadd x #k) => x if (ult k 0)")[0]).unwrap(), Verdict::Vacuous);
}

#[test]
fn a_bad_rule_is_refused_with_its_line() {
    let bad = [
        ("r: (iadd x 0) => (fneg x)", "an operand of `fneg`: Int against Float"),
        ("r: (ieq x y) => x", "the two sides differ in type"),
        ("r: (fconvert (fconvert x)) => x", "needs more of the types than the pattern ensures"),
        ("r: (iadd.i16 x (ineg.i32 y)) => x", "32 bits against 16 bits"),
        ("r: (iadd.f32 x 0) => x", "cannot take that type suffix"),
        ("r: (iadd x 0) => (ftos (stof x))", "does not settle the type"),
        ("r: (iand x 256) => x", "does not fit every width"),
        ("r: (fmul x 0.1) => x", "does not fit every width"),
        ("r: (iadd x 0) => y", "`y` is neither a constant nor a variable"),
        ("r: (iadd_sa x y) => x", "unknown operation `iadd_sa`"),
        ("r: (iadd x) => x", "takes 2 operands, not 1"),
        ("r: (umin x y) => x if (ule (iadd x 1) y)", "a guard compares variables"),
        ("r: (udiv x y) => x assuming (ieq y 1)", "needs a `when` gate"),
        ("r: (all x) => x", "lane by lane"),
        ("r: (dot x y) => (dot y x)", "lane by lane"),
    ];
    for (rule, message) in bad {
        let error = rulegen::read("topic.rules", &format!("// A comment.\ngood: (isub x 0) => x\n{rule}")).unwrap_err();
        assert!(error.starts_with("topic.rules:3: ") && error.contains(message), "{rule}: {error}");
    }
}

#[test]
fn a_spelling_resolves_to_its_longest_prefix() {
    use shc_ir::alu::Alu;
    assert_eq!(Alu::resolve("iadd_sat.i16"), Some((Alu::IAddSatINTEL, ".i16")));
    assert_eq!(Alu::resolve("iadd.i16"), Some((Alu::IAdd, ".i16")));
    assert_eq!(Alu::resolve("exp2"), Some((Alu::Exp2, "")));
    assert_eq!(Alu::resolve("iadd_s.i16"), None);
    for &op in Alu::ALL {
        assert_eq!(Alu::resolve(op.name()), Some((op, "")));
    }
}
