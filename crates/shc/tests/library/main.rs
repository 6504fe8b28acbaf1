//! The public API, as an engine uses it.

mod extensions;
mod reflection;
mod wgpu;
mod wgsl;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{io, thread};

use shc::{Error, ErrorKind, Format, MemoryResolver, Options, Output, Resolver, Severity, Shader, Source};

#[test]
fn one_checked_shader_serves_many_threads() {
    fn shareable<T: Send + Sync + Clone + 'static>() {}
    shareable::<(Options, Shader, Output, Error, shc::Diagnostic, shc::reflection::Reflection, shc::spirv::Error)>();

    let source = include_str!("../../../../examples/prefix_sum.wgsl");
    let shader = shc::check(source, &Options::default()).unwrap();
    assert_eq!(Vec::from_iter(shader.entry_points()), [("scan", shc::reflection::Stage::Compute)]);
    thread::scope(|scope| {
        for width in [1.0, 32.0, 64.0, 0.0] {
            let (shader, options) = (&shader, Options::default().override_value("0", 7.0).override_value("0", width));
            scope.spawn(move || {
                let outcome =
                    |result: Result<Output, Error>| result.map(Output::into_words).map_err(|error| error.to_string());
                assert_eq!(outcome(shader.compile(&options)), outcome(shc::compile(source, &options)));
                assert_eq!(shader.compile(&options).is_ok(), width > 0.0);
            });
        }
    });
}

#[test]
fn places_count_characters_and_every_kind_of_line_break() {
    let error = shc::check("\r\n\u{2028}\rconst 幅 = 𝑥;", &Options::default()).unwrap_err();
    let place = error.diagnostics()[0].location().unwrap();
    assert_eq!((error.kind(), place.to_string()), (ErrorKind::Rejected, "<source>:4:11".into()));
    assert_eq!((place.end_line(), place.end_column(), place.byte_range()), (4, 12, 18..22));
    assert!(error.to_string().contains("const 幅 = 𝑥;"));
}

#[test]
fn an_error_at_any_place_renders() {
    let source = "struct 光 {\r\n\ta: f32,\n}\n/* é */ fn f(x: 光) -> f32 {\n  return x.a;\n}\n";
    let far_down = "\n".repeat(300_000) + "const a = b;";
    let cuts = source
        .char_indices()
        .flat_map(|(at, c)| [source[..at].to_owned(), source[..at].to_owned() + &source[at + c.len_utf8()..]]);
    let errors: Vec<_> =
        cuts.chain([far_down]).filter_map(|text| shc::check(&text, &Options::default()).err()).collect();
    assert!(errors.len() > 60);
    for error in errors {
        let place = error.diagnostics()[0].location().unwrap().to_string();
        for format in [Format::Human, Format::Color, Format::Short] {
            assert!(shc::render(error.diagnostics(), format).contains(&place), "{error}");
        }
    }
}

#[test]
fn warnings_come_with_the_output_and_never_crowd_out_an_error() {
    let function = |index| format!("fn g{index}() {{ if v > 0 {{ /* {} */ _ = dpdx(v); }} }}\n", "é".repeat(100));
    let source =
        format!("var<private> v: f32; @fragment fn main() {{}}\n{}", String::from_iter((0..150).map(function)));
    let options = Options::default().diagnostic("derivative_uniformity", Some(Severity::Warning));
    let output = shc::compile(&source, &options).unwrap();
    assert_eq!((output.warnings().len(), output.warnings()[0].severity()), (100, Severity::Warning));
    let report = shc::compile(&source, &options.entry("absent")).unwrap_err().to_string();
    assert!(report.len() <= 64 << 10 && report.contains("error[no-entry-point]") && report.ends_with("more not shown"));
}

#[derive(Default)]
struct Faulty(AtomicUsize);

impl Resolver for Faulty {
    fn resolve(&self, module: &str) -> io::Result<Option<Source>> {
        self.0.fetch_add(1, Ordering::Relaxed);
        if module == "archive::lost" { Err(io::Error::other("the archive is corrupt")) } else { Ok(None) }
    }
}

