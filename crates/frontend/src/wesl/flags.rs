//! Deciding conditions from the caller's definitions.

use rustc_hash::{FxHashMap, FxHashSet};
use shc_base::arena::SideTable;

use super::{ParsedModule, Value};
use crate::ast::{Ast, BinaryOp, ExprId, ExprKind};
use crate::syntax::conditions::{ConditionId, Test};

/// The definitions, and which of them have been looked at.
pub(super) struct Flags<'a> {
    values: FxHashMap<&'a str, Value>,
    /// In the order of their first use.
    pub consulted: Vec<String>,
    seen: FxHashSet<String>,
}

impl<'a> Flags<'a> {
    pub fn new(defines: &'a [(String, Value)]) -> Self {
        Self {
            values: defines.iter().map(|(name, value)| (name.as_str(), *value)).collect(),
            consulted: Vec::new(),
            seen: FxHashSet::default(),
        }
    }

    pub fn consult(&mut self, name: &str) -> Option<Value> {
        if !self.seen.contains(name) {
            self.seen.insert(name.into());
            self.consulted.push(name.into());
        }
        self.values.get(name).copied()
    }

    /// Short-circuits, so that it consults no flag that cannot matter.
    fn evaluate(&mut self, ast: &Ast, mut test: ExprId) -> bool {
        let mut later = Vec::new();
        while let ExprKind::Binary { op, left, right } = ast.exprs[test].kind {
            later.push((op, right));
            test = left;
        }
        let first = match ast.exprs[test].kind {
            ExprKind::Bool(value) => value,
            ExprKind::Name(flag) => !matches!(
                self.consult(ast.names.text(flag)),
                None | Some(Value::Bool(false) | Value::Int(0) | Value::Float(0.0))
            ),
            ExprKind::Parenthesized(inner) => self.evaluate(ast, inner),
            ExprKind::Unary { operand, .. } => !self.evaluate(ast, operand),
            kind => unreachable!("the parser lets no {kind:?} into a condition"),
        };
        later.into_iter().rfold(first, |value, (op, right)| {
            if value == (op == BinaryOp::LogicalAnd) { self.evaluate(ast, right) } else { value }
        })
    }
}

/// How far a chain has got at one of its branches.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    NoneYet,
    ThisBranch,
    EarlierBranch,
}

/// The conditions of one module that have been decided.
#[derive(Default)]
pub(super) struct Verdicts(SideTable<ConditionId, Option<Verdict>>);

impl Verdicts {
    /// Whether what `condition` governs is kept.
    pub fn keeps(&mut self, file: &ParsedModule, flags: &mut Flags, condition: ConditionId) -> bool {
        let conditions = &file.header.conditions;
        if conditions[condition].section.is_some_and(|section| !self.keeps(file, flags, section)) {
            return false;
        }
        // A chain may be long, so it is followed back with a loop, as far as a branch that is decided.
        let (mut undecided, mut verdict, mut next) = (Vec::new(), Verdict::NoneYet, Some(condition));
        while let Some(branch) = next {
            if let Some(known) = self.0.find(branch) {
                verdict = known;
                break;
            }
            undecided.push(branch);
            next = conditions[branch].earlier;
        }
        for branch in undecided.into_iter().rev() {
            verdict = match (verdict, conditions[branch].test) {
                (Verdict::ThisBranch | Verdict::EarlierBranch, _) => Verdict::EarlierBranch,
                (Verdict::NoneYet, Test::Expr(test)) if flags.evaluate(file.ast(), test) => Verdict::ThisBranch,
                (Verdict::NoneYet, Test::Else) => Verdict::ThisBranch,
                (Verdict::NoneYet, Test::Expr(_) | Test::Malformed) => Verdict::NoneYet,
            };
            self.0.set(branch, Some(verdict));
        }
        verdict == Verdict::ThisBranch
    }
}
