//! A function together with the definition and the users of each register.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;
use wavelens_mir::{Class, Function, Inst, InstId, Opcode, Operand, Place, Special, Sub, VReg, inst};

const END: u32 = u32::MAX;

pub type Users = SmallVec<[InstId; 4]>;

/// After changing an instruction's registers in place, call [`Graph::note`]. Removal needs no notice.
pub struct Graph<'f> {
    f: &'f mut Function,
    index: Index,
}

/// Where one register is named.
#[derive(Clone)]
struct Named {
    def: u32,
    first_link: Cell<u32>,
}

impl Named {
    #[expect(clippy::declare_interior_mutable_const, reason = "it is only copied")]
    const NOWHERE: Named = Named { def: END, first_link: Cell::new(END) };
}

struct Index {
    regs: Vec<Named>,
    /// Lists of users, newest first. Former users drop out when they are met.
    links: Vec<(InstId, Cell<u32>)>,
}

impl Index {
    #[inline(always)]
    fn note(&mut self, id: InstId, inst: &Inst) {
        let (regs, links) = (&mut self.regs[..], &mut self.links);
        for reg in inst.defs.iter().filter_map(Operand::vreg) {
            regs[reg.index()].def = id.0;
        }
        let first_own = links.len() as u32;
        for operand in inst.all_uses() {
            let Some(reg) = operand.vreg() else { continue };
            let head = &regs[reg.index()].first_link;
            if !(first_own..END).contains(&head.get()) {
                links.push((id, Cell::new(head.replace(links.len() as u32))));
            }
        }
    }
}

impl Deref for Graph<'_> {
    type Target = Function;

    fn deref(&self) -> &Function {
        self.f
    }
}

impl DerefMut for Graph<'_> {
    fn deref_mut(&mut self) -> &mut Function {
        self.f
    }
}

