//! The module that answers everything. A worker changes to it at the first request that needs it.

mod crash;

use std::cell::RefCell;
use wasm_bindgen::prelude::*;
use wavelens_explorer::Explorer;

thread_local! {
    static EXPLORER: RefCell<Explorer> = RefCell::default();
}

#[wasm_bindgen]
pub fn answer(request: &[u8]) -> Vec<u8> {
    EXPLORER.with_borrow_mut(|explorer| explorer.answer_bytes(request))
}

fn main() {
    crash::throw_on_panic();
}
