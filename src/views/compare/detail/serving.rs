//! Concurrency many users: speed against users, and what limits it.

use crate::estimate::{Concurrency, Estimator, Limit, Request, Timing};
use crate::report::{Axis, Block, Cell, Hue, Line, Plot, Series, Table, Zone, cells, sentence};
use crate::text::figure;

/// Tokens a second that keep ahead of a reader.
const BRISK: f64 = 10.0;

fn limit_words(limit: Limit) -> &'static str {
    match limit {
        Limit::Bandwidth => "limited by bandwidth",
        Limit::Compute => "limited by compute",
        Limit::Capacity => "no room for more KV caches",
    }
}

/// What becomes of users past those who run at once.
fn beyond(serving: &Concurrency) -> &'static str {
    if serving.has_queue { "more users queue" } else { limit_words(Limit::Capacity) }
}

pub fn report(estimator: &Estimator, request: Request) -> Vec<Block> {
    let serving = Concurrency::of(estimator, request);
    let Some(last) = serving.timings.last() else { return Vec::new() };
    let row = |timing: &Timing| {
        cells![
            timing.request.users,
            Cell::rate(together(timing)),
            Cell::rate(timing.writing_rate()),
            Cell::rate(timing.served_rate()),
            timing.ttft(),
            limit_words(timing.writing_limit())
        ]
    };
    let mut rows: Vec<_> = serving.timings.iter().map(row).collect();
    if let Some(users) = serving.room_for {
        let mut row = vec![Cell::blank(); 6];
        (row[0], row[5]) = (Cell::from(users + 1), Cell::from(beyond(&serving)));
        rows.push(row);
    }
    let title = format!("Concurrency many users on {}", estimator.deployment.setup.full_name());
    let columns = "Users []|All users [tokens/s]|Each user [tokens/s]|All, waits included [tokens/s]|First word [s]|Limit";
    vec![
        Block::Heading("Concurrency many users".into()),
        Block::Paragraph(sentence(&serving)),
        Block::chart(plot(&serving, last), Table::new(title, columns, rows)),
    ]
}

/// All users' tokens a second while they are being answered.
fn together(timing: &Timing) -> f64 {
    timing.writing_rate() * f64::from(timing.request.users)
}

fn sentence(serving: &Concurrency) -> Line {
    let mut line = match serving.room_for {
        Some(most) if serving.has_queue => {
            let at_once = Hue::Capacity.on(figure::counted(most, "request"));
            let cause =
                if serving.is_engine_limit { "The engine runs" } else { "Its cache pool holds" };
            let line = sentence!("{cause} {} at once, and any more queue. ", at_once);
            if most == 1 {
                return line;
            }
            line
        }
        Some(1) => {
            return sentence!(
                "There is {} for a second user's KV cache.",
                Hue::Capacity.on("no room")
            );
        }
        Some(most) => {
            sentence!("There is room for {}. ", Hue::Capacity.on(figure::counted(most, "user")))
        }
        None => sentence!("There is room for thousands of users. "),
    };
    let brisk =
        serving.timings.iter().rfind(|timing| figure::as_shown(timing.writing_rate()) >= BRISK);
    line.push(match brisk {
        Some(timing) if timing.request.users > 1 => format!(
            "With {}, each gets about {}, or {} in all.",
            figure::whole(timing.request.users),
            figure::speed(timing.writing_rate()),
            figure::rough(together(timing))
        ),
        None => format!("But even one gets under {BRISK} tokens/s."),
        Some(_) => format!("But with two, each already gets under {BRISK} tokens/s."),
    });
    line
}

fn plot(serving: &Concurrency, last: &Timing) -> Plot {
    let users = |timing: &Timing| f64::from(timing.request.users);
    let line = |label: &str, dashed, rate: fn(&Timing) -> f64| {
        let points = serving.timings.iter().map(|timing| (users(timing), rate(timing))).collect();
        Series { label: label.into(), hue: Hue::Ink, dashed, points }
    };
    let series =
        vec![line("all users", false, together), line("each user", true, Timing::writing_rate)];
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
        let hue = Hue::from(limit);
        let (label, short) = match limit {
            Limit::Capacity => {
                (beyond(serving), if serving.has_queue { "queue" } else { "no room" })
            }
            _ => (limit_words(limit), hue.name()),
        };
        zones.push(Zone { from, to: end, hue, label, short });
    }
    zones.retain(|zone| zone.to > zone.from);
    let rates = series.iter().flat_map(|line| &line.points).map(|point| point.1);
    let y = Axis::around("Tokens/s", rates, 1.5);
    let x = Axis::around("Users", [1.0, end].into_iter(), 1.0);
    // The zones are labelled in the room above the lines.
    Plot { series, zones, ..Plot::new(x, Axis { to: y.to * (y.to / y.from).powf(0.35), ..y }, 340) }
}
