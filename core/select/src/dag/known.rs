//! What is certain about the bits of a value.

use super::*;

const MAX_DEPTH: u32 = 6;

#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub struct Known {
    pub zero: u64,
    pub one: u64,
}

/// A node's known bits at each depth at which they were asked for. Rewrites keep a node's value, so they stay true.
#[derive(Clone, Copy, Default)]
pub struct Memo {
    pub depths: u8,
    known: [Known; MAX_DEPTH as usize],
}

impl Known {
    pub fn constant(bits: u64) -> Known {
        Known { zero: !bits, one: bits }
    }

    /// A value below two to the power `bits`.
    pub fn below(bits: u32) -> Known {
        Known { zero: !low_bits(bits), one: 0 }
    }

    pub fn common(self, other: Known) -> Known {
        Known { zero: self.zero & other.zero, one: self.one & other.one }
    }

    pub fn max(self) -> u64 {
        !self.zero
    }

    /// How many low bits can be set.
    pub fn active(self) -> u32 {
        64 - self.zero.leading_ones()
    }

    fn map(self, change: impl Fn(u64) -> u64) -> Known {
        Known { zero: change(self.zero), one: change(self.one) }
    }

    fn sum(self, other: Known, carry: u64) -> Known {
        let largest = self.max().wrapping_add(other.max()).wrapping_add(carry);
        let smallest = self.one.wrapping_add(other.one).wrapping_add(carry);
        let carries = !(largest ^ self.zero ^ other.zero) | (smallest ^ self.one ^ other.one);
        let certain = (self.zero | self.one) & (other.zero | other.one) & carries;
        Known { zero: !largest & certain, one: smallest & certain }
    }

    fn product(self, other: Known) -> Known {
        let high = self.max().checked_mul(other.max()).map_or(0, |max| !low_bits(64 - max.leading_zeros()));
        Known { zero: high | low_bits(self.zero.trailing_ones() + other.zero.trailing_ones()), one: 0 }
    }
}

impl<'d> V<'d> {
    /// Bits above the value's width count as zero. For a vector, what holds in every lane.
    pub fn known(self) -> Known {
        self.known_at(0)
    }

    #[inline]
    pub fn known_at(self, depth: u32) -> Known {
        let memos = self.dag.known.borrow();
        let memo = memos.get(self.id as usize).filter(|memo| u32::from(memo.depths) >> depth & 1 != 0);
        if let Some(&known) = memo.and_then(|memo| memo.known.get(depth as usize)) {
            return known;
        }
        drop(memos);
        self.find_known(depth)
    }

    fn find_known(self, depth: u32) -> Known {
        let (op, ty) = self.read(|node| (node.op, node.ty));
        let within = |known: Known| Known { zero: known.zero | !ty.mask(), one: known.one & ty.mask() };
        match op {
            _ if ty.bits > 64 => Known::default(),
            N::Const(bits) => within(Known::constant(bits)),
            _ if depth >= MAX_DEPTH => within(Known::default()),
            _ => {
                let (index, known) = (self.id as usize, within(self.derive_known(op, ty, depth + 1)));
                let mut memos = self.dag.known.borrow_mut();
                if memos.len() <= index {
                    memos.resize(self.dag.len() as usize, Memo::default());
                }
                memos[index].depths |= 1 << depth;
                memos[index].known[depth as usize] = known;
                known
            }
        }
    }

