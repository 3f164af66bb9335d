//! The views of the page, one of which is on screen.

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::VariantArray, enum_map::Enum)]
#[strum(serialize_all = "lowercase")]
pub enum View {
    Try,
    Machine,
    Buy,
    How,
    Accuracy,
}

impl View {
    /// Whether it is one of the two that share the work.
    pub fn gives_advice(self) -> bool {
        matches!(self, Self::Machine | Self::Buy)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Try => "Try it",
            Self::Machine => "My machine",
            Self::Buy => "What to buy",
            Self::How => "How it works",
            Self::Accuracy => "Accuracy",
        }
    }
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
    Anchor { id: "own", view: View::Try },
    Anchor { id: "chips", view: View::Try },
    Anchor { id: "machine", view: View::Machine },
    Anchor { id: "buy", view: View::Buy },
    Anchor { id: "how", view: View::How },
    Anchor { id: "accuracy", view: View::Accuracy },
];

/// The ids of the guide's sections, in order.
const SECTIONS: &str = "three-numbers writing reading flops-per-byte disappointments napkin quantization moe kv-cache \
    many-users speculation several-chips prompt-caching sram software what-to-buy macs cheat-sheet";

impl Anchor {
    pub fn find(id: &str) -> Option<Self> {
        let sections = SECTIONS.split(' ').map(|id| Self { id, view: View::How });
        ANCHORS.into_iter().chain(sections).find(|anchor| anchor.id.eq_ignore_ascii_case(id))
    }

    /// `link` with this anchor, if that is a section of the guide and the link has room for it.
    pub fn added_to(self, link: String) -> String {
        let is_kept = self.view == View::How && self.id != "how" && !link.contains('#');
        if is_kept { format!("{link}#{}", self.id) } else { link }
    }
}
