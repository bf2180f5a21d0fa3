"""Training with Lightning: quiet, seeded, and with the baseline held in memory."""

import logging
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from pytorch_lightning import LightningDataModule, LightningModule, Trainer
from pytorch_lightning.plugins.environments import LightningEnvironment
from torch import Tensor
from tqdm import tqdm

from incipient.detectors.neural.estimator import NeuralDetector

Batch = tuple[Tensor, Tensor]  # indices into the baseline, and those snapshots' matrices


class Batches(LightningDataModule):
    """Shuffled batches of one size, gathered in one step where a `DataLoader` goes row by row."""

    def __init__(self, baseline: Tensor, settings: NeuralDetector) -> None:
        super().__init__()
        self.baseline, self.count = baseline, baseline.shape[1]
        # A batch that is the whole baseline could never differ from it, as DIDAD's loss expects.
        self.size = min(settings.batch_size, self.count // 2)
        self.batch = baseline[:, : self.size].clone()
        self.each_band: Callable[..., Iterator[Any]] = map
        self.random = np.random.default_rng(settings.random_state)

    def __len__(self) -> int:
        return self.count // self.size

    def __iter__(self) -> Iterator[Batch]:
        """Each batch overwrites the last."""
        order = self.random.permutation(self.count)[: len(self) * self.size]
        for drawn in order.reshape(-1, self.size):
            indices = torch.from_numpy(self.balanced(drawn))
            list(self.each_band(partial(self._gather, indices), range(len(self.batch))))
            yield indices, self.batch

    def balanced(self, indices: NDArray[np.int64]) -> NDArray[np.int64]:
        """Where a subclass mixes other snapshots into a batch."""
        return indices

    def train_dataloader(self) -> Self:
        return self

    def _gather(self, indices: Tensor, band: int) -> None:
        torch.index_select(self.baseline[band], 0, indices, out=self.batch[band])


class Training(LightningModule):
    """Subclasses write `training_step`, and `record` what belongs in the history."""

    batches_type = Batches

    def __init__(self, network: Any, settings: Any, baseline: Tensor) -> None:
        super().__init__()
        self.network, self.settings = network, settings
        self.batches = self.batches_type(baseline, settings)
        self.history: dict[str, list[float]] = defaultdict(list)
        self.steps: dict[str, list[float]] = defaultdict(list)

    def run(self, threads: int) -> dict[str, list[float]]:
        """Train on up to `threads`, and return each recorded value's mean in every epoch."""
        epochs, name = int(self.settings.max_epochs), type(self.settings).__name__
        self.network.train()
        # Once so large a block is freed, glibc keeps each step's memory instead of mapping it anew.
        np.empty(31 * 2**20, np.uint8)
        self.progress = tqdm(desc=name, total=epochs, unit="epoch", leave=False, disable=None)
        with self.progress, _quiet():
            Trainer(
                max_epochs=epochs,
                accelerator=self.settings.accelerator,
                devices=1,
                barebones=True,
                plugins=[LightningEnvironment()],  # a sweep's job on a cluster still trains alone
            ).fit(self, datamodule=self.batches)
        return dict(self.history)

    def record(self, values: Mapping[str, float]) -> None:
        for name, value in values.items():
            self.steps[name].append(value)

    def on_train_epoch_end(self) -> None:
        for name, values in self.steps.items():
            self.history[name].append(sum(values) / len(values))
        self.steps.clear()
        self.progress.update()

    def configure_optimizers(self) -> Any:
        return self.adam(momentum=0.9)

    def adam(self, momentum: float) -> torch.optim.Adam:
        return torch.optim.Adam(
            self.network.parameters(),
            lr=self.settings.learning_rate,
            betas=(momentum, 0.999),
            weight_decay=self.settings.weight_decay,
            fused=self.device.type == "cpu" or None,
        )


@contextmanager
def _quiet() -> Iterator[None]:
    """Hold back Lightning's banners, tips and advice."""
    with warnings.catch_warnings(), ExitStack() as restore:
        warnings.filterwarnings("ignore", module="pytorch_lightning|lightning_fabric")
        for logger in map(logging.getLogger, ("pytorch_lightning", "lightning_fabric")):
            restore.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.ERROR)
        yield
