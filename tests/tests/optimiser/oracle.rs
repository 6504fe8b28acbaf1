//! The interpreter must be right before it can judge: it gives the conformance suite's results, and it catches faults
//! that are planted for it.

use rspirv::binary::Assemble;
use rspirv::dr::{self, Operand};
use rspirv::spirv::{GlslStd450Op, Op};
use shc::{OptLevel, Options};
use shc_tests::interpreter::{Buffers, Dispatch, Trap, Undefined};
use shc_tests::{assert_each, corpus, from_bytes, to_bytes};

use crate::generator::{Module, Scope, WildIndices};
use crate::programs::interpret;

#[test]
fn it_gives_the_results_of_the_execution_corpus() {
    let Some(mut cases) = corpus::load_all(&["reports", "execution"]) else { return };
    cases.retain(|case| case.dispatch.is_some() && (!case.is_from_cts() || case.sampled(3)));
    assert_each(
        &cases,
        |case| case.id.clone(),
        |case| {
            let options = case.options(&Options::default());
            let mut levels = [OptLevel::None, OptLevel::Default].into_iter();
            levels.try_for_each(|level| {
                case.interpret(shc::compile(&case.wgsl, &options.clone().opt_level(level))?.words())
            })
        },
    );
    println!("the interpreter ran {} dispatches at each level", cases.len());
}

/// Builds at `-O0`, and lets `edit` change each instruction of the functions. It also sees the module as it was.
fn edited(source: &str, options: Options, mut edit: impl FnMut(&dr::Module, &mut dr::Instruction)) -> Vec<u32> {
    let original = dr::load_words(shc::compile(source, &options.opt_level(OptLevel::None)).unwrap().words()).unwrap();
    let mut module = original.clone();
    let blocks = module.functions.iter_mut().flat_map(|function| &mut function.blocks);
    blocks.flat_map(|block| &mut block.instructions).for_each(|inst| edit(&original, inst));
    module.assemble()
}

fn is_extended(inst: &dr::Instruction, op: GlslStd450Op) -> bool {
    inst.operands.get(1) == Some(&Operand::LiteralExtInstInteger(op as u32))
}

/// Makes an instruction give one of its operands unchanged.
fn pass_through(inst: &mut dr::Instruction, operand: usize) {
    *inst =
        dr::Instruction::new(Op::CopyObject, inst.result_type, inst.result_id, vec![inst.operands[operand].clone()]);
}

/// What generated programs meet, each once, when `build` makes their modules.
fn traps(build: impl Fn(&str) -> Vec<u32>) -> Vec<Trap> {
    let mut traps = Vec::new();
    for seed in 0..100 {
        let module = Module::new(seed..seed + 1, Scope { wild_indices: WildIndices::Anywhere, other_widths: false });
        match interpret(&module, &build(&module.source)) {
            Err(trap) if !traps.contains(&trap) => traps.push(trap),
            _ => {}
        }
    }
    traps
}

/// Applies the rule `min(x % m, k) => x % m if m <= k + slack`, which is right for a slack of one.
fn with_range_rule(source: &str, slack: u32) -> Vec<u32> {
    edited(source, Options::default(), |module, inst| {
        let definition = |id: &Operand| module.all_inst_iter().find(|inst| inst.result_id == id.id_ref_any());
        let constant = |id: &Operand| match definition(id).map(|inst| (inst.class.opcode, &inst.operands[..])) {
            Some((Op::Constant, &[Operand::LiteralBit32(value)])) => Some(value),
            _ => None,
        };
        if is_extended(inst, GlslStd450Op::UMin)
            && let Some(bound) = constant(&inst.operands[3])
            && let Some(remainder) = definition(&inst.operands[2]).filter(|inst| inst.class.opcode == Op::UMod)
            && constant(&remainder.operands[1]).is_some_and(|modulus| modulus <= bound.saturating_add(slack))
        {
            pass_through(inst, 2);
        }
    })
}

#[test]
fn it_catches_a_range_rule_that_is_off_by_one() {
    assert_eq!(traps(|source| with_range_rule(source, 1)), []);
    assert_eq!(traps(|source| with_range_rule(source, 2)), [Trap::Undefined(Undefined::OutOfRange)]);
}

