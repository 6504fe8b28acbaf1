//! `enable`, `requires` and `diagnostic` directives.

use rustc_hash::FxHashMap;
use shc_base::{Diagnostic, Span};
use shc_frontend::ast::{Directive, Ident};
use shc_types::Extension;

use super::ModuleChecker;
use crate::program::Filter;
use crate::{CheckOptions, codes};

const WHOLE_MODULE: Span = Span::new(0, u32::MAX);

/// All of these are always on; `requires` only documents them.
const LANGUAGE_EXTENSIONS: &[&str] = &[
    "readonly_and_readwrite_storage_textures",
    "packed_4x8_integer_dot_product",
    "unrestricted_pointer_parameters",
    "pointer_composite_access",
    "uniform_buffer_standard_layout",
    "subgroup_id",
    "subgroup_uniformity",
    "texture_and_sampler_let",
    "texture_formats_tier1",
    "linear_indexing",
    "immediate_address_space",
    "fragment_depth",
    "buffer_view",
    "swizzle_assignment",
];

/// What `enable`, or `requires`, may name.
pub fn extension_names(directive: &str) -> Vec<&'static str> {
    let always_on = if directive == "requires" { LANGUAGE_EXTENSIONS } else { &[] };
    let named = Extension::ALL.iter().filter(|extension| extension.directive() == Some(directive));
    always_on.iter().copied().chain(named.map(|extension| extension.name())).collect()
}

impl ModuleChecker<'_, '_> {
    pub fn directives(&mut self, options: &CheckOptions) {
        let mut earlier = FxHashMap::default();
        for &directive in &self.typer.ast.directives {
            match directive {
                Directive::Enable(name) => self.turn_on(name, "enable"),
                Directive::Requires(name) if LANGUAGE_EXTENSIONS.contains(&self.typer.text(name.symbol)) => {}
                Directive::Requires(name) => self.turn_on(name, "requires"),
                Directive::Diagnostic { args, span } => {
                    let Ok(control) = self.typer.control(&self.typer.ast.expr_lists[args], span) else { continue };
                    let (severity, first) = *earlier.entry(control.name).or_insert((control.severity, span));
                    if severity != control.severity {
                        self.typer.conflicting_filters(span, first);
                    }
                    self.typer.add_filter(&control, None, WHOLE_MODULE);
                }
            }
        }
        let filters = options.filters.iter();
        self.typer.program.filters.extend(filters.map(|&(rule, severity)| Filter {
            rule,
            severity,
            function: None,
            range: WHOLE_MODULE,
        }));
    }

    fn turn_on(&mut self, name: Ident, directive: &str) {
        let extension = match self.typer.text(name.symbol) {
            // The proposal's own name for what Dawn calls `texel_buffers`.
            "texel_buffer" => Some(Extension::TexelBuffers),
            text => Extension::from_name(text),
        };
        match extension.filter(|extension| extension.directive() == Some(directive)) {
            Some(extension) => self.typer.enable(extension),
            None => self.unknown_extension(name, directive),
        }
    }

    #[cold]
    fn unknown_extension(&mut self, name: Ident, directive: &str) {
        let text = self.typer.text(name.symbol);
        let other_directive = if directive == "enable" { "requires" } else { "enable" };
        let (known, others) = (extension_names(directive), extension_names(other_directive));
        let message = format!("`{directive}` has no extension {}", self.typer.name(name.symbol));
        let error = Diagnostic::error(codes::UNKNOWN_EXTENSION, name.span, message);
        self.typer.report.add(if others.contains(&text) {
            error.help(format!("write `{other_directive} {text};`"))
        } else {
            error.note(format!("shc has: {}", known.join(", "))).suggest(text, known.iter().copied())
        });
    }
}
