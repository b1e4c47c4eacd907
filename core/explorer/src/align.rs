//! Lines up two listings. Lines pair by their shape first, what is left by operation, and the rest by kind.

use imara_diff::{Algorithm, Token};
use rustc_hash::FxHashMap;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::rc::Rc;
use wavelens_isa::Op;
use wavelens_protocol::listing::{Change, Diff, Hunk, Kind, Line, Listing, Row};

/// The stretches of `before` and `after` that differ.
pub(crate) fn changes<T: Hash + Eq>(
    before: impl IntoIterator<Item = T>,
    after: impl IntoIterator<Item = T>,
) -> Vec<[Range<u32>; 2]> {
    let mut numbers = FxHashMap::default();
    let mut token = |key| {
        let next = Token(numbers.len() as u32);
        *numbers.entry(key).or_insert(next)
    };
    let before: Vec<_> = before.into_iter().map(&mut token).collect();
    let after: Vec<_> = after.into_iter().map(&mut token).collect();
    let mut diff = imara_diff::Diff::default();
    diff.compute_with(Algorithm::Myers, &before, &after, numbers.len() as u32);
    diff.hunks().map(|hunk| [hunk.before, hunk.after]).collect()
}

/// The operation that a mnemonic stands for, whatever its encoding and generation.
pub(crate) fn operation(mnemonic: &str) -> Option<Op> {
    let bare = ["_dpp", "_sdwa", "_e32", "_e64"]
        .iter()
        .fold(mnemonic, |name, suffix| name.strip_suffix(suffix).unwrap_or(name));
    Op::spelled_anywhere(bare).next()
}

/// A word without the number of a register, a label or an IR value.
fn unnumbered(word: &[u8]) -> &[u8] {
    let mut stem = word.strip_suffix(b".l").or(word.strip_suffix(b".h")).unwrap_or(word);
    while let [rest @ .., b'0'..=b'9' | b'[' | b']' | b':' | b'_'] = stem {
        stem = rest;
    }
    match stem {
        b"v" | b"s" | b"a" | b".LBB" | b"%bb." | b"%" => stem,
        b"vcc_lo" => b"vcc",
        b"exec_lo" => b"exec",
        _ => word,
    }
}

/// Looking a mnemonic up in the opcode table costs more than all the rest of a line's keys.
type Operations<'a> = FxHashMap<&'a str, Option<Op>>;

/// What lines must share to pair at each level, the strictest first.
fn keys<'a>(line: &'a Line, known: &mut Operations<'a>) -> [u64; 3] {
    let end = line.text.bytes().position(|byte| matches!(byte, b' ' | b',')).unwrap_or(line.text.len());
    let (mnemonic, operands) = line.text.split_at(end);
    let mut hasher = rustc_hash::FxHasher::default();
    let op = *known.entry(mnemonic).or_insert_with(|| operation(mnemonic));
    op.ok_or_else(|| unnumbered(mnemonic.as_bytes())).hash(&mut hasher);
    let by_operation = hasher.finish();
    let words = operands.as_bytes().split(|byte| matches!(byte, b' ' | b',' | b'|' | b'-'));
    words.filter(|word| !word.is_empty()).for_each(|word| hasher.write(unnumbered(word)));
    operands.bytes().filter(|byte| matches!(byte, b'|' | b'-')).for_each(|byte| hasher.write_u8(byte));
    let by_kind = if line.kind.is_inserted() { Kind::Wait } else { line.kind };
    [hasher.finish(), by_operation, by_kind as u64]
}

/// Equal for lines that differ only in registers.
pub(crate) fn shape(line: &Line) -> u64 {
    keys(line, &mut Operations::default())[0]
}

struct Aligner<'a> {
    lines: [&'a [Line]; 2],
    keys: [Vec<[u64; 3]>; 2],
    rows: Vec<Row>,
}

impl Aligner<'_> {
    fn pair(&mut self, a: u32, b: u32, level: usize) {
        let change = match level {
            0 if self.lines[0][a as usize].text == self.lines[1][b as usize].text => Change::Same,
            0 => Change::Registers,
            _ => Change::Real,
        };
        self.rows.push(Row { lines: [Some(a), Some(b)], change });
    }

    fn align(&mut self, [a, b]: [Range<u32>; 2], level: usize) {
        if level == 3 || a.is_empty() || b.is_empty() {
            let alone = a.map(|a| [Some(a), None]).chain(b.map(|b| [None, Some(b)]));
            return self.rows.extend(alone.map(|lines| Row { lines, change: Change::Real }));
        }
        let keys = |side: usize, lines: &Range<u32>| {
            self.keys[side][lines.start as usize..lines.end as usize].iter().map(move |keys| keys[level])
        };
        let shift = |range: Range<u32>, by: u32| range.start + by..range.end + by;
        let gaps = changes(keys(0, &a), keys(1, &b)).into_iter().map(|[x, y]| [shift(x, a.start), shift(y, b.start)]);
        let mut next = (a.start, b.start);
        for gap in gaps.chain([[a.end..a.end, b.end..b.end]]) {
            (next.0..gap[0].start).zip(next.1..).for_each(|(a, b)| self.pair(a, b, level));
            next = (gap[0].end, gap[1].end);
            self.align(gap, level + 1);
        }
    }
}

