//! The passes, in llc's order and under llc's names.

use crate::prelude::*;
use crate::{flow, lds, lower};

/// The lowest optimisation level at which a pass runs, its name, and the pass.
type Pass = (u8, &'static str, fn(Env, &mut Function));

pub const PASSES: &[Pass] = &[
    (0, "unreachableblockelim", cfg::remove_unreachable),
    (0, "amdgpu-lower-module-lds", lds::raise_alignments),
    (0, "amdgpu-lower-kernel-arguments", lower::arguments::lower),
    (0, "lowerswitch", flow::switch::lower),
    (0, "amdgpu-unify-divergent-exit-nodes", flow::exits::unify),
    (0, "fix-irreducible", flow::hub::fix_irreducible),
    (0, "unify-loop-exits", flow::hub::unify_loop_exits),
    (0, "structurizecfg", flow::structurize::structurize),
];
