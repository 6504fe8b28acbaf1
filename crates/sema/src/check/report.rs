//! The diagnostics of one check.

use std::fmt;

use shc_base::{Code, Diagnostic, MAX_DIAGNOSTICS, Severity, Span};

use crate::filters::Filters;
use crate::program::{Program, Rule};

/// Proof that an error was reported, here or at the declaration of a poisoned name.
#[derive(Clone, Copy, Debug)]
pub struct Reported;

pub type Checked<T> = Result<T, Reported>;

/// Keeps no more errors than are shown, and no more warnings.
#[derive(Default)]
pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
    /// What wgpu's dialect let through. These wait until every `diagnostic` filter has been read.
    pub leniencies: Vec<(Rule, Diagnostic)>,
    errors: usize,
}

impl Report {
    #[cold]
    pub fn add(&mut self, diagnostic: Diagnostic) -> Reported {
        let is_error = diagnostic.severity == Severity::Error;
        if (if is_error { self.errors } else { self.diagnostics.len() - self.errors }) < MAX_DIAGNOSTICS {
            self.errors += usize::from(is_error);
            self.diagnostics.push(diagnostic);
        }
        Reported
    }

    #[cold]
    pub fn fail(&mut self, code: Code, span: Span, message: fmt::Arguments<'_>) -> Reported {
        self.add(Diagnostic::error(code, span, message.to_string()))
    }

    /// Reports the error of a rule that is checked by a plain function.
    #[inline]
    pub fn check<T>(&mut self, outcome: Result<T, Box<Diagnostic>>) -> Checked<T> {
        outcome.map_err(|error| self.add(*error))
    }

    /// Reports each leniency with the severity that its rule has there.
    pub fn filter_leniencies(&mut self, program: &Program) {
        if self.leniencies.is_empty() {
            return;
        }
        let filters = Filters::new(&program.filters, program.dialect);
        for (rule, diagnostic) in std::mem::take(&mut self.leniencies) {
            if let Some(severity) = filters.severity(rule, diagnostic.span.unwrap_or_default()) {
                let diagnostic = diagnostic.severity(severity);
                // Entry points that share a structure each find its faults.
                if !self.diagnostics.contains(&diagnostic) {
                    self.add(diagnostic);
                }
            }
        }
    }

    /// Whether the same has been said of another place. One wrong declaration can make every use of a name fail.
    #[cold]
    pub fn is_repeat(&self, error: &Diagnostic) -> bool {
        self.diagnostics.iter().any(|earlier| earlier.message == error.message)
    }

    /// Adds to the error that was just reported, unless it may have been dropped.
    #[cold]
    pub fn amend(&mut self, add: impl FnOnce(Diagnostic) -> Diagnostic) {
        if !self.has_given_up() {
            let amended = self.diagnostics.pop().map(add);
            self.diagnostics.extend(amended);
        }
    }

    /// Takes back the error that was just reported, if it is still there and `is_it` accepts it.
    #[cold]
    pub fn withdraw(&mut self, is_it: impl FnOnce(&Diagnostic) -> bool) -> Option<Diagnostic> {
        let is_there = !self.has_given_up();
        self.diagnostics
            .pop_if(|last| is_there && last.severity == Severity::Error && is_it(last))
            .inspect(|_| self.errors -= 1)
    }

    /// Whether there are so many errors that looking for more is wasted work.
    #[inline]
    pub fn has_given_up(&self) -> bool {
        self.errors >= MAX_DIAGNOSTICS
    }
}
