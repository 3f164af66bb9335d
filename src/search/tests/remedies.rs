use crate::estimate::{Request, longest_context};
use crate::testing::{any_launch, seeded};
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn every_remedy_starts_and_fits_once_it_is_taken(scenario in any_launch()) {
        let (stuck, request) = (scenario.candidate(&scenario.compare.setups[0]), scenario.compare.request);
if !stuck.runs(request) {
            for remedy in crate::views::compare::offers::to_run(&scenario, stuck.deployments()[0].setup) {
                let link = scenario.with(remedy.changes).link();
                prop_assert!(crate::testing::estimate(&link).starts, "{} led to {link}", scenario.link());
            }
        }
    }

    #[test]
    fn the_longest_context_fits_and_one_token_more_does_not(scenario in any_launch()) {
        let (deployment, users) = (scenario.estimators()[0].deployment, scenario.compare.request.users);
        let longest = longest_context(&deployment, users);
        let holds = |tokens| deployment.holds(Request { users, ..Request::single(tokens, 0) });
        prop_assert!(longest == 0 || holds(longest), "{}", scenario.link());
        let is_past_the_model = deployment.shape.is_exceeded_by(f64::from(longest + 1));
        prop_assert!(is_past_the_model || !holds(longest + 1), "{}", scenario.link());
        let context = scenario.compare.request.context();
        prop_assert!(context > longest.into() || holds(context as u32), "{}", scenario.link());
    }
}
