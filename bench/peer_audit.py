"""MoleculeACE's flags or RDKit's Butina clusters: python bench/peer_audit.py flags|butina FILE

Prints the result, and the seconds from the SMILES to it.
"""

import contextlib
import csv
import importlib.metadata
import json
import runpy
import sys
import time
from pathlib import Path

import numpy as np
from rdkit import Chem, DataStructs
from rdkit.Chem import rdFingerprintGenerator
from rdkit.ML.Cluster import Butina


def moleculeace(smiles: list[str], nanomolar: list[float]) -> list[int]:
    # Importing the package would need TensorFlow; this one module does not.
    package = importlib.metadata.distribution("MoleculeACE")
    module = runpy.run_path(str(package.locate_file("MoleculeACE/benchmark/cliffs.py")))
    cliffs = module["ActivityCliffs"](smiles, nanomolar)
    # Its warnings go to standard output, which holds the result.
    with contextlib.redirect_stdout(sys.stderr):
        return [int(flag) for flag in cliffs.get_cliff_molecules(return_smiles=False)]


def butina(smiles: list[str]) -> list[int]:
    """Each molecule's cluster centre, at a similarity of 0.5."""
    generator = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=2048)
    bits = [generator.GetFingerprint(Chem.MolFromSmiles(text)) for text in smiles]
    # RDKit takes a square matrix as it is, but copies a triangle into one element by element.
    distances = np.empty((len(bits), len(bits)), dtype=np.float32)
    for row, own in enumerate(bits):
        distances[row] = DataStructs.BulkTanimotoSimilarity(own, bits, returnDistance=True)
    centres = [0] * len(bits)
    for cluster in Butina.ClusterData(distances, len(bits), 0.5, isDistData=True):
        for member in cluster:
            centres[member] = int(cluster[0])
    return centres


def main() -> None:
    with Path(sys.argv[2]).open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    smiles, start = [row["smiles"] for row in rows], time.perf_counter()
    if sys.argv[1] == "flags":
        result = moleculeace(smiles, [float(row["exp_mean [nM]"]) for row in rows])
    else:
        result = butina(smiles)
    print(json.dumps({"result": result, "seconds": time.perf_counter() - start}))


if __name__ == "__main__":
    main()
