//! Reads what follows the operands.

use std::ops::RangeInclusive;

use super::cursor::{Cursor, Read, after_prefix, fault, shortened};
use super::instruction::Context;
use super::symbolic;
use crate::fields::names::{DIMENSIONS, DPP_CONTROLS, SCOPES, SDWA_SELECTS, SDWA_UNUSED, temporal_hint};
use crate::print::{Selector, selector_of, source_count};
use crate::{Class, Encoding, Feature, Format, Modifiers, Op, Target, buffer_formats, cache, op};

#[rustfmt::skip]
const FLAGS: [&str; 29] = [
    "offen", "idxen", "addr64", "glc", "slc", "dlc", "scc", "sc0", "sc1", "nt", "lds", "gds", "tfe", "clamp", "high",
    "unorm", "da", "r128", "a16", "d16", "lwe", "done", "compr", "vm", "row_en", "row_mirror", "row_half_mirror",
    "noglc", "noslc",
];

/// Whether a modifier starts here, not an operand.
pub fn starts_here(mut cursor: Cursor, op: Op) -> bool {
    let word = cursor.word();
    // `scc` is also a register, and `a16` an AGPR.
    let is_register = |flag| flag == "scc" && !op.is(Class::VMEM) || flag == "a16" && op.format() != Format::Image;
    match cursor.peek() {
        b':' => !word.is_empty() && !cursor.rest().starts_with("::"),
        b'@' => false,
        // Most operands are registers or numbers, and need no search.
        _ if matches!(word.as_bytes(), [] | [b'v' | b's'] | [b'v' | b's', b'0'..=b'9', ..] | [b'0'..=b'9', ..]) => {
            false
        }
        b',' if !op.is(Class::VMEM) => false,
        _ => FLAGS.iter().any(|&flag| flag.eq_ignore_ascii_case(word) && !is_register(flag)),
    }
}

/// The modifiers of one instruction, as they are read.
pub struct Reader<'a> {
    op: Op,
    pub modifiers: Modifiers,
    /// DPP or SDWA, if a modifier belongs to one.
    pub encoding: Option<Encoding>,
    /// The name of the temporal hint and its place. Its meaning depends on the scope, which comes later.
    hint: Option<(&'a str, usize)>,
}

