"""The processes of one training run, through Accelerate. They exchange only tensors, so nothing is pickled."""

from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta
from typing import TypeVar

import torch
from accelerate import Accelerator, InitProcessGroupKwargs
from accelerate.utils import broadcast, get_cpu_distributed_information
from torch import Tensor, nn

from pincite.packs.torch_models import training_device

T = TypeVar("T")

# The others wait while the main process reads the corpus.
_PATIENCE = timedelta(days=7)


class Processes:
    """Every process holds the same weights, and takes a share of each batch."""

    def __init__(self, device: str) -> None:
        on_cpu = training_device(device).type == "cpu"
        self._accelerator = Accelerator(
            # Accelerate keeps its first device for good, and a lone process may train on one and then the other.
            cpu=on_cpu and get_cpu_distributed_information().world_size > 1,
            mixed_precision="no",  # see `mixed_precision`: a launcher's fp16 would scale the gradients
            kwargs_handlers=[InitProcessGroupKwargs(timeout=_PATIENCE)],
        )
        self.device: torch.device = torch.device("cpu") if on_cpu else self._accelerator.device
        self.num_processes: int = self._accelerator.num_processes
        self.process_index: int = self._accelerator.process_index

    @property
    def is_main_process(self) -> bool:
        """Only the main process reports and writes."""
        return self.process_index == 0

    def wait_for_everyone(self) -> None:
        """Return when every process has come this far."""
        self._accelerator.wait_for_everyone()

    def gather(self, items: Sequence[T], compute: Callable[[Sequence[T]], Tensor]) -> Tensor:
        """A row for every item, each computed by one process. A gradient flows back to this process's rows."""
        shard = self._shard(len(items))
        local_rows = compute(items[shard])
        if self.num_processes == 1:
            return local_rows
        padded = local_rows.new_zeros(len(items), *local_rows.shape[1:])
        padded[shard] = local_rows.detach()
        all_rows: Tensor = self._accelerator.reduce(padded, "sum")
        # Only one process sees each row's gradient, and the gradients are then averaged.
        all_rows[shard] += (local_rows - local_rows.detach()) * self.num_processes
        return all_rows

    def mean(self, items: Sequence[T], loss: Callable[[Sequence[T]], Tensor]) -> Tensor:
        """For a loss that is a mean over items: this process's part of it."""
        local_items = items[self._shard(len(items))]
        if len(local_items) == 0:
            return torch.zeros((), device=self.device, requires_grad=True)
        weight = len(local_items) * self.num_processes / len(items)
        return loss(local_items) * weight

    def backward(self, loss: Tensor, parameters: list[nn.Parameter]) -> float:
        """Leave every process with the whole batch's gradient, and return its loss."""
        self._accelerator.backward(loss)
        if self.num_processes == 1:
            return loss.item()
        gradients = []
        for parameter in parameters:
            gradient = torch.zeros_like(parameter) if parameter.grad is None else parameter.grad
            gradients.append(gradient.flatten())
        # One exchange carries all the gradients and, last, the loss.
        packed = torch.cat([*gradients, loss.detach()[None]])
        averaged = self._accelerator.reduce(packed, "sum") / self.num_processes
        sizes = [parameter.numel() for parameter in parameters]
        for parameter, gradient in zip(parameters, averaged[:-1].split(sizes), strict=True):
            parameter.grad = gradient.view_as(parameter)
        return float(averaged[-1])

    def broadcast(self, tensors: Iterable[Tensor]) -> None:
        """Take the main process's values: unlike machines can round k-means to unlike results."""
        broadcast([tensor.detach() for tensor in tensors])

    def _shard(self, count: int) -> slice:
        """The items that fall to this process."""
        start = count * self.process_index // self.num_processes
        end = count * (self.process_index + 1) // self.num_processes
        return slice(start, end)
