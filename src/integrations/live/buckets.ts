/** Upper bounds in seconds. Kernels have one series each, so they get fewer buckets than steps. */
export const KERNEL_BOUNDS = [3e-6, 1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 1];

/** From 100 µs to 100 s. Neighbours differ by half at most, so a quantile is of use in an alert. */
export const STEP_BOUNDS = [-4, -3, -2, -1, 0, 1]
  .flatMap((power) => [1, 1.5, 2, 3, 4, 5, 7].map((digits) => Number(`${digits}e${power}`)))
  .concat(100);
