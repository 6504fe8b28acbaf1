//! The corpora that go beyond WGSL: wgpu's dialect, and Tint's inputs for draft extensions.

use shc::Target::{self, Vulkan1_1, Vulkan1_2, Vulkan1_3};
use shc::{BindingCount, Dialect, Options};
use shc_mutate::Module;
use shc_tests::corpus;
use shc_tests::gpu::{Driver, Setup};

use crate::build::{Builder, compile, is_buildable, unoptimised};
use crate::drivers::judge;
use crate::score::score;

/// A corpus, the options that it needs, its targets from the oldest on, and the period of its samples.
type Corpus = (&'static str, fn() -> Options, [Target; 2], u32);

const WGPU: Corpus = ("wgpu", wgpu_options, [Vulkan1_2, Vulkan1_3], 1);
const DRAFTS: Corpus = ("tint-extensions", Options::default, [Vulkan1_1, Vulkan1_3], 7);

fn wgpu_options() -> Options {
    Options::default().dialect(Dialect::Wgpu).binding_count(None, BindingCount::Fixed(64.try_into().unwrap()))
}

fn verify((name, options, targets @ [oldest, newest], period): Corpus) {
    let Some(mut cases) = corpus::load(name) else { return };
    let variants = [
        ("", options(), oldest),
        (" at -O0", unoptimised(options()), oldest),
        (" for Vulkan 1.3", options(), newest),
        (" with -g", options().debug_info(true), oldest),
    ];
    for (variant, options, target) in variants {
        let builder = Builder::new(&cases, options, target, period);
        score(&format!("{name}{variant}"), &cases, |case| builder.test(case));
    }

    cases.retain(|case| is_buildable(case) && case.sampled(period));
    let builder = Builder::new(&cases, options(), oldest, 1);
    score(&format!("{name} after mutation"), &cases, |case| {
        let mut module = Module::load(compile(case, &options().target(oldest))?.words())?;
        module.mutate(case.hash().into(), 30);
        shc::spirv::validate(&module.words(), oldest)?;
        builder.test_outside(case, &module.words())
    });
    if let Some(driver) = Driver::find(Setup::Validated) {
        score(&format!("{name} under the validation layer"), &cases, |case| judge(&driver, case, &options(), &targets));
    }
}

#[test]
fn wgpu_dialect() {
    verify(WGPU);
}

#[test]
fn draft_extensions() {
    verify(DRAFTS);
}
