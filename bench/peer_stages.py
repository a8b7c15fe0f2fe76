"""One stage as a careful script would do it: python bench/peer_stages.py STAGE FOLDER

Prints the seconds of that stage alone, without imports or the stages before it. Work on single
molecules is spread over every core, by processes that are started off the clock.
"""

import json
import multiprocessing
import sys
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from peer_audit import butina, moleculeace
from peer_split import cliff_edges, most_exposed
from rdkit import Chem, DataStructs, RDLogger
from rdkit.Chem import Descriptors, rdDepictor, rdDistGeom, rdFingerprintGenerator, rdFMCS
from rdkit.Chem import rdForceFieldHelpers as force_fields
from rdkit.Chem.Draw import rdMolDraw2D
from rdkit.Chem.MolStandardize import rdMolStandardize
from rdkit.Chem.Scaffolds import MurckoScaffold
from scipy import linalg, sparse, stats
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist

RDLogger.DisableLog("rdApp.*")
MORGAN = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=2048)
CHIRAL = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=2048, includeChirality=True)
SHORT = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=1024)
LARGEST, UNCHARGER = rdMolStandardize.LargestFragmentChooser(), rdMolStandardize.Uncharger()
SINGLE = (
    "MolWt MolLogP MolMR TPSA LabuteASA FractionCSP3 HallKierAlpha Chi0 Chi1 HeavyAtomCount "
    "NumHeteroatoms NumHAcceptors NumHDonors NumRotatableBonds NumAmideBonds RingCount "
    "NumAromaticRings NumAliphaticRings NumSaturatedRings NumAromaticHeterocycles "
    "NumAliphaticHeterocycles"
)
SURFACES = [getattr(Chem.rdMolDescriptors, f"{name}_VSA_") for name in ("SlogP", "SMR", "PEOE")]

Work = Callable[[], object]
"""A stage prepares its input, and gives the work to be timed."""


def identify(kind: str, text: str) -> tuple[str, Any]:
    """What finds replicates, and the fingerprint."""
    molecule = Chem.MolFromMolBlock(text) if kind == "sdf" else Chem.MolFromSmiles(text)
    if kind == "parents":
        molecule = UNCHARGER.uncharge(LARGEST.choose(molecule))
    generator = CHIRAL if kind == "chiral" else MORGAN
    make = generator.GetCountFingerprint if kind == "counts" else generator.GetFingerprint
    return Chem.MolToSmiles(molecule), make(molecule)


def scaffold(smiles: str) -> str:
    return str(MurckoScaffold.MurckoScaffoldSmiles(smiles))


def describe(smiles: str) -> tuple[dict[int, int], list[float]]:
    molecule = Chem.MolFromSmiles(smiles)
    values = [getattr(Descriptors, name)(molecule) for name in SINGLE.split()]
    counts = MORGAN.GetSparseCountFingerprint(molecule).GetNonzeroElements()
    return counts, values + [area for surface in SURFACES for area in surface(molecule)]


def embed(smiles: str) -> None:
    molecule = Chem.AddHs(Chem.MolFromSmiles(smiles))
    if rdDistGeom.EmbedMolecule(molecule, randomSeed=42, maxAttempts=20) == 0:
        force_fields.MMFFOptimizeMolecule(molecule)


def draw(pair: list[str]) -> None:
    first, second = molecules = [Chem.MolFromSmiles(smiles) for smiles in pair]
    core = rdFMCS.FindMCS(molecules, ringMatchesRingOnly=True, timeout=1).queryMol
    rdDepictor.Compute2DCoords(first)
    rdDepictor.GenerateDepictionMatching2DStructure(second, first, refPatt=core)
    for molecule in molecules:
        differing = set(range(molecule.GetNumAtoms())) - set(molecule.GetSubstructMatch(core))
        drawer = rdMolDraw2D.MolDraw2DSVG(250, 200)
        rdMolDraw2D.PrepareAndDrawMolecule(drawer, molecule, highlightAtoms=list(differing))
        drawer.FinishDrawing()


