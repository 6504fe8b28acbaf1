//! Each case reads `operation arguments => expected`. A value is a scalar type with its components, such as
//! `f32:1,2` for a vector and `f32:1,2;3,4` for a matrix; `?` is an unknown argument. Expected values are the
//! specification's or worked by hand.

use shc_types::{Count, Member, ResultStruct};

use super::*;

fn scalar(name: &str) -> Scalar {
    match name {
        "int" => Scalar::AbstractInt,
        "float" => Scalar::AbstractFloat,
        _ => Scalar::from_name(name).unwrap(),
    }
}

fn value(store: &mut Store, text: &str) -> ValueId {
    let (name, components) = text.split_once(':').unwrap();
    let scalar = scalar(name);
    let number = |text: &str| match text.strip_prefix("0x") {
        Some(hex) => Number::wrapping(scalar, i128::from_str_radix(hex, 16).unwrap()),
        None if scalar.is_float() => Number::rounded(scalar, text.parse().unwrap()).unwrap(),
        None => Number::exact(scalar, text.parse().unwrap()).unwrap(),
    };
    let numbers: Vec<_> = components.split([',', ';']).map(number).collect();
    let (count, columns) = (numbers.len() as u8, components.split(';').count() as u8);
    let ty =
        if columns == 1 { TypeId::vector(count, scalar) } else { TypeId::matrix(columns, count / columns, scalar) };
    gather(store, ty, &numbers).unwrap()
}

/// Gives `check` each line's operation, values and the text after `=>`.
fn cases(table: &str, check: impl Fn(&mut Store, Op, &[Option<ValueId>], &str) -> (String, String)) {
    let mut store = Store::default();
    for line in table.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (call, expected) = line.split_once(" => ").unwrap();
        let mut words = call.split(' ');
        let op = Op::from_name(words.next().unwrap()).unwrap();
        let args: Vec<_> = words.map(|word| (word != "?").then(|| value(&mut store, word))).collect();
        let (actual, expected) = check(&mut store, op, &args, expected);
        assert_eq!(actual, expected, "{line}");
    }
}

fn results(table: &str, run: fn(&mut Store, Op, TypeId, &[ValueId]) -> Option<ValueId>) {
    cases(table, |store, op, args, expected| {
        let expected = value(store, expected);
        let args: Vec<_> = args.iter().flatten().copied().collect();
        let actual = run(store, op, store.type_of(expected), &args);
        let show = |id: Option<ValueId>| format!("{:?}", id.map(|id| (id, store.display_value(id).to_string())));
        (show(actual), show(Some(expected)))
    });
}