#[test]
fn it_catches_dropped_zeroing() {
    let never_written = [Trap::Undefined(Undefined::NeverWritten)];
    assert_eq!(traps(|source| edited(source, Options::default().workgroup_zeroing(false), |_, _| {})), never_written);

    let without_zeroes = |module: &dr::Module, inst: &mut dr::Instruction| {
        let mut zeroes = module.types_global_values.iter().filter(|inst| inst.class.opcode == Op::ConstantNull);
        if inst.class.opcode == Op::Store && zeroes.any(|zero| zero.result_id == inst.operands[1].id_ref_any()) {
            *inst = dr::Instruction::new(Op::Nop, None, None, Vec::new());
        }
    };
    assert_eq!(traps(|source| edited(source, Options::default(), without_zeroes)), never_written);
}

/// Runs `statement` with `a` and `b` as `u32`s, after taking out the guard that `is_guard` picks.
fn unguarded(statement: &str, [a, b]: [u32; 2], guard: fn(&dr::Instruction) -> Option<usize>) -> Result<u32, Trap> {
    let source = format!(
        "diagnostic(off, subgroup_uniformity);
        @group(0) @binding(0) var<storage, read_write> io: array<u32>;
        @compute @workgroup_size(1) fn main() {{ let a = io[0]; let b = io[1]; var r = 0u; {statement}; io[0] = r; }}"
    );
    let words = edited(&source, Options::default().bounds_checks(false).division_guards(false), |_, inst| {
        guard(inst).into_iter().for_each(|operand| pass_through(inst, operand));
    });
    let mut buffers = Buffers::from([((0, 0), to_bytes(&[a, b]))]);
    Dispatch { steps: 1000, ..Dispatch::new(&words, "main") }.run(&mut buffers)?;
    Ok(from_bytes::<u32>(&buffers[&(0, 0)])[0])
}

#[test]
fn it_traps_each_undefined_operation_and_nothing_short_of_it() {
    type Guard = fn(&dr::Instruction) -> Option<usize>;
    let none: Guard = |_| None;
    let mask: Guard = |inst| (inst.class.opcode == Op::BitwiseAnd).then_some(0);
    let minimum: Guard = |inst| is_extended(inst, GlslStd450Op::UMin).then_some(2);
    let clamp: Guard = |inst| is_extended(inst, GlslStd450Op::NClamp).then_some(2);
    let (least, minus_one) = (i32::MIN as u32, u32::MAX);
    for (statement, guard, (fine, result), wrong, cause) in [
        ("r = a / b", none, ([7, 2], 3), [7, 0], Undefined::Division),
        ("r = a % b", none, ([7, 2], 1), [7, 0], Undefined::Division),
        ("r = u32(i32(a) / i32(b))", none, ([least, 1], least), [least, minus_one], Undefined::Division),
        ("r = a << b", mask, ([1, 31], least), [1, 32], Undefined::Shift),
        ("r = select(5u, a >> b, a > 1)", mask, ([1, 32], 5), [2, 32], Undefined::Shift),
        ("if a >> b > 0 { r = 1; }", mask, ([2, 1], 1), [2, 32], Undefined::Shift),
        ("r = extractBits(a, b, 4)", minimum, ([least, 28], 8), [least, 29], Undefined::BitField),
        ("r = u32(f32(a) - f32(b))", clamp, ([3, 3], 0), [3, 4], Undefined::Conversion),
        ("r = io[b]", none, ([7, 1], 1), [7, 2], Undefined::OutOfRange),
        ("var v = array(a, a, a); r = v[b]", none, ([7, 2], 7), [7, 3], Undefined::OutOfRange),
        ("r = vec3(a)[i32(b)]", none, ([7, 0], 7), [7, minus_one], Undefined::OutOfRange),
    ] {
        assert_eq!(unguarded(statement, fine, guard), Ok(result), "{statement}");
        assert_eq!(unguarded(statement, wrong, guard), Err(Trap::Undefined(cause)), "{statement}");
    }
    assert_eq!(unguarded("while r != a { r += b; }", [1, 0], none), Err(Trap::TooLong));
}
