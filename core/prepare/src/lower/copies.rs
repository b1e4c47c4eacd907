//! Turns long copies and fills of memory into loops.

use crate::prelude::*;
use IntPredicate::*;
use Opcode::*;

/// The selector spells out anything up to this many bytes.
const LONGEST_INLINE: u64 = 256;
const PATTERN: &str = "experimental.memset.pattern";

struct Transfer<'a, 'f> {
    b: &'a Builder<'f>,
    id: InstId,
    inst: Inst,
    aligns: [u64; 2],
}

fn unit_type(bytes: i64) -> Type {
    if bytes > 8 { Type::Vector(Scalar::Int(32), bytes as u32 / 4) } else { Type::int(bytes as u32 * 8) }
}

impl Transfer<'_, '_> {
    /// Moves `bytes` bytes at an offset that is a multiple of `step`.
    fn piece(&self, offset: Value, bytes: i64, step: u64) {
        let (b, flags) = (self.b, if self.inst.operand(3).is_zero() { Flags::empty() } else { Flags::VOLATILE });
        let (address, align) = (
            |index| b.offset(self.inst.operand(index), offset, IN_BOUNDS),
            |index: usize| common_align(self.aligns[index], step),
        );
        let value = if self.inst.intrinsic().is_some_and(|name| name.contains("memset")) {
            self.inst.operand(1)
        } else {
            b.load(unit_type(bytes), address(1), align(1), flags)
        };
        b.store(value, address(0), align(0), flags);
    }

    /// A loop over the offsets `start..end`, which ends before `self.id`.
    fn sweep(&self, start: Value, end: Value, unit: i64, backward: bool) {
        let (b, ty) = (self.b, self.b.type_of(end));
        if start == end {
            return;
        }
        let head = b.f().block_of(self.id);
        let done = b.split(self.id, "copy.done");
        let body = b.block("copy.loop", done);
        match b.icmp(Ne, end, start) {
            Value::TRUE => b.jump(body),
            has_work => b.branch(has_work, body, done),
        };
        b.go_to(Position::End(body));
        let index = b.phi(ty, &[(if backward { end } else { start }, head)]);
        let lower = backward.then(|| b.with_int(Sub, index.into(), unit));
        self.piece(lower.unwrap_or(index.into()), unit, unit as u64);
        let next = lower.unwrap_or_else(|| b.with_int(Add, index.into(), unit));
        b.f().add_incoming(index, next, body);
        b.branch(if backward { b.icmp(Ne, next, start) } else { b.icmp(Ult, next, end) }, body, done);
        b.go_to(Position::Before(self.id));
    }

    /// Stores a value of any type so many times.
    fn repeat(&self, size: u64) {
        let (b, count) = (self.b, self.inst.operand(2));
        let bytes = b.with_int(Mul, b.resize(count, Type::I64, false), size as i64);
        self.sweep(Value::i64(0), bytes, size as i64, false);
    }

    fn run(&self, backward: bool) {
        let (b, length) = (self.b, self.inst.operand(2));
        let ty = b.type_of(length);
        let unit = if b.type_of(self.inst.operand(1)).is_int() {
            1
        } else if length.is_constant() {
            256
        } else {
            16
        };
        let bulk = if unit == 1 { length } else { b.with_int(And, length, -unit) };
        let rest = || match (bulk.signed(), length.signed()) {
            (Some(mut at), Some(end)) if !backward => {
                while let Some(bytes) = [16, 8, 4, 2, 1].into_iter().find(|&bytes| bytes <= end - at) {
                    self.piece(b.int(ty, at), bytes, at as u64);
                    at += bytes;
                }
            }
            _ => self.sweep(bulk, length, 1, backward),
        };
        if backward {
            rest();
        }
        self.sweep(Value::zero(ty), bulk, unit, backward);
        if !backward {
            rest();
        }
    }

    /// Copies from the end if the destination lies after the source.
    fn run_overlapping(&self) {
        let (b, pointers) = (self.b, [self.inst.operand(1), self.inst.operand(0)]);
        let is_same_space = b.type_of(pointers[0]) == b.type_of(pointers[1]);
        let [source, destination] =
            pointers.map(
                |pointer| if is_same_space { pointer } else { b.cast(AddrSpaceCast, pointer, Type::ptr(space::FLAT)) },
            );
        let goes_up = b.icmp(Ult, source, destination);
        let done = b.split(self.id, "memmove.done");
        let ways = ["memmove.backward", "memmove.forward"].map(|name| b.block(name, done));
        b.branch(goes_up, ways[0], ways[1]);
        for (way, backward) in ways.into_iter().zip([true, false]) {
            b.go_to(Position::End(way));
            let id = b.jump(done);
            b.go_to(Position::Before(id));
            Transfer { id, inst: self.inst.clone(), ..*self }.run(backward);
        }
    }
}

pub fn expand(env: Env, f: &mut Function) {
    let is_fat = |&operand: &Value| f.type_of(operand).address_space() == Some(space::BUFFER_FAT_POINTER);
    let is_long = |inst: &Inst| match inst.intrinsic() {
        Some("memcpy" | "memmove" | "memset" | "memcpy.inline" | "memset.inline")
            if inst.operands().iter().any(is_fat) =>
        {
            true
        }
        Some("memcpy" | "memmove" | "memset") => inst.operand(2).unsigned().is_none_or(|bytes| bytes > LONGEST_INLINE),
        Some("memcpy.inline" | "memset.inline") => inst.operand(2).unsigned().is_none_or(|bytes| bytes > 1 << 16),
        name => name == Some(PATTERN),
    };
    for id in f.insts_where(&is_long) {
        let inst = f[id].clone();
        let aligns = [0, 1]
            .map(|index| inst.argument_attributes(index).and_then(|attributes| attributes.int("align")).unwrap_or(1));
        let [to, from] = [0, 1].map(|index| f.type_of(inst.operand(index)).address_space().unwrap_or(0));
        let may_overlap = inst.intrinsic() == Some("memmove") && (to == from || alias::spaces_overlap(to, from));
        let size = (inst.intrinsic() == Some(PATTERN)).then(|| env.module.types.size(f.type_of(inst.operand(1))));
        let copy = Transfer { b: &Builder::before(f, id), id, inst, aligns };
        if let Some(size) = size {
            copy.repeat(size)
        } else if may_overlap {
            copy.run_overlapping()
        } else {
            copy.run(false)
        }
        f.erase(id);
    }
}
