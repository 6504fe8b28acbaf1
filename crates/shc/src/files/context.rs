//! A file's project, for an editor: the same packages, settings, link and check as a build, over files that the
//! caller supplies.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shc_base::{Code, Dialect, Severity, SourceMap};
use shc_frontend::ast::Ast;
use shc_frontend::wesl::{self, Linked, ParsedModule, Trace};
use shc_sema::{CheckOptions, Inspection};

use super::{FileResolver, Project, is_wesl, real_folder};
use crate::check::{check_options, explain};
use crate::internal::lints;
use crate::link::{self, ROOT_PACKAGE};
use crate::{Define, Diagnostic, Error, ErrorKind, Options, codes};

pub struct Context {
    /// With the project's settings and packages.
    options: Options,
    module: Vec<String>,
    manifests: Vec<PathBuf>,
    /// Why the project could not be read. The rest is then as if there were none.
    fault: Option<Error>,
}

/// A program as an editor sees it, valid or not.
pub struct Inspected {
    pub sources: SourceMap<'static>,
    pub ast: Ast,
    pub inspection: Inspection,
    /// Empty for plain WGSL.
    pub trace: Trace,
    /// Those of a build.
    pub diagnostics: Vec<shc_base::Diagnostic>,
    /// Whether syntax errors may have cost the tree more than their own places.
    pub is_garbled: bool,
}

impl Context {
    pub fn find(path: &Path, options: &Options) -> Self {
        let (folder, wesl) = (path.parent().unwrap_or(Path::new("")), is_wesl(path, options));
        match Project::find(folder, options, wesl) {
            Ok(project) => Self {
                options: Options {
                    packages: project.packages.clone(),
                    wesl,
                    ..project.settings.apply(options).into_owned()
                },
                module: project.module(path),
                manifests: [&project.trail.read[..], &project.trail.missing].concat(),
                fault: None,
            },
            Err(error) => Self {
                options: Options { wesl, ..options.clone() },
                module: vec![ROOT_PACKAGE.into(), "<source>".into()],
                manifests: error.dependencies().to_vec(),
                fault: Some(error),
            },
        }
    }

    pub fn fault(&self) -> Option<&Error> {
        self.fault.as_ref()
    }

    /// The manifests that were read, and the manifests and folders that were looked for.
    pub fn manifests(&self) -> impl Iterator<Item = &PathBuf> {
        self.manifests.iter()
    }

    pub fn is_wesl(&self) -> bool {
        self.options.wesl
    }

    pub fn dialect(&self) -> Dialect {
        self.options.dialect
    }

    pub fn defines(&self) -> &[(String, Define)] {
        &self.options.defines
    }

    /// The last for a lint holds.
    pub fn lint_filters(&self) -> impl Iterator<Item = (Code, Option<Severity>)> {
        self.options.filters(|rule| Some(lints::find(rule)?.0))
    }

    /// The file's own module path.
    pub fn module(&self) -> &[String] {
        &self.module
    }

    pub fn packages(&self) -> impl Iterator<Item = (&str, &Path)> {
        self.options.packages.packages.iter().map(|(name, folder)| (name.as_str(), folder.as_path()))
    }

    /// The files that could hold a module, in the order of preference.
    pub fn candidates(&self, module: &str) -> Vec<PathBuf> {
        self.options.packages.candidates(module)
    }

    /// The package that `name` stands for in the package `within`, if that is not the one of that name.
    pub fn renamed(&self, within: &str, name: &str) -> Option<&str> {
        self.options.packages.renamed(within, name)
    }

    /// The note that a build gives about a module that it cannot find.
    pub fn why_missing(&self, module: &[&str]) -> String {
        link::why_missing(module, &self.options)
    }

    /// How this file would write the path of the module in another.
    pub fn path_to(&self, file: &Path) -> Option<String> {
        let FileResolver { packages, .. } = &self.options.packages;
        let file = real_folder(file.parent()?)?.join(file.file_stem()?);
        let holders =
            packages.iter().filter_map(|(name, folder)| Some((name, file.strip_prefix(real_folder(folder)?).ok()?)));
        let (name, rest) = holders.min_by_key(|&(name, rest)| (rest.iter().count(), *name != self.module[0]))?;
        let first = if *name == self.module[0] { ROOT_PACKAGE } else { name.rsplit('/').next()? };
        let rest = rest.iter().filter(|_| rest != Path::new(ROOT_PACKAGE));
        let segments = rest.map(|segment| segment.to_str().filter(|segment| shc_frontend::is_name(segment)));
        Some([Some(first)].into_iter().chain(segments).collect::<Option<Vec<_>>>()?.join("::"))
    }

    /// Links and checks the file, which holds `root`.
    pub fn inspect(&self, root: Arc<ParsedModule>, resolver: &dyn wesl::Resolver) -> Inspected {
        let options = &self.options;
        let Linked { sources, parsed, mut warnings, removed, trace, .. } = if self.is_wesl() {
            link::run(root, &Vec::from_iter(self.module.iter().map(String::as_str)), resolver, options, true)
        } else {
            Linked {
                sources: SourceMap::single(root.name().to_owned(), root.text().to_owned()),
                parsed: shc_frontend::Parsed::new(root.text(), options.dialect),
                warnings: Vec::new(),
                removed: Default::default(),
                consulted: Vec::new(),
                trace: None,
            }
        };
        let shc_frontend::Parsed { ast, mut errors, is_garbled } = parsed;
        let check_options = check_options(options).unwrap_or_else(|error| {
            errors.push(error);
            CheckOptions { dialect: options.dialect, ..CheckOptions::default() }
        });
        let mut inspection = shc_sema::inspect(&ast, &check_options);
        errors.extend(inspection.diagnostics.drain(..).filter(|_| !is_garbled));
        warnings.extend(errors.into_iter().map(|error| explain(&sources, &removed, options, error)));
        Inspected { sources, ast, inspection, trace: trace.unwrap_or_default(), diagnostics: warnings, is_garbled }
    }

    /// Fails if one of the diagnostics is an error, or a warning that the options deny.
    pub fn judge(&self, mut diagnostics: Vec<Diagnostic>) -> Result<Vec<Diagnostic>, Error> {
        let has = |severity| diagnostics.iter().any(|diagnostic| diagnostic.severity == severity);
        match (has(crate::Severity::Error), has(crate::Severity::Warning) && self.options.deny_warnings) {
            (false, false) => return Ok(diagnostics),
            (false, true) => {
                let denial = Diagnostic::error(codes::DENIED_WARNINGS, "the shader has warnings, and they are denied");
                diagnostics.push(Diagnostic { file: diagnostics[0].file.clone(), ..denial });
            }
            (true, _) => {}
        }
        Err(self.fault.clone().unwrap_or_else(|| Error::new(ErrorKind::Rejected, diagnostics)))
    }
}
