//! Runs the outside corpora through the library, and holds each to a floor.
//!
//! Every case is compiled, with shc's own validator on. spirv-val and the driver cost far more than that, so they see
//! a fixed sample unless `SHC_FULL` is set.

use std::collections::BTreeSet;
use std::sync::Mutex;

use shc::{ErrorKind, OptLevel, Options};
use shc_mutate::{Module, Transformation};
use shc_tests::corpus::{self, Case, Verdict};
use shc_tests::gpu::Gpu;
use shc_tests::tools::{self, SpirvTools};
use shc_tests::{Result, ensure, only, run_each};

/// How many cases of each suite must pass. Raise a floor when more pass; never lower one.
mod floor {
    /// The other 11 keep `ldexp(AbstractFloat, i32)` abstract, against the specification.
    pub const VERDICTS: usize = 107_877;
    pub const VALID_MODULES: usize = 8_158;
    pub const REAL: usize = 283;
    pub const TINT: usize = 7_853;
    pub const REPORTS: usize = 19;
    pub const EXECUTION: usize = 6_977;
}

/// How many failures are printed, unless `SHC_ONLY` narrows the run.
const FAILURES_SHOWN: usize = 20;

/// Runs `test` on each case and holds the count to `floor`. Under `SHC_ONLY`, every chosen case must pass.
fn score(suite: &str, cases: &[Case], floor: usize, test: impl Fn(&Case) -> Result + Sync) {
    let outcomes = cases.iter().zip(run_each(cases, test));
    let failures: Vec<_> = outcomes.filter_map(|(case, outcome)| Some((case, outcome.err()?))).collect();
    let (passed, narrowed) = (cases.len() - failures.len(), only().is_some());
    for (case, failure) in failures.iter().take(if narrowed { usize::MAX } else { FAILURES_SHOWN }) {
        println!("FAILED {}\n{failure}\n{}", case.id, if narrowed { case.wgsl.as_str() } else { "" });
    }
    let floor = if narrowed { cases.len() } else { floor };
    let advice = if passed > floor { format!("; raise its floor from {floor}") } else { String::new() };
    tools::announce(&format!("{suite}: {passed} of {} cases pass{advice}", cases.len()));
    assert!(passed >= floor, "{suite} needs {floor} to pass; SHC_ONLY=ID shows a case's source");
}

/// `base` with the case's entry point and override values.
fn options_for(case: &Case, base: &Options) -> Options {
    let options = case.entry.iter().fold(base.clone(), |options, entry| options.entry(entry));
    case.overrides.iter().fold(options, |options, (name, &value)| options.override_value(name, value))
}

/// Whether the shader was accepted. A fault in shc is no verdict.
fn accepted<T>(result: &std::result::Result<T, shc::Error>) -> Result<bool> {
    match result {
        Ok(_) => Ok(true),
        Err(error) if error.kind() == ErrorKind::Rejected => Ok(false),
        Err(error) => Err(error.to_string().into()),
    }
}

fn verdict(case: &Case) -> Result {
    let checked = shc::check(&case.wgsl, &Options::default());
    if case.expect == Verdict::Error {
        ensure!(!accepted(&checked)?, "the invalid shader was accepted");
        return Ok(());
    }
    let shader = checked?;
    let warned = !shader.warnings().is_empty();
    let build = || shader.compile(&options_for(case, &Options::default()));
    match case.expect {
        Verdict::Warning => ensure!(warned, "a warning is missing"),
        Verdict::NoWarning => ensure!(!warned, "there should be no warning"),
        Verdict::PipelineOk => drop(build()?),
        Verdict::PipelineError => ensure!(!accepted(&build())?, "the pipeline-creation error was missed"),
        Verdict::Ok | Verdict::Error => {}
    }
    Ok(())
}

/// Builds cases, and gives one in `period` of them to the outside tools.
struct Builder {
    options: Options,
    period: u32,
    spirv_tools: Option<SpirvTools>,
    gpu: Option<&'static Gpu>,
}

