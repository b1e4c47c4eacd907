//! The facade of wavelens: a request in, plain data out.
