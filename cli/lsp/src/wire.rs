//! Messages from a stream of bytes. `lsp-server`'s own reader stops at the first malformed one, and this does not.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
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
    fn invalid(id: Value, reason: &str) -> Self {
        let id = if id.is_string() || id.is_number() { id } else { Value::Null };
        Self { id, code: ErrorCode::InvalidRequest, reason: reason.into() }
    }

    pub fn answer(self, output: &mut impl Write) -> io::Result<()> {
        let error = json!({ "code": self.code as i32, "message": self.reason });
        let body = json!({ "jsonrpc": "2.0", "id": self.id, "error": error }).to_string();
        write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        output.flush()
    }
}

/// Absent at the end of the input.
pub fn read(input: &mut impl BufRead) -> Option<Result<Message, Malformed>> {
    let length = read_header(input)?;
    if length > MOST_BYTES {
        return Some(Err(Malformed::invalid(Value::Null, &format!("a message is at most {MOST_BYTES} bytes"))));
    }
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    let body = String::from_utf8_lossy(&body);
    Some(match body.parse().or_else(|_| without_lone_surrogates(&body).parse()) {
        Ok(value) => message(value),
        Err(error) => Err(Malformed { id: Value::Null, code: ErrorCode::ParseError, reason: format!("{error}") }),
    })
}

fn message(value: Value) -> Result<Message, Malformed> {
    let Value::Object(mut fields) = value else {
        return Err(Malformed::invalid(Value::Null, "a message is an object"));
    };
    let params = fields.remove("params").unwrap_or_default();
    match (fields.remove("method"), fields.remove("id")) {
        (Some(Value::String(method)), None) => Ok(Notification { method, params }.into()),
        (Some(Value::String(method)), Some(id)) => match request_id(&id) {
            Some(id) => Ok(Request { id, method, params }.into()),
            None => Err(Malformed::invalid(id, "an id is a string or an integer of 32 bits")),
        },
        // A response is never answered, whatever its form: the editor would take that for the answer to its own request.
        (None, id) if fields.contains_key("result") || fields.contains_key("error") => {
            let id = id.as_ref().and_then(request_id).unwrap_or_else(|| String::new().into());
            Ok(Response { id, response_result: Ok(fields.remove("result").unwrap_or_default()) }.into())
        }
        (_, id) => Err(Malformed::invalid(id.unwrap_or_default(), "a request has a method")),
    }
}

fn request_id(id: &Value) -> Option<RequestId> {
    id.as_str().map(|text| text.to_owned().into()).or_else(|| Some(i32::try_from(id.as_i64()?).ok()?.into()))
}

/// An editor's buffer may hold half of a surrogate pair, which a Rust string cannot. U+FFFD takes the same one column.
fn without_lone_surrogates(json: &str) -> String {
    const ESCAPE: usize = r"\u0000".len();
    let unit = |at: usize| u16::from_str_radix(json.get(at..at + ESCAPE)?.strip_prefix(r"\u")?, 16).ok();
    let (mut mended, mut next) = (json.to_owned(), 0);
    for (at, _) in json.match_indices('\\') {
        next = match (unit(at), unit(at + ESCAPE)) {
            _ if at < next => next,
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => at + 2 * ESCAPE,
            (Some(0xD800..0xE000), _) => {
                mended.replace_range(at..at + ESCAPE, r"\uFFFD");
                at + ESCAPE
            }
            _ => at + 2,
        };
    }
    mended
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
