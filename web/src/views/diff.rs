//! The two listings, aligned and scrolling as one. Only the rows in view exist.

use super::arrows::arrows;
use super::cell::{Cell, cell_id, place_under};
use super::entries::{Entries, Entry, What};
use super::line_classes;
use super::tooltip::Tooltip;
use crate::app::{Pointed, Shown};
use crate::components::inline;
use crate::hooks::{ROW_HEIGHT, Reply, use_query, use_viewport};
use crate::model::{Action, Store, toggle};
use std::rc::Rc;
use wavelens_protocol::listing::{Function, Line, Row, line_at};
use wavelens_protocol::query::Causes;
use wavelens_protocol::state::{Place, Side};
use web_sys::Element;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub shown: Shown,
    pub pointed: Pointed,
}

struct Painter<'a> {
    props: &'a Props,
    selected: Option<(Place, &'a Line)>,
    causes: &'a Reply<Causes>,
    unfold: Callback<(u32, u32)>,
}

impl Painter<'_> {
    /// What a line is to the selected one.
    fn role(&self, place: Place) -> Option<&'static str> {
        let (_, line) = self.selected.filter(|(at, _)| (at.side, at.function) == (place.side, place.function))?;
        let reasons = || line.reasons.iter().chain(&line.faults);
        let producer = reasons().any(|reason| reason.producer == Some(place.line)).then_some("producer");
        producer.or(reasons().any(|reason| reason.consumer == Some(place.line)).then_some("consumer"))
    }

    fn cell(&self, entry: &Entry, function: &Function, row: Row, side: Side) -> Html {
        let Some(place) = entry.place(side) else { return html!(<div role="gridcell" class="cell absent" />) };
        let listing = function.listing(side);
        let line = &listing.lines[place.line as usize];
        let (source, pointed) = (function.source_lines(line), &self.props.pointed.lines);
        let state = [(!line.faults.is_empty(), "fault"), (line.off, "off"), (line.added, "inserted")];
        let vgprs = listing.resources.as_ref().map_or(0, |resources| resources.vgprs).max(8);
        html! {
            <Cell
                {place}
                text={line.text.clone()}
                is_instruction={line.kind.is_instruction()}
                classes={line_classes(line)}
                change={row.change}
                is_linked={source.start.max(pointed.start) < source.end.min(pointed.end)}
                is_selected={self.selected.is_some_and(|(at, _)| at == place)}
                tag={self.role(place).or(state.into_iter().find_map(|(holds, tag)| holds.then_some(tag)))}
                live_percent={(u32::from(line.live_vgprs) * 100 / vgprs).min(100)}
            />
        }
    }

    fn cause(&self, entry: &Entry, function: &Function, hunk: usize) -> Html {
        // While new causes are being found, the last ones stay if they still fit, so that typing does not flicker.
        let found = || {
            let asked = self.causes.question()?.functions.iter().position(|&asked| asked == entry.function)?;
            let causes = self.causes.answer()?.get(asked)?;
            causes.get(hunk).filter(|_| causes.len() == function.diff.hunks.len())
        };
        let known = function.diff.hunks.get(hunk).and_then(|hunk| hunk.cause.as_ref()).or_else(found);
        let pending =
            if self.causes.failure().is_some() { "The cause could not be found" } else { "Finding the cause…" };
        let text = known.map_or(pending, String::as_str);
        let first_row = function.diff.hunks.get(hunk).map(|hunk| function.diff.rows[hunk.rows.start as usize]);
        let is_right = first_row.is_some_and(|row| row.lines[0].is_none());
        html!(<div role="gridcell" aria-colspan="2" class={classes!("cause", is_right.then_some("right"))} title={text.replace('`', "")}>{ inline(text) }</div>)
    }

    fn entry(&self, index: usize, entry: &Entry) -> Html {
        let function = &self.props.shown.functions[entry.function as usize];
        let title = |side: Side| {
            let figures = function.listing(side).resources.as_ref().map(|resources| resources.summary());
            html!(<div role="gridcell" class="title"><b>{ &function.name }</b><span>{ figures }</span></div>)
        };
        let cells = match entry.what {
            What::Title => Side::BOTH.map(title).into_iter().collect(),
            What::Cause(hunk) => self.cause(entry, function, hunk as usize),
            What::Row(row) => Side::BOTH.map(|side| self.cell(entry, function, row, side)).into_iter().collect(),
            What::Fold { first, count } => {
                let fold = (entry.function, first);
                html! {
                    <div role="gridcell" aria-colspan="2" class="fold">
                        <button type="button" class="link" onclick={self.unfold.reform(move |_| fold)}>
                            { format!("Show {}", wavelens_protocol::counted(count as usize, "matching line")) }
                        </button>
                    </div>
                }
            }
        };
        html!(<div key={index} role="row" class="row" aria-rowindex={(index + 1).to_string()}>{ cells }</div>)
    }
}

