//! The signatures of the common intrinsics. The selector checks those of the others as it reads them.

use crate::intrinsic::{facts_of, is_listed};
use crate::*;

/// The result, then the arguments. `I`, `F` and `T` are one type throughout: of integers, of floats, or any.
/// `i` and `f` are any such type with as many lanes as the result, `l` is `i64`,
/// `n` is a scalar integer, `w` is `i32`, `b` is `i1`, `p` a pointer, `V` a vector,
/// `E` its element, `R` and `r` a resource as a vector and as a pointer, `-` is `void` and `?` anything.
/// `*` stands for any further arguments. The first row that names an intrinsic counts.
const SIGNATURES: &[(&str, &str)] = &[
    (
        "FF",
        "fabs sqrt floor ceil trunc rint nearbyint round roundeven canonicalize sin cos exp exp2 exp10 log log2 log10",
    ),
    (
        "FF",
        "amdgcn.rcp amdgcn.rsq amdgcn.sqrt amdgcn.fract amdgcn.frexp.mant amdgcn.sin amdgcn.cos amdgcn.log amdgcn.exp2",
    ),
    ("FFF", "minnum maxnum minimum maximum minimumnum maximumnum copysign pow"),
    ("FFFF", "fma fmuladd amdgcn.fmed3"),
    ("FFi", "ldexp"),
    ("FFn", "powi"),
    ("FFi*", "experimental.constrained.ldexp"),
    ("n?", "read_register read_volatile_register"),
    ("-?n", "write_register"),
    ("l", "amdgcn.s.getpc amdgcn.s.memtime amdgcn.s.memrealtime amdgcn.dispatch.id readcyclecounter"),
    ("TTw*", "amdgcn.mov.dpp*"),
    ("TTTw*", "amdgcn.update.dpp amdgcn.permlane16 amdgcn.permlanex16"),
    ("II", "ctpop bswap bitreverse amdgcn.s.wqm amdgcn.s.quadmask"),
    ("IIb", "abs ctlz cttz"),
    ("III", "smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat"),
    ("IIII", "fshl fshr"),
    ("?II", "*.with.overflow"),
    ("if", "fptosi.sat fptoui.sat lround llround lrint llrint"),
    ("nw", "amdgcn.s.bitreplicate"),
    ("b?", "is.constant"),
    ("np*", "objectsize"),
    ("TTi", "ptrmask"),
    ("-b", "assume amdgcn.kill amdgcn.wqm.demote"),
    ("-ppnb", "memcpy memcpy.inline memmove"),
    ("-pnnb", "memset memset.inline"),
    ("EEV", "vector.reduce.fadd vector.reduce.fmul"),
    ("EV", "vector.reduce.*"),
    ("V???*", "masked.load masked.gather"),
    ("-V??*", "masked.store masked.scatter"),
    ("nb", "amdgcn.ballot"),
    ("TT", "amdgcn.readfirstlane amdgcn.permlane64"),
    ("TTw", "amdgcn.readlane amdgcn.wave.reduce.*"),
    ("TTwT", "amdgcn.writelane"),
    ("www", "amdgcn.mbcnt.*"),
    ("w", "amdgcn.workitem.id.* amdgcn.workgroup.id.*"),
    ("TT", "amdgcn.wqm amdgcn.softwqm amdgcn.wwm amdgcn.strict.wwm amdgcn.strict.wqm"),
    ("TTT", "amdgcn.set.inactive*"),
    ("-wwTTTTbb", "amdgcn.exp"),
    ("-wwTTbb", "amdgcn.exp.compr"),
    ("?TT?*", "amdgcn.fdot2*"),
    ("wbwbwwb", "amdgcn.sudot4 amdgcn.sudot8"),
    ("wwwwb", "amdgcn.sdot4 amdgcn.udot4 amdgcn.sdot8 amdgcn.udot8"),
    ("?Rww", "amdgcn.s.buffer.load"),
    ("-?pw*", "amdgcn.*.buffer.load.lds"),
    ("?rww*", "amdgcn.*.ptr*buffer.load*"),
    ("?Rww*", "amdgcn.raw*buffer.load* amdgcn.struct*buffer.load*"),
    ("-?rww*", "amdgcn.*.ptr*buffer.store*"),
    ("-?Rww*", "amdgcn.raw*buffer.store* amdgcn.struct*buffer.store*"),
    ("TTT?ww*", "amdgcn.*.buffer.atomic.cmpswap"),
    ("TTrww*", "amdgcn.*.ptr.buffer.atomic.*"),
    ("TTRww*", "amdgcn.*.buffer.atomic.*"),
    ("?????*", "amdgcn.image.*"),
];

fn has_signature(signature: &str, types: &[Type]) -> bool {
    let letters = signature.trim_end_matches('*');
    let first =
        |wanted: &str| letters.find(|letter| wanted.contains(letter)).and_then(|index| types.get(index).copied());
    let fits = |(letter, &ty): (char, &Type)| match letter {
        'I' | 'F' | 'T' => {
            first("IFT") == Some(ty) && (letter != 'I' || ty.is_int()) && (letter != 'F' || ty.is_float())
        }
        'i' => ty.is_int() && ty.element_bits() <= 128 && ty.lanes() == types[0].lanes(),
        'f' => ty.is_float() && ty.lanes() == types[0].lanes(),
        'l' => ty == Type::I64,
        'n' => ty.is_int() && !ty.is_vector(),
        'w' => ty == Type::I32,
        'b' => ty == Type::I1,
        'p' => ty.address_space().is_some() && !ty.is_vector(),
        'V' => ty.is_vector(),
        'R' => ty == Type::Vector(Scalar::Int(32), 4),
        'r' => ty == Type::ptr(address_space::BUFFER_RESOURCE),
        'E' => first("V").map(Type::scalar_type) == Some(ty),
        '-' => ty == Type::Void,
        _ => true,
    };
    (types.len() == letters.len() || types.len() > letters.len() && signature.ends_with('*'))
        && letters.chars().zip(types).all(fits)
}

pub(crate) fn signature_of(name: &str) -> Option<&'static str> {
    SIGNATURES.iter().find(|(_, names)| is_listed(names, name)).map(|row| row.0)
}

pub(super) fn check(inst: &Inst, arguments: &[Type]) -> Result<(), String> {
    let name = inst.intrinsic().unwrap_or_default();
    let Some(signature) = facts_of(name).1 else { return Ok(()) };

    let types: smallvec::SmallVec<[Type; 8]> = std::iter::once(inst.ty).chain(arguments.iter().copied()).collect();
    let wanted = signature.trim_end_matches('*').len() - 1;
    match types.len() - 1 {
        _ if has_signature(signature, &types) => Ok(()),
        given if given < wanted || given > wanted && !signature.ends_with('*') => {
            Err(format!("llvm.{name} takes {wanted} arguments, not {given}"))
        }
        _ => Err(format!("llvm.{name} does not take or give these types")),
    }
}
