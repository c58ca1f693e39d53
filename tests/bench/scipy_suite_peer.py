"""scipy_suite_peer.py linkage|cover SUITE does the core of `cluster` or `exact` with SciPy.

It prints its CPU seconds, without its start and the reading of the suite, and a result.
"""

import sys
import time
from pathlib import Path

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import csr_matrix


def main(job: str, suite: str) -> None:
    lines = dict.fromkeys((Path(suite) / "line.txt").read_text().splitlines())
    rows = [list(map(int, line.split())) for line in lines]
    matrix = np.zeros((len(rows), 1 + max(unit for row in rows for unit in row)))
    for i, row in enumerate(rows):
        matrix[i, row] = 1
    matrix = matrix[:, matrix.any(axis=0)]
    start = time.process_time()
    if job == "linkage":
        result = len(linkage(matrix, "average"))
    else:
        ones = np.ones(len(rows))
        covers = LinearConstraint(csr_matrix(matrix.T), lb=1)
        result = round(milp(ones, constraints=covers, integrality=ones, bounds=Bounds(0, 1)).fun)
    print(time.process_time() - start, result)


if __name__ == "__main__":
    main(*sys.argv[1:])
