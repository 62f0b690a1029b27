//! Results as JUnit XML.

use std::fmt::Write;

use super::{Outcome, Results, Totals, Verdict};

/// `locate` gives the path to write for a file of the game's.
pub fn junit_xml(results: &Results, locate: &dyn Fn(&str) -> String) -> String {
    let mut xml = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n", counts(results.totals()));
    for suite in results.suites.iter().filter(|suite| !suite.outcomes.is_empty()) {
        let time: f64 = suite.outcomes.iter().map(|outcome| outcome.time.as_secs_f64()).sum();
        let counts = counts(Totals::of(&suite.outcomes));
        let _ = writeln!(xml, "  <testsuite name=\"{}\" {counts} time=\"{time:.3}\">", escape(&suite.name));
        xml.extend(suite.outcomes.iter().map(|outcome| test_case(&suite.name, outcome, locate)));
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

fn counts(totals: Totals) -> String {
    format!("tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\"", totals.count(), totals.failed, totals.ignored)
}

fn test_case(suite: &str, outcome: &Outcome, locate: &dyn Fn(&str) -> String) -> String {
    let class = escape(if outcome.feature.is_empty() { suite } else { &outcome.feature });
    let mut xml = format!("    <testcase classname=\"{class}\" name=\"{}\"", escape(&outcome.name));
    if let (Some(file), Some(line)) = (&outcome.file, outcome.line) {
        let _ = write!(xml, " file=\"{}\" line=\"{line}\"", escape(&locate(file)));
    }
    let _ = write!(xml, " time=\"{:.3}\"", outcome.time.as_secs_f64());
    xml + &match &outcome.verdict {
        Verdict::Passed => "/>\n".into(),
        Verdict::Ignored => "><skipped/></testcase>\n".into(),
        Verdict::Failed(problems) => {
            let message = escape(&problems.first().map(|problem| problem.summary()).unwrap_or_default());
            let report = escape(&outcome.failure(false).unwrap_or_default());
            format!("><failure message=\"{message}\">{report}</failure></testcase>\n")
        }
    }
}

/// For attributes and content alike. Characters that XML cannot hold at all are spelt out.
fn escape(text: &str) -> String {
    let escaped = |c: char| match c {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '"' => "&quot;".into(),
        '\n' | '\r' | '\t' => format!("&#{};", c as u32),
        '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => c.escape_unicode().to_string(),
        _ => c.to_string(),
    };
    text.chars().map(escaped).collect()
}
