//! Loads, stores and atomics.

use wavelens_isa::{Feature, Format, Op, cache, op};
use wavelens_mir::{Inst, InstFlags, Memory, MemoryFlags, Operand, Phys, Sub, inst, space};

use super::address::Address;
use super::*;

fn family_of(format: Format) -> &'static str {
    match format {
        Format::Ds => "ds",
        Format::Flat => "flat",
        Format::Global => "global",
        Format::Scratch => "scratch",
        _ => "buffer",
    }
}

fn atomic_type((_, kind): (&str, char), bits: u32) -> String {
    match kind {
        'h' => "f16".into(),
        'B' => "bf16".into(),
        _ => format!("{kind}{bits}"),
    }
}

pub fn atomic_operation(env: &Env, family: &str, atomic: (&str, char), bits: u32) -> Option<Op> {
    let (name, ty) = (atomic.0, atomic_type(atomic, bits));
    let older = if name == "sub_clamp" { "csub_u32".into() } else { format!("f{name}_x2") };
    let is_older = name == "sub_clamp" || ty == "f64";
    env.find_op(
        [format!("{family}_atomic_{name}_{ty}")]
            .into_iter()
            .chain(is_older.then(|| format!("{family}_atomic_{older}"))),
    )
}

/// Where a short value goes to or comes from in its register.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Half {
    Whole,
    Low,
    High,
}

fn transfer(format: Format, stores: bool, access: &Access, half: Half) -> Option<Op> {
    let size = match (access.bytes, access.extension) {
        (1, _) if stores => "b8",
        (2, _) if stores || half != Half::Whole && format != Format::Ds => "b16",
        (1, N::Sext) => "i8",
        (2, N::Sext) if half == Half::Whole => "i16",
        (1, _) => "u8",
        (2, _) => "u16",
        (bytes, _) => *["b32", "b64", "b96", "b128"].get((bytes as usize / 4).checked_sub(1)?)?,
    };
    let (verb, place) = (if stores { "_store_" } else { "_load_" }, ["", "d16", "d16_hi"][half as usize]);
    let gap = if half == Half::Whole { "" } else { "_" };
    let tail = if format == Format::Ds { [size, gap, place] } else { [place, gap, size] };
    Op::named(&[family_of(format), verb, tail[0], tail[1], tail[2]].concat())
}

fn scalar_load_operation(is_buffer: bool, bytes: u32, extension: N) -> Option<Op> {
    use op::*;
    let ops = match (bytes, extension) {
        (1, N::Sext) => [S_LOAD_I8, S_BUFFER_LOAD_I8],
        (2, N::Sext) => [S_LOAD_I16, S_BUFFER_LOAD_I16],
        (1, _) => [S_LOAD_U8, S_BUFFER_LOAD_U8],
        (2, _) => [S_LOAD_U16, S_BUFFER_LOAD_U16],
        (4, _) => [S_LOAD_B32, S_BUFFER_LOAD_B32],
        (8, _) => [S_LOAD_B64, S_BUFFER_LOAD_B64],
        (12, _) => [S_LOAD_B96, S_BUFFER_LOAD_B96],
        (16, _) => [S_LOAD_B128, S_BUFFER_LOAD_B128],
        (32, _) => [S_LOAD_B256, S_BUFFER_LOAD_B256],
        (64, _) => [S_LOAD_B512, S_BUFFER_LOAD_B512],
        _ => return None,
    };
    Some(ops[usize::from(is_buffer)])
}

impl<'d> Selector<'d> {
    pub(super) fn memory(&self, v: V<'d>) -> Option<Operand> {
        match v.op() {
            N::Load(_) if v.is_scalar_load() => {
                let access = v.access();
                let mut load =
                    inst!(scalar_load_operation(false, access.bytes, access.extension)?, []).accessing(access.memory);
                self.address_scalar_load(&mut load, v.arg(0));
                Some(self.finish_access(load, Some(self.scalar_load_class(v.ty()))))
            }
            N::ScalarBuffer(cache, bytes) => {
                let size = u32::from(bytes) * v.ty().count();
                let flags = MemoryFlags::LOAD | MemoryFlags::INVARIANT | MemoryFlags::DEREFERENCEABLE;
                let mut load = inst!(scalar_load_operation(true, size, N::Zext)?, []).accessing(Memory::new(
                    flags,
                    0,
                    size,
                    size.next_power_of_two().max(4),
                ));
                load.modifiers.cache = cache;
                self.address_scalar_buffer(&mut load, v.arg(0), v.arg(1));
                Some(self.finish_access(load, Some(self.scalar_load_class(v.ty()))))
            }
            N::Load(_) => self.load(v),
            N::Store(_) => self.store(v),
            N::Atomic(_) => self.atomic(v),
            N::Buffer(index) => Some(self.buffer(v, self.dag.template(index))),
            N::Permute(op) => {
                let address = self.lds_address(v.arg(0), &|offset| u16::try_from(offset).is_ok());
                Some(
                    self.put(
                        inst!(op, [], address.vector, v.arg(1))
                            .modified(|modifiers| modifiers.offset = address.offset as i32),
                    ),
                )
            }
            _ => None,
        }
    }

