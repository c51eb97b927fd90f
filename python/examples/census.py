"""From nothing to a pandas frame and a plot: how many positions of each total are null?

Usage: python census.py [PICTURE]
"""

import sys
import tempfile

import matplotlib.pyplot as plt
import pandas as pd

import spicy_nim

with tempfile.TemporaryDirectory() as directory:
    table = spicy_nim.generate(directory, max_total=50)
    census = pd.DataFrame(table.census()).set_index("total")

census["share"] = census["cold_null"] / census["positions"]
print(census.tail())

figure, axes = plt.subplots(layout="constrained")
for remainder, name in enumerate(["even totals", "odd totals"]):
    share = census["share"][(census.index % 2 == remainder) & (census["cold_null"] > 0)]
    axes.semilogy(share, "o-", markersize=4, label=name)
axes.set(title="Cold null positions of spicy nim", xlabel="total (sticks)", ylabel="share of all positions")
axes.legend()
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "census.png", dpi=120)
