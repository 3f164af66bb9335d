//! Price against speed, and the shortlist as bars.

use super::listing::{self, role_name};
use super::{BuySearch, Order, names, reasons};

use crate::report::bars::{self, Keys};
use crate::report::{
    Axis, Bar, Bars, Block, Cell, Choice, Hue, Mark, Plot, Series, Span, Table, Zone, cells,
};
use crate::scenario::Change;
use crate::search::{Asked, Offer, Step};
use crate::text::figure;

/// A dearer machine is on the frontier if it takes at most this share of the last one's time.
const A_STEP_FASTER: f64 = 0.85;

/// The machines that are fast enough, and that no cheaper one nearly keeps up with. The pick and the
/// open machine are drawn too, and the table has them all. `None` where there are fewer than two.
pub fn frontier(search: &BuySearch, open: Option<&Asked>) -> Option<Block> {
    let open = open.map(|asked| &asked.setup);
    let (needs, pick) = (search.buyer.needs, search.pick().map(|pick| pick.setup()));
    let place = |it: &Offer| (it.bill.known_part(), it.time().0);
    let by_price = search.sound.iter().filter(|it| it.bill.step != Step::Keep);
    let (mut line, mut points): (Vec<(f64, f64)>, Vec<&Offer>) = (Vec::new(), Vec::new());
    for machine in by_price.clone() {
        let is_a_step = line.last().is_none_or(|last| machine.time().0 < last.1 * A_STEP_FASTER);
        let is_the_fastest = needs.order == Order::Fastest && Some(machine.setup()) == pick;
        if is_a_step || is_the_fastest {
            line.push(place(machine));
        }
        if is_a_step || [pick, open].contains(&Some(machine.setup())) {
            points.push(machine);
        }
    }
    let [_, _, ..] = points[..] else { return None };

    let prices = points.iter().map(|point| place(point).0).chain(needs.budget);
    let title = if search.buyer.job().workload.task().turns > 1 {
        "Time for all the turns"
    } else {
        "Time for a request"
    };
    let y = Axis { is_time: true, ..Axis::around(title, points.iter().map(|it| it.time().0), 1.4) };
    let mut plot = Plot::new(Axis::around("Price, $", prices, 1.4), y, 400);
    let (label, short) = ("Over your budget", "Over");
    let beyond = |from| Zone { from, to: plot.x.to, hue: Hue::Muted, label, short };
    plot.zones = Vec::from_iter(needs.budget.map(beyond));
    let mark = |point: &&Offer| Mark {
        choice: Some(Choice::Change(Change::Why(Some(search.asking_about(point))))),
        selected: open.or(pick) == Some(point.setup()),
        ..Mark::dot(place(point), Hue::Ink, names::label(point.setup()))
    };
    plot.marks = points.iter().map(mark).collect();
    plot.series.push(Series { label: String::new(), hue: Hue::Muted, dashed: true, points: line });
    Some(Block::chart(plot, table("Price against speed", search, by_price)))
}

/// `None` where nothing starts.
pub fn shortlist(search: &BuySearch) -> Option<Block> {
    let shortlist = search.shortlist();
    let bar = |&(role, offer): &(_, &Offer)| {
        let price = listing::price(offer);
        let role = role_name(role, search);
        Bar {
            name: names::of(offer),
            aside: format!("{role} · {} ({})", price.value, price.caveat)
                .trim_start_matches(" · ")
                .into(),
            figure: figure::time(offer.time()),
            caption: listing::about(search, offer).into(),
            ..bars::shape(offer)
        }
    };
    let bars = Bars {
        bars: shortlist.iter().map(bar).collect(),
        legend: Keys::of(shortlist.iter().map(|(_, offer)| &offer.way)).legend(),
    };
    let table =
        table("Machines for these needs", search, shortlist.iter().map(|&(_, offer)| offer));
    (!shortlist.is_empty()).then(|| Block::chart(bars, table))
}

pub fn table<'a>(
    title: &str,
    search: &BuySearch,
    offers: impl Iterator<Item = &'a Offer>,
) -> Table {
    let row = |offer: &Offer| {
        let timing = offer.speed.timing;
        cells![
            Span::action(names::of(offer), [Change::Why(Some(search.asking_about(offer)))]),
            Cell::maybe(offer.price(), names::usd),
            timing.ttft(),
            Cell::rate(timing.writing_rate()),
            offer.time(),
            Cell::maybe(offer.bill.watts, figure::whole),
            format!("{}: {}", offer.model().name, names::way(offer)),
            remark(offer)
        ]
    };
    let columns = "Machine|Price [USD]|First word [s]|Tokens/s []|Total [s]|Power [W]|Runs|Remarks";
    Table::new(title, columns, offers.map(row))
}

fn remark(offer: &Offer) -> String {
    let reason = match reasons::misses(offer) {
        misses if !misses.is_empty() => misses,
        _ if !offer.doubts.is_empty() => reasons::doubts(offer),
        _ => "fast enough".into(),
    };
    reason + if offer.bill.has_used_parts() { "; used" } else { "" }
}
