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

# The others wait while the first process reads the corpus.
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
        """Only the first process reports and writes."""
        return self.process_index == 0

    def wait_for_everyone(self) -> None:
        self._accelerator.wait_for_everyone()

    def share(self, count: int) -> slice:
        return slice(
            count * self.process_index // self.num_processes, count * (self.process_index + 1) // self.num_processes
        )

    def gather(self, items: Sequence[T], compute: Callable[[Sequence[T]], Tensor]) -> Tensor:
        """A row for every item, each computed by one process. A gradient flows back to this process's own rows."""
        share = self.share(len(items))
        own = compute(items[share])
        if self.num_processes == 1:
            return own
        placed = own.new_zeros(len(items), *own.shape[1:])
        placed[share] = own.detach()
        whole: Tensor = self._accelerator.reduce(placed, "sum")
        # Only one process sees each row's gradient, and the gradients are then averaged.
        whole[share] += (own - own.detach()) * self.num_processes
        return whole

    def mean(self, items: Sequence[T], loss: Callable[[Sequence[T]], Tensor]) -> Tensor:
        """For a loss that is a mean over items: this process's part of it."""
        own = items[self.share(len(items))]
        if not len(own):
            return torch.zeros((), device=self.device, requires_grad=True)
        return loss(own) * (len(own) * self.num_processes / len(items))

    def backward(self, loss: Tensor, weights: list[nn.Parameter]) -> float:
        """Leaves every process with the whole batch's gradient, and returns its loss."""
        self._accelerator.backward(loss)
        if self.num_processes == 1:
            return loss.item()
        parts = [(torch.zeros_like(own) if own.grad is None else own.grad).flatten() for own in weights]
        summed = self._accelerator.reduce(torch.cat([*parts, loss.detach()[None]]), "sum") / self.num_processes
        for weight, gradient in zip(weights, summed[:-1].split([len(part) for part in parts]), strict=True):
            weight.grad = gradient.view_as(weight)
        return float(summed[-1])

    def broadcast(self, tensors: Iterable[Tensor]) -> None:
        """Take the first process's values: unlike machines can round k-means to unlike results."""
        broadcast([tensor.detach() for tensor in tensors])
