//! Subtarget features, under LLVM's names.

macro_rules! features {
    ($($variant:ident $name:literal)*) => {
        /// One property of a chip, or one switch of `-mattr`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Feature { $(#[doc = $name] $variant),* }

        impl Feature {
            pub const ALL: &[Feature] = &[$(Feature::$variant),*];
            const NAMES: &[&str] = &[$($name),*];
        }
    };
}

features! {
    Insts16Bit "16-bit-insts"
    AddNoCarryInsts "add-no-carry-insts"
    ArchitectedFlatScratch "architected-flat-scratch"
    ArchitectedSgprs "architected-sgprs"
    AtomicBufferGlobalPkAddF16Insts "atomic-buffer-global-pk-add-f16-insts"
    AtomicBufferPkAddBf16Inst "atomic-buffer-pk-add-bf16-inst"
    AtomicDsPkAdd16Insts "atomic-ds-pk-add-16-insts"
    AtomicFaddNoRtnInsts "atomic-fadd-no-rtn-insts"
    AtomicFaddRtnInsts "atomic-fadd-rtn-insts"
    AtomicFlatPkAdd16Insts "atomic-flat-pk-add-16-insts"
    AtomicFminFmaxFlatF32 "atomic-fmin-fmax-flat-f32"
    AtomicFminFmaxFlatF64 "atomic-fmin-fmax-flat-f64"
    AtomicFminFmaxGlobalF32 "atomic-fmin-fmax-global-f32"
    AtomicFminFmaxGlobalF64 "atomic-fmin-fmax-global-f64"
    AtomicGlobalPkAddBf16Inst "atomic-global-pk-add-bf16-inst"
    AutoWaitcntBeforeBarrier "auto-waitcnt-before-barrier"
    BackOffBarrier "back-off-barrier"
    Bf16CvtInsts "bf16-cvt-insts"
    Bitop3Insts "bitop3-insts"
    CiInsts "ci-insts"
    Cumode "cumode"
    DlInsts "dl-insts"
    Dot1Insts "dot1-insts"
    Dot2Insts "dot2-insts"
    Dot3Insts "dot3-insts"
    Dot4Insts "dot4-insts"
    Dot5Insts "dot5-insts"
    Dot6Insts "dot6-insts"
    Dot7Insts "dot7-insts"
    Dot8Insts "dot8-insts"
    Dot9Insts "dot9-insts"
    Dot10Insts "dot10-insts"
    Dot11Insts "dot11-insts"
    Dot12Insts "dot12-insts"
    Dot13Insts "dot13-insts"
    Dpp "dpp"
    Dpp8 "dpp8"
    Dpp64bit "dpp-64bit"
    DppSrc1Sgpr "dpp-src1-sgpr"
    EnableFlatScratch "enable-flat-scratch"
    FastDenormalF32 "fast-denormal-f32"
    FastFmaf "fast-fmaf"
    FlatAddressSpace "flat-address-space"
    FlatAtomicFaddF32Inst "flat-atomic-fadd-f32-inst"
    FlatForGlobal "flat-for-global"
    FlatGlobalInsts "flat-global-insts"
    FlatInstOffsets "flat-inst-offsets"
    FlatScratchInsts "flat-scratch-insts"
    FlatSegmentOffsetBug "flat-segment-offset-bug"
    FmaMixInsts "fma-mix-insts"
    FmacF64Inst "fmacf64-inst"
    Fp8ConversionInsts "fp8-conversion-insts"
    Fp8Insts "fp8-insts"
    G16 "g16"
    A16 "a16"
    Gds "gds"
    Gfx8Insts "gfx8-insts"
    Gfx9Insts "gfx9-insts"
    Gfx90aInsts "gfx90a-insts"
    Gfx940Insts "gfx940-insts"
    Gfx950Insts "gfx950-insts"
    Gfx10Insts "gfx10-insts"
    Gfx103Insts "gfx10-3-insts"
    Gfx11Insts "gfx11-insts"
    Gfx12Insts "gfx12-insts"
    Gws "gws"
    HalfRate64Ops "half-rate-64-ops"
    ImageGather4D16Bug "image-gather4-d16-bug"
    ImageInsts "image-insts"
    ImageStoreD16Bug "image-store-d16-bug"
    InstFwdPrefetchBug "inst-fwd-prefetch-bug"
    IntClampInsts "int-clamp-insts"
    Inv2piInlineImm "inv-2pi-inline-imm"
    KernargPreload "kernarg-preload"
    LdsBranchVmemWarHazard "lds-branch-vmem-war-hazard"
    LdsMisalignedBug "lds-misaligned-bug"
    LdsBankCount16 "ldsbankcount16"
    LshlAddU64Inst "lshl-add-u64-inst"
    MadIntraFwdBug "mad-intra-fwd-bug"
    MadMacF32Insts "mad-mac-f32-insts"
    MadMixInsts "mad-mix-insts"
    MaiInsts "mai-insts"
    MfmaInlineLiteralBug "mfma-inline-literal-bug"
    Minimum3Maximum3F32 "minimum3-maximum3-f32"
    Movrel "movrel"
    MsaaLoadDstSelBug "msaa-load-dst-sel-bug"
    NegativeScratchOffsetBug "negative-scratch-offset-bug"
    NegativeUnalignedScratchOffsetBug "negative-unaligned-scratch-offset-bug"
    NoDataDepHazard "no-data-dep-hazard"
    NoSdstCmpx "no-sdst-cmpx"
    NsaClauseBug "nsa-clause-bug"
    NsaEncoding "nsa-encoding"
    NsaToVmemBug "nsa-to-vmem-bug"
    Offset3fBug "offset-3f-bug"
    PackedFp32Ops "packed-fp32-ops"
    PackedTid "packed-tid"
    PartialNsaEncoding "partial-nsa-encoding"
    Permlane16Swap "permlane16-swap"
    Permlane32Swap "permlane32-swap"
    PkFmacF16Inst "pk-fmac-f16-inst"
    PointSampleAccel "point-sample-accel"
    PreciseMemory "precise-memory"
    PrivEnabledTrap2NopBug "priv-enabled-trap2-nop-bug"
    PseudoScalarTrans "pseudo-scalar-trans"
    RealTrue16 "real-true16"
    RequiredExportPriority "required-export-priority"
    RestrictedSoffset "restricted-soffset"
    SaluFloat "salu-float"
    ScalarAtomics "scalar-atomics"
    ScalarDwordx3Loads "scalar-dwordx3-loads"
    ScalarStores "scalar-stores"
    Sdwa "sdwa"
    SdwaMac "sdwa-mac"
    SdwaOmod "sdwa-omod"
    SdwaScalar "sdwa-scalar"
    SdwaSdst "sdwa-sdst"
    SgprInitBug "sgpr-init-bug"
    SmemToVectorWriteHazard "smem-to-vector-write-hazard"
    Sramecc "sramecc"
    SrameccSupport "sramecc-support"
    Tgsplit "tgsplit"
    TrigReducedRange "trig-reduced-range"
    True16 "true16"
    UnalignedAccessMode "unaligned-access-mode"
    UnalignedBufferAccess "unaligned-buffer-access"
    UnalignedDsAccess "unaligned-ds-access"
    UnalignedScratchAccess "unaligned-scratch-access"
    UnpackedD16Vmem "unpacked-d16-vmem"
    UserSgprInit16Bug "user-sgpr-init16-bug"
    ValuTransUseHazard "valu-trans-use-hazard"
    VcmpxExecWarHazard "vcmpx-exec-war-hazard"
    VcmpxPermlaneHazard "vcmpx-permlane-hazard"
    VgprIndexMode "vgpr-index-mode"
    LargeVgprFile "allocate1_5xvgprs"
    VmemToScalarWriteHazard "vmem-to-scalar-write-hazard"
    VmemWriteVgprInOrder "vmem-write-vgpr-in-order"
    Vop3Literal "vop3-literal"
    Vop3p "vop3p"
    Vopd "vopd"
    Vscnt "vscnt"
    Wave32 "wavefrontsize32"
    Wave64 "wavefrontsize64"
    Xf32Insts "xf32-insts"
    Xnack "xnack"
    XnackSupport "xnack-support"
}

impl Feature {
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn named(name: &str) -> Option<Feature> {
        Self::NAMES.iter().position(|known| *known == name).map(|index| Self::ALL[index])
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Features([u64; 3]);

impl Features {
    pub const NONE: Features = Features([0; 3]);

    #[inline]
    pub const fn has(&self, feature: Feature) -> bool {
        self.0[feature as usize / 64] >> (feature as usize % 64) & 1 != 0
    }

    pub const fn set(&mut self, feature: Feature, on: bool) {
        let word = &mut self.0[feature as usize / 64];
        let bit = 1 << (feature as usize % 64);
        *word = if on { *word | bit } else { *word & !bit };
    }

    pub const fn with(self, features: &[Feature]) -> Features {
        self.set_all(features, true)
    }

    pub const fn without(self, features: &[Feature]) -> Features {
        self.set_all(features, false)
    }

    const fn set_all(mut self, features: &[Feature], on: bool) -> Features {
        let mut index = 0;
        while index < features.len() {
            self.set(features[index], on);
            index += 1;
        }
        self
    }

    pub fn iter(self) -> impl Iterator<Item = Feature> {
        Feature::ALL.iter().copied().filter(move |&feature| self.has(feature))
    }
}
