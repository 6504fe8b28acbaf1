//! The formatter's style, and that it is stable wherever comments and line breaks stand.

use shc_ide::format::{Refusal, Style, format};

const NARROW: Style = Style { width: 40, indent: 2 };

#[track_caller]
fn assert_formats(style: Style, source: &str, expected: &str) {
    assert_eq!(format(source, style).unwrap(), expected);
    assert_eq!(format(expected, style).unwrap(), expected, "formatting it again changes it");
}

#[test]
fn declarations_and_statements_get_a_line_each() {
    let source =
        "enable f16,;struct S{@location(0)a:vec3<f32>,b:array<u32,3,>};@group(0)\n@binding(0)var<storage,read>s:S;
        @compute @workgroup_size(1)fn f(p:ptr<function,i32>)->@location(0)f32{;if(a<b){return;}
        else if!c{}else{*p=a--b*- -c;}for(var i=0;i<3;i++){}for(;;){}switch x{case 1,2,:{}default{_=&&y[0].z;}}
        loop{continuing{break if a;}}}";
    let expected = "\
enable f16;
struct S {
    @location(0) a: vec3<f32>,
    b: array<u32, 3>,
}

@group(0) @binding(0) var<storage, read> s: S;
@compute @workgroup_size(1)
fn f(p: ptr<function, i32>) -> @location(0) f32 {
    if (a < b) {
        return;
    } else if !c {} else {
        *p = a - -b * - -c;
    }
    for (var i = 0; i < 3; i++) {}
    for (;;) {}
    switch x {
        case 1, 2: {}
        default {
            _ = & &y[0].z;
        }
    }
    loop {
        continuing {
            break if a;
        }
    }
}
";
    assert_formats(Style::default(), source, expected);
}

#[test]
fn long_lines_break_outermost_first() {
    let source = "fn shade(normal: vec3f, light: Light, view: vec3f) {
        let a = ambient * occlusion + diffuse(normal, light) * shadow;
        paint(mix(first, second, 0.5), array(10, 20, 30, 40, 50, 60, 70, 80, 90, -100, 110));
        short(
            a,
            b,
        );
    }";
    let expected = "\
fn shade(
  normal: vec3f,
  light: Light,
  view: vec3f,
) {
  let a = ambient * occlusion
    + diffuse(normal, light) * shadow;
  paint(
    mix(first, second, 0.5),
    array(
      10, 20, 30, 40, 50, 60, 70, 80,
      90, -100, 110,
    ),
  );
  short(a, b);
}
";
    assert_formats(NARROW, source, expected);
}

#[test]
fn comments_and_blank_lines_stay() {
    let source =
        "// head\n\n\n\nfn f() {   // why\n\n  let a = b +  // left\n c;\n\n\n // next\n g(/* x */a, // first\n b);
        if a { /* nothing */ }\n // end\n\n}\n/* tail\n   of two lines */";
    let expected = "\
// head

fn f() { // why

  let a = b // left
    + c;

  // next
  g(
    /* x */ a, // first
    b,
  );
  if a { /* nothing */ }
  // end
}
/* tail
   of two lines */
";
    assert_formats(NARROW, source, expected);
}

#[test]
fn tables_keep_their_rows_and_columns() {
    let source = "fn f() {
            let m = mat2x2( 1.0,  0.0,
                           -1.0, 10.0);
let r = mat2x2f(
\t\tc, -s, // turn
\t\ts,  c,
);
            let v = max(a,   b,
                        c);
}";
    let expected = "\
fn f() {
  let m = mat2x2(
     1.0,  0.0,
    -1.0, 10.0
  );
  let r = mat2x2f(
    c, -s, // turn
    s,  c,
  );
  let v = max(a, b, c);
}
";
    assert_formats(NARROW, source, expected);
}

#[test]
fn wesl_is_formatted_whatever_its_conditions() {
    let source = "import package :: {a::b,c as d,e::*,};@if(A)\nimport {f::g};@!wildcardable;
        @if(A){const q=1;}@else{public const q=a::b ::c;}@fragment public fn f(){@if(!A)x=1;@else\n(y)++;}";
    let expected = "\
import package::{a::b, c as d, e::*};
@if(A)
import {f::g};
@!wildcardable;
@if(A) {
  const q = 1;
} @else {
  public const q = a::b::c;
}

@fragment
public fn f() {
  @if(!A) x = 1;
  @else
  (y)++;
}
";
    assert_formats(NARROW, source, expected);
}

#[test]
fn line_endings_and_the_byte_order_mark_stay() {
    assert_formats(NARROW, "\u{FEFF}// é\r\nfn f(){a();\n}", "\u{FEFF}// é\r\nfn f() {\r\n  a();\r\n}\r\n");
    assert_formats(NARROW, " \n", "");
}

#[test]
fn a_syntax_error_is_refused() {
    assert!(matches!(format("fn f() { a = ; }", NARROW), Err(Refusal::Syntax(errors)) if errors.len() == 1));
}

#[test]
fn comments_and_breaks_anywhere_are_kept_and_stable() {
    const SAMPLE: &str = "import a :: { b , c :: { d as e , } } ; enable f16 , g ; struct S { @a ( 1 ) m : v < f , 2 > , n : u } ; \
        @if ( A && ! B ) { var < p > g = array ( 1 , - 2 , 3 , v ( 4 , 5 ) ) ; } @else { } \
        @v fn f ( a : A , @if ( C ) b : B ) -> @l ( 0 ) S { let x = - a . b [ 1 ] * ( 2 + g ( ) ) + mat2x2 ( a , b , c , d ) ; \
        if x < 1 { x ++ ; } else if y || z { } else { return ; } for ( var i = 0 ; i < 2 ; i -- ) { ; } \
        loop { continuing { break if a && b ; } } switch x { case 1 , default , : { _ = h ( 1 , 2 , 3 , \"/*\" , ) ; } } }";
    const GAPS: [&str; 8] =
        ["\n", "\n\n", " // c\n", "\n// c\n", " /* c */ ", "\n/* c */ ", " /* c */\n", " /* c\n*/ "];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2_000 {
        let rarity = random.usize(2..60);
        let mut gap = || {
            if random.usize(..rarity) == 0 {
                GAPS[random.usize(..GAPS.len())].repeat(random.usize(1..3))
            } else {
                " ".into()
            }
        };
        let source: String = SAMPLE.split(' ').flat_map(|word| [word.into(), gap()]).collect();
        let style = Style { width: random.usize(10..100), indent: 2 };
        let once = format(&source, style).unwrap_or_else(|refusal| panic!("{refusal:?} for {source}"));
        assert_eq!(once.matches("/* c").count(), source.matches("/* c").count());
        assert_eq!(once.matches("// c").count(), source.matches("// c").count());
        let twice = format(&once, style).unwrap();
        let difference = once.lines().zip(twice.lines()).position(|(first, second)| first != second).unwrap_or(0);
        let around = |text: &str| Vec::from_iter(text.lines().skip(difference.saturating_sub(2)).take(6)).join("\n");
        assert!(once == twice, "{style:?} gave\n{}\nand then\n{}", around(&once), around(&twice));
    }
}
