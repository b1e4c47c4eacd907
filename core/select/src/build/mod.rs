//! Turns one block of IR into a selection graph.

mod arguments;
mod asm;
mod calls;
mod control;
mod convention;
mod globals;
mod inputs;
mod instructions;
mod intrinsics;
mod memory;
mod parts;
mod probabilities;
mod state;
mod variadic;

pub use state::State;

use rustc_hash::FxHashMap;
use smallvec::smallvec;
use wavelens_ir::{self as ir, ConstantKind, Type, Value};
use wavelens_mir::{Class, Inst, Span, VReg};

use crate::dag::*;
use crate::env::Env;
use crate::{Error, Outcome, Spans};
use parts::Layout;

pub struct Builder<'s, 'a, 'd> {
    s: &'s mut State<'a>,
    ir: &'a ir::Function,
    dag: &'d Dag<'d>,
    env: &'d Env,
    block: ir::BlockId,
    /// Each value as its scalars and vectors.
    values: FxHashMap<Value, Values<'d>>,
    registers: FxHashMap<VReg, V<'d>>,
    /// Whether the instruction being built is divergent.
    divergent: bool,
    /// A tail call has ended the block.
    has_left: bool,
}

pub fn span_of(span: ir::Span) -> Span {
    Span { line: span.line, start: span.start, end: span.end }
}

pub fn block<'d>(state: &mut State, dag: &'d Dag<'d>, block: ir::BlockId) -> Result<Spans, Error> {
    let ir = state.ir;
    let values = FxHashMap::with_capacity_and_hasher(ir.insts(block).count() + 8, Default::default());
    let registers = Default::default();
    let mut b =
        Builder { s: state, ir, dag, env: dag.env, block, values, registers, divergent: false, has_left: false };
    let header = Span { end: ir.span.start, ..span_of(ir.span) };
    let mut spans = Spans(vec![Span::default(), header]);
    dag.place.set(Place { order: 1, epoch: 0 });
    if block == ir.entry() {
        b.arguments().map_err(|message| spans.error(1, message))?;
    }
    b.s.derive_phi_facts(block);
    for id in ir.insts(block).filter(|&id| ir[id].op != ir::Opcode::Phi) {
        let span = span_of(ir[id].span);
        let fail = |message| Error { message, span };
        if ir[id].op.is_terminator() {
            b.feed_phis().map_err(fail)?;
        }
        dag.place.set(Place { order: spans.0.len() as u32, ..dag.place.get() });
        spans.0.push(span);
        b.divergent = b.s.prepared.uniformity.is_divergent(id);
        b.instruction(id).map_err(fail)?;
        if b.has_left {
            break;
        }
    }
    dag.flags.set(Flags::empty());
    dag.prune(0);
    Ok(spans)
}

impl<'d> Builder<'_, '_, 'd> {
    fn leaf_types(&self, ty: Type) -> Outcome<smallvec::SmallVec<[Ty; 2]>> {
        self.s.leaf_types(ty)
    }

