// Logistic regression with centered clinic intercepts. The columns are centered and orthogonalized, so that Q'Q = N I.
data {
  int N;
  int K;
  matrix[N, K] X;
  array[N] int y;
  int J;
  array[N] int clinic;
}
transformed data {
  row_vector[K] centers = rep_row_vector(1.0 / N, N) * X;
  matrix[N, K] centered = X - rep_matrix(centers, N);
  matrix[K, K] R_inverse = inverse(cholesky_decompose(crossprod(centered) / N)');
  matrix[N, K] Q = centered * R_inverse;
}
parameters {
  real alpha;
  vector[K] theta;
  real<lower=0> tau;
  vector[J] clinic_intercept;
}
model {
  alpha ~ student_t(3, 0, 2.5);
  target += -(3 + K) / 2.0 * log1p(dot_self(theta) / (3 * 2.5^2));
  tau ~ student_t(3, 0, 2.5);
  clinic_intercept ~ normal(alpha, tau);
  y ~ bernoulli_logit_glm(Q, clinic_intercept[clinic], theta);
}
generated quantities {
  vector[K] b = R_inverse * theta;
  real intercept = alpha - centers * b;
}
