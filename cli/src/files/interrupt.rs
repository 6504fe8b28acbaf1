//! Holds off an interrupt while temporary files exist, so that none is left behind.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::{consts, flag, low_level};

struct Signals {
    /// Whether a signal may end the process at once.
    idle: Arc<AtomicBool>,
    /// The last signal that came, or zero.
    pending: Arc<AtomicUsize>,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let signals = Signals { idle: Arc::new(true.into()), pending: Arc::default() };
    // A handler for a hang-up would undo `nohup`, which ignores that signal and takes standard error off the terminal.
    #[cfg(unix)]
    let others = io::stderr().is_terminal().then_some(consts::SIGHUP).into_iter().chain([consts::SIGXFSZ]);
    #[cfg(not(unix))]
    let others = None;
    for signal in [consts::SIGINT, consts::SIGTERM].into_iter().chain(others) {
        // Without the handlers the signal still ends the process, so a failure here needs no report.
        let _ = flag::register_conditional_default(signal, signals.idle.clone())
            .and_then(|_| flag::register_usize(signal, signals.pending.clone(), signal as usize));
    }
    signals
});

/// While this lives, an interrupt waits. Make it before the temporary files, so that it is dropped after them, and do
/// nothing that may block in the meantime. Only the main thread makes one.
pub struct Deferral {
    was_idle: bool,
}

pub fn defer() -> Deferral {
    Deferral { was_idle: SIGNALS.idle.swap(false, SeqCst) }
}

impl Deferral {
    /// Whether an interrupt is waiting, for long work that should then stop early.
    pub fn is_interrupted(&self) -> bool {
        SIGNALS.pending.load(SeqCst) != 0
    }
}

impl Drop for Deferral {
    fn drop(&mut self) {
        SIGNALS.idle.store(self.was_idle, SeqCst);
        if self.was_idle && self.is_interrupted() {
            let _ = low_level::emulate_default_handler(SIGNALS.pending.load(SeqCst) as i32);
        }
    }
}