    fn derive_known(self, op: N, ty: Ty, depth: u32) -> Known {
        let of = |index| self.arg(index).known_at(depth);
        let amount = || self.arg(1).splat().filter(|&amount| amount < ty.width().into());
        let from = |bits: u32, known: Known| known.map(|set| sign_extend(set, bits) as u64);
        match op {
            N::And | N::Or | N::Xor => {
                let (a, b) = (of(0), of(1));
                match op {
                    N::And => Known { zero: a.zero | b.zero, one: a.one & b.one },
                    N::Or => Known { zero: a.zero & b.zero, one: a.one | b.one },
                    _ => Known { zero: a.zero & b.zero | a.one & b.one, one: a.zero & b.one | a.one & b.zero },
                }
            }
            N::Add | N::PtrAdd | N::UAddO => of(0).sum(of(1), 0),
            N::Sub => {
                let b = of(1);
                of(0).sum(Known { zero: b.one, one: b.zero }, 1)
            }
            N::Mul => of(0).product(of(1)),
            N::MulU24 => {
                let low = |known: Known| Known { zero: known.zero | !low_bits(24), one: 0 };
                low(of(0)).product(low(of(1)))
            }
            N::MulI24 => {
                Known { zero: low_bits((of(0).zero.trailing_ones() + of(1).zero.trailing_ones()).min(24)), one: 0 }
            }
            N::MulHiU => Known::below((of(0).active() + of(1).active()).saturating_sub(ty.width())),
            N::MulHiU24 => Known::below(16),
            N::UDiv | N::USubSat => Known::below(of(0).active()),
            N::URem | N::UMin => Known::below(of(0).active().min(of(1).active())),
            N::SMin | N::SMax | N::UMax => {
                let (a, b) = (of(0), of(1));
                let positive = if op == N::SMax { (a.zero | b.zero) & ty.sign_bit() } else { 0 };
                let both = a.common(b);
                let clamped = self.arg(0).with_k(N::SMax).filter(|_| op == N::SMin && b.zero & ty.sign_bit() != 0);
                match clamped {
                    Some((_, low)) if ty.signed(low) >= 0 => Known::below(b.active()),
                    _ => Known { zero: both.zero | positive, ..both },
                }
            }
            N::Three(Three::SMin | Three::SMax | Three::SMed | Three::UMin | Three::UMax | Three::UMed) => {
                of(0).common(of(1)).common(of(2))
            }
            N::Select => match of(2) {
                known if known.zero & ty.mask() | known.one == 0 => known,
                known => known.common(of(1)),
            },
            N::Shl => match (of(0), amount()) {
                (a, Some(by)) => Known { zero: a.zero << by | low_bits(by as u32), one: a.one << by },
                (a, None) => {
                    let top = Known::below(a.active() + of(1).max().min(64) as u32);
                    Known { zero: top.zero | low_bits(a.zero.trailing_ones()), one: 0 }
                }
            },
            N::Srl => match (of(0), amount()) {
                (a, Some(by)) => Known { zero: !(!a.zero >> by), one: a.one >> by },
                (a, None) => Known::below(a.active()),
            },
            N::Sra => {
                amount().map_or_else(Known::default, |by| from(ty.width(), of(0)).map(|set| (set as i64 >> by) as u64))
            }
            N::Trunc | N::Zext => of(0),
            N::AnyExt => of(0).map(|set| set & self.arg(0).ty().mask()),
            N::Sext => from(self.arg(0).ty().width(), of(0)),
            N::SextInReg(bits) | N::AssertSext(bits) => from(bits.into(), of(0)),
            N::AssertZext(bits) | N::Bounded(bits) => {
                let a = of(0);
                Known { zero: a.zero | !low_bits(bits.into()), ..a }
            }
            N::Ctpop | N::Ctlz | N::Cttz => Known::below(ty.width().ilog2() + 1),
            N::CtlzNonzero | N::CttzNonzero => Known::below(ty.width().next_power_of_two().ilog2()),
            N::Bswap => of(0).map(|set| set.swap_bytes() >> (64 - ty.width())),
            N::BfeU => self.arg(2).k().map_or_else(Known::default, |width| Known::below(width as u32 & 31)),
            N::Perm => {
                let zeroed = |selector: u64| {
                    (0..32).step_by(8).filter(|at| selector >> at & 0xff == 12).map(|at| 0xff << at).sum()
                };
                Known { zero: self.arg(2).k().map_or(0, zeroed), one: 0 }
            }
            N::FAbs => Known { zero: ty.sign_bit(), one: 0 },
            N::Build => self.args().iter().map(|lane| lane.known_at(depth)).reduce(Known::common).unwrap_or_default(),
            N::Bitcast => self.arg(0).known_recast(ty, depth),
            N::Extract(at) => match self.arg(0).as1(N::Bitcast).filter(|whole| whole.ty().is_word()) {
                Some(whole) => whole.known_at(depth).map(|set| set >> (u32::from(at) * ty.width())),
                None => of(0),
            },
            N::Load(_) => {
                let access = self.access();
                let extended =
                    if access.extension == N::Zext { Known::below(access.bytes * 8) } else { Known::default() };
                Known { zero: extended.zero | access.known_zero, one: 0 }
            }
            N::Frame(index) => self.env().frame_known(index),
            N::Input(index) => self.dag.tables.borrow().inputs[index as usize].known,
            N::Template(index) | N::Buffer(index) => {
                Known { zero: self.dag.tables.borrow().templates[index as usize].known_zero, one: 0 }
            }
            _ => Known::default(),
        }
    }

