import math
import os
import random
import threading

import pytest
from interrupting import interrupted
from random_cases import random_data, random_search

import miner
from miner.engine.pareto import undominated
from miner.sky import problem, quick, stages, tallies, workers
from miner.sky.explain import why_not

SEEDS = int(os.environ.get("SKYMINER_SEEDS", 150))
TEA = miner.Dataset.from_transactions(
    [["tea", "jam"], ["tea", "jam"], ["tea"], ["oat"]],
    classes="aabb",
    values={"price": {"tea": 1, "jam": 2}, "margin": {"tea": 1, "jam": -2, "oat": 0}},
)


@pytest.fixture(params=["dense", "projected"])
def counting(request, monkeypatch, seed):
    """Both ways to count. On most seeds the first stage also ends at once or soon, as on hard data."""
    monkeypatch.setattr(problem, "DENSITY", 0 if request.param == "dense" else 2)
    monkeypatch.setattr(stages, "EFFORT", 5000)  # many pauses, and threads that overlap
    monkeypatch.setattr(stages, "QUICK_EFFORT", [0, 5000, 0, 10**15][seed // 2 % 4])


def patterns(sky):
    found = list(sky.to_frame().itemsets)
    assert len(found) == len(set(found)) == len(sky)
    return set(found)


def endless():
    """Data on which the search runs for hours: wide, even and dense."""
    rng = random.Random(0)
    return miner.Dataset.from_transactions([i for i in range(200) if rng.random() < 0.9] for _ in range(2000))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_agrees_with_brute_force(seed, counting, monkeypatch):
    monkeypatch.setattr(tallies, "TABLE_VALUES", 1000 * (seed % 5 > 1))
    rng = random.Random(seed)
    data, oracle = random_data(rng, rng.randint(2, 30), rng.randint(1, 8))
    for _ in range(3):
        ranking, constraints = random_search(rng, data)
        sky = miner.skypatterns(data, **ranking, **constraints, lookahead=seed % 2, threads=1 + seed % 3)
        assert patterns(sky) == oracle.skypatterns(**ranking, **constraints), (ranking, constraints)
        for row in sky.to_frame().to_dict("records")[:5]:
            assert row["count"] == oracle.support(row["itemsets"])
            for measure in set(ranking["measures"]) - {"support"}:
                assert row[measure] == float(oracle.value(measure, row["itemsets"], ranking["target"]))


@pytest.mark.parametrize("seed", range(SEEDS // 5))
def test_agrees_with_the_unpruned_search(seed, counting):
    rng = random.Random(seed)
    data, oracle = random_data(rng, rng.choice([60, 300, 1500]), rng.randint(10, 14))
    ranking, constraints = random_search(rng, data)
    everything = patterns(miner.skypatterns(data, **{**ranking, "depth": 10**6}, **constraints))
    sky = miner.skypatterns(data, **ranking, **constraints, lookahead=seed % 2, threads=2)
    assert patterns(sky) == oracle.best(everything, **ranking), (ranking, constraints)


@pytest.mark.parametrize("seed", range(SEEDS // 5))
def test_agrees_with_the_unpruned_search_on_wide_data(seed, counting):
    """Few rows and many items, where the heaviest row bounds the length."""
    rng = random.Random(seed)
    data, oracle = random_data(rng, 30, 45, chances=[0.1, 0.2, 0.3])
    ranking, constraints = random_search(rng, data)
    ranking["measures"] = list(dict.fromkeys([*ranking["measures"], rng.choice(["area", "length"])]))
    everything = patterns(miner.skypatterns(data, **{**ranking, "depth": 10**6}, **constraints))
    assert patterns(miner.skypatterns(data, **ranking, **constraints)) == oracle.best(everything, **ranking)


def test_order_does_not_depend_on_threads():
    data, _ = random_data(random.Random(1), 500, 20)
    frames = [miner.skypatterns(data, miner.MR_LIFT, depth=3, threads=n).to_frame() for n in (1, 4)]
    assert len(frames[0]) > 5
    assert frames[0].equals(frames[1])


def test_decimal_values_tie():
    values = {"price": {"a": 0.1, "b": 0.2, "c": 0.3, "d": 0}}
    data = miner.Dataset.from_transactions(["ab", "cd"], values=values)
    assert patterns(miner.skypatterns(data, ["sum:price"])) == {frozenset("ab"), frozenset("cd")}


def test_growth_rate_is_infinite_where_no_other_row_holds_the_pattern():
    frame = miner.skypatterns(TEA, ["support", "growth_rate"], target="a").to_frame()
    assert frame.growth_rate.tolist() == [math.inf]


def test_no_patterns_gives_an_empty_frame_with_its_columns():
    for rows in (["a", "b", "c"], [[], []]):
        frame = miner.skypatterns(miner.Dataset.from_transactions(rows)).to_frame()
        assert frame.empty
        assert list(frame.columns) == ["itemsets", "count", "support", "area", "all_confidence"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measures": ["suport"]}, "no measure 'suport'"),
        ({"measures": []}, "at least one measure"),
        ({"measures": ["max:cost"]}, "no column of item values 'cost'"),
        ({"measures": ["max:price"]}, "none for 'oat'"),
        ({"measures": ["sum:margin"]}, "'jam' are negative"),
        ({"measures": ["growth_rate"]}, "Choose a target from 'a', 'b'"),
        ({"measures": ["growth_rate"], "target": "z"}, "no class 'z'"),
        ({"measures": miner.MR_LIFT, "min_length": 1}, "all_lift compares two items"),
        ({"include": ["tee"]}, "no item 'tee'"),
        ({"include": ["tea"], "forbid": ["tea"]}, "both included and forbidden"),
        ({"include_any": [["tea"]], "forbid": ["tea"]}, "all of them are forbidden"),
        ({"include_any": [[]]}, "empty set"),
        ({"include_any": ["tea", "jam"]}, "list of lists"),
        ({"steps": {"area": 0}}, "above 0"),
        ({"steps": {"length": 1}}, "step for 'length'"),
        ({"depth": 0}, "depth must be"),
        ({"min_length": 1.5}, "min_length must be"),
        ({"threads": 0}, "threads must be"),
        ({"time_limit": -1}, "time_limit must be"),
    ],
)
def test_bad_options_name_the_cause(options, message):
    with pytest.raises(miner.MinerError, match=message):
        miner.skypatterns(TEA, **options)


def test_growth_rate_needs_two_classes():
    with pytest.raises(miner.MinerError, match="has no classes"):
        miner.skypatterns(miner.Dataset.from_transactions(["ab"]), ["growth_rate"])
    with pytest.raises(miner.MinerError, match="inside and outside"):
        miner.skypatterns(miner.Dataset.from_transactions(["ab"], ["x"]), ["growth_rate"], target="x")


def test_ms_runs_on_data_with_no_class():
    data = miner.Dataset.from_transactions(["ab", "b"]).with_random_values(0)
    sky = miner.skypatterns(data, list(miner.ms()), steps={"growth_rate": 1})
    assert list(sky.to_frame())[3:] == ["area", "mean:val0", "max:val1"]


def test_rows_with_no_class_count_for_support_but_not_for_growth():
    data = miner.Dataset.from_transactions(["a", "a", "b", "a", "a", "c"], ["x", "y", "y", None, None, None])
    frame = miner.skypatterns(data, ["support", "growth_rate"], "x", min_length=1, depth=9).to_frame()
    assert frame[["count", "growth_rate"]].to_numpy().tolist() == [[4, 2], [1, 0], [1, 0]]


def test_steps_are_shown_as_compared():
    data = miner.Dataset.from_transactions(["ab"] * 5 + ["cd"] * 4 + ["c"], "xxxxxyyyyy")
    steps = {"support": 2, "all_confidence": 0.3, "growth_rate": 1}
    sky = miner.skypatterns(data, list(steps), "x", steps=steps, depth=2)
    assert sky.values().to_numpy().tolist() == [[5, 1, math.inf], [4, 0.8, 0]]
    assert sky.values(compared=True).to_numpy().tolist() == [[4, 0.9, math.inf], [4, 0.6, 0]]
    beaten = why_not(miner.skypatterns(data, list(steps), "x", steps=steps), ["c", "d"])
    assert "compared in steps" in beaten.reason
    assert "support in steps of 2" in beaten.reason


def test_too_many_ties_are_refused(monkeypatch):
    monkeypatch.setattr(workers, "MOST_PATTERNS", 500)
    with pytest.raises(miner.MinerError, match="equally good"):
        miner.skypatterns(endless(), ["support"], steps={"support": 10**6})


def test_a_time_limit_gives_the_best_so_far():
    sky = miner.skypatterns(endless(), time_limit=0.3)
    assert len(sky) > 0
    assert not sky.complete
    assert not sky.to_frame().attrs["complete"]


def test_a_long_search_shows_its_best_so_far(monkeypatch):
    monkeypatch.setattr(workers, "FIRST_PREVIEW", 0.01)
    data, stop, shown = endless(), threading.Event(), []
    miner.skypatterns(data, stop=stop, best_so_far=lambda sky: (shown.append(sky), stop.set()))
    assert len(shown[0]) > 0
    assert not shown[0].complete
    assert undominated(shown[0].standings()).all()
    assert [data.cover(items).count() for items in shown[0].to_frame().itemsets] == shown[0].counts.tolist()


def test_a_quick_support_is_one_that_finished(monkeypatch):
    monkeypatch.setattr(quick, "QUICK", 0)  # so a trial gets one slice of effort, however busy the machine
    monkeypatch.setattr(stages, "EFFORT", 1 << 24)
    assert quick.quick_support(TEA, measures=miner.MR_LIFT) == 2
    assert quick.quick_support(TEA, min_support=2) is None  # at 3 it finishes, with nothing
    dense = endless()
    assert len(miner.skypatterns(dense, min_support=quick.quick_support(dense, threads=1))) > 0


def test_stop_from_the_progress_callback():
    stop, seen = threading.Event(), []
    sky = miner.skypatterns(endless(), stop=stop, progress=lambda done: (seen.append(done), stop.set()))
    assert not sky.complete
    assert 0 <= seen[0] < 1


def test_ctrl_c_interrupts_in_a_new_process_with_a_warm_cache():
    miner.skypatterns(TEA)
    script = (
        "import miner, test_skypatterns as t\n"
        "miner.skypatterns(t.endless(), progress=lambda done: print('running', flush=True))"
    )
    assert "KeyboardInterrupt" in interrupted(script, "running")
