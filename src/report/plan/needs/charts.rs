//! Price against speed, and the shortlist as bars.

use super::listing::{self, role_name};
use super::{assumptions, names, standing};
use crate::catalog::Setup;
use crate::plan::buying::{Candidate, Search};
use crate::report::{
    Axis, Bar, Bars, Block, Cell, Choice, Hue, Mark, Plot, Series, Span, Table, Zone, cells,
    explorer,
};
use crate::scenario::{Change, Order};
use crate::text::figure;
use itertools::Itertools;

/// A dearer machine is on the frontier if it takes at most this share of the last one's time.
const A_STEP_FASTER: f64 = 0.9;

/// Every machine with a current price that is fast enough, unless a cheaper one of its chip keeps
/// up with it. Those that no cheaper one at all keeps up with are named and joined. `None` where there are fewer than two.
pub fn frontier(search: &Search, open: Option<&Setup>) -> Option<Block> {
    let needs = search.scenario().needs;

    let place = |it: &Candidate| (it.bill.known_part(), it.time.0);
    let pick = search.pick().map(|pick| &pick.setup);
    let mut points: Vec<&Candidate> = Vec::new();
    for point in search.able.iter().sorted_by(|a, b| place(a).0.total_cmp(&place(b).0)) {
        let mut of_its_chip = points.iter().filter(|other| other.setup.chip == point.setup.chip);
        let is_a_step = of_its_chip.all(|cheaper| point.time < cheaper.time * A_STEP_FASTER);
        if is_a_step || [pick, open].contains(&Some(&point.setup)) {
            points.push(point);
        }
    }
    let [_, _, ..] = points[..] else { return None };
    let mut unbeaten: Vec<&Candidate> = Vec::new();
    for &point in &points {
        let is_a_step = unbeaten.last().is_none_or(|last| point.time < last.time * A_STEP_FASTER);
        if is_a_step || (needs.order == Order::Fastest && Some(&point.setup) == pick) {
            unbeaten.push(point);
        }
    }

    let prices = points.iter().map(|point| place(point).0).chain(needs.budget);
    let title = if needs.order == Order::Fastest {
        "Time for the conversation"
    } else {
        "Time for a request"
    };
    let y = Axis { is_time: true, ..Axis::around(title, points.iter().map(|it| it.time.0), 1.25) };
    let mut plot = Plot::new(Axis::around("Price, $", prices, 1.4), y, 400);
    let (label, short) = ("Over your budget", "Over");
    let beyond = |from| Zone { from, to: plot.x.to, hue: Hue::Muted, label, short };
    plot.zones = Vec::from_iter(needs.budget.map(beyond));
    let line = unbeaten.iter().copied().map(place).collect();
    plot.series.push(Series { label: String::new(), hue: Hue::Muted, dashed: true, points: line });
    let mark = |point: &&Candidate| {
        let is_unbeaten = unbeaten.iter().any(|other| other.setup == point.setup);
        let selected = open.or(pick) == Some(&point.setup);
        let label = if selected || is_unbeaten { point.setup.name() } else { String::new() };
        let hue = if is_unbeaten { Hue::Ink } else { Hue::Muted };
        let choice = Some(Choice::Change(Change::Why(Some(point.setup.clone()))));
        Mark { choice, selected, ..Mark::dot(place(point), hue, label) }
    };
    plot.marks = points.iter().map(mark).collect();
    let table = table("Price against speed", points.into_iter());
    Some(Block::chart(plot, table).assuming(assumptions(search.scenario())))
}

/// `None` where nothing starts.
pub fn shortlist(search: &Search) -> Option<Block> {
    let shortlist = search.shortlist();
    let bar = |&(role, candidate): &(_, &Candidate)| {
        let price = listing::price(candidate);
        let role = role_name(role, candidate.needs.order);
        Bar {
            name: names::of(candidate),
            aside: format!("{role} · {} ({})", price.value, price.caveat),
            figure: figure::time(candidate.time),
            caption: format!("{} · {}", names::about(candidate), remark(candidate)).into(),
            ..listing::bar(search, candidate)
        }
    };
    let bars = Bars { bars: shortlist.iter().map(bar).collect(), legend: explorer::time_legend() };
    let table =
        table("Machines for these needs", shortlist.iter().map(|&(_, candidate)| candidate));
    (!shortlist.is_empty())
        .then(|| Block::chart(bars, table).assuming(assumptions(search.scenario())))
}

pub fn table<'a>(title: &str, candidates: impl Iterator<Item = &'a Candidate>) -> Table {
    let row = |candidate: &Candidate| {
        let timing = candidate.speed.timing;
        cells![
            Span::action(names::of(candidate), [Change::Why(Some(candidate.setup.clone()))]),
            Cell::maybe(candidate.price(), names::usd),
            timing.ttft(),
            Cell::rate(timing.writing_rate()),
            candidate.time,
            Cell::maybe(candidate.bill.watts, figure::whole),
            names::way(candidate),
            remark(candidate)
        ]
    };
    let columns = "Machine|Price [USD]|First word [s]|Tokens/s []|Total [s]|Power [W]|Runs|Remarks";
    Table::new(title, columns, candidates.map(row))
}

fn remark(candidate: &Candidate) -> String {
    let standing = match standing::misses(candidate) {
        misses if !misses.is_empty() => misses,
        _ if candidate.is_borderline() => "only just fast enough".into(),
        _ => "fast enough".into(),
    };
    let flags = [(candidate.is_untested(), "untested"), (candidate.bill.has_used_parts(), "used")];
    flags.iter().filter(|flag| flag.0).fold(standing, |text, flag| text + "; " + flag.1)
}
