//! Covers a legal graph with machine instructions, users before the values that they use.

mod address;
mod bits;
mod casts;
mod compare;
mod float;
mod integer;
mod memory;
mod modifiers;
mod packed;
mod templates;
mod unit;

pub use compare::vector_compare;
pub use memory::atomic_operation;
pub use unit::{Role, Unit, Units, temp_index};

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;
use wavelens_isa::{Accepts, Encoding, Op, op};
use wavelens_mir::{Class, Constraints, Inst, InstFlags, OpClass, Opcode, Operand, OperandFlags, Sub, inst};

use crate::dag::*;
use crate::env::Env;
use crate::{Error, Spans};

/// Makes a vector instruction; its defs come from the opcode table.
macro_rules! valu {
    ($sel:expr, $op:expr $(, $use:expr)*) => { $sel.put(wavelens_mir::inst!($op, [] $(, $use)*).e64()) };
}
macro_rules! salu {
    ($sel:expr, $op:expr $(, $use:expr)*) => { $sel.put(wavelens_mir::inst!($op, [] $(, $use)*)) };
}
pub(crate) use {salu, valu};

pub struct Selector<'d> {
    dag: &'d Dag<'d>,
    env: &'d Env,
    units: RefCell<Units>,
    /// The node being covered.
    current: Cell<V<'d>>,
    moves: RefCell<FxHashMap<(Opcode, Operand), Operand>>,
}

pub fn run<'d>(dag: &'d Dag<'d>, spans: &Spans) -> Result<Units, Error> {
    let units = RefCell::new(Units::new(dag.len()));
    let sel = Selector { dag, env: dag.env, units, current: Cell::new(dag.at(0)), moves: RefCell::default() };
    for v in dag.sorted().into_iter().rev() {
        if !v.is_root() && !sel.units.borrow().temps[v.id as usize].is_needed {
            continue;
        }
        sel.current.set(v);
        let refuse = || {
            let what =
                if matches!(v.op(), N::Load(_) | N::Store(_) | N::Atomic(_)) { "memory access" } else { "operation" };
            let ty = if v.ty() == VOID && v.arity() > 0 { v.arg(0).ty() } else { v.ty() };
            let message = format!("this {what} on {ty} is not supported on {}", dag.env.target.name());
            spans.error(v.place().order, message)
        };
        let result = sel.select(v).ok_or_else(refuse)?;
        sel.bind(v, if dag.env.options.new_reg_bank_select { sel.read_back(v, result) } else { result });
    }
    Ok(sel.units.into_inner().resolved())
}

fn machine_flags(flags: Flags) -> InstFlags {
    const PAIRS: [(Flags, InstFlags); 5] = [
        (Flags::NNAN, InstFlags::NO_NANS),
        (Flags::NSZ, InstFlags::NO_SIGNED_ZEROS),
        (Flags::NUW, InstFlags::NO_UNSIGNED_WRAP),
        (Flags::NSW, InstFlags::NO_SIGNED_WRAP),
        (Flags::DISJOINT, InstFlags::DISJOINT),
    ];
    PAIRS.iter().filter(|pair| flags.contains(pair.0)).map(|pair| pair.1).collect()
}

impl<'d> Selector<'d> {
    /// The operand that holds the value; `Operand::ABSENT` if there is none.
    fn select(&self, v: V<'d>) -> Option<Operand> {
        if v.ty() != VOID && !crate::legalize::is_legal_type(self.env, v.ty()) {
            return None;
        }
        match v.op() {
            N::Const(bits) => Some(self.constant(v, bits)),
            N::Undef => Some(self.undefined(self.env.class(v.ty(), false))),
            N::Input(index) => Some(self.input(index)),
            N::Frame(index) => Some(self.move_of(op::S_MOV_B32.into(), wavelens_mir::FrameId(index).into())),
            N::StackTop => Some(self.stack_top()),
            N::Result(_) => {
                self.units.borrow_mut().temps[v.arg(0).id as usize].is_needed = true;
                Some(Operand::ABSENT)
            }
            N::Template(index) => Some(self.instantiate(v, self.dag.template(index))),
            N::Branch(taken, other) => Some(self.branch(v.arg(0), taken, other)),
            N::Load(_) | N::Store(_) | N::Atomic(_) | N::Buffer(_) | N::ScalarBuffer(..) | N::Permute(_) => {
                self.memory(v)
            }
            N::Cmp(_) | N::CmpMask(_) | N::Class | N::Ballot | N::Select => self.comparison(v),
            N::Build | N::Extract(_) | N::ExtractAt | N::InsertAt => self.vector(v),
            N::Trunc | N::Zext | N::Sext | N::AnyExt | N::SextInReg(_) => self.cast(v),
            N::FirstLane => Some(salu!(self, op::V_READFIRSTLANE_B32, v.arg(0))),
            N::Valu(op::V_FMA_DX9_ZERO_F32)
                if self.env.has_op(op::V_FMAC_DX9_ZERO_F32) && !v.args().into_iter().any(modifiers::has_modifiers) =>
            {
                Some(valu!(self, op::V_FMAC_DX9_ZERO_F32, v.arg(0), v.arg(1), Operand::from(v.arg(2)).tied()))
            }
            N::Valu(op) => Some(self.with_modifiers(op, &v.args())),
            N::Salu(op) => Some(self.plain(op, &v.args())),
            _ => self.packed(v).or_else(|| self.float(v)).or_else(|| self.bitwise(v)).or_else(|| self.integer(v)),
        }
    }