class Stages:
    def __init__(self, folder: Path) -> None:
        self.folder, self.pool = folder, multiprocessing.Pool()
        self.table = pd.read_csv(folder / "data.csv")
        self.smiles, self.values = list(self.table["smiles"]), self.table["y"].to_numpy()
        self.train, self.test = len(self.smiles) * 8 // 10, len(self.smiles) // 10

    def bits(self, most: int | None = None, generator: Any = MORGAN) -> list[Any]:
        return [generator.GetFingerprint(Chem.MolFromSmiles(text)) for text in self.smiles[:most]]

    def read(self, kind: str) -> Work:
        def texts() -> Iterable[str]:
            if kind == "sdf":
                return (self.folder / "data.sdf").read_text(encoding="utf-8").split("$$$$\n")[:-1]
            if kind == "xlsx":
                return list(pd.read_excel(self.folder / "data.xlsx")["smiles"])
            name = {"gz": "data.csv.gz", "smi": "data.smi"}.get(kind, "data.csv")
            return list(
                pd.read_csv(self.folder / name, sep=" " if kind == "smi" else ",")["smiles"]
            )

        return lambda: dict(self.pool.map(partial(identify, kind), texts()))

    def each(self, name: str) -> Work:
        return lambda: self.pool.map(globals()[name], self.smiles)

    def pairs(self) -> Work:
        from FPSim2 import FPSim2Engine
        from FPSim2.io import create_db_file

        database = str(self.folder / "fingerprints.h5")
        molecules = [[smiles, index] for index, smiles in enumerate(self.smiles)]
        create_db_file(molecules, database, "smiles", "Morgan", {"radius": 2, "fpSize": 2048})
        search = FPSim2Engine(database).symmetric_distance_matrix
        return lambda: search(0.5, n_workers=multiprocessing.cpu_count())

    def optimum(self) -> Work:
        edges = cliff_edges(self.smiles, self.values)
        return lambda: most_exposed(edges, self.test)

    def clusters(self) -> Work:
        return lambda: butina(self.smiles)

    def flags(self) -> Work:
        return lambda: moleculeace(self.smiles, list(10**self.values))

    def rogi(self) -> Work:
        """Only its distances and its tree, which are most of the work."""
        bits = self.bits(5000)
        bulk = partial(DataStructs.BulkTanimotoSimilarity, returnDistance=True)
        rows = (bulk(own, bits[row + 1 :]) for row, own in enumerate(bits))
        return lambda: hierarchy.complete(np.concatenate(list(rows)))

    def leakage(self) -> Work:
        bits = self.bits(20_000, SHORT)
        bulk = DataStructs.BulkTanimotoSimilarity
        return lambda: sum(sum(bulk(own, bits[:row])) for row, own in enumerate(bits))

    def knn(self) -> Work:
        bits = self.bits()
        known, bulk = bits[: self.train], DataStructs.BulkTanimotoSimilarity
        return lambda: [np.argpartition(bulk(own, known), -5) for own in bits[-self.test :]]

    def bootstrap(self) -> Work:
        """MAE, RMSE, Pearson's r and three of Spearman's."""
        random = np.random.default_rng(0)
        columns = random.normal(size=(4, self.test))

        def figures(resamples: int) -> object:
            picks = random.integers(0, self.test, (resamples, self.test))
            measured, predicted, difficulty, similarity = columns[:, picks]
            error = np.abs(measured - predicted)
            ranks = stats.rankdata([measured, predicted, error, difficulty, similarity], axis=-1)
            correlated = [(measured, predicted), ranks[:2], ranks[[2, 3]], ranks[[2, 4]]]
            means = error.mean(axis=1), (error**2).mean(axis=1)
            return means, [stats.pearsonr(x, y, axis=1).statistic for x, y in correlated]

        return lambda: [figures(100) for _ in range(20)]

    def drawing(self) -> Work:
        pairs = json.loads((self.folder / "pairs.json").read_text(encoding="utf-8"))
        return lambda: list(map(draw, pairs))

    def table_out(self) -> Work:
        table = self.table.assign(split="train", weight=self.values / 7)
        return lambda: table.to_csv(index=False)

    def gp(self) -> Work:
        """The same kernel, eight trials of leave-one-out on 1,200, and an exact solution."""
        counts, descriptors = zip(*self.pool.map(describe, self.smiles), strict=True)
        columns: dict[tuple[int, int], int] = {}
        entries = [
            (row, columns.setdefault((key, nth), len(columns)))
            for row, own in enumerate(counts)
            for key, count in own.items()
            for nth in range(count)
        ]
        sets = sparse.csr_array((np.ones(len(entries)), tuple(zip(*entries, strict=True))))
        scaled, sizes = np.nan_to_num(stats.zscore(descriptors)), sets.sum(axis=1)

        def kernel(rows: slice, others: slice) -> Any:
            shared = (sets[rows] @ sets[others].T).toarray()
            radial = np.exp(-cdist(scaled[rows], scaled[others], "sqeuclidean") / 114)
            return (shared / (sizes[rows, None] + sizes[others] - shared) + radial) / 2

        def fit() -> object:
            sample, train = slice(min(self.train, 1200)), slice(self.train)
            small = kernel(sample, sample)
            for noise in np.geomspace(0.001, 1, 8):
                lower = linalg.cholesky(small + noise * np.eye(len(small)), lower=True)
                linalg.lapack.dtrtri(lower, lower=True)
            factor = linalg.cho_factor(kernel(train, train) + 0.1 * np.eye(self.train))
            solution = linalg.cho_solve(factor, self.values[train])
            return kernel(slice(-self.test, None), train) @ solution

        return fit


def main() -> None:
    stages, (name, *arguments) = Stages(Path(sys.argv[2])), sys.argv[1].split()
    work, start = getattr(stages, name)(*arguments), time.perf_counter()
    work()
    print(json.dumps({"seconds": time.perf_counter() - start}))


if __name__ == "__main__":
    main()
