//! Putting claims to z3, for all values or for samples.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use fastrand::Rng;
use shc_tests::{Result, ensure, tools};

use crate::claim::Claim;
use crate::meaning::Sort;
use crate::rulegen::Kind;
use crate::strategy::Strategy;

/// z3's own count of its work on one question, so that what it gives up on does not depend on the machine or its load.
/// It is several times what the hardest claim needs, to leave room for other versions of z3.
const RESOURCE_LIMIT: u32 = 100_000_000;
const SAMPLES: usize = 3000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Proved,
    /// With the values that show it.
    Refuted(String),
    /// Its guards and the pattern's undefined cases leave no values at all.
    Vacuous,
    GaveUp,
}

pub struct Z3(PathBuf);

impl Z3 {
    pub fn find() -> Option<Self> {
        tools::find("z3").map(Self)
    }

    pub fn run(&self, script: &str) -> Result<String> {
        let file = tempfile::NamedTempFile::new()?;
        fs::write(&file, script)?;
        Ok(String::from_utf8(Command::new(&self.0).arg("-smt2").arg(file.path()).output()?.stdout)?)
    }

    pub fn prove(&self, claim: &Claim) -> Result<Verdict> {
        let all = (0..claim.variables.len()).map(|number| format!("a{number}")).collect::<Vec<_>>().join(" ");
        let applies = format!("(applies {all})");
        let fails = format!("(and {applies} (not (agrees {all})))");
        let mut failures = vec![fails.clone()];
        if let Strategy::ByCases { variable, values } = &claim.strategy {
            let values: Vec<_> = values.iter().map(|&value| claim.variables[*variable].constant(value)).collect();
            let others = format!("(and {applies} (distinct a{variable} {}))", values.join(" "));
            if self.satisfy(claim, &[others])? == ["unsat"] {
                failures = values.iter().map(|value| format!("(let ((a{variable} {value})) {fails})")).collect();
            }
        }
        let questions = [&[applies], &failures[..]].concat();
        let answers = self.satisfy(claim, &questions)?;
        let counterexample = (1..answers.len()).find(|&place| answers[place] == "sat");
        Ok(match counterexample {
            _ if answers[0] == "unsat" => Verdict::Vacuous,
            // Real products might agree where opaque ones do not.
            Some(_) if matches!(claim.strategy, Strategy::OpaqueProducts) => Verdict::GaveUp,
            Some(place) => {
                let script =
                    format!("{}{}(get-value ({all}))", preamble(claim), question(claim, &questions[place], ""));
                Verdict::Refuted(format!(
                    "{} in {}",
                    self.run(&script)?.trim_start_matches("sat").trim(),
                    questions[place]
                ))
            }
            None if answers.iter().any(|answer| answer == "unknown") => Verdict::GaveUp,
            None => Verdict::Proved,
        })
    }

    /// For each formula `sat`, `unsat` or `unknown`. Any other reply is a failure.
    fn satisfy(&self, claim: &Claim, formulas: &[String]) -> Result<Vec<String>> {
        let questions: String = formulas.iter().map(|formula| question(claim, formula, "(reset-assertions)")).collect();
        let output = self.run(&(preamble(claim) + &questions))?;
        let answers: Vec<_> = output.lines().map(str::to_owned).collect();
        let is_answer = |answer: &String| ["sat", "unsat", "unknown"].contains(&answer.as_str());
        ensure!(answers.len() == formulas.len() && answers.iter().all(is_answer), "z3 says: {output}");
        Ok(answers)
    }

    /// Checks the claim on seeded samples, some of which must be ones that it applies to.
    pub fn sample(&self, claim: &Claim) -> Result {
        let mut rng = Rng::with_seed(1);
        let mut draw = || claim.variables.iter().map(|&sort| sort.constant(sample(&mut rng, sort))).collect::<Vec<_>>();
        let cases: Vec<_> = (0..SAMPLES).map(|_| draw().join(" ")).collect();
        let ask = |case| format!("(simplify (ite (applies {case}) (ite (agrees {case}) 1 2) 0))\n");
        let output = self.run(&(claim.definitions.clone() + &cases.iter().map(ask).collect::<String>()))?;
        ensure!(output.lines().count() == SAMPLES, "z3 says: {output}");
        if let Some((case, _)) = cases.iter().zip(output.lines()).find(|(_, answer)| !matches!(*answer, "0" | "1")) {
            return Err(format!("wrong for {case}").into());
        }
        let applied = output.lines().filter(|&answer| answer == "1").count();
        ensure!(applied >= 20, "it applies to only {applied} samples");
        Ok(())
    }
}

/// The claim's functions, and its variables as `a0`, `a1` and so on.
fn preamble(claim: &Claim) -> String {
    let definitions = match claim.strategy {
        Strategy::OpaqueProducts => {
            let word = "(_ BitVec 32)";
            format!("(declare-fun product ({word} {word}) {word})\n{}", claim.definitions.replace("bvmul", "product"))
        }
        _ => claim.definitions.clone(),
    };
    let declare = |(number, sort): (usize, &Sort)| format!("(declare-const a{number} {})\n", sort.smt());
    let variables: String = claim.variables.iter().enumerate().map(declare).collect();
    format!("(set-option :global-declarations true)\n(set-option :rlimit {RESOURCE_LIMIT})\n{definitions}{variables}")
}

fn question(claim: &Claim, formula: &str, then: &str) -> String {
    format!("(assert {formula})\n(check-sat-using {})\n{then}\n", claim.strategy.tactic())
}

/// The bits of a value, more often than not at or beside a boundary.
pub fn sample(rng: &mut Rng, sort: Sort) -> u64 {
    let width = u64::from(sort.width);
    let bits = match (sort.kind, rng.u8(..6)) {
        (Kind::Float, 0..4) => {
            let [i16_end, i32_end, i64_end] = [15, 31, 63].map(|power| 2f64.powi(power));
            let edges = [0.0, 0.5, 1.0, 2.5, 65504.0, 2147483520.0, rng.f64() * 4.0, i16_end, i32_end, i64_end];
            let value = edges[rng.usize(..edges.len())] * [1.0, -1.0, 1.0, 2.0][rng.usize(..4)];
            match width {
                16 => half::f16::from_f64(value).to_bits().into(),
                32 => (value as f32).to_bits().into(),
                _ => value.to_bits(),
            }
        }
        (Kind::Int, 0) => rng.i64(-3..4) as u64,
        (Kind::Int, 1) => rng.u64(..width + 2),
        (Kind::Int, 2) => 1 << rng.u64(..width),
        (Kind::Int, 3) => (1u64 << (width - 1)).wrapping_add_signed(rng.i64(-2..3)),
        (Kind::Int, 4) => rng.u64(..) >> rng.u64(64 - width..64),
        _ => rng.u64(..),
    };
    bits & (u64::MAX >> (64 - width))
}
