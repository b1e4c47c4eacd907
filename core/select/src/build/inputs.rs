//! The values that the hardware or the caller supplies besides the arguments.

use wavelens_ir::{self as ir, Opcode};
use wavelens_isa::{Feature, Os};
use wavelens_mir::{Convention, Input, Phys};

use super::Builder;
use super::convention::Assigner;
use crate::dag::{I32, I64, N, V};

const WORKITEM_IDS: [Input; 3] = [Input::WorkitemIdX, Input::WorkitemIdY, Input::WorkitemIdZ];
const WORKGROUP_IDS: [Input; 3] = [Input::WorkgroupIdX, Input::WorkgroupIdY, Input::WorkgroupIdZ];

/// Where a callable function finds each input.
pub const PASSED_INPUTS: [(Input, Phys); 8] = [
    (Input::DispatchPointer, Phys::sgprs(4, 2)),
    (Input::QueuePointer, Phys::sgprs(6, 2)),
    (Input::ImplicitArgumentPointer, Phys::sgprs(8, 2)),
    (Input::DispatchId, Phys::sgprs(10, 2)),
    (Input::WorkgroupIdX, Phys::sgpr(12)),
    (Input::WorkgroupIdY, Phys::sgpr(13)),
    (Input::WorkgroupIdZ, Phys::sgpr(14)),
    (Input::LdsKernelId, Phys::sgpr(15)),
];
pub const PASSED_WORKITEM_IDS: Phys = Phys::vgpr(31);

/// The attribute that says an input is not needed, and the intrinsic that reads it.
pub fn names_of(input: Input) -> (&'static str, &'static str) {
    match input {
        Input::DispatchPointer => ("amdgpu-no-dispatch-ptr", "amdgcn.dispatch.ptr"),
        Input::QueuePointer => ("amdgpu-no-queue-ptr", "amdgcn.queue.ptr"),
        Input::ImplicitArgumentPointer => ("amdgpu-no-implicitarg-ptr", "amdgcn.implicitarg.ptr"),
        Input::DispatchId => ("amdgpu-no-dispatch-id", "amdgcn.dispatch.id"),
        Input::WorkgroupIdX => ("amdgpu-no-workgroup-id-x", "amdgcn.workgroup.id.x"),
        Input::WorkgroupIdY => ("amdgpu-no-workgroup-id-y", "amdgcn.workgroup.id.y"),
        Input::WorkgroupIdZ => ("amdgpu-no-workgroup-id-z", "amdgcn.workgroup.id.z"),
        Input::WorkitemIdX => ("amdgpu-no-workitem-id-x", "amdgcn.workitem.id.x"),
        Input::WorkitemIdY => ("amdgpu-no-workitem-id-y", "amdgcn.workitem.id.y"),
        Input::WorkitemIdZ => ("amdgpu-no-workitem-id-z", "amdgcn.workitem.id.z"),
        Input::LdsKernelId => ("amdgpu-no-lds-kernel-id", "amdgcn.lds.kernel.id"),
        _ => ("amdgpu-no-flat-scratch-init", ""),
    }
}

impl<'d> Builder<'_, '_, 'd> {
    fn wants(&self, input: Input) -> bool {
        let (attribute, intrinsic) = names_of(input);
        let needs = |inst: &ir::Inst| {
            inst.intrinsic() == Some(intrinsic) || matches!(inst.op, Opcode::Call | Opcode::AddrSpaceCast)
        };
        let is_idle = self.env.options.infer_inputs && !self.ir.all_insts().any(|id| needs(&self.ir[id]));
        !self.ir.attributes.has(attribute) && !is_idle
    }

    fn wants_workitem_id(&self, dimension: usize) -> bool {
        self.wants(WORKITEM_IDS[dimension]) && (dimension == 0 || self.env.settings.max_workitem_id(dimension) > 0)
    }

    fn place_input(&mut self, input: Input, reg: Phys, assigner: &mut Assigner) {
        assigner.taken.insert(reg);
        self.s.f.info.inputs.push((input, reg));
        if !matches!(input, Input::PrivateSegmentBuffer | Input::FlatScratchInit | Input::PrivateSegmentWaveOffset) {
            self.s.live_in(reg);
        }
    }

