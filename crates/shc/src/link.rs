//! Runs the WESL linker over the caller's resolvers and packages, noting each file that it touches.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use shc_frontend::wesl::{self, ModuleSource};

use crate::shader::{Origin, Parsed};
use crate::{Define, Error, Options, Source};

/// The name by which a module refers to its own package.
pub(crate) const ROOT_PACKAGE: &str = "package";

/// Links a source that stands at the top of the root package, under a name that nothing can import.
pub(crate) fn text(source: Source, options: &Options) -> Parsed<'static> {
    Linker::new(options).link(&[ROOT_PACKAGE, "<source>"], source)
}

pub(crate) fn module(module: &str, options: &Options) -> Result<Parsed<'static>, Error> {
    let (linker, path) = (Linker::new(options), Vec::from_iter(module.split("::")));
    match linker.find(&path) {
        Ok(source) => Ok(linker.link(&path, source)),
        Err(reason) => {
            let error = io::Error::new(io::ErrorKind::NotFound, format!("cannot load the module `{module}`: {reason}"));
            Err(Error::from(error).depending_on(&linker.seen.borrow().missing))
        }
    }
}

pub(crate) struct Linker<'a> {
    options: &'a Options,
    #[cfg(feature = "fs")]
    pub packages: &'a crate::FileResolver,
    seen: RefCell<Seen>,
}

#[derive(Default)]
struct Seen {
    files: Vec<PathBuf>,
    missing: Vec<PathBuf>,
    unreadable: bool,
    /// The name of each file by its real path, so that two routes to a file give one module.
    names: BTreeMap<PathBuf, String>,
    portable_names: BTreeMap<String, String>,
}

impl<'a> Linker<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self {
            options,
            #[cfg(feature = "fs")]
            packages: &options.packages,
            seen: RefCell::default(),
        }
    }

    pub fn link(self, root_path: &[&str], root: Source) -> Parsed<'static> {
        let defines = self.options.defines.iter().map(|(name, value)| {
            let value = match *value {
                Define::Flag(flag) => wesl::Value::Bool(flag),
                Define::Int(number) => wesl::Value::Int(number),
                Define::Float(number) => wesl::Value::Float(number),
            };
            (name.clone(), value)
        });
        let options = wesl::Options {
            root_path,
            dialect: shc_base::Dialect::Wgsl,
            defines: &Vec::from_iter(defines),
            strict_features: self.options.strict_features,
            filters: &Vec::from_iter(self.options.filters(wesl::Rule::from_name)),
            is_builtin: shc_sema::is_predeclared,
            is_rule: |name| shc_sema::program::Rule::from_name(name).is_some(),
        };
        let root_name = root.name.clone();
        let wesl::Linked { mut sources, warnings, removed, ast } =
            wesl::link(self.admit(root_path, root), &self, &options);
        if sources.files().is_empty() {
            // The root was too large to take in, but the error that says so needs its name.
            sources.add(root_name, "");
        }
        let Seen { files, missing, unreadable, portable_names, .. } = self.seen.into_inner();
        let portable = |name: &str| portable_names.get(name).map_or(name, String::as_str).to_owned();
        let portable_names = sources.files().iter().map(|file| portable(&file.name)).collect();
        Parsed { origin: Origin { sources, portable_names, files, missing }, ast, warnings, removed, unreadable }
    }

    /// The error says where the module was looked for.
    fn find(&self, path: &[&str]) -> Result<Source, String> {
        let module = path.join("::");
        let resolvers = self.options.resolvers.iter().map(|resolver| &*resolver.0);
        #[cfg(feature = "fs")]
        let resolvers = resolvers.chain([self.packages as &dyn crate::Resolver]);
        let found = resolvers.map(|resolver| resolver.resolve(&module)).find_map(Result::transpose);
        let (mut seen, candidates) = (self.seen.borrow_mut(), self.candidates(&module));
        if let Some(Ok(source)) = found {
            let preferred = candidates.iter().position(|file| Some(&**file) == source.path()).unwrap_or(0);
            seen.missing.extend_from_slice(&candidates[..preferred]);
            return Ok(source);
        }
        seen.missing.extend_from_slice(&candidates);
        seen.unreadable |= found.is_some();
        Err(match (found, &candidates[..]) {
            (Some(Err(error)), _) => error.to_string(),
            (_, [wesl, wgsl]) => format!("looked for `{}` and `{}`", wesl.display(), wgsl.display()),
            _ if self.candidates(&format!("{ROOT_PACKAGE}::{module}")).iter().any(|file| file.is_file()) => {
                format!(
                    "no package is named `{}`; a module of the root package is written `package::{module}`",
                    path[0]
                )
            }
            _ if self.options.resolvers.is_empty() => {
                format!("no package is named `{0}`; pass `--package {0}=DIR` to say where it is", path[0])
            }
            _ => format!("no resolver has `{module}`"),
        })
    }

    #[cfg(feature = "fs")]
    fn candidates(&self, module: &str) -> Vec<PathBuf> {
        self.packages.candidates(module)
    }

    #[cfg(not(feature = "fs"))]
    fn candidates(&self, _: &str) -> Vec<PathBuf> {
        Vec::new()
    }

    fn admit(&self, module: &[&str], source: Source) -> ModuleSource {
        let Source { name, text, path: Some(path) } = source else {
            return ModuleSource { name: source.name, text: source.text };
        };
        let Seen { files, names, portable_names, .. } = &mut *self.seen.borrow_mut();
        let name = names.entry(path.canonicalize().unwrap_or_else(|_| path.clone())).or_insert_with(|| {
            let folders = module[..module.len().max(2) - 1].iter().filter(|&&segment| segment != ROOT_PACKAGE);
            let folders: String = folders.flat_map(|folder| [*folder, "/"]).collect();
            portable_names.insert(name.clone(), folders + &path.file_name().unwrap_or_default().to_string_lossy());
            files.push(path);
            name
        });
        ModuleSource { name: name.clone(), text }
    }
}

impl wesl::Resolver for Linker<'_> {
    fn resolve(&self, path: &[&str]) -> Result<ModuleSource, String> {
        Ok(self.admit(path, self.find(path)?))
    }

    #[cfg(feature = "fs")]
    fn renamed(&self, within: &str, name: &str) -> Option<&str> {
        self.packages.renamed(within, name)
    }
}
