//! Orders functions so that each comes after those it calls, which is possible only without recursion.
//!
//! This is a depth-first walk with its own stack. If `a` calls `b` and `b` calls `c`, the order is `c`, `b`, `a`; a call
//! of a function that is still on the path, such as `c` calling `a`, is the error.

use shc_base::Diagnostic;
use shc_base::arena::SideTable;

use super::{call_site, label_calls, name};
use crate::codes;
use crate::program::{FunctionId, Program};

#[derive(Clone, Copy)]
enum State {
    Unvisited,
    OnPath,
    Ordered,
}

pub fn callees_first(program: &Program) -> Result<Vec<FunctionId>, Box<Diagnostic>> {
    let mut order = Vec::with_capacity(program.functions.len());
    let mut states = SideTable::filled(program.functions.len(), State::Unvisited);
    let mut path = Vec::new();
    for root in program.functions.ids() {
        let mut next = Some(root);
        loop {
            match next.map(|function| (function, states[function])) {
                Some((function, State::Unvisited)) => {
                    states[function] = State::OnPath;
                    path.push((function, program.callees(function)));
                }
                Some((function, State::OnPath)) => {
                    let cycle: Vec<_> = path.iter().map(|step| step.0).skip_while(|&step| step != function).collect();
                    return Err(Box::new(recursion(program, &cycle)));
                }
                Some((_, State::Ordered)) => {}
                None => order.extend(path.pop().map(|step| step.0).inspect(|&done| states[done] = State::Ordered)),
            }
            let Some((_, callees)) = path.last_mut() else { break };
            next = callees.next();
        }
    }
    Ok(order)
}

/// Each function of `cycle` calls the next, and the last calls the first.
#[cold]
fn recursion(program: &Program, cycle: &[FunctionId]) -> Diagnostic {
    let (first, last) = (cycle[0], cycle[cycle.len() - 1]);
    let message = format!("{} calls itself, and WGSL has no recursion", name(program, program.functions[first].name));
    label_calls(program, Diagnostic::error(codes::RECURSION, call_site(program, last, first), message), cycle)
}
