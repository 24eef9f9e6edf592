import { refuse } from '../core/findings';

/**
 * The frameworks are optional peers, so npm says nothing when one is missing. `peers` maps what to install to a function
 * that loads it. Loading, unlike `require.resolve`, also works in an app that has been bundled into one file.
 */
export function checkPeers(entryPoint: string, peers: Readonly<Record<string, () => unknown>>): void {
  const missing = Object.keys(peers).filter((peer) => {
    try {
      peers[peer]();
      return false;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw error;
      // The error may be about another package, which this one needs and which is reported by its own entry.
      return (error as Error).message.split('\n')[0].includes(`'${peer.replace(/(?<=.)@.*/, '')}`);
    }
  });
  if (missing.length > 0) {
    refuse(
      'missing-peer',
      `cdk-cluster-network/${entryPoint} needs packages that are not installed`,
      `run: npm install ${missing.join(' ')}`,
    );
  }
}
