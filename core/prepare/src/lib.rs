//! IR passes and analyses that run before instruction selection.
