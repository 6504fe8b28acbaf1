//! The locals in scope while a function is copied. Symbols and blocks here are those of the linked tree.
//!
//! The specification makes `@if(..) { }` a scope like any other block. Bevy's linker drops the braces instead, and
//! its shaders use such a block's locals after it. So those locals linger here: if a later name can mean nothing
//! else, the block is dissolved into its parent. Each of them has a symbol of its own, so dissolving a block changes
//! the meaning of no other name.

use rustc_hash::FxHashSet;
use shc_base::arena::{Arena, Id, SideTable};
use shc_base::{Names, Span, Symbol};

use crate::ast::{Ast, BlockId, Ident, StmtId, StmtKind};

#[derive(Clone, Copy)]
struct Local {
    name: Ident,
    /// What the linked tree calls it.
    linked: Symbol,
    /// The previous local of this name, even one that only lingers.
    previous: Option<Id<Local>>,
    /// The local of this name that was in scope before it.
    hidden: Option<Id<Local>>,
    /// The conditional block that directly holds it.
    within: Option<Id<Conditional>>,
}

#[derive(Clone, Copy)]
struct Conditional {
    block: BlockId,
    parent: BlockId,
    /// The conditional block that is its parent.
    within: Option<Id<Conditional>>,
    ended: bool,
    dissolves: bool,
}

/// What to return to at the end of a scope.
pub(super) struct Outer {
    locals: usize,
    within: Option<Id<Conditional>>,
}

#[derive(Default)]
pub(super) struct Scope {
    locals: Arena<Local>,
    /// For each name, the last local that has it.
    latest: SideTable<Symbol, Option<Id<Local>>>,
    /// Those of the current function, in the order they start.
    conditionals: Arena<Conditional>,
    within: Option<Id<Conditional>>,
}

impl Scope {
    pub fn enter(&mut self) -> Outer {
        Outer { locals: self.locals.len(), within: self.within.take() }
    }

    pub fn leave(&mut self, outer: Outer) {
        for local in self.locals.drain(outer.locals..).rev() {
            self.latest[local.name.symbol] = local.previous;
        }
        self.within = outer.within;
    }

    pub fn enter_conditional(&mut self, block: BlockId, parent: BlockId) {
        let conditional = Conditional { block, parent, within: self.within, ended: false, dissolves: false };
        self.within = Some(self.conditionals.add(conditional));
    }

    pub fn leave_conditional(&mut self) {
        if let Some(conditional) = self.within.map(|id| &mut self.conditionals[id]) {
            (conditional.ended, self.within) = (true, conditional.within);
        }
    }

    /// Declares a local variable, and gives what the linked tree is to call it.
    pub fn declare_local(&mut self, name: Ident, names: &mut Names) -> Symbol {
        let linked = match self.in_scope(name.symbol).map(|id| self.locals[id]) {
            _ if self.within.is_none() => name.symbol,
            // A name that one block declares twice stays an error for the checker.
            Some(earlier) if earlier.within == self.within => earlier.linked,
            Some(_) | None => names.fresh(&String::from(names.text(name.symbol))),
        };
        self.declare(name, linked);
        linked
    }

    pub fn declare(&mut self, name: Ident, linked: Symbol) {
        let (previous, mut hidden) = (self.latest.find(name.symbol), self.in_scope(name.symbol));
        if let Some(same_block) = hidden.filter(|&id| self.within.is_some() && self.locals[id].within == self.within) {
            hidden = self.locals[same_block].hidden;
        }
        let id = self.locals.add(Local { name, linked, previous, hidden, within: self.within });
        self.latest.set(name.symbol, Some(id));
    }

    /// What the linked tree calls the local that `name` means.
    #[inline]
    pub fn find(&self, name: Symbol) -> Option<Symbol> {
        self.in_scope(name).map(|id| self.locals[id].linked)
    }

    /// Each step outwards leaves a conditional block, so the limit on nesting bounds this search.
    #[inline]
    fn in_scope(&self, name: Symbol) -> Option<Id<Local>> {
        std::iter::successors(self.latest.find(name), |&id| self.locals[id].hidden).find(|&id| !self.has_ended(id))
    }

    fn has_ended(&self, local: Id<Local>) -> bool {
        self.locals[local].within.is_some_and(|id| self.conditionals[id].ended)
    }

    /// Where the latest local called `name` is declared, if its conditional block has ended.
    pub fn lingering(&self, name: Symbol) -> Option<Span> {
        self.latest.find(name).filter(|&id| self.has_ended(id)).map(|id| self.locals[id].name.span)
    }

    /// Marks the blocks that stand between a lingering local and the current statement. Gives what the linked tree
    /// calls that local.
    pub fn extend_scope_of(&mut self, name: Symbol) -> Symbol {
        let Some(Local { mut within, linked, .. }) = self.latest.find(name).map(|id| self.locals[id]) else {
            return name;
        };
        while let Some(conditional) = within.map(|id| &mut self.conditionals[id]).filter(|found| found.ended) {
            (conditional.dissolves, within) = (true, conditional.within);
        }
        linked
    }

    /// Ends a function: replaces each marked block with its statements.
    pub fn dissolve_blocks(&mut self, ast: &mut Ast) {
        let marked: Vec<_> = self.conditionals.drain(..).filter(|conditional| conditional.dissolves).collect();
        let dissolved: FxHashSet<_> = marked.iter().map(|conditional| conditional.block).collect();
        let mut rebuilt = FxHashSet::default();
        for Conditional { parent, .. } in marked {
            if dissolved.contains(&parent) || !rebuilt.insert(parent) {
                continue;
            }
            let (first, mut unvisited) = (ast.stmt_lists.next_id(), Vec::<StmtId>::new());
            unvisited.extend(ast.stmt_lists[ast.blocks[parent].stmts].iter().rev());
            while let Some(id) = unvisited.pop() {
                match ast.stmts[id].kind {
                    StmtKind::Block(block) if dissolved.contains(&block) => {
                        unvisited.extend(ast.stmt_lists[ast.blocks[block].stmts].iter().rev());
                    }
                    _ => ast.stmt_lists.push(id),
                }
            }
            ast.blocks[parent].stmts = ast.stmt_lists.since(first);
        }
    }
}
