//! Reads one operand as it is written, before its place in the instruction gives it a type.

use half::{bf16, f16};

use super::cursor::{Cursor, Read, after_prefix, fault, shortened};
use super::instruction::Context;
use crate::fields::names::{RELOCATIONS, SPECIAL_REGISTERS};
use crate::{Bank, Feature, Half, Operand, OperandSpec, Reg, Relocation, Role, SourceModifiers, Target, Type, Value};

#[derive(Clone, Copy, Debug)]
pub struct Written {
    pub operand: Operand,
    /// A number with a fraction, whose bits depend on the operand's type.
    pub float: Option<f64>,
    pub at: usize,
}

impl Written {
    pub fn new(operand: impl Into<Operand>, at: usize) -> Written {
        Written { operand: operand.into(), float: None, at }
    }

    /// The operand with its constant as the bits that `spec` reads.
    pub fn typed(self, spec: &OperandSpec, target: &Target) -> Read<Operand> {
        let ty = spec.ty;
        let imm = match (self.float, self.operand.imm()) {
            (Some(float), _) => float_bits(float, ty, target),
            (None, Some(imm)) if matches!(spec.role, Role::Src | Role::Literal | Role::ScalarOffset) => {
                let bits = ty.bits().min(32);
                match ty {
                    Type::I64 | Type::F64 if ty.is_inline(imm, target) => Some(imm),
                    Type::F64 if imm as u32 == 0 && imm >> 32 != 0 => Some(imm),
                    _ if !(-1 << (bits - 1)..1 << bits).contains(&imm) => {
                        ty.inline_float(imm, target).filter(|_| ty == Type::I16).map(|_| imm)
                    }
                    Type::F64 => Some(imm << 32),
                    _ => Some(imm),
                }
            }
            _ => return Ok(self.operand),
        };
        match imm {
            Some(imm) => Ok(Operand { value: Value::Imm(imm), ..self.operand }),
            None => fault(self.at, "this constant does not fit its operand"),
        }
    }
}

fn float_bits(float: f64, ty: Type, target: &Target) -> Option<i64> {
    let (single, half) = (float as f32, f16::from_f64(float));
    let single_bits = i64::from(single.to_bits());
    match ty {
        Type::F64 | Type::I64 if single.to_bits() == 0x3e22_f983 => Some(0x3fc4_5f30_6dc9_c882),
        Type::I64 => Some(float.to_bits() as i64).filter(|&bits| ty.is_inline(bits, target)),
        Type::F64 => Some((float.to_bits() >> 32 << 32) as i64),
        Type::Bf16 | Type::V2Bf16 if single.to_bits() == 0x3e22_f983 => Some(0x3e22),
        Type::Bf16 | Type::V2Bf16 => Some(bf16::from_f64(float).to_bits().into()),
        Type::I16 if ty.inline_float(single_bits, target).is_some() => Some(single_bits),
        Type::F16 | Type::V2F16 | Type::I16 => half.is_finite().then_some(half.to_bits().into()),
        _ => single.is_finite().then_some(single_bits),
    }
}

pub fn read(cursor: &mut Cursor, context: &mut Context) -> Read<Written> {
    let at = cursor.at;
    if let Some(reg) = register(cursor, context)? {
        return Ok(Written::new(reg, at));
    }
    let (mut modifiers, mut closers) = (SourceModifiers::empty(), smallvec::SmallVec::<[u8; 4]>::new());
    let mut after = *cursor;
    // A minus sign belongs to a number, unless what follows is no number.
    if after.eat(b'-')
        && (after.peek() == b'|' || { after }.eat_call("abs") || register(&mut { after }, context)?.is_some())
    {
        (*cursor, modifiers) = (after, SourceModifiers::NEG);
    }
    let calls = [
        ("neg", SourceModifiers::NEG),
        ("abs", SourceModifiers::ABS),
        ("sext", SourceModifiers::SEXT),
        ("lit", SourceModifiers::LITERAL),
    ];
    for (name, modifier) in calls {
        if cursor.eat_call(name) {
            closers.push(b')');
        } else if modifier == SourceModifiers::ABS && cursor.eat(b'|') {
            closers.push(b'|');
        } else {
            continue;
        }
        modifiers |= modifier;
    }
    let mut written = bare(cursor, context, closers.last() == Some(&b'|'))?;
    closers.into_iter().rev().try_for_each(|closer| cursor.expect(closer))?;
    (written.operand.modifiers, written.at) = (modifiers, at);
    Ok(written)
}

fn bare(cursor: &mut Cursor, context: &mut Context, between_bars: bool) -> Read<Written> {
    let at = cursor.at;
    if let Some(reg) = register(cursor, context)? {
        return Ok(Written::new(reg, at));
    }
    if cursor.peek_word().eq_ignore_ascii_case("off") {
        cursor.word();
        return Ok(Written::new(Value::Off, at));
    }
    if let Some(float) = float(cursor) {
        return Ok(Written { float: Some(float), ..Written::new(0, at) });
    }
    let value = if between_bars { context.symbols.term(cursor)? } else { context.symbols.expression(cursor)? };
    Ok(Written::new(value.map_or_else(|| symbol(cursor.since(at), context), Value::Imm), at))
}

