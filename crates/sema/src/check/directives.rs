//! `enable`, `requires` and `diagnostic`, the last both as a directive and as an attribute.

use rustc_hash::FxHashMap;
use shc_base::arena::List;
use shc_base::{Diagnostic, Severity, Span, Symbol};
use shc_frontend::ast::{Attribute, Directive, ExprId, ExprKind, Ident};

use super::attributes::Kind;
use super::{Checked, Checker};
use crate::extensions::{Extension, LANGUAGE_EXTENSIONS};
use crate::program::{Filter, FunctionId, Rule};
use crate::{CheckOptions, codes};

const WHOLE_MODULE: Span = Span::new(0, u32::MAX);

const SEVERITIES: &[(&str, Option<Severity>)] = &[
    ("error", Some(Severity::Error)),
    ("warning", Some(Severity::Warning)),
    ("info", Some(Severity::Info)),
    ("off", None),
];

/// The arguments of a `diagnostic`.
struct Control {
    severity: Option<Severity>,
    /// The vendor prefix, if any, and the rule.
    name: (Option<Symbol>, Symbol),
    rule: Option<Rule>,
}

impl Checker<'_> {
    pub(super) fn directives(&mut self, options: &CheckOptions) {
        let mut earlier = FxHashMap::default();
        for &directive in &self.ast.directives {
            match directive {
                Directive::Enable(name) => match Extension::from_name(self.text(name.symbol)) {
                    Some(extension) => self.enabled.insert(extension),
                    None => self.unknown_extension(name, "enable"),
                },
                Directive::Requires(name) if LANGUAGE_EXTENSIONS.contains(&self.text(name.symbol)) => {}
                Directive::Requires(name) => self.unknown_extension(name, "requires"),
                Directive::Diagnostic { args, span } => {
                    let Ok(control) = self.control(&self.ast.expr_lists[args], span) else { continue };
                    let (severity, first) = *earlier.entry(control.name).or_insert((control.severity, span));
                    if severity != control.severity {
                        self.conflicting_filters(span, first);
                    }
                    self.add_filter(&control, None, WHOLE_MODULE);
                }
            }
        }
        let filters = options.filters.iter();
        self.program.filters.extend(filters.map(|&(rule, severity)| Filter {
            rule,
            severity,
            function: None,
            range: WHOLE_MODULE,
        }));
    }

    #[cold]
    fn unknown_extension(&mut self, name: Ident, directive: &str) {
        let text = self.text(name.symbol);
        let enabled: Vec<_> = Extension::ALL.iter().map(|extension| extension.name()).collect();
        let (known, others, other_directive) = match directive {
            "enable" => (&enabled[..], LANGUAGE_EXTENSIONS, "requires"),
            _ => (LANGUAGE_EXTENSIONS, &enabled[..], "enable"),
        };
        let message = format!("`{directive}` has no extension {}", self.name(name.symbol));
        let error = Diagnostic::error(codes::UNKNOWN_EXTENSION, name.span, message);
        self.report(if others.contains(&text) {
            error.help(format!("write `{other_directive} {text};`"))
        } else {
            error.note(format!("shc has: {}", known.join(", "))).suggest(text, known.iter().copied())
        });
    }

    /// Checks the attributes of a statement or block, which may only be filters over `range`.
    #[inline]
    pub(super) fn statement_attributes(&mut self, list: List<Attribute>, range: Span) {
        if !list.is_empty() && self.attributes(list, &[Kind::Diagnostic], "a statement").is_ok() {
            self.range_filters(list, self.body.function, range);
        }
    }

    /// Applies the `@diagnostic` attributes in a list whose form has been checked.
    pub(super) fn range_filters(&mut self, list: List<Attribute>, function: Option<FunctionId>, range: Span) {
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

    fn add_filter(&mut self, control: &Control, function: Option<FunctionId>, range: Span) {
        self.program.filters.extend(control.rule.map(|rule| Filter {
            rule,
            severity: control.severity,
            function,
            range,
        }));
    }

    #[cold]
    fn conflicting_filters(&mut self, span: Span, first: Span) {
        let error = Diagnostic::error(codes::INVALID_ATTRIBUTE, span, "this rule already has a severity here");
        self.report(error.label(first, "set here"));
    }

    fn control(&mut self, args: &[ExprId], span: Span) -> Checked<Control> {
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
        let rule = Rule::from_name(self.text(word)).filter(|_| vendor.is_none());
        // A rule with a prefix is another compiler's, and is ignored without a word.
        if rule.is_none() && vendor.is_none() {
            let warning = Diagnostic::error(codes::UNKNOWN_RULE, span, format!("unknown rule {}", self.name(word)));
            self.report(
                warning.severity(Severity::Warning).suggest(self.text(word), Rule::ALL.iter().map(|rule| rule.name())),
            );
        }
        Ok(Control { severity, name, rule })
    }
}
