//! Running a suite: how far each case got, and which failures are known.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use shc_tests::corpus::Case;
use shc_tests::gpu::Lacks;
use shc_tests::{Failure, Result, only, run_each, tools};

/// How many failures are printed, unless `SHC_ONLY` narrows the run.
const FAILURES_SHOWN: usize = 20;

/// The last step that a case was put through.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Dispatched,
    Loaded,
    Validated,
    Compiled,
    Checked,
    /// The judge cannot take the module, for this reason.
    Beyond(String),
}

impl fmt::Display for Reach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dispatched => write!(f, "dispatched, with the right results"),
            Self::Loaded => write!(f, "loaded, and not run"),
            Self::Validated => write!(f, "built and passed by spirv-val, and not run"),
            Self::Compiled => write!(f, "only compiled"),
            Self::Checked => write!(f, "given the right verdict"),
            Self::Beyond(reason) => write!(f, "not judged: {reason}"),
        }
    }
}

impl Reach {
    /// A driver's lack of a feature is no fault of the module.
    pub fn excuse(failure: Failure) -> Result<Self> {
        if failure.is::<Lacks>() { Ok(Self::Beyond(failure.to_string())) } else { Err(failure) }
    }
}

/// The ids under `[suite]` in a list of known failures.
fn listed<'a>(list: &'a str, suite: &str) -> BTreeSet<&'a str> {
    let section = list.lines().skip_while(|line| *line != format!("[{suite}]")).skip(1);
    section
        .take_while(|line| !line.starts_with('['))
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .collect()
}

#[derive(Default)]
struct Score<'a> {
    reached: BTreeMap<Reach, usize>,
    known_failures: usize,
    /// The failures that are not listed, and the listed cases that pass.
    surprises: Vec<(&'a Case, String)>,
}

impl<'a> Score<'a> {
    fn new(cases: &'a [Case], outcomes: Vec<Result<Reach>>, known: &BTreeSet<&str>) -> Self {
        let mut score = Self::default();
        for (case, outcome) in cases.iter().zip(outcomes) {
            match (outcome, known.contains(case.id.as_str())) {
                (Ok(reach), false) => *score.reached.entry(reach).or_default() += 1,
                (Err(_), true) => score.known_failures += 1,
                (Ok(_), true) => score.surprises.push((case, "it passes: take it out of known-failures.txt".into())),
                (Err(failure), false) => score.surprises.push((case, failure.to_string())),
            }
        }
        score
    }
}

/// Runs `test` on each case. The cases that fail must be just those that `known-failures.txt` lists for `suite`.
pub fn score(suite: &str, cases: &[Case], test: impl Fn(&Case) -> Result<Reach> + Sync) {
    let known = listed(include_str!("known-failures.txt"), suite);
    let Score { reached, known_failures, surprises } = Score::new(cases, run_each(cases, test), &known);
    let narrowed = only().is_some();
    for (case, failure) in surprises.iter().take(if narrowed { usize::MAX } else { FAILURES_SHOWN }) {
        println!("FAILED {}\n{failure}\n{}", case.id, if narrowed { case.wgsl.as_str() } else { "" });
    }
    let mut lines = vec![format!("{suite}: {} cases", cases.len())];
    lines.extend(reached.iter().map(|(reach, count)| format!("{count:>9} {reach}")));
    let failures = [(known_failures, "known to fail"), (surprises.len(), "FAILED")];
    lines.extend(failures.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count:>9} {what}")));
    tools::announce(&lines.join("\n"));
    assert!(surprises.is_empty(), "{suite} has failures; SHC_ONLY=ID shows a case's source");
    let judged = known_failures > 0 || reached.keys().any(|reach| !matches!(reach, Reach::Beyond(_)));
    assert!(judged, "{suite} judged no case");
}

#[test]
fn a_case_that_is_mended_does_not_hide_one_that_breaks() {
    let cases = ["mended", "broken", "known", "sound"].map(|id| serde_json::json!({ "id": id }));
    let cases = cases.map(|case| serde_json::from_value::<Case>(case).unwrap());
    let known = listed("[other]\nbroken\n[suite]\n# Why.\nmended\n\nknown\n[last]\nsound\n", "suite");
    let outcomes = vec![Ok(Reach::Checked), Err("wrong".into()), Err("wrong".into()), Ok(Reach::Checked)];
    let score = Score::new(&cases, outcomes, &known);
    assert_eq!(Vec::from_iter(score.surprises.iter().map(|(case, _)| &case.id)), ["mended", "broken"]);
    assert_eq!((score.known_failures, score.reached[&Reach::Checked]), (1, 1));
}
