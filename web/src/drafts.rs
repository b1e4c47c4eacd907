//! What keeps typed text. Each tab remembers its own state for a reload; whatever was typed is also a draft, which
//! every tab can open and only its author overwrites.

use crate::browser::{local_storage, session_storage};
use wavelens_protocol::link;
use wavelens_protocol::state::State;

/// Stored data, like links: the key is this and a number; the value is a time, a newline and `link::to_text`.
const DRAFT_PREFIX: &str = "wavelens.draft.";
/// The value is the key of the tab's draft, a newline, and a draft's value.
const TAB_KEY: &str = "wavelens.tab";

#[derive(Clone, PartialEq)]
pub struct Draft {
    pub key: String,
    /// In milliseconds since 1970.
    pub saved: u64,
    pub state: State,
}

impl Draft {
    fn read(key: &str, value: &str) -> Option<Self> {
        let (saved, text) = value.split_once('\n')?;
        Some(Self { key: key.into(), saved: saved.parse().ok()?, state: link::from_text(text).ok()? })
    }

    fn stored(key: &str) -> Option<Self> {
        Self::read(key, &local_storage()?.get_item(key).ok()??)
    }

    /// What this tab showed before it was reloaded. The key is empty if nothing was typed.
    pub fn of_tab() -> Option<Self> {
        let value = session_storage()?.get_item(TAB_KEY).ok()??;
        value.split_once('\n').and_then(|(key, value)| Self::read(key, value))
    }

    /// The newest first.
    pub fn all() -> Vec<Self> {
        let Some(storage) = local_storage() else { return Vec::new() };
        let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
        let mut drafts = Vec::<Self>::new();
        for draft in keys.filter(|key| key.starts_with(DRAFT_PREFIX)).filter_map(|key| Self::stored(&key)) {
            drafts.insert(drafts.partition_point(|newer| newer.saved > draft.saved), draft);
        }
        drafts
    }

    pub fn delete(&self) {
        let _ = local_storage().map(|storage| storage.remove_item(&self.key));
    }

    /// The line that says most about it.
    pub fn title(&self) -> String {
        let lines = || self.state.job.source.lines().map(str::trim).filter(|line| !line.is_empty());
        let defined = lines().find(|line| line.starts_with("define")).and_then(|line| line.split('(').next());
        defined.or(lines().next()).unwrap_or("(empty)").chars().take(48).collect()
    }
}

/// The draft that this tab writes to.
#[derive(Clone, Default)]
pub struct Keeper {
    /// Its key, and the time under which this tab last saw it.
    draft: Option<(String, u64)>,
}

impl Keeper {
    pub fn of(draft: &Draft) -> Self {
        Self { draft: (!draft.key.is_empty()).then(|| (draft.key.clone(), draft.saved)) }
    }

    /// Whether typed text is now safe. A draft that another tab has changed meanwhile is left to that tab.
    pub fn save(&mut self, state: &State, typed: bool) -> bool {
        let (local, text) = (local_storage(), link::to_text(state));
        let mut safe = true;
        if typed {
            let is_ours = |(key, saved): &(String, u64)| {
                let value = local.as_ref().and_then(|storage| storage.get_item(key).ok()?);
                value.is_some_and(|value| value.starts_with(&format!("{saved}\n")))
            };
            let fresh = || (format!("{DRAFT_PREFIX}{}", (js_sys::Math::random() * 1e15) as u64), 0);
            let (key, before) = self.draft.clone().filter(is_ours).unwrap_or_else(fresh);
            let now = (js_sys::Date::now() as u64).max(before + 1);
            safe = local.is_some_and(|storage| storage.set_item(&key, &format!("{now}\n{text}")).is_ok());
            if safe {
                self.draft = Some((key, now));
            }
        }
        let (key, saved) = self.draft.clone().unwrap_or_default();
        if let Some(session) = session_storage()
            && session.set_item(TAB_KEY, &format!("{key}\n{saved}\n{text}")).is_err()
        {
            // An older state must not come back in place of the draft.
            let _ = session.remove_item(TAB_KEY);
        }
        safe
    }
}
