# Rscript mixed.R COMMAND …: the peers of the mixed-model cases.
#   slopes FILE DRAWS_FILE, crossed FILE DRAWS_FILE   MCMCglmm's 4 chains of 2,500 after 500, on every core
#   summarize DRAWS_FILE                              their summary as CSV, under our names
#   write-insteval FILE, insteval FILE                lme4's InstEval as CSV; lmer's estimates for it
args <- commandArgs(trailingOnly = TRUE)

# Unit effects are not stored, which is MCMCglmm's fastest setting.
sample_chains <- function(fixed, random, priors, get_quantities) {
  suppressPackageStartupMessages(library(MCMCglmm))
  data <- read.csv(args[2], stringsAsFactors = TRUE)
  chains <- parallel::mclapply(1:4, mc.cores = parallel::detectCores(), function(seed) {
    set.seed(seed)
    fit <- MCMCglmm(fixed, random, data = data, prior = list(R = list(V = 1, nu = 0.002), G = priors),
                    nitt = 3000, burnin = 500, thin = 1, verbose = FALSE)
    get_quantities(unclass(fit$Sol), unclass(fit$VCV))
  })
  saveRDS(chains, args[3], compress = FALSE)
}

switch(args[1],
  slopes = sample_chains(y ~ x + arm, ~ us(1 + x):subject, list(list(V = diag(2), nu = 0.002)), function(b, v) cbind(
    `b[Intercept]` = b[, 1], `b[x]` = b[, 2], `b[arm=treated]` = b[, 3], sigma = sqrt(v[, 5]),
    `sd[subject,Intercept]` = sqrt(v[, 1]), `sd[subject,x]` = sqrt(v[, 4]),
    `cor[subject,Intercept,x]` = v[, 2] / sqrt(v[, 1] * v[, 4]))),
  crossed = sample_chains(y ~ x, ~ subject + item, rep(list(list(V = 1, nu = 0.002)), 2), function(b, v) cbind(
    `b[Intercept]` = b[, 1], `b[x]` = b[, 2], sigma = sqrt(v[, 3]),
    `sd[subject,Intercept]` = sqrt(v[, 1]), `sd[item,Intercept]` = sqrt(v[, 2]))),
  summarize = {
    draws <- aperm(simplify2array(readRDS(args[2])), c(1, 3, 2))
    write.csv(posterior::summarise_draws(draws, "mean", "sd", "ess_bulk"), stdout(), row.names = FALSE)
  },
  `write-insteval` = write.csv(lme4::InstEval, args[2], row.names = FALSE, quote = FALSE),
  insteval = {
    fit <- lme4::lmer(y ~ service + (1 | s) + (1 | d) + (1 | dept), read.csv(args[2]),
                      control = lme4::lmerControl(calc.derivs = FALSE))
    sds <- sapply(lme4::VarCorr(fit), attr, "stddev")
    write.csv(data.frame(
      variable = c("b[Intercept]", "b[service]", "sigma", "sd[s,Intercept]", "sd[d,Intercept]", "sd[dept,Intercept]"),
      mean = c(lme4::fixef(fit), sigma(fit), sds)), stdout(), row.names = FALSE)
  })
