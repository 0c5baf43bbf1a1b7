"""Made-up tables whose rows repeat: by person, by home, by doctor, by store, and by chance."""

import numpy as np
import pandas as pd
from stdnum import luhn

AILMENTS = ["gout", "eczema", "migraine"]
# Ways to spell a person's code.
CODES = {
    "prefixed": lambda rng, n: [f"K-{number:06}" for number in rng.choice(10**6, n, replace=False)],
    "hexadecimal": lambda rng, n: [f"{number:010x}" for number in rng.choice(16**10, n)],
    "letters": lambda rng, n: ["".join(rng.choice(list("ABCDEFGHJKLMNPQRSTVWXYZ"), 7)) for _ in range(n)],
    "sparse": lambda rng, n: rng.choice(10**7, n, replace=False),
    "sparse as a double": lambda rng, n: rng.choice(10**7, n, replace=False).astype(float),
    "sparse as text": lambda rng, n: rng.choice(10**7, n, replace=False).astype(str),
    "checked": lambda rng, n: [
        int(f"{number}{luhn.calc_check_digit(number)}") for number in rng.choice(7 * 10**7, n) + 10**8
    ],
    "serial": lambda rng, n: np.arange(n) + 1,
    "serial from high up": lambda rng, n: np.arange(n) + 4_000_001,
    "short serial": lambda rng, n: [f"p{number}" for number in range(n)],
}


def born(rng, n):
    return (pd.Timestamp("1935") + pd.to_timedelta(rng.integers(25_000, size=n), "D")).date


def pay(rng, n):
    return rng.lognormal(10, 0.5, n).round(2)


def fan_out(rng, people, times):
    """Each person's row, some times over, with a value of its own."""
    rows = people.loc[people.index.repeat(times)].sample(frac=1, random_state=rng).reset_index(drop=True)
    return rows.assign(waited=rng.gamma(2, 11, len(rows)).round(1))


def beside(rng, rows, others):
    """Joins each row to one of the others at random."""
    return pd.concat([rows, others.iloc[rng.integers(len(others), size=len(rows))].reset_index(drop=True)], axis=1)


def nameless(rows):
    return rows.set_axis([f"c{n}" for n in range(rows.shape[1])], axis=1)


def visits(rng, spelling="prefixed", count=900):
    """The first person has 60 visits, and an ailment of their own."""
    people = pd.DataFrame({"who": CODES[spelling](rng, count), "ailment": ["kuru", *rng.choice(AILMENTS, count - 1)]})
    rows = fan_out(rng, people, [60, *rng.integers(1, 4, count - 1)])
    return rows.assign(line=np.arange(len(rows)) + 1)


def payroll(rng, count=90):
    staff = pd.DataFrame({"who": CODES["prefixed"](rng, count), "born": born(rng, count), "pay": pay(rng, count)})
    rows = fan_out(rng, staff, 3000 // count)
    return rows.assign(line=np.arange(len(rows)) + 1)


def homes(rng, count=300):
    """A row for each person. The first home has 45 of them."""
    places = pd.DataFrame({"home": CODES["prefixed"](rng, count), "takings": pay(rng, count)})
    rows = fan_out(rng, places, [45, *rng.integers(2, 6, count - 1)])
    return rows.assign(person_id=np.arange(len(rows)) + 1, age=rng.integers(1, 90, len(rows)))


def clinic(rng, doctors=150):
    staff = pd.DataFrame({"doctor_id": np.arange(doctors), "rate": pay(rng, doctors)})
    return beside(rng, visits(rng).rename(columns={"who": "patient_id"}), staff)


def joined(rng, count=700):
    """No id at all."""
    people = pd.DataFrame(
        {"age": rng.integers(18, 90, count), "spend": pay(rng, count), "ailment": rng.choice(AILMENTS, count)}
    )
    return fan_out(rng, people, 6)


def sales(rng, rows=6000):
    stores = pd.DataFrame(
        {
            "store_id": CODES["prefixed"](rng, 20),
            "store_name": [
                f"{side} {kind}"
                for side in ("Old", "New", "High", "Low")
                for kind in ["Mall", "Yard", "Row", "Park", "Quay"]
            ],
            "postcode": [f"LS{n + 1} 4XY" for n in range(20)],
            "latitude": rng.normal(54, 0.3, 20).round(5),
            "longitude": rng.normal(-2, 0.3, 20).round(5),
            "floor_area": rng.integers(200, 3000, 20),
        }
    )
    goods = pd.DataFrame({"sku": CODES["prefixed"](rng, 10), "price": rng.lognormal(2, 1, 10).round(2)})
    sold = pd.DataFrame(
        {"sale_id": np.arange(rows), "staff_id": rng.choice([1, 2], rows), "items": rng.poisson(2, rows) + 1}
    )
    sold = beside(rng, beside(rng, sold, stores), goods)
    return sold.assign(total=(sold["items"] * sold["price"]).round(2))


def pay_scale(rng):
    grade, step = rng.integers(1, 16, 4000), rng.integers(1, 11, 4000)
    scale, pension = (rng.normal(0, spread, (16, 11)) for spread in (400, 900))
    salary = (20_000 + 3_000 * grade + 700 * step + scale[grade, step]).round(2)
    return pd.DataFrame(
        {"grade": grade, "step": step, "salary": salary, "pension": (3000 + pension[grade, step]).round(2)}
    )


def calendar(rng):
    days = pd.DataFrame({"day": pd.date_range("2024", periods=400).date, "rate": rng.normal(1, 0.1, 400).round(4)})
    return fan_out(rng, days.assign(rain=rng.gamma(2, 2, 400).round(2)), 10)


def districts(rng):
    places = pd.DataFrame({"north": rng.normal(54, 0.3, 200).round(3), "east": rng.normal(-2, 0.3, 200).round(3)})
    return fan_out(rng, places, 20)


def diagnoses(rng):
    codes = sorted({f"{rng.choice(list('ABEFIJKM'))}{rng.integers(100):02}.{rng.integers(10)}" for _ in range(300)})
    listed = pd.DataFrame({"found": codes, "unit": rng.choice(["east", "west", "day"], len(codes))})
    return fan_out(rng, listed, 1 + 900 // rng.permutation(np.arange(1, len(codes) + 1)))


def formulas(rng):
    price = rng.choice(rng.lognormal(3, 1, 300).round(2), 5000)
    score = rng.integers(300, 851, 5000)
    return pd.DataFrame(
        {"net": price, "vat": (price / 5).round(2), "points": score, "tier": (score // 100).astype(str)}
    )
