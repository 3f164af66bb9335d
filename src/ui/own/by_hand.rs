//! A model or a chip from typed figures.

use super::{Outcome, adopt, keep, submitting};
use crate::catalog::{Family, Platform, Setup};
use crate::import::by_hand;
use crate::report::Block;
use crate::scenario::{Item, Library};
use crate::ui::app::App;
use crate::ui::view::control::{Binding, field, fixed, grouped, select};
use leptos::prelude::*;
use std::sync::Arc;

pub fn model_form(app: App, outcome: Outcome) -> AnyView {
    let [name, total, active, kv] = [""; 4].map(Binding::local);
    let controls = vec![
        field("Model name", "My model", name),
        field("Total parameters", "120B", total),
        field("Active parameters", "all", active),
        field("KV cache, KiB a token", "typical", kv),
    ];
    let submit = move || {
        outcome.set(adopt(
            app,
            by_hand::model(&name.text(), &total.text(), &active.text(), &kv.text())
                .map_err(|error| error.to_string()),
        ))
    };
    submitting(controls, "Use this model", Box::new(submit))
}

pub fn chip_form(app: App, outcome: Outcome) -> AnyView {
    let [name, memory, bandwidth, compute, family] =
        ["", "", "", "", "geforce"].map(Binding::local);
    let families = Family::all().iter().filter(|it| it.platform != Platform::Sram);
    let families = grouped(&mut families.map(|it| (String::new(), it.id.clone(), it.name.clone())));
    let controls = vec![
        field("Chip name", "", name),
        field("Memory, GB", "24", memory),
        field("Bandwidth, GB/s", "936", bandwidth),
        field("16-bit dense TFLOPS", "71", compute),
        select("Most like", fixed(families), family),
    ];
    let add = move || {
        let chip = by_hand::chip(
            &name.text(),
            &memory.text(),
            &bandwidth.text(),
            &compute.text(),
            &family.text(),
        );
        let chip = Arc::new(chip.map_err(|error| error.to_string())?);
        app.change(&|scenario| {
            scenario.own.add(Item::Chip(chip.clone()));
            scenario.compare(Setup::single(chip.clone()))
        })?;
        let report = vec![Block::note(format!("{} is now in every chart.", chip.name))];
        Ok(keep(app, &Library::of(Item::Chip(chip)), report))
    };
    submitting(controls, "Add this chip", Box::new(move || outcome.set(add())))
}
