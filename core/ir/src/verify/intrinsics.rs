//! The signatures of the intrinsics that are known. The selector refuses all others, and checks what a row cannot
//! say, such as the number of an image's coordinates.
//!
//! A signature is the result and then the arguments; `*` stands for any further ones. The first row that names an
//! intrinsic counts.
//!
//! | Letter | Type |
//! |---|---|
//! | `-`, `m`, `?` | `void`, `metadata`, anything |
//! | `b`, `c`, `s`, `w`, `l`, `n` | `i1`, `i8`, `i16`, `i32`, `i64`, any scalar integer |
//! | `h`, `y`, `x`, `d`, `H`, `S` | `half`, `bfloat` or its bits, `float`, `double`, `<2 x half>`, `<2 x i16>` |
//! | `1` to `4` | Anything of so many dwords |
//! | `i`, `f` | Integers or floats, with as many lanes as the result |
//! | `j` | An `i1` for each lane of `F` |
//! | `p`, `q`, `L`, `r` | A pointer: any, of 64 bits, of 32 bits, to a resource |
//! | `R` | A buffer's resource, as a pointer or a vector as the name says |
//! | `v`, `P`, `u` | A scalar or vector, a struct, either |
//! | `V`, `E` | A vector, and its element, which is a float or an integer as the name says |
//! | `T`, `I`, `F` | One type throughout: any, of integers, of floats |
//! | `O`, `K`, `G`, `D` | The same, but scalar: an integer, one of 32 or 64 bits, an IEEE float, one of 32 or 64 bits |

use crate::intrinsic::{facts_of, is_listed};
use crate::*;

const GENERAL: &[(&str, &str)] = &[
    (
        "FF",
        "fabs sqrt floor ceil trunc rint nearbyint round roundeven canonicalize sin cos exp exp2 exp10 log log2 log10",
    ),
    ("FFF", "minnum maxnum minimum maximum minimumnum maximumnum copysign pow"),
    ("FFFF", "fma fmuladd"),
    ("FFi", "ldexp"),
    ("FFn", "powi"),
    ("PF", "frexp sincos modf"),
    ("ffm", "fptrunc.round"),
    ("jFw", "is.fpclass"),
    ("fs", "convert.from.fp16"),
    ("sf", "convert.to.fp16"),
    ("II", "ctpop bswap bitreverse"),
    ("IIb", "abs ctlz cttz"),
    ("III", "smin smax umin umax *add.sat *sub.sat *shl.sat clmul"),
    ("IIII", "fshl fshr"),
    ("IIIw", "*.fix *.fix.sat"),
    ("PII", "*.with.overflow"),
    ("iII", "scmp ucmp"),
    ("if", "fptosi.sat fptoui.sat lround llround lrint llrint"),
    ("n", "get.rounding get.fpenv get.fpmode get.dynamic.area.offset"),
    ("l", "readcyclecounter readsteadycounter"),
    ("-n", "set.rounding set.fpenv set.fpmode ubsantrap"),
    ("nm", "read_register read_volatile_register"),
    ("-mn", "write_register"),
    ("p", "stacksave"),
    ("pw", "returnaddress"),
    ("-p", "stackrestore va_start va_end"),
    ("-pp", "va_copy"),
    ("-", "trap debugtrap"),
    ("b?", "is.constant allow.*.check"),
    ("np*", "objectsize"),
    ("TTi", "ptrmask"),
    ("-b", "assume"),
    ("-ppnb", "memcpy memcpy.inline memmove"),
    ("-pcnb", "memset memset.inline"),
    ("-pvnb", "experimental.memset.pattern"),
    ("TT*", "expect* *.invariant.group ssa.copy annotation ptr.annotation arithmetic.fence threadlocal.address"),
    ("?*", "invariant.start experimental.convergence.*"),
    (
        "-*",
        "donothing sideeffect experimental.noalias.* var.annotation fake.use invariant.end pseudoprobe prefetch* dbg.* lifetime.*",
    ),
    ("EEV", "vector.reduce.fadd vector.reduce.fmul"),
    ("EV", "vector.reduce.*"),
    ("V", "stepvector"),
    ("TT", "vector.reverse"),
    ("VVl", "vector.extract"),
    ("TTVl", "vector.insert"),
    ("TTTw", "vector.splice*"),
    ("Vvvv*", "masked.load masked.gather"),
    ("-Vvv*", "masked.store masked.scatter"),
];

