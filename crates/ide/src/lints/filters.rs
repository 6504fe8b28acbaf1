//! The severity of each lint at each place, as `diagnostic` filters and the options set it.

use rustc_hash::FxHashMap;
use shc::internal::lints;
use shc_base::arena::List;
use shc_base::{Code, Diagnostic, MAX_DIAGNOSTICS, Severity, Sort, Span, quote, sort_by_position};
use shc_frontend::ast::{Ast, Directive, ExprId, ExprKind, StmtKind};
use shc_sema::program::Rule;

use crate::Document;

struct Filter {
    code: Code,
    /// Absent for `off`.
    severity: Option<Severity>,
    range: Span,
}

pub(super) struct Filters {
    /// Of those that cover a place, the last applies.
    filters: Vec<Filter>,
    /// About filters that name no lint.
    warnings: Vec<Diagnostic>,
}

impl Filters {
    pub fn new(document: &Document<'_>) -> Self {
        let (ast, whole) = (document.file().ast(), document.file().whole());
        let mut filters = Self { filters: Vec::new(), warnings: Vec::new() };
        for directive in &ast.directives {
            if let Directive::Diagnostic { args, .. } = *directive {
                filters.add(ast, args, whole);
            }
        }
        let given = document.context.lint_filters();
        filters.filters.extend(given.map(|(code, severity)| Filter { code, severity, range: whole }));

        let bodies = ast.stmts.iter().filter_map(|statement| match statement.kind {
            StmtKind::Switch { body_attributes, .. } => Some((body_attributes, statement.span)),
            _ => None,
        });
        let mut ranges = Vec::from_iter(
            (ast.declarations.iter().map(|declaration| (declaration.attributes, declaration.span)))
                .chain(ast.stmts.iter().map(|statement| (statement.attributes, statement.span)))
                .chain(bodies)
                .chain(ast.blocks.iter().map(|block| (block.attributes, block.span)))
                .filter(|(attributes, _)| !attributes.is_empty()),
        );
        // An inner range comes after those that hold it.
        ranges.order_by(|(_, range)| range.start);
        for (attributes, range) in ranges {
            let is_filter = |name| ast.names.text(name) == "diagnostic";
            for attribute in ast.attributes[attributes].iter().filter(|attribute| is_filter(attribute.name)) {
                filters.add(ast, attribute.args.unwrap_or_default(), ast.attributes[attributes][0].span.to(range));
            }
        }
        filters
    }

    /// The checker reports arguments of any other form.
    fn add(&mut self, ast: &Ast, args: List<ExprId>, range: Span) -> Option<()> {
        let word =
            |id: ExprId| if let ExprKind::Name(name) = ast.exprs[id].kind { Some(ast.names.text(name)) } else { None };
        let [severity, rule] = ast.expr_lists[args] else { return None };
        let ExprKind::Member { base, name } = ast.exprs[rule].kind else { return None };
        let name = Some(ast.names.text(name)).filter(|_| word(base) == Some("shc"))?;
        let severity = match word(severity)? {
            "error" => Some(Severity::Error),
            "warning" => Some(Severity::Warning),
            "info" => Some(Severity::Info),
            _ => None,
        };
        match lints::find(name) {
            Some((code, _)) => self.filters.push(Filter { code, severity, range }),
            None if Rule::from_name(name).is_some() || self.warnings.len() >= MAX_DIAGNOSTICS => {}
            None => {
                let message = format!("shc has no rule or lint named {}", quote(name));
                let known = Vec::from_iter(lints::ALL.iter().map(|(code, _)| code.0.replace('-', "_")));
                let warning = super::warning(shc_sema::codes::UNKNOWN_RULE, ast.exprs[rule].span, message);
                self.warnings.push(warning.suggest(name, known.iter().map(String::as_str)));
            }
        }
        Some(())
    }

    /// Gives each lint its severity, and drops those that are off.
    pub fn apply(mut self, mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
        sort_by_position(&mut found);
        self.filters.order_by(|filter| filter.range.start);
        // For each lint, the filters that have started, with the one that applies on top.
        let (mut upcoming, mut started) = (self.filters.iter().peekable(), FxHashMap::<&str, Vec<&Filter>>::default());
        for lint in found {
            let start = lint.span.unwrap_or_default().start;
            while let Some(filter) = upcoming.next_if(|filter| filter.range.start <= start) {
                started.entry(filter.code.0).or_default().push(filter);
            }
            let open = started.entry(lint.code.0).or_default();
            while open.pop_if(|filter| filter.range.end <= start).is_some() {}
            let default = Some(lint.severity).filter(|_| !is_on_request(&lint));
            let severity = open.last().map_or(default, |it| it.severity);
            self.warnings.extend(severity.map(|severity| lint.severity(severity)));
        }
        self.warnings
    }
}

/// Most compute shaders exceed Vulkan's minimum limits, which few devices stop at. So that remark is off unless a filter
/// names its lint.
fn is_on_request(lint: &Diagnostic) -> bool {
    lint.code == lints::WORKGROUP_LIMIT && lint.severity == Severity::Info
}
