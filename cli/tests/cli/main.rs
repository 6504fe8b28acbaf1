//! The command line, run as users run it.

mod batches;
mod bindgen;
mod build_systems;
mod depfiles;
mod files;
mod flags;
mod fmt;
mod imports;
mod lint;
mod messages;
mod permutations;
mod projects;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

const COMPUTE: &str = "@group(0) @binding(0) var<storage, read_write> data: array<u32>;
@compute @workgroup_size(8) fn main(@builtin(local_invocation_index) i: u32) { data[i] += 1; }
";
const INVALID: &str = "const a = 1;\nconst b = missing;\n";

/// A scratch folder that is shc's working directory.
struct Project(tempfile::TempDir);

struct Run {
    code: i32,
    stdout: Vec<u8>,
    stderr: String,
}

impl Project {
    fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Replaces a file in one step, as editors do, so that a watcher sees one change.
    fn save(&self, name: &str, text: &str) {
        self.write("draft", text);
        fs::rename(self.path("draft"), self.path(name)).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Arguments are split at spaces, and `~` stands for a space within one.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shc"));
        command.current_dir(&self.0).args(arguments.split_whitespace().map(|argument| argument.replace('~', " ")));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn shc(&self, arguments: &str) -> Run {
        self.pipe(arguments, b"")
    }

    fn pipe(&self, arguments: &str, input: &[u8]) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        let done = child.wait_with_output().unwrap();
        Run { code: done.status.code().unwrap(), stdout: done.stdout, stderr: String::from_utf8(done.stderr).unwrap() }
    }

    /// The module that `shc build` makes with these arguments.
    #[track_caller]
    fn module(&self, arguments: &str) -> Vec<u8> {
        self.shc(&format!("build -o - {arguments}")).quiet().stdout
    }

    #[track_caller]
    fn assembly(&self, arguments: &str) -> String {
        self.shc(&format!("build --emit spvasm {arguments}")).quiet().text()
    }
}

impl Run {
    /// It succeeded, with nothing to say.
    #[track_caller]
    fn quiet(self) -> Self {
        assert_eq!((self.code, self.stderr.as_str()), (0, ""));
        self
    }

    #[track_caller]
    fn says(self, code: i32, phrases: &[&str]) -> Self {
        assert_eq!(self.code, code, "{}", self.stderr);
        for phrase in phrases {
            assert!(self.stderr.contains(phrase), "no {phrase:?} in:\n{}", self.stderr);
        }
        self
    }

    fn text(self) -> String {
        String::from_utf8(self.stdout).unwrap()
    }
}
