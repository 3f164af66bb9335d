//! Native, labelled controls.

use super::dynamic;
use crate::scenario::{Change, Setting};
use crate::text::figure;
use crate::ui::app::App;
use crate::ui::clicks::changing;
use crate::ui::problem::Problem;
use leptos::prelude::*;

/// Slider positions for each doubling.
const STEPS: u32 = 8;

/// A value as text, and the way to change it.
#[derive(Clone, Copy)]
pub struct Binding {
    pub value: Memo<String>,
    set: Callback<String, Result<(), Problem>>,
    /// When to give up refused or unread text, besides when the value changes.
    moved_on: Option<Trigger>,
}

impl Binding {
    pub fn new(
        value: impl Fn() -> String + Send + Sync + 'static,
        set: impl Fn(String) -> Result<(), Problem> + Send + Sync + 'static,
    ) -> Self {
        Self { value: Memo::new(move |_| value()), set: Callback::new(set), moved_on: None }
    }

    pub fn setting(app: App, setting: Setting) -> Self {
        Self::new(move || app.get(setting), move |text| app.set(setting, &text)).following(app)
    }

    /// Gives up refused or unread text once the scenario is replaced.
    pub fn following(self, app: App) -> Self {
        Self { moved_on: Some(app.replaced), ..self }
    }

    /// A value of a form, which is not part of the scenario.
    pub fn local(start: &str) -> Self {
        let held = RwSignal::new(start.to_owned());
        Self::new(
            move || held.get(),
            move |text| {
                held.set(text);
                Ok(())
            },
        )
    }

    pub fn text(self) -> String {
        self.value.get_untracked()
    }

    pub fn put(self, text: String) {
        self.set.run(text).ok();
    }

    /// A handler that passes typed text on, and the reason that it was last refused.
    fn guarded(self) -> (impl Fn(web_sys::Event) + Copy, RwSignal<Option<Problem>>) {
        let problem = RwSignal::new(None::<Problem>);
        Effect::new(move || {
            self.value.track();
            self.moved_on.iter().for_each(Track::track);
            problem.maybe_update(|problem| problem.take().is_some());
        });
        (
            move |event: web_sys::Event| {
                problem.set(self.set.run(event_target_value(&event)).err())
            },
            problem,
        )
    }
}

/// A group's heading, which may be empty, and its values with their labels.
pub type Choices = Vec<(String, Vec<(String, String)>)>;

pub fn plain_choices(choices: &[(&str, &str)]) -> Choices {
    vec![(
        String::new(),
        choices.iter().map(|&(value, label)| (value.into(), label.into())).collect(),
    )]
}

/// Gathers `(group, value, label)` under groups, in order of first appearance.
pub fn grouped(entries: &mut dyn Iterator<Item = (String, String, String)>) -> Choices {
    let mut groups = Choices::new();
    for (group, value, label) in entries {
        match groups.iter_mut().find(|known| known.0 == group) {
            Some(known) => known.1.push((value, label)),
            None => groups.push((group, vec![(value, label)])),
        }
    }
    groups
}

pub fn button(
    label: &'static str,
    class: &'static str,
    act: impl Fn() + Send + Sync + 'static,
) -> AnyView {
    named_button(label.into(), None, class, Box::new(act))
}

/// `name` is for screen readers, where several buttons have one label.
pub fn named_button(
    label: String,
    name: Option<String>,
    class: &'static str,
    act: Box<dyn Fn() + Send + Sync>,
) -> AnyView {
    view! { <button type="button" class=class aria-label=name on:click=move |_| act()>{label}</button> }.into_any()
}

/// A row of controls that wraps.
pub fn row(class: &'static str, controls: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{controls}</div> }.into_any()
}

/// Shows `content` while `holds` is true.
pub fn when(holds: Memo<bool>, content: Box<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
    dynamic(Box::new(move || holds.get().then(|| untrack(&content)).into_any()))
}

pub fn note(text: &'static str) -> AnyView {
    view! { <p class="note">{text}</p> }.into_any()
}

fn labelled(label: String, control: AnyView, problem: RwSignal<Option<Problem>>) -> AnyView {
    let sentence = |Problem(problem)| format!("{}.", problem.trim_end_matches('.'));
    let message = dynamic(Box::new(move || problem.get().map(sentence).into_any()));
    view! {
        <div class="field">
            <label><span>{label}</span>{control}</label>
            <span class="problem" role="alert">{message}</span>
        </div>
    }
    .into_any()
}

