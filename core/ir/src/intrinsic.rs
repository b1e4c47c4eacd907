//! What is known about intrinsics by their names.

use rustc_hash::FxHashMap;
use std::cell::RefCell;

fn is_type_suffix(part: &str) -> bool {
    let digits_after =
        |prefix| part.strip_prefix(prefix).is_some_and(|rest: &str| rest.starts_with(|c: char| c.is_ascii_digit()));
    part.starts_with("sl_") || ["i", "f", "bf", "p", "v", "a"].into_iter().any(digits_after)
}

/// Splits a name without `llvm.` before its type suffixes.
pub(crate) fn split_name(name: &str) -> (&str, &str) {
    // These have types in their proper names, and are overloaded on vectors if at all.
    const TYPED: [&str; 12] = [
        "image.atomic.pk",
        "cvt.",
        "mfma.",
        "smfmac.",
        "wmma.",
        "swmmac.",
        "fdot2",
        "dot4.",
        "interp.",
        "sat.pk",
        "ashr.pk",
        "mulhi.",
    ];
    let is_typed = name.strip_prefix("amdgcn.").is_some_and(|rest| TYPED.iter().any(|family| rest.starts_with(family)));
    let starts_suffix = |&(dot, _): &(usize, &str)| {
        let part = name[dot + 1..].split('.').next().unwrap_or_default();
        is_type_suffix(part) && (!is_typed || part.starts_with('v')) && &name[..dot] != "amdgcn.mul"
    };
    name.split_at(name.match_indices('.').find(starts_suffix).map_or(name.len(), |(dot, _)| dot))
}

bitflags::bitflags! {
    /// What running an instruction does besides giving its result.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Effects: u16 {
        const READS = 1;
        const WRITES = 1 << 1;
        /// Only memory that the arguments point to is touched.
        const ARGUMENTS_ONLY = 1 << 2;
        /// Only state that no pointer reaches is touched.
        const HIDDEN_ONLY = 1 << 3;
        /// Which lanes run it matters.
        const CONVERGENT = 1 << 4;
        /// It may run where the program does not ask for it.
        const SPECULATABLE = 1 << 5;
        const MAY_NOT_RETURN = 1 << 6;
        /// The result may differ between lanes even if the operands do not.
        const DIVERGENT = 1 << 7;
        /// The result is the same in all lanes even if the operands are not.
        const UNIFORM = 1 << 8;
        /// An intrinsic of which nothing is known. It stays where it is, for the selector to refuse.
        const UNKNOWN = 1 << 9;
    }
}

/// Rows of effects and the names that have them; the first match counts. `*` stands for any text.
/// Letters: `r`eads, `w`rites, `a`rguments only, `h`idden only, `c`onvergent, `s`peculatable, may `n`ot return,
/// `d`ivergent, `u`niform.
const TARGET_EFFECTS: &[(&str, &str)] = &[
    ("sd", "workitem.id.* interp.* lds.param.load"),
    ("wh", "exp exp.compr exp.row"),
    ("d", "mbcnt.* ps.live"),
    ("", "s.buffer.load* image.getlod.* image.getresinfo.* cvt.sr.* perm.pk16*"),
    ("cu", "readfirstlane readlane icmp fcmp ballot if.break wave.reduce.*"),
    ("su", "s.getpc"),
    ("rwhu", "s.getreg s.get.waveid.in.workgroup"),
    ("cd", "mov.dpp* update.dpp ds.swizzle ds.permute ds.bpermute* permlane* writelane set.inactive* inverse.ballot"),
    ("cd", "mfma.* smfmac.* wmma.* swmmac.* wave.shuffle"),
    ("c", "wqm.vote s.quadmask s.wqm s.bitreplicate"),
    ("cs", "wwm strict.wwm strict.wqm"),
    ("rwad", "*.ptr.buffer.atomic.* global.atomic.* flat.atomic.* ds.ordered.*"),
    ("rwd", "*.buffer.atomic.* image.atomic.* ds.bvh.* ds.add.gs.* ds.sub.gs.*"),
    ("rwa", "*.ptr.buffer.load.lds global.load.lds load.to.lds *.ptr.atomic.buffer.load"),
    ("rw", "*.buffer.load.lds *.atomic.buffer.load"),
    ("rwc", "image.sample*nortn"),
    ("ra", "*.ptr.buffer.load* *.ptr.tbuffer.load"),
    ("wa", "*.ptr.buffer.store* *.ptr.tbuffer.store"),
    ("r", "*buffer.load* image.load* image.msaa.* image.bvh*"),
    ("w", "*buffer.store* image.store*"),
    ("r", "image.*.l.* image.*.lz.* image.*.d.* image.*.cd.*"),
    ("rc", "image.*"),
    ("racd", "global.load.tr* ds.read.tr* ds.load.tr*"),
    ("rwac", "ds.append ds.consume"),
    ("rhd", "live.mask"),
    ("rd", "lds.direct.load"),
    ("whn", "wqm.demote"),
    ("rwn", "kill s.sendmsg* s.sethalt endpgm unreachable cs.chain"),
    ("rwhc", "init.exec* ds.gws.*"),
    ("rwcd", "init.whole.wave call.whole.wave"),
    ("rwc", "s.barrier* wave.barrier sched.* iglp.opt s.wakeup* s.get.barrier.state s.get.named.barrier.state"),
    ("rwd", "if else loop"),
    ("rw", "end.cf s.* buffer.* asyncmark wait.*"),
    ("d", "dead"),
    ("s", "*"),
];

