//! The source text, and positions and lexical blocks within it.

use std::cmp::Reverse;

use shc_base::arena::{self, Arena};
use shc_base::{Sort, Span};
use spirv::NonsemanticShaderDebuginfo100Op as DebugOp;

use super::{Describer, clipped};
use crate::SourceFile;
use crate::words::Id;

/// Longer source text is split, in bytes.
const LONGEST_STRING: usize = 65_535;

pub(super) struct File<'a> {
    source: SourceFile<'a>,
    pub(super) id: Id,
    /// Debuggers know none of WGSL's rarer line breaks.
    line_starts: Vec<u32>,
}

pub(super) type ScopeId = arena::Id<Scope>;

#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub(super) span: Span,
    pub(super) parent: Option<ScopeId>,
}

/// The lexical blocks inside functions, in the order of their starts.
#[derive(Default)]
pub(super) struct Scopes(pub(super) Arena<Scope>);

impl Scopes {
    pub(super) fn nest(spans: &[Span]) -> Self {
        let (mut scopes, mut spans) = (Self::default(), spans.to_vec());
        spans.order_by(|span| (span.start, Reverse(span.end)));
        for span in spans {
            let parent = scopes.around(span.start);
            scopes.0.add(Scope { span, parent });
        }
        scopes
    }

    /// The innermost block around an offset.
    pub(super) fn around(&self, at: u32) -> Option<ScopeId> {
        let latest = self.0.partition_point(|scope| scope.span.start <= at).checked_sub(1).map(ScopeId::new);
        std::iter::successors(latest, |&id| self.0[id].parent).find(|&id| at < self.0[id].span.end)
    }
}

/// Takes as many whole lines as fit in one string from the front of `rest`.
fn take_piece<'t>(rest: &mut &'t str) -> &'t str {
    let piece = clipped(rest, LONGEST_STRING);
    let whole_lines = piece.rfind('\n').filter(|_| piece.len() < rest.len());
    let piece = whole_lines.map_or(piece, |end| &piece[..=end]);
    *rest = &rest[piece.len()..];
    piece
}

impl<'a> Describer<'_, 'a> {
    /// Equal pieces of source are not shared, so that reading them takes time in proportion to the module.
    pub(super) fn embed(&mut self, source: SourceFile<'a>) {
        // Bytes must not depend on how a checkout ends its lines.
        let unified = source.text.replace("\r\n", "\n").replace('\r', "\n");
        let mut rest = unified.as_str();
        let strings =
            [clipped(source.name, LONGEST_STRING), take_piece(&mut rest)].map(|text| self.module.string(text));
        let id = self.describe(DebugOp::DebugSource, &strings);
        while !rest.is_empty() {
            let piece = self.module.string(take_piece(&mut rest));
            self.describe(DebugOp::DebugSourceContinued, &[piece]);
        }
        let breaks = source.text.match_indices(['\r', '\n']).filter(|&(at, _)| !source.text[at..].starts_with("\r\n"));
        let line_starts = std::iter::once(0).chain(breaks.map(|(at, _)| at as u32 + 1)).collect();
        self.info.files.push(File { source, id, line_starts });
    }

    /// The file's id, and the line and column as plain numbers.
    pub(super) fn line_and_column(&self, at: u32) -> (Id, u32, u32) {
        let files = &self.info.files;
        let file = &files[files.partition_point(|file| file.source.start <= at).saturating_sub(1)];
        let offset = at.saturating_sub(file.source.start).min(file.source.text.len() as u32);
        let line = file.line_starts.partition_point(|&start| start <= offset);
        (file.id, line as u32, offset - file.line_starts[line - 1] + 1)
    }

    /// The ids of a file, line and column. Line 0 stands for what no source declares.
    pub(super) fn location(&mut self, at: Option<u32>) -> [Id; 3] {
        let (file, line, column) = at.map_or((self.info.files[0].id, 0, 0), |at| self.line_and_column(at));
        [file, self.module.number(line), self.module.number(column)]
    }
}
