//! Runs a program under `ptrace`, and stops it whenever it is about to sleep or look for input.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use nix::libc::{self, c_long};
use nix::sys::ptrace::{self, Options};
use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::Pid;

pub enum Progress {
    /// Nothing has happened since the last look.
    Quiet,
    /// It passed a system call or a signal of no interest.
    Working,
    /// It is stopped just before it sleeps or looks for input.
    AboutToWait,
    Exited,
}

enum Wait {
    Sleep(Duration),
    Input,
}

/// The start of the kernel's `ptrace_syscall_info`.
#[repr(C)]
#[derive(Default)]
struct SystemCall {
    stage: u8,
    _context: [u64; 2],
    number: u64,
    arguments: [u64; 6],
}

const PTRACE_GET_SYSCALL_INFO: c_long = 0x420e;
const STAGE_ENTRY: u8 = 1;

/// Only the thread that starts a tracer can use it.
pub struct Tracer {
    pid: Pid,
    stopped_at: Option<Wait>,
    /// 128 plus the signal, if one ended the program.
    pub exit_code: Option<i32>,
    /// The sum of the sleeps that the program has asked for.
    pub slept: Duration,
    pub skips_sleeps: bool,
}

impl Tracer {
    #[expect(clippy::zombie_processes, reason = "`waitpid` reaps it")]
    pub fn start(command: &mut Command) -> Tracer {
        // SAFETY: the closure makes one system call, which neither allocates nor locks.
        unsafe { command.pre_exec(|| Ok(ptrace::traceme()?)) };
        let child = command
            .spawn()
            .expect("the program starts, and ptrace is allowed");
        let pid = Pid::from_raw(child.id() as i32);
        waitpid(pid, None).expect("the stop after exec");
        let options = Options::PTRACE_O_TRACESYSGOOD
            | Options::PTRACE_O_TRACEEXEC
            | Options::PTRACE_O_EXITKILL;
        ptrace::setoptions(pid, options).expect("ptrace options");
        Tracer {
            pid,
            stopped_at: Some(Wait::Input),
            exit_code: None,
            slept: Duration::ZERO,
            skips_sleeps: true,
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped_at.is_some()
    }

    /// Lets the program run on, and reports without blocking.
    pub fn advance(&mut self) -> Progress {
        if self.exit_code.is_some() {
            return Progress::Exited;
        }
        if let Some(wait) = self.stopped_at.take() {
            if let Wait::Sleep(duration) = wait {
                self.slept += duration;
                if self.skips_sleeps {
                    self.skip_system_call();
                }
            }
            self.resume(None);
        }
        match waitpid(self.pid, Some(WaitPidFlag::WNOHANG)).expect("waitpid") {
            WaitStatus::StillAlive => return Progress::Quiet,
            WaitStatus::Exited(_, code) => self.exit_code = Some(code),
            WaitStatus::Signaled(_, signal, _) => self.exit_code = Some(128 + signal as i32),
            WaitStatus::Stopped(_, signal) => self.resume(Some(signal)),
            WaitStatus::PtraceSyscall(_) => {
                self.stopped_at = self.wait_being_entered();
                if self.is_stopped() {
                    return Progress::AboutToWait;
                }
                self.resume(None);
            }
            _ => self.resume(None),
        }
        Progress::Working
    }

    fn resume(&self, signal: Option<Signal>) {
        ptrace::syscall(self.pid, signal).expect("the program resumes");
    }

    fn wait_being_entered(&self) -> Option<Wait> {
        let mut call = SystemCall::default();
        // SAFETY: the kernel writes no more than the size that it is given.
        let result = unsafe {
            libc::ptrace(
                PTRACE_GET_SYSCALL_INFO as _,
                self.pid.as_raw(),
                size_of::<SystemCall>(),
                &raw mut call,
            )
        };
        assert!(result > 0, "following frames needs Linux 5.3 or later");
        if call.stage != STAGE_ENTRY {
            return None;
        }
        let [first, second, third, ..] = call.arguments;
        match call.number as c_long {
            libc::SYS_nanosleep => Some(Wait::Sleep(self.read_timespec(first))),
            libc::SYS_clock_nanosleep if second == 0 => {
                Some(Wait::Sleep(self.read_timespec(third)))
            }
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll if second as u32 == 0 => {
                Some(Wait::Sleep(Duration::from_millis((third as u32).into())))
            }
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll | libc::SYS_select | libc::SYS_epoll_wait => Some(Wait::Input),
            libc::SYS_clock_nanosleep
            | libc::SYS_ppoll
            | libc::SYS_pselect6
            | libc::SYS_epoll_pwait => Some(Wait::Input),
            libc::SYS_read if first as i32 == libc::STDIN_FILENO => Some(Wait::Input),
            _ => None,
        }
    }

    fn read_timespec(&self, address: u64) -> Duration {
        let word = |index: usize| {
            let address = address as usize + index * size_of::<c_long>();
            ptrace::read(self.pid, address as ptrace::AddressType).expect("a timespec")
        };
        Duration::new(word(0) as u64, word(1) as u32)
    }

    /// Swaps the call for one that returns 0 at once. Other processors sleep for real.
    fn skip_system_call(&self) {
        #[cfg(target_arch = "x86_64")]
        {
            let number = std::mem::offset_of!(libc::user_regs_struct, orig_rax);
            ptrace::write_user(
                self.pid,
                number as ptrace::AddressType,
                libc::SYS_sched_yield,
            )
            .expect("a register");
        }
    }
}

impl Drop for Tracer {
    fn drop(&mut self) {
        if self.exit_code.is_none() && kill(self.pid, Signal::SIGKILL).is_ok() {
            while let Ok(status) = waitpid(self.pid, None) {
                if matches!(status, WaitStatus::Exited(..) | WaitStatus::Signaled(..)) {
                    break;
                }
            }
        }
    }
}
