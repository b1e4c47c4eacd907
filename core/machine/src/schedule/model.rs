//! How long llc takes each instruction to last.

use std::cell::Cell;

use wavelens_isa::{Feature, Format, Op, Role, Target, op};
use wavelens_mir::{Function, Inst, OpClass, Opcode};

use crate::late::expand::is_empty_bundle;

/// Instructions that share a latency. The order is that of the columns of [`LATENCIES`].
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Scalar,
    ScalarFloat,
    Vector,
    Vector64,
    Convert,
    Transcendental,
    ScalarTranscendental,
    Multiply,
    QuarterRate,
    DivisionStep,
    Double,
    DoubleAdd,
    DoubleConvert,
    DoubleTranscendental,
    Local,
    Memory,
    Export,
    Branch,
    Barrier,
}

#[rustfmt::skip]
const LATENCIES: [[u16; 19]; 5] = [
    [1, 1, 1, 2, 4,  4, 4, 4, 4, 16, 16,  8,  4, 16,  5,  80,  4,  8,  500], // GCN with slow doubles
    [1, 1, 1, 2, 4,  4, 4, 4, 4,  1,  4,  2,  4,  4,  5,  80,  4,  8,  500], // GCN with fast doubles
    [1, 1, 1, 1, 4,  4, 4, 1, 4,  1,  1,  1,  1,  4,  5,  80,  4,  8,  500], // CDNA 2 and later
    [2, 4, 5, 6, 5, 10, 7, 8, 8,  5, 22, 22, 22, 24, 20, 320, 16, 32, 2000], // GFX10
    [2, 4, 5, 6, 5, 10, 7, 8, 8,  5, 38, 38, 38, 40, 20, 320, 16, 32, 2000], // GFX11 and later
];

#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// Until the first result is ready.
    pub latency: u32,
    /// Cycles in which nothing else issues.
    pub issue: u32,
}

