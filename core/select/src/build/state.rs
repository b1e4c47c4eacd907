//! What the blocks of a function share: its machine function, and the registers that carry values between blocks.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use wavelens_ir::{self as ir, Module, Opcode, Scalar, Type, Value};
use wavelens_mir::{self as mir, Convention, FrameId, Info, Inst, Operand, Phys, VReg, inst};
use wavelens_prepare::{Denormals, Prepared};

use super::parts::Layout;
use super::span_of;
use crate::dag::{BF16, Dag, Effect, Known, N, Ty};
use crate::env::Env;
use crate::{Error, Outcome};

/// The most scalars that one value may consist of.
const MAX_SCALARS: u64 = 16_384;

pub type Regs = SmallVec<[VReg; 2]>;

pub struct State<'a> {
    pub f: mir::Function,
    pub(super) module: &'a Module,
    pub(super) prepared: &'a Prepared,
    pub(super) ir: &'a ir::Function,
    pub(super) env: &'a Env,
    pub(super) registers: FxHashMap<Value, Regs>,
    /// The known bits and the number of sign bits of registers that finished blocks have set.
    pub(super) facts: FxHashMap<VReg, (Known, u32)>,
    pub(super) frames: FxHashMap<ir::InstId, FrameId>,
    /// The machine phis of each IR phi.
    pub(super) phis: FxHashMap<ir::InstId, SmallVec<[mir::InstId; 2]>>,
    /// Where a result that fits no registers is written.
    pub(super) result_pointer: Option<VReg>,
    pub(super) incoming_stack_bytes: u32,
    /// The address of the arguments that the function does not name.
    pub(super) variable_arguments: Option<Regs>,
    /// The EXEC with which a whole-wave function was called.
    pub(super) original_exec: Option<VReg>,
    /// The alias scopes met so far; each one's position is its bit.
    pub(super) scopes: std::cell::RefCell<Vec<ir::MetadataId>>,
    blocks: Vec<mir::BlockId>,
}

pub fn convention_of(convention: ir::CallingConvention) -> Convention {
    Convention::named(convention.keyword()).unwrap_or(Convention::Callable)
}

fn info_of(prepared: &Prepared, env: &Env) -> Info {
    let (ir, settings) = (&prepared.function, &prepared.settings);
    let mode =
        |(outputs, inputs)| mir::Denormals { inputs: inputs != Denormals::Flush, outputs: outputs != Denormals::Flush };
    let mut info = Info::new(convention_of(ir.convention));
    info.mode = mir::Mode {
        ieee: settings.ieee,
        dx10_clamp: settings.dx10_clamp,
        single: mode(settings.f32_denormals),
        half_and_double: mode(settings.f64_denormals),
        no_signed_zeros: env.no_signed_zeros,
    };
    (info.lds_size, info.gds_size) = (prepared.lds.size, prepared.lds.gds_size);
    info.is_whole_wave = ir.convention == ir::CallingConvention::GfxWholeWave;
    info.returns_void = ir.return_type == Type::Void;
    info.wqm_outputs = ir.attributes.has("amdgpu-ps-wqm-outputs");
    info.has_color_export = ir.attributes.int("amdgpu-color-export").map_or(info.has_color_export, |on| on != 0);
    info.has_depth_export = ir.attributes.int("amdgpu-depth-export").is_some_and(|on| on != 0);
    info.may_use_flat_scratch = !ir.attributes.has("amdgpu-no-flat-scratch-init");
    info
}

