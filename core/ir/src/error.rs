//! A fault in IR, with its place.

use crate::Span;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub message: String,
    pub span: Span,
}

impl Error {
    /// The column, counted in characters from 1, at which the fault starts.
    pub fn column(&self, source: &str) -> usize {
        let before = source.get(..self.span.start as usize).unwrap_or(source).trim_start_matches('\u{feff}');
        before.chars().rev().take_while(|&c| c != '\n').count() + 1
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "line {}: {}", self.span.line, self.message)
    }
}

impl std::error::Error for Error {}
