"""All similar pairs with FPSim2 on one thread: python bench/peer_pairs.py FILE

Prints their number and the seconds of the search alone.
"""

import csv
import json
import sys
import tempfile
import time
from pathlib import Path

from FPSim2 import FPSim2Engine
from FPSim2.io import create_db_file


def main() -> None:
    with Path(sys.argv[1]).open(encoding="utf-8") as file:
        molecules = [[row["smiles"], index] for index, row in enumerate(csv.DictReader(file))]
    with tempfile.TemporaryDirectory() as folder:
        database = str(Path(folder) / "fingerprints.h5")
        create_db_file(molecules, database, "smiles", "Morgan", {"radius": 2, "fpSize": 2048})
        engine = FPSim2Engine(database)
        start = time.perf_counter()
        matrix = engine.symmetric_distance_matrix(0.5, n_workers=1)
        seconds = time.perf_counter() - start
    print(json.dumps({"pairs": matrix.nnz // 2, "seconds": seconds}))


if __name__ == "__main__":
    main()
