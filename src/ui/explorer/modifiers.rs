//! More settings: everything else that moves the numbers.

use crate::catalog::{Engine, Format, FormatKind};
use crate::scenario::Setting;
use crate::ui::app::App;
use crate::ui::view::control::{
    self, Binding, Choices, field, fixed, plain_choices, row, select, when,
};
use leptos::prelude::*;

const KV_FORMATS: [(&str, &str); 4] =
    [("f16", "16-bit"), ("fp8", "FP8"), ("q8_0", "Q8_0"), ("q4_0", "Q4_0")];
const SPLITS: [(&str, &str); 3] =
    [("auto", "Automatic"), ("layer", "By layers"), ("tensor", "By tensors")];
const DRAFTERS: [(&str, &str); 2] = [("model", "A draft model"), ("head", "A built-in head")];

pub fn modifiers(app: App) -> AnyView {
    let bound = move |setting| Binding::setting(app, setting);
    let is_set = move |setting| Memo::new(move |_| !app.settings().is_default(setting));
    let drafts = move || {
        let size = move || field("Draft size, % of active", "", bound(Setting::DraftSize));
        let by_model = Memo::new(move |_| app.settings().is_default(Setting::Drafter));
        vec![
            field("Chance of acceptance", "0.7", bound(Setting::Accept)),
            select("Drafted by", fixed(plain_choices(&DRAFTERS)), bound(Setting::Drafter)),
            when(by_model, Box::new(size)),
        ]
        .into_any()
    };
    let ram_speed = move || field("RAM bandwidth, GB/s", "", bound(Setting::RamSpeed));
    let group = |legend: &'static str, controls| {
        view! { <fieldset class="group"><legend>{legend}</legend>{row("fields", controls)}</fieldset> }.into_any()
    };
    vec![
        group(
            "Software",
            vec![
                select("Weight format", fixed(formats()), bound(Setting::Precision)),
                select("KV cache format", fixed(plain_choices(&KV_FORMATS)), bound(Setting::Kv)),
                select("Engine", fixed(engines()), bound(Setting::Engine)),
            ],
        ),
        group(
            "Load",
            vec![
                field("Users at once", "", bound(Setting::Users)),
                field("Cached tokens", "", bound(Setting::Cached)),
            ],
        ),
        group(
            "Speculative decoding",
            vec![
                field("Draft tokens (0 is off)", "", bound(Setting::Draft)),
                when(is_set(Setting::Draft), Box::new(drafts)),
            ],
        ),
        group(
            "More memory",
            vec![
                select(
                    "Split of linked chips",
                    fixed(plain_choices(&SPLITS)),
                    bound(Setting::Split),
                ),
                field("Offload RAM, GB (0 is off)", "", bound(Setting::Offload)),
                when(is_set(Setting::Offload), Box::new(ram_speed)),
            ],
        ),
    ]
    .into_any()
}

fn formats() -> Choices {
    let entry = |format: &Format| {
        let group = match format.kind {
            FormatKind::Width => "Each engine's usual",
            FormatKind::Float | FormatKind::Mxfp4 => "Any engine",
            FormatKind::Gguf => "llama.cpp and Ollama",
            FormatKind::Mlx => "MLX",
            FormatKind::Server => "Server engines",
        };
        (group.into(), format.id.clone(), format.name.clone())
    };
    control::grouped(&mut Format::all().iter().map(entry))
}

fn engines() -> Choices {
    let named = Engine::CHOICES.map(|engine| (engine.to_string(), engine.name().into()));
    vec![(String::new(), [&[("auto".into(), "Automatic".into())], &named[..]].concat())]
}
