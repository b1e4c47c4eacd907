//! Each column's control-flow graph. Blocks stand in layout order; jumps ahead pass on the right, jumps back on the left.

use super::subject::{function_picker, subject};
use super::{ViewProps, line_classes};
use crate::hooks::{ROW_HEIGHT, empty};
use crate::lanes;
use crate::model::Store;
use std::ops::Range;
use wavelens_protocol::listing::{Flow, Kind, Line};
use wavelens_protocol::state::{Place, Side};
use yew::prelude::*;

const MOST_BLOCKS: usize = 400;
/// A longer block shows its first and last lines.
const MOST_LINES: usize = 17;
const GAP: usize = 26;
const LANE_WIDTH: usize = 9;

struct Block {
    lines: Range<usize>,
    top: usize,
    bottom: usize,
}

fn blocks(lines: &[Line]) -> Vec<Block> {
    let mut blocks = Vec::<Block>::new();
    let starts = |at: usize| lines[at].kind == Kind::Label || lines[at - 1].flow != Flow::Next;
    let mut start = 0;
    for end in (1..=lines.len()).filter(|&at| at == lines.len() || starts(at)) {
        let top = blocks.last().map_or(0, |block| block.bottom + GAP);
        blocks.push(Block { lines: start..end, top, bottom: top + (end - start).min(MOST_LINES) * ROW_HEIGHT + 2 });
        start = end;
    }
    blocks
}

/// The edges that pass one side of the blocks, and how wide they are together.
fn edges(blocks: &[Block], jumps: &[(usize, usize)], backwards: bool) -> (Html, usize) {
    let spans = jumps.iter().filter(|(from, to)| (to <= from) == backwards);
    let spans: Vec<_> =
        spans.map(|&(from, to)| (blocks[from].bottom - ROW_HEIGHT / 2, blocks[to].top + ROW_HEIGHT / 2 - 3)).collect();
    let lanes = lanes::assign(&spans);
    let width = (lanes.iter().copied().fold(0, usize::max).min(8) + 3) * LANE_WIDTH;
    let path = |(&(from, to), lane): (&(usize, usize), usize)| {
        let x = (lane.min(8) + 2) * LANE_WIDTH;
        html!(<path d={format!("M0 {from}H{x}V{to}H1m5 -4l-5 4l5 4")} />)
    };
    let class = if backwards { "back" } else { "ahead" };
    let svg = html!(<svg {class} width={width.to_string()} aria-hidden="true">{ for spans.iter().zip(lanes).map(path) }</svg>);
    (svg, width)
}

fn graph(store: &Store, lines: &[Line], side: Side, function: u32) -> Html {
    let blocks = blocks(lines);
    if blocks.len() > MOST_BLOCKS {
        return empty(&format!("This function has {} blocks; the graph draws at most {MOST_BLOCKS}.", blocks.len()));
    }
    let flow = |block: &Block| lines[block.lines.end - 1].flow;
    let jump = |(from, block): (usize, &Block)| match flow(block) {
        Flow::Jump(to) | Flow::Branch(to) => {
            Some((from, blocks.iter().position(|block| block.lines.contains(&(to as usize)))?))
        }
        Flow::Next | Flow::End => None,
    };
    let jumps: Vec<_> = blocks.iter().enumerate().filter_map(jump).collect();
    let line = |at: usize| {
        let place = Place { side, function, line: at as u32 };
        let pressed = (store.state.selected == Some(place)).to_string();
        html! {
            <div class={classes!("step", line_classes(&lines[at]))} data-selected={pressed} onclick={store.select(place)}>
                <span class="code">{ &lines[at].text }</span>
            </div>
        }
    };
    let block = |block: &Block| {
        let Range { start, end } = block.lines;
        let falls = matches!(flow(block), Flow::Next | Flow::Branch(_)) && end < lines.len();
        html! {
            <li class={classes!("block", falls.then_some("falls"))}>
                if end - start <= MOST_LINES {
                    { for (start..end).map(line) }
                } else {
                    { for (start..start + MOST_LINES / 2).map(line) }
                    <div class="step note"><span class="code">{ format!("⋯ {} more lines", end - start - MOST_LINES + 1) }</span></div>
                    { for (end - MOST_LINES / 2..end).map(line) }
                }
            </li>
        }
    };
    let ((back, left), (ahead, right)) = (edges(&blocks, &jumps, true), edges(&blocks, &jumps, false));
    html! {
        <div class="graph" ~style={format!("padding:0 {right}px 0 {left}px;--gap:{GAP}px")}>
            <ol aria-label={format!("{} graph", side.label())}>{ for blocks.iter().map(block) }</ol>{ back }{ ahead }
        </div>
    }
}

#[component]
pub fn Graph(ViewProps { store, shown }: &ViewProps) -> Html {
    let (_, index) = subject(store, shown);
    let function = &shown.functions[index as usize];
    html! {
        <>
            if shown.functions.len() > 1 { <div class="bar">{ function_picker(store, shown) }</div> }
            <div class="halves scrolls" role="group" aria-label="Control-flow graphs" tabindex="0">
                { for Side::BOTH.map(|side| graph(store, &function.listing(side).lines, side, index)) }
            </div>
        </>
    }
}
