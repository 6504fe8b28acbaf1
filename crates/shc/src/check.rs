//! From a parsed program to a checked one.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use shc_base::{Dialect, SourceMap, quote};
use shc_consteval::Store;
use shc_frontend::wesl;
use shc_sema::CheckOptions;
use shc_sema::program::{Program, Rule};

use crate::internal::lints;
use crate::link::Link;
use crate::locate::locate_all;
use crate::{Diagnostic, Error, ErrorKind, Options, Severity, codes, definitions};

/// Where a program's text came from.
#[derive(Clone)]
pub(crate) struct Origin<'a> {
    pub sources: SourceMap<'a>,
    /// What debug information calls the leading sources, where their own names would show the working directory.
    pub portable_names: Vec<String>,
    pub files: Vec<PathBuf>,
    /// Files that were looked for and are not there.
    pub missing: Vec<PathBuf>,
    /// Absent for plain WGSL.
    pub link: Option<Arc<Link>>,
}

impl Origin<'_> {
    pub fn consulted(&self) -> &[String] {
        self.link.as_ref().map_or(&[], |link| &link.consulted)
    }

    #[cold]
    fn error(&self, kind: ErrorKind, diagnostics: Vec<Diagnostic>) -> Error {
        Error::new(kind, diagnostics).depending_on(&self.files).depending_on(&self.missing).consulting(self.consulted())
    }
}

pub(crate) struct Parsed<'a> {
    pub origin: Origin<'a>,
    pub tree: shc_frontend::Parsed,
    pub warnings: Vec<shc_base::Diagnostic>,
    pub removed: wesl::Removed,
    /// Whether a module exists but could not be read.
    pub unreadable: bool,
}

impl<'a> Parsed<'a> {
    pub fn wgsl(name: Cow<'a, str>, text: Cow<'a, str>, dialect: Dialect) -> Self {
        let tree = shc_frontend::Parsed::new(&text, dialect);
        let sources = SourceMap::single(name, text);
        let origin = Origin { sources, portable_names: Vec::new(), files: Vec::new(), missing: Vec::new(), link: None };
        Self { origin, tree, warnings: Vec::new(), removed: Default::default(), unreadable: false }
    }

    pub fn check(self, options: &Options) -> Result<(Checked<'a>, Store), Error> {
        let Self { origin, tree, mut warnings, removed, unreadable } = self;
        warnings.extend(origin.link.iter().flat_map(|link| definitions::misspelled(link, options)));
        match verdict(tree, options) {
            Ok((mut program, store)) => {
                warnings.append(&mut program.warnings);
                let checked = Checked { warnings: locate_all(&origin.sources, warnings), origin, program };
                checked.judge_warnings(options)?;
                Ok((checked, store))
            }
            Err(errors) => {
                warnings.extend(errors.into_iter().map(|error| explain(&origin.sources, &removed, options, error)));
                let kind = if unreadable { ErrorKind::Io } else { ErrorKind::Rejected };
                Err(origin.error(kind, locate_all(&origin.sources, warnings)))
            }
        }
    }
}

/// A tree with errors is checked too, unless they may have cost it so much that what is found would only be noise.
fn verdict(tree: shc_frontend::Parsed, options: &Options) -> Result<(Program, Store), Vec<shc_base::Diagnostic>> {
    let shc_frontend::Parsed { ast, mut errors, is_garbled } = tree;
    if is_garbled {
        return Err(errors);
    }
    match check_options(options).map_err(|error| vec![error]).and_then(|options| shc_sema::check(ast, &options)) {
        Ok(checked) if errors.is_empty() => return Ok(checked),
        Ok((program, _)) => errors.extend(program.warnings),
        Err(found) => errors.extend(found),
    }
    shc_base::sort_by_position(&mut errors);
    Err(errors)
}

