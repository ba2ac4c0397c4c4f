//! A seeded simulator that writes two runs with known differences, in the profilers' own formats.
