import vendors from 'ci-info/vendors.json';

/** Many CI systems set `CI`, and ci-info lists the variables of the others. Its own flag is fixed when it is first loaded. */
export function isCi(): boolean {
  const { env } = process;
  if (env.CI) return !/^(false|0)$/i.test(env.CI);
  return vendors.some((vendor) => [vendor.env].flat().every((name) => typeof name === 'string' && env[name]));
}
