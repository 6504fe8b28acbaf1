//! `shc validate` and `shc dis`.

use std::io::{self, Read};
use std::path::Path;

use crate::args::{DisArgs, ValidateArgs};
use crate::report::{Reporter, Status};
use crate::{output, paths, protect};

pub fn validate(args: &ValidateArgs, reporter: &mut Reporter) -> Status {
    let environment = args.features.iter().fold(args.target, |environment, &feature| environment.feature(feature));
    let verdicts =
        args.inputs.iter().map(|input| with_module(input, reporter, |words| shc::spirv::validate(words, environment)));
    verdicts.filter_map(Result::err).max().unwrap_or(Status::Done)
}

pub fn disassemble(args: &DisArgs, reporter: &mut Reporter) -> Status {
    match with_module(&args.input, reporter, shc::spirv::disassemble) {
        Ok(text) => reporter
            .io(protect::sources(&args.output, &[&args.input])
                .and_then(|()| output::write(&args.output, text.as_bytes()))),
        Err(status) => status,
    }
}

/// Reads a module and hands it to `work`, reporting any failure of either.
pub fn with_module<T>(
    path: &Path,
    reporter: &mut Reporter,
    work: impl FnOnce(&[u32]) -> Result<T, shc::spirv::Error>,
) -> Result<T, Status> {
    let name = if paths::is_standard(path) { crate::input::STDIN_NAME.into() } else { path.to_string_lossy() };
    let bytes = read(path, &name, reporter)?;
    shc::spirv::from_bytes(&bytes).and_then(|words| work(&words)).map_err(|error| {
        reporter.diagnostics(&[error.to_diagnostic(&name)]);
        Status::Rejected
    })
}

/// Reads a file, or standard input for `-`, reporting a failure under `name`.
pub fn read(path: &Path, name: &str, reporter: &mut Reporter) -> Result<Vec<u8>, Status> {
    let bytes = if paths::is_standard(path) {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    } else {
        std::fs::read(path)
    };
    bytes
        .map_err(|error| reporter.error(&io::Error::new(error.kind(), format!("cannot read `{name}`: {error}")).into()))
}
