# For sites where `srun --mpi=list` shows no pmix, and for builds from the conda-forge environment.
# The mpirun on PATH must be that of the build. default.yaml explains every key.

launcher: mpirun
