//! The URL fragment. Every form here is stored data: once shipped, it opens for ever.

mod keys;
mod packed;

use crate::content::{Example, Lesson};
use crate::state::State;
use std::fmt;

pub use packed::MAX_UNPACKED_BYTES;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LinkError {
    Damaged,
    TooLarge,
    UnknownForm,
    NoSuch { what: &'static str, name: String },
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Damaged => f.write_str("this link is damaged or cut short"),
            Self::TooLarge => write!(f, "a link holds at most {} MiB of source", MAX_UNPACKED_BYTES >> 20),
            Self::UnknownForm => f.write_str("this link is damaged, or comes from a newer release"),
            Self::NoSuch { what, name } => write!(f, "there is no {what} named \"{name}\""),
        }
    }
}

/// The shortest fragment, without its `#`, that restores `state`.
pub fn encode(state: &State) -> Result<String, LinkError> {
    let named = match state.lesson.as_deref().and_then(Lesson::named) {
        Some(lesson) => Some((format!("lesson/{}", lesson.name), lesson.state())),
        None => Example::with_source(&state.job.source).map(|found| (format!("example/{}", found.name), found.state())),
    };
    match named.filter(|(_, base)| base.job.source == state.job.source) {
        Some((name, base)) => Ok([vec![name], keys::write(state, &base)].concat().join("&")),
        None => Ok(format!("v1/{}", packed::pack(&to_text(state))?)),
    }
}

/// Reads a fragment, or a whole address with one.
pub fn decode(link: &str) -> Result<State, LinkError> {
    let fragment = link.split_once('#').map_or(link, |(_, fragment)| fragment).trim();
    let (head, rest) = fragment.split_once('&').unwrap_or((fragment, ""));
    let missing = |what, name: &str| LinkError::NoSuch { what, name: name.into() };
    let (base, pairs) = match head.split_once('/').filter(|(form, _)| !form.contains('=')) {
        Some(("v1", data)) => (from_text(&packed::unpack(data)?)?, rest),
        Some(("example", name)) => (Example::named(name).ok_or_else(|| missing("example", name))?.state(), rest),
        Some(("lesson", name)) => (Lesson::named(name).ok_or_else(|| missing("lesson", name))?.state(), rest),
        None if fragment.split('&').any(|pair| pair.starts_with("src=")) => (State::default(), fragment),
        _ => return Err(LinkError::UnknownForm),
    };
    keys::read(pairs, base)
}

/// A line of keys and then the source. A draft stores this, and a `v1` link compresses it.
pub fn to_text(state: &State) -> String {
    format!("{}\n{}", keys::write(state, &State::default()).join("&"), state.job.source)
}

pub fn from_text(text: &str) -> Result<State, LinkError> {
    let (pairs, source) = text.split_once('\n').ok_or(LinkError::Damaged)?;
    let mut state = keys::read(pairs, State::default())?;
    state.job.source = source.into();
    Ok(state)
}
