//! Which tests the command's flags choose.

#[derive(Clone, Default)]
pub struct Selection {
    /// Text that a test's file, feature or name must hold, in any letter case.
    pub filter: Option<String>,
    /// If there are any, a test must have one of them, written as `#slow` in its name or its feature's.
    pub tags: Vec<String>,
    pub excluded_tags: Vec<String>,
}

impl Selection {
    pub fn is_everything(&self) -> bool {
        self.filter.is_none() && self.tags.is_empty() && self.excluded_tags.is_empty()
    }

    /// `title` holds a test's name and its features'.
    pub fn takes(&self, title: &str, spec: Option<&str>) -> bool {
        let holds = |filter: &String| {
            [Some(title), spec].iter().flatten().any(|name| name.to_lowercase().contains(&filter.to_lowercase()))
        };
        self.filter.as_ref().is_none_or(holds)
            && (self.tags.is_empty() || has_any(title, &self.tags))
            && !self.excludes(title)
    }

    pub fn excludes(&self, title: &str) -> bool {
        has_any(title, &self.excluded_tags)
    }

    /// Takes two lists, with commas, that apply unless the flags have named a tag.
    pub fn default_to(&mut self, tags: &str, excluded_tags: &str) {
        let list = |text: &str| text.split(',').filter(|tag| !tag.is_empty()).map(String::from).collect();
        if self.tags.is_empty() && self.excluded_tags.is_empty() {
            (self.tags, self.excluded_tags) = (list(tags), list(excluded_tags));
        }
    }
}

fn has_any(title: &str, tags: &[String]) -> bool {
    let is_whole = |rest: &str| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_');
    let starts = |text: &str, tag: &String| text.strip_prefix(tag.trim().trim_start_matches('#')).is_some_and(is_whole);
    title.split('#').skip(1).any(|text| tags.iter().any(|tag| starts(text, tag)))
}
