//! What is known about a function apart from its code.

use std::ops::{Index, IndexMut};

use crate::{Convention, Phys, RegSet, Span, VReg};

/// A value that the hardware or the caller puts in a register before the function starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    ImplicitBufferPointer,
    PrivateSegmentBuffer,
    DispatchPointer,
    QueuePointer,
    KernargSegmentPointer,
    ImplicitArgumentPointer,
    DispatchId,
    FlatScratchInit,
    PrivateSegmentSize,
    LdsKernelId,
    WorkgroupIdX,
    WorkgroupIdY,
    WorkgroupIdZ,
    WorkgroupInfo,
    PrivateSegmentWaveOffset,
    WorkitemIdX,
    WorkitemIdY,
    WorkitemIdZ,
}

/// Whether denormal inputs and results are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Denormals {
    pub inputs: bool,
    pub outputs: bool,
}

impl Denormals {
    pub const KEEP: Denormals = Denormals { inputs: true, outputs: true };

    /// The two bits of the mode register.
    pub fn bits(self) -> u32 {
        u32::from(self.inputs) | u32::from(self.outputs) << 1
    }
}

/// The floating-point mode that the function runs in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mode {
    pub ieee: bool,
    pub dx10_clamp: bool,
    pub single: Denormals,
    pub half_and_double: Denormals,
    pub no_signed_zeros: bool,
}

/// What the function's attributes ask of register use. The pipeline fills this in right after selection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// The least and the most work-items in a group.
    pub workgroup_size: (u32, u32),
    /// The least and the most waves per execution unit.
    pub waves: (u32, u32),
    /// The most waves that the function can reach, as far as is known yet.
    pub occupancy: u32,
    pub max_sgprs: u32,
    pub max_vgprs: u32,
    pub max_agprs: u32,
    /// Memory traffic dominates, so that a low occupancy is acceptable.
    pub memory_bound: bool,
    pub wave_limiter: bool,
    pub max_cluster_dwords: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SymbolId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AsmId(pub u32);

#[derive(Clone, Debug)]
pub struct Call {
    /// `None` for an indirect call.
    pub callee: Option<SymbolId>,
    pub convention: Convention,
    /// What the callee may overwrite. The pipeline fills this in after the SSA passes.
    pub clobbers: RegSet,
}

#[derive(Clone, Debug, Default)]
pub struct InlineAsm {
    /// `$n` names the n-th of the instruction's defs and then uses.
    pub template: String,
    pub has_side_effects: bool,
    pub clobbers_memory: bool,
}

#[derive(Clone, Debug)]
pub struct Info {
    pub convention: Convention,
    pub mode: Mode,
    pub limits: Limits,
    /// Input registers, each with the virtual register that it is copied to.
    pub live_ins: Vec<(Phys, Option<VReg>)>,
    /// Where each enabled input arrives. Packed work-item ids all name the same register.
    pub inputs: Vec<(Input, Phys)>,
    pub user_sgprs: u32,
    pub system_sgprs: u32,
    /// How many registers an entry function's arguments and inputs take, used or not.
    pub dispatch_sgprs: u32,
    pub dispatch_vgprs: u32,
    pub preloaded_kernarg_sgprs: u32,
    pub ps_input_addr: u32,
    pub ps_input_enable: u32,
    /// Bytes.
    pub lds_size: u32,
    pub gds_size: u32,
    pub uses_dynamic_lds: bool,
    pub returns_void: bool,
    /// It runs with all lanes on. The caller's EXEC is in VCC after the prologue, and must be there again at a return.
    pub is_whole_wave: bool,
    /// Some instruction needs a rounding mode of its own.
    pub sets_rounding: bool,
    /// A pixel shader whose outputs must be computed in whole-quad mode (`amdgpu-ps-wqm-outputs`).
    pub wqm_outputs: bool,
    pub has_color_export: bool,
    pub has_depth_export: bool,
    /// Whether flat instructions may reach scratch memory.
    pub may_use_flat_scratch: bool,
    pub symbols: Vec<String>,
    pub calls: Vec<Call>,
    pub inline_asm: Vec<InlineAsm>,
    /// VGPRs whose inactive lanes the function overwrites.
    pub whole_wave_regs: Vec<Phys>,
    /// The last VGPR lane that holds a callee-saved SGPR.
    pub last_saved_lane: Option<(Phys, u32)>,
    pub spilled_sgprs: u32,
    pub spilled_vgprs: u32,
    /// Why the function cannot be compiled. No pass runs after one has set it.
    pub failure: Option<(String, Span)>,
}

