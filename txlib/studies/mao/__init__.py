"""The studies and claims of Part II: Mao et al. (2022), on a simulated fleet and on measured generators."""

from txlib.studies.mao import baselines, monitoring, source, transfer
from txlib.studies.mao.claims import CLAIMS

# Source training comes first, so that the studies after it find its models.
STUDIES = [
    source.SIMULATED,
    source.DIFFERENCING,
    source.MEASURED,
    baselines.SIMULATED,
    baselines.MEASURED,
    transfer.SIMULATED,
    transfer.ABLATION,
    transfer.MEASURED,
    monitoring.ATTENTION,
    monitoring.MONITOR,
]

__all__ = ["CLAIMS", "STUDIES"]