impl<'a> Reader<'a> {
    pub fn new(op: Op, target: &Target) -> Reader<'a> {
        let mut modifiers = Modifiers::default();
        if op.is(Class::PACKED | Class::MFMA) {
            modifiers.op_sel_hi = (1 << source_count(op)) - 1;
        }
        modifiers.sdwa.dst_unused = crate::SdwaUnused::Preserve;
        modifiers.wait_vm_vsrc = u8::from(target.major() < 12 && op.format() == Format::Ldsdir);
        modifiers.gds =
            op.format() == Format::Ds && ["ds_gws", "ds_ordered"].iter().any(|name| op.name().starts_with(name));
        Reader { op, modifiers, encoding: None, hint: None }
    }

    pub fn finish(mut self, encoding: Encoding) -> Read<Modifiers> {
        if encoding != Encoding::Sdwa {
            self.modifiers.sdwa = Default::default();
        }
        let Some((name, at)) = self.hint else { return Ok(self.modifiers) };
        let is_named = |policy| {
            temporal_hint(self.op, policy).is_some_and(|(kind, hint)| {
                after_prefix(name, kind).is_some_and(|rest| {
                    rest.eq_ignore_ascii_case(hint) || hint == "RETURN" && rest.eq_ignore_ascii_case("RT_RETURN")
                })
            })
        };
        match (0..8).map(|hint| self.modifiers.cache | hint).find(|&policy| is_named(policy)) {
            Some(cache) => Ok(Modifiers { cache, ..self.modifiers }),
            None if name.eq_ignore_ascii_case("TH_DEFAULT") => Ok(self.modifiers),
            None => fault(at, format!("{} is no hint for this instruction at this scope", shortened(name))),
        }
    }

    pub fn read(&mut self, cursor: &mut Cursor<'a>, context: &Context) -> Read<()> {
        let (at, word) = (cursor.at, cursor.word());
        let name = word.to_ascii_lowercase();
        let has_value = cursor.eat(b':');
        let is_taken = match self.op.is(Class::VALU) {
            true if self.dpp(&name, cursor, context)? => true,
            true if has_value => self.vector(&name, cursor, context)?,
            false if has_value => self.memory(&name, cursor, context)?,
            _ => self.flag(&name, context.target),
        };
        if is_taken {
            return Ok(());
        }
        let (mnemonic, chip) = (self.op.mnemonic(context.target), context.target.name());
        fault(at, format!("{mnemonic} takes no '{}' on {chip}", shortened(word)))
    }

    fn flag(&mut self, name: &str, target: &Target) -> bool {
        let (m, op, format, major) = (&mut self.modifiers, self.op, self.op.format(), target.major());
        let is_buffer = matches!(format, Format::Mubuf | Format::Mtbuf);
        let has_policy = op.is(Class::VMEM | Class::SMEM) && major < 12;
        let is_cdna3 = target.has(Feature::Gfx940Insts) && op.is(Class::VMEM);
        let policy = match name {
            "glc" if !is_cdna3 => cache::GLC,
            "slc" if !is_cdna3 => cache::SLC,
            "dlc" if major >= 10 => cache::DLC,
            "scc" if target.has(Feature::Gfx90aInsts) && !is_cdna3 => cache::SCC,
            "sc0" if is_cdna3 => cache::SC0,
            "nt" if is_cdna3 => cache::NT,
            "sc1" if is_cdna3 => cache::SC1,
            "noglc" | "noslc" => return has_policy,
            _ => 0,
        };
        m.cache |= policy;
        let (flag, is_allowed) = match name {
            "offen" => (&mut m.offen, is_buffer),
            "idxen" => (&mut m.idxen, is_buffer),
            "addr64" => (&mut m.addr64, is_buffer && major < 8),
            "lds" => (&mut m.lds, op.is(Class::VMEM) && op.is(Class::LOAD) && major < 11),
            "gds" => (&mut m.gds, format == Format::Ds),
            "tfe" => (&mut m.tfe, is_buffer || format == Format::Image),
            "clamp" => (&mut m.clamp, op.is(Class::CLAMP) || op.has_encoding(Encoding::Sdwa, target)),
            "high" => (&mut m.high, op.name().starts_with("v_interp")),
            "unorm" => (&mut m.unorm, format == Format::Image),
            "da" => (&mut m.da, format == Format::Image && major < 10),
            "r128" => (&mut m.r128, format == Format::Image),
            "a16" => (&mut m.a16, format == Format::Image && major >= 9),
            "d16" => (&mut m.d16, format == Format::Image && major >= 8),
            "lwe" => (&mut m.lwe, format == Format::Image),
            "done" => (&mut m.done, format == Format::Export),
            "compr" => (&mut m.compr, format == Format::Export && major < 11),
            "vm" => (&mut m.vm, format == Format::Export && major < 11),
            "row_en" => (&mut m.row_en, format == Format::Export && major >= 11),
            _ => return policy != 0 && has_policy,
        };
        *flag = true;
        is_allowed
    }

    fn memory(&mut self, name: &str, cursor: &mut Cursor<'a>, context: &Context) -> Read<bool> {
        let (m, op, format, target) = (&mut self.modifiers, self.op, self.op.format(), context.target);
        let has_hints = target.major() >= 12 && op.is(Class::VMEM | Class::SMEM);
        let up_to = |cursor: &mut Cursor, max: i64| context.symbols.within(cursor, 0..=max, name).map(|n| n as u8);
        match name {
            "offset" if op == op::DS_SWIZZLE_B32 && cursor.eat_call("swizzle") => {
                m.offset = symbolic::swizzle(cursor, context)? as i32;
            }
            "offset" if op.is(Class::VMEM | Class::SMEM | Class::DS) && !op.is(Class::TWO_OFFSETS) => {
                m.offset = context.symbols.within(cursor, offset_range(op, target), name)? as i32;
                m.explicit_offset = format == Format::Smem;
            }
            "offset0" if op.is(Class::TWO_OFFSETS) => m.offset = up_to(cursor, 255)?.into(),
            "offset1" if op.is(Class::TWO_OFFSETS) => m.offset1 = up_to(cursor, 255)?,
            "th" if has_hints => self.hint = Some((cursor.at, cursor.word())).map(|(at, name)| (name, at)),
            "scope" if has_hints => m.cache |= (cursor.choice(SCOPES, "a scope such as SCOPE_DEV")? as u8) << 3,
            "format" if format == Format::Mtbuf => m.format = Some(symbolic::buffer_format(cursor, context)?),
            "dfmt" | "nfmt" if format == Format::Mtbuf => {
                let known = buffer_formats(target).find(|known| Some(known.0) == m.format);
                let (_, data, number) = known.unwrap_or((0, 1, 0));
                let wanted = if name == "dfmt" { (up_to(cursor, 15)?, number) } else { (data, up_to(cursor, 7)?) };
                m.format = buffer_formats(target).find(|known| (known.1, known.2) == wanted).map(|known| known.0);
            }
            "dmask" if format == Format::Image => m.dmask = up_to(cursor, 15)?,
            "dim" if format == Format::Image && target.major() >= 10 => {
                cursor.advance(if after_prefix(cursor.rest(), "SQ_RSRC_IMG_").is_some() { 12 } else { 0 });
                m.dim = cursor.choice(DIMENSIONS, "a dimension such as SQ_RSRC_IMG_2D")? as u8;
            }
            "wait_vdst" | "wait_va_vdst" if format == Format::Ldsdir => m.wait_vdst = up_to(cursor, 15)?,
            "wait_vm_vsrc" if format == Format::Ldsdir && target.major() >= 12 => m.wait_vm_vsrc = up_to(cursor, 1)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn vector(&mut self, name: &str, cursor: &mut Cursor, context: &Context) -> Read<bool> {
        let (m, op) = (&mut self.modifiers, self.op);
        let up_to = |cursor: &mut Cursor, max: i64| context.symbols.within(cursor, 0..=max, name).map(|n| n as u8);
        let bits = |cursor: &mut Cursor| list(cursor, context, 1..=4, 1).map(|bits| bits as u8);
        let select = |cursor: &mut Cursor| {
            cursor
                .choice(SDWA_SELECTS.map(|select| select.0), "BYTE_0 to BYTE_3, WORD_0, WORD_1 or DWORD")
                .map(|index| SDWA_SELECTS[index].1)
        };
        let is_packed = op.is(Class::PACKED | Class::MIX | Class::MFMA);
        match name {
            "mul" if op.is(Class::OMOD) => m.omod = cursor.choice(["1", "2", "4"], "1, 2 or 4")? as u8,
            "div" if op.is(Class::OMOD) => m.omod = 3 * cursor.choice(["1", "2"], "1 or 2")? as u8,
            "op_sel" if op.is(Class::OP_SEL) || op == op::V_CNDMASK_B16 => {
                let (bits, sources) = (bits(cursor)?, source_count(op));
                let lists_result = !is_packed && !op.name().starts_with("v_permlane");
                m.op_sel = if lists_result { bits & ((1 << sources) - 1) | (bits >> sources & 1) << 3 } else { bits };
            }
            "op_sel_hi" if is_packed => m.op_sel_hi = bits(cursor)?,
            "neg_lo" if is_packed => m.neg_lo = bits(cursor)?,
            "neg_hi" if is_packed => m.neg_hi = bits(cursor)?,
            "neg" if op.is(Class::MFMA) => m.blgp = bits(cursor)?,
            "cbsz" if op.is(Class::MFMA) => m.cbsz = up_to(cursor, 7)?,
            "abid" if op.is(Class::MFMA) => m.abid = up_to(cursor, 15)?,
            "blgp" if op.is(Class::MFMA) => m.blgp = up_to(cursor, 7)?,
            "bitop3" if selector_of(op) == Selector::Bitop3 => m.selector = up_to(cursor, 255)?,
            "index_key" if selector_of(op) == Selector::IndexKey => m.selector = up_to(cursor, 3)?,
            "byte_sel" if op.name().contains("p8") || op.name().contains("bf8") => m.selector = up_to(cursor, 3)?,
            "wait_exp" if op.format() == Format::Vinterp => m.wait_exp = up_to(cursor, 7)?,
            "row_mask" => m.dpp.row_mask = up_to(cursor, 15)?,
            "bank_mask" => m.dpp.bank_mask = up_to(cursor, 15)?,
            // Old listings spell the set bit `bound_ctrl:0`.
            "bound_ctrl" => m.dpp.bound_ctrl = up_to(cursor, 1)? <= 1,
            "fi" => m.dpp.fetch_inactive = up_to(cursor, 1)? == 1,
            "dst_sel" => m.sdwa.dst_sel = select(cursor)?,
            "src0_sel" => m.sdwa.src_sel[0] = select(cursor)?,
            "src1_sel" => m.sdwa.src_sel[1] = select(cursor)?,
            "dst_unused" => {
                m.sdwa.dst_unused = SDWA_UNUSED
                    [cursor.choice(SDWA_UNUSED.map(|unused| unused.0), "UNUSED_PAD, UNUSED_SEXT or UNUSED_PRESERVE")?]
                .1
            }
            _ => return Ok(false),
        }
        if matches!(name, "dst_sel" | "src0_sel" | "src1_sel" | "dst_unused") {
            self.encoding = Some(Encoding::Sdwa);
        }
        Ok(true)
    }

    fn dpp(&mut self, name: &str, cursor: &mut Cursor, context: &Context) -> Read<bool> {
        let (dpp, at) = (&mut self.modifiers.dpp, cursor.at);
        let mut controls = DPP_CONTROLS.iter().filter(|control| {
            control.name == name && (control.generations.0..=control.generations.1).contains(&context.target.major())
        });
        dpp.control = match (name, controls.clone().next()) {
            ("quad_perm", _) => list(cursor, context, 4..=4, 2)?,
            ("dpp8", _) if context.target.has(Feature::Dpp8) => list(cursor, context, 8..=8, 3)?,
            (_, Some(control)) if control.arguments.is_none() => control.base,
            (_, Some(_)) => {
                let argument = context.symbols.within(cursor, 0..=31, name)? as u32;
                let code = controls.find_map(|control| {
                    let (first, last) = control.arguments?;
                    (first..=last).contains(&argument).then(|| control.base + argument - first)
                });
                code.map_or_else(|| fault(at, format!("{name} can't be {argument}")), Ok)?
            }
            _ => return Ok(false),
        };
        dpp.dpp8 = name == "dpp8";
        self.encoding = Some(Encoding::Dpp);
        Ok(true)
    }
}

/// `[a,b,c]` as fields of `width` bits each.
fn list(cursor: &mut Cursor, context: &Context, counts: RangeInclusive<u32>, width: u32) -> Read<u32> {
    cursor.expect(b'[')?;
    let mut bits = 0;
    for index in 0..*counts.end() {
        if index >= *counts.start() && cursor.peek() == b']' {
            break;
        }
        if index > 0 {
            cursor.expect(b',')?;
        }
        bits |= (context.symbols.within(cursor, 0..=(1 << width) - 1, "each entry")? as u32) << (index * width);
    }
    cursor.expect(b']').map(|()| bits)
}

/// The constant offsets that an instruction can encode.
pub fn offset_range(op: Op, target: &Target) -> RangeInclusive<i64> {
    let (bits, is_signed) = match (op.format(), target.major()) {
        (Format::Ds, _) => (16, false),
        (Format::Mubuf | Format::Mtbuf, 12..) => (23, false),
        (Format::Mubuf | Format::Mtbuf, _) | (Format::Flat, 9 | 11) => (12, false),
        (_, 12..) => (24, true),
        (Format::Smem, 6) => (8, false),
        (Format::Smem, 7) => (31, false),
        (Format::Smem, 8) => (20, false),
        (Format::Smem, _) => (21, true),
        (Format::Flat, 10) => (11, false),
        (Format::Global | Format::Scratch, 10) => (12, true),
        (Format::Global | Format::Scratch, _) => (13, true),
        _ => (0, false),
    };
    if is_signed { -1 << (bits - 1)..=(1 << (bits - 1)) - 1 } else { 0..=(1 << bits) - 1 }
}
