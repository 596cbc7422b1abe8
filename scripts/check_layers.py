"""Checks that every include points down the layers in layers.txt, and that libraries stay in their folders."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

ROOT = Path(__file__).resolve().parent.parent
# A library's headers, and the only folder that may include them.
CONFINED = {
    r"QtCharts|QChart|Q\w*Series$|Q\w*Axis$|QBarSet": "ui/charts",
    r"hwy/": "core/kernels",
    r"arrow/|parquet/": "core/io/formats",
}


def read_layers() -> dict[str, int]:
    lines = (ROOT / "scripts/layers.txt").read_text().splitlines()
    return {
        folder: level
        for level, line in enumerate(lines)
        if line[0] != "#"
        for folder in line.split()
    }


def faults_of(source: Path, layers: dict[str, int]) -> Iterator[str]:
    folder = source.parent.relative_to(ROOT).as_posix()
    if folder not in layers:
        yield "its folder is not in scripts/layers.txt"
        return
    for opening, header in re.findall(
        r'^#include ([<"])([^>"]+)', source.read_text(), re.MULTILINE
    ):
        if opening == '"':
            other = str(PurePosixPath(header).parent)
            if other != folder and layers.get(other, len(layers)) >= layers[folder]:
                yield f"{header} is not in a lower layer"
        for pattern, home in CONFINED.items():
            if re.match(pattern, header) and folder != home:
                yield f"{header} belongs in {home}"


def main() -> int:
    layers = read_layers()
    sources = (
        path
        for top in ("app", "core", "ui")
        for path in sorted((ROOT / top).rglob("*"))
    )
    faults = [
        f"{source.relative_to(ROOT)}: {fault}"
        for source in sources
        if source.suffix in (".h", ".cpp")
        for fault in faults_of(source, layers)
    ]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