const CONSTRAINED: &[(&str, &str)] = &[
    ("FFFmm", "fadd fsub fmul fdiv frem pow"),
    ("FFFFmm", "fma fmuladd"),
    ("FFimm", "ldexp"),
    ("FFnmm", "powi"),
    ("FFFm", "minnum maxnum minimum maximum"),
    ("jFFmm", "fcmp fcmps"),
    ("ffm*", "fptrunc fpext"),
    ("ifm*", "fptosi fptoui lrint llrint lround llround"),
    ("fimm", "sitofp uitofp"),
    ("FFm*", "*"),
];

const TARGET: &[(&str, &str)] = &[
    ("GG", "rcp rsq sqrt fract frexp.mant sin cos log exp2 rsq.clamp"),
    ("xx", "rcp.legacy rsq.legacy log.clamp"),
    ("GGGG", "fmed3 div.fixup fmad.ftz"),
    ("DDDDb", "div.fmas"),
    ("PDDb", "div.scale"),
    ("ddw", "trig.preop"),
    ("bGw", "class"),
    ("nG", "frexp.exp"),
    ("xxx", "fdiv.fast fmul.legacy"),
    ("xxxx", "cube* fma.legacy interp.inreg.p10 interp.inreg.p2"),
    ("ww", "sffbh prng.b32"),
    ("www", "mbcnt.* mulhi.* ds.permute ds.bpermute* ds.swizzle"),
    ("Kww", "mul.i24 mul.u24"),
    ("KKww", "ubfe sbfe"),
    ("wwww", "alignbyte lerp perm sad.* msad.u8"),
    ("swww", "ashr.pk.*"),
    ("wwwww", "bitop3"),
    ("llwl", "qsad.pk.u16.u8 mqsad.pk.u16.u8"),
    ("4lw4", "mqsad.u32.u8"),
    ("Hxx", "cvt.pkrtz"),
    ("Sxx", "cvt.pknorm.*"),
    ("Sww", "cvt.pk.i16 cvt.pk.u16"),
    ("wxww", "cvt.pk.u8*"),
    ("xw", "cvt.off*"),
    ("xww", "cvt.f32.fp8 cvt.f32.bf8"),
    ("2wb", "cvt.pk.f32.*"),
    ("wxxwb", "cvt.pk.*8.f32"),
    ("wxwww", "cvt.sr.*8.f32"),
    ("xHHxb", "fdot2"),
    ("x11xb", "fdot2.f32.bf16"),
    ("hHHh", "fdot2.f16.f16"),
    ("y11y", "fdot2.bf16.bf16"),
    ("wSSwb", "sdot2 udot2"),
    ("wwwwb", "sdot4 udot4 sdot8 udot8"),
    ("wbwbwwb", "sudot4 sudot8"),
    ("xwwx", "dot4.f32.*"),
    ("Tbvbv*", "wmma.i32.* swmmac.i32.*"),
    ("TvvT*", "wmma.* swmmac.* mfma.* smfmac.*"),
    ("w", "workitem.id.x workitem.id.y workitem.id.z workgroup.id.x workgroup.id.y workgroup.id.z"),
    ("w", "groupstaticsize wavefrontsize lds.kernel.id wave.id pops.exiting.wave.id s.get.waveid.in.workgroup"),
    ("l", "s.getpc s.memtime s.memrealtime dispatch.id"),
    ("q", "dispatch.ptr queue.ptr kernarg.segment.ptr implicitarg.ptr implicit.buffer.ptr"),
    ("b", "ps.live live.mask init.whole.wave"),
    ("bq", "is.shared is.private"),
    ("pp", "addrspacecast.nonnull"),
    ("?", "dead"),
    ("wm", "reloc.constant"),
    ("-", "s.barrier wave.barrier endpgm unreachable s.dcache.* buffer.wbinvl1* s.wait.event.export.ready"),
    ("-L", "s.barrier.join"),
    ("-Lw", "s.barrier.init s.barrier.signal.var"),
    ("wL", "s.get.named.barrier.state"),
    ("bw", "s.barrier.signal.isfirst"),
    ("ww", "s.getreg s.get.barrier.state"),
    (
        "-w",
        "s.sleep* s.ttracedata s.sethalt s.waitcnt s.*perflevel s.barrier.signal sched.barrier iglp.opt ds.gws.sema.p ds.gws.sema.v",
    ),
    ("-w", "ds.gws.sema.release.all"),
    ("-s", "s.nop s.setprio s.ttracedata.imm s.barrier.wait s.barrier.leave s.wait.*"),
    ("-ww", "s.sendmsg s.sendmsghalt s.setreg init.exec.from.input ds.gws.*"),
    ("-www", "sched.group.barrier"),
    ("-l", "init.exec"),
    ("Kw", "s.sendmsg.rtn"),
    ("-qw", "s.prefetch.data"),
    ("-rww", "s.buffer.prefetch.data"),
    ("wLb", "ds.append ds.consume"),
    ("wLwwwbwbb", "ds.ordered.*"),
    ("Kww", "ds.add.gs.reg.rtn ds.sub.gs.reg.rtn"),
    ("Pwwvw", "ds.bvh.stack.*"),
    ("-b", "kill wqm.demote"),
    ("bb", "wqm.vote"),
    ("Kb", "ballot"),
    ("bK", "inverse.ballot loop"),
    ("Pb", "if"),
    ("PK", "else"),
    ("KbK", "if.break"),
    ("-K", "end.cf"),
    ("nOOw", "icmp"),
    ("nGGw", "fcmp"),
    ("KK", "s.wqm s.quadmask"),
    ("lw", "s.bitreplicate"),
    ("TT", "readfirstlane permlane64 wqm softwqm wwm strict.wwm strict.wqm"),
    ("TTw", "readlane wave.reduce.* wave.shuffle mov.dpp8"),
    ("TTwT", "writelane"),
    ("TTT", "set.inactive*"),
    ("TTwwwb", "mov.dpp"),
    ("TTTwwwb", "update.dpp"),
    ("TTTwwbb", "permlane16 permlanex16"),
    ("wwwwbb", "permlane*16.var"),
    ("Pwwbb", "permlane*.swap"),
    ("-ww1111bb", "exp"),
    ("-ww1111bw", "exp.row"),
    ("-ww11bb", "exp.compr"),
    ("1w", "lds.direct.load"),
    ("xwww", "lds.param.load"),
    ("xwwww", "interp.mov"),
    ("xxwww", "interp.p1"),
    ("xxxwww", "interp.p2"),
    ("xxwwbw", "interp.p1.f16"),
    ("hxxwwbw", "interp.p2.f16"),
    ("xxxxb", "interp.*p10*.f16"),
    ("hxxxb", "interp.*p2*.f16"),
    ("-pKuuw*", "cs.chain"),
    ("?p*", "call.whole.wave"),
    ("pqslw", "make.buffer.rsrc"),
    ("v4ww", "s.buffer.load"),
    ("-qLwww", "global.load.lds load.to.lds"),
    ("vq", "global.load.tr.*"),
    ("vL", "ds.read.tr*"),
    ("lql", "global.atomic.ordered.add.b64"),
    ("DpD", "*.atomic.fmin.num *.atomic.fmax.num"),
    ("-RLwwwww", "raw*.buffer.load.lds"),
    ("-RLwwwwww", "struct*.buffer.load.lds"),
    ("uRwww", "raw*.buffer.load*"),
    ("uRwwww", "struct*.buffer.load* raw*.tbuffer.load"),
    ("uRwwwww", "struct*.tbuffer.load"),
    ("-vRwww", "raw*.buffer.store*"),
    ("-vRwwww", "struct*.buffer.store* raw*.tbuffer.store"),
    ("-vRwwwww", "struct*.tbuffer.store"),
    ("KKKRwww", "raw*.buffer.atomic.cmpswap"),
    ("KKKRwwww", "struct*.buffer.atomic.cmpswap"),
    ("TTRwww", "raw*.buffer.atomic.*"),
    ("TTRwwww", "struct*.buffer.atomic.*"),
    ("4Kx3vv4", "image.bvh.intersect.ray"),
    ("?vvv*", "image.*"),
];

