"""Times whole studies against an earlier build of asnmf, and single steps against peers, in one run.

Each row prints what was measured beside its target. The programs take turns on the same files.
"""

import argparse
import csv
import importlib
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from import_speed import Shape, compare, generate

ONE_SPLIT = "--rates 80 --repeats 1 --line none"
TUNED = "--rates 80 --repeats 1 --k 20 --models as-nmf --tune --rank auto"
COUNTED_LISTS = "--layout adjacency --ignore-columns 1 --user-column none"


@dataclass
class Run:
    seconds: float
    peak_gb: float
    folder: Path
    was_stopped: bool

    def rows(self, name: str) -> list[dict[str, str]]:
        with (self.folder / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def full_ndcg(self) -> dict[str, float]:
        """Each model's mean at K = 20."""
        values: dict[str, list[float]] = {}
        for row in self.rows("results.csv"):
            if (row["protocol"], row["metric"], row["k"]) == ("full", "ndcg", "20"):
                values.setdefault(row["model"], []).append(float(row["value"]))
        return {model: sum(own) / len(own) for model, own in values.items()}

    def timed_share(self) -> float:
        cells = (cell for row in self.rows("timings.csv") for cell in row.items())
        timed = sum(
            float(text) for name, text in cells if name.startswith("wall_") and text
        )
        return timed / self.seconds


@dataclass
class Bench:
    program: Path
    earlier: Path
    data: Path
    scratch: Path

    def run(
        self,
        data: Path,
        options: str,
        program: Path | None = None,
        limit: float = threading.TIMEOUT_MAX,
    ) -> Run:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        command = [
            str(program or self.program),
            "run",
            str(data),
            *options.split(),
            "--out",
            str(folder),
        ]
        start = time.perf_counter()
        child = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        timer = threading.Timer(limit, child.kill)
        timer.start()
        _, status, usage = os.wait4(child.pid, 0)
        timer.cancel()
        seconds = time.perf_counter() - start
        if status != 0 and seconds < limit:
            sys.exit("This failed: " + " ".join(command))
        return Run(seconds, usage.ru_maxrss * 1024 / 1e9, folder, status != 0)

    def both(self, name: str, options: str) -> tuple[Run, Run]:
        return self.run(self.data / name, options), self.run(
            self.data / name, options, self.earlier
        )

    def generated(self, rows: int) -> Path:
        path = self.scratch / f"{rows}.csv"
        if not path.exists():
            generate(path, Shape(), rows)
        return path

    def training_matrix(self, name: str) -> Any:
        """The 80% that ONE_SPLIT trains on, as users by items."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        options = ["--rates", "80", "--repeats", "1", "--out", str(folder)]
        subprocess.run(
            [self.program, "splits", self.data / name, *options],
            check=True,
            capture_output=True,
        )
        np, sparse = (
            importlib.import_module("numpy"),
            importlib.import_module("scipy.sparse"),
        )
        pairs = np.loadtxt(
            folder / "train-rate80-seed0.csv", delimiter=",", skiprows=1, usecols=(0, 1)
        )
        users, items = (np.unique(ids, return_inverse=True)[1] for ids in pairs.T)
        return sparse.csr_matrix((np.ones(len(pairs), np.float32), (users, items)))

    def fit_seconds(self, name: str, options: str) -> float:
        run = self.run(self.data / name, f"{ONE_SPLIT} --time-fits {options}")
        return float(run.rows("timings.csv")[0]["alone_seconds"])


def faster(own: float, other: float, name: str = "the earlier build") -> str:
    return f"{own:.2f} s, {other / own:.2f} times as fast as {name} ({other:.2f} s)"


def least_seconds(work: Callable[[], object]) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(3))


def default_studies(bench: Bench) -> None:
    targets = {
        "other/movietweetings.dat": 6,
        "other/retailrocket.tsv": 2,
        "ml-100k": 2,
        "ml-1m": 1.5,
    }
    for name, target in targets.items():
        new, old = bench.both(name, "")
        print(
            f"The default study of {name}: {faster(new.seconds, old.seconds)}. Target: {target}"
        )
        before = old.full_ndcg()
        changes = (
            f"{model} {value / before[model] - 1:+.1%}"
            for model, value in new.full_ndcg().items()
        )
        print(f"  NDCG@20: {', '.join(changes)}. Target: no loss over 1%")
        print(f"  timings.csv accounts for {new.timed_share():.0%}. Target: 90%")


def long_tuning(bench: Bench) -> None:
    path = bench.data / "other/amazon-hin.tsv"
    new = bench.run(path, TUNED)
    # The earlier build is not waited for.
    old = bench.run(path, TUNED, bench.earlier, limit=3 * new.seconds)
    stopped = ", which was stopped there" if old.was_stopped else ""
    print(
        f"Tuning on {path.name}: {faster(new.seconds, old.seconds)}{stopped}. Target: 120 s"
    )


def tuning(bench: Bench) -> None:
    for name in (
        "douban-book.tsv",
        "retailrocket.tsv",
        "movietweetings.dat",
        "anime.tsv",
        "citeulike-a.dat",
    ):
        layout = COUNTED_LISTS if name == "citeulike-a.dat" else ""
        new, old = bench.both(f"other/{name}", f"{TUNED} --line none {layout}")
        own, other = (
            f"{run.full_ndcg()['as-nmf']:.4f} at rank {run.rows('settings.csv')[0]['rank']}"
            for run in (new, old)
        )
        print(f"Tuning on {name}: {faster(new.seconds, old.seconds)}. Target: 3")
        print(f"  NDCG@20: {own}, against {other}. Target: no loss over 1%")


def ease_sizes(bench: Bench) -> None:
    """On both sides of each size at which a build changes its way."""
    np = importlib.import_module("numpy")
    for side in (2_400, 2_700, 9_600, 10_800, 15_700, 16_300):
        random = np.random.default_rng(side)
        users = np.repeat(np.arange(side), 25)
        # Each user keeps near one place on a ring of items.
        items = (users + random.laplace(0, side / 30, len(users)).astype(int)) % side
        path = bench.scratch / f"ring-{side}.csv"
        np.savetxt(
            path,
            np.column_stack((users, items)),
            "%d",
            ",",
            header="user,item",
            comments="",
        )
        new, old = bench.both(str(path), f"{ONE_SPLIT} --models ease")
        print(f"EASE on {side:,} users and items: {faster(new.seconds, old.seconds)}")
    print("  Target: more data never takes much less time")


def loading(bench: Bench) -> None:
    ratios = compare(
        str(bench.program), bench.generated(20_000_000), Shape(), ["polars"], 3
    )
    print(f"Loading 20 million rows: {ratios}. Target: under 1")


def ease(bench: Bench) -> None:
    np, lapack = (
        importlib.import_module("numpy"),
        importlib.import_module("scipy.linalg.lapack"),
    )

    def by_cholesky(gram: Any) -> Any:
        upper = lapack.spotri(
            lapack.spotrf(gram, overwrite_a=True)[0], overwrite_c=True
        )[0]
        return upper + np.triu(upper, 1).T

    matrix = bench.training_matrix("ml-1m")

    def closed_form(invert: Callable[[Any], Any]) -> float:
        def fit() -> None:
            gram = (matrix.T @ matrix).toarray()
            gram[np.diag_indices_from(gram)] += 500
            inverse = invert(gram)
            np.fill_diagonal(inverse / -np.diag(inverse), 0)

        return least_seconds(fit)

    own = bench.fit_seconds("ml-1m", "--models ease --set ease.lambda=500")
    peers = {
        "NumPy's inverse": closed_form(np.linalg.inv),
        "SciPy's Cholesky inverse": closed_form(by_cholesky),
    }
    quickest = min(peers, key=peers.__getitem__)
    print(f"EASE on ml-1m: {faster(own, peers[quickest], quickest)}. Target: 2")


def seq_ease(bench: Bench) -> None:
    np, sparse, lapack = (
        importlib.import_module(name)
        for name in ("numpy", "scipy.sparse", "scipy.linalg.lapack")
    )
    path = bench.data / "sequences/sports.txt"
    histories = [line.split()[1:-1] for line in path.read_text().splitlines()]
    items = np.unique(np.concatenate(histories), return_inverse=True)[1]
    earlier = np.concatenate([np.arange(len(history)) for history in histories])
    shape = (len(items), items.max() + 1)

    def marks(back: int, weight: float) -> Any:
        """In each event's row, the item so many steps before it."""
        rows = np.flatnonzero(earlier >= back)
        values = np.full(len(rows), weight, np.float32)
        return sparse.csr_matrix((values, (rows, items[rows - back])), shape)

    # It reads each history forwards only, and skips the larger part of a dense solve.
    start = time.perf_counter()
    inputs = sum(
        (marks(back, max(np.exp((1 - back) / 4), 0.03)) for back in range(2, 21)),
        marks(1, 1),
    )
    gram = (inputs.T @ inputs).toarray(order="F")
    gram[np.diag_indices_from(gram)] += 200
    factor = lapack.spotrf(gram, overwrite_a=True)[0]
    upper = lapack.spotri(factor, overwrite_c=True)[0]
    upper += np.triu(upper, 1).T
    (marks(0, 1).T @ inputs).tocsr().dot(upper.T)
    peer = time.perf_counter() - start

    run = bench.run(
        path,
        "--layout adjacency --time-from-order --split leave-last --repeats 1 --line none "
        "--models seq-ease --set seq-ease.fallback=none --time-fits",
    )
    own = float(run.rows("timings.csv")[0]["alone_seconds"])
    print(
        f"Seq-EASE (sparse) on Sports: {faster(own, peer, 'the closed form in SciPy')}. Target: 2"
    )


def item_knn(bench: Bench) -> None:
    cosine = importlib.import_module("implicit.nearest_neighbours").CosineRecommender

    def peer_seconds(matrix: Any) -> float:
        return least_seconds(lambda: cosine(K=200).fit(matrix, show_progress=False))

    for name in ("ml-1m", "yelp2018"):
        own = bench.fit_seconds(
            name,
            "--models item-knn --set item-knn.neighbours=200 --set item-knn.shrink=0",
        )
        peer = peer_seconds(bench.training_matrix(name).astype("float64"))
        print(f"Item-kNN on {name}: {faster(own, peer, 'implicit')}. Target: 2")


def scaling(bench: Bench) -> None:
    def cost_of_an_interaction(millions: int) -> list[float]:
        line = subprocess.check_output(
            [bench.program.with_name("benchmark_scaling"), str(millions)]
        )
        interactions, _, _, _, *fits, _, _ = map(float, line.split())
        return [seconds / interactions for seconds in fits]

    costs = zip(
        ("AS-NMF", "WMF", "BPR", "SISA"),
        cost_of_an_interaction(1),
        cost_of_an_interaction(30),
        strict=True,
    )
    ratios = ", ".join(f"{model} {large / small:.2f}" for model, small, large in costs)
    print(
        f"An interaction's cost at 30 million over that at 1 million: {ratios}. Target: 1.5"
    )


def memory(bench: Bench) -> None:
    study = bench.run(bench.generated(30_000_000), "")
    print(
        f"The default study of 30 million rows: {study.peak_gb:.2f} GB in {study.seconds:.0f} s. Target: 4 GB"
    )
    # The peak does not depend on the iterations.
    fit = bench.run(
        bench.generated(100_000_000),
        f"{ONE_SPLIT} --models as-nmf --set as-nmf.iterations=1",
    )
    print(f"One fit on 100 million rows: {fit.peak_gb:.2f} GB. Target: 12")


ROWS = {
    row.__name__.replace("_", "-"): row
    for row in (
        default_studies,
        long_tuning,
        tuning,
        ease_sizes,
        loading,
        ease,
        seq_ease,
        item_knn,
        scaling,
        memory,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "asnmf", type=Path, help="the program, with benchmark_scaling beside it"
    )
    parser.add_argument("earlier", type=Path, help="the build to compare it with")
    parser.add_argument(
        "data",
        type=Path,
        help="a folder that holds ml-100k, ml-1m, yelp2018, other and sequences",
    )
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(
            options.asnmf.resolve(),
            options.earlier.resolve(),
            options.data,
            Path(scratch),
        )
        for name in options.rows:
            ROWS[name](bench)


if __name__ == "__main__":
    main()
