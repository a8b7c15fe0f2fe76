"""CliffSplit as a careful script on RDKit and SciPy would do it: the peer of `cliffscope split`.

python bench/peer_split.py FILE TARGET prints the graph's size and the most edges that can be
exposed. Each row is a molecule, as with `--replicates keep`.
"""

import csv
import json
import math
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem, DataStructs
from rdkit.Chem import rdFingerprintGenerator
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import coo_array

THRESHOLD, FRACTION, CAP, TEST_SHARE = 0.5, 0.1, 50, 0.1


def cliff_edges(smiles: list[str], values: NDArray[np.float64]) -> NDArray[np.int64]:
    generator = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=2048)
    fingerprints = [generator.GetFingerprint(Chem.MolFromSmiles(text)) for text in smiles]
    found = []
    for j in range(1, len(fingerprints)):
        row = np.array(DataStructs.BulkTanimotoSimilarity(fingerprints[j], fingerprints[:j]))
        hits = np.flatnonzero(row >= THRESHOLD)
        found.append((hits, np.full(len(hits), j), row[hits]))
    a, b, similarity = (np.concatenate(column) for column in zip(*found, strict=True))

    difference = np.abs(values[a] - values[b])
    score = similarity * (np.searchsorted(np.sort(difference), difference, side="right") / len(a))
    least = np.sort(score)[-math.ceil(FRACTION * len(a) - 1e-9)]
    order = np.lexsort((b, a, -score))
    degrees = np.zeros(len(smiles), dtype=int)
    edges = []
    for pair in order[(score[order] >= least) & (difference[order] > 0)]:
        ends = [a[pair], b[pair]]
        if degrees[ends].max() < CAP:
            degrees[ends] += 1
            edges.append(ends)
    return np.array(edges)


def most_exposed(edges: NDArray[np.int64], test_size: int) -> int:
    _, ends, degrees = np.unique(edges, return_inverse=True, return_counts=True)
    rows = np.repeat(np.arange(len(edges)), 2)
    incidence = coo_array((np.ones(len(rows)), (rows, ends.ravel())))
    ones = np.ones(len(degrees))
    result = milp(
        -degrees,
        constraints=[LinearConstraint(incidence, ub=1), LinearConstraint(ones, ub=test_size)],
        integrality=ones,
        bounds=Bounds(0, 1),
        options={"mip_rel_gap": 0},
    )
    return int(round(-result.fun))


def main() -> None:
    with Path(sys.argv[1]).open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    values = np.array([float(row[sys.argv[2]]) for row in rows])
    edges = cliff_edges([row["smiles"] for row in rows], values)
    exposed = most_exposed(edges, int(TEST_SHARE * len(rows) + 1e-9))
    print(json.dumps({"edge_count": len(edges), "exposed_edges": exposed}))


if __name__ == "__main__":
    main()