impl<'a> State<'a> {
    pub fn new(module: &'a Module, prepared: &'a Prepared, env: &'a Env) -> Result<State<'a>, Error> {
        let ir = &prepared.function;
        let mut f = mir::Function::new(ir.name.to_string(), env.target, info_of(prepared, env));
        f.frame.keeps_frame_pointer = ir.attributes.text("frame-pointer") == Some("all");
        let mut blocks = vec![mir::BlockId(0); ir.block_capacity()];
        for block in ir.blocks() {
            let new = f.new_block();
            f[new].name = ir[block].name.to_string();
            blocks[block.index()] = new;
        }
        let (registers, facts, frames, phis, result_pointer, incoming_stack_bytes, scopes) = Default::default();
        let mut state = State {
            f,
            variable_arguments: None,
            original_exec: None,
            module,
            prepared,
            ir,
            env,
            registers,
            facts,
            frames,
            phis,
            result_pointer,
            incoming_stack_bytes,
            scopes,
            blocks,
        };
        let masks = control_masks(ir);
        for id in ir.all_insts() {
            state.declare(id, masks.contains(&id)).map_err(|message| Error { message, span: span_of(ir[id].span) })?;
        }
        Ok(state)
    }

    /// Gives an instruction its frame object, or its registers if other blocks use it.
    fn declare(&mut self, id: ir::InstId, is_mask: bool) -> Outcome {
        let (ir, inst) = (self.ir, &self.ir[id]);
        let block = ir.block_of(id);
        if let Opcode::Alloca(ty) = inst.op
            && let Some(count) = inst.operand(0).unsigned().filter(|_| block == ir.entry())
        {
            let size =
                u32::try_from(self.module.types.size(ty).saturating_mul(count)).ok().filter(|&size| size < 1 << 30);
            let size = size.ok_or("this alloca is larger than a lane's scratch memory")?;
            self.frames.insert(id, self.f.frame.add_local(size.max(1), inst.access.align() as u32));
            return Ok(());
        }
        let is_phi = inst.op == Opcode::Phi;
        if !ir.users(id).any(|user| is_phi || ir.block_of(user) != block || ir[user].op == Opcode::Phi) {
            return Ok(());
        }
        let regs = self.new_registers(inst.ty, self.prepared.uniformity.is_divergent(id) && !is_mask)?;
        if is_phi {
            let (into, span) = (self.machine_block(block), span_of(inst.span));
            self.phis.insert(id, regs.iter().map(|&reg| self.f.append(into, Inst::phi(reg, []).at(span))).collect());
        }
        self.registers.insert(id.into(), regs);
        Ok(())
    }

    pub(super) fn new_registers(&mut self, ty: Type, divergent: bool) -> Outcome<Regs> {
        let mut regs = Regs::new();
        for leaf in self.leaf_types(ty)? {
            let layout = Layout::between_blocks(self.env, leaf);
            regs.extend((0..layout.count).map(|_| self.f.new_vreg(self.env.class(layout.part, divergent))));
        }
        Ok(regs)
    }

    pub(super) fn leaf_types(&self, ty: Type) -> Outcome<SmallVec<[Ty; 2]>> {
        if !ty.is_aggregate() {
            return ty.element().map(|_| leaf_type(ty)).into_iter().collect();
        }
        if self.module.types.size(ty) > MAX_SCALARS {
            return Err(format!("a value of more than {MAX_SCALARS} bytes is not supported"));
        }
        self.module.types.leaves(ty).into_iter().map(|(leaf, _)| leaf_type(leaf)).collect()
    }

    pub fn machine_block(&self, block: ir::BlockId) -> mir::BlockId {
        self.blocks[block.index()]
    }

    /// Reverse post-order, so that what is known of a value is known before its uses.
    pub fn block_order(&self) -> Vec<ir::BlockId> {
        let mut seen = vec![false; self.ir.block_capacity()];
        let (mut order, mut stack) = (Vec::new(), vec![(self.ir.entry(), 0)]);
        while let Some((block, next)) = stack.pop() {
            seen[block.index()] = true;
            match self.ir.successors(block).get(next) {
                Some(&to) if seen[to.index()] => stack.push((block, next + 1)),
                Some(&to) => stack.extend([(block, next + 1), (to, 0)]),
                None => order.push(block),
            }
        }
        order.reverse();
        order
    }

    /// The virtual register that holds what arrives in `reg`.
    pub(super) fn live_in(&mut self, reg: Phys) -> VReg {
        let known = self.f.info.live_ins.iter().find(|(other, _)| *other == reg).and_then(|&(_, copy)| copy);
        known.unwrap_or_else(|| {
            let class = if reg.is_plain_sgpr() { reg.class().with(mir::Constraints::PLAIN) } else { reg.class() };
            let copy = self.f.new_vreg(class);
            self.f.info.live_ins.push((reg, Some(copy)));
            copy
        })
    }

    /// Notes what is certain about the integers that a finished graph hands to other blocks.
    pub fn record_exports<'d>(&mut self, dag: &'d Dag<'d>) {
        if self.env.options.opt_level == 0 || self.blocks.len() == 1 {
            return;
        }
        for export in dag.live().filter(|v| v.effect() == Effect::Exports) {
            let (N::Template(index), value) = (export.op(), export.arg(0)) else { continue };
            let reg = dag.tables.borrow().templates[index as usize].insts[0].result();
            if let Some(reg) = reg.filter(|_| value.ty().is_word() && value.ty().bits > 1) {
                let known = value.known();
                // Only what an extension could say crosses blocks.
                self.facts.insert(reg, (Known::below(known.active()), value.sign_bits(0)));
            }
        }
    }

