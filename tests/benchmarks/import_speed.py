"""Times loading MovieLens-1M as CSV against pandas, in one run.

Usage: import_speed.py ASNMF RATINGS_DAT

asnmf's time is that of its whole process, start-up and merging included. pandas' is that of read_csv and
factorize on both ids alone, after Python has started. The two take turns, and medians are compared.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

ROUNDS = 11


def with_asnmf(program: str, path: Path) -> tuple[int, int, int]:
    command = [program, "inspect", str(path), "--json"]
    facts = json.loads(subprocess.check_output(command))
    return facts["users"], facts["items"], facts["pairs"]


def with_pandas(path: Path) -> tuple[int, int, int]:
    frame = pd.read_csv(path)
    _, users = pd.factorize(frame["user"])
    _, items = pd.factorize(frame["item"])
    return len(users), len(items), len(frame)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    program, ratings = sys.argv[1:]
    ours: list[float] = []
    theirs: list[float] = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "ratings.csv"
        lines = Path(ratings).read_text().replace("::", ",")
        path.write_text("user,item,rating,timestamp\n" + lines)
        for _ in range(ROUNDS):
            start = time.perf_counter()
            counts = with_asnmf(program, path)
            middle = time.perf_counter()
            expected = with_pandas(path)
            ours.append(middle - start)
            theirs.append(time.perf_counter() - middle)
            if counts != expected:
                sys.exit(f"asnmf read {counts}, and pandas {expected}")
    own, peer = statistics.median(ours), statistics.median(theirs)
    print(f"asnmf {own:.3f} s, pandas {pd.__version__} {peer:.3f} s")
    print(f"ratio {own / peer:.2f}")


if __name__ == "__main__":
    main()
