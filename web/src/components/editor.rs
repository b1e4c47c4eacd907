//! The calls of `ts/editor.ts`.

use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen(raw_module = "wavelens-editor")]
extern "C" {
    pub type Editor;

    #[wasm_bindgen(constructor)]
    pub fn new(parent: &Element, text: &str, on_change: JsValue, on_point: JsValue, on_link: JsValue) -> Editor;

    #[wasm_bindgen(method, js_name = setText)]
    pub fn set_text(this: &Editor, text: &str);

    #[wasm_bindgen(method, js_name = setLanguage)]
    pub fn set_language(this: &Editor, key: &str);

    #[wasm_bindgen(method, js_name = setProblems)]
    pub fn set_problems(this: &Editor, problems: JsValue);

    #[wasm_bindgen(method)]
    pub fn fix(this: &Editor, problem: usize);

    #[wasm_bindgen(method, js_name = goTo)]
    pub fn go_to(this: &Editor, problem: usize);

    #[wasm_bindgen(method)]
    pub fn link(this: &Editor, first: u32, end: u32, reveal: bool);
}
