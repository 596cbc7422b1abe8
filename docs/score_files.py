"""Writes the scores of a model that counts which items occur together. Give it a folder of exported splits."""

import csv
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


splits = Path(sys.argv[1])
for train in splits.rglob("train-*.csv"):
    start = time.perf_counter()
    histories = defaultdict(list)
    for row in rows(train):
        histories[row["user"]].append(row["item"])
    together: dict[str, Counter[str]] = defaultdict(Counter)
    for history in histories.values():
        for item in history:
            together[item].update(history)
    nearest = {item: counts.most_common(100) for item, counts in together.items()}
    seconds = time.perf_counter() - start

    folder = "Mine" / train.parent.relative_to(splits)
    folder.mkdir(parents=True, exist_ok=True)
    split = train.stem.removeprefix("train-")
    (folder / f"seconds-{split}.txt").write_text(str(seconds))
    items = [row["item"] for row in rows(train.parent / "items.csv")]
    with (folder / f"scores-{split}.csv").open(
        "w", encoding="utf-8", newline=""
    ) as file:
        out = csv.writer(file)
        out.writerow(["user", "item", "score"])
        for user, history in histories.items():
            scores = dict.fromkeys(items, 0.0)
            for seen in history:
                for item, count in nearest[seen]:
                    scores[item] += (count / together[seen][seen]) ** 2
            out.writerows((user, item, score) for item, score in scores.items())
