//! The playground. It holds no compiler: every answer comes from a worker, as plain data.

mod app;
mod browser;
mod components;
mod drafts;
mod hooks;
mod lanes;
mod model;
mod views;
mod workers;

use wasm_bindgen::prelude::*;

/// `compiler` resolves to the module that the script at `worker_url` runs.
#[wasm_bindgen]
pub fn start(compiler: js_sys::Promise, worker_url: String) {
    workers::start(compiler, worker_url);
    let root = gloo::utils::document().create_element("div").unwrap_throw();
    gloo::utils::body().append_child(&root).unwrap_throw();
    yew::Renderer::<app::App>::with_root(root).render();
}

fn main() {}
