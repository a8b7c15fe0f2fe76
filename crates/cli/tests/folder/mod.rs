//! A folder to run the command in.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

pub struct Folder(pub TempDir);

impl Folder {
    pub fn with(table: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("in.csv", table);
        folder
    }

    pub fn write(&self, name: &str, content: &str) {
        fs::write(self.0.path().join(name), content).unwrap();
    }

    pub fn run(&self, arguments: &str) -> std::process::Output {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_cliffscope"));
        command
            .current_dir(&self.0)
            .args(arguments.split(' '))
            .output()
            .unwrap()
    }

    /// Runs under a shell's `limits`, such as `ulimit -f 8`.
    #[allow(dead_code, reason = "not every test program uses it")]
    pub fn run_within(&self, limits: &str, arguments: &str) -> std::process::Output {
        let script = format!("{limits}; exec \"$0\" {arguments}");
        let mut command = std::process::Command::new("sh");
        command
            .current_dir(&self.0)
            .args(["-c", &script, env!("CARGO_BIN_EXE_cliffscope")])
            .output()
            .unwrap()
    }

    pub fn json(&self, arguments: &str) -> Value {
        let output = self.run(&format!("{arguments} --json"));
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        serde_json::from_slice(&output.stdout).unwrap()
    }

    pub fn file(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}
