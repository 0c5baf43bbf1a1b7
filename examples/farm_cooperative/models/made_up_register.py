"""MADE-UP DATA. Invents the members of a farm cooperative, to stand in for a real register."""

import numpy as np
import pyarrow as pa

MEMBERS = 4_000
SYLLABLES = ["ba", "del", "fo", "gri", "ka", "lum", "mer", "nov", "pi", "ru", "sel", "tor", "va", "wen", "zo"]
# District: share of members, latitude, longitude, and the odds of clay, loam and sand.
DISTRICTS = {
    "Highfold": (0.35, 1.2, -21.4, [0.2, 0.7, 0.1]),
    "Marshend": (0.30, 0.6, -20.7, [0.7, 0.25, 0.05]),
    "Dunewick": (0.20, 0.1, -21.6, [0.05, 0.25, 0.7]),
    "Rivermoot": (0.15, 0.9, -20.1, [0.3, 0.6, 0.1]),
}
# Soil: the odds of each crop, and how well things grow.
SOILS = {"clay": ([0.3, 0.1, 0.5, 0.1], 0.9), "loam": ([0.5, 0.25, 0.05, 0.2], 1.2), "sand": ([0.2, 0.2, 0, 0.6], 0.7)}
# Crop: kilograms a hectare, and price a kilogram.
CROPS = {"maize": (2400, 0.30), "beans": (900, 1.10), "rice": (3200, 0.45), "cassava": (7000, 0.12)}


def invent_member(number, rng):
    district = rng.choice(list(DISTRICTS), p=[share for share, *_ in DISTRICTS.values()])
    _, latitude, longitude, soil_odds = DISTRICTS[district]
    soil = rng.choice(list(SOILS), p=soil_odds)
    crop_odds, fertility = SOILS[soil]
    crop = rng.choice(list(CROPS), p=crop_odds)
    age = int(np.clip(rng.normal(47, 13), 18, 92))
    condition = (
        rng.choice(["hypertension", "arthritis", "diabetes"]) if rng.random() < (age / 100) ** 2 * 1.5 else "none"
    )
    hectares = rng.lognormal(age / 80, 0.6)
    harvest = hectares * CROPS[crop][0] * fertility * (1 if condition == "none" else 0.8) * rng.lognormal(0, 0.2)
    income = harvest * CROPS[crop][1] * rng.lognormal(0, 0.1)
    has_loan = rng.random() < min(0.15 + hectares / 10, 0.9)
    return {
        "farmer_id": number,
        "full_name": " ".join("".join(rng.choice(SYLLABLES, size)).title() for size in (2, 3)),
        # No country has the calling code 990.
        "phone": f"+990 7{rng.integers(10**8):08d}",
        "age": age,
        "district": str(district),
        # These points are in the open Atlantic.
        "gps_lat": round(rng.normal(latitude, 0.12), 5),
        "gps_lon": round(rng.normal(longitude, 0.12), 5),
        "soil_type": str(soil),
        "main_crop": str(crop),
        "land_hectares": round(hectares, 2),
        "harvest_kg": round(harvest),
        "chronic_condition": str(condition),
        "annual_income": income,
        "has_loan": bool(has_loan),
        "loan_balance": income * rng.uniform(0.1, 0.8) if has_loan else None,
        "days_a_member": int(rng.uniform(0, min(age - 17, 30) * 365)),
    }


def model(dbt, session):
    dbt.config(materialized="table")
    rng = np.random.default_rng(7)
    return pa.Table.from_pylist([invent_member(number, rng) for number in range(1, MEMBERS + 1)])
