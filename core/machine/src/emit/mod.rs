//! From machine IR to the form that the hazard passes, the printer and the simulator read.

mod assembly;
mod instruction;

pub(crate) use instruction::instruction;

use wavelens_isa::{self as isa, ExtraReg, Item, Jump, Spaces, op};
use wavelens_mir::{Function, Inst, InstFlags, MemoryFlags, Object, Opcode, OperandFlags, Span, space};

use crate::late::expand::is_empty_bundle;

pub struct Emitted {
    pub function: isa::Function,
    /// By `Item::origin`.
    pub spans: Vec<Span>,
}

fn memory(inst: &Inst) -> isa::Memory {
    let spaces = |number| match number {
        space::FLAT => Spaces::FLAT,
        space::LOCAL => Spaces::LDS,
        space::PRIVATE => Spaces::SCRATCH,
        space::REGION => Spaces::GDS,
        _ => Spaces::GLOBAL,
    };
    let only = inst.memory.first().filter(|_| inst.memory.len() == 1);
    isa::Memory {
        spaces: inst.memory.iter().map(|access| spaces(access.space)).collect(),
        pointer: only
            .and_then(|access| Some(access.base?.wrapping_add((access.offset as u32).wrapping_mul(0x9e37_79b9)))),
        object: only.and_then(|access| match access.object {
            Object::Value(number) => Some(number << 2),
            Object::Argument(number) => Some(number << 2 | 1),
            Object::Global(number) => Some(number << 2 | 2),
            Object::Local(number) => Some(number << 2 | 3),
            Object::Unknown | Object::Frame(_) => None,
        }),
        invariant: only.is_some_and(|access| access.has(MemoryFlags::INVARIANT)),
    }
}

fn remark(inst: &Inst) -> Option<String> {
    let number = |index: usize| inst.uses[index].imm().unwrap_or(0);
    Some(match inst.opcode {
        Opcode::ImplicitDef => format!("implicit-def: {}", inst.defs[0].phys()?),
        Opcode::KeepAlive => format!("kill: {}", inst.operands().next()?.phys()?),
        Opcode::WaveBarrier => "wave barrier".into(),
        Opcode::MaskedUnreachable => "divergent unreachable".into(),
        Opcode::SchedBarrier => format!("sched_barrier mask({:#010X})", number(0)),
        Opcode::SchedGroupBarrier => {
            format!("sched_group_barrier mask({:#010X}) size({}) SyncID({})", number(0), number(1), number(2))
        }
        Opcode::IglpOpt => format!("iglp_opt mask({:#010X})", number(0)),
        _ => return None,
    })
}

/// `number` is the function's place in its listing, which its labels hold.
pub fn run(f: &Function, number: usize) -> Result<Emitted, Span> {
    let mut places = vec![0; f.block_capacity()];
    f.blocks().zip(0..).for_each(|(block, place)| places[block.index()] = place);
    let (name, convention, symbols) = (f.name.clone(), f.info.convention, f.info.symbols.clone());
    let mut out =
        Emitted { function: isa::Function { name, convention, blocks: Vec::new(), symbols }, spans: Vec::new() };
    for block in f.blocks() {
        let mut items: Vec<Item> = Vec::with_capacity(f.insts(block).count());
        for inst in f.insts(block).map(|id| &f[id]).filter(|inst| !is_empty_bundle(inst)) {
            if out.spans.last() != Some(&inst.span) {
                out.spans.push(inst.span);
            }
            out.add(f, inst, &places, &mut items).ok_or(inst.span)?;
        }
        let dead_end = f.successors(block).len() == 0
            && f.last(block).is_none_or(|last| !f[last].ends_flow())
            && !ends_shader(f, block);
        out.function.blocks.push(isa::Block {
            label: format!(".LBB{number}_{}", places[block.index()]),
            items,
            dead_end,
        });
    }
    Ok(out)
}

/// The empty last block into which a shader's returns jump.
fn ends_shader(f: &Function, block: wavelens_mir::BlockId) -> bool {
    block == f.last_block() && f.first(block).is_none() && f.info.convention.is_entry() && !f.info.returns_void
}

impl Emitted {
    fn add(&mut self, f: &Function, inst: &Inst, places: &[u32], items: &mut Vec<Item>) -> Option<()> {
        let origin = self.spans.len() as u32 - 1;
        let marker =
            |op, operand: Option<isa::Operand>| Item::new(isa::Inst::new(op, isa::Encoding::Native, operand), origin);
        let extra = |operand: &wavelens_mir::Operand, written| {
            Some(ExtraReg { reg: instruction::register(operand.phys()?), written })
        };
        let named = || {
            inst.all_defs()
                .filter_map(|def| extra(def, true))
                .chain(inst.all_uses().filter_map(|source| extra(source, false)))
                .collect()
        };
        if let Opcode::InlineAsm(id) = inst.opcode {
            let text = assembly::text(f, inst, &f.info.inline_asm[id.0 as usize].template, id.0 as usize);
            let code = assembly::instructions(&text, &f.target, &mut self.function);
            items.push(Item {
                comment: Some(self.function.add_symbol(text)),
                extra: named(),
                ..marker(op::ASM_START, None)
            });
            items.extend(code.into_iter().map(|inst| Item::new(inst, origin)).chain([marker(op::ASM_END, None)]));
        } else if let Some(text) = remark(inst) {
            let text = isa::Value::Symbol {
                name: self.function.add_symbol(text),
                relocation: isa::Relocation::None,
                addend: 0,
            };
            items.push(Item { extra: named(), ..marker(op::META, Some(text.into())) });
        } else {
            let converted = instruction(inst, places)?;
            let mut extras =
                inst.implicit.iter().filter_map(|operand| extra(operand, operand.has(OperandFlags::DEF))).collect();
            if inst.has(InstFlags::DUAL) {
                let first = items.last_mut()?;
                first.inst.dual = Some(Box::new(converted));
                first.extra.append(&mut extras);
                return Some(());
            }
            let spilled = inst.memory.first().filter(|_| inst.has(InstFlags::FRAME));
            let comment = spilled
                .map(|slot| format!("{}-byte Folded {}", slot.size, if inst.may_store() { "Spill" } else { "Reload" }));
            items.push(Item {
                memory: memory(inst),
                extra: extras,
                soft: inst.has(InstFlags::SOFT),
                bundled: inst.has(InstFlags::BUNDLED),
                jump: if inst.is_call() && inst.ends_flow() { Jump::TailCall } else { Jump::Return },
                comment: comment.map(|text| self.function.add_symbol(text)),
                ..Item::new(converted, origin)
            });
        }
        Some(())
    }
}
