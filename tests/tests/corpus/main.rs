//! Runs the outside corpora through the library. A case may fail only if `known-failures.txt` names it.
//!
//! Every case is compiled, with shc's own validator on. spirv-val and the drivers cost far more than that, so they see
//! a fixed sample unless `SHC_FULL` is set.

mod build;
mod drivers;
mod extensions;
mod naga_reader;
mod score;
mod text;

use std::collections::BTreeSet;
use std::sync::Mutex;

use build::{Builder, compile, unoptimised, verdict};
use score::score;
use shc::{Options, Target};
use shc_ir::Cutoffs;
use shc_mutate::{Module, Transformation};
use shc_tests::corpus::{self, Case, Verdict};
use shc_tests::{ensure, only};

/// Builds a corpus by default and at `-O0`. The outside tools see one case in each of `periods`.
fn builds(name: &str, periods: [u32; 2]) {
    let Some(cases) = corpus::load(name) else { return };
    let levels = [("", Options::default()), (" at -O0", unoptimised(Options::default()))];
    for ((level, options), period) in levels.into_iter().zip(periods) {
        let builder = Builder::new(&cases, options, Target::Vulkan1_1, period);
        score(&format!("{name}{level}"), &cases, |case| builder.test(case));
    }
}

#[test]
fn verdicts() {
    let Some(mut cases) = corpus::load("validation") else { return };
    score("verdicts", &cases, |case| verdict(case, &Options::default()));

    // Those that are valid, and need no value from a pipeline, must also build.
    let has_entry_point =
        |case: &Case| ["@compute", "@vertex", "@fragment"].iter().any(|stage| case.wgsl.contains(stage));
    cases.retain(|case| case.expect == Verdict::Ok && has_entry_point(case) && !case.wgsl.contains("override"));
    if only().is_none() || !cases.is_empty() {
        let builder = Builder::new(&cases, Options::default(), Target::Vulkan1_1, 32);
        score("valid modules", &cases, |case| builder.test(case));
    }
}

#[test]
fn real_shaders() {
    builds("real", [1, 4]);
}

#[test]
fn tint_inputs() {
    builds("tint", [8, 16]);
}

#[test]
fn reported_faults() {
    builds("reports", [1, 1]);
}

#[test]
fn execution() {
    builds("execution", [5, 11]);
}

/// Real shaders seldom reach a cut-off, so the code past one would otherwise hardly run.
#[test]
fn tiny_cutoffs() {
    let Some(cases) = corpus::load_all(&["reports", "execution"]) else { return };
    let builder = Builder::new(&cases, Options::default(), Target::Vulkan1_1, 13);
    score("execution with tiny cut-offs", &cases, |case| Cutoffs::TINY.apply(|| builder.test(case)));
}

#[test]
fn mutated_dispatches() {
    let Some(mut cases) = corpus::load("execution") else { return };
    // Few of these shaders have parameters to permute, and fewer after inlining. So take those of calls, half at -O0.
    cases.retain(|case| case.sampled(23) || case.id.contains("flow_control,call") || case.id.contains("eval_order"));
    let builder = Builder::new(&cases, Options::default(), Target::Vulkan1_1, 1);
    let fired = Mutex::new(BTreeSet::new());
    score("execution after 100 mutation steps", &cases, |case| {
        let options = if case.hash() % 2 == 0 { Options::default() } else { unoptimised(Options::default()) };
        let mut module = Module::load(compile(case, &options)?.words())?;
        let log = module.mutate(case.hash().into(), 100);
        ensure!(log.steps.len() == 100, "only {} steps applied", log.steps.len());
        fired.lock().unwrap().extend(log.steps.iter().map(|step| step.transformation.kind()));
        let words = module.words();
        shc::spirv::validate(&words, Target::Vulkan1_1)?;
        builder.test_outside(case, &words).map_err(|failure| format!("with seed {}: {failure}", case.hash()).into())
    });
    if only().is_none() {
        assert_eq!(fired.into_inner().unwrap(), Transformation::KINDS.iter().copied().collect(), "some never applied");
    }
}
