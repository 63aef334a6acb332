// The Student-t model of one group, with the priors that src/core/models/student/student.ts uses.
data {
  int<lower=1> N;
  vector[N] y;
  real<lower=0> mad;
}
transformed data {
  real centre = mean(y);
  real reach = 1000 * sd(y);
}
parameters {
  real mu;
  real<lower=mad / 1000, upper=reach> sigma;
  real<lower=1> nu;
}
model {
  mu ~ normal(centre, reach);
  nu - 1 ~ exponential(1.0 / 29);
  y ~ student_t(nu, mu, sigma);
}