impl Builder {
    fn new(cases: &[Case], level: Option<OptLevel>, period: u32) -> Self {
        let options = level.into_iter().fold(Options::default(), Options::opt_level);
        let gpu = cases.iter().any(|case| case.dispatch.is_some()).then(Gpu::find).flatten();
        Self { options, period, spirv_tools: SpirvTools::find(), gpu }
    }

    fn test(&self, case: &Case) -> Result {
        if case.expect == Verdict::Error || case.tags.iter().any(|tag| tag == "no-entry" || tag == "needs-overrides") {
            return verdict(case);
        }
        let output = shc::compile(&case.wgsl, &options_for(case, &self.options))?;
        if case.sampled(self.period) { self.test_outside(case, output.words()) } else { Ok(()) }
    }

    fn test_outside(&self, case: &Case, words: &[u32]) -> Result {
        self.spirv_tools.iter().try_for_each(|tools| tools.validate(words, "vulkan1.1"))?;
        self.gpu.filter(|_| case.dispatch.is_some()).map_or(Ok(()), |gpu| case.execute(gpu, words))
    }
}

fn builds(name: &str, level: Option<OptLevel>, period: u32, floor: usize) {
    let Some(cases) = corpus::load(name) else { return };
    let builder = Builder::new(&cases, level, period);
    let suite = if level.is_some() { format!("{name} at -O0") } else { name.to_owned() };
    score(&suite, &cases, floor, |case| builder.test(case));
}

#[test]
fn verdicts() {
    let Some(mut cases) = corpus::load("validation") else { return };
    score("verdicts", &cases, floor::VERDICTS, verdict);

    // Those that are valid, and need no value from a pipeline, must also build.
    let has_entry_point =
        |case: &Case| ["@compute", "@vertex", "@fragment"].iter().any(|stage| case.wgsl.contains(stage));
    cases.retain(|case| case.expect == Verdict::Ok && has_entry_point(case) && !case.wgsl.contains("override"));
    let builder = Builder::new(&cases, None, 32);
    score("valid modules", &cases, floor::VALID_MODULES, |case| builder.test(case));
}

#[test]
fn real_shaders() {
    builds("real", None, 1, floor::REAL);
    builds("real", Some(OptLevel::None), 4, floor::REAL);
}

#[test]
fn tint_inputs() {
    builds("tint", None, 8, floor::TINT);
    builds("tint", Some(OptLevel::None), 16, floor::TINT);
}

#[test]
fn reported_faults() {
    builds("reports", None, 1, floor::REPORTS);
    builds("reports", Some(OptLevel::None), 1, floor::REPORTS);
}

#[test]
fn execution() {
    builds("execution", None, 5, floor::EXECUTION);
}

#[test]
fn execution_unoptimised() {
    builds("execution", Some(OptLevel::None), 11, floor::EXECUTION);
}

#[test]
fn execution_after_mutation() {
    let Some(mut cases) = corpus::load("execution") else { return };
    // Few of these shaders have parameters to permute, and fewer after inlining. So take those of calls, half at -O0.
    cases.retain(|case| case.sampled(23) || case.id.contains("flow_control,call") || case.id.contains("eval_order"));
    let (builder, fired) = (Builder::new(&cases, None, 1), Mutex::new(BTreeSet::new()));
    score("execution after 100 mutation steps", &cases, cases.len(), |case| {
        let level =
            if case.hash() % 2 == 0 { Options::default() } else { Options::default().opt_level(OptLevel::None) };
        let mut module = Module::load(shc::compile(&case.wgsl, &options_for(case, &level))?.words())?;
        let log = module.mutate(case.hash().into(), 100);
        ensure!(log.steps.len() == 100, "only {} steps applied", log.steps.len());
        fired.lock().unwrap().extend(log.steps.iter().map(|step| step.transformation.kind()));
        let words = module.words();
        shc::spirv::validate(&words, shc::Target::Vulkan1_1)?;
        builder.test_outside(case, &words).map_err(|failure| format!("with seed {}: {failure}", case.hash()).into())
    });
    if only().is_none() {
        assert_eq!(fired.into_inner().unwrap(), Transformation::KINDS.iter().copied().collect(), "some never applied");
    }
}
