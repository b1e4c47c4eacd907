//! `s_delay_alu`: tells the hardware which ALU result an instruction is about to wait for.

use smallvec::SmallVec;
use wavelens_isa::{Class, Delay, Format, Half, Inst, Reg, Role, Type, op};

use crate::code::{Cause, Code, Mode};
use crate::node::{Id, Node, Touch};
use crate::sort::sort_by_rank;
use crate::{Measure, Rule};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Unit {
    Trans,
    Valu,
    Salu,
}

impl Unit {
    fn of(node: &Node) -> Option<Unit> {
        let units = [(Class::TRANS, Unit::Trans), (Class::VALU, Unit::Valu), (Class::SALU, Unit::Salu)];
        units.into_iter().find(|unit| node.is(unit.0)).map(|unit| unit.1)
    }

    /// The furthest dependency that the hint can name.
    fn reach(self) -> u8 {
        [3, 4, u8::MAX][self as usize]
    }
}

/// A result that is not ready, for one half of one register.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Flight {
    half: u16,
    unit: Unit,
    cycles: u8,
    /// Instructions of its unit since it was issued, itself included.
    distance: u8,
    /// For a transcendental result: VALU instructions since.
    valus: u8,
    producer: u32,
}

impl Flight {
    /// The worse of two results from one unit.
    fn join(self, other: Flight) -> Flight {
        let is_nearer = (other.distance, self.cycles) < (self.distance, other.cycles);
        Flight {
            cycles: self.cycles.max(other.cycles),
            distance: self.distance.min(other.distance),
            valus: self.valus.min(other.valus),
            ..if is_nearer { other } else { self }
        }
    }
}

fn halves(reg: Reg) -> std::ops::Range<u16> {
    let units = reg.units();
    2 * units.start as u16 + u16::from(reg.half == Half::High)..2 * units.end as u16 - u16::from(reg.half == Half::Low)
}

/// In cycles, as llc's model of GFX11 and GFX12 has it.
fn latency(node: &Node, result: &Touch, is_first: bool) -> u8 {
    let specs = node.op.info().operands;
    match node.op {
        _ if node.is(Class::CALL) => 4,
        _ if node.is(Class::SALU) => {
            2 << u8::from(matches!(node.op.name().as_bytes(), [.., b'f', _, _] | [b's', b'_', b'c', b'v', b't', ..]))
        }
        _ if !is_first && result.role == Some(Role::MaskOut) => 2,
        _ if node.is(Class::DOUBLE) => 38 + 2 * u8::from(node.is(Class::TRANS)),
        _ if node.is(Class::TRANS) => 10 - 3 * u8::from(result.reg.is_scalar()),
        op::V_MAD_I64_I32 | op::V_MAD_U64_U32 | op::V_MUL_HI_I32 | op::V_MUL_HI_U32 | op::V_MUL_LO_U32 => 8,
        op::V_MQSAD_U32_U8 | op::V_QSAD_PK_U16_U8 => 8,
        op::V_ASHRREV_I64 | op::V_LSHLREV_B64 | op::V_LSHRREV_B64 | op::V_SWAP_B16 | op::V_SWAP_B32 => 6,
        _ if node.is(Class::COMPARE) && specs.iter().any(|spec| spec.ty == Type::I64 && spec.role == Role::Src) => 6,
        _ => 5,
    }
}

#[derive(Clone, Default, PartialEq)]
struct State {
    flights: Vec<Flight>,
    /// The SGPR that a VALU instruction of this block wrote last.
    last_sgpr: Option<u16>,
}

/// By unit, the result that an instruction waits for, and through which register.
type Stall = [Option<(Flight, Reg)>; 3];

impl State {
    fn entering(code: &Code, block: usize, outgoing: &[State]) -> State {
        let mut flights: Vec<Flight> =
            code.blocks[block].predecessors.iter().flat_map(|edge| &outgoing[edge.from].flights).copied().collect();
        sort_by_rank(&mut flights, |flight| u32::from(flight.half) << 2 | flight.unit as u32);
        flights.dedup_by(|second, first| {
            let is_same = (first.half, first.unit) == (second.half, second.unit);
            *first = if is_same { first.join(*second) } else { *first };
            is_same
        });
        State { flights, last_sgpr: None }
    }

