"""Times LightGCN and XSimGCL on Yelp2018 against their usual training in PyTorch, in one run.

The usual training propagates the whole graph for every 2,048 pairs. It would take days, so a few steps are
timed and scaled to half of the epochs that SELFRec's configuration gives each model.
"""

import argparse
import importlib
import math
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

from studies import Bench

torch: Any = importlib.import_module("torch")
functional: Any = importlib.import_module("torch.nn.functional")

BATCH = 2048
LAYERS = 3
TIMED_STEPS = 8
EPOCHS = {"lightgcn": 250, "xsimgcl": 10}


class Graph:
    """Users and then items are the nodes."""

    def __init__(self, path: Path) -> None:
        rows = [list(map(int, line.split())) for line in path.read_text().splitlines()]
        self.users = len(rows)
        self.pairs = torch.tensor(
            [(row[0], self.users + item) for row in rows for item in row[1:]]
        )
        self.nodes = int(self.pairs.max()) + 1
        edges = torch.cat([self.pairs, self.pairs.flip(1)]).T
        scales = torch.bincount(edges[0]).float().rsqrt()
        weights = scales[edges[0]] * scales[edges[1]]
        self.matrix = torch.sparse_coo_tensor(edges, weights).coalesce()


def contrast(own: Any, other: Any) -> Any:
    cosines = functional.normalize(own) @ functional.normalize(other).T
    return functional.cross_entropy(cosines / 0.15, torch.arange(len(own)))


def batch_loss(model: str, graph: Graph, embeddings: Any) -> Any:
    layers = [embeddings]
    for _ in range(LAYERS):
        layer = torch.sparse.mm(graph.matrix, layers[-1])
        if model == "xsimgcl":
            noise = functional.normalize(torch.rand_like(layer))
            layer = layer + 0.2 * layer.sign() * noise
        layers.append(layer)
    output = torch.stack(layers[1:] if model == "xsimgcl" else layers).mean(0)
    users, seen = graph.pairs[torch.randint(len(graph.pairs), (BATCH,))].T
    unseen = torch.randint(graph.users, graph.nodes, (BATCH,))
    margins = (output[users] * (output[seen] - output[unseen])).sum(1)
    squares = embeddings[torch.cat([users, seen, unseen])].square().sum()
    loss = functional.softplus(-margins).mean() + 1e-4 * squares / (2 * BATCH)
    if model == "xsimgcl":
        for rows in (users.unique(), seen.unique()):
            loss = loss + 0.2 * contrast(output[rows], layers[1][rows])
    return loss


def seconds_an_epoch(model: str, graph: Graph) -> float:
    embeddings = (0.01 * torch.randn(graph.nodes, 64)).requires_grad_()
    optimiser = torch.optim.Adam([embeddings], lr=0.001)
    seconds = []
    for _ in range(TIMED_STEPS):
        start = time.perf_counter()
        optimiser.zero_grad()
        batch_loss(model, graph, embeddings).backward()
        optimiser.step()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds) * math.ceil(len(graph.pairs) / BATCH)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("asnmf", type=Path, help="the program")
    parser.add_argument(
        "yelp", type=Path, help="the folder with train.txt and test.txt"
    )
    options = parser.parse_args()
    graph = Graph(options.yelp / "train.txt")
    with tempfile.TemporaryDirectory() as scratch:
        program = options.asnmf.resolve()
        bench = Bench(program, program, options.yelp, Path(scratch))
        for model, epochs in EPOCHS.items():
            epoch = seconds_an_epoch(model, graph)
            run = bench.run(
                options.yelp, f"--split given --repeats 1 --k 20 --models {model}"
            )
            print(
                f"{model}: NDCG@20 {run.full_ndcg()[model]:.4f} in {run.seconds:.0f} s, with validation and scoring. "
                f"PyTorch takes {epoch:.0f} s an epoch, so {epochs} epochs take "
                f"{epochs * epoch / run.seconds:.0f} times as long. Target: 20",
                flush=True,
            )


if __name__ == "__main__":
    main()
