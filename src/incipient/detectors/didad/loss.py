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


def moments(outputs: Tensor) -> Tensor:
    """`(snapshots, 4, width)` to `(4, 1 + width, width)`: each mean atop its covariance."""
    means = outputs.mean(dim=0).unsqueeze(1)
    deviations = outputs.transpose(0, 1) - means
    return torch.cat([means, deviations.mT @ deviations / len(outputs)], dim=1)


def loss_terms(batch: Tensor, overall: Tensor) -> Tensor:
    """The `TERMS`, from a batch's `moments` and the global ones."""
    errors = torch.cat([batch - overall.detach(), batch[0::2] - batch[1::2]]).square().sum(dim=2)
    return torch.cat([errors[:, 0], errors[:, 1:].sum(dim=1)])
