//! A chip's three numbers on logarithmic scales, against the seven default chips.

use crate::catalog::Setup;
use crate::report::{Bar, Bars, Block, Cell, Hue, Segment, Table, sentence};
use crate::scenario::Scenario;
use crate::text::{figure, listed};
use itertools::Itertools;

/// A number's name, hue and unit, and a set-up's value of it.
type Number = (&'static str, Hue, &'static str, fn(&Setup) -> f64);

const NUMBERS: [Number; 3] = [
    ("Capacity", Hue::Capacity, "GB", |setup| setup.memory_gib),
    ("Bandwidth", Hue::Bandwidth, "GB/s", |setup| setup.chip.bandwidth.gb_per_s()),
    ("Compute", Hue::Compute, "TFLOPS", |setup| setup.chip.compute.tflops()),
];

/// Each scale starts this far under its smallest chip.
const FLOOR: f64 = 2.0;

/// `ids` names one or two of the default chips, with commas between.
pub fn figure(ids: &str) -> Option<Vec<Block>> {
    let all = Scenario::default().setups;
    let find = |id| all.iter().find(|setup| setup.chip.id == id);
    let featured: Vec<&Setup> = ids.split(',').map(find).collect::<Option<_>>()?;
    let mut bars = Vec::new();
    for (name, hue, unit, of) in NUMBERS {
        let (least, most) = all.iter().map(of).minmax().into_option()?;
        let place = |setup: &Setup| (of(setup) / least * FLOOR).ln() / (most / least * FLOOR).ln();
        for (index, setup) in featured.iter().enumerate() {
            let paint = if index == 0 { Segment::solid } else { Segment::pale };
            let ahead = all.iter().filter(|other| of(other) > of(setup)).count();
            let standing = match ahead {
                0 => "the most of the seven".into(),
                _ if of(setup) == least => "the least of the seven".into(),
                1 => "one of the seven has more".into(),
                _ => format!("{ahead} of the seven have more"),
            };
            bars.push(Bar {
                name: name.into(),
                aside: setup.name(),
                segments: vec![paint(hue, place(setup))],
                ticks: all.iter().map(place).collect(),
                caption: sentence!(
                    "{} · {standing}",
                    hue.on(format!("{} {unit}", figure::exact(figure::rounded(of(setup), 4))))
                ),
                ..Bar::default()
            });
        }
    }
    let row = |setup: &Setup| {
        let values = NUMBERS
            .map(|number| Cell::maybe(Some(figure::rounded(number.3(setup), 4)), figure::exact));
        [Cell::from(setup.name())].into_iter().chain(values).collect()
    };
    let names = featured.into_iter().map(Setup::name);
    let title = format!("{} against the other chips", listed(names, "and"));
    let table = Table::new(
        title,
        "Chip|Capacity, GB []|Bandwidth, GB/s []|Compute, TFLOPS []",
        all.iter().map(row),
    );
    let assumptions = "Logarithmic scales; each mark is one of the seven default chips";
    Some(vec![Block::chart(Bars { bars, legend: Vec::new() }, table).assuming(assumptions)])
}
