//! A test file's RUN lines.

use wavelens_protocol::views::RunLine;

pub(crate) fn run(_: &str) -> Vec<RunLine> {
    Vec::new()
}

pub(crate) fn update(_: &str) -> Result<String, String> {
    Err("RUN lines can't be run yet.".into())
}
