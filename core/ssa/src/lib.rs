//! Passes over machine IR in SSA form.
