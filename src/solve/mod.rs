//! Solvers on demand, and the oracle over theorems, table and solvers.
