//! Which files git ignores, whether or not there is a repository yet.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::engine::text;

/// The rules for the files under one folder.
pub struct Ignored {
    top: PathBuf,
    /// Those from outside the folder, the strongest first.
    outer: Vec<Gitignore>,
    inner: RefCell<HashMap<PathBuf, Gitignore>>,
}

impl Ignored {
    /// Outer rules that ignore `entry`, the file that the game starts from, are about some other project.
    pub fn under(top: &Path, entry: &str) -> Ignored {
        let repository = top.ancestors().find(|folder| folder.join(".git").exists());
        let above = top.ancestors().skip(1).filter(|folder| repository.is_none_or(|root| folder.starts_with(root)));
        let private = repository.map(|root| rules(root, &root.join(".git/info/exclude")));
        let global = ignore::gitignore::gitconfig_excludes_path().map(|file| rules(repository.unwrap_or(top), &file));
        let outer = above.map(|folder| rules(folder, &folder.join(".gitignore"))).chain(private).chain(global);
        let outer = outer.filter(|rules| !rules.matched(top.join(entry), false).is_ignore()).collect();
        Ignored { top: top.into(), outer, inner: RefCell::default() }
    }

    /// Whether git ignores the entry, or a folder that it is in.
    pub fn holds(&self, path: &Path, is_folder: bool) -> bool {
        let entries = path.ancestors().take_while(|entry| !entry.as_os_str().is_empty());
        entries.enumerate().any(|(step, entry)| self.names(entry, is_folder || step > 0))
    }

    fn names(&self, path: &Path, is_folder: bool) -> bool {
        let (file, mut inner) = (self.top.join(path), self.inner.borrow_mut());
        let verdict = |rules: &Gitignore| {
            Some(rules.matched(&file, is_folder)).filter(|found| !found.is_none()).map(|found| found.is_ignore())
        };
        let mut folders = path.ancestors().skip(1).map(|folder| self.top.join(folder));
        let nearest = folders.find_map(|folder| {
            verdict(inner.entry(folder).or_insert_with_key(|folder| rules(folder, &folder.join(".gitignore"))))
        });
        nearest.or_else(|| self.outer.iter().find_map(verdict)).unwrap_or(false)
    }
}

/// As in git, a pattern that is malformed matches nothing.
fn rules(folder: &Path, file: &Path) -> Gitignore {
    let mut builder = GitignoreBuilder::new(folder);
    for line in text::lossy_lines(&std::fs::read(file).unwrap_or_default()).lines() {
        let _ = builder.add_line(None, line);
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}
