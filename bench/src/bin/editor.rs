//! Times the language server as someone types, beside a cold `shc check`, and watches its memory.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use clap::Parser;
use serde_json::{Map, Value, json};
use shc_bench::Result;

/// Types a statement into a shader key by key, deletes it, and starts again. Every other time, each key also asks for
/// completions.
#[derive(Parser)]
struct Args {
    /// A valid shader. The statement goes before the last line that has a `return`, or else a `}`
    shader: PathBuf,
    /// The `shc` command
    #[arg(long, default_value = "target/release/shc")]
    shc: PathBuf,
    /// What to type. `#` stands for a number that changes each time, so that the text does not repeat
    #[arg(long, default_value = "let typed# = vec4f(1.0).xyz * 0.5;")]
    statement: String,
    /// How many keys to press
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(100..))]
    edits: u32,
    /// As for `shc check`
    #[arg(long, default_value = "wgsl")]
    dialect: String,
    /// As for `shc check`
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// As for `shc check`
    #[arg(long = "package", value_name = "NAME=DIR")]
    packages: Vec<String>,
}

/// The cold checks are spread among the keys, so that a busy machine slows both alike.
const KEYS_PER_CHECK: u32 = 25;
const MEMORY_READINGS: u32 = 10;

#[derive(Default)]
struct Times {
    checks: Vec<Duration>,
    diagnostics: Vec<Duration>,
    names: Vec<Duration>,
    members: Vec<Duration>,
}

fn main() -> ExitCode {
    shc_bench::exit_code(run(&Args::parse()))
}

fn run(args: &Args) -> Result<()> {
    let text = shc::Source::open(&args.shader)?.text().to_owned();
    let at = text.rfind("return").or(text.rfind('}')).ok_or("the shader has no function")?;
    let mut editor = Editor::open(args, &text, text[..at].matches('\n').count())?;
    let (mut times, mut memory, mut keys) = (Times::default(), Vec::new(), 0);
    for turn in 0.. {
        let statement = args.statement.replace('#', &turn.to_string());
        for (at, key) in statement.char_indices().take((args.edits - keys) as usize) {
            if keys % KEYS_PER_CHECK == 0 {
                times.checks.push(cold_check(args)?);
            }
            let start = Instant::now();
            editor.replace(editor.column, &key.to_string())?;
            if turn % 2 == 1 && (key == '.' || key == '_' || key.is_alphanumeric()) {
                let before_word =
                    statement[..at + key.len_utf8()].trim_end_matches(|c: char| c == '_' || c.is_alphanumeric());
                let list = if before_word.ends_with('.') { &mut times.members } else { &mut times.names };
                // An empty list, as within a number or a new name, would flatter the figure.
                list.extend(editor.complete()?.map(|end| end - start));
                editor.diagnostics()?;
            } else {
                times.diagnostics.push(editor.diagnostics()? - start);
            }
            keys += 1;
            if keys % (args.edits / MEMORY_READINGS) == 0 {
                memory.push((keys, resident_kib(editor.server.id())?));
            }
        }
        if keys == args.edits {
            break;
        }
        editor.expect_no_error()?;
        editor.replace(0, "")?;
        editor.diagnostics()?;
    }
    report(times, &memory)
}

fn report(times: Times, memory: &[(u32, u64)]) -> Result<()> {
    println!("{:32}{:>8}{:>12}{:>12}", "", "samples", "median ms", "95th ms");
    for (title, mut times) in [
        ("one cold `shc check`", times.checks),
        ("edit to diagnostics", times.diagnostics),
        ("edit to completion of a name", times.names),
        ("edit to completion of a member", times.members),
    ] {
        times.sort();
        let last = times.len().checked_sub(1).ok_or(format!("the statement gave no {title}"))?;
        let percentile = |rank: usize| times[(last * rank).div_ceil(100)].as_secs_f64() * 1e3;
        println!("{title:32}{:8}{:12.2}{:12.2}", times.len(), percentile(50), percentile(95));
    }
    println!("\n{:>8}{:>16}", "edits", "resident KiB");
    memory.iter().for_each(|(edits, kib)| println!("{edits:8}{kib:16}"));
    Ok(())
}

fn cold_check(args: &Args) -> Result<Duration> {
    let mut command = Command::new(&args.shc);
    command.arg("check").arg(&args.shader).args(["--dialect", &args.dialect]);
    command.args(args.defines.iter().map(|define| format!("-D{define}")));
    command.args(args.packages.iter().map(|package| format!("--package={package}")));
    let start = Instant::now();
    shc_bench::finish(command.stderr(Stdio::null()))?;
    Ok(start.elapsed())
}

fn resident_kib(process: u32) -> Result<u64> {
    let done = Command::new("ps").args(["-o", "rss=", "-p", &process.to_string()]).output()?;
    Ok(String::from_utf8(done.stdout)?.trim().parse()?)
}

