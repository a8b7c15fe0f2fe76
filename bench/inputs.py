"""The files that `stages` reads: python bench/inputs.py TABLE ROWS FOLDER

They hold the last ROWS molecules of TABLE in every format, with a split and predictions. The
target is TPSA over 20, which has the range of a potency in log units.
"""

import gzip
import multiprocessing
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from rdkit import Chem


def record(smiles: str, value: float) -> str:
    return f"{Chem.MolToMolBlock(Chem.MolFromSmiles(smiles))}> <y>\n{value}\n\n$$$$\n"


def main() -> None:
    source, folder = pd.read_csv(sys.argv[1]).tail(int(sys.argv[2])), Path(sys.argv[3])
    table = pd.DataFrame({"smiles": source["smiles"], "y": (source["tpsa"] / 20).round(3)})
    random = np.random.default_rng(0)
    table.to_csv(folder / "data.csv", index=False)
    (folder / "data.csv.gz").write_bytes(gzip.compress((folder / "data.csv").read_bytes()))
    table.to_csv(folder / "data.smi", index=False, sep=" ")
    table.to_excel(folder / "data.xlsx", index=False)
    with multiprocessing.Pool() as pool:
        records = pool.starmap(record, zip(table["smiles"], table["y"], strict=True))
    (folder / "data.sdf").write_text("".join(records), encoding="utf-8")
    years = random.integers(1990, 2025, len(table))
    table.assign(year=years).to_csv(folder / "dated.csv", index=False)

    sets = random.choice(["train", "val", "test"], len(table), p=[0.8, 0.1, 0.1])
    table[["smiles"]].assign(split=sets).to_csv(folder / "split.csv", index=False)
    test = table[sets == "test"]
    guesses = test["y"] + random.normal(0, 0.5, len(test))
    test[["smiles"]].assign(guess=guesses).to_csv(folder / "predictions.csv", index=False)


if __name__ == "__main__":
    main()
