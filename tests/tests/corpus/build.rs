//! Checking and building one case.

use shc::{ErrorKind, OptLevel, Options, Output, Target};
use shc_tests::corpus::{Case, Verdict};
use shc_tests::gpu::Gpu;
use shc_tests::tools::{self, SpirvTools};
use shc_tests::{Result, ensure};

use crate::score::Reach;

pub fn compile(case: &Case, options: &Options) -> Result<Output> {
    Ok(shc::compile(&case.wgsl, &case.options(options))?)
}

/// Whether a case must give a module as it stands.
pub fn is_buildable(case: &Case) -> bool {
    let is_valid = !matches!(case.expect, Verdict::Error | Verdict::PipelineError);
    is_valid && !case.tags.iter().any(|tag| tag == "no-entry" || tag == "needs-overrides")
}

pub fn unoptimised(options: Options) -> Options {
    options.opt_level(OptLevel::None)
}

/// Whether the shader was accepted. A fault in shc is no verdict.
fn accepted<T>(result: &std::result::Result<T, shc::Error>) -> Result<bool> {
    match result {
        Ok(_) => Ok(true),
        Err(error) if error.kind() == ErrorKind::Rejected => Ok(false),
        Err(error) => Err(error.to_string().into()),
    }
}

pub fn verdict(case: &Case, options: &Options) -> Result<Reach> {
    let checked = shc::check(&case.wgsl, options);
    if case.expect == Verdict::Error {
        ensure!(!accepted(&checked)?, "the invalid shader was accepted");
        return Ok(Reach::Checked);
    }
    let shader = checked?;
    let warned = !shader.warnings().is_empty();
    let build = || shader.compile(&case.options(options));
    match case.expect {
        Verdict::Warning => ensure!(warned, "a warning is missing"),
        Verdict::NoWarning => ensure!(!warned, "there should be no warning"),
        Verdict::PipelineOk => drop(build()?),
        Verdict::PipelineError => ensure!(!accepted(&build())?, "the pipeline-creation error was missed"),
        Verdict::Ok | Verdict::Error => {}
    }
    Ok(Reach::Checked)
}

/// Builds cases, and gives one in `period` of them to spirv-val and the driver.
pub struct Builder {
    options: Options,
    target: Target,
    period: u32,
    spirv_tools: Option<SpirvTools>,
    gpu: Option<&'static Gpu>,
}

impl Builder {
    pub fn new(cases: &[Case], options: Options, target: Target, period: u32) -> Self {
        let gpu = cases.iter().any(|case| case.dispatch.is_some()).then(Gpu::find).flatten();
        Self { options: options.target(target), target, period, spirv_tools: SpirvTools::find(), gpu }
    }

    pub fn test(&self, case: &Case) -> Result<Reach> {
        if !is_buildable(case) {
            return verdict(case, &self.options);
        }
        let output = compile(case, &self.options)?;
        if case.sampled(self.period) { self.test_outside(case, output.words()) } else { Ok(Reach::Compiled) }
    }

    pub fn test_outside(&self, case: &Case, words: &[u32]) -> Result<Reach> {
        let Some(spirv_tools) = &self.spirv_tools else { return Ok(Reach::Compiled) };
        spirv_tools.validate(words, &tools::environment(self.target))?;
        let Some(gpu) = self.gpu.filter(|_| case.dispatch.is_some()) else { return Ok(Reach::Validated) };
        case.execute(gpu, words).map(|()| Reach::Dispatched)
    }
}
