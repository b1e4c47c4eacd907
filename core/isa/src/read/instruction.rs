//! Reads one instruction: finds its operation, gives each written operand its place, and picks the encoding.

use smallvec::SmallVec;

use super::cursor::{Cursor, Read, fault, shortened};
use super::operand::{self, Written};
use super::{Symbols, modifiers, symbolic, validate};
use crate::{Accepts, Class, Encoding, Feature, Format, Function, Inst, Op, Operand, Reg, Role, Target, Value, op};

pub struct Context<'a> {
    pub target: &'a Target,
    pub symbols: &'a Symbols,
    /// Takes the symbols that operands name.
    pub names: &'a mut Function,
}

pub type Operands = SmallVec<[Written; 6]>;

pub fn read(text: &str, context: &mut Context) -> Read<Inst> {
    let mut cursor = Cursor::new(text);
    let mut inst = half(&mut cursor, context)?;
    if inst.encoding == Encoding::Dual {
        if !cursor.rest().starts_with("::") {
            return cursor.expected("'::' and a second v_dual instruction");
        }
        cursor.advance(2);
        let (at, second) = (cursor.at, half(&mut cursor, context)?);
        validate::pair(&inst, &second).or_else(|message| fault(at, message))?;
        inst.dual = Some(Box::new(second));
    }
    if !cursor.is_done() {
        return cursor.expected("the end of the instruction");
    }
    validate::constant_bus(&inst, context.target).or_else(|message| fault(0, message))?;
    Ok(inst)
}

/// The operation, and the encoding if the mnemonic names one.
fn mnemonic(cursor: &mut Cursor, target: &Target) -> Read<(Op, Option<Encoding>)> {
    let (at, word) = (cursor.at, cursor.peek_word());
    if word.is_empty() {
        return cursor.expected("an instruction");
    }
    cursor.advance(word.len());
    let mut name = word.to_ascii_lowercase();
    let suffixes = [
        ("_e32", Encoding::Native),
        ("_e64", Encoding::Vop3),
        ("_e64_dpp", Encoding::Vop3Dpp),
        ("_dpp", Encoding::Dpp),
        ("_sdwa", Encoding::Sdwa),
    ];
    let mut encoding = None;
    if name.starts_with("v_dual_") {
        name.replace_range(1..6, "");
        encoding = Some(Encoding::Dual);
    } else if let Some((suffix, named)) = suffixes.into_iter().find(|suffix| name.ends_with(suffix.0)) {
        name.truncate(name.len() - suffix.len());
        encoding = Some(named);
    }
    let found = Op::spelled(&name, target).filter(|op| op.format() != Format::Pseudo);
    match found {
        // LLVM lets `_e32` follow any instruction of one encoding.
        Some(op) if encoding == Some(Encoding::Native) && !op.is(Class::VALU) => Ok((op, None)),
        Some(op) if encoding.map_or(op.exists(target), |encoding| op.has_encoding(encoding, target)) => {
            Ok((op, encoding))
        }
        _ => {
            let elsewhere = Op::spelled_anywhere(&name).filter(|op| op.format() != Format::Pseudo);
            let (word, chip) = (shortened(word), target.name());
            let message = match elsewhere.max_by_key(|op| op.exists(target)) {
                None => format!("'{word}' is not an instruction"),
                Some(op) if found.is_none() && op.exists(target) => {
                    format!("{chip} has no {word}; it has {}", op.mnemonic(target))
                }
                Some(_) => format!("{chip} has no {word}"),
            };
            fault(at, message)
        }
    }
}

