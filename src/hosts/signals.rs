//! Ctrl-C, and the other signals that ask a program to end.

/// Has `handler` called, on a thread of its own. Fails if there is one already.
pub fn on_interrupt(handler: impl FnMut() + Send + 'static) -> Result<(), ctrlc::Error> {
    #[cfg(unix)]
    // SAFETY: ignoring a signal installs no handler, so no code of ours runs in signal context.
    let ignore_hangup = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    #[cfg(unix)]
    let under_nohup = ignore_hangup() == libc::SIG_IGN;
    ctrlc::set_handler(handler)?;
    #[cfg(unix)]
    if under_nohup {
        ignore_hangup();
    }
    Ok(())
}
