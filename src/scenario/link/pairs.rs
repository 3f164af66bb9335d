//! What a query's keys say together: its view, and the values that follow from others.

use super::Entrance;
use crate::scenario::{Anchor, Question, Setting, View};
use crate::text::squeezed;
use crate::workload::Work;
use strum::VariantArray;

/// The `plan` that is the view What to buy.
pub(super) const BUYING: &str = "needs";

/// Keys in lower case, and their values. Of two with one key, the later counts.
pub(super) struct Pairs(pub Vec<(String, String)>);

impl Pairs {
    pub fn get(&self, setting: Setting) -> Option<&str> {
        let wanted = setting.to_string();
        self.0.iter().rfind(|(key, _)| *key == wanted).map(|(_, text)| text.as_str())
    }

    fn is(&self, setting: Setting, word: &str) -> bool {
        self.get(setting).is_some_and(|text| squeezed(text) == word)
    }

    fn remove(&mut self, setting: Setting) {
        self.0.retain(|(key, _)| *key != setting.to_string());
    }

    fn imply(&mut self, setting: Setting, value: impl ToString) {
        self.0.insert(0, (setting.to_string(), value.to_string()));
    }

    /// `view=plan` and `#plan` stand for the view that answers the `plan` key, whose default is the
    /// conversation. Beside any other view, that key asks nothing. A bad value stays, for its notice.
    pub fn take_view(&mut self, entrance: Entrance, fragment: &str) -> View {
        let named =
            View::VARIANTS.iter().copied().find(|view| self.is(Setting::View, &view.to_string()));
        let by_plan = self.is(Setting::View, "plan");
        let view = match (entrance, named) {
            (Entrance::View(view), _) => Some(view),
            (Entrance::Plan, named) => named.filter(|&view| view == View::Buy),
            (Entrance::AsNamed, Some(view)) => Some(view),
            _ if by_plan || fragment.eq_ignore_ascii_case("plan") => None,
            _ => {
                let by_anchor = Anchor::find(fragment).map(|anchor| anchor.view);
                by_anchor.or(self.get(Setting::Plan).is_none().then_some(View::Try))
            }
        };
        if named.is_some() || by_plan {
            self.remove(Setting::View);
        }
        let view = view.or(self.is(Setting::Plan, BUYING).then_some(View::Buy));
        match view {
            Some(_) => self.remove(Setting::Plan),
            None => self.imply(Setting::Plan, Question::Conversation),
        }
        view.unwrap_or(View::Try)
    }

    /// A link that gives lengths and no work asks about one request. If it asks for the fastest
    /// machine, that is the fastest at its conversation.
    pub fn add_implied(&mut self, view: View) {
        let has_lengths = self.get(Setting::Prompt).or(self.get(Setting::Answer)).is_some();
        if view.gives_advice() && has_lengths && self.get(Setting::Work).is_none() {
            self.imply(Setting::Work, Work::Request);
            if view == View::Buy && self.is(Setting::Order, "fastest") {
                self.imply(Setting::TimeConversation, "yes");
            }
        }
    }
}
