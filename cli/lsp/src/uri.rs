//! Paths and the URIs that name them.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode, utf8_percent_encode};
use serde_json::Value;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_');

/// Some editors leave characters such as `[` and `é` unescaped, which the URI grammar forbids.
pub fn from_json(value: &Value) -> Option<Uri> {
    let text = value.as_str()?;
    let escaped = || percent_encode(&Vec::from_iter(percent_decode_str(text)), ESCAPED).to_string().parse().ok();
    text.parse().ok().or_else(escaped)
}

/// The paths of a list of workspace folders.
pub fn folders(list: &Value) -> Vec<PathBuf> {
    list.as_array().into_iter().flatten().filter_map(|folder| Some(to_path(&from_json(&folder["uri"])?))).collect()
}

/// A buffer that is no file, such as `untitled:1`, gets a path that is in no project.
pub fn to_path(uri: &Uri) -> PathBuf {
    let Some(rest) = uri.as_str().strip_prefix("file:") else {
        return Path::new("/<unsaved>")
            .join(utf8_percent_encode(uri.as_str(), NON_ALPHANUMERIC).to_string())
            .with_extension(if uri.as_str().ends_with(".wesl") { "wesl" } else { "wgsl" });
    };
    let path = percent_decode_str(rest).decode_utf8_lossy();
    let local = path.strip_prefix("//localhost").or_else(|| path.strip_prefix("//")).filter(|it| it.starts_with('/'));
    match local.unwrap_or(&path) {
        with_drive if cfg!(windows) && with_drive.get(2..3) == Some(":") => with_drive[1..].into(),
        path => path.into(),
    }
}

/// As [`to_path`], but a buffer that is no file may be WESL whatever its name. `is_wesl` gets the path that it would have.
pub fn of_buffer(uri: &Uri, is_wesl: impl FnOnce(&Path) -> bool) -> PathBuf {
    let path = to_path(uri);
    let as_wesl = path.with_extension("wesl");
    if !uri.as_str().starts_with("file:") && is_wesl(&as_wesl) { as_wesl } else { path }
}

pub fn from_path(path: &Path) -> Option<Uri> {
    let path = std::path::absolute(path).ok()?;
    let text = match path.to_str()? {
        text if cfg!(windows) => text.replace(r"\\?\UNC", r"\").replace(r"\\?\", "").replace('\\', "/"),
        text => text.to_owned(),
    };
    let slashes = if text.starts_with("//") {
        ""
    } else if text.starts_with('/') {
        "//"
    } else {
        "///"
    };
    format!("file:{slashes}{}", utf8_percent_encode(&text, ESCAPED)).parse().ok()
}
