//! The playground. It holds no compiler: every answer comes from a worker, as plain data.

mod app;
mod browser;
mod comparing;
mod components;
mod drafts;
mod hooks;
mod lanes;
mod model;
mod views;
mod workers;

use wasm_bindgen::prelude::*;

/// `spawn` starts a worker that answers requests.
#[wasm_bindgen]
pub fn start(spawn: js_sys::Function) {
    workers::start(spawn);
    let root = gloo::utils::document().create_element("div").unwrap_throw();
    gloo::utils::body().append_child(&root).unwrap_throw();
    yew::Renderer::<app::App>::with_root(root).render();
}

fn main() {}
