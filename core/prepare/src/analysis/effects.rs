//! What an instruction does to memory, and whether it may be moved or dropped.

use crate::prelude::*;

fn declared_effects(attributes: &Attributes) -> Effects {
    let (mut kept, mut added) = (Effects::READS | Effects::WRITES | Effects::MAY_NOT_RETURN, Effects::empty());
    for attribute in attributes.iter() {
        match (&*attribute.name, &attribute.value) {
            ("readnone", _) => kept -= Effects::READS | Effects::WRITES,
            ("readonly", _) => kept -= Effects::WRITES,
            ("writeonly", _) => kept -= Effects::READS,
            ("argmemonly", _) => added |= Effects::ARGUMENTS_ONLY,
            ("willreturn", _) if attributes.has("nounwind") => kept -= Effects::MAY_NOT_RETURN,
            ("convergent", _) => added |= Effects::CONVERGENT,
            ("speculatable", _) => added |= Effects::SPECULATABLE,
            ("memory", AttributeValue::Arguments(text)) => {
                kept.set(Effects::READS, text.contains("read"));
                kept.set(Effects::WRITES, text.contains("write"));
                let only = |place| text.split(',').all(|part| part.trim().starts_with(place) || part.ends_with("none"));
                added.set(Effects::ARGUMENTS_ONLY, only("argmem"));
                added.set(Effects::HIDDEN_ONLY, only("inaccessiblemem"));
            }
            _ => {}
        }
    }
    kept | added
}

pub fn effects(module: &Module, f: &Function, id: InstId) -> Effects {
    const MEMORY: Effects = Effects::READS.union(Effects::WRITES);
    let inst = &f[id];
    let is_ordered = || inst.flags.contains(Flags::VOLATILE) || inst.access.ordering > Ordering::Unordered;
    match (inst.op, &inst.detail) {
        (Opcode::Load, _) => {
            if is_ordered() {
                MEMORY
            } else {
                Effects::READS
            }
        }
        (Opcode::Store, _) => {
            if is_ordered() {
                MEMORY
            } else {
                Effects::WRITES
            }
        }
        (Opcode::Fence | Opcode::CmpXchg | Opcode::AtomicRmw(_) | Opcode::VaArg, _) => MEMORY,
        (Opcode::Intrinsic, Some(detail)) if detail.attributes.is_empty() => detail.effects,
        (Opcode::Intrinsic, Some(detail)) => {
            let declared = declared_effects(&detail.attributes);
            (detail.effects - (MEMORY - declared)) | (declared & Effects::CONVERGENT)
        }
        (Opcode::Call | Opcode::InlineAsm, Some(detail)) => {
            let own = declared_effects(&detail.attributes);
            let callee = inst.callee().and_then(|callee| module.function_at(callee));
            let callee = callee.map_or(own, |callee| declared_effects(&callee.attributes));
            let narrowed = MEMORY | Effects::MAY_NOT_RETURN;
            let pinned = detail.asm.as_ref().is_some_and(|asm| asm.side_effects);
            if pinned { own | narrowed } else { (own & callee & narrowed) | ((own | callee) - narrowed) }
        }
        (Opcode::UDiv | Opcode::URem, _) if f.int_of(inst.operand(1)).is_none_or(|divisor| divisor == 0) => {
            Effects::empty()
        }
        (Opcode::SDiv | Opcode::SRem, _)
            if f.int_of(inst.operand(1)).is_none_or(|divisor| matches!(divisor, 0 | -1)) =>
        {
            Effects::empty()
        }
        (Opcode::Phi | Opcode::Alloca(_) | Opcode::Call | Opcode::InlineAsm | Opcode::Intrinsic, _) => Effects::empty(),
        (op, _) if op.is_terminator() => Effects::empty(),
        _ => Effects::SPECULATABLE,
    }
}

impl Env<'_> {
    pub fn effects(self, f: &Function, id: InstId) -> Effects {
        effects(self.module, f, id)
    }

    pub fn writes(self, f: &Function, id: InstId) -> bool {
        self.effects(f, id).contains(Effects::WRITES)
    }

    pub fn touches_memory(self, f: &Function, id: InstId) -> bool {
        self.effects(f, id).intersects(Effects::READS | Effects::WRITES)
    }

    pub fn has_side_effects(self, f: &Function, id: InstId) -> bool {
        self.effects(f, id).intersects(Effects::WRITES | Effects::MAY_NOT_RETURN)
    }

    pub fn is_dead(self, f: &Function, id: InstId) -> bool {
        let is_idle_assumption = || f.call_of(id.into(), "assume") == Some(&[Value::TRUE]);
        f.use_count(id) == 0 && !f[id].op.is_terminator() && (!self.has_side_effects(f, id) || is_idle_assumption())
    }
}