    fn scalar_load_class(&self, ty: Ty) -> Class {
        let class = self.env.class(ty, false);
        if class.dwords() <= 2 { class.with(Constraints::NO_M0 | Constraints::NO_EXEC) } else { class }
    }

    /// Gives an access its result, and M0 the size of the LDS where the target wants that.
    fn finish_access(&self, mut inst: Inst, class: Option<Class>) -> Operand {
        let result = class.map(|class| self.temp(class));
        inst.defs.extend(result);
        // A load that crosses a page may be replayed after part of its result has arrived.
        let may_be_replayed = self.env.target.may_replay() && inst.format() == Format::Smem;
        if may_be_replayed && inst.memory[0].size > inst.memory[0].align.max(4) {
            inst.defs[0].flags |= OperandFlags::EARLY_CLOBBER;
        }
        let is_global_share = inst.memory.first().is_some_and(|memory| memory.space == space::REGION);
        let mut limit = None;
        if inst.format() == Format::Ds && (self.env.generation < 9 || is_global_share) {
            inst.modifiers.gds = is_global_share;
            inst.flags |= InstFlags::READS_M0;
            limit =
                Some(inst!(op::S_MOV_B32, [Phys::M0], if is_global_share { i64::from(self.env.gds_size) } else { -1 }));
        }
        self.push_effect(Unit::default(), limit.into_iter().chain([inst]));
        result.unwrap_or(Operand::ABSENT)
    }

    fn addressed(&self, op: Op, address: Address, data: &[Operand], memory: Memory) -> Inst {
        let mut inst = inst!(op, []).accessing(memory);
        if address.format == Format::Mubuf {
            inst.uses.extend(data.iter().copied().chain([address.vector, address.base, address.scalar_offset]));
            (inst.modifiers.addr64, inst.modifiers.offen) =
                (address.is_addr64, !address.is_addr64 && address.vector != Operand::OFF);
        } else {
            inst.uses.push(address.vector);
            inst.uses.extend_from_slice(data);
            inst.uses.extend(matches!(address.format, Format::Global | Format::Scratch).then_some(address.base));
        }
        inst.modified(|modifiers| modifiers.offset = address.offset as i32)
    }

    /// An LDS access that is aligned only to half its size goes as two.
    fn paired_access(&self, address: V<'d>, access: &Access, stores: bool) -> Option<(Op, Address, u8)> {
        let is_lds = matches!(access.memory.space, space::LOCAL | space::REGION);
        let (align, size) = (access.memory.align, i64::from(access.bytes / 2));
        let goes_whole = align >= access.bytes || self.env.has_unaligned_lds() && align < 4;
        if !is_lds || !matches!(access.bytes, 8 | 16) || goes_whole || i64::from(align) < size {
            return None;
        }
        let address = self.lds_address(address, &|offset| offset % size == 0 && (0..255).contains(&(offset / size)));
        let ops = [[op::DS_LOAD_2ADDR_B32, op::DS_STORE_2ADDR_B32], [op::DS_LOAD_2ADDR_B64, op::DS_STORE_2ADDR_B64]];
        let first = address.offset / size;
        Some((ops[usize::from(size == 8)][usize::from(stores)], Address { offset: first, ..address }, first as u8 + 1))
    }

    fn load(&self, v: V<'d>) -> Option<Operand> {
        let (access, class) = (v.access(), self.env.class(v.ty(), true));
        if let Some((op, address, second)) = self.paired_access(v.arg(0), &access, false) {
            let load = self.addressed(op, address, &[], access.memory).modified(|modifiers| modifiers.offset1 = second);
            return Some(self.finish_access(load, Some(class)));
        }
        let address = self.vector_address(v.arg(0), access.memory.space);
        let half = if class == Class::V16 && address.format != Format::Mubuf { Half::Low } else { Half::Whole };
        let load = self.addressed(transfer(address.format, false, &access, half)?, address, &[], access.memory);
        Some(match half {
            Half::Whole if class == Class::V16 => self.low_half(self.finish_access(load, Some(Class::V32))),
            _ => self.finish_access(load, Some(class)),
        })
    }

