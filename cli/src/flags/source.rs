//! The flags that say how to read a shader.

use std::path::{Path, PathBuf};

use clap::Args;
use shc::{Define, Dialect, Error, Options, Severity, Shader};

use super::values::{Parsed, accepted, assignment, define, one_of};
use crate::files::input;

#[derive(Args)]
#[command(next_help_heading = "Source")]
pub struct SourceFlags {
    /// The language to read: exactly WGSL, or all that wgpu accepts [default: wgsl]
    #[arg(long, value_parser = one_of(DIALECTS))]
    dialect: Option<Dialect>,
    /// Read the input as WESL, whatever its extension
    #[arg(long)]
    wesl: bool,
    /// Supply `constants::NAME`, and set a flag for `@if` unless the value is `false` or 0
    #[arg(short = 'D', long = "define", value_name = "NAME[=VALUE]", value_parser = define)]
    defines: Vec<(String, Define)>,
    /// Say where a package's modules are; the root package is named `package`
    #[arg(long = "package", value_name = "NAME=DIR", value_parser = package)]
    packages: Vec<(String, PathBuf)>,
    /// Make it an error for `@if` to name a flag that is not given
    #[arg(long)]
    strict_features: bool,
    /// Act as if the shader began with `diagnostic(SEVERITY, RULE);`
    #[arg(long = "diagnostic", value_name = "SEVERITY,RULE", value_parser = filter)]
    filters: Vec<(String, Option<Severity>)>,
    /// Reject a shader that has any warning
    #[arg(long)]
    deny_warnings: bool,
    /// Read standard input as if it were this file
    #[arg(long, value_name = "FILE")]
    pub stdin_filename: Option<PathBuf>,
}

const DIALECTS: &[(&str, Dialect)] = &[("wgsl", Dialect::Wgsl), ("wgpu", Dialect::Wgpu)];

impl SourceFlags {
    /// Checks a file, or standard input for `-`.
    pub fn check(&self, path: &Path, options: &Options) -> Result<Shader, Error> {
        input::check(path, self.stdin_filename.as_deref(), options)
    }

    pub fn options(&self) -> Options {
        let mut options =
            Options::default().wesl(self.wesl).strict_features(self.strict_features).deny_warnings(self.deny_warnings);
        options = self.dialect.into_iter().fold(options, Options::dialect);
        options = self.defines.iter().fold(options, |options, (name, value)| options.define(name, *value));
        options = self.packages.iter().fold(options, |options, (name, folder)| options.package(name, folder));
        self.filters.iter().fold(options, |options, (rule, severity)| options.diagnostic(rule, *severity))
    }
}

fn package(text: &str) -> Parsed<(String, PathBuf)> {
    let (name, folder) = assignment(text).ok_or("expected NAME=DIR")?;
    if PathBuf::from(folder).is_dir() { Ok((name, folder.into())) } else { Err("there is no such folder") }
}

fn filter(text: &str) -> Result<(String, Option<Severity>), String> {
    let (severity, rule) = text.split_once(',').ok_or("expected SEVERITY,RULE, such as off,derivative_uniformity")?;
    let severity = match severity.trim() {
        "error" => Some(Severity::Error),
        "warning" => Some(Severity::Warning),
        "info" => Some(Severity::Info),
        "off" => None,
        _ => return Err("the severity must be `error`, `warning`, `info` or `off`".into()),
    };
    accepted(&Options::default().diagnostic(rule.trim(), severity))?;
    Ok((rule.trim().to_owned(), severity))
}