fn half(cursor: &mut Cursor, context: &mut Context) -> Read<Inst> {
    let (start, target) = (cursor.at, context.target);
    let (op, named_encoding) = mnemonic(cursor, target)?;
    let (mut written, mut reader) = (Operands::new(), modifiers::Reader::new(op, target));
    while !cursor.is_done() && !cursor.rest().starts_with("::") {
        let at = cursor.at;
        let role = op.info().operands.get(written.len()).map_or(Role::Src, |spec| spec.role);
        if let Some(bits) = symbolic::operand(role, cursor, context)? {
            written.push(Written::new(bits, at));
        } else if role != Role::Label && modifiers::starts_here(*cursor, op) {
            reader.read(cursor, context)?;
        } else if cursor.eat(b'[') {
            register_list(cursor, context, op.format() == Format::Image && written.len() == 1, &mut written)?;
        } else if written.len() < 20 {
            written.push(operand::read(cursor, context)?);
        } else {
            return cursor.expected("the end of the instruction");
        }
        cursor.eat(b',');
    }
    let written = placed(op, written, &mut reader.modifiers, target, start)?;
    let mut inst = Inst::new(op, Encoding::Native, written.iter().map(|written| written.operand));
    let typed = inst.typed_operands().zip(&written).map(|((_, spec), written)| written.typed(spec, target));
    inst.operands = typed.collect::<Read<_>>()?;
    let implied = reader.encoding;
    inst.modifiers = reader.finish(implied.or(named_encoding).unwrap_or_default())?;
    let candidates: &[Encoding] = match (named_encoding, implied) {
        (Some(Encoding::Dpp | Encoding::Vop3Dpp), None) => {
            return fault(start, "DPP needs a control, such as quad_perm");
        }
        (None | Some(Encoding::Dpp), Some(Encoding::Dpp)) => &[Encoding::Dpp, Encoding::Vop3Dpp],
        (Some(Encoding::Vop3 | Encoding::Vop3Dpp), Some(Encoding::Dpp)) => &[Encoding::Vop3Dpp],
        (None | Some(Encoding::Sdwa), Some(Encoding::Sdwa)) => &[Encoding::Sdwa],
        (Some(_), Some(_)) => return fault(start, "these modifiers belong to another encoding"),
        (Some(_), None) => named_encoding.as_slice(),
        (None, _) => &[Encoding::Native, Encoding::Vop3, Encoding::Sdwa],
    };
    validate::operands(&inst, target).or_else(|(index, message)| fault(written[index].at, message))?;
    let mut complaint = None;
    for &encoding in candidates.iter().filter(|&&encoding| op.has_encoding(encoding, target)) {
        inst.encoding = encoding;
        match validate::encoding(&inst, target) {
            Ok(()) => return Ok(inst),
            Err(message) if encoding != Encoding::Sdwa || complaint.is_none() => complaint = Some(message),
            Err(_) => {}
        }
    }
    fault(
        start,
        complaint
            .map_or_else(|| format!("{} lacks this encoding on {}", op.mnemonic(target), target.name()), String::from),
    )
}

/// What follows `[`: the addresses of an image instruction, or the registers of one tuple.
fn register_list(cursor: &mut Cursor, context: &Context, is_addresses: bool, written: &mut Operands) -> Read<()> {
    for index in 0..16 {
        let at = cursor.at;
        let Some(reg) = operand::register(cursor, context)? else { return cursor.expected("a register") };
        match written.last_mut().map(|last| &mut last.operand.value) {
            Some(Value::Reg(tuple)) if index > 0 && !is_addresses => {
                if tuple.part(tuple.width.into(), 1) != reg {
                    return fault(at, "the registers of a list must be consecutive");
                }
                tuple.width += 1;
            }
            _ => written.push(Written::new(reg, at)),
        }
        if !cursor.eat(b',') {
            break;
        }
    }
    cursor.expect(b']')
}

/// One operand for each of the table's, with those that the text may leave out filled in.
fn placed(
    op: Op,
    mut written: Operands,
    modifiers: &mut crate::Modifiers,
    target: &Target,
    at: usize,
) -> Read<Operands> {
    let (specs, given) = (op.info().operands, written.len());
    let hides_result = op.format() == Format::Vopc
        && op.info().writes.contains(crate::Implicit::EXEC)
        && target.has(Feature::NoSdstCmpx);
    let optional = |spec: &crate::OperandSpec| match spec.role {
        Role::MaskOut if hides_result => Some(Operand::ABSENT),
        Role::MaskOut | Role::MaskIn => Some(target.vcc().into()),
        Role::Address if op == op::BUFFER_STORE_LDS_DWORD => Some(Operand::OFF),
        Role::Dst if !op.is(Class::ATOMIC) && !modifiers.lds => None,
        _ => spec.accepts.contains(Accepts::ABSENT).then_some(Operand::ABSENT),
    };
    for (index, spec) in specs.iter().enumerate() {
        let is_missing = written.len() < specs.len() && index <= written.len();
        if let Some(operand) = optional(spec).filter(|_| is_missing) {
            written.insert(index, Written::new(operand, at));
        }
    }
    let is_list = op.format() == Format::Image && target.has(Feature::NsaEncoding) && written.len() > specs.len();
    if written.len() != specs.len() && !is_list || hides_result && given == specs.len() {
        let (name, wanted) = (op.mnemonic(target), specs.len() - usize::from(hides_result));
        return fault(at, format!("{name} takes {wanted} operand{}, not {given}", if wanted == 1 { "" } else { "s" }));
    }
    if let Some(last) = written
        .last_mut()
        .filter(|_| op.format() == Format::Smem && specs.last().is_some_and(|spec| spec.role == Role::ScalarOffset))
        && let Some(offset) = last.operand.imm()
    {
        let range = modifiers::offset_range(op, target);
        if !range.contains(&offset) {
            return fault(last.at, format!("the offset must be from {} to {}", range.start(), range.end()));
        }
        (modifiers.offset, last.operand) = (offset as i32, Operand::ABSENT);
    }
    // Disassemblers print the result of a load into LDS, which has none.
    if modifiers.lds && specs.first().is_some_and(|spec| spec.role == Role::Dst) {
        written[0].operand = Operand::ABSENT;
    }
    if written.first().and_then(|first| first.operand.reg()) == Some(Reg::SCC) && specs[0].is_written() {
        return fault(written[0].at, "scc can't be named as a result");
    }
    Ok(written)
}
