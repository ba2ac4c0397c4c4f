//! The window. It shows and selects, and computes no figure.
