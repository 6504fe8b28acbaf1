//! `shc fmt`.

use std::fs::File;
use std::io::{self, Read};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use shc::Error;
use shc_ide::format::{self, Style};
use similar::TextDiff;

use crate::files::{input, output, paths};
use crate::parallel;
use crate::report::{Reporter, Status};

#[derive(Args)]
pub struct FmtArgs {
    /// Shaders or folders of them, to format in place, or `-` to read standard input and write standard output
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// Change nothing: print what would change as a diff, and exit with 1 if anything would
    #[arg(long)]
    check: bool,
    /// The number of characters that a line should fit in
    #[arg(long, value_name = "N", default_value_t = Style::default().width as u16, value_parser = value_parser!(u16).range(20..=1000))]
    width: u16,
    /// The number of spaces for each level of nesting
    #[arg(long, value_name = "N", default_value_t = Style::default().indent as u8, value_parser = value_parser!(u8).range(1..=16))]
    indent: u8,
    /// How many inputs to work on at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
}

pub fn run(args: &FmtArgs, reporter: &mut Reporter) -> Status {
    let inputs = match input::expand(&args.inputs) {
        Ok(inputs) => inputs,
        Err(error) => return reporter.error(&error.into()),
    };
    let mut status = Status::Done;
    parallel::for_each(
        inputs.iter().enumerate(),
        parallel::threads(args.jobs, inputs.len()),
        |(_, path)| format_one(path, args),
        |(index, _), outcome| {
            status = status.max(match outcome {
                Some(Ok(None)) => Status::Done,
                Some(Ok(Some(diff))) => {
                    reporter.io(output::write(paths::STANDARD.as_ref(), diff.as_bytes())).max(Status::Rejected)
                }
                Some(Err(error)) => reporter.error(&error),
                None => Status::Fault,
            });
            reporter.progress(index + 1, inputs.len());
            Vec::new()
        },
    );
    reporter.end_batch();
    status
}

/// With `--check`, gives the diff if there is one.
fn format_one(path: &Path, args: &FmtArgs) -> Result<Option<String>, Error> {
    let name = if paths::is_standard(path) { input::STDIN_NAME.into() } else { path.to_string_lossy() };
    let text = read(path).map_err(|error| io::Error::new(error.kind(), format!("cannot read `{name}`: {error}")))?;
    let style = Style { width: args.width.into(), indent: args.indent.into() };
    let formatted = format::format(&text, style).map_err(|refusal| refusal.into_error(&name, &text))?;
    if args.check {
        return Ok((formatted != text).then(|| diff(&name, &text, &formatted)));
    }
    // A file that is already right keeps its time, so that nothing is rebuilt for it.
    if formatted != text || paths::is_standard(path) {
        output::write(path, formatted.as_bytes())?;
    }
    Ok(None)
}

/// Only UTF-8 is read, since writing back any other text would change its comments.
fn read(path: &Path) -> io::Result<String> {
    let reader: Box<dyn Read> =
        if paths::is_standard(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    reader.take(format::MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > format::MOST_BYTES {
        return Err(io::Error::other(format!("it is over the limit of {} MiB", format::MOST_BYTES >> 20)));
    }
    String::from_utf8(bytes).map_err(|_| io::Error::other("only a file in UTF-8 can be formatted"))
}

/// A control character in a comment is shown escaped, so that it cannot command the terminal.
fn diff(name: &str, before: &str, after: &str) -> String {
    // Past this, the search for the shortest diff gives way to a longer one.
    const PATIENCE: std::time::Duration = std::time::Duration::from_secs(2);
    let diff =
        TextDiff::configure().timeout(PATIENCE).diff_lines(before, after).unified_diff().header(name, name).to_string();
    let is_plain = |c: char| !c.is_control() || matches!(c, '\t' | '\n' | '\r');
    diff.chars().map(|c| if is_plain(c) { c.to_string() } else { c.escape_unicode().to_string() }).collect()
}
