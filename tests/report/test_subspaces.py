import io

import numpy as np
import pytest

from incipient.detectors.kpca import DeepADKPCA
from incipient.evaluation.points import point_metrics
from incipient.report.subspaces import subspace_chart


@pytest.mark.parametrize(("depth", "onset"), [(0, None), (2, 16)])
def test_each_statistic_is_drawn_with_its_limit(depth, onset):
    rows = np.random.default_rng(0).normal(size=(18, 2, 300))
    detector = DeepADKPCA(depth=depth, n_reference=64)
    result = point_metrics(detector, rows, healthy=12, quiet_until=15, onset=onset)
    figure = subspace_chart(result, title=r"a $\name$")
    figure.savefig(io.BytesIO(), dpi=30)
    panels = [axes for axes in figure.axes if axes.lines]
    assert len(panels) == len(result.chart.bands)
    assert panels[0].get_ylabel() == f"$T^2_{{{depth},1}}$"
    for column, axes in enumerate(panels):
        statistic, limit = axes.lines
        np.testing.assert_array_equal(statistic.get_ydata(), result.chart.statistics[:, column])
        np.testing.assert_array_equal(limit.get_ydata(), result.chart.limits[:, column])
        assert [patch.get_x() for patch in axes.patches] == ([300] if onset else [])