fn float(cursor: &mut Cursor) -> Option<f64> {
    let rest = cursor.rest();
    let length = rest.bytes().position(|byte| !matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-'));
    let text = &rest[..length.unwrap_or(rest.len())];
    let float = text.parse().ok().filter(|_| text.contains(['.', 'e', 'E']))?;
    cursor.advance(text.len());
    Some(float)
}

/// Splits `name@rel32@lo+4`. Any other expression is kept whole, as the name.
fn symbol(text: &str, context: &mut Context) -> Value {
    use Relocation::*;
    let relocations = [Abs32Lo, Abs32Hi, Rel32Lo, Rel32Hi, GotPcRel32Lo, GotPcRel32Hi];
    let split = relocations.into_iter().find_map(|relocation| {
        let (name, addend) = text.split_once(RELOCATIONS[relocation as usize])?;
        Some((name, relocation, if addend.is_empty() { 0 } else { addend.parse().ok()? }))
    });
    let (name, relocation, addend) = split.unwrap_or((text, None, 0));
    Value::Symbol { name: context.names.add_symbol(name), relocation, addend }
}

/// Takes a register, if there is one.
pub fn register(cursor: &mut Cursor, context: &Context) -> Read<Option<Reg>> {
    let (at, mut after) = (cursor.at, *cursor);
    let word = after.word();
    if !word.starts_with(|c: char| c.is_ascii_alphabetic())
        || word.bytes().any(|byte| byte.is_ascii_uppercase()) && context.symbols.is_defined(word)
    {
        return Ok(None);
    }
    let banks = [("v", Bank::Vgpr), ("s", Bank::Sgpr), ("acc", Bank::Agpr), ("a", Bank::Agpr), ("ttmp", Bank::Ttmp)];
    let numbered = banks.into_iter().find_map(|(prefix, bank)| Some((bank, after_prefix(word, prefix)?)));
    let (bank, first, last, suffix) = match numbered {
        Some((bank, "")) if after.eat(b'[') => {
            let first = context.symbols.within(&mut after, 0..=1023, "a register's number")?;
            let last = if after.eat(b':') {
                context.symbols.within(&mut after, 0..=1023, "a register's number")?
            } else {
                first
            };
            after.expect(b']')?;
            (bank, first, last, if after.peek() == b'.' { after.word() } else { "" })
        }
        Some((bank, rest))
            if let (digits, suffix) = rest.split_at(rest.find('.').unwrap_or(rest.len()))
                && let Ok(number) = digits.parse::<u32>() =>
        {
            (bank, number.into(), number.into(), suffix)
        }
        _ => {
            let special = SPECIAL_REGISTERS.iter().find(|known| known.0.eq_ignore_ascii_case(word));
            let Some(&(name, reg)) = special else { return Ok(None) };
            if !has_special(reg, context.target) {
                return fault(at, format!("{} has no register {name}", context.target.name()));
            }
            *cursor = after;
            return Ok(Some(reg));
        }
    };
    let half = match suffix {
        "" => Half::Whole,
        ".l" | ".L" => Half::Low,
        ".h" | ".H" => Half::High,
        _ => return Ok(None),
    };
    let (text, target) = (shortened(after.since(at)), context.target);
    if last < first || last - first >= 32 || last >= register_count(bank, target) {
        return fault(at, format!("{} has no register {text}", target.name()));
    }
    if half != Half::Whole && !(bank == Bank::Vgpr && first == last && target.has(Feature::True16)) {
        return fault(at, format!("{text} is not a register: only single VGPRs have halves, from GFX11 on"));
    }
    *cursor = after;
    Ok(Some(Reg::new(bank, first as u16, (last - first + 1) as u8).with_half(half)))
}

fn register_count(bank: Bank, target: &Target) -> i64 {
    match (bank, target.major()) {
        (Bank::Sgpr, 8 | 9) => 102,
        (Bank::Sgpr, 10..) => 106,
        (Bank::Sgpr, _) => 104,
        (Bank::Ttmp, 9..) => 16,
        (Bank::Ttmp, _) => 12,
        (Bank::Agpr, _) if !target.has(Feature::MaiInsts) => 0,
        _ => 256,
    }
}

fn has_special(reg: Reg, target: &Target) -> bool {
    let generations = match reg {
        Reg::MODE => return false,
        Reg::NULL => 10..=12,
        Reg::LDS_DIRECT => 6..=10,
        Reg::POPS_EXITING_WAVE_ID => 9..=10,
        _ if Reg::FLAT_SCRATCH.contains(reg) => 7..=9,
        _ if Reg::XNACK_MASK.contains(reg) => 8..=9,
        _ if Reg::TBA.contains(reg) || Reg::TMA.contains(reg) => 6..=8,
        _ if reg.index >= Reg::SHARED_BASE.index => 9..=12,
        _ => 6..=12,
    };
    generations.contains(&target.major())
}
