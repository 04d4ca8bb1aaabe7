"""Run benchmark suites on one thread. A full run rewrites each one's results."""

import os
from importlib import import_module

import click

MODULES = {
    "gaussian": "flop dense one_category scaling",
    "truth": "independent worlds calibration",
    "real": "known tiers seeds",
    "feedback": "fas_default fas_timed fas_exact fas_symmetric fas_small fas_scaling",
    "discrete": "agrum discrete_threads discrete_scores mixed_scores discrete_scaling",
    "score_files": "score_files article_one",
    "continuous": "steps gpu proximas units curves versus_dagma article_three "
    "step_sizes pulls warm_starts",
    "nonnegative": "poster_rows poster_nodes nonnegative_dagma",
    "workflow": "interventions resampling",
    "questions": "queries coverage chamber nhefs imputing held_out",
    "series": "pcmci many_series hidden_factors",
    "reading": "reading",
    "shapes": "shapes",
    "startup": "startup",
}
LONG = (
    "step_sizes",
    "pulls",
    "warm_starts",
)  # hours each, so a full run must name them
SUITES = {
    suite: module for module, suites in MODULES.items() for suite in suites.split()
}


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(SUITES)))
@click.option(
    "--quick", is_flag=True, help="Run the small cases only, and save nothing."
)
def main(names: tuple[str, ...], quick: bool) -> None:
    for library in ("OMP", "OPENBLAS", "MKL", "RAYON"):  # before any of them is loaded
        os.environ[f"{library}_NUM_THREADS"] = "1"
    import pandas as pd

    from benchmarks.report import RESULTS

    for name in names or [suite for suite in SUITES if suite not in LONG]:
        rows = []
        for row in getattr(import_module(f"benchmarks.{SUITES[name]}"), name)(quick):
            shown = (
                f"{k}={v:.4g}" if isinstance(v, float) else f"{k}={v}"
                for k, v in row.items()
            )
            print(f"{name}:", *shown, flush=True)
            rows.append(row)
        if rows and not quick:
            path = RESULTS / f"{name}.csv"
            pd.DataFrame(rows).to_csv(path, index=False, float_format="%.9g")


if __name__ == "__main__":
    main()
