//! The codes of the errors that this stage reports.

crate::codes! {
    SYNTAX = "syntax": "The text does not follow WGSL's grammar.",
    INVALID_CHARACTER = "invalid-character": "A character that WGSL does not allow here.",
    UNTERMINATED_COMMENT = "unterminated-comment": "A block comment has no end.",
    INVALID_LITERAL = "invalid-literal": "A number is malformed, or its type cannot hold it.",
    RESERVED_NAME = "reserved-name": "A keyword, a reserved word or a name that starts with `__` is used as a name.",
    MIXED_OPERATORS = "mixed-operators": "Two operators have no precedence between them and need parentheses.",
    MISPLACED = "misplaced": "A directive, declaration, statement or attribute stands where it is not allowed.",
    PREPROCESSOR = "preprocessor": "A preprocessor line, which WGSL does not have.",
    FOREIGN_SYNTAX = "foreign-syntax": "Syntax from another language or from an early draft of WGSL.",
    SYNTAX_LIMIT = "syntax-limit": "The source exceeds a stated limit on size, nesting or length.",
}
