"""Chemprop's command line with its defaults: the peer of `dmpnn`.

python bench/peer_chemprop.py FILE TARGET SPLITS prints the seconds until it wrote its best
checkpoint, those of the whole process, and that checkpoint's MAE on the validation set.
"""

import csv
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def chemprop(*arguments: str | Path) -> None:
    subprocess.run(["chemprop", *arguments, "-s", "smiles"], check=True, capture_output=True)


def column(path: Path, name: str) -> list[float]:
    with path.open(encoding="utf-8") as file:
        return [float(row[name]) for row in csv.DictReader(file)]


def main() -> None:
    table, target, splits = Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3])
    with tempfile.TemporaryDirectory() as name:
        folder, start = Path(name), time.time()
        chemprop(
            "train", "-i", table, "--target-columns", target, "--splits-file", splits, "-o", folder
        )
        whole = time.time() - start
        best = next(folder.rglob("best-epoch*.ckpt")).stat().st_mtime - start
        out = folder / "predicted.csv"
        chemprop("predict", "-i", table, "--model-path", next(folder.rglob("best.pt")), "-o", out)
        measured, predicted = column(table, target), column(out, target)
    val = json.loads(splits.read_text(encoding="utf-8"))[0]["val"]
    mae = statistics.mean(abs(measured[row] - predicted[row]) for row in val)
    print(json.dumps({"seconds_to_best": best, "seconds": whole, "validation": mae}))


if __name__ == "__main__":
    main()
