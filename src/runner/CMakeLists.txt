find_package(MPI REQUIRED COMPONENTS C)
sbstlab_layer(runner USES sbstlab::store MPI::MPI_C)
target_compile_definitions(sbstlab_runner PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX
                                                  SBSTLAB_VERSION="${PROJECT_VERSION}")
