//! The scripts say why the bare snake cannot run on another platform.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;

use end_to_end::games::script;

#[test]
fn scripts_explain_that_the_platform_is_wrong() {
    let folder = tempfile::tempdir().unwrap();
    let rustc = folder.path().join("rustc");
    fs::write(&rustc, "#!/bin/sh\necho 'host: aarch64-apple-darwin'\n").unwrap();
    fs::set_permissions(&rustc, fs::Permissions::from_mode(0o755)).unwrap();
    for name in ["play", "build"] {
        let output = script(name).arg("bare").env("RUSTC", &rustc).output();
        let output = output.unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{message}");
        assert!(message.contains("x86-64 Linux"), "{message}");
        assert!(message.contains("aarch64-apple-darwin"), "{message}");
    }
}
