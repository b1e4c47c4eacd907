//! Tells the language of a text, and names the things that people paste by mistake.

use wavelens_protocol::listing::Problem;
use wavelens_protocol::state::Language;

const SPIRV_MAGIC: &str = "119734787 ";

fn first_word(line: &str) -> &str {
    line.split([' ', '\t']).next().unwrap_or_default()
}

/// The first line that only one language can have decides. An empty text is IR.
pub fn detect(text: &str) -> Language {
    let mut has_code = false;
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(';')) {
        let word = first_word(line);
        if line.starts_with(SPIRV_MAGIC) {
            return Language::Spirv;
        } else if matches!(word, "define" | "declare" | "target" | "attributes" | "source_filename")
            || word.starts_with(['@', '%', '!'])
        {
            return Language::Ir;
        } else if word.starts_with('.') || line.split_whitespace().take(4).any(is_mnemonic) {
            return Language::Assembly;
        }
        has_code |= !line.contains('@');
    }
    if has_code { Language::Assembly } else { Language::Ir }
}

fn is_mnemonic(word: &str) -> bool {
    word.contains('_') && crate::align::operation(&word.to_ascii_lowercase()).is_some()
}

/// For a text that could not be read: what it is instead, and what to do.
pub fn mistaken_for(text: &str) -> Option<Problem> {
    const C: &str = "this is C, HIP or OpenCL source; make IR of it with `clang -S -emit-llvm` for an AMDGPU target";
    const SHADER: &str =
        "this is GLSL or HLSL; paste the LLVM IR or the assembly that your shader compiler makes of it";
    const DIFF: &str = "this is a diff; paste the file that it makes, without the `+` and `-` columns";
    const SPVASM: &str = "this is `spirv-dis` output; open the binary module, or paste `llvm-spirv -to-text` of it";
    const COLOURED: &str = "this has a terminal's colour codes; save it again with colour switched off";
    if let Some(at) = text.find("\u{1b}[") {
        return Some(Problem::error(text[..at].matches('\n').count() as u32 + 1, 0, COLOURED));
    }
    let advice = |line: &str| match first_word(line.trim_start()) {
        "#include" | "__global__" | "__device__" | "__kernel" | "kernel" | "void" | "int" | "template" => Some(C),
        "float" | "double" | "unsigned" | "static" | "extern" | "typedef" | "struct" if !line.starts_with(' ') => {
            Some(C)
        }
        "#version" | "cbuffer" | "float4" | "Texture2D" => Some(SHADER),
        "@@" | "+++" => Some(DIFF),
        "OpCapability" => Some(SPVASM),
        _ => None,
    };
    let is_module = text.lines().any(|line| line.starts_with("define ")) && !text.contains("\n@@ ");
    let mut lines = text.lines().zip(1..).take(if is_module { 0 } else { 200 });
    lines.find_map(|(line, number)| Some(Problem::error(number, 0, advice(line)?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_is_told() {
        for ir in ["", "; s_nop 0\ndefine void @f() {", "@g = global i32 0", "defne void @f() {\n}\n%x = add"] {
            assert_eq!(detect(ir), Language::Ir, "{ir}");
        }
        for assembly in ["V_MOV_B32 v0, 0", "main: ; @main\n  s_endpgm", "\t.text", "exp mrt0 v0, v0, v0, v0"] {
            assert_eq!(detect(assembly), Language::Assembly, "{assembly}");
        }
        assert_eq!(detect("; note\n119734787 65792 0 40 0"), Language::Spirv);
    }

    #[test]
    fn other_texts_are_named() {
        assert!(mistaken_for("\n__kernel void f() {}").is_some_and(|it| it.line == 2 && it.message.contains("clang")));
        assert!(mistaken_for("--- a\n+++ b\n@@ -1 +1 @@").is_some_and(|it| it.message.contains("a diff")));
        assert!(mistaken_for("\n\u{1b}[32mdefine").is_some_and(|it| it.line == 2 && it.message.contains("colour")));
        assert_eq!(mistaken_for("define void @f() {\n  void\n}"), None);
    }
}