    /// A load whose only use is as one lane of a pair writes that half of the pair's register.
    pub(super) fn load_into_half(&self, low: V<'d>, high: V<'d>) -> Option<Operand> {
        if !self.env.target.d16_preserves_other_half() || self.env.true16 {
            return None;
        }
        let as_load = |lane: V<'d>, other: V<'d>| {
            let load = lane.uncast();
            let fits =
                load.is_load() && lane.single() && load.single() && load.access().is_simple() && !load.is_scalar_load();
            (fits && other.is_ready_at(load.place().epoch, 0)).then_some(load)
        };
        let (load, half, rest) = match as_load(high, low) {
            Some(load) => (load, Half::High, Operand::from(low)),
            None => {
                let load = as_load(low, high)?;
                let rest = match high.k() {
                    Some(bits) => self.scalar_constant((bits << 16) as i64),
                    None if high.is_undef() => self.undefined(Class::V32),
                    None => high.as_high_half()?.into(),
                };
                (load, Half::Low, rest)
            }
        };
        let (access, pair) = (load.access(), self.current.replace(load));
        let address = self.vector_address(load.arg(0), access.memory.space);
        let mut inst = self.addressed(transfer(address.format, false, &access, half)?, address, &[], access.memory);
        inst.uses.push(rest.tied());
        let result = self.finish_access(inst, Some(Class::V32));
        self.current.set(pair);
        Some(result)
    }

    fn store(&self, v: V<'d>) -> Option<Operand> {
        let (value, access) = (v.arg(0), v.access());
        if let Some((op, address, second)) = self.paired_access(v.arg(1), &access, true) {
            let dwords = access.bytes / 8;
            let data = [0, dwords].map(|first| {
                self.part(value, Sub::dwords(first, dwords), self.env.class(I32.times(dwords), value.divergent()))
            });
            let store =
                self.addressed(op, address, &data, access.memory).modified(|modifiers| modifiers.offset1 = second);
            return Some(self.finish_access(store, None));
        }
        let is_banked_first = self.env.options.global_isel && !value.divergent() && !self.env.true16;
        let banked =
            is_banked_first.then(|| self.pseudo(inst!(Opcode::Copy, [], value), self.env.class(value.ty(), true)));
        let address = self.vector_address(v.arg(1), access.memory.space);
        let shifted = value
            .by(N::Srl, 16)
            .filter(|_| value.ty() == I32)
            .or_else(|| value.as_high_half().filter(|_| !self.env.true16));
        let (half, data) = match shifted.filter(|_| access.bytes <= 2 && self.env.generation >= 9) {
            Some(whole) => (Half::High, whole.into()),
            None if value.ty().size() == 16 && self.env.true16 => match address.format {
                Format::Mubuf => (Half::Whole, self.widened(value, I32)),
                _ => (Half::Whole, self.pseudo(inst!(Opcode::Copy, [], value), Class::V16)),
            },
            None => (Half::Whole, banked.unwrap_or(value.into())),
        };
        let store = self.addressed(transfer(address.format, true, &access, half)?, address, &[data], access.memory);
        Some(self.finish_access(store, None))
    }

