//! A function while the passes work on it: a flow graph whose blocks are linked lists, and the reasons so far.

use std::cell::{OnceCell, RefCell};
use std::ops::{Index, IndexMut};

use smallvec::SmallVec;
use wavelens_isa::{
    Class, Convention, DepField, Depctr, Function, Inst, Item, Jump, Operand, Reg, Relocation, Target, Value, op,
};

use crate::flow::Seen;
use crate::hidden::{self, Hidden};
use crate::node::{Id, Node};
use crate::rule::Rules;
use crate::units::Units;
use crate::{Measure, Options, Reason, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Do what llc does to a compiler's code.
    Compile,
    /// Do what llc does, to code that may have been through it before and whose lines must stay.
    Imitate,
    /// Insert the least that makes the code right.
    Mend,
    /// Change nothing in code that is right, and give reasons for the waits, nops and hints that it has.
    Explain,
}

/// An edge into a block.
#[derive(Clone, Copy)]
pub struct Edge {
    pub from: usize,
    /// The branch that takes it, or the head of `from` if control falls through.
    pub branch: Id,
}

#[derive(Default)]
pub struct Links {
    pub predecessors: SmallVec<[Edge; 2]>,
    pub successors: SmallVec<[usize; 2]>,
}

/// What a rule found: a reason that has no instruction yet.
#[derive(Clone, Copy)]
pub struct Cause {
    pub rule: Rule,
    pub producer: Option<Id>,
    pub consumer: Option<Id>,
    pub reg: Option<Reg>,
    pub measure: Measure,
}

impl Cause {
    pub fn new(rule: Rule, producer: impl Into<Option<Id>>, consumer: impl Into<Option<Id>>) -> Cause {
        Cause { rule, producer: producer.into(), consumer: consumer.into(), reg: None, measure: Measure::None }
    }

    pub fn on(self, reg: impl Into<Option<Reg>>) -> Cause {
        Cause { reg: reg.into(), ..self }
    }

    pub fn measuring(self, measure: Measure) -> Cause {
        Cause { measure, ..self }
    }
}

/// Node `b` is the head of block `b`: it comes before the block's first instruction and after its last.
pub struct Code {
    pub target: Target,
    pub rules: Rules,
    pub options: Options,
    pub convention: Convention,
    pub mode: Mode,
    pub nodes: Vec<Node>,
    pub blocks: Vec<Links>,
    /// Every class that an instruction of the function has.
    pub classes: Class,
    /// Flat accesses are taken to be global for now, though the listing does not say so.
    pub flat_may_be_lds: bool,
    pub hidden: Hidden,
    /// A scheduler is asking, which remembers only a few instructions.
    pub schedules: bool,
    /// Every register that the function names, once someone has asked.
    used: OnceCell<Units>,
    /// What [`Code::walk_far`] remembers.
    pub fruitless: RefCell<Vec<(Rule, Reg, Seen)>>,
    pub last_id: u32,
    pub reasons: Vec<Reason>,
    pub warnings: Vec<Reason>,
}

impl Index<Id> for Code {
    type Output = Node;

    #[inline]
    fn index(&self, id: Id) -> &Node {
        &self.nodes[id]
    }
}

impl IndexMut<Id> for Code {
    #[inline]
    fn index_mut(&mut self, id: Id) -> &mut Node {
        &mut self.nodes[id]
    }
}

