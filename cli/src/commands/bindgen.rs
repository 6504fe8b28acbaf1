//! `shc bindgen`.

use std::io;
use std::path::PathBuf;

use clap::Args;
use shc::bindgen::{Generator, Language};
use shc::{Error, Shader};

use crate::files::paths::identity;
use crate::files::{output, protect, refusal};
use crate::flags::values::{Parsed, assignment, c_identifier, one_of};
use crate::flags::{CodeFlags, DepfileFlags, SourceFlags};
use crate::report::{Reporter, Status};

#[derive(Args)]
pub struct BindgenArgs {
    /// A shader, or `-` for standard input
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// The language to write
    #[arg(long = "lang", value_name = "LANGUAGE", value_parser = one_of(LANGUAGES))]
    language: Language,
    /// Where to write the code
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// Use a type of your own for a scalar, vector or matrix, such as `vec3f=glam::Vec3`
    #[arg(long = "type", value_name = "WGSL=HOST", value_parser = host_type)]
    host_types: Vec<(String, String)>,
    /// For Rust: derive `bytemuck::Pod` and `bytemuck::Zeroable`
    #[arg(long)]
    bytemuck: bool,
    /// For C: start the name of each structure and macro with this
    #[arg(long, value_name = "NAME", value_parser = c_identifier)]
    prefix: Option<String>,
    #[command(flatten)]
    depfile: DepfileFlags,
    #[command(flatten)]
    source: SourceFlags,
    #[command(flatten)]
    code: CodeFlags,
}

const LANGUAGES: &[(&str, Language)] = &[("rust", Language::Rust), ("c", Language::C)];

pub fn run(args: &BindgenArgs, reporter: &mut Reporter) -> Status {
    match generate(args) {
        Ok((shader, code)) => {
            reporter.diagnostics(shader.warnings());
            reporter.io(write(args, &shader, &code))
        }
        Err(error) => reporter.error(&error),
    }
}

fn generate(args: &BindgenArgs) -> Result<(Shader, String), Error> {
    match args.language {
        Language::Rust if args.prefix.is_some() => return Err(refusal("`--prefix` is for C; Rust has modules").into()),
        Language::C if args.bytemuck => return Err(refusal("`--bytemuck` is for Rust").into()),
        _ => {}
    }
    let generator = Generator::new(args.language).bytemuck(args.bytemuck).prefix(args.prefix.as_deref().unwrap_or(""));
    let generator = args.host_types.iter().fold(generator, |generator, (wgsl, host)| generator.host_type(wgsl, host));
    let options = args.code.apply(args.source.options());
    let shader = args.source.check(&args.input, &options)?;
    generator.generate(&shader, &options).map(|code| (shader, code))
}

fn write(args: &BindgenArgs, shader: &Shader, code: &str) -> io::Result<()> {
    args.depfile.check_target(&args.output)?;
    if args.depfile.path.as_deref().and_then(identity).is_some_and(|file| Some(file) == identity(&args.output)) {
        return Err(refusal(format!("`-o` and `--depfile` would both write `{}`", args.output.display())));
    }
    let rule = args.depfile.rule(&args.output, shader.dependencies())?;
    let depfile = args.depfile.path.as_deref().map(|path| (path, rule.as_bytes()));
    let files = Vec::from_iter(depfile.into_iter().chain([(&*args.output, code.as_bytes())]));
    for (path, _) in &files {
        protect::sources(path, shader.dependencies())?;
        // Standard input is not among the dependencies, and may be a file.
        protect::sources(path, &[&args.input])?;
    }
    output::write_all(&files)
}

fn host_type(text: &str) -> Parsed<(String, String)> {
    let (wgsl, host) = assignment(text).ok_or("expected WGSL=HOST, such as vec3f=glam::Vec3")?;
    Ok((wgsl, host.to_owned()))
}
