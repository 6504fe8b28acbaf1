//! Modules at and past the limits. They run on a test thread's 2 MiB stack, and would take minutes if a check were
//! quadratic.

use super::verdict;
use crate::ErrorKind;

fn repeat(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

/// `build(limit)` is valid, and one more is over the limit.
fn holds_limit(limit: usize, kind: ErrorKind, build: impl Fn(usize) -> String) {
    verdict(&build(limit)).unwrap();
    assert_eq!(verdict(&build(limit + 1)).unwrap_err().kind(), kind);
}

#[test]
fn universal_limits() {
    holds_limit(1023, ErrorKind::Limit, |n| {
        repeat(n, |i| format!("SelectionMerge %m{i} 0; BranchConditional %true %t{i} %m{i}; %t{i} = Label;"))
            + &repeat(n, |i| format!("Branch %m{0}; %m{0} = Label;", n - 1 - i))
    });
    holds_limit(255, ErrorKind::Limit, |n| format!("%t = TypeFunction %void{}", " %u32".repeat(n)));
    holds_limit(16_383, ErrorKind::Limit, |n| format!("%t = TypeStruct{}", " %u32".repeat(n)));
    holds_limit(16_383, ErrorKind::Limit, |n| {
        format!("SelectionMerge %m 0; Switch %u32_0 %m{}; %m = Label", repeat(n, |i| format!(" {i} %m")))
    });
    holds_limit(255, ErrorKind::Limit, |n| {
        "%t0 = TypeFloat 32;".to_owned() + &repeat(n, |i| format!("%t{} = TypeStruct %t{i};", i + 1))
    });
    holds_limit(65_535, ErrorKind::Limit, |n| repeat(n, |i| format!("%v{i} = Variable %ptr_Private_u32 6;")));
}

#[test]
fn deep_and_shared_types() {
    holds_limit(1023, ErrorKind::Unsupported, |n| {
        let arrays = repeat(n - 1, |i| format!("%t{0} = TypeArray %t{i} %u32_1; Decorate %t{0} 6 4;", i + 1));
        format!(
            "%t0 = TypeFloat 32; {arrays} %s = TypeStruct %t{}; Decorate %s Block; MemberDecorate %s 0 Offset 0;
             %v = Variable %ptr_PushConstant_s PushConstant",
            n - 1
        )
    });
    // Written out in full, each of these has 2^100 members.
    let doubling = |name| repeat(100, |i| format!("%{name}{} = TypeStruct %{name}{i} %{name}{i};", i + 1));
    let (a, b) = (doubling("a"), doubling("b"));
    verdict(&format!("@1.4; %a0 = TypeStruct; %b0 = TypeStruct; {a} {b} %x = CopyLogical %a100 %any_b100")).unwrap();
}

#[test]
fn a_hundred_thousand_breaks_from_one_loop() {
    let breaks = repeat(100_000, |i| format!("%b{i} = Label; BranchConditional %true %exit %b{};", i + 1));
    verdict(&format!(
        "Branch %head; %head = Label; LoopMerge %exit %b100000 0; Branch %b0; {breaks}
         %b100000 = Label; Branch %head; %exit = Label"
    ))
    .unwrap();
}

#[test]
fn thousands_of_entry_points_over_one_deep_call_chain() {
    let function = |name: String, body: String| {
        format!("%{name} = Function %void 0 %fn_void; %{name}_ = Label; {body}; Return; FunctionEnd;")
    };
    let entries = repeat(12_000, |i| {
        format!("EntryPoint 0 %e{i} \"e{i}\";") + &function(format!("e{i}"), format!("%x{i} = FunctionCall %void %c0"))
    });
    let chain = repeat(25_000, |i| function(format!("c{i}"), format!("%y{i} = FunctionCall %void %c{}", i + 1)));
    let module =
        |last: &str| format!("@vertex; Return; end; {entries} {chain} {}", function("c25000".into(), last.into()));
    verdict(&module("Nop")).unwrap();
    assert!(verdict(&module("%d = DPdx %f32 %f32_1.0")).unwrap_err().rule().contains("derivatives"));
}
