"""scan_table.py FILE VARIANT: the count, mean and variance of one column, by Polars' lazy reader."""

import json
import sys

import polars as pl

path, variant = sys.argv[1:]
table = pl.scan_csv(path, separator=";", decimal_comma=True) if variant == "comma" else pl.scan_csv(path)
if variant == "filtered":
    table = table.filter(pl.col("dose") > 5)
value = pl.col("value")
moments = {"n": value.count(), "mean": value.mean(), "variance": value.var()}
query = table.group_by("site").agg(**moments) if variant == "grouped" else table.select(**moments)
print(json.dumps({row.get("site", "all"): row for row in query.collect(engine="streaming").to_dicts()}))