fn rows(lines: [&[Line]; 2]) -> Vec<Row> {
    // Equal lines at the start need no keys.
    let is_equal = |(a, b): &(&Line, &Line)| a.text == b.text;
    let head = lines[0].iter().zip(lines[1]).take_while(is_equal).count();
    let mut known = Operations::default();
    let keys = lines.map(|lines| {
        let rest = lines[head..].iter().map(|line| keys(line, &mut known));
        std::iter::repeat_n([0; 3], head).chain(rest).collect()
    });
    let rows = (0..head as u32).map(|at| Row { lines: [Some(at); 2], change: Change::Same }).collect();
    let mut aligner = Aligner { lines, keys, rows };
    aligner.align(lines.map(|lines| head as u32..lines.len() as u32), 0);
    aligner.rows
}

/// The rows and hunks of two listings, with no causes yet.
pub fn diff(listings: [Rc<Listing>; 2]) -> Diff {
    let lines = listings.each_ref().map(|listing| listing.lines.as_slice());
    let rows = rows(lines);
    let mut hunks = Vec::<Hunk>::new();
    let kind = |at: u32| {
        let [a, b] = rows[at as usize].lines;
        a.map(|a| lines[0][a as usize].kind).or(b.map(|b| lines[1][b as usize].kind))
    };
    // Changed work and the hints that follow it come in scattered rows, which mostly have one cause.
    let belong_together = |last: u32, at: u32| match (kind(last), kind(at)) {
        _ if at == last + 1 => true,
        (Some(Kind::Hint), Some(Kind::Wait)) | (Some(Kind::Wait), Some(Kind::Hint)) => at - last <= 3,
        (Some(Kind::Work | Kind::Hint), Some(Kind::Work | Kind::Hint)) => at - last <= 3,
        _ => false,
    };
    for (at, _) in (0..).zip(&rows).filter(|(_, row)| row.change == Change::Real) {
        match hunks.last_mut() {
            Some(hunk) if belong_together(hunk.rows.end - 1, at) => hunk.rows.end = at + 1,
            _ => hunks.push(Hunk { rows: at..at + 1, cause: None }),
        }
    }
    Diff { listings, rows, hunks }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One character for each row: `=`, `~`, `!`, or the side that has the only line.
    fn picture(a: &str, b: &str) -> String {
        let listing = |text| Rc::new(crate::text::listing_of_lines(str::split(text, "; ")));
        let sign = |row: &Row| match (row.change, row.lines) {
            (Change::Same, _) => '=',
            (Change::Registers, _) => '~',
            (_, [_, None]) => '<',
            (_, [None, _]) => '>',
            _ => '!',
        };
        diff([listing(a), listing(b)]).rows.iter().map(sign).collect()
    }

    #[test]
    fn other_registers_and_spellings_are_quiet() {
        assert_eq!(picture("v_add_f32_e32 v0, v1, v2; s_endpgm", "v_add_f32_e32 v3, v1, v9; s_endpgm"), "~=");
        assert_eq!(picture("global_load_dword v0, v[0:1], off", "global_load_b32 v0, v[2:3], off"), "~");
    }

    #[test]
    fn constants_banks_and_signs_are_real() {
        assert_eq!(picture("s_waitcnt vmcnt(1)", "s_waitcnt vmcnt(0)"), "!");
        assert_eq!(picture("v_mov_b32_e32 v0, s1", "v_mov_b32_e32 v0, v1"), "!");
        assert_eq!(picture("v_add_f32_e64 v0, -v1, v2", "v_add_f32_e64 v0, v1, v2"), "!");
    }

    #[test]
    fn a_wait_pairs_with_a_hint_and_never_with_work() {
        assert_eq!(picture("s_nop 0; v_mul_f32_e32 v0, v0, v0", "s_mul_f32 s0, s0, s0"), "<!");
        assert_eq!(picture("s_waitcnt_depctr 0xfff; s_endpgm", "s_delay_alu instid0(TRANS32_DEP_1); s_endpgm"), "!=");
        assert_eq!(picture("s_endpgm", "s_setprio 0; s_nop 0; s_endpgm"), ">>=");
    }
}
