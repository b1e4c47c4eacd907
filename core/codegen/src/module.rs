//! Compiles the functions of a module, callees first.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use wavelens_ir::{FunctionId, GlobalKind, Linkage, Module, Opcode, Value};
use wavelens_isa::Target;
use wavelens_prepare::ModuleLds;

use crate::{Code, Compiled, Dump, Options, parallel};

/// Bytes of source below which starting threads costs more than it saves.
const WORTH_THREADS: u32 = 16 << 10;

/// Results of earlier compilations, by content, target and options.
#[derive(Default)]
pub struct Cache {
    /// Each with the number of the compilation that last used it.
    entries: FxHashMap<u64, (Rc<Code>, u32)>,
    compilations: u32,
}

impl Cache {
    /// An entry goes when this many compilations in a row had no use for it.
    const PATIENCE: u32 = 64;
}

pub struct Compiler<'a> {
    pub(crate) module: &'a Module,
    pub(crate) target: Target,
    pub(crate) options: Options,
    pub(crate) lds: ModuleLds,
    pub(crate) by_name: FxHashMap<&'a str, FunctionId>,
    /// The globals that the assembler knows by another name.
    pub(crate) symbols: FxHashMap<&'a str, String>,
    /// By function id.
    callees: Vec<Vec<FunctionId>>,
}

