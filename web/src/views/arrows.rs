//! Arrows in a column's gutter, from each producer past its wait or nop to its consumer.

use super::entries::Entries;
use crate::hooks::ROW_HEIGHT;
use crate::lanes;
use std::ops::Range;
use wavelens_protocol::listing::{Function, Kind, line_at};
use wavelens_protocol::state::{Place, Side};
use yew::prelude::*;

const WIDTH: usize = 30;
const LANES: usize = 4;
const LANE_WIDTH: usize = 5;

#[derive(PartialEq)]
struct Arrow {
    /// Entries, which for a fault has no remedy.
    producer: usize,
    remedy: Option<usize>,
    consumer: usize,
    class: &'static str,
    is_selected: bool,
}

impl Arrow {
    fn span(&self) -> (usize, usize) {
        let stops = [self.producer, self.remedy.unwrap_or(self.consumer), self.consumer];
        (stops.into_iter().fold(usize::MAX, usize::min), stops.into_iter().fold(0, usize::max))
    }

    fn draw(&self, lane: usize, first_row: usize) -> Html {
        let y = |row: usize| (row as i64 - first_row as i64) * ROW_HEIGHT as i64 + ROW_HEIGHT as i64 / 2;
        let (x, tip, (top, bottom)) = (WIDTH - 11 - lane.min(LANES - 1) * LANE_WIDTH, WIDTH - 2, self.span());
        let mut path = format!("M{x} {}V{}M{tip} {}H{x}", y(top), y(bottom), y(self.producer));
        if self.remedy != Some(self.consumer) {
            path += &format!("M{x} {}H{tip}m-4 -3l4 3l-4 3", y(self.consumer));
        }
        html! {
            <g class={classes!(self.class, self.is_selected.then_some("selected"))}>
                <path d={path} />
                if let Some(remedy) = self.remedy { <circle cx={x.to_string()} cy={y(remedy).to_string()} r="3" /> }
            </g>
        }
    }
}

/// The arrows of the lines in `rows` and of the selected line. Hints have one only while selected.
pub fn arrows(
    functions: &[Function],
    entries: &Entries,
    rows: Range<usize>,
    side: Side,
    selected: Option<Place>,
) -> Html {
    let selected = selected.filter(|place| place.side == side);
    let visible = entries.all[rows.clone()].iter().filter_map(|entry| entry.place(side));
    let mut found = Vec::new();
    for place in visible.filter(|&place| Some(place) != selected).chain(selected) {
        let (Some(line), Some(here)) = (line_at(functions, place), entries.position(place)) else { continue };
        let is_selected = Some(place) == selected;
        let position = |line: Option<u32>| entries.position(Place { line: line?, ..place });
        let drawn = if is_selected { line.reasons.len() } else { usize::from(line.kind != Kind::Hint && !line.off) };
        let reasons = line.reasons.iter().take(drawn).map(|reason| (reason, Some(here), line.kind.key()));
        for (reason, remedy, class) in reasons.chain(line.faults.iter().map(|fault| (fault, None, "fault"))) {
            let Some(producer) = position(reason.producer) else { continue };
            let arrow =
                Arrow { producer, remedy, consumer: position(reason.consumer).unwrap_or(here), class, is_selected };
            // The instructions of one sequence share an arrow.
            let ends = |arrow: &Arrow| (arrow.producer, Some(arrow.consumer).filter(|&end| Some(end) != arrow.remedy));
            found.retain(|known| ends(known) != ends(&arrow));
            found.push(arrow);
        }
    }
    let lanes = lanes::assign(&found.iter().map(Arrow::span).collect::<Vec<_>>());
    html! {
        <svg class={classes!("arrows", side.key())} aria-hidden="true" width={WIDTH.to_string()} height={(rows.len() * ROW_HEIGHT).to_string()}>
            { for found.iter().zip(lanes).map(|(arrow, lane)| arrow.draw(lane, rows.start)) }
        </svg>
    }
}
