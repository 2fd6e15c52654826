"""The one training loop, and its checkpoints.

All that is random in a step comes from the seed and the step's number, so a resumed run repeats an unbroken one.
"""

import time
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load, save_file
from torch import Tensor, nn

from pincite.errors import InputError
from pincite.training.run import CHECKPOINT, Run
from pincite.training.settings import RunSettings

B = TypeVar("B")


class Learner(nn.Module, Generic[B]):
    """A checkpoint holds its trained weights and its buffers. It may keep no other state between steps."""

    warmup_ratio = 0.05
    """The share of the steps over which the learning rate rises. It then falls to nothing."""

    def __init__(self, run: Run, settings: RunSettings, steps: int) -> None:
        super().__init__()
        self.run, self._run_settings, self.steps = run, settings, steps
        self.losses = nn.Buffer(torch.zeros(steps))

    def configure_optimizer(self) -> torch.optim.Optimizer:
        raise NotImplementedError

    def batches(self) -> Iterable[B]:
        """The same at every call, and in every process."""
        raise NotImplementedError

    def loss(self, batch: B) -> Tensor:
        """Through the team's `mean` or `gather`."""
        raise NotImplementedError

    def clipped_parameters(self) -> list[nn.Parameter]:
        return self.trainable_parameters()

    def on_step_end(self, done: int) -> None:
        """Called with 0 before the first step, and after each."""

    def trainable_parameters(self) -> list[nn.Parameter]:
        return [weight for weight in self.parameters() if weight.requires_grad]

    def fit(self) -> None:
        run, settings = self.run, self._run_settings
        self.to(run.processes.device)
        optimiser, weights = self.configure_optimizer(), self.trainable_parameters()
        rates = [group["lr"] for group in optimiser.param_groups]
        file = run.work_dir / CHECKPOINT if run.work_dir else None
        done = self._resume(file, optimiser) if file and file.exists() else None
        run.processes.wait_for_everyone()  # no process may find a checkpoint that the first has only now written
        if done is None:
            done = 0
            self.on_step_end(0)
        saved = time.monotonic()
        for step, batch in islice(enumerate(self.batches()), done, None):
            torch.manual_seed(
                int(np.random.SeedSequence([settings.seed, step, run.processes.process_index]).generate_state(1)[0])
            )
            scale = min((step + 1) / (1 + self.warmup_ratio * self.steps), 1 - step / (self.steps + 1))
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * scale
            optimiser.zero_grad()
            self.losses[step] = run.processes.backward(self.loss(batch), weights)
            if not self.losses[step].isfinite():
                raise InputError(f"Training broke down at step {step + 1}. Try a lower learning_rate.")
            if clipped := self.clipped_parameters():
                nn.utils.clip_grad_norm_(clipped, 1.0)
            optimiser.step()
            self.on_step_end(step + 1)
            is_due = step + 1 == self.steps or time.monotonic() - saved >= settings.checkpoint_seconds
            if file and run.processes.is_main_process and is_due:
                self._save(file, optimiser, step + 1)
                saved = time.monotonic()
            run.progress("Training", step + 1, self.steps)

    def _state(self) -> dict[str, Tensor]:
        named = self.state_dict(keep_vars=True).items()
        return {f"model/{name}": own for name, own in named if own.requires_grad or not isinstance(own, nn.Parameter)}

    def _save(self, file: Path, optimiser: torch.optim.Optimizer, done: int) -> None:
        tensors = self._state() | {"done": torch.tensor(done)}
        for number, state in optimiser.state_dict()["state"].items():
            tensors |= {f"optimiser/{number}/{name}": value for name, value in state.items()}
        draft = file.with_suffix(".partial")
        # Copies, since safetensors refuses tied weights.
        save_file({name: own.detach().to("cpu", copy=True).contiguous() for name, own in tensors.items()}, draft)
        draft.replace(file)

    @torch.no_grad()
    def _resume(self, file: Path, optimiser: torch.optim.Optimizer) -> int:
        try:
            tensors = load(file.read_bytes())  # not mapped: Windows could not then replace it
            for name, own in self._state().items():
                own.copy_(tensors[name])
        except (SafetensorError, KeyError, RuntimeError) as error:
            raise InputError(
                f"The checkpoint in {file.parent} is damaged. Remove that folder to start again."
            ) from error
        state: dict[int, dict[str, Tensor]] = defaultdict(dict)
        for name, value in tensors.items():
            if name.startswith("optimiser/"):
                _, number, key = name.split("/")
                state[int(number)][key] = value
        optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
        return int(tensors["done"])
