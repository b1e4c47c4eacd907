//! The chips: their names, generations and default features.

use crate::feature::Feature::*;
use crate::feature::Features;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Generation {
    Gfx6 = 6,
    Gfx7,
    Gfx8,
    Gfx9,
    Gfx10,
    Gfx11,
    Gfx12,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Processor {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub generation: Generation,
    /// The architecture's marketing name, such as "RDNA 3.5".
    pub family: &'static str,
    pub features: Features,
    /// The chip whose column of the opcode table applies.
    pub instruction_set: InstructionSet,
}

/// Chips with the same instructions share one column of the opcode table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum InstructionSet {
    Gfx600,
    Gfx700,
    Gfx803,
    Gfx900,
    Gfx904,
    Gfx906,
    Gfx908,
    Gfx90a,
    Gfx942,
    Gfx950,
    Gfx1010,
    Gfx1011,
    Gfx1013,
    Gfx1030,
    Gfx1100,
    Gfx1150,
    Gfx1170,
    Gfx1200,
}

impl Processor {
    pub fn named(name: &str) -> Option<&'static Processor> {
        PROCESSORS.iter().find(|processor| processor.name == name || processor.aliases.contains(&name))
    }

    pub fn is_generic(&self) -> bool {
        self.name.ends_with("generic")
    }
}

#[rustfmt::skip]
mod sets {
    use super::*;

