//! Integers of more than 64 bits, as 64-bit words.

use super::{dwords, integer};
use crate::dag::*;

/// Bits past the value's end are undefined.
pub fn words(v: V) -> Values {
    match v.op() {
        N::Wide => v.args(),
        N::Undef => (0..v.ty().width().div_ceil(64)).map(|_| v.dag.undef(I64)).collect(),
        _ => (0..v.ty().width().div_ceil(64)).map(|at| v.srl(64 * at).any(I64)).collect(),
    }
}

fn extended(v: V, extension: N, count: usize) -> Values {
    let mut words = words(v);
    let (top, bits) = (words.len() - 1, (v.ty().width() - 1) % 64 + 1);
    words[top] = match extension {
        _ if v.ty().bits <= 64 => v.resize(extension, I64),
        N::Zext => words[top].and(low_bits(bits)),
        N::Sext => words[top].un(N::SextInReg(bits as u8)),
        _ => words[top],
    };
    let fill = match extension {
        N::Sext => words[top].sign(),
        N::Zext => words[top].like(0),
        _ => v.dag.undef(I64),
    };
    words.resize(count, fill);
    words
}

fn add<'d>(a: &[V<'d>], b: &[V<'d>], subtracts: bool) -> Values<'d> {
    let mut carry = None;
    let step = |(&a, &b): (&V<'d>, &V<'d>)| {
        let sum = match carry {
            None => a.bin(if subtracts { N::USubO } else { N::UAddO }, b),
            Some(carry) => a.dag.get(if subtracts { N::SubCarry } else { N::AddCarry }, I32, &[a, b, carry]),
        };
        carry = Some(sum.carry());
        sum
    };
    a.iter().zip(b).map(step).collect()
}

/// The low dwords of a product, as many as each factor has.
fn multiply<'d>(a: &[V<'d>], b: &[V<'d>]) -> Values<'d> {
    let zero = a[0].like(0);
    let mut product: Values = a.iter().map(|_| zero).collect();
    for (row, &factor) in a.iter().enumerate() {
        let mut carry = zero;
        for (column, &other) in b[..a.len() - row].iter().enumerate() {
            let sum =
                factor.zext(I64).times(other.zext(I64)).plus(product[row + column].zext(I64)).plus(carry.zext(I64));
            (product[row + column], carry) = sum.halves();
        }
    }
    product
}

fn shift<'d>(v: V<'d>, count: usize) -> Values<'d> {
    let (op, amount) = (v.op(), v.arg(1));
    let mut words = extended(v.arg(0), if op == N::Sra { N::Sext } else { N::Zext }, count);
    let fill = if op == N::Sra { words[count - 1].sign() } else { words[0].like(0) };
    let from = |words: &Values<'d>, at: usize, distance: usize| {
        let source = if op == N::Shl { at.checked_sub(distance) } else { Some(at + distance) };
        source.and_then(|source| words.get(source).copied()).unwrap_or(fill)
    };
    for distance in (0..).map(|bit| 1 << bit).take_while(|&distance| distance < count) {
        let moves = amount.and(64 * distance as u64).cmp(Cc::NE, 0);
        words = (0..count).map(|at| moves.select(from(&words, at, distance), words[at])).collect();
    }
    let (near, far) = (amount.and(63), amount.not().and(63));
    let merge = |at: usize| match op {
        N::Shl => words[at].shl(near).or(from(&words, at, 1).srl(1).srl(far)),
        _ if at + 1 == count => words[at].bin(op, near),
        _ => words[at].srl(near).or(from(&words, at, 1).shl(1).shl(far)),
    };
    (0..count).map(merge).collect()
}

fn compare<'d>(cc: Cc, a: V<'d>, b: V<'d>) -> Option<V<'d>> {
    let count = a.ty().width().div_ceil(64) as usize;
    let [a, b] = [a, b].map(|x| extended(x, if cc.is_u() || cc.is_equality() { N::Zext } else { N::Sext }, count));
    if cc.is_equality() {
        return Some(a.iter().zip(b).map(|(a, b)| a.xor(b)).reduce(|all, next| all.or(next))?.cmp(cc, 0));
    }
    let of = |at: usize| a[at].cmp(if at + 1 == count { cc } else { Cc(cc.0 | 8) }, b[at]);
    Some((1..count).fold(of(0), |lower, at| a[at].cmp(Cc::EQ, b[at]).select(lower, of(at))))
}

pub fn by_words(v: V) -> Option<V> {
    let (op, ty, x, dag) = (v.op(), v.ty(), v.arg(0), v.dag);
    let count = ty.width().div_ceil(64) as usize;
    let small = |value| extended(value, N::Zext, count);
    let words: Values = match op {
        N::Trunc if ty.bits <= 64 => return Some(words(x)[0].any(ty)),
        N::Trunc => words(x)[..count].into(),
        N::Zext | N::Sext | N::AnyExt => extended(x, op, count),
        N::Cmp(cc) => return compare(cc, x, v.arg(1)),
        N::And | N::Or | N::Xor => words(x).into_iter().zip(words(v.arg(1))).map(|(a, b)| a.bin(op, b)).collect(),
        N::Select => words(v.arg(1)).into_iter().zip(words(v.arg(2))).map(|(a, b)| x.select(a, b)).collect(),
        N::Add | N::Sub => {
            return Some(dwords::assemble(&add(&dwords::of(x), &dwords::of(v.arg(1)), op == N::Sub), ty));
        }
        N::Mul if count == 2 => {
            let (a, b) = (words(x), words(v.arg(1)));
            let (low, high) = integer::long_product(a[0], b[0]);
            [low, high.plus(b[1].times(a[0]).plus(b[0].times(a[1])))].into_iter().collect()
        }
        N::Mul => return Some(dwords::assemble(&multiply(&dwords::of(x), &dwords::of(v.arg(1))), ty)),
        N::Shl | N::Srl | N::Sra => shift(v, count),
        N::Ctpop => small(small(x).iter().map(|word| word.un(op)).reduce(|sum, next| sum.plus(next))?),
        N::Ctlz | N::CtlzNonzero => {
            let counted = small(x).iter().fold(dag.int(I64, 0), |lower, word| {
                word.cmp(Cc::NE, 0).select(word.un(N::CtlzNonzero), lower.plus(64))
            });
            small(counted.minus(u64::from(64 * count as u32 - ty.width())))
        }
        N::Cttz | N::CttzNonzero => {
            let mut counted = dag.int(I64, ty.width().into());
            for (at, word) in small(x).into_iter().enumerate().rev() {
                counted = word.cmp(Cc::NE, 0).select(word.un(N::CttzNonzero).plus(64 * at as u64), counted);
            }
            small(counted)
        }
        N::Bswap | N::BitReverse => {
            let reversed: Values = words(x).iter().rev().map(|word| word.un(op)).collect();
            let whole = dag.get(N::Wide, Ty::int(64 * count as u32), &reversed);
            return Some(whole.srl(whole.ty().width() - ty.width()).any(ty));
        }
        _ => return integer::expand(v),
    };
    Some(dag.get(N::Wide, ty, &words))
}
