//! What would make a machine run the model, one tap each.

use crate::report::comparison::{Row, Standing};
use crate::report::explorer::OFFERS_IN_A_ROW;
use crate::report::offers;
use crate::ui::controls::ActionButton;
use crate::ui::page::use_page;
use leptos::prelude::*;

#[component]
pub fn Offers(row: Memo<Row>) -> impl IntoView {
    let offers = use_page().memo(move |scenario| match &*row.read() {
        Row { setup, standing: Standing::Stopped { .. }, .. } => offers::to_run(scenario, setup),
        _ => Vec::new(),
    });
    let offer = |action| view! { <ActionButton class="pill" action /> };
    move || offers.get().into_iter().take(OFFERS_IN_A_ROW).map(offer).collect_view()
}
