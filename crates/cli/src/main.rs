//! The `cliffscope` command: arguments in, the engine called, text or JSON out.

mod arguments;
mod cache;
mod commands;
mod output;
mod scores;
mod threads;
mod train_arguments;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;
use cliffscope_core::Error;

// Parsing a molecule makes hundreds of small allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let Err(error) = pollster::block_on(commands::run(arguments::Cli::parse())) else {
        return ExitCode::SUCCESS;
    };
    // A reader such as `head` may leave early.
    if error
        .downcast_ref::<std::io::Error>()
        .is_some_and(|e| e.kind() == ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    let cause = error.downcast_ref().map(|error| match error {
        Error::InFile { cause, .. } => cause,
        error => error,
    });
    let remedy = match cause {
        Some(Error::TooFewScaffolds { .. }) => " Use --method cluster.",
        Some(Error::WhichTarget { .. }) => " Name it with --target.",
        Some(Error::WhichDecimalMark { .. }) => " Use --decimal point or --decimal comma.",
        Some(Error::Sizes { .. }) => " The sizes are set with --test and --val.",
        _ => "",
    };
    output::note(format_args!("error: {error:#}{remedy}"));
    ExitCode::FAILURE
}
