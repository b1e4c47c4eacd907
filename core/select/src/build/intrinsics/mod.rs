//! Intrinsics, by family. This file has the ones that every LLVM target knows.

mod arithmetic;
mod buffer;
mod derived;
mod formats;
mod graphics;
mod image;
mod lanes;
mod matrix;
mod mode;
mod system;
mod transfers;

use smallvec::smallvec;
use wavelens_ir::{self as ir, FloatPredicate};
use wavelens_mir::MemoryFlags;

use super::instructions::flags_of;
use super::{Builder, parts};
use crate::Outcome;
use crate::dag::*;

/// A call of an intrinsic. Its name has no `llvm.` or `amdgcn.` in front.
pub struct Call<'i, 'd> {
    name: &'i str,
    inst: &'i ir::Inst,
    args: Values<'d>,
    /// The type of the result, or of its first part.
    ty: Ty,
}

/// The results; `None` if the name belongs to another family.
type Lowered<'d> = Outcome<Option<Values<'d>>>;

fn one(v: V) -> Lowered {
    Ok(Some(if v.ty() == VOID { Values::new() } else { smallvec![v] }))
}

impl<'d> Call<'_, 'd> {
    fn arg(&self, index: usize) -> Outcome<V<'d>> {
        self.args.get(index).copied().ok_or_else(|| format!("{} has too few arguments", self.name))
    }

    fn imm(&self, index: usize) -> Outcome<u32> {
        let bits = self.arg(index)?.k().map(|bits| bits as u32);
        bits.ok_or_else(|| format!("argument {} of {} must be a constant", index + 1, self.name))
    }

    fn flag(&self, index: usize) -> Outcome<bool> {
        Ok(self.imm(index)? != 0)
    }

    fn first(&self, count: usize) -> Outcome<&[V<'d>]> {
        self.arg(count - 1).map(|_| &self.args[..count])
    }
}

/// The offsets and types in which `size` bytes are copied. The last piece may cover part of the one before.
pub fn copy_pieces(size: u32, is_aligned: bool, may_overlap: bool) -> Vec<(u32, Ty)> {
    let types = [I32.times(4), V2I32, I32, I16, I8];
    let (mut pieces, mut at) = (Vec::new(), 0);
    for ty in types.into_iter().filter(|ty| is_aligned || ty.bytes() == 1) {
        while size - at >= ty.bytes() {
            pieces.push((at, ty));
            at += ty.bytes();
        }
        if may_overlap
            && at > 0
            && pieces.last().is_some_and(|last| last.1 == ty)
            && size - at > (ty.bytes() / 2).min(4)
        {
            pieces.push((size - ty.bytes(), ty));
            break;
        }
    }
    pieces
}

/// The operation and how many arguments it takes.
fn plain_operation(name: &str) -> Option<(N, usize)> {
    Some(match name {
        "fabs" => (N::FAbs, 1),
        "copysign" => (N::CopySign, 2),
        "canonicalize" => (N::Canonicalize, 1),
        "fma" => (N::Fma, 3),
        "minnum" => (N::MinNum, 2),
        "maxnum" => (N::MaxNum, 2),
        "minimum" => (N::Minimum, 2),
        "maximum" => (N::Maximum, 2),
        "minimumnum" => (N::MinimumNum, 2),
        "maximumnum" => (N::MaximumNum, 2),
        "floor" => (N::Floor, 1),
        "ceil" => (N::Ceil, 1),
        "trunc" => (N::FTrunc, 1),
        "rint" | "nearbyint" | "roundeven" => (N::RoundEven, 1),
        "round" => (N::Round, 1),
        "sqrt" => (N::Sqrt, 1),
        "exp" => (N::Exp, 1),
        "exp2" => (N::Exp2, 1),
        "exp10" => (N::Exp10, 1),
        "log" => (N::Log, 1),
        "log2" => (N::Log2, 1),
        "log10" => (N::Log10, 1),
        "pow" => (N::Pow, 2),
        "sin" => (N::Sin, 1),
        "cos" => (N::Cos, 1),
        "ldexp" => (N::Ldexp, 2),
        "smin" => (N::SMin, 2),
        "smax" => (N::SMax, 2),
        "umin" => (N::UMin, 2),
        "umax" => (N::UMax, 2),
        "abs" => (N::Abs, 1),
        "uadd.sat" => (N::UAddSat, 2),
        "sadd.sat" => (N::SAddSat, 2),
        "usub.sat" => (N::USubSat, 2),
        "ssub.sat" => (N::SSubSat, 2),
        "fshl" => (N::Fshl, 3),
        "fshr" => (N::Fshr, 3),
        "ctpop" => (N::Ctpop, 1),
        "bswap" => (N::Bswap, 1),
        "bitreverse" => (N::BitReverse, 1),
        // The rest exist only in constrained form.
        "fadd" => (N::FAdd, 2),
        "fsub" => (N::FSub, 2),
        "fmul" => (N::FMul, 2),
        "fdiv" => (N::FDiv, 2),
        "frem" => (N::FRem, 2),
        "fptrunc" => (N::FpRound, 1),
        "fpext" => (N::FpExt, 1),
        "fptosi" => (N::FpToS, 1),
        "fptoui" => (N::FpToU, 1),
        "sitofp" => (N::SToFp, 1),
        "uitofp" => (N::UToFp, 1),
        _ => return None,
    })
}

