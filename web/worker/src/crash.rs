/// The page shows the message and starts a new worker, so nothing in this one has to survive.
pub fn throw_on_panic() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}
