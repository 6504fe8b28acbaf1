//! Depfiles. Make and Ninja read one syntax in two ways, so some paths have no spelling that suits both.

use std::io;
use std::path::Path;

/// A rule for both Make and Ninja, saying that `target` is built from `dependencies`.
///
/// It fails for a path that the two would read differently, such as one with `^`. [`DepfileFormat::rule`] takes more.
///
/// ```
/// let rule = shc::build::depfile("out/sky.spv", &["my shaders/sky.wesl", "noise.wesl"])?;
/// assert_eq!(rule, "out/sky.spv: my\\ shaders/sky.wesl noise.wesl\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn depfile(target: impl AsRef<Path>, dependencies: &[impl AsRef<Path>]) -> io::Result<String> {
    rule(target.as_ref(), dependencies, |path, place| {
        match [DepfileFormat::Make, DepfileFormat::Ninja].map(|format| format.spell(path, place)) {
            [Some(make), Some(ninja)] if make == ninja => Ok(make),
            [Some(_), Some(_)] => Err(" for both Make and Ninja; choose one with `--depfile-format`"),
            [Some(_), None] => Err(" for Ninja; `--depfile-format make` writes it for Make alone"),
            [None, Some(_)] => Err(" for Make; `--depfile-format ninja` writes it for Ninja alone"),
            [None, None] => Err(""),
        }
    })
}

/// The program that will read a depfile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DepfileFormat {
    /// GNU Make.
    Make,
    /// Ninja, or CMake with any generator.
    Ninja,
}

/// Where a path stands in a rule.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Target,
    FirstDependency,
    LaterDependency,
}

impl DepfileFormat {
    /// Like [`depfile`], for this program alone. It fails for a path that the program cannot read.
    pub fn rule(self, target: impl AsRef<Path>, dependencies: &[impl AsRef<Path>]) -> io::Result<String> {
        rule(target.as_ref(), dependencies, |path, place| self.spell(path, place).ok_or(""))
    }

    fn spell(self, path: &str, place: Place) -> Option<String> {
        if path.contains(|c: char| c.is_ascii_control() || ";|".contains(c))
            || path.ends_with(['\\', ':'])
            || !self.can_read(path)
        {
            return None;
        }
        // Make takes the line for an assignment if an operator such as `=` or `+=` comes before its second dependency.
        let assigns = place != Place::LaterDependency || path.trim_start_matches(['+', '?', '!', ':']).starts_with('=');
        let (is_make, mut spelled, mut backslashes) = (self == Self::Make, String::new(), 0);
        for (at, c) in path.char_indices() {
            let escape = match c {
                // Backslashes are literal, except for those that lead up to a space.
                ' ' => &"\\".repeat(backslashes + 1),
                '#' => "\\",
                ':' if !cfg!(windows) => "\\",
                '$' => "$",
                '%' if is_make && place == Place::Target => "\\",
                '[' if is_make && path[at..].contains(']') => "\\",
                _ => "",
            };
            if backslashes > 0 && c != ' ' && !escape.is_empty() {
                return None;
            }
            spelled += escape;
            match c {
                '=' if is_make && assigns => spelled += "$(strip =)",
                _ => spelled.push(c),
            }
            backslashes = if c == '\\' { backslashes + 1 } else { 0 };
        }
        Some(spelled)
    }

    fn can_read(self, path: &str) -> bool {
        match self {
            // These mean a home folder, a member of an archive and a group of targets.
            Self::Make => {
                let is_member = path.contains('(') && path.ends_with(')');
                !(path.trim_start_matches("./").starts_with('~') || is_member || path.ends_with('&'))
            }
            // Ninja ends a path at each of these, escaped or not.
            Self::Ninja => !path.contains(['*', '<', '>', '^', '`']),
        }
    }
}

/// The error of `spell` ends the message.
fn rule(
    target: &Path,
    dependencies: &[impl AsRef<Path>],
    spell: impl Fn(&str, Place) -> Result<String, &'static str>,
) -> io::Result<String> {
    let word = |path: &Path, place| {
        path.to_str().ok_or("").and_then(|text| spell(text, place)).map_err(|ending| {
            io::Error::new(io::ErrorKind::InvalidInput, format!("a depfile cannot hold the path {path:?}{ending}"))
        })
    };
    let mut rule = word(target, Place::Target)? + ":";
    for (index, dependency) in dependencies.iter().enumerate() {
        rule.push(' ');
        rule += &word(dependency.as_ref(), if index == 0 { Place::FirstDependency } else { Place::LaterDependency })?;
    }
    Ok(rule + "\n")
}
