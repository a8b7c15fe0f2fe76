//! `cargo xtask`: builds, serves, tests and measures cliffscope, installing what that takes.

mod notices;
mod site;
mod tools;

use anyhow::{Result, bail};
use xshell::cmd;

use tools::Tools;

const USAGE: &str = "usage: cargo xtask COMMAND

  serve [--port N]   build the site, and serve it at http://127.0.0.1:8080
  build              build the site into dist/
  release            build it, and pack it into a zip in the target folder
  test               run every test, native and in browsers
  lint               check the format, the lints and the types of every language
  bench DATA [NAME]  time cliffscope beside its peers, on the tables in the folder DATA";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let Some((command, rest)) = arguments.split_first() else {
        bail!(USAGE);
    };
    let tools = Tools::new()?;
    match (command.as_str(), rest) {
        ("serve", options) => trunk(&tools, "serve", options),
        ("build", []) => trunk(&tools, "build", &[]),
        // Trunk calls this one.
        ("seal", []) => site::seal(&tools.sh, std::env::var("TRUNK_STAGING_DIR")?.as_ref()),
        ("release", []) => release(&tools),
        ("test", []) => test(&tools),
        ("lint", []) => lint(&tools),
        ("bench", [data, names @ ..]) => bench(&tools, data, names),
        _ => bail!(USAGE),
    }
}

fn trunk(tools: &Tools, command: &str, options: &[String]) -> Result<()> {
    let sh = tools.with_trunk()?;
    // Offline, Trunk takes wasm-bindgen from the PATH instead of downloading one.
    cmd!(sh, "cargo fetch --locked").run()?;
    Ok(cmd!(
        sh,
        "trunk {command} --release --locked --offline {options...}"
    )
    .run()?)
}

fn release(tools: &Tools) -> Result<()> {
    trunk(tools, "build", &[])?;
    let out = tools
        .target
        .join(concat!("cliffscope-", env!("CARGO_PKG_VERSION"), ".zip"));
    site::pack(&tools.sh.current_dir().join("dist"), &out)?;
    println!("Wrote {}", out.display());
    Ok(())
}

/// Builds the site and the command, and tells the browser scripts where they are.
fn build_both(tools: &Tools) -> Result<()> {
    release(tools)?;
    let sh = tools.with_browser()?;
    cmd!(sh, "cargo build --release --locked --package cliffscope").run()?;
    sh.set_var("CLIFFSCOPE", tools.target.join("release/cliffscope"));
    Ok(())
}

fn test(tools: &Tools) -> Result<()> {
    let sh = &tools.sh;
    // Those with Burn are tested as they are released, so that it is compiled only once.
    let with_burn = ["--package=cliffscope", "--package=cliffscope-neural"];
    let others = ["cliffscope", "cliffscope-neural", "cliffscope-web"]
        .map(|name| format!("--exclude={name}"));
    cmd!(sh, "cargo test --locked --workspace {others...}").run()?;
    cmd!(sh, "cargo test --locked --release {with_burn...}").run()?;
    build_both(tools)?;
    tools.with_firefox()?;
    Ok(cmd!(sh, "node node_modules/@playwright/test/cli.js test").run()?)
}

fn lint(tools: &Tools) -> Result<()> {
    let sh = tools.with_wasm_target()?;
    cmd!(sh, "rustup component add rustfmt clippy").run()?;
    cmd!(sh, "cargo fmt --all --check").run()?;
    let clippy = ["clippy", "--locked", "--workspace", "--all-targets"];
    cmd!(sh, "cargo {clippy...} -- -D warnings").run()?;
    let wasm = [
        "--target=wasm32-unknown-unknown",
        "--exclude=cliffscope",
        "--exclude=xtask",
    ];
    cmd!(sh, "cargo {clippy...} {wasm...} -- -D warnings").run()?;

    tools.with_node()?;
    cmd!(
        sh,
        "node node_modules/@biomejs/biome/bin/biome ci --error-on-warnings"
    )
    .run()?;
    for project in ["tsconfig.json", "tsconfig.worker.json"] {
        cmd!(
            sh,
            "node node_modules/typescript/bin/tsc --project {project}"
        )
        .run()?;
    }

    tools.with_python("scripts/requirements-lint.txt")?;
    cmd!(sh, "ruff format --check").run()?;
    cmd!(sh, "ruff check").run()?;
    cmd!(sh, "mypy").run()?;
    cmd!(sh, "yamllint --strict .github CITATION.cff").run()?;

    tools.with_system_package("shellcheck")?;
    Ok(cmd!(sh, "shellcheck .ci/run").run()?)
}

fn bench(tools: &Tools, data: &str, names: &[String]) -> Result<()> {
    let data = std::path::absolute(data)?;
    build_both(tools)?;
    tools.with_system_package("time")?;
    let sh = tools.with_python("bench/requirements.txt")?;
    // Its own requirements would replace RDKit with an old build.
    cmd!(
        sh,
        "python -m pip install --quiet --no-deps MoleculeACE==3.0.0"
    )
    .run()?;
    Ok(cmd!(sh, "node bench/run.mjs {data} {names...}").run()?)
}
