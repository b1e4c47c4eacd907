//! The whole compiler, built for speed, as the module that each worker runs.

use std::cell::RefCell;
use wasm_bindgen::prelude::*;
use wavelens_explorer::Explorer;

#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Growing the memory is slow, so it starts this large. Pages that are never touched cost nothing.
const FIRST_HEAP_BYTES: usize = 48 << 20;

thread_local! {
    static EXPLORER: RefCell<Explorer> = RefCell::default();
}

#[wasm_bindgen]
pub fn answer(request: &[u8]) -> Vec<u8> {
    EXPLORER.with_borrow_mut(|explorer| explorer.answer_bytes(request))
}

fn main() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(FIRST_HEAP_BYTES)));
    // The page shows the message and starts a new worker, so nothing here has to survive.
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}
