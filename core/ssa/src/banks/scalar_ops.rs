//! What each scalar instruction becomes on the vector unit.

use wavelens_isa::{Feature, Op, Role, op};
use wavelens_mir::{Class, Early, Inst, InstId, OpClass, Opcode, Operand, Phys, Sub, inst};

use super::vectorize::Mover;
use crate::graph::{reads_scc, writes_scc};
use crate::operands::fit_sources;

/// The vector instruction with the same operands.
fn twin_of(scalar: Op, has_plain_add: bool) -> Option<Op> {
    Some(match scalar {
        op::S_ADD_I32 => {
            if has_plain_add {
                op::V_ADD_NC_U32
            } else {
                op::V_ADD_CO_U32
            }
        }
        op::S_SUB_I32 => {
            if has_plain_add {
                op::V_SUB_NC_U32
            } else {
                op::V_SUB_CO_U32
            }
        }
        op::S_MUL_I32 => op::V_MUL_LO_U32,
        op::S_BREV_B32 => op::V_BFREV_B32,
        op::S_CEIL_F16 => op::V_CEIL_F16,
        op::S_CMP_LG_U32 => op::V_CMP_NE_U32,
        op::S_CMP_LG_U64 => op::V_CMP_NE_U64,
        op::S_BCNT1_I32_B32 => op::V_BCNT_U32_B32,
        _ => Op::named(&["v", &scalar.name().trim_start_matches("v_")[1..]].concat())?,
    })
}

pub fn is_scalar_transcendental(inst: &Inst) -> bool {
    inst.is(OpClass::TRANS) && inst.op().is_some_and(|op| op.name().starts_with("v_s_"))
}

/// Builds in front of the instruction being replaced.
struct Builder<'m, 'g, 'f> {
    mover: &'m mut Mover<'g, 'f>,
    at: InstId,
}

