//! The types that each instruction takes.

use crate::*;

fn require(holds: bool, message: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(message.to_owned()) }
}

fn is_pointer(ty: Type) -> bool {
    matches!(ty, Type::Scalar(Scalar::Ptr(_)))
}

fn is_scalar_int(ty: Type) -> bool {
    matches!(ty, Type::Scalar(Scalar::Int(_)))
}

fn same_shape(a: Type, b: Type) -> bool {
    a.is_vector() == b.is_vector() && a.lanes() == b.lanes()
}

fn is_valid_cast(op: Opcode, from: Type, to: Type) -> bool {
    use Opcode::*;
    let (ints, floats) = (from.is_int() && to.is_int(), from.is_float() && to.is_float());
    let spaces = (from.address_space(), to.address_space());
    if op == BitCast {
        return spaces.0 == spaces.1 && from.bits() == to.bits() && from.bits() > 0;
    }
    same_shape(from, to)
        && match op {
            Trunc => ints && from.bits() > to.bits(),
            ZExt | SExt => ints && from.bits() < to.bits(),
            FpTrunc => floats && from.bits() > to.bits(),
            FpExt => floats && from.bits() < to.bits(),
            FpToUi | FpToSi => from.is_float() && to.is_int(),
            UiToFp | SiToFp => from.is_int() && to.is_float(),
            PtrToInt => spaces.0.is_some() && to.is_int(),
            IntToPtr => from.is_int() && spaces.1.is_some(),
            _ => matches!(spaces, (Some(a), Some(b)) if a != b),
        }
}

fn check_element_pointer(types: &Types, inst: &Inst, source: Type, operands: &[Type]) -> Result<(), String> {
    let fits = |ty: &Type| !ty.is_vector() || same_shape(*ty, inst.ty);
    let is_base = operands[0].address_space().is_some() && operands[0].element() == inst.ty.element();
    require(is_base && operands.iter().all(fits), "getelementptr takes a pointer, and vectors of one length")?;
    require(operands[1..].iter().all(|ty| ty.is_int()), "the indices must be integers")?;
    let mut ty = source;
    for &index in inst.operands().iter().skip(2) {
        let field = match index {
            _ if !types.is_struct(ty) => 0,
            Value::Int(32, field) => field,
            Value::Zero(_) => 0,
            _ => return Err("a struct's index must be a constant i32".into()),
        };
        ty = types.member(ty, field).ok_or_else(|| format!("'{}' has no such member", types.name(ty)))?.0;
    }
    Ok(())
}

fn check_atomic(inst: &Inst, ty: Type) -> Result<(), String> {
    use Ordering::*;
    let ordering = inst.access.ordering;
    if ordering == NotAtomic {
        return Ok(());
    }
    require(ty.bits() >= 8 && ty.bits().is_power_of_two(), "an atomic access needs a size of 1, 2, 4, 8 or 16 bytes")?;
    let is_allowed = match inst.op {
        Opcode::Load => !matches!(ordering, Release | AcqRel),
        Opcode::Store => !matches!(ordering, Acquire | AcqRel),
        Opcode::CmpXchg => {
            ordering != Unordered && matches!(inst.access.failure_ordering, Monotonic | Acquire | SeqCst)
        }
        _ => ordering != Unordered,
    };
    require(is_allowed, "this instruction cannot have that ordering")
}

