//! The outside corpora: where they are, and their cases. They are other people's work, and not in the repository.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::{env, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer};
use shc::Options;

use crate::gpu::{Gpu, Job, Resource, Shader};
use crate::interpreter::{Buffers, Dispatch};
use crate::{Result, Scalar, ensure, only, select, switch, tools, workspace};

/// One shader, and what must come of it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Case {
    /// A unique name.
    pub id: String,
    /// The whole module.
    pub wgsl: String,
    /// The verdict.
    pub expect: Verdict,
    /// Remarks, such as `no-entry`.
    pub tags: Vec<String>,
    /// The entry point to build, if not all of them.
    pub entry: Option<String>,
    /// Values for overrides, by name or id.
    pub overrides: BTreeMap<String, f64>,
    /// The number of workgroups, for a case that runs.
    pub dispatch: Option<[u32; 3]>,
    buffers: Vec<Buffer>,
    checks: Vec<Check>,
}

/// What a compiler must say of a case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Valid, with or without warnings.
    #[default]
    Ok,
    /// A shader-creation error.
    Error,
    /// Valid, with a warning.
    Warning,
    /// Valid, with no warning.
    NoWarning,
    /// Valid, and it builds with the case's entry point and overrides.
    PipelineOk,
    /// Valid, but building it is a pipeline-creation error.
    PipelineError,
}

#[derive(Deserialize)]
struct Buffer {
    group: u32,
    binding: u32,
    kind: BufferKind,
    size: usize,
    #[serde(default, deserialize_with = "base64")]
    data: Vec<u8>,
}

