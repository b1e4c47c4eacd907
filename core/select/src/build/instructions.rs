//! The instructions that compute values.

use smallvec::smallvec;
use wavelens_ir::{self as ir, IntPredicate, Opcode, Type};

use super::Builder;
use super::state::leaf_type;
use crate::Outcome;
use crate::dag::*;

pub fn flags_of(inst: &ir::Inst) -> Flags {
    use ir::Flags as Ir;
    const PAIRS: [(Ir, Flags); 13] = [
        (Ir::NUW, Flags::NUW),
        (Ir::NSW, Flags::NSW),
        (Ir::EXACT, Flags::EXACT),
        (Ir::DISJOINT, Flags::DISJOINT),
        (Ir::NNEG, Flags::NNEG),
        (Ir::INBOUNDS, Flags::INBOUNDS),
        (Ir::NNAN, Flags::NNAN),
        (Ir::NINF, Flags::NINF),
        (Ir::NSZ, Flags::NSZ),
        (Ir::ARCP, Flags::ARCP),
        (Ir::CONTRACT, Flags::CONTRACT),
        (Ir::AFN, Flags::AFN),
        (Ir::REASSOC, Flags::REASSOC),
    ];
    PAIRS.iter().filter(|pair| inst.flags.contains(pair.0)).map(|pair| pair.1).collect()
}

pub fn int_condition(predicate: IntPredicate) -> Cc {
    [Cc::EQ, Cc::NE, Cc::UGT, Cc::UGE, Cc::ULT, Cc::ULE, Cc::GT, Cc::GE, Cc::LT, Cc::LE][predicate as usize]
}

fn direct_operation(op: Opcode) -> Option<N> {
    Some(match op {
        Opcode::FNeg => N::FNeg,
        Opcode::Add => N::Add,
        Opcode::Sub => N::Sub,
        Opcode::Mul => N::Mul,
        Opcode::UDiv => N::UDiv,
        Opcode::SDiv => N::SDiv,
        Opcode::URem => N::URem,
        Opcode::SRem => N::SRem,
        Opcode::Shl => N::Shl,
        Opcode::LShr => N::Srl,
        Opcode::AShr => N::Sra,
        Opcode::And => N::And,
        Opcode::Or => N::Or,
        Opcode::Xor => N::Xor,
        Opcode::FAdd => N::FAdd,
        Opcode::FSub => N::FSub,
        Opcode::FMul => N::FMul,
        Opcode::FDiv => N::FDiv,
        Opcode::FRem => N::FRem,
        Opcode::Trunc => N::Trunc,
        Opcode::ZExt => N::Zext,
        Opcode::SExt => N::Sext,
        Opcode::FpTrunc => N::FpRound,
        Opcode::FpExt => N::FpExt,
        Opcode::FpToUi => N::FpToU,
        Opcode::FpToSi => N::FpToS,
        Opcode::UiToFp => N::UToFp,
        Opcode::SiToFp => N::SToFp,
        Opcode::BitCast => N::Bitcast,
        Opcode::ICmp(predicate) => N::Cmp(int_condition(predicate)),
        _ => return None,
    })
}

impl<'d> Builder<'_, '_, 'd> {
    pub fn instruction(&mut self, id: ir::InstId) -> Outcome {
        let inst = &self.ir[id];
        self.dag.flags.set(flags_of(inst) & Flags::FAST);
        let leaves = match inst.op {
            Opcode::Ret => return self.ret(inst),
            Opcode::Br => return self.branch(inst),
            Opcode::Unreachable => return Ok(()),
            Opcode::Store => return self.store(inst),
            Opcode::Alloca(_) if self.s.frames.contains_key(&id) => return Ok(()),
            Opcode::Fence => self.fence(inst),
            Opcode::Alloca(ty) => smallvec![self.dynamic_alloca(inst, ty)?],
            Opcode::Load => self.load(inst)?,
            Opcode::CmpXchg | Opcode::AtomicRmw(_) => self.atomic(inst)?,
            Opcode::Call => self.call(id)?,
            Opcode::VaArg => self.next_argument(inst)?,
            Opcode::InlineAsm => self.inline_asm(inst)?,
            Opcode::Intrinsic if self.is_branch_condition(id) => return Ok(()),
            Opcode::Intrinsic => self.intrinsic(inst)?,
            Opcode::ExtractValue if inst.operand(0).inst().is_some_and(|source| self.is_branch_condition(source)) => {
                return Ok(());
            }
            Opcode::ExtractValue | Opcode::InsertValue => self.aggregate(inst)?,
            Opcode::Freeze => self.leaves(inst.operand(0))?.iter().map(|&leaf| frozen(leaf)).collect(),
            Opcode::Select => self.select(inst)?,
            _ => smallvec![self.compute(inst)?],
        };
        self.dag.flags.set(Flags::empty());
        self.define(id.into(), leaves);
        Ok(())
    }

