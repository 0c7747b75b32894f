/** P(|T| < sqrt(df) tan(angle)). For whole `df` it is a finite series in the angle's cosine. */
function centralMass(angle: number, df: number): number {
  const [sine, cosine] = [Math.sin(angle), Math.cos(angle)];
  const odd = df % 2;
  let sum = 0;
  for (let k = odd, term = odd ? cosine : 1; k <= df - 2; k += 2) {
    sum += term;
    term *= (cosine * cosine * (k + 1)) / (k + 2);
  }
  return odd ? ((angle + sine * sum) * 2) / Math.PI : sine * sum;
}

/** The multiple of a standard error that gives a two-sided interval. `df` is a whole number. */
export function studentT(confidence: number, df: number): number {
  let [low, high] = [0, Math.PI / 2];
  for (let step = 0; step < 50; step++) {
    const middle = (low + high) / 2;
    if (centralMass(middle, df) < confidence) low = middle;
    else high = middle;
  }
  return Math.sqrt(df) * Math.tan(high);
}
