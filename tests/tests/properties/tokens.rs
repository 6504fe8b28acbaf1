//! Any sequence of tokens is compiled or rejected with a message: it never causes a panic or an internal error.

use fastrand::Rng;
use shc::{ErrorKind, Options};
use shc_tests::{Result, assert_each, ensure};

/// A valid module with blanks between its tokens. Random tokens seldom get past the parser, but changes to this do.
const MODULE: &str = "
    enable f16 , subgroups ; diagnostic ( warning , derivative_uniformity ) ;
    alias Pair = array < vec2 < f32 > , 2 > ; const N = 4 ; const TABLE = array ( 1 , 2.5 , N ) ; const_assert N > 1 ;
    @ id ( 7 ) override size : u32 = 8u ; override twice = size * 2 ;
    struct Item { @ align ( 16 ) a : mat2x3 < f32 > , @ size ( 32 ) b : Pair , h : f16 , }
    struct Items { count : atomic < u32 > , all : array < Item > }
    @ group ( 0 ) @ binding ( 0 ) var < storage , read_write > items : Items ;
    @ group ( 0 ) @ binding ( 1 ) var < uniform > view : mat4x4f ;
    @ group ( 1 ) @ binding ( 0 ) var picture : texture_2d < f32 > ; @ group ( 1 ) @ binding ( 1 ) var nearest : sampler ;
    var < workgroup > tile : array < i32 , twice > ; var < private > seed = vec3u ( 1 , 2 , 0x3 ) ;
    fn bump ( p : ptr < function , i32 > , by : i32 ) -> bool { * p += by << 2u ; return ( * p > 3 && by != 0 ) || false ; }
    @ compute @ workgroup_size ( size , 1 ) fn work ( @ builtin ( local_invocation_index ) id : u32 ) {
        var x : i32 ; let p = & x ; let n = arrayLength ( & items . all ) ;
        for ( var i = 0u ; i < n ; i ++ ) { if bump ( p , N ) { continue ; } else if x == 2 { break ; } else { x -- ; } }
        loop { workgroupBarrier ( ) ; continuing { break if workgroupUniformLoad ( & tile [ 0 ] ) >= 1 ; } }
        switch x % 3 { case 0 , 1 : { tile [ id ] = ~ x ; } default { _ = atomicAdd ( & items . count , 1 ) ; } }
        while seed . x < 9 { seed . x ^= clamp ( seed . zy , vec2 ( 1 ) , vec2 ( 5 ) ) [ id ] ; }
        items . all [ id ] . b [ 1 ] = vec2 ( TABLE [ x ] , f32 ( subgroupAdd ( x ) ) ) / - modf ( 1.5e0 ) . whole ;
    }
    @ fragment fn shade ( @ location ( 0 ) @ interpolate ( flat ) uv : vec2f ) -> @ location ( 0 ) vec4f {
        if ! ( uv . x <= .5f ) { discard ; }
        return view * textureSample ( picture , nearest , uv , vec2 ( 1 , - 1 ) ) + bitcast < f32 > ( 1i ) ;
    }";

/// Tokens that the module lacks.
const EXTRA: &str = "
    >> >>= <<= | ^ :: # $ \" /* */ // \n 0 true 2147483648 9223372036854775807 1e39 0x1p-200 65504h é _ __x requires import
    vertex position buffer bufferView binding_array immediate texture_external frexp select transpose dpdx mat3x3h";

fn stream(random: &mut Rng, module: &[&'static str], all: &[&'static str]) -> Vec<&'static str> {
    let any = |random: &mut Rng| all[random.usize(..all.len())];
    if random.u8(..8) == 0 {
        return (0..random.usize(..40)).map(|_| any(random)).collect();
    }
    // One word or number for another usually still parses.
    let is_word = |token: &str| token.starts_with(char::is_alphanumeric);
    let mut tokens = module.to_vec();
    for _ in 0..random.usize(1..3) {
        let (at, other) = (random.usize(..tokens.len()), any(random));
        match random.u8(..8) {
            0 => tokens.insert(at, other),
            1 => drop(tokens.drain(at..tokens.len().min(at + random.usize(1..6)))),
            _ if is_word(tokens[at]) == is_word(other) => tokens[at] = other,
            _ => {}
        }
    }
    tokens
}

fn compile(source: &str) -> Result {
    let Err(error) = shc::compile(source, &Options::default()) else { return Ok(()) };
    let report = error.to_string();
    ensure!(error.kind() == ErrorKind::Rejected && !report.is_empty(), "{report}");
    Ok(())
}

#[test]
fn token_streams_get_a_verdict() {
    shc::compile(MODULE, &Options::default()).expect("the unchanged module is valid");
    let module: Vec<_> = MODULE.split_whitespace().collect();
    let all: Vec<_> = module.iter().copied().chain(EXTRA.split(' ')).collect();
    let mut random = Rng::with_seed(1);
    let sources: Vec<_> = (0..10_000).map(|_| stream(&mut random, &module, &all).join(" ")).collect();
    assert_each(&sources, String::clone, |source| compile(source));
}