impl<'f> Graph<'f> {
    pub fn new(f: &'f mut Function) -> Graph<'f> {
        let mut index =
            Index { links: Vec::with_capacity(2 * f.inst_capacity()), regs: Vec::with_capacity(f.vreg_count() + 32) };
        index.regs.resize(f.vreg_count(), Named::NOWHERE);
        f.all_insts().for_each(|id| index.note(id, &f[id]));
        Graph { f, index }
    }

    pub fn note(&mut self, id: InstId) {
        if self.index.regs.len() < self.f.vreg_count() {
            self.index.regs.resize(self.f.vreg_count(), Named::NOWHERE);
        }
        self.index.note(id, &self.f[id]);
    }

    pub fn def(&self, reg: VReg) -> Option<InstId> {
        Some(InstId(self.index.regs.get(reg.index())?.def)).filter(|&id| id.0 != END && !self.is_removed(id))
    }

    /// The instruction that defines all of an operand.
    pub fn source(&self, operand: &Operand) -> Option<&Inst> {
        Some(&self[self.def(operand.vreg().filter(|_| operand.sub().is_whole())?)?])
    }

    /// Newest first, and some more than once.
    pub fn each_user(&self, reg: VReg) -> impl Iterator<Item = InstId> {
        let mut link = self.index.regs.get(reg.index()).map(|named| &named.first_link);
        std::iter::from_fn(move || {
            loop {
                let (id, next) = self.index.links.get(link?.get() as usize)?;
                if !self.is_removed(*id) && self[*id].all_uses().any(|operand| operand.vreg() == Some(reg)) {
                    link = Some(next);
                    return Some(*id);
                }
                link?.set(next.get());
            }
        })
    }

    pub fn users(&self, reg: VReg) -> Users {
        let mut users = Users::new();
        self.each_user(reg).for_each(|user| users.push(user));
        if users.len() > 1 {
            users.sort_unstable();
            users.dedup();
        }
        users
    }

    pub fn is_unused(&self, reg: VReg) -> bool {
        self.each_user(reg).next().is_none()
    }

    pub fn only_user(&self, reg: VReg) -> Option<InstId> {
        let mut users = self.each_user(reg);
        users.next().filter(|&first| users.all(|other| other == first))
    }

    pub fn has_one_use(&self, reg: VReg) -> bool {
        self.only_user(reg)
            .is_some_and(|id| self[id].all_uses().filter(|operand| operand.vreg() == Some(reg)).count() == 1)
    }

    pub fn add(&mut self, place: Place, inst: Inst) -> InstId {
        let id = self.f.insert(place, inst);
        self.note(id);
        id
    }

    pub fn before(&mut self, anchor: InstId, inst: Inst) -> InstId {
        let span = self[anchor].span;
        self.add(Place::Before(anchor), inst.at(span))
    }

    pub fn after(&mut self, anchor: InstId, inst: Inst) -> InstId {
        let span = self[anchor].span;
        self.add(Place::After(anchor), inst.at(span))
    }

    pub fn rewrite(&mut self, id: InstId, inst: Inst) {
        self.f.replace(id, inst);
        self.note(id);
    }

    /// Puts `inst` before `anchor`, with a new register as its first def.
    pub fn compute(&mut self, anchor: InstId, class: Class, mut inst: Inst) -> Operand {
        let result = Operand::from(self.new_vreg(class));
        inst.defs.insert(0, result);
        self.before(anchor, inst);
        result
    }

    pub fn copy_before(&mut self, anchor: InstId, class: Class, source: Operand) -> Operand {
        self.compute(anchor, class, inst!(Opcode::Copy, [], source.plain()))
    }

    /// Changes what a use names and keeps its modifiers.
    pub fn set_use(&mut self, id: InstId, index: usize, new: Operand) {
        self[id].uses[index].value = new.value;
        self.note(id);
    }

    pub fn replace_uses(&mut self, old: VReg, new: Operand) {
        let Some(reg) = new.reg() else { return };
        if let Some(new) = new.vreg().filter(|_| new.sub().is_whole()) {
            self[new].class = self[new].class.common(self[old].class).unwrap_or(self[new].class);
        }
        for user in self.users(old) {
            let uses = self[user].all_uses_mut().filter(|operand| operand.vreg() == Some(old));
            uses.for_each(|operand| operand.substitute(reg, new.sub()));
            self.note(user);
        }
    }

    pub fn is_vector(&self, operand: &Operand) -> bool {
        self.operand_class(operand).is_some_and(Class::is_vector)
    }

    /// Whether the part of a tuple that an operand names starts where a tuple of its size may.
    pub fn is_aligned(&self, operand: &Operand) -> bool {
        let sub = operand.sub();
        let step = match sub.count {
            ..=2 => 1,
            _ if self.is_vector(operand) => {
                if self.target.needs_aligned_vgprs() {
                    4
                } else {
                    2
                }
            }
            3 | 4 => 4,
            _ => 8,
        };
        sub.first.is_multiple_of(step)
    }

    pub fn is_scalar(&self, operand: &Operand) -> bool {
        self.operand_class(operand).is_some_and(Class::is_scalar)
    }

    /// The constant that an operand is, or that was moved into it.
    pub fn constant(&self, operand: &Operand) -> Option<i64> {
        operand.imm().or_else(|| self.source(operand).filter(|inst| inst.is_move_immediate())?.uses[0].imm())
    }

    /// One dword of a 64-bit operand.
    pub fn half(&mut self, anchor: InstId, whole: Operand, index: u32) -> Operand {
        match self.operand_class(&whole) {
            Some(class) => self.copy_before(anchor, Class::new(class.bank, 1), whole.part(Sub::dword(index))),
            None => ((whole.imm().unwrap_or(0) >> (32 * index)) as i32).into(),
        }
    }
}

pub fn reads_scc(inst: &Inst) -> bool {
    inst.reads().contains(Special::SCC) || inst.is_copy() && inst.uses[0].phys() == Some(wavelens_mir::Phys::SCC)
}

pub fn writes_scc(inst: &Inst) -> bool {
    inst.writes_reg(wavelens_mir::Phys::SCC) || inst.is_call()
}

/// Whether the SCC that holds after `id` is read. It never lives from one block into the next.
pub fn is_scc_read_after(f: &Function, id: InstId) -> bool {
    f.following(id).find(|&next| reads_scc(&f[next]) || writes_scc(&f[next])).is_some_and(|next| reads_scc(&f[next]))
}

/// Whether the set of active lanes may differ between two instructions, as far as a short look tells.
pub fn exec_may_change(f: &Function, from: InstId, to: InstId) -> bool {
    const MAX_DISTANCE: usize = 21;
    f.following(from).take(MAX_DISTANCE).find(|&id| id == to || f[id].writes_reg(wavelens_mir::Phys::EXEC)) != Some(to)
}
