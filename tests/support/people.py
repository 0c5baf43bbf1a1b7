"""A made-up table of people, with one person whose private values can be searched for."""

import datetime

import numpy as np
import pyarrow as pa

MARKED_NAME = "Zyxwen Quorvath"
RARE_DIAGNOSIS = "xq_syndrome"
EXTREME_INCOME = 98765432.1
PRIVATE = (MARKED_NAME, RARE_DIAGNOSIS, "98765432", "PX-000001")


def people(count=1200, seed=0):
    rng = np.random.default_rng(seed)
    age = rng.integers(18, 80, count)
    region = rng.choice(["north", "south", "east", "west"], count, p=[0.4, 0.3, 0.2, 0.1])
    income = np.round(age * 500 * np.where(region == "north", 2, 1) * rng.lognormal(0, 0.2, count), 2)
    diagnosis = np.where(rng.random(count) < age / 100, rng.choice(["asthma", "gout"], count), "none").astype(object)
    names = [f"Given{number} Family{number}" for number in range(count)]
    names[0], diagnosis[0], income[0] = MARKED_NAME, RARE_DIAGNOSIS, EXTREME_INCOME
    return pa.table(
        {
            "person_id": [f"PX-{number:06d}" for number in range(1, count + 1)],
            "full_name": names,
            "age": age,
            "region": region,
            "income": income,
            "diagnosis": diagnosis,
            "pension": pa.array(np.round(rng.uniform(100, 900, count), 2), mask=age < 60),
            "joined": [datetime.date(2010, 1, 1) + datetime.timedelta(int(d)) for d in rng.integers(0, 4000, count)],
        }
    )
