"""Chemprop's network at the size of cliffscope's `dmpnn`: python bench/peer_dmpnn.py FILE

Prints the median seconds of an epoch over four fifths of the molecules, with a validation pass
over a tenth, at its fastest. Graphs are made off the clock, and there is no Lightning around it.
"""

import json
import os
import statistics
import sys
import time
from typing import Any

import pandas as pd
import torch
from chemprop import data, models, nn

WIDTH, BATCH, EPOCHS = 128, 32, 3


def epoch_seconds(train: Any, val: Any) -> float:
    head = nn.RegressionFFN(input_dim=WIDTH, hidden_dim=WIDTH)
    network = models.MPNN(nn.BondMessagePassing(d_h=WIDTH), nn.NormAggregation(), head)
    optimiser, seconds = torch.optim.Adam(network.parameters(), fused=True), []
    for _ in range(EPOCHS):
        start = time.perf_counter()
        for batch in train:
            optimiser.zero_grad()
            (network(batch.bmg) - batch.Y).abs().mean().backward()
            optimiser.step()
        with torch.no_grad():
            for batch in val:
                network(batch.bmg)
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def loader(table: Any) -> Any:
    rows = zip(table["smiles"], table["y"], strict=True)
    molecules = data.MoleculeDataset([data.MoleculeDatapoint.from_smi(s, y=[y]) for s, y in rows])
    molecules.cache = True
    return data.build_dataloader(molecules, batch_size=BATCH)


def main() -> None:
    torch.set_flush_denormal(True)
    table, times = pd.read_csv(sys.argv[1]), []
    sets = loader(table.head(len(table) * 8 // 10)), loader(table.tail(len(table) // 10))
    for threads in {1, os.cpu_count() or 1}:
        torch.set_num_threads(threads)
        times.append(epoch_seconds(*sets))
    print(json.dumps({"fastest": min(times)}))


if __name__ == "__main__":
    main()
