//! The address bar, the clipboard, downloads and the theme.

use gloo::timers::callback::Timeout;
use gloo::utils::{document, document_element, window};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, HtmlAnchorElement, HtmlInputElement, HtmlSelectElement, PerformanceNavigation, Storage, Url};
use yew::TargetCast;

/// What follows the `#` of the address.
pub fn fragment() -> String {
    window().location().hash().unwrap_or_default().trim_start_matches('#').into()
}

pub fn was_reloaded() -> bool {
    window().performance().is_some_and(|timing| timing.navigation().type_() == PerformanceNavigation::TYPE_RELOAD)
}

/// The page's address with this fragment.
pub fn address(fragment: &str) -> String {
    let here = window().location().href().unwrap_or_default();
    let page = here.split('#').next().unwrap_or_default();
    if fragment.is_empty() { page.into() } else { format!("{page}#{fragment}") }
}

pub fn set_fragment(new: &str) {
    if fragment() != new {
        // A browser that refuses leaves an old address, and nothing else depends on it.
        let _ = gloo::utils::history().replace_state_with_url(&JsValue::NULL, "", Some(&address(new)));
    }
}

/// Whether the browser allowed it.
pub async fn copy(text: &str) -> bool {
    window().is_secure_context() && JsFuture::from(window().navigator().clipboard().write_text(text)).await.is_ok()
}

pub fn download(name: &str, text: &str) -> Result<(), JsValue> {
    let url = Url::create_object_url_with_blob(&Blob::new_with_str_sequence(&js_sys::Array::of1(&text.into()))?)?;
    let anchor: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    anchor.set_href(&url);
    anchor.set_download(name);
    anchor.click();
    Timeout::new(60_000, move || drop(Url::revoke_object_url(&url))).forget();
    Ok(())
}

pub fn local_storage() -> Option<Storage> {
    window().local_storage().ok()?
}

pub fn session_storage() -> Option<Storage> {
    window().session_storage().ok()?
}

const THEME_KEY: &str = "wavelens.theme";

/// `light`, `dark`, or `auto` for the system's.
pub fn theme() -> String {
    local_storage().and_then(|storage| storage.get_item(THEME_KEY).ok()?).unwrap_or_else(|| "auto".into())
}

pub fn show_theme(theme: &str) {
    document_element().set_attribute("data-theme", theme).unwrap_throw();
}

pub fn choose_theme(theme: &str) {
    show_theme(theme);
    // Without storage the choice lasts for this visit.
    let _ = local_storage().map(|storage| storage.set_item(THEME_KEY, theme));
}

pub fn input_of(event: &impl TargetCast) -> HtmlInputElement {
    event.target_unchecked_into()
}

pub fn select_of(event: &impl TargetCast) -> HtmlSelectElement {
    event.target_unchecked_into()
}
