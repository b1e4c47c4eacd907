//! The parts of the page around the results.

mod editor;
mod file_menu;
mod header;
mod lesson;
mod prose;
mod source_pane;
mod splitter;
pub mod widgets;

pub use file_menu::{open_file, rewrite};
pub use header::Header;
pub use lesson::LessonPanel;
pub use prose::{inline, prose};
pub use source_pane::SourcePane;
pub use splitter::Splitter;
