# For sites without MPI, or whose queue favours small jobs: independent tasks, of which the last to
# finish writes the results. default.yaml explains every key.

launcher: array
nodes: 16              # tasks
threads_per_rank: 1    # cores for each task