/// Adds what the linker and the options know about a name that the checker could not find.
pub(crate) fn explain(
    sources: &SourceMap<'_>,
    removed: &wesl::Removed,
    options: &Options,
    error: shc_base::Diagnostic,
) -> shc_base::Diagnostic {
    match error.code {
        shc_sema::codes::UNKNOWN_NAME => removed.explain_name(sources, explain_define(sources, options, error)),
        shc_sema::codes::UNKNOWN_MEMBER => removed.explain_member(sources, error),
        _ => error,
    }
}

/// People who come from a preprocessor expect `-D N=4` to make `N` itself mean 4.
fn explain_define(sources: &SourceMap<'_>, options: &Options, error: shc_base::Diagnostic) -> shc_base::Diagnostic {
    let name = error.span.map(|span| sources.text(span));
    match options.defines.iter().find(|(defined, _)| Some(defined.as_str()) == name) {
        Some((name, _)) => error.help(format!("WESL reads a definition as {}", quote(&format!("constants::{name}")))),
        None => error,
    }
}

pub(crate) fn known_rule(name: &str) -> Result<(), shc_base::Diagnostic> {
    if Rule::from_option(name).is_some() || wesl::Rule::from_name(name).is_some() || lints::find(name).is_some() {
        return Ok(());
    }
    let known = Rule::ALL.iter().map(|rule| rule.name()).chain(wesl::Rule::ALL.map(wesl::Rule::name));
    let error = shc_base::Diagnostic::error(
        codes::INVALID_OPTION,
        None,
        format!("there is no diagnostic rule {}", quote(name)),
    );
    let rules = Vec::from_iter(known.map(String::from).chain(lints::ALL.iter().map(|&(code, _)| lints::rule(code))));
    let codes = lints::ALL.iter().map(|(code, _)| code.0);
    let all = Vec::from_iter(rules.iter().map(|rule| quote(rule))).join(", ");
    Err(error.help(format!("the rules are {all}")).suggest(name, rules.iter().map(String::as_str).chain(codes)))
}

pub(crate) fn check_options(options: &Options) -> Result<CheckOptions, shc_base::Diagnostic> {
    options.filters.iter().try_for_each(|(name, _)| known_rule(name))?;
    if let Some((name, _)) = options.defines.iter().find(|(name, _)| !shc_frontend::is_name(name)) {
        let error = shc_base::Diagnostic::error(codes::INVALID_OPTION, None, format!("cannot define {}", quote(name)));
        return Err(error.help("a definition has one name, which is an identifier and not a keyword"));
    }
    Ok(CheckOptions { dialect: options.dialect, filters: options.filters(Rule::from_option).collect() })
}

#[derive(Clone)]
pub(crate) struct Checked<'a> {
    pub origin: Origin<'a>,
    pub program: Program,
    pub warnings: Vec<Diagnostic>,
}

impl Checked<'_> {
    pub fn into_owned(self) -> Checked<'static> {
        let Self { origin: Origin { sources, portable_names, files, missing, link }, program, warnings } = self;
        let origin = Origin { sources: sources.into_owned(), portable_names, files, missing, link };
        Checked { origin, program, warnings }
    }

    /// Fails if there is a warning and the options deny them.
    pub fn judge_warnings(&self, options: &Options) -> Result<(), Error> {
        if options.deny_warnings && self.warnings.iter().any(|warning| warning.severity == Severity::Warning) {
            let message = "the shader has warnings, and they are denied";
            return Err(self.reject(shc_base::Diagnostic::error(codes::DENIED_WARNINGS, None, message)));
        }
        Ok(())
    }

    pub fn reject(&self, error: shc_base::Diagnostic) -> Error {
        self.fail(ErrorKind::Rejected, vec![error])
    }

    #[cold]
    pub fn fail(&self, kind: ErrorKind, errors: Vec<shc_base::Diagnostic>) -> Error {
        let diagnostics = self.warnings.iter().cloned().chain(locate_all(&self.origin.sources, errors));
        self.origin.error(kind, diagnostics.collect())
    }
}
