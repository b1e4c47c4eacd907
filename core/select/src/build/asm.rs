//! Inline assembly: its constraints become operands.

use wavelens_ir as ir;
use wavelens_mir::{self as mir, Bank, Class, Constraints, InlineAsm, Inst, Operand, OperandFlags, Phys};

use super::Builder;
use super::parts::{from_dwords, to_dwords};
use crate::Outcome;
use crate::dag::*;

fn named_register(name: &str) -> Option<Phys> {
    let special = [
        ("vcc", Phys::VCC),
        ("vcc_lo", Phys::VCC_LO),
        ("vcc_hi", Phys::VCC_HI),
        ("exec", Phys::EXEC),
        ("exec_lo", Phys::EXEC_LO),
        ("exec_hi", Phys::EXEC_HI),
        ("m0", Phys::M0),
        ("scc", Phys::SCC),
        ("flat_scratch", Phys::FLAT_SCRATCH),
        ("flat_scratch_lo", Phys::FLAT_SCRATCH.dword(0)),
        ("flat_scratch_hi", Phys::FLAT_SCRATCH.dword(1)),
    ];
    if let Some(&(_, reg)) = special.iter().find(|(known, _)| name.eq_ignore_ascii_case(known)) {
        return Some(reg);
    }
    let (bank, numbers) = name.split_at_checked(1)?;
    let numbers = numbers.trim_matches(['[', ']']);
    let (first, last) = numbers.split_once(':').unwrap_or((numbers, numbers));
    let (first, last): (u32, u32) = (first.parse().ok()?, last.parse().ok()?);
    let count = last.checked_sub(first).filter(|&extra| extra < 32)? + 1;
    match bank {
        "s" if last < 106 => Some(Phys::sgprs(first, count)),
        "v" if last < 256 => Some(Phys::vgprs(first, count)),
        "a" if last < 256 => Some(Phys::agprs(first, count)),
        _ => None,
    }
}

impl<'d> Builder<'_, '_, 'd> {
    pub fn register_named(&self, name: &str) -> Outcome<Phys> {
        named_register(name).ok_or_else(|| format!("'{name}' is not a register"))
    }

    /// The type in which a value is handed to assembly.
    fn asm_type(&self, ty: Ty) -> Ty {
        match ty {
            I1 => I1,
            _ if ty.size() == 16 && self.env.true16 => I16,
            _ => I32.times(ty.dwords()),
        }
    }

    fn asm_class(&self, code: &str, ty: Ty) -> Outcome<Class> {
        let vector = self.env.class(self.asm_type(ty), true);
        // Of several choices, the first register file will do.
        match code.matches(['s', 'r', 'v', 'a']).next().unwrap_or(code) {
            "s" | "r" => Ok(self.env.class(self.asm_type(ty), false).with(Constraints::PLAIN)),
            "v" | "VA" | "^VA" if ty != I1 => Ok(vector),
            "a" if ty != I1 => Ok(Class::new(Bank::Agpr, vector.dwords())),
            _ => Err(format!("the constraint '{code}' is not supported for {ty}")),
        }
    }

    pub fn inline_asm(&mut self, inst: &ir::Inst) -> Outcome<Values<'d>> {
        let source =
            inst.detail.as_ref().and_then(|detail| detail.asm.as_deref()).ok_or("this call has no assembly")?;
        let (types, values) = (self.leaf_types(inst.ty)?, self.operands(inst)?);
        let clobbers_memory = source.constraints.contains("~{memory}");
        let asm =
            InlineAsm { template: source.text.to_string(), has_side_effects: source.side_effects, clobbers_memory };
        let mut call = Inst::build(mir::Opcode::InlineAsm(self.s.f.info.add_inline_asm(asm)), &[], &[]);
        let (mut before, mut after, mut args) = (Vec::new(), Vec::new(), Values::new());
        // The first results are the assembly's own; registers for the inputs follow.
        let mut classes = vec![Class::S32; types.len() + 1];
        let mut values = values.into_iter();
        let mismatch = || "the constraints do not match the operands".to_owned();
        for constraint in source.constraints.split(',').filter(|text| !text.is_empty()) {
            let code = constraint.trim_start_matches(['=', '&', '~', '$']);
            let fixed = code.strip_prefix('{').map(|name| name.trim_end_matches('}'));
            if constraint.starts_with('~') {
                call.implicit
                    .extend(fixed.and_then(named_register).map(|reg| Operand::from(reg).with(OperandFlags::DEF)));
                continue;
            }
            let fixed = fixed.map(|name| self.register_named(name)).transpose()?;
            if constraint.starts_with('=') {
                let (index, ty) = (call.defs.len() + 1, *types.get(call.defs.len()).ok_or_else(mismatch)?);
                classes[index] = fixed.map_or_else(|| self.asm_class(code, ty), |reg| Ok(reg.class()))?;
                after.extend(fixed.map(|reg| Inst::copy(out(index), reg)));
                let def = fixed.map_or(out(index), Operand::from);
                call.defs.push(if constraint.contains('&') { def.with(OperandFlags::EARLY_CLOBBER) } else { def });
                continue;
            }
            let value = values.next().ok_or_else(mismatch)?;
            if let Some(bits) =
                value.signed_k().filter(|_| code.contains(['i', 'n', 'I', 'J', 'A', 'B', 'C']) && fixed.is_none())
            {
                call.uses.push(bits.into());
                continue;
            }
            let tied = code
                .parse::<usize>()
                .ok()
                .map(|index| call.defs.get_mut(index).map(|def| (index, def)).ok_or_else(mismatch));
            let operand = match (tied.transpose()?, fixed) {
                (Some((_, def)), _) if def.phys().is_some() => def.plain(),
                (None, Some(reg)) => reg.into(),
                (tied, _) => {
                    let class = tied
                        .as_ref()
                        .map_or_else(|| self.asm_class(code, value.ty()), |(index, _)| Ok(classes[index + 1]))?;
                    classes.push(class);
                    let operand = out(classes.len() - 1);
                    tied.map_or(operand, |(_, def)| {
                        *def = def.tied();
                        operand.tied()
                    })
                }
            };
            before.push(Inst::copy(operand.plain(), arg(args.len())));
            let ty = self.asm_type(value.ty());
            args.push(if ty.size() == value.ty().size() { value.cast(ty) } else { to_dwords(value, N::AnyExt) });
            call.uses.push(operand);
        }
        if call.defs.len() != types.len() {
            return Err(mismatch());
        }
        let insts = before.into_iter().chain([call.reading(self.env.exec())]).chain(after);
        let node = self.emit(Template::new(insts, &classes), VOID, &args, Effect::Writes);
        let result = |(index, &ty): (usize, &Ty)| {
            let divergent = Some(!classes[index + 1].is_scalar());
            from_dwords(
                self.dag.add(N::Result(index as u16 + 1), self.asm_type(ty), &[node], Effect::None, divergent),
                ty,
            )
        };
        Ok(types.iter().enumerate().map(result).collect())
    }
}
