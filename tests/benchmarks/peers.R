# Times rsparse for benchmark_speed, with the arguments, files and output of peers.py.
if (!requireNamespace("rsparse", quietly = TRUE)) quit(status = 3)
words <- commandArgs(trailingOnly = TRUE)
path <- function(name) file.path(words[1], name)
pieces <- do.call(rbind, strsplit(words[-(1:2)], "="))
given <- as.list(setNames(as.numeric(pieces[, 2]), pieces[, 1]))
options(rsparse_omp_threads = as.integer(given$threads))
# rsparse has threads of its own and asks for a single-threaded BLAS.
RhpcBLASctl::blas_set_num_threads(1)
lgr::get_logger("rsparse")$set_threshold("error")

integers <- function(name) readBin(path(name), "integer", file.size(path(name)) / 4)
pairs <- Matrix::sparseMatrix(j = integers("indices"), p = integers("offsets"), x = given$confidence,
                              dims = c(given$users, given$items), index1 = FALSE)

whole <- Inf
closing <- Inf
for (run in seq_len(given$repeats)) {
  set.seed(0)
  model <- rsparse::WRMF$new(rank = given$rank, lambda = given$ridge, feedback = "implicit",
                             dynamic_lambda = FALSE, precision = "float")
  whole <- min(whole, system.time(
    users <- model$fit_transform(pairs, n_iter = given$iterations, convergence_tol = -Inf))[["elapsed"]])
  closing <- min(closing, system.time(model$transform(pairs))[["elapsed"]])
}
writeBin(as.vector(t(float::dbl(users))), path("users-0"), size = 4)
writeBin(as.vector(float::dbl(model$components)), path("items-0"), size = 4)
# fit_transform ends with an exact solve for every user, which is no iteration and is not held against it.
cat(whole - closing, "\n")