const OVERLOADED: &str = "TIFOKGD";

fn has_signature(name: &str, signature: &str, types: &[Type]) -> bool {
    let letters = signature.trim_end_matches('*');
    let first =
        |wanted: &str| letters.find(|letter| wanted.contains(letter)).and_then(|index| types.get(index).copied());
    let fits = |(letter, &ty): (char, &Type)| {
        let (is_value, is_pointer) = (ty.element().is_some(), ty.address_space().is_some() && !ty.is_vector());
        let is_right = match letter {
            '-' => ty == Type::Void,
            'm' => ty == Type::Metadata,
            'b' => ty == Type::I1,
            'c' => ty == Type::I8,
            's' => ty == Type::I16,
            'w' => ty == Type::I32,
            'l' => ty == Type::I64,
            'n' | 'O' => ty.is_int() && !ty.is_vector(),
            'h' => ty == Type::F16,
            'y' => matches!(ty, Type::BF16 | Type::I16),
            'x' => ty == Type::F32,
            'd' => ty == Type::F64,
            'H' => ty == Type::Vector(Scalar::Half, 2),
            'S' => ty == Type::Vector(Scalar::Int(16), 2),
            '1'..='4' => is_value && ty.bits() == 32 * (letter as u32 - '0' as u32),
            'i' => ty.is_int() && ty.element_bits() <= 128 && ty.lanes() == types[0].lanes(),
            'j' => first("F").is_some_and(|tested| ty == tested.with_element(Scalar::Int(1))),
            'f' => ty.is_float() && ty.lanes() == types[0].lanes(),
            'p' => is_pointer,
            'q' => is_pointer && ty.bits() == 64,
            'L' => is_pointer && ty.bits() == 32,
            'R' if !name.contains(".ptr.") => ty == Type::Vector(Scalar::Int(32), 4),
            'R' | 'r' => ty == Type::ptr(address_space::BUFFER_RESOURCE),
            'v' | 'T' => is_value,
            'P' => ty.is_aggregate(),
            'u' => is_value || ty.is_aggregate(),
            'V' => ty.is_vector(),
            'E' => {
                let is_of_kind = if name.contains(".reduce.f") { ty.is_float() } else { ty.is_int() };
                is_of_kind && first("V").map(Type::scalar_type) == Some(ty)
            }
            'I' => ty.is_int(),
            'F' => ty.is_float(),
            'K' => matches!(ty, Type::I32 | Type::I64),
            'G' => matches!(ty, Type::F16 | Type::F32 | Type::F64),
            'D' => matches!(ty, Type::F32 | Type::F64),
            _ => true,
        };
        is_right && (!letter.is_ascii_uppercase() || !OVERLOADED.contains(letter) || first(OVERLOADED) == Some(ty))
    };
    (types.len() == letters.len() || types.len() > letters.len() && signature.ends_with('*'))
        && letters.chars().zip(types).all(fits)
}

