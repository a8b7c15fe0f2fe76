"""PyTorch Geometric's ViSNet at the size of cliffscope's `visnet`, on the same conformers.

python bench/peer_visnet.py CACHE TRAIN VAL prints the seconds of an epoch over that many
molecules, with its validation pass, on one thread and at its fastest. Neighbours are found
beforehand and batches are built off the clock, which both favour the peer.
"""

import json
import os
import random
import sys
import time
from pathlib import Path
from typing import Any

import torch
from rdkit import Chem

# PyTorch no longer has this, and PyTorch Geometric asks for it on import. ViSNet is not scripted.
torch.jit.script = lambda own: own

from torch_geometric.data import Batch, Data  # noqa: E402
from torch_geometric.nn.models import ViSNet  # noqa: E402

CUTOFF, BATCH = 5.0, 16


def molecules(cache: Path) -> list[Any]:
    found = []
    for smiles, outcome in json.loads(cache.read_text(encoding="utf-8"))["positions"].items():
        if "Ok" in outcome:
            pos = torch.tensor(outcome["Ok"])
            z = torch.tensor(
                [atom.GetAtomicNum() for atom in Chem.MolFromSmiles(smiles).GetAtoms()]
            )
            near = (torch.cdist(pos, pos) < CUTOFF).nonzero().T
            found.append(Data(z=z, pos=pos, edge_index=near, y=torch.randn(1, 1)))
    random.Random(0).shuffle(found)
    return found


def batches(some: list[Any]) -> list[Any]:
    return [Batch.from_data_list(some[i : i + BATCH]) for i in range(0, len(some), BATCH)]


def epoch_seconds(train: list[Any], val: list[Any]) -> float:
    network = ViSNet(lmax=1, num_heads=8, num_layers=3, hidden_channels=32, num_rbf=16)
    optimiser = torch.optim.Adam(network.parameters(), fused=True)

    def error(batch: Any) -> Any:
        vectors = batch.pos[batch.edge_index[0]] - batch.pos[batch.edge_index[1]]
        edges = batch.edge_index, vectors.norm(dim=1), vectors
        network.representation_model.distance.forward = lambda *_: edges
        return (network(batch.z, batch.pos, batch.batch)[0] - batch.y).abs().mean()

    error(train[0]).backward()
    start = time.perf_counter()
    for batch in train:
        optimiser.zero_grad()
        error(batch).backward()
        optimiser.step()
    with torch.no_grad():
        for batch in val:
            error(batch).item()
    return time.perf_counter() - start


def main() -> None:
    torch.set_flush_denormal(True)
    found, train, val = molecules(Path(sys.argv[1])), int(sys.argv[2]), int(sys.argv[3])
    sets = batches(found[:train]), batches(found[train : train + val])
    times = {}
    for threads in {1, os.cpu_count() or 1}:
        torch.set_num_threads(threads)
        times[threads] = epoch_seconds(*sets)
    print(json.dumps({"fastest": min(times.values()), "one_thread": times[1]}))


if __name__ == "__main__":
    main()
