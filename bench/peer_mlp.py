"""cliffscope's `mlp`, `tower` or `funnel` as a dense network in PyTorch.

python bench/peer_mlp.py MODEL TRAIN VAL prints the median seconds of an epoch over that many
molecules, with its validation pass, on one thread and at its fastest. A dense product takes as long
whatever its input, so the input is random.
"""

import json
import os
import statistics
import sys
import time
from itertools import pairwise

import torch

WIDTHS = {"mlp": [64, 64], "tower": [64, 64], "funnel": [512, 256, 128, 64]}
EPOCHS = 9


def epoch_seconds(model: str, train: int, val: int) -> float:
    widths, is_tower = WIDTHS[model], model != "mlp"
    inputs, size = (2243, 128) if is_tower else (2048 + 57, 64)
    linear, activation = torch.nn.Linear, torch.nn.SiLU if is_tower else torch.nn.ReLU
    network = torch.nn.Sequential(
        linear(inputs, widths[0]),
        activation(),
        *([torch.nn.Dropout(0.2)] if is_tower else []),
        *[layer for ends in pairwise(widths) for layer in (linear(*ends), activation())],
        linear(widths[-1], 1),
    )
    weights = list(network.parameters())
    average = [own.detach().clone() for own in weights]
    optimiser = torch.optim.AdamW(weights, weight_decay=1e-3 * is_tower, fused=True)
    loss = torch.nn.HuberLoss() if is_tower else torch.nn.L1Loss()
    x, y = (torch.rand(train + val, inputs) < 0.05).float(), torch.randn(train + val, 1)
    seconds = []
    for _ in range(EPOCHS):
        start = time.perf_counter()
        for batch in torch.randperm(train).split(size):
            optimiser.zero_grad()
            loss(network(x[batch]), y[batch]).backward()
            optimiser.step()
            if is_tower:
                with torch.no_grad():
                    torch._foreach_lerp_(average, weights, 0.001)
        with torch.no_grad():
            (network(x[train:]) - y[train:]).abs().mean().item()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def main() -> None:
    torch.set_flush_denormal(True)
    times = {}
    for threads in {1, os.cpu_count() or 1}:
        torch.set_num_threads(threads)
        times[threads] = epoch_seconds(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
    print(json.dumps({"fastest": min(times.values()), "one_thread": times[1]}))


if __name__ == "__main__":
    main()
