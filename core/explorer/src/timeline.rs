//! One simulated wave.

use crate::Explorer;
use wavelens_protocol::state::{Job, Side};
use wavelens_protocol::views::Run;

impl Explorer {
    pub(crate) fn simulate(&mut self, job: &Job, side: Side, function: u32) -> Result<Run, String> {
        let built = self.build_both(&crate::column::Source::of(job), job).map_err(crate::answer::in_words)?;
        if let crate::column::Body::Assembled(assembled) = &crate::answer::unit_at(&built, side, function)?.body {
            assembled.assembly();
        }
        Err("there is no simulator yet".into())
    }
}
