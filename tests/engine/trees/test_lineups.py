from workbench.engine.trees.lineups import TREES_BETWEEN_TRIALS, Lineup, Trial

ALONE = Lineup(threads=1, shares_rows=True)
TEAM = Lineup(threads=2, shares_rows=True)


def lineups_used(trial, seconds):
    used = []
    for _ in range(TREES_BETWEEN_TRIALS):
        used.append(trial.lineup)
        trial.note(seconds[trial.lineup])
    return used


def test_the_quickest_lineup_is_kept_until_another_becomes_quicker():
    trial = Trial([ALONE, TEAM])
    assert lineups_used(trial, {ALONE: 2.0, TEAM: 1.0}).count(ALONE) == 3
    assert lineups_used(trial, {ALONE: 2.0, TEAM: 3.0}).count(TEAM) == 3
