//! How much people ask, and how long a team waits.

use crate::estimate::Evidence;
use crate::report::{Hue, Line, sentence};
use crate::search::Offer;
use crate::text::figure;
use crate::workload::{Demand, Load};

/// "200 people with 23 requests a day each".
pub fn asking(people: u32, demand: Demand) -> String {
    let (who, each) = match people {
        1 => ("one person".into(), ""),
        _ => (figure::whole(people) + " people", " each"),
    };
    match demand {
        Demand::Daily(requests) => {
            format!("{who} with {} requests a day{each}", figure::exact(requests))
        }
        Demand::Steady(pause) if pause.0 == 0.0 => format!("{who} asking without a break"),
        Demand::Steady(pause) => format!("{who} pausing {} after each answer", figure::time(pause)),
    }
}

/// `None` for one person.
pub fn load(offer: &Offer, demand: Demand) -> Option<Line> {
    let (people, Load { mean, peak }) = (offer.job.people, offer.load);
    let (wait, burst) = (offer.long_wait().filter(|_| people > 1)?, offer.burst_wait()?);
    let hour = if matches!(demand, Demand::Daily(_)) { "In the busiest hour, " } else { "" };
    let mut line = match demand.pause().0 {
        0.0 => sentence!("This takes all {people} people to be asking at once, without a break."),
        _ => sentence!(
            "{hour}{} make about {} requests at once on average, and {}. The speeds are those of a peak.",
            asking(people, demand),
            figure::exact(figure::rounded(mean, 2)),
            Hue::Ink.on(format!("{} at their peaks", figure::whole(peak)))
        ),
    };
    let grounds = match offer.speed.prefill.evidence {
        Evidence::Thin => "few runs back it",
        Evidence::Measured | Evidence::Nearby => "waits under load are our least sure figure",
    };
    let [low, high] = wait.ends().map(figure::time);
    line.append(sentence!(
        " Nineteen requests in twenty get their first word within {} (likely {low} to {high}; {grounds}). \
         If all {} began at the same moment, as in a class, the last would wait {}.",
        Hue::Ink.on(figure::time(wait.value)),
        figure::whole(people),
        figure::time(burst)
    ));
    Some(line)
}
