//! The views of the page, one of which is on screen.

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::VariantArray, enum_map::Enum)]
#[strum(serialize_all = "lowercase")]
pub enum View {
    Try,
    Machine,
    Plan,
    How,
    Accuracy,
}

/// A place in a view, which an address can name after `#`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor {
    pub id: &'static str,
    pub view: View,
}

const ANCHORS: [Anchor; 8] = [
    Anchor { id: "try", view: View::Try },
    Anchor { id: "detail", view: View::Try },
    Anchor { id: "chips", view: View::Try },
    Anchor { id: "machine", view: View::Machine },
    Anchor { id: "plan", view: View::Plan },
    Anchor { id: "how", view: View::How },
    Anchor { id: "cheat-sheet", view: View::How },
    Anchor { id: "accuracy", view: View::Accuracy },
];

impl Anchor {
    pub fn find(id: &str) -> Option<Self> {
        ANCHORS.into_iter().find(|anchor| anchor.id.eq_ignore_ascii_case(id))
    }
}
