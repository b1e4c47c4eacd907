//! Sources that are not text in one of the page's languages as they come.

use crate::source;
use wavelens_isa::Target;
use wavelens_protocol::listing::Problem;
use wavelens_protocol::views::Imported;

pub(crate) fn file(bytes: Vec<u8>) -> Result<Imported, String> {
    let text = source::decode(bytes).map_err(|why| format!("Not opened: {why}."))?;
    Ok(Imported { source: source::clean(&text).into(), columns: Vec::new() })
}

pub(crate) fn spirv_to_ir(_: &str, _: &Target) -> Result<String, Problem> {
    Err(Problem::error(1, 0, "SPIR-V can't be read yet"))
}
