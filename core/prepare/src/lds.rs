//! Places variables in the local data share.
//!
//! Variables that callable functions use come first, at the same addresses in every kernel that may reach them.
//! A kernel's own follow, packed by alignment, and arrays without a size share the address after those.

use crate::prelude::*;

/// The LDS variables whose addresses all the functions of a module must agree on.
#[derive(Clone, Debug, Default)]
pub struct ModuleLds {
    shared: LdsLayout,
    /// The entry points that may call a function which uses a shared variable.
    reaching: FxHashSet<GlobalId>,
}

/// Where one function finds its LDS and GDS variables.
#[derive(Clone, Debug, Default)]
pub struct LdsLayout {
    pub offsets: Vec<(GlobalId, u32)>,
    /// The bytes of LDS that are allocated statically. Dynamic arrays start here.
    pub size: u32,
    pub gds_size: u32,
    aligns: Vec<(GlobalId, u64)>,
    /// The variables that were packed last, by address.
    packed: Vec<GlobalId>,
}

#[derive(Clone, Copy)]
struct Field {
    id: GlobalId,
    size: u64,
    align: u64,
}

/// The globals that a function mentions, in order of first use.
fn globals_of(function: &Function) -> Vec<GlobalId> {
    let in_constants = function.constants.iter().flat_map(|constant| constant.kind.values());
    let mut seen = FxHashSet::default();
    let operands = function.all_insts().flat_map(|id| function[id].operands()).chain(in_constants);
    operands
        .filter_map(|value| if let Value::Global(id, _) = *value { Some(id) } else { None })
        .filter(|&id| seen.insert(id))
        .collect()
}

fn fields(module: &Module, globals: &[GlobalId], space: u16, raise_align: bool) -> Vec<Field> {
    let field = |&id: &GlobalId| {
        let ty = module[id].variable().filter(|_| module[id].address_space == space)?.ty;
        let (size, align) = (module.types.size(ty), module[id].align.unwrap_or(module.types.align(ty)));
        // A larger alignment allows wider accesses.
        Some(Field { id, size, align: if raise_align { align.max(size.next_power_of_two().min(16)) } else { align } })
    };
    globals.iter().filter_map(field).collect()
}

fn fixed_address(module: &Module, id: GlobalId) -> Option<u64> {
    let (_, node) = module[id].variable()?.metadata.iter().find(|(kind, _)| &**kind == "absolute_symbol")?;
    module[*node].int(0)
}

impl LdsLayout {
    pub fn offset(&self, variable: GlobalId) -> Option<u32> {
        self.offsets.iter().find(|&&(id, _)| id == variable).map(|&(_, offset)| offset)
    }

    pub(crate) fn align(&self, variable: GlobalId) -> Option<u64> {
        self.aligns.iter().find(|&&(id, _)| id == variable).map(|&(_, align)| align)
    }

    /// Takes the next free bytes, and returns their address.
    pub(crate) fn reserve(&mut self, size: u64, align: u64) -> u32 {
        let offset = u64::from(self.size).next_multiple_of(align);
        self.size = (offset + size).min(u32::MAX.into()) as u32;
        offset as u32
    }

    fn place(&mut self, field: Field) {
        let offset = self.reserve(field.size, field.align);
        self.offsets.push((field.id, offset));
    }

    /// Places the most aligned and the largest first, unless another field avoids padding.
    fn pack(&mut self, module: &Module, mut fields: Vec<Field>) {
        fields.sort_by(|a, b| (b.align, b.size, &*module[a.id].name).cmp(&(a.align, a.size, &*module[b.id].name)));
        let Some(whole) = fields.first().map(|field| field.align) else { return };
        self.reserve(0, whole);
        while let Some(index) =
            (0..fields.len()).min_by_key(|&index| u64::from(self.size).next_multiple_of(fields[index].align))
        {
            let field = fields.remove(index);
            self.aligns.push((field.id, common_align(whole, u64::from(self.size).next_multiple_of(field.align))));
            self.place(field);
            self.packed.push(field.id);
        }
    }
}

impl ModuleLds {
    pub fn new(module: &Module) -> ModuleLds {
        let mut lds = ModuleLds::default();
        let is_callable = |function: &&Function| !function.convention.is_entry();
        if module.globals.iter().all(|global| global.address_space != space::LOCAL)
            || !module.definitions().any(|f| is_callable(&f))
        {
            return lds;
        }
        let mut users: FxHashMap<GlobalId, Vec<GlobalId>> = FxHashMap::default();
        let (mut shared, mut pending) = (Vec::new(), Vec::new());
        for function in module.definitions() {
            let globals = globals_of(function);
            globals.iter().for_each(|&id| users.entry(id).or_default().push(function.global));
            for field in fields(module, &globals, space::LOCAL, true).into_iter().filter(|_| is_callable(&function)) {
                pending.push(function.global);
                push_new(&mut shared, field.id);
            }
        }
        let calls_unknown = |f: &&Function| {
            f.all_insts().any(|id| f[id].callee().is_some_and(|callee| module.function_at(callee).is_none()))
        };
        pending.extend(
            module.definitions().filter(|_| !shared.is_empty()).filter(calls_unknown).map(|function| function.global),
        );
        while let Some(id) = pending.pop() {
            if lds.reaching.insert(id) {
                pending.extend(users.get(&id).into_iter().flatten());
            }
        }
        lds.shared.pack(
            module,
            fields(module, &shared, space::LOCAL, true).into_iter().filter(|field| field.size > 0).collect(),
        );
        lds
    }

