"""Write demo.csv and demo.truth.csv: a thousand invented days at a beach kiosk.

Sunshine warms the day, and warmth and weekends bring visitors. They buy ice creams,
fewer when the price is high, and some get sunburnt. So ice creams and sunburns rise
together, though neither causes the other. A busy kiosk has a queue unless it has the
staff, and the queue and the price decide its rating, from 1 to 5. The tide has no part
in any of it.

    python examples/make_demo.py
    fasdag learn examples/demo.csv -o examples/demo.png
"""

from pathlib import Path

import numpy as np
import pandas as pd

DAYS = 1000
PARENTS = {
    "temperature_c": ["sunshine_hours"],
    "visitors": ["day", "temperature_c"],
    "sunburns": ["sunshine_hours", "visitors"],
    "ice_creams": ["temperature_c", "visitors", "price"],
    "staff": ["day"],
    "queue_minutes": ["ice_creams", "staff"],
    "rating": ["price", "queue_minutes"],
}


def beach_days(seed: int = 0) -> pd.DataFrame:
    rng = np.random.default_rng(seed)

    def noise(spread: float) -> np.ndarray:
        return rng.normal(0, spread, DAYS)

    day = rng.choice(["weekday", "Saturday", "Sunday"], DAYS, p=[5 / 7, 1 / 7, 1 / 7])
    crowd = np.select([day == "Saturday", day == "Sunday"], [400, 250], 0)
    sunshine = (14 * rng.beta(4, 4, DAYS)).round(1)
    price = rng.uniform(2, 4, DAYS).round(2)
    tide = (3 + noise(0.6)).round(2)
    temperature = (16 + 0.9 * sunshine + noise(2.5)).round(1)
    visitors = (40 * temperature + crowd + noise(130)).round()
    sunburns = (2 * sunshine + 0.02 * visitors + noise(4)).round()
    demand = 60 + 0.25 * visitors + 8 * temperature - 50 * price
    ice_creams = (demand + noise(35)).round()
    staff = rng.integers(2, 5, DAYS) + (day != "weekday")
    queue = (9 + 0.025 * ice_creams - 2 * staff + noise(1.6)).round(1)
    content = 8 - 0.27 * queue - 0.6 * price + noise(0.7)
    rating = content.round().clip(1, 5).astype(int)
    columns = {
        "day": day,
        "sunshine_hours": sunshine,
        "temperature_c": temperature,
        "tide_m": tide,
        "visitors": visitors.astype(int),
        "sunburns": sunburns.astype(int),
        "price": price,
        "ice_creams": ice_creams.astype(int),
        "staff": staff,
        "queue_minutes": queue,
        "rating": rating,
    }
    return pd.DataFrame(columns)


def true_arcs() -> pd.DataFrame:
    arcs = [(parent, child) for child in PARENTS for parent in PARENTS[child]]
    return pd.DataFrame(arcs, columns=["source", "target"])


if __name__ == "__main__":
    folder = Path(__file__).parent
    beach_days().to_csv(folder / "demo.csv", index=False)
    true_arcs().to_csv(folder / "demo.truth.csv", index=False)
