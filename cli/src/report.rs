//! What goes to standard error, and the exit code.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::panic::{self, AssertUnwindSafe};

use clap::{ColorChoice, ValueEnum};
use shc::{Diagnostic, ErrorKind, Format};

#[derive(Clone, Copy, ValueEnum)]
pub enum MessageFormat {
    Human,
    Short,
    Json,
}

/// The exit codes. A run with several inputs gives the highest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    Rejected = 1,
    /// A usage or I/O error.
    Unusable = 2,
    Fault = 3,
}

pub struct Reporter {
    format: Format,
    /// Whether a person is watching, so that a line may be drawn and wiped.
    interactive: bool,
    progress_shown: bool,
    /// The diagnostics that this batch has printed. Shaders share imports, and so their errors.
    printed: HashSet<String>,
    /// How many failures had only errors that were already printed.
    repeats: usize,
}

impl Reporter {
    pub fn new(format: MessageFormat, color: ColorChoice) -> Self {
        let terminal = io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
        let color = match color {
            ColorChoice::Auto => terminal && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            choice => choice == ColorChoice::Always,
        };
        let format = match format {
            MessageFormat::Human if color => Format::Color,
            MessageFormat::Human => Format::Human,
            MessageFormat::Short => Format::Short,
            MessageFormat::Json => Format::Json,
        };
        Self {
            format,
            interactive: terminal && format != Format::Json,
            progress_shown: false,
            printed: HashSet::new(),
            repeats: 0,
        }
    }

    pub fn is_json(&self) -> bool {
        self.format == Format::Json
    }

    /// Prints those that the batch has not printed yet.
    pub fn diagnostics(&mut self, diagnostics: &[Diagnostic]) {
        let new = Vec::from_iter(diagnostics.iter().filter(|diagnostic| self.is_new(diagnostic)).cloned());
        if !new.is_empty() {
            self.print(&shc::render(&new, self.format));
            self.printed.extend(new.iter().map(Diagnostic::to_string));
        }
    }

    fn is_new(&self, diagnostic: &Diagnostic) -> bool {
        !self.printed.contains(&diagnostic.to_string())
    }

    /// Whether reporting the error would print anything.
    pub fn has_news(&self, error: &shc::Error) -> bool {
        error.diagnostics().iter().any(|diagnostic| self.is_new(diagnostic))
    }

    /// Counts the failures that printed nothing, and lets the next batch print everything again.
    pub fn end_batch(&mut self) {
        self.printed.clear();
        match std::mem::take(&mut self.repeats) {
            0 => {}
            1 => self.remark("note: 1 more build failed with an error shown above\n"),
            repeats => self.remark(&format!("note: {repeats} more builds failed with errors shown above\n")),
        }
    }

    pub fn error(&mut self, error: &shc::Error) -> Status {
        self.repeats += usize::from(!self.has_news(error));
        self.diagnostics(error.diagnostics());
        match error.kind() {
            ErrorKind::Rejected => Status::Rejected,
            ErrorKind::Io => Status::Unusable,
            _ => Status::Fault,
        }
    }

    /// Reports the warnings of a check that passed, or why it did not.
    pub fn verdict(&mut self, verdict: Result<Vec<Diagnostic>, shc::Error>) -> Status {
        verdict.map(|warnings| self.diagnostics(&warnings)).map_or_else(|error| self.error(&error), |()| Status::Done)
    }

    /// Reports the error, if there is one.
    pub fn io(&mut self, result: io::Result<()>) -> Status {
        result.map_or_else(|error| self.error(&error.into()), |()| Status::Done)
    }

    /// Prints text that is no diagnostic, and so has no place among JSON lines.
    pub fn remark(&mut self, text: &str) {
        if self.format != Format::Json {
            self.print(text);
        }
    }

    /// Draws a bar on a terminal. It goes when anything else is printed, or once all is done.
    pub fn progress(&mut self, done: usize, total: usize) {
        const WIDTH: usize = 30;
        if self.interactive && done < total {
            self.print(&format!("[{:<WIDTH$}] {done}/{total}", "=".repeat(WIDTH * done / total)));
            self.progress_shown = true;
        } else if self.progress_shown {
            self.print("");
        }
    }

    /// Shows how long work is going on a terminal, in one line that goes when anything else is printed.
    pub fn activity(&mut self, line: &str) {
        if self.interactive {
            self.print(line);
            self.progress_shown = true;
        }
    }

    fn print(&mut self, text: &str) {
        let wipe = if std::mem::take(&mut self.progress_shown) { "\r\x1b[K" } else { "" };
        // If standard error is closed there is nowhere to say so, and the exit code still tells.
        let _ = io::stderr().write_all(format!("{wipe}{text}").as_bytes());
    }
}

/// Makes a panic read as what it is: a fault in shc, not in the user's shader.
pub fn describe_panics() {
    let standard = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let _ = write!(io::stderr(), "error[internal]: a fault in shc itself; please report it with the input");
        standard(info);
    }));
}

/// Gives nothing if `work` panics.
pub fn catching_panics<T>(work: impl FnOnce() -> T) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok()
}