const GENERAL_EFFECTS: &[(&str, &str)] = &[
    ("rwa", "memcpy* memmove lifetime.* invariant.start invariant.end va_*"),
    ("wa", "memset* experimental.memset.* masked.store masked.compressstore"),
    ("ra", "masked.load masked.expandload"),
    ("r", "masked.gather"),
    ("w", "masked.scatter"),
    ("wh", "assume set.rounding set.fpenv set.fpmode reset.fp*"),
    ("rh", "get.rounding get.fpenv get.fpmode"),
    ("rwh", "experimental.constrained.* experimental.noalias.* sideeffect pseudoprobe prefetch readcyclecounter"),
    ("rwh", "readsteadycounter fake.use var.annotation"),
    ("whn", "trap ubsantrap"),
    ("rwn", "debugtrap"),
    ("r", "read_register"),
    ("rw", "write_register read_volatile_register stacksave stackrestore"),
    ("c", "experimental.convergence.* is.constant"),
    ("s", "*"),
];

fn matches(pattern: &str, name: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == name };
    let Some(name) = name.strip_prefix(head) else { return false };
    match rest.split_once('*') {
        None => name.ends_with(rest),
        Some((middle, _)) => name.find(middle).is_some_and(|at| matches(rest, &name[at..])),
    }
}

/// Whether a name matches one of some patterns, which spaces separate.
pub(crate) fn is_listed(patterns: &str, name: &str) -> bool {
    let may_match = |pattern: &&[u8]| pattern[0] == b'*' || pattern.first() == name.as_bytes().first();
    let mut candidates = patterns.as_bytes().split(|&byte| byte == b' ').filter(may_match);
    candidates.any(|pattern| str::from_utf8(pattern).is_ok_and(|pattern| matches(pattern, name)))
}

/// The effects of an intrinsic, by its name without `llvm.`.
pub fn effects_of(name: &str) -> Effects {
    facts_of(name).0
}

/// Its effects, and its signature if that is known.
type Facts = (Effects, Option<&'static str>);

pub(crate) fn facts_of(name: &str) -> Facts {
    thread_local! { static KNOWN: RefCell<FxHashMap<Box<str>, Facts>> = RefCell::default(); }
    KNOWN.with_borrow_mut(|known| {
        known.get(name).copied().unwrap_or_else(|| {
            if known.len() > 1000 {
                known.clear();
            }
            let signature = crate::verify::signature_of(name);
            let unknown = Effects::UNKNOWN | Effects::READS | Effects::WRITES | Effects::MAY_NOT_RETURN;
            *known.entry(name.into()).or_insert((signature.map_or(unknown, |_| look_up(name)), signature))
        })
    })
}

fn look_up(name: &str) -> Effects {
    let (rows, name) = name.strip_prefix("amdgcn.").map_or((GENERAL_EFFECTS, name), |rest| (TARGET_EFFECTS, rest));

    let row = rows.iter().find(|(_, patterns)| is_listed(patterns, name));
    let letters = row.map_or("", |(letters, _)| letters).chars();
    letters.filter_map(|letter| Effects::from_bits(1 << "rwahcsndu".find(letter)?)).collect()
}
