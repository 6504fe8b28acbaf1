//! Reflection as versioned JSON.

use std::io::{Error, ErrorKind, Result};

use serde::{Deserialize, Serialize};
use shc_types::TexelFormat;

use super::{Reflection, Type, formats};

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
            Header { version: VERSION } => Ok(with_view_formats(serde_json::from_str(json)?)),
            Header { version } => {
                let message = format!("the reflection is of version {version}, but this shc reads version {VERSION}");
                Err(Error::new(ErrorKind::InvalidData, message))
            }
        }
    }
}

/// The first release wrote no view formats, which follow from the texel formats.
fn with_view_formats(mut reflection: Reflection) -> Reflection {
    for binding in reflection.entry_points.iter_mut().flat_map(|entry_point| &mut entry_point.bindings) {
        if let Type::StorageTexture { format, view_format, .. } = &mut binding.ty
            && let Some(format) = TexelFormat::from_name(format).filter(|_| view_format.name.is_empty())
        {
            *view_format = formats::view_format(format);
        }
    }
    reflection
}