/// Hints and markers, which make no code.
fn is_silent(name: &str) -> bool {
    matches!(
        name,
        "assume" | "donothing" | "sideeffect" | "experimental.noalias.scope.decl" | "var.annotation" | "fake.use"
    ) || matches!(name, "invariant.end" | "va_end" | "pseudoprobe")
        || name.starts_with("prefetch")
        || name.starts_with("experimental.convergence.")
        || name.starts_with("dbg.")
        || name.starts_with("lifetime.")
}

impl<'d> Builder<'_, '_, 'd> {
    pub fn intrinsic(&mut self, inst: &ir::Inst) -> Outcome<Values<'d>> {
        let full_name = inst.intrinsic().unwrap_or_default();
        let suffix = inst.detail.as_ref().map_or("", |detail| &detail.suffix);
        let refusal = || format!("the intrinsic llvm.{full_name}{suffix} is not supported");
        if full_name.is_empty() {
            return Err(refusal());
        }
        if full_name.strip_prefix("amdgcn.").is_some_and(|name| self.lacks(name)) {
            return Err(format!("{} has no instruction for llvm.{full_name}", self.env.target.name()));
        }
        if is_silent(full_name) {
            return Ok(Values::new());
        }
        if full_name == "amdgcn.cs.chain" {
            return self.chain(inst).map(|()| Values::new());
        }
        let types = self.leaf_types(inst.ty)?;
        let ty = types.first().copied().unwrap_or(VOID);
        let own_name = full_name.strip_prefix("amdgcn.");
        let name = own_name.or(full_name.strip_prefix("experimental.constrained.")).unwrap_or(full_name);
        let call = Call { name, inst, args: self.operands(inst)?, ty };
        let families: &[fn(&mut Self, &Call<'_, 'd>) -> Lowered<'d>] = match own_name {
            Some(_) => &[
                Self::arithmetic,
                Self::graphics,
                Self::system,
                Self::lanes,
                Self::buffer,
                Self::image,
                Self::matrix,
                Self::small_floats,
                Self::transfers,
            ],
            None => &[Self::math, Self::overflowing, Self::generic, Self::derived, Self::mode],
        };
        for family in families {
            if let Some(results) = family(self, &call)? {
                return match results.iter().map(|result| result.ty()).eq(types) {
                    true => Ok(results),
                    false => Err(format!("llvm.{full_name} does not give this type")),
                };
            }
        }
        Err(refusal())
    }

    /// Whether the target lacks an operand or an encoding that an intrinsic needs. A missing opcode shows later.
    fn lacks(&self, name: &str) -> bool {
        let generations = match name {
            "mov.dpp" | "update.dpp" => 8..=12,
            "mov.dpp8" => 10..=12,
            "pops.exiting.wave.id" => 9..=10,
            "exp.row" => 11..=12,
            _ => return false,
        };
        !generations.contains(&self.env.generation)
    }

    fn math(&mut self, call: &Call<'_, 'd>) -> Lowered<'d> {
        let (dag, ty) = (self.dag, call.ty);
        let converts_long = |x: &V| x.ty().is_int() != ty.is_int() && x.ty().bits.max(ty.bits) > 64;
        if call.args.iter().any(converts_long) {
            return Err(format!("llvm.{} is not supported for integers of more than 64 bits", call.name));
        }
        if ty.element() == F64 && (call.name == "pow" || call.name == "powi" && call.arg(1)?.k().is_none()) {
            return Err("there is no instruction for a power of doubles".into());
        }
        if let Some((op, count)) = plain_operation(call.name) {
            let is_constrained =
                call.inst.operands().len() > count + 1 && matches!(op, N::FAdd | N::FSub | N::FMul | N::Fma);
            if is_constrained {
                dag.flags.set(dag.flags.get() - Flags::CONTRACT - Flags::REASSOC);
                return one(dag.add(op, ty, call.first(count)?, Effect::Anywhere, None));
            }
            return one(dag.get_flagged(op, ty, call.first(count)?, flags_of(call.inst)));
        }
        let Some(&x) = call.args.first() else { return Ok(None) };
        one(match call.name {
            "fmuladd" if self.env.has_fast_fma(ty) => dag.get(N::Fma, ty, call.first(3)?),
            "fmuladd" => x.fmul(call.arg(1)?).fadd(call.arg(2)?),
            "ctlz" => x.un(if call.flag(1)? { N::CtlzNonzero } else { N::Ctlz }),
            "cttz" => x.un(if call.flag(1)? { N::CttzNonzero } else { N::Cttz }),
            "lround" | "llround" => x.un(N::Round).to(N::FpToS, ty),
            "lrint" | "llrint" => x.un(N::RoundEven).to(N::FpToS, ty),
            "fptrunc.round" => self.truncate_rounding(call)?,
            "convert.from.fp16" => x.cast(F16).to(N::FpExt, ty),
            "convert.to.fp16" => x.to(N::FpRound, F16).cast(ty),
            "is.fpclass" => dag.get(N::Class, ty, &[x, dag.int(ty.of(I32), call.imm(1)?.into())]),
            "powi" => power(x, call.arg(1)?),
            "fptosi.sat" | "fptoui.sat" => saturating_conversion(x, ty, call.name == "fptosi.sat"),
            "scmp" | "ucmp" => {
                let (less, greater) = if call.name == "scmp" { (Cc::LT, Cc::GT) } else { (Cc::ULT, Cc::UGT) };
                let y = call.arg(1)?;
                x.cmp(less, y).select(dag.int(ty, u64::MAX), x.cmp(greater, y).select(dag.int(ty, 1), 0))
            }
            "fcmp" | "fcmps" => {
                let predicate = call
                    .inst
                    .arguments()
                    .iter()
                    .find_map(|&value| FloatPredicate::from_keyword(self.metadata_text(value)?));
                x.cmp(Cc(predicate.ok_or("this comparison has no predicate")? as u8), call.arg(1)?)
            }
            "frexp" => {
                let exponent =
                    self.leaf_types(call.inst.ty)?.get(1).copied().filter(|ty| ty.is_int() && ty.lanes == x.ty().lanes);
                return Ok(Some(self.split_float(x, exponent.unwrap_or(x.ty().of(I32)))));
            }
            "sincos" => return Ok(Some(smallvec![x.un(N::Sin), x.un(N::Cos)])),
            _ => return Ok(None),
        })
    }

    fn metadata_text(&self, value: ir::Value) -> Option<&str> {
        let ir::Value::Const(id) = value else { return None };
        match &self.ir.constants[id].kind {
            ir::ConstantKind::Metadata(ir::MetadataOperand::String(text)) => Some(text),
            ir::ConstantKind::Metadata(ir::MetadataOperand::Node(node)) => self.s.module[*node].string(0),
            _ => None,
        }
    }

    fn split_float(&self, x: V<'d>, exponent_ty: Ty) -> Values<'d> {
        let natural = x.ty().of(if x.ty().bits == 16 { I16 } else { I32 });
        let (mut mantissa, mut exponent) = (x.un(N::FrexpMant), x.to(N::FrexpExp, natural));
        if self.env.generation == 6 {
            let is_finite = x.fabs().cmp(Cc::LT, f64::INFINITY);
            (mantissa, exponent) = (is_finite.select(mantissa, x), is_finite.select(exponent, 0));
        }
        smallvec![mantissa, exponent.sext(exponent_ty)]
    }

    fn overflowing(&mut self, call: &Call<'_, 'd>) -> Lowered<'d> {
        let Some(name) = call.name.strip_suffix(".with.overflow") else { return Ok(None) };
        let (a, b) = (call.arg(0)?, call.arg(1)?);
        let ty = a.ty();
        let has_carry = ty == I32 || ty == I64;
        let (value, overflow) = match name {
            "uadd" | "usub" if has_carry => {
                let value = a.bin(if name == "uadd" { N::UAddO } else { N::USubO }, b);
                (value, value.carry())
            }
            "uadd" => (a.plus(b), a.plus(b).cmp(Cc::ULT, a)),
            "usub" => (a.minus(b), a.minus(b).cmp(Cc::UGT, a)),
            "sadd" | "ssub" if matches!(ty.element(), I16 | I32) && self.env.generation >= 9 => {
                let (plain, saturating) = if name == "sadd" { (N::Add, N::SAddSat) } else { (N::Sub, N::SSubSat) };
                (a.bin(plain, b), a.bin(plain, b).cmp(Cc::NE, a.bin(saturating, b)))
            }
            "sadd" => (a.plus(b), b.cmp(Cc::LT, 0).xor(a.plus(b).cmp(Cc::LT, a))),
            "ssub" => (a.minus(b), b.cmp(Cc::GT, 0).xor(a.minus(b).cmp(Cc::LT, a))),
            "umul" | "smul" if ty.bits <= 16 => {
                let extension = if name == "umul" { N::Zext } else { N::Sext };
                let whole = a.to(extension, ty.of(I32)).times(b.to(extension, ty.of(I32)));
                let (low, high) = (whole.any(ty), whole.srl(ty.width()).any(ty));
                (low, high.cmp(Cc::NE, if name == "umul" { low.like(0) } else { low.sign() }))
            }
            "umul" => (a.times(b), a.bin(N::MulHiU, b).cmp(Cc::NE, 0)),
            _ => (a.times(b), a.bin(N::MulHiS, b).cmp(Cc::NE, a.times(b).sign())),
        };
        Ok(Some(smallvec![value, overflow]))
    }

    fn generic(&mut self, call: &Call<'_, 'd>) -> Lowered<'d> {
        one(match call.name {
            "expect"
            | "expect.with.probability"
            | "launder.invariant.group"
            | "strip.invariant.group"
            | "ssa.copy"
            | "annotation"
            | "ptr.annotation"
            | "arithmetic.fence"
            | "threadlocal.address" => call.arg(0)?,
            "invariant.start" => {
                return Ok(Some(self.leaf_types(call.inst.ty)?.iter().map(|&ty| self.dag.undef(ty)).collect()));
            }
            "ptrmask" => call.arg(0)?.and(call.arg(1)?.not().zext(call.ty).not()),
            "va_start" => return self.start_list(call.inst.operand(0)).map(Some),
            "va_copy" => return self.copy_list(call.inst.operand(0), call.inst.operand(1)).map(Some),
            "get.dynamic.area.offset" => self.dag.int(call.ty, 0),
            "is.constant" => self.dag.bool(call.arg(0)?.is_const()),
            "memcpy" | "memcpy.inline" | "memmove" | "memset" | "memset.inline" => return self.copy_memory(call),
            _ => return Ok(None),
        })
    }

    /// All is read before anything is written, which is right for overlapping ranges too.
    fn copy_memory(&mut self, call: &Call<'_, 'd>) -> Lowered<'d> {
        let (size, volatile) = (call.imm(2)?, if call.flag(3)? { MemoryFlags::VOLATILE } else { MemoryFlags::empty() });
        if size > 1 << 14 {
            return Err("a copy of this size must be a loop".into());
        }
        let access = |index: usize, flags| {
            let align =
                call.inst.argument_attributes(index).and_then(|attributes| attributes.int("align")).unwrap_or(1);
            Access::new(self.memory_at(call.inst.operand(index), flags | volatile, size, align as u32))
        };
        let (target, destination, source) = (access(0, MemoryFlags::STORE), call.arg(0)?, call.arg(1)?);
        let is_aligned = target.memory.align >= 4 || self.env.has(wavelens_isa::Feature::UnalignedAccessMode);
        let pieces = copy_pieces(size, is_aligned, volatile.is_empty() && call.name != "memmove");
        let value = |&(at, ty): &(u32, Ty)| match call.name.starts_with("memset") {
            true => self.dag.build_with(ty.count(), |_| source.zext(I32).times(0x0101_0101).any(ty.element())),
            false => self.load_from(ty, source.offset_by(at), access(1, MemoryFlags::LOAD).part(at, ty.bytes())),
        };
        let values: Vec<V> = pieces.iter().map(value).collect();
        if !volatile.is_empty() {
            self.advance();
        }
        for (value, (at, ty)) in values.into_iter().zip(pieces) {
            self.dag.store(value, destination.offset_by(at), target.part(at, ty.bytes()));
        }
        self.advance();
        Ok(Some(Values::new()))
    }
}

