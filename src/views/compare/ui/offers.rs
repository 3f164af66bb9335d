//! What would make a machine run the model, one tap each.

use crate::report::{Row, RowResult};
use crate::ui::controls::ActionButton;
use crate::ui::page::use_page;
use crate::views::compare::offers;
use crate::views::compare::request::OFFERS_IN_A_ROW;
use crate::views::compare::rows::row_id;
use leptos::prelude::*;

#[component]
pub fn Offers(row: Memo<Row>) -> impl IntoView {
    let offers = use_page().memo(move |scenario| {
        let (row, setups) = (row.read(), &scenario.compare.setups);
        let is_stopped = matches!(row.result, RowResult::Stopped { .. });
        let setup = setups.iter().find(|setup| is_stopped && row_id(setups, setup) == row.id);
        setup.map(|setup| offers::to_run(scenario, setup)).unwrap_or_default()
    });
    let offer = |action| view! { <ActionButton class="pill" action /> };
    move || offers.get().into_iter().take(OFFERS_IN_A_ROW).map(offer).collect_view()
}
