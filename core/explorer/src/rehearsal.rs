//! Work whose results nobody wants. A browser compiles a function of the module when it is first called and optimises
//! it once it has run for a while, and that had better happen before the first keystroke than during it.

use crate::Explorer;
use wavelens_protocol::content::EXAMPLES;
use wavelens_protocol::state::Side;

const PASSES: usize = 40;

/// Takes a few milliseconds, and says whether there are more rounds.
pub(crate) fn rehearse(round: usize) -> bool {
    let (mut explorer, job) = (Explorer::default(), EXAMPLES[round % EXAMPLES.len()].state().job);
    explorer.compare_with_causes(&job);
    if round < EXAMPLES.len() {
        let _ = (explorer.simulate(&job, Side::B, 0), explorer.pipeline(&job, Side::B, 0));
    }
    round + 1 < PASSES * EXAMPLES.len()
}
