//! What each operation means on one lane, in SMT-LIB, written from the SPIR-V and WGSL specifications.

use crate::rulegen::Kind;

/// A scalar type with nothing left open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sort {
    pub kind: Kind,
    pub width: u32,
}

impl Sort {
    pub const BOOL: Self = Self { kind: Kind::Bool, width: 1 };

    /// Every sort that the rules are generic over.
    pub fn all() -> impl Iterator<Item = Self> {
        let ints = [8, 16, 32, 64].map(|width| Self { kind: Kind::Int, width });
        ints.into_iter().chain([16, 32, 64].map(|width| Self { kind: Kind::Float, width })).chain([Self::BOOL])
    }

    /// As a rule's type suffix spells it.
    pub fn suffix(self) -> String {
        match self.kind {
            Kind::Bool => "bool".to_owned(),
            Kind::Int => format!("i{}", self.width),
            Kind::Float => format!("f{}", self.width),
        }
    }

    fn format(self) -> &'static str {
        match self.width {
            16 => "5 11",
            32 => "8 24",
            _ => "11 53",
        }
    }

    pub fn smt(self) -> String {
        match self.kind {
            Kind::Bool => "Bool".to_owned(),
            Kind::Int => format!("(_ BitVec {})", self.width),
            Kind::Float => format!("(_ FloatingPoint {})", self.format()),
        }
    }

    /// The value whose representation is the low bits of `bits`.
    pub fn constant(self, bits: u64) -> String {
        let vector = format!("(_ bv{} {})", bits & (u64::MAX >> (64 - self.width)), self.width);
        match self.kind {
            Kind::Bool => (bits & 1 != 0).to_string(),
            Kind::Int => vector,
            Kind::Float => format!("((_ to_fp {}) {vector})", self.format()),
        }
    }
}

const ALWAYS: &str = "true";
const NONZERO: &str = "(distinct y ZERO)";
const NO_OVERFLOW: &str = "(and (distinct y ZERO) (not (and (= x SMIN) (= y ONES))))";
const IN_WIDTH: &str = "(bvult y BITS)";

