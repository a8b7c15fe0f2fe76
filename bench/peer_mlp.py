"""cliffscope's `mlp` or `tower` as a dense network in PyTorch.

python bench/peer_mlp.py MODEL TRAIN VAL prints the median seconds of an epoch over that many
molecules, with its validation pass, on one thread and at its fastest. A dense product takes as long
whatever its input, so the input is random.
"""

import json
import os
import statistics
import sys
import time

import torch

WIDTH, EPOCHS = 64, 20


def epoch_seconds(is_tower: bool, train: int, val: int) -> float:
    inputs, size = (2243, 128) if is_tower else (2048 + 57, 64)
    linear, activation = torch.nn.Linear, torch.nn.SiLU if is_tower else torch.nn.ReLU
    network = torch.nn.Sequential(
        linear(inputs, WIDTH),
        activation(),
        *([torch.nn.Dropout(0.2)] if is_tower else []),
        linear(WIDTH, WIDTH),
        activation(),
        linear(WIDTH, 1),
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
        times[threads] = epoch_seconds(sys.argv[1] == "tower", int(sys.argv[2]), int(sys.argv[3]))
    print(json.dumps({"fastest": min(times.values()), "one_thread": times[1]}))


if __name__ == "__main__":
    main()
