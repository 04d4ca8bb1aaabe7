"""Time series: lags, times, units, baselines, forecasts and the bootstrap."""

import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import fasdag
from fasdag import InputError
from fasdag.workflow.learn_command import learn_command

VALLEY = {("rain", "soil", 0), ("soil", "soil", 1), ("soil", "river", 2)}


def valley(n=600, seed=0):
    rain, soil, river = np.random.default_rng(seed).normal(size=(3, n))
    for day in range(2, n):
        soil[day] += 0.7 * soil[day - 1] + rain[day]
        river[day] += 0.6 * soil[day - 2]
    return pd.DataFrame({"rain": rain, "soil": soil, "river": river})


def panel(units=30, n=40):
    parts = [
        valley(n, seed).assign(site=f"s{seed}", day=range(n)) for seed in range(units)
    ]
    return pd.concat(parts, ignore_index=True)


def arcs(result):
    edges = result.edges
    return set(zip(edges.source, edges.target, edges.lag, strict=True))


def crossing(net):
    return {arc for arc in arcs(net) if arc[0] != arc[1]}


@pytest.mark.parametrize("lags", [2, 5, "auto"])
def test_finds_each_arc_at_its_lag(lags):
    net = fasdag.learn(valley(), lags=lags)
    assert arcs(net) == VALLEY and net.edges.oriented.all()
    assert net.settings["lags"] == (2 if lags == "auto" else lags)
    assert np.allclose(net.edges.sort_values("lag").weight, [1, 0.7, 0.6], atol=0.1)
    assert nx.is_directed_acyclic_graph(net.to_networkx())


@pytest.mark.parametrize("method", ["exact", "proximas"])
def test_other_methods_take_lags(method):
    assert arcs(fasdag.learn(valley(), method, lags=2)) == VALLEY


def independent(kind, n=500, d=8):
    rng = np.random.default_rng(0)
    t, noise = np.arange(n)[:, None], rng.normal(size=(n, d))
    slope, phase = rng.uniform(1, 4, d), rng.uniform(0, 7, d)
    season = np.sin(2 * np.pi * t / 12 + phase)
    return {
        "walks": noise.cumsum(axis=0),
        "drifting walks": (noise + slope / 10).cumsum(axis=0),
        "trends": noise + 3 * slope * t / n,
        "seasons": noise + slope * season,
        "uneven period": noise + 5 * np.sin(2 * np.pi * t / 52.18 + phase),
        "weekdays": noise + 2 * rng.normal(size=(7, d))[t[:, 0] % 7],
        "growing seasons": np.exp(slope * t / n / 2 + 0.3 * season + 0.05 * noise),
        "skewed": np.exp(noise + season),
        "counts": rng.poisson(np.exp(season + slope - 3)),
        "flags": noise + season + t / n > 0.5,
        "words": np.array(list("abc"))[np.digitize(noise + season, [-0.5, 0.5])],
        "gaps": np.where(rng.random((n, d)) < 0.1, np.nan, noise + 2 * season),
        "a wild row": np.where(t == 50, -999, noise + 2 * season),
    }[kind]


@pytest.mark.parametrize(
    "kind",
    ["walks", "drifting walks", "trends", "seasons", "uneven period", "weekdays"]
    + ["growing seasons", "skewed", "counts", "flags", "words", "gaps", "a wild row"],
)
def test_independent_series_get_only_their_own_lags(kind):
    net = fasdag.learn(independent(kind), lags=2)
    # Noise that grows in every series at once makes chance links a little likelier.
    assert len(crossing(net)) <= (kind == "growing seasons")
    assert net.sample(30).notna().all(axis=None)


def test_true_arcs_survive_trends_and_seasons():
    t = np.arange(600)[:, None]
    table = (
        valley() + t * [0.01, -0.02, 0.03] + 4 * np.sin(2 * np.pi * t / 7 + [0, 1, 2])
    )
    net = fasdag.learn(table, lags=2)
    assert arcs(net) == VALLEY
    assert "a trend, waves of 7 steps" in net.summary()


