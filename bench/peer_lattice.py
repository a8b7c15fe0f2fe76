"""The 2,243 features with RDKit, on every core: python bench/peer_lattice.py FILE

Prints the seconds from the SMILES to the features, and each molecule's radius of gyration.
"""

import csv
import json
import multiprocessing
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from rdkit import Chem, RDLogger
from rdkit.Chem import AllChem, Descriptors, Descriptors3D, MACCSkeys, rdFingerprintGenerator

MOTIFS = ["[NX3][CX3](=[OX1])", "[CX3](=O)[OX2H1]", "[SX4](=[OX1])(=[OX1])-[NX3]", "[OX2H]"]
QUERIES = [Chem.MolFromSmarts(smarts) for smarts in MOTIFS]
SHAPE = "PMI1 PMI2 PMI3 Asphericity Eccentricity SpherocityIndex RadiusOfGyration"
MORGAN = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=2048)
RT = 2.479 / 4.184


def flat_values(molecule: Any) -> list[float]:
    """The 12 descriptors, 4 symmetry values and 4 motif counts."""
    atoms, heavy = list(molecule.GetAtoms()), max(molecule.GetNumHeavyAtoms(), 1)
    rings = Descriptors.RingCount(molecule)
    flat = (Chem.HybridizationType.SP, Chem.HybridizationType.SP2)
    return [
        Descriptors.MolWt(molecule) / 500,
        Descriptors.TPSA(molecule) / 200,
        Descriptors.NumRotatableBonds(molecule) / 10,
        Descriptors.NumHDonors(molecule) / 10,
        Descriptors.NumHAcceptors(molecule) / 10,
        Chem.GetFormalCharge(molecule) / 4,
        Descriptors.MolMR(molecule) / 150,
        rings / 5,
        Descriptors.FractionCSP3(molecule),
        Descriptors.LabuteASA(molecule) / 300,
        molecule.GetNumHeavyAtoms() / 50,
        sum(atom.GetAtomicNum() not in (1, 6) for atom in atoms) / 10,
        len(set(Chem.CanonicalRankAtoms(molecule, breakTies=False))) / len(atoms),
        sum(atom.GetIsAromatic() for atom in atoms) / heavy,
        Descriptors.NumAromaticRings(molecule) / max(rings, 1),
        sum(atom.GetHybridization() in flat for atom in atoms) / heavy,
        *[len(molecule.GetSubstructMatches(query)) for query in QUERIES],
    ]


def shape(molecule: Any, conformer: int = -1) -> list[float]:
    names = [*SHAPE.split(), "InertialShapeFactor"]
    values = [getattr(Descriptors3D, name)(molecule, confId=conformer) for name in names]
    return [value / 1000 for value in values[:3]] + values[3:]


def weighted_shape(molecule: Any) -> list[float]:
    molecule, parameters = Chem.AddHs(molecule), AllChem.ETKDGv3()
    parameters.randomSeed = 42
    conformers = list(AllChem.EmbedMultipleConfs(molecule, 5, parameters))
    if not conformers:
        return [0.0] * 8
    has_mmff = AllChem.MMFFHasAllMoleculeParams(molecule)
    minimise = AllChem.MMFFOptimizeMoleculeConfs if has_mmff else AllChem.UFFOptimizeMoleculeConfs
    energies = np.array([energy for _, energy in minimise(molecule)])
    shapes = [shape(molecule, conformer) for conformer in conformers]
    return list(np.average(shapes, axis=0, weights=np.exp((energies.min() - energies) / RT)))


def features(smiles: str) -> list[float]:
    molecule = Chem.MolFromSmiles(smiles)
    keys = [*MORGAN.GetFingerprint(molecule), *MACCSkeys.GenMACCSKeys(molecule)]
    return keys + flat_values(molecule) + weighted_shape(molecule)


def main() -> None:
    RDLogger.DisableLog("rdApp.*")
    with Path(sys.argv[1]).open(encoding="utf-8") as file:
        smiles = [row["smiles"] for row in csv.DictReader(file)]
    start = time.perf_counter()
    with multiprocessing.Pool() as pool:
        rows = pool.map(features, smiles, chunksize=4)
    seconds = time.perf_counter() - start
    print(json.dumps({"seconds": seconds, "radii": [row[-2] for row in rows]}))


if __name__ == "__main__":
    main()
