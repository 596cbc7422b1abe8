"""Writes seeded random tables with Python's csv module, and beside each what that module reads back.

Usage: random_tables.py FOLDER COUNT
"""

import csv
import json
import random
import sys
from pathlib import Path

PIECES = [
    '"',
    '""',
    "\\",
    '\\"',
    "\n",
    "\r\n",
    "#",
    "# ",
    " ",
    ",",
    ";",
    "|",
    "\t",
    "a",
    "é",
    "7",
    "2.5",
]


def any_cell(rng: random.Random, separator: str, width: int) -> str:
    if rng.random() < 0.1:
        return "like a row\n" + separator.join(rng.choices(["a", "7"], k=width))
    return "".join(rng.choices(PIECES, k=rng.randrange(5)))


def write_table(path: Path, rng: random.Random) -> None:
    separator = rng.choice(",,;|\t")
    width = rng.randrange(2, 6)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(
            file,
            delimiter=separator,
            lineterminator=rng.choice(["\n", "\r\n"]),
            quoting=csv.QUOTE_ALL if rng.random() < 0.3 else csv.QUOTE_MINIMAL,
        )
        writer.writerow(["user", "item", "review", "remark", "comment"][:width])
        for _ in range(rng.choice([3, 40, 400])):
            writer.writerow([any_cell(rng, separator, width) for _ in range(width)])
    with path.open(newline="", encoding="utf-8") as file:
        rows = list(csv.reader(file, delimiter=separator, strict=True))
    path.with_suffix(".json").write_text(json.dumps(rows), encoding="utf-8")


if __name__ == "__main__":
    for seed in range(int(sys.argv[2])):
        write_table(Path(sys.argv[1]) / f"{seed}.csv", random.Random(seed))
