//! The command line of the shc WGSL to SPIR-V compiler: arguments, files and the terminal.
//!
//! The modules are layers, and each uses only those after it: `commands`, `flags`, `parallel`, `report`, `files`.
//! The language server is the package in `lsp/`.

mod commands;
mod files;
mod flags;
mod parallel;
mod report;

use std::process::ExitCode;

use clap::{ColorChoice, CommandFactory, Parser, Subcommand};

use crate::commands::{bindgen, build, check, fmt, lint, mutate, reduce, reflect, spirv};
use crate::files::{arguments, output, paths};
use crate::report::{MessageFormat, Reporter, Status};

/// A fast, conformant WGSL to SPIR-V compiler.
#[derive(Parser)]
#[command(name = "shc", version, args_override_self = true, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How to print diagnostics
    #[arg(long, global = true, value_name = "FORMAT", default_value = "human", help_heading = "Messages")]
    message_format: MessageFormat,
    /// When to colour diagnostics; `auto` means on a terminal, unless NO_COLOR is set
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = "Messages")]
    color: ColorChoice,
}

const AFTER_HELP: &str = "`@FILE` stands for the arguments in FILE.\n\nExit codes: 0 done, 1 input rejected, 2 usage or I/O error, 3 a fault in shc itself.";

// Describing every command's flags takes longer than compiling a small shader, so only the chosen one's are.
// A doc comment on a structure of flags would then replace the command's summary, so those have none.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Compile WGSL or WESL to SPIR-V
    Build(Box<build::BuildArgs>),
    /// Say whether shaders are valid, without building them
    Check(check::CheckArgs),
    /// Format WGSL and WESL files
    Fmt(fmt::FmtArgs),
    /// Check shaders, and point out what is allowed but probably a mistake
    Lint(check::CheckArgs),
    /// Run the language server on standard input and output
    Lsp {
        /// Changes nothing, but many editors pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a shader's bindings, interfaces and requirements as JSON
    Reflect(reflect::ReflectArgs),
    /// Write a shader's structures, constants and bindings as Rust or C
    Bindgen(bindgen::BindgenArgs),
    /// Check SPIR-V modules from any producer
    Validate(spirv::ValidateArgs),
    /// Print a SPIR-V module as assembly
    Dis(spirv::DisArgs),
    /// Change a SPIR-V module at random and keep its meaning, to look for driver bugs
    Mutate(mutate::MutateArgs),
    /// Shrink a mutation log while a command still succeeds on the mutant
    Reduce(reduce::ReduceArgs),
    /// Print the script that completes shc's arguments in a shell
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    let cli = match arguments::expand(std::env::args_os()) {
        Ok(arguments) => Cli::parse_from(arguments),
        Err(error) => Cli::command().error(clap::error::ErrorKind::Io, error).exit(),
    };
    let mut reporter = Reporter::new(cli.message_format, cli.color);
    report::describe_panics();
    let status = report::catching_panics(|| run(cli.command, &mut reporter));
    ExitCode::from(status.unwrap_or(Status::Fault) as u8)
}

fn run(command: Command, reporter: &mut Reporter) -> Status {
    match command {
        Command::Build(args) => build::run(&args, reporter),
        Command::Check(args) => check::run(&args, reporter),
        Command::Fmt(args) => fmt::run(&args, reporter),
        Command::Lint(args) => lint::run(&args, reporter),
        Command::Lsp { .. } => match shc_lsp::serve() {
            Ok(true) => Status::Done,
            Ok(false) => Status::Rejected,
            Err(_) => Status::Unusable,
        },
        Command::Reflect(args) => reflect::run(&args, reporter),
        Command::Bindgen(args) => bindgen::run(&args, reporter),
        Command::Validate(args) => spirv::validate(&args, reporter),
        Command::Dis(args) => spirv::disassemble(&args, reporter),
        Command::Mutate(args) => mutate::run(&args, reporter),
        Command::Reduce(args) => reduce::run(&args, reporter),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "shc", &mut script);
            reporter.io(output::write(paths::STANDARD.as_ref(), &script))
        }
    }
}
