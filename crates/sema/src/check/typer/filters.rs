//! The arguments of `diagnostic`, as a directive and as an attribute.

use rustc_hash::FxHashMap;
use shc_base::arena::List;
use shc_base::{Diagnostic, Severity, Span, Symbol};
use shc_frontend::ast::{Attribute, ExprId, ExprKind};

use super::Typer;
use super::attributes::Kind;
use crate::check::report::Checked;
use crate::codes;
use crate::program::{Filter, FunctionId, Rule};

const SEVERITIES: &[(&str, Option<Severity>)] = &[
    ("error", Some(Severity::Error)),
    ("warning", Some(Severity::Warning)),
    ("info", Some(Severity::Info)),
    ("off", None),
];

/// The arguments of a `diagnostic`.
pub struct Control {
    pub severity: Option<Severity>,
    /// The vendor prefix, if any, and the rule.
    pub name: (Option<Symbol>, Symbol),
    rule: Option<Rule>,
}

impl Typer<'_> {
    /// Applies the `@diagnostic` attributes in a list whose form has been checked.
    pub fn range_filters(&mut self, list: List<Attribute>, function: Option<FunctionId>, range: Span) {
        let mut earlier = FxHashMap::default();
        for attribute in &self.ast.attributes[list] {
            if self.text(attribute.name) == Kind::Diagnostic.name()
                && let Ok(control) =
                    self.control(&self.ast.expr_lists[attribute.args.unwrap_or_default()], attribute.span)
            {
                if let Some(first) = earlier.insert(control.name, attribute.span) {
                    self.conflicting_filters(attribute.span, first);
                }
                self.add_filter(&control, function, range);
            }
        }
    }

    pub fn add_filter(&mut self, control: &Control, function: Option<FunctionId>, range: Span) {
        self.program.filters.extend(control.rule.map(|rule| Filter {
            rule,
            severity: control.severity,
            function,
            range,
        }));
    }

    #[cold]
    pub fn conflicting_filters(&mut self, span: Span, first: Span) {
        let error = Diagnostic::error(codes::INVALID_ATTRIBUTE, span, "this rule already has a severity here");
        self.report.add(error.label(first, "set here"));
    }

    pub fn control(&mut self, args: &[ExprId], span: Span) -> Checked<Control> {
        let &[severity, rule] = args else {
            bail!(self, INVALID_ATTRIBUTE, span, "`diagnostic` takes a severity and a rule")
        };
        let (_, severity) = self.word(severity, "severity", SEVERITIES, |(name, _)| name)?;
        let (exprs, span) = (&self.ast.exprs, self.span(rule));
        let name = match exprs[rule].kind {
            ExprKind::Name(name) => Some((None, name)),
            ExprKind::Member { base, name } if exprs[base].span.start == span.start => match exprs[base].kind {
                ExprKind::Name(vendor) => Some((Some(vendor), name)),
                _ => None,
            },
            _ => None,
        };
        let Some(name @ (vendor, word)) = name else {
            bail!(self, INVALID_ATTRIBUTE, span, "expected a rule's name, such as `derivative_uniformity`");
        };
        // A rule beyond WGSL may go without its prefix where its feature is on.
        let is_known = |rule: Rule| rule.applies(self.enabled);
        let rule = Rule::from_name(self.text(word)).filter(|&rule| match vendor {
            Some(vendor) => rule.vendor() == Some(self.text(vendor)),
            None => is_known(rule),
        });
        // Any other rule with a prefix is another compiler's, and is ignored without a word.
        if rule.is_none() && vendor.is_none() {
            let warning = Diagnostic::error(codes::UNKNOWN_RULE, span, format!("unknown rule {}", self.name(word)));
            let known = Rule::ALL.iter().filter(|&&rule| is_known(rule)).map(|rule| rule.name());
            self.report.add(warning.severity(Severity::Warning).suggest(self.text(word), known));
        }
        Ok(Control { severity, name, rule })
    }
}
