//! The log of a mutation: JSON Lines, with a header line and then one step a line.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{MAX_STEPS, Step};

const FORMAT: &str = "shc-mutate";
const VERSION: u32 = 1;

/// A sequence of steps. [`Display`](fmt::Display) writes its stored form and [`FromStr`] reads it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Log {
    /// The steps, in the order that they apply.
    pub steps: Vec<Step>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
}

/// Why a text is not a [`Log`].
#[derive(Debug)]
pub struct LogError {
    /// The line at fault, counted from 1.
    pub line: usize,
    message: String,
}

impl fmt::Display for LogError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for LogError {}

impl fmt::Display for Log {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = serde_json::to_string(&Header { format: FORMAT.into(), version: VERSION });
        let mut lines = std::iter::once(header).chain(self.steps.iter().map(serde_json::to_string));
        lines.try_for_each(|line| writeln!(f, "{}", line.map_err(|_| fmt::Error)?))
    }
}

impl FromStr for Log {
    type Err = LogError;

    fn from_str(text: &str) -> Result<Self, LogError> {
        let mut lines = (1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty());
        let (line, header) = lines.next().unwrap_or((1, ""));
        check_header(header).map_err(|message| LogError { line, message })?;
        let mut steps = Vec::new();
        for (line, text) in lines {
            if steps.len() == MAX_STEPS {
                return Err(LogError { line, message: format!("a log may hold at most {MAX_STEPS} steps") });
            }
            steps.push(serde_json::from_str(text).map_err(|error| LogError { line, message: describe(&error) })?);
        }
        Ok(Self { steps })
    }
}

fn check_header(text: &str) -> Result<(), String> {
    match serde_json::from_str::<Header>(text).ok().filter(|header| header.format == FORMAT) {
        Some(Header { version: VERSION, .. }) => Ok(()),
        Some(Header { version, .. }) => {
            Err(format!("the log has version {version}, and this shc reads version {VERSION}"))
        }
        None => {
            Err(format!("not a mutation log: it should start with {{\"format\":\"{FORMAT}\",\"version\":{VERSION}}}"))
        }
    }
}

/// serde's message without its position, which is always in "line 1", and with the log's control characters escaped.
fn describe(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    cause.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}
