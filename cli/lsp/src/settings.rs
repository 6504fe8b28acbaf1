//! The editor's settings. They have the keys of `wesl.toml`'s `[shc]` table, and hold over it.

use std::path::Path;

use lsp_types::{ConfigurationItem, ConfigurationParams, request};
use serde_json::Value;
use shc::{Define, Dialect, Options, Severity};
use shc_ide::format::Style;

use crate::Server;

const KEYS: [&str; 6] = ["dialect", "diagnostics", "flags", "format", "packages", "wesl"];

/// shc's table, which is under `shc` or stands alone. Editors also send empty tables and other servers' settings, and
/// those must not undo what was given at the start.
pub fn ours(settings: &Value) -> Option<&Value> {
    let has_our_keys = KEYS.iter().any(|key| settings.get(key).is_some());
    settings.get("shc").or(has_our_keys.then_some(settings))
}

impl Server {
    pub(super) fn ask_for_settings(&mut self) {
        if self.client.can_give_settings {
            let items = vec![ConfigurationItem { scope_uri: None, section: Some("shc".into()) }];
            self.settings_request = Some(self.ask::<request::WorkspaceConfiguration>(ConfigurationParams { items }));
        }
    }

    pub(super) fn change_settings(&mut self, settings: &Value) {
        if ours(settings).is_some_and(|new| *new != self.settings) {
            self.configure(settings);
            self.look_again();
        }
    }

    /// A setting that is wrong is reported, and the others still apply.
    pub(super) fn configure(&mut self, settings: &Value) {
        let Some(settings) = ours(settings) else { return };
        self.settings = settings.clone();
        let root = self.workspace.folders_mut().first().cloned().unwrap_or_default();
        let (mut options, mut style) = (Options::default(), Style::default());
        for (key, value) in settings.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
            let entries = match value {
                Value::Object(table) => Vec::from_iter(table.iter().map(|(name, value)| (name.as_str(), value))),
                // Lua has one empty table for both.
                Value::Array(list) if list.is_empty() => Vec::new(),
                _ => vec![("", value)],
            };
            for (name, value) in entries.into_iter().filter(|(_, value)| !value.is_null()) {
                match apply(options.clone(), &mut style, &root, (key, name), value) {
                    Ok(changed) => options = changed,
                    Err(wanted) => {
                        let dot = if name.is_empty() { "" } else { "." };
                        self.warn(format!("shc: the setting `{key}{dot}{name}` is ignored: {wanted}"));
                    }
                }
            }
        }
        self.style = style;
        self.workspace.set_options(options);
    }
}

fn apply(
    options: Options,
    style: &mut Style,
    root: &Path,
    key: (&str, &str),
    value: &Value,
) -> Result<Options, String> {
    let number = |least: u64, most| {
        let number = value.as_u64().filter(|number| (least..=most).contains(number));
        number.map(|number| number as usize).ok_or(format!("it must be a number from {least} to {most}"))
    };
    let options = match (key, value.as_str()) {
        (("dialect", ""), Some("wgsl")) => options.dialect(Dialect::Wgsl),
        (("dialect", ""), Some("wgpu")) => options.dialect(Dialect::Wgpu),
        (("dialect", _), _) => return Err("it must be `wgsl` or `wgpu`".into()),
        (("wesl", ""), _) => options.wesl(value.as_bool().ok_or("it must be `true` or `false`")?),
        (("flags" | "packages" | "diagnostics" | "format", ""), _) => return Err("it must be a table".into()),
        (("flags", name), _) => options.define(name, define(value).ok_or("it must be `true`, `false` or a number")?),
        (("packages", name), folder) => {
            let folder = folder.map(|folder| root.join(folder)).filter(|folder| folder.is_dir());
            options.package(name, folder.ok_or("it must be the path of a folder")?)
        }
        (("diagnostics", rule), Some("off")) => options.diagnostic(rule, None),
        (("diagnostics", rule), Some("info")) => options.diagnostic(rule, Some(Severity::Info)),
        (("diagnostics", rule), Some("warning")) => options.diagnostic(rule, Some(Severity::Warning)),
        (("diagnostics", rule), Some("error")) => options.diagnostic(rule, Some(Severity::Error)),
        (("diagnostics", _), _) => return Err("it must be `error`, `warning`, `info` or `off`".into()),
        (("format", "width"), _) => {
            style.width = number(20, 1000)?;
            options
        }
        (("format", "indent"), _) => {
            style.indent = number(1, 16)?;
            options
        }
        // The editor keeps settings of its own here too.
        _ => options,
    };
    shc::check("", &options).map_err(|error| error.diagnostics()[0].message().to_owned())?;
    Ok(options)
}

fn define(value: &Value) -> Option<Define> {
    value.as_bool().map(Define::Flag).or(value.as_i64().map(Define::Int)).or(value.as_f64().map(Define::Float))
}
