//! The front page: the app's first screen and the guide's prose, until the app takes their place.

use super::Site;
use super::document::{Document, render};
use crate::scenario::Scenario;
use crate::ui::app::{Frame, provide_page};
use crate::views::accuracy::published::FILES;
use crate::views::compare::ui::TryIt;
use crate::views::guide::{GLOSSARY, PROSE};
use itertools::Itertools;
use leptos::prelude::*;
use std::{fs, io};

pub fn html(site: &Site) -> io::Result<String> {
    let document = Document {
        root: "./",
        title: "Tokenpace: will it run, and how fast?",
        description: "Will this language model run on that machine, how fast, and why? Find a model for \
            your Mac or GPU, or a machine for your budget, from estimates fitted to measured runs.",
        card: "summary_large_image",
        head: &loader(site)?,
        body: &(render(Placeholder) + GLOSSARY),
    };
    Ok(document.html(site))
}

#[component]
fn Placeholder() -> impl IntoView {
    provide_page();
    view! {
        <div id="placeholder">
            <Frame>
                <p id="loading" class="note loading" role="status">
                    "Loading the calculator. It needs JavaScript and WebAssembly; "
                    <a href="#how">"How it works"</a>
                    " reads without them."
                </p>
                <noscript>
                    <p class="notice">
                        "Without JavaScript, this is one fixed example, whatever the link asks. The pages for "
                        <a href="./machine/">"each machine"</a> " and " <a href="./model/">"each model"</a>
                        " need none, and nor does " <a href="#how">"How it works"</a> "."
                    </p>
                </noscript>
                <TryIt />
                <section id="how">
                    <div id="guide" class="prose" inner_html=PROSE.concat()></div>
                </section>
            </Frame>
        </div>
    }
}

/// The tags that start the app. The service worker stores whatever they name.
fn loader(Site { folder, release, .. }: &Site) -> io::Result<String> {
    let files: Vec<_> = fs::read_dir(folder.join(release))?.try_collect()?;
    let code = files.iter().map(|file| format!("./{release}/{}", file.file_name().display()));
    let data = FILES.map(|file| format!("./data/{file}?release={release}"));
    Ok(format!(
        r#"<script type="module" async blocking="render" src="./{release}/loader.js" data-js="./{release}/first.js" data-wasm="./{release}/first_bg.wasm" data-release="{release}" data-default="{default}" data-files="{files}"></script>
<link rel="modulepreload" href="./{release}/early-input.js">"#,
        default = html_escape::encode_double_quoted_attribute(&Scenario::default().link()),
        files = code.sorted().chain(data).join(" "),
    ))
}
