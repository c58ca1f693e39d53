# A site profile for `sbstlab submit`. Copy it, fill in what your cluster needs, and name the copy
# with --profile or in SBSTLAB_PROFILE. A key that is left empty is not passed to Slurm.

partition:
account:
qos:
constraint:
memory:                # for each node, such as 64G
sbatch: []             # further options, such as --mail-type=END

nodes: 1
time: "1:00:00"        # of one allocation; the job requeues itself until it is done
warning: 2min          # how long before the limit it stops and requeues
ranks_per_node: 1
threads_per_rank:      # empty takes whole nodes and uses all their cores

launcher: srun         # srun, mpirun, or array for a job array without MPI
launcher_options: []
modules: []            # those that sbstlab was built with, such as [gcc/12, openmpi/4.1]
setup: []              # lines of shell that run after the modules are loaded
