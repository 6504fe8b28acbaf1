//! Messages from a stream of bytes. `lsp-server`'s own reader stops at the first malformed one, and this does not.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

/// Room for the largest shader, even if all of it is escaped.
const MOST_BYTES: u64 = 128 << 20;

const LENGTH: &str = "content-length:";

/// Something that is not a message.
pub struct Malformed {
    /// Null unless it is JSON that has one.
    id: Value,
    code: ErrorCode,
    reason: String,
}

impl Malformed {
    pub fn answer(self, output: &mut impl Write) -> io::Result<()> {
        let error = json!({ "code": self.code as i32, "message": self.reason });
        let body = json!({ "jsonrpc": "2.0", "id": self.id, "error": error }).to_string();
        write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        output.flush()
    }
}

/// Absent at the end of the input.
pub fn read(input: &mut impl BufRead) -> Option<Result<Message, Malformed>> {
    let malformed = |id, code, reason| Some(Err(Malformed { id, code, reason }));
    let length = read_header(input)?;
    if length > MOST_BYTES {
        return malformed(Value::Null, ErrorCode::InvalidRequest, format!("a message is at most {MOST_BYTES} bytes"));
    }
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    let body = String::from_utf8_lossy(&body);
    match serde_json::from_str(&body).map_err(|_| serde_json::from_str::<Value>(&body)) {
        Ok(message) => Some(Ok(message)),
        Err(Ok(value)) => malformed(value["id"].clone(), ErrorCode::InvalidRequest, "this is not a request".into()),
        Err(Err(error)) => malformed(Value::Null, ErrorCode::ParseError, error.to_string()),
    }
}

/// Skips to the end of the next header that gives a length. What is left of a broken message may precede it on its line.
fn read_header(input: &mut impl BufRead) -> Option<u64> {
    let (mut length, mut line) = (None, Vec::new());
    loop {
        line.clear();
        input.take(MOST_BYTES).read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match line.rsplit_once(LENGTH) {
            Some((_, number)) => length = number.trim().parse().ok(),
            None if length.is_some() && line.trim().is_empty() => return length,
            None => {}
        }
    }
}
