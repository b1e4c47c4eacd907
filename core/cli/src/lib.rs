//! The `wavelens` command. Each subcommand is one file in `commands`, with its `Args` and a `run`.

pub mod commands;
pub mod io;
pub mod outcome;

use clap::Parser;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  wavelens llc -mcpu=gfx1150 shader.ll --explain     compile, with the reason for each wait and nop
  wavelens diff shader.ll -a gfx1100 -b gfx1150      compare two targets
  wavelens check --mcpu=gfx942 kernel.s              find missing waits and hazards
  wavelens fix --mcpu=gfx942 kernel.s                print the listing with them mended
  wavelens link shader.ll                            print a link to the playground

FILE may be `-` for standard input.
Exit status: 0 success, 1 a finding, 2 a wrong call or unreadable input.";

/// An independent AMD GPU back end that explains every wait, nop and priority change it inserts.
#[derive(Parser)]
#[command(name = "wavelens", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// glibc keeps freed memory of about twice the largest block that it has seen freed. With less than this, it gives pages
/// back after each function, and the next one faults them in again.
const KEPT_BLOCK_BYTES: usize = 8 << 20;

pub fn main() -> ExitCode {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(KEPT_BLOCK_BYTES)));
    outcome::exit_code(Cli::parse().command.run())
}
