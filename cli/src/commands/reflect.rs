//! `shc reflect`.

use std::path::PathBuf;

use clap::Args;
use shc::{Error, Options, Output};

use crate::files::{output, protect, refusal};
use crate::flags::{CodeFlags, SourceFlags};
use crate::report::{Reporter, Status};

#[derive(Args)]
pub struct ReflectArgs {
    /// A shader, or `-` for standard input
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// Where to write the JSON
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    source: SourceFlags,
    #[command(flatten)]
    code: CodeFlags,
}

pub fn run(args: &ReflectArgs, reporter: &mut Reporter) -> Status {
    match compile(args) {
        Ok(module) => {
            reporter.diagnostics(module.warnings());
            let json = module.reflection().expect("the options ask for reflection").to_json();
            let kept =
                protect::sources(&args.output, &Vec::from_iter(module.dependencies().iter().chain([&args.input])));
            reporter.io(kept.and_then(|()| output::write(&args.output, json.as_bytes())))
        }
        Err(error) => reporter.error(&error),
    }
}

fn compile(args: &ReflectArgs) -> Result<Output, Error> {
    let [entry] = args.code.entries()[..] else {
        return Err(refusal("here `--entry` takes one entry point; leave it out to reflect them all").into());
    };
    let options = entry.into_iter().fold(args.code.apply(args.source.options()).reflect(true), Options::entry);
    args.source.check(&args.input, &options)?.compile(&options)
}