/// Each operation's name, its result from the operands `x`, `y`, `z` and `t`, and when that result is defined.
/// [`expand`] explains the capitals.
#[rustfmt::skip]
pub const MEANINGS: &[(&str, &str, &str)] = &[
    ("iadd", "(bvadd x y)", ALWAYS),
    ("isub", "(bvsub x y)", ALWAYS),
    ("imul", "(bvmul x y)", ALWAYS),
    ("ineg", "(bvneg x)", ALWAYS),
    ("sdiv", "(bvsdiv x y)", NO_OVERFLOW),
    ("udiv", "(bvudiv x y)", NONZERO),
    ("srem", "SREM", "(and (bvsge x ZERO) (bvsgt y ZERO))"),
    ("umod", "(bvurem x y)", NONZERO),
    ("iabs", "(ite (bvslt x ZERO) (bvneg x) x)", ALWAYS),
    ("isign", "(ite (bvslt x ZERO) ONES (ite (= x ZERO) ZERO ONE))", ALWAYS),
    ("smin", "(ite (bvslt y x) y x)", ALWAYS),
    ("smax", "(ite (bvslt x y) y x)", ALWAYS),
    ("umin", "(ite (bvult y x) y x)", ALWAYS),
    ("umax", "(ite (bvult x y) y x)", ALWAYS),
    ("sclamp", "(ite (bvslt x y) y (ite (bvsgt x z) z x))", "(bvsle y z)"),
    ("uclamp", "(ite (bvult x y) y (ite (bvugt x z) z x))", "(bvule y z)"),
    ("iand", "(bvand x y)", ALWAYS),
    ("ior", "(bvor x y)", ALWAYS),
    ("ixor", "(bvxor x y)", ALWAYS),
    ("inot", "(bvnot x)", ALWAYS),
    ("shl", "(bvshl x y)", IN_WIDTH),
    ("ushr", "(bvlshr x y)", IN_WIDTH),
    ("sshr", "(bvashr x y)", IN_WIDTH),
    ("popcount", "POPULATION", ALWAYS),
    ("find_lsb", "LOWEST", ALWAYS),
    ("ufind_msb", "HIGHEST", ALWAYS),
    ("insert_bits", "(let ((o z) (c t)) INSERTED)", "(let ((o z) (c t)) FITS)"),
    ("uextract_bits", "(let ((o y) (c z)) FIELD)", "(let ((o y) (c z)) FITS)"),
    ("sextract_bits", "(let ((o y) (c z)) EXTENDED)", "(let ((o y) (c z)) FITS)"),
    ("iadd_sat", "(let ((exact (bvadd (SWIDE x) (SWIDE y)))) SATURATED)", ALWAYS),
    ("isub_sat", "(let ((exact (bvsub (SWIDE x) (SWIDE y)))) SATURATED)", ALWAYS),
    ("uadd_sat", "(ite (bvugt (bvadd (UWIDE x) (UWIDE y)) (UWIDE ONES)) ONES (bvadd x y))", ALWAYS),
    ("usub_sat", "(ite (bvslt (bvsub (UWIDE x) (UWIDE y)) (UWIDE ZERO)) ZERO (bvsub x y))", ALWAYS),
    ("ihadd", "(HALVE (bvadd (SWIDE x) (SWIDE y)))", ALWAYS),
    ("uhadd", "(HALVE (bvadd (UWIDE x) (UWIDE y)))", ALWAYS),
    ("irhadd", "(HALVE (bvadd (SWIDE x) (SWIDE y) (UWIDE ONE)))", ALWAYS),
    ("urhadd", "(HALVE (bvadd (UWIDE x) (UWIDE y) (UWIDE ONE)))", ALWAYS),
    ("sdot4x8", "SIGNED_PRODUCTS", ALWAYS),
    ("udot4x8", "UNSIGNED_PRODUCTS", ALWAYS),
    ("ieq", "(= x y)", ALWAYS),
    ("ine", "(distinct x y)", ALWAYS),
    ("slt", "(bvslt x y)", ALWAYS),
    ("sle", "(bvsle x y)", ALWAYS),
    ("sgt", "(bvsgt x y)", ALWAYS),
    ("sge", "(bvsge x y)", ALWAYS),
    ("ult", "(bvult x y)", ALWAYS),
    ("ule", "(bvule x y)", ALWAYS),
    ("ugt", "(bvugt x y)", ALWAYS),
    ("uge", "(bvuge x y)", ALWAYS),
    ("feq", "(fp.eq x y)", ALWAYS),
    ("fne", "(not (fp.eq x y))", ALWAYS),
    ("flt", "(fp.lt x y)", ALWAYS),
    ("fle", "(fp.leq x y)", ALWAYS),
    ("and", "(and x y)", ALWAYS),
    ("or", "(or x y)", ALWAYS),
    ("not", "(not x)", ALWAYS),
    ("beq", "(= x y)", ALWAYS),
    ("bne", "(distinct x y)", ALWAYS),
    ("select", "(ite x y z)", ALWAYS),
    ("ftos", "(TO_SIGNED RTZ x)", "(and (fp.geq x LEAST_SIGNED) (fp.leq x GREATEST_SIGNED))"),
    ("ftou", "(TO_UNSIGNED RTZ x)", "(and (not (fp.isNaN x)) (fp.geq x SOURCE_ZERO) (fp.leq x GREATEST_UNSIGNED))"),
    ("stof", "(TO_FLOAT RNE x)", ALWAYS),
    ("utof", "(UNSIGNED_TO_FLOAT RNE x)", ALWAYS),
    ("fconvert", "(TO_FLOAT RNE x)", ALWAYS),
    ("uconvert", "RESIZED", ALWAYS),
    ("fadd", "(fp.add RNE x y)", ALWAYS),
    ("fsub", "(fp.sub RNE x y)", ALWAYS),
    ("fmul", "(fp.mul RNE x y)", ALWAYS),
    ("vec_times_scalar", "(fp.mul RNE x y)", ALWAYS),
    ("fdiv", "(fp.div RNE x y)", ALWAYS),
    ("fneg", "(fp.neg x)", ALWAYS),
    ("fabs", "(fp.abs x)", ALWAYS),
    ("floor", "(fp.roundToIntegral RTN x)", ALWAYS),
    ("fmin", "(ite (or (fp.isNaN x) (fp.lt y x)) y x)", ALWAYS),
    ("fmax", "(ite (or (fp.isNaN x) (fp.lt x y)) y x)", ALWAYS),
    ("fclamp", "(let ((lo y) (hi z)) CLAMPED)", "(fp.leq y z)"),
    ("smoothstep", "SMOOTH", "(fp.lt x y)"),

    ("wgsl_sdiv", "(ite (or (= y ZERO) (and (= x SMIN) (= y ONES))) x (bvsdiv x y))", ALWAYS),
    ("wgsl_udiv", "(ite (= y ZERO) x (bvudiv x y))", ALWAYS),
    ("wgsl_srem", "(ite (or (= y ZERO) (and (= x SMIN) (= y ONES))) ZERO SREM)", ALWAYS),
    ("wgsl_urem", "(ite (= y ZERO) ZERO (bvurem x y))", ALWAYS),
    ("wgsl_shl", "(bvshl x (bvurem y BITS))", ALWAYS),
    ("wgsl_ushr", "(bvlshr x (bvurem y BITS))", ALWAYS),
    ("wgsl_sshr", "(bvashr x (bvurem y BITS))", ALWAYS),
    ("wgsl_insert_bits", "(let ((o z) (c t)) (let (LIMIT_OFFSET) (let (LIMIT_COUNT) INSERTED)))", ALWAYS),
    ("wgsl_uextract_bits", "(let ((o y) (c z)) (let (LIMIT_OFFSET) (let (LIMIT_COUNT) FIELD)))", ALWAYS),
    ("wgsl_sextract_bits", "(let ((o y) (c z)) (let (LIMIT_OFFSET) (let (LIMIT_COUNT) EXTENDED)))", ALWAYS),
    ("wgsl_clz", "LEADING", ALWAYS),
    ("wgsl_ctz", "TRAILING", ALWAYS),
    ("wgsl_sclamp", "(let ((m (ite (bvslt x y) y x))) (ite (bvslt z m) z m))", ALWAYS),
    ("wgsl_uclamp", "(let ((m (ite (bvult x y) y x))) (ite (bvult z m) z m))", ALWAYS),
    // WGSL lets an implementation assume that there is no NaN.
    ("wgsl_fclamp", "(let ((lo y) (hi z)) CLAMPED)", "(not (or (fp.isNaN x) (fp.isNaN y) (fp.isNaN z)))"),
    ("wgsl_saturate", "(let ((lo FZERO) (hi FONE)) CLAMPED)", ALWAYS),
    ("wgsl_smoothstep", "SMOOTH", "(not (fp.eq x y))"),
    // NaN may give any integer, but nothing undefined. These two choose the least.
    ("wgsl_ftos", "(let ((lo LEAST_SIGNED) (hi GREATEST_SIGNED)) (TO_SIGNED RTZ CLAMPED))", ALWAYS),
    ("wgsl_ftou", "(let ((lo SOURCE_ZERO) (hi GREATEST_UNSIGNED)) (TO_UNSIGNED RTZ CLAMPED))", ALWAYS),
    ("wgsl_btoi", "(ite x ONE ZERO)", ALWAYS),
    ("wgsl_btof", "(ite x FONE FZERO)", ALWAYS),
    ("wgsl_itob", "(distinct x ZERO)", ALWAYS),
    ("wgsl_ftob", "(not (fp.isZero x))", ALWAYS),
];

