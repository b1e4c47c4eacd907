//! The module's variables and aliases.

use wavelens_ir::{ConstantKind, Global, GlobalKind, Linkage, Module, Opcode, Type, Value, Variable, address_space};

use super::{declare, symbol};

pub fn write(out: &mut String, module: &Module) {
    for global in module.globals.iter().filter(|global| !global.name.starts_with("llvm.")) {
        match &global.kind {
            GlobalKind::Variable(variable)
                if !matches!(global.address_space, address_space::LOCAL | address_space::REGION) =>
            {
                write_variable(out, module, global, variable);
            }
            GlobalKind::Alias(_, value) => {
                declare(out, global, &symbol(global));
                directive!(out, ".set {}, {}", symbol(global), expression(module, *value));
            }
            _ => {}
        }
    }
}

fn write_variable(out: &mut String, module: &Module, global: &Global, variable: &Variable) {
    let Some(value) = variable.initializer.filter(|_| global.linkage != Linkage::AvailableExternally) else { return };
    let (name, size) = (symbol(global), module.types.size(variable.ty));
    let has_addresses = holds_address(module, value);
    directive!(out, ".type\t{name},@object");
    match &global.section {
        Some(section) => directive!(out, ".section\t\"{}\",\"aw\",@progbits", section.escape_debug()),
        None if variable.is_constant && has_addresses => directive!(out, ".section\t.data.rel.ro,\"aw\",@progbits"),
        None if variable.is_constant => directive!(out, ".section\t.rodata,\"a\",@progbits"),
        None if value.is_zero() || value.is_undefined() => directive!(out, ".section\t.bss,\"aw\",@nobits"),
        None => directive!(out, ".data"),
    }
    declare(out, global, &name);
    directive!(
        out,
        ".p2align\t{}, 0x0\n{name}:",
        global.align.unwrap_or(module.types.align(variable.ty).max(if size > 16 { 16 } else { 1 })).max(1).ilog2()
    );
    write_value(out, module, variable.ty, value, size);
    directive!(out, ".size\t{name}, {size}\n");
}

fn holds_address(module: &Module, value: Value) -> bool {
    match value {
        Value::Const(id) => module.constants[id].kind.values().iter().any(|&member| holds_address(module, member)),
        _ => matches!(value, Value::Global(..)),
    }
}

/// A scalar constant as the assembler computes it.
fn expression(module: &Module, value: Value) -> String {
    match value {
        Value::Int(_, bits) => bits.to_string(),
        Value::Float(_, bits) => format!("{bits:#x}"),
        Value::Global(id, _) => symbol(&module[id]),
        Value::Const(id) => match &module.constants[id].kind {
            ConstantKind::Expr { op, operands, .. } => {
                let sign = if *op == Opcode::Sub { "-" } else { "+" };
                let term = |&operand: &Value| {
                    operand.signed().map_or_else(|| expression(module, operand), |number| number.to_string())
                };
                format!("({})", operands.iter().map(term).collect::<Vec<_>>().join(sign))
            }
            _ => "0".into(),
        },
        _ => "0".into(),
    }
}

/// Writes exactly `room` bytes.
fn write_value(out: &mut String, module: &Module, ty: Type, value: Value, room: u64) {
    let mut written = 0;
    let kind = if let Value::Const(id) = value { Some(&module.constants[id].kind) } else { None };
    let mut bytes = |bytes: &[u8]| {
        bytes
            .chunks(16)
            .for_each(|row| directive!(out, ".byte\t{}", row.iter().map(u8::to_string).collect::<Vec<_>>().join(", ")));
        bytes.len() as u64
    };
    let size = module.types.store_size(ty);
    match kind {
        _ if value.is_zero() || value.is_undefined() => {}
        Some(ConstantKind::Bytes(text)) => written = bytes(text),
        Some(ConstantKind::Wide(bits)) => {
            let sign = if (*bits as i128) < 0 { 0xff } else { 0 };
            written = bytes(
                &bits.to_le_bytes().into_iter().chain(std::iter::repeat(sign)).take(size as usize).collect::<Vec<_>>(),
            );
        }
        Some(ConstantKind::Members(members)) if ty.is_vector() && !ty.element_bits().is_multiple_of(8) => {
            let mut packed = vec![0; size as usize];
            for bit in 0..ty.bits() {
                let member = members[(bit / ty.element_bits()) as usize].unsigned().unwrap_or(0);
                packed[bit as usize / 8] |=
                    (member.checked_shr(bit % ty.element_bits()).unwrap_or(0) as u8 & 1) << (bit % 8);
            }
            written = bytes(&packed);
        }
        Some(ConstantKind::Members(members)) => {
            let lane = |index| (ty.scalar_type(), index * u64::from(ty.element_bits() / 8));
            let place = |index: u64| if ty.is_vector() { Some(lane(index)) } else { module.types.member(ty, index) };
            for (index, &member) in (0..).zip(members) {
                let Some((member_type, start)) = place(index) else { break };
                written = place(index + 1).filter(|_| index + 1 < members.len() as u64).map_or(room, |(_, next)| next);
                write_value(out, module, member_type, member, written - start);
            }
        }
        _ => {
            match [(1, "byte"), (2, "short"), (4, "long"), (8, "quad")].into_iter().find(|&(width, _)| width == size) {
                Some((_, name)) => {
                    directive!(out, ".{name}\t{}", expression(module, value));
                    written = size;
                }
                None => written = bytes(&value.unsigned().unwrap_or(0).to_le_bytes()[..size.min(8) as usize]),
            }
        }
    }
    if written < room {
        directive!(out, ".zero\t{}", room - written);
    }
}
