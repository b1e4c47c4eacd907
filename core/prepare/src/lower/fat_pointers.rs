//! Splits each buffer fat pointer into a resource and an offset, and accesses through one into buffer intrinsics.

use crate::prelude::*;
use Opcode::*;

const FAT: Type = Type::ptr(space::BUFFER_FAT_POINTER);
const RESOURCE: Type = Type::ptr(space::BUFFER_RESOURCE);
/// How a fat pointer is passed and returned.
const PARTS: Type = Type::Pair(Scalar::Ptr(space::BUFFER_RESOURCE), Scalar::Int(32));
const BITS: Type = Type::int(160);
const VOLATILE: i64 = 1 << 31;

struct Splitter<'a, 'f> {
    env: Env<'a>,
    b: Builder<'f>,
    parts: FxHashMap<Value, [Value; 2]>,
}

/// The pieces in which the buffer instructions can move a scalar or vector, each with its offset.
fn pieces(ty: Type) -> Vec<(Type, u32)> {
    let bytes = ty.bits().div_ceil(8);
    if matches!(ty.element_bits(), 16 | 32 | 64 | 128)
        && matches!(bytes, 2 | 4 | 8 | 12 | 16)
        && (bytes, ty.element_bits()) != (12, 16)
        && ty != Type::int(128)
    {
        return vec![(ty, 0)];
    }
    let mut at = 0;
    let next = || {
        let size = [16, 12, 8, 4, 2, 1].into_iter().find(|&size| size <= bytes - at)?;
        at += size;
        Some((if size > 4 { Type::Vector(Scalar::Int(32), size / 4) } else { Type::int(size * 8) }, at - size))
    };
    std::iter::from_fn(next).collect()
}

impl Splitter<'_, '_> {
    fn of(&self, pointer: Value) -> [Value; 2] {
        let constant = if pointer.is_zero() {
            [Value::Zero(RESOURCE), Value::i32(0)]
        } else {
            [RESOURCE, Type::I32].map(Value::Poison)
        };
        self.parts.get(&pointer).copied().unwrap_or(constant)
    }

    fn bits_of(&self, pointer: Value) -> Value {
        let (b, [resource, offset]) = (&self.b, self.of(pointer));
        b.or(b.with_int(Shl, b.cast(PtrToInt, resource, BITS), 32), b.cast(ZExt, offset, BITS))
    }

    fn split_bits(&self, bits: Value) -> [Value; 2] {
        let (b, bits) = (&self.b, self.b.resize(bits, BITS, false));
        [
            b.cast(IntToPtr, b.cast(Trunc, b.with_int(LShr, bits, 32), Type::int(128)), RESOURCE),
            b.cast(Trunc, bits, Type::I32),
        ]
    }

    fn advance(&self, inst: &Inst) -> Option<[Value; 2]> {
        let (b, [resource, offset]) = (&self.b, self.of(inst.operand(0)));
        let (constant, terms) = alias::offsets(&self.env.module.types, &b.f(), inst.op, inst.operands())?;
        let flags = if inst.flags.contains(Flags::NUW)
            || inst.flags.contains(Flags::NUSW) && terms.is_empty() && constant >= 0
        {
            Flags::NUW
        } else {
            Flags::empty()
        };
        let scaled = |(index, stride)| {
            Some(b.resize(index, Type::I32, true))
                .map(|index| if stride == 1 { index } else { b.with_int(Mul, index, stride) })
        };
        let step = terms
            .into_iter()
            .filter_map(scaled)
            .chain(Some(Value::i32(constant)).filter(|_| constant != 0))
            .reduce(|x, y| b.add(x, y));
        Some([
            resource,
            step.map_or(offset, |step| if offset.is_zero() { step } else { b.flagged(Add, offset, step, flags) }),
        ])
    }

    fn call(&self, inst: &Inst, name: &str, ty: Type, data: &[Value], extra: u64) -> Value {
        let (b, [resource, offset]) = (&self.b, self.of(inst.address().unwrap_or(Value::TRUE)));
        let offset = if extra == 0 { offset } else { b.flagged(Add, offset, Value::i32(extra as i64), Flags::NUW) };
        let policy = Value::i32(if inst.flags.contains(Flags::VOLATILE) { VOLATILE } else { 0 });
        let arguments = [data, &[resource, offset, Value::i32(0), policy]].concat();
        b.emit(
            Inst::new_intrinsic(format!("amdgcn.raw.ptr.{name}"), ty, &arguments)
                .with_flags(inst.flags & (Flags::NONTEMPORAL | Flags::INVARIANT_LOAD)),
        )
    }