/// Phrases that several meanings share. `o` and `c` are a bit field's 32-bit offset and count.
#[rustfmt::skip]
const PHRASES: &[(&str, &str)] = &[
    ("SREM", "(bvsub x (bvmul (bvsdiv x y) y))"),
    ("FITS", "(and (bvule o BITS32) (bvule c (bvsub BITS32 o)))"),
    ("LIMIT_OFFSET", "(o (ite (bvult o BITS32) o BITS32))"),
    ("LIMIT_COUNT", "(c (ite (bvult c (bvsub BITS32 o)) c (bvsub BITS32 o)))"),
    ("FIELD", "(bvand (bvlshr x OFFSET) (bvnot (bvshl ONES COUNT)))"),
    ("EXTENDED", "(ite (= (bvand (bvlshr FIELD (bvsub COUNT ONE)) ONE) ONE) (bvor FIELD (bvshl ONES COUNT)) FIELD)"),
    ("INSERTED", "(let ((m (bvshl (bvnot (bvshl ONES COUNT)) OFFSET))) (bvor (bvand x (bvnot m)) (bvand (bvshl y OFFSET) m)))"),
    ("SATURATED", "(ite (bvsgt exact (SWIDE SMAX)) SMAX (ite (bvslt exact (SWIDE SMIN)) SMIN (NARROW exact)))"),
    ("CLAMPED", "(let ((m (ite (or (fp.isNaN x) (fp.lt x lo)) lo x))) (ite (fp.lt hi m) hi m))"),
    ("SMOOTH", "(let ((x (fp.div RNE (fp.sub RNE z x) (fp.sub RNE y x))) (lo FZERO) (hi FONE)) (let ((t CLAMPED)) HERMITE))"),
    ("HERMITE", "(fp.mul RNE (fp.mul RNE t t) (fp.sub RNE (TO_FLOAT RNE 3.0) (fp.add RNE t t)))"),
    ("FZERO", "(TO_FLOAT RNE 0.0)"),
    ("FONE", "(TO_FLOAT RNE 1.0)"),
    // Rounding towards zero finds the last value that both types hold.
    ("LEAST_SIGNED", "(TO_SOURCE RTZ SMIN)"),
    ("GREATEST_SIGNED", "(TO_SOURCE RTZ SMAX)"),
    ("GREATEST_UNSIGNED", "(TO_SOURCE RTZ (UWIDE ONES))"),
    ("SOURCE_ZERO", "(TO_SOURCE RTZ 0.0)"),
];

