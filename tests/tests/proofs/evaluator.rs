//! The proofs are about the meanings in `meaning.rs`. These tests tie those to the compiler's own evaluator, and the
//! compiled lowerings to both.

use fastrand::Rng;
use shc_consteval::{Store, Value, ValueId};
use shc_ir::Gates;
use shc_ir::alu::{Alu, Flags, Reading, Slot};
use shc_opt::Expander;
use shc_tests::{Result, assert_each, ensure};
use shc_types::{Scalar, TypeId};

use crate::meaning::{self, MEANINGS, Sort};
use crate::rulegen::Kind;
use crate::solver::{Z3, sample};

/// An operation with the sorts of its result and then its operands.
type Instance = (Alu, Vec<Sort>);

fn instances(op: Alu) -> Vec<Instance> {
    let row = op.signature();
    let mut found = Vec::new();
    for (own, source) in Sort::all().flat_map(|own| Sort::all().map(move |source| (own, source))) {
        let sort = |slot: &Slot| match slot {
            Slot::Int => (own.kind == Kind::Int).then_some(own),
            Slot::Float | Slot::OneFloat => (own.kind == Kind::Float).then_some(own),
            Slot::AnyInt => (source.kind == Kind::Int).then_some(source),
            Slot::AnyFloat => (source.kind == Kind::Float).then_some(source),
            Slot::Chosen => Some(own),
            Slot::Word => Some(Sort { kind: Kind::Int, width: 32 }),
            _ => Some(Sort::BOOL),
        };
        let sorts: Option<Vec<_>> = [&row.result].into_iter().chain(row.operands).map(sort).collect();
        found.extend(sorts.map(|sorts| (op, sorts)).filter(|instance| !found.contains(instance)));
    }
    found
}

fn name((op, sorts): &Instance) -> String {
    sorts.iter().fold(op.name().to_owned(), |name, sort| format!("{name}.{}", sort.suffix()))
}

fn scalar(op: Alu, sort: Sort) -> Scalar {
    let signed = op.signature().reading == Reading::Signed;
    let fits = |scalar: &&Scalar| match sort.kind {
        Kind::Bool => true,
        Kind::Int => scalar.is_int() && scalar.is_signed_int() == signed,
        Kind::Float => scalar.is_float(),
    };
    *Scalar::ALL.iter().filter(|scalar| scalar.bits() == sort.width && !scalar.is_abstract()).find(fits).unwrap()
}

fn bits(store: &Store, value: ValueId) -> u64 {
    let Value::Scalar(bits) = store.value(value) else { panic!("not a scalar") };
    bits
}

/// Seeded operands, and what the evaluator makes of them, wherever it gives a result.
fn evaluations((op, sorts): &Instance, store: &mut Store, count: usize) -> Vec<(Vec<ValueId>, ValueId)> {
    let mut rng = Rng::with_seed(7);
    let evaluate = |_| {
        let draw = |(&sort, &slot): (&Sort, &Slot)| {
            // Few bit fields would fit in a narrow integer otherwise.
            let is_small = slot == Slot::Word && op.signature().result == Slot::Int && rng.bool();
            let bits = if is_small { rng.u32(..=sorts[0].width).into() } else { sample(&mut rng, sort) };
            store.scalar(scalar(*op, sort), bits)
        };
        let operands: Vec<_> = sorts[1..].iter().zip(op.signature().operands).map(draw).collect();
        let result = op.fold(store, TypeId::scalar(scalar(*op, sorts[0])), &operands)?;
        Some((operands, result))
    };
    (0..count).filter_map(evaluate).collect()
}