/// Checks an instruction, or a constant expression, whose operands have the types given.
pub fn check_types(types: &Types, inst: &Inst, operands: &[Type]) -> Result<(), String> {
    use Opcode::*;
    let ty = inst.ty;
    let has_size = |ty: Type| ty.element().is_some() || ty.is_aggregate();
    if let Some(index) = inst.address_index() {
        require(is_pointer(operands[index]), "the address must be a pointer")?;
    }
    match (inst.op, operands) {
        (op, &[a, b]) if op.is_int_binary() => {
            require(a == ty && b == ty && ty.is_int(), "the operands must be integers of one type")
        }
        (op, &[a, b]) if op.is_float_binary() => {
            require(a == ty && b == ty && ty.is_float(), "the operands must be floats of one type")
        }
        (op, &[from]) if op.is_cast() && is_valid_cast(op, from, ty) => Ok(()),
        (op, &[from]) if op.is_cast() => {
            Err(format!("{} cannot turn '{}' into '{}'", op.keyword(), types.name(from), types.name(ty)))
        }
        (FNeg, &[a]) => require(a == ty && ty.is_float(), "the operand must be a float"),
        (Freeze, &[a]) => require(a == ty && has_size(ty), "the operand must be a value"),
        (ICmp(_), &[a, b]) => {
            require(a == b && (a.is_int() || a.address_space().is_some()), "icmp compares integers or pointers")
        }
        (FCmp(_), &[a, b]) => require(a == b && a.is_float(), "fcmp compares floats"),
        (Select, &[condition, a, b]) => {
            require(a == ty && b == ty && has_size(ty), "both choices must have the same type")?;
            let per_lane = ty.is_vector() && condition == ty.with_element(Scalar::Int(1));
            require(
                condition == Type::I1 || per_lane,
                "the condition must be i1, or a vector of i1 as long as the choices",
            )
        }
        (Phi, _) => require(operands.iter().all(|&operand| operand == ty), "a phi's values must have its type"),
        (ExtractElement, &[vector, index]) => require(
            vector.is_vector() && vector.scalar_type() == ty && is_scalar_int(index),
            "extractelement takes a vector and an integer",
        ),
        (InsertElement, &[vector, element, index]) => require(
            vector == ty && ty.is_vector() && element == ty.scalar_type() && is_scalar_int(index),
            "insertelement takes a vector, one of its elements and an integer",
        ),
        (ShuffleVector, &[a, b]) => {
            require(a == b && a.is_vector(), "both vectors must have the same type")?;
            require(
                inst.indices().iter().all(|&lane| lane < 2 * a.lanes() as i32),
                "the mask names a lane that neither vector has",
            )
        }
        (ExtractValue, &[whole]) => {
            require(types.member_at(whole, inst.indices()) == Some(ty), "the aggregate has no such member")
        }
        (InsertValue, &[whole, part]) => require(
            types.member_at(whole, inst.indices()) == Some(part),
            "the aggregate has no such member of this type",
        ),
        (Alloca(_), &[count]) => {
            require(is_scalar_int(count), "the count must be an integer")?;
            require(ty == Type::ptr(address_space::PRIVATE), "on AMDGPU an alloca must be in 'addrspace(5)'")
        }
        (GetElementPtr(source), [_, ..]) => check_element_pointer(types, inst, source, operands),
        (Load, _) => require(has_size(ty), "only a value can be loaded").and_then(|()| check_atomic(inst, ty)),
        (Store, &[value, _]) => {
            require(has_size(value), "only a value can be stored").and_then(|()| check_atomic(inst, value))
        }
        (CmpXchg, &[_, a, b]) => {
            require(
                a == b && (is_scalar_int(a) || is_pointer(a)),
                "cmpxchg takes two integers or pointers of one type",
            )?;
            check_atomic(inst, a)
        }
        (AtomicRmw(operation), &[_, value]) => {
            let fits = match operation {
                RmwOp::Xchg => matches!(ty, Type::Scalar(_)),
                _ if operation.is_float() => ty.is_float(),
                _ => is_scalar_int(ty),
            };
            require(fits && value == ty, "this atomic operation does not take that type")
                .and_then(|()| check_atomic(inst, ty))
        }
        (Fence, _) => require(inst.access.ordering >= Ordering::Acquire, "a fence must acquire or release"),
        (Br, &[condition]) => require(condition == Type::I1, "a branch's condition must be i1"),
        (Switch, &[selector, ref cases @ ..]) => {
            let values = &inst.operands()[1..];
            let are_numbers = values.iter().all(|value| value.is_constant() && !value.is_undefined());
            require(
                is_scalar_int(selector) && are_numbers && cases.iter().all(|&case| case == selector),
                "the cases must be constants of the selector's integer type",
            )?;
            require(
                values.iter().collect::<rustc_hash::FxHashSet<_>>().len() == values.len(),
                "two cases have the same value",
            )
        }
        (VaArg, &[list]) => require(is_pointer(list), "va_arg takes a pointer"),
        (Intrinsic, _) => super::intrinsics::check(inst, operands),
        (Br | Ret | Unreachable | Call | InlineAsm, _) => Ok(()),
        _ => Err("the number of operands is wrong".into()),
    }
}
