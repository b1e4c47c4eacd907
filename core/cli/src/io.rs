//! Reading inputs and writing results, the same way for every subcommand.

use crate::outcome::Failure;
use std::io::{ErrorKind, Read, Write};
use std::path::Path;
use wavelens_explorer::{language, source};

/// A text file, or standard input.
pub struct Input {
    /// What messages call it.
    pub name: String,
    /// As typed, less a byte order mark. Readers take `source::clean` of it.
    pub text: String,
}

impl Input {
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let name = name_of(path);
        let text = source::decode(read_source(path)?).map_err(|why| format!("{name}: {why}"))?;
        Ok(Self { name, text })
    }

    /// For a text that could not be read: fails if it is something else altogether, such as C or a diff.
    pub fn refuse_if_mistaken(&self) -> Result<(), Failure> {
        let mistake = language::mistaken_for(&self.text);
        mistake.map_or(Ok(()), |it| Err(Failure::new(format!("{}:{}: {}", self.name, it.line, it.message))))
    }
}

fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn name_of(path: &Path) -> String {
    if is_standard_stream(path) { "<stdin>".into() } else { path.display().to_string() }
}

pub fn read_source(path: &Path) -> Result<Vec<u8>, Failure> {
    // One byte past the limit is enough to refuse an endless stream.
    let bytes = read_at_most(path, source::MAX_BYTES as u64 + 1)?;
    if bytes.len() > source::MAX_BYTES {
        return Err(Failure::new(format!("{}: {}", name_of(path), source::Refusal::TooLarge)));
    }
    Ok(bytes)
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Failure> {
    read_at_most(path, u64::MAX)
}

fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    let read = if is_standard_stream(path) {
        std::io::stdin().take(limit).read_to_end(&mut bytes)
    } else {
        std::fs::File::open(path).and_then(|file| {
            bytes.reserve(file.metadata()?.len().min(limit) as usize);
            file.take(limit).read_to_end(&mut bytes)
        })
    };
    read.map(|_| bytes).map_err(|error| Failure::new(format!("can't read {}: {error}", name_of(path))))
}

/// Writes to a file, or to standard output for `-`.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
    if is_standard_stream(path) {
        return print(bytes);
    }
    std::fs::write(path, bytes).map_err(|error| Failure::new(format!("can't write {}: {error}", path.display())))
}

/// Writes to standard output, byte for byte.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
    send(std::io::stdout().lock(), bytes.as_ref())
}

/// Writes text with `anstyle` styles, which are dropped for a pipe or under `NO_COLOR`.
pub fn print_styled(text: &str) -> Result<(), Failure> {
    send(anstream::stdout().lock(), text.as_bytes())
}

/// Writes to standard error, where a failure has nowhere to be reported.
pub fn eprint(text: &str) {
    let _ = std::io::stderr().write_all(text.as_bytes());
}

fn send(mut stream: impl Write, bytes: &[u8]) -> Result<(), Failure> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        // A reader such as `head` has seen enough; the exit status still gives the verdict.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::new(format!("can't write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}
