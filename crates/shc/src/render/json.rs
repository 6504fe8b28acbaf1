//! A diagnostic as one line of JSON.

use serde_json::{Value, json};

use crate::{Diagnostic, Location};

/// Raised only when a field is removed or changes its meaning.
const VERSION: u32 = 1;

pub(super) fn line(diagnostic: &Diagnostic) -> String {
    let labels =
        diagnostic.labels.iter().map(|label| json!({"message": label.message, "location": place(&label.location)}));
    let record = json!({
        "version": VERSION,
        "severity": diagnostic.severity.to_string(),
        "code": diagnostic.code,
        "message": diagnostic.message,
        "file": diagnostic.file(),
        "location": diagnostic.location().map(place),
        "labels": labels.collect::<Value>(),
        "notes": diagnostic.notes,
        "help": diagnostic.help,
    });
    format!("{record}\n")
}

fn place(location: &Location) -> Value {
    json!({
        "file": location.file(),
        "line": location.line(),
        "column": location.column(),
        "end_line": location.end_line(),
        "end_column": location.end_column(),
        "byte_start": location.bytes.start,
        "byte_end": location.bytes.end,
    })
}
