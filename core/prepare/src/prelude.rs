//! What nearly every pass uses.

pub(crate) use crate::analysis::alias;
pub(crate) use crate::analysis::cost::AddressMode;
pub(crate) use crate::analysis::graph;
pub(crate) use crate::analysis::known_bits::Bits;
pub(crate) use crate::analysis::loops::{LoopId, Loops};
pub(crate) use crate::analysis::pattern::{Pattern, hash_of, push_new};
pub(crate) use crate::edit::builder::{Builder, IN_BOUNDS, common_align};
pub(crate) use crate::edit::ssa::Variable;
pub(crate) use crate::edit::{cfg, dead, fold, simplify};
pub(crate) use crate::{Env, Uniformity, Unsupported};
pub(crate) use rustc_hash::{FxHashMap, FxHashSet};
pub(crate) use smallvec::SmallVec;
pub(crate) use wavelens_ir::{address_space as space, *};
pub(crate) use wavelens_isa::Feature;