impl Builder<'_, '_, '_> {
    fn valu(&mut self, op: Op, sources: &[Operand]) -> Operand {
        self.put(Inst::build(op.into(), &[], sources))
    }

    fn put(&mut self, inst: Inst) -> Operand {
        let (g, mut inst) = (&mut *self.mover.g, inst.e64());
        for spec in inst.op().map_or(&[][..], |op| op.info().operands).iter().take_while(|spec| spec.is_written()) {
            let class = match spec.role {
                Role::MaskOut => g.condition_class(),
                _ if inst.takes_half(spec, &g.target) => Class::V16,
                _ => Class::vgpr(spec.width.into()),
            };
            inst.defs.push(g.new_vreg(class).into());
        }
        let result = inst.defs[0];
        let id = g.before(self.at, inst);
        fit_sources(g, id);
        result
    }

    /// A scalar instruction that moves in its turn if it reads a VGPR.
    fn salu(&mut self, op: Op, sources: &[Operand]) -> Operand {
        let g = &mut *self.mover.g;
        let result = g.new_vreg(Class::sgpr(op.info().operands[0].width.into())).into();
        let id = g.before(self.at, Inst::build(op.into(), &[result], sources));
        if sources.iter().any(|source| g.is_vector(source)) {
            self.mover.push(id);
        }
        result
    }

    fn half(&mut self, whole: Operand, index: u32) -> Operand {
        self.mover.g.half(self.at, whole, index)
    }

    fn pair(&mut self, low: Operand, high: Operand) -> Operand {
        self.mover.g.compute(self.at, Class::V64, inst!(Opcode::RegSequence, [], low, Sub::SUB0, high, Sub::SUB1))
    }

    fn by_halves(&mut self, op: Op, sources: &[Operand]) -> Operand {
        let [low, high] = [0, 1].map(|index| {
            let halves: Vec<Operand> = sources.iter().map(|&source| self.half(source, index)).collect();
            self.salu(op, &halves)
        });
        self.pair(low, high)
    }

    fn constant(&mut self, bits: i64) -> Operand {
        self.mover.g.compute(self.at, Class::V32, inst!(op::V_MOV_B32, [], bits as i32))
    }

    /// The mask that stands for the SCC that the instruction reads.
    fn condition(&mut self) -> Operand {
        let g = &mut *self.mover.g;
        let (given, class) = (g[self.at].implicit.first().copied(), g.condition_class());
        let writer = g.preceding(self.at).find(|&id| writes_scc(&g[id])).filter(|&id| g[id].is_copy());
        match (given, writer) {
            (Some(mask), _) => mask,
            (_, Some(copy)) => {
                let mask = g[copy].uses[0];
                g.copy_before(self.at, class, mask)
            }
            _ => {
                let select = g.by_wave(op::S_CSELECT_B32, op::S_CSELECT_B64);
                g.compute(self.at, class, inst!(select, [], -1, 0))
            }
        }
    }

    fn multiply_wide(&mut self, a: Operand, b: Operand, high_op: Op, is_full: bool) -> Operand {
        let [a_low, b_low] = [a, b].map(|whole| self.half(whole, 0));
        let crossed = is_full.then(|| {
            let [a_high, b_high] = [a, b].map(|whole| self.half(whole, 1));
            [self.valu(op::V_MUL_LO_U32, &[b_low, a_high]), self.valu(op::V_MUL_LO_U32, &[b_high, a_low])]
        });
        let mut high = self.valu(high_op, &[b_low, a_low]);
        let low = self.valu(op::V_MUL_LO_U32, &[b_low, a_low]);
        if let Some(crossed) = crossed {
            let sum = self.valu(op::V_ADD_NC_U32, &crossed);
            high = self.valu(op::V_ADD_NC_U32, &[sum, high]);
        }
        self.pair(low, high)
    }

    fn pack(&mut self, scalar: Op, a: Operand, b: Operand) -> Operand {
        let is_high = (
            matches!(scalar, op::S_PACK_HH_B32_B16 | op::S_PACK_HL_B32_B16),
            matches!(scalar, op::S_PACK_HH_B32_B16 | op::S_PACK_LH_B32_B16),
        );
        if self.mover.g.target.has(Feature::RealTrue16) {
            let g = &mut *self.mover.g;
            let [low, high] =
                [(a, is_high.0), (b, is_high.1)].map(|(source, is_high)| match g.operand_class(&source) {
                    Some(Class::V16) => source,
                    class => {
                        let vector = if class.is_some_and(Class::is_vector) {
                            source
                        } else {
                            g.compute(self.at, Class::V32, inst!(op::V_MOV_B32, [], source))
                        };
                        vector.part(if is_high { Sub::HI16 } else { Sub::LO16 })
                    }
                });
            return g.compute(self.at, Class::V32, inst!(Opcode::RegSequence, [], low, Sub::LO16, high, Sub::HI16));
        }
        let mask = self.constant(if is_high.0 { 0xffff_0000 } else { 0xffff });
        let low = match is_high {
            (false, true) => return self.valu(op::V_BFI_B32, &[mask, a, b]),
            (false, false) => self.valu(op::V_AND_B32, &[mask, a]),
            _ => self.valu(op::V_LSHRREV_B32, &[16.into(), a]),
        };
        if is_high.1 {
            self.valu(op::V_AND_OR_B32, &[b, mask, low])
        } else {
            self.valu(op::V_LSHL_OR_B32, &[b, 16.into(), low])
        }
    }

    fn replacement(&mut self, scalar: Op, old: &Inst) -> Option<Operand> {
        let (uses, target) = (&old.uses[..], self.mover.g.target);
        let (a, b) = (*uses.first()?, *uses.last()?);
        let field = |bits: i64| [Operand::from(bits & 63), Operand::from(bits >> 16 & 127)];
        let narrow = || Op::named(&scalar.name().replace("b64", "b32"));
        Some(match scalar {
            op::S_AND_B64
            | op::S_OR_B64
            | op::S_XOR_B64
            | op::S_NOT_B64
            | op::S_NAND_B64
            | op::S_NOR_B64
            | op::S_XNOR_B64
            | op::S_AND_NOT1_B64
            | op::S_OR_NOT1_B64 => self.by_halves(narrow()?, uses),
            op::S_BREV_B64 => {
                let [high, low] = [0, 1].map(|index| {
                    let half = self.half(a, index);
                    self.valu(op::V_BFREV_B32, &[half])
                });
                self.pair(low, high)
            }
            op::S_AND_NOT1_B32 | op::S_OR_NOT1_B32 | op::S_XNOR_B32
                if !op::V_XNOR_B32.exists(&target) || scalar != op::S_XNOR_B32 =>
            {
                let (a, b) = if scalar == op::S_XNOR_B32 && self.mover.g.is_scalar(&a) { (b, a) } else { (a, b) };
                let inverse = self.salu(op::S_NOT_B32, &[b]);
                let op = if scalar == op::S_XNOR_B32 {
                    op::V_XOR_B32
                } else if scalar == op::S_OR_NOT1_B32 {
                    op::V_OR_B32
                } else {
                    op::V_AND_B32
                };
                self.valu(op, &[a, inverse])
            }
            op::S_NAND_B32 | op::S_NOR_B32 => {
                let plain = self.valu(if scalar == op::S_NAND_B32 { op::V_AND_B32 } else { op::V_OR_B32 }, uses);
                self.valu(op::V_NOT_B32, &[plain])
            }
            op::S_LSHL_B32 => self.valu(op::V_LSHLREV_B32, &[b, a]),
            op::S_LSHR_B32 => self.valu(op::V_LSHRREV_B32, &[b, a]),
            op::S_ASHR_I32 => self.valu(op::V_ASHRREV_I32, &[b, a]),
            op::S_LSHL_B64 if target.major() >= 8 => self.valu(op::V_LSHLREV_B64, &[b, a]),
            op::S_LSHR_B64 if target.major() >= 8 => self.valu(op::V_LSHRREV_B64, &[b, a]),
            op::S_ASHR_I64 if target.major() >= 8 => self.valu(op::V_ASHRREV_I64, &[b, a]),
            op::S_LSHL1_ADD_U32 | op::S_LSHL2_ADD_U32 | op::S_LSHL3_ADD_U32 | op::S_LSHL4_ADD_U32 => {
                self.valu(op::V_LSHL_ADD_U32, &[a, i64::from(scalar.name().as_bytes()[6] - b'0').into(), b])
            }
            op::S_SEXT_I32_I8 => self.valu(op::V_BFE_I32, &[a, 0.into(), 8.into()]),
            op::S_SEXT_I32_I16 => self.valu(op::V_BFE_I32, &[a, 0.into(), 16.into()]),
            op::S_BFE_I32 | op::S_BFE_U32 => {
                self.valu(twin_of(scalar, true)?, &[a, field(b.imm()?)[0], field(b.imm()?)[1]])
            }
            op::S_BFE_I64 => {
                let (low, width) = (a.part(Sub::SUB0), b.imm()? >> 16);
                let low = if width < 32 { self.valu(op::V_BFE_I32, &[low, 0.into(), width.into()]) } else { low };
                let high = self.valu(op::V_ASHRREV_I32, &[31.into(), low]);
                self.pair(low, high)
            }
            op::S_BCNT1_I32_B32 => self.valu(op::V_BCNT_U32_B32, &[a, 0.into()]),
            op::S_BCNT1_I32_B64 => (0..2).fold(0.into(), |sum, index| {
                let half = self.half(a, index);
                self.valu(op::V_BCNT_U32_B32, &[half, sum])
            }),
            op::S_CLZ_I32_U64 | op::S_CTZ_I32_B64 => {
                let (find, far) =
                    if scalar == op::S_CLZ_I32_U64 { (op::V_CLZ_I32_U32, 0) } else { (op::V_CTZ_I32_B32, 1) };
                let found = [0, 1].map(|index| {
                    let half = self.half(a, index);
                    self.valu(find, &[half])
                });
                let add = inst!(twin_of(op::S_ADD_I32, target.has(Feature::AddNoCarryInsts))?, [], found[far], 32);
                let moved = self.put(add.modified(|m| m.clamp = target.major() >= 8));
                let moved = if target.major() >= 8 { moved } else { self.valu(op::V_MAX_U32, &[moved, found[far]]) };
                self.valu(op::V_MIN_U32, &[moved, found[1 - far]])
            }
            op::S_ABS_I32 | op::S_ABSDIFF_I32 => {
                let subtract = twin_of(op::S_SUB_I32, target.has(Feature::AddNoCarryInsts))?;
                let value = if scalar == op::S_ABS_I32 { a } else { self.valu(subtract, uses) };
                let negated = self.valu(subtract, &[0.into(), value]);
                self.valu(op::V_MAX_I32, &[value, negated])
            }
            op::S_PACK_LL_B32_B16 | op::S_PACK_LH_B32_B16 | op::S_PACK_HL_B32_B16 | op::S_PACK_HH_B32_B16 => {
                self.pack(scalar, a, b)
            }
            op::S_CVT_HI_F32_F16 => {
                let high = if target.has(Feature::RealTrue16) {
                    a.part(Sub::HI16)
                } else {
                    self.valu(op::V_LSHRREV_B32, &[16.into(), a])
                };
                self.valu(op::V_CVT_F32_F16, &[high])
            }
            op::S_MUL_U64 => self.multiply_wide(a, b, op::V_MUL_HI_U32, true),
            op::S_ADD_NC_U64 | op::S_SUB_NC_U64 => {
                let early = if scalar == op::S_ADD_NC_U64 { Early::VectorAdd64 } else { Early::VectorSub64 };
                self.mover.g.compute(self.at, Class::V64, inst!(Opcode::Early(early), [], a, b))
            }
            op::S_CSELECT_B32 | op::S_CSELECT_B64 => {
                let mask = self.condition();
                match scalar {
                    op::S_CSELECT_B32 => self.valu(op::V_CNDMASK_B32, &[b, a, mask]),
                    _ => self.mover.g.compute(
                        self.at,
                        Class::V64,
                        inst!(Opcode::Early(Early::VectorSelect64), [], b, a, mask),
                    ),
                }
            }
            _ => {
                let twin = twin_of(scalar, target.has(Feature::AddNoCarryInsts)).filter(|twin| twin.exists(&target))?;
                self.put(Inst::build(twin.into(), &[], uses).flagged(old.flags))
            }
        })
    }
}

