//! `shc mutate` and `shc reduce`, as the guide uses them.

use std::fs;

use shc_tests::tools::{self, SpirvTools};
use shc_tests::{from_bytes, to_bytes, workspace};
use tempfile::TempDir;

use crate::fixture;

/// A folder that holds the fixture as `in.spv`.
struct Folder(TempDir);

impl Folder {
    fn new(tools: &SpirvTools) -> Self {
        let folder = Self(tempfile::Builder::new().prefix("with space").tempdir().unwrap());
        folder.write("in.spv", &to_bytes(&fixture(tools).words()));
        folder
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// Runs shc with the words of `line` and then `more`, expects an exit code, and returns standard error.
    #[track_caller]
    fn shc(&self, code: i32, line: &str, more: &[&str]) -> String {
        let mut shc = tools::shc();
        shc.env("SHC_BIN", tools::shc().get_program()).env("TMPDIR", self.0.path());
        let done = shc.current_dir(&self.0).args(line.split(' ')).args(more).output().unwrap();
        let stderr = String::from_utf8(done.stderr).unwrap();
        assert_eq!(done.status.code(), Some(code), "{stderr}");
        stderr
    }

    #[track_caller]
    fn refuses(&self, code: i32, line: &str, message: &str) {
        self.write("out", b"earlier");
        let stderr = self.shc(code, line, &[]);
        assert!(stderr.contains(message), "{stderr}");
        assert_eq!(self.read("out"), b"earlier");
    }
}

#[test]
fn replay_gives_the_same_bytes() {
    let Some(tools) = SpirvTools::find() else { return };
    let folder = Folder::new(&tools);
    assert_eq!(folder.shc(0, "mutate in.spv -o first.spv --seed 7 --log log", &[]), "");
    let log = String::from_utf8(folder.read("log")).unwrap();
    assert_eq!(log.lines().count(), 1 + 100);
    tools.validate(&from_bytes(&folder.read("first.spv")), "vulkan1.1").unwrap();

    let as_edited = format!("\u{feff}{}", log.replace('\n', "\r\n"));
    for saved in [log.as_bytes(), as_edited.as_bytes(), &to_bytes(&Vec::from_iter(as_edited.encode_utf16()))] {
        folder.write("saved", saved);
        folder.shc(0, "mutate in.spv -o again.spv --replay saved", &[]);
        assert_eq!(folder.read("again.spv"), folder.read("first.spv"));
    }
    let mut piped = tools::shc();
    piped.current_dir(&folder.0).args("mutate in.spv -o - --replay -".split(' '));
    piped.stdin(fs::File::open(folder.0.path().join("log")).unwrap());
    assert_eq!(piped.output().unwrap().stdout, folder.read("first.spv"));
    assert_eq!(folder.shc(0, "mutate first.spv -o twice.spv --replay log", &[]), "note: only 0 of 100 steps applied\n");
}

#[test]
fn mutate_refuses_bad_input_and_loses_no_file() {
    let Some(tools) = SpirvTools::find() else { return };
    let folder = Folder::new(&tools);
    folder.write("cut.spv", &folder.read("in.spv")[..400]);
    folder.write("text", b"{\"format\":\"shc-mutate\",\"version\":1}\n[");
    folder.refuses(2, "mutate in.spv -o out", "--seed");
    folder.refuses(2, "mutate in.spv -o out --seed 1 --replay text", "cannot be used with");
    folder.refuses(2, "mutate in.spv -o out --seed 1 --steps 10001", "10000");
    folder.refuses(2, "mutate absent.spv -o out --seed 1", "cannot read `absent.spv`");
    folder.refuses(2, "mutate in.spv -o out --replay absent", "cannot read `absent`");
    folder.refuses(2, "mutate in.spv -o out --seed 1 --log ./out", "cannot both go to");
    folder.refuses(2, "mutate in.spv -o out --seed 1 --log absent/log", "cannot write `absent/log`");
    folder.refuses(2, "mutate in.spv -o in.spv --seed 1", "it is an input");
    folder.refuses(1, "mutate cut.spv -o out --seed 1", "cut.spv");
    folder.refuses(1, "mutate in.spv -o out --replay text", "`text`, line 2");
}

#[cfg(unix)]
#[test]
fn reduce_finds_the_steps_that_the_faulty_driver_needs() {
    let Some(tools) = SpirvTools::find() else { return };
    let (folder, driver) = (Folder::new(&tools), workspace().join("scripts/faulty-driver"));
    let shows_bug = |module: &str| {
        let mut command = std::process::Command::new(&driver);
        command.env("SHC_BIN", tools::shc().get_program()).arg(folder.0.path().join(module));
        command.output().unwrap().status.success()
    };
    assert!(!shows_bug("in.spv"));
    let found = (0..20).any(|seed| {
        folder.shc(0, &format!("mutate in.spv -o big.spv --seed {seed} --steps 500 --log big"), &[]);
        shows_bug("big.spv")
    });
    assert!(found);

    let progress = folder.shc(0, "reduce in.spv --log big -o small --", &[driver.to_str().unwrap(), "{}"]);
    let steps = String::from_utf8(folder.read("small")).unwrap().lines().count() - 1;
    assert!(steps <= 5, "{steps} steps are left");
    assert!(progress.contains(" steps left after ") && progress.ends_with(&format!("reduced 500 steps to {steps}\n")));
    folder.shc(0, "mutate in.spv -o small.spv --replay small", &[]);
    assert!(shows_bug("small.spv"));
}

#[cfg(unix)]
#[test]
fn reduce_says_why_it_cannot_start() {
    let Some(tools) = SpirvTools::find() else { return };
    let folder = Folder::new(&tools);
    folder.shc(0, "mutate in.spv -o big.spv --seed 0 --steps 5 --log log", &[]);
    folder.refuses(2, "reduce in.spv --log log -o out -- true", "needs a `{}`");
    folder.refuses(2, "reduce in.spv --log log -o out -- ./absent {}", "cannot run `./absent`");
    folder.refuses(2, "reduce in.spv --log log -o log -- false {}", "it is an input");
    folder.refuses(2, "reduce in.spv --log log -o absent/out -- false {}", "cannot write `absent/out`");
    folder.refuses(1, "reduce in.spv --log log -o out -- false {}", "ended with exit status: 1");
    folder.refuses(1, "reduce big.spv --log log -o out -- false {}", "only 0 of 5 steps applied");
    folder.refuses(1, "reduce in.spv --log log -o out -- test -s {}", "no step of the log is the cause");
    folder.refuses(1, "reduce in.spv --log log -o out --timeout 1 -- tail -f {}", "took over 1 s");
}
