//! The steps to a first answer, each to copy, and what a person may want next.

use crate::catalog::Os;
use crate::command::{Command, Step};
use crate::report::Action;
use crate::scenario::Change;
use crate::ui::controls::{Fold, Presets};
use crate::ui::copy::{Copier, CopyStatus, use_copier};
use crate::ui::lazy::{Lazy, Part};
use crate::ui::messages::Loading;
use crate::ui::report::Report;
use crate::views::recipe::check_speed;
use leptos::prelude::*;

#[component]
pub fn Recipe(command: Memo<Option<Command>>) -> impl IntoView {
    let copier = use_copier();
    Effect::watch(move || command.track(), move |(), _, _| copier.reset(), false);
    let text = move |of: fn(&Command) -> String| command.read().as_ref().map(of);
    let steps = move |of: fn(&Command) -> Vec<Step>| {
        Memo::new(move |_| command.read().as_ref().map(of).unwrap_or_default())
    };
    let (start, in_lm_studio, for_agents) = (
        steps(|it| it.steps().collect()),
        steps(|it| it.in_lm_studio.clone()),
        steps(|it| it.for_agents.clone()),
    );
    let benchmark = steps(|it| Vec::from_iter(it.benchmark.clone()));
    let system = |os: Os| Action::new(os.name(), [Change::Os(os)]);
    view! {
        <Show when=move || command.read().is_some()>
            <section class="command">
                <h3>{move || text(Command::title)}</h3>
                <CopyStatus copier />
                <Show when=move || command.read().as_ref().is_some_and(|it| it.candidate.setup.chip.is_in_a_pc())>
                    <Presets label="System" presets=[Os::Linux, Os::Windows].map(system).into() />
                </Show>
                <Steps steps=start copier />
                <p class="note">{move || text(Command::explanation)}</p>
                <div class="further-steps">
                    <Show when=move || !for_agents.read().is_empty()>
                        <Fold title="Connect your agent"><Steps steps=for_agents copier /></Fold>
                    </Show>
                    <Show when=move || !in_lm_studio.read().is_empty()>
                        <Fold title="Or use LM Studio"><Steps steps=in_lm_studio copier /></Fold>
                    </Show>
                    <Fold title="Check my speed">
                        <Steps steps=benchmark copier />
                        <Lazy part=Part::SpeedCheck { command } fallback=Loading />
                    </Fold>
                </div>
            </section>
        </Show>
    }
}

#[component]
fn Steps(steps: Memo<Vec<Step>>, copier: Copier) -> impl IntoView {
    let code = move |line: String| {
        // A line breaks between words, and not at the hyphens of a flag.
        let word = |word: &str| view! { <span>{word.to_owned()}</span> " " };
        let words = line.split(' ').map(word).collect_view();
        view! {
            <code>{words}</code>
            <button class="plain" on:click=move |_| copier.copy(line.clone())>
                "Copy"
                <span class="unseen">" the command"</span>
            </button>
        }
    };
    let step = move |Step { purpose, line }| view! { <li><p>{purpose}</p> {line.map(code)}</li> };
    view! { <ol>{move || steps.get().into_iter().map(step).collect_view()}</ol> }
}

#[component]
pub fn SpeedCheck(command: Memo<Option<Command>>) -> impl IntoView {
    let (typed, asked) = (RwSignal::new(String::new()), RwSignal::new(None::<String>));
    let answer =
        Memo::new(move |_| Some(check_speed(command.read().as_ref()?, asked.read().as_ref()?)));
    view! {
        <div class="speed-check">
            <label>
                "What it printed, or just your speed"
                <textarea
                    rows="2"
                    placeholder="7 tokens/s"
                    spellcheck="false"
                    on:input=move |event| typed.set(event_target_value(&event))
                ></textarea>
            </label>
            <button class="plain" on:click=move |_| asked.set(Some(typed.get()))>"Check"</button>
        </div>
        <p class="problem" role="alert">{move || answer.get()?.err()}</p>
        <div aria-live="polite">
            <Report blocks=Signal::derive(move || answer.get().and_then(Result::ok).unwrap_or_default()) />
        </div>
    }
}