    /// The new bank selection keeps every uniform value in SGPRs, wherever it was computed.
    fn read_back(&self, v: V, result: Operand) -> Operand {
        let class = temp_index(&result).map(|temp| self.units.borrow().temps[temp].class);
        let Some(class) = class.filter(|class| class.is_vector() && !v.divergent() && v.arity() > 0) else {
            return result;
        };
        let read = |sub| salu!(self, op::V_READFIRSTLANE_B32, result.part(sub));
        let scalar = match class.dwords() {
            1 => read(Sub::WHOLE),
            dwords => self.sequence(Class::sgpr(dwords), (0..dwords).map(Sub::dword).map(|sub| (read(sub), sub))),
        };
        temp_index(&scalar).into_iter().for_each(|temp| self.units.borrow_mut().temps[temp].origin = result.reg());
        scalar
    }

    fn bind(&self, v: V, result: Operand) {
        if result != Operand::ABSENT {
            let temps = &mut self.units.borrow_mut().temps;
            temps[v.id as usize].alias = result.reg();
            temp_index(&result).into_iter().for_each(|temp| temps[temp].is_needed = true);
        }
    }

    /// Names the operand that holds a further result of `v`.
    fn bind_result(&self, v: V, index: u16, result: Operand) {
        v.users().into_iter().filter(|user| user.op() == N::Result(index)).for_each(|user| self.bind(user, result));
    }

    /// Makes instructions that stand where `v` does, not where its user does.
    fn beside(&self, v: V<'d>, make: impl FnOnce() -> Operand) -> Operand {
        let user = self.current.replace(if self.env.options.global_isel { self.current.get() } else { v });
        let made = make();
        self.current.set(user);
        made
    }

    fn temp(&self, class: Class) -> Operand {
        self.units.borrow_mut().new_temp(class)
    }

    /// Adds instructions that stay together, at the place of the node being covered.
    #[inline]
    fn push(&self, unit: Unit, insts: impl IntoIterator<Item = Inst>) {
        let (v, units) = (self.current.get(), &mut *self.units.borrow_mut());
        units.insts.extend(insts);
        units.close(Unit { order: v.place().order, made: v.id, ..unit }, &self.env.target);
    }

    fn push_one(&self, role: Role, inst: Inst) {
        self.push(Unit::with_role(role), Some(inst));
    }

    /// Adds instructions that carry the effect of the node being covered.
    fn push_effect(&self, unit: Unit, insts: impl IntoIterator<Item = Inst>) {
        let v = self.current.get();
        let phase = match v.effect() {
            Effect::Reads => Some(2 * v.place().epoch),
            Effect::Writes => Some(2 * v.place().epoch + 1),
            _ => None,
        };
        self.push(Unit { phase, is_kept: v.is_root(), ..unit }, insts);
    }

    /// Gives an instruction the defs that its opcode has.
    fn with_defs(&self, mut inst: Inst) -> Inst {
        self.add_defs(&mut inst);
        inst
    }

    fn add_defs(&self, inst: &mut Inst) {
        let Some(op) = inst.op() else { return };
        if inst.encoding == Encoding::Vop3 && !op.has_encoding(Encoding::Vop3, &self.env.target) {
            inst.encoding = Encoding::Native;
        }
        for spec in op.info().operands.iter().take_while(|spec| spec.is_written()) {
            let class = match u32::from(spec.width) {
                _ if spec.role == wavelens_isa::Role::MaskOut => self.env.condition_class(),
                _ if inst.takes_half(spec, &self.env.target) => Class::V16,
                width if spec.accepts.contains(Accepts::VGPR) => Class::vgpr(width),
                width if op.is(OpClass::SALU) => Class::sgpr(width),
                width => Class::sgpr(width).with(Constraints::NO_M0),
            };
            inst.defs.push(self.temp(class));
        }
        let overlaps_badly = matches!(op, op::V_MQSAD_PK_U16_U8 | op::V_QSAD_PK_U16_U8 | op::V_MQSAD_U32_U8)
            || matches!(op, op::V_MAD_U64_U32 | op::V_MAD_I64_I32)
                && self.env.has(wavelens_isa::Feature::MadIntraFwdBug);
        if overlaps_badly {
            inst.defs[0].flags |= OperandFlags::EARLY_CLOBBER;
        }
        inst.flags |= machine_flags(self.current.get().flags());
    }

