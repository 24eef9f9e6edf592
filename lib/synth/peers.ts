import { refuse } from '../core/findings';

/** The frameworks are optional peers, so npm says nothing when one is missing. */
export function checkPeers(entryPoint: string, peers: readonly string[]): void {
  const missing = peers.filter((peer) => {
    try {
      return !require.resolve(peer.replace(/(?<=.)@.*/, ''));
    } catch {
      return true;
    }
  });
  if (missing.length > 0) {
    refuse(
      'missing-peer',
      `cdk-cluster-network/${entryPoint} needs packages that are not installed; run: npm install ${missing.join(' ')}`,
    );
  }
}