fn check_meaning(z3: &Z3, instance: &Instance) -> Result {
    let ((op, sorts), mut store) = (instance, Store::default());
    let named: Vec<_> = sorts[1..].iter().zip(0..).map(|(&sort, place)| (format!("a{place}"), sort)).collect();
    let [value, defined] = meaning::apply(op.name(), sorts[0], &named);
    let equal = match (op, sorts[0].kind) {
        // The evaluator rounds this formula once, not at each step.
        (Alu::SmoothStep | Alu::WgslSmoothStep, _) => {
            let tolerance = if sorts[0].width == 16 { "0.005" } else { "0.000001" };
            let close = meaning::expand(&format!("(TO_FLOAT RNE {tolerance})"), sorts[0], sorts[0]);
            let overflows = "(fp.isInfinite (fp.sub RNE a1 a0)) (fp.isInfinite (fp.sub RNE a2 a0))";
            format!("(or {overflows} (fp.leq (fp.abs (fp.sub RNE r {value})) {close}))")
        }
        (_, Kind::Float) => format!("(or (= r {value}) (fp.eq r {value}))"),
        _ => format!("(= r {value})"),
    };
    let parameters: String = named.iter().map(|(name, sort)| format!("({name} {})", sort.smt())).collect();
    let mut script =
        format!("(define-fun check ((r {}) {parameters}) Int (ite {defined} (ite {equal} 1 2) 0))\n", sorts[0].smt());
    let mut cases = Vec::new();
    for (operands, result) in evaluations(instance, &mut store, 200) {
        let values =
            [result].into_iter().chain(operands).zip(sorts).map(|(value, sort)| sort.constant(bits(&store, value)));
        cases.push(values.collect::<Vec<_>>().join(" "));
        script += &format!("(simplify (check {}))\n", cases[cases.len() - 1]);
    }
    let output = z3.run(&script)?;
    if let Some((case, answer)) = cases.iter().zip(output.lines()).find(|(_, answer)| !matches!(*answer, "0" | "1")) {
        return Err(format!("the evaluator's result and the operands are {case}; z3 says {answer}").into());
    }
    let compared = output.lines().filter(|&answer| answer == "1").count();
    ensure!(compared >= 5, "only {compared} samples are defined");
    Ok(())
}

#[test]
fn each_meaning_is_the_evaluators() {
    let Some(z3) = Z3::find() else { return };
    let all: Vec<_> = MEANINGS.iter().flat_map(|(name, ..)| instances(Alu::resolve(name).unwrap().0)).collect();
    assert_each(&all, name, |instance| check_meaning(&z3, instance));
}

/// A replacement's operations fold as they are built, so lowering constants runs the compiled matcher to a constant.
#[test]
fn compiled_lowerings_give_the_evaluators_results_at_every_width() {
    // Lowering builds the bit fields of other widths from shifts.
    let is_pinned = |op: Alu| op.name().starts_with("wgsl") && op.name().ends_with("bits");
    // The two smoothsteps round differently, and the proofs cover them.
    let lowered =
        Alu::ALL.iter().filter(|&&op| (op.is(Flags::LOWERED) || op.is(Flags::OPTIONAL)) && op != Alu::WgslSmoothStep);
    // An 8-bit integer is only ever a matrix's component, so no float is converted to one.
    let is_used = |(op, sorts): &Instance| match op {
        Alu::WgslFToS | Alu::WgslFToU => sorts[0].width > 8,
        _ => !is_pinned(*op) || sorts[0].width == 32,
    };
    let all: Vec<_> = lowered.flat_map(|&op| instances(op)).filter(is_used).collect();
    assert_each(&all, name, |instance @ (op, sorts)| {
        let mut store = Store::default();
        for (operands, expected) in evaluations(instance, &mut store, 500) {
            let numbers: Vec<_> = operands.iter().map(|&operand| bits(&store, operand)).collect();
            if let (Alu::BitFieldInsert | Alu::BitFieldUExtract | Alu::BitFieldSExtract, [.., offset, count]) =
                (op, &numbers[..])
                && offset + count > sorts[0].width.into()
            {
                continue;
            }
            let (ty, operands) = (store.type_of(expected), operands.into_iter().map(Into::into).collect::<Vec<_>>());
            let mut builder = Expander::new(&mut store, Gates::LOWER_BITFIELD | Gates::LOWER_SIGN);
            let result = builder.alu(*op, ty, &operands).as_constant();
            let both_zero = result.is_some_and(|result| store.is_zero(result) && store.is_zero(expected));
            ensure!(
                result == Some(expected) || both_zero,
                "wrong for {numbers:x?}: {:x?}",
                result.map(|result| bits(&store, result))
            );
        }
        Ok(())
    });
}
