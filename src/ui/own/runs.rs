//! The user's llama-bench output: read it, confirm the chip and model, and let it correct the estimates.

use super::{Outcome, file_zone, keep, submitting};
use crate::catalog::{Chip, Model};
use crate::import::bench::{self, Bench, BenchError};
use crate::import::read_text;
use crate::report::{Block, own};
use crate::scenario::{OwnItems, OwnRun};
use crate::text::{figure, quoted};
use crate::ui::app::App;
use crate::ui::browser::file::Picked;
use crate::ui::explorer::{chip_choices, model_choices};
use crate::ui::problem::Problem;
use crate::ui::view::control::{Binding, button, row, select, text_area, when};
use crate::ui::view::live;
use leptos::prelude::*;
use leptos::task::spawn_local;

pub fn form(app: App, outcome: Outcome) -> AnyView {
    let [pasted, chip, model] = [""; 3].map(Binding::local);
    let bench = RwSignal::new(None::<Bench>);
    let runs = move || {
        let own = &app.scenario.read_untracked().own;
        Some(confirmed(own, bench.read().as_ref()?, &chip.value.read(), &model.value.read()))
    };
    Effect::new(move || {
        if let Some(runs) = runs() {
            outcome.set(comparison(bench.get_untracked(), runs));
        }
    });
    let read = move |output: Result<Bench, BenchError>| match output {
        Ok(read) => {
            let guess = read.model(&app.scenario.read_untracked().own.models);
            let guess = guess.unwrap_or(app.scenario.read_untracked().workload.model.clone());
            app.update(|scenario| scenario.own.add_model(&guess));
            chip.put(read.chip().map(|chip| chip.id.clone()).unwrap_or_default());
            model.put(guess.id.clone());
            bench.set(Some(read));
        }
        Err(cause) => {
            bench.set(None);
            outcome.set(Err(cause.into()));
        }
    };
    let read_file = move |files: Vec<Picked>| {
        spawn_local(async move {
            let Some(file) = files.first() else { return };
            let text = read_text(file).await.map_err(BenchError::Read);
            if !outcome.is_disposed() {
                read(text.and_then(|text| bench::read(&text)));
            }
        });
    };
    let accept = move || {
        let runs: Option<Result<Vec<OwnRun>, Problem>> = untrack(runs);
        if let Some(runs) = runs {
            outcome.set(runs.and_then(|runs| put_in_force(app, &runs)));
        }
    };
    let confirm = move || {
        let controls = vec![
            select("Chip of these runs", chip_choices(app, "Choose the chip…"), chip),
            select("Model of these runs", model_choices(app), model),
            button("Use these runs", "solid", accept),
        ];
        row("fields", controls)
    };
    vec![
        live(app, own::how_to_test),
        submitting(
            vec![text_area("Paste llama-bench's output", pasted)],
            "Read",
            Box::new(move || read(bench::read(&pasted.text()))),
        ),
        file_zone("Or choose or drop a file of it", read_file),
        when(Memo::new(move |_| bench.read().is_some()), Box::new(confirm)),
    ]
    .into_any()
}

fn confirmed(
    own: &OwnItems,
    bench: &Bench,
    chip: &str,
    model: &str,
) -> Result<Vec<OwnRun>, Problem> {
    let device = match bench.details.device.as_str() {
        "" => "The output names no chip".into(),
        name => format!("The catalog has no chip named {}", quoted(name)),
    };
    let unknown = format!("{device}. Choose the chip above, or add it first under “Chip”.");
    let chip = Chip::find(chip, &own.chips).ok_or(Problem(unknown))?;
    let model = Model::find(model, &own.models).ok_or(Problem("Choose the model.".into()))?;
    let unusable = |cause| Problem(format!("These runs cannot be used: {cause}."));
    bench
        .rows(&chip, &model)?
        .into_iter()
        .map(|row| OwnRun::new(row, own).map_err(unusable))
        .collect()
}

fn comparison(
    bench: Option<Bench>,
    runs: Result<Vec<OwnRun>, Problem>,
) -> Result<Vec<Block>, Problem> {
    let runs = runs?;
    let notes =
        bench.iter().flat_map(|bench| &bench.left_out).map(|why| Block::note(why.to_string()));
    let count = figure::counted(runs.len() as u32, "run");
    let ask = Block::note(format!("Read {count}. Check the chip and the model, then use them."));
    Ok([ask, Block::table(own::compared(&runs))].into_iter().chain(notes).collect())
}

fn put_in_force(app: App, runs: &[OwnRun]) -> Result<Vec<Block>, Problem> {
    app.change(&|scenario| scenario.use_runs(runs))?;
    let mut item = OwnItems::default();
    runs.iter().for_each(|run| item.add_run(run));
    let report = vec![
        Block::note("Your runs now set the level for this chip."),
        Block::table(own::compared(runs)),
    ];
    Ok(keep(app, &item, report))
}
