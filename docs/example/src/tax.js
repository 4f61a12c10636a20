const RATES = { DE: 0.19, FR: 0.2 };

export function taxRate(country) {
  return RATES[country] ?? 0;
}