    fn load(&self, inst: &Inst, ty: Type, offset: u64) -> Option<Value> {
        let (b, types) = (&self.b, &self.env.module.types);
        if ty.is_aggregate() {
            return (0..types.member_count(ty)).try_fold(Value::Poison(ty), |whole, index| {
                let (member, at) = types.member(ty, index)?;
                Some(
                    b.emit(
                        Inst::new(InsertValue, ty, &[whole, self.load(inst, member, offset + at)?])
                            .with_indices(&[index as i32]),
                    ),
                )
            });
        }
        let (name, whole) = (
            if inst.access.ordering == Ordering::NotAtomic { "buffer.load" } else { "atomic.buffer.load" },
            Type::int(ty.bits().next_multiple_of(8)),
        );
        let load = |&(piece, at): &(Type, u32)| self.call(inst, name, piece, &[], offset + u64::from(at));
        let placed = |piece: &(Type, u32)| {
            b.with_int(
                Shl,
                b.cast(ZExt, b.cast(BitCast, load(piece), Type::int(piece.0.bits())), whole),
                i64::from(piece.1) * 8,
            )
        };
        Some(match &pieces(ty)[..] {
            [only] if only.0.bits() == ty.bits() => b.reinterpret(load(only), ty),
            all if ty.is_vector() && ty.bits().is_multiple_of(32) => {
                let words: Vec<_> = all.iter().flat_map(|piece| b.lanes(load(piece))).collect();
                b.reinterpret(b.gather(Type::Vector(Scalar::Int(32), words.len() as u32), &words), ty)
            }
            all => b.reinterpret(
                b.cast(Trunc, all.iter().map(placed).reduce(|x, y| b.or(x, y))?, Type::int(ty.bits())),
                ty,
            ),
        })
    }

    fn store(&self, inst: &Inst, value: Value, offset: u64) {
        let (b, types, ty) = (&self.b, &self.env.module.types, self.b.type_of(value));
        for index in (0..types.member_count(ty)).filter(|_| ty.is_aggregate()) {
            let Some((member, at)) = types.member(ty, index) else { continue };
            self.store(
                inst,
                b.emit(Inst::new(ExtractValue, member, &[value]).with_indices(&[index as i32])),
                offset + at,
            );
        }
        for (piece, at) in pieces(ty) {
            let part = if piece.bits() == ty.bits() {
                value
            } else if ty.is_vector() && ty.bits().is_multiple_of(32) {
                b.shuffle(
                    b.reinterpret(value, Type::Vector(Scalar::Int(32), ty.bits() / 32)),
                    &(at as i32 / 4..).take(piece.lanes() as usize).collect::<Vec<_>>(),
                )
            } else {
                b.resize(
                    b.with_int(LShr, b.reinterpret(value, Type::int(ty.bits())), i64::from(at) * 8),
                    Type::int(piece.bits()),
                    false,
                )
            };
            self.call(inst, "buffer.store", Type::Void, &[b.reinterpret(part, piece)], offset + u64::from(at));
        }
    }

    /// A load, store or atomic through a fat pointer, with the fences that its ordering needs.
    fn access(&self, inst: &Inst) -> Option<Value> {
        let (b, order) = (&self.b, inst.access.ordering);
        let fence = |ordering| {
            if order == ordering || order >= Ordering::AcqRel {
                b.insert(Inst::new(Fence, Type::Void, &[]).with_access(Access {
                    ordering,
                    align_log2: 0,
                    ..inst.access
                }));
            }
        };
        fence(Ordering::Release);
        let result = match inst.op {
            Load => self.load(inst, inst.ty, 0)?,
            Store => {
                self.store(inst, inst.operand(0), 0);
                Value::TRUE
            }
            AtomicRmw(op) => {
                let renamed = [
                    ("xchg", "swap"),
                    ("max", "smax"),
                    ("min", "smin"),
                    ("uinc_wrap", "inc"),
                    ("udec_wrap", "dec"),
                    ("usub_cond", "cond.sub.u32"),
                    ("usub_sat", "sub.clamp.u32"),
                ];
                let name = renamed.iter().find(|row| row.0 == op.keyword()).map_or(op.keyword(), |row| row.1);
                self.call(inst, &format!("buffer.atomic.{name}"), inst.ty, &[inst.operand(1)], 0)
            }
            _ => self.call(
                inst,
                "buffer.atomic.cmpswap",
                b.type_of(inst.operand(1)),
                &[inst.operand(2), inst.operand(1)],
                0,
            ),
        };
        fence(Ordering::Acquire);
        Some(if inst.op == CmpXchg {
            b.pair(inst.ty, [result, b.icmp(IntPredicate::Eq, result, inst.operand(1))])
        } else {
            result
        })
    }

