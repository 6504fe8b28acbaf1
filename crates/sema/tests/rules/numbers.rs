//! The 16- and 64-bit numbers.

use shc_sema::{OverrideState, OverrideValue, Request, check, specialize};

use crate::{parse, wgpu, wgpu_verdicts};

#[test]
fn const_expressions() {
    wgpu_verdicts(
        "enable f16; const_assert $;",
        "
        18446744073709551615lu + 1 == 0 && 9223372036854775807li + 1 < 0 && u16(65535) * u16(2) == 65534 => ok
        (1lu << 63) >> 62 == 2 && (i16(-4) >> u16(1)) == -2 && -7li / 2 == -3 && -7li % 2 == -1 => ok
        i64(-1i) == -1 && u64(-1i) == 18446744073709551615lu && u32(0x100000001lu) == 1 && i16(0x18000i) == -32768 => ok
        countOneBits(-1li) == 64 && firstLeadingBit(1lu << 40) == 40 && reverseBits(u16(1)) == 0x8000 => ok
        extractBits(0x0ff0000000000000lu, 52, 8) == 255 => ok
        0.1lf + 0.2lf != 0.3lf && f64(0.1f) != 0.1lf && sqrt(1e300lf) == 1e150 && frexp(1e300lf).exp == 997 => ok
        f64(9007199254740993li) == 9007199254740992 && i64(1e30lf) == 9223372036854774784 && u16(-1.0f) == 0 => ok
        bitcast<u64>(1.0lf) == 0x3ff0000000000000 && bitcast<u16>(1h) == 0x3c00 && bitcast<f64>(0) == 0 => ok
        all(bitcast<vec2u>(0x100000002lu) == vec2(2, 1)) && array(1, 2)[1lu] == 2 => ok
        u16(65536) == 0 => evaluation
        u64(-1) == 0 => evaluation
        1e308lf * 10 > 0 => evaluation
        f32(1e39lf) > 0 => evaluation
        1lu << 64 > 0 => evaluation
        array(1, 2)[0x100000000lu] == 1 => out-of-range
        array(1, 2)[-0x100000000li] == 1 => out-of-range
        ",
    );
}

#[test]
fn operations() {
    wgpu_verdicts(
        "@group(0) @binding(0) var<storage, read_write> real: atomic<f32>;
        var<workgroup> wide: atomic<i64>;
        fn f(l: u64, d: f64, w: i16, t: texture_2d<f32>) { var v = l; $ }",
        "
        v++; v <<= l; let a: vec2<f64> = mat2x2(d, 0, 0, 1) * normalize(vec2(d, 1)); let b: i16 = abs(w) + 1; => ok
        let a: f32 = atomicSub(&real, 1); let b: i64 = atomicCompareExchangeWeak(&wide, 1, 2).old_value; => ok
        _ = l + 1u; => no-overload
        _ = -l; => no-overload
        _ = sin(d); => no-overload
        _ = pow(d, 2); => no-overload
        _ = bitcast<u32>(l); => no-overload
        _ = textureLoad(t, vec2(l), 0); => warning coordinate-width
        atomicMax(&real, 1); => no-overload: integer atomic
        switch l { default {} } => type-mismatch
        ",
    );
}

#[test]
fn declarations() {
    wgpu_verdicts(
        "$",
        "
        struct S { @align(32) @size(24) a: vec3<f64>, @align(8) @size(8) b: atomic<u64>, @align(2) @size(2) c: u16 } => ok
        struct S { @align(4) a: atomic<u64> } => invalid-attribute: at least 8
        struct S { @size(24) a: mat2x2<f64> } => invalid-attribute: at least 32
        var<workgroup> a: atomic<f32>; => invalid-type: only in `storage`
        alias A = atomic<u16>; => invalid-type
        @fragment fn f(@location(0) a: f64) {} => invalid-interface: flat
        @fragment fn f(@location(0) @interpolate(flat) a: vec2<u64>, @location(1) b: f32) {} => ok
        @fragment fn f(@location(0) @interpolate(flat) a: vec3<u64>, @location(1) b: f32) {} => invalid-interface: location 1
        ",
    );
}

#[test]
fn an_override_keeps_all_64_bits() {
    let (program, mut store) =
        check(parse("override n: u64; @fragment fn f() { _ = n; }"), &wgpu()).expect("it is valid");
    let mut value = |given: i128| {
        let overrides = [("n".to_owned(), OverrideValue::Integer(given))];
        let pipeline =
            specialize(&program, &mut store, &Request { overrides: &overrides, ..Request::default() }).ok()?;
        let OverrideState::Known(value) = pipeline.overrides.values()[0] else { panic!("it was given a value") };
        store.integer(value)
    };
    let odd = i128::from(u64::MAX - 2);
    assert_eq!([odd, odd + 3, -1].map(&mut value), [Some(odd), None, None]);
}
