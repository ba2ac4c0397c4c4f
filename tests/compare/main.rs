//! The engine, from files to tables and sentences.

mod alignment;
mod answers;
mod explanations;
mod planted;
mod properties;
mod steps;
mod support;
mod trace;
mod unknowns;
mod verdicts;
mod words;
