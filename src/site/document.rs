//! What every page has around its body: the security policy, the title and the link preview.

use super::Site;
use html_escape::encode_double_quoted_attribute as escaped;
use leptos::prelude::*;

pub struct Document<'a> {
    /// The site's address, relative to the page.
    pub root: &'a str,
    pub title: &'a str,
    pub description: &'a str,
    /// The kind of link preview: `summary`, or `summary_large_image`.
    pub card: &'a str,
    /// These two are HTML.
    pub head: &'a str,
    pub body: &'a str,
}

impl Document<'_> {
    pub fn html(&self, site: &Site) -> String {
        let picture = site.address_of("preview.png").unwrap_or(format!("{}preview.png", self.root));
        format!(
            include_str!("document.html"),
            root = self.root,
            release = site.release,
            title = escaped(self.title),
            description = escaped(self.description),
            picture = escaped(&picture),
            card = self.card,
            head = self.head,
            body = self.body,
        )
    }
}

/// Components as HTML. Leptos marks their bounds and writes empty text as a space, for a hydration
/// that never comes, and the style sheet tells empty elements from others.
pub fn render<V: IntoView>(view: impl FnOnce() -> V) -> String {
    Owner::new().with(|| view().to_html()).replace("<!>", "").replace("> </", "></")
}
