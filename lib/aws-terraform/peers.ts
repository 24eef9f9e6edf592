import { checkPeers } from '../synth/peers';

checkPeers('aws-terraform', { 'constructs@10': () => require('constructs') });
