//! Prints a tree on one line, with parentheses around every operation.

use shc_base::Symbol;
use shc_base::arena::List;
use shc_frontend::ast::*;

pub struct Printer<'a>(pub &'a Ast);

fn join(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    parts.into_iter().collect::<Vec<_>>().join(separator)
}

fn optional<T>(prefix: &str, part: Option<T>, print: impl FnOnce(T) -> String) -> String {
    part.map_or(String::new(), |part| format!("{prefix}{}", print(part)))
}

impl Printer<'_> {
    pub fn module(&self) -> String {
        let declarations = self.0.declarations.iter().map(|declaration| self.declaration(declaration));
        join(self.directives().chain(declarations), "; ")
    }

    pub fn directives(&self) -> impl Iterator<Item = String> {
        self.0.directives.iter().map(|&directive| match directive {
            Directive::Enable(name) => format!("enable {}", self.name(name.symbol)),
            Directive::Requires(name) => format!("requires {}", self.name(name.symbol)),
            Directive::Diagnostic { args, .. } => format!("diagnostic({})", self.exprs(args)),
        })
    }

    /// A `'` marks a name that is spelled like a module-scope declaration but is not its symbol.
    fn name(&self, symbol: Symbol) -> String {
        let text = self.0.names.text(symbol);
        let mut declared = self.0.declarations.iter().filter_map(|declaration| self.0.declared_name(declaration));
        let is_other = declared.any(|name| name.symbol != symbol && self.0.names.text(name.symbol) == text);
        format!("{text}{}", if is_other { "'" } else { "" })
    }

    pub fn declaration(&self, declaration: &Declaration) -> String {
        self.attributes(declaration.attributes)
            + &match declaration.kind {
                DeclarationKind::Variable(id) => self.variable(&self.0.variables[id]),
                DeclarationKind::Alias { name, ty } => format!("alias {} = {}", self.name(name.symbol), self.expr(ty)),
                DeclarationKind::Struct { name, members } => {
                    format!("struct {} {{{}}}", self.name(name.symbol), self.fields(members))
                }
                DeclarationKind::Function(Function { name, params, result_attributes, result, body }) => {
                    let result = optional(" -> ", result, |ty| self.attributes(result_attributes) + &self.expr(ty));
                    format!("fn {}({}){result} {}", self.name(name.symbol), self.fields(params), self.block(body))
                }
                DeclarationKind::ConstAssert(condition) => format!("const_assert {}", self.expr(condition)),
            }
    }

    fn attributes(&self, list: List<Attribute>) -> String {
        let one = |Attribute { name, args, .. }: &Attribute| {
            format!("@{}{} ", self.0.names.text(*name), optional("", *args, |args| format!("({})", self.exprs(args))))
        };
        self.0.attributes[list].iter().map(one).collect()
    }

    fn fields(&self, list: List<Field>) -> String {
        let one = |field: &Field| {
            format!("{}{}: {}", self.attributes(field.attributes), self.name(field.name.symbol), self.expr(field.ty))
        };
        join(self.0.fields[list].iter().map(one), ", ")
    }

    fn variable(&self, variable: &Variable) -> String {
        let keyword = format!("{:?}", variable.kind).to_lowercase();
        let template = Some(variable.template).filter(|list| !list.is_empty());
        let template = optional("<", template, |list| self.exprs(list) + ">");
        let ty = optional(": ", variable.ty, |ty| self.expr(ty));
        let init = optional(" = ", variable.init, |init| self.expr(init));
        format!("{keyword}{template} {}{ty}{init}", self.name(variable.name.symbol))
    }

    fn block(&self, id: BlockId) -> String {
        let statements = self.0.stmt_lists[self.0.blocks[id].stmts].iter().map(|&id| self.statement(id));
        format!("{}{{{}}}", self.attributes(self.0.blocks[id].attributes), join(statements, "; "))
    }

    fn statement(&self, id: StmtId) -> String {
        let (expr, block, part) = (|id| self.expr(id), |id| self.block(id), |id| self.statement(id));
        self.attributes(self.0.stmts[id].attributes)
            + &match self.0.stmts[id].kind {
                StmtKind::Block(id) => block(id),
                StmtKind::Variable(id) => self.variable(&self.0.variables[id]),
                StmtKind::Assign { target, op, value } => {
                    format!("{} {}= {}", expr(target), optional("", op, |op| format!("{op:?}")), expr(value))
                }
                StmtKind::Phony(value) => format!("_ = {}", expr(value)),
                StmtKind::Increment { target, op } => format!("{} {op:?} one", expr(target)),
                StmtKind::Call(call) => expr(call),
                StmtKind::If { arms, otherwise } => {
                    let arms = self.0.if_arms[arms]
                        .iter()
                        .map(|arm| format!("if {} {}", expr(arm.condition), block(arm.body)));
                    join(arms.chain(otherwise.map(block)), " else ")
                }
                StmtKind::Switch { selector, body_attributes, clauses } => {
                    let one = |clause: &Clause| format!("case {} {}", self.exprs(clause.selectors), block(clause.body));
                    let clauses = join(self.0.clauses[clauses].iter().map(one), " ");
                    format!("switch {} {}{{{clauses}}}", expr(selector), self.attributes(body_attributes))
                }
                StmtKind::Loop { body, continuing } => {
                    format!("loop {}{}", block(body), optional(" continuing ", continuing, block))
                }
                StmtKind::For { init, condition, update, body } => {
                    let header = [optional("", init, part), optional("", condition, expr), optional("", update, part)];
                    format!("for ({}) {}", header.join("; "), block(body))
                }
                StmtKind::While { condition, body } => format!("while {} {}", expr(condition), block(body)),
                StmtKind::BreakIf(condition) => format!("break if {}", expr(condition)),
                StmtKind::Return(value) => format!("return{}", optional(" ", value, expr)),
                StmtKind::ConstAssert(condition) => format!("const_assert {}", expr(condition)),
                kind @ (StmtKind::Break | StmtKind::Continue | StmtKind::Discard) => format!("{kind:?}").to_lowercase(),
            }
    }

    fn exprs(&self, list: List<ExprId>) -> String {
        join(self.0.expr_lists[list].iter().map(|&id| self.expr(id)), ", ")
    }

    pub fn expr(&self, id: ExprId) -> String {
        match self.0.exprs[id].kind {
            ExprKind::Bool(value) => value.to_string(),
            ExprKind::Int(_, value) => value.to_string(),
            ExprKind::Float(_, value) => format!("{value:?}"),
            ExprKind::Name(name) => self.name(name),
            ExprKind::Templated { name, args } => format!("{}<{}>", self.name(name), self.exprs(args)),
            ExprKind::Call { callee, args } => format!("{}({})", self.expr(callee), self.exprs(args)),
            ExprKind::Unary { op, operand } => format!("({op:?} {})", self.expr(operand)),
            ExprKind::Binary { op, left, right } => format!("({} {op:?} {})", self.expr(left), self.expr(right)),
            ExprKind::Index { base, index } => format!("{}[{}]", self.expr(base), self.expr(index)),
            ExprKind::Member { base, name } => format!("{}.{}", self.expr(base), self.0.names.text(name)),
            ExprKind::Parenthesized(inner) => format!("({})", self.expr(inner)),
            ExprKind::String(text) => format!("\"{}\"", self.0.names.text(text)),
            ExprKind::Default => "default".into(),
            ExprKind::Error => "?".into(),
        }
    }
}
