//! Runs the command line on each shader under `golden/`, and compares what it prints with the files beside it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use shc_tests::tools::{self, SpirvTools};
use shc_tests::{Result, assert_each, ensure, from_bytes, switch, workspace};

/// The extension of each kind of expected file.
const EXPECTED: &[&str] = &["spvasm", "ir", "h", "json", "stderr"];

/// Flags for shc that change what is valid, and the same for spirv-val.
const VALIDATOR_FLAGS: &[(&str, &str)] = &[("uniform-buffer-standard-layout", "--uniform-buffer-standard-layout")];

fn root() -> PathBuf {
    workspace().join("tests/golden")
}

fn files_with(extensions: &[&str]) -> Vec<PathBuf> {
    let walk = walkdir::WalkDir::new(root()).sort_by_file_name().into_iter();
    let paths = walk.filter_entry(|entry| entry.file_name() != "imports").map(|entry| entry.unwrap().into_path());
    paths.filter(|path| extensions.iter().any(|extension| path.extension() == Some(extension.as_ref()))).collect()
}

#[test]
fn shaders_give_their_expected_output() {
    let spirv_tools = SpirvTools::find();
    let name = |path: &PathBuf| path.strip_prefix(root()).unwrap().display().to_string();
    assert_each(&files_with(&["wgsl", "wesl"]), name, |path| Golden::read(path)?.verify(spirv_tools.as_ref()));
}

#[test]
fn every_expected_file_has_a_shader() {
    let mut orphans = files_with(EXPECTED);
    orphans.retain(|path| !["wgsl", "wesl"].iter().any(|extension| path.with_extension(extension).exists()));
    assert!(orphans.is_empty(), "no shader produces {orphans:?}");
}

struct Golden<'a> {
    path: &'a Path,
    source: String,
    command: String,
    /// The flags, less `--emit` and its value.
    flags: Vec<String>,
    emit: String,
}

impl<'a> Golden<'a> {
    fn read(path: &'a Path) -> Result<Self> {
        let source = String::from_utf8_lossy(&fs::read(path)?).into_owned();
        let line = source.lines().next().and_then(|first| first.strip_prefix("// flags:")).unwrap_or_default();
        let line = line.replace("--emit=", "--emit ").replace("--target=", "--target ");
        let mut flags: Vec<_> = line.split_whitespace().map(str::to_owned).collect();
        let command =
            if flags.first().is_some_and(|word| !word.starts_with('-')) { flags.remove(0) } else { "build".into() };
        let emit = flags.iter().position(|flag| flag == "--emit").and_then(|at| flags.drain(at..at + 2).next_back());
        Ok(Self { path, source, command, flags, emit: emit.unwrap_or("spvasm".into()) })
    }

    fn run(&self, emit: &str) -> Result<Output> {
        let mut shc = tools::shc();
        shc.current_dir(self.path.parent().unwrap()).arg(&self.command).arg(self.path.file_name().unwrap());
        if self.command == "build" {
            shc.args(["--emit", emit, "-o", "-"]);
        }
        let done = shc.args(&self.flags).output()?;
        let verdict = matches!(done.status.code(), Some(0 | 1));
        ensure!(verdict, "shc ended with {}:\n{}", done.status, String::from_utf8_lossy(&done.stderr));
        Ok(done)
    }

    fn verify(&self, spirv_tools: Option<&SpirvTools>) -> Result {
        let done = self.run(&self.emit)?;
        let (stdout, stderr) = (String::from_utf8(done.stdout)?, String::from_utf8(done.stderr)?);
        let rejected = !done.status.success();
        ensure!(!rejected || stderr.contains("error"), "shc rejected the shader without an error");
        self.verify_assertions(&format!("{stdout}{stderr}"))?;
        if let Some(spirv_tools) = spirv_tools.filter(|_| self.command == "build" && !rejected) {
            self.validate(spirv_tools)?;
        }
        let stdout_kind = match (self.command.as_str(), self.emit.as_str()) {
            ("reflect", _) => "json",
            (_, "c-header") => "h",
            (_, emit) => emit,
        };
        ensure!(EXPECTED.contains(&stdout_kind), "`--emit {stdout_kind}` has no text to compare");
        EXPECTED.iter().try_for_each(|&kind| {
            let printed = match kind {
                "stderr" => &stderr,
                _ if kind == stdout_kind => &stdout,
                _ => "",
            };
            compare(&self.path.with_extension(kind), printed)
        })
    }

    /// A refresh accepts any output, so a shader may also say in comments what it is there to show.
    fn verify_assertions(&self, printed: &str) -> Result {
        for line in self.source.lines().map(str::trim) {
            for (prefix, wanted) in [("// contains:", true), ("// lacks:", false)] {
                let holds = line.strip_prefix(prefix).is_none_or(|text| {
                    // A diagnostic may quote the assertion itself.
                    printed.lines().any(|shown| shown.contains(text.trim()) && !shown.contains(prefix)) == wanted
                });
                ensure!(holds, "`{line}` does not hold of:\n{printed}");
            }
        }
        Ok(())
    }

    fn validate(&self, spirv_tools: &SpirvTools) -> Result {
        let target =
            self.flags.iter().skip_while(|flag| *flag != "--target").nth(1).map_or("vulkan1.1", String::as_str);
        let relaxed = VALIDATOR_FLAGS.iter().filter(|(ours, _)| self.flags.iter().any(|flag| flag.contains(ours)));
        let flags: Vec<_> = relaxed.map(|(_, theirs)| *theirs).collect();
        let words = from_bytes(&self.run("spv")?.stdout);
        spirv_tools.validate_with(&words, target, &flags)?;
        // Named ids are numbered anew, so the words may differ, but none may be gained or lost.
        let again = spirv_tools.assemble(&shc::spirv::disassemble(&words)?, target)?;
        ensure!(again.len() == words.len(), "the disassembly does not survive spirv-as");
        spirv_tools.validate_with(&again, target, &flags)
    }
}

/// Compares text with its expected file, or replaces the file under `SHC_BLESS`. No text means no file.
fn compare(path: &Path, printed: &str) -> Result {
    let expected = if path.exists() { fs::read_to_string(path)?.replace("\r\n", "\n") } else { String::new() };
    if printed == expected {
        return Ok(());
    }
    if switch("SHC_BLESS") {
        return Ok(if printed.is_empty() { fs::remove_file(path) } else { fs::write(path, printed) }?);
    }
    let same = expected.lines().zip(printed.lines()).take_while(|(expected, printed)| expected == printed).count();
    let excerpt =
        |text: &str, sign| text.lines().skip(same).take(8).map(|line| format!("\n{sign} {line}")).collect::<String>();
    let (name, line) = (path.file_name().unwrap().display(), same + 1);
    let changes = excerpt(&expected, '-') + &excerpt(printed, '+');
    Err(format!("{name} differs from line {line} on; if that is right, run with SHC_BLESS=1{changes}").into())
}
