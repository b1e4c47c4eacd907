//! What a function's attributes and calling convention say about how it is compiled.

use wavelens_ir::{CallingConvention, Function, Module};
use wavelens_isa::{Os, Target};

/// How denormal numbers are treated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Denormals {
    Keep,
    Flush,
    /// Whatever the mode register says when the code runs.
    Dynamic,
}

/// The layout of a kernel's explicit arguments.
#[derive(Clone, Debug, Default)]
pub struct KernelArguments {
    /// Where the explicit arguments start in the segment.
    pub base: u64,
    /// Each argument's offset from `base`.
    pub offsets: Vec<u64>,
    pub size: u64,
    pub align: u64,
}

#[derive(Clone, Debug)]
pub struct Settings {
    /// The least and the most work-items in a group.
    pub group_size: (u32, u32),
    /// `!reqd_work_group_size`
    pub required_group_size: Option<[u32; 3]>,
    /// For the results and for the inputs of `float` operations.
    pub f32_denormals: (Denormals, Denormals),
    /// The same for `half` and `double`.
    pub f64_denormals: (Denormals, Denormals),
    pub ieee: bool,
    pub dx10_clamp: bool,
    /// Empty unless the function is a kernel.
    pub arguments: KernelArguments,
}

fn denormals(attribute: Option<&str>) -> (Denormals, Denormals) {
    let mode = |name: &str| match name {
        "preserve-sign" | "positive-zero" => Denormals::Flush,
        "dynamic" => Denormals::Dynamic,
        _ => Denormals::Keep,
    };
    let text = attribute.unwrap_or_default();
    let (results, inputs) = text.split_once(',').unwrap_or((text, text));
    (mode(results), mode(inputs))
}

impl KernelArguments {
    fn of(module: &Module, function: &Function, target: &Target) -> KernelArguments {
        let base = if target.os == Os::Unknown { 36 } else { 0 };
        let mut arguments = KernelArguments { base, align: 1, ..KernelArguments::default() };
        for param in &function.params {
            let by_reference = param.attributes.ty("byref");
            let ty = by_reference.unwrap_or(param.ty);
            let align = by_reference.and(param.attributes.int("align")).unwrap_or(module.types.align(ty));
            let offset = arguments.size.next_multiple_of(align);
            arguments.offsets.push(offset);
            arguments.size = offset + module.types.size(ty);
            arguments.align = arguments.align.max(align);
        }
        arguments
    }
}

impl Settings {
    pub fn of(module: &Module, function: &Function, target: &Target) -> Settings {
        let (attributes, convention) = (&function.attributes, function.convention);
        let is_stage = convention.is_entry() && convention.is_shader() && convention != CallingConvention::Compute;
        let mut sizes = attributes.ints("amdgpu-flat-work-group-size");
        let group_size = match (sizes.next(), sizes.next()) {
            (Some(least @ 1..), Some(most @ ..=1024)) if least <= most => (least as u32, most as u32),
            _ => (1, if is_stage { target.wave_size() } else { 1024 }),
        };
        let required = function.metadata("reqd_work_group_size").map(|id| &module[id]);
        let all_denormals = attributes.text("denormal-fp-math");
        let switch = |name, default| attributes.text(name).map_or(default, |value| value == "true");
        Settings {
            group_size,
            required_group_size: required
                .and_then(|node| Some([node.int(0)?, node.int(1)?, node.int(2)?].map(|size| size as u32))),
            f32_denormals: denormals(attributes.text("denormal-fp-math-f32").or(all_denormals)),
            f64_denormals: denormals(all_denormals),
            ieee: switch("amdgpu-ieee", !convention.is_shader()),
            dx10_clamp: switch("amdgpu-dx10-clamp", true),
            arguments: if convention.is_kernel() {
                KernelArguments::of(module, function, target)
            } else {
                KernelArguments::default()
            },
        }
    }

    /// The largest work-item id in a dimension.
    pub fn max_workitem_id(&self, dimension: usize) -> u32 {
        self.required_group_size.map_or(self.group_size.1, |sizes| sizes[dimension]).saturating_sub(1)
    }

    /// Whether a group is a single work-item, so that nothing can diverge.
    pub fn has_one_lane(&self) -> bool {
        (0..3).all(|dimension| self.max_workitem_id(dimension) == 0)
    }

    /// Whether `float` denormals are flushed in both results and inputs.
    pub fn flushes_f32(&self) -> bool {
        self.f32_denormals == (Denormals::Flush, Denormals::Flush)
    }
}
