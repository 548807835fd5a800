"""Running the real networks only once for each picture."""

from contextlib import contextmanager
from hashlib import sha256
from unittest.mock import patch

import numpy as np

from whose.perception.networks.network import Network


@contextmanager
def networks_remembering():
    outputs, run = {}, Network.__call__

    def remembered(network, pictures):
        key = network, sha256(np.stack(pictures)).digest()
        return outputs[key] if key in outputs else outputs.setdefault(key, run(network, pictures))

    with patch.object(Network, "__call__", remembered):
        yield
