//! Shrinking a log, against planted faults.

use std::convert::Infallible;

use shc_mutate::{Log, Module, ReduceError, reduce};
use shc_tests::tools::SpirvTools;

use crate::{count, fixture};

const OP_NOT: u32 = 200;
const OP_LOGICAL_NOT: u32 = 168;
const OP_RETURN: u32 = 253;

/// A fault that needs three things which the fixture lacks. One of them also needs the opaque condition.
fn is_faulty(words: &[u32]) -> bool {
    count(words, OP_NOT) > 0 && count(words, OP_LOGICAL_NOT) > 0 && count(words, OP_RETURN) > 1
}

fn replayed(original: &Module, log: &Log) -> Vec<u32> {
    let mut module = original.clone();
    module.replay(log);
    module.words()
}

#[test]
fn five_hundred_steps_shrink_to_those_that_the_fault_needs() {
    let Some(tools) = SpirvTools::find() else { return };
    let original = fixture(&tools);
    let logs = (0..8).map(|seed| original.clone().mutate(seed, 500));
    let faulty: Vec<_> = logs.filter(|log| is_faulty(&replayed(&original, log))).collect();
    assert!(faulty.len() > 1);
    for log in &faulty {
        assert_eq!(log.steps.len(), 500);
        let mut tests = 0;
        let small = reduce(&original, log, |words, _| {
            tests += 1;
            Ok::<_, Infallible>(is_faulty(words))
        });
        let small = small.unwrap();
        assert!(is_faulty(&replayed(&original, &small)));
        assert!(small.steps.len() <= 10 && tests < 200, "{tests} tests left:\n{small}");
        for spared in 0..small.steps.len() {
            let mut smaller = small.clone();
            smaller.steps.remove(spared);
            assert!(!is_faulty(&replayed(&original, &smaller)), "step {spared} is not needed:\n{small}");
        }
    }
}

#[test]
fn a_reduction_that_cannot_start_says_why() {
    let Some(tools) = SpirvTools::find() else { return };
    let original = fixture(&tools);
    let log = original.clone().mutate(0, 10);
    let outcome = |verdict: Result<bool, &'static str>| reduce(&original, &log, |_, _| verdict).unwrap_err();
    assert_eq!(outcome(Ok(false)), ReduceError::NotInteresting);
    assert_eq!(outcome(Ok(true)), ReduceError::AlwaysInteresting);
    assert_eq!(outcome(Err("no such command")), ReduceError::Test("no such command"));
}
