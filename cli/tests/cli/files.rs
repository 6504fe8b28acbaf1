//! Reading sources and writing outputs.

use std::fs;

use crate::{COMPUTE, INVALID, Project};

#[test]
fn every_way_of_saving_a_shader_gives_the_same_module() {
    let source = format!("// größe\nconst 幅 = 3;\n{}", COMPUTE.replace("+= 1", "+= 幅"));
    let marked = format!("\u{feff}{}", source.replace('\n', "\r\n"));
    let project = Project::with(&[("clean.wgsl", &source)]);
    let expected = project.module("clean.wgsl");
    let variants = [
        format!("\u{feff}{source}").into_bytes(),
        source.replace('\n', "\r\n").into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        [b"// Latin-1: gr\xf6\xdfe\n", source.as_bytes()].concat(),
    ];
    for bytes in variants {
        project.write("my shaders/影.wgsl", &bytes);
        assert_eq!(project.module("my~shaders/影.wgsl"), expected);
        assert_eq!(project.pipe("build -", &bytes).quiet().stdout, expected);
    }
}

#[test]
fn so_does_every_way_of_saving_imports_and_manifests_with_debug_information() {
    let files = [
        ("wesl.toml", "# größe\nroot = 'gpu'\n"),
        ("gpu/a/main.wesl", "import package::b::f;\n\n@compute @workgroup_size(1)\nfn main() {\n  f();\n}\n"),
        ("gpu/b.wesl", "// größe\nfn f() {\n  var 幅 = 1;\n  幅++;\n}\n"),
    ];
    let project = Project::with(&files);
    let expected = project.module("gpu/a/main.wesl -g");
    let ways: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for save in ways {
        files.iter().for_each(|(name, text)| project.write(name, save(text)));
        assert!(project.module("gpu/a/main.wesl -g") == expected);
    }
    files[1..].iter().for_each(|(name, text)| project.write(name, text.replace('\n', "\r")));
    assert!(project.module("gpu/a/main.wesl -g") == expected);
}

#[test]
fn the_output_goes_beside_the_input_by_default() {
    let project = Project::with(&[("shaders/a.frag.wgsl", COMPUTE)]);
    project.shc("build shaders/a.frag.wgsl").quiet();
    project.shc("validate shaders/a.frag.spv").quiet();
    assert_eq!(project.shc("dis shaders/a.frag.spv").quiet().text(), project.assembly("shaders/a.frag.wgsl"));
    assert_eq!(fs::read_dir(project.path("shaders")).unwrap().count(), 2);
}

#[test]
fn unreadable_inputs_are_io_errors() {
    let project = Project::with(&[("folder/a.wgsl", COMPUTE)]);
    for command in ["build", "check", "reflect", "validate", "dis"] {
        project.shc(&format!("{command} absent")).says(2, &["cannot read `absent`"]);
    }
    for command in ["reflect", "validate", "dis"] {
        project.shc(&format!("{command} folder")).says(2, &["cannot read `folder`"]);
    }
}

#[test]
fn a_failure_leaves_every_output_as_it_was() {
    let project = Project::with(&[("bad.wgsl", INVALID), ("good.wgsl", COMPUTE), ("out.spv", "old"), ("out.d", "old")]);
    project.shc("build bad.wgsl -o out.spv --depfile out.d").says(1, &[]);
    project
        .shc("build good.wgsl -o out.spv --depfile out.d --reflect absent/out.json")
        .says(2, &["cannot write `absent/out.json`"]);
    project.shc("build good.wgsl -o . --depfile out.d").says(2, &["cannot write `.`"]);
    for output in ["absent/", "absent/."] {
        project
            .shc(&format!("build good.wgsl -o {output} --depfile out.d --reflect out.spv"))
            .says(2, &["cannot write"]);
    }
    project.shc("build good.wgsl bad.wgsl --depfile absent/all.d").says(2, &["cannot write `absent/all.d`"]);
    assert_eq!([project.text("out.spv"), project.text("out.d")], ["old", "old"]);
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 4, "a temporary file was left");
}

