# The least-squares coefficients of value ~ dose + weight + site, by the fastest route in R.
table <- data.table::fread(commandArgs(TRUE)[1], select = c("value", "dose", "weight", "site"), showProgress = FALSE)
sites <- unique(table$site)
x <- cbind(1, table$dose, table$weight, vapply(sites[-1], function(site) table$site == site, logical(nrow(table))))
fit <- .lm.fit(x, table$value)
names <- sprintf("b[%s]", c("Intercept", "dose", "weight", paste0("site=", sites[-1])))
cat(sprintf('{%s}', paste(sprintf('"%s": %.17g', names, fit$coefficients), collapse = ", ")))
