//! The licence notices that go with a shipped game. `.ci/update-notices` writes the files in `notices/`.

pub const FILE: &str = "LICENSES.txt";
/// How the file has begun in every version, which is how a shipped folder is known once its data is damaged.
pub const OPENING: &str = "This game runs on the Sconce engine.";

pub fn text() -> String {
    let (engine, others) = (include_str!("../../../LICENSE"), include_str!("notices/linked.txt"));
    // A checkout on Windows may have changed the line ends.
    format!(
        "{OPENING} These notices are for the engine and the software and fonts\n\
         in it. They do not cover the game's own code, art or sound.\n\n{engine}\n{others}"
    )
    .replace('\r', "")
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_locked_package_has_a_notice_or_is_known_not_to_be_linked() {
        let lock = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.lock")).unwrap();
        let lock: toml::Table = toml::from_str(&lock).unwrap();
        let known = super::text() + include_str!("notices/not-linked.txt");
        let is_known = |package: &String| known.lines().any(|line| line.split(" <").next() == Some(package));
        let others = lock["package"].as_array().unwrap().iter().filter(|package| package.get("source").is_some());
        let unknown: Vec<String> = others
            .map(|package| format!("* {} {}", package["name"].as_str().unwrap(), package["version"].as_str().unwrap()))
            .filter(|package| !is_known(package))
            .collect();
        assert!(unknown.is_empty(), "run .ci/update-notices, to cover {unknown:?}");
    }
}
