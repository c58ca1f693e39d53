#pragma once

#include <functional>

#include "store/catalog.hpp"
#include "store/hdf5.hpp"

namespace sbstlab {

/// Fills an empty HDF5 file. Calls `check` often, which may throw.
void write_results(const hdf5::Handle& file, const Catalog& catalog,
                   const std::function<void()>& check);

}  // namespace sbstlab
