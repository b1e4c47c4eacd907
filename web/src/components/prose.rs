//! The little Markdown that lessons and reasons use: paragraphs, lists and `code`. It makes no markup from text.

use yew::prelude::*;

pub fn inline(text: &str) -> Html {
    let part = |(index, part): (usize, &str)| if index % 2 == 1 { html!(<code>{ part }</code>) } else { part.into() };
    text.split('`').enumerate().map(part).collect()
}

pub fn prose(text: &str) -> Html {
    let block = |block: &str| match block.strip_prefix("- ") {
        Some(items) => html!(<ul>{ for items.split("\n- ").map(|item| html!(<li>{ inline(item) }</li>)) }</ul>),
        None => html!(<p>{ inline(block) }</p>),
    };
    text.split("\n\n").map(block).collect()
}
