//! Why a hunk is there. A rule that only one column has says so at once; any other cause is found by compiling again
//! without one feature at a time, and seeing which hunks go.

use crate::column::{Built, Scope, Source, Unit, paired};
use crate::{Explorer, align, catalog, reasons};
use std::rc::Rc;
use wavelens_isa::Feature::{self, *};
use wavelens_isa::Target;
use wavelens_protocol::listing::{Change, Diff, Hunk, Kind, Line, Listing};
use wavelens_protocol::state::{Column, Job, Language, Side};

/// Features without which the compiler still has a way, and what it means to have each.
const OPTIONAL: [(Feature, &str); 27] = [
    (RequiredExportPriority, "has the export priority bug"),
    (ValuTransUseHazard, "must wait after a transcendental"),
    (PointSampleAccel, "may return a point sample out of order"),
    (MadIntraFwdBug, "can't let a 64-bit multiply-add overwrite its sources"),
    (MsaaLoadDstSelBug, "can't merge multisample loads"),
    (PrivEnabledTrap2NopBug, "has to imitate a trap"),
    (UserSgprInit16Bug, "must start a wave with 16 SGPRs"),
    (SaluFloat, "has scalar float"),
    (PseudoScalarTrans, "has scalar transcendentals"),
    (DppSrc1Sgpr, "lets a DPP instruction read an SGPR"),
    (LargeVgprFile, "has half as many VGPRs again"),
    (Vopd, "can issue two vector instructions as one"),
    (RealTrue16, "keeps 16-bit values in register halves"),
    (PackedFp32Ops, "computes on two floats at once"),
    (Sdwa, "can pick bytes and words of an operand (SDWA)"),
    (Vop3Literal, "allows a literal in a three-operand instruction"),
    (FmaMixInsts, "mixes half and single precision in an FMA"),
    (MadMixInsts, "mixes half and single precision in a multiply-add"),
    (MadMacF32Insts, "has the unfused multiply-add"),
    (DlInsts, "has `v_fmac` and `v_xnor`"),
    (FastFmaf, "has a fast FMA"),
    (LshlAddU64Inst, "has a 64-bit shift and add"),
    (Bitop3Insts, "has three-input bit operations"),
    (ScalarDwordx3Loads, "has scalar loads of three words"),
    (NsaEncoding, "lets an image's addresses lie in any registers"),
    (BackOffBarrier, "needs no wait before a barrier"),
    (PackedTid, "packs the work-item ids into one register"),
];

pub(crate) fn is_optional(feature: Feature) -> bool {
    OPTIONAL.iter().any(|&(known, _)| known == feature)
}

pub(crate) fn having(feature: Feature) -> String {
    match OPTIONAL.iter().find(|&&(known, _)| known == feature) {
        Some(&(_, phrase)) => phrase.into(),
        None if feature == Wave64 => "runs waves of 64".into(),
        None => format!("has `{}`", feature.name()),
    }
}

/// What a sentence calls each column.
pub(crate) fn column_names(columns: &[Column; 2]) -> [String; 2] {
    match columns {
        [a, b] if a.cpu == b.cpu => ["the left column".into(), "the right column".into()],
        _ => columns.each_ref().map(|column| column.cpu.clone()),
    }
}