pub(crate) fn signature_of(name: &str) -> Option<&'static str> {
    let (rows, name) = match (name.strip_prefix("amdgcn."), name.strip_prefix("experimental.constrained.")) {
        (Some(name), _) => (TARGET, name),
        (_, Some(name)) => (CONSTRAINED, name),
        _ => (GENERAL, name),
    };
    rows.iter().find(|(_, names)| is_listed(names, name)).map(|row| row.0)
}

pub(super) fn check(inst: &Inst, arguments: &[Type]) -> Result<(), String> {
    let name = inst.intrinsic().unwrap_or_default();
    let Some(signature) = facts_of(name).1 else { return Ok(()) };

    let types: smallvec::SmallVec<[Type; 8]> = std::iter::once(inst.ty).chain(arguments.iter().copied()).collect();
    let wanted = signature.trim_end_matches('*').len() - 1;
    match types.len() - 1 {
        _ if name == "bswap" && !inst.ty.element_bits().is_multiple_of(16) => {
            Err("llvm.bswap needs an even number of bytes".into())
        }
        _ if has_signature(name, signature, &types) => Ok(()),
        given if given < wanted || given > wanted && !signature.ends_with('*') => {
            Err(format!("llvm.{name} takes {wanted} arguments, not {given}"))
        }
        _ => Err(format!("llvm.{name} does not take or give these types")),
    }
}
