"""Times implicit and scikit-learn for benchmark_speed, which scores the factors that they leave.

usage: peers.py FOLDER WORK NAME=VALUE...

FOLDER holds the training pairs. Run j writes users-j and items-j there and prints one line, "seconds note".
The exit status is 3 when the peer is not installed.
"""

import importlib
import os
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Options = dict[str, float]
# Seconds, user factors, item factors and a note.
Run = tuple[float, Any, Any, str]
NOT_INSTALLED = 3


def need(module: str) -> Any:
    """Imports a peer, or a library that the peers stand on, or ends as not installed."""
    try:
        return importlib.import_module(module)
    except ImportError:
        sys.exit(NOT_INSTALLED)


def fastest(options: Options, work: Callable[[], object]) -> float:
    seconds = []
    for _ in range(int(options["repeats"])):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def fit_implicit(
    pairs: Any, options: Options, kind: Any, **settings: float
) -> tuple[float, Any]:
    models = []

    def fit() -> None:
        model = kind(
            factors=int(options["rank"]),
            iterations=int(options["iterations"]),
            num_threads=int(options["threads"]),
            random_state=0,
            **settings,
        )
        model.fit(pairs, show_progress=False)
        models.append(model)

    return fastest(options, fit), models[-1]


def implicit_als(pairs: Any, options: Options, _folder: Path) -> Iterator[Run]:
    kind = need("implicit.cpu.als").AlternatingLeastSquares
    seconds, model = fit_implicit(
        pairs,
        options,
        kind,
        alpha=options["confidence"],
        regularization=options["ridge"],
    )
    yield seconds, model.user_factors, model.item_factors, ""


def implicit_bpr(pairs: Any, options: Options, _folder: Path) -> Iterator[Run]:
    kind = need("implicit.cpu.bpr").BayesianPersonalizedRanking
    # Its own step and decay suit it better than the product's: it draws unseen items by popularity.
    seconds, model = fit_implicit(pairs, options, kind)
    yield seconds, model.user_factors, model.item_factors, ""


def implicit_top(pairs: Any, options: Options, folder: Path) -> Iterator[Run]:
    """Top lists from the very factors that the product ranked."""
    numpy = need("numpy")
    model = need("implicit.cpu.als").AlternatingLeastSquares(
        num_threads=int(options["threads"])
    )
    model.user_factors = numpy.fromfile(folder / "users", "f4").reshape(
        pairs.shape[0], -1
    )
    model.item_factors = numpy.fromfile(folder / "items", "f4").reshape(
        pairs.shape[1], -1
    )
    users = numpy.arange(pairs.shape[0])
    seconds = fastest(
        options, lambda: model.recommend(users, pairs, N=int(options["length"]))
    )
    yield seconds, model.user_factors, model.item_factors, ""


def sklearn_nmf(pairs: Any, options: Options, _folder: Path) -> Iterator[Run]:
    """Separate fits of growing length, without a ridge and with one."""
    kind = need("sklearn.decomposition").NMF
    warnings.simplefilter("ignore", need("sklearn.exceptions").ConvergenceWarning)
    for ridge in (0, options["lambda"]):
        for iterations in (5, 10, 20, 40, 80, 200):
            model = kind(
                int(options["rank"]), max_iter=iterations, alpha_W=ridge, random_state=0
            )
            start = time.perf_counter()
            users = model.fit_transform(pairs)
            seconds = time.perf_counter() - start
            yield (
                seconds,
                users,
                model.components_.T,
                f"{model.n_iter_} iterations, ridge {ridge:g}",
            )


WORKS = {
    "implicit-als": implicit_als,
    "implicit-bpr": implicit_bpr,
    "implicit-top": implicit_top,
    "sklearn-nmf": sklearn_nmf,
}


def main() -> None:
    folder, work = Path(sys.argv[1]), sys.argv[2]
    options = {
        name: float(value) for name, value in (word.split("=") for word in sys.argv[3:])
    }
    # implicit has threads of its own and asks for a single-threaded BLAS; scikit-learn has none.
    blas_threads = "1" if work.startswith("implicit") else str(int(options["threads"]))
    os.environ.update(OPENBLAS_NUM_THREADS=blas_threads, MKL_NUM_THREADS=blas_threads)
    numpy = need("numpy")
    indices = numpy.fromfile(folder / "indices", "i4")
    pairs = need("scipy.sparse").csr_matrix(
        (
            numpy.ones(len(indices), "f4"),
            indices,
            numpy.fromfile(folder / "offsets", "i4"),
        ),
        shape=(int(options["users"]), int(options["items"])),
    )
    for number, (seconds, users, items, note) in enumerate(
        WORKS[work](pairs, options, folder)
    ):
        users.astype("f4").tofile(folder / f"users-{number}")
        items.astype("f4").tofile(folder / f"items-{number}")
        print(seconds, note)


if __name__ == "__main__":
    main()
