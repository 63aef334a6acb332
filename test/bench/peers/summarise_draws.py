"""summarise_draws.py FILE...: ArviZ's summary of Stan CSV files, read by Polars, which is faster than ArviZ's reader."""

import sys

import arviz as az
import numpy as np
import polars as pl

reported = pl.exclude("accept_stat__", "stepsize__", "treedepth__", "n_leapfrog__", "divergent__", "energy__")
chains = pl.collect_all([pl.scan_csv(path, comment_prefix="#").select(reported) for path in sys.argv[1:]])
posterior = {name: np.stack([chain[name].to_numpy() for chain in chains]) for name in chains[0].columns}
az.summary(az.from_dict({"posterior": posterior}), round_to="none").to_csv(sys.stdout)
