//! The command line of the shc WGSL to SPIR-V compiler: arguments, files and the terminal.

mod args;
mod build;
mod check;
mod input;
mod interrupt;
mod mutate;
mod options;
mod output;
mod parallel;
mod paths;
mod protect;
mod reduce;
mod report;
mod spirv;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::args::{Cli, Command};
use crate::report::{Reporter, Status};

fn main() -> ExitCode {
    let cli = Cli::parse();
    let mut reporter = Reporter::new(cli.message_format, cli.color);
    report::describe_panics();
    let status = report::catching_panics(|| run(cli.command, &mut reporter));
    ExitCode::from(status.unwrap_or(Status::Fault) as u8)
}

fn run(command: Command, reporter: &mut Reporter) -> Status {
    match command {
        Command::Build(args) => build::run(&args, reporter),
        Command::Check(args) => check::run(&args, reporter),
        Command::Reflect(args) => build::reflect(&args, reporter),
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
