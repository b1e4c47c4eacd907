//! The passes, in llc's order and under llc's names.

use crate::prelude::*;
use crate::{flow, lds, lower, optimize};

/// The lowest optimisation level at which a pass runs, its name, and the pass.
type Pass = (u8, &'static str, fn(Env, &mut Function));

pub const PASSES: &[Pass] = &[
    (0, "unreachableblockelim", cfg::remove_unreachable),
    (0, "always-inline", lower::inline::inline_marked),
    (0, "lower-constant-intrinsics", lower::intrinsics::fold_queries),
    (0, "pre-isel-intrinsic-lowering", lower::copies::expand),
    (0, "expand-ir-insts", lower::long_operations::expand),
    (1, "amdgpu-image-intrinsic-opt", optimize::samples::merge_loads),
    (1, "amdgpu-uniform-intrinsic-combine", optimize::uniform::combine),
    (0, "amdgpu-lower-module-lds", lds::merge_variables),
    (1, "amdgpu-atomic-optimizer", lower::atomics::wave::combine_lanes),
    (0, "atomic-expand", lower::atomics::expand),
    (1, "amdgpu-promote-alloca", lower::allocas::promote_to_vectors),
    (2, "separate-const-offset-from-gep", optimize::offsets::separate),
    (2, "slsr", optimize::strength::reduce),
    (2, "early-cse", optimize::common::eliminate),
    (2, "nary-reassociate", optimize::reassociate::regroup),
    (2, "early-cse", optimize::common::eliminate),
    (1, "amdgpu-codegenprepare", lower::arithmetic::rewrite),
    (1, "loop-simplify", flow::loop_form::normalize),
    (2, "lcssa", flow::lcssa::close_loops),
    (2, "licm", optimize::hoist::move_invariants),
    (1, "loop-reduce", optimize::induction::reduce),
    (0, "expand-reductions", lower::intrinsics::expand_vectors),
    (2, "early-cse", optimize::common::eliminate),
    (0, "amdgpu-lower-kernel-arguments", lower::arguments::lower),
    (1, "codegenprepare", optimize::codegen::prepare),
    (2, "load-store-vectorizer", optimize::vectorize::merge_accesses),
    (0, "amdgpu-lower-buffer-fat-pointers", lower::fat_pointers::lower),
    (0, "amdgpu-lower-intrinsics", lower::intrinsics::lower_barriers),
    (0, "lowerswitch", flow::switch::lower),
    (0, "unreachableblockelim", cfg::remove_unreachable),
    (1, "flattencfg", optimize::flatten::join_conditions),
    (1, "sink", optimize::sink::sink),
    (1, "amdgpu-late-codegenprepare", optimize::narrow_loads::widen),
    (0, "amdgpu-unify-divergent-exit-nodes", flow::exits::unify),
    (0, "fix-irreducible", flow::hub::fix_irreducible),
    (0, "unify-loop-exits", flow::hub::unify_loop_exits),
    (0, "structurizecfg", flow::structurize::structurize),
];
