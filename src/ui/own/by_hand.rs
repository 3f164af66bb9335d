//! A model or a chip from typed figures.

use super::{Outcome, adopt, keep, submitting};
use crate::catalog::ChipTemplate;
use crate::import::by_hand;
use crate::report::Block;
use crate::scenario::OwnItems;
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
        let [name, total, active, kv] = [name, total, active, kv].map(Binding::text);
        outcome.set(adopt(app, by_hand::model(&name, &total, &active, &kv)))
    };
    submitting(controls, "Use this model", Box::new(submit))
}

pub fn chip_form(app: App, outcome: Outcome) -> AnyView {
    let [name, memory, bandwidth, compute, family] =
        ["", "", "", "", "geforce"].map(Binding::local);
    let families = ChipTemplate::all().iter().map(|template| template.family);
    let families = grouped(
        &mut families.map(|family| (String::new(), family.id.clone(), family.name.clone())),
    );
    let controls = vec![
        field("Chip name", "", name),
        field("Memory, GB", "24", memory),
        field("Bandwidth, GB/s", "936", bandwidth),
        field("16-bit dense TFLOPS", "71", compute),
        select("Most like", fixed(families), family),
    ];
    let add = move || {
        let [name, memory, bandwidth, compute, family] =
            [name, memory, bandwidth, compute, family].map(Binding::text);
        let chip = Arc::new(by_hand::chip(&name, &memory, &bandwidth, &compute, &family)?);
        let report = vec![Block::note(format!("{} is now in every chart.", chip.name))];
        let item = OwnItems { chips: vec![chip], ..OwnItems::default() };
        app.change(&|scenario| scenario.use_own(&item))?;
        Ok(keep(app, &item, report))
    };
    submitting(controls, "Add this chip", Box::new(move || outcome.set(add())))
}
