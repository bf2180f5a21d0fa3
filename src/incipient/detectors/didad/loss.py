"""The twelve terms of DIDAD's loss (eqs. 2 to 6), and the two ways to join them."""

import torch
from torch import Tensor

# A batch's O1 to O4 against the whole baseline's, then O1 against O2 and O3 against O4.
TERMS = tuple(
    f"loss_{moment}_{pair}"
    for moment in ("mean", "covariance")
    for pair in ("o1", "o2", "o3", "o4", "o1_o2", "o3_o4")
)
JOINT_LOSSES = {"minmax": torch.max, "sum": torch.sum}  # eqs. 8 and 7


def moments(outputs: Tensor) -> tuple[Tensor, Tensor]:
    """`(snapshots, 4, width)` to means `(4, width)` and covariances `(4, width, width)`."""
    means = outputs.mean(dim=0)
    deviations = (outputs - means).transpose(0, 1)
    return means, deviations.mT @ deviations / len(outputs)


def loss_terms(batch: Tensor, everything: Tensor) -> Tensor:
    """The `TERMS`, from the outputs of a batch and of the whole baseline."""
    terms = []
    for local, overall in zip(moments(batch), moments(everything.detach()), strict=True):
        errors = torch.cat([local - overall, local[0::2] - local[1::2]])
        terms.append(errors.square().flatten(1).sum(dim=1))
    return torch.cat(terms)
