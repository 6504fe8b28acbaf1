//! The end-to-end test suites of shc.
