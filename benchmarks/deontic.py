"""Scores the extractor's deontic types beside plain matching of the paper's triggers, and times the GDPR.

deontic_labels.csv holds model-labelled sentences as a location and a digest. The sentences are read from ../shared.
"""

import csv
import hashlib
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sklearn.metrics import f1_score

from dbt_understudy.policy.documents.read import read_document
from dbt_understudy.policy.extraction.extract import clauses_by_reading
from dbt_understudy.policy.files import built_in

HERE = Path(__file__).resolve().parent
POLICIES = HERE.parents[1] / "shared" / "policies"
TYPES = ["obligation", "permission", "prohibition", "entitlement"]


def fingerprint(sentence: str) -> str:
    """Of the sentence's end, since its start may be a lead-in that others share."""
    return hashlib.sha256(re.sub(r"\W", "", sentence)[-60:].encode()).hexdigest()[:10]


def plain_matching(sentence: str) -> str:
    """The type of the first trigger in the sentence, and of the longest where several start together."""
    hits = [
        (found.start(), -len(trigger), kind)
        for kind, triggers in built_in("triggers.yml")["paper"].items()
        for trigger in triggers
        if (found := re.search(rf"\b{re.escape(trigger)}\b", sentence, re.IGNORECASE))
    ]
    return min(hits)[2] if hits else "none"


def time_the_gdpr(name: str) -> float:
    with tempfile.TemporaryDirectory() as cache:
        start = time.perf_counter()
        command = [Path(sys.executable).parent / "understudy", "rules", POLICIES / name]
        subprocess.run(command, env={"XDG_CACHE_HOME": cache}, cwd=cache, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start


def main() -> None:
    with (HERE / "deontic_labels.csv").open(encoding="utf-8") as file:
        labels = list(csv.DictReader(file))
    found = {
        (name, reading.location, fingerprint(reading.text)): (reading.text, clauses[0].type if clauses else "none")
        for name in {row["document"] for row in labels}
        for reading, clauses in clauses_by_reading(read_document(POLICIES / name))
    }
    sentences, ours = zip(*(found[row["document"], row["location"], row["sentence"]] for row in labels), strict=True)
    truth = [row["label"] for row in labels]
    print(len(truth), "sentences:", {kind: truth.count(kind) for kind in [*TYPES, "none"]})
    for method, predicted in {"extractor": ours, "plain matching": list(map(plain_matching, sentences))}.items():
        scores = f1_score(truth, predicted, labels=[*TYPES, "none"], average=None, zero_division=0)
        each = ", ".join(f"{kind} {score:.3f}" for kind, score in zip([*TYPES, "none"], scores, strict=True))
        print(f"{method}: macro-F1 {scores[:4].mean():.3f} over four types, {scores.mean():.3f} with none; {each}")
    for name in ("gdpr.txt", "gdpr.html"):
        print(f"understudy rules {name}, nothing cached: {time_the_gdpr(name):.1f} s")


if __name__ == "__main__":
    main()
