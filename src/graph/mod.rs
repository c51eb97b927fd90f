//! Kernels and Grundy values of acyclic graphs.
