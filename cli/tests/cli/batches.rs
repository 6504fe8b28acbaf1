//! Many inputs at once, and `--watch`.

use std::io::{BufRead, BufReader, Read};
use std::process::Child;
use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};

use crate::{COMPUTE, INVALID, Project};

#[test]
fn a_batch_keeps_going_and_reports_in_order() {
    let project = Project::with(&[]);
    let names: Vec<_> = (0..24).map(|index| format!("s{index:02}.wgsl")).collect();
    for (index, name) in names.iter().enumerate() {
        // Earlier inputs are slower, so they finish out of order.
        let padding: String = (0..(24 - index) * 200).map(|line| format!("const p{line} = 1;")).collect();
        project.write(name, format!("{}{padding}", if index % 2 == 0 { INVALID } else { COMPUTE }));
    }
    let run =
        project.shc(&format!("build {} --out-dir new/out -j4 --message-format short", names.join(" "))).says(1, &[]);
    let reported: Vec<_> = run.stderr.lines().map(|line| &line[..8]).collect();
    assert_eq!(reported, Vec::from_iter(names.iter().step_by(2)));
    assert_eq!(std::fs::read_dir(project.path("new/out")).unwrap().count(), 12);
    assert_eq!(project.read("new/out/s23.spv"), project.module("s23.wgsl"));
}

#[test]
fn two_inputs_may_not_write_one_output() {
    let project = Project::with(&[("src/a/x.wgsl", COMPUTE), ("src/b/x.wgsl", COMPUTE), ("src/a/x.wesl", COMPUTE)]);
    project.shc("build src/a/x.wgsl src/b/x.wgsl --out-dir out").says(2, &["both write `out/x.spv`", "--relative-to"]);
    project.shc("build src/a/x.wgsl src/a/x.wesl").says(2, &["both write `src/a/x.spv`"]);
    project.shc("build src/a/x.wgsl src/b/x.wgsl -o out").says(2, &["--out-dir"]);
    project.shc("build src/a/x.wgsl -o out --reflect ./out").says(2, &["both write"]);
    project.shc("build src/a/x.wgsl --out-dir out --relative-to src/b").says(2, &["is not under"]);
    assert!(!project.path("out").exists() && !project.path("src/a/x.spv").exists());

    project.shc("build src/a/x.wgsl src/b/x.wgsl --out-dir out --relative-to src --depfile all.d").quiet();
    assert_eq!(project.read("out/a/x.spv"), project.read("out/b/x.spv"));
    assert_eq!(project.text("all.d"), "out/a/x.spv: src/a/x.wgsl\nout/b/x.spv: src/b/x.wgsl\n");
}

#[test]
fn a_batch_builds_when_no_thread_can_start() {
    let project = Project::with(&[("a.wgsl", COMPUTE), ("b.wgsl", COMPUTE)]);
    let more_than_memory = (1u64 << 60).to_string();
    let done = project.command("build a.wgsl b.wgsl -j2").env("RUST_MIN_STACK", more_than_memory).output().unwrap();
    assert_eq!((done.status.code(), done.stderr), (Some(0), Vec::new()));
    assert_eq!(project.read("b.spv"), project.module("b.wgsl"));
}

#[test]
fn an_error_in_a_shared_import_is_printed_once() {
    let main = "@compute @workgroup_size(package::size::N) fn main() {}";
    let project =
        Project::with(&[("a.wesl", main), ("b.wesl", main), ("c.wesl", main), ("size.wesl", "const N = oops;")]);
    for command in ["build", "check"] {
        let report = project.shc(&format!("{command} a.wesl b.wesl c.wesl")).says(1, &["2 more builds failed"]).stderr;
        assert_eq!(report.matches("error[").count(), 1, "{report}");
    }
}

#[test]
fn watching_a_folder_says_in_json_which_outputs_changed() {
    let main = |size| format!("@compute @workgroup_size({size}) fn main() {{}}");
    let project = Project::with(&[
        ("src/a.wesl", &main("package::size::A")),
        ("src/b.wesl", &main("package::size::B")),
        ("src/size.wesl", "const A = 1; const B = 1;"),
    ]);
    let watcher = Watcher::start(&project, "src --out-dir out --message-format json");
    let expect = |changed: &[&str], failed: &[&str]| {
        let event: Value = serde_json::from_str(&watcher.next_line_with("\"changed\"")).unwrap();
        assert_eq!(event, json!({"version": 1, "changed": changed, "failed": failed}));
    };
    expect(&["out/a.spv", "out/b.spv"], &[]);
    project.save("src/size.wesl", "const A = 1; const B = 20;");
    expect(&["out/b.spv"], &[]);
    project.save("src/c.wgsl", &main("0"));
    expect(&[], &["src/c.wgsl"]);
    project.save("src/c.wgsl", &main("10"));
    expect(&["out/c.spv"], &[]);
}

