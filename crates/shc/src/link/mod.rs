//! Runs the WESL linker over the caller's resolvers and packages.

mod cache;
mod finder;

use std::io;
use std::sync::{Arc, OnceLock};

pub use cache::SourceCache;
use finder::{Finder, Search, Seen};
use shc_frontend::wesl::{self, ParsedModule, Survey};

use crate::check::{Origin, Parsed};
use crate::{Define, Error, Options, Source};

/// The name by which a module refers to its own package.
pub(crate) const ROOT_PACKAGE: &str = "package";

/// Links a source that stands at the top of the root package, under a name that nothing can import.
pub(crate) fn text(source: Source, options: &Options) -> Parsed<'static> {
    let (finder, path) = (Finder::new(options), [ROOT_PACKAGE, "<source>"]);
    let mut seen = Seen::default();
    let root = seen.admit(&path, finder.cache.parse(source, options.dialect));
    link(finder, seen, &path, root, options)
}

pub(crate) fn module(module: &str, options: &Options) -> Result<Parsed<'static>, Error> {
    let (finder, path) = (Finder::new(options), Vec::from_iter(module.split("::")));
    let mut seen = Seen::default();
    match finder.find(&path, &mut seen) {
        Ok(root) => Ok(link(finder, seen, &path, root, options)),
        Err(reason) => {
            let error = io::Error::new(io::ErrorKind::NotFound, format!("cannot load the module `{module}`: {reason}"));
            Err(Error::from(error).depending_on(&seen.missing))
        }
    }
}

/// Links `file`, or the text that is to take its place, as the module `path` among `packages`.
#[cfg(feature = "fs")]
pub(crate) fn file(
    file: &std::path::Path,
    unsaved: Option<Source>,
    path: &[&str],
    packages: crate::FileResolver,
    options: &Options,
) -> io::Result<Parsed<'static>> {
    let (finder, mut seen) = (Finder { packages, ..Finder::new(options) }, Seen::default());
    let root = match unsaved {
        Some(source) => finder.cache.parse(source, options.dialect),
        None => finder.cache.open(file, options.dialect)?,
    };
    let root = seen.admit(path, root);
    Ok(link(finder, seen, path, root, options))
}

/// What can still be asked of a link once it is made, whether or not it succeeded.
pub(crate) struct Link {
    /// The definitions that it looked at, in the order of their first use. Options that agree on them link alike.
    pub consulted: Vec<String>,
    /// What each of those was defined as.
    pub values: Vec<Option<Define>>,
    modules: Vec<Arc<ParsedModule>>,
    finder: Finder,
    root: Arc<ParsedModule>,
    root_path: String,
    survey: OnceLock<Survey>,
}

impl Link {
    /// The flags that the modules it read mention, in removed code too.
    pub fn flags(&self) -> impl Iterator<Item = &str> {
        self.modules.iter().flat_map(|module| module.flags().map(|(name, _)| name))
    }

    /// What the program could declare and mention under any flags. The first call reads the modules that only
    /// removed code leads to.
    pub fn survey(&self) -> &Survey {
        self.survey.get_or_init(|| {
            let search = Search { finder: &self.finder, seen: Default::default() };
            Survey::new(Arc::clone(&self.root), &Vec::from_iter(self.root_path.split("::")), &search)
        })
    }
}

/// The note about a module that the options' packages do not have.
#[cfg(feature = "editor")]
pub(crate) fn why_missing(module: &[&str], options: &Options) -> String {
    Finder::new(options).find(module, &mut Seen::default()).err().unwrap_or_default()
}

/// The linker itself, under these options.
pub(crate) fn run(
    root: Arc<ParsedModule>,
    root_path: &[&str],
    resolver: &dyn wesl::Resolver,
    options: &Options,
    trace: bool,
) -> wesl::Linked {
    let defines = options.defines.iter().map(|(name, value)| {
        let value = match *value {
            Define::Flag(flag) => wesl::Value::Bool(flag),
            Define::Int(number) => wesl::Value::Int(number),
            Define::Float(number) => wesl::Value::Float(number),
        };
        (name.clone(), value)
    });
    let link_options = wesl::Options {
        root_path,
        defines: &Vec::from_iter(defines),
        strict_features: options.strict_features,
        filters: &Vec::from_iter(options.filters(wesl::Rule::from_name)),
        is_builtin: shc_sema::is_predeclared,
        is_rule: |name| shc_sema::program::Rule::from_option(name).is_some(),
        trace,
    };
    let mut linked = wesl::link(Arc::clone(&root), resolver, &link_options);
    if linked.sources.files().is_empty() {
        // The root was too large to take in, but the error that says so needs its name.
        linked.sources.add(root.name().to_owned(), "");
    }
    linked
}

fn link(finder: Finder, seen: Seen, root_path: &[&str], root: Arc<ParsedModule>, options: &Options) -> Parsed<'static> {
    let search = Search { finder: &finder, seen: seen.into() };
    let wesl::Linked { sources, parsed, warnings, removed, consulted, .. } =
        run(Arc::clone(&root), root_path, &search, options, false);
    let Seen { files, missing, unreadable, portable_names, admitted, .. } = search.seen.into_inner();
    let portable = |name: &str| portable_names.get(name).map_or(name, String::as_str).to_owned();
    let portable_names = sources.files().iter().map(|file| portable(&file.name)).collect();
    let value = |name: &String| options.defines.iter().find(|(given, _)| given == name).map(|&(_, value)| value);
    let link = Some(Arc::new(Link {
        values: consulted.iter().map(value).collect(),
        consulted,
        modules: admitted,
        finder,
        root,
        root_path: root_path.join("::"),
        survey: OnceLock::new(),
    }));
    Parsed {
        origin: Origin { sources, portable_names, files, missing, link },
        tree: parsed,
        warnings,
        removed,
        unreadable,
    }
}