#[test]
fn resolvers_are_asked_in_order() {
    let faulty = Arc::new(Faulty::default());
    let first = MemoryResolver::new().module("package::a::n", "const N = 1;");
    let second = first
        .clone()
        .module("package::a::n", "const N = 2;")
        .module("package::a::main", "const_assert super::n::N == 1;");
    let options = Options::default().wesl(true).resolver(first).resolver(faulty.clone()).resolver(second);
    shc::check_module("package::a::main", &options).unwrap();
    assert_eq!(faulty.0.load(Ordering::Relaxed), 1);

    let unreadable = shc::check("const a = archive::lost::b;", &options).unwrap_err();
    assert!(unreadable.kind() == ErrorKind::Io && unreadable.to_string().contains("the archive is corrupt"));
    assert_eq!(shc::check("const a = package::absent::b;", &options).unwrap_err().kind(), ErrorKind::Rejected);
    assert_eq!(shc::check_module("package::absent", &options).unwrap_err().kind(), ErrorKind::Io);
}

#[cfg(feature = "fs")]
#[test]
fn reading_stops_at_the_size_limit() {
    let endless = Source::read("endless", io::repeat(b' ')).unwrap();
    assert!(shc::check(endless.text(), &Options::default()).unwrap_err().to_string().contains("16 MiB"));
}

/// Runs itself again as Cargo would run a build script.
#[cfg(feature = "fs")]
#[test]
fn a_build_script_writes_the_module_and_names_its_imports() {
    use std::{env, fs, process};

    if env::var_os("SHC_AS_BUILD_SCRIPT").is_some() {
        shc::build::script("sky.wesl", "shaders/sky.spv", &Options::default()).unwrap();
        shc::build::wgsl_script("sky.wesl", "shaders/sky.wgsl", &Options::default()).unwrap();
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("sky.wesl"), "@compute @workgroup_size(package::size::N) fn main() {}").unwrap();
    let script = || {
        let mut command = process::Command::new(env::current_exe().unwrap());
        command.args(["a_build_script_writes", "--nocapture"]).current_dir(&folder);
        let done = command.env("SHC_AS_BUILD_SCRIPT", "1").env("OUT_DIR", path("out")).output().unwrap();
        let printed = String::from_utf8(done.stdout).unwrap();
        assert!(printed.contains("cargo::rerun-if-changed=sky.wesl\ncargo::rerun-if-changed=size.wesl\n"), "{printed}");
        done.status.success()
    };
    assert!(!script());
    fs::write(path("size.wesl"), "const N = 4;").unwrap();
    assert!(script());
    assert_eq!(
        fs::read(path("out/shaders/sky.spv")).unwrap(),
        shc::compile_file(path("sky.wesl"), &Options::default()).unwrap().to_bytes()
    );
    assert!(fs::read_to_string(path("out/shaders/sky.wgsl")).unwrap().contains("const N = 4;"));
}

#[test]
fn a_definition_that_comes_too_late_is_an_error_if_it_would_have_mattered() {
    let source = "@compute @workgroup_size(constants::N) fn main() { @if(FOG) return; }";
    let options = Options::default().wesl(true).define("N", 4);
    let shader = shc::check(source, &options).unwrap();
    let late = |name, value: shc::Define| shader.compile(&options.clone().define(name, value));
    assert!(late("FOG", true.into()).unwrap_err().to_string().contains("checked without it"));
    assert!(late("N", 8.into()).unwrap_err().to_string().contains("checked with `4`"));
    assert!(late("FOG", false.into()).and(late("OTHER", true.into())).and(shader.compile(&Options::default())).is_ok());
}

#[test]
fn a_matrix_builds_only_the_permutations_that_can_differ() {
    let source = "@if(A) const a = package::m::b; @fragment fn main() {}";
    let modules = MemoryResolver::new().module("package::m", "@if(B) const b = constants::N; @else const b = 1;");
    let options = Options::default().wesl(true).resolver(modules).cache(shc::SourceCache::new());
    let matrix = shc::permute::Matrix::new().values("N", [0.0, -0.0]).flag("B").flag("UNUSED").flag("A");
    let (mut pending, mut sizes) = (vec![matrix.permutations().unwrap()], Vec::new());
    while let Some(permutations) = pending.pop() {
        let shader = shc::check(source, &permutations.first().options(&options)).unwrap();
        let (alike, others) = permutations.split(shader.consulted_definitions());
        sizes.push(alike.iter().len());
        pending.extend(others);
    }
    sizes.sort();
    assert_eq!(sizes, [2, 2, 4, 8]);
}
