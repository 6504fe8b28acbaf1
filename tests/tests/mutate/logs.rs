//! The stored form of a log, and replay.

use shc_mutate::{Log, MAX_STEPS};
use shc_tests::tools::SpirvTools;
use shc_tests::{assert_each, ensure};

use crate::fixture;

const HEADER: &str = r#"{"format":"shc-mutate","version":1}"#;
const STEP: &str = r#"{"kind":"split_block","at":{"base":105,"skip":0},"fresh":400}"#;

#[test]
fn a_stored_log_replays_to_the_same_words() {
    let Some(tools) = SpirvTools::find() else { return };
    let (mut mutant, mut replayed) = (fixture(&tools), fixture(&tools));
    let log = mutant.mutate(1, 300);
    assert_eq!(log.steps.len(), 300);
    assert_eq!(replayed.replay(&log.to_string().parse().unwrap()), log);
    assert_eq!(replayed.words(), mutant.words());
    assert_eq!(fixture(&tools).mutate(1, 300), log);
    assert_ne!(fixture(&tools).mutate(2, 300), log);
}

#[test]
fn an_empty_log_gives_the_module_back() {
    let Some(tools) = SpirvTools::find() else { return };
    let words = tools.assemble(include_str!("shaders/fixture.spvasm"), "vulkan1.1").unwrap();
    assert_eq!(shc_mutate::Module::load(&words).unwrap().words(), words);
}

#[test]
fn any_part_of_a_log_gives_a_valid_module() {
    let Some(tools) = SpirvTools::find() else { return };
    let module = fixture(&tools);
    let (original, seeds) = (module.words(), Vec::from_iter(0..40));
    assert_each(&seeds, u64::to_string, |&seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut log = shc_mutate::Module::load(&original)?.mutate(seed, 200);
        log.steps.retain(|step| step.transformation.kind() == "add_opaque_condition" || random.u32(..4) > 0);
        let mut module = shc_mutate::Module::load(&original)?;
        let applied = module.replay(&log).steps.len();
        ensure!(0 < applied && applied < log.steps.len(), "{applied} of {} steps applied", log.steps.len());
        tools.validate(&module.words(), "vulkan1.1")
    });
}

#[test]
fn records_with_arbitrary_numbers_never_break_a_module() {
    let Some(tools) = SpirvTools::find() else { return };
    let (original, seeds) = (fixture(&tools).words(), Vec::from_iter(0..20));
    assert_each(&seeds, u64::to_string, |&seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut log = shc_mutate::Module::load(&original)?.mutate(seed, 400);
        for step in &mut log.steps {
            let mut record = serde_json::to_value(&step.transformation)?;
            scramble(&mut record, &mut random);
            step.transformation = serde_json::from_value(record)?;
        }
        let mut module = shc_mutate::Module::load(&original)?;
        module.replay(&log);
        tools.validate(&module.words(), "vulkan1.1")
    });
}

fn scramble(value: &mut serde_json::Value, random: &mut fastrand::Rng) {
    use serde_json::Value;
    match value {
        Value::Number(_) if random.bool() => {
            *value = [random.u32(..4), random.u32(100..305), u32::MAX][random.usize(..3)].into()
        }
        Value::Array(items) => items.iter_mut().for_each(|item| scramble(item, random)),
        Value::Object(fields) => fields.values_mut().for_each(|field| scramble(field, random)),
        _ => {}
    }
}

#[test]
fn the_stored_form_is_stable() {
    let log: Log = format!("{HEADER}\r\n\r\n{STEP}").parse().unwrap();
    assert_eq!(log.to_string(), format!("{HEADER}\n{STEP}\n"));
}

#[test]
fn a_bad_log_is_refused_with_its_line() {
    let error = |text: String| text.parse::<Log>().unwrap_err().to_string();
    assert!(error(String::new()).starts_with("line 1: not a mutation log"));
    assert!(error(STEP.into()).starts_with("line 1: not a mutation log"));
    assert_eq!(error(HEADER.replace('1', "2")), "line 1: the log has version 2, and this shc reads version 1");
    assert_eq!(
        error(format!("{HEADER}\n{STEP}\n{{\"kind\":\"split_block\",\"fresh\":1}}")),
        "line 3: missing field `at`"
    );
    let misspelt = error(format!("{HEADER}\n{}", STEP.replace("\"fresh", "\"clober\":1,\"fresh")));
    assert!(misspelt.starts_with("line 2: unknown field `clober`"), "{misspelt}");
    let unknown = error(format!("{HEADER}\n{{\"kind\":\"\\u001b[2J\",\"fresh\":1}}"));
    assert!(unknown.starts_with("line 2: unknown variant `\\u{1b}[2J`"), "{unknown}");
    let long = format!("{HEADER}\n{}", format!("{STEP}\n").repeat(MAX_STEPS + 1));
    assert_eq!(error(long), "line 10002: a log may hold at most 10000 steps");
}
