"""Elastic weight consolidation: the anchor, weighted by how much each parameter mattered."""

import numpy as np

from pybench.maths.network import NAMES, Array, sensitivities
from pybench.maths.strategies.anchor import Anchor
from pybench.maths.summing import total


class Ewc(Anchor):
    name = "ewc"
    title = "EWC"
    idea = "Pull hardest on the parameters that the old task depends on."
    keeps = "the baseline, and a weight for each parameter"
    credit = "Kirkpatrick et al. 2017"
    default_strength = 30.0
    stored_parameters = 2 * len(NAMES)

    def importance(self) -> Array:
        """The mean of (∂y/∂θ)² at the baseline, over the old training inputs."""
        slopes = sensitivities(self.start.baseline, self.start.old.x)
        return np.asfortranarray(total(slopes * slopes) / slopes.shape[-1])