    fn put(&self, inst: Inst) -> Operand {
        self.put_all(inst)[0]
    }

    /// The first two results.
    fn put_all(&self, mut inst: Inst) -> [Operand; 2] {
        self.add_defs(&mut inst);
        let results = [0, 1].map(|index| inst.defs.get(index).map_or(Operand::ABSENT, |def| def.plain()));
        self.push_one(Role::Plain, inst);
        results
    }

    fn pseudo(&self, mut inst: Inst, class: Class) -> Operand {
        let result = self.temp(class);
        inst.defs.insert(0, result);
        self.push_one(Role::Plain, inst);
        result
    }

    /// An instruction on the values as they are.
    fn plain(&self, op: Op, args: &[V]) -> Operand {
        let mut inst = Inst::build(op.into(), &[], &[]);
        inst.uses.extend(args.iter().map(|&arg| Operand::from(arg)));
        self.put(if op.is(OpClass::VALU) { inst.e64() } else { inst })
    }

    fn undefined(&self, class: Class) -> Operand {
        self.pseudo(inst!(Opcode::ImplicitDef, []), class)
    }

    fn sequence(&self, class: Class, parts: impl IntoIterator<Item = (Operand, Sub)>) -> Operand {
        let mut inst = inst!(Opcode::RegSequence, []);
        inst.uses.extend(parts.into_iter().flat_map(|(part, sub)| [part, sub.into()]));
        self.pseudo(inst, class)
    }

    fn pair(&self, divergent: bool, low: impl Into<Operand>, high: impl Into<Operand>) -> Operand {
        self.sequence(self.env.class(I64, divergent), [(low.into(), Sub::SUB0), (high.into(), Sub::SUB1)])
    }

    fn part(&self, whole: impl Into<Operand>, sub: Sub, class: Class) -> Operand {
        let (result, whole) = (self.temp(class), whole.into());
        self.push_one(Role::Part, Inst::copy(result, whole.part(sub)));
        result
    }

    fn half_of(&self, whole: V, index: u32) -> Operand {
        self.part(whole, Sub::dword(index), self.env.class(I32, whole.divergent()))
    }

    /// A move of a constant, shared by all that ask for it.
    fn move_of(&self, opcode: Opcode, source: Operand) -> Operand {
        let known = self.moves.borrow().get(&(opcode, source)).copied();
        if let Some(known) = known {
            self.units.borrow_mut().hoist(known, self.current.get().place().order);
            return known;
        }
        let inst = Inst::build(opcode, &[], &[source]);
        let result = match opcode {
            Opcode::ScalarMove64 => self.pseudo(inst, Class::S64),
            Opcode::VectorMove64 => self.pseudo(inst, Class::V64),
            _ if opcode == op::V_MOV_B16 => self.put(inst.e64()),
            _ => self.put(inst),
        };
        self.moves.borrow_mut().insert((opcode, source), result);
        result
    }

    fn scalar_constant(&self, value: i64) -> Operand {
        self.move_of(op::S_MOV_B32.into(), (value as i32).into())
    }

    fn vector_constant(&self, value: i64) -> Operand {
        self.move_of(op::V_MOV_B32.into(), (value as i32).into())
    }

    /// A constant goes to a VGPR if its first choosy user wants one.
    fn constant(&self, v: V, bits: u64) -> Operand {
        let (ty, wants_vector) = (v.ty(), self.units.borrow().temps[v.id as usize].wants_vector);
        let value = if ty.is_int() || ty.bits > 16 { ty.signed(bits) } else { bits as i64 };
        match ty.size() {
            1 => self.move_of(self.env.by_wave(op::S_MOV_B32, op::S_MOV_B64).into(), value.into()),
            16 if wants_vector && self.env.true16 => self.move_of(op::V_MOV_B16.into(), value.into()),
            64 if wavelens_isa::Type::I64.is_inline(value, &self.env.target) => {
                self.move_of(if wants_vector { Opcode::VectorMove64 } else { op::S_MOV_B64.into() }, value.into())
            }
            64 if ty.is_int() && wavelens_isa::Type::I64.fits_literal(value) || !ty.is_int() && bits as u32 == 0 => {
                self.move_of(if wants_vector { Opcode::VectorMove64 } else { Opcode::ScalarMove64 }, value.into())
            }
            64 => self.pair(false, self.scalar_constant(value), self.scalar_constant(value >> 32)),
            _ if wants_vector => self.vector_constant(value),
            _ => self.scalar_constant(value),
        }
    }

    fn input(&self, index: u32) -> Operand {
        let result = self.temp(Class::S32);
        let reg = self.dag.tables.borrow().inputs[index as usize].reg;
        self.push_one(Role::Input, Inst::copy(result, reg));
        result
    }

    /// Whether a value is a constant that takes no room in an instruction.
    fn is_inline(&self, v: V) -> bool {
        v.is_undef() || v.is_inline_constant()
    }
}