    /// The parts of the pointer that an instruction makes.
    fn split(&self, inst: &Inst) -> Option<[Value; 2]> {
        let b = &self.b;
        Some(match (inst.op, inst.operands()) {
            (GetElementPtr(_), _) => self.advance(inst)?,
            (AddrSpaceCast, &[resource]) if b.type_of(resource) == RESOURCE => [resource, Value::i32(0)],
            (BitCast, &[pointer]) => self.of(pointer),
            (Intrinsic, &[pointer]) if inst.intrinsic().is_some_and(|name| name.ends_with(".invariant.group")) => {
                self.of(pointer)
            }
            (IntToPtr, &[bits]) => self.split_bits(bits),
            (Freeze, &[pointer]) => self.of(pointer).map(|part| b.emit(Inst::new(Freeze, b.type_of(part), &[part]))),
            (Phi, _) => [RESOURCE, Type::I32].map(|ty| b.phi(ty, &[]).into()),
            (Select, &[condition, x, y]) => [0, 1]
                .map(|part| (self.of(x)[part], self.of(y)[part]))
                .map(|(x, y)| if x == y { x } else { b.select(condition, x, y) }),
            (Intrinsic, &[pointer, mask]) if inst.intrinsic() == Some("ptrmask") => {
                [self.of(pointer)[0], b.and(self.of(pointer)[1], mask)]
            }
            (Intrinsic, _) if inst.intrinsic() == Some("amdgcn.make.buffer.rsrc") => {
                [b.call("amdgcn.make.buffer.rsrc", RESOURCE, inst.operands()), Value::i32(0)]
            }
            (Load | Call, _) => {
                let mut retyped = inst.clone();
                retyped.ty = if inst.op == Load { BITS } else { PARTS };
                let result = self.replace_operands(&retyped).unwrap_or_else(|| b.emit(retyped));
                if inst.op == Load { self.split_bits(result) } else { [0, 1].map(|index| b.member(result, index)) }
            }
            _ => return None,
        })
    }

    /// The equivalent of an instruction that reads a fat pointer.
    fn replace_operands(&self, inst: &Inst) -> Option<Value> {
        let (b, is_fat) = (&self.b, |value: Value| self.parts.contains_key(&value) || self.b.type_of(value) == FAT);
        if !inst.operands().iter().any(|&operand| is_fat(operand)) {
            return None;
        }
        Some(match (inst.op, inst.operands()) {
            (Store, &[value, address]) if is_fat(value) => {
                let store = inst.clone().with_operands(&[self.bits_of(value), address]);
                self.replace_operands(&store).unwrap_or_else(|| b.emit(store))
            }
            (Load | Store | AtomicRmw(_) | CmpXchg, _) => self.access(inst)?,
            (PtrToInt, &[pointer]) => {
                b.resize(if inst.ty.bits() <= 32 { self.of(pointer)[1] } else { self.bits_of(pointer) }, inst.ty, false)
            }
            (ICmp(predicate @ (IntPredicate::Eq | IntPredicate::Ne)), &[x, y]) => {
                let [resources, offsets] = [0, 1].map(|part| b.icmp(predicate, self.of(x)[part], self.of(y)[part]));
                b.binary(if predicate == IntPredicate::Eq { And } else { Or }, resources, offsets)
            }
            (ICmp(predicate), &[x, y]) => b.icmp(predicate, self.of(x)[1], self.of(y)[1]),
            (Call | Ret, operands) => {
                let operands: Vec<_> = operands
                    .iter()
                    .map(|&operand| if is_fat(operand) { b.pair(PARTS, self.of(operand)) } else { operand })
                    .collect();
                b.emit(inst.clone().with_operands(&operands))
            }
            _ => return None,
        })
    }
}

pub fn lower(env: Env, f: &mut Function) {
    let params: Vec<_> = (0..f.params.len()).filter(|&index| f.params[index].ty == FAT).collect();
    if params.is_empty()
        && f.return_type != FAT
        && !f.all_insts().any(|id| f[id].ty == FAT || f.accessed_space(id) == Some(space::BUFFER_FAT_POINTER))
    {
        return;
    }
    let order: Vec<_> = graph::reverse_postorder(f).into_iter().flat_map(|block| f.insts(block)).collect();
    if f.return_type == FAT {
        f.return_type = PARTS;
    }
    params.iter().for_each(|&index| f.params[index].ty = PARTS);
    let mut splitter = Splitter { env, b: Builder::before(f, order[0]), parts: FxHashMap::default() };
    for argument in params.into_iter().map(|index| Value::Arg(index as u32)) {
        splitter.parts.insert(argument, [0, 1].map(|index| splitter.b.member(argument, index)));
    }
    let mut split = Vec::new();
    for id in order {
        let inst = splitter.b.f()[id].clone();
        splitter.b = splitter.b.with_span(inst.span);
        splitter.b.go_to(Position::Before(id));
        if inst.ty != FAT {
            splitter.replace_operands(&inst).into_iter().for_each(|value| splitter.b.f().replace(id, value));
        } else if let Some(parts) = splitter.split(&inst) {
            splitter.parts.insert(id.into(), parts);
            split.push(id);
        } else {
            // The selector reports it.
            return;
        }
    }
    for &id in &split {
        let old = splitter.b.f()[id].clone();
        for (value, from) in old.incoming().filter(|_| old.op == Phi) {
            for (phi, part) in splitter.of(id.into()).into_iter().filter_map(Value::inst).zip(splitter.of(value)) {
                splitter.b.f().add_incoming(phi, part, from);
            }
        }
    }
    let resources: Vec<_> = split.iter().filter_map(|&id| splitter.of(id.into())[0].inst()).collect();
    if split.iter().all(|&id| f.users(id).all(|user| f[user].ty == FAT)) {
        split.into_iter().for_each(|id| f.erase(id));
    }
    for phi in resources {
        if let Some(value) =
            (f[phi].op == Phi && f.is_placed(phi)).then(|| simplify::phi_value(f, phi, false, &|_| false)).flatten()
        {
            f.replace(phi, value);
        }
    }
}
