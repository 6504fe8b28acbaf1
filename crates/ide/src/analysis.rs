//! What the compiler makes of a document under the current flags: its verdict, types, values and layouts.

use std::cell::{OnceCell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shc::internal::Inspected;
use shc_base::Span;
use shc_frontend::ast::{Expr, ExprId};
use shc_frontend::wesl::{self, ParsedModule};
use shc_sema::record::{Declared, Expression};
use shc_types::TypeId;

use crate::index::{last_starting_by, outermost};
use crate::{Document, File, Problem};

/// Its spans are in the linked program's offset space, where the document itself starts at 0.
pub(crate) struct Analysis {
    pub program: Inspected,
    /// Those that the link read, the root first.
    files: Vec<Rc<File>>,
    /// By the offset of the declared name.
    declarations: FxHashMap<u32, Declared>,
    /// The outermost code that the flags remove, in order.
    pub removed: Vec<Span>,
    pub problems: OnceCell<Vec<Problem>>,
}

impl Analysis {
    /// Also gives the paths that it read or looked for.
    pub fn new(document: &Document<'_>) -> (Self, Vec<PathBuf>) {
        let (root, context) = (document.file(), &document.context);
        let inputs = RefCell::new(context.manifests().cloned().chain([root.path().to_owned()]).collect());
        let loader = Loader { document, files: RefCell::new(vec![Rc::clone(root)]), inputs };
        let program = context.inspect(Arc::clone(&root.parsed), &loader);
        let declared = &program.inspection.record.declarations;
        let declarations = declared.iter().map(|&declared| (declared.name.span.start, declared)).collect();
        let (files, removed) = (loader.files.into_inner(), outermost(program.trace.removed.clone()));
        (Self { program, files, declarations, removed, problems: OnceCell::new() }, loader.inputs.into_inner())
    }

    /// The file that diagnostics call `name`.
    pub fn file_named(&self, name: &str) -> Option<&Rc<File>> {
        self.files.iter().find(|file| file.parsed.name() == name)
    }

    /// Where a file starts in the program, if it is in it.
    pub fn start_of(&self, file: &File) -> Option<u32> {
        let sources = self.program.sources.files();
        sources.iter().find(|source| source.name == file.parsed.name()).map(|source| source.start)
    }

    /// What checking learned of the declaration whose name is at `name`.
    pub fn declared(&self, file: &File, name: Span) -> Option<Declared> {
        self.declarations.get(&(self.start_of(file)? + name.start)).copied()
    }

    pub fn is_removed(&self, file: &File, span: Span) -> bool {
        let is_in = |span: Span| last_starting_by(&self.removed, span.start).is_some_and(|it| it.contains(span));
        self.start_of(file).is_some_and(|start| is_in(span.moved(start)))
    }

    /// The expressions that have a type.
    pub fn typed(&self) -> impl Iterator<Item = (Expr, Expression)> {
        let typed = |(id, known): (ExprId, &Expression)| known.ty.map(|_| (self.program.ast.exprs[id], *known));
        self.program.inspection.record.expressions.iter().filter_map(typed)
    }

    /// The smallest expression of the document that holds `span` and has a type.
    pub fn expression_around(&self, span: Span) -> Option<(Expr, Expression)> {
        self.typed()
            .filter(|(expr, _)| expr.span.contains(span))
            .min_by_key(|(expr, _)| expr.span.end - expr.span.start)
    }

    pub fn spell(&self, ty: TypeId) -> String {
        self.program.inspection.store.display(ty).to_string()
    }
}

/// Gives the linker the workspace's files, and notes which it asked for.
pub(crate) struct Loader<'a> {
    document: &'a Document<'a>,
    files: RefCell<Vec<Rc<File>>>,
    inputs: RefCell<Vec<PathBuf>>,
}

impl<'a> Loader<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        Self { document, files: RefCell::default(), inputs: RefCell::default() }
    }
}

impl wesl::Resolver for Loader<'_> {
    fn resolve(&self, path: &[&str]) -> Result<Arc<ParsedModule>, String> {
        let context = &self.document.context;
        let mut candidates = context.candidates(&path.join("::"));
        let found = self.document.first_file(&candidates);
        if let Some(Ok(file)) = &found
            && candidates[0] == file.path()
        {
            candidates.truncate(1);
        }
        self.inputs.borrow_mut().extend(candidates);
        let file = found.ok_or_else(|| context.why_missing(path))?.map_err(|error| error.to_string())?;
        self.files.borrow_mut().push(Rc::clone(&file));
        Ok(Arc::clone(&file.parsed))
    }

    fn renamed(&self, within: &str, name: &str) -> Option<&str> {
        self.document.context.renamed(within, name)
    }
}
