//! The two ways that shc writes source text, as plain WGSL and formatted. Neither may change the module.

use shc::{BindingCount, Dialect, Options};
use shc_ide::format::{Style, format};
use shc_tests::corpus::{self, Case};
use shc_tests::{Result, ensure};

use crate::build::{compile, is_buildable};
use crate::score::{Reach, score};

/// Tests one buildable case in `period` of each corpus.
fn each(title: &str, test: impl Fn(&Case, &Options) -> Result + Sync) {
    let wgpu = Options::default().dialect(Dialect::Wgpu).target(shc::Target::Vulkan1_2);
    let wgpu = wgpu.binding_count(None, BindingCount::Fixed(64.try_into().unwrap()));
    let corpora =
        [("real", 2, Options::default()), ("tint", 16, Options::default()), ("execution", 16, Options::default())];
    for (name, period, options) in corpora.into_iter().chain([("wgpu", 1, wgpu)]) {
        let Some(mut cases) = corpus::load(name) else { return };
        cases.retain(|case| is_buildable(case) && case.sampled(period));
        score(&format!("{name}, {title}"), &cases, |case| test(case, &options).map(|()| Reach::Compiled));
    }
}

fn builds_the_same(case: &Case, text: &str, options: &Options) -> Result {
    let rebuilt = shc::compile(text, &case.options(options))?;
    ensure!(rebuilt.words() == compile(case, options)?.words(), "this text builds to another module:\n{text}");
    Ok(())
}

#[test]
fn plain_wgsl_builds_to_the_same_module() {
    each("through plain WGSL", |case, options| {
        let shader = shc::check(&case.wgsl, options)?;
        [false, true]
            .into_iter()
            .try_for_each(|minify| builds_the_same(case, &shader.wgsl(&options.clone().minify(minify))?, options))
    });
}

/// The formatter itself fails if it would lose a comment.
#[test]
fn formatting_is_stable_and_builds_to_the_same_module() {
    each("formatted", |case, options| {
        let style = Style { width: 40 + case.hash() as usize % 80, ..Style::default() };
        let format = |text: &str| format(text, style).map_err(|refusal| refusal.into_error(&case.id, text));
        let once = format(&case.wgsl)?;
        ensure!(format(&once)? == once, "formatting it again with {style:?} changes it");
        builds_the_same(case, &once, options)
    });
}
