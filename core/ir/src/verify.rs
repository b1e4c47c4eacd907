//! Checks that IR is well formed, so that no later stage has to.

mod intrinsics;
mod operands;

pub(crate) use intrinsics::signature_of;
pub(crate) use operands::check_types;

use crate::*;
use smallvec::SmallVec;

pub fn verify(module: &Module) -> Result<(), Error> {
    module.definitions().try_for_each(|function| verify_function(module, function))
}

pub fn verify_function(module: &Module, function: &Function) -> Result<(), Error> {
    let tree = Dominators::of(function);
    let at_function = |message: &str| Err(Error { message: message.into(), span: module[function.global].span });
    if function.convention.is_kernel() && function.return_type != Type::Void {
        return at_function("a kernel must return 'void'");
    }
    let mut signature = function.params.iter().map(|param| param.ty).chain([function.return_type]);
    if let Err(message) = signature.try_for_each(|ty| check_value_size(module, ty)) {
        return at_function(&message);
    }
    for block in function.blocks() {
        if function.terminator(block).is_none() {
            return at_function("a block has no terminator");
        }
        let mut predecessors = Vec::new();
        if function.phis(block).next().is_some() {
            predecessors.extend(function.predecessors(block));
            predecessors.sort_unstable();
        }
        for id in function.insts(block) {
            check_inst(module, function, id)
                .and_then(|()| check_flow(function, &tree, id, &predecessors))
                .map_err(|message| Error { message, span: function[id].span })?;
        }
    }
    Ok(())
}

fn check_value_size(module: &Module, ty: Type) -> Result<(), String> {
    if matches!(ty, Type::Aggregate(_)) && module.types.size(ty) > limits::VALUE_BYTES {
        return Err(format!("a value is larger than the limit of {} bytes", limits::VALUE_BYTES));
    }
    Ok(())
}

fn check_inst(module: &Module, function: &Function, id: InstId) -> Result<(), String> {
    let inst = &function[id];
    let types: SmallVec<[Type; 8]> = inst.operands().iter().map(|&operand| function.type_of(operand)).collect();
    check_types(&module.types, inst, &types)?;
    types.iter().chain([&inst.ty]).try_for_each(|&ty| check_value_size(module, ty))?;
    for &operand in inst.operands() {
        if let Value::Global(global, space) = operand
            && module[global].address_space != space
        {
            let Global { name, address_space, .. } = &module[global];
            return Err(format!("'@{name}' is in address space {address_space}, not {space}"));
        }
    }
    match inst.op {
        Opcode::Ret if types.first().copied().unwrap_or(Type::Void) != function.return_type => {
            Err(format!("this function returns '{}'", module.types.name(function.return_type)))
        }
        Opcode::Call if inst.detail.as_ref().is_some_and(|detail| detail.convention.is_entry()) => {
            Err("a kernel or a shader cannot be called".into())
        }
        _ => Ok(()),
    }
}

fn check_flow(function: &Function, tree: &Dominators, id: InstId, predecessors: &[BlockId]) -> Result<(), String> {
    let inst = &function[id];
    if inst.op.is_terminator() && inst.blocks().contains(&function.entry()) {
        return Err("nothing may branch to a function's first block".into());
    }
    if inst.op == Opcode::Phi {
        if function.prev(id).is_some_and(|prev| function[prev].op != Opcode::Phi) {
            return Err("phis must come first in their block".into());
        }
        let mut incoming: SmallVec<[_; 4]> = inst.incoming().collect();
        incoming.sort_by_key(|&(_, from)| from);
        if !incoming.iter().map(|(_, from)| from).eq(predecessors) {
            return Err("a phi needs one entry for each branch to its block".into());
        }
        if incoming.windows(2).any(|pair| pair[0].1 == pair[1].1 && pair[0].0 != pair[1].0) {
            return Err("this phi has different values for the same block".into());
        }
    }
    for (index, operand) in inst.operands().iter().enumerate() {
        let Some(definition) = operand.inst() else { continue };
        if !function.is_placed(definition) || !tree.dominates_use(function, definition, id, index) {
            let name = function.name_of(definition);
            let name = if name.is_empty() { format!("operand {}", index + 1) } else { format!("'%{name}'") };
            return Err(format!("{name} is not computed on every path that leads here"));
        }
    }
    Ok(())
}
