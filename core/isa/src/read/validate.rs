//! Whether the hardware can encode an instruction as it was written.

use smallvec::SmallVec;

use crate::access::takes_literal;
use crate::{
    Accepts, Bank, Class, Encoding, Feature, Format, Half, Inst, OperandSpec, Reg, Role, SourceModifiers, Target,
    Value, cache, op,
};

/// What holds in every encoding. A fault comes with the index of its operand.
pub fn operands(inst: &Inst, target: &Target) -> Result<(), (usize, String)> {
    for (index, (operand, spec)) in inst.typed_operands().enumerate() {
        let needed = match operand.value {
            Value::Absent => Accepts::all(),
            Value::Off => Accepts::OFF,
            Value::Reg(reg) if reg.bank == Bank::Vgpr => Accepts::VGPR,
            Value::Reg(reg) if reg.bank == Bank::Agpr => Accepts::AGPR,
            Value::Reg(Reg::LDS_DIRECT) => Accepts::VGPR | Accepts::CONSTANT,
            Value::Reg(_) => Accepts::SGPR,
            _ => Accepts::CONSTANT,
        };
        let complain = |message: String| Err((index, message));
        if !spec.accepts.intersects(needed) {
            return complain(format!("this operand must be {}", description(spec.accepts, target)));
        }
        let takes_modifiers = spec.role == Role::Src && inst.op.is(Class::VALU);
        if !takes_modifiers && !(operand.modifiers - SourceModifiers::LITERAL).is_empty() {
            return complain("this operand takes no neg, abs or sext".into());
        }
        match (operand.value, spec.role) {
            (Value::Reg(reg), _) => register(inst, reg, spec, target).or_else(complain)?,
            (Value::Imm(imm), Role::Number | Role::Hex16 | Role::Label)
                if !(-0x8000..=0xffff).contains(&imm) && inst.op.format() != Format::Smem =>
            {
                return complain("this operand has only 16 bits".into());
            }
            (Value::Imm(imm), Role::ScalarOffset) if !spec.ty.is_inline(imm, target) => {
                return complain("a constant offset here must be from -16 to 64".into());
            }
            (Value::Symbol { .. }, role) if !matches!(role, Role::Src | Role::Literal | Role::Label | Role::Hex16) => {
                return complain("this operand has no value here".into());
            }
            (Value::Off, Role::Address) if address_width(inst).is_some_and(|width| width > 0) => {
                return complain("this operand must be a VGPR".into());
            }
            _ => {}
        }
    }
    let is_flat = matches!(inst.op.format(), Format::Flat | Format::Global);
    if is_flat && inst.op.is(Class::ATOMIC) && inst.returns_old_value() != (inst.modifiers.cache & cache::GLC != 0) {
        let flag = if target.major() >= 12 {
            "th:TH_ATOMIC_RETURN"
        } else if target.has(Feature::Gfx940Insts) {
            "sc0"
        } else {
            "glc"
        };
        return Err((0, format!("an atomic has a result exactly when it has {flag}")));
    }
    Ok(())
}

fn description(accepts: Accepts, target: &Target) -> String {
    let accepts = if target.has(Feature::MaiInsts) { accepts } else { accepts - Accepts::AGPR };
    let kinds = [
        (Accepts::SGPR, "an SGPR"),
        (Accepts::VGPR, "a VGPR"),
        (Accepts::AGPR, "an AGPR"),
        (Accepts::CONSTANT, "a constant"),
        (Accepts::OFF, "off"),
    ];
    kinds.iter().filter(|kind| accepts.contains(kind.0)).map(|kind| kind.1).collect::<Vec<_>>().join(" or ")
}

fn address_width(inst: &Inst) -> Option<u8> {
    let m = &inst.modifiers;
    match inst.op.format() {
        Format::Mubuf | Format::Mtbuf => Some(u8::from(m.offen) + u8::from(m.idxen) + 2 * u8::from(m.addr64)),
        Format::Global => Some(if inst.operand(Role::Base)?.value == Value::Off { 2 } else { 1 }),
        _ => None,
    }
}

