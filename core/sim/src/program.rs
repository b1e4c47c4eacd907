//! Functions and data, linked at addresses.

use crate::data::Data;
use crate::execute::Action;
use crate::memory::{CODE_BASE, DATA_BASE, SCRATCH_BUFFER, mix};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use wavelens_isa::{Access, Assembly, BlockId, Function, Item, Printer, Relocation, SymbolId, Target, Value};

/// An instruction, as indices into the program's functions, their blocks and the blocks' items.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Location {
    pub function: u32,
    pub block: u32,
    pub item: u32,
}

/// What is worked out when an instruction first runs.
pub(crate) struct Decoded {
    /// For each half of a VOPD pair.
    pub actions: [Action; 2],
    pub accesses: Vec<Access>,
}

pub(crate) struct Code<'a> {
    /// `None` marks the end of a function.
    pub item: Option<&'a Item>,
    pub location: Location,
    pub address: u64,
    pub decoded: OnceCell<Decoded>,
}

pub struct Program<'a> {
    pub(crate) target: Target,
    pub(crate) functions: Vec<&'a Function>,
    pub(crate) code: Vec<Code<'a>>,
    /// By function and block: an index into `code`. The last of each function is its end.
    starts: Vec<Vec<usize>>,
    /// Each symbol's address, and that of the table entry which holds it.
    symbols: FxHashMap<&'a str, (u64, u64)>,
    pub(crate) data: Vec<u8>,
}

impl<'a> Program<'a> {
    /// Calls find their callees among `functions` by name.
    pub fn new(functions: Vec<&'a Function>, target: &Target) -> Program<'a> {
        Program::link(functions, target, Data::default())
    }

    /// A listing with its data. All of it runs at the wave size of function number `entry`.
    pub fn of(assembly: &'a Assembly, entry: usize) -> Program<'a> {
        let target = assembly.functions.get(entry).map_or(&assembly.target, |listed| &listed.target);
        Program::link(assembly.functions.iter().map(|listed| &listed.function).collect(), target, Data::of(assembly))
    }

    fn link(functions: Vec<&'a Function>, target: &Target, mut data: Data<'a>) -> Program<'a> {
        let (mut code, mut starts, mut address) = (Vec::new(), Vec::new(), CODE_BASE);
        for (number, function) in (0..).zip(&functions) {
            data.labels.push((&function.name, address));
            let (mut own, mut location) = (Vec::new(), Location { function: number, ..Location::default() });
            for (block, items) in (0..).zip(function.blocks.iter().map(|block| &block.items)) {
                own.push(code.len());
                for (index, item) in (0..).zip(items) {
                    location = Location { function: number, block, item: index };
                    code.push(Code { item: Some(item), location, address, decoded: OnceCell::new() });
                    address += u64::from(item.inst.size(target));
                }
            }
            own.push(code.len());
            starts.push(own);
            code.push(Code { item: None, location, address, decoded: OnceCell::new() });
            address += 4;
        }
        // What the listing does not define gets an address that depends on its name alone.
        let named = functions.iter().flat_map(|function| &function.symbols).map(String::as_str);
        let outside = |name: &str| {
            (DATA_BASE + (1 << 36))
                | mix(name.bytes().fold(0, |hash, byte| mix(hash) ^ u64::from(byte))) & 0xf_ffff_ff00
        };
        let mut symbols = FxHashMap::default();
        data.bytes.resize(data.bytes.len().next_multiple_of(8), 0);
        for (name, address) in data.labels.iter().copied().chain(named.map(|name| (name, outside(name)))) {
            symbols.entry(name).or_insert_with(|| {
                data.bytes.extend(address.to_le_bytes());
                (address, DATA_BASE + data.bytes.len() as u64 - 8)
            });
        }
        for (offset, name, addend) in data.pointers {
            let address = symbols.get(name).map_or(0, |symbol| symbol.0).wrapping_add_signed(addend);
            data.bytes[offset..offset + 8].copy_from_slice(&address.to_le_bytes());
        }
        Program { target: *target, functions, code, starts, symbols, data: data.bytes }
    }

    pub fn item(&self, at: Location) -> Option<&'a Item> {
        self.functions.get(at.function as usize)?.blocks.get(at.block as usize)?.items.get(at.item as usize)
    }

    /// An instruction as it is printed.
    pub fn text(&self, at: Location) -> String {
        self.item(at).map_or_else(String::new, |item| {
            Printer::new(&self.target, self.functions[at.function as usize]).text(&item.inst)
        })
    }

    pub(crate) fn block_start(&self, function: u32, block: BlockId) -> usize {
        let starts = &self.starts[function as usize];
        starts[(block.0 as usize).min(starts.len() - 1)]
    }

    pub(crate) fn index_at(&self, address: u64) -> Option<usize> {
        let index = self.code.partition_point(|code| code.address < address);
        self.code.get(index).filter(|code| code.address == address).map(|_| index)
    }

    fn symbol_name(&self, code: &Code, name: SymbolId) -> &'a str {
        self.functions[code.location.function as usize].symbols.get(name.0 as usize).map_or("", String::as_str)
    }

    /// Where a branch operand leads.
    pub(crate) fn destination(&self, code: &Code, operand: Value) -> Option<usize> {
        match operand {
            Value::Block(block) => Some(self.block_start(code.location.function, block)),
            Value::Imm(words) => self.index_at(code.address.wrapping_add_signed(4 + 4 * i64::from(words as i16))),
            Value::Symbol { name, .. } => self.index_at(self.symbols.get(self.symbol_name(code, name))?.0),
            _ => None,
        }
    }

    /// The literal that a linker would put in an instruction.
    pub(crate) fn relocate(&self, code: &Code, name: SymbolId, relocation: Relocation, addend: i32) -> u64 {
        use Relocation::*;
        let name = self.symbol_name(code, name);
        let (address, entry) = self.symbols.get(name).copied().unwrap_or_default();
        let value = match relocation {
            _ if name.starts_with("SCRATCH_RSRC_DWORD") => SCRATCH_BUFFER >> if name.ends_with('1') { 32 } else { 0 },
            GotPcRel32Lo | GotPcRel32Hi => entry.wrapping_sub(code.address + 4),
            Rel32Lo | Rel32Hi => address.wrapping_sub(code.address + 4),
            _ => address,
        };
        let value = value.wrapping_add_signed(addend.into());
        if matches!(relocation, Abs32Hi | Rel32Hi | GotPcRel32Hi) { value >> 32 } else { value & 0xffff_ffff }
    }
}