/// A constant power is a chain of squarings.
fn power<'d>(base: V<'d>, exponent: V<'d>) -> V<'d> {
    let Some(count) = exponent.signed_k() else {
        let exponents = base.dag.build_with(base.ty().count(), |_| exponent.to(N::SToFp, F32));
        return match base.ty().element() {
            F32 => base.bin(N::Pow, exponents),
            _ => base.to(N::FpExt, exponents.ty()).bin(N::Pow, exponents).to(N::FpRound, base.ty()),
        };
    };
    let (mut product, mut square, mut rest) = (None, base, count.unsigned_abs());
    while rest != 0 {
        if rest & 1 != 0 {
            product = Some(product.map_or(square, |product: V<'d>| product.fmul(square)));
        }
        (square, rest) = (square.fmul(square), rest >> 1);
    }
    let product = product.unwrap_or(base.like_float(1.0));
    if count < 0 { base.like_float(1.0).bin(N::FDiv, product) } else { product }
}

fn saturating_conversion<'d>(x: V<'d>, ty: Ty, is_signed: bool) -> V<'d> {
    let x = if x.ty().bits == 16 { x.to(N::FpExt, x.ty().of(F32)) } else { x };
    let bits = ty.width() - u32::from(is_signed);
    let (least, most) = if is_signed {
        (x.dag.int(ty, 1).shl(bits), x.dag.int(ty, 1).shl(bits).not())
    } else {
        (x.dag.int(ty, 0), x.dag.int(ty, u64::MAX))
    };
    let limit = 2f64.powi(bits as i32);
    let exact = x.to(if is_signed { N::FpToS } else { N::FpToU }, ty);
    let largest = x.ty().decode(x.ty().encode(limit) - 1).min(limit - 1.0);
    let choose = |condition: V<'d>, bound: V<'d>, value: V<'d>| match ty {
        I64 => condition.select(bound.dword(0), value.dword(0)).pair(condition.select(bound.dword(1), value.dword(1))),
        _ => condition.select(bound, value),
    };
    let floored = choose(x.cmp(Cc::ULT, if is_signed { -limit } else { 0.0 }), least, exact);
    let clamped = choose(x.cmp(Cc::GT, largest), most, floored);
    if is_signed { choose(x.cmp(Cc::UNORDERED, x), clamped.like(0), clamped) } else { clamped }
}
