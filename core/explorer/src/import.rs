//! Sources that are not text in one of the page's languages as they come.

use crate::source;
use wavelens_isa::Target;
use wavelens_protocol::listing::Problem;
use wavelens_protocol::views::Imported;
use wavelens_spirv::Module;

pub(crate) fn file(bytes: Vec<u8>) -> Result<Imported, String> {
    if wavelens_spirv::is_binary(&bytes) && bytes.len() <= source::MAX_BYTES {
        let module = Module::from_binary(&bytes).map_err(|error| format!("Not opened: {}.", error.message))?;
        return Ok(Imported { source: module.to_text(), columns: Vec::new() });
    }
    let text = source::decode(bytes).map_err(|why| format!("Not opened: {why}."))?;
    Ok(Imported { source: source::clean(&text).into(), columns: Vec::new() })
}

pub(crate) fn spirv_to_ir(text: &str, target: &Target) -> Result<String, Problem> {
    let translated = Module::from_text(text).and_then(|module| crate::translator::to_ir(&module, Some(target)));
    translated.map_err(|error| Problem::error(error.line, 0, error.message))
}