    fn leaves(&mut self, value: Value) -> Outcome<Values<'d>> {
        if let Some(known) = self.values.get(&value) {
            return Ok(Values::from_slice(known));
        }
        let leaves = match value {
            Value::Int(bits, number) => return Ok(smallvec![self.dag.int(Ty::int(bits.into()), number)]),
            Value::Inst(id) if self.s.frames.contains_key(&id) => smallvec![self.frame_address(self.s.frames[&id])],
            Value::Inst(_) | Value::Arg(_) => self.read_registers(value)?,
            _ => self.constant(value)?,
        };
        self.values.insert(value, Values::from_slice(&leaves));
        Ok(leaves)
    }

    fn value(&mut self, value: Value) -> Outcome<V<'d>> {
        self.leaves(value)?.first().copied().ok_or_else(|| "this operand has no value".into())
    }

    fn constant(&mut self, value: Value) -> Outcome<Values<'d>> {
        let dag = self.dag;
        let types = self.leaf_types(self.ir.type_of(value))?;
        Ok(match value {
            Value::Float(_, bits) => smallvec![dag.int(types[0], bits)],
            Value::Zero(_) => types.iter().map(|&ty| dag.int(ty, 0)).collect(),
            Value::Global(id, _) => smallvec![self.global_address(id)?],
            Value::Const(id) => match &self.ir.constants[id].kind {
                ConstantKind::Wide(bits) => {
                    let word = |at: u32| dag.int(I64, (*bits as i128 >> (64 * at).min(127)) as u64);
                    smallvec![dag.get(
                        N::Wide,
                        types[0],
                        &(0..types[0].width().div_ceil(64)).map(word).collect::<Values>()
                    )]
                }
                ConstantKind::Bytes(bytes) => bytes.iter().map(|&byte| dag.int(I8, byte.into())).collect(),
                ConstantKind::Members(members) => {
                    let mut leaves = Values::new();
                    for &member in members {
                        leaves.extend(self.leaves(member)?);
                    }
                    if self.ir.constants[id].ty.is_vector() { smallvec![dag.build(&leaves)] } else { leaves }
                }
                ConstantKind::Expr { .. } => return Err("this constant expression is not supported".into()),
                ConstantKind::Metadata(_) => Values::new(),
            },
            _ => types.iter().map(|&ty| dag.undef(ty)).collect(),
        })
    }

    fn frame_address(&self, object: wavelens_mir::FrameId) -> V<'d> {
        let mut aligns = self.env.frame_aligns.borrow_mut();
        let known = aligns.len();
        aligns.extend(self.s.f.frame.objects[known..].iter().map(|object| object.align.max(1)));
        self.dag.get(N::Frame(object.0), I32, &[])
    }

    /// The contents of a virtual register that was set before this block.
    fn register(&mut self, reg: VReg, ty: Ty) -> V<'d> {
        let (known, sign_bits) = self.s.facts.get(&reg).copied().unwrap_or((Known::default(), 1));
        if ty.is_word() && ty.bits > 1 && known.max() == 0 {
            return self.dag.int(ty, 0);
        }
        let (dag, divergent) = (self.dag, !self.s.f[reg].class.is_scalar());
        let v = *self.registers.entry(reg).or_insert_with(|| dag.input(Input { reg, known, sign_bits }, ty, divergent));
        if v.ty() == ty { v } else { dag.input(Input { reg, known: Known::default(), sign_bits: 1 }, ty, divergent) }
    }

    fn read_registers(&mut self, value: Value) -> Outcome<Values<'d>> {
        let types = self.leaf_types(self.ir.type_of(value))?;
        let Some(regs) = self.s.registers.get(&value).cloned() else {
            return Ok(types.iter().map(|&ty| self.dag.undef(ty)).collect());
        };
        Ok(self.join_registers(&regs, &types))
    }

    fn join_registers(&mut self, regs: &[VReg], types: &[Ty]) -> Values<'d> {
        let mut regs = regs.iter().copied();
        let mut read = |ty: &Ty| {
            let layout = Layout::between_blocks(self.env, *ty);
            let parts: Values = regs.by_ref().take(layout.count).map(|reg| self.register(reg, layout.part)).collect();
            layout.join(*ty, &parts)
        };
        types.iter().map(&mut read).collect()
    }

    fn write_registers(&mut self, regs: &[VReg], leaves: &[V<'d>], extension: N) {
        let parts = leaves.iter().flat_map(|&leaf| Layout::between_blocks(self.env, leaf.ty()).split(leaf, extension));
        for (part, &reg) in parts.zip(regs) {
            let template = self.dag.add_template(Template::new([Inst::copy(reg, arg(0))], &[self.s.f[reg].class]));
            self.dag.add(N::Template(template), VOID, &[part], Effect::Exports, None);
        }
    }

    /// Records what a value is, and hands it to the blocks that use it.
    fn define(&mut self, value: Value, leaves: Values<'d>) {
        if let Some(regs) = self.s.registers.get(&value).cloned() {
            self.write_registers(&regs, &leaves, self.preferred_extension(value));
        }
        self.values.insert(value, leaves);
    }

    /// Values that mostly meet signed comparisons travel sign-extended.
    fn preferred_extension(&self, value: Value) -> N {
        let vote = |user: ir::InstId| match self.ir[user].op {
            ir::Opcode::ICmp(ir::IntPredicate::Eq | ir::IntPredicate::Ne) => 0,
            ir::Opcode::ICmp(predicate) => 2 * i32::from(predicate.is_signed()) - 1,
            _ => 0,
        };
        if self.ir.users(value).map(vote).sum::<i32>() > 0 { N::Sext } else { N::AnyExt }
    }

    /// Starts the next stretch between writes.
    fn advance(&self) {
        let place = self.dag.place.get();
        self.dag.place.set(Place { epoch: place.epoch + 1, ..place });
    }

    fn emit(&self, template: Template, ty: Ty, args: &[V<'d>], effect: Effect) -> V<'d> {
        let v = self.dag.add(N::Template(self.dag.add_template(template)), ty, args, effect, Some(self.divergent));
        if effect == Effect::Writes {
            self.advance();
        }
        v
    }

    fn perform(&self, insts: impl IntoIterator<Item = Inst>, args: &[V<'d>]) -> V<'d> {
        self.emit(Template::new(insts, &[]), VOID, args, Effect::Writes)
    }

    fn pure(&self, inst: Inst, class: Class, ty: Ty, args: &[V<'d>]) -> V<'d> {
        self.dag.machine(inst, class, ty, args, Some(self.divergent))
    }

    fn end_block(&self, insts: impl IntoIterator<Item = Inst>, outputs: &[Class], ty: Ty, args: &[V<'d>]) -> V<'d> {
        self.emit(Template { ends_block: true, ..Template::new(insts, outputs) }, ty, args, Effect::Writes)
    }
}
