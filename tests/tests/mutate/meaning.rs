//! Mutants of glslang's modules are valid, and compute what the originals compute.

use std::collections::BTreeSet;
use std::sync::Mutex;

use shc_mutate::{Module, Transformation};
use shc_tests::gpu::{Draw, Gpu, Job, Resource, Sampler, Shader, Texture, vk};
use shc_tests::tools::{Glslang, SpirvTools};
use shc_tests::{Result, assert_each, ensure, only, switch, workspace};

/// The stages of each pipeline.
const PIPELINES: &[&[&str]] =
    &[&["control.comp"], &["barriers.comp"], &["subgroups.comp"], &["cover.vert", "derivatives.frag"]];

/// A way to compile GLSL.
#[derive(Debug)]
struct Style {
    target: &'static str,
    glslang: &'static [&'static str],
    passes: &'static [&'static str],
}

const STYLES: &[Style] = &[
    // Variables and calls; then phis as well; then one function of phis; then debug information, in SPIR-V 1.6.
    Style { target: "vulkan1.1", glslang: &[], passes: &[] },
    Style { target: "vulkan1.1", glslang: &[], passes: &["--ssa-rewrite"] },
    Style { target: "vulkan1.2", glslang: &[], passes: &["-O"] },
    Style { target: "vulkan1.3", glslang: &["-gVS"], passes: &[] },
];

fn run(gpu: &Gpu, modules: &[Vec<u32>]) -> Result<Vec<u32>> {
    let shaders: Vec<_> = modules.iter().map(|words| Shader::new(words, "main")).collect();
    if let [vertex, fragment] = &shaders[..] {
        let texels = Vec::from_iter((0..4 * (16 + 4 + 1)).map(|value| value as f32));
        let picture = Texture { levels: 3, ..Texture::new(vk::Format::R32G32B32A32_SFLOAT, [4, 4], &texels) };
        let job = Job::render(vertex.clone(), fragment.clone(), Draw::default());
        let job = job.bind(0, 0, Resource::Texture(picture)).bind(0, 1, Resource::Sampler(Sampler::default()));
        return Ok(gpu.run(&job)?.color(0));
    }
    let data = Resource::storage(&Vec::from_iter((0..64u32).map(|index| index * index % 61)));
    Ok(gpu.run(&Job::compute(shaders[0].clone(), [2, 1, 1]).bind(0, 0, data))?.read(0, 0))
}

#[test]
fn mutants_compute_what_their_originals_do() {
    let (Some(tools), Some(glslang), Some(gpu)) = (SpirvTools::find(), Glslang::find(), Gpu::find()) else { return };
    let cases: Vec<_> = PIPELINES.iter().flat_map(|files| STYLES.iter().map(move |style| (files, style))).collect();
    let (seeds, fired) = (if switch("SHC_FULL") { 0..60 } else { 0..3 }, Mutex::new(BTreeSet::new()));
    assert_each(
        &cases,
        |case| format!("{case:?}"),
        |(files, style)| {
            let compile = |file: &&str| {
                let path = workspace().join("tests/tests/mutate/shaders").join(file);
                let words = glslang.compile(&path, &[style.glslang, &["--target-env", style.target]].concat())?;
                if style.passes.is_empty() { Ok(words) } else { tools.optimize(&words, style.passes) }
            };
            let originals = files.iter().map(compile).collect::<Result<Vec<_>>>()?;
            let expected = run(gpu, &originals)?;
            ensure!(BTreeSet::from_iter(&expected).len() > 16, "the original computes too little: {expected:?}");
            for seed in seeds.clone() {
                let mutate = |words: &Vec<u32>| {
                    let mut module = Module::load(words)?;
                    let log = module.mutate(seed, 200);
                    fired.lock().unwrap().extend(log.steps.iter().map(|step| step.transformation.kind()));
                    tools.validate(&module.words(), style.target).map_err(|error| format!("seed {seed}: {error}"))?;
                    Ok(module.words())
                };
                let found = run(gpu, &originals.iter().map(mutate).collect::<Result<Vec<_>>>()?)?;
                ensure!(found == expected, "seed {seed} gives {found:?}, not {expected:?}");
            }
            Ok(())
        },
    );
    if only().is_none() {
        assert_eq!(fired.into_inner().unwrap(), Transformation::KINDS.iter().copied().collect(), "some never applied");
    }
}

#[test]
fn an_optimiser_cannot_fold_the_condition() {
    let (Some(tools), Some(glslang)) = (SpirvTools::find(), Glslang::find()) else { return };
    for file in ["barriers.comp", "cover.vert", "derivatives.frag"] {
        let words = glslang.compile(&workspace().join("tests/tests/mutate/shaders").join(file), &[]).unwrap();
        let mut module = Module::load(&words).unwrap();
        module.mutate(0, 100);
        let [before, after] = [words, module.words()].map(|words| tools.optimize(&words, &["-O"]).unwrap());
        assert!(crate::count(&after, OP_I_NOT_EQUAL) > crate::count(&before, OP_I_NOT_EQUAL), "{file}");
    }
}

/// The dialect suite runs mutants of such shaders; these are from another producer.
#[test]
fn mutants_of_ray_mesh_and_matrix_shaders_are_valid() {
    let (Some(tools), Some(glslang)) = (SpirvTools::find(), Glslang::find()) else { return };
    assert_each(
        &["alpha.rahit", "camera.rgen", "cull.task", "fan.mesh", "matrices.comp", "reorder.rgen"],
        |file| file.to_string(),
        |file| {
            let path = workspace().join("tests/tests/mutate/shaders").join(file);
            let words = glslang.compile(&path, &["--target-env", "vulkan1.2"])?;
            let mut module = Module::load(&words)?;
            module.mutate(0, 200);
            shc::spirv::validate(&module.words(), shc::Target::Vulkan1_2)?;
            tools.validate(&module.words(), "vulkan1.2")?;
            let [before, after] = [words, module.words()].map(|words| crate::count(&words, OP_I_NOT_EQUAL));
            ensure!(after > before, "the condition is not computed");
            Ok(())
        },
    );
}

const OP_I_NOT_EQUAL: u32 = 171;