fn uri(path: &Path) -> Result<String> {
    let escape = |&byte: &u8| match byte {
        b'/' | b'.' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    let path = path.canonicalize()?;
    Ok(format!("file://{}", String::from_iter(path.as_os_str().as_encoded_bytes().iter().map(escape))))
}

/// The command line's flags, as the editor's settings.
fn settings(args: &Args) -> Result<Value> {
    let (mut flags, mut packages) = (Map::new(), Map::new());
    for define in &args.defines {
        let (name, value) = define.split_once('=').unwrap_or((define, "true"));
        flags.insert(name.into(), value.parse()?);
    }
    for package in &args.packages {
        let (name, folder) = package.split_once('=').ok_or("a package is NAME=DIR")?;
        packages.insert(name.into(), folder.into());
    }
    Ok(json!({ "dialect": args.dialect, "flags": flags, "packages": packages }))
}

/// A client with one open buffer. Its clock stops when a message has arrived, before it is parsed.
struct Editor {
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    uri: String,
    version: i64,
    line: usize,
    column: usize,
    /// The latest diagnostics, and when they came.
    published: (Value, Instant),
}

impl Editor {
    fn open(args: &Args, text: &str, line: usize) -> Result<Self> {
        let uri = uri(&args.shader)?;
        let mut command = Command::new(&args.shc);
        let spawned = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut server = spawned.map_err(|error| format!("cannot run {}: {error}", args.shc.display()))?;
        let (input, output) = server.stdin.take().zip(server.stdout.take()).ok_or("the server has no pipes")?;
        let (output, published) = (BufReader::new(output), (Value::Null, Instant::now()));
        let mut editor = Self { server, input, output, uri, version: 0, line, column: 0, published };
        let root = self::uri(Path::new("."))?;
        editor.request(
            "initialize",
            json!({ "capabilities": {}, "rootUri": root, "initializationOptions": settings(args)? }),
        )?;
        editor.send(json!({ "method": "initialized", "params": {} }))?;
        let document = json!({ "uri": editor.uri, "languageId": "wesl", "version": 0, "text": text });
        editor.send(json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }))?;
        editor.diagnostics()?;
        editor.expect_no_error()?;
        Ok(editor)
    }

    fn send(&mut self, mut message: Value) -> Result<()> {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        Ok(self.input.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?)
    }

    fn receive(&mut self) -> Result<(Value, Instant)> {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            if self.output.read_line(&mut header)? == 0 {
                return Err("the server has ended".into());
            }
        }
        let mut body = vec![0; header.trim_start_matches("Content-Length:").trim().parse()?];
        self.output.read_exact(&mut body)?;
        let (time, message) = (Instant::now(), serde_json::from_slice::<Value>(&body)?);
        match message["method"].as_str() {
            Some("textDocument/publishDiagnostics") => self.published = (message["params"].clone(), time),
            Some("window/showMessage") => return Err(message["params"]["message"].to_string().into()),
            Some(_) | None => {}
        }
        Ok((message, time))
    }

    fn request(&mut self, method: &str, params: Value) -> Result<(Value, Instant)> {
        self.send(json!({ "id": self.version, "method": method, "params": params }))?;
        loop {
            let (mut message, time) = self.receive()?;
            match (message.get("method"), message.get("error")) {
                (None, None) => return Ok((message["result"].take(), time)),
                (None, Some(error)) => return Err(format!("{method} failed: {error}").into()),
                (Some(_), _) => {}
            }
        }
    }

    fn position(&self, column: usize) -> Value {
        json!({ "line": self.line, "character": column })
    }

    /// Puts `text` in the place of what lies between the column `from` and the cursor.
    fn replace(&mut self, from: usize, text: &str) -> Result<()> {
        let change =
            json!({ "range": { "start": self.position(from), "end": self.position(self.column) }, "text": text });
        (self.version, self.column) = (self.version + 1, from + text.encode_utf16().count());
        let params =
            json!({ "textDocument": { "uri": self.uri, "version": self.version }, "contentChanges": [change] });
        self.send(json!({ "method": "textDocument/didChange", "params": params }))
    }

    /// When the diagnostics of the latest edit came.
    fn diagnostics(&mut self) -> Result<Instant> {
        while self.published.0["version"] != self.version {
            self.receive()?;
        }
        Ok(self.published.1)
    }

    /// When the list came, unless it is empty.
    fn complete(&mut self) -> Result<Option<Instant>> {
        let params = json!({ "textDocument": { "uri": self.uri }, "position": self.position(self.column) });
        let (list, time) = self.request("textDocument/completion", params)?;
        Ok(list.get(0).map(|_| time))
    }

    /// A shader whose imports fail would be quick to check.
    fn expect_no_error(&self) -> Result<()> {
        match self.published.0["diagnostics"].as_array().into_iter().flatten().find(|it| it["severity"] == 1) {
            Some(error) => Err(format!("the server reports {}", error["message"]).into()),
            None => Ok(()),
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill().and_then(|()| self.server.wait());
    }
}
