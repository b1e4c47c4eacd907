//! Recomputes an address next to its access, where the selector can fold it into the instruction.

use crate::prelude::*;
use Opcode::*;

const MAX_DEPTH: u32 = 5;
/// How many uses of an address are looked at to see whether all of them fold it.
const USE_BUDGET: usize = 100;

#[derive(Clone, Default)]
struct Address {
    base: Option<Value>,
    /// A second register, with its scale.
    index: Option<(Value, i64)>,
    offset: i64,
    may_leave_object: bool,
    folded: SmallVec<[InstId; 4]>,
}

#[derive(Clone, Copy)]
struct Matcher<'a> {
    env: Env<'a>,
    f: &'a Function,
    access: InstId,
    weighs_cost: bool,
}

/// The operand of an instruction that is an address with an offset field.
fn address_index(f: &Function, id: InstId) -> Option<usize> {
    let takes_address = |name: &str| {
        ["amdgcn.ds.append", "amdgcn.ds.consume", "amdgcn.ds.ordered", "amdgcn.global.", "amdgcn.flat.atomic"]
            .iter()
            .any(|start| name.starts_with(start))
    };
    f[id].address_index().or(f[id].intrinsic().filter(|name| takes_address(name)).map(|_| 0))
}

impl Matcher<'_> {
    fn legal(self, address: Address) -> Option<Address> {
        let Address { base, index, offset, .. } = address;
        let mode = AddressMode {
            has_global: false,
            has_base: base.is_some(),
            offset,
            scale: index.map_or(0, |index| index.1),
        };
        let space = self.f.type_of(self.f[self.access].operand(address_index(self.f, self.access)?)).address_space();
        self.env.is_legal_address(mode, Some(self.f.accessed_type(self.access)), space).then_some(address)
    }

    /// Adds a value to an address, as its parts if they fit.
    fn add(self, address: &Address, value: Value, depth: u32) -> Option<Address> {
        let folded = match value.signed() {
            Some(constant) => self.legal(Address { offset: address.offset.wrapping_add(constant), ..address.clone() }),
            None => self.add_operation(address, value, depth).and_then(|mut new| {
                let Some(id) = value.inst() else { return Some(new) };
                let pays = self.f.use_count(id) == 1 || !self.weighs_cost || self.pays_to_fold(id, address, &new);
                new.folded.push(id);
                pays.then_some(new)
            }),
        };
        folded
            .or_else(|| self.legal(Address { base: Some(value), ..address.clone() }).filter(|_| address.base.is_none()))
            .or_else(|| {
                self.legal(Address { index: Some((value, 1)), ..address.clone() }).filter(|_| address.index.is_none())
            })
    }

    fn add_scaled(self, address: &Address, value: Value, scale: i64, depth: u32) -> Option<Address> {
        match scale {
            0 => Some(address.clone()),
            1 => self.add(address, value, depth),
            _ => self
                .legal(Address { index: Some((value, scale)), ..address.clone() })
                .filter(|_| address.index.is_none()),
        }
    }

    fn add_operation(self, address: &Address, value: Value, depth: u32) -> Option<Address> {
        let f = self.f;
        let (op, flags, operands) = alias::operation(f, value).filter(|_| depth < MAX_DEPTH)?;
        match (op, operands) {
            (BitCast | PtrToInt | IntToPtr, &[source])
                if f.type_of(source).bits() == f.type_of(value).bits()
                    && (op != BitCast || f.type_of(source) == f.type_of(value)) =>
            {
                self.add(address, source, depth + 1)
            }
            (Add | Or, &[a, b]) if op == Add || flags.contains(Flags::DISJOINT) => {
                let start = Address { may_leave_object: true, ..address.clone() };
                [(a, b), (b, a)]
                    .into_iter()
                    .find_map(|(first, second)| self.add(&self.add(&start, first, depth + 1)?, second, depth + 1))
            }
            (GetElementPtr(_), _) => {
                let (offset, terms) = alias::offsets(&self.env.module.types, f, op, operands)?;
                let may_leave_object = address.may_leave_object || !flags.contains(Flags::INBOUNDS);
                let start =
                    Address { offset: address.offset.wrapping_add(offset), may_leave_object, ..address.clone() };
                match terms[..] {
                    [] => self.add(&start, operands[0], depth + 1),
                    [(index, scale)] if f.type_of(index).bits() == f.type_of(value).bits() => {
                        let whole_base =
                            Some(Address { base: Some(operands[0]), ..start.clone() }).filter(|_| start.base.is_none());
                        [self.add(&start, operands[0], depth + 1), whole_base]
                            .into_iter()
                            .flatten()
                            .find_map(|base| self.add_scaled(&base, index, scale, depth + 1))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// Folding an instruction with other uses keeps its operands alive, unless they are anyway or all uses fold it.
    fn pays_to_fold(self, id: InstId, before: &Address, after: &Address) -> bool {
        let f = self.f;
        let registers = |address: &Address| [address.base, address.index.map(|index| index.0)];
        let is_alive = |value: Value| {
            value.is_constant()
                || matches!(f.op_of(value), Some(Alloca(_)))
                || registers(before).contains(&Some(value))
                || f.users(value).take(USE_BUDGET).any(|user| f.block_of(user) == f.block_of(self.access))
        };
        if registers(after).into_iter().flatten().all(is_alive) {
            return true;
        }
        let (mut pending, mut budget) = (vec![id], USE_BUDGET);
        while let Some(value) = pending.pop() {
            let Some(rest) = budget.checked_sub(f.use_count(value)) else { return false };
            budget = rest;
            for (user, index) in f.uses(value.into()) {
                if address_index(f, user) == Some(index) {
                    let other =
                        Matcher { access: user, weighs_cost: false, ..self }.add(&Address::default(), value.into(), 0);
                    if other.is_none_or(|other| !other.folded.contains(&id)) {
                        return false;
                    }
                } else if matches!(f[user].op, GetElementPtr(_) | Add | BitCast | PtrToInt | IntToPtr) {
                    pending.push(user);
                } else {
                    return false;
                }
            }
        }
        true
    }
}

#[derive(Default)]
pub struct Sinker {
    sunk: FxHashMap<(Value, BlockId), Value>,
    anchors: FxHashSet<Value>,
    /// Addresses whose offset fits no instruction: the base, the offset, the address and its access.
    distant: Vec<(Value, i64, InstId, InstId)>,
}

impl Sinker {
    pub fn sink(&mut self, env: Env, f: &mut Function, access: InstId) -> bool {
        let Some(place) = address_index(f, access) else { return false };
        let (old, block) = (f[access].operand(place), f.block_of(access));
        let (ty, matcher) = (f.type_of(old), Matcher { env, f, access, weighs_cost: true });
        if let Some((id, (offset @ 1.., terms))) =
            old.inst().and_then(|id| Some((id, alias::offsets(&env.module.types, f, f[id].op, f[id].operands())?)))
            && terms.is_empty()
            && !self.anchors.contains(&old)
            && matcher.legal(Address { base: Some(old), offset, ..Address::default() }).is_none()
            && f.op_of(f[id].operand(0)).is_none_or(|op| !op.is_cast() && !matches!(op, GetElementPtr(_)))
        {
            self.distant.push((f[id].operand(0), offset, id, access));
        }
        let bits = ty.address_space().map_or(64, space::index_bits);
        if f.has_one_block() {
            return false;
        }
        let Some(address) = matcher
            .add(&Address::default(), old, 0)
            .filter(|address| address.folded.iter().any(|&id| f.block_of(id) != block))
        else {
            return false;
        };
        let registers = [address.base, address.index.map(|index| index.0)].into_iter().flatten();
        let (pointers, numbers): (Vec<_>, Vec<_>) =
            registers.partition(|&register| f.type_of(register).address_space().is_some());
        if pointers.len() > 1
            || pointers.iter().any(|&pointer| f.type_of(pointer) != ty)
            || address.index.is_some_and(|index| index.1 != 1)
            || address.base.is_none()
        {
            return false;
        }
        let is_usable = |new: &Value| {
            new.inst().is_none_or(|id| f.is_placed(id) && (f.block_of(id) != block || f.rank(id) < f.rank(access)))
        };
        let new = self.sunk.get(&(old, block)).copied().filter(is_usable).unwrap_or_else(|| {
            let b = Builder::before(f, access);
            let flags = if address.may_leave_object { Flags::empty() } else { IN_BOUNDS };
            let mut numbers = numbers.into_iter();
            let base = pointers
                .first()
                .copied()
                .or_else(|| numbers.next().map(|number| b.cast(IntToPtr, number, ty)))
                .unwrap_or(old);
            let offset = Some(Value::int(bits, address.offset)).filter(|_| address.offset != 0);
            numbers.chain(offset).fold(base, |pointer, bytes| b.offset(pointer, bytes, flags))
        });
        self.sunk.insert((old, block), new);
        f.set_operand(access, place, new);
        dead::erase_if_dead(env, f, old);
        true
    }

    /// Lets addresses that are far from their base, but near each other, start from a common one.
    pub fn share_large_offsets(&mut self, env: Env, f: &mut Function) -> bool {
        let mut groups: FxHashMap<Value, Vec<_>> = FxHashMap::default();
        let mut bases = Vec::new();
        for (base, offset, id, access) in std::mem::take(&mut self.distant) {
            if f.is_placed(id) && f[id].operand(0) == base {
                bases.extend(Some(base).filter(|base| !groups.contains_key(base)));
                groups.entry(base).or_default().push((offset, id, access));
            }
        }
        let mut changed = false;
        for base in bases {
            let mut group = groups.remove(&base).unwrap_or_default();
            group.sort_unstable();
            group.dedup_by_key(|entry| entry.1);
            if group[0].0 == group[group.len() - 1].0 || base.is_constant() {
                continue;
            }
            let (mut anchor, bits) = (None, f.type_of(base).address_space().map_or(64, space::index_bits));
            for (offset, id, access) in group {
                let matcher = Matcher { env, f, access, weighs_cost: false };
                anchor = anchor.filter(|&(_, start)| {
                    matcher.legal(Address { base: Some(base), offset: offset - start, ..Address::default() }).is_some()
                });
                let position = match base.inst() {
                    Some(home) if f[home].op != Phi => Position::After(home),
                    home => f.after_phis(home.map_or(f.entry(), |home| f.block_of(home))),
                };
                let (near, start) = *anchor.get_or_insert_with(|| {
                    (Builder::at(f, position).offset(base, Value::int(bits, offset), Flags::empty()), offset)
                });
                let new = if offset == start {
                    near
                } else {
                    Builder::before(f, id).offset(near, Value::int(bits, offset - start), Flags::empty())
                };
                f.replace(id, new);
                self.anchors.insert(near);
                changed = true;
            }
        }
        changed
    }
}
