# Rscript normal.R FILE METHOD DRAWS: the normal model under the reference prior, for column y, by group if there is one.
suppressPackageStartupMessages(library(posterior))
args <- commandArgs(trailingOnly = TRUE)
data <- read.csv(args[1])
draws <- as.integer(args[3])
chains <- 4
total <- draws * chains
set.seed(1)

# Each takes the count, the mean and the sum of squares.
methods <- list(
  composition = function(n, centre, squares) {
    sigma2 <- squares / 2 / rgamma(total, (n - 1) / 2)
    list(mu = rnorm(total, centre, sqrt(sigma2 / n)), sigma2 = sigma2)
  },
  direct = function(n, centre, squares) {
    mu <- centre + sqrt(squares / (n - 1) / n) * rt(total, n - 1)
    list(mu = mu, sigma2 = (squares + n * (mu - centre)^2) / 2 / rgamma(total, n / 2))
  },
  # The variates are drawn beforehand, which leaves only arithmetic in the loop.
  gibbs = function(n, centre, squares) {
    rows <- draws + 500
    normals <- rnorm(rows * chains)
    gammas <- 2 * rgamma(rows * chains, n / 2)
    mu <- sigma2 <- numeric(rows * chains)
    for (chain in seq_len(chains)) {
      variance <- chain * squares / n
      for (i in (chain - 1) * rows + seq_len(rows)) {
        offset <- sqrt(variance / n) * normals[i]
        variance <- (squares + n * offset * offset) / gammas[i]
        mu[i] <- centre + offset
        sigma2[i] <- variance
      }
    }
    kept <- rep(seq_len(rows) > 500, chains)
    list(mu = mu[kept], sigma2 = sigma2[kept])
  },
  grid = function(n, centre, squares) {
    cells <- 200
    steps <- c(sqrt(squares) / n, sqrt(2 / n)) * 12 / cells
    places <- seq_len(cells) - (cells + 1) / 2
    mus <- centre + steps[1] * places
    logs <- log(squares / n) + steps[2] * places
    density <- outer(mus, logs, function(mu, l) -n * l / 2 - (squares + n * (mu - centre)^2) / (2 * exp(l)))
    cell <- sample.int(cells^2, total, replace = TRUE, prob = exp(density - max(density))) - 1L
    list(
      mu = mus[cell %% cells + 1] + steps[1] * runif(total, -0.5, 0.5),
      sigma2 = exp(logs[cell %/% cells + 1] + steps[2] * runif(total, -0.5, 0.5))
    )
  }
)

posterior_of <- function(y) {
  drawn <- methods[[args[2]]](length(y), mean(y), sum((y - mean(y))^2))
  sigma <- sqrt(drawn$sigma2)
  c(drawn, list(sigma = sigma, yNew = rnorm(total, drawn$mu, sigma)))
}

compared <- function(own, base) {
  list(
    diff = own$mu - base$mu, ratio = own$mu / base$mu,
    effect = (own$mu - base$mu) / sqrt((own$sigma2 + base$sigma2) / 2), sigmaRatio = own$sigma / base$sigma
  )
}

if (is.null(data$group)) {
  quantities <- posterior_of(data$y)
} else {
  groups <- lapply(split(data$y, factor(data$group, unique(data$group))), posterior_of)
  groups[-1] <- lapply(groups[-1], function(own) c(own, compared(own, groups[[1]])))
  labelled <- Map(function(own, label) setNames(own, paste0(names(own), "[", label, "]")), groups, names(groups))
  quantities <- do.call(c, unname(labelled))
}

values <- array(unlist(quantities, use.names = FALSE), c(draws, chains, length(quantities)), list(NULL, NULL, names(quantities)))
# Forking pays only for larger runs.
cores <- if (length(values) > 1e5) parallel::detectCores() else 1
summary <- summarise_draws(
  as_draws_array(values), "mean", "sd", "median", "quantile2", "rhat", "ess_bulk", "ess_tail", "mcse_mean",
  .cores = cores
)
write.csv(data.frame(lapply(summary, function(column) as.vector(unclass(column)))), row.names = FALSE)
