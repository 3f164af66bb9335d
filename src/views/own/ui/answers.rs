//! The fields that ask for what a benchmark's output does not say.

use crate::catalog::{Engine, Split};
use crate::report::suggestions::NamedModel;
use crate::text::figure;
use crate::ui::controls::{Choice, Select};
use crate::ui::settings::{MachineSearch, ModelSearch, formats, kv_formats, ram_kinds};
use crate::views::own::checkup::{Answers, Draft, Gap};
use leptos::prelude::*;

#[component]
pub fn AnswerFields(draft: RwSignal<Draft>, gaps: Signal<Vec<Gap>>) -> impl IntoView {
    let lacks = move |gap| move || gaps.read().contains(&gap);
    let name = move |of: fn(&Answers) -> Option<String>| {
        Signal::derive(move || of(&draft.read().answers).unwrap_or_default())
    };
    let pick_model = move |NamedModel { model, format }| {
        let mut draft = draft.write();
        draft.choose_model(model);
        draft.answers.format = format.unwrap_or(draft.answers.format);
    };
    let engines = || Choice::list(Engine::CHOICES.map(|engine| (engine, engine.name())));
    let about = |tokens: u32| Choice::new(tokens, format!("About {}", figure::whole(tokens)));
    let lengths = move || Vec::from([100, 250, 500, 1_000, 2_000, 4_000, 8_000].map(about));
    let depths = move || {
        let later = [2_000, 4_000, 8_000, 16_000, 32_000, 64_000, 128_000].map(about);
        [Choice::new(0, "None")].into_iter().chain(later).collect()
    };
    let rams = move || {
        let answers = &draft.read_untracked().answers;
        ram_kinds(answers.ram_gb_per_s, answers.machine.as_ref().map(|setup| &*setup.chip))
    };
    let splits = || Choice::list([(Split::Layer, "By layers"), (Split::Tensor, "By tensors")]);
    view! {
        <div class="fields">
            <MachineSearch
                label="Machine that ran it"
                placeholder="4070, 2x 3090, M4 Pro…"
                chosen=name(|answers| Some(answers.machine.as_ref()?.full_name()))
                on_pick=move |machine| draft.write().answers.machine = Some(machine)
            />
            <ModelSearch
                label="Model that ran"
                chosen=name(|answers| Some(answers.model.as_ref()?.name.clone()))
                on_pick=pick_model
            />
            <Answer label="Its format" choices=formats() draft field=|it| &mut it.format />
            <Show when=lacks(Gap::Engine)>
                <Select
                    label="Its engine"
                    choices=engines()
                    value=Signal::derive(move || draft.read().answers.engine)
                    on_change=move |engine| draft.write().choose_engine(engine)
                />
            </Show>
            <Show when=lacks(Gap::Kv)>
                <Answer label="Its KV cache" choices=kv_formats() draft field=|it| &mut it.kv />
            </Show>
            <Show when=lacks(Gap::Split)>
                <Answer label="Its split" choices=splits() draft field=|it| &mut it.split />
            </Show>
            <Show when=lacks(Gap::Depth)>
                <Answer
                    label="Tokens before it"
                    choices=depths()
                    draft
                    field=|it| &mut it.earlier_tokens
                />
            </Show>
            <Show when=lacks(Gap::Length)>
                <Answer
                    label="Tokens in its answer"
                    choices=lengths()
                    draft
                    field=|it| &mut it.answer_tokens
                />
            </Show>
            <Show when=lacks(Gap::Ram)>
                <Answer
                    label="Its system RAM"
                    choices=rams()
                    draft
                    field=|it| &mut it.ram_gb_per_s
                />
            </Show>
        </div>
    }
}

#[component]
fn Answer<T>(
    label: &'static str,
    choices: Vec<Choice<T>>,
    draft: RwSignal<Draft>,
    field: fn(&mut Answers) -> &mut T,
) -> impl IntoView
where
    T: Copy + PartialEq + Send + Sync + 'static,
{
    let value = Signal::derive(move || *field(&mut draft.read().answers.clone()));
    let on_change = move |new| *field(&mut draft.write().answers) = new;
    view! { <Select label choices value on_change /> }
}
