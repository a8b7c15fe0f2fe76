"""Stores what the peers give, and files as other programs write them, for crates/core's tests.

Needs rdkit, openpyxl, rogi and Levenshtein, and deepchem and MoleculeACE without their
dependencies.
"""

import csv
import datetime
import json
import sys
from pathlib import Path
from typing import Any

import openpyxl
from deepchem.data import NumpyDataset
from deepchem.splits import ScaffoldSplitter
from rdkit import Chem, DataStructs
from rdkit.Chem import AllChem, rdFingerprintGenerator
from rogi import RoughnessIndex

ROOT = Path(__file__).parent.parent
DATA = ROOT / "crates" / "core" / "tests" / "data"
ROWS = 1500
SD_MOLECULES = ["C[C@H](N)C(=O)O", "C/C=C/c1cc[nH]c1", "C[N+](C)(C)C.[Cl-]"]

sys.path.append(str(ROOT / "bench"))
from peer_audit import butina, moleculeace  # noqa: E402


def leakage(smiles: list[str]) -> float:
    """DataSAIL's formula, with each row's set its position modulo 5, up to 2."""
    generator = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=1024)
    bits = [generator.GetFingerprint(Chem.MolFromSmiles(text)) for text in smiles]
    crossing = total = 0.0
    for i, own in enumerate(bits):
        for j, similarity in enumerate(DataStructs.BulkTanimotoSimilarity(own, bits)):
            total += similarity
            crossing += similarity * (min(i % 5, 2) != min(j % 5, 2))
    return crossing / total


def values() -> dict[str, Any]:
    with (ROOT / "public" / "examples" / "lipophilicity.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))[:ROWS]
    smiles, logs = [row["smiles"] for row in rows], [float(row["logD"]) for row in rows]
    _, val, test = ScaffoldSplitter().split(NumpyDataset(X=logs, ids=smiles))
    # The factor keeps a difference of exactly 1 from rounding up to more than tenfold.
    flags = moleculeace(smiles, [10 ** (0.999999 * value) for value in logs])
    return {
        "deepchem": {"val": sorted(val), "test": sorted(test)},
        "butina": butina(smiles),
        "moleculeace": [row for row, flag in enumerate(flags) if flag],
        "rogi": float(RoughnessIndex(Y=logs, smiles=smiles, verbose=False).compute_index()),
        "leakage": leakage(smiles),
    }


def write_sd_files() -> None:
    for name, is_3d in [("v2000.sdf", False), ("v3000.sdf", True)]:
        with Chem.SDWriter(str(DATA / name)) as writer:
            writer.SetForceV3000(is_3d)
            for number, text in enumerate(SD_MOLECULES, 1):
                molecule = Chem.MolFromSmiles(text)
                if is_3d:
                    molecule = Chem.AddHs(molecule)
                    AllChem.EmbedMolecule(molecule, randomSeed=1)
                molecule.SetProp("_Name", f"compound {number}")
                molecule.SetProp("pIC50", f"{number}.5")
                writer.write(molecule)


def write_workbook() -> None:
    workbook = openpyxl.Workbook()
    workbook.active.append(["I", "wrote these notes"])
    for _ in range(4):
        workbook.active.append(["about", "the assay"])
    sheet = workbook.create_sheet("Results")
    day = datetime.date(2024, 2, 1)
    rows: list[list[Any]] = [
        ["Assay 7"],
        [],
        [None, "SMILES", "y", "date", "note"],
        [None, "CCO", 1.234, day, 'a "tab"\there'],
        [],
        [None, "CCN", "0,5", day],
        [None, "C1CC", 3, day],
    ]
    for row in rows:
        sheet.append(row)
    workbook.save(DATA / "workbook.xlsx")


if __name__ == "__main__":
    stored = json.dumps(values(), separators=(",", ":"))
    (DATA / "peers.json").write_text(f"{stored}\n", encoding="utf-8")
    write_sd_files()
    write_workbook()
