//! Drops cross-lane operations on values that are the same in all lanes.

use crate::prelude::*;

pub fn combine(env: Env, f: &mut Function) {
    let is_wanted =
        |inst: &Inst| matches!(inst.intrinsic(), Some("amdgcn.permlane64" | "amdgcn.readlane" | "amdgcn.ballot"));
    let calls = f.insts_where(&is_wanted);
    if calls.is_empty() {
        return;
    }
    let uniformity = Uniformity::of(env, f);
    let loops = Loops::of(f, &Dominators::of(f));
    for id in calls {
        let source = f[id].operand(0);
        if uniformity.is_divergent_at(f, &loops, source, id) {
            continue;
        } else if f[id].intrinsic() != Some("amdgcn.ballot") {
            f.replace(id, source);
            continue;
        }
        for user in f.users(id).collect::<Vec<_>>() {
            let (Opcode::ICmp(predicate @ (IntPredicate::Eq | IntPredicate::Ne)), &[a, b]) =
                (f[user].op, f[user].operands())
            else {
                continue;
            };
            if a.is_zero() || b.is_zero() {
                let value = if predicate == IntPredicate::Eq { Builder::before(f, user).not(source) } else { source };
                f.replace_all_uses(user, value);
            }
        }
    }
}
