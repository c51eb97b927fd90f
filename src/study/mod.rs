//! Listing positions, checking claims about them, and drawing the results.
