//! Compiler Explorer's links. Only those that hold their own state can be read, since the page asks no server.

mod lz;
mod rison;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use wavelens_protocol::state::{Column, Job};
use wavelens_protocol::views::Imported;

const DAMAGED: &str = "This Compiler Explorer link is damaged, cut short or too large.";

/// A link that compiles the job's IR with a real llc, once for each column.
pub(crate) fn link(job: &Job) -> String {
    let names_triple = |text: &str| text.contains("-mtriple") || text.contains("-march");
    let compiler = |column: &Column| {
        let has_triple = names_triple(&column.flags) || job.source.contains("target triple");
        let triple = if has_triple { "" } else { "-mtriple=amdgcn " };
        json!({ "id": "llctrunk", "options": format!("{triple}-mcpu={}", column.label()) })
    };
    let compilers = job.columns.each_ref().map(compiler);
    let state = json!({ "sessions": [{ "id": 1, "language": "llvm", "source": *job.source, "compilers": compilers }] });
    format!("https://godbolt.org/clientstate/{}", URL_SAFE.encode(state.to_string()))
}

fn state_in(link: &str) -> Result<Value, &'static str> {
    let decoded = |text| percent_decode_str(text).decode_utf8().map_err(|_| DAMAGED);
    if let Some((_, data)) = link.split_once("/clientstate/") {
        let data = decoded(data.split(['?', '#']).next().unwrap_or_default())?.replace('-', "+").replace('_', "/");
        let bytes = STANDARD_NO_PAD.decode(data.trim_end_matches('=')).map_err(|_| DAMAGED)?;
        return serde_json::from_slice(&bytes).map_err(|_| DAMAGED);
    }
    // The site writes a space as `+` and then escapes what is left.
    let object =
        |text: &str| rison::parse(&format!("({})", percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy()));
    match link.split_once('#').map(|(_, fragment)| fragment) {
        Some(fragment) if fragment.starts_with("z:") => {
            let packed = decoded(&fragment[2..])?;
            lz::decompress_base64(packed.trim_matches('\'')).and_then(|text| object(&text)).ok_or(DAMAGED)
        }
        Some(fragment) if fragment.starts_with("g:") => object(fragment).ok_or(DAMAGED),
        _ if link.contains("/z/") => {
            Err("A short link's source is on Compiler Explorer's server. Choose Share and then Full Link there.")
        }
        _ => Err("This is neither a wavelens link nor a full Compiler Explorer link."),
    }
}

/// Every string under this key, wherever the layout has put its pane.
fn strings<'a>(value: &'a Value, key: &str, found: &mut Vec<&'a str>) {
    match value {
        Value::Object(fields) => {
            found.extend(fields.get(key).and_then(Value::as_str));
            fields.values().for_each(|field| strings(field, key, found));
        }
        Value::Array(items) => items.iter().for_each(|item| strings(item, key, found)),
        _ => {}
    }
}

pub fn import(link: &str) -> Result<Imported, String> {
    let state = state_in(link.trim())?;
    let (mut sources, mut commands) = (Vec::new(), Vec::new());
    strings(&state, "source", &mut sources);
    strings(&state, "options", &mut commands);
    let source = sources.first().ok_or("This Compiler Explorer link holds no source.")?;
    let columns =
        commands.iter().map(|command| Column::from_command(command, "")).filter(|column| !column.cpu.is_empty());
    Ok(Imported { source: (*source).into(), columns: columns.collect() })
}