fn register(inst: &Inst, reg: Reg, spec: &OperandSpec, target: &Target) -> Result<(), String> {
    if reg.bank == Bank::Special && reg.index >= Reg::SCC.index {
        return Ok(());
    }
    let width = match spec.role {
        Role::MaskIn | Role::MaskOut if target.is_wave64() => Some(2),
        Role::MaskIn | Role::MaskOut => Some(reg.width.min(2)),
        Role::Address => address_width(inst).or(Some(spec.width).filter(|&width| width > 0)),
        // Their sizes depend on the chip, or on the size of the wave.
        _ if inst.op.is(Class::WMMA) => None,
        Role::Dst | Role::Data
            if inst.op.is(Class::LOAD | Class::STORE)
                && ["d16_format", "load_tr"].iter().any(|part| inst.op.name().contains(part)) =>
        {
            None
        }
        Role::Dst | Role::Data if spec.width > 0 => Some(spec.width + u8::from(inst.modifiers.tfe)),
        _ => Some(spec.width).filter(|&width| width > 0),
    };
    match width {
        Some(0) => return Err("this operand must be off, without offen or idxen".into()),
        Some(1) if reg.width != 1 => return Err(format!("this operand is one register, and {reg} is {}", reg.width)),
        Some(width) if reg.width != width => {
            return Err(format!("this operand is {width} registers, and {reg} is {}", reg.width));
        }
        _ => {}
    }
    let alignment = match reg.bank {
        Bank::Sgpr | Bank::Ttmp => reg.width.next_power_of_two().min(4),
        _ if reg.is_vector() && target.needs_aligned_vgprs() && inst.op != op::DS_READ_B96_TR_B6 => reg.width.min(2),
        _ => 1,
    };
    if !reg.index.is_multiple_of(alignment.into()) {
        return Err(format!("{reg} must start at a multiple of {alignment}"));
    }
    Ok(())
}

/// Whether the operands and modifiers fit the encoding that the instruction now has.
pub fn encoding(inst: &Inst, target: &Target) -> Result<(), &'static str> {
    if !inst.op.is(Class::VALU) {
        return Ok(());
    }
    let (m, encoding) = (&inst.modifiers, inst.encoding);
    let is_short = matches!(encoding, Encoding::Native | Encoding::Dpp | Encoding::Dual);
    let is_dpp = matches!(encoding, Encoding::Dpp | Encoding::Vop3Dpp);
    let has_lane_flags = encoding == Encoding::Native && (m.dpp.bound_ctrl || m.dpp.fetch_inactive);
    if is_short && (m.clamp || m.omod != 0 || m.op_sel != 0 || m.selector != 0 || has_lane_flags) {
        return Err("the 32-bit encoding takes no such modifier");
    }
    let mut sources = 0;
    for (operand, spec) in inst.typed_operands() {
        let (reg, is_source) = (operand.reg(), spec.role == Role::Src);
        let is_vgpr = reg.is_some_and(Reg::is_vector);
        let is_mask = matches!(spec.role, Role::MaskIn | Role::MaskOut);
        let any_mask = encoding == Encoding::Sdwa && inst.op.is(Class::COMPARE) && target.has(Feature::SdwaSdst);
        let modifiers = operand.modifiers - SourceModifiers::LITERAL;
        let must_be_vgpr = match (encoding, sources) {
            (Encoding::Sdwa, _) => !target.has(Feature::SdwaScalar),
            (_, 0) => is_dpp,
            (Encoding::Vop3Dpp, 1) => !target.has(Feature::DppSrc1Sgpr),
            _ => is_short && !matches!(inst.op, op::V_READLANE_B32 | op::V_WRITELANE_B32),
        };
        let allows_literal = match encoding {
            Encoding::Native | Encoding::Dual => true,
            _ => encoding == Encoding::Vop3 && target.has(Feature::Vop3Literal),
        };
        if is_mask
            && (is_short || encoding == Encoding::Sdwa && !any_mask)
            && reg.is_some_and(|reg| reg.part(0, 1) != Reg::VCC_LO)
        {
            return Err("in this encoding the lane mask must be vcc");
        } else if is_source && must_be_vgpr && !is_vgpr {
            return Err(if sources == 0 {
                "in this encoding the first source must be a VGPR"
            } else {
                "in this encoding the second source must be a VGPR"
            });
        } else if is_short && !modifiers.is_empty() && (encoding != Encoding::Dpp || m.dpp.dpp8) {
            return Err("the 32-bit encoding has no neg or abs");
        } else if modifiers.contains(SourceModifiers::SEXT) && is_short {
            return Err("sext needs SDWA");
        } else if is_short && reg.is_some_and(|reg| reg.half != Half::Whole && reg.index > 127) {
            return Err("the 32-bit encoding has halves of v0 to v127 only");
        } else if !allows_literal && takes_literal(operand, spec, target) {
            return Err("this encoding takes no literal, only inline constants");
        }
        sources += usize::from(is_source);
    }
    Ok(())
}

