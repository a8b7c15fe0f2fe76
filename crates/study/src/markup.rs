//! A table for a manuscript. Names come from users' files, so every cell is escaped.

use cliffscope_core::{Named, Result};

use crate::{Cell, Sheet};

/// What a table is saved as.
#[derive(Clone, Copy, PartialEq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Markup {
    Csv,
    Markdown,
    Latex,
}

/// The names are the files' endings.
impl Named for Markup {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Csv, "csv", "CSV"),
        (Self::Markdown, "md", "Markdown"),
        (Self::Latex, "tex", "LaTeX"),
    ];
}

impl Sheet {
    /// The table as a file.
    pub fn write(&self, markup: Markup) -> Result<String> {
        match markup {
            Markup::Csv => self.csv(),
            Markup::Markdown => Ok(self.markdown()),
            Markup::Latex => Ok(self.latex()),
        }
    }

    /// The header and the rows, each with `between` its cells.
    fn lines(&self, escape: fn(&str) -> String, stress: [&str; 2], between: &str) -> Vec<String> {
        let cell = |own: &Cell| {
            let [before, after] = if own.is_stressed { stress } else { [""; 2] };
            format!("{before}{}{after}", escape(&own.inline()))
        };
        let header = Vec::from_iter(self.header.iter().map(|own| escape(own)));
        let rows = self.rows.iter().map(|row| row.iter().map(cell).collect());
        [header]
            .into_iter()
            .chain(rows)
            .map(|own| own.join(between))
            .collect()
    }

    fn markdown(&self) -> String {
        let mut lines = Vec::from_iter(
            self.lines(markdown, ["**"; 2], " | ")
                .iter()
                .map(|own| format!("| {own} |")),
        );
        lines.insert(1, "|---".repeat(self.header.len()) + "|");
        format!(
            "**{}**\n\n{}\n\n{}\n",
            markdown(&self.title),
            lines.join("\n"),
            markdown(self.caption().trim())
        )
    }

    /// It needs the packages booktabs and graphicx.
    fn latex(&self) -> String {
        // The braces keep a row that starts with a bracket from becoming an argument.
        let mut lines = Vec::from_iter(
            self.lines(latex, [r"\textbf{", "}"], " & ")
                .iter()
                .map(|own| format!(r"{{}}{own} \\")),
        );
        lines.insert(1, r"\midrule".into());
        let (caption, columns) = (
            latex(&format!("{}. {}", self.title, self.caption().trim())),
            "r".repeat(self.header.len() - 1),
        );
        [
            r"% \usepackage{booktabs,graphicx}",
            r"\begin{table}",
            &format!(r"\caption{{{caption}}}"),
            &format!(r"\resizebox{{\linewidth}}{{!}}{{\begin{{tabular}}{{l{columns}}}"),
            r"\toprule",
            &lines.join("\n"),
            r"\bottomrule",
            r"\end{tabular}}",
            "\\end{table}\n",
        ]
        .join("\n")
    }
}

fn markdown(text: &str) -> String {
    let escape = |letter: char| match letter {
        '\\' | '|' | '*' | '_' | '`' | '[' | ']' | '<' | '>' | '&' | '~' | '$' => {
            format!("\\{letter}")
        }
        _ if letter.is_control() => " ".into(),
        _ => letter.into(),
    };
    text.chars().map(escape).collect()
}

fn latex(text: &str) -> String {
    let escape = |letter: char| match letter {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{letter}"),
        '\\' => r"\textbackslash{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '<' | '>' | '|' => format!("${letter}$"),
        '−' => "$-$".into(),
        '²' => "$^2$".into(),
        '×' => r"$\times$".into(),
        '≥' => r"$\geq$".into(),
        '≤' => r"$\leq$".into(),
        '∞' => r"$\infty$".into(),
        'Δ' => r"$\Delta$".into(),
        'α' => r"$\alpha$".into(),
        'λ' => r"$\lambda$".into(),
        'μ' => r"$\mu$".into(),
        'ρ' => r"$\rho$".into(),
        'σ' => r"$\sigma$".into(),
        'τ' => r"$\tau$".into(),
        _ if letter.is_control() => " ".into(),
        _ => letter.into(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_text_stays_text() {
        let row = vec![
            Cell::text("a|b\n<i>\\input{x}_100%"),
            Cell::number(Some(-0.5), "").stressed(true),
        ];
        let sheet = Sheet::new("ρ", "Model|R²", vec![row]);
        assert!(sheet.markdown().contains(
            "| Model | R² |\n|---|---|\n| a\\|b \\<i\\>\\\\input{x}\\_100% | **−0.500** |"
        ));
        assert!(
            sheet.latex().contains(
                r"{}a$|$b $<$i$>$\textbackslash{}input\{x\}\_100\% & \textbf{$-$0.500} \\"
            )
        );
        assert!(sheet.latex().is_ascii());
    }
}
