//! Reflection as versioned JSON.

use std::io::{Error, ErrorKind, Result};

use serde::{Deserialize, Serialize};

use super::Reflection;

/// Raised only when a field is removed or changes its meaning.
const VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    #[serde(flatten)]
    reflection: &'a Reflection,
}

#[derive(Deserialize)]
struct Header {
    version: u32,
}

impl Reflection {
    /// The JSON that `shc reflect` prints.
    pub fn to_json(&self) -> String {
        let document = Document { version: VERSION, reflection: self };
        serde_json::to_string_pretty(&document).expect("reflection has no map whose keys are not strings") + "\n"
    }

    /// Reads what [`to_json`](Self::to_json) wrote, in this release or an earlier one.
    pub fn from_json(json: &str) -> Result<Self> {
        match serde_json::from_str(json)? {
            Header { version: VERSION } => Ok(serde_json::from_str(json)?),
            Header { version } => {
                let message = format!("the reflection is of version {version}, but this shc reads version {VERSION}");
                Err(Error::new(ErrorKind::InvalidData, message))
            }
        }
    }
}
