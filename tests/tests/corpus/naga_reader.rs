//! What wgpu does with `ShaderSource::SpirV`: naga reads the module, validates it, and writes it again.

use shc::Options;
use shc_tests::corpus;
use shc_tests::gpu::Gpu;
use shc_tests::{Result, tools};

use crate::build::compile;
use crate::score::{Reach, score};

#[cfg(feature = "naga")]
fn rewrite(words: &[u32]) -> Result<Vec<u32>> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    use naga::{back, front};

    let innermost = |error: &dyn std::error::Error| {
        let cause = std::iter::successors(Some(error), |error| error.source()).last();
        format!("naga refuses it: {}", cause.unwrap_or(error))
    };
    let reading = front::spv::Options { adjust_coordinate_space: false, ..Default::default() };
    let module = front::spv::Frontend::new(words.iter().copied(), &reading).parse().map_err(|e| innermost(&e))?;
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    let info = validator.validate(&module).map_err(|error| innermost(&error))?;
    let writing = back::spv::Options { lang_version: (1, 3), force_loop_bounding: false, ..Default::default() };
    Ok(back::spv::write_vec(&module, &info, &writing, None).map_err(|error| innermost(&error))?)
}

#[cfg(not(feature = "naga"))]
fn rewrite(_: &[u32]) -> Result<Vec<u32>> {
    unreachable!("the tests ask for naga first")
}

fn has_naga() -> bool {
    if !cfg!(feature = "naga") {
        tools::skip("naga, which `--features naga` builds, as scripts/test does");
    }
    cfg!(feature = "naga")
}

#[test]
fn real_shaders_load() {
    let Some(cases) = has_naga().then(|| corpus::load("real")).flatten() else { return };
    score("real, read by naga", &cases, |case| {
        rewrite(compile(case, &Options::default())?.words()).map(|_| Reach::Loaded)
    });
}

/// naga lacks many instructions, and says so. What it does take must keep its meaning.
#[test]
fn results_survive() {
    let Some(mut cases) = has_naga().then(|| corpus::load_all(&["reports", "execution"])).flatten() else { return };
    let Some(gpu) = Gpu::find() else { return };
    cases.retain(|case| case.dispatch.is_some() && (!case.is_from_cts() || case.sampled(17)));
    score("execution, rewritten by naga", &cases, |case| match rewrite(compile(case, &Options::default())?.words()) {
        Ok(words) => case.execute(gpu, &words).map(|()| Reach::Dispatched),
        Err(_) => Ok(Reach::Beyond("naga refuses the module".into())),
    });
}
