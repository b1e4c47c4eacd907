//! The ways out of a shader: ending early when no lane is left, falling into the epilogue, and chaining.

use wavelens_isa::op;
use wavelens_mir::{BlockId, Convention, Function, InstId, Opcode, Operand, Probability, inst};

use crate::wave::Wave;

const NULL_TARGET: i32 = 9;
const DEPTH_TARGET: i32 = 8;

pub fn run(f: &mut Function) {
    let (wave, mut early_exit, mut returns) = (Wave::of(f), None, Vec::<InstId>::new());
    for id in f.all_inst_list() {
        let block = f.block_of(id);
        match f[id].opcode {
            Opcode::Isa(op::S_BRANCH) if f[id].target() == f.next_block(block) => f.remove(id),
            Opcode::ReturnToEpilog => returns.push(id),
            Opcode::ChainCall(_) => {
                let mask = f[id].uses.remove(1);
                f.insert_before(id, inst!(wave.mov, [wave.exec], mask));
            }
            // A geometry shader must still send its messages.
            Opcode::EarlyTerminate if f.info.convention == Convention::Geometry => f.remove(id),
            Opcode::EarlyTerminate => {
                let exit = *early_exit.get_or_insert_with(|| add_early_exit(f, id));
                f.replace(id, inst!(op::S_CBRANCH_SCC0, [], exit));
                if f.next(id).is_some_and(|next| !f[next].is_terminator()) {
                    f.split_after(id);
                }
                f.add_edge(block, exit, Probability(0));
            }
            _ => {}
        }
    }
    if returns.len() > 1 || returns.first().is_some_and(|&id| f.last(f.last_block()) != Some(id)) {
        let end = f.new_block();
        for id in returns {
            f.add_edge(f.block_of(id), end, Probability::ALWAYS);
            let results = std::mem::take(&mut f[id].implicit);
            f.replace(id, wavelens_mir::Inst { implicit: results, ..inst!(op::S_BRANCH, [], end) });
        }
    }
}

fn add_early_exit(f: &mut Function, cause: InstId) -> BlockId {
    let (wave, block, info) = (Wave::of(f), f.new_block(), &f.info);
    let mut code = vec![inst!(wave.mov, [wave.exec], 0)];
    // The hardware waits for a pixel shader's last export.
    if info.convention == Convention::Pixel && (info.has_color_export || info.has_depth_export || f.target.major() < 10)
    {
        let target = if f.target.major() < 11 {
            NULL_TARGET
        } else if info.has_color_export {
            0
        } else {
            DEPTH_TARGET
        };
        let export = inst!(op::EXP, [], target, Operand::OFF, Operand::OFF, Operand::OFF, Operand::OFF);
        code.push(export.modified(|modifiers| (modifiers.done, modifiers.vm) = (true, f.target.major() < 11)));
    }
    code.push(inst!(op::S_ENDPGM, []));
    code.into_iter().for_each(|inst| _ = f.append(block, inst.at(f[cause].span)));
    block
}
