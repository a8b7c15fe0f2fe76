//! The tools that the tasks need. Those with a pinned version go under the target folder.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

/// Each crate, its version, its program and its features. wasm-bindgen's version is that in Cargo.toml.
const CRATES: [(&str, &str, &str, &str); 2] = [
    ("wasm-bindgen-cli", "0.2.132", "wasm-bindgen", ""),
    ("trunk", "0.22.1", "trunk", "rustls"),
];
const BROWSERS: [&str; 3] = ["chromium", "chromium-browser", "google-chrome"];
const FIREFOXES: [&str; 2] = ["firefox", "firefox-esr"];
const PYTHON_PROGRAMS: &str = if cfg!(windows) { "Scripts" } else { "bin" };

pub struct Tools {
    pub sh: Shell,
    pub target: PathBuf,
}

impl Tools {
    pub fn new() -> Result<Self> {
        // Read when run, not when compiled: one build cache may serve several clones.
        let xtask = env::var_os("CARGO_MANIFEST_DIR").context("run this as `cargo xtask`")?;
        let root = Path::new(&xtask)
            .parent()
            .context("xtask lies in the workspace")?;
        let target =
            env::var_os("CARGO_TARGET_DIR").map_or(Ok(root.join("target")), std::path::absolute)?;
        let sh = Shell::new()?;
        sh.change_dir(root);
        let own = [
            target.join("tools/bin"),
            target.join("python").join(PYTHON_PROGRAMS),
        ];
        let path = env::var_os("PATH").unwrap_or_default();
        sh.set_var(
            "PATH",
            env::join_paths(own.into_iter().chain(env::split_paths(&path)))?,
        );
        sh.set_var("CARGO_TARGET_DIR", &target);
        Ok(Self { sh, target })
    }

    pub fn with_wasm_target(&self) -> Result<&Shell> {
        let sh = &self.sh;
        let libraries = cmd!(
            sh,
            "rustc --print target-libdir --target wasm32-unknown-unknown"
        )
        .read()?;
        if !sh.path_exists(libraries) {
            cmd!(sh, "rustup target add wasm32-unknown-unknown").run()?;
        }
        Ok(sh)
    }

    pub fn with_trunk(&self) -> Result<&Shell> {
        let (sh, root) = (self.with_wasm_target()?, self.target.join("tools"));
        for (name, version, program, features) in CRATES {
            let installed = cmd!(sh, "{program} --version").ignore_stderr().read();
            if !installed.is_ok_and(|installed| installed.ends_with(version)) {
                // Unoptimised, they build in a third of the time and are still quick enough.
                cmd!(sh, "cargo install {name}@{version} --bin {program} --locked --debug --no-default-features --features={features} --root {root}")
                    .env("CARGO_PROFILE_DEV_DEBUG", "false")
                    .env_remove("CARGO_TARGET_DIR")
                    .run()?;
            }
        }
        Ok(sh)
    }

    pub fn with_node(&self) -> Result<&Shell> {
        let npm = which::which("npm").context("Install Node.js 26 or later.")?;
        cmd!(self.sh, "{npm} ci --no-audit --no-fund").run()?;
        Ok(&self.sh)
    }

    /// Takes the browser named in `CHROMIUM`, or one on the PATH, or else installs one.
    pub fn with_browser(&self) -> Result<&Shell> {
        let sh = self.with_node()?;
        let find = || BROWSERS.iter().find_map(|name| which::which(name).ok());
        if env::var_os("CHROMIUM").is_some() {
            return Ok(sh);
        }
        if find().is_none()
            && self
                .install_from_system(&["chromium", "fonts-liberation"])
                .is_err()
        {
            cmd!(
                sh,
                "node node_modules/@playwright/test/cli.js install chromium"
            )
            .run()?;
        }
        if let Some(browser) = find() {
            sh.set_var("CHROMIUM", browser);
        }
        Ok(sh)
    }

    /// Takes the Firefox named in `FIREFOX`, or one on the PATH, or else installs one.
    pub fn with_firefox(&self) -> Result<()> {
        let find = || {
            env::var_os("FIREFOX")
                .map(PathBuf::from)
                .or_else(|| FIREFOXES.iter().find_map(|name| which::which(name).ok()))
        };
        let advice = "Install Firefox, or name it in FIREFOX.";
        if find().is_none() {
            self.install_from_system(&["firefox-esr"]).context(advice)?;
        }
        self.sh.set_var("FIREFOX", find().context(advice)?);
        Ok(())
    }

    pub fn with_python(&self, requirements: &str) -> Result<&Shell> {
        let (sh, folder) = (&self.sh, self.target.join("python"));
        if !sh.path_exists(folder.join(PYTHON_PROGRAMS).join("pip")) {
            let create = || cmd!(sh, "python3 -m venv --clear {folder}").run();
            if create().is_err() {
                self.install_from_system(&["python3-venv"])
                    .context("Install Python 3.11 or later.")?;
                create()?;
            }
        }
        let python = folder.join(PYTHON_PROGRAMS).join("python");
        cmd!(
            sh,
            "{python} -m pip install --quiet --disable-pip-version-check -r {requirements}"
        )
        .run()?;
        Ok(sh)
    }

    pub fn with_system_package(&self, program: &str) -> Result<()> {
        match which::which(program) {
            Ok(_) => Ok(()),
            Err(_) => self
                .install_from_system(&[program])
                .context(format!("Install {program}.")),
        }
    }

    /// Works on Debian and its kin, as root: a task never asks for more rights than it was given.
    fn install_from_system(&self, packages: &[&str]) -> Result<()> {
        cmd!(self.sh, "apt-get update").run()?;
        let install = cmd!(
            self.sh,
            "apt-get install --yes --no-install-recommends {packages...}"
        );
        Ok(install.env("DEBIAN_FRONTEND", "noninteractive").run()?)
    }
}
