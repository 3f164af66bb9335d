//! A benchmark's runs before they are kept: what they are of, how they compare, and any doubts.

use super::previews::DiscardButton;
use super::stage::Desk;
use crate::catalog::{Engine, Phase, Split};
use crate::plan::checkup::{Answers, Checkup, Doubt, Draft, DraftError, Gap};
use crate::report::suggestions::NamedModel;
use crate::report::{Block, own};
use crate::scenario::saved::Saved;
use crate::text::{figure, listed};
use crate::ui::controls::{Choice, Select};
use crate::ui::messages::Warnings;
use crate::ui::problem::Problem;
use crate::ui::report::Report;
use crate::ui::settings::{MachineSearch, ModelSearch, formats, kv_formats, ram_kinds};
use itertools::Itertools;
use leptos::prelude::*;

type Question = (Phase, Option<Doubt>);

/// What follows from a draft's answers.
#[derive(Clone, Default, PartialEq)]
struct Review {
    gaps: Vec<Gap>,
    problem: Option<String>,
    reservations: Vec<String>,
    checkups: Vec<Checkup>,
}

impl Review {
    fn of(draft: &Draft) -> Self {
        let review = Self { gaps: draft.gaps(), ..Self::default() };
        match draft.runs() {
            Ok(found) => Self {
                reservations: own::reservations(&found),
                checkups: found.runs.iter().filter_map(Checkup::of).collect(),
                ..review
            },
            // The line that asks for them says so.
            Err(DraftError::NoMachine | DraftError::NoModel) => review,
            Err(cause @ DraftError::UnlistedMachine(_)) => {
                let cure = "Add it under “Type a chip's figures”, and then choose it here.";
                Self { problem: Some(format!("{cause} {cure}")), ..review }
            }
            Err(cause) => Self { problem: Some(cause.to_string()), ..review },
        }
    }
}

#[component]
pub fn RunsPreview(desk: Desk, draft: Draft) -> impl IntoView {
    let (read_as, draft) = (own::read_as(&draft), RwSignal::new(draft));
    let review = Memo::new(move |_| Review::of(&draft.read()));
    let vouched = RwSignal::new(Vec::<Question>::new());
    // Other answers raise other questions, and outdate any refusal.
    let start_again = move || {
        vouched.set(Vec::new());
        desk.outcome.say(Ok(Vec::new()));
    };
    Effect::watch(move || draft.track(), move |(), _, _| start_again(), false);
    let asking =
        move || match listed(review.read().gaps.iter().map(|&gap| own::gap(gap)).unique(), "or") {
            gaps if gaps.is_empty() => " Check that these are right.".into(),
            gaps => format!(" The output does not say {gaps}, so choose below."),
        };
    let questions = move || {
        let checkups = &review.read().checkups;
        let ask = |runs: Vec<&Checkup>| {
            view! { <QuestionBox question=runs[0].question() text=own::question(&runs) vouched /> }
        };
        Checkup::questioned(checkups).into_iter().map(ask).collect_view()
    };
    let keep = move |_| match trusted(&draft.read_untracked(), &vouched.read_untracked()) {
        Ok((runs, report)) => desk.keep(&runs, report),
        Err(problem) => desk.outcome.say(Err(problem)),
    };
    view! {
        <p>{read_as} {asking}</p>
        <AnswerFields draft review />
        <p class="problem" role="alert">
            {move || review.get().problem}
        </p>
        <Warnings texts=Signal::derive(move || review.get().reservations) />
        <Report blocks=Signal::derive(move || own::is_it_slow(&review.read().checkups)) />
        {questions}
        <div class="buttons">
            <button class="solid" on:click=keep>
                "Use these runs"
            </button>
            <DiscardButton desk />
        </div>
    }
}

/// The runs that raise no doubt or that the user vouched for, and what to say once they are kept.
fn trusted(draft: &Draft, vouched: &[Question]) -> Result<(Saved, Vec<Block>), Problem> {
    let is_trusted =
        |checkup: &Checkup| checkup.doubt.is_none() || vouched.contains(&checkup.question());
    let checked = draft.runs()?.runs.into_iter().filter_map(|own| Some((Checkup::of(&own)?, own)));
    let (checkups, runs): (Vec<_>, Vec<_>) = checked.filter(|(it, _)| is_trusted(it)).unzip();
    if runs.is_empty() {
        let text = "No run would be used. Correct the answers, or tick those that you trust.";
        return Err(Problem(text.into()));
    }
    let report =
        [vec![Block::Paragraph(own::in_force(&runs).into())], own::is_it_slow(&checkups)].concat();
    Ok((Saved::Runs { name: String::new(), runs }, report))
}

#[component]
fn QuestionBox(
    question: Question,
    text: String,
    vouched: RwSignal<Vec<Question>>,
) -> impl IntoView {
    let toggle = move |event| {
        let mut vouched = vouched.write();
        vouched.retain(|other| *other != question);
        vouched.extend(event_target_checked(&event).then_some(question));
    };
    view! {
        <div class="question" role="group" aria-label="A questioned run">
            <p>{text}</p>
            <label>
                <input type="checkbox" prop:checked=move || vouched.read().contains(&question) on:change=toggle />
                "It is right; use it"
            </label>
        </div>
    }
}

#[component]
fn AnswerFields(draft: RwSignal<Draft>, review: Memo<Review>) -> impl IntoView {
    let lacks = move |gap| move || review.read().gaps.contains(&gap);
    let name = move |of: fn(&Answers) -> Option<String>| {
        Signal::derive(move || of(&draft.read().answers).unwrap_or_default())
    };
    let pick_model = move |NamedModel { model, format }| {
        let mut draft = draft.write();
        draft.choose_model(model);
        draft.answers.format = format.unwrap_or(draft.answers.format);
    };
    let engines = || Choice::list(Engine::CHOICES.map(|engine| (engine, engine.name())));
    let depths = || {
        let about = |tokens: u32| Choice::new(tokens, format!("About {}", figure::whole(tokens)));
        let later = [2_000, 4_000, 8_000, 16_000, 32_000, 64_000, 128_000].map(about);
        [Choice::new(0, "None")].into_iter().chain(later).collect()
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
                <Answer label="Its engine" choices=engines() draft field=|it| &mut it.engine />
            </Show>
            <Show when=lacks(Gap::Kv)>
                <Answer label="Its KV cache" choices=kv_formats() draft field=|it| &mut it.kv />
            </Show>
            <Show when=lacks(Gap::Split)>
                <Answer label="Its split" choices=splits() draft field=|it| &mut it.split />
            </Show>
            <Show when=lacks(Gap::Depth)>
                <Answer label="Tokens before it" choices=depths() draft field=|it| &mut it.earlier_tokens />
            </Show>
            <Show when=lacks(Gap::Ram)>
                <Answer
                    label="Its system RAM"
                    choices=ram_kinds(draft.read_untracked().answers.ram_gb_per_s)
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
    view! { <Select label choices value on_change=move |new| *field(&mut draft.write().answers) = new /> }
}