    pub const GFX6: Features = Features::NONE.with(&[
        Wave64, Movrel, TrigReducedRange, MadMacF32Insts, ImageInsts, Gds, Gws, AtomicFminFmaxGlobalF32,
        AtomicFminFmaxGlobalF64, VmemWriteVgprInOrder,
    ]);
    pub const GFX7: Features = GFX6.with(&[
        FlatAddressSpace, CiInsts, UnalignedBufferAccess, AtomicFminFmaxFlatF32, AtomicFminFmaxFlatF64,
    ]);
    pub const GFX8: Features = GFX7.without(&[
        AtomicFminFmaxGlobalF32, AtomicFminFmaxGlobalF64, AtomicFminFmaxFlatF32, AtomicFminFmaxFlatF64,
    ]).with(&[
        Insts16Bit, VgprIndexMode, ScalarStores, Inv2piInlineImm, Sdwa, SdwaMac, Dpp, IntClampInsts, Gfx8Insts,
        FastDenormalF32, UnpackedD16Vmem,
    ]);
    pub const GFX9: Features = GFX8.without(&[Movrel, TrigReducedRange, SdwaMac, UnpackedD16Vmem]).with(&[
        Gfx9Insts, Vop3p, FastFmaf, SdwaOmod, SdwaScalar, SdwaSdst, FlatInstOffsets, FlatGlobalInsts, FlatScratchInsts,
        AddNoCarryInsts, ScalarAtomics, A16, XnackSupport, UnalignedScratchAccess, UnalignedDsAccess,
        NegativeScratchOffsetBug, ImageGather4D16Bug,
    ]);
    pub const GFX900: Features = GFX9.with(&[MadMixInsts]);
    pub const GFX906: Features = GFX9.with(&[
        HalfRate64Ops, FmaMixInsts, DlInsts, Dot1Insts, Dot2Insts, Dot7Insts, Dot10Insts, SrameccSupport,
    ]);
    pub const GFX908: Features = GFX906.with(&[
        Dot3Insts, Dot4Insts, Dot5Insts, Dot6Insts, MaiInsts, PkFmacF16Inst, AtomicFaddNoRtnInsts, MfmaInlineLiteralBug,
    ]);
    pub const GFX90A: Features = GFX908.without(&[MfmaInlineLiteralBug, ImageGather4D16Bug, Gds]).with(&[
        Gfx90aInsts, FmacF64Inst, Dpp64bit, PackedFp32Ops, AtomicFaddRtnInsts, AtomicBufferGlobalPkAddF16Insts,
        PackedTid, BackOffBarrier, KernargPreload, AtomicFminFmaxGlobalF64, AtomicFminFmaxFlatF64,
    ]);
    pub const GFX9_4: Features = GFX90A.without(&[MadMacF32Insts, ImageInsts]).with(&[
        Gfx940Insts, AtomicDsPkAdd16Insts, AtomicFlatPkAdd16Insts, AtomicGlobalPkAddBf16Inst, FlatAtomicFaddF32Inst,
        ArchitectedFlatScratch, LshlAddU64Inst,
    ]);
    pub const GFX942: Features = GFX9_4.with(&[Fp8Insts, Fp8ConversionInsts, Xf32Insts]);
    pub const GFX950: Features = GFX942.without(&[Xf32Insts]).with(&[
        Gfx950Insts, Bf16CvtInsts, Bitop3Insts, Dot12Insts, Dot13Insts, Permlane16Swap, Permlane32Swap,
        AtomicBufferPkAddBf16Inst, Minimum3Maximum3F32,
    ]);
    const GFX10: Features = GFX9.without(&[
        Wave64, VgprIndexMode, ScalarStores, ScalarAtomics, XnackSupport, NegativeScratchOffsetBug, ImageGather4D16Bug,
        MadMacF32Insts,
    ]).with(&[
        Wave32, Gfx10Insts, Movrel, FmaMixInsts, NoSdstCmpx, Vscnt, Vop3Literal, Dpp8, NoDataDepHazard, PkFmacF16Inst,
        G16, DlInsts, NsaEncoding, BackOffBarrier, AtomicFminFmaxGlobalF32, AtomicFminFmaxGlobalF64,
        AtomicFminFmaxFlatF32, AtomicFminFmaxFlatF64,
    ]);
    pub const GFX1010: Features = GFX10.with(&[
        ScalarStores, ScalarAtomics, MadMacF32Insts, LdsMisalignedBug, XnackSupport, VcmpxPermlaneHazard,
        VmemToScalarWriteHazard, SmemToVectorWriteHazard, InstFwdPrefetchBug, VcmpxExecWarHazard,
        LdsBranchVmemWarHazard, NsaToVmemBug, NsaClauseBug, Offset3fBug, FlatSegmentOffsetBug,
        NegativeUnalignedScratchOffsetBug,
    ]);
    const RDNA_DOTS: &[crate::Feature] = &[Dot1Insts, Dot2Insts, Dot5Insts, Dot6Insts, Dot7Insts, Dot10Insts];
    pub const GFX1011: Features = GFX1010.with(RDNA_DOTS);
    pub const GFX1030: Features = GFX10.with(RDNA_DOTS).with(&[Gfx103Insts]);
    const GFX11: Features = GFX1030.without(&[
        Sdwa, SdwaOmod, SdwaScalar, SdwaSdst, Dot1Insts, Dot2Insts, Dot6Insts, AtomicFminFmaxGlobalF64,
        AtomicFminFmaxFlatF64,
    ]).with(&[
        Gfx11Insts, Vopd, True16, RealTrue16, Dot8Insts, Dot9Insts, Dot12Insts, PartialNsaEncoding,
        ArchitectedFlatScratch, AtomicFaddRtnInsts, AtomicFaddNoRtnInsts, FlatAtomicFaddF32Inst, PackedTid,
        VcmpxPermlaneHazard,
    ]);
    pub const GFX1103: Features =
        GFX11.with(&[MsaaLoadDstSelBug, ValuTransUseHazard, MadIntraFwdBug, PrivEnabledTrap2NopBug]);
    pub const GFX1100: Features = GFX1103.with(&[LargeVgprFile, UserSgprInit16Bug]);
    pub const GFX1170: Features = GFX11.with(&[SaluFloat, DppSrc1Sgpr]);
    pub const GFX1153: Features = GFX1170.with(&[RequiredExportPriority]);
    pub const GFX1150: Features = GFX1153.with(&[PointSampleAccel]);
    pub const GFX12: Features = GFX1170.without(&[Gds, Gws, Dot5Insts, VmemWriteVgprInOrder, RealTrue16]).with(&[
        Gfx12Insts, LargeVgprFile, Dot11Insts, ArchitectedSgprs, AtomicDsPkAdd16Insts, AtomicFlatPkAdd16Insts,
        AtomicBufferGlobalPkAddF16Insts, AtomicBufferPkAddBf16Inst, AtomicGlobalPkAddBf16Inst, Fp8ConversionInsts,
        PseudoScalarTrans, RestrictedSoffset, ScalarDwordx3Loads, Minimum3Maximum3F32,
    ]);
}

