//! Building one shader in several ways, and running each build on a device with only its reflected features.

use std::sync::Arc;

use shc::{OptLevel, Options, Output, Target};

use crate::Result;
use crate::gpu::{Driver, Gpu, Job, Needs, Results, Setup, Shader};
use crate::tools::{self, SpirvTools};

/// One way to build a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// With the default options.
    Optimised(Target),
    /// At `-O0`.
    Unoptimised(Target),
    /// With the default options, and then changed by `shc mutate`, which must keep its meaning.
    Mutated(Target),
}

const MUTATION_STEPS: usize = 40;

/// The outside tools that judge a build.
pub struct Bench {
    driver: Driver,
    spirv_tools: SpirvTools,
    variants: Vec<Variant>,
}

/// A valid module, and a device for it.
pub struct Build {
    /// What shc gave. A mutated build's words are not these.
    pub output: Output,
    words: Vec<u32>,
    gpu: Arc<Gpu>,
}

impl Bench {
    /// Finds the tools, or reports them with [`tools::missing_tool`].
    pub fn find(setup: Setup, variants: &[Variant]) -> Option<Self> {
        Some(Self { driver: Driver::find(setup)?, spirv_tools: SpirvTools::find()?, variants: variants.to_vec() })
    }

    /// Builds `source` in each variant, checks it with spirv-val, and hands it to `test`.
    pub fn each_build(&self, source: &str, test: impl Fn(&Build) -> Result) -> Result {
        self.each_build_with(&Options::default(), source, test)
    }

    /// As [`Self::each_build`], with other options than the default.
    pub fn each_build_with(&self, options: &Options, source: &str, test: impl Fn(&Build) -> Result) -> Result {
        self.variants.iter().try_for_each(|&variant| {
            let outcome = self.build(options, source, variant).and_then(|build| test(&build));
            outcome.map_err(|failure| format!("{variant:?}: {failure}").into())
        })
    }

    fn build(&self, options: &Options, source: &str, variant: Variant) -> Result<Build> {
        let (options, target) = match variant {
            Variant::Optimised(target) | Variant::Mutated(target) => (options.clone(), target),
            Variant::Unoptimised(target) => (options.clone().opt_level(OptLevel::None), target),
        };
        let output = shc::compile(source, &options.target(target).reflect(true))?;
        let mut words = output.words().to_vec();
        if let Variant::Mutated(_) = variant {
            let mut module = shc_mutate::Module::load(&words)?;
            module.mutate(source.len() as u64, MUTATION_STEPS);
            words = module.words();
            shc::spirv::validate(&words, target)?;
        }
        self.spirv_tools.validate(&words, &tools::environment(target))?;
        Ok(Build { gpu: self.driver.device(&Needs::of(&output, target))?, output, words })
    }
}

impl Build {
    /// An entry point, with what reflection says that its pipeline must ask for.
    pub fn shader(&self, entry: &str) -> Shader {
        Shader::new(&self.words, entry).as_reflected(&self.output)
    }

    /// One workgroup of the entry point `main`.
    pub fn main(&self) -> Job {
        Job::compute(self.shader("main"), [1, 1, 1])
    }

    /// As [`Gpu::run`].
    pub fn run(&self, job: &Job) -> Result<Results> {
        self.gpu.run(job)
    }
}
