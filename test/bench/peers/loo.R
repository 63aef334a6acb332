# PSIS-LOO from one CSV file for each chain, on two cores.
chains <- lapply(commandArgs(TRUE), function(file) data.table::fread(file, drop = c("mu", "sigma"), showProgress = FALSE))
log_lik <- as.matrix(data.table::rbindlist(chains))
r_eff <- loo::relative_eff(exp(log_lik), rep(seq_along(chains), sapply(chains, nrow)), cores = 2)
fit <- loo::loo(log_lik, r_eff = r_eff, cores = 2)
cat(sprintf('{"elpd": %.17g, "se": %.17g, "pLoo": %.17g, "maxParetoK": %.17g}',
            fit$estimates[1, 1], fit$estimates[1, 2], fit$estimates[2, 1], max(loo::pareto_k_values(fit))))
