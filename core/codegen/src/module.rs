//! Compiles the functions of a module, callees first.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use wavelens_ir::{FunctionId, Module};
use wavelens_isa::Target;
use wavelens_prepare::ModuleLds;

use crate::{Code, Compiled, Dump, Options};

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
}

impl<'a> Compiler<'a> {
    pub fn new(module: &'a Module, target: Target, options: Options) -> Compiler<'a> {
        Compiler { module, target, options, lds: ModuleLds::new(module) }
    }

    /// Compiles every definition. The results are in the order of the listing.
    pub fn compile(&self) -> Vec<Compiled> {
        self.compile_all(None)
    }

    /// The same, reusing what an edit left unchanged. `source` is the text that the module was parsed from.
    pub fn compile_cached(&self, source: &str, cache: &mut Cache) -> Vec<Compiled> {
        cache.compilations += 1;
        let now = cache.compilations;
        cache.entries.retain(|_, (_, used)| now - *used < Cache::PATIENCE);
        self.compile_all(Some((source, cache)))
    }

    /// One function after each pass. `compiled` is the module's result, which says what its callees use.
    pub fn dumps(&self, id: FunctionId, compiled: &[Compiled]) -> Vec<Dump> {
        let mut callees = vec![None; self.module.functions.len()];
        for earlier in compiled.iter().take_while(|earlier| earlier.id != id) {
            callees[earlier.id.index()] = earlier.code.clone().ok();
        }
        let mut dumps = Vec::new();
        // The dumps up to a failure are what the caller wants to see.
        let _ = self.compile_function(id, &callees, Some(&mut dumps));
        dumps
    }

    fn compile_all(&self, mut cache: Option<(&str, &mut Cache)>) -> Vec<Compiled> {
        let context = cache.as_ref().map_or(0, |(source, _)| self.context_key(source));
        let mut callees = vec![None; self.module.functions.len()];
        let mut results = Vec::new();
        for (index, function) in self.module.functions.iter().enumerate().filter(|(_, f)| !f.is_declaration()) {
            let (id, span) = (FunctionId(index as u32), function.span);
            let code = match &mut cache {
                None => self.compile_function(id, &callees, None).map(Rc::new),
                Some((source, cache)) => {
                    let key = FxBuildHasher.hash_one((context, source.get(span.start as usize..span.end as usize)));
                    let known = cache.entries.get(&key).map(|(code, _)| Ok(code.clone()));
                    let code = known.unwrap_or_else(|| self.compile_function(id, &callees, None).map(Rc::new));
                    code.inspect(|code| drop(cache.entries.insert(key, (code.clone(), cache.compilations))))
                }
            };
            callees[index] = code.clone().ok();
            results.push(Compiled { id, span, code });
        }
        results
    }

    /// Hashes everything but the bodies of the functions.
    fn context_key(&self, source: &str) -> u64 {
        let mut hasher = FxBuildHasher.build_hasher();
        (self.target, self.options).hash(&mut hasher);
        let mut from = 0;
        for function in self.module.definitions() {
            let (start, end) = (function.span.start as usize, function.span.end as usize);
            source.get(from..start).hash(&mut hasher);
            source.get(start..end).and_then(|text| text.lines().next()).hash(&mut hasher);
            from = end;
        }
        source.get(from..).hash(&mut hasher);
        hasher.finish()
    }
}
