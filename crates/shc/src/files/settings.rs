//! The `[shc]` table of `wesl.toml`: a project's options, which builds and the editor share.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use shc_base::quote;
use toml::de::{DeTable, DeValue};

use super::manifest::{Checked, Trail, Value, existing_folder, fault, string};
use crate::{Define, Dialect, Options, Severity};

pub(super) const TABLE: &str = "shc";
const KEYS: [&str; 4] = ["dialect", "flags", "packages", "diagnostics"];
const DIALECTS: [(&str, Dialect); 2] = [("wgsl", Dialect::Wgsl), ("wgpu", Dialect::Wgpu)];
const SEVERITIES: [(&str, Option<Severity>); 4] = [
    ("error", Some(Severity::Error)),
    ("warning", Some(Severity::Warning)),
    ("info", Some(Severity::Info)),
    ("off", None),
];

#[derive(Default)]
pub(super) struct Settings {
    dialect: Option<Dialect>,
    defines: Vec<(String, Define)>,
    filters: Vec<(String, Option<Severity>)>,
    pub packages: Vec<(String, PathBuf)>,
}

impl Settings {
    pub fn parse(manifest: &DeTable<'_>, folder: &Path, trail: &mut Trail) -> Checked<Self> {
        let mut settings = Self::default();
        let Some(own) = manifest.get(TABLE) else { return Ok(settings) };
        for (key, value) in table(own, TABLE)? {
            match &**key.get_ref() {
                "dialect" => settings.dialect = Some(one_of(value, "dialect", &DIALECTS)?),
                "flags" => {
                    for (name, value) in table(value, "flags")? {
                        if !shc_frontend::is_name(name.get_ref()) {
                            return Err(fault(name.span(), "a flag's name is an identifier, and not a keyword"));
                        }
                        settings.defines.push((name.get_ref().to_string(), define(value)?));
                    }
                }
                "packages" => {
                    for (name, value) in table(value, "packages")? {
                        let name = name.get_ref();
                        settings.packages.push((name.to_string(), existing_folder(value, name, folder, trail)?));
                    }
                }
                "diagnostics" => settings.add_filters(table(value, "diagnostics")?, "")?,
                other => {
                    let error = fault(key.span(), format!("`[{TABLE}]` has no key {}", quote(other)));
                    return Err(error
                        .note(format!("its keys are {}", KEYS.map(quote).join(", ")))
                        .suggest(other, KEYS)
                        .into());
                }
            }
        }
        Ok(settings)
    }

    fn add_filters(&mut self, rules: &DeTable<'_>, prefix: &str) -> Checked<()> {
        for (key, value) in rules {
            let rule = format!("{prefix}{}", key.get_ref());
            // Without quotes, TOML reads `shc.unused_variable` as a key of the table `shc`.
            if let Some(rules) = value.get_ref().as_table().filter(|_| prefix.is_empty()) {
                self.add_filters(rules, &format!("{rule}."))?;
                continue;
            }
            crate::check::known_rule(&rule).map_err(|error| {
                Box::new(shc_base::Diagnostic { help: error.help, ..*fault(key.span(), error.message) })
            })?;
            let severity = one_of(value, &rule, &SEVERITIES)?;
            self.filters.push((rule, severity));
        }
        Ok(())
    }

    /// The options, with each setting that they do not make themselves.
    pub fn apply<'a>(&self, options: &'a Options) -> Cow<'a, Options> {
        let mut options = Cow::Borrowed(options);
        if let Some(dialect) = self.dialect.filter(|_| !options.is_dialect_given) {
            options = Cow::Owned(options.into_owned().dialect(dialect));
        }
        for (name, value) in &self.defines {
            if options.defines.iter().all(|(given, _)| given != name) {
                options.to_mut().defines.push((name.clone(), *value));
                options.to_mut().project_defines += 1;
            }
        }
        for (rule, severity) in &self.filters {
            if options.filters.iter().all(|(given, _)| given != rule) {
                // Of two spellings of one rule, the later holds.
                options.to_mut().filters.insert(0, (rule.clone(), *severity));
            }
        }
        options
    }
}

fn table<'a, 'text>(value: &'a Value<'text>, key: &str) -> Checked<&'a DeTable<'text>> {
    value.get_ref().as_table().ok_or_else(|| fault(value.span(), format!("`{key}` must be a table")))
}

fn one_of<T: Copy>(value: &Value<'_>, key: &str, choices: &[(&str, T)]) -> Checked<T> {
    let given = string(value, key)?;
    choices.iter().find(|(name, _)| *name == given).map(|&(_, choice)| choice).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|(name, _)| quote(name)));
        fault(value.span(), format!("{} must be one of {}", quote(key), names.join(", ")))
    })
}

fn define(value: &Value<'_>) -> Checked<Define> {
    let define = match value.get_ref() {
        DeValue::Boolean(flag) => Some(Define::Flag(*flag)),
        DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix()).ok().map(Define::Int),
        DeValue::Float(number) => {
            number.as_str().parse().ok().filter(|number: &f64| number.is_finite()).map(Define::Float)
        }
        DeValue::String(_) | DeValue::Datetime(_) | DeValue::Array(_) | DeValue::Table(_) => None,
    };
    define.ok_or_else(|| fault(value.span(), "a flag is `true`, `false` or a finite 64-bit number, with no quotes"))
}