pub fn field(label: &'static str, hint: &'static str, binding: Binding) -> AnyView {
    let (typed, problem) = binding.guarded();
    let node = NodeRef::<leptos::html::Input>::new();
    // Refused text stays, to be mended.
    Effect::new(move || {
        binding.moved_on.iter().for_each(Track::track);
        if let Some(input) = node.get().filter(|_| problem.read().is_none()) {
            let text = binding.value.get();
            input.set_value(&text.parse::<u32>().map_or(text, figure::whole));
        }
    });
    let invalid = move || problem.read().is_some().then_some("true");
    let input = view! {
        <input type="text" autocomplete="off" spellcheck="false" placeholder=hint
            aria-invalid=invalid node_ref=node on:change=typed />
    };
    labelled(label.into(), input.into_any(), problem)
}

pub fn text_area(label: &'static str, binding: Binding) -> AnyView {
    let (typed, problem) = binding.guarded();
    let area = view! { <textarea rows="4" spellcheck="false" prop:value=move || binding.value.get() on:input=typed></textarea> };
    labelled(label.into(), area.into_any(), problem)
}

pub fn select(label: &str, choices: Memo<Choices>, binding: Binding) -> AnyView {
    let (chosen, problem) = binding.guarded();
    let node = NodeRef::<leptos::html::Select>::new();
    // A refused choice, or new options, must not leave the box showing another value.
    Effect::new(move || {
        choices.track();
        problem.track();
        let value = binding.value.get();
        node.get().inspect(|select| select.set_value(&value));
    });
    let option = |(value, label): (String, String)| view! { <option value=value>{label}</option> };
    let group = move |(heading, options): (String, Vec<_>)| {
        let options = options.into_iter().map(option).collect_view();
        match heading.is_empty() {
            true => options.into_any(),
            false => view! { <optgroup label=heading>{options}</optgroup> }.into_any(),
        }
    };
    let options =
        dynamic(Box::new(move || choices.get().into_iter().map(group).collect_view().into_any()));
    labelled(
        label.into(),
        view! { <select node_ref=node on:change=chosen>{options}</select> }.into_any(),
        problem,
    )
}

pub fn fixed(choices: Choices) -> Memo<Choices> {
    Memo::new(move |_| choices.clone())
}

pub fn radios(legend: &'static str, choices: &'static [(&str, &str)], binding: Binding) -> AnyView {
    let radio = |&(value, label): &'static (&str, &str)| {
        let checked = move || *binding.value.read() == value;
        let input = view! {
            <input type="radio" name=legend value=value prop:checked=checked on:change=move |_| binding.put(value.into()) />
        };
        view! { <label>{input}<span>{label}</span></label> }
    };
    view! {
        <fieldset class="radios">
            <legend>{legend}</legend>
            <div>{choices.iter().map(radio).collect_view()}</div>
        </fieldset>
    }
    .into_any()
}

/// A logarithmic slider between two powers of two, with a field that takes any count.
pub fn slider(label: &'static str, powers: (u32, u32), binding: Binding) -> AnyView {
    let tokens = move || binding.value.read().parse().unwrap_or(1u32).max(1);
    let position = move || {
        let power = tokens().ilog2();
        let part = (f64::from(tokens()) / f64::from(1u32 << power) - 1.0) * f64::from(STEPS);
        power * STEPS + part.round() as u32
    };
    let node = NodeRef::<leptos::html::Input>::new();
    let held = move || node.get_untracked().map_or(0, |input| input.value_as_number() as u32);
    let moved = move |_| {
        let position = held();
        binding.put((((STEPS + position % STEPS) << (position / STEPS)) / STEPS).to_string());
    };
    Effect::new(move || {
        let moved_elsewhere = |_: &_| held() != position();
        node.get()
            .filter(moved_elsewhere)
            .inspect(|input| input.set_value_as_number(position().into()));
    });
    let spoken = move || figure::counted(tokens(), "token");
    view! {
        <div class="slider">
            {field(label, "", binding)}
            <div>
                <input type="range" aria-label=format!("{label} slider") aria-valuetext=spoken
                    min=(powers.0 * STEPS).to_string() max=(powers.1 * STEPS).to_string()
                    node_ref=node on:input=moved />
            </div>
        </div>
    }
    .into_any()
}

/// Buttons that each make some changes, pressed while the scenario agrees with them.
pub fn presets(
    app: App,
    label: &'static str,
    presets: [(&'static str, Vec<Change>); 3],
) -> AnyView {
    let preset = |(name, changes): (&'static str, Vec<Change>)| {
        let click = changing(app, changes.clone(), false);
        let agrees = move || changes.iter().all(|change| app.scenario.read().agrees_with(change));
        let pressed = move || if agrees() { "true" } else { "false" };
        view! { <button type="button" data-changes aria-pressed=pressed on:click=click>{name}</button> }
    };
    view! {
        <fieldset class="presets">
            <legend>{label}</legend>
            <div>{presets.into_iter().map(preset).collect_view()}</div>
        </fieldset>
    }
    .into_any()
}
