"""The conditions under which runs and canaries compute, so that their numbers repeat."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from threadpoolctl import threadpool_limits

from txlib.errors import TxlibError


@contextmanager
def double_precision() -> Iterator[None]:
    """For canaries. In single precision Adam blows rounding up into steps that differ between processors."""
    before = torch.get_default_dtype()
    torch.set_default_dtype(torch.float64)
    try:
        yield
    finally:
        torch.set_default_dtype(before)


@contextmanager
def one_thread() -> Iterator[None]:
    """Small networks run best one to a core, and results then do not depend on the number of jobs."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    try:
        with threadpool_limits(1):
            yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)


@contextmanager
def on_device(name: str) -> Iterator[None]:
    """Make every new tensor on that device."""
    if name == "cpu":
        yield
        return
    # cuDNN's LSTM gives no gradient in test mode, which AR's replay needs, and its sums do not repeat.
    with torch.device(name), torch.backends.cudnn.flags(enabled=False):
        yield


def check_device(name: str) -> None:
    gpus = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    if name not in (known := ["cpu", *["cuda"] * bool(gpus), *gpus]):
        raise TxlibError(
            f"PyTorch finds no device {name!r} on this machine. Choose from: {', '.join(known)}."
        )