    fn atomic(&self, v: V<'d>) -> Option<Operand> {
        let (access, ty, returns) = (v.access(), v.ty(), v.uses() > 0);
        let address = self.vector_address(v.arg(0), access.memory.space);
        let (name, class) = (access.atomic.0, self.env.class(ty, true));
        if address.format == Format::Ds {
            let returns = returns || name == "swap";
            let stems = match name {
                "swap" => ["storexchg"; 2],
                "cmpswap" => ["cmpstore", "cmpst"],
                _ => [name; 2],
            };
            let (infix, suffix) = (if returns { "_rtn" } else { "" }, atomic_type(access.atomic, ty.size()));
            let op = self.env.find_op(stems.map(|stem| format!("ds_{stem}{infix}_{suffix}")))?;
            let mut data: Vec<Operand> = v.args()[1..].iter().map(|&arg| arg.into()).collect();
            if self.env.generation < 11 {
                data.reverse();
            }
            return Some(
                self.finish_access(self.addressed(op, address, &data, access.memory), returns.then_some(class)),
            );
        }
        let op = atomic_operation(self.env, family_of(address.format), access.atomic, ty.size())?;
        let dwords = ty.dwords();
        let mut data = match v.arity() {
            3 => self.sequence(
                Class::vgpr(2 * dwords),
                [(v.arg(1).into(), Sub::dwords(0, dwords)), (v.arg(2).into(), Sub::dwords(dwords, dwords))],
            ),
            _ => v.arg(1).into(),
        };
        let returns = returns || name == "sub_clamp" && self.env.generation < 12;
        let is_tied = returns && address.format == Format::Mubuf;
        data.flags.set(OperandFlags::TIED, is_tied);
        let mut inst = self.addressed(op, address, &[data], access.memory);
        inst.modifiers.cache = if returns { cache::GLC } else { 0 };
        Some(match is_tied && v.arity() == 3 {
            true => self.part(self.finish_access(inst, Some(Class::vgpr(2 * dwords))), Sub::dwords(0, dwords), class),
            false => self.finish_access(inst, returns.then_some(class)),
        })
    }

    /// The offset's constant part goes into the instruction as far as it fits.
    fn split_buffer_offset(&self, offset: V<'d>) -> (Option<Operand>, i64) {
        let (base, constant) = match (offset.k(), offset.as_offset()) {
            (Some(constant), _) => (None, constant as i64),
            (_, Some((base, constant))) => (Some(base), constant & 0xffff_ffff),
            _ => (Some(offset), 0),
        };
        let fitting = if constant > i32::MAX.into() { 0 } else { constant & self.env.max_buffer_offset() };
        match (base, constant - fitting) {
            (base, 0) => (base.map(Operand::from), fitting),
            (None, rest) => (Some(self.vector_constant(rest)), fitting),
            (Some(_), _) if fitting == 0 => (Some(offset.into()), 0),
            (Some(base), rest) if base.divergent() => {
                (Some(valu!(self, self.vector_add(false), base, self.scalar_constant(rest))), fitting)
            }
            (Some(base), rest) => (Some(salu!(self, op::S_ADD_I32, base, self.scalar_constant(rest))), fitting),
        }
    }

    fn buffer(&self, v: V<'d>, mut template: Template) -> Operand {
        let (mut inst, class, args) = (template.insts.remove(0), template.outputs[0], v.args());
        // A load into LDS adds its constant to both addresses.
        let (offset, constant) = if inst.modifiers.lds && !args[2].is(0) {
            (Some(args[2].into()), 0)
        } else {
            self.split_buffer_offset(args[2])
        };
        let address = match (inst.modifiers.idxen, offset) {
            (true, Some(offset)) => self.pair(true, args[1], offset),
            (true, None) => args[1].into(),
            (false, offset) => offset.unwrap_or(Operand::OFF),
        };
        let is_null = self.env.has(Feature::RestrictedSoffset) && args[3].is(0);
        let returns = v.ty() != VOID && (v.uses() > 0 || !inst.is(OpClass::ATOMIC));
        let is_tied = returns && inst.is(OpClass::ATOMIC);
        let fills_lds = inst.modifiers.lds;
        inst.uses.extend(
            args.get(4)
                .filter(|_| !fills_lds)
                .map(|&data| if is_tied { Operand::from(data).tied() } else { data.into() }),
        );
        inst.uses.extend([address, args[0].into(), if is_null { Phys::NULL.into() } else { args[3].into() }]);
        if inst.modifiers.tfe {
            let zero = self.vector_constant(0);
            inst.uses.push(self.sequence(class, (0..class.dwords()).map(|at| (zero, Sub::dword(at)))).tied());
        }
        let modifiers = &mut inst.modifiers;
        (modifiers.offen, modifiers.offset) = (offset.is_some(), modifiers.offset + constant as i32);
        modifiers.cache |= if is_tied { cache::GLC } else { 0 };
        if fills_lds {
            self.push_effect(Unit::default(), [Inst::copy(Phys::M0, args[4]), inst]);
            return Operand::ABSENT;
        }
        let result = self.finish_access(inst, returns.then_some(class));
        match returns && class.dwords() > v.ty().dwords() {
            true => self.part(result, Sub::dwords(0, v.ty().dwords()), Class::vgpr(v.ty().dwords())),
            false => result,
        }
    }
}