#[derive(Clone, Copy)]
pub struct Model(&'static [u16; 19]);

thread_local! {
    static KINDS: [Cell<Option<Kind>>; Op::COUNT] = const { [const { Cell::new(None) }; Op::COUNT] };
}

fn classify(op: Op) -> Kind {
    let name = op.name();
    let has = |part| name.contains(part);
    match op {
        op::S_BARRIER | op::S_BARRIER_WAIT | op::S_BARRIER_SIGNAL | op::S_BARRIER_SIGNAL_ISFIRST => Kind::Barrier,
        _ if op.is(OpClass::BRANCH | OpClass::CALL) || op == op::S_SETPC_B64 => Kind::Branch,
        _ if op.is(OpClass::VMEM) => Kind::Memory,
        _ if op.is(OpClass::SMEM | OpClass::DS | OpClass::LDSDIR) => Kind::Local,
        _ if op.is(OpClass::EXPORT) => Kind::Export,
        _ if !op.is(OpClass::VALU) && (has("_f32") || has("_f16")) => Kind::ScalarFloat,
        _ if !op.is(OpClass::VALU) => Kind::Scalar,
        op::V_RCP_F64 | op::V_RSQ_F64 | op::V_SQRT_F64 => Kind::DoubleTranscendental,
        op::V_DIV_FMAS_F64 | op::V_DIV_SCALE_F64 | op::V_TRIG_PREOP_F64 => Kind::Double,
        op::V_DIV_FMAS_F32 | op::V_DIV_SCALE_F32 => Kind::DivisionStep,
        op::V_MUL_LO_U32 | op::V_MUL_HI_U32 | op::V_MUL_HI_I32 | op::V_MAD_U64_U32 | op::V_MAD_I64_I32 => {
            Kind::Multiply
        }
        op::V_QSAD_PK_U16_U8 | op::V_MQSAD_U32_U8 => Kind::QuarterRate,
        _ if name.starts_with("v_s_") => Kind::ScalarTranscendental,
        _ if op.is(OpClass::TRANS) => Kind::Transcendental,
        _ if has("f64") && has("cvt") => Kind::DoubleConvert,
        _ if has("f64") => Kind::DoubleAdd,
        _ if name.ends_with("64") && op != op::V_PERMLANE64_B32 => Kind::Vector64,
        _ if has("cvt") && op.format() == Format::Vop1 && (has("32_") || name.ends_with("32")) && !has("byte") => {
            Kind::Convert
        }
        _ => Kind::Vector,
    }
}

/// A matrix operation takes a pass for each 128 multiplications of single precision.
fn matrix_passes(op: Op) -> u32 {
    match op.name().split('_').find_map(|part| part.split_once('x')) {
        Some(("32", _)) => 16,
        Some(("16", _)) => 8,
        _ => 2,
    }
}

impl Model {
    pub fn of(target: &Target) -> Model {
        Model(match target.major() {
            11.. => &LATENCIES[4],
            10 => &LATENCIES[3],
            _ if target.has(Feature::Gfx90aInsts) => &LATENCIES[2],
            ..8 if target.has(Feature::HalfRate64Ops) => &LATENCIES[1],
            _ => &LATENCIES[0],
        })
    }

    fn latency(self, kind: Kind) -> u32 {
        self.0[kind as usize].into()
    }

    pub fn branch_latency(self) -> u32 {
        self.latency(Kind::Branch)
    }

    pub fn cost(self, f: &Function, inst: &Inst) -> Cost {
        let kind = match inst.opcode {
            Opcode::Isa(op) if op.is(OpClass::MFMA) => return Cost { latency: matrix_passes(op), issue: 1 },
            Opcode::Isa(op) => KINDS.with(|kinds| {
                let known = &kinds[usize::from(op.0)];
                known.get().unwrap_or_else(|| {
                    known.set(Some(classify(op)));
                    classify(op)
                })
            }),
            Opcode::KeepAlive if is_empty_bundle(inst) => return Cost { latency: 0, issue: 1 },
            Opcode::ImplicitDef | Opcode::KeepAlive => return Cost::default(),
            Opcode::WaveBarrier | Opcode::SchedBarrier | Opcode::SchedGroupBarrier | Opcode::IglpOpt => {
                return Cost::default();
            }
            Opcode::InlineAsm(_) => return Cost { latency: 1, issue: 1 },
            Opcode::Copy => match f.operand_class(&inst.defs[0]) {
                Some(class) if class.is_vector() && class.dwords() > 8 => Kind::Vector64,
                Some(class) if class.is_vector() => Kind::Vector,
                _ => Kind::Scalar,
            },
            Opcode::VectorMove64 | Opcode::VectorMove64Dpp => Kind::Vector64,
            Opcode::ScalarMove64 => return Cost { latency: self.latency(Kind::Vector64), issue: 2 },
            Opcode::SetInactive | Opcode::RoundingConvert(_) | Opcode::IndexedRead | Opcode::IndexedWrite => {
                Kind::Vector
            }
            Opcode::Wqm | Opcode::SoftWqm | Opcode::StrictWwm | Opcode::StrictWqm => Kind::Vector,
            _ => Kind::Scalar,
        };
        let writes_mask = |op: Op| op.info().operands.get(1).is_some_and(|spec| spec.role == Role::MaskOut);
        let is_double = inst.op().is_some_and(writes_mask);
        Cost { latency: self.latency(kind), issue: 1 + u32::from(is_double) }
    }

    /// Until the result at this place among an instruction's written registers is ready.
    pub fn result_latency(self, inst: &Inst, cost: Cost, position: usize) -> u32 {
        match position {
            0 if inst.opcode == Opcode::ScalarMove64 => self.latency(Kind::Scalar),
            0 => cost.latency,
            1 if cost.issue == 2 && inst.is(OpClass::VALU) => self.latency(Kind::Scalar),
            _ if inst.is_copy() || inst.is_meta() => 0,
            _ if inst.may_load() => 4,
            _ => 1,
        }
    }
}
