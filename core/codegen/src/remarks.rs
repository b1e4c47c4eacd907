//! What the listing says about each block besides its code.

use wavelens_isa as isa;
use wavelens_mir::Function;
use wavelens_mir::analysis::Loops;

#[derive(Debug, Default)]
pub(crate) struct Remarks {
    pub comments: Vec<String>,
    pub align_log2: u8,
}

/// One for each block of `code`, which may have gained blocks for long branches.
pub fn of_blocks(f: &Function, code: &isa::Function, number: usize) -> Vec<Remarks> {
    let loops = f.next_block(f.entry()).map(|_| Loops::of(f));
    let mut places = vec![0; f.block_capacity()];
    f.blocks().enumerate().for_each(|(place, block)| places[block.index()] = place);
    let mut blocks = f.blocks();
    let remarks = |emitted: &isa::Block| {
        let block = emitted.label.matches('_').nth(1).is_none().then(|| blocks.next())??;
        let name = Some(&f[block].name).filter(|name| !name.is_empty()).map(|name| format!("%{}", name.escape_debug()));
        let place = loops.as_ref().and_then(|loops| {
            let around = &loops[loops.innermost(block)?];
            let is_inner =
                around.header == block && around.blocks.iter().all(|&member| loops.depth(member) == around.depth);
            let indent = " ".repeat(2 * around.depth as usize - 2);
            Some(match around.header == block {
                true => format!(
                    "=>{indent}This {}Loop Header: Depth={}",
                    if is_inner { "Inner " } else { "" },
                    around.depth
                ),
                false => {
                    format!("  in Loop: Header=BB{number}_{} Depth={}", places[around.header.index()], around.depth)
                }
            })
        });
        Some(Remarks { comments: name.into_iter().chain(place).collect(), align_log2: f[block].align_log2 })
    };
    code.blocks.iter().map(remarks).map(Option::unwrap_or_default).collect()
}
