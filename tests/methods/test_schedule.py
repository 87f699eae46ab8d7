from kgweld.methods.iterative.schedule import Phase, Schedule


def rounds(growth):
    schedule = Schedule(Phase.WARM_UP)
    while schedule.phase != Phase.DONE:
        schedule = schedule.after(100, 100 * growth)
    return schedule.done


def test_a_run_lasts_while_links_spread_but_not_for_ever():
    assert rounds(1) < rounds(1.03) < rounds(1.5) <= 60
