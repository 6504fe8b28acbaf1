//! Putting claims to z3, for all values or for samples.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use fastrand::Rng;
use shc_tests::{Result, ensure, tools};

use crate::claim::Claim;
use crate::meaning::Sort;
use crate::rulegen::Kind;

/// z3's own count of its work, so that what it gives up on does not depend on the machine or its load.
const RESOURCE_LIMIT: u32 = 5_000_000;
/// Lifting choices out of the operands of arithmetic first often leaves both sides with the same multiplier or divider.
const TACTIC: &str =
    "(then simplify (using-params simplify :push_ite_bv true) propagate-values solve-eqs simplify qffpbv)";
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
        let mut preamble = format!("(set-option :rlimit {RESOURCE_LIMIT})\n{}", claim.definitions);
        for (number, sort) in claim.variables.iter().enumerate() {
            writeln!(preamble, "(declare-const a{number} {})", sort.smt())?;
        }
        let names: Vec<_> = (0..claim.variables.len()).map(|number| format!("a{number}")).collect();
        let all = names.join(" ");
        let fails = |values: &str| format!("(and (applies {values}) (not (agrees {values})))");
        let ask = |formula: &str| format!("{preamble}(assert {formula})\n(check-sat-using {TACTIC})\n");

        // Multiplying or dividing by an unknown is hard, and by a known power of two is easy. So where a constant can be
        // nothing else, each power is put in its place in turn.
        let mut failure = fails(&all);
        if let Some(place) = claim.factor {
            let (sort, name) = (claim.variables[place], &names[place]);
            let powers: Vec<_> = (0..sort.width).map(|bit| sort.constant(1 << bit)).collect();
            let others = format!("(and (guarded {all}) (distinct {name} {}))", powers.join(" "));
            if self.run(&ask(&others))?.trim() == "unsat" {
                let cases = powers.iter().map(|power| format!("(let (({name} {power})) {failure})"));
                failure = format!("(or {})", cases.collect::<Vec<_>>().join(" "));
            }
        }
        let output =
            self.run(&format!("{}(reset)\n{}(get-value ({all}))", ask(&format!("(applies {all})")), ask(&failure)))?;
        Ok(match output.splitn(3, '\n').collect::<Vec<_>>()[..] {
            ["sat", "unsat", _] => Verdict::Proved,
            ["sat", "sat", values] => Verdict::Refuted(values.trim().to_owned()),
            ["unsat", ..] => Verdict::Vacuous,
            _ if output.contains("unknown") || output.contains("resource limit") => Verdict::GaveUp,
            _ => return Err(format!("z3 says: {output}").into()),
        })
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

/// The bits of a value, more often than not at or beside a boundary.
pub fn sample(rng: &mut Rng, sort: Sort) -> u64 {
    let width = u64::from(sort.width);
    let bits = match (sort.kind, rng.u8(..6)) {
        (Kind::Float, 0..4) => {
            let edges = [0.0, 0.5, 1.0, 2.5, 65504.0, 2147483520.0, 2147483648.0, 4294967296.0, rng.f32() * 4.0];
            let value = edges[rng.usize(..edges.len())] * if rng.bool() { 1.0 } else { -1.0 };
            if width == 16 { half::f16::from_f32(value).to_bits().into() } else { value.to_bits().into() }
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