#[test]
fn no_input_is_overwritten() {
    let main = "import package::size::N; @compute @workgroup_size(N) fn main() {}";
    let project = Project::with(&[("a.wesl", main), ("size.wesl", "const N = 1;"), ("a.spv", COMPUTE)]);
    for arguments in [
        "build a.wesl -o ./a.wesl",
        "build a.wesl -o size.wesl",
        "build a.wesl -o b --depfile size.wesl",
        "build a.spv",
        "reflect a.wesl -o size.wesl",
    ] {
        project.shc(arguments).says(2, &["it is an input"]);
    }
    assert_eq!(
        [project.text("a.wesl"), project.text("size.wesl"), project.text("a.spv")],
        [main, "const N = 1;", COMPUTE]
    );
}

#[test]
fn a_name_that_shc_chooses_replaces_only_its_own_work() {
    let project = Project::with(&[("sky.wgsl", COMPUTE)]);
    let mut foreign_module = project.module("sky.wgsl");
    foreign_module[10] = 13;
    let cases: [(_, _, &[u8]); 5] = [
        ("spv", "spv", &foreign_module),
        ("spvasm", "spvasm", b"; SPIR-V\n; Generator: Khronos Glslang\n"),
        ("ir", "ir", b"impulse response"),
        ("c-header", "h", b"void draw_sky(void);"),
        ("reflection", "json", br#"{"version": 1, "clouds": 3}"#),
    ];
    for (kind, extension, theirs) in cases {
        let (build, file) = (format!("build sky.wgsl --emit {kind}"), format!("out/sky.{extension}"));
        project.shc(&format!("{build} --out-dir out")).quiet();
        project.shc(&format!("{build} --out-dir out -g")).quiet();
        project.write(&file, theirs);
        project.shc(&format!("{build} --out-dir out")).says(2, &["shc did not write"]);
        assert_eq!(project.read(&file), theirs);
        project.shc(&format!("{build} -o {file}")).quiet();
    }
}

#[test]
fn a_huge_source_is_refused_by_its_limit() {
    let project = Project::with(&[]);
    fs::File::create(project.path("huge.wgsl")).unwrap().set_len(300 << 20).unwrap();
    project.shc("build huge.wgsl").says(1, &["16 MiB"]);
    project.shc("build --wesl huge.wgsl").says(1, &["16 MiB"]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let project = Project::with(&[("a.wgsl", COMPUTE)]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let done = project.command("build a.wgsl --emit spvasm").stdout(writer).output().unwrap();
    assert_eq!((done.status.code(), done.stderr), (Some(0), Vec::new()));
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
    use std::os::unix::net::UnixListener;
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    use super::*;

    #[test]
    fn outputs_get_ordinary_permissions_and_keep_those_that_they_have() {
        let project = Project::with(&[("a.wgsl", COMPUTE)]);
        let mode = |name| fs::metadata(project.path(name)).unwrap().permissions().mode() & 0o777;
        project.shc("build a.wgsl").quiet();
        assert_eq!(mode("a.spv"), mode("a.wgsl"));
        fs::set_permissions(project.path("a.spv"), fs::Permissions::from_mode(0o640)).unwrap();
        project.shc("build a.wgsl").quiet();
        assert_eq!(mode("a.spv"), 0o640);
    }

    #[test]
    fn a_link_is_written_through() {
        let project = Project::with(&[("a.wgsl", COMPUTE), ("cache/keep", "")]);
        symlink("cache/real.spv", project.path("link.spv")).unwrap();
        for _dangling_then_not in 0..2 {
            project.shc("build a.wgsl -o link.spv").quiet();
            assert!(project.path("link.spv").is_symlink());
            assert_eq!(project.read("cache/real.spv"), project.module("a.wgsl"));
        }
        symlink("a.wgsl", project.path("source.spv")).unwrap();
        project.shc("build a.wgsl -o source.spv").says(2, &["it is an input"]);
    }

    #[test]
    fn a_link_to_any_source_is_refused() {
        let project = Project::with(&[("a.wgsl", COMPUTE), ("other.wgsl", INVALID), ("lib/wesl.toml", "# mine")]);
        for (link, source) in [("a.spv", "other.wgsl"), ("far", "a.spv"), ("manifest", "lib/wesl.toml")] {
            symlink(source, project.path(link)).unwrap();
            for flag in ["-o", "-o out --reflect", "-o out --depfile"] {
                project.shc(&format!("build a.wgsl {flag} {link}")).says(2, &["is a shader's source"]);
            }
        }
        // This name means standard output, whatever file has it.
        symlink("other.wgsl", project.path("-")).unwrap();
        assert_eq!(project.command("build a.wgsl -o -").output().unwrap().stdout, project.module("a.wgsl"));
        assert_eq!([project.text("other.wgsl"), project.text("lib/wesl.toml")], [INVALID, "# mine"]);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_file_that_is_read_as_standard_input_is_kept() {
        let project = Project::with(&[("shader.txt", COMPUTE)]);
        for command in ["build", "reflect"] {
            let source = fs::File::open(project.path("shader.txt")).unwrap();
            project.command(&format!("{command} - -o shader.txt")).stdin(source).output().unwrap();
            assert_eq!(project.text("shader.txt"), COMPUTE);
        }
    }

    #[test]
    fn an_interrupt_leaves_no_temporary_file() {
        let project = Project::with(&[]);
        let names = Vec::from_iter((0..400).map(|index| format!("s{index}.wgsl")));
        names.iter().for_each(|name| project.write(name, "@fragment fn main() {}"));
        let temporaries = |folder: &str| {
            let entries = fs::read_dir(project.path(folder)).into_iter().flatten().flatten();
            entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(".shc-")).count()
        };
        for (round, signal) in ["-INT", "-TERM"].repeat(10).into_iter().enumerate() {
            let folder = format!("out{round}");
            let mut child = project.command(&format!("build --watch --out-dir {folder}")).args(&names).spawn().unwrap();
            while !project.path(&folder).join("s0.spv").exists() {
                assert!(child.try_wait().unwrap().is_none());
                std::thread::yield_now();
            }
            assert!(Command::new("kill").arg(signal).arg(child.id().to_string()).status().unwrap().success());
            assert!(child.wait().unwrap().signal().is_some());
            assert_eq!(temporaries(&folder), 0);
        }
    }

    #[test]
    fn an_open_descriptor_is_written_to_where_it_is() {
        let project = Project::with(&[("a.wgsl", COMPUTE), ("log", "earlier\n")]);
        let log = fs::File::options().append(true).open(project.path("log")).unwrap();
        assert!(project.command("build a.wgsl --emit spvasm -o /dev/fd/1").stdout(log).status().unwrap().success());
        assert_eq!(project.text("log"), format!("earlier\n{}", project.assembly("a.wgsl")));
    }

    #[test]
    fn what_is_not_a_file_is_never_replaced() {
        let project = Project::with(&[("a.wgsl", COMPUTE)]);
        // This comes first so that a fault shows on a node of the test's own, not on the machine's.
        let _socket = UnixListener::bind(project.path("node")).unwrap();
        project.shc("build a.wgsl -o node").says(2, &["cannot write `node`"]);
        assert!(fs::metadata(project.path("node")).unwrap().file_type().is_socket());
        project.shc("build a.wgsl -o /dev/null --reflect /dev/null").quiet();
    }
}

#[test]
fn a_glob_after_the_output_flag_loses_no_source() {
    let project = Project::with(&[("a.wgsl", COMPUTE), ("b.wgsl", COMPUTE)]);
    for command in ["build", "reflect"] {
        project.shc(&format!("{command} -o a.wgsl b.wgsl")).says(2, &["invalid-option", "is a shader's source"]);
    }
    assert_eq!(project.text("a.wgsl"), COMPUTE);
}
