"""Store RDKit's and Chemprop's values for crates/chem: python scripts/rdkit_values.py"""

import csv
import json
from pathlib import Path
from typing import Any

import rdkit
from chemprop.featurizers import MultiHotAtomFeaturizer, MultiHotBondFeaturizer
from rdkit import Chem, RDLogger
from rdkit.Chem import Descriptors, rdDepictor, rdFingerprintGenerator
from rdkit.Chem.MolStandardize import rdMolStandardize

ROOT = Path(__file__).parent.parent
EVERY = 45

AWKWARD = """
C O [Na+].[Cl-] CC(=O)[O-].[Na+] Cl.C[C@H](N)Cc1ccccc1 [Cl-].C[C@@H]([NH3+])c1ccccc1
[NH3+]CC(=O)[O-] C[N+](C)(C)CCO.[Br-] O=[N+]([O-])c1ccccc1 CN(=O)=O OCl(=O)(=O)=O
[H]OC1=CC=CC=C1 [2H]C([2H])([2H])O [13CH3]CO C/C=C/C C/C=C\\C C/C=C/C=C\\CO.Cl CC=C=CC CC#N
C[S@](=O)c1ccccc1 C[S@@](=O)c1ccccc1 [C@H](F)(Cl)Br F[C@](Cl)(Br)I C[C@H]1CC[C@@H](O)CC1
C[C@]12CC[C@H]3[C@@H](CCC4=CC(=O)CC[C@]34C)[C@@H]1CC[C@@H]2O C12C3C4C1C5C2C3C45
C1CCCCC/C=C/CCCC1 c1ccc2[nH]ccc2c1 O=c1cccc[nH]1 c1ccc2cccc2cc1 [CH3] *c1ccccc1
N[Pt](N)(Cl)Cl CCCCCCCCCCCCCCCCCCCCCCCCCCCCCC OC[C@H]1O[C@@H](O)[C@H](O)[C@@H](O)[C@@H]1O
"""
REFUSED = "C1CC C(C CC) c1cccc1 C(C)(C)(C)(C)C Xx . C..C C. C@C [C CC=(O)C n1cccc1 12.5"
DESCRIPTORS = """
MolWt MolLogP MolMR TPSA LabuteASA FractionCSP3 HallKierAlpha Chi0 Chi1 HeavyAtomCount
NumHeteroatoms NumHAcceptors NumHDonors NumRotatableBonds NumAmideBonds RingCount NumAromaticRings
NumAliphaticRings NumSaturatedRings NumAromaticHeterocycles NumAliphaticHeterocycles
"""
SURFACES = {"SlogP_VSA": 12, "SMR_VSA": 10, "PEOE_VSA": 14}
NAMES = DESCRIPTORS.split() + [f"{name}{i + 1}" for name, n in SURFACES.items() for i in range(n)]


def parent(molecule: Any) -> Any:
    fragments = Chem.GetMolFrags(molecule, asMols=True)
    organic = [f for f in fragments if any(a.GetAtomicNum() == 6 for a in f.GetAtoms())]
    if not organic:
        return molecule
    largest = max(organic, key=lambda f: (f.GetNumAtoms(), Chem.MolToSmiles(f)))
    return rdMolStandardize.Uncharger().uncharge(largest)


def counts(molecule: Any, *, chiral: bool) -> dict[int, int]:
    generator = rdFingerprintGenerator.GetMorganGenerator(
        radius=2, fpSize=2048, includeChirality=chiral
    )
    return dict(generator.GetCountFingerprint(molecule).GetNonzeroElements())


def drawing(molecule: Any) -> dict[str, Any]:
    rdDepictor.Compute2DCoords(molecule)
    conformer = molecule.GetConformer()
    Chem.WedgeMolBonds(molecule, conformer)
    rises = {Chem.BondDir.BEGINWEDGE: True, Chem.BondDir.BEGINDASH: False}
    wedges = [
        (bond.GetBeginAtomIdx(), bond.GetEndAtomIdx(), rises[bond.GetBondDir()])
        for bond in molecule.GetBonds()
        if bond.GetBondDir() in rises
    ]
    positions = conformer.GetPositions()[:, :2].round(2).tolist()
    return {"positions": positions, "wedges": wedges} if wedges else {}


def features(molecule: Any) -> dict[str, Any]:
    """What models are given. Atoms and bonds are the positions of Chemprop's ones."""
    unfolded = rdFingerprintGenerator.GetMorganGenerator(radius=2).GetSparseCountFingerprint
    atoms = [MultiHotAtomFeaturizer.v2()(atom) for atom in molecule.GetAtoms()]
    bonds = [MultiHotBondFeaturizer()(bond) for bond in molecule.GetBonds()]
    return {
        "environments": dict(unfolded(molecule).GetNonzeroElements()),
        "descriptors": [round(getattr(Descriptors, name)(molecule), 3) or 0 for name in NAMES],
        "atoms": [atom[:-1].nonzero()[0].tolist() for atom in atoms],
        "mass": round(sum(float(atom[-1]) for atom in atoms), 4),
        "bonds": [bond.nonzero()[0].tolist() for bond in bonds],
    }


def values(smiles: str) -> dict[str, Any]:
    molecule = Chem.MolFromSmiles(smiles)
    return {
        "smiles": smiles,
        "canonical": Chem.MolToSmiles(molecule),
        "parent": Chem.MolToSmiles(parent(molecule)),
        "counts": counts(molecule, chiral=False),
        "chiral_counts": counts(molecule, chiral=True),
        **features(molecule),
        **drawing(molecule),
    }


def main() -> None:
    RDLogger.DisableLog("rdApp.*")
    smiles = AWKWARD.split()
    for path in sorted((ROOT / "public" / "examples").glob("*.csv")):
        with path.open(encoding="utf-8") as file:
            smiles += [row["smiles"] for row in csv.DictReader(file)][::EVERY]
    refused = [text for text in REFUSED.split() if Chem.MolFromSmiles(text) is None]
    lines = ",\n".join(json.dumps(values(text), separators=(",", ":")) for text in smiles)
    head = f'"rdkit": "{rdkit.__version__}",\n"refused": {json.dumps(refused)}'
    head += f',\n"descriptors": {json.dumps(NAMES)}'
    out = ROOT / "crates" / "chem" / "tests" / "data" / "rdkit.json"
    out.write_text(f'{{{head},\n"molecules": [\n{lines}\n]}}\n', encoding="utf-8")


if __name__ == "__main__":
    main()
