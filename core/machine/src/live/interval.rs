//! The live lanes of one register, as a step function of the slot.

use smallvec::SmallVec;
use wavelens_mir::Lanes;

use super::Slot;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment {
    pub start: Slot,
    pub end: Slot,
    pub lanes: Lanes,
}

/// Sorted, disjoint segments.
#[derive(Clone, Debug, Default)]
pub struct Interval {
    pub segments: SmallVec<[Segment; 3]>,
}

impl Interval {
    pub fn is_empty(&self) -> bool {
        self.segments.is_empty()
    }

    pub fn start(&self) -> Slot {
        self.segments.first().map_or(0, |segment| segment.start)
    }

    pub fn end(&self) -> Slot {
        self.segments.last().map_or(0, |segment| segment.end)
    }

    /// The segments that end after a slot.
    #[inline]
    pub fn from(&self, slot: Slot) -> &[Segment] {
        &self.segments[self.segments.partition_point(|segment| segment.end <= slot)..]
    }

    #[inline]
    pub fn lanes_at(&self, slot: Slot) -> Lanes {
        self.from(slot).first().filter(|segment| segment.start <= slot).map_or(0, |segment| segment.lanes)
    }

    pub fn overlaps(&self, other: &Interval) -> bool {
        let (small, large) = if self.segments.len() < other.segments.len() { (self, other) } else { (other, self) };
        small.segments.iter().any(|ours| large.from(ours.start).first().is_some_and(|theirs| theirs.start < ours.end))
    }

    /// Appends a segment, joining it to the last across a block boundary.
    #[inline]
    pub(super) fn push(&mut self, start: Slot, end: Slot, lanes: Lanes) {
        match self.segments.last_mut() {
            _ if lanes == 0 || start >= end => {}
            Some(last) if last.end == start && last.lanes == lanes && start.is_multiple_of(4) => last.end = end,
            _ => self.segments.push(Segment { start, end, lanes }),
        }
    }

    pub fn shift_lanes(&mut self, by: u8) {
        if by != 0 {
            self.segments.iter_mut().for_each(|segment| segment.lanes <<= by);
        }
    }

    /// Adds another interval's lanes, rewriting only the part that it spans.
    pub fn unite(&mut self, other: &Interval) {
        let first = self.segments.partition_point(|segment| segment.end <= other.start());
        let last = first + self.segments[first..].partition_point(|segment| segment.start < other.end());
        let (mut ours, mut theirs) = (&self.segments[first..last], &other.segments[..]);
        let mut united = Interval::default();
        let mut at = 0;
        while !ours.is_empty() || !theirs.is_empty() {
            let heads = [ours.first(), theirs.first()];
            let (mut lanes, mut next) = (0, Slot::MAX);
            for head in heads.into_iter().flatten() {
                next = next.min(if head.start <= at { head.end } else { head.start });
                lanes |= if head.start <= at { head.lanes } else { 0 };
            }
            united.push(at, next, lanes);
            at = next;
            for rest in [&mut ours, &mut theirs] {
                if rest.first().is_some_and(|head| head.end <= at) {
                    *rest = &rest[1..];
                }
            }
        }
        if last - first == self.segments.len() {
            *self = united;
        } else {
            self.segments.drain(first..last);
            self.segments.insert_from_slice(first, &united.segments);
        }
    }
}
