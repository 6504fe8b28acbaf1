//! Reads and type-checks the rule language, for the build script and for the proofs. `docs/optimiser.md` describes it.

// The build script and the proofs each read only part of a rule.
#![allow(dead_code)]

#[path = "../src/rules/literal.rs"]
pub mod literal;
mod parse;
mod typing;

use std::fs;
use std::path::Path;

use literal::Literal;
pub use shc_alu::SIGNATURES;
pub use typing::{Element, Kind, Type};

/// An index into [`Rule::terms`]. A term comes after its operands.
pub type TermId = usize;

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// Each name has one term, however often it is written.
    Variable {
        name: String,
        constant: bool,
    },
    Literal(Literal),
    /// One scalar in every lane.
    Splat(TermId),
    /// `pins` are the dotted suffixes: the operation's own type, then a conversion's source.
    Apply {
        row: usize,
        pins: Vec<Element>,
        operands: Vec<TermId>,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Rule {
    pub name: String,
    /// `file:line`
    pub place: String,
    pub terms: Vec<Term>,
    /// The terms up to this one are the pattern's.
    pub pattern: TermId,
    pub replacement: TermId,
    /// Comparisons that must be known to hold in every lane.
    pub guards: Vec<TermId>,
    /// What a gate makes the user promise.
    pub assumptions: Vec<TermId>,
    /// Each gate, and whether it must be on.
    pub gates: Vec<(String, bool)>,
    /// A zero result may change its sign.
    pub ignores_zero_sign: bool,
    /// Indexed like `terms`.
    pub types: Vec<Type>,
    /// Indexed by [`Type::element`].
    pub elements: Vec<Element>,
}

impl Rule {
    pub fn operands(&self, term: TermId) -> &[TermId] {
        match &self.terms[term] {
            Term::Apply { operands, .. } => operands,
            Term::Splat(operand) => std::slice::from_ref(operand),
            _ => &[],
        }
    }

    /// The row of the operation that a term applies.
    pub fn row(&self, term: TermId) -> Option<usize> {
        if let Term::Apply { row, .. } = self.terms[term] { Some(row) } else { None }
    }

    /// Whether the term can be worked out while compiling.
    pub fn is_constant(&self, term: TermId) -> bool {
        match self.terms[term] {
            Term::Variable { constant, .. } => constant,
            _ => self.operands(term).iter().all(|&operand| self.is_constant(operand)),
        }
    }
}

/// The rules of every file in `folder`, in the order of the files' names.
pub fn load(folder: &Path) -> Result<Vec<Rule>, String> {
    let failed = |error| format!("{}: {error}", folder.display());
    let entries = fs::read_dir(folder).map_err(failed)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<Result<Vec<_>, _>>().map_err(failed)?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "rules"));
    paths.sort();
    let mut rules: Vec<Rule> = Vec::new();
    for path in paths {
        for rule in read(&path.display().to_string(), &fs::read_to_string(&path).map_err(failed)?)? {
            if let Some(first) = rules.iter().find(|other| other.name == rule.name) {
                return Err(format!("{}: `{}` already names the rule at {}", rule.place, rule.name, first.place));
            }
            rules.push(rule);
        }
    }
    Ok(rules)
}

/// The rules of one file. An indented line continues the rule above it.
pub fn read(file: &str, text: &str) -> Result<Vec<Rule>, String> {
    let mut sources: Vec<(usize, String)> = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let line = line.split_once("//").map_or(line, |(code, _)| code);
        match sources.last_mut() {
            _ if line.trim().is_empty() => {}
            Some((_, source)) if line.starts_with(' ') => source.push_str(line),
            _ => sources.push((number, line.to_owned())),
        }
    }
    let checked = |(number, source): (usize, String)| {
        let place = format!("{file}:{number}");
        let rule = parse::rule(&source).and_then(typing::infer).map_err(|message| format!("{place}: {message}"))?;
        Ok(Rule { place, ..rule })
    };
    sources.into_iter().map(checked).collect()
}
