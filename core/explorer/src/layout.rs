//! A function of machine code as the lines of a listing.

use crate::flow;
use crate::text::kind_of;
use wavelens_isa::{Function, Item, Jump, Printer, Target, Value, op};
use wavelens_protocol::listing::{Kind, Line, Listing};

/// Which item stands on which line. A block has a label only if something branches to it.
pub(crate) struct Layout<'a> {
    function: &'a Function,
    /// `None` for a label.
    pub items: Vec<Option<&'a Item>>,
    /// The first line of each block.
    starts: Vec<u32>,
    labelled: Vec<bool>,
    by_id: Vec<Option<u32>>,
}

impl<'a> Layout<'a> {
    pub fn of(function: &'a Function) -> Self {
        let mut labelled = vec![false; function.blocks.len()];
        for item in function.items() {
            let long = if let Jump::Block(to) = item.jump { Value::Block(to) } else { Value::Absent };
            for value in item.inst.operands.iter().map(|operand| operand.value).chain([long]) {
                if let Value::Block(to) = value {
                    labelled[to.0 as usize] = true;
                }
            }
        }
        let (mut items, mut starts) = (Vec::new(), Vec::new());
        let mut by_id = vec![None; function.items().map(|item| item.id as usize + 1).max().unwrap_or(0)];
        for (block, &has_label) in function.blocks.iter().zip(&labelled) {
            starts.push(items.len() as u32);
            items.extend(has_label.then_some(None));
            for item in &block.items {
                by_id[item.id as usize] = Some(items.len() as u32);
                items.push(Some(item));
            }
        }
        Self { function, items, starts, labelled, by_id }
    }

    pub fn line_of(&self, id: u32) -> Option<u32> {
        *self.by_id.get(id as usize)?
    }

    /// A copy of the function, less the items whose lines in `listing` are switched off.
    pub fn without_lines_off(&self, listing: &Listing) -> Function {
        let is_off = |item: &Item| self.line_of(item.id).is_some_and(|at| listing.lines[at as usize].off);
        let mut rest = self.function.clone();
        rest.blocks.iter_mut().for_each(|block| block.items.retain(|item| !is_off(item)));
        rest
    }

    /// With their text, flow and live VGPRs.
    pub fn lines(&self, printer: Printer) -> Vec<Line> {
        let mut lines = Vec::with_capacity(self.items.len());
        for (block, &has_label) in self.function.blocks.iter().zip(&self.labelled) {
            lines.extend(has_label.then(|| Line::new(Kind::Label, [&block.label, ":"].concat())));
            for item in &block.items {
                let line = Line::new(kind_of_item(item), printer.text(&item.inst));
                lines.push(Line { flow: flow::flow_of(item, &self.starts), ..line });
            }
        }
        flow::count_live_vgprs(&mut lines, &self.items, printer.target);
        lines
    }
}

pub(crate) fn kind_of_item(item: &Item) -> Kind {
    match item.inst.op {
        op::META | op::ASM_START | op::ASM_END | op::RETURN_TO_EPILOG => Kind::Note,
        op => kind_of(op),
    }
}

/// One function of machine code, with the chip that it is for.
#[derive(Clone, Copy)]
pub(crate) struct Machine<'a> {
    pub function: &'a Function,
    pub target: &'a Target,
    pub options: wavelens_hazard::Options,
}
