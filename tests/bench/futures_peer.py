"""Trivial runs through mpi4py.futures, one task each. Prints runs a second, without start-up."""

import sys
import time

from mpi4py.futures import MPIPoolExecutor

if __name__ == "__main__":
    runs = int(sys.argv[1])
    with MPIPoolExecutor() as pool:
        list(pool.map(abs, range(100)))
        start = time.perf_counter()
        list(pool.map(abs, range(runs)))
        print(runs / (time.perf_counter() - start))
