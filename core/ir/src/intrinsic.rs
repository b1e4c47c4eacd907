//! What is known about intrinsics by their names.

fn is_type_suffix(part: &str) -> bool {
    let digits_after =
        |prefix| part.strip_prefix(prefix).is_some_and(|rest: &str| rest.starts_with(|c: char| c.is_ascii_digit()));
    part.starts_with("sl_") || ["i", "f", "bf", "p", "v", "a"].into_iter().any(digits_after)
}

/// Splits a name without `llvm.` before its type suffixes.
pub(crate) fn split_name(name: &str) -> (&str, &str) {
    // These have types in their proper names, and are overloaded on vectors if at all.
    const TYPED: [&str; 11] =
        ["cvt.", "mfma.", "smfmac.", "wmma.", "swmmac.", "fdot2", "dot4.", "interp.", "sat.pk", "ashr.pk", "mulhi."];
    let is_typed = name.strip_prefix("amdgcn.").is_some_and(|rest| TYPED.iter().any(|family| rest.starts_with(family)));
    let starts_suffix = |&(dot, _): &(usize, &str)| {
        let part = name[dot + 1..].split('.').next().unwrap_or_default();
        is_type_suffix(part) && (!is_typed || part.starts_with('v')) && &name[..dot] != "amdgcn.mul"
    };
    name.split_at(name.match_indices('.').find(starts_suffix).map_or(name.len(), |(dot, _)| dot))
}
