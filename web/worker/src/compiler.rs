//! The module that each worker starts with. It has what the first screen needs, and no more.

mod crash;

use std::cell::RefCell;
use wasm_bindgen::prelude::*;
use wavelens_explorer::Explorer;

thread_local! {
    static EXPLORER: RefCell<Explorer> = RefCell::new(Explorer::without_spirv());
}

/// An empty answer asks for the complete module.
#[wasm_bindgen]
pub fn answer(request: &[u8]) -> Vec<u8> {
    EXPLORER.with_borrow_mut(|explorer| explorer.answer_first_screen(request))
}

fn main() {
    crash::throw_on_panic();
}
