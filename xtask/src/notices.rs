//! The licences of every crate that is compiled into the site.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

/// The texts of the licence and notice files at the top of a crate.
fn licences(manifest: &Path) -> Result<Vec<String>> {
    let mut texts = BTreeMap::new();
    for entry in fs::read_dir(manifest.with_file_name(""))? {
        let (path, name) =
            entry.map(|own| (own.path(), own.file_name().to_string_lossy().to_uppercase()))?;
        let is_licence = ["LICEN", "COPYING", "NOTICE", "UNLICENSE", "THIRD"]
            .iter()
            .any(|start| name.starts_with(start));
        if is_licence && path.is_file() {
            texts.insert(
                name,
                String::from_utf8_lossy(&fs::read(path)?)
                    .trim()
                    .replace("\r\n", "\n"),
            );
        }
    }
    Ok(texts.into_values().collect())
}

/// cliffscope's own licences, the examples' credits, each crate, and each distinct text once.
pub fn text(sh: &Shell) -> Result<String> {
    let (target, format) = ("wasm32-unknown-unknown", "{p}");
    let tree = cmd!(sh, "cargo tree --locked --edges normal,no-proc-macro --target {target} --prefix none --format {format}").read()?;
    let used = BTreeSet::from_iter(tree.lines().map(|line| line.trim_end_matches(" (*)")));
    let metadata = cmd!(
        sh,
        "cargo metadata --locked --format-version 1 --filter-platform {target}"
    )
    .read()?;
    let metadata: serde_json::Value = serde_json::from_str(&metadata)?;

    let (mut list, mut users) = (Vec::new(), BTreeMap::<String, Vec<String>>::new());
    for package in metadata["packages"]
        .as_array()
        .context("cargo lists no packages")?
    {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let name = format!("{} v{}", field("name"), field("version"));
        if used.contains(&*name) {
            list.push(format!(
                "{name}: {}. {}",
                field("license"),
                field("repository")
            ));
            for text in licences(Path::new(field("manifest_path")))? {
                users.entry(text).or_default().push(name.clone());
            }
        }
    }
    let own = ["LICENSE-MIT", "LICENSE-APACHE"]
        .map(|file| sh.read_file(file))
        .into_iter()
        .collect::<Result<Vec<_>, _>>()?;
    let mut parts = vec![
        format!(
            "cliffscope is under the MIT or the Apache-2.0 licence, at your option.\n\n{}",
            own.join("\n\n")
        ),
        sh.read_file("public/examples/README.md")?,
        format!(
            "The site holds these crates, each under its own licence. Their licence files follow.\n\n{}",
            list.join("\n")
        ),
    ];
    parts.extend(
        users
            .into_iter()
            .map(|(text, names)| format!("{}\n\n{text}", names.join(", "))),
    );
    Ok(parts.join(&format!("\n\n{}\n\n", "=".repeat(80))) + "\n")
}
