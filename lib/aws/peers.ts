import { checkPeers } from '../synth/peers';

checkPeers('aws', {
  'aws-cdk-lib@2': () => require('aws-cdk-lib'),
  'constructs@10': () => require('constructs'),
});
