"""Times how soon Parts reaches the error at which scikit-learn's NMF ends.

usage: parts.py BENCHMARK_PARTS ORL_FACES_ZIP

It needs scikit-learn and Pillow. Both sides get float32 and one thread, since scikit-learn's sparse fits use
no more. Times are processor seconds, and include the starts.
"""

import subprocess
import sys
import tempfile
import time
import warnings
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from scipy import sparse
from sklearn.decomposition import NMF
from threadpoolctl import threadpool_limits

# Two fits of one minimum differ by this share.
ROUNDING = 1e-5


def faces(path: str) -> Any:
    with zipfile.ZipFile(path) as archive:
        names = sorted(name for name in archive.namelist() if name.endswith(".pgm"))
        images = [np.array(Image.open(archive.open(name))).ravel() for name in names]
    return np.array(images, "f4")


def word_counts(size: int, topics: int) -> Any:
    """Texts of about 130 words, each on a few topics, whose words follow Zipf's law."""
    random = np.random.default_rng(0)
    words = random.gamma(0.2, 1, (topics, size)) / (np.arange(size) + 50)
    lengths = 120 * random.lognormal(0, 0.5, (size, 1))
    drawn = random.poisson(lengths * random.dirichlet([0.1] * topics, size)).T
    rows = np.concatenate([np.repeat(np.arange(size), counts) for counts in drawn])
    columns = np.concatenate(
        [random.choice(size, n.sum(), p=p / p.sum()) for n, p in zip(drawn, words)]
    )
    ones = np.ones(len(rows), "f4")
    return sparse.csr_matrix((ones, (rows, columns)), (size, size))


def error_of(rows: Any, weights: Any, parts: Any, loss: str) -> float:
    """As asnmf defines it, in float64."""
    weights, parts, x = weights.astype("f8"), parts.astype("f8"), rows.data.astype("f8")
    listed = np.split(rows.indices, rows.indptr[1:-1])
    y = np.concatenate([row @ parts[:, some] for row, some in zip(weights, listed)])
    if loss == "kl":
        total = weights.sum(0) @ parts.sum(1)
        return float((x @ np.log(x / np.maximum(y, 1e-20)) + total) / x.sum() - 1)
    squares = np.sum((weights.T @ weights) * (parts @ parts.T))
    return float(np.sqrt(1 + (squares - 2 * x @ y) / (x @ x)))


def compare(program: str, name: str, matrix: Any, rank: int, loss: str) -> None:
    options: dict[str, object] = {}
    if loss == "kl":
        options = {"solver": "mu", "beta_loss": "kullback-leibler"}
    elif not sparse.issparse(matrix):
        # Its default tolerance would end the faces after 2 of its 200 iterations.
        options = {"tol": 0}
    model = NMF(rank, init="nndsvda", random_state=0, **options)
    start = time.process_time()
    weights = model.fit_transform(matrix)
    seconds = time.process_time() - start
    rows = sparse.csr_matrix(matrix)
    target = error_of(rows, weights, model.components_, loss)

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "matrix"
        arrays = np.array(rows.shape, "i4"), rows.indptr.astype("i8")
        arrays_of_entries = rows.indices.astype("i4"), rows.data
        path.write_bytes(b"".join(a.tobytes() for a in arrays + arrays_of_entries))
        output = subprocess.check_output([program, path, str(rank), loss], text=True)
    steps = np.loadtxt(output.splitlines())
    reached = min(steps[steps[:, 1] <= target * (1 + ROUNDING), 0], default=np.inf)
    print(
        f"| {name} | {rank} | {loss} | {target:.5f} | {model.n_iter_} | {seconds:.2f} | {reached:.2f} "
        f"| {seconds / reached:.1f} | {steps[-1, 1]:.5f} | {steps[-1, 0]:.2f} |",
        flush=True,
    )


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    warnings.simplefilter("ignore")
    print(
        "| Data | Rank | Loss | scikit-learn's error | Iterations | Seconds | asnmf's seconds to it "
        "| Times sooner | asnmf's last error | Seconds |\n|---|--:|---"
        + "|--:" * 7
        + "|"
    )
    cases = ("Faces", faces(sys.argv[2]), 40), ("Counts", word_counts(20_000, 20), 20)
    with threadpool_limits(1):
        for name, matrix, rank in cases:
            for loss in "squared", "kl":
                compare(sys.argv[1], name, matrix, rank, loss)


if __name__ == "__main__":
    main()
