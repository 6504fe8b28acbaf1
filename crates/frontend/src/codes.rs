//! The codes of the errors that this stage reports.

shc_base::codes! {
    SYNTAX = "syntax": "The text does not follow WGSL's grammar.",
    INVALID_CHARACTER = "invalid-character": "A character that WGSL does not allow here.",
    UNTERMINATED_COMMENT = "unterminated-comment": "A block comment has no end.",
    INVALID_LITERAL = "invalid-literal": "A number is malformed, or its type cannot hold it.",
    RESERVED_NAME = "reserved-name": "A keyword, a reserved word or a name that starts with `__` is used as a name.",
    MIXED_OPERATORS = "mixed-operators": "Two operators have no precedence between them and need parentheses.",
    C_PRECEDENCE = "c-precedence": "wgpu's dialect gives C's precedence to operators that need parentheses in WGSL.",
    MISPLACED = "misplaced": "A directive, declaration, statement or attribute stands where it is not allowed.",
    PREPROCESSOR = "preprocessor": "A preprocessor line, which WGSL does not have.",
    FOREIGN_SYNTAX = "foreign-syntax": "Syntax from another language or from an early draft of WGSL.",
    SYNTAX_LIMIT = "syntax-limit": "The source exceeds a stated limit on size, nesting or length.",
    NEEDS_WESL = "needs-wesl": "WESL syntax in a source that is read as plain WGSL.",
    INVALID_CONDITION = "invalid-condition": "An `@if`, `@elif` or `@else` is malformed or misplaced.",
    UNSET_FEATURE = "unset-feature": "A condition uses a flag that was not given, and strict features are on.",
    AMBIGUOUS_SCOPE = "ambiguous-scope": "WESL tools differ on whether a name means a local of an earlier `@if` block.",
    UNRESOLVED_IMPORT = "unresolved-import": "A path names a module or a declaration that does not exist.",
    IMPORT_CYCLE = "import-cycle": "Re-exports lead back to themselves and never reach a declaration.",
    NAME_CLASH = "name-clash": "Imports or declarations give one name two meanings in a module.",
    VISIBILITY = "visibility": "An item is used, re-exported or hidden against WESL's visibility rules.",
    WILDCARD_IMPORT = "wildcard-import": "A wildcard import crosses packages, or a name hides one of its items.",
}
