//! Gives the first results while the compiler proper downloads. It is built for size, and `ts/starter.ts` then takes
//! out every function that the `rehearsal` does not reach. Where it traps or gives no bytes, the worker waits for the rest.

use std::cell::RefCell;
use wasm_bindgen::prelude::*;
use wavelens_explorer::Explorer;
use wavelens_explorer::protocol::content::Example;
use wavelens_explorer::protocol::query::{self, Compare, Families, Request};
use wavelens_explorer::protocol::update::Share;

thread_local! {
    static EXPLORER: RefCell<Explorer> = RefCell::new(Explorer::without_spirv());
}

#[wasm_bindgen]
pub fn answer(request: &[u8]) -> Vec<u8> {
    EXPLORER.with_borrow_mut(|explorer| explorer.answer_first_screen(request))
}

/// The request with this number, of those that the starter must be able to answer; no bytes after the last.
#[wasm_bindgen]
pub fn rehearsal(number: usize) -> Vec<u8> {
    let shaders = ["export", "export-mid-shader", "gamma", "alpha-test"].into_iter().filter_map(Example::named);
    let examples = shaders.map(|example| Compare { job: example.state().job, share: Share::WHOLE });
    // The second time round, the answers come from the caches.
    let mut requests =
        examples.flat_map(|request: Compare| [request.clone().into(), request.into()]).chain([Families {}.into()]);
    requests.nth(number).as_ref().map(query::encode::<Request>).unwrap_or_default()
}

fn main() {}