const ALWAYS: &str = "
    + i32:2147483647 i32:1 => i32:-2147483648
    * i32:-1 i32:-2147483648 => i32:-2147483648
    * u64:0xffffffffffffffff u64:0xffffffffffffffff => u64:1
    - u8:0 u8:1,2 => u8:255,254
    / i32:-7 i32:2 => i32:-3
    % i32:-7,7 i32:2,-2 => i32:-1,1
    -x i32:-2147483648 => i32:-2147483648
    abs i16:-32768,-3 => i16:-32768,3
    ! bool:0,1 => bool:1,0
    ~ u32:0 => u32:4294967295
    << i32:-1 u32:31 => i32:-2147483648
    >> i32:-8 u32:1 => i32:-4
    >> int:-8,8 u32:200,200 => int:-1,0
    << int:0 u32:200 => int:0
    < u32:1,4294967295 u32:2,0 => bool:1,0
    == f32:0 f32:-0 => bool:1
    countLeadingZeros u32:0,1 => u32:32,31
    countTrailingZeros i8:0,-128 => i8:8,7
    countOneBits i32:-1 => i32:32
    firstLeadingBit i32:0,-1,-8,8 => i32:-1,-1,2,3
    firstLeadingBit u32:0,0x80000000 => u32:4294967295,31
    firstTrailingBit u32:0,12 => u32:4294967295,2
    reverseBits u16:1 => u16:32768
    extractBits i32:0xf0,0x70 u32:4 u32:4 => i32:-1,7
    extractBits u64:0xffffffffffffffff u32:0 u32:64 => u64:0xffffffffffffffff
    insertBits u32:0xffffffff u32:0x12 u32:8 u32:4 => u32:0xfffff2ff
    addSat i32:2147483647,-2147483648 i32:1,-1 => i32:2147483647,-2147483648
    subSat u32:1,5 u32:2,2 => u32:0,3
    halvingAdd i32:2147483647,-1 i32:2147483647,-2 => i32:2147483647,-2
    roundedHalvingAdd u32:4294967295,1 u32:4294967294,2 => u32:4294967295,2
    convert f32:3.9,-1,1e20 => u32:3,0,4294967040
    convert f32:-3.9,1e20,-1e20 => i32:-3,2147483520,-2147483648
    convert float:1e20 => u32:4294967295
    convert f16:65504 => i16:32752
    convert i32:-1 => u32:4294967295
    convert i8:-1 => u32:4294967295
    convert f32:-0,0.5 => bool:0,1
    convert bool:1,0 => f16:1,0
    convert int:0x1000001000000001 => f32:0x5d800001
    convert float:1.0004882812500002 => f16:0x3c01
    convert float:1.00048828125 => f16:0x3c00
    convert f32:1,2;3,4 => f16:1,2;3,4
    bitcast f32:1 => u32:0x3f800000
    bitcast f16:1,-2 => u32:0xc0003c00
    bitcast u32:0xc0003c00,0 => f16:1,-2,0,0
    bitcast int:4294967295 => u32:4294967295
    construct f32:1,2 f32:3 f32:4 => f32:1,2,3,4
    construct f32:1 => f32:1,1,1
    construct f32:1 f32:2 f32:3 f32:4 => f32:1,2;3,4
    select i32:1,2 i32:3,4 bool:0,1 => i32:1,4
    select i32:1,2 i32:3,4 bool:1 => i32:3,4
    all bool:1,0 => bool:0
    any bool:1,0 => bool:1
    + f16:2048 f16:1 => f16:2048
    % f32:-5.5 f32:2 => f32:-1.5
    round f32:0.5,1.5,2.5,-2.5 => f32:0,2,2,-2
    fract f32:-1e-20,-0.25 => f32:1,0.75
    sign f32:-3,0,2 => f32:-1,0,1
    step f32:1,1 f32:1,0 => f32:1,0
    pow float:2,0 float:10,2 => float:1024,0
    ldexp f32:0.5,1 i32:128,-2147483648 => f32:0x7f000000,0
    quantizeToF16 f32:0.1 => f32:0.0999755859375
    mix f32:0,10 f32:4,20 f32:0.25 => f32:1,12.5
    fma f32:2 f32:3 f32:4 => f32:10
    smoothstep f32:0,4 f32:4,0 f32:1,1 => f32:0.15625,0.84375
    dot i32:2147483647,1 i32:1,1 => i32:-2147483648
    length f32:3,4 => f32:5
    length f32:-3e38 => f32:3e38
    distance f32:1,1 f32:4,5 => f32:5
    normalize f32:0,-2 => f32:0,-1
    cross f32:1,2,3 f32:4,5,6 => f32:-3,6,-3
    faceForward f32:1,2 f32:1,0 f32:1,0 => f32:-1,-2
    reflect f32:1,-1 f32:0,1 => f32:1,1
    refract f32:0,-1 f32:0,1 f32:0.5 => f32:0,-1
    refract f32:1,0 f32:0,1 f32:2 => f32:0,0
    * f32:1,2;3,4;5,6 f32:1,10,100 => f32:531,642
    * f32:1,10 f32:1,2;3,4;5,6 => f32:21,43,65
    * f32:1,2;3,4 f32:0,1;1,0;1,1 => f32:3,4;1,2;4,6
    * f32:2 f32:1,2;3,4 => f32:2,4;6,8
    transpose f32:1,2;3,4;5,6 => f32:1,3,5;2,4,6
    determinant f32:1,0,2,-1;3,0,0,5;2,1,4,-3;1,0,5,0 => f32:30
    pack4x8snorm f32:-2,1,0.5,0 => u32:0x00407f81
    pack2x16unorm f32:-1,0.5 => u32:0x80000000
    pack4xI8 i32:-1,256,127,128 => u32:0x807f00ff
    pack4xI8Clamp i32:-200,256,1,-1 => u32:0xff017f80
    pack2x16float f32:1,-2 => u32:0xc0003c00
    unpack4x8snorm u32:0x007f8180 => f32:-1,-1,1,0
    unpack4xI8 u32:0x807f00ff => i32:-1,0,127,-128
    unpack2x16float u32:0xc0003c00 => f32:1,-2
    dot4I8Packed u32:0x80808080 u32:0x7f7f7f7f => i32:-65024
    dot4U8Packed u32:0xffffffff u32:0x01010101 => u32:1020
