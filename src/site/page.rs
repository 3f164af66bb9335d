//! A page without wasm: a question, and the blocks of a report that answer it.

use super::Site;
use super::document::{Document, render};
use crate::report::{Block, Drawing, Line, Span};
use crate::scenario::{Scenario, View};
use crate::ui::footer::Footer;
use crate::ui::report::{BarList, FixedTable, Spans};
use leptos::prelude::*;
use strum::VariantArray;

/// The site's address, from the page of a machine or a model.
pub const ROOT: &str = "../../";

pub struct StaticPage {
    /// In the site, with a slash at its end.
    pub path: String,
    pub question: String,
    /// A few words, which follow the question in the title.
    pub answer: String,
    /// For search engines and link previews.
    pub description: String,
    /// What the page takes as given.
    pub lead: Line,
    pub sections: Vec<Section>,
}

#[derive(Default)]
pub struct Section {
    pub title: String,
    pub blocks: Vec<Block>,
    /// Other pages, which stand in columns.
    pub index: Vec<Span>,
    /// The words of the button that opens the app, and what it opens on.
    pub opens: Option<(&'static str, Scenario)>,
}

impl Section {
    pub fn new(title: impl Into<String>, blocks: Vec<Block>) -> Self {
        Self { title: title.into(), blocks, ..Self::default() }
    }
}

/// The app's address for a scenario, from the page of a machine or a model.
pub fn app_link(scenario: &Scenario) -> String {
    format!("{ROOT}{}", scenario.link())
}

impl StaticPage {
    pub fn html(&self, site: &Site) -> String {
        let root = &ROOT[..self.path.matches('/').count() * "../".len()];
        let canonical = site
            .address_of(&self.path)
            .map(|href| render(|| view! { <link rel="canonical" href=href /> }));
        let document = Document {
            root,
            title: &format!("{} {}", self.question, self.answer),
            description: &self.description,
            card: "summary",
            head: &canonical.unwrap_or_default(),
            body: &render(|| self.body(root)),
        };
        document.html(site)
    }

    fn body(&self, root: &'static str) -> impl IntoView + use<> {
        let tab = |view: &View| view! { <a href=format!("{root}#{view}")>{view.name()}</a> };
        view! {
            <header>
                <div>
                    <a class="brand" href=root>"Tokenpace"</a>
                    <nav aria-label="Views">{View::VARIANTS.iter().map(tab).collect_view()}</nav>
                </div>
            </header>
            <main class="static">
                <h1>{self.question.clone()}</h1>
                <p class="lead"><Spans line=self.lead.clone() /></p>
                {self.sections.iter().map(section).collect_view()}
            </main>
            <Footer root />
        }
    }
}

fn section(Section { title, blocks, index, opens }: &Section) -> impl IntoView + use<> {
    let entry = |link: &Span| view! { <li><Spans line=link.clone().into() /></li> };
    let index = (!index.is_empty())
        .then(|| view! { <ul class="index">{index.iter().map(entry).collect_view()}</ul> });
    let button = opens.as_ref().map(
        |(words, scenario)| view! { <a class="open-app" href=app_link(scenario)>{*words}</a> },
    );
    view! {
        <section>
            <h2>{title.clone()}</h2>
            {blocks.iter().map(block).collect_view()}
            {index}
            {button}
        </section>
    }
}

/// A plot appears as its table, and what is folded in the app is left out.
fn block(block: &Block) -> AnyView {
    let paragraph =
        |class, line: &Line| view! { <p class=class><Spans line=line.clone() /></p> }.into_any();
    match block {
        Block::Heading(heading) => view! { <h3>{heading.clone()}</h3> }.into_any(),
        Block::Answer(line) => paragraph("answer", line),
        Block::Paragraph(line) | Block::Formula(line) => paragraph("paragraph", line),
        Block::Note(line) => paragraph("note", line),
        Block::Table(table) => view! { <FixedTable table=(**table).clone() /> }.into_any(),
        Block::Chart(chart) => match &chart.drawing {
            Drawing::Bars(bars) => {
                view! { <div class="chart"><BarList bars=bars.clone() /></div> }.into_any()
            }
            Drawing::Plot(_) => view! { <FixedTable table=chart.table.clone() /> }.into_any(),
        },
        Block::Fold(..) => ().into_any(),
    }
}

/// The same words, with each button as a link to what it would make of `scenario`.
pub fn linked(Line(spans): Line, scenario: &Scenario) -> Line {
    let link = |span| match span {
        Span::Action(action) => Span::link(action.text, app_link(&scenario.with(action.changes))),
        other => other,
    };
    Line(spans.into_iter().map(link).collect())
}
