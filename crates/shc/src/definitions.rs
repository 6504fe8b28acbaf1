//! Definitions that would otherwise do nothing in silence: those that are misspelled, and those that come too late.

use std::collections::BTreeSet;

use shc_base::{Diagnostic, Severity, nearest, quote};

use crate::link::Link;
use crate::{Define, Options, codes};

/// More would match the siblings in a family of long names, such as `MAX_RECT_LIGHTS` and `MAX_POINT_LIGHTS`.
const MOST_TYPOS: usize = 2;

/// The names that were given, and those that shaders mention.
#[derive(Default)]
pub(crate) struct Spellings {
    /// By the caller. A project's own flags are meant for all its shaders, so most shaders pass over some.
    asked: BTreeSet<String>,
    defined: BTreeSet<String>,
    mentioned: BTreeSet<String>,
}

impl Spellings {
    /// Gives whether every name that was asked for so far is known to be mentioned.
    pub fn add_link(&mut self, link: &Link, options: &Options) -> bool {
        let names = options.defines.iter().map(|(name, _)| name.as_str());
        insert(&mut self.asked, names.clone().take(options.defines.len() - options.project_defines));
        insert(&mut self.defined, names);
        insert(&mut self.mentioned, link.consulted.iter().map(String::as_str));
        self.asked.is_subset(&self.mentioned)
    }

    pub fn add_mentions<'a>(&mut self, names: impl Iterator<Item = &'a str>) {
        insert(&mut self.mentioned, names);
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        let warning = |name: &String| {
            let meant = nearest(name, self.mentioned.difference(&self.defined).map(String::as_str))?;
            (strsim::osa_distance(&name.to_lowercase(), &meant.to_lowercase()) <= MOST_TYPOS).then(|| {
                Diagnostic::error(
                    codes::UNUSED_DEFINITION,
                    None,
                    format!("{} is defined, but no file mentions it", quote(name)),
                )
                .severity(Severity::Warning)
                .help(format!("did you mean {}?", quote(meant)))
            })
        };
        self.asked.difference(&self.mentioned).filter_map(warning).collect()
    }
}

fn insert<'a>(set: &mut BTreeSet<String>, names: impl Iterator<Item = &'a str>) {
    for name in names {
        if !set.contains(name) {
            set.insert(name.to_owned());
        }
    }
}

/// Warns of each definition that no file mentions, and that is a near miss of one that a file does. Builds that share
/// a cache are judged together, so they only add to its record.
pub(crate) fn misspelled(link: &Link, options: &Options) -> Vec<Diagnostic> {
    if let Some(cache) = &options.cache {
        cache.record_spellings(link, options);
        return Vec::new();
    }
    let mut spellings = Spellings::default();
    if options.defines.is_empty() || spellings.add_link(link, options) {
        return Vec::new();
    }
    // Files that only removed code imports may mention a name too. They are read only if some name looks misspelled.
    spellings.add_mentions(link.flags());
    if spellings.warnings().is_empty() {
        return Vec::new();
    }
    spellings.add_mentions(link.survey().mentioned().iter().map(String::as_str));
    spellings.warnings()
}

/// Fails if the options define something in a way that would have changed a shader that is already checked.
pub(crate) fn check_unchanged(link: &Link, options: &Options) -> Result<(), Diagnostic> {
    for (name, earlier) in link.consulted.iter().zip(&link.values) {
        let Some(&(_, value)) = options.defines.iter().find(|(given, _)| given == name) else { continue };
        // A shader that checked without the definition can only have used it as a flag that is off.
        if earlier.map_or(value.is_set(), |earlier| earlier.bits() != value.bits()) {
            let earlier = earlier.map_or("without it".into(), |earlier| format!("with `{earlier}`"));
            let message = format!("{} is defined as `{value}`, but the shader was checked {earlier}", quote(name));
            let error = Diagnostic::error(codes::INVALID_OPTION, None, message);
            return Err(error.help("definitions apply when a shader is checked, so check it again with this one"));
        }
    }
    Ok(())
}

impl Define {
    fn is_set(self) -> bool {
        match self {
            Self::Flag(flag) => flag,
            Self::Int(number) => number != 0,
            Self::Float(number) => number != 0.0,
        }
    }
}