def test_no_lag_crosses_units_or_gaps():
    table = panel()
    table = table[table.day != 20]
    net = fasdag.learn(table, lags=2, time="day", unit="site")
    assert arcs(net) == VALLEY and net.rows == 30 * (39 - 2 * 2)
    mixed = fasdag.learn(
        table.sample(frac=1, random_state=0), lags=2, time="day", unit="site"
    )
    assert mixed.edges.equals(net.edges)
    indexed = fasdag.learn(
        table.set_index(["site", "day"]), lags=2, time="day", unit="site"
    )
    assert indexed.edges.equals(net.edges)


def test_levels_of_units_give_no_arcs():
    rng = np.random.default_rng(0)
    levels = np.repeat(rng.normal(0, 3, (6, 8)), 100, axis=0)
    table = pd.DataFrame(levels + rng.normal(size=levels.shape))
    table = table.assign(ward=np.repeat(range(6), 100), beds=levels[:, 0] ** 2)
    net = fasdag.learn(table, lags=1, unit="ward")
    assert net.edges.empty
    future = net.sample(50).groupby("ward")
    assert np.allclose(future[0].mean(), levels[::100, 0], atol=0.6)
    assert np.allclose(future.beds.max(), table.beds[::100])


@pytest.mark.parametrize("frequency", ["h", "D", "B", "W", "MS", "ME", "QE", "250ms"])
@pytest.mark.parametrize("zone", [None, "Europe/Vienna"])
def test_calendars_have_no_false_gaps_and_go_on(frequency, zone):
    dates = pd.date_range("1990-03-20", periods=203, freq=frequency, tz=zone)
    net = fasdag.learn(valley(200).set_axis(dates[:200])[::-1], lags=2)
    assert net.rows == 198 and arcs(net) == VALLEY
    assert net.sample(3).time.tolist() == dates[200:].tolist()


def test_times_as_text_periods_and_rounded_years():
    months = pd.period_range("1990-01", periods=200, freq="M")
    for times in (months, months.astype(str), (1990 + np.arange(200) / 12).round(3)):
        assert fasdag.learn(valley(200).assign(at=times), lags=2, time="at").rows == 198