";

#[test]
fn creation_time_and_run_time_agree_on_ordinary_values() {
    results(ALWAYS, |store, op, ty, args| eval(store, op, ty, args).ok());
    results(ALWAYS, fold);
}

#[test]
fn run_time_gives_values_where_creation_time_gives_errors() {
    let table = "
        / i32:7,-2147483648 i32:0,-1 => i32:7,-2147483648
        % i8:7,-128 i8:0,-1 => i8:0,0
        << u32:3,3 u32:33,31 => u32:6,0x80000000
        >> i16:-4 u32:17 => i16:-2
        clamp i32:0 i32:5 i32:2 => i32:2
        clamp f32:0 f32:5 f32:2 => f32:2
        extractBits i32:0x80000000 u32:28 u32:4294967295 => i32:-8
        insertBits u32:1 u32:7 u32:40 u32:3 => u32:1
    ";
    results(table, |store, op, ty, args| eval(store, op, ty, args).err().and(fold(store, op, ty, args)));
}

/// The first value of each line only gives the result type.
#[test]
fn errors_name_the_values() {
    let table = "
        * f32:0 f32:3e38 f32:2 => 3e38 * 2.0 overflows f32
        + f16:0 f16:65504 f16:16 => 65504.0 + 16.0 overflows f16
        + int:0 int:9223372036854775807 int:1 => 9223372036854775807 + 1 overflows abstract-int
        << int:0 int:1 u32:64 => 1 << 64 overflows abstract-int
        / f32:0,0 f32:1,2 f32:0 => vec2(1.0, 2.0) / 0.0 divides by zero
        % f32:0 f32:1e38 f32:1e-38 => 1e38 % 1e-38 overflows f32
        sqrt f32:0 f32:-1 => sqrt(-1.0) is undefined: the argument must not be negative
        pow f32:0 f32:0 f32:0 => pow(0.0, 0.0) is undefined: a base of 0 needs an exponent above 0
        normalize f32:0,0 f32:0,0 => normalize(vec2(0.0)) is undefined: the vector's length is zero
        normalize f16:0,0 f16:300,0 => normalize(vec2(300.0, 0.0)) overflows f16
        convert u32:0 int:-1 => -1 does not fit in u32, whose range is 0 to 4294967295
        convert f16:0 f32:65505 => 65505.0 does not fit in f16, whose largest magnitude is 65504.0
        bitcast f32:0 u32:0x7f800000 => bitcast<f32>(2139095040) gives an infinity or a NaN
        dpdx f32:0 f32:1 => dpdx(1.0) cannot be evaluated before the shader runs
    ";
    cases(table, |store, op, args, expected| {
        let args: Vec<_> = args.iter().flatten().copied().collect();
        let result = store.type_of(args[0]);
        assert_eq!(fold(store, op, result, &args[1..]).filter(|_| op != Op::Shl), None);
        (eval(store, op, result, &args[1..]).unwrap_err().to_string(), expected.into())
    });
}

