//! Wait counters, hazard rules and hints: insert, check and explain.
