//! Runs the built command as a user would. One module per subcommand, in one test binary.

mod assembly;
mod diff;
mod general;
mod link;
mod llvm_tests;
mod run;

use std::io::Write;
use std::process::{Command, Stdio};

pub struct Done {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn wavelens(args: &[&str], stdin: impl AsRef<[u8]>) -> Done {
    let mut child = Command::new(env!("CARGO_BIN_EXE_wavelens"))
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A command that refuses its arguments exits without reading.
    let _ = child.stdin.take().unwrap().write_all(stdin.as_ref());
    let output = child.wait_with_output().unwrap();
    Done {
        status: output.status.code().expect("ended by a signal"),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}
