//! The programs that tests run: outside tools from `PATH`, and shc's own command line.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::{env, fs, io, thread};

use crate::{Result, ensure, from_bytes, switch, to_bytes, workspace};

/// Writes a line that the test runner does not hide when the test passes.
pub fn announce(text: &str) {
    io::stderr().write_all(format!("{text}\n").as_bytes()).expect("standard error is open");
}

/// Says that the running test is left out because it lacks `what`. In CI that is a failure.
pub fn skip(what: &str) {
    assert!(!switch("CI"), "this test needs {what}");
    announce(&format!("SKIPPED {}: it needs {what}", thread::current().name().unwrap_or("a test")));
}

/// As [`skip`], for something that `scripts/test` installs.
pub fn missing_tool(what: &str) {
    skip(&format!("{what}; scripts/test installs it"));
}

/// Finds a program on `PATH`, or reports it with [`missing_tool`].
pub fn find(program: &str) -> Option<PathBuf> {
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    let folders = env::var_os("PATH").unwrap_or_default();
    let found = env::split_paths(&folders).map(|folder| folder.join(&file)).find(|path| path.is_file());
    if found.is_none() {
        missing_tool(program);
    }
    found
}

/// The `shc` binary: `SHC_BIN` if that is set, or else one built now from this checkout.
pub fn shc() -> Command {
    static BINARY: OnceLock<PathBuf> = OnceLock::new();
    let mut command = Command::new(BINARY.get_or_init(|| env::var_os("SHC_BIN").map_or_else(build_shc, PathBuf::from)));
    command.env("NO_COLOR", "1");
    command
}

fn build_shc() -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(workspace()).args(["build", "--quiet", "--message-format=json-render-diagnostics"]);
    // Naming this package too keeps the dependencies' features as they are in the running test, so none is rebuilt.
    let messages = pipe(cargo.args(["-p", "shc-cli", "-p", "shc-tests", "--bin", "shc"]), &[]).expect("shc builds");
    let artifacts = serde_json::Deserializer::from_slice(&messages).into_iter::<serde_json::Value>().flatten();
    let mut binaries = artifacts.filter_map(|artifact| artifact["executable"].as_str().map(PathBuf::from));
    binaries.find(|path| path.file_stem().is_some_and(|stem| stem == "shc")).expect("cargo names the shc binary")
}

/// Runs `command` on `input`, and returns its standard output. It must read all its input before it writes much.
fn pipe(command: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let written = child.stdin.take().expect("standard input is piped").write_all(input);
    let done = child.wait_with_output()?;
    let program = Path::new(command.get_program()).file_name().unwrap_or_default().display();
    let printed = || String::from_utf8_lossy(if done.stderr.is_empty() { &done.stdout } else { &done.stderr });
    ensure!(done.status.success(), "{program}: {}", printed().trim_end());
    written?;
    Ok(done.stdout)
}

/// The name of a target in SPIRV-Tools and on shc's command line, such as `vulkan1.1`.
pub fn environment(target: shc::Target) -> String {
    format!("{target:?}").to_lowercase().replace('_', ".")
}

/// Khronos's SPIRV-Tools. A target is one of their environments, such as `vulkan1.1`.
pub struct SpirvTools {
    validator: PathBuf,
    assembler: PathBuf,
    optimizer: PathBuf,
}

impl SpirvTools {
    /// Finds them, or reports them with [`missing_tool`].
    pub fn find() -> Option<Self> {
        Some(Self { validator: find("spirv-val")?, assembler: find("spirv-as")?, optimizer: find("spirv-opt")? })
    }

    /// Fails with spirv-val's message if the module is not valid.
    pub fn validate(&self, words: &[u32], target: &str) -> Result {
        self.validate_with(words, target, &[])
    }

    /// As [`Self::validate`], with more flags for spirv-val.
    pub fn validate_with(&self, words: &[u32], target: &str, flags: &[&str]) -> Result {
        pipe(Command::new(&self.validator).args(flags).args(["--target-env", target, "-"]), &to_bytes(words)).map(drop)
    }

    /// Assembles a module. Ids that are numbers keep them.
    pub fn assemble(&self, text: &str, target: &str) -> Result<Vec<u32>> {
        let flags = ["--preserve-numeric-ids", "--target-env", target, "-o", "-", "-"];
        Ok(from_bytes(&pipe(Command::new(&self.assembler).args(flags), text.as_bytes())?))
    }

    /// Runs spirv-opt's `passes`, such as `-O`, on a module.
    pub fn optimize(&self, words: &[u32], passes: &[&str]) -> Result<Vec<u32>> {
        Ok(from_bytes(&pipe(Command::new(&self.optimizer).args(passes).args(["-o", "-", "-"]), &to_bytes(words))?))
    }
}

/// Khronos's GLSL compiler, a source of modules that shc did not write.
pub struct Glslang(PathBuf);

impl Glslang {
    /// Finds it, or reports it with [`missing_tool`].
    pub fn find() -> Option<Self> {
        find("glslang").map(Self)
    }

    /// Compiles a file whose extension names its stage.
    pub fn compile(&self, file: &Path, flags: &[&str]) -> Result<Vec<u32>> {
        let folder = tempfile::tempdir()?;
        let output = folder.path().join("out.spv");
        pipe(Command::new(&self.0).arg("-V").args(flags).arg(file).arg("-o").arg(&output), &[])?;
        Ok(from_bytes(&fs::read(output)?))
    }
}
