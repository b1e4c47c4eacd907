//! The passes that one function goes through.

use std::rc::Rc;

use wavelens_ir::FunctionId;

use crate::{Code, Compiler, Dump, Error};

impl Compiler<'_> {
    /// `callees` holds, by function id, the code of those that are compiled already.
    pub(crate) fn compile_function(
        &self,
        id: FunctionId,
        _callees: &[Option<Rc<Code>>],
        _dumps: Option<&mut Vec<Dump>>,
    ) -> Result<Code, Error> {
        let function = &self.module[id];
        let options =
            wavelens_prepare::Options { opt_level: self.options.opt_level, global_isel: self.options.global_isel };
        let context = wavelens_prepare::Context { module: self.module, lds: &self.lds, target: &self.target, options };
        wavelens_prepare::prepare(context, function, &mut |_, _| {})
            .map_err(|error| Error { message: error.message, span: error.span })?;
        Err(Error { message: "there is no instruction selector".into(), span: function.span })
    }
}