    /// A phi is known as well as its least known input, once all its inputs are.
    pub(super) fn derive_phi_facts(&mut self, block: ir::BlockId) {
        let expected = self.ir.predecessors(block).len();
        for id in self.f.phis(self.machine_block(block)).collect::<Vec<_>>() {
            let phi = &self.f[id];
            let fact = |(input, _): (Operand, _)| self.facts.get(&input.vreg()?).copied();
            let facts: Option<SmallVec<[_; 4]>> = phi.phi_inputs().map(fact).collect();
            let merged = facts.filter(|facts| facts.len() == expected);
            let merged = merged.and_then(|facts| facts.into_iter().reduce(|a, b| (a.0.common(b.0), a.1.min(b.1))));
            self.facts.extend(phi.result().zip(merged));
        }
    }

    pub fn finish(mut self) -> mir::Function {
        super::probabilities::assign(&mut self);
        let f = &mut self.f;
        let mut used = vec![false; f.vreg_count()];
        for id in f.all_insts() {
            f[id].all_uses().filter_map(Operand::vreg).for_each(|reg| used[reg.index()] = true);
        }
        f.info.live_ins.retain(|(_, copy)| copy.is_none_or(|copy| used[copy.index()]));
        let entry = f.entry();
        for (reg, copy) in f.info.live_ins.clone() {
            f[entry].live_ins.push(reg);
            if let Some(copy) = copy {
                f.insert(mir::Place::Start(entry), inst!(mir::Opcode::Copy, [copy], reg));
            }
        }
        self.f
    }
}

pub fn leaf_type(ty: Type) -> Outcome<Ty> {
    let element = match ty.element() {
        Some(Scalar::BFloat) => BF16,
        Some(Scalar::Fp128) => return Err("fp128 is not supported".into()),
        Some(scalar) if scalar.is_float() => Ty::float(scalar.bits()),
        Some(scalar) => Ty::int(scalar.bits()),
        None => return Err("a value of this type cannot be held in registers".into()),
    };
    if u64::from(ty.bits()) > MAX_SCALARS * 2 {
        return Err(format!("a value of more than {} bits is not supported", MAX_SCALARS * 2));
    }
    Ok(element.times(ty.lanes()))
}

/// The saved execution masks, which live in scalar registers however divergent the flow that makes them.
fn control_masks(ir: &ir::Function) -> FxHashSet<ir::InstId> {
    let mask_of = |id: ir::InstId| match ir[id].intrinsic()? {
        "amdgcn.if.break" => Some(ir[id].operand(1)),
        "amdgcn.else" | "amdgcn.loop" | "amdgcn.end.cf" => Some(ir[id].operand(0)),
        _ => None,
    };
    let mut pending: Vec<Value> = ir.all_insts().filter_map(mask_of).collect();
    let mut masks = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if let Some(id) = value.inst().filter(|&id| masks.insert(id) && ir[id].op == Opcode::Phi) {
            pending.extend(ir[id].operands());
        }
    }
    masks
}
