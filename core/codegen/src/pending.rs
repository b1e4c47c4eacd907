//! The interfaces of selection and of the SSA passes, until those crates have them.

pub mod wavelens_select {
    use wavelens_mir::{Function, Span};

    #[expect(dead_code)]
    pub struct Options {
        pub opt_level: u8,
        pub global_isel: bool,
        pub new_reg_bank_select: bool,
        pub infer_inputs: bool,
        pub readlane_m0: bool,
    }

    pub struct Error {
        pub message: String,
        pub span: Span,
    }

    pub fn select(
        _: &wavelens_ir::Module,
        _: &wavelens_prepare::Prepared,
        _: &wavelens_isa::Target,
        _: Options,
    ) -> Result<Function, Error> {
        Err(Error { message: "there is no instruction selector".into(), span: Span::default() })
    }
}

pub mod wavelens_ssa {
    pub type Pass = (&'static str, fn(&mut wavelens_mir::Function));
    pub const PASSES: &[Pass] = &[];
    pub const REQUIRED: usize = 0;

    pub fn shrink(_: &mut wavelens_mir::Function) {}
}