impl Code {
    pub fn empty(blocks: usize, target: &Target, options: Options, mode: Mode) -> Code {
        let head = |block| {
            let node = Node::new(Item::new(Inst::with_imm(op::META, 0), 0), target);
            Node { block, previous: block, next: block, ..node }
        };
        Code {
            target: *target,
            rules: Rules::of(target),
            options,
            convention: Convention::Kernel,
            mode,
            nodes: (0..blocks as u32).map(head).collect(),
            blocks: (0..blocks).map(|_| Links::default()).collect(),
            classes: Class::empty(),
            flat_may_be_lds: false,
            hidden: Hidden::default(),
            schedules: false,
            used: OnceCell::new(),
            fruitless: RefCell::default(),
            last_id: 0,
            reasons: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Takes the items out of the function, and gives those without an id one above `last_id`.
    pub fn take(function: &mut Function, target: &Target, options: Options, mode: Mode, last_id: u32) -> Code {
        let mut code = Code::empty(function.blocks.len(), target, options, mode);
        code.convention = function.convention;
        code.last_id = number(function, last_id);
        let count = function.blocks.iter().map(|block| block.items.len()).sum::<usize>();
        code.nodes.reserve(count + count / 2);
        for (index, block) in function.blocks.iter_mut().enumerate() {
            let (mut falls_through, mut asm) = (!block.dead_end, None);
            for item in std::mem::take(&mut block.items) {
                let id = code.link(index, Node::new(item, target));
                match code[id].op {
                    op::ASM_START if mode == Mode::Compile => asm = Some(id),
                    op::ASM_END => asm = None,
                    _ => asm.into_iter().for_each(|start| code.hide_in(start, id)),
                }
                falls_through &= !code[id].is(Class::NO_FALLTHROUGH);
                if let Some(to) = code.branch_target(id) {
                    code.connect(index, to, id);
                }
                code.classes |= code[id].class;
            }
            if falls_through && index + 1 < code.blocks.len() {
                code.connect(index, index + 1, index);
            }
        }
        if mode != Mode::Compile {
            hidden::uncover(&mut code);
        }
        code
    }

    /// A compiler sees inline assembly as one instruction of no known kind.
    fn hide_in(&mut self, start: Id, line: Id) {
        let touches = std::mem::take(&mut self[line].touches);
        self[start].touches.extend(touches.into_iter().filter(|touch| touch.role.is_some()));
        self[start].digest_touches();
        (self[line].is_meta, self[line].class, self[line].op) = (true, Class::empty(), op::META);
    }

    fn branch_target(&self, id: Id) -> Option<usize> {
        let node = &self[id];
        let target = match (node.item.jump, node.inst().operands.first()) {
            (Jump::Block(block), _) => block,
            (_, Some(operand)) if node.is(Class::BRANCH) => match operand.value {
                Value::Block(block) => block,
                _ => return None,
            },
            _ => return None,
        };
        Some(target.0 as usize).filter(|&block| block < self.blocks.len())
    }

    fn connect(&mut self, from: usize, to: usize, branch: Id) {
        if !self.blocks[from].successors.contains(&to) {
            self.blocks[from].successors.push(to);
            self.blocks[to].predecessors.push(Edge { from, branch });
        }
    }

    /// Puts the items back.
    pub fn restore(&mut self, function: &mut Function) {
        for (head, block) in function.blocks.iter_mut().enumerate() {
            block.items.reserve_exact(self.ids(head).count());
            let mut id = self.next(head);
            while id != head {
                let blank = Item::new(Inst::new(op::META, Default::default(), []), 0);
                block.items.push(std::mem::replace(&mut self[id].item, blank));
                id = self.next(id);
            }
        }
    }

    #[inline]
    pub fn has(&self, rule: Rule) -> bool {
        self.rules.has(rule)
    }

    /// Whether to insert all that llc does, needed or not.
    pub fn follows_llc(&self) -> bool {
        matches!(self.mode, Mode::Compile | Mode::Imitate)
    }

    #[inline]
    pub fn is_head(&self, id: Id) -> bool {
        id < self.blocks.len()
    }

    #[inline]
    pub fn next(&self, id: Id) -> Id {
        self[id].next as Id
    }

    #[inline]
    pub fn previous(&self, id: Id) -> Id {
        self[id].previous as Id
    }

    /// The nodes after this one in its block. After a head, that is the whole block.
    pub fn ids(&self, after: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(self.next(after)), |&id| Some(self.next(id))).take_while(|&id| !self.is_head(id))
    }

    /// The instructions after this node in its block.
    pub fn after(&self, id: Id) -> impl Iterator<Item = Id> {
        self.ids(id).filter(|&id| !self[id].is_meta)
    }

    /// The instructions before this node in its block, nearest first. Before a head, that is the whole block.
    pub fn before(&self, id: Id) -> impl Iterator<Item = Id> {
        let ids = std::iter::successors(Some(self.previous(id)), |&id| Some(self.previous(id)));
        ids.take_while(|&id| !self.is_head(id)).filter(|&id| !self[id].is_meta)
    }

    /// Every instruction, in layout order.
    pub fn all(&self) -> impl Iterator<Item = Id> {
        (0..self.blocks.len()).flat_map(|block| self.after(block))
    }

    /// Calls `visit` on each instruction in layout order, those that it inserts further on included.
    pub fn each(&mut self, visit: &mut dyn FnMut(&mut Code, Id)) {
        for block in 0..self.blocks.len() {
            let mut id = self.next(block);
            while id != block {
                if !self[id].is_meta {
                    visit(self, id);
                }
                id = self.next(id);
            }
        }
    }

    pub fn link(&mut self, before: Id, node: Node) -> Id {
        let (id, previous) = (self.nodes.len(), self.previous(before));
        self.nodes.push(Node { block: self[before].block, previous: previous as u32, next: before as u32, ..node });
        self[previous].next = id as u32;
        self[before].previous = id as u32;
        id
    }

    /// The node keeps its links, so a walk can go on from it.
    pub fn remove(&mut self, id: Id) {
        let (previous, next) = (self.previous(id), self.next(id));
        self[previous].next = next as u32;
        self[next].previous = previous as u32;
        self[id].is_meta = true;
    }

    /// Inserts an instruction whose reason the caller gives later.
    pub fn insert_unexplained(&mut self, before: Id, inst: Inst) -> Id {
        let neighbour = if self.is_head(before) { self.previous(before) } else { before };
        self.last_id += 1;
        let item = Item {
            id: self.last_id,
            bundled: self[before].item.bundled,
            ..Item::new(inst, self[neighbour].item.origin)
        };
        let node = Node { is_added: true, ..Node::new(item, &self.target) };
        self.link(before, node)
    }

    pub fn insert_before(&mut self, before: Id, inst: Inst, cause: Cause) -> Id {
        let id = self.insert_unexplained(self.above_hints(before), inst);
        self[id].is_settled = true;
        self.explain(id, cause);
        id
    }

    pub fn insert_after(&mut self, after: Id, inst: Inst, cause: Cause) -> Id {
        let id = self.insert_unexplained(self.next(after), inst);
        if !self.is_head(after) {
            self[id].item.origin = self[after].item.origin;
        }
        self[id].is_settled = true;
        self.explain(id, cause);
        id
    }

    /// Where to insert before an instruction without parting it from the hints that speak of it.
    pub fn above_hints(&self, id: Id) -> Id {
        let is_hint =
            |&hint: &Id| self.mode != Mode::Compile && matches!(self[hint].op, op::S_CLAUSE | op::S_DELAY_ALU);
        // A bare label as an operand is a distance that counts on coming right after `s_getpc_b64`.
        let is_label = |operand: &Operand| matches!(operand.value, Value::Symbol { relocation: Relocation::None, .. });
        let is_anchor = |&getpc: &Id| {
            self[getpc].op == op::S_GETPC_B64
                && self[id].inst().operands.iter().any(is_label)
                && self[getpc].results().all(|pointer| !self[id].touches_reg(pointer.reg))
        };
        if self.is_head(id) {
            id
        } else {
            self.before(id).take_while(|above| is_hint(above) || is_anchor(above)).last().unwrap_or(id)
        }
    }

    pub fn rewrite(&mut self, id: Id, change: impl FnOnce(&mut Inst)) {
        change(&mut self.nodes[id].item.inst);
        self.nodes[id].find_touches(&self.target);
    }

    pub fn reason(&self, id: Id, cause: Cause) -> Reason {
        let Cause { rule, producer, consumer, reg, measure } = cause;
        let item_id = |id: Option<Id>| id.filter(|&id| !self.is_head(id)).map(|id| self[id].item.id);
        Reason { item: self[id].item.id, rule, producer: item_id(producer), consumer: item_id(consumer), reg, measure }
    }

    pub fn explain(&mut self, id: Id, cause: Cause) {
        self.reasons.push(self.reason(id, cause));
    }

    pub fn warn(&mut self, id: Id, cause: Cause) {
        self.warnings.push(self.reason(id, cause));
    }

    pub fn drain(&self, field: DepField) -> Depctr {
        Depctr::none(&self.target).with(field, 0)
    }

    pub fn uses(&self, reg: Reg) -> bool {
        let used = self.used.get_or_init(|| {
            let mut used = Units::default();
            self.nodes.iter().flat_map(|node| &node.touches).for_each(|touch| used.add(touch.reg));
            used
        });
        used.meets(reg)
    }

    /// A jump out of a function that something called.
    pub fn is_return(&self, id: Id) -> bool {
        let node = &self[id];
        // A shader that returns values from the middle jumps to its own end.
        let is_end = |block: usize| block + 1 == self.blocks.len() && self.next(block) == block;
        node.op == op::RETURN_TO_EPILOG
            || node.op == op::S_BRANCH
                && self.convention.is_shader()
                && self.mode != Mode::Compile
                && self.branch_target(id).is_some_and(is_end)
            || node.op == op::S_SETPC_B64 && node.item.jump == Jump::Return && !self.convention.is_entry()
    }

    pub fn is_call(&self, id: Id) -> bool {
        self[id].is(Class::CALL) || self[id].item.jump == Jump::TailCall
    }

    /// Whether the function starts with whatever its caller left in flight.
    pub fn has_caller(&self) -> bool {
        !self.convention.is_entry() && !self.options.starts_idle
    }
}

/// Gives each item that has no id a new one above `used`, and returns the highest.
pub fn number(function: &mut Function, used: u32) -> u32 {
    let mut last = function.items().map(|item| item.id).fold(used, u32::max);
    for item in function.blocks.iter_mut().flat_map(|block| &mut block.items).filter(|item| item.id == 0) {
        last += 1;
        item.id = last;
    }
    last
}
