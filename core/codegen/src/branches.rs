//! The changes to branches that depend on the waits and nops around them.

use wavelens_isa::{self as isa, Block, BlockId, Class, Encoding, Inst, Item, Jump, Reg, Relocation, Value, op};
use wavelens_machine::{needless_skip, opposite_branch, registers};
use wavelens_mir::{Function, Phys};

/// A branch holds a signed 16-bit count of dwords.
const REACH: i64 = 4 << 15;

pub fn drop_needless_skips(f: &Function, code: &mut isa::Function) {
    for (index, block) in f.blocks().enumerate() {
        let Some(to) = needless_skip(f, block) else { continue };
        let length = std::iter::successors(f.next_block(block), |&block| f.next_block(block))
            .take_while(|&block| block != to)
            .count();
        let mut skipped = code.blocks[index + 1..][..length].iter().flat_map(|block| &block.items);
        if !skipped.any(|item| item.inst.op.is(Class::WAIT)) {
            code.blocks[index].items.retain(|item| item.inst.op != op::S_CBRANCH_EXECZ);
        }
    }
}

pub fn target_of(item: &Item) -> Option<BlockId> {
    match (item.jump, item.inst.operands.first()?.value) {
        (Jump::Block(block), _) | (_, Value::Block(block)) => Some(block),
        _ => None,
    }
}

/// Replaces the branches that cannot reach their targets by jumps through a register. True if there were any.
pub fn relax(f: &Function, code: &mut isa::Function) -> Result<bool, String> {
    if code.blocks.iter().map(|block| block.items.len() as i64 * 24 + 64).sum::<i64>() < REACH {
        return Ok(false);
    }
    let mut starts = vec![0];
    for block in &code.blocks {
        // Any block may be padded to a cache line.
        starts.push(
            starts[starts.len() - 1]
                + block.items.iter().map(|item| i64::from(item.inst.size(&f.target))).sum::<i64>()
                + 4,
        );
    }
    let is_far = |from: usize, item: &Item| {
        item.inst.op.is(Class::BRANCH)
            && target_of(item).is_some_and(|to| (starts[to.0 as usize] - starts[from + 1]).abs() > REACH - 1024)
    };
    if !code.blocks.iter().enumerate().any(|(index, block)| block.items.iter().any(|item| is_far(index, item))) {
        return Ok(false);
    }
    let pair = spare_pair(f).ok_or("no SGPRs are free for a long branch")?;
    let (mut places, mut skips) = (Vec::new(), Vec::new());
    let old = std::mem::take(&mut code.blocks);
    let labels: Vec<String> = old.iter().map(|block| block.label.clone()).collect();
    for (index, Block { label, items, dead_end }) in old.into_iter().enumerate() {
        places.push(code.blocks.len() as u32);
        let mut current = Block { label, items: Vec::new(), dead_end };
        for (position, item) in items.into_iter().enumerate() {
            let Some(to) = target_of(&item).filter(|_| is_far(index, &item)) else {
                current.items.push(item);
                continue;
            };
            let label = |kind: &str| format!("{}_{kind}{position}", labels[index]);
            let new = |op, operands: &[isa::Operand]| {
                Item::new(Inst::new(op, Encoding::Native, operands.iter().copied()), item.origin)
            };
            if item.inst.op != op::S_BRANCH {
                current.items.push(new(opposite_branch(item.inst.op), &[Value::Block(BlockId(0)).into()]));
                skips.push(code.blocks.len());
                code.blocks.push(std::mem::replace(&mut current, Block { label: label("far"), ..Block::default() }));
            }
            current.items.push(new(op::S_GETPC_B64, &[pair.into()]));
            let mut jump = Block { label: label("getpc"), ..Block::default() };
            for (half, (op, part)) in [(op::S_ADD_U32, "&4294967295"), (op::S_ADDC_U32, ">>32")].into_iter().enumerate()
            {
                let name = code.add_symbol(format!("({}-{}){part}", labels[to.0 as usize], jump.label));
                let (half, distance) =
                    (pair.part(half as u16, 1).into(), Value::Symbol { name, relocation: Relocation::None, addend: 0 });
                jump.items.push(new(op, &[half, half, distance.into()]));
            }
            jump.items.push(Item { jump: Jump::Block(to), ..new(op::S_SETPC_B64, &[pair.into()]) });
            code.blocks
                .extend([std::mem::replace(&mut current, Block { label: label("near"), ..Block::default() }), jump]);
        }
        code.blocks.push(current);
    }
    for item in code.blocks.iter_mut().flat_map(|block| &mut block.items) {
        if let (Jump::Block(to), _) | (_, Some(isa::Operand { value: Value::Block(to), .. })) =
            (&mut item.jump, item.inst.operands.first_mut())
        {
            to.0 = places[to.0 as usize];
        }
    }
    for block in skips {
        code.blocks[block]
            .items
            .last_mut()
            .into_iter()
            .for_each(|skip| skip.inst.operands[0] = Value::Block(BlockId(block as u32 + 3)).into());
    }
    Ok(true)
}

fn spare_pair(f: &Function) -> Option<Reg> {
    let mut taken = registers::named(f);
    taken.insert_all(&registers::callee_saved(&f.target, f.info.convention));
    let first = (0..f.info.limits.max_sgprs - 1)
        .step_by(2)
        .find(|&first| !taken.overlaps(Phys::sgprs(first, 2)) && first != 32)?;
    Some(Reg::sgpr(first as u16, 2))
}
