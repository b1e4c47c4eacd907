rules! {
    Counter {
        VmemUse "vmem-use" |_| true,
            "<c an instruction> reads <r a register> that <p a vector memory load> may still be loading"
            "wait on the load's counter"
            "A load returns long after it is issued, and the hardware does not stall a reader. Without the wait the old value is read."
            "SIInsertWaitcnts";
        VmemWaw "vmem-waw" |_| true,
            "<c an instruction> writes <r a register> that <p a vector memory load> may still be loading"
            "wait on the load's counter"
            "The load's data could arrive second and replace the newer value. Before GFX12, loads of one kind (plain, sampled or ray query) write in order and need no wait between them."
            "SIInsertWaitcnts";
        PointSampleWaw "point-sample-waw" |t| t.has(PointSampleAccel),
            "<c an image load> writes <r a register> that <p another image load> may still be loading, and one of them may be a point sample"
            "wait on vmcnt"
            "A point sample can skip the sampler and overtake samples that were issued before it."
            "SIInsertWaitcnts";
        LdsUse "lds-use" |_| true,
            "<c an instruction> uses <r a register> that <p an LDS or GDS operation> may not have returned yet"
            "wait on lgkmcnt, or dscnt on GFX12"
            "LDS results arrive later, in order. Without the wait the old value is read, or the new one is overwritten."
            "SIInsertWaitcnts";
        SmemUse "smem-use" |_| true,
            "<c an instruction> uses <r a register> that <p a scalar load or a message> may not have returned yet"
            "wait on lgkmcnt, or kmcnt on GFX12"
            "Scalar loads return in any order, so only a count of zero shows that a given one has arrived."
            "SIInsertWaitcnts";
        FlatUse "flat-use" |t| t.has(FlatAddressSpace),
            "<c an instruction> uses <r a register> that <p a flat load> may still be loading"
            "wait on both the vector memory counter and the LDS counter"
            "A flat address may lead to memory or to LDS, lane by lane, so the load counts on both counters."
            "SIInsertWaitcnts";
        SmemStoreWar "smem-store-war" |_| true,
            "<c a store> may change memory that <p a scalar load> has not read yet"
            "wait for lgkmcnt, or kmcnt on GFX12, to reach 0"
            "Scalar loads and vector stores take different paths to memory, and the store could arrive first. Assembly does not show that two pointers are the same, so this is not checked."
            "SIInsertWaitcnts";
        ExportSrc "export-src" |_| true,
            "<c an instruction> overwrites <r a register> that <p an export> may not have read yet"
            "wait on expcnt"
            "An export reads its registers when its turn on the export bus comes, not when it is issued."
            "SIInsertWaitcnts";
        ExportExec "export-exec" |_| true,
            "<c an instruction> changes EXEC before <p an export or a GDS operation> has read it"
            "wait for expcnt to reach 0"
            "The lane mask is read late, together with the data."
            "SIInsertWaitcnts";
        GdsSrc "gds-src" |t| t.major() < 12,
            "<c an instruction> overwrites <r a register> that <p a GDS operation> may not have read yet"
            "wait on expcnt"
            "GDS addresses and data travel over the export bus, and are read late."
            "SIInsertWaitcnts";
        StoreSrc "store-src" |t| t.major() == 6,
            "<c an instruction> overwrites <r a register> that <p a vector memory store> may not have read yet"
            "wait on expcnt"
            "GFX6 reads a store's data after the store is issued."
            "SIInsertWaitcnts";
        LdsdirUse "ldsdir-use" |t| t.major() >= 11,
            "<c an instruction> uses <r a register> that <p a parameter or direct LDS load> may still be loading"
            "wait on expcnt; an interpolation has its own wait_exp field"
            "These loads count on expcnt, not on the LDS counter."
            "SIInsertWaitcnts";
        LdsDma "lds-dma" |t| t.major() < 11,
            "<c an LDS access> may touch what <p a load into LDS> has not written yet"
            "wait on vmcnt"
            "A load from memory straight into LDS counts on vmcnt, and LDS accesses do not queue behind it."
            "SIInsertWaitcnts";
        GdsAlways "gds-always" |t| t.major() < 12,
            "<p an ordered count, a wave sync or a GS register operation> must finish before the next instruction"
            "wait for lgkmcnt to reach 0 right after it"
            "These operations must not overlap other GDS work or the end of the program."
            "SIInsertWaitcnts";
        BarrierDrain "barrier-drain" |t| t.major() < 12 && !t.has(BackOffBarrier) && !t.has(AutoWaitcntBeforeBarrier),
            "<c a barrier> is reached while <p a memory operation> is in flight"
            "wait for every counter to reach 0"
            "These chips can't leave a barrier to handle a memory exception."
            "SIInsertWaitcnts";
        BarrierScc "barrier-scc" |t| t.major() >= 12,
            "<c an instruction> uses SCC before <p s_barrier_signal_isfirst> has set it"
            "wait for kmcnt to reach 0, or wait at that barrier"
            "The answer comes back later, as a message does."
            "SIInsertWaitcnts";
        CacheInv "cache-inv" |t| t.major() < 12,
            "<c a cache invalidation> is issued while <p a vector memory operation> is in flight"
            "wait for vmcnt to reach 0"
            "An operation that is still in flight could put stale data back into the cache."
            "SIInsertWaitcnts";
        GsDone "gs-done" |t| t.major() < 11,
            "<c the GS_DONE message> is sent while <p a vector memory operation> is in flight"
            "wait for vmcnt to reach 0"
            "The message tells the next stage that the shader's output is in memory."
            "SIInsertWaitcnts";
        VcczSmem "vccz-smem" |t| t.major() < 8,
            "<c a branch on VCC> reads the VCCZ flag, which <p a scalar load> may have corrupted"
            "wait for scalar loads, then copy VCC to itself"
            "On these chips a returning scalar load can overwrite the flag. Writing VCC computes it again."
            "SIInsertWaitcnts";
        VcczPartial "vccz-partial" |t| t.major() < 10,
            "<c a branch on VCC> reads the VCCZ flag, which <p a write to half of VCC> leaves stale"
            "copy VCC to itself"
            "Only a write to all of VCC updates the flag. llc also assumes the worst at the start of a block."
            "SIInsertWaitcnts";
        ScalarStoreWb "scalar-store-wb" |t| t.has(ScalarStores),
            "<c the program's end> comes with the data of <p a scalar store> still in the scalar cache"
            "write the cache back with s_dcache_wb"
            "Nothing else writes the scalar cache back, and a later wave could find its memory overwritten."
            "SIInsertWaitcnts";
        CallEntry "call-entry" |_| true,
            "a callable function starts with its caller's loads possibly in flight"
            "wait for every counter but the store counter to reach 0"
            "A caller does not wait before a call, so arguments may not have arrived."
            "SIInsertWaitcnts";
        CallReturn "call-return" |_| true,
            "<c a return> is reached while <p a memory operation> is in flight"
            "wait for every counter but the store counter to reach 0"
            "The caller takes it that nothing is in flight after a call."
            "SIInsertWaitcnts";
        SystemStore "system-store" |t| t.major() >= 12,
            "<c a store of system scope> is issued while <p another access> is in flight"
            "wait for the load, sample, BVH, scalar and store counters to reach 0"
            "llc lets earlier accesses finish before a plain store of system scope. Atomic stores are exempt and look the same in assembly, so this is only a warning."
            "SIMemoryLegalizer::finalizeStore";
        MemoryModel "memory-model" |_| true,
            "a fence, an atomic or a volatile access needs <p an earlier access> to be complete"
            "wait on the counters of the memories that are ordered"
            "Other waves must see accesses in the order that the program asks for. Assembly does not show fences, so this is not checked."
            "SIMemoryLegalizer";
    }
    WaitStates {
        ValuSgprSmem "valu-sgpr-smem" |t| t.major() == 6,
            "<c a scalar load> reads <r an SGPR> too soon after <p a VALU instruction> wrote it"
            "4 wait states"
            "The vector unit's write reaches the scalar registers late, and nothing stalls the reader."
            "GCNHazardRecognizer::checkSMRDHazards";
        SaluSgprSbuffer "salu-sgpr-sbuffer" |t| t.major() == 6,
            "<c s_buffer_load> reads <r an SGPR> too soon after <p a SALU instruction> wrote it"
            "4 wait states"
            "The load could see the old buffer descriptor."
            "GCNHazardRecognizer::checkSMRDHazards";
        SoftClause "soft-clause" |t| t.may_replay(),
            "<c a memory instruction> joins the run of <p the one before it>, and the run could not be replayed"
            "1 wait state, which ends the run"
            "After a page fault a run of like memory instructions starts again. That goes wrong if the run has a store, or overwrites a register that it reads. With XNACK off nothing is replayed."
            "GCNHazardRecognizer::checkSoftClauseHazards";
        ValuSgprVmem "valu-sgpr-vmem" |t| matches!(t.major(), 8 | 9),
            "<c a vector memory instruction> reads <r an SGPR> too soon after <p a VALU instruction> wrote it"
            "5 wait states"
            "The vector unit's write reaches the scalar registers late, so the old address or descriptor would be used."
            "GCNHazardRecognizer::checkVMEMHazards";
        DppVgpr "dpp-vgpr" |t| matches!(t.major(), 8 | 9),
            "<c a DPP instruction> reads <r a VGPR> too soon after <p an instruction> wrote it"
            "2 wait states"
            "Results are not forwarded across lanes."
            "GCNHazardRecognizer::checkDPPHazards";
        DppExec "dpp-exec" |t| matches!(t.major(), 8 | 9),
            "<c a DPP instruction> comes too soon after <p a VALU instruction> wrote EXEC"
            "5 wait states"
            "DPP reads the lane mask early, to know which lanes it may take values from."
            "GCNHazardRecognizer::checkDPPHazards";
        DivFmas "div-fmas" |t| t.major() < 10,
            "<c v_div_fmas> reads VCC too soon after <p a VALU instruction> wrote it"
            "4 wait states"
            "It reads VCC earlier than other instructions do."
            "GCNHazardRecognizer::checkDivFMasHazards";
        LaneSelect "lane-select" |t| t.major() < 10,
            "<c v_readlane or v_writelane> takes its lane number from <r an SGPR> too soon after <p a VALU instruction> wrote it"
            "4 wait states"
            "The lane number is read at issue, before the write has landed."
            "GCNHazardRecognizer::checkRWLaneHazards";
        SetregGetreg "setreg-getreg" |t| t.major() < 10,
            "<c s_getreg> reads a hardware register too soon after <p s_setreg> wrote it"
            "2 wait states"
            "A write to a hardware register takes effect late."
            "GCNHazardRecognizer::checkGetRegHazards";
        SetregSetreg "setreg-setreg" |t| t.major() < 10,
            "<c s_setreg> writes a hardware register too soon after <p another s_setreg> wrote it"
            "2 wait states; 1 before GFX8"
            "The second write could be merged with the register's old bits."
            "GCNHazardRecognizer::checkSetRegHazards";
        SetregRfe "setreg-rfe" |t| matches!(t.major(), 8 | 9),
            "<c s_rfe> comes too soon after <p s_setreg> wrote TRAPSTS"
            "1 wait state"
            "The return from the trap would see the old status."
            "GCNHazardRecognizer::checkRFEHazards";
        WideStore "wide-store" |t| matches!(t.major(), 7..=9),
            "<c a VALU instruction> overwrites <r a VGPR> that <p a store of more than 64 bits> has not read yet"
            "1 wait state; 2 from gfx942 on"
            "A wide store reads its data over several cycles. Buffer stores with an SGPR offset are exempt."
            "GCNHazardRecognizer::checkVALUHazards";
        M0Msg "m0-msg" |t| matches!(t.major(), 8 | 9),
            "<c a message, a trace or a GDS operation> reads M0 too soon after <p a SALU instruction> wrote it"
            "1 wait state"
            "The new M0 is not forwarded to these instructions."
            "GCNHazardRecognizer::checkReadM0Hazards";
        M0Read "m0-read" |t| t.major() == 9,
            "<c an interpolation, a relative move or an access to LDS through M0> reads M0 too soon after <p a SALU instruction> wrote it"
            "1 wait state"
            "The new M0 is not forwarded to these instructions."
            "GCNHazardRecognizer::checkReadM0Hazards";
        TransForward "trans-forward" |t| t.has(Gfx940Insts),
            "<c another kind of VALU instruction> reads <r a VGPR> right after <p a transcendental instruction> wrote it"
            "1 wait state"
            "The transcendental unit's results are not forwarded to the main vector unit."
            "GCNHazardRecognizer::checkVALUHazards";
        DstselForward "dstsel-forward" |t| t.has(Gfx940Insts),
            "<c a VALU instruction> uses <r a VGPR> right after <p an SDWA or op_sel instruction> wrote part of it"
            "1 wait state"
            "The forwarded result has not been moved to its place in the register yet."
            "GCNHazardRecognizer::checkVALUHazards";
        ValuSgprValu "valu-sgpr-valu" |t| t.has(Gfx940Insts),
            "<c a VALU instruction> reads <r an SGPR> too soon after <p a VALU instruction> wrote it"
            "2 wait states"
            "Vector instructions overlap on these chips, and scalar results are not forwarded between them."
            "GCNHazardRecognizer::checkVALUHazards";
        ValuVgprReadlane "valu-vgpr-readlane" |t| t.has(Gfx940Insts),
            "<c v_readlane or v_readfirstlane> reads <r a VGPR> right after <p a VALU instruction> wrote it"
            "1 wait state"
            "Results are not forwarded to a read of one lane."
            "GCNHazardRecognizer::checkVALUHazards";
        ValuExecLane "valu-exec-lane" |t| t.has(Gfx940Insts),
            "<c a read or write of one lane> comes too soon after <p a VALU instruction> wrote EXEC"
            "4 wait states"
            "The instruction would see the old lane mask."
            "GCNHazardRecognizer::checkVALUHazards";
        PermlaneSwap "permlane-swap" |t| t.has(Gfx950Insts),
            "<c a lane swap> reads <r a VGPR or EXEC> too soon after <p a VALU instruction> wrote it"
            "2 wait states for a VGPR, 4 for EXEC"
            "Results are not forwarded across lanes."
            "GCNHazardRecognizer::checkPermlaneHazards";
        NsaVmem "nsa-vmem" |t| t.has(NsaToVmemBug),
            "<c a buffer instruction with bit 1 or 2 set in its offset> comes right after <p an image instruction of 16 bytes or more>"
            "1 wait state"
            "The chip decodes this pair wrongly."
            "GCNHazardRecognizer::checkNSAtoVMEMHazard";
        FpAtomicDenorm "fp-atomic-denorm" |t| t.major() == 10,
            "<c s_denorm_mode> comes too soon after <p a floating-point atomic>"
            "3 wait states, a VALU instruction or a counter wait"
            "The atomic would run in the new mode."
            "GCNHazardRecognizer::checkFPAtomicToDenormModeHazard";
        DotUse "dot-use" |t| t.has(Gfx90aInsts),
            "<c an instruction> uses <r a VGPR> too soon after <p a dot product> wrote it"
            "3 wait states"
            "Dot products run in the matrix unit, which forwards only to the accumulator of the same operation."
            "GCNHazardRecognizer::checkMAIVALUHazards";
        ValuMfma "valu-mfma" |t| t.has(MaiInsts),
            "<c a matrix instruction> reads <r a VGPR or EXEC> too soon after <p a VALU instruction> wrote it"
            "2 wait states for a VGPR, 4 for EXEC"
            "Results are not forwarded to the matrix unit."
            "GCNHazardRecognizer::checkMAIHazards";
        MfmaUse "mfma-use" |t| t.has(MaiInsts),
            "<c a VALU or memory instruction> uses <r a register> that <p an MFMA> is still computing"
            "as many wait states as the MFMA has passes, and 2 to 4 more"
            "An MFMA writes its result over many cycles, and nothing stalls other instructions meanwhile."
            "GCNHazardRecognizer::checkMAIVALUHazards";
        MfmaAb "mfma-ab" |t| t.has(MaiInsts),
            "<c an MFMA> multiplies <r a register> that <p another MFMA> is still computing"
            "as many wait states as before a VALU read"
            "Only the accumulator is forwarded from one MFMA to the next."
            "GCNHazardRecognizer::checkMAIHazards";
        MfmaC "mfma-c" |t| t.has(MaiInsts),
            "<c an MFMA> accumulates onto <r registers> that <p another MFMA> is still computing"
            "about as many wait states as the first has passes"
            "The accumulator is forwarded only when both instructions name exactly the same registers."
            "GCNHazardRecognizer::checkMAIHazards";
        MfmaCWar "mfma-c-war" |t| t.has(MaiInsts),
            "<c an instruction> overwrites <r a register> that <p an MFMA> is still reading as its accumulator"
            "as many wait states as the MFMA has passes, less 1; less 3 on gfx908"
            "The accumulator is read pass by pass."
            "GCNHazardRecognizer::checkMAIVALUHazards";
        AccvgprWrite "accvgpr-write" |t| t.has(MaiInsts) && !t.has(Gfx90aInsts),
            "<c an MFMA or v_accvgpr_read> reads <r an AGPR> too soon after <p v_accvgpr_write> wrote it"
            "3 wait states; 1 for an accumulator"
            "Writes to AGPRs are not forwarded."
            "GCNHazardRecognizer::checkMAIHazards908";
        AccvgprMem "accvgpr-mem" |t| t.has(MaiInsts) && !t.has(Gfx90aInsts),
            "<c a memory instruction> reads <r a VGPR> too soon after <p a move to or from an AGPR>"
            "2 wait states if the move wrote the register; 1 if a VALU instruction did, just before"
            "A move between the register files delays the writes around it."
            "GCNHazardRecognizer::checkMAILdStHazards";
        DgemmFma64 "dgemm-fma64" |t| t.has(Gfx90aInsts),
            "<c a 64-bit fused multiply-add> comes too soon after <p a 64-bit MFMA>"
            "2 wait states"
            "Both use the same multipliers."
            "GCNHazardRecognizer::checkMAIVALUHazards";
        DgemmMem "dgemm-mem" |t| t.has(Gfx90aInsts) && !t.has(Gfx940Insts),
            "<c a memory instruction> reads <r a VGPR> that <p a VALU instruction> wrote just before a 64-bit MFMA"
            "2 wait states after the write"
            "The MFMA between them hides the dependency from the hardware."
            "GCNHazardRecognizer::checkMAIVALUHazards";
    }
    Pattern {
        Shift64Top "shift64-top" |t| t.has(Gfx90aInsts) && !t.has(Gfx940Insts),
            "<c a 64-bit shift> takes its amount from <r the last VGPR of a block of eight>, and the next VGPR is not in use"
            "take the amount from another register"
            "The shift reads its amount as a pair, and gets a wrong value when the pair runs past the wave's registers."
            "GCNHazardRecognizer::fixShift64HighRegBug";
        VmemSgprWar "vmem-sgpr-war" |t| t.has(VmemToScalarWriteHazard),
            "<c a scalar instruction> overwrites <r an SGPR> that <p a vector memory or LDS instruction> may not have read yet"
            "wait for vm_vsrc to reach 0; any VALU instruction does too"
            "The memory instruction could see the new value."
            "GCNHazardRecognizer::fixVMEMtoScalarWriteHazards";
        SmemSgprWar "smem-sgpr-war" |t| t.has(SmemToVectorWriteHazard),
            "<c a VALU instruction> overwrites <r an SGPR> that <p a scalar load> may not have read yet"
            "put a SALU instruction between them"
            "The load could see the new value."
            "GCNHazardRecognizer::fixSMEMtoVectorWriteHazards";
        ExecWar "exec-war" |t| t.has(VcmpxExecWarHazard),
            "<c a VALU instruction> writes EXEC, which <p an instruction of another unit> may not have read yet"
            "wait for sa_sdst to reach 0"
            "The earlier instruction could see the new mask."
            "GCNHazardRecognizer::fixVcmpxExecWARHazard";
        LdsBranchVmem "lds-branch-vmem" |t| t.has(LdsBranchVmemWarHazard),
            "only a branch lies between <p an LDS access> and <c a vector memory access>"
            "wait for vscnt to reach 0"
            "Across a branch the chip loses the order of an LDS and a vector memory access, whichever comes first."
            "GCNHazardRecognizer::fixLdsBranchVmemWARHazard";
        CmpxPermlane "cmpx-permlane" |t| t.has(VcmpxPermlaneHazard),
            "<c a lane permutation> is the first VALU instruction after <p v_cmpx>"
            "put a VALU instruction other than v_nop between them"
            "The permutation would see the old lane mask."
            "GCNHazardRecognizer::fixVcmpxPermlaneHazards";
        TransUse "trans-use" |t| t.has(ValuTransUseHazard),
            "<c a VALU instruction> reads <r a VGPR> that <p a transcendental instruction> may still be computing"
            "wait for va_vdst to reach 0"
            "These chips can miss the dependency until six VALU or two transcendental instructions have passed. RDNA 3.5 mended it."
            "GCNHazardRecognizer::fixVALUTransUseHazard";
        PartialForward "partial-forward" |t| t.major() == 11 && t.is_wave64(),
            "<c a VALU instruction> reads <r a VGPR> that <p a VALU instruction> wrote before EXEC changed, and another that was written after"
            "wait for va_vdst to reach 0"
            "In wave64, forwarding goes wrong when two sources were computed under different lane masks."
            "GCNHazardRecognizer::fixVALUPartialForwardingHazard";
        MaskWrite "mask-write" |t| t.major() == 11 && t.is_wave64(),
            "<c an ALU instruction> overwrites <r an SGPR> that <p a VALU instruction> read as a lane mask"
            "after the write, wait for sa_sdst, va_sdst or va_vcc to reach 0"
            "In wave64 the mask is read in two halves, and a later reader can get the old value. Distance does not help."
            "GCNHazardRecognizer::fixVALUMaskWriteHazard";
        WmmaChain "wmma-chain" |t| t.major() >= 11,
            "<c a WMMA instruction> multiplies <r registers> that <p the WMMA instruction before it> is still computing"
            "put a VALU instruction, such as v_nop, between them"
            "Only the accumulator is forwarded from one WMMA instruction to the next."
            "GCNHazardRecognizer::fixWMMAHazards";
        LdsdirValu "ldsdir-valu" |t| t.major() >= 11,
            "<c a parameter or direct LDS load> overwrites <r a VGPR> that <p a VALU instruction> may still be using"
            "set the load's vdst wait to the number of VALU instructions between them, or 0 past a transcendental one"
            "These loads write their register without regard to the vector unit."
            "GCNHazardRecognizer::fixLdsDirectVALUHazard";
        LdsdirVmem "ldsdir-vmem" |t| t.major() >= 11,
            "<c a parameter or direct LDS load> overwrites <r a VGPR> that <p a vector memory or LDS instruction> may not have read yet"
            "wait for vm_vsrc to reach 0; on GFX12 the load has a field for it"
            "These loads write their register without regard to memory instructions."
            "GCNHazardRecognizer::fixLdsDirectVMEMHazard";
    }
    Priority {
        ExportPrioEntry "export-prio-entry" |t| t.has(RequiredExportPriority),
            "the shader has <c an export or a call>, so it must start at priority 2"
            "start the shader with s_setprio 2"
            "On these chips a wave must drop below the others after it exports. Waves start at the lowest priority, so a shader that may export first rises to 2."
            "GCNHazardRecognizer::fixRequiredExportPriority";
        ExportPrioEnd "export-prio-end" |t| t.has(RequiredExportPriority),
            "<p an export> ends the program, so the wave must lower its priority after it"
            "after it: s_setprio 0 and two s_nop 0"
            "On these chips a wave must drop to the lowest priority after a run of exports, and give the change two cycles to take effect."
            "GCNHazardRecognizer::fixRequiredExportPriority";
        ExportPrioMid "export-prio-mid" |t| t.has(RequiredExportPriority),
            "more work follows <p the last export of a run>, so the wave must lower its priority until the exports have left"
            "after it: s_setprio 0, a wait for expcnt, two s_nop 0, then s_setprio 2"
            "On these chips a wave must stay at the lowest priority until its exports have left. Then it returns to its normal priority, 2."
            "GCNHazardRecognizer::fixRequiredExportPriority";
        ExportPrioRaise "export-prio-raise" |t| t.has(RequiredExportPriority),
            "<c s_setprio> asks for a priority below 2"
            "add 2 to it"
            "The priorities below 2 are kept for waves that have just exported."
            "GCNHazardRecognizer::fixRequiredExportPriority";
    }
    Sgpr {
        SgprSaluWrite "sgpr-salu-write" |t| t.major() >= 12,
            "<c an ALU instruction> reads <r an SGPR> that <p a SALU instruction> wrote, and the vector unit may have read that pair before"
            "wait for sa_sdst to reach 0"
            "Once the vector unit has read an SGPR pair, the hardware can lose track of later writes to it. Distance does not help."
            "AMDGPUWaitSGPRHazards";
        SgprValuWrite "sgpr-valu-write" |t| t.major() >= 12,
            "<c a VALU instruction> reads <r an SGPR> that <p a VALU instruction> wrote, and the vector unit may have read that pair before"
            "wait for va_sdst to reach 0"
            "Once the vector unit has read an SGPR pair, the hardware can lose track of later writes to it. Distance does not help."
            "AMDGPUWaitSGPRHazards";
        VccValuWrite "vcc-valu-write" |t| t.major() >= 12,
            "<c a VALU instruction> reads VCC, which <p a VALU instruction> wrote, and the vector unit may have read it before"
            "wait for va_vcc to reach 0"
            "Once the vector unit has read VCC, the hardware can lose track of later writes to it. Distance does not help."
            "AMDGPUWaitSGPRHazards";
        SgprCallFlush "sgpr-call-flush" |t| t.major() >= 12,
            "<c a call, a return or an indirect jump> leaves while <p an ALU instruction> may still be writing <r an SGPR>"
            "wait for the pending writes"
            "The code at the other end can't know which writes are pending."
            "AMDGPUWaitSGPRHazards";
    }
    Hint {
        DeallocVgprs "dealloc-vgprs" |t| t.major() >= 11,
            "the program ends while <p a store> is in flight, and its VGPRs limit how many waves fit"
            "before s_endpgm: s_nop 0 and the message MSG_DEALLOC_VGPRS"
            "A wave keeps its registers until its stores finish. The message frees them at once, so that the next wave can start."
            "SIInsertWaitcnts";
        HardClause "hard-clause" |t| t.major() >= 10,
            "a run of like memory instructions, from <p the first> to <c the last>, goes to neighbouring addresses"
            "s_clause before the run"
            "No other wave's requests come between those of a clause, which is kind to the cache."
            "SIInsertHardClauses";
        DelayAlu "delay-alu" |t| t.major() >= 11,
            "<c an ALU instruction> needs <r a register> that <p an earlier one> is still computing"
            "s_delay_alu before it"
            "Without the hint the instruction stalls inside the ALU and blocks it. With it, another wave runs meanwhile. The result is the same."
            "AMDGPUInsertDelayAlu";
    }
    Newer {
        BarrierLds "barrier-lds" |t| t.has(BackOffBarrier),
            "<c a barrier> is reached while <p an LDS read> is in flight"
            "wait for the read before the barrier"
            "Another wave may overwrite the data as soon as it has passed the barrier."
            "a public report";
        VopdInterlock "vopd-interlock" |t| t.major() == 11 && t.processor.instruction_set < InstructionSet::Gfx1170,
            "<c a VOPD pair> reads <r a VGPR> that <p the VALU instruction before it> wrote, and its other half reads a VGPR of the same parity in that position"
            "issue the two halves as separate instructions"
            "The hardware can miss the dependency of one half of the pair."
            "llvm-project pull request 220348";
        WideStoreOffset "wide-store-offset" |t| t.has(Gfx940Insts),
            "<c a VALU instruction> overwrites <r a VGPR> right after <p a buffer store of more than 64 bits with an SGPR offset>"
            "1 wait state"
            "LLVM 22 exempts these stores from wide-store, but they have been seen to read their data late too."
            "a public report";
    }
    Surplus {
        NeedlessWait "needless-wait" |_| true,
            "<c a wait> waits for more than any register needs"
            "weaken or delete it, unless it orders memory for other waves"
            "The wave stands still for longer than it must."
            "none";
        NeedlessNop "needless-nop" |_| true,
            "<c s_nop> gives more wait states than any rule needs"
            "shorten or delete it"
            "Each wait state costs an issue slot."
            "none";
    }
}
