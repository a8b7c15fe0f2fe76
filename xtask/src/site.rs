//! What is done to the site once Trunk has built it: sealing a release, and packing it.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;
use xshell::Shell;

const PAGE: &str = "index.html";
const WORKER: &str = "service-worker.js";
/// What stands for the release in those two.
const FOLDER_MARK: &str = "\"./";
const RELEASE_MARK: &str = r#"{ folder: "", files: [""] }"#;

/// Every file under `folder`, by its address there.
fn files(folder: &Path) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        // Trunk leaves a hidden lock file.
        if entry.file_type().is_file() && !entry.file_name().as_encoded_bytes().starts_with(b".") {
            found.push(
                entry
                    .path()
                    .strip_prefix(folder)?
                    .to_string_lossy()
                    .replace('\\', "/"),
            );
        }
    }
    Ok(found)
}

/// Takes the names of functions out of a module. The linker keeps them, and they are most of its size.
fn strip(path: &Path) -> Result<()> {
    let (bytes, mut module) = (fs::read(path)?, wasm_encoder::Module::new());
    for payload in wasmparser::Parser::new(0).parse_all(&bytes) {
        match payload? {
            wasmparser::Payload::CustomSection(section) if section.name() == "name" => {}
            other => {
                if let Some((id, range)) = other.as_section() {
                    let data = &bytes[usize::try_from(range.start)?..usize::try_from(range.end)?];
                    module.section(&wasm_encoder::RawSection { id, data });
                }
            }
        }
    }
    Ok(fs::write(path, module.finish())?)
}

/// Moves all but the page and the service worker to a folder that is named after their content.
pub fn seal(sh: &Shell, site: &Path) -> Result<()> {
    fs::write(site.join("notices.txt"), crate::notices::text(sh)?)?;
    let (mut all, mut digest) = (files(site)?, Sha256::new());
    for file in &all {
        if file.ends_with(".wasm") {
            strip(&site.join(file))?;
        }
        digest.update(file);
        digest.update(fs::read(site.join(file))?);
    }
    let name = String::from_iter(
        digest.finalize()[..6]
            .iter()
            .map(|byte| format!("{byte:02x}")),
    );
    let folder = format!("app-{name}");

    all.retain(|file| file != PAGE && file != WORKER);
    let tops = Vec::from_iter(fs::read_dir(site)?.flatten().map(|own| own.file_name()));
    fs::create_dir(site.join(&folder))?;
    for top in tops.iter().filter(|&own| own != PAGE && own != WORKER) {
        fs::rename(site.join(top), site.join(&folder).join(top))?;
    }
    for (file, mark, text) in [
        (PAGE, FOLDER_MARK, format!("\"{folder}/")),
        (
            WORKER,
            RELEASE_MARK,
            format!("{{ folder: {folder:?}, files: {all:?} }}"),
        ),
    ] {
        let content = fs::read_to_string(site.join(file))?;
        ensure!(content.contains(mark), "{file} lacks {mark}");
        fs::write(site.join(file), content.replace(mark, &text))?;
    }
    Ok(())
}

/// Writes the site to a zip archive, within a folder of the archive's own name.
pub fn pack(site: &Path, out: &Path) -> Result<()> {
    let name = out
        .file_stem()
        .context("the archive has no name")?
        .to_string_lossy();
    let mut archive = zip::ZipWriter::new(fs::File::create(out)?);
    for file in files(site)? {
        archive.start_file(
            format!("{name}/{file}"),
            zip::write::SimpleFileOptions::default(),
        )?;
        archive.write_all(&fs::read(site.join(file))?)?;
    }
    archive.finish()?;
    Ok(())
}