macro_rules! processors {
    ($($generation:ident $family:literal $set:ident { $($name:literal $($alias:literal)* => $features:expr,)* })*) => {
        pub static PROCESSORS: &[Processor] = &[$($(Processor {
            name: $name,
            aliases: &[$($alias),*],
            generation: Generation::$generation,
            family: $family,
            features: { use sets::*; $features },
            instruction_set: InstructionSet::$set,
        },)*)*];
    };
}

processors! {
    Gfx6 "GCN 1" Gfx600 {
        "gfx600" "tahiti" => GFX6.with(&[FastFmaf, HalfRate64Ops]),
        "gfx601" "pitcairn" "verde" => GFX6,
        "gfx602" "hainan" "oland" => GFX6,
    }
    Gfx7 "GCN 2" Gfx700 {
        "gfx700" "kaveri" => GFX7,
        "gfx701" "hawaii" => GFX7.with(&[FastFmaf, HalfRate64Ops]),
        "gfx702" => GFX7.with(&[FastFmaf, LdsBankCount16]),
        "gfx703" "kabini" "mullins" => GFX7.with(&[LdsBankCount16]),
        "gfx704" "bonaire" => GFX7,
        "gfx705" => GFX7.with(&[LdsBankCount16]),
    }
    Gfx8 "GCN 3" Gfx803 {
        "gfx801" "carrizo" => GFX8.with(&[FastFmaf, HalfRate64Ops, XnackSupport]),
        "gfx802" "iceland" "tonga" => GFX8.with(&[SgprInitBug]),
        "gfx803" "fiji" "polaris10" "polaris11" => GFX8,
        "gfx805" "tongapro" => GFX8.with(&[SgprInitBug]),
        "gfx810" "stoney" =>
            GFX8.without(&[UnpackedD16Vmem]).with(&[LdsBankCount16, XnackSupport, ImageStoreD16Bug, ImageGather4D16Bug]),
    }
    Gfx9 "GCN 5" Gfx900 { "gfx900" => GFX900, "gfx902" => GFX900, "gfx909" => GFX900, "gfx90c" => GFX900, }
    Gfx9 "GCN 5" Gfx904 { "gfx904" => GFX9.with(&[FmaMixInsts]), "gfx9-generic" => GFX9, }
    Gfx9 "GCN 5" Gfx906 { "gfx906" => GFX906, }
    Gfx9 "CDNA 1" Gfx908 { "gfx908" => GFX908, }
    Gfx9 "CDNA 2" Gfx90a { "gfx90a" => GFX90A, }
    Gfx9 "CDNA 3" Gfx942 { "gfx942" => GFX942, "gfx9-4-generic" => GFX9_4, }
    Gfx9 "CDNA 4" Gfx950 { "gfx950" => GFX950, }
    Gfx10 "RDNA 1" Gfx1010 { "gfx1010" => GFX1010, "gfx10-1-generic" => GFX1010, }
    Gfx10 "RDNA 1" Gfx1011 { "gfx1011" => GFX1011, "gfx1012" => GFX1011, }
    Gfx10 "RDNA 1" Gfx1013 { "gfx1013" => GFX1010, }
    Gfx10 "RDNA 2" Gfx1030 {
        "gfx1030" => GFX1030, "gfx1031" => GFX1030, "gfx1032" => GFX1030, "gfx1033" => GFX1030,
        "gfx1034" => GFX1030, "gfx1035" => GFX1030, "gfx1036" => GFX1030, "gfx10-3-generic" => GFX1030,
    }
    Gfx11 "RDNA 3" Gfx1100 {
        "gfx1100" => GFX1100,
        "gfx1101" => GFX1103.with(&[LargeVgprFile]),
        "gfx1102" => GFX1103.with(&[UserSgprInit16Bug]),
        "gfx1103" => GFX1103,
        "gfx11-generic" => GFX1103.with(&[UserSgprInit16Bug, RequiredExportPriority]),
    }
    Gfx11 "RDNA 3.5" Gfx1150 {
        "gfx1150" => GFX1150,
        "gfx1151" => GFX1150.with(&[LargeVgprFile]),
        "gfx1152" => GFX1150,
        "gfx1153" => GFX1153,
    }
    Gfx11 "RDNA 4m" Gfx1170 {
        "gfx1170" => GFX1170, "gfx1171" => GFX1170, "gfx1172" => GFX1170, "gfx11-7-generic" => GFX1170,
    }
    Gfx12 "RDNA 4" Gfx1200 { "gfx1200" => GFX12, "gfx1201" => GFX12, "gfx12-generic" => GFX12, }
}
