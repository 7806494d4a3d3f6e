"""Where and how networks compute."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager

import torch


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def quick_precision(device: torch.device) -> torch.autocast:
    """Train in 16 bits on processors that have instructions for it. Others would crawl."""
    able = device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast("cpu", torch.bfloat16, enabled=able)


def reuse_freed_memory() -> None:
    """Stop glibc from returning each step's arrays to the system, only to fault them in again.

    That took 40% of the time of training on pictures.
    """
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        ctypes.CDLL(None).mallopt(trim_threshold, 2**29)
        ctypes.CDLL(None).mallopt(mmap_threshold, 2**25)


@contextmanager
def one_thread() -> Iterator[None]:
    """On a small network, more threads only wait for each other, and vary the result."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Train repeatably, and leave the caller's random numbers as they were."""
    with torch.enable_grad(), torch.random.fork_rng():
        torch.random.manual_seed(seed)
        yield