/// `None` if the vector unit has nothing like it.
pub fn convert(mover: &mut Mover, id: InstId) -> Option<()> {
    let old = mover.g[id].clone();
    let mut b = Builder { mover, at: id };
    let new = match old.opcode {
        Opcode::Isa(op::S_CBRANCH_SCC1) => {
            let (mask, g) = (b.condition(), &mut *b.mover.g);
            let active = inst!(g.by_wave(op::S_AND_B32, op::S_AND_B64), [g.vcc()], g.exec(), mask);
            g.before(id, active);
            g.rewrite(id, inst!(op::S_CBRANCH_VCCNZ, [], old.uses[0]));
            return Some(());
        }
        Opcode::Isa(scalar) if scalar.is(OpClass::COMPARE) => {
            let mask = b.replacement(scalar, &old)?;
            redirect_condition(mover, id, mask);
            return Some(());
        }
        Opcode::Isa(scalar) => old.result().and_then(|_| b.replacement(scalar, &old))?,
        Opcode::Early(Early::ScalarMulU32) => b.multiply_wide(old.uses[0], old.uses[1], op::V_MUL_HI_U32, false),
        Opcode::Early(Early::ScalarMulI32) => b.multiply_wide(old.uses[0], old.uses[1], op::V_MUL_HI_I32, false),
        Opcode::Early(early) => {
            let (g, has_carry) = (&mut *mover.g, old.uses.len() == 3);
            g[id].opcode = match early {
                Early::ScalarAdd64 => Opcode::Early(Early::VectorAdd64),
                Early::ScalarSub64 => Opcode::Early(Early::VectorSub64),
                Early::ScalarAddCarry => if has_carry { op::V_ADD_CO_CI_U32 } else { op::V_ADD_CO_U32 }.into(),
                _ => if has_carry { op::V_SUB_CO_CI_U32 } else { op::V_SUB_CO_U32 }.into(),
            };
            if g[id].op().is_some() {
                g[id].encoding = wavelens_isa::Encoding::Vop3;
                fit_sources(g, id);
            }
            let class = Class::vgpr(g[old.result()?].class.dwords());
            mover.relocate(old.result()?, class);
            return Some(());
        }
        _ => return None,
    };
    // The last instruction takes over the old result, which keeps the users as they are.
    let (g, result) = (&mut *mover.g, old.result()?);
    let (last, class) = (g.def(new.vreg()?)?, g.operand_class(&new)?);
    g.remove(id);
    if class == Class::V16 {
        let undefined = g.compute(last, Class::V16, inst!(Opcode::ImplicitDef, []));
        g.after(last, inst!(Opcode::RegSequence, [result], new, Sub::LO16, undefined, Sub::HI16));
    } else {
        g[last].defs[0] = result.into();
        g.note(last);
    }
    mover.relocate(result, Class::vgpr(class.dwords()));
    Some(())
}

/// Hands a mask to the readers of the SCC of `compare`, which goes.
fn redirect_condition(mover: &mut Mover, compare: InstId, mask: Operand) {
    let g = &*mover.g;
    let readers: Vec<InstId> =
        g.following(compare).take_while(|&id| !writes_scc(&g[id])).filter(|&id| reads_scc(&g[id])).collect();
    mover.g.remove(compare);
    for reader in readers {
        if mover.g[reader].uses[0].phys() == Some(Phys::SCC) {
            mover.g.set_use(reader, 0, mask);
        } else {
            mover.g[reader].implicit.push(mask);
            mover.push(reader);
        }
    }
}