impl Buffer {
    fn bytes(&self) -> Vec<u8> {
        let mut bytes = self.data.clone();
        bytes.resize(self.size, 0);
        bytes
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum BufferKind {
    Uniform,
    Storage,
}

/// Either exact `bytes` at `offset`, or alternatives of which one must hold in full.
#[derive(Deserialize)]
struct Check {
    group: u32,
    binding: u32,
    #[serde(default)]
    offset: usize,
    #[serde(default, deserialize_with = "base64")]
    bytes: Vec<u8>,
    any: Option<Vec<Vec<Bounds>>>,
}

/// A scalar's offset and type, and its least and greatest allowed values.
#[derive(Debug, Deserialize)]
struct Bounds(usize, ScalarType, Option<f64>, Option<f64>);

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ScalarType {
    F16,
    F32,
    F64,
    I32,
    U32,
}

fn base64<'de, D: Deserializer<'de>>(field: D) -> std::result::Result<Vec<u8>, D::Error> {
    BASE64_STANDARD.decode(String::deserialize(field)?).map_err(serde::de::Error::custom)
}

impl Bounds {
    fn verify(&self, memory: &[u8]) -> Result {
        fn read<T: Scalar + Into<f64>>(bytes: &[u8]) -> f64 {
            T::read(&bytes[..T::SIZE]).into()
        }
        let Self(offset, ty, low, high) = self;
        let found = match ty {
            ScalarType::F16 => read::<half::f16>(&memory[*offset..]),
            ScalarType::F32 => read::<f32>(&memory[*offset..]),
            ScalarType::F64 => read::<f64>(&memory[*offset..]),
            ScalarType::I32 => read::<i32>(&memory[*offset..]),
            ScalarType::U32 => read::<u32>(&memory[*offset..]),
        };
        let within = !found.is_nan() && low.is_none_or(|low| low <= found) && high.is_none_or(|high| found <= high);
        ensure!(within, "the {ty:?} at offset {offset} is {found:?}, not between {low:?} and {high:?}");
        Ok(())
    }
}

impl Check {
    fn verify(&self, memory: &[u8]) -> Result {
        if let Some(alternatives) = &self.any {
            let outcomes = alternatives.iter().map(|all| all.iter().try_for_each(|bounds| bounds.verify(memory)));
            return outcomes.reduce(|so_far, next| next.or(so_far)).ok_or("a check has no alternatives")?;
        }
        for (offset, &wanted) in (self.offset..).zip(&self.bytes) {
            ensure!(memory[offset] == wanted, "the byte at offset {offset} is {}, not {wanted}", memory[offset]);
        }
        Ok(())
    }
}

impl Case {
    /// `base` with the case's entry point and override values.
    pub fn options(&self, base: &Options) -> Options {
        let options = self.entry.iter().fold(base.clone(), |options, entry| options.entry(entry));
        self.overrides.iter().fold(options, |options, (name, &value)| options.override_value(name, value))
    }

    /// As [`Self::execute`], in the interpreter.
    pub fn interpret(&self, words: &[u32]) -> Result {
        let mut buffers: Buffers =
            self.buffers.iter().map(|buffer| ((buffer.group, buffer.binding), buffer.bytes())).collect();
        let workgroups = self.dispatch.ok_or("the case has no dispatch")?;
        Dispatch { workgroups, ..Dispatch::new(words, self.entry.as_deref().unwrap_or("main")) }.run(&mut buffers)?;
        self.checks.iter().try_for_each(|check| check.verify(&buffers[&(check.group, check.binding)]))
    }

    /// Dispatches `words`, a build of this case, and compares the buffers with the expected results.
    pub fn execute(&self, gpu: &Gpu, words: &[u32]) -> Result {
        self.execute_shader(gpu, self.shader(words))
    }

    /// The case's entry point in `words`.
    pub fn shader(&self, words: &[u32]) -> Shader {
        Shader::new(words, self.entry.as_deref().unwrap_or("main"))
    }

    /// As [`Self::execute`], for a shader that asks more of its pipeline.
    pub fn execute_shader(&self, gpu: &Gpu, shader: Shader) -> Result {
        let mut job = Job::compute(shader, self.dispatch.ok_or("the case has no dispatch")?);
        for buffer in &self.buffers {
            let resource = match buffer.kind {
                BufferKind::Uniform => Resource::Uniform(buffer.bytes()),
                BufferKind::Storage => Resource::Storage(buffer.bytes()),
            };
            job = job.bind(buffer.group, buffer.binding, resource);
        }
        let results = gpu.run(&job)?;
        self.checks.iter().try_for_each(|check| check.verify(&results.read::<u8>(check.group, check.binding)))
    }

    /// Whether it is one of the WebGPU conformance suite's many cases.
    pub fn is_from_cts(&self) -> bool {
        self.id.starts_with("webgpu:")
    }

    /// A number that follows from the id alone, the same on every machine.
    pub fn hash(&self) -> u32 {
        self.id.bytes().fold(0u32, |hash, byte| (hash.rotate_left(5) ^ u32::from(byte)).wrapping_mul(0x9e37_79b9)) >> 8
    }

    /// Whether the case is in a sample of one in `period`. All are, with `SHC_FULL` or `SHC_ONLY` set.
    ///
    /// Taking every nth case would fall into step with the loops that generated the corpus.
    pub fn sampled(&self, period: u32) -> bool {
        switch("SHC_FULL") || only().is_some() || self.hash().is_multiple_of(period)
    }
}

/// The folder that holds the corpora: `SHC_CORPUS`, or else a default beside the checkout. Without one,
/// says that the test is left out.
pub fn root() -> Option<PathBuf> {
    if let Some(named) = env::var_os("SHC_CORPUS").map(|path| workspace().join(path)) {
        assert!(named.is_dir(), "SHC_CORPUS names {}, which is not a folder", named.display());
        return Some(named);
    }
    let beside = workspace().join("../shared/corpus");
    if !beside.is_dir() {
        tools::skip("the corpora, which are not part of the repository; set SHC_CORPUS to their folder");
        return None;
    }
    Some(beside)
}

/// The cases of the corpus `name` under [`root`], narrowed by [`select`].
pub fn load(name: &str) -> Option<Vec<Case>> {
    load_all(&[name])
}

/// As [`load`], for several corpora together.
pub fn load_all(names: &[&str]) -> Option<Vec<Case>> {
    let root = root()?;
    Some(select(names.iter().flat_map(|name| read_folder(&root, name)), |case| case.id.clone()))
}

fn read_folder(root: &Path, name: &str) -> Vec<Case> {
    let mut cases = Vec::new();
    for entry in walkdir::WalkDir::new(root.join(name)).sort_by_file_name() {
        let path = entry.unwrap_or_else(|error| panic!("the corpus `{name}` is missing: {error}")).into_path();
        cases.extend(read_file(root, &path).unwrap_or_else(|error| panic!("{}: {error}", path.display())));
    }
    assert!(!cases.is_empty(), "the corpus `{name}` has no cases");
    cases
}

fn read_file(root: &Path, path: &Path) -> Result<Vec<Case>> {
    fn read_lines(reader: impl std::io::Read) -> Result<Vec<Case>> {
        BufReader::new(reader).lines().map(|line| Ok(serde_json::from_str(&line?)?)).collect()
    }
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("zst") => read_lines(zstd::Decoder::new(fs::File::open(path)?)?),
        Some("jsonl") => read_lines(fs::File::open(path)?),
        Some("wgsl") => {
            // As the command line reads a file: a byte order mark is not part of the text.
            let wgsl = fs::read_to_string(path)?.trim_start_matches('\u{feff}').to_owned();
            Ok(vec![Case { id: path.strip_prefix(root)?.display().to_string(), wgsl, ..Case::default() }])
        }
        _ => Ok(Vec::new()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::to_bytes;

    fn holds(check: &str, memory: &[f32]) -> bool {
        let check: Check = serde_json::from_str(&format!(r#"{{"group":0,"binding":0,{check}}}"#)).unwrap();
        check.verify(&to_bytes(memory)).is_ok()
    }

    #[test]
    fn one_whole_alternative_must_hold() {
        let check = r#""any":[[[0,"f32",1,2],[4,"f32",0,0]],[[0,"f32",9,null]]]"#;
        assert!(holds(check, &[2.0, -0.0]));
        assert!(holds(check, &[1e30, 5.0]));
        assert!(!holds(check, &[2.0, 1.0]));
        assert!(!holds(r#""any":[[[0,"f32",null,null]]]"#, &[f32::NAN]));
    }

    #[test]
    fn exact_bytes_are_compared_at_their_offset() {
        let check = r#""offset":4,"bytes":"AACAPw==""#;
        assert!(holds(check, &[0.0, 1.0]));
        assert!(!holds(check, &[1.0, 0.0]));
    }
}