    pub fn layout(&self, module: &Module, function: &Function) -> LdsLayout {
        if module.globals.iter().all(|global| !matches!(global.address_space, space::LOCAL | space::REGION)) {
            return LdsLayout::default();
        }
        let (globals, is_entry) = (globals_of(function), function.convention.is_entry());
        let mut layout =
            if self.reaching.contains(&function.global) { self.shared.clone() } else { LdsLayout::default() };
        let mut own = fields(module, &globals, space::LOCAL, true);
        layout.packed.clear();
        own.retain(|field| layout.offset(field.id).is_none());
        for field in own.extract_if(.., |field| fixed_address(module, field.id).is_some()) {
            let address = fixed_address(module, field.id).unwrap_or(0);
            layout.offsets.push((field.id, address as u32));
            layout.size = layout.size.max((address + field.size) as u32);
        }
        let dynamic: Vec<_> = own.extract_if(.., |field| field.size == 0).collect();
        if function.convention.is_kernel() {
            layout.pack(module, own)
        } else {
            own.into_iter().for_each(|field| layout.place(field))
        }
        let align = dynamic.iter().map(|field| field.align).max().unwrap_or(1);
        dynamic.into_iter().filter(|_| is_entry).for_each(|field| layout.place(Field { align, ..field }));

        let mut region = LdsLayout::default();
        fields(module, &globals, space::REGION, false).into_iter().for_each(|field| region.place(field));
        layout.offsets.append(&mut region.offsets);
        LdsLayout { gds_size: region.size, size: if is_entry { layout.size } else { 0 }, ..layout }
    }
}

/// One byte, but not `i8`: llc takes such an address apart later than it does a plain offset.
const FIELD_BYTE: Type = Type::Vector(Scalar::Int(8), 1);

/// A constant with each of a kernel's own variables as an offset from the first.
fn rebase(env: Env, f: &mut Function, value: Value) -> Value {
    match value {
        Value::Global(variable, space) if env.lds.packed.contains(&variable) && variable != env.lds.packed[0] => {
            let [first, own] = [env.lds.packed[0], variable].map(|id| env.lds.offset(id).unwrap_or(0));
            let operands = vec![Value::Global(env.lds.packed[0], space), Value::i32((own - first).into())];
            f.constants.intern(
                Type::ptr(space),
                ConstantKind::Expr { op: Opcode::GetElementPtr(FIELD_BYTE), flags: IN_BOUNDS, operands },
            )
        }
        Value::Const(id) => {
            let Constant { ty, mut kind } = f.constants[id].clone();
            kind.values_mut().iter_mut().for_each(|value| *value = rebase(env, f, *value));
            f.constants.intern(ty, kind)
        }
        _ => value,
    }
}

/// Treats a kernel's own variables as one object, whose addresses can share a register. Accesses keep the name of
/// their variable as `!lds.variable`, and get the alignment that the layout guarantees.
pub(crate) fn merge_variables(env: Env, f: &mut Function) {
    if env.lds.aligns.is_empty() {
        return;
    }
    for id in f.insts_where(&|inst| inst.address().is_some()) {
        let Some(pointer) = f[id].address() else { continue };
        if let (Value::Global(variable, _), offset) =
            alias::strip_constant_offsets(&env.module.types, f, pointer, Flags::empty())
            && let Some(align) = env.lds.align(variable)
        {
            let access = &mut f[id].access;
            access.align_log2 = access.align_log2.max(common_align(align, offset as u64).ilog2() as u8);
        }
        if let Value::Global(variable, _) = alias::underlying_object(f, pointer)
            && env.lds.packed.len() > 1
            && env.lds.packed.contains(&variable)
        {
            f[id].detail_mut().metadata.push(("lds.variable".into(), MetadataId(variable.0)));
        }
    }
    for id in f.inst_list().into_iter().filter(|_| env.lds.packed.len() > 1) {
        for index in 0..f[id].operands().len() {
            let (old, new) = (f[id].operand(index), rebase(env, f, f[id].operand(index)));
            if old != new {
                f.set_operand(id, index, new);
            }
        }
    }
}
