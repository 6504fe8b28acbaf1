//! Judges that share nothing with lavapipe: SwiftShader, and Khronos's validation layer. Each module gets a device
//! with only the features that its reflection lists.

use shc::{Options, Target};
use shc_tests::Result;
use shc_tests::corpus::{self, Case};
use shc_tests::gpu::{Driver, Job, Needs, Resource, Setup, Shader};

use crate::build::{compile, is_buildable, unoptimised};
use crate::score::{Reach, score};

/// Runs a case that has a dispatch, and loads any other. Its id picks the target and whether it is optimised.
pub fn judge(driver: &Driver, case: &Case, options: &Options, targets: &[Target]) -> Result<Reach> {
    // The low bits of the hash chose the sample.
    let choice = case.hash() as usize >> 12;
    let (target, optimised) = (targets[choice / 4 % targets.len()], !choice.is_multiple_of(4));
    let options = options.clone().target(target).reflect(true);
    let output = compile(case, &if optimised { options } else { unoptimised(options) })?;
    let gpu = match driver.device(&Needs::of(&output, target)) {
        Ok(gpu) => gpu,
        Err(failure) => return Reach::excuse(failure),
    };
    let outcome = match case.dispatch {
        Some(_) => {
            case.execute_shader(&gpu, case.shader(output.words()).as_reflected(&output)).map(|()| Reach::Dispatched)
        }
        None => gpu.load(output.words()).map(|()| Reach::Loaded),
    };
    outcome.map_err(|failure| format!("for {target:?}{}: {failure}", if optimised { "" } else { " at -O0" }).into())
}

fn suite(name: &str, setup: Setup, corpora: &[&str], is_chosen: impl Fn(&Case) -> bool) {
    let (Some(driver), Some(mut cases)) = (Driver::find(setup), corpus::load_all(corpora)) else { return };
    cases.retain(|case| is_buildable(case) && is_chosen(case));
    let targets = [Target::Vulkan1_1, Target::Vulkan1_1, Target::Vulkan1_2, Target::Vulkan1_3];
    score(name, &cases, |case| judge(&driver, case, &Options::default(), &targets));
}

#[test]
fn swiftshader() {
    let is_chosen = |case: &Case| case.dispatch.is_some() && (!case.is_from_cts() || case.sampled(19));
    suite("SwiftShader", Setup::SwiftShader, &["reports", "execution"], is_chosen);
}

#[test]
fn validation_layer() {
    let is_chosen = |case: &Case| !case.is_from_cts() || case.sampled(29);
    suite("the validation layer", Setup::Validated, &["reports", "real", "execution"], is_chosen);
}

#[test]
fn features_of_tint_inputs() {
    suite("tint under the validation layer", Setup::Validated, &["tint"], |case| case.sampled(7));
}

/// lavapipe hides an access that is out of range; the code that the layer adds to a shader does not.
#[test]
fn accesses_stay_in_bounds() {
    let is_chosen = |case: &Case| case.id.contains("robust_access") && case.sampled(5);
    suite("out-of-range indices, instrumented", Setup::Instrumented, &["execution"], is_chosen);
}

#[test]
fn the_layer_objects_to_a_feature_that_is_not_enabled() -> Result {
    let Some(driver) = Driver::find(Setup::Validated) else { return Ok(()) };
    let source = "enable f16; @fragment fn main(@location(0) x: f32) -> @location(0) f32 { return f32(f16(x) * 3); }";
    let output = shc::compile(source, &Options::default().reflect(true))?;
    let needs = Needs::of(&output, Target::Vulkan1_1);
    driver.device(&needs)?.load(output.words())?;
    let objection = driver.device(&Needs { features: Vec::new(), ..needs })?.load(output.words()).unwrap_err();
    assert!(objection.to_string().contains("shaderFloat16"), "{objection}");
    Ok(())
}

#[test]
fn the_instrumented_layer_objects_to_a_read_out_of_bounds() -> Result {
    let Some(driver) = Driver::find(Setup::Instrumented) else { return Ok(()) };
    let source = "
        @group(0) @binding(0) var<storage, read_write> data: array<u32>;
        @compute @workgroup_size(1) fn main() { data[1] = data[data[0]]; }";
    let run = |bounds_checks| {
        let output = shc::compile(source, &Options::default().reflect(true).bounds_checks(bounds_checks))?;
        let job = Job::compute(Shader::new(output.words(), "main"), [1, 1, 1]);
        driver.device(&Needs::of(&output, Target::Vulkan1_1))?.run(&job.bind(0, 0, Resource::storage(&[9u32, 0])))
    };
    run(true)?;
    let objection = run(false).err().expect("an objection");
    assert!(objection.to_string().contains("out of bounds"), "{objection}");
    Ok(())
}
