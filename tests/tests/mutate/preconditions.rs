//! Each transformation where it applies, and each way in which its precondition fails.

use serde_json::{Value, json};
use shc_mutate::{Module, Step};
use shc_tests::tools::SpirvTools;

use crate::{fixture, fixture_with};

fn step(kind: &str, mut fields: Value, fresh: u32) -> Step {
    (fields["kind"], fields["fresh"]) = (kind.into(), fresh.into());
    serde_json::from_value(fields).unwrap()
}

fn at(base: u32) -> Value {
    json!({ "base": base })
}

fn with_condition(mut module: Module) -> Module {
    assert!(module.apply(&step("add_opaque_condition", json!({}), 1000)));
    module
}

/// Tries records of one kind, each on a fresh copy of a module.
struct Trial {
    tools: SpirvTools,
    kind: &'static str,
    module: Module,
}

impl Trial {
    fn new(kind: &'static str) -> Option<Self> {
        let tools = SpirvTools::find()?;
        Some(Self { kind, module: with_condition(fixture(&tools)), tools })
    }

    #[track_caller]
    fn applies(&self, fields: Value) -> Vec<u32> {
        let mut module = self.module.clone();
        assert!(module.apply(&step(self.kind, fields, 2000)), "the precondition failed");
        let words = module.words();
        assert_ne!(words[5..], self.module.words()[5..], "nothing changed");
        self.tools.validate(&words, "vulkan1.1").unwrap();
        words
    }

    #[track_caller]
    fn refuses(&self, why: &str, fields: Value) {
        let mut module = self.module.clone();
        assert!(!module.apply(&step(self.kind, fields, 2000)), "it applied, although {why}");
        assert_eq!(module.words(), self.module.words());
    }

    /// The record applies, but only once there is an opaque condition.
    #[track_caller]
    fn applies_given_condition(&self, fields: Value) {
        assert!(!fixture(&self.tools).apply(&step(self.kind, fields.clone(), 2000)));
        self.applies(fields);
    }
}

#[test]
fn a_step_needs_ids_that_are_fresh_and_within_the_limit() {
    let Some(tools) = SpirvTools::find() else { return };
    let applies = |fresh| fixture(&tools).apply(&step("split_block", json!({ "at": at(105) }), fresh));
    assert_eq!([304, 305, 4_000_000, 4_194_300, u32::MAX].map(applies), [false, true, true, false, false]);
}

#[test]
fn add_opaque_condition() {
    let Some(mut trial) = Trial::new("add_opaque_condition") else { return };
    trial.refuses("the module has one", json!({}));
    trial.module = fixture(&trial.tools);
    trial.applies(json!({}));
}

#[test]
fn permute_parameters() {
    let Some(trial) = Trial::new("permute_parameters") else { return };
    let record = |function: u32, permutation: &[u32]| json!({ "function": function, "permutation": permutation });
    // The parameters have three types, so the result is valid only if the call and the function's type follow.
    trial.applies(record(2, &[2, 0, 1]));
    trial.refuses("it is an entry point", record(1, &[]));
    trial.refuses("it is not a function", record(104, &[]));
    trial.refuses("the permutation is short", record(2, &[1, 0]));
    trial.refuses("the permutation is long", record(2, &[1, 0, 2, 3]));
    trial.refuses("a position repeats", record(2, &[1, 1, 0]));
    trial.refuses("a position is out of range", record(2, &[0, 1, 3]));
}

#[test]
fn split_block() {
    let Some(trial) = Trial::new("split_block") else { return };
    trial.applies(json!({ "at": at(105) }));
    trial.applies(json!({ "at": at(220) }));
    trial.applies(json!({ "at": at(221) }));
    trial.refuses("it is among the variables", json!({ "at": at(102) }));
    trial.refuses("it is a phi", json!({ "at": at(231) }));
    trial.refuses("it is a loop header", json!({ "at": at(203) }));
    trial.refuses("it parts a sampled image from its use", json!({ "at": at(116) }));
    trial.refuses("it is unreachable", json!({ "at": at(261) }));
    trial.refuses("it is past the block's end", json!({ "at": { "base": 117, "skip": 2 } }));
    trial.refuses("the id is not defined", json!({ "at": at(999) }));
}

#[test]
fn move_block_down() {
    let Some(trial) = Trial::new("move_block_down") else { return };
    trial.applies(json!({ "block": 221 }));
    trial.refuses("it is the entry block", json!({ "block": 200 }));
    trial.refuses("it dominates the next", json!({ "block": 220 }));
    trial.refuses("the next is unreachable", json!({ "block": 250 }));
    trial.refuses("it is the last", json!({ "block": 100 }));
    trial.refuses("it is not a block", json!({ "block": 212 }));
}

#[test]
fn add_dead_block() {
    let Some(trial) = Trial::new("add_dead_block") else { return };
    trial.applies_given_condition(json!({ "at": at(241) }));
    trial.applies(json!({ "at": at(105), "clobber": 102 }));
    trial.refuses("it is a loop header", json!({ "at": at(203) }));
    trial.refuses("the variable is another function's", json!({ "at": at(212), "clobber": 101 }));
    trial.refuses("the variable is too large", json!({ "at": at(105), "clobber": 103 }));
    trial.refuses("the pointer is not a variable", json!({ "at": at(105), "clobber": 111 }));
}

#[test]
fn add_dead_break() {
    let Some(trial) = Trial::new("add_dead_break") else { return };
    trial.applies_given_condition(json!({ "block": 221 }));
    trial.refuses("it is in no loop", json!({ "block": 200 }));
    trial.refuses("it is the loop's header", json!({ "block": 201 }));
    trial.refuses("it is in the continue construct", json!({ "block": 240 }));
    trial.refuses("it has a condition already", json!({ "block": 211 }));
    trial.refuses("it skips a value that is used after the loop", json!({ "block": 210 }));
    trial.refuses("the merge is unreachable", json!({ "block": 302 }));
}

