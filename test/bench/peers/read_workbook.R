# Rscript read_workbook.R FILE: the count, mean and variance of the column named value.
value <- readxl::read_excel(commandArgs(trailingOnly = TRUE)[1])$value
cat(sprintf('{"all": {"n": %d, "mean": %.17g, "variance": %.17g}}', length(value), mean(value), var(value)))