fn lines_of<'a>(diff: &'a Diff, hunk: &Hunk, side: Side) -> impl Iterator<Item = (usize, &'a Line)> + use<'a> {
    let rows =
        diff.rows[hunk.rows.start as usize..hunk.rows.end as usize].iter().filter(|row| row.change == Change::Real);
    rows.filter_map(move |row| row.lines[side.index()])
        .map(move |at| (at as usize, &diff.listings[side.index()].lines[at as usize]))
}

fn all_lines<'a>(diff: &'a Diff, hunk: &'a Hunk) -> impl Iterator<Item = &'a Line> {
    Side::BOTH.into_iter().flat_map(move |side| lines_of(diff, hunk, side)).map(|(_, line)| line)
}

fn targets(built: &[Built; 2]) -> Option<[Target; 2]> {
    Some([built[0].setup?.0, built[1].setup?.0])
}

/// The rules of this hunk that one column has and the other lacks.
fn rule_causes(diff: &Diff, hunk: &Hunk, targets: &[Target; 2], names: &[String; 2]) -> Vec<String> {
    let (mut found, has_only_hints) = (Vec::new(), all_lines(diff, hunk).all(|line| line.kind == Kind::Hint));
    for side in Side::BOTH {
        let lines =
            lines_of(diff, hunk, side).map(|(_, line)| line).filter(|line| has_only_hints || line.kind != Kind::Hint);
        for reason in lines.flat_map(|line| &line.reasons) {
            let own = reasons::only_on(&reason.rule, &targets[side.index()], &targets[side.other().index()]);
            let cause = own.map(|phrase| format!("{} {phrase}", names[side.index()]));
            found.extend(cause.filter(|cause| !found.contains(cause)));
        }
    }
    found
}

/// Names the causes that need no compiling.
pub(crate) fn from_rules(diff: &mut Diff, built: &[Built; 2], columns: &[Column; 2]) {
    let names = column_names(columns);
    let lacking = Side::BOTH
        .into_iter()
        .find(|side| diff.listings[side.index()].lines.iter().all(|line| line.kind == Kind::Note));
    let cause = |hunk: &Hunk| match (lacking, targets(built)) {
        (Some(side), _) => Some(format!("There is no code for {}", names[side.index()])),
        (None, Some(targets)) if all_lines(diff, hunk).all(|line| line.kind.is_inserted()) => {
            Some(rule_causes(diff, hunk, &targets, &names).join("; ")).filter(|causes| !causes.is_empty())
        }
        _ => None,
    };
    let causes: Vec<_> = diff.hunks.iter().map(cause).collect();
    diff.hunks.iter_mut().zip(causes).for_each(|(hunk, cause)| hunk.cause = cause);
}

/// One column, changed in one way towards the other.
struct Flip {
    side: Side,
    column: Column,
    cause: String,
}

fn flips(job: &Job, built: &[Built; 2]) -> Vec<Flip> {
    let ([Some(a), Some(b)], names) = (built.each_ref().map(|built| built.setup), column_names(&job.columns)) else {
        return Vec::new();
    };
    let mut flips = Vec::new();
    for (side, (own, options), (other, other_options)) in [(Side::B, b, a), (Side::A, a, b)] {
        let column = job.column(side);
        let mut add = |column, phrase: &str| {
            flips.push(Flip { side, column, cause: format!("{} {phrase}", names[side.index()]) })
        };
        for feature in own.features.iter().filter(|&feature| !other.has(feature)) {
            let is_mode = matches!(feature, Xnack | Cumode | PreciseMemory | EnableFlatScratch | UnalignedAccessMode);
            if is_optional(feature) || catalog::is_workaround(feature) || is_mode {
                add(column.with_feature(feature.name(), Some(false)), &having(feature));
            }
        }
        if !own.is_wave64() && other.is_wave64() {
            let cause = format!("{} {}", names[side.other().index()], having(Wave64));
            flips.push(Flip { side, column: column.with_feature(Wave64.name(), Some(true)), cause });
        }
        let with = |flag: &str| Column { flags: format!("{} {flag}", column.flags), ..column.clone() };
        let switches = [
            (options.global_isel && !other_options.global_isel, "-global-isel=0".into(), "selects with GlobalISel"),
            (
                options.new_reg_bank_select && !other_options.new_reg_bank_select,
                "-new-reg-bank-select=0".into(),
                "chooses register banks the new way",
            ),
            (options.vopd && !other_options.vopd, "-amdgpu-enable-vopd=0".into(), "pairs vector instructions"),
            (
                options.opt_level > other_options.opt_level,
                format!("-O{}", other_options.opt_level),
                "is optimised more",
            ),
        ];
        for (_, flag, phrase) in switches.into_iter().filter(|switch| switch.0) {
            flips.push(Flip { side, column: with(&flag), cause: format!("{} {phrase}", names[side.index()]) });
        }
    }
    flips
}

/// For each line of `listing`, whether it really differs from `other`.
fn differing(listing: &Rc<Listing>, other: &Rc<Listing>) -> Vec<bool> {
    let rows = align::diff([listing.clone(), other.clone()]).rows;
    rows.iter().filter(|row| row.lines[0].is_some()).map(|row| row.change == Change::Real).collect()
}

/// For each hunk, how many of its lines the flip accounts for: those that it changes, and those that it matches.
fn scores(diff: &Diff, side: Side, flipped: &Rc<Listing>) -> Vec<usize> {
    let [changed, unmatched] = [side, side.other()].map(|side| differing(&diff.listings[side.index()], flipped));
    let score = |hunk| {
        lines_of(diff, hunk, side).filter(|&(at, _)| changed[at]).count()
            + lines_of(diff, hunk, side.other()).filter(|&(at, _)| !unmatched[at]).count()
    };
    diff.hunks.iter().map(score).collect()
}

/// For a hunk that no single flip accounts for.
fn by_appearance(
    diff: &Diff,
    hunk: &Hunk,
    moved: &[Vec<u64>; 2],
    targets: &[Target; 2],
    names: &[String; 2],
) -> String {
    let all = |test: fn(&Line) -> bool| all_lines(diff, hunk).all(test);
    let stands_elsewhere = |side: Side| {
        let mut work = lines_of(diff, hunk, side).filter(|(_, line)| !line.kind.is_inserted());
        work.all(|(_, line)| moved[side.other().index()].binary_search(&align::shape(line)).is_ok())
    };
    let split = Side::BOTH
        .into_iter()
        .find(|side| targets[side.index()].major() >= 12 && targets[side.other().index()].major() < 12);
    let unique = |side: Side| {
        let mut mnemonics = lines_of(diff, hunk, side)
            .filter(|(_, line)| line.kind == Kind::Work)
            .filter_map(|(_, line)| line.text.split(' ').next());
        let lacked = mnemonics
            .find(|name| align::operation(name).is_some_and(|op| !op.exists(&targets[side.other().index()])))?;
        Some(format!("Only {} has `{lacked}`", names[side.index()]))
    };
    let [left, right] =
        Side::BOTH.map(|side| lines_of(diff, hunk, side).find_map(|(_, line)| Some(&line.reasons.first()?.rule)));
    let shared_rule = left.filter(|_| left == right && all(|line| line.kind == Kind::Nop));
    match split {
        Some(side)
            if all(|line| line.kind.is_inserted()) && all_lines(diff, hunk).any(|line| line.text.contains("cnt")) =>
        {
            format!("{} has a counter for each kind of access", names[side.index()])
        }
        _ if let Some(rule) = shared_rule => format!("The rule `{rule}` takes another number of wait states on each"),
        _ if all(|line| line.kind == Kind::Hint) => "Hints follow the code around them".into(),
        _ if all(|line| line.kind.is_inserted()) => "Waits and nops follow the code around them".into(),
        _ if Side::BOTH.into_iter().all(stands_elsewhere) => "The same instructions, scheduled in another order".into(),
        _ if let Some(cause) = Side::BOTH.into_iter().find_map(unique) => cause,
        _ if targets[0].generation != targets[1].generation => {
            format!("GFX{} and GFX{} take different code here", targets[0].major(), targets[1].major())
        }
        _ => "No single feature accounts for this".into(),
    }
}

impl Explorer {
    /// For each of these functions, the cause of each hunk.
    pub(crate) fn causes(&mut self, job: &Job, indices: &[u32]) -> Vec<Vec<String>> {
        let (source, scope) = (Source::of(job), Scope::Only(indices));
        let Ok(built) = self.build_both(&source, job, [scope; 2]) else { return Vec::new() };
        let (pairs, names) = (paired(&built), column_names(&job.columns));
        let asked = indices.iter().filter_map(|&index| Some((index, *pairs.get(index as usize)?)));
        let functions: Vec<_> = asked.map(|(index, units)| self.function(job, &built, units, index)).collect();
        let mut best: Vec<_> = functions.iter().map(|function| vec![(0, ""); function.diff.hunks.len()]).collect();
        let is_open = |diff: &Diff| diff.hunks.iter().any(|hunk| hunk.cause.is_none());
        let may_flip = source.language != Language::Assembly && !job.show_ir;
        let flips = if may_flip && functions.iter().any(|function| is_open(&function.diff)) {
            flips(job, &built)
        } else {
            Vec::new()
        };
        for flip in &flips {
            let Ok(flipped) = self.build(&source, &flip.column, job, scope) else { continue };
            let units: rustc_hash::FxHashMap<&str, &Unit> =
                flipped.units.iter().map(|unit| (&*unit.name, unit)).collect();
            for (function, best) in functions.iter().zip(&mut best).filter(|(function, _)| is_open(&function.diff)) {
                let Some(unit) = units.get(&*function.name).filter(|unit| unit.machine().is_some()) else { continue };
                let scores = scores(&function.diff, flip.side, &self.listing(unit, &flipped));
                for (best, score) in best.iter_mut().zip(scores).filter(|(best, score)| *score > best.0) {
                    *best = (score, &flip.cause);
                }
            }
        }
        self.listings.age();
        self.diffs = Default::default();
        let name_all = |(function, best): (&wavelens_protocol::listing::Function, Vec<(usize, &str)>)| {
            let diff = &*function.diff;
            let moved = Side::BOTH.map(|side| {
                let lines = diff.hunks.iter().flat_map(|hunk| lines_of(diff, hunk, side));
                let mut shapes: Vec<_> = lines.map(|(_, line)| align::shape(line)).collect();
                shapes.sort_unstable();
                shapes
            });
            let name = |(hunk, (score, cause)): (&Hunk, (usize, &str))| match (&hunk.cause, targets(&built)) {
                (Some(known), _) => known.clone(),
                _ if job.show_ir => "A feature predicate has another value".into(),
                (None, Some(targets)) => {
                    let is_flipped = 2 * score >= all_lines(diff, hunk).count();
                    let first =
                        if is_flipped { cause.into() } else { by_appearance(diff, hunk, &moved, &targets, &names) };
                    let ruled = rule_causes(diff, hunk, &targets, &names).into_iter().filter(|ruled| *ruled != first);
                    ruled.fold(first.clone(), |all, ruled| all + "; " + &ruled)
                }
                (None, None) => cause.into(),
            };
            diff.hunks.iter().zip(best).map(name).collect()
        };
        functions.iter().zip(best).map(name_all).collect()
    }
}
