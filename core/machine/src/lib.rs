//! Scheduling, register allocation, frames and block layout.
