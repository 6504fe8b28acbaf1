//! `shc reflect`.

use std::path::PathBuf;

use clap::Args;
use shc::Error;

use crate::files::{input, output, protect};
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
    let options = args.code.apply(args.source.options()).map_err(Error::from);
    match options.and_then(|options| input::compile(&args.input, &options.reflect(true))) {
        Ok(module) => {
            reporter.diagnostics(module.warnings());
            let json = module.reflection().expect("the options ask for reflection").to_json();
            let kept = protect::sources(&args.output, module.dependencies());
            reporter.io(kept.and_then(|()| output::write(&args.output, json.as_bytes())))
        }
        Err(error) => reporter.error(&error),
    }
}