    fn place_user_input(&mut self, input: Input, dwords: u32, assigner: &mut Assigner) {
        self.place_input(input, Phys::sgprs(self.s.f.info.user_sgprs, dwords), assigner);
        self.s.f.info.user_sgprs += dwords;
    }

    /// The inputs of an entry function that come before its arguments.
    pub fn place_user_inputs(&mut self, assigner: &mut Assigner) {
        let (target, is_kernel) = (&self.env.target, !self.env.is_graphics);
        if is_kernel {
            let count = (1..3).rfind(|&dimension| self.wants_workitem_id(dimension)).map_or(1, |last| last + 1);
            for (dimension, &input) in WORKITEM_IDS[..count].iter().enumerate() {
                self.place_input(
                    input,
                    Phys::vgpr(if target.has(Feature::PackedTid) { 0 } else { dimension as u32 }),
                    assigner,
                );
            }
        }
        let has_runtime = target.os == Os::AmdHsa || target.os == Os::Mesa3d && is_kernel;
        let flat_scratch = target.uses_flat_scratch();
        let initialises_flat_scratch = target.has(Feature::FlatAddressSpace)
            && !target.has(Feature::ArchitectedFlatScratch)
            && (flat_scratch || has_runtime && self.wants(Input::FlatScratchInit));
        let has_arguments = !self.ir.params.is_empty() || self.wants(Input::ImplicitArgumentPointer);
        for (input, dwords, is_present) in [
            (Input::ImplicitBufferPointer, 2, target.os == Os::Mesa3d && !is_kernel),
            (Input::PrivateSegmentBuffer, 4, has_runtime && !flat_scratch),
            (Input::DispatchPointer, 2, is_kernel && self.wants(Input::DispatchPointer)),
            (Input::QueuePointer, 2, is_kernel && self.wants(Input::QueuePointer)),
            (Input::KernargSegmentPointer, 2, is_kernel && has_arguments),
            (Input::DispatchId, 2, is_kernel && self.wants(Input::DispatchId)),
            (Input::FlatScratchInit, 2, initialises_flat_scratch && target.os != Os::AmdPal),
        ] {
            if is_present {
                self.place_user_input(input, dwords, assigner);
            }
        }
    }

    /// The inputs of an entry function that follow its arguments.
    pub fn place_system_inputs(&mut self, assigner: &mut Assigner) {
        let (target, is_kernel) = (&self.env.target, !self.env.is_graphics);
        let has_ids = is_kernel && !target.has(Feature::ArchitectedSgprs);
        let is_wanted = |&input: &Input| has_ids && (input == Input::WorkgroupIdX || self.wants(input));
        let ids: Vec<Input> = WORKGROUP_IDS.into_iter().filter(is_wanted).collect();
        if is_kernel && target.has(Feature::UserSgprInit16Bug) && !target.is_wave64() {
            let info = &mut self.s.f.info;
            info.user_sgprs = info.user_sgprs.max(16 - ids.len() as u32);
        }
        if is_kernel && target.has(Feature::ArchitectedSgprs) {
            for input in WORKGROUP_IDS
                .into_iter()
                .filter(|&input| input == Input::WorkgroupIdX || self.wants(input))
                .collect::<Vec<_>>()
            {
                self.s.f.info.inputs.push((input, Phys::ttmp(if input == Input::WorkgroupIdX { 9 } else { 7 })));
            }
        }
        let needs_offset = !target.has(Feature::ArchitectedFlatScratch);
        for input in ids.into_iter().chain((needs_offset && is_kernel).then_some(Input::PrivateSegmentWaveOffset)) {
            let info = &mut self.s.f.info;
            let reg = Phys::sgpr(info.user_sgprs + info.system_sgprs);
            info.system_sgprs += 1;
            self.place_input(input, reg, assigner);
        }
        if needs_offset && !is_kernel {
            let is_merged =
                target.major() >= 9 && matches!(self.s.f.info.convention, Convention::Hull | Convention::Geometry);
            let free = (0..).map(Phys::sgpr).find(|&reg| !assigner.taken.overlaps(reg));
            let reg = free.filter(|_| !is_merged).unwrap_or(Phys::sgpr(5));
            self.place_input(Input::PrivateSegmentWaveOffset, reg, assigner);
        }
    }