impl Info {
    pub fn new(convention: Convention) -> Info {
        let keep = Denormals::KEEP;
        let ieee = !convention.is_shader();
        Info {
            convention,
            mode: Mode { ieee, dx10_clamp: true, single: keep, half_and_double: keep, no_signed_zeros: false },
            limits: Limits::default(),
            live_ins: Vec::new(),
            inputs: Vec::new(),
            user_sgprs: 0,
            system_sgprs: 0,
            dispatch_sgprs: 0,
            dispatch_vgprs: 0,
            preloaded_kernarg_sgprs: 0,
            ps_input_addr: 0,
            ps_input_enable: 0,
            lds_size: 0,
            gds_size: 0,
            uses_dynamic_lds: false,
            returns_void: true,
            is_whole_wave: false,
            sets_rounding: false,
            wqm_outputs: false,
            has_color_export: convention == Convention::Pixel,
            has_depth_export: false,
            may_use_flat_scratch: true,
            symbols: Vec::new(),
            calls: Vec::new(),
            inline_asm: Vec::new(),
            whole_wave_regs: Vec::new(),
            last_saved_lane: None,
            spilled_sgprs: 0,
            spilled_vgprs: 0,
            failure: None,
        }
    }

    pub fn input(&self, input: Input) -> Option<Phys> {
        self.inputs.iter().find(|(known, _)| *known == input).map(|&(_, reg)| reg)
    }

    pub fn add_call(&mut self, callee: Option<SymbolId>, convention: Convention) -> CallId {
        self.calls.push(Call { callee, convention, clobbers: RegSet::ALL });
        CallId(self.calls.len() as u32 - 1)
    }

    pub fn add_inline_asm(&mut self, asm: InlineAsm) -> AsmId {
        self.inline_asm.push(asm);
        AsmId(self.inline_asm.len() as u32 - 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FrameId(pub u32);

/// Sizes and offsets are bytes per lane.
#[derive(Clone, Copy, Debug, Default)]
pub struct FrameObject {
    pub size: u32,
    pub align: u32,
    /// From the frame's base. Frame lowering sets it, unless the object is fixed.
    pub offset: u32,
    /// An incoming stack argument, whose offset the convention gives.
    pub is_fixed: bool,
    pub is_spill: bool,
    pub is_dead: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub objects: Vec<FrameObject>,
    /// Has an alloca of run-time size.
    pub is_dynamic: bool,
    pub is_address_taken: bool,
    /// The `frame-pointer` attribute asks for one.
    pub keeps_frame_pointer: bool,
    /// The largest alignment of a dynamic alloca.
    pub dynamic_align: u32,
    /// Set by frame lowering.
    pub size: u32,
}

impl Frame {
    pub fn add(&mut self, object: FrameObject) -> FrameId {
        self.objects.push(object);
        FrameId(self.objects.len() as u32 - 1)
    }

    pub fn add_local(&mut self, size: u32, align: u32) -> FrameId {
        self.add(FrameObject { size, align, ..FrameObject::default() })
    }

    pub fn add_fixed(&mut self, size: u32, offset: u32) -> FrameId {
        self.add(FrameObject { size, align: 4, offset, is_fixed: true, ..FrameObject::default() })
    }
}

impl Index<FrameId> for Frame {
    type Output = FrameObject;

    fn index(&self, id: FrameId) -> &FrameObject {
        &self.objects[id.0 as usize]
    }
}

impl IndexMut<FrameId> for Frame {
    fn index_mut(&mut self, id: FrameId) -> &mut FrameObject {
        &mut self.objects[id.0 as usize]
    }
}