    pub fn operands(&mut self, inst: &ir::Inst) -> Outcome<Values<'d>> {
        let mut args = Values::new();
        for &operand in inst.arguments().iter().filter(|&&operand| self.ir.type_of(operand).element().is_some()) {
            args.push(self.value(operand)?);
        }
        Ok(args)
    }

    fn compute(&mut self, inst: &ir::Inst) -> Outcome<V<'d>> {
        let (dag, ty, flags) = (self.dag, leaf_type(inst.ty)?, flags_of(inst));
        let mut args = self.operands(inst)?;
        if let Some(op) = direct_operation(inst.op) {
            if op.is_shift() {
                args[1] = args[1].zext(args[0].amount_ty());
            }
            return Ok(dag.get_flagged(op, ty, &args, flags));
        }
        Ok(match inst.op {
            Opcode::FCmp(predicate) => {
                let cc = Cc(predicate as u8);
                let never_nan = self.env.no_nans || flags.contains(Flags::NNAN);
                let plain = never_nan && !matches!(cc.relation().0, 0 | 7);
                dag.get_flagged(N::Cmp(if plain { Cc(cc.relation().0 | Cc::NO_NAN) } else { cc }), ty, &args, flags)
            }
            Opcode::PtrToInt | Opcode::IntToPtr => args[0].zext(ty),
            Opcode::AddrSpaceCast => {
                let spaces = self.ir.type_of(inst.operand(0)).address_space().zip(inst.ty.address_space());
                let (from, to) = spaces.ok_or("this cast needs pointers")?;
                let lanes: Outcome<Values> =
                    args[0].lanes().iter().map(|&lane| self.cast_space(lane, from, to, false)).collect();
                dag.build(&lanes?)
            }
            Opcode::ExtractElement if !args[0].ty().is_vector() => args[0],
            Opcode::ExtractElement => dag.get(N::ExtractAt, ty, &[args[0], args[1].zext(I32)]),
            Opcode::InsertElement if !ty.is_vector() => args[1],
            Opcode::InsertElement => dag.get(N::InsertAt, ty, &[args[0], args[1], args[2].zext(I32)]),
            Opcode::ShuffleVector => {
                dag.build_with(ty.count(), |at| match u32::try_from(inst.indices()[at as usize]) {
                    Ok(from) => args[(from / args[0].ty().count()) as usize].lane(from % args[0].ty().count()),
                    Err(_) => dag.undef(ty.element()),
                })
            }
            Opcode::GetElementPtr(source) => self.element_address(inst, source, ty, &args)?,
            _ => return Err("this instruction is not supported".into()),
        })
    }

    fn element_address(&self, inst: &ir::Inst, source: Type, ty: Ty, args: &[V<'d>]) -> Outcome<V<'d>> {
        let types = &self.s.module.types;
        let spread = |v: V<'d>| if v.ty().lanes == ty.lanes { v } else { self.dag.build_with(ty.count(), |_| v) };
        let promised = flags_of(inst) & (Flags::NUW | Flags::INBOUNDS);
        let no_signed_wrap = inst.flags.contains(ir::Flags::NUSW);
        let add = if ty == I64 { N::PtrAdd } else { N::Add };
        let (mut address, mut current) = (spread(args[0]), source);
        for (position, &index) in args[1..].iter().enumerate() {
            let offset = if position > 0 && types.is_struct(current) {
                let member = index.splat().and_then(|field| types.member(current, field));
                let (field, offset) = member.ok_or("a struct index must be a constant within the struct")?;
                current = field;
                address.like(offset)
            } else {
                if position > 0 {
                    current = types.member(current, 0).ok_or("this type cannot be indexed")?.0;
                }
                let (index, stride) = (spread(index).sext(ty), types.size(current));
                let flags = promised & Flags::NUW | if no_signed_wrap { Flags::NSW } else { Flags::empty() };
                if stride.is_power_of_two() {
                    index.bin_flagged(N::Shl, self.dag.int(index.amount_ty(), stride.ilog2().into()), flags)
                } else {
                    index.bin_flagged(N::Mul, index.like(stride), flags)
                }
            };
            let is_forward = no_signed_wrap && offset.signed_k().is_some_and(|offset| offset >= 0);
            address = address.bin_flagged(add, offset, if is_forward { promised | Flags::NUW } else { promised });
        }
        Ok(address)
    }

    fn aggregate(&mut self, inst: &ir::Inst) -> Outcome<Values<'d>> {
        let types = &self.s.module.types;
        let (mut ty, mut first) = (self.ir.type_of(inst.operand(0)), 0);
        for &index in inst.indices() {
            let member =
                |at: i32| types.member(ty, at as u64).map(|member| member.0).ok_or("this index is out of range");
            for before in 0..index {
                first += self.leaf_types(member(before)?)?.len();
            }
            ty = member(index)?;
        }
        let range = first..first + self.leaf_types(ty)?.len();
        let mut leaves = self.leaves(inst.operand(0))?;
        if inst.op == Opcode::ExtractValue {
            return Ok(leaves[range].into());
        }
        leaves[range].copy_from_slice(&self.leaves(inst.operand(1))?);
        Ok(leaves)
    }

    fn select(&mut self, inst: &ir::Inst) -> Outcome<Values<'d>> {
        if let Some((op, a, b)) = self.as_min_max(inst).or_else(|| self.as_float_bound(inst)) {
            return Ok(smallvec![self.value(a)?.bin(op, self.value(b)?)]);
        }
        let condition = self.value(inst.operand(0))?;
        let (then, otherwise) = (self.leaves(inst.operand(1))?, self.leaves(inst.operand(2))?);
        Ok(then.iter().zip(otherwise).map(|(&then, otherwise)| condition.select(then, otherwise)).collect())
    }

    /// A select that bounds a float by a constant, and gives that constant for a NaN.
    fn as_float_bound(&self, select: &ir::Inst) -> Option<(N, ir::Value, ir::Value)> {
        let compare = self.ir.definition(select.operand(0))?;
        let (Opcode::FCmp(predicate), &[x, bound @ ir::Value::Float(_, bits)]) = (compare.op, compare.operands())
        else {
            return None;
        };
        let keeps_x = match (select.operand(1), select.operand(2)) {
            arms if arms == (x, bound) => Cc(predicate as u8),
            arms if arms == (bound, x) => Cc(predicate as u8).inverse(false),
            _ => return None,
        };
        let ty = self.leaf_types(select.ty).ok()?[0];
        let (op, limit) = (if keeps_x.0 & Cc::LT.0 != 0 { N::MinNum } else { N::MaxNum }, ty.decode(bits));
        // The instructions put -0 below +0.
        let keeps_zeros = limit != 0.0 || keeps_x == Cc::GT && bits == 0 || select.flags.contains(ir::Flags::NSZ);
        let is_bound =
            matches!(keeps_x, Cc::LT | Cc::LE | Cc::GT | Cc::GE) && keeps_zeros && !limit.is_nan() && ty != BF16;
        (is_bound && self.ir.users(select.operand(0)).all(|user| self.ir[user].op == Opcode::Select))
            .then_some((op, x, bound))
    }

    /// A select that picks the smaller or the larger of the integers that it compares, if only selects need that.
    fn as_min_max(&self, select: &ir::Inst) -> Option<(N, ir::Value, ir::Value)> {
        let ir = self.ir;
        let compare = ir.definition(select.operand(0))?;
        let Opcode::ICmp(predicate) = compare.op else { return None };
        let (cc, a, b) = (int_condition(predicate), compare.operand(0), compare.operand(1));
        let is_legal = select.ty.element_bits() <= 32 && select.ty.element_bits() > 1;
        if cc.is_equality() || !is_legal || !ir.users(select.operand(0)).all(|user| ir[user].op == Opcode::Select) {
            return None;
        }
        let (then, otherwise) = (select.operand(1), select.operand(2));
        let is_less = cc.0 & Cc::LT.0 != 0;
        // `x < c + 1 ? x : c` is how a non-strict comparison with a constant is usually written.
        let step = if is_less == (cc.0 & 1 == 0) { -1 } else { 1 };
        let stands_for_b =
            |v: ir::Value| v == b || v.signed().is_some() && v.signed() == b.signed().and_then(|b| b.checked_add(step));
        let (other, picks_less) = match () {
            _ if then == a && stands_for_b(otherwise) => (otherwise, is_less),
            _ if otherwise == a && stands_for_b(then) => (then, !is_less),
            _ => return None,
        };
        if other != b && cc.is_u() && (other.is_zero() && step > 0 || b.is_zero() && step < 0) {
            return None;
        }
        let op = [[N::SMax, N::SMin], [N::UMax, N::UMin]][usize::from(cc.is_u())][usize::from(picks_less)];
        Some((op, a, other))
    }
}

/// Every register holds some value, so only an undefined constant needs settling.
fn frozen(v: V) -> V {
    match v.op() {
        N::Undef => v.like(0),
        N::Build => v.dag.build(&v.args().into_iter().map(frozen).collect::<Values>()),
        _ => v,
    }
}