    fn known_recast(self, to: Ty, depth: u32) -> Known {
        if self.ty().bits == to.bits {
            return self.known_at(depth);
        }
        if self.op() != N::Build || to.is_vector() {
            return Known::default();
        }
        let from = self.ty();
        self.args().iter().rev().fold(Known::default(), |packed, lane| {
            let lane = lane.known_at(depth).map(|set| set & from.mask());
            Known { zero: packed.zero << from.bits | lane.zero, one: packed.one << from.bits | lane.one }
        })
    }

    pub fn active_bits(self) -> u32 {
        if self.ty().bits > 64 { self.ty().width() } else { self.known().active() }
    }

    pub fn non_negative(self) -> bool {
        self.active_bits() < self.ty().width()
    }

    pub fn disjoint(self, other: V<'d>) -> bool {
        self.ty().bits <= 64 && self.known().zero | other.known().zero == u64::MAX
    }

    /// How many bits it takes to hold this as a signed number.
    pub fn significant_bits(self) -> u32 {
        self.ty().width() + 1 - self.sign_bits(0)
    }

    /// How many of the top bits are copies of the sign, itself included.
    pub fn sign_bits(self, depth: u32) -> u32 {
        let width = self.ty().width();
        if depth >= MAX_DEPTH || width > 64 {
            return 1;
        }
        let of = |index| self.arg(index).sign_bits(depth + 1);
        let both = |first: usize| Some(of(first)).map_or(1, |bits| if bits > 1 { bits.min(of(first + 1)) } else { 1 });
        let amount = || self.arg(1).splat().map(|amount| amount.min(64) as u32);
        let derived = match self.op() {
            N::Sext => return width - self.arg(0).ty().width() + of(0),
            N::SextInReg(bits) | N::AssertSext(bits) => return (width + 1 - u32::from(bits)).max(of(0)),
            N::Sra => return (of(0) + amount().unwrap_or(0)).min(width),
            N::Shl => amount().map_or(1, |by| of(0).saturating_sub(by)),
            N::And | N::Or | N::Xor | N::SMin | N::SMax | N::UMin | N::UMax => both(0),
            N::Select => both(1),
            N::Add | N::Sub => both(0) - 1,
            N::Mul => (of(0) + of(1)).saturating_sub(width + 1),
            N::Trunc => of(0).saturating_sub(self.arg(0).ty().width() - width),
            N::BfeI => self.arg(2).k().map_or(1, |bits| (33 - (bits as u32 & 31)).min(32)),
            N::Load(_) if self.access().extension == N::Sext => width + 1 - self.access().bytes * 8,
            N::Input(index) => self.dag.tables.borrow().inputs[index as usize].sign_bits,
            _ => 1,
        };
        let known = self.known_at(depth).map(|set| set << (64 - width));
        derived.max(known.zero.leading_ones()).max(known.one.leading_ones()).clamp(1, width)
    }
}
