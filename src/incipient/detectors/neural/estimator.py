"""A network behind scikit-learn's interface, its weights kept as arrays."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real
from threading import RLock
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted
from torch import Tensor

from incipient.detectors.base import Detector, Rows
from incipient.detectors.neural.folding import fold
from incipient.detectors.neural.network import CHUNK, Network, spread
from incipient.errors import require

if TYPE_CHECKING:
    from incipient.detectors.neural.training import Training

MIN_ROWS = 4  # two batches of two
COLLAPSED_BELOW = 1e-6  # inputs have unit scale, so a smaller spread is float32's rounding
_GLOBAL_STATE = RLock()  # torch's random state and threads, and the loggers that training silences


@dataclass(eq=False, repr=False, kw_only=True)
class NeuralDetector(Detector):
    """Fits on rows of `(snapshots, bands, samples)`; `history_` then has a value per epoch.

    Subclasses say which bands they read, which network, and how it trains.
    """

    width: int = 16
    shifts: int = 4
    max_epochs: int = 200
    batch_size: int = 128
    learning_rate: float = 1e-3
    weight_decay: float = 1e-5
    accelerator: str = "auto"
    random_state: int = 0

    def check_settings(self) -> None:
        self._require_whole("width", 2, 1024)
        self._require_whole("shifts", 1, 32)
        self._require_whole("max_epochs", 0, 10**6)
        self._require_whole("batch_size", 2, 10**6)
        self._require_whole("random_state", 0, 2**32 - 1)
        self._require_between("learning_rate", 1e-9, 1)
        self._require_between("weight_decay", 0, 1)
        gpus = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
        gpus["gpu"] = any(gpus.values())
        self._require_choice("accelerator", ["auto", "cpu", *filter(gpus.get, gpus)])

    def fit(self, X: Rows, y: None = None) -> Self:
        self.check_settings()
        rows = self._checked(X)
        require(len(rows) >= MIN_ROWS, f"a network needs {MIN_ROWS} snapshots, not {len(rows)}")
        power = np.mean([np.square(row, dtype=np.float64).mean(axis=1) for row in rows], axis=0)
        require(power[self._bands()].all(), "a wavelet band is zero throughout the baseline")
        self.row_shape_, self.scales_ = rows.shape[1:], np.sqrt(power)
        with _one_thread_an_operation() as threads:
            network = self._trained(fold(rows, self.scales_, self._bands(), np.float32), threads)
        self.weights_ = {name: value.numpy() for name, value in network.state_dict().items()}
        self.__dict__.pop("_network", None)
        scores = self.score_samples(rows)
        self.offset_ = float(scores.mean() - 3 * scores.std())
        return self

    def score_samples(self, X: Rows) -> NDArray[np.float64]:
        return -self._apply(self._score, X)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "_network"}

    def _bands(self) -> list[int]:
        """Indices into a row's bands, one for each of the network's inputs."""
        raise NotImplementedError

    def _new_network(self) -> Network:
        raise NotImplementedError

    def _training(self, network: Any, baseline: Tensor) -> "Training":
        raise NotImplementedError

    def _score(self, network: Any, matrices: Tensor) -> Tensor:
        return network.score(matrices)

    def _seeded_network(self) -> Network:
        with _GLOBAL_STATE, torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(int(self.random_state))
            return self._new_network()

    def _trained(self, baseline: Tensor, threads: int) -> Network:
        network = self._seeded_network()
        network.prepare(baseline)
        self.history_: dict[str, list[float]] = {}
        if self.max_epochs:
            self.history_ = self._training(network, baseline).run(threads)
        network.cpu().settle(baseline)
        least = float(spread(network.outputs(baseline)).min())
        require(
            least > COLLAPSED_BELOW,
            f"{type(self).__name__} collapsed: its outputs vary by {least:.1g} over the baseline; "
            "check that the snapshots differ, or lower learning_rate or max_epochs",
        )
        return network

    @cached_property
    def _network(self) -> Network:
        """In double precision, so that a row's batch changes nothing that an alarm could see."""
        network = self._seeded_network()
        network.load_state_dict({name: torch.tensor(each) for name, each in self.weights_.items()})
        return network.double().eval().requires_grad_(False)

    def _apply(self, compute: Callable[[Any, Tensor], Tensor], X: Rows) -> NDArray[np.float64]:
        check_is_fitted(self, "weights_")
        rows = self._checked(X)
        require(
            rows.shape[1:] == self.row_shape_,
            f"rows have the shape {rows.shape[1:]}, but the baseline's had {self.row_shape_}",
        )
        chunks = (rows[start : start + CHUNK] for start in range(0, len(rows), CHUNK))
        matrices = (fold(chunk, self.scales_, self._bands(), np.float64) for chunk in chunks)
        return torch.cat([compute(self._network, each) for each in matrices]).numpy()

    def _checked(self, X: Rows) -> Rows:
        rows, bands = np.asarray(X), max(self._bands()) + 1
        require(
            rows.ndim == 3 and rows.size and rows.shape[1] >= bands,
            f"expected (snapshots, bands, samples) with {bands} wavelet bands, not {rows.shape}",
        )
        require(np.isfinite([rows.min(), rows.max()]).all(), "rows hold NaN or infinite values")
        return rows

    def _require(self, name: str, holds: object, allowed: str) -> None:
        value = getattr(self, name)
        require(holds, f"{type(self).__name__}'s {name} must be {allowed}, not {value!r}")

    def _require_whole(self, name: str, low: int, high: int) -> None:
        value = getattr(self, name)
        holds = isinstance(value, Integral) and low <= int(value) <= high
        self._require(name, holds, f"a whole number from {low} to {high}")

    def _require_between(self, name: str, low: float, high: float) -> None:
        value = getattr(self, name)
        holds = isinstance(value, Real) and low <= float(value) <= high
        self._require(name, holds, f"a number from {low} to {high}")

    def _require_choice(self, name: str, choices: Collection[str]) -> None:
        self._require(name, getattr(self, name) in list(choices), f"one of {', '.join(choices)}")


@dataclass(eq=False, repr=False, kw_only=True)
class SingleBandDetector(NeuralDetector):
    """A comparison method. It reads one band of the rows: 1 for d1, 2 for d2."""

    band: int = 1
    learning_rate: float = 1e-4

    def check_settings(self) -> None:
        super().check_settings()
        self._require_whole("band", 1, 2)

    def _bands(self) -> list[int]:
        return [self.band - 1]


@contextmanager
def _one_thread_an_operation() -> Iterator[int]:
    """Yields the threads that torch had. Sums split among them would round differently with their
    number, and training grows that into another network from the same seed.
    """
    with _GLOBAL_STATE:
        threads = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            yield threads
        finally:
            torch.set_num_threads(threads)
