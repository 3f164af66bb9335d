//! A benchmark's runs before they are kept: what they are of, how they compare, and any doubts.

use super::answers::AnswerFields;
use super::previews::DiscardButton;
use super::stage::{Desk, Stage};
use crate::report::Block;
use crate::scenario::saved::Saved;
use crate::text::listed;
use crate::ui::controls::is_repeat;
use crate::ui::messages::Warnings;
use crate::ui::page::use_page;
use crate::ui::problem::Problem;
use crate::ui::report::Report;
use crate::views::own;
use crate::views::own::checkup::{Checkup, Draft, DraftError, Gap, Question, to_keep};
use itertools::Itertools;
use leptos::ev::MouseEvent;
use leptos::prelude::*;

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
    let has_later_models = !draft.bench.later_models.is_empty();
    let (read_as, draft) = (own::read_as(&draft), RwSignal::new(draft));
    let review = Memo::new(move |_| Review::of(&draft.read()));
    let vouched = RwSignal::new(Vec::<Question>::new());
    // Other answers raise other questions, and outdate any refusal.
    let start_again = move || {
        vouched.set(Vec::new());
        desk.stage.update_untracked(|stage| *stage = Stage::Runs(draft.get_untracked().into()));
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
    // The next model's buttons take the place of these, so a double click must count once.
    let keep = move |event: MouseEvent| {
        let Some(draft) = draft.try_get_untracked().filter(|_| !is_repeat(&event)) else { return };
        match kept(&draft, &vouched.get_untracked()) {
            Ok((runs, report)) => desk.keep_runs(&draft, &runs, report),
            Err(problem) => desk.outcome.say(Err(problem)),
        }
    };
    let skip = move |event: MouseEvent| {
        if let Some(draft) = draft.try_get_untracked().filter(|_| !is_repeat(&event)) {
            desk.outcome.say(Ok(Vec::new()));
            desk.turn_to_next_model(&draft);
        }
    };
    let skip_button = has_later_models.then(|| {
        view! {
            <button class="plain" on:click=skip>
                "Skip this model"
            </button>
        }
    });
    view! {
        <p>{read_as} {asking}</p>
        <AnswerFields draft gaps=Signal::derive(move || review.read().gaps.clone()) />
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
            {skip_button}
            <DiscardButton desk />
        </div>
    }
}

/// All of the runs, and what to say once they are kept.
fn kept(draft: &Draft, vouched: &[Question]) -> Result<(Saved, Vec<Block>), Problem> {
    let runs = to_keep(draft.runs()?.runs, vouched);
    if runs.is_empty() {
        return Err(Problem("Every run was left out, so there is none to use.".into()));
    }
    let report = vec![
        Block::Paragraph(own::in_force(&runs).into()),
        Block::Paragraph(
            format!("Is my machine slow? {}", Block::headline(&own::diagnosis(&runs))).into(),
        ),
        Block::note("The whole answer is under the machines' rows, and Share gives it."),
    ];
    Ok((Saved::Runs { name: String::new(), runs }, report))
}

/// What the runs in force say of the user's machine. It follows the scenario, so a link shows it.
#[component]
pub fn Diagnosis() -> impl IntoView {
    let runs = use_page().memo(|scenario| scenario.own.runs.clone());
    let blocks = Memo::new(move |_| own::diagnosis(&runs.read()));
    view! {
        <div class="diagnosis" hidden=move || blocks.read().is_empty()>
            <Report blocks />
        </div>
    }
}

#[component]
fn QuestionBox(
    question: Question,
    text: String,
    vouched: RwSignal<Vec<Question>>,
) -> impl IntoView {
    let is_vouched = move || vouched.read().contains(&question);
    let toggle = move |event| {
        let mut vouched = vouched.write();
        vouched.retain(|other| *other != question);
        vouched.extend(event_target_checked(&event).then_some(question));
    };
    view! {
        <div class="question" role="group" aria-label="A questioned run">
            <p>{text}</p>
            <label>
                <input type="checkbox" prop:checked=is_vouched on:change=toggle />
                "It is right; correct the estimates by it"
            </label>
        </div>
    }
}
