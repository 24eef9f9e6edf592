import { checkPeers } from '../synth/peers';

checkPeers('gce', {
  'cdktf@0.21': () => require('cdktf'),
  '@cdktf/provider-google@16': () => require('@cdktf/provider-google/lib/compute-network'),
  'constructs@10': () => require('constructs'),
});
