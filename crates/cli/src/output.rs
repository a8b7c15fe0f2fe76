//! Where results go: standard output, standard error and files.

use std::fmt::Display;
use std::io::{IsTerminal, Write, stderr, stdout};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

/// Prints a remark that is no part of the result.
pub fn note(text: impl Display) {
    let _ = writeln!(stderr(), "{text}");
}

/// Shows a line that the next one replaces, where a person is watching.
pub fn progress(line: &str) {
    if stderr().is_terminal() {
        let _ = write!(stderr(), "\r{line:60}\r");
    }
}

/// Prints the result: `fields` as JSON, or else `lines`.
pub fn result(json: bool, fields: &impl Serialize, lines: &[String]) -> Result<()> {
    let text = if json {
        serde_json::to_string(fields)?
    } else {
        lines.join("\n")
    };
    Ok(writeln!(stdout(), "{text}")?)
}

/// Refuses, before any work is done, an output that would replace the input or has a wrong ending.
pub fn check_path(path: &Path, input: &Path, endings: &[&str]) -> Result<()> {
    let name = path.display();
    let is_input = same_file::is_same_file(path, input).unwrap_or(false);
    ensure!(!is_input, "{name} is the input. Write to another file.");
    let is_known = endings.iter().any(|ending| has_ending(path, ending));
    ensure!(is_known, "{name} must end in .{}.", endings.join(" or ."));
    Ok(())
}

pub fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

/// Writes a file, and says so.
pub fn save(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    write(path, content)?;
    note(format_args!("Wrote {}.", path.display()));
    Ok(())
}

/// Writes a file whole or not at all.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let write = || -> Result<()> {
        let folder = path.parent().unwrap_or(Path::new("."));
        let mut file =
            tempfile::Builder::new().make_in(folder, |p| std::fs::File::create_new(p))?;
        file.write_all(content.as_ref())?;
        // A full disk may show only now, and must not cost the file that is there.
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("Cannot write {}", path.display()))
}