    pub fn place_passed_inputs(&mut self, assigner: &mut Assigner) {
        if !self.env.target.uses_flat_scratch() && !self.s.f.info.convention.is_chain() {
            assigner.taken.insert(Phys::sgprs(0, 4));
        }
        if self.env.is_graphics {
            return;
        }
        for input in WORKITEM_IDS {
            self.place_input(input, PASSED_WORKITEM_IDS, assigner);
        }
        for (input, reg) in PASSED_INPUTS {
            if self.wants(input) {
                self.place_input(input, reg, assigner);
            }
        }
    }

    /// An input as it arrives; undefined if the function has none.
    pub fn input(&mut self, input: Input) -> V<'d> {
        let is_wide = matches!(input, Input::DispatchPointer | Input::QueuePointer | Input::DispatchId)
            || matches!(
                input,
                Input::KernargSegmentPointer | Input::ImplicitArgumentPointer | Input::ImplicitBufferPointer
            );
        let ty = if is_wide { I64 } else { I32 };
        match self.s.f.info.input(input) {
            Some(reg) => {
                let copy = self.s.live_in(reg);
                self.register(copy, ty)
            }
            None if input == Input::KernargSegmentPointer => self.dag.int(ty, 0),
            None => self.dag.undef(ty),
        }
    }

    pub fn implicit_arguments(&mut self) -> V<'d> {
        if !self.env.is_entry {
            return self.input(Input::ImplicitArgumentPointer);
        }
        let arguments = &self.env.settings.arguments;
        let align = if self.env.target.os == Os::AmdHsa { 8 } else { 4 };
        self.input(Input::KernargSegmentPointer)
            .offset_by((arguments.base + arguments.size.next_multiple_of(align)) as u32)
    }

    pub fn workgroup_id(&mut self, dimension: usize) -> V<'d> {
        if !self.env.has(Feature::ArchitectedSgprs) {
            return self.input(WORKGROUP_IDS[dimension]);
        }
        let copy = wavelens_mir::Inst::copy(crate::dag::out(0), Phys::ttmp(if dimension == 0 { 9 } else { 7 }));
        let packed = self.dag.machine(copy, wavelens_mir::Class::S32, I32, &[], Some(false));
        match dimension {
            1 if !self.env.is_entry || self.wants(Input::WorkgroupIdZ) => packed.and(0xffff),
            2 => packed.srl(16),
            _ => packed,
        }
    }

    fn ids_are_packed(&self) -> bool {
        let info = &self.s.f.info;
        info.input(Input::WorkitemIdY).is_some_and(|reg| Some(reg) == info.input(Input::WorkitemIdX))
    }

    pub fn workitem_id(&mut self, dimension: usize) -> V<'d> {
        let most = self.env.settings.max_workitem_id(dimension);
        let id = self.input(WORKITEM_IDS[dimension]);
        match most {
            0 => id.like(0),
            _ if self.ids_are_packed() => {
                id.srl(10 * dimension as u32).and(0x3ff).un(N::Bounded(most.ilog2() as u8 + 1))
            }
            _ => id.un(N::AssertZext(most.ilog2() as u8 + 1)),
        }
    }

    /// The work-item ids as a callee takes them, if it needs any.
    pub fn packed_workitem_ids(&mut self, is_needed: impl Fn(Input) -> bool) -> Option<V<'d>> {
        if !WORKITEM_IDS.into_iter().any(&is_needed) {
            return None;
        }
        if self.ids_are_packed() {
            return Some(self.input(Input::WorkitemIdX));
        }
        let mut packed = None;
        for (dimension, input) in WORKITEM_IDS.into_iter().enumerate() {
            if is_needed(input) && self.s.f.info.input(input).is_some() {
                let is_zero = self.env.settings.max_workitem_id(dimension) == 0;
                let id = if is_zero { self.dag.i32(0) } else { self.input(input).shl(10 * dimension as u32) };
                packed = Some(packed.map_or(id, |low: V<'d>| low.or(id)));
            }
        }
        Some(packed.unwrap_or_else(|| self.dag.undef(I32)))
    }
}