    fn step(&mut self, code: &Code, id: Id) -> Stall {
        let (node, mut stall) = (&code[id], Stall::default());
        if node.op == op::RETURN_TO_EPILOG {
            return stall;
        }
        let unit = Unit::of(node);
        // The scalar unit waits for the vector unit's SGPR writes, and so for every VALU instruction before them.
        let waits_for_sgprs =
            node.is(Class::SMEM) || node.is(Class::SALU) && (!node.touches.is_empty() || node.inst().reg(0).is_some());
        if waits_for_sgprs
            && !code.options.delay_valu_salu
            && self.flights.iter().any(|flight| Some(flight.half) == self.last_sgpr)
        {
            let write =
                self.flights.iter().find(|flight| Some(flight.half) == self.last_sgpr && flight.unit == Unit::Valu);
            let distance = write.map_or(u8::MAX, |write| write.distance);
            self.flights.retain(|flight| flight.unit != Unit::Valu || flight.distance < distance);
            self.last_sgpr = None;
        }
        let is_new_image = node.format == Format::Image && code.target.major() >= 12;
        if node.drains_valu() && !is_new_image || matches!(node.op, op::S_SENDMSG_RTN_B32 | op::S_SENDMSG_RTN_B64) {
            self.flights.clear();
        } else if unit.is_some() {
            for source in node.sources().filter(|source| !(node.op == op::V_WRITELANE_B32 && source.is_tied_read())) {
                let halves = halves(source.reg);
                self.flights.retain(|&flight| {
                    let known = &mut stall[flight.unit as usize];
                    if halves.contains(&flight.half) {
                        let joined = known.map_or(flight, |known| known.0.join(flight));
                        let reg = known
                            .filter(|known| known.0.producer == joined.producer)
                            .map_or(source.reg, |known| known.1);
                        *known = Some((joined, reg));
                    }
                    !halves.contains(&flight.half)
                });
            }
            if let Some(sgpr) = node.results().find(|result| node.is(Class::VALU) && result.reg.is_scalar()) {
                self.last_sgpr = Some(halves(sgpr.reg).start);
            }
        }
        if let Some(unit) = unit {
            for (index, result) in node.results().enumerate() {
                let (halves, cycles) = (halves(result.reg), latency(node, result, index == 0));
                self.flights.retain(|flight| !halves.contains(&flight.half));
                self.flights.extend(halves.map(|half| Flight {
                    half,
                    unit,
                    cycles,
                    distance: 0,
                    valus: 0,
                    producer: id as u32,
                }));
            }
        }
        let cycles = if node.op == op::ASM_START { 1 } else { node.wait_states() as u8 };
        self.flights.retain_mut(|flight| {
            flight.distance += u8::from(Some(flight.unit) == unit && flight.unit != Unit::Salu);
            flight.valus += u8::from(unit == Some(Unit::Valu));
            flight.cycles = flight.cycles.saturating_sub(cycles);
            flight.cycles > 0 && flight.distance <= flight.unit.reach()
        });
        stall
    }
}

/// The dependencies to name, as indices into [`Delay::DEPENDENCIES`]. The word has room for two.
fn dependencies(stall: Stall, consumer: Id) -> SmallVec<[(u8, Cause); 3]> {
    let [trans, valu, salu] = stall;
    // A VALU result that is older than the transcendental one is ready before it.
    let valu = valu.filter(|valu| trans.is_none_or(|trans| valu.0.distance <= trans.0.valus));
    let named = [trans, valu, salu].into_iter().flatten().take(2).map(|(flight, reg)| {
        let cause = Cause::new(Rule::DelayAlu, flight.producer as Id, consumer).on(reg);
        match flight.unit {
            Unit::Salu => (Delay::SALU + flight.cycles, cause),
            unit => {
                let base = if unit == Unit::Trans { Delay::TRANS } else { Delay::VALU };
                (base + flight.distance, cause.measuring(Measure::Distance(flight.distance - 1)))
            }
        }
    });
    named.collect()
}