/// The first value of each line only gives the first argument's type.
#[test]
fn known_arguments_are_checked_at_their_bounds() {
    let table = "
        / i32:0,0 ? i32:1,0 => _ / vec2(1, 0) divides by zero
        / f32:0 ? f32:0 => ok
        << u32:0 ? u32:31 => ok
        << u32:0 ? u32:32 => _ << 32 is out of range: the shift count must be at most 31
        clamp f32:0 ? f32:1 f32:1 => ok
        clamp f32:0 ? f32:1 ? => ok
        clamp u32:0 ? u32:2 u32:1 => clamp(_, 2, 1) is undefined: the low bound is above the high bound
        smoothstep f32:0 f32:1 f32:1 ? => smoothstep(1.0, 1.0, _) is undefined: the two edges must differ
        extractBits u32:0 ? u32:16 u32:16 => ok
        insertBits u32:0 ? ? u32:16 u32:17 => insertBits(_, _, 16, 17) is out of range: offset + count must be at most 32
        ldexp f16:0 ? i32:16 => ok
        ldexp f16:0 ? i32:17 => ldexp(_, 17) is out of range: the exponent must be at most 16
        subgroupShuffleXor f32:0 ? u32:127 => ok
        subgroupShuffle f32:0 ? i32:-1 => subgroupShuffle(_, -1) is out of range: the invocation id must be from 0 to 127
    ";
    cases(table, |store, op, args, expected| {
        assert!(has_partial_check(op));
        let verdict = check_partial(store, op, store.type_of(args[0].unwrap()), &args[1..]);
        (verdict.map_or_else(|error| error.to_string(), |()| "ok".into()), expected.into())
    });
}

#[test]
fn abstract_results_of_frexp_and_modf_materialize() {
    let mut store = Store::default();
    for (op, kind, expected) in [
        (Op::Frexp, ResultStruct::Frexp, ["f32:0.75,-0.625", "i32:3,2"]),
        (Op::Modf, ResultStruct::Modf, ["f32:0,-0.5", "f32:6,-2"]),
    ] {
        let (arg, expected) = (value(&mut store, "float:6,-2.5"), expected.map(|text| value(&mut store, text)));
        let [from, to] = [arg, expected[0]].map(|like| store.type_of(like)).map(|of| store.result_struct(kind, of));
        let result = eval(&mut store, op, from, &[arg]).unwrap();
        let result = store.materialize(result, to).unwrap();
        assert_eq!(store.value(result), Value::Composite(&expected));
    }
}

#[test]
fn shared_parts_are_visited_once() {
    let mut store = Store::default();
    let mut pair = [value(&mut store, "int:1"), value(&mut store, "int:2")];
    let (mut from, mut to, mut structure) = (TypeId::ABSTRACT_INT, TypeId::F32, TypeId::F32);
    for _ in 0..200 {
        [from, to] = [from, to].map(|element| store.intern(Type::Array { element, count: Count::Fixed(2) }));
        pair = [store.composite(from, &pair), store.composite(from, &[pair[1], pair[0]])];
        let name = store.add_text("S");
        structure = store.add_struct(name, &[Member { name, ty: structure, offset: 0 }; 2], 4, 4);
    }
    let converted = store.materialize(pair[0], to).unwrap();
    assert_eq!(store.as_f64((0..200).fold(converted, |value, _| store.part(value, 0))), Some(1.0));
    let zero = store.zero(structure);
    assert!(store.is_zero(zero) && !store.is_zero(converted));
    assert!(store.display_value(converted).to_string().len() < 300);
}

#[test]
fn no_arguments_cause_a_panic_or_an_ill_typed_result() {
    let mut store = Store::default();
    let texts =
        "bool:1 int:0x8000000000000000 i64:-1 u64:0xffffffffffffffff u8:1,2,3 f32:0x7fc00000 f16:1,2 f32:1,2;3,4;5,6";
    let mut values: Vec<_> = texts.split(' ').map(|text| value(&mut store, text)).collect();
    let array = store.intern(Type::Array { element: TypeId::F32, count: Count::Fixed(2) });
    values.push(store.zero(array));
    for &op in Op::ALL {
        for (&a, &b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
            for (args, like) in
                [(&[a][..], b), (&[a, b], a), (&[a, a], b), (&[a, b, b], a), (&[a, a, b, b], a), (&[], a)]
            {
                let ty = store.type_of(like);
                let results = [eval(&mut store, op, ty, args).ok(), fold(&mut store, op, ty, args)];
                assert!(results.into_iter().flatten().all(|result| store.type_of(result) == ty), "{op}");
            }
        }
    }
}