impl<'a> Compiler<'a> {
    pub fn new(module: &'a Module, target: Target, options: Options) -> Compiler<'a> {
        let callees_of = |function: &wavelens_ir::Function| {
            let calls = function.all_insts().map(|id| &function[id]).filter(|inst| inst.op == Opcode::Call);
            let defined = |callee| match callee {
                Value::Global(id, _) => {
                    if let GlobalKind::Function(id) = module[id].kind {
                        Some(id)
                    } else {
                        None
                    }
                }
                _ => None,
            };
            calls.filter_map(|call| defined(call.callee()?)).collect()
        };
        Compiler {
            module,
            target,
            options,
            lds: ModuleLds::new(module),
            by_name: module.functions.iter().zip(0..).map(|(function, id)| (&*function.name, FunctionId(id))).collect(),
            symbols: module
                .globals
                .iter()
                .map(|global| (&*global.name, crate::listing::symbol(global)))
                .filter(|(name, symbol)| name != symbol)
                .collect(),
            callees: module.functions.iter().map(callees_of).collect(),
        }
    }

    /// Compiles every definition. The results are in the order of the listing.
    pub fn compile(&self) -> Vec<Compiled> {
        self.compile_then(&|code| code)
    }

    /// The module's listing, and why each function that it leaves out is not there. Only the text of each function is
    /// kept meanwhile, which takes a tenth of the memory of its code.
    pub fn assembly(&self, explain: bool) -> (String, Vec<crate::Error>) {
        let compiled = self.compile_then(&|code| self.printed(code, explain));
        let listing = self.listing(&compiled, explain);
        (listing, compiled.into_iter().filter_map(|function| function.code.err()).collect())
    }

    fn compile_then(&self, finish: &(dyn Fn(Code) -> Code + Sync)) -> Vec<Compiled> {
        let (order, count) = (self.order(), self.module.functions.len());
        let mut numbers = vec![usize::MAX; count];
        order.iter().enumerate().for_each(|(number, id)| numbers[id.index()] = number);
        let mut results: Vec<Option<Result<Code, crate::Error>>> = (0..count).map(|_| None).collect();
        for mut round in self.rounds(&order) {
            round.sort_unstable_by_key(|&id| self.module[id].inst_capacity());
            let compile = |&id: &FunctionId| {
                let number = numbers[id.index()];
                let code_of = |callee: FunctionId| {
                    results[callee.index()].as_ref()?.as_ref().ok().filter(|_| numbers[callee.index()] < number)
                };
                self.compile_function(id, number, &code_of, None).map(finish)
            };
            let bytes: u32 = round.iter().map(|&id| self.module[id].span.end - self.module[id].span.start).sum();
            let codes = if bytes < WORTH_THREADS {
                round.iter().map(compile).collect()
            } else {
                parallel::map(&round, &compile)
            };
            round.iter().zip(codes).for_each(|(id, code)| results[id.index()] = Some(code));
        }
        let compiled = |id: FunctionId| {
            Some(Compiled { id, span: self.module[id].span, code: results[id.index()].take()?.map(Rc::new) })
        };
        order.into_iter().filter_map(compiled).collect()
    }

    /// Groups that the cores can share: each function is as late as it can be, but before its callers in `order`.
    fn rounds(&self, order: &[FunctionId]) -> Vec<Vec<FunctionId>> {
        let (mut depths, mut rounds) = (vec![0; self.module.functions.len()], Vec::<Vec<FunctionId>>::new());
        for &id in order.iter().rev() {
            let depth = depths[id.index()];
            rounds.resize_with(rounds.len().max(depth + 1), Vec::new);
            rounds[depth].push(id);
            for callee in &self.callees[id.index()] {
                depths[callee.index()] = depths[callee.index()].max(depth + 1);
            }
        }
        rounds.reverse();
        rounds
    }

    /// The same, reusing what an edit left unchanged. `source` is the text that the module was parsed from.
    pub fn compile_cached(&self, source: &str, cache: &mut Cache) -> Vec<Compiled> {
        self.compile_some(&self.order(), source, cache)
    }

    /// The same for these functions and all that they call.
    pub fn compile_some(&self, wanted: &[FunctionId], source: &str, cache: &mut Cache) -> Vec<Compiled> {
        cache.compilations += 1;
        let (now, context) = (cache.compilations, self.context_key(source));
        cache.entries.retain(|_, (_, used)| now - *used < Cache::PATIENCE);
        self.compile_with_callees(wanted, &mut |id, number, callees| {
            let (span, mut hasher) = (self.module[id].span, FxBuildHasher.build_hasher());
            (context, number, source.get(span.start as usize..span.end as usize)).hash(&mut hasher);
            // Where a function's LDS variables lie depends on the functions that share them.
            self.lds.layout(self.module, &self.module[id]).offsets.hash(&mut hasher);
            for callee in self.callees[id.index()].iter().filter_map(|callee| callees[callee.index()].as_ref()) {
                (&callee.clobbers, &callee.resources).hash(&mut hasher);
            }
            let key = hasher.finish();
            let known = cache.entries.get(&key).map(|(code, _)| Ok(code.clone()));
            let code = known.unwrap_or_else(|| {
                self.compile_function(id, number, &|callee| callees[callee.index()].as_deref(), None).map(Rc::new)
            })?;
            cache.entries.insert(key, (code.clone(), now));
            Ok(code)
        })
    }

    /// One function after each pass.
    pub fn dumps(&self, id: FunctionId, source: &str, cache: &mut Cache) -> Vec<Dump> {
        let mut callees = vec![None; self.module.functions.len()];
        let compiled = self.compile_some(&self.callees[id.index()], source, cache);
        for earlier in compiled.into_iter().take_while(|earlier| earlier.id != id) {
            callees[earlier.id.index()] = earlier.code.ok();
        }
        let number = self.order().iter().position(|&listed| listed == id).unwrap_or(0);
        let mut dumps = Vec::new();
        // The dumps up to a failure are what the caller wants to see.
        let _ = self.compile_function(
            id,
            number,
            &|callee| callees[callee.index()].as_deref(),
            Some(&mut |dump| dumps.push(dump)),
        );
        dumps
    }

    /// Shows every function, with its name, as soon as each pass has run.
    pub fn trace(&self, observer: &mut dyn FnMut(&str, Dump)) {
        self.compile_with_callees(&self.order(), &mut |id, number, callees| {
            self.compile_function(
                id,
                number,
                &|callee| callees[callee.index()].as_deref(),
                Some(&mut |dump| observer(&self.module[id].name, dump)),
            )
            .map(Rc::new)
        });
    }

    fn compile_with_callees(&self, wanted: &[FunctionId], compile: &mut Step) -> Vec<Compiled> {
        let (mut is_needed, mut work) = (vec![false; self.module.functions.len()], wanted.to_vec());
        while let Some(id) = work.pop() {
            if !std::mem::replace(&mut is_needed[id.index()], true) {
                work.extend(&self.callees[id.index()]);
            }
        }
        let mut codes = vec![None; self.module.functions.len()];
        let compiled = |(number, id): (usize, FunctionId)| {
            let code = compile(id, number, &codes);
            codes[id.index()] = code.clone().ok();
            Compiled { id, span: self.module[id].span, code }
        };
        self.order().into_iter().enumerate().filter(|(_, id)| is_needed[id.index()]).map(compiled).collect()
    }

    /// The definitions in source order, but each after its callees.
    pub fn order(&self) -> Vec<FunctionId> {
        let count = self.module.functions.len();
        let (mut is_seen, mut order) = (vec![false; count], Vec::new());
        let mut work: Vec<(FunctionId, bool)> = (0..count as u32).rev().map(|id| (FunctionId(id), false)).collect();
        while let Some((id, is_ready)) = work.pop() {
            let function = &self.module[id];
            if is_ready {
                order.push(id);
            } else if !std::mem::replace(&mut is_seen[id.index()], true)
                && !function.is_declaration()
                && self.module[function.global].linkage != Linkage::AvailableExternally
            {
                work.push((id, true));
                work.extend(self.callees[id.index()].iter().rev().map(|&callee| (callee, false)));
            }
        }
        order
    }

    /// Hashes everything but the bodies of the functions and the comments between them.
    fn context_key(&self, source: &str) -> u64 {
        let mut hasher = FxBuildHasher.build_hasher();
        (self.target, self.options).hash(&mut hasher);
        let mut from = 0;
        for function in self.module.definitions() {
            let (start, end) = (function.span.start as usize, function.span.end as usize);
            hash_statements(source.get(from..start), &mut hasher);
            source.get(start..end).and_then(|text| text.lines().next()).hash(&mut hasher);
            from = end;
        }
        hash_statements(source.get(from..), &mut hasher);
        hasher.finish()
    }
}

fn hash_statements(text: Option<&str>, hasher: &mut impl Hasher) {
    let lines = text.unwrap_or_default().lines().map(str::trim_ascii_start);
    lines.filter(|line| !line.is_empty() && !line.starts_with(';')).for_each(|line| line.hash(hasher));
}

/// Compiles one function, given its place in the listing and, by id, the code of those before it.
type Step<'a> = dyn FnMut(FunctionId, usize, &[Option<Rc<Code>>]) -> Result<Rc<Code>, crate::Error> + 'a;