@pytest.mark.parametrize(
    ("times", "message"),
    [
        (np.arange(100) // 2, "occurs twice"),
        (np.random.default_rng(0).random(100), "irregular"),
        (np.r_[np.nan, 1:100], "has no 'at'"),
        (["03/04/2020"] * 100, "no date like"),
        (np.arange(100) // 2 * 5 + np.arange(100) % 2, "only 0 of 100 rows"),
    ],
)
def test_bad_times_are_refused(times, message):
    with pytest.raises(InputError, match=message):
        fasdag.learn(valley(100).assign(at=times), lags=2, time="at")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"lags": 0}, "at least 1"),
        ({"lags": "all"}, "auto"),
        ({"lags": 10**9}, "fewer lags"),
        ({"time": "rain"}, "Add lags"),
        ({"lags": 1, "unit": "rian"}, "Did you mean 'rain'"),
        ({"lags": 1, "hidden": 1}, "together"),
        ({"lags": 1, "method": lambda frame: []}, "function"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        fasdag.learn(valley(100), **options)


def test_dates_are_never_passed_over_in_silence():
    table = valley().assign(day=pd.date_range("2020", periods=600))[::-1]
    with pytest.raises(InputError, match="'day' holds dates"):
        fasdag.learn(table, lags=2)
    indexed = table.set_index("day").rename_axis(None).rename(columns={"rain": "time"})
    assert ("time", "soil", 0) in arcs(fasdag.learn(indexed, lags=2))


def test_curves_and_interventions():
    rng = np.random.default_rng(1)
    table = valley(1000)
    table["mud"] = table.rain.shift(1, fill_value=0) ** 2 + rng.normal(size=1000)
    opened = rng.random(1000) < 0.3
    table.loc[opened, "river"] = rng.normal(size=opened.sum())
    net = fasdag.learn(table, lags=2, interventions={"river": opened})
    assert arcs(net) == VALLEY | {("rain", "mud", 1)}


def test_knowledge():
    table = valley()
    no = fasdag.Knowledge(forbidden=[("soil", "river")], required=[("river", "rain")])
    found = arcs(fasdag.learn(table, lags=2, knowledge=no))
    assert ("river", "rain", 0) in found
    assert ("soil", "river") not in {arc[:2] for arc in found}
    delayed = fasdag.Knowledge(tiers=[list(table)], forbid_within=[0])
    assert arcs(fasdag.learn(table, lags=2, knowledge=delayed)) == VALLEY - {
        ("rain", "soil", 0)
    }


def test_categories_and_gaps():
    table = valley(1500)
    table["river"] = pd.cut(table.river, [-9, -1, 1, 9], labels=["dry", "ok", "flood"])
    table["river"] = table.river.astype(object)
    table = table.mask(np.random.default_rng(0).random(table.shape) < 0.1)
    table.iloc[-1] = np.nan
    net = fasdag.learn(table, lags=2)
    assert arcs(net) == VALLEY
    assert f"Missing cells: {table.isna().sum().sum()}" in net.summary()
    assert set(net.sample(100).river) == {"dry", "ok", "flood"}


def test_many_rows_with_gaps_give_no_longer_lags():
    table = valley(20_000)
    table = table.mask(np.random.default_rng(0).random(table.shape) < 0.2)
    assert arcs(fasdag.learn(table, lags=3)) == VALLEY


def test_copies_and_functions_of_time_take_no_arcs():
    table = valley()
    table = table.assign(soil_in_percent=100 * table.soil, age=np.arange(600) / 365)
    net = fasdag.learn(table, lags=2)
    assert arcs(net) == VALLEY | {("soil", "soil_in_percent", 0)}
    assert "(functions of time): 'age'" in net.summary()


def test_forecasts_start_from_the_last_rows_and_obey_do():
    table = valley()
    table.loc[598:, "soil"] = 6.0, -6.0
    net = fasdag.learn(table, lags=2)
    mean = np.mean([net.sample(2, seed=seed).river for seed in range(100)], axis=0)
    assert np.allclose(mean, [3.6, -3.6], atol=0.5)
    wet = net.sample(500, do={"rain": 3})
    assert (wet.rain == 3).all() and abs(wet.soil[50:].mean() - 10) < 1.5
    assert net.sample(5).equals(net.sample(5)) and net.sample(0).empty


def test_other_questions_are_refused():
    table = valley()
    net = fasdag.learn(table, lags=2)
    for ask in (
        lambda: net.query("soil"),
        lambda: net.predict(table, "soil"),
        lambda: net.impute(table),
        lambda: net.log_likelihood(table),
        lambda: net.effect(table, "rain", "soil"),
        lambda: net.markov_blanket("soil"),
        lambda: net.adjustment_sets("rain", "soil"),
        lambda: fasdag.fit(net, table),
        net.to_bif,
    ):
        with pytest.raises(InputError, match="with lags"):
            ask()


def test_saved_and_exported(tmp_path):
    table = panel(3, 200)
    table["soil"] += table.day / 20
    table["rain"] = table.rain + np.sin(table.day) > 0
    table.loc[599, "river"] = np.nan
    net = fasdag.learn(table, lags=2, time="day", unit="site")
    for suffix in ("json", "csv", "adjacency.csv", "graphml", "dot", "dagitty", "html"):
        net.export(tmp_path / f"net.{suffix}")
    json.loads(net.to_json(), parse_constant=pytest.fail)
    again = fasdag.load(tmp_path / "net.json")
    assert again.edges.equals(net.edges) and again.sample(9).equals(net.sample(9))
    assert again.to_json() == net.to_json()
    assert '"soil[t-2]" -> "river"' in net.to_dot()


@pytest.mark.parametrize("units", [1, 30])
def test_bootstrap(units):
    table = panel(units, 900 // units)
    counted = fasdag.bootstrap(table, 10, lags=2, time="day", unit="site")
    assert arcs(counted) >= VALLEY and arcs(counted.consensus()) == VALLEY
    assert len(counted.consensus().sample(2)) == 2 * units


def test_command(tmp_path):
    table = panel()
    table["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(table.day, "D")
    table.to_csv(tmp_path / "sites.csv", index=False)
    options = ["--lags", "auto", "--time", "day", "--unit", "site"]
    done = CliRunner().invoke(learn_command, [str(tmp_path / "sites.csv"), *options])
    assert done.exit_code == 0 and "soil,river,2," in done.stdout


def test_a_series_without_lags_gets_a_hint():
    assert "lags=" in fasdag.learn(valley()).summary()
    assert (
        "lags=" not in fasdag.learn(valley().sample(frac=1, random_state=0)).summary()
    )


def test_no_time_gives_an_answer():
    assert fasdag.learn(valley(), lags="auto", time_limit=0).stopped_early