fn on_key(store: &Store, shown: &Shown, entries: &Entries, key: &str) -> Option<Action> {
    let selected = store.state.selected;
    let (at, side) = (selected.and_then(|place| entries.position(place)), selected.map_or(Side::B, |place| place.side));
    let across = |side| at.and_then(|at| entries.all[at].place(side)).or_else(|| entries.step(at, side, true));
    let target = match key {
        "ArrowDown" | "ArrowUp" => entries.step(at, side, key == "ArrowDown"),
        "ArrowLeft" => across(Side::A),
        "ArrowRight" => across(Side::B),
        "Home" => entries.step(None, side, true),
        "End" => entries.step(Some(entries.all.len()), side, false),
        "n" | "p" => entries.hunk(at, side, key == "n"),
        "Escape" => return Some(Action::Select(None)),
        " " => {
            let place =
                selected.filter(|&at| line_at(&shown.functions, at).is_some_and(|line| line.kind.is_inserted()))?;
            return Some(Action::Adjust(Box::new(move |state| toggle(&mut state.job.off, place))));
        }
        _ => return None,
    };
    Some(Action::Select(target.or(selected)))
}

#[component]
pub fn DiffView(props: &Props) -> Html {
    let Props { store, shown, pointed } = props;
    let (state, viewport) = (&store.state, use_viewport());
    let unfolded = use_state(Vec::new);
    let hovered = use_state_eq(|| None);
    let folds = state.differences_only.then(|| (*unfolded).clone());
    let entries: Rc<Entries> = use_memo((shown.clone(), state.hidden.clone(), folds), |(shown, hidden, folds)| {
        Entries::new(&shown.functions, hidden, folds.as_deref())
    });
    let rows = viewport.within(entries.all.len());

    let mut unexplained: Vec<_> = entries.all[rows.clone()].iter().map(|entry| entry.function).collect();
    unexplained.dedup();
    unexplained.retain(|&index| shown.functions[index as usize].diff.hunks.iter().any(|hunk| hunk.cause.is_none()));
    let causes =
        use_query((!unexplained.is_empty()).then(|| Causes { job: shown.job.clone(), functions: unexplained }));

    let position = state.selected.and_then(|place| entries.position(place));
    let revealing = viewport.clone();
    use_effect_with(position, move |position| position.iter().for_each(|&row| revealing.reveal(row)));

    let onclick = store.on(|place| Action::Select(Some(place))).filter_reform(|event| Some(place_under(&event)?.0));
    let onclick = move |event| onclick.emit(event).unwrap_or_default();
    let onmouseover = {
        let (functions, point, hovered) = (shown.functions.clone(), pointed.set.clone(), hovered.setter());
        move |event: MouseEvent| {
            let under = place_under(&event).and_then(|(at, cell)| Some((at, cell, line_at(&functions, at)?)));
            point.set(under.as_ref().map_or(0..0, |(at, _, line)| functions[at.function as usize].source_lines(line)));
            let on_text = event.target_dyn_into::<Element>().is_some_and(|on| on.matches(".code span") == Ok(true));
            hovered
                .set(under.filter(|(.., line)| on_text && line.kind.is_instruction()).map(|(at, cell, _)| (at, cell)));
        }
    };
    let onmouseleave = {
        let (point, hovered) = (pointed.set.clone(), hovered.setter());
        move |_| {
            point.set(0..0);
            hovered.set(None);
        }
    };
    let onkeydown = {
        let (store, shown, entries, hovered) = (store.clone(), shown.clone(), entries.clone(), hovered.setter());
        move |event: KeyboardEvent| {
            let on_button = event.target_unchecked_into::<Element>().tag_name() == "BUTTON";
            let is_plain = !(on_button || event.ctrl_key() || event.meta_key() || event.alt_key());
            if let Some(action) = on_key(&store, &shown, &entries, &event.key()).filter(|_| is_plain) {
                event.prevent_default();
                hovered.set(None);
                store.send(action);
            }
        }
    };
    let (opened, open) = ((*unfolded).clone(), unfolded.setter());
    let painter = Painter {
        props,
        selected: state.selected.and_then(|place| Some((place, line_at(&shown.functions, place)?))),
        causes: &causes,
        unfold: Callback::from(move |fold| open.set([opened.as_slice(), &[fold]].concat())),
    };
    let is_drawn = |place: &Place| {
        position.is_some_and(|at| rows.contains(&at) && entries.all[at].place(place.side) == Some(*place))
    };
    let tooltip = (*hovered).clone().filter(|(place, _)| Some(*place) != state.selected).and_then(|(place, anchor)| {
        let text = line_at(&shown.functions, place)?.text.clone();
        Some(html!(<Tooltip {text} {anchor} />))
    });
    let extent = format!("height:{}px;--widest:{}ch", entries.all.len() * ROW_HEIGHT, entries.widest);
    let window = format!("transform:translateY({}px);--shift:{}px", rows.start * ROW_HEIGHT, viewport.scrolled_left);
    html! {
        <>
            <div
                class="listing"
                ref={viewport.scroller.clone()}
                role="grid"
                tabindex="0"
                aria-label="Listings"
                aria-rowcount={entries.all.len().to_string()}
                aria-activedescendant={state.selected.filter(is_drawn).map(cell_id)}
                {onclick} {onmouseover} {onmouseleave} {onkeydown}
            >
                <div class="extent" ~style={extent}>
                    <div class="window" ~style={window}>
                        <div role="rowgroup">{ for rows.clone().map(|index| painter.entry(index, &entries.all[index])) }</div>
                        { for Side::BOTH.map(|side| arrows(&shown.functions, &entries, rows.clone(), side, state.selected)) }
                    </div>
                </div>
            </div>
            { tooltip }
        </>
    }
}
