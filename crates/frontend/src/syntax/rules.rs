//! The diagnostic rules that WESL adds, whose filters the linker applies and no later stage sees.

use shc_base::Severity;
use shc_base::arena::List;

use crate::ast::{Ast, ExprId, ExprKind};

/// The triggering rules that WESL adds to `diagnostic` filters.
#[derive(Clone, Copy, Debug)]
pub enum Rule {
    UnsupportedWildcard,
    CrossPackageWildcard,
    WildcardShadow,
    BuiltinShadow,
}

impl Rule {
    pub const ALL: [Self; 4] =
        [Self::UnsupportedWildcard, Self::CrossPackageWildcard, Self::WildcardShadow, Self::BuiltinShadow];

    pub fn name(self) -> &'static str {
        match self {
            Self::UnsupportedWildcard => "unsupported_wildcard",
            Self::CrossPackageWildcard => "cross_package_wildcard",
            Self::WildcardShadow => "wildcard_shadow",
            Self::BuiltinShadow => "builtin_shadow",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|rule| rule.name() == name)
    }
}

/// For each [`Rule`], the severity that a filter gives it. An inner `None` is `off`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Filters([Option<Option<Severity>>; Rule::ALL.len()]);

impl FromIterator<(Rule, Option<Severity>)> for Filters {
    fn from_iter<I: IntoIterator<Item = (Rule, Option<Severity>)>>(given: I) -> Self {
        let mut filters = Self::default();
        given.into_iter().for_each(|(rule, severity)| filters.0[rule as usize] = Some(severity));
        filters
    }
}

impl Filters {
    /// These filters, and those of `fallback` for the other rules.
    pub fn or(self, fallback: Self) -> Self {
        Self(std::array::from_fn(|rule| self.0[rule].or(fallback.0[rule])))
    }

    pub fn get(self, rule: Rule) -> Option<Option<Severity>> {
        self.0[rule as usize]
    }

    /// Records the arguments of a `diagnostic` filter, if they name one of WESL's rules.
    pub fn record(&mut self, ast: &Ast, args: List<ExprId>) -> Option<()> {
        let word = |id: ExprId| match ast.exprs[id].kind {
            ExprKind::Name(name) => Some(ast.names.text(name)),
            _ => None,
        };
        let [severity, rule] = ast.expr_lists[args] else { return None };
        let rule = Rule::from_name(word(rule)?)?;
        self.0[rule as usize] = Some(match word(severity)? {
            "off" => None,
            "info" => Some(Severity::Info),
            "warning" => Some(Severity::Warning),
            "error" => Some(Severity::Error),
            _ => return None,
        });
        Some(())
    }
}
