"""cliffscope's `mlp` as a dense network in PyTorch.

python bench/peer_mlp.py TRAIN VAL prints the median seconds of an epoch over that many molecules,
with its validation pass, on one thread and at its fastest. A dense product takes as long
whatever its input, so the input is random.
"""

import json
import os
import statistics
import sys
import time

import torch

INPUTS, WIDTH, BATCH, EPOCHS = 2048 + 57, 64, 64, 20


def epoch_seconds(train: int, val: int) -> float:
    linear, relu = torch.nn.Linear, torch.nn.ReLU
    network = torch.nn.Sequential(
        linear(INPUTS, WIDTH), relu(), linear(WIDTH, WIDTH), relu(), linear(WIDTH, 1)
    )
    optimiser = torch.optim.Adam(network.parameters(), lr=1.5e-3, fused=True)
    x, y = (torch.rand(train + val, INPUTS) < 0.05).float(), torch.randn(train + val, 1)
    seconds = []
    for _ in range(EPOCHS):
        start = time.perf_counter()
        for batch in torch.randperm(train).split(BATCH):
            optimiser.zero_grad()
            (network(x[batch]) - y[batch]).abs().mean().backward()
            optimiser.step()
        with torch.no_grad():
            (network(x[train:]) - y[train:]).abs().mean().item()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def main() -> None:
    torch.set_flush_denormal(True)
    times = {}
    for threads in {1, os.cpu_count() or 1}:
        torch.set_num_threads(threads)
        times[threads] = epoch_seconds(int(sys.argv[1]), int(sys.argv[2]))
    print(json.dumps({"fastest": min(times.values()), "one_thread": times[1]}))


if __name__ == "__main__":
    main()