/// A running `shc build --watch`.
struct Watcher {
    child: Child,
    lines: mpsc::Receiver<String>,
}

impl Watcher {
    fn start(project: &Project, arguments: &str) -> Self {
        let mut child = project.command(&format!("build --watch {arguments}")).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let streams: [Box<dyn Read + Send>; 2] =
            [Box::new(child.stdout.take().unwrap()), Box::new(child.stderr.take().unwrap())];
        for (stream, sender) in streams.into_iter().zip([sender.clone(), sender]) {
            std::thread::spawn(move || {
                BufReader::new(stream).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
            });
        }
        Self { child, lines }
    }

    fn next_line_with(&self, word: &str) -> String {
        let mut lines = std::iter::repeat_with(|| self.lines.recv_timeout(Duration::from_secs(60)).unwrap());
        lines.find(|line| line.contains(word)).unwrap()
    }

    #[track_caller]
    fn expect(&self, summary: &str) {
        let line = self.next_line_with("watching");
        assert!(line.starts_with(summary), "{line}");
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

#[test]
fn watching_recovers_when_a_folder_goes_and_comes_back() {
    let project = Project::with(&[
        ("app/wesl.toml", "dependencies.noise.path = '../noise'"),
        ("app/main.wesl", "@compute @workgroup_size(noise::N) fn main() {}"),
        ("noise/wesl.toml", "root = 'src'"),
        ("noise/src/package.wesl", "const N = 1;"),
    ]);
    let watcher = Watcher::start(&project, "app/main.wesl");
    watcher.expect("1 built");
    for path in ["noise", "noise/src", "noise/wesl.toml", "app"] {
        std::fs::rename(project.path(path), project.path("away")).unwrap();
        watcher.expect("0 built, 1 failed");
        std::fs::rename(project.path("away"), project.path(path)).unwrap();
        watcher.expect("1 built, 0 failed");
    }
}

#[cfg(unix)]
#[test]
fn watching_sees_another_file_of_the_same_time_and_size() {
    let project = Project::with(&[("a.wgsl", COMPUTE), ("b.wgsl", &COMPUTE.replace("(8)", "(9)"))]);
    for name in ["a.wgsl", "b.wgsl"] {
        std::fs::File::open(project.path(name)).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    let watcher = Watcher::start(&project, "a.wgsl");
    watcher.expect("1 built");
    std::fs::rename(project.path("b.wgsl"), project.path("a.wgsl")).unwrap();
    watcher.expect("1 built");
    assert_eq!(project.read("a.spv"), project.module("a.wgsl"));
}

#[test]
fn watching_rebuilds_what_imports_a_changed_file() {
    let main = "import package::size::N; @compute @workgroup_size(N) fn main() {}";
    let project = Project::with(&[("a.wesl", main), ("b.wgsl", COMPUTE)]);
    let watcher = Watcher::start(&project, "a.wesl b.wgsl --emit spvasm");
    let expect = |summary: &str| watcher.expect(summary);
    let save = |text: &str| project.save("size.wgsl", text);

    expect("1 built, 1 failed");
    save("const N = 2;");
    expect("1 built, 0 failed");
    save("const N = oops;");
    expect("0 built, 1 failed");
    assert!(project.text("a.spvasm").contains("LocalSize 2 1 1"));
    save("const N = 32;");
    expect("1 built, 0 failed");
    assert!(project.text("a.spvasm").contains("LocalSize 32 1 1"));

    // New files that take precedence over those that were read.
    project.save("size.wesl", "const N = 4;");
    expect("1 built, 0 failed");
    assert!(project.text("a.spvasm").contains("LocalSize 4 1 1"));
    project.write("other/size.wesl", "const N = 16;");
    project.save("wesl.toml", "edition = '2026_pre'\nroot = 'other'\n");
    expect("2 built, 0 failed");
    assert!(project.text("a.spvasm").contains("LocalSize 16 1 1"));
}
