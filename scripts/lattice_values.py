"""Stores RDKit's values of LatticePhysicsTower's features, for crates/chem's tests."""

import json
import sys
from pathlib import Path
from typing import Any

from rdkit import Chem
from rdkit.Chem import AllChem, MACCSkeys

ROOT = Path(__file__).parent.parent
DATA = ROOT / "crates" / "chem" / "tests" / "data"
# Each has one shape or nearly so, whichever conformers are drawn. The last has no MMFF94 types.
WEIGHTED = ["c1ccc2ccccc2c1", "CC(=O)Nc1ccccc1", "C1C2CC3CC1CC(C2)C3", "C#N", "Cc1ccc(B(O)O)cc1"]

sys.path.append(str(ROOT / "bench"))
from peer_lattice import flat_values, shape, weighted_shape  # noqa: E402


def rounded(values: list[float]) -> list[float]:
    return [float(f"{value:.6g}") for value in values]


def flat(smiles: str) -> dict[str, Any]:
    molecule = Chem.MolFromSmiles(smiles)
    keys = list(MACCSkeys.GenMACCSKeys(molecule).GetOnBits())
    return {"smiles": smiles, "maccs": keys, "values": rounded(flat_values(molecule))}


def placed(smiles: str) -> dict[str, Any]:
    molecule = Chem.AddHs(Chem.MolFromSmiles(smiles))
    AllChem.EmbedMolecule(molecule, randomSeed=1)
    positions = molecule.GetConformer().GetPositions().round(3)
    molecule.GetConformer().SetPositions(positions)
    elements = [atom.GetAtomicNum() for atom in molecule.GetAtoms()]
    conformer = {"elements": elements, "positions": positions.tolist()}
    return {"conformer": conformer, "shape": rounded(shape(molecule))}


def main() -> None:
    known = json.loads((DATA / "rdkit.json").read_text(encoding="utf-8"))["molecules"]
    weighted = [(text, rounded(weighted_shape(Chem.MolFromSmiles(text)))) for text in WEIGHTED]
    stored = {
        "flat": [flat(case["smiles"]) for case in known],
        "placed": [placed(text) for text in [*WEIGHTED, "[Ar]", "ClCl", "CCCCOCCS"]],
        "weighted": weighted,
    }
    text = json.dumps(stored, separators=(",", ":")).replace("},{", "},\n{")
    (DATA / "lattice.json").write_text(f"{text}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