#[test]
fn add_dead_continue() {
    let Some(trial) = Trial::new("add_dead_continue") else { return };
    trial.applies_given_condition(json!({ "block": 222 }));
    trial.refuses("it is in no loop", json!({ "block": 200 }));
    trial.refuses("it continues anyway", json!({ "block": 230 }));
    trial.refuses("it is in the continue construct", json!({ "block": 242 }));
    trial.refuses("it skips a value that the continue construct uses", json!({ "block": 210 }));
}

#[test]
fn add_dead_return() {
    let Some(trial) = Trial::new("add_dead_return") else { return };
    trial.applies_given_condition(json!({ "at": at(105) }));
    trial.applies(json!({ "at": at(212) }));
    trial.refuses("it is in a continue construct", json!({ "at": at(241) }));
    trial.refuses("the result is too large", json!({ "at": at(300) }));
}

#[test]
fn wrap_in_selection() {
    let Some(trial) = Trial::new("wrap_in_selection") else { return };
    let record = |from, until| json!({ "from": at(from), "until": at(until) });
    trial.applies_given_condition(record(104, 108));
    trial.applies(record(200, 252));
    trial.applies(json!({ "from": at(220), "until": { "base": 231, "skip": 1 } }));
    trial.refuses("it is empty", record(105, 105));
    trial.refuses("it runs backwards", record(108, 104));
    trial.refuses("it spans two functions", record(104, 252));
    trial.refuses("it ends inside a selection", record(220, 221));
    trial.refuses("it leaves a selection", json!({ "from": at(221), "until": { "base": 231, "skip": 1 } }));
    trial.refuses("it ends in the continue construct", record(220, 241));
    trial.refuses("a pointer outlives it", json!({ "from": at(111), "until": { "base": 111, "skip": 1 } }));
    trial.refuses("an image outlives it", record(113, 114));
}

#[test]
fn select_to_branch() {
    let Some(mut trial) = Trial::new("select_to_branch") else { return };
    trial.applies(json!({ "select": 108 }));
    trial.refuses("it is not a select", json!({ "select": 107 }));
    trial.refuses("the condition is a vector", json!({ "select": 109 }));
    trial.refuses("the condition is undefined", json!({ "select": 110 }));
    trial.module =
        fixture_with(&trial.tools, &[("OpMemoryModel", "OpCapability GroupNonUniformBallot\nOpMemoryModel")]);
    trial.refuses("a subgroup operation could see the divergence", json!({ "select": 108 }));
}

#[test]
fn invert_branch() {
    let Some(trial) = Trial::new("invert_branch") else { return };
    let words = trial.applies(json!({ "block": 211 }));
    assert!(words.windows(5).any(|operands| operands == [2000, 250, 220, 1, 7]), "targets and weights swap");
    trial.refuses("the branch has no condition", json!({ "block": 210 }));
    trial.refuses("it is not a block", json!({ "block": 213 }));
}

#[test]
fn use_synonym() {
    let Some(trial) = Trial::new("use_synonym") else { return };
    let record = |base, operand: u32, form: &str| json!({ "at": at(base), "operand": operand, "form": form });
    for form in ["copy", "add_zero", "not_not"] {
        trial.applies(record(107, 1, form));
    }
    trial.applies(record(117, 0, "shuffle"));
    trial.applies(record(112, 1, "add_zero"));
    trial.applies_given_condition(record(106, 2, "opaque_select"));
    trial.refuses("adding zero can change a float", record(117, 0, "add_zero"));
    trial.refuses("a scalar cannot be shuffled", record(107, 0, "shuffle"));
    trial.refuses("a member's index must be constant", record(111, 1, "copy"));
    trial.refuses("the operand is a function", record(106, 0, "copy"));
    trial.refuses("there is no such operand", record(107, 2, "copy"));
    trial.refuses("nothing can go before a phi", record(231, 0, "copy"));
}

#[test]
fn push_through_variable() {
    let Some(mut trial) = Trial::new("push_through_variable") else { return };
    let record =
        |base: u32, skip: u32, operand: u32| json!({ "at": { "base": base, "skip": skip }, "operand": operand });
    trial.applies(record(111, 1, 1));
    trial.applies(record(213, 1, 0));
    trial.refuses("the operand is a pointer", record(111, 1, 0));
    trial.refuses("the operand is a scope", record(112, 1, 0));
    trial.refuses("the operand is a label", record(213, 1, 1));
    let capability = "OpCapability ShaderNonUniform\nOpExtension \"SPV_EXT_descriptor_indexing\"\nOpMemoryModel";
    let edits = [("OpMemoryModel", capability), ("%void =", "OpDecorate %108 NonUniform\n%void =")];
    trial.module = fixture_with(&trial.tools, &edits);
    trial.refuses("the copy would lose its decoration", record(111, 1, 1));
}

#[test]
fn swap_operands() {
    let Some(trial) = Trial::new("swap_operands") else { return };
    trial.applies(json!({ "instruction": 212 }));
    let words = trial.applies(json!({ "instruction": 213 }));
    const U_GREATER_THAN: u32 = 5 << 16 | 172;
    assert!(words.windows(5).any(|found| found[0] == U_GREATER_THAN && found[2..] == [213, 20, 212]));
    trial.refuses("subtraction does not commute", json!({ "instruction": 107 }));
    trial.refuses("it is a label", json!({ "instruction": 211 }));
}
