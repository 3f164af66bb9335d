//! Serving many people: speed against users, and what limits it.

use crate::estimate::{Estimator, Limit, Request, Timing};
use crate::plan::serving::{Serving, serving};
use crate::report::block::spans;
use crate::report::words::{count_cell, rate_cell, time_cell};
use crate::report::{Axis, Block, Cell, Hue, Line, Plot, Series, Table, Zone};
use crate::text::figure;

fn limit_words(limit: Limit) -> &'static str {
    match limit {
        Limit::Bandwidth => "limited by bandwidth",
        Limit::Compute => "limited by compute",
        Limit::Capacity => "no room for more KV caches",
    }
}

pub fn report(estimator: &Estimator, request: Request) -> Vec<Block> {
    let serving = serving(estimator, request);
    let Some(last) = serving.timings.last() else { return Vec::new() };
    let row = |timing: &Timing| {
        vec![
            count_cell(timing.request.users),
            rate_cell(timing.served_rate()),
            rate_cell(timing.writing_rate()),
            time_cell(timing.first_token()),
            Cell::text(limit_words(timing.writing_limit())),
        ]
    };
    let mut rows: Vec<_> = serving.timings.iter().map(row).collect();
    rows.extend(serving.room_for.map(|most| {
        let no_room = Cell::text(limit_words(Limit::Capacity));
        vec![count_cell(most + 1), Cell::blank(), Cell::blank(), Cell::blank(), no_room]
    }));
    let title = format!("Serving many people on {}", estimator.deployment.setup.full_name());
    let columns = "Users []|All users [tokens/s]|Each user [tokens/s]|First token [s]|Limit";
    vec![
        Block::Heading("Serving many people".into()),
        Block::Paragraph(sentence(&serving, last)),
        Block::chart(plot(&serving, last), Table::new(title, columns, rows)),
    ]
}

fn sentence(serving: &Serving, last: &Timing) -> Line {
    let users = figure::counted(last.request.users, "user");
    let (each, all) = (figure::speed(last.writing_rate()), figure::speed(last.served_rate()));
    match serving.room_for {
        Some(1) => {
            spans!["There is ", Hue::Capacity.on("no room"), " for a second user's KV cache."]
        }
        Some(_) => spans![
            "There is room for ",
            Hue::Capacity.on(users),
            format!(", at about {each} each and {all} in all, reading included.")
        ],
        None => spans![format!(
            "Even {users} fit, at about {each} each and {all} in all, reading included."
        )],
    }
}

fn plot(serving: &Serving, last: &Timing) -> Plot {
    let users = |timing: &Timing| f64::from(timing.request.users);
    let line = |label: &str, dashed, rate: fn(&Timing) -> f64| {
        let points = serving.timings.iter().map(|timing| (users(timing), rate(timing))).collect();
        Series { label: label.into(), hue: Hue::Ink, dashed, points }
    };
    let series = vec![
        line("all users", false, Timing::served_rate),
        line("each user", true, Timing::writing_rate),
    ];
    let end =
        users(last) * if serving.room_for.is_some() { users(last).sqrt().max(2.0) } else { 1.0 };
    let mut zones: Vec<Zone> = Vec::new();
    let limits = serving.timings.iter().map(|timing| (users(timing), timing.writing_limit()));
    for (from, limit) in limits.chain(serving.room_for.map(|_| (users(last), Limit::Capacity))) {
        match zones.last_mut() {
            Some(zone) if zone.hue == limit.into() => continue,
            Some(zone) => zone.to = from,
            None => {}
        }
        zones.push(Zone { from, to: end, hue: limit.into(), label: limit_words(limit) });
    }
    zones.retain(|zone| zone.to > zone.from);
    let rates = series.iter().flat_map(|it| &it.points).map(|point| point.1);
    let y = Axis::around("Tokens/s", rates, 1.5);
    let x = Axis::around("Users", [1.0, end].into_iter(), 1.0);
    Plot { series, zones, ..Plot::new(x, Axis { to: y.to * 2.0, ..y }, 300) }
}