/// The limits on literals and scalar sources, which both halves of a pair share.
pub fn constant_bus(inst: &Inst, target: &Target) -> Result<(), String> {
    let (mut literals, mut scalars) = (SmallVec::<[Value; 2]>::new(), SmallVec::<[Reg; 4]>::new());
    for (operand, spec) in inst.halves().flat_map(Inst::typed_operands) {
        let value = operand
            .imm()
            .map_or(operand.value, |imm| Value::Imm(if imm as u32 == 0 { imm >> 32 } else { imm } & 0xffff_ffff));
        if takes_literal(operand, spec, target) && !literals.contains(&value) {
            literals.push(value);
        }
        let is_counted =
            |reg: &Reg| reg.is_scalar() && !spec.is_written() && !matches!(*reg, Reg::NULL | Reg::LDS_DIRECT);
        scalars.extend(operand.reg().filter(is_counted).map(|reg| reg.part(0, 1)).filter(|reg| !scalars.contains(reg)));
    }
    if literals.len() > 1 {
        return Err("an instruction can hold only one literal".into());
    }
    let limit = inst.constant_bus_limit(target) as usize;
    let is_limited = inst.op.is(Class::VALU) && inst.dual.is_none() && inst.op != op::V_WRITELANE_B32;
    if is_limited && literals.len() + scalars.len() > limit {
        return Err(format!(
            "this reads {} SGPRs and literals, and {} allows {limit}",
            literals.len() + scalars.len(),
            target.name()
        ));
    }
    Ok(())
}

/// The rules of a VOPD pair.
pub fn pair(first: &Inst, second: &Inst) -> Result<(), &'static str> {
    let vgpr = |inst: &Inst, index| inst.reg(index).filter(|reg| reg.is_vector()).map(|reg| reg.index);
    let share = |index, banks| vgpr(first, index).zip(vgpr(second, index)).is_some_and(|(a, b)| a % banks == b % banks);
    let both_move = first.op == op::V_MOV_B32 && second.op == op::V_MOV_B32;
    if second.encoding != Encoding::Dual {
        Err("the second half of a pair must be a v_dual instruction")
    } else if matches!(first.op, op::V_ADD_NC_U32 | op::V_LSHLREV_B32 | op::V_AND_B32) {
        Err("the first instruction can only be the second half of a pair")
    } else if share(0, 2) {
        Err("one result of a pair must be an even VGPR and the other an odd one")
    } else if share(1, 4) && !both_move || share(2, 4) {
        Err("the same source of both halves must be in different VGPR banks")
    } else {
        Ok(())
    }
}