/// Replaces each word in capitals, for an operation whose own sort is `own` and whose first operand has `source`.
pub fn expand(text: &str, own: Sort, source: Sort) -> String {
    let is_part = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let (mut out, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let (word, after) = rest.split_at(rest.find(|letter| is_part(letter) != is_part(first)).unwrap_or(rest.len()));
        match PHRASES.iter().find(|(name, _)| *name == word) {
            Some((_, phrase)) => out += &expand(phrase, own, source),
            None => out += &sized(word, own, source).unwrap_or_else(|| word.to_owned()),
        }
        rest = after;
    }
    out
}

/// The words that depend on a width.
fn sized(word: &str, own: Sort, source: Sort) -> Option<String> {
    let width = own.width;
    let number = |value: u64| Sort { kind: Kind::Int, width }.constant(value);
    let resize = |name: &str, from: u32| match width.checked_sub(from) {
        Some(more) => format!("((_ zero_extend {more}) {name})"),
        None => format!("((_ extract {} 0) {name})", width - 1),
    };
    let bit = |place: u32| format!("((_ extract {place} {place}) x)");
    // The answer for the last of `places` whose bit is set.
    let search = |places: Vec<u32>, answer: &dyn Fn(u32) -> u32, none: u64| {
        let step = |rest, place| format!("(ite (= {} #b1) {} {rest})", bit(place), number(answer(place).into()));
        places.into_iter().fold(number(none), step)
    };
    let products = |extend: &str| {
        let byte = |name, low: u32| format!("((_ {extend} 24) ((_ extract {} {low}) {name}))", low + 7);
        format!(
            "(bvadd {})",
            [0, 8, 16, 24].map(|low| format!("(bvmul {} {})", byte("x", low), byte("y", low))).join(" ")
        )
    };
    Some(match word {
        "ZERO" => number(0),
        "ONE" => number(1),
        "ONES" => number(u64::MAX),
        "SMIN" => number(1 << (width - 1)),
        "SMAX" => number((1 << (width - 1)) - 1),
        "BITS" => number(width.into()),
        "BITS32" => format!("(_ bv{width} 32)"),
        "OFFSET" => resize("o", 32),
        "COUNT" => resize("c", 32),
        "RESIZED" => resize("x", source.width),
        "SWIDE" => "(_ sign_extend 1)".to_owned(),
        "UWIDE" => "(_ zero_extend 1)".to_owned(),
        "HALVE" => format!("(_ extract {width} 1)"),
        "NARROW" => format!("(_ extract {} 0)", width - 1),
        "TO_FLOAT" => format!("(_ to_fp {})", own.format()),
        "UNSIGNED_TO_FLOAT" => format!("(_ to_fp_unsigned {})", own.format()),
        "TO_SOURCE" => format!("(_ to_fp {})", source.format()),
        "TO_SIGNED" => format!("(_ fp.to_sbv {width})"),
        "TO_UNSIGNED" => format!("(_ fp.to_ubv {width})"),
        "POPULATION" => {
            let bits: Vec<_> = (0..width).map(|place| format!("((_ zero_extend 7) {})", bit(place))).collect();
            resize(&format!("(bvadd {})", bits.join(" ")), 8)
        }
        "LOWEST" => search((0..width).rev().collect(), &|place| place, u64::MAX),
        "HIGHEST" => search((0..width).collect(), &|place| place, u64::MAX),
        "TRAILING" => search((0..width).rev().collect(), &|place| place, width.into()),
        "LEADING" => search((0..width).collect(), &|place| width - 1 - place, width.into()),
        "SIGNED_PRODUCTS" => products("sign_extend"),
        "UNSIGNED_PRODUCTS" => products("zero_extend"),
        _ => return None,
    })
}

/// An operation's result and the condition under which it is defined, for operands of the given text and sort.
pub fn apply(name: &str, result: Sort, operands: &[(String, Sort)]) -> [String; 2] {
    let (_, value, defined) =
        MEANINGS.iter().find(|row| row.0 == name).unwrap_or_else(|| panic!("{name} has no meaning"));
    let source = operands[0].1;
    let own = if result == Sort::BOOL { source } else { result };
    let bindings: String =
        ["x", "y", "z", "t"].iter().zip(operands).map(|(name, (text, _))| format!("({name} {text})")).collect();
    [value, defined].map(|text| format!("(let ({bindings}) {})", expand(text, own, source)))
}
