//! The state as percent-encoded `key=value` pairs.

use super::LinkError;
use crate::listing::Kind;
use crate::state::{Language, Place, State, View};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b',');

fn pairs(state: &State) -> [(&'static str, String); 15] {
    let job = &state.job;
    let switch = |on: bool| u8::from(on).to_string();
    let places = |places: &[Place]| places.iter().map(|place| place.key()).collect::<Vec<_>>().join(",");
    [
        ("a", job.columns[0].cpu.clone()),
        ("b", job.columns[1].cpu.clone()),
        ("a.flags", job.columns[0].flags.clone()),
        ("b.flags", job.columns[1].flags.clone()),
        ("lang", job.language.map_or("", Language::key).into()),
        ("ir", switch(job.show_ir)),
        ("asis", switch(job.as_written)),
        ("off", places(&job.off)),
        ("view", state.view.key().into()),
        ("hide", state.hidden.iter().map(|kind| kind.key()).collect::<Vec<_>>().join(",")),
        ("only", switch(state.differences_only)),
        ("line", places(state.selected.as_slice())),
        ("lesson", state.lesson.clone().unwrap_or_default()),
        ("exercise", switch(state.exercise)),
        ("embed", switch(state.embed)),
    ]
}

/// The pairs in which `state` differs from `base`, apart from the source.
pub fn write(state: &State, base: &State) -> Vec<String> {
    let changed = pairs(state).into_iter().zip(pairs(base)).filter(|(ours, theirs)| ours != theirs);
    changed.map(|((key, value), _)| format!("{key}={}", utf8_percent_encode(&value, ESCAPED))).collect()
}

/// Keys and names that this release does not know are passed over, so that a newer link still opens.
pub fn read(text: &str, mut state: State) -> Result<State, LinkError> {
    for (key, encoded) in text.split('&').filter_map(|pair| pair.split_once('=')) {
        let value = percent_decode_str(encoded).decode_utf8().map_err(|_| LinkError::Damaged)?.into_owned();
        let job = &mut state.job;
        match key {
            "src" => job.source = value.into(),
            "a" => job.columns[0].cpu = value,
            "b" => job.columns[1].cpu = value,
            "a.flags" => job.columns[0].flags = value,
            "b.flags" => job.columns[1].flags = value,
            "lang" => job.language = Language::from_key(&value),
            "ir" => job.show_ir = value == "1",
            "asis" => job.as_written = value == "1",
            "off" => job.off = value.split(',').filter_map(Place::from_key).collect(),
            "view" => state.view = View::from_key(&value).unwrap_or(View::Diff),
            "hide" => state.hidden = value.split(',').filter_map(Kind::from_key).collect(),
            "only" => state.differences_only = value == "1",
            "line" => state.selected = Place::from_key(&value),
            "lesson" => state.lesson = Some(value).filter(|name| !name.is_empty()),
            "exercise" => state.exercise = value == "1",
            "embed" => state.embed = value == "1",
            _ => {}
        }
    }
    Ok(state)
}