pub fn run(code: &mut Code) {
    if code.mode == Mode::Explain {
        return code.each(&mut explain);
    }
    let has_own_hints = || code.mode != Mode::Compile && code.all().any(|id| code[id].op == op::S_DELAY_ALU);
    if !code.has(Rule::DelayAlu) || code.options.unoptimized || has_own_hints() {
        return;
    }
    let mut outgoing = vec![State::default(); code.blocks.len()];
    let mut visits = vec![0_u8; code.blocks.len()];
    code.settle(&mut |block, changed| {
        let successors = &code.blocks[block].successors;
        if successors.is_empty() || visits[block] == 32 {
            return;
        }
        visits[block] += 1;
        let mut state = State::entering(code, block, &outgoing);
        code.after(block).for_each(|id| _ = state.step(code, id));
        if state != outgoing[block] {
            outgoing[block] = state;
            changed.extend(successors);
        }
    });
    for block in 0..code.blocks.len() {
        let mut state = State::entering(code, block, &outgoing);
        // The last hint, while it has room for a second dependency, and the instructions since.
        let mut open: Option<(Id, u8)> = None;
        let mut next = code.after(block).next();
        while let Some(id) = next {
            next = code.after(id).next();
            let stall = state.step(code, id);
            if stall.iter().any(Option::is_some) && !code[id].item.bundled {
                open = hint(code, id, &dependencies(stall, id), open);
            }
            open = open.map(|(hint, skip)| (hint, skip + 1)).filter(|open| usize::from(open.1) < Delay::SKIPS.len());
        }
    }
}

fn hint(code: &mut Code, id: Id, named: &[(u8, Cause)], open: Option<(Id, u8)>) -> Option<(Id, u8)> {
    let word = |delay: Delay| Inst::with_imm(op::S_DELAY_ALU, delay.encode().into());
    if let (&[(second, cause)], Some((hint, skip))) = (named, open) {
        code[hint].item.inst = word(Delay { skip, second, ..Delay::decode(code[hint].inst().imm(0)? as u16) });
        code.explain(hint, cause);
        return None;
    }
    let second = named.get(1);
    let hint = code.insert_before(
        id,
        word(Delay { first: named[0].0, skip: 0, second: second.map_or(0, |named| named.0) }),
        named[0].1,
    );
    second.inspect(|named| code.explain(hint, named.1)).is_none().then_some((hint, 0))
}

/// Reads a hint that is already there.
fn explain(code: &mut Code, id: Id) {
    let Some(bits) = code[id].inst().imm(0).filter(|_| code[id].op == op::S_DELAY_ALU) else { return };
    let delay = Delay::decode(bits as u16);
    for (dependency, skip) in [(delay.first, 0), (delay.second, delay.skip)] {
        let (unit, distance) = match dependency {
            1..=4 => (Unit::Valu, Some(dependency - Delay::VALU - 1)),
            5..=7 => (Unit::Trans, Some(dependency - Delay::TRANS - 1)),
            9..=11 => (Unit::Salu, None),
            _ => continue,
        };
        let Some(consumer) = code.after(id).nth(skip.into()) else { continue };
        let shared = |producer: Id| {
            code[consumer].sources().map(|source| source.reg).find(|&reg| code[producer].writes_reg(reg))
        };
        let mut earlier = code.before(consumer).take(64).filter(|&id| Unit::of(&code[id]) == Some(unit));
        let producer = match distance {
            Some(distance) => earlier.nth(distance.into()),
            None => earlier.find(|&id| shared(id).is_some()),
        };
        drop(earlier);
        let cause = Cause::new(Rule::DelayAlu, producer, consumer).on(producer.and_then(shared));
        code.explain(id, cause.measuring(distance.map_or(Measure::None, Measure::Distance)));
    }
}
