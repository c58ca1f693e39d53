# Reads an sbstlab result folder into data frames. Needs the package hdf5r.
#
#   source("analysis/load_results.R")
#   runs <- load_runs("results/quickstart")
#   curves <- load_details("results/quickstart", "curve")
#   curves$label <- runs$label[curves$run]

read_column <- function(dataset) {
  cells <- dataset$read()
  if (is.character(cells)) {
    Encoding(cells) <- "UTF-8"
    return(replace(cells, cells == "", NA))
  }
  cells <- as.numeric(cells)
  replace(cells, is.nan(cells), NA)
}

read_table <- function(folder, path) {
  file <- hdf5r::H5File$new(file.path(folder, "results.h5"), mode = "r")
  on.exit(file$close_all())
  group <- file[[path]]
  list2DF(sapply(names(group), function(name) read_column(group[[name]]), simplify = FALSE))
}

# One row per run, with the columns of `sbstlab export`. An empty cell is NA.
load_runs <- function(folder) read_table(folder, "runs")

# A detail table, such as "curve". Its column `run` is a row number of load_runs.
load_details <- function(folder, table) {
  rows <- read_table(folder, paste0("details/", table))
  rows$run <- rows$run + 1
  rows
}
